// SPDX-License-Identifier: MIT
/* Memory pools, and the locations and handle types that describe them. */
#include "core.h"
#include "cuda/driver_types.h"

vgpuError_t vcu_location_device(int *device, const void *location)
{
	const struct cudaMemLocation *where = location;

	if (!where || where->type == cudaMemLocationTypeInvalid)
		return INVALID("no location is given");
	if (where->type != cudaMemLocationTypeDevice)
		return UNSUPPORTED("the location must be a device");
	*device = where->id;
	return vcu_check_device(where->id);
}

vgpuError_t vcu_check_handle_type(unsigned int type)
{
	return type == cudaMemHandleTypePosixFileDescriptor ?
		       vgpuSuccess :
		       UNSUPPORTED("the only kind of shareable handle is a file descriptor");
}

vgpuError_t vcu_pool_create(vgpuMemPool_t *pool, const void *props)
{
	const struct cudaMemPoolProps *theirs = props;
	vgpuMemPoolProps ours = {};
	vgpuError_t error;

	if (!theirs || theirs->allocType == cudaMemAllocationTypeInvalid)
		return INVALID("no type of allocation is given");
	if (theirs->allocType != cudaMemAllocationTypePinned)
		return UNSUPPORTED("a pool cannot hold managed memory");
	ours.handleTypes = theirs->handleTypes;
	ours.maxSize = theirs->maxSize;
	error = vcu_location_device(&ours.device, &theirs->location);
	return error ?: vgpuMemPoolCreate(pool, &ours);
}

vgpuError_t vcu_pool_set_access(vgpuMemPool_t pool, const void *descs, size_t count)
{
	const struct cudaMemAccessDesc *desc = descs;
	vgpuError_t error = count ? NEED(descs) : vgpuSuccess;
	int device = 0;

	for (size_t i = 0; !error && i < count; i++) {
		error = vcu_location_device(&device, &desc[i].location);
		if (!error)
			error = vgpuMemPoolSetAccess(pool, device, desc[i].flags);
	}
	return error;
}

vgpuError_t vcu_pool_get_access(unsigned int *access, vgpuMemPool_t pool, const void *location)
{
	int device = 0;

	return vcu_location_device(&device, location) ?: vgpuMemPoolGetAccess(access, pool, device);
}

vgpuError_t vcu_pool_export(int *fd, vgpuMemPool_t pool, unsigned int type)
{
	return vcu_check_handle_type(type) ?: vgpuMemPoolExportToShareableHandle(fd, pool);
}

vgpuError_t vcu_pool_import(vgpuMemPool_t *pool, void *fd, unsigned int type)
{
	vgpuError_t error;

	error = vcu_check_handle_type(type);
	return error ?: vgpuMemPoolImportFromShareableHandle(pool, (int)(intptr_t)fd);
}

vgpuError_t vcu_pool_alloc(void **pointer, size_t size, vgpuMemPool_t pool, vgpuStream_t stream)
{
	unsigned int types;

	if (vcu_is_capturing(stream) && !vgpuMemPoolGetHandleTypes(pool, &types) && types)
		return UNSUPPORTED("a capture cannot allocate from a pool that can be shared");
	return vgpuMallocFromPoolAsync(pointer, size, pool, stream);
}

vgpuError_t vcu_alloc_async(void **pointer, size_t size, vgpuStream_t stream)
{
	vgpuMemPool_t pool;
	vgpuError_t error;
	int device;

	if (!vcu_is_capturing(stream))
		return vgpuMallocAsync(pointer, size, stream);
	error = vcu_stream_device(stream, &device) ?: vgpuDeviceGetMemPool(&pool, device);
	return error ?: vcu_pool_alloc(pointer, size, pool, stream);
}
