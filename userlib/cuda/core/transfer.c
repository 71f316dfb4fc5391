// SPDX-License-Identifier: MIT
/* Copies and fills. */
#include "core.h"
#include "cuda/driver_types.h"

vgpuError_t vcu_place_box(vgpuRegion *region, size_t rows, vgpuExtent corner, vgpuExtent extent)
{
	size_t pitch = region->rowPitch;

	if (extent.height > 1 || extent.depth > 1) {
		if (extent.width > pitch)
			return FAILURE(vgpuErrorInvalidPitchValue,
				       "a row of %zu bytes exceeds the pitch, %zu", extent.width,
				       pitch);
		if (corner.width > pitch - extent.width)
			return INVALID("the box reaches past the end of its rows");
	}
	if (extent.depth > 1 && (extent.height > rows || corner.height > rows - extent.height))
		return INVALID("the box reaches past the end of its slices");
	if (__builtin_mul_overflow(pitch, rows, &region->slicePitch))
		return INVALID("a slice is too large");
	region->pointer = (void *)((uintptr_t)region->pointer + corner.width +
				   corner.height * pitch + corner.depth * region->slicePitch);
	return vgpuSuccess;
}

size_t vcu_slice_rows(vgpuRegion region, vgpuExtent extent)
{
	size_t rows = region.rowPitch ? region.slicePitch / region.rowPitch : 0;

	return rows ?: extent.height;
}

static bool is_empty(const vgpuExtent *extent)
{
	return !extent->width || !extent->height || !extent->depth;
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

vgpuError_t vcu_copy(vgpuMemcpy3DParams params, struct vcu_order order)
{
	vgpuError_t error = vgpuSuccess;
	bool waits;

	if (order.synchronous && !order.stream)
		return vgpuMemcpy3D(&params);
	if (is_empty(&params.extent))
		return vgpuMemcpy3DAsync(&params, order.stream);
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

vgpuError_t vcu_fill(const vgpuMemset3DParams *params, struct vcu_order order)
{
	vgpuError_t error;

	if (order.synchronous && !order.stream)
		return vgpuMemset3D(params);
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
