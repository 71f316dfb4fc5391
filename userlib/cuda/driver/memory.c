// SPDX-License-Identifier: MIT
/* Allocation, pointer attributes, and memory that other processes share. */
#include "api.h"
#include "cuda/cuda.h"

static vgpuError_t check_size(size_t size)
{
	return size ? vgpuSuccess : INVALID("the size is 0");
}

static vgpuError_t describe(vgpuPointerAttributes *found, CUdeviceptr address, vgpuError_t unknown)
{
	vgpuError_t error;

	error = vgpuPointerGetAttributes(found, POINTER(address));
	if (!error)
		error = found->type ? vgpuSuccess :
				      FAILURE(unknown, "%#llx is in no allocation", address);
	return error;
}

static vgpuError_t address_range(CUdeviceptr *base, size_t *size, CUdeviceptr address)
{
	vgpuPointerAttributes found;
	vgpuError_t error = describe(&found, address, vgpuErrorSymbolNotFound);

	if (!error && base)
		*base = (uintptr_t)found.base;
	if (!error && size)
		*size = found.size;
	return error;
}

static vgpuError_t store_access(unsigned int *access, const vgpuPointerAttributes *found)
{
	int device;

	if (found->flags & vgpuPointerMapping)
		return vcu_get_device(&device) ?: vgpuMemGetAccess(access, device, found->base);
	return STORE(access,
		     found->type ? vgpuMemAccessFlagsProtReadWrite : vgpuMemAccessFlagsProtNone);
}

static vgpuError_t store_attribute(void *value, CUpointer_attribute attribute,
				   const vgpuPointerAttributes *found)
{
	bool managed = found->type == vgpuMemoryTypeManaged;

	switch (attribute) {
	case CU_POINTER_ATTRIBUTE_CONTEXT:
		return STORE((CUcontext *)value, found->context);
	case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
		return STORE((unsigned int *)value, managed ? vgpuMemoryTypeDevice : found->type);
	case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
		return STORE((CUdeviceptr *)value, (uintptr_t)found->devicePointer);
	case CU_POINTER_ATTRIBUTE_HOST_POINTER:
		return STORE((void **)value, found->hostPointer);
	case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
	case CU_POINTER_ATTRIBUTE_BUFFER_ID:
		return STORE((unsigned long long *)value, found->id);
	case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
	case CU_POINTER_ATTRIBUTE_IS_MANAGED:
		return STORE((unsigned int *)value, managed);
	case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
		return STORE((int *)value, found->device);
	case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
	case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
		return STORE((CUdeviceptr *)value, (uintptr_t)found->base);
	case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
	case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
		return STORE((size_t *)value, found->size);
	case CU_POINTER_ATTRIBUTE_MAPPED:
		return STORE((unsigned int *)value, found->type != vgpuMemoryTypeUnregistered);
	case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
		return STORE((CUmemoryPool *)value, found->pool);
	case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
		return STORE((unsigned int *)value, !!(found->flags & vgpuPointerExportable));
	case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
		return STORE((unsigned int *)value, 0);
	case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
		return STORE((bool *)value, false);
	case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
		return store_access(value, found);
	case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
		if (found->pool || (found->flags & vgpuPointerMapping))
			return UNSUPPORTED(
				"the handle types of a pool's or a mapping's memory cannot be read by address");
		return STORE((unsigned long long *)value, 0);
	case CU_POINTER_ATTRIBUTE_P2P_TOKENS:
		return UNSUPPORTED("there are no tokens for GPUDirect");
	default:
		return INVALID("%d is not an attribute of a pointer", attribute);
	}
}

static vgpuError_t pointer_attribute(void *value, CUpointer_attribute attribute,
				     CUdeviceptr address)
{
	vgpuPointerAttributes found;
	vgpuError_t error;

	error = describe(&found, address, vgpuErrorInvalidValue);
	if (!error && attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER && !vcu_current())
		return FAILURE(vgpuErrorInvalidContext, "this thread has no current context");
	if (!error && attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && !found.hostPointer)
		return DISALLOWED("the host has no address for device memory");
	return error ?: store_attribute(value, attribute, &found);
}

/* Unlike the call for one attribute, this takes memory that it does not know. */
static vgpuError_t pointer_attributes(unsigned int count, const CUpointer_attribute *attributes,
				      void **values, CUdeviceptr address)
{
	vgpuPointerAttributes found;
	vgpuError_t error;

	if (!attributes || !values)
		return INVALID("an array is NULL");
	if (!count)
		return DISALLOWED("no attribute is asked for");
	error = vgpuPointerGetAttributes(&found, POINTER(address));
	for (unsigned int i = 0; !error && i < count; i++)
		error = store_attribute(values[i], attributes[i], &found);
	return error;
}

VCU_API CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size)
{
	void *pointer;
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: check_size(size);

	if (!error)
		error = NEED(address);
	if (!error)
		error = vgpuMalloc(&pointer, size);
	if (!error)
		*address = (uintptr_t)pointer;
	return finish_call(__func__, error);
}

static vgpuError_t check_rows(size_t width, size_t height, unsigned int element_size)
{
	if (element_size != 4 && element_size != 8 && element_size != 16)
		return DISALLOWED("an element has 4, 8 or 16 bytes, not %u", element_size);
	return width && height ? vgpuSuccess : DISALLOWED("the width or the height is 0");
}

