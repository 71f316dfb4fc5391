// SPDX-License-Identifier: MIT
/* An array is device memory with a shape. Its texels lie in plain rows, with no gaps. */
#include <stdlib.h>

#include "../alloc/alloc.h"
#include "../context/context.h"
#include "../stream/capture.h"
#include "texture.h"

#define CUBE_FACES 6

static vgpuError_t format_check(vgpuChannelFormat format)
{
	if (format.kind > vgpuChannelFormatKindFloat || !is_power_of_two(format.channels) ||
	    format.channels > 4 || !is_power_of_two(format.bits) || format.bits > 32 ||
	    format.bits < (format.kind == vgpuChannelFormatKindFloat ? 16u : 8u))
		return fail(vgpuErrorInvalidChannelDescriptor,
			    "a texel cannot have %u channels of %u bits and kind %d",
			    format.channels, format.bits, format.kind);
	return vgpuSuccess;
}

/* Returns why the sizes do not go with the flags, or NULL. */
static const char *misfit(const vgpuArrayDesc *shape)
{
	bool layered = shape->flags & vgpuArrayLayered;

	if (!shape->width)
		return "it has no width";
	if (shape->flags & vgpuArrayCubemap &&
	    (shape->width != shape->height ||
	     (layered ? shape->depth % CUBE_FACES : shape->depth != CUBE_FACES)))
		return "a cube has six square faces";
	if (layered && !shape->depth)
		return "it has no layers";
	if (!layered && shape->depth && !shape->height)
		return "it has a depth but no height";
	if (shape->flags & vgpuArrayTextureGather && (!shape->height || shape->depth))
		return "gathering needs two dimensions";
	return NULL;
}

vgpuError_t shape_check(const vgpuArrayDesc *shape, size_t longest)
{
	const unsigned int stacked = vgpuArrayLayered | vgpuArrayCubemap;
	size_t deepest = shape->flags & stacked ? VGPU_MAX_TEXTURE_LAYERS : VGPU_MAX_TEXTURE_3D;
	const char *why = misfit(shape);

	if (format_check(shape->format) || check_reserved(shape->reserved, sizeof(shape->reserved)))
		return last_error();
	if (shape->flags & ~(stacked | vgpuArraySurfaceLoadStore | vgpuArrayTextureGather))
		return fail_flags(shape->flags);
	if (shape->height || shape->depth)
		longest = shape->depth && !(shape->flags & stacked) ? VGPU_MAX_TEXTURE_3D :
								      VGPU_MAX_TEXTURE_2D;
	if (shape->width > longest || shape->height > longest || shape->depth > deepest)
		why = "an axis is too long";
	else if (shape->width * max_size(shape->height, 1) * max_size(shape->depth, 1) >
		 VGPU_MAX_TEXTURE_BYTES / texel_size(shape->format))
		why = "it is larger than 1 GiB";
	if (why)
		return fail(vgpuErrorInvalidValue,
			    "a texture cannot have %zu x %zu x %zu texels: %s", shape->width,
			    shape->height, shape->depth, why);
	return vgpuSuccess;
}

static void forget(struct vgpu_array *array)
{
	LIST_REMOVE(array, link);
	handle_remove(array);
	free(array);
}

void arrays_close(struct client *client)
{
	for (struct vgpu_array *array = LIST_FIRST(&client->arrays), *next; array; array = next) {
		next = LIST_NEXT(array, link);
		forget(array);
	}
}

vgpuError_t vgpuMallocArray(vgpuArray_t *result, const vgpuArrayDesc *desc)
{
	API_CALL;
	struct allocation *allocation;
	struct vgpu_array *array;
	struct client *client;
	size_t row, slice;

	if (!result || !desc)
		return fail_null(result ? "desc" : "array");
	client = client_current();
	if (!client || shape_check(desc, VGPU_MAX_TEXTURE_1D) ||
	    capture_forbid_unsafe("allocating an array"))
		return last_error();
	row = desc->width * texel_size(desc->format);
	slice = row * max_size(desc->height, 1);
	allocation = heap_alloc(client->heaps[HEAP_DEVICE], client,
				slice * max_size(desc->depth, 1), 0, ROLE_ARRAY);
	array = allocation ? handle_new(HANDLE_ARRAY, sizeof(*array)) : NULL;
	if (!array) {
		allocation_release(allocation);
		return last_error();
	}
	allocation_give(allocation, client);
	*array = (struct vgpu_array){ .desc = *desc,
				      .memory = { allocation->address, row, slice },
				      .allocation = allocation };
	LIST_INSERT_HEAD(&client->arrays, array, link);
	*result = array;
	return vgpuSuccess;
}

vgpuError_t vgpuFreeArray(vgpuArray_t array)
{
	API_CALL;
	struct allocation *allocation;

	if (!array)
		return vgpuSuccess;
	if (handle_check(array, HANDLE_ARRAY) || capture_forbid_unsafe("freeing an array"))
		return last_error();
	allocation = array->allocation;
	forget(array);
	return allocation_free(allocation);
}

vgpuError_t vgpuArrayGetInfo(vgpuArrayDesc *desc, vgpuRegion *memory, vgpuArray_t array)
{
	API_CALL;

	if (handle_check(array, HANDLE_ARRAY))
		return last_error();
	if (desc)
		*desc = array->desc;
	if (memory)
		*memory = array->memory;
	return vgpuSuccess;
}
