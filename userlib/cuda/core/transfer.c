// SPDX-License-Identifier: MIT
/* Copies and fills. */
#include "core.h"
#include "cuda/driver_types.h"

static bool is_empty(const vgpuExtent *extent)
{
	return !extent->width || !extent->height || !extent->depth;
}

/* Neighbouring mappings of a reservation count as one allocation. */
static vgpuError_t check_same_allocation(const char *start, const char *corner)
{
	vgpuPointerAttributes found;
	vgpuError_t error = vgpuPointerGetAttributes(&found, start);

	if (error || !found.type || (found.flags & vgpuPointerMapping) ||
	    (size_t)(corner - (char *)found.base) < found.size)
		return error;
	return DISALLOWED("the box starts outside the allocation at %p", found.base);
}

vgpuError_t vcu_place_box(vgpuRegion *region, size_t rows, vgpuExtent corner, vgpuExtent extent)
{
	size_t pitch = region->rowPitch;
	const char *start = region->pointer;

	if (is_empty(&extent))
		return vgpuSuccess;
	if (!start)
		return DISALLOWED("a side of the box is NULL");
	if (extent.width > pitch && (extent.height > 1 || extent.depth > 1))
		return FAILURE(vgpuErrorInvalidPitchValue,
			       "a row of %zu bytes exceeds the pitch, %zu", extent.width, pitch);
	if (pitch && (extent.width > pitch || corner.width > pitch - extent.width))
		return DISALLOWED("the box reaches past the end of its rows");
	if (extent.depth > 1 && extent.height > rows)
		return FAILURE(vgpuErrorInvalidPitchValue, "%zu rows exceed a slice's %zu",
			       extent.height, rows);
	if (rows && (extent.height > rows || corner.height > rows - extent.height))
		return DISALLOWED("the box reaches past the end of its slices");
	if (__builtin_mul_overflow(pitch, rows, &region->slicePitch))
		return INVALID("a slice is too large");
	region->pointer = (void *)((uintptr_t)start + corner.width + corner.height * pitch +
				   corner.depth * region->slicePitch);
	return region->pointer == start ? vgpuSuccess :
					  check_same_allocation(start, region->pointer);
}

size_t vcu_slice_rows(vgpuRegion region, vgpuExtent extent)
{
	size_t rows = region.rowPitch ? region.slicePitch / region.rowPitch : 0;

	return rows ?: extent.height;
}

static enum vgpuMemoryType memory_type(const void *pointer)
{
	vgpuPointerAttributes found;

	return vgpuPointerGetAttributes(&found, pointer) ? vgpuMemoryTypeUnregistered : found.type;
}

static bool is_device(const void *pointer)
{
	return memory_type(pointer) == vgpuMemoryTypeDevice;
}

/*
 * Whether the caller waits even for an asynchronous copy. It does if both sides are the host's,
 * pinned or not, and if the kind of copy calls managed memory the host's. libvgpu sees to pageable
 * memory.
 */
static bool host_copies(const vgpuMemcpy3DParams *copy)
{
	enum vgpuMemoryType dst = memory_type(copy->dst.pointer);
	enum vgpuMemoryType src = memory_type(copy->src.pointer);
	bool both = copy->kind == vgpuMemcpyHostToHost;

	if (dst == vgpuMemoryTypeManaged && (both || copy->kind == vgpuMemcpyDeviceToHost))
		return true;
	if (src == vgpuMemoryTypeManaged && (both || copy->kind == vgpuMemcpyHostToDevice))
		return true;
	return dst == vgpuMemoryTypeHost &&
	       (src == vgpuMemoryTypeHost || src == vgpuMemoryTypeUnregistered);
}

/* libvgpu ignores the pitch of a single row. */
static bool overruns_pitch(vgpuRegion region, vgpuExtent extent)
{
	return extent.height == 1 && extent.depth == 1 && region.rowPitch &&
	       extent.width > region.rowPitch;
}

vgpuError_t vcu_copy(vgpuMemcpy3DParams params, struct vcu_order order)
{
	vgpuError_t error = vgpuSuccess;
	bool waits;

	if (overruns_pitch(params.dst, params.extent) || overruns_pitch(params.src, params.extent))
		return DISALLOWED("a row of %zu bytes exceeds its pitch", params.extent.width);
	if (order.synchronous && !order.stream)
		return vgpuMemcpy3D(&params);
	if (is_empty(&params.extent))
		return vcu_is_capturing(order.stream) ? vgpuSuccess :
							vgpuMemcpy3DAsync(&params, order.stream);
	if (order.synchronous) {
		error = vgpuCaptureForbidOn(order.stream);
		waits = !is_device(params.dst.pointer) || !is_device(params.src.pointer);
	} else {
		waits = host_copies(&params) && !vcu_is_capturing(order.stream);
	}
	if (!error)
		error = vgpuMemcpy3DAsync(&params, order.stream);
	return error || !waits ? error : vgpuStreamSynchronize(order.stream);
}

vgpuError_t vcu_copy_declared(vgpuMemcpy3DParams params, struct vcu_order order)
{
	return vcu_explain_if(vcu_copy(params, order), vgpuErrorInvalidValue);
}

vgpuError_t vcu_fill(const vgpuMemset3DParams *params, struct vcu_order order)
{
	vgpuError_t error;

	if (order.synchronous && !order.stream)
		return vgpuMemset3D(params);
	if (is_empty(&params->extent) && vcu_is_capturing(order.stream))
		return vgpuSuccess;
	if (!order.synchronous || is_empty(&params->extent))
		return vgpuMemset3DAsync(params, order.stream);
	error = vgpuCaptureForbidOn(order.stream) ?: vgpuMemset3DAsync(params, order.stream);
	return error || is_device(params->dst.pointer) ? error :
							 vgpuStreamSynchronize(order.stream);
}

vgpuError_t vcu_fill_params(vgpuMemset3DParams *params, void *dst, size_t pitch, unsigned int value,
			    size_t element_size, size_t width, size_t height)
{
	*params = (vgpuMemset3DParams){ .dst = { dst, pitch },
					.extent = { 0, height, 1 },
					.patternSize = element_size };
	if (element_size != 1 && element_size != 2 && element_size != 4)
		return INVALID("an element has 1, 2 or 4 bytes, not %zu", element_size);
	if ((uintptr_t)dst % element_size)
		return INVALID("%p is not aligned to %zu bytes", dst, element_size);
	if (__builtin_mul_overflow(width, element_size, &params->extent.width))
		return INVALID("%zu elements are too many", width);
	if (height > 1 && pitch < params->extent.width)
		return INVALID("a row of %zu bytes exceeds the pitch, %zu", params->extent.width,
			       pitch);
	if (height > 1 && pitch % element_size)
		return DISALLOWED("a pitch of %zu is not a multiple of the element's %zu bytes",
				  pitch, element_size);
	memcpy(params->pattern, &value, element_size);
	return vgpuSuccess;
}

vgpuError_t vcu_fill_2d(void *dst, size_t pitch, unsigned int value, size_t element_size,
			size_t width, size_t height, struct vcu_order order)
{
	vgpuMemset3DParams params;
	vgpuError_t error;

	error = vcu_fill_params(&params, dst, pitch, value, element_size, width, height);
	return error ?: vcu_fill(&params, order);
}
