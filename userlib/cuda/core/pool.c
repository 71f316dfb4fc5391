// SPDX-License-Identifier: MIT
/* Memory pools, and the locations and handle types that describe them. */
#include "core.h"
#include "cuda/driver_types.h"

vgpuError_t vcu_location_device(int *device, const void *location)
{
	const struct cudaMemLocation *where = location;

	if (!where || where->type < cudaMemLocationTypeDevice ||
	    where->type > cudaMemLocationTypeHostNuma)
		return INVALID("the location is neither a device nor the host");
	if (where->type != cudaMemLocationTypeDevice)
		return UNSUPPORTED("the location must be a device");
	*device = where->id;
	return vcu_check_device(where->id);
}

vgpuError_t vcu_accessor(int *device, const void *location)
{
	return vcu_as_bad_value(vcu_location_device(device, location));
}

vgpuError_t vcu_device_pool(vgpuMemPool_t *pool, int device)
{
	return vcu_as_bad_value(vgpuDeviceGetMemPool(pool, device));
}

vgpuError_t vcu_set_device_pool(int device, vgpuMemPool_t pool)
{
	return vcu_as_bad_value(vgpuDeviceSetMemPool(device, pool));
}

vgpuError_t vcu_pool_set_attribute(vgpuMemPool_t pool, int attribute, void *value)
{
	bool is_switch = attribute >= cudaMemPoolReuseFollowEventDependencies &&
			 attribute <= cudaMemPoolReuseAllowInternalDependencies;
	int on = value && is_switch && *(int *)value;

	return vgpuMemPoolSetAttribute(pool, attribute, value && is_switch ? &on : value);
}

vgpuError_t vcu_check_handle_type(unsigned int type)
{
	if (type == cudaMemHandleTypeFabric)
		return UNSUPPORTED("the only kind of shareable handle is a file descriptor");
	return type == cudaMemHandleTypePosixFileDescriptor ?
		       vgpuSuccess :
		       INVALID("%#x is not a type of handle that Linux has", type);
}

vgpuError_t vcu_pool_create(vgpuMemPool_t *pool, const void *props)
{
	const struct cudaMemPoolProps *theirs = props;
	vgpuMemPoolProps ours = {};
	vgpuError_t error;

	if (!theirs || (theirs->allocType != cudaMemAllocationTypePinned &&
			theirs->allocType != cudaMemAllocationTypeManaged))
		return INVALID("no type of allocation is given");
	if (theirs->allocType == cudaMemAllocationTypeManaged)
		return theirs->handleTypes ? INVALID("managed memory cannot be exported") :
					     UNSUPPORTED("a pool cannot hold managed memory");
	if (memcmp(theirs->reserved, (char[sizeof(theirs->reserved)]){}, sizeof(theirs->reserved)))
		return DISALLOWED("the reserved bytes of the properties are not 0");
	ours.handleTypes = theirs->handleTypes;
	ours.maxSize = theirs->maxSize;
	error = ours.handleTypes ? vcu_check_handle_type(ours.handleTypes) : vgpuSuccess;
	if (!error)
		error = vcu_accessor(&ours.device, &theirs->location);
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

bool vcu_is_host(const void *location)
{
	const struct cudaMemLocation *where = location;

	return where && (where->type == cudaMemLocationTypeHost ||
			 where->type == cudaMemLocationTypeHostNuma);
}

vgpuError_t vcu_pool_get_access(unsigned int *access, vgpuMemPool_t pool, const void *location)
{
	int device = 0;

	/* The host can reach no memory of a device's pool. */
	if (pool && vcu_is_host(location))
		return STORE(access, vgpuMemAccessFlagsProtNone);
	return vcu_accessor(&device, location) ?: vgpuMemPoolGetAccess(access, pool, device);
}

vgpuError_t vcu_pool_export(int *fd, vgpuMemPool_t pool, unsigned int type,
			    unsigned long long flags)
{
	vgpuError_t error = vcu_only_flags(flags, 0);

	if (!error)
		error = vcu_check_handle_type(type);
	return error ?: vgpuMemPoolExportToShareableHandle(fd, pool);
}

vgpuError_t vcu_pool_import(vgpuMemPool_t *pool, void *fd, unsigned int type,
			    unsigned long long flags)
{
	vgpuError_t error;

	error = vcu_only_flags(flags, 0) ?: vcu_check_handle_type(type);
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
