// SPDX-License-Identifier: MIT
/* Stream-ordered memory and its pools. */
#include "api.h"
#include "cuda/cuda.h"

VCU_API CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream)
{
	void *pointer;
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_UNSAFE) ?: NEED(address);

	if (!error)
		error = vcu_alloc_async(&pointer, size, stream);
	if (!error)
		*address = (uintptr_t)pointer;
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemAllocAsync_ptsz(CUdeviceptr *address, size_t size, CUstream stream)
{
	return cuMemAllocAsync(address, size, vcu_per_thread(stream));
}

VCU_API CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size, CUmemoryPool pool,
					 CUstream stream)
{
	void *pointer;
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_UNSAFE) ?: NEED(address);

	if (!error)
		error = vcu_pool_alloc(&pointer, size, pool, stream);
	if (!error)
		*address = (uintptr_t)pointer;
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemAllocFromPoolAsync_ptsz(CUdeviceptr *address, size_t size, CUmemoryPool pool,
					      CUstream stream)
{
	return cuMemAllocFromPoolAsync(address, size, pool, vcu_per_thread(stream));
}

VCU_API CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_free_async(POINTER(address), stream));
}

VCU_API CUresult cuMemFreeAsync_ptsz(CUdeviceptr address, CUstream stream)
{
	return cuMemFreeAsync(address, vcu_per_thread(stream));
}

VCU_API CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vgpuDeviceGetDefaultMemPool(pool, device));
}

VCU_API CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vcu_device_pool(pool, device));
}

VCU_API CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool)
{
	return finish_call(__func__,
			   vcu_enter(VCU_INIT | VCU_UNSAFE) ?: vcu_set_device_pool(device, pool));
}

VCU_API CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *props)
{
	return finish_call(__func__,
			   vcu_enter(VCU_INIT | VCU_UNSAFE) ?: vcu_pool_create(pool, props));
}

VCU_API CUresult cuMemPoolDestroy(CUmemoryPool pool)
{
	return finish_call(__func__, vcu_enter(VCU_INIT | VCU_UNSAFE) ?: vgpuMemPoolDestroy(pool));
}

VCU_API CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t keep)
{
	return finish_call(__func__,
			   vcu_enter(VCU_INIT | VCU_UNSAFE) ?: vgpuMemPoolTrimTo(pool, keep));
}

VCU_API CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
				       void *value)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_set_attribute(pool, attribute, value));
}

VCU_API CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
				       void *value)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuMemPoolGetAttribute(pool, attribute, value));
}

VCU_API CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *descs, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_set_access(pool, descs, count));
}

VCU_API CUresult cuMemPoolGetAccess(CUmemAccess_flags *access, CUmemoryPool pool,
				    CUmemLocation *location)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_get_access(access, pool, location));
}

VCU_API CUresult cuMemPoolExportToShareableHandle(void *fd, CUmemoryPool pool,
						  CUmemAllocationHandleType type,
						  unsigned long long flags)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_export(fd, pool, type, flags));
}

VCU_API CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool *pool, void *fd,
						    CUmemAllocationHandleType type,
						    unsigned long long flags)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_pool_import(pool, fd, type, flags));
}

VCU_API CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_UNSAFE);

	if (!error)
		error = vgpuMemPoolExportPointer((vgpuIpcHandle *)data, POINTER(address));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemPoolImportPointer(CUdeviceptr *address, CUmemoryPool pool,
					CUmemPoolPtrExportData *data)
{
	void *pointer;
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_UNSAFE) ?: NEED(address);

	if (!error)
		error = vgpuMemPoolImportPointer(&pointer, pool, (vgpuIpcHandle *)data);
	if (!error)
		*address = (uintptr_t)pointer;
	return finish_call(__func__, error);
}
