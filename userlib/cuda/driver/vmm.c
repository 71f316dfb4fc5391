// SPDX-License-Identifier: MIT
/* Virtual memory management. */
#include "api.h"
#include "cuda/cuda.h"

#define HANDLE(handle) ((vgpuMemHandle_t)(uintptr_t)(handle))

static vgpuError_t allocation_device(int *device, const CUmemAllocationProp *prop)
{
	vgpuError_t error;

	if (!prop || prop->type != CU_MEM_ALLOCATION_TYPE_PINNED)
		return INVALID("the type of allocation must be pinned");
	if (prop->win32HandleMetaData)
		return DISALLOWED("the properties have data for Windows");
	error = (prop->requestedHandleTypes ? vcu_check_handle_type(prop->requestedHandleTypes) :
					      vgpuSuccess);
	return error ?: vcu_location_device(device, &prop->location);
}

static vgpuError_t granularity(size_t *size, const CUmemAllocationProp *prop, unsigned int option)
{
	if (option > CU_MEM_ALLOC_GRANULARITY_RECOMMENDED)
		return DISALLOWED("%u is not a kind of granularity", option);
	return NEED(prop) ?: STORE(size, VGPU_MEM_GRANULARITY);
}

static vgpuError_t create_memory(CUmemGenericAllocationHandle *handle, size_t size,
				 const CUmemAllocationProp *prop)
{
	int device = 0;
	vgpuMemHandle_t memory;
	vgpuError_t error;

	error = allocation_device(&device, prop);
	if (!error)
		error = NEED(handle);
	if (!error)
		error = vgpuMemCreateWithFlags(&memory, size, device,
					       prop->requestedHandleTypes ? 0 :
									    vgpuMemCreatePrivate);
	if (!error)
		*handle = (uintptr_t)memory;
	return error;
}

static vgpuError_t allocation_properties(CUmemAllocationProp *prop, vgpuMemHandle_t handle)
{
	CUmemAllocationProp found = {
		.type = CU_MEM_ALLOCATION_TYPE_PINNED,
		.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
		.location.type = CU_MEM_LOCATION_TYPE_DEVICE,
	};
	unsigned int flags = 0;
	size_t size;

	if (!vgpuMemGetHandleFlags(handle, &flags) && (flags & vgpuMemCreatePrivate))
		found.requestedHandleTypes = CU_MEM_HANDLE_TYPE_NONE;
	return vgpuMemGetHandleInfo(handle, &size, &found.location.id) ?: STORE(prop, found);
}

static vgpuError_t set_access(void *pointer, size_t size, const CUmemAccessDesc *descs,
			      size_t count)
{
	vgpuError_t error = descs && count ? vgpuSuccess : INVALID("no access is described");
	int device;

	for (size_t i = 0; !error && i < count; i++) {
		error = vcu_accessor(&device, &descs[i].location);
		if (!error)
			error = vgpuMemSetAccess(pointer, size, device, descs[i].flags);
	}
	return error;
}

static vgpuError_t get_access(unsigned long long *flags, const CUmemLocation *location,
			      void *pointer)
{
	unsigned int access;
	int device;
	vgpuError_t error;

	if (vcu_is_host(location)) {
		error = vgpuMemGetAccess(&access, 0, pointer);
		return error ?: STORE(flags, vgpuMemAccessFlagsProtNone);
	}
	error = vcu_location_device(&device, location);
	if (!error)
		error = vgpuMemGetAccess(&access, device, pointer);
	return error ?: STORE(flags, access);
}

VCU_API CUresult cuMemGetAllocationGranularity(size_t *size, const CUmemAllocationProp *prop,
					       CUmemAllocationGranularity_flags option)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: granularity(size, prop, option));
}

VCU_API CUresult cuMemAddressReserve(CUdeviceptr *address, size_t size, size_t alignment,
				     CUdeviceptr hint, unsigned long long flags)
{
	void *pointer;
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vcu_only_flags(flags, 0);

	if (!error)
		error = NEED(address);
	if (!error)
		error = vgpuMemAddressReserve(&pointer, size, alignment, POINTER(hint));
	if (!error)
		*address = (uintptr_t)pointer;
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemAddressFree(CUdeviceptr address, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vgpuMemAddressFree(POINTER(address), size));
}

VCU_API CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
			     const CUmemAllocationProp *prop, unsigned long long flags)
{
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vcu_only_flags(flags, 0);

	return finish_call(__func__, error ?: create_memory(handle, size, prop));
}

VCU_API CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuMemRelease(HANDLE(handle)));
}

VCU_API CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *mapped)
{
	vgpuMemHandle_t memory;
	vgpuError_t error = vcu_enter(VCU_INIT) ?: NEED(handle);

	if (!error)
		error = vgpuMemRetainAllocationHandle(&memory, mapped);
	if (!error)
		*handle = (uintptr_t)memory;
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *prop,
							CUmemGenericAllocationHandle handle)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: allocation_properties(prop, HANDLE(handle)));
}

VCU_API CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset,
			  CUmemGenericAllocationHandle handle, unsigned long long flags)
{
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vcu_only_flags(flags, 0);

	if (!error)
		error = vgpuMemMap(POINTER(address), size, offset, HANDLE(handle));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemUnmap(CUdeviceptr address, size_t size)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuMemUnmap(POINTER(address), size));
}

VCU_API CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc *descs,
				size_t count)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: set_access(POINTER(address), size, descs, count));
}

VCU_API CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
				CUdeviceptr address)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: get_access(flags, location, POINTER(address)));
}

VCU_API CUresult cuMemExportToShareableHandle(void *fd, CUmemGenericAllocationHandle handle,
					      CUmemAllocationHandleType type,
					      unsigned long long flags)
{
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vcu_check_handle_type(type);

	if (!error)
		error = vcu_only_flags(flags, 0);
	if (!error)
		error = vcu_explain_if(vgpuMemExportToShareableHandle(fd, HANDLE(handle)),
				       vgpuErrorInvalidValue);
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *fd,
						CUmemAllocationHandleType type)
{
	vgpuMemHandle_t memory;
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vcu_check_handle_type(type);

	if (!error)
		error = NEED(handle);
	if (!error)
		error = vgpuMemImportFromShareableHandle(&memory, (int)(intptr_t)fd);
	if (!error)
		*handle = (uintptr_t)memory;
	return finish_call(__func__, error);
}
