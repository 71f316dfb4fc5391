// SPDX-License-Identifier: MIT
/* Hints about managed memory. It has nowhere to move, so they are only checked. */
#include "core.h"
#include "cuda/driver_types.h"

static vgpuError_t check_managed(const void *pointer, size_t size)
{
	vgpuPointerAttributes found;
	vgpuError_t error = vgpuPointerGetAttributes(&found, pointer);

	if (error)
		return error;
	if (found.type != vgpuMemoryTypeManaged ||
	    size > found.size - ((const char *)pointer - (const char *)found.base))
		return INVALID("%zu bytes at %p are not managed memory", size, pointer);
	return vgpuSuccess;
}

static vgpuError_t check_hint(const void *pointer, size_t size, int location_type, int id)
{
	vgpuError_t error;

	if (location_type < cudaMemLocationTypeDevice ||
	    location_type > cudaMemLocationTypeHostNumaCurrent)
		return INVALID("%d is not a type of location", location_type);
	error = check_managed(pointer, size);
	if (!error)
		error = location_type == cudaMemLocationTypeDevice ? vcu_check_device(id) :
								     vgpuSuccess;
	return error;
}

vgpuError_t vcu_memory_advise(const void *pointer, size_t size, int advice, int location_type,
			      int id)
{
	switch (advice) {
	case cudaMemAdviseSetReadMostly:
	case cudaMemAdviseUnsetReadMostly:
	case cudaMemAdviseUnsetPreferredLocation:
		return check_managed(pointer, size);
	case cudaMemAdviseSetPreferredLocation:
	case cudaMemAdviseSetAccessedBy:
	case cudaMemAdviseUnsetAccessedBy:
		return check_hint(pointer, size, location_type, id);
	default:
		return INVALID("%d is not a kind of advice", advice);
	}
}

vgpuError_t vcu_memory_prefetch(const void *pointer, size_t size, int location_type, int id,
				unsigned int flags, vgpuStream_t stream)
{
	vgpuError_t error = vcu_only_flags(flags, 0) ?: vcu_check_stream(stream);

	return error ?: check_hint(pointer, size, location_type, id);
}

int vcu_location_type(int device)
{
	return device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
}

vgpuError_t vcu_attach_memory(vgpuStream_t stream, const void *pointer, size_t size,
			      unsigned int flags)
{
	if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost &&
	    flags != cudaMemAttachSingle)
		return INVALID("%#x is not a way to attach memory", flags);
	return vcu_check_stream(stream) ?: check_managed(pointer, size);
}
