// SPDX-License-Identifier: MIT
/* How a call enters CUDA, and how it says what is wrong with its arguments. */
#include <stdarg.h>
#include <stdio.h>

/* First, so that CUDA's handles are libvgpu's. */
#include "core.h"

#include "call.h"
#include "library.h"

static bool has_started;

int vlib_refuse(const char *call, int status, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	vcu_leave(call, DISALLOWED("%s", text));
	return status;
}

vgpuError_t vlib_start(const char *call)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		__atomic_store_n(&has_started, true, __ATOMIC_RELAXED);
	vcu_leave(call, error);
	return error;
}

void vlib_wait(void)
{
	vgpuCtxState state;

	if (vcu_current() && !vgpuCtxGetState(NULL, &state) && state.active)
		vgpuCtxWait(NULL);
}

vgpuError_t vlib_copy(const char *call, const vgpuMemcpy3DParams *params,
		      const cudaStream_t *stream)
{
	vgpuError_t error = vcu_enter_on(stream ? *stream : NULL, VCU_RUNTIME);

	if (!error)
		error = vcu_copy(*params, stream ? vcu_queued(*stream) : vcu_blocking(NULL));
	if (error == vgpuErrorInvalidValue || error == vgpuErrorInvalidPitchValue)
		vcu_explain();
	vcu_leave(call, error);
	return error;
}

bool vlib_is_on_device(const void *pointer)
{
	vgpuPointerAttributes attributes;

	return !vgpuPointerGetAttributes(&attributes, pointer) &&
	       attributes.type == vgpuMemoryTypeDevice;
}

bool vlib_can_write(const char *call, const char *name, const void *pointer)
{
	/* Looking a pointer up starts libvgpu, which a query such as of the version must not. */
	bool may_look = __atomic_load_n(&has_started, __ATOMIC_RELAXED) || vcu_current();

	if (may_look && vlib_is_on_device(pointer))
		return vlib_refuse(call, false, "%s is on the device, and must be on the host",
				   name);
	return true;
}

vgpuError_t vlib_launch_host_op(const vgpuHostOpParams *params, void *stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vgpuLaunchHostOp(params, stream);
	if (!error)
		error = vcu_after_launch(stream);
	/* The library's status says only that the launch failed. A fault has spoken for itself. */
	if (error == vgpuErrorInvalidResourceHandle || error == vgpuErrorStreamCaptureInvalidated)
		vcu_explain();
	vcu_leave(params->name, error);
	return error;
}
