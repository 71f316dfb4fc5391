// SPDX-License-Identifier: MIT
/*
 * When a call may be made. Each entry point of both APIs comes here before it does anything, and
 * says what kind of call it is, so a rule that covers many calls is written once, in this file.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "core.h"

/* A call, as far as the rules care. */
struct call {
	unsigned int rules;
	bool has_stream;
	vgpuStream_t stream;
};

/* Whether cuInit() or a call of the runtime API has succeeded in starting CUDA. */
static atomic_bool started;

/* libvgpu makes a context current when it needs one. Most calls must not leave that behind. */
static __thread bool stays_unbound;

/* The environment is read once, and what was wrong with it stays wrong. */
static pthread_once_t environment_once = PTHREAD_ONCE_INIT;
static vgpuError_t environment_error;
static char environment_message[256];

static void read_environment(void)
{
	environment_error = vcu_read_environment();
	snprintf(environment_message, sizeof(environment_message), "%s", vgpuGetLastErrorMessage());
}

vgpuError_t vcu_init(unsigned int flags)
{
	vgpuError_t error = vcu_only_flags(flags, 0) ?: vgpuInit();

	if (error)
		return error;
	pthread_once(&environment_once, read_environment);
	if (environment_error)
		return FAILURE(environment_error, "%s", environment_message);
	started = true;
	return vgpuSuccess;
}

static vgpuError_t check_started(const struct call *call)
{
	if (started || (call->rules & VCU_BY_HANDLE))
		return vgpuSuccess;
	if (call->rules & VCU_RUNTIME)
		return vcu_init(0);
	return FAILURE(vgpuErrorInitializationError, "cuInit() has not succeeded yet");
}

/* The default streams are the current context's. One that the program created brings its own. */
static bool names_default_stream(const struct call *call)
{
	return call->has_stream && (!call->stream || call->stream == vgpuStreamLegacy ||
				    call->stream == vgpuStreamPerThread);
}

static vgpuError_t check_callback(const struct call *call)
{
	if (!vgpuThreadIsInCallback() ||
	    ((call->rules & VCU_IN_CALLBACK) && !names_default_stream(call)))
		return vgpuSuccess;
	return FAILURE(vgpuErrorNotPermitted,
		       "a callback, a host function or a destructor may not make this call");
}

static bool names_own_stream(const struct call *call)
{
	return call->has_stream && !names_default_stream(call);
}

static bool binds(const struct call *call)
{
	return (call->rules & VCU_RUNTIME) &&
	       (!(call->rules & VCU_UNBOUND) || names_default_stream(call));
}

/* Leaves @state alone if there is no context to speak of. */
static vgpuError_t find_context(const struct call *call, vgpuContext_t current, vgpuCtxState *state)
{
	vgpuError_t error;

	if (binds(call))
		return vcu_bind_context(state);
	if (names_own_stream(call) && current)
		return vgpuSuccess;
	/* Until the call ends, so that a kernel is looked for in the stream's context. */
	if (names_own_stream(call))
		return vgpuStreamGetCtx(call->stream, &current) ?: vgpuCtxSetCurrent(current);

	error = current ? vgpuCtxGetState(current, state) : vgpuSuccess;
	if (!(call->rules & VCU_CONTEXT))
		return vgpuSuccess;
	if (!current)
		return FAILURE(vgpuErrorInvalidContext, "this thread has no current context");
	return error;
}

static vgpuError_t check_context(const struct call *call, vgpuContext_t current)
{
	vgpuCtxState state = {};
	vgpuError_t error;

	if (!started || !(call->rules & (VCU_OBJECT | VCU_CONTEXT | VCU_RUNTIME)))
		return vgpuSuccess;
	error = find_context(call, current, &state);
	if (error || !state.fault || (call->rules & VCU_AFTER_FAULT))
		return error;
	if (names_own_stream(call))
		return vcu_check_stream(call->stream);
	return FAILURE(state.fault, "an earlier fault has killed the context");
}

static vgpuError_t check_capture(const struct call *call)
{
	vgpuStreamCaptureStatus status = vgpuStreamCaptureStatusNone;
	vgpuError_t error = vgpuSuccess;

	if (call->rules & VCU_UNCAPTURED)
		error = vgpuCaptureForbidOn(call->stream);
	else if ((call->rules & VCU_UNSAFE) && call->has_stream)
		error = vgpuStreamGetCaptureInfo(call->stream, &status, NULL, NULL, NULL, NULL);
	if (error || status != vgpuStreamCaptureStatusNone || !(call->rules & VCU_UNSAFE))
		return error;
	return vgpuCaptureForbidUnsafe();
}

static vgpuError_t enter(const struct call *call)
{
	vgpuContext_t current = NULL;

	vgpuCtxGetCurrent(&current);
	stays_unbound = !current && !binds(call) && !(call->rules & VCU_SWITCHES);
	if (call->rules == VCU_EARLY)
		return vgpuSuccess;
	return check_started(call)		    ?:
		       check_callback(call)	    ?:
		       check_context(call, current) ?:
						      check_capture(call);
}

vgpuError_t vcu_enter(unsigned int rules)
{
	return enter(&(struct call){ .rules = rules });
}

vgpuError_t vcu_enter_on(vgpuStream_t stream, unsigned int rules)
{
	return enter(&(struct call){ rules, true, stream });
}

void vcu_leave(const char *name, vgpuError_t error)
{
	if (error)
		vcu_report(name, error);
	if (stays_unbound)
		vgpuCtxSetCurrent(NULL);
	stays_unbound = false;
}
