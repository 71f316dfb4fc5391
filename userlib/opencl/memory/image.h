/* SPDX-License-Identifier: MIT */
/* Images and samplers. An image is pitched memory, which kernels read through the texture unit. */
#ifndef VGPU_OPENCL_IMAGE_H
#define VGPU_OPENCL_IMAGE_H

#include "../builtins/abi.h"
#include "memory.h"

#define MAX_IMAGE_2D 32768
#define MAX_IMAGE_3D 4096
#define MAX_IMAGE_BUFFER (1 << 26)
#define MAX_IMAGE_LAYERS VGPU_MAX_TEXTURE_LAYERS
#define MAX_PIXEL_SIZE 16

struct format {
	enum channel_kind kind;
	unsigned int channel_size, nr_channels;
	/* The component of a colour that each channel stores. */
	unsigned int component[4];
};

/* Tells formats that are not valid from those that are not supported. */
cl_int format_find(struct format *format, const cl_image_format *name);
/* Turns four floats or integers into a pixel. */
void format_pack(const struct format *format, const void *color, void *pixel);

struct image {
	cl_image_format name;
	struct format format;
	size_t pixel_size;
	/* In the order of an origin's coordinates, so the layers of a 1-D array are its rows. */
	size_t size[3];
	size_t row_pitch, slice_pitch;
	/* In device memory, one for each device of the context. */
	struct image_record *records;
	vgpuTextureObject_t textures[];
};

static inline uint64_t image_argument(cl_mem mem, unsigned int device)
{
	return (uintptr_t)&mem->image->records[device];
}

/* Takes any memory object. */
void image_free(cl_mem mem);
/* Checks the pitches of @size pixels in the host's memory, and fills in those that are 0. */
bool image_host_layout(vgpuRegion *region, cl_mem_object_type type, const size_t *size,
		       size_t pixel_size);
/* As the API states it, which for a 1-D array is the distance between rows. */
size_t image_slice_pitch(cl_mem mem);

struct _cl_sampler {
	struct object base;
	cl_context context;
	struct properties properties;
	cl_bool normalized;
	cl_addressing_mode addressing;
	cl_filter_mode filter;
	unsigned int bits;
};

/* What libvgpu calls the sampler of that SAMPLER_INDEX(). */
vgpuSampler sampler_of_index(unsigned int index, bool has_height);

#endif
