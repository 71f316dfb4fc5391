// SPDX-License-Identifier: MIT
/* Streams, events and callbacks. */
#include "api.h"
#include "cuda/cuda.h"

/* A fill of one element is a store in the stream's order. */
static vgpuError_t write_value(CUdeviceptr address, const void *value, size_t size,
			       unsigned int flags, CUstream stream)
{
	vgpuMemset3DParams fill = { .dst = { POINTER(address) },
				    .extent = { size, 1, 1 },
				    .patternSize = size };
	vgpuError_t error = vcu_check_write(POINTER(address), size, flags);

	memcpy(fill.pattern, value, size);
	return error ?: vgpuMemset3DAsync(&fill, stream);
}

VCU_API CUresult cuStreamCreate(CUstream *stream, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: vgpuStreamCreateWithFlags(stream, flags));
}

VCU_API CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned int flags, int priority)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = vgpuStreamCreateWithPriority(stream, flags, priority);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamDestroy_v2(CUstream stream)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuStreamDestroy(stream));
}

VCU_ALIAS(cuStreamDestroy, cuStreamDestroy_v2);

VCU_API CUresult cuStreamSynchronize(CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNSAFE |
							 VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vgpuStreamSynchronize(stream));
}

VCU_API CUresult cuStreamSynchronize_ptsz(CUstream stream)
{
	return cuStreamSynchronize(vcu_per_thread(stream));
}

VCU_API CUresult cuStreamQuery(CUstream stream)
{
	vgpuError_t error = finish_call(
		__func__,
		vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNSAFE | VCU_UNCAPTURED) ?:
			vgpuStreamQuery(stream));

	return error;
}

VCU_API CUresult cuStreamQuery_ptsz(CUstream stream)
{
	return cuStreamQuery(vcu_per_thread(stream));
}

VCU_API CUresult cuStreamGetFlags(CUstream stream, unsigned int *flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vgpuStreamGetFlags(stream, flags));
}

VCU_API CUresult cuStreamGetFlags_ptsz(CUstream stream, unsigned int *flags)
{
	return cuStreamGetFlags(vcu_per_thread(stream), flags);
}

VCU_API CUresult cuStreamGetPriority(CUstream stream, int *priority)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuStreamGetPriority(stream, priority));
}

VCU_API CUresult cuStreamGetPriority_ptsz(CUstream stream, int *priority)
{
	return cuStreamGetPriority(vcu_per_thread(stream), priority);
}

VCU_API CUresult cuStreamGetId(CUstream stream, unsigned long long *id)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vgpuStreamGetId(stream, id));
}

VCU_API CUresult cuStreamGetId_ptsz(CUstream stream, unsigned long long *id)
{
	return cuStreamGetId(vcu_per_thread(stream), id);
}

VCU_API CUresult cuStreamGetDevice(CUstream stream, CUdevice *device)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vcu_stream_device(stream, device));
}

VCU_API CUresult cuStreamGetDevice_ptsz(CUstream stream, CUdevice *device)
{
	return cuStreamGetDevice(vcu_per_thread(stream), device);
}

VCU_API CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuStreamGetCtx(stream, context));
}

VCU_API CUresult cuStreamGetCtx_ptsz(CUstream stream, CUcontext *context)
{
	return cuStreamGetCtx(vcu_per_thread(stream), context);
}

/* No stream has a green context. */
VCU_API CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext *context, void **green)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = vgpuStreamGetCtx(stream, context ?: &(CUcontext){ NULL });
	if (!error)
		error = green ? STORE(green, NULL) : vgpuSuccess;
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamGetCtx_v2_ptsz(CUstream stream, CUcontext *context, void **green)
{
	return cuStreamGetCtx_v2(vcu_per_thread(stream), context, green);
}

VCU_API CUresult cuStreamSetAttribute(CUstream stream, CUlaunchAttributeID attribute,
				      const CUlaunchAttributeValue *value)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vcu_stream_set_attribute(stream, attribute, value));
}

VCU_API CUresult cuStreamSetAttribute_ptsz(CUstream stream, CUlaunchAttributeID attribute,
					   const CUlaunchAttributeValue *value)
{
	return cuStreamSetAttribute(vcu_per_thread(stream), attribute, value);
}

VCU_API CUresult cuStreamGetAttribute(CUstream stream, CUlaunchAttributeID attribute,
				      CUlaunchAttributeValue *value)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vcu_stream_get_attribute(stream, attribute, value));
}

