// SPDX-License-Identifier: MIT
/* Texture and surface objects: a descriptor in device memory, and a sampler in the handle. */
#include <stdlib.h>
#include <string.h>

#include "../alloc/alloc.h"
#include "../context/context.h"
#include "../stream/capture.h"
#include "texture.h"
#include "vgpu_texture.h"

_Static_assert(VGPU_MAX_TEXTURE_BYTES <= VGPU_TEXTURE_MAX_BYTES, "the engine reaches each texel");

struct texture {
	vgpuTextureObject_t object;
	vgpuResourceDesc resource;
	vgpuTextureDesc desc;
	struct allocation *descriptor;
};

vgpuError_t vgpuGetSamplerBits(unsigned long long *bits, const vgpuSampler *sampler)
{
	if (!bits || !sampler)
		return fail_null(bits ? "sampler" : "bits");
	if (sampler->filterMode > vgpuFilterModeLinear)
		return fail(vgpuErrorInvalidValue, "%d is not a filter mode", sampler->filterMode);
	*bits = (sampler->filterMode ? VGPU_SAMPLER_LINEAR : 0) |
		(sampler->normalizedCoords ? VGPU_SAMPLER_NORMALIZED : 0);
	for (size_t axis = 0; axis < ARRAY_SIZE(sampler->addressMode); axis++) {
		vgpuAddressMode mode = sampler->addressMode[axis];

		if (mode > vgpuAddressModeBorder)
			return fail(vgpuErrorInvalidValue, "%d is not an address mode", mode);
		*bits |= (unsigned long long)mode << VGPU_SAMPLER_MODE_SHIFT(axis);
	}
	return vgpuSuccess;
}

/* Zeroes the pitches that do not matter, and checks the rest. */
static vgpuError_t memory_check(vgpuRegion *memory, const vgpuArrayDesc *shape)
{
	size_t texel = texel_size(shape->format), row = shape->width * texel, slice, span;
	const struct allocation *allocation = allocation_find(memory->pointer);

	memory->rowPitch = shape->height > 1 ? memory->rowPitch : 0;
	memory->slicePitch = shape->depth > 1 ? memory->slicePitch : 0;
	if (((uintptr_t)memory->pointer | memory->rowPitch | memory->slicePitch) % texel)
		return fail(
			vgpuErrorInvalidValue,
			"a texture's address and pitches must be multiples of its texel's %zu bytes",
			texel);
	slice = memory->rowPitch * (shape->height - 1) + row;
	span = memory->slicePitch * (shape->depth - 1) + slice;
	if (memory->rowPitch > VGPU_MAX_TEXTURE_BYTES ||
	    memory->slicePitch > VGPU_MAX_TEXTURE_BYTES || span > VGPU_MAX_TEXTURE_BYTES)
		return fail(vgpuErrorInvalidValue, "a texture cannot span more than 1 GiB");
	if ((shape->height > 1 && memory->rowPitch < row) ||
	    (shape->depth > 1 && memory->slicePitch < slice))
		return fail(vgpuErrorInvalidValue, "a pitch is less than what it steps over");
	if (!allocation)
		return fail(vgpuErrorInvalidValue, "%p is not memory that the device can reach",
			    memory->pointer);
	return vgpuSuccess;
}

/* Fills in the memory and the shape of an array. */
static vgpuError_t resolve(vgpuResourceDesc *resource)
{
	if (check_reserved(resource->reserved, sizeof(resource->reserved)))
		return last_error();
	switch (resource->type) {
	case vgpuResourceTypeArray:
		if (handle_check(resource->array, HANDLE_ARRAY))
			return last_error();
		resource->memory = resource->array->memory;
		resource->shape = resource->array->desc;
		return vgpuSuccess;
	case vgpuResourceTypeLinear:
		if (resource->shape.height || resource->shape.depth)
			return fail(vgpuErrorInvalidValue, "linear memory has only a width");
		break;
	case vgpuResourceTypePitched:
		break;
	default:
		return fail(vgpuErrorInvalidValue, "%d is not a type of resource", resource->type);
	}
	if (shape_check(&resource->shape, VGPU_MAX_TEXTURE_LINEAR))
		return last_error();
	return memory_check(&resource->memory, &resource->shape);
}

static vgpuError_t desc_check(const vgpuTextureDesc *desc, const vgpuResourceDesc *resource)
{
	vgpuChannelFormat format = resource->shape.format;
	bool is_float = format.kind == vgpuChannelFormatKindFloat;

	if (desc->readMode > vgpuReadModeNormalizedFloat)
		return fail(vgpuErrorInvalidValue, "%d is not a read mode", desc->readMode);
	if (desc->readMode && format.bits == 32)
		return fail(vgpuErrorInvalidNormSetting,
			    "channels of 32 bits cannot be normalised");
	if (desc->sampler.filterMode && !is_float && !desc->readMode &&
	    resource->type != vgpuResourceTypeLinear)
		return fail(vgpuErrorInvalidFilterSetting,
			    "a texture that reads as integers cannot be filtered");
	return check_reserved(desc->reserved, sizeof(desc->reserved));
}

/* Toward zero, as the hardware converts a border. */
static uint32_t cut_to_half(uint32_t bits)
{
	uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
	uint32_t exponent = magnitude >> 23;

	if (exponent == 0xff)
		return sign | (magnitude << 9 ? 0x7fff : 0x7c00);
	if (exponent > 142)
		return sign | 0x7bff;
	if (exponent > 112)
		return sign | (magnitude - (112 << 23)) >> 13;
	return exponent > 102 ? sign | ((magnitude & 0x7fffff) | 0x800000) >> (126 - exponent) :
				sign;
}

