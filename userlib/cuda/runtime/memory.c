// SPDX-License-Identifier: MIT
/* Allocation, and memory that other processes share. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

static vgpuError_t malloc_3d(struct cudaPitchedPtr *box, struct cudaExtent extent)
{
	size_t rows;

	if (!box || __builtin_mul_overflow(extent.height, extent.depth, &rows))
		return INVALID("the result is NULL, or the extent too large");
	box->xsize = extent.width;
	box->ysize = extent.height;
	return vcu_malloc_pitch(&box->ptr, &box->pitch, extent.width, rows);
}

/* Leaves the reserved fields alone, since CUDA 12's struct ends before them. */
static vgpuError_t pointer_attributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
	vgpuPointerAttributes ours;
	vgpuError_t error;

	if (!attributes)
		return INVALID("attributes is NULL");
	error = vgpuPointerGetAttributes(&ours, pointer);
	if (error)
		return error;
	attributes->type = ours.type;
	attributes->device = ours.device;
	/* That address is one in the current context. */
	attributes->devicePointer = vcu_current() ? ours.devicePointer : NULL;
	attributes->hostPointer = ours.hostPointer;
	return vgpuSuccess;
}

/* Not VCU_UNSAFE, since its arguments are checked first. libvgpu then applies that rule. */
VCU_API cudaError_t cudaMalloc(void **pointer, size_t size)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vgpuMalloc(pointer, size));
}

VCU_API cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_malloc_pitch(pointer, pitch, width, height));
}

VCU_API cudaError_t cudaMalloc3D(struct cudaPitchedPtr *box, struct cudaExtent extent)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: malloc_3d(box, extent));
}

VCU_API cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuMallocManaged(pointer, size, flags));
}

VCU_API cudaError_t cudaFree(void *pointer)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vcu_free(pointer));
}

VCU_API cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vgpuMemGetInfo(available, total));
}

VCU_API cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
					     const void *pointer)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: pointer_attributes(attributes, pointer));
}

VCU_API cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: NEED(pointer);

	return finish_call(__func__, error ?: vcu_variable(pointer, NULL, symbol));
}

VCU_API cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: NEED(size);

	return finish_call(__func__, error ?: vcu_variable(NULL, size, symbol));
}

VCU_API cudaError_t cudaMallocHost(void **pointer, size_t size)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vgpuMallocHost(pointer, size));
}

VCU_API cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuHostAlloc(pointer, size, flags));
}

VCU_API cudaError_t cudaFreeHost(void *pointer)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vgpuFreeHost(pointer));
}

VCU_API cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_host_register(pointer, size, flags));
}

VCU_API cudaError_t cudaHostUnregister(void *pointer)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vcu_host_unregister(pointer));
}

VCU_API cudaError_t cudaHostGetDevicePointer(void **pointer, void *host, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_host_device_pointer(pointer, host, flags));
}

VCU_API cudaError_t cudaHostGetFlags(unsigned int *flags, void *host)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vcu_host_flags(flags, host));
}

VCU_API cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
					     unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNSAFE | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vcu_attach_memory(stream, pointer, size, flags));
}

VCU_API cudaError_t cudaStreamAttachMemAsync_ptsz(cudaStream_t stream, void *pointer, size_t size,
						  unsigned int flags)
{
	return cudaStreamAttachMemAsync(vcu_per_thread(stream), pointer, size, flags);
}

VCU_API cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_export_memory(handle, pointer);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle,
					 unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_open_memory(pointer, &handle, flags);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaIpcCloseMemHandle(void *pointer)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vgpuIpcCloseMemHandle(pointer));
}
