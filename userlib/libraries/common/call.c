// SPDX-License-Identifier: MIT
/* How a call enters CUDA, and how it says what is wrong with its arguments. */
#include <stdarg.h>
#include <stdio.h>

/* First, so that CUDA's handles are libvgpu's. */
#include "core.h"

#include "call.h"
#include "library.h"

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
