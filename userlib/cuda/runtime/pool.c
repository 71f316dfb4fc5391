// SPDX-License-Identifier: MIT
/* Stream-ordered memory and its pools. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

VCU_API cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNBOUND | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_alloc_async(pointer, size, stream));
}

VCU_API cudaError_t cudaMallocAsync_ptsz(void **pointer, size_t size, cudaStream_t stream)
{
	return cudaMallocAsync(pointer, size, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
					    cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNBOUND | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_alloc(pointer, size, pool, stream));
}

VCU_API cudaError_t cudaMallocFromPoolAsync_ptsz(void **pointer, size_t size, cudaMemPool_t pool,
						 cudaStream_t stream)
{
	return cudaMallocFromPoolAsync(pointer, size, pool, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNBOUND | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_free_async(pointer, stream));
}

VCU_API cudaError_t cudaFreeAsync_ptsz(void *pointer, cudaStream_t stream)
{
	return cudaFreeAsync(pointer, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vgpuDeviceGetDefaultMemPool(pool, device));
}

VCU_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
	return finish_call(__func__, vcu_enter(VCU_DEVICE) ?: vcu_device_pool(pool, device));
}

VCU_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
	return finish_call(__func__,
			   vcu_enter(VCU_DEVICE | VCU_UNSAFE) ?: vcu_set_device_pool(device, pool));
}

VCU_API cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *props)
{
	return finish_call(__func__,
			   vcu_enter(VCU_DEVICE | VCU_UNSAFE) ?: vcu_pool_create(pool, props));
}

VCU_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
	return finish_call(__func__,
			   vcu_enter(VCU_DEVICE | VCU_UNSAFE) ?: vgpuMemPoolDestroy(pool));
}

VCU_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep)
{
	return finish_call(__func__,
			   vcu_enter(VCU_DEVICE | VCU_UNSAFE) ?: vgpuMemPoolTrimTo(pool, keep));
}

VCU_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
					    void *value)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_set_attribute(pool, attribute, value));
}

VCU_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
					    void *value)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuMemPoolGetAttribute(pool, attribute, value));
}

VCU_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *descs,
					 size_t count)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_set_access(pool, descs, count));
}

VCU_API cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *access, cudaMemPool_t pool,
					 struct cudaMemLocation *location)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_get_access(access, pool, location));
}

VCU_API cudaError_t cudaMemPoolExportToShareableHandle(void *fd, cudaMemPool_t pool,
						       enum cudaMemAllocationHandleType type,
						       unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_export(fd, pool, type, flags));
}

VCU_API cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *fd,
							 enum cudaMemAllocationHandleType type,
							 unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_import(pool, fd, type, flags));
}

VCU_API cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData *data, void *pointer)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_UNSAFE);

	if (!error)
		error = vgpuMemPoolExportPointer((vgpuIpcHandle *)data, pointer);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t pool,
					     struct cudaMemPoolPtrExportData *data)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_UNSAFE);

	if (!error)
		error = vgpuMemPoolImportPointer(pointer, pool, (vgpuIpcHandle *)data);
	return finish_call(__func__, error);
}
