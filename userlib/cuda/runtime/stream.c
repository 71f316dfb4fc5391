// SPDX-License-Identifier: MIT
/* Streams, events and callbacks. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

VCU_API cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vgpuStreamCreate(stream));
}

VCU_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vgpuStreamCreateWithFlags(stream, flags));
}

VCU_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags,
						 int priority)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vgpuStreamCreateWithPriority(stream, flags, priority);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vgpuDeviceGetStreamPriorityRange(least, greatest));
}

VCU_API cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vgpuStreamDestroy(stream));
}

VCU_API cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNSAFE | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vgpuStreamSynchronize(stream));
}

VCU_API cudaError_t cudaStreamSynchronize_ptsz(cudaStream_t stream)
{
	return cudaStreamSynchronize(vcu_per_thread(stream));
}

VCU_API cudaError_t cudaStreamQuery(cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNSAFE | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vgpuStreamQuery(stream));
}

VCU_API cudaError_t cudaStreamQuery_ptsz(cudaStream_t stream)
{
	return cudaStreamQuery(vcu_per_thread(stream));
}

VCU_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vgpuStreamGetFlags(stream, flags));
}

VCU_API cudaError_t cudaStreamGetFlags_ptsz(cudaStream_t stream, unsigned int *flags)
{
	return cudaStreamGetFlags(vcu_per_thread(stream), flags);
}

VCU_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: vgpuStreamGetPriority(stream, priority));
}

VCU_API cudaError_t cudaStreamGetPriority_ptsz(cudaStream_t stream, int *priority)
{
	return cudaStreamGetPriority(vcu_per_thread(stream), priority);
}

VCU_API cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vgpuStreamGetId(stream, id));
}

VCU_API cudaError_t cudaStreamGetId_ptsz(cudaStream_t stream, unsigned long long *id)
{
	return cudaStreamGetId(vcu_per_thread(stream), id);
}

VCU_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNBOUND | VCU_IN_CALLBACK |
							 VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vcu_stream_device(stream, device));
}

VCU_API cudaError_t cudaStreamGetDevice_ptsz(cudaStream_t stream, int *device)
{
	return cudaStreamGetDevice(vcu_per_thread(stream), device);
}

VCU_API cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
					   const cudaLaunchAttributeValue *value)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_stream_set_attribute(stream, attribute, value));
}

VCU_API cudaError_t cudaStreamSetAttribute_ptsz(cudaStream_t stream,
						cudaLaunchAttributeID attribute,
						const cudaLaunchAttributeValue *value)
{
	return cudaStreamSetAttribute(vcu_per_thread(stream), attribute, value);
}

VCU_API cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
					   cudaLaunchAttributeValue *value)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_stream_get_attribute(stream, attribute, value));
}

VCU_API cudaError_t cudaStreamGetAttribute_ptsz(cudaStream_t stream,
						cudaLaunchAttributeID attribute,
						cudaLaunchAttributeValue *value)
{
	return cudaStreamGetAttribute(vcu_per_thread(stream), attribute, value);
}

VCU_API cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src)
{
	vgpuError_t error = vcu_enter_on(dst, VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_stream_copy_attributes(dst, src));
}

VCU_API cudaError_t cudaStreamCopyAttributes_ptsz(cudaStream_t dst, cudaStream_t src)
{
	return cudaStreamCopyAttributes(vcu_per_thread(dst), vcu_per_thread(src));
}

VCU_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_wait_event(stream, event, flags));
}

VCU_API cudaError_t cudaStreamWaitEvent_ptsz(cudaStream_t stream, cudaEvent_t event,
					     unsigned int flags)
{
	return cudaStreamWaitEvent(vcu_per_thread(stream), event, flags);
}

VCU_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
					  void *data, unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNCAPTURED);

	if (!error)
		error = vgpuStreamAddCallback(stream, (vgpuStreamCallback_t)callback, data, flags);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t stream, cudaStreamCallback_t callback,
					       void *data, unsigned int flags)
{
	return cudaStreamAddCallback(vcu_per_thread(stream), callback, data, flags);
}

VCU_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: vgpuLaunchHostFunc(stream, function, data));
}

VCU_API cudaError_t cudaLaunchHostFunc_ptsz(cudaStream_t stream, cudaHostFn_t function, void *data)
{
	return cudaLaunchHostFunc(vcu_per_thread(stream), function, data);
}

VCU_API cudaError_t cudaEventCreate(cudaEvent_t *event)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vgpuEventCreate(event));
}

VCU_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vgpuEventCreateWithFlags(event, flags));
}

VCU_API cudaError_t cudaEventDestroy(cudaEvent_t event)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vgpuEventDestroy(event));
}

VCU_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: vgpuEventRecord(event, stream));
}

VCU_API cudaError_t cudaEventRecord_ptsz(cudaEvent_t event, cudaStream_t stream)
{
	return cudaEventRecord(event, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream,
					     unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_record_event(event, stream, flags));
}

VCU_API cudaError_t cudaEventRecordWithFlags_ptsz(cudaEvent_t event, cudaStream_t stream,
						  unsigned int flags)
{
	return cudaEventRecordWithFlags(event, vcu_per_thread(stream), flags);
}

VCU_API cudaError_t cudaEventQuery(cudaEvent_t event)
{
	vgpuError_t error = vcu_enter_for(event,
					  VCU_RUNTIME | VCU_UNBOUND | VCU_IN_CALLBACK | VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuEventQuery(event));
}

VCU_API cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
	vgpuError_t error = vcu_enter_for(event,
					  VCU_RUNTIME | VCU_UNBOUND | VCU_IN_CALLBACK | VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuEventSynchronize(event));
}

VCU_API cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNBOUND | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuEventElapsedTime(ms, start, end));
}

VCU_API cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_export_event(handle, event);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_open_event(event, &handle);
	return finish_call(__func__, error);
}
