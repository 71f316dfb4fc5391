// SPDX-License-Identifier: MIT
/* Streams and their attributes. */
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

vgpuError_t vcu_stream_set_attribute(vgpuStream_t stream, int attribute, const void *value)
{
	if (!value)
		return INVALID("value is NULL");
	switch (attribute) {
	case cudaLaunchAttributeAccessPolicyWindow:
	case cudaLaunchAttributeSynchronizationPolicy:
	case cudaLaunchAttributeMemSyncDomainMap:
	case cudaLaunchAttributeMemSyncDomain:
		return vcu_check_stream(stream);
	default:
		return UNSUPPORTED("attribute %d of a stream cannot be set", attribute);
	}
}

vgpuError_t vcu_stream_get_attribute(vgpuStream_t stream, int attribute, void *theirs)
{
	cudaLaunchAttributeValue *value = theirs;

	if (attribute != cudaLaunchAttributePriority)
		return UNSUPPORTED("hints about a stream are not kept");
	return NEED(value) ?: vgpuStreamGetPriority(stream, &value->priority);
}
