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

static vgpuError_t check_range(const void *pointer, size_t size)
{
	return size ? check_managed(pointer, size) : DISALLOWED("the size is 0");
}

static vgpuError_t check_location_type(int type)
{
	if (type < cudaMemLocationTypeDevice || type > cudaMemLocationTypeHostNumaCurrent)
		return DISALLOWED("%d is not a type of location", type);
	return vgpuSuccess;
}

static vgpuError_t check_hint(const void *pointer, size_t size, int location_type, int id)
{
	vgpuError_t error = check_location_type(location_type) ?: check_range(pointer, size);

	return error || location_type != cudaMemLocationTypeDevice ? error : vcu_check_device(id);
}

static vgpuError_t advise(const void *pointer, size_t size, int advice, int location_type, int id)
{
	switch (advice) {
	case cudaMemAdviseSetReadMostly:
	case cudaMemAdviseUnsetReadMostly:
	case cudaMemAdviseUnsetPreferredLocation:
		return check_location_type(location_type) ?: check_range(pointer, size);
	case cudaMemAdviseSetPreferredLocation:
		return check_hint(pointer, size, location_type, id);
	case cudaMemAdviseSetAccessedBy:
	case cudaMemAdviseUnsetAccessedBy:
		if (location_type > cudaMemLocationTypeHost)
			return DISALLOWED(
				"memory is accessed by a device or by the host, not by a NUMA node");
		return check_hint(pointer, size, location_type, id);
	default:
		return INVALID("%d is not a kind of advice", advice);
	}
}

vgpuError_t vcu_memory_advise(const void *pointer, size_t size, int advice, int location_type,
			      int id)
{
	return vcu_as_bad_value(advise(pointer, size, advice, location_type, id));
}

vgpuError_t vcu_memory_advise_device(const void *pointer, size_t size, int advice, int device)
{
	return advise(pointer, size, advice, vcu_location_type(device), device);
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
	vgpuPointerAttributes found;
	vgpuError_t error;

	if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost &&
	    flags != cudaMemAttachSingle)
		return INVALID("%#x is not a way to attach memory", flags);
	if (flags == cudaMemAttachSingle && !stream)
		return DISALLOWED("memory cannot be attached to the NULL stream alone");
	error = vcu_check_stream(stream);
	if (!error)
		error = check_managed(pointer, size);
	if (!error)
		error = vgpuPointerGetAttributes(&found, pointer);
	if (!error && (pointer != found.base || (size && size != found.size)))
		return DISALLOWED("only a whole allocation can be attached");
	return error;
}