static uint32_t encode_channel(const struct vgpu_texture *texture, float value)
{
	bool is_signed = texture->kind == VGPU_CHANNEL_SNORM;
	uint32_t bits;

	if (texture->kind >= VGPU_CHANNEL_SNORM) {
		float most = (float)((1 << (8 * texture->channel_size - is_signed)) - 1);

		if (value < 0)
			return is_signed ? -encode_channel(texture, -value) : 0;
		/* The sum rounds to a whole number; a NaN gives 0. */
		return value > 0 ?
			       (uint32_t)((value < 1 ? value : 1) * most + 0x1p23f) - (1 << 23) :
			       0;
	}
	memcpy(&bits, &value, sizeof(bits));
	return texture->kind == VGPU_CHANNEL_FLOAT && texture->channel_size == 2 ?
		       cut_to_half(bits) :
		       bits;
}

static void describe(struct vgpu_texture *texture, const vgpuResourceDesc *resource,
		     const vgpuTextureDesc *desc)
{
	static const uint8_t kinds[][2] = {
		[vgpuChannelFormatKindSigned] = { VGPU_CHANNEL_SINT, VGPU_CHANNEL_SNORM },
		[vgpuChannelFormatKindUnsigned] = { VGPU_CHANNEL_UINT, VGPU_CHANNEL_UNORM },
		[vgpuChannelFormatKindFloat] = { VGPU_CHANNEL_FLOAT, VGPU_CHANNEL_FLOAT },
	};
	const vgpuArrayDesc *shape = &resource->shape;

	*texture = (struct vgpu_texture){
		.address = (uintptr_t)resource->memory.pointer,
		.size = { shape->width, max_size(shape->height, 1), max_size(shape->depth, 1) },
		.row_pitch = resource->memory.rowPitch,
		.slice_pitch = resource->memory.slicePitch,
		.kind = kinds[shape->format.kind][desc->readMode],
		.channel_size = shape->format.bits / 8,
		.nr_channels = shape->format.channels,
	};
	for (size_t i = 0; i < texture->nr_channels; i++) {
		uint32_t bits = encode_channel(texture, desc->borderColor[i]);

		memcpy((char *)texture->border + i * texture->channel_size, &bits,
		       texture->channel_size);
	}
}

vgpuError_t vgpuCreateTextureObject(vgpuTextureObject_t *object, const vgpuResourceDesc *resource,
				    const vgpuTextureDesc *desc)
{
	API_CALL;
	struct texture made = {}, *texture;
	struct client *client;

	if (!object || !resource)
		return fail_null(object ? "resource" : "object");
	made.resource = *resource;
	if (desc)
		made.desc = *desc;
	client = client_current();
	if (!client || resolve(&made.resource) || desc_check(&made.desc, &made.resource) ||
	    vgpuGetSamplerBits(&made.object, &made.desc.sampler))
		return last_error();
	made.descriptor = internal_alloc(client, sizeof(struct vgpu_texture));
	texture = made.descriptor ? zalloc(sizeof(*texture)) : NULL;
	if (texture)
		made.object |= (uintptr_t)made.descriptor->address;
	if (!texture || map_put(&client->textures, made.object, texture)) {
		free(texture);
		allocation_release(made.descriptor);
		return last_error();
	}
	describe(allocation_alias(made.descriptor), &made.resource, &made.desc);
	if (resource->type != vgpuResourceTypeArray)
		made.resource = *resource;
	*texture = made;
	*object = made.object;
	return vgpuSuccess;
}

static struct texture *texture_lookup(vgpuTextureObject_t object)
{
	const struct allocation *descriptor;
	struct texture *texture = NULL;

	if (runtime_init())
		return NULL;
	descriptor = allocation_find((void *)(uintptr_t)(object & VGPU_TEXTURE_ADDRESS_MASK));
	if (descriptor && descriptor->owner)
		texture = map_get(&descriptor->owner->textures, object);
	if (!texture)
		vgpuSetLastError(vgpuErrorInvalidValue, "%#llx is not a texture or surface object",
				 object);
	return texture;
}

void textures_close(struct client *client)
{
	struct texture *texture;

	map_for_each(texture, &client->textures)
		free(texture);
	map_free(&client->textures);
}

vgpuError_t vgpuDestroyTextureObject(vgpuTextureObject_t object)
{
	API_CALL;
	struct allocation *descriptor;
	struct texture *texture;

	if (!object)
		return vgpuSuccess;
	texture = texture_lookup(object);
	if (!texture || capture_forbid_unsafe("destroying a texture object"))
		return last_error();
	descriptor = texture->descriptor;
	map_remove(&descriptor->owner->textures, object);
	free(texture);
	return allocation_free(descriptor);
}

vgpuError_t vgpuGetTextureObjectDesc(vgpuResourceDesc *resource, vgpuTextureDesc *desc,
				     vgpuTextureObject_t object)
{
	API_CALL;
	const struct texture *texture = texture_lookup(object);

	if (!texture)
		return last_error();
	if (resource)
		*resource = texture->resource;
	if (desc)
		*desc = texture->desc;
	return vgpuSuccess;
}
