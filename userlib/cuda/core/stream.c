// SPDX-License-Identifier: MIT
/* Streams and their events. */
#include "core.h"
#include "cuda/driver_types.h"

vgpuError_t vcu_check_stream(vgpuStream_t stream)
{
	vgpuContext_t context;

	return vgpuStreamGetCtx(stream, &context);
}

bool vcu_is_capturing(vgpuStream_t stream)
{
	vgpuStreamCaptureStatus status;

	return !vgpuStreamGetCaptureInfo(stream, &status, NULL, NULL, NULL, NULL) && status;
}

vgpuError_t vcu_stream_device(vgpuStream_t stream, int *device)
{
	vgpuContext_t context;

	return vgpuStreamGetCtx(stream, &context) ?: vgpuCtxGetDevice(context, device);
}

/* A flag that makes a node of an event means nothing outside a capture. */
static vgpuError_t check_external(vgpuStream_t stream, bool external)
{
	vgpuStreamCaptureStatus status;
	vgpuError_t error;

	if (!external)
		return vgpuSuccess;
	error = vgpuStreamGetCaptureInfo(stream, &status, NULL, NULL, NULL, NULL);
	if (!error && status == vgpuStreamCaptureStatusNone)
		return REFUSE(vgpuErrorIllegalState, "an event can be external only to a capture");
	return error;
}

vgpuError_t vcu_record_event(vgpuEvent_t event, vgpuStream_t stream, unsigned int flags)
{
	vgpuError_t error = check_external(stream, flags == vgpuEventRecordExternal);

	return error ?: vgpuEventRecordWithFlags(event, stream, flags);
}

vgpuError_t vcu_wait_event(vgpuStream_t stream, vgpuEvent_t event, unsigned int flags)
{
	vgpuError_t error = check_external(stream, flags == vgpuEventWaitExternal);

	return error ?: vgpuStreamWaitEvent(stream, event, flags);
}
