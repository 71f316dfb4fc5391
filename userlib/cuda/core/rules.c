// SPDX-License-Identifier: MIT
/*
 * When a call may be made. Each entry point of both APIs comes here before it does anything, and
 * says what kind of call it is, so a rule that covers many calls is written once, in this file.
 */
#include <stdatomic.h>

#include "core.h"

/* Whether cuInit() or a call of the runtime API has been made. */
static atomic_bool initialized;

static bool is_initialized(void)
{
	return atomic_load_explicit(&initialized, memory_order_relaxed);
}

vgpuError_t vcu_init(unsigned int flags)
{
	vgpuError_t error = vcu_only_flags(flags, 0) ?: vgpuInit();

	if (!error)
		initialized = true;
	return error;
}

/* A stream that the program created brings its own context. */
static vgpuError_t need_context(vgpuStream_t stream)
{
	vgpuContext_t context;
	vgpuError_t error;

	if (stream && stream != vgpuStreamLegacy && stream != vgpuStreamPerThread)
		return vgpuSuccess;
	error = vgpuCtxGetCurrent(&context);
	if (!error && !context)
		return FAILURE(vgpuErrorInvalidContext, "this thread has no current context");
	return error;
}

vgpuError_t vcu_enter_on(vgpuStream_t stream, unsigned int rules)
{
	if ((rules & VCU_RUNTIME) && !is_initialized())
		initialized = true;
	if ((rules & (VCU_INIT | VCU_CONTEXT)) && !is_initialized())
		return FAILURE(vgpuErrorInitializationError, "cuInit() has not been called");
	return rules & VCU_CONTEXT ? need_context(stream) : vgpuSuccess;
}
