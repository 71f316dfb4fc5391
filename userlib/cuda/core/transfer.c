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

vgpuError_t vcu_copy(vgpuMemcpy3DParams params, struct vcu_order order)
{
	if (!order.synchronous)
		return vgpuMemcpy3DAsync(&params, order.stream);
	if (!order.stream)
		return vgpuMemcpy3D(&params);
	return vgpuMemcpy3DAsync(&params, order.stream) ?: vgpuStreamSynchronize(order.stream);
}

vgpuError_t vcu_fill(const vgpuMemset3DParams *params, struct vcu_order order)
{
	if (!order.synchronous)
		return vgpuMemset3DAsync(params, order.stream);
	if (!order.stream)
		return vgpuMemset3D(params);
	return vgpuMemset3DAsync(params, order.stream) ?: vgpuStreamSynchronize(order.stream);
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
