// SPDX-License-Identifier: MIT
/* Places in arrays, copies to and from them, and what textures of them cannot be. */
#include "core.h"

vgpuError_t vcu_texel_size(size_t *size, vgpuArray_t array)
{
	vgpuArrayDesc desc;
	vgpuError_t error = vgpuArrayGetInfo(&desc, NULL, array);

	if (!error)
		*size = (size_t)desc.format.bits / 8 * desc.format.channels;
	return error;
}

static bool fits(size_t start, size_t length, size_t room)
{
	return start <= room && length <= room - start;
}

vgpuError_t vcu_place_in_array(vgpuRegion *region, vgpuArray_t array, vgpuExtent corner,
			       vgpuExtent extent)
{
	vgpuArrayDesc desc;
	vgpuError_t error = vgpuArrayGetInfo(&desc, region, array);

	if (error)
		return error;
	if (!fits(corner.width, extent.width, region->rowPitch) ||
	    !fits(corner.height, extent.height, desc.height ?: 1) ||
	    !fits(corner.depth, extent.depth, desc.depth ?: 1))
		return INVALID("the box reaches outside the array");
	return vcu_place_box(region, desc.height ?: 1, corner, extent);
}

/* @size bytes that start at byte @x of row @y, and may run on into the next rows. */
static vgpuError_t place_run(vgpuRegion *region, vgpuArray_t array, size_t x, size_t y, size_t size)
{
	vgpuArrayDesc desc;
	vgpuError_t error = vgpuArrayGetInfo(&desc, region, array);

	if (error)
		return error;
	if (x > region->rowPitch || y >= (desc.height ?: 1) ||
	    !fits(y * region->rowPitch + x, size, region->slicePitch))
		return INVALID("%zu bytes from byte %zu of row %zu reach outside the array", size,
			       x, y);
	*region = (vgpuRegion){ (char *)region->pointer + y * region->rowPitch + x, size };
	return vgpuSuccess;
}

static vgpuError_t check_direction(vgpuMemcpyKind kind, bool to_array, bool from_array)
{
	bool to_host = kind == vgpuMemcpyHostToHost || kind == vgpuMemcpyDeviceToHost;
	bool from_host = kind == vgpuMemcpyHostToHost || kind == vgpuMemcpyHostToDevice;

	if ((to_array && to_host) || (from_array && from_host))
		return REFUSE(vgpuErrorInvalidMemcpyDirection,
			      "the kind of copy has an array on the host");
	return vgpuSuccess;
}

vgpuError_t vcu_copy_box(vgpuMemcpy3DParams copy, const struct vcu_spot *dst,
			 const struct vcu_spot *src, struct vcu_order order)
{
	size_t pitch = dst ? copy.src.rowPitch : copy.dst.rowPitch;
	vgpuError_t error = check_direction(copy.kind, dst, src);

	if (!error && !(dst && src) && copy.extent.height > 1 && copy.extent.width > pitch)
		return FAILURE(vgpuErrorInvalidPitchValue,
			       "a row of %zu bytes exceeds the pitch, %zu", copy.extent.width,
			       pitch);
	if (!error && dst)
		error = vcu_place_in_array(&copy.dst, (vgpuArray_t)dst->array,
					   (vgpuExtent){ dst->x, dst->y }, copy.extent);
	if (!error && src)
		error = vcu_place_in_array(&copy.src, (vgpuArray_t)src->array,
					   (vgpuExtent){ src->x, src->y }, copy.extent);
	return error ?: vcu_copy(copy, order);
}

vgpuError_t vcu_copy_run(vgpuMemcpy3DParams copy, const struct vcu_spot *dst,
			 const struct vcu_spot *src, struct vcu_order order)
{
	size_t size = copy.extent.width;
	vgpuError_t error = check_direction(copy.kind, dst, src);

	if (!error && dst)
		error = place_run(&copy.dst, (vgpuArray_t)dst->array, dst->x, dst->y, size);
	if (!error && src)
		error = place_run(&copy.src, (vgpuArray_t)src->array, src->x, src->y, size);
	return error ?: vcu_copy_declared(copy, order);
}

vgpuError_t vcu_check_view(const void *view)
{
	return view ? UNSUPPORTED("resource views are not implemented") : vgpuSuccess;
}

vgpuError_t vcu_linear_texture_width(size_t *width, vgpuChannelFormat format, int device)
{
	size_t texel = (size_t)format.bits / 8 * format.channels;
	vgpuError_t error;

	if (format.kind > vgpuChannelFormatKindFloat || !texel || texel > 16 ||
	    (texel & (texel - 1)) || format.bits > 32 || format.channels > 4 ||
	    (format.kind == vgpuChannelFormatKindFloat && format.bits < 16))
		return REFUSE(vgpuErrorInvalidChannelDescriptor, "no texture has that format");
	error = vcu_check_device(device);
	if (!error)
		error = STORE(width, texel <= 4 ? VGPU_MAX_TEXTURE_LINEAR :
						  VGPU_MAX_TEXTURE_BYTES / texel);
	return error;
}

static vgpuError_t check_texture_memory(const vgpuResourceDesc *resource)
{
	const char *start = resource->memory.pointer;
	vgpuPointerAttributes found;
	int alignment, pitch_alignment;
	vgpuError_t error = vgpuPointerGetAttributes(&found, start);

	if (error || !found.type)
		return error;
	vgpuDeviceGetAttribute(&alignment, vgpuDevAttrTextureAlignment, found.device);
	vgpuDeviceGetAttribute(&pitch_alignment, vgpuDevAttrTexturePitchAlignment, found.device);
	if ((uintptr_t)start % alignment)
		return DISALLOWED("a texture's address must be a multiple of %d", alignment);
	if (resource->type == vgpuResourceTypePitched &&
	    resource->memory.rowPitch % pitch_alignment)
		return DISALLOWED("a texture's pitch must be a multiple of %d", pitch_alignment);
	return vgpuSuccess;
}

vgpuError_t vcu_create_texture(vgpuTextureObject_t *object, const vgpuResourceDesc *resource,
			       const vgpuTextureDesc *desc)
{
	bool is_memory = resource->type == vgpuResourceTypeLinear ||
			 resource->type == vgpuResourceTypePitched;

	if (is_memory && !desc)
		return DISALLOWED("a surface can be made only of an array");
	if (is_memory && check_texture_memory(resource))
		return vgpuErrorInvalidValue;
	return vgpuCreateTextureObject(object, resource, desc);
}