VCU_API CUresult cuStreamGetAttribute_ptsz(CUstream stream, CUlaunchAttributeID attribute,
					   CUlaunchAttributeValue *value)
{
	return cuStreamGetAttribute(vcu_per_thread(stream), attribute, value);
}

VCU_API CUresult cuStreamCopyAttributes(CUstream dst, CUstream src)
{
	vgpuError_t error = vcu_enter_on(dst, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vcu_stream_copy_attributes(dst, src));
}

VCU_API CUresult cuStreamCopyAttributes_ptsz(CUstream dst, CUstream src)
{
	return cuStreamCopyAttributes(vcu_per_thread(dst), vcu_per_thread(src));
}

VCU_API CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vcu_wait_event(stream, event, flags));
}

VCU_API CUresult cuStreamWaitEvent_ptsz(CUstream stream, CUevent event, unsigned int flags)
{
	return cuStreamWaitEvent(vcu_per_thread(stream), event, flags);
}

VCU_API CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *data,
				     unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNCAPTURED);

	if (!error)
		error = vgpuStreamAddCallback(stream, (vgpuStreamCallback_t)callback, data, flags);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamAddCallback_ptsz(CUstream stream, CUstreamCallback callback, void *data,
					  unsigned int flags)
{
	return cuStreamAddCallback(vcu_per_thread(stream), callback, data, flags);
}

VCU_API CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuLaunchHostFunc(stream, function, data));
}

VCU_API CUresult cuLaunchHostFunc_ptsz(CUstream stream, CUhostFn function, void *data)
{
	return cuLaunchHostFunc(vcu_per_thread(stream), function, data);
}

VCU_API CUresult cuStreamWriteValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value,
					 unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__,
			   error ?: write_value(address, &value, sizeof(value), flags, stream));
}

VCU_API CUresult cuStreamWriteValue32_v2_ptsz(CUstream stream, CUdeviceptr address,
					      cuuint32_t value, unsigned int flags)
{
	return cuStreamWriteValue32_v2(vcu_per_thread(stream), address, value, flags);
}

VCU_ALIAS(cuStreamWriteValue32, cuStreamWriteValue32_v2);
VCU_ALIAS(cuStreamWriteValue32_ptsz, cuStreamWriteValue32_v2_ptsz);

VCU_API CUresult cuStreamWriteValue64_v2(CUstream stream, CUdeviceptr address, cuuint64_t value,
					 unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__,
			   error ?: write_value(address, &value, sizeof(value), flags, stream));
}

VCU_API CUresult cuStreamWriteValue64_v2_ptsz(CUstream stream, CUdeviceptr address,
					      cuuint64_t value, unsigned int flags)
{
	return cuStreamWriteValue64_v2(vcu_per_thread(stream), address, value, flags);
}

VCU_ALIAS(cuStreamWriteValue64, cuStreamWriteValue64_v2);
VCU_ALIAS(cuStreamWriteValue64_ptsz, cuStreamWriteValue64_v2_ptsz);

VCU_API CUresult cuEventCreate(CUevent *event, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: vgpuEventCreateWithFlags(event, flags));
}

VCU_API CUresult cuEventDestroy_v2(CUevent event)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuEventDestroy(event));
}

VCU_ALIAS(cuEventDestroy, cuEventDestroy_v2);

VCU_API CUresult cuEventRecord(CUevent event, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuEventRecord(event, stream));
}

VCU_API CUresult cuEventRecord_ptsz(CUevent event, CUstream stream)
{
	return cuEventRecord(event, vcu_per_thread(stream));
}

VCU_API CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vcu_record_event(event, stream, flags));
}

VCU_API CUresult cuEventRecordWithFlags_ptsz(CUevent event, CUstream stream, unsigned int flags)
{
	return cuEventRecordWithFlags(event, vcu_per_thread(stream), flags);
}

VCU_API CUresult cuEventQuery(CUevent event)
{
	vgpuError_t error = vcu_enter_for(event, VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK |
							 VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuEventQuery(event));
}

VCU_API CUresult cuEventSynchronize(CUevent event)
{
	vgpuError_t error = vcu_enter_for(event, VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK |
							 VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuEventSynchronize(event));
}

VCU_API CUresult cuEventElapsedTime_v2(float *ms, CUevent start, CUevent end)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuEventElapsedTime(ms, start, end));
}

VCU_ALIAS(cuEventElapsedTime, cuEventElapsedTime_v2);

VCU_API CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_BY_HANDLE);

	if (!error)
		error = vcu_export_event(handle, event);
	return finish_call(__func__, error);
}

VCU_API CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = vcu_open_event(event, &handle);
	return finish_call(__func__, error);
}
