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

/* Guards the start, and why the runtime's failed. Unlike cuInit(), the runtime does not try again. */
static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic vgpuError_t runtime_error;
static char runtime_message[256];

bool vcu_has_started(void)
{
	return started;
}

static vgpuError_t start(bool for_runtime)
{
	vgpuError_t error = vgpuInit();

	if (error)
		return error;
	pthread_mutex_lock(&start_lock);
	if (!started)
		error = vcu_read_environment();
	started = !error;
	if (error && for_runtime && !runtime_error) {
		snprintf(runtime_message, sizeof(runtime_message), "%s", vgpuGetLastErrorMessage());
		runtime_error = error;
	}
	pthread_mutex_unlock(&start_lock);
	return error;
}

vgpuError_t vcu_init(unsigned int flags)
{
	return vcu_only_flags(flags, 0) ?: start(false);
}

static vgpuError_t check_started(const struct call *call)
{
	if ((call->rules & VCU_RUNTIME) && runtime_error)
		return FAILURE(runtime_error, "%s", runtime_message);
	if (started || (call->rules & VCU_BY_HANDLE))
		return vgpuSuccess;
	if (call->rules & VCU_RUNTIME)
		return start(true);
	return FAILURE(vgpuErrorInitializationError, "cuInit() has not succeeded yet");
}

static bool names_legacy_stream(const struct call *call)
{
	return call->has_stream && (!call->stream || call->stream == vgpuStreamLegacy);
}

/* The default streams are the current context's. One that the program created brings its own. */
static bool names_default_stream(const struct call *call)
{
	return names_legacy_stream(call) || call->stream == vgpuStreamPerThread;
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

/* Gives the state of the current context, if that bears on the call. */
static vgpuError_t find_context(const struct call *call, vgpuCtxState *state)
{
	vgpuContext_t context = vcu_current();

	if (binds(call))
		return vcu_bind_context(state);
	if (names_own_stream(call) && context)
		return vgpuSuccess;
	/* Until the call ends, so that a kernel is looked for in the stream's context. */
	if (names_own_stream(call))
		return vgpuStreamGetCtx(call->stream, &context) ?: vgpuCtxSetCurrent(context);
	if (!context && (call->rules & VCU_CONTEXT))
		return FAILURE(vgpuErrorInvalidContext, "this thread has no current context");
	if (call->rules & VCU_AFTER_FAULT)
		return vgpuSuccess;
	return vcu_check_current(state) && (call->rules & VCU_CONTEXT) ? vgpuPeekAtLastError() :
									 vgpuSuccess;
}

static vgpuError_t check_context(const struct call *call)
{
	vgpuCtxState state = {};
	vgpuError_t error;

	if (!started || !(call->rules & (VCU_OBJECT | VCU_CONTEXT | VCU_RUNTIME)))
		return vgpuSuccess;
	error = find_context(call, &state);
	if (error || !state.fault || (call->rules & VCU_AFTER_FAULT))
		return error;
	if (names_own_stream(call))
		return vcu_check_stream(call->stream);
	return FAILURE(state.fault, "an earlier fault has killed the context");
}

static vgpuError_t check_capture(const struct call *call)
{
	vgpuError_t error = vgpuSuccess;

	if (!started)
		return vgpuSuccess;
	if (names_legacy_stream(call) && (call->rules & VCU_ASKS))
		return vgpuCaptureCheckLegacy();
	if (names_legacy_stream(call) || (call->rules & VCU_UNCAPTURED))
		error = vgpuCaptureForbidOn(call->stream);
	if (error || !(call->rules & VCU_UNSAFE) ||
	    (call->has_stream && vcu_is_capturing(call->stream)))
		return error;
	return vgpuCaptureForbidUnsafe();
}

static vgpuError_t enter(const struct call *call)
{
	vgpuError_t error;

	stays_unbound = !vcu_current() && !binds(call) && !(call->rules & VCU_SWITCHES);
	if (call->rules == VCU_EARLY)
		return vgpuSuccess;
	error = check_started(call);
	if (!error)
		error = check_callback(call);
	if (!error)
		error = check_context(call);
	return error ?: check_capture(call);
}

vgpuError_t vcu_enter(unsigned int rules)
{
	return enter(&(struct call){ .rules = rules });
}

vgpuError_t vcu_enter_on(vgpuStream_t stream, unsigned int rules)
{
	return enter(&(struct call){ rules, true, stream });
}

vgpuError_t vcu_enter_for(vgpuEvent_t event, unsigned int rules)
{
	vgpuError_t error = vcu_enter(rules);

	/* An event that is itself captured has an error of its own. */
	if (error == vgpuErrorStreamCaptureUnsupported &&
	    vgpuEventQuery(event) == vgpuErrorCapturedEvent)
		return vgpuErrorCapturedEvent;
	return error;
}

void vcu_leave(const char *name, vgpuError_t error)
{
	if (error)
		vcu_report(name, error);
	if (stays_unbound)
		vgpuCtxSetCurrent(NULL);
	stays_unbound = false;
}