VCU_API CUresult cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width,
				    size_t height, unsigned int element_size)
{
	void *pointer;
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: NEED(address);

	if (!error)
		error = check_rows(width, height, element_size);
	if (!error)
		error = vcu_malloc_pitch(&pointer, pitch, width, height);
	if (!error)
		*address = (uintptr_t)pointer;
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned int flags)
{
	void *pointer;
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: check_size(size);

	if (!error)
		error = NEED(address);
	if (!error)
		error = vgpuMallocManaged(&pointer, size, flags);
	if (!error)
		*address = (uintptr_t)pointer;
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemFree_v2(CUdeviceptr address)
{
	return finish_call(__func__,
			   vcu_enter(VCU_OBJECT | VCU_UNSAFE) ?: vcu_free(POINTER(address)));
}

VCU_API CUresult cuMemGetInfo_v2(size_t *available, size_t *total)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: vgpuMemGetInfo(available, total));
}

VCU_API CUresult cuMemGetAddressRange_v2(CUdeviceptr *base, size_t *size, CUdeviceptr address)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: address_range(base, size, address));
}

VCU_API CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute,
				       CUdeviceptr address)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: pointer_attribute(value, attribute, address));
}

VCU_API CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute *attributes,
					void **values, CUdeviceptr address)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = pointer_attributes(count, attributes, values, address);
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemAllocHost_v2(void **pointer, size_t size)
{
	return finish_call(__func__,
			   vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: vgpuMallocHost(pointer, size));
}

VCU_API CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuHostAlloc(pointer, size, flags));
}

VCU_API CUresult cuMemFreeHost(void *pointer)
{
	return finish_call(__func__, vcu_enter(VCU_OBJECT | VCU_UNSAFE) ?: vgpuFreeHost(pointer));
}

VCU_API CUresult cuMemHostRegister_v2(void *pointer, size_t size, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_host_register(pointer, size, flags));
}

VCU_ALIAS(cuMemHostRegister, cuMemHostRegister_v2);

VCU_API CUresult cuMemHostUnregister(void *pointer)
{
	return finish_call(__func__,
			   vcu_enter(VCU_OBJECT | VCU_UNSAFE) ?: vcu_host_unregister(pointer));
}

VCU_API CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *host, unsigned int flags)
{
	void *pointer;
	vgpuError_t error = vcu_enter(VCU_CONTEXT) ?: NEED(address);

	if (!error)
		error = vcu_host_device_pointer(&pointer, host, flags);
	if (!error)
		*address = (uintptr_t)pointer;
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemHostGetFlags(unsigned int *flags, void *host)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: vcu_host_flags(flags, host));
}

#undef cuMemAdvise
VCU_API CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE);

	if (!error)
		error = vcu_memory_advise_device(POINTER(address), size, advice, device);
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemAdvise_v2(CUdeviceptr address, size_t size, CUmem_advise advice,
				CUmemLocation location)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_BY_HANDLE | VCU_UNSAFE);

	if (!error)
		error = vcu_memory_advise(POINTER(address), size, advice, location.type,
					  location.id);
	return finish_call(__func__, error);
}

#undef cuMemPrefetchAsync
VCU_API CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUdevice device,
				    CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNCAPTURED);

	if (!error)
		error = vcu_memory_prefetch(POINTER(address), size, vcu_location_type(device),
					    device, 0, stream);
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemPrefetchAsync_ptsz(CUdeviceptr address, size_t size, CUdevice device,
					 CUstream stream)
{
	return cuMemPrefetchAsync(address, size, device, vcu_per_thread(stream));
}

VCU_API CUresult cuMemPrefetchAsync_v2(CUdeviceptr address, size_t size, CUmemLocation location,
				       unsigned int flags, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNCAPTURED);

	if (!error)
		error = vcu_memory_prefetch(POINTER(address), size, location.type, location.id,
					    flags, stream);
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemPrefetchAsync_v2_ptsz(CUdeviceptr address, size_t size,
					    CUmemLocation location, unsigned int flags,
					    CUstream stream)
{
	return cuMemPrefetchAsync_v2(address, size, location, flags, vcu_per_thread(stream));
}

VCU_API CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t size,
					unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNSAFE |
							 VCU_UNCAPTURED);

	if (!error)
		error = vcu_attach_memory(stream, POINTER(address), size, flags);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamAttachMemAsync_ptsz(CUstream stream, CUdeviceptr address, size_t size,
					     unsigned int flags)
{
	return cuStreamAttachMemAsync(vcu_per_thread(stream), address, size, flags);
}

VCU_API CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_BY_HANDLE);

	if (!error)
		error = vcu_export_memory(handle, POINTER(address));
	return finish_call(__func__, error);
}

VCU_API CUresult cuIpcOpenMemHandle_v2(CUdeviceptr *address, CUipcMemHandle handle,
				       unsigned int flags)
{
	void *pointer;
	vgpuError_t error = vcu_enter(VCU_CONTEXT) ?: NEED(address);

	if (!error)
		error = vcu_open_memory(&pointer, &handle, flags);
	if (!error)
		*address = (uintptr_t)pointer;
	return finish_call(__func__, error);
}

VCU_ALIAS(cuIpcOpenMemHandle, cuIpcOpenMemHandle_v2);

VCU_API CUresult cuIpcCloseMemHandle(CUdeviceptr address)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: vgpuIpcCloseMemHandle(POINTER(address)));
}
