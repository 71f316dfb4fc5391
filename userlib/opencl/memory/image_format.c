// SPDX-License-Identifier: MIT
/* The formats of images. */
#include <math.h>

#include "image.h"

#include <CL/cl_half.h>

/* Which types an order may have. */
enum pairing {
	ANY_TYPE,
	BYTES_ONLY,
	NO_INTEGERS,
};

static const struct order {
	cl_channel_order name;
	enum pairing pairing;
	/* For each channel, the component that it stores. */
	const char *stores;
} orders[] = {
	{ CL_R, ANY_TYPE, "r" },
	{ CL_A, ANY_TYPE, "a" },
	{ CL_RG, ANY_TYPE, "rg" },
	{ CL_RA, ANY_TYPE, "ra" },
	{ CL_RGBA, ANY_TYPE, "rgba" },
	{ CL_BGRA, BYTES_ONLY, "bgra" },
	{ CL_ARGB, BYTES_ONLY, "argb" },
	{ CL_ABGR, BYTES_ONLY, "abgr" },
	{ CL_INTENSITY, NO_INTEGERS, "r" },
	{ CL_LUMINANCE, NO_INTEGERS, "r" },
};

static const struct type {
	cl_channel_type name;
	enum channel_kind kind;
	unsigned int size;
} types[] = {
	{ CL_SNORM_INT8, CHANNEL_SNORM, 1 },	{ CL_SNORM_INT16, CHANNEL_SNORM, 2 },
	{ CL_UNORM_INT8, CHANNEL_UNORM, 1 },	{ CL_UNORM_INT16, CHANNEL_UNORM, 2 },
	{ CL_SIGNED_INT8, CHANNEL_SINT, 1 },	{ CL_SIGNED_INT16, CHANNEL_SINT, 2 },
	{ CL_SIGNED_INT32, CHANNEL_SINT, 4 },	{ CL_UNSIGNED_INT8, CHANNEL_UINT, 1 },
	{ CL_UNSIGNED_INT16, CHANNEL_UINT, 2 }, { CL_UNSIGNED_INT32, CHANNEL_UINT, 4 },
	{ CL_HALF_FLOAT, CHANNEL_FLOAT, 2 },	{ CL_FLOAT, CHANNEL_FLOAT, 4 },
};

static bool go_together(const struct order *order, const struct type *type)
{
	if (order->pairing == BYTES_ONLY)
		return type->size == 1;
	return order->pairing == ANY_TYPE ||
	       (type->kind != CHANNEL_SINT && type->kind != CHANNEL_UINT);
}

/* Of a format whose order or type is in no table. */
static bool is_valid(cl_channel_order order, cl_channel_type type)
{
	bool packed = type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010;

	if (order < CL_R || order > CL_ABGR || type < CL_SNORM_INT8 || type > CL_UNORM_INT_101010_2)
		return false;
	if (type == CL_UNORM_INT_101010_2)
		return order == CL_RGBA;
	return packed == (order == CL_RGB || order == CL_RGBx);
}

cl_int format_find(struct format *format, const cl_image_format *name)
{
	static const char components[] = "rgba";
	const struct order *order = NULL;
	const struct type *type = NULL;

	if (!name)
		return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
	for (size_t i = 0; i < ARRAY_SIZE(orders); i++)
		if (orders[i].name == name->image_channel_order)
			order = &orders[i];
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (types[i].name == name->image_channel_data_type)
			type = &types[i];
	if (!order || !type)
		return is_valid(name->image_channel_order, name->image_channel_data_type) ?
			       CL_IMAGE_FORMAT_NOT_SUPPORTED :
			       CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
	if (!go_together(order, type))
		return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;

	*format = (struct format){ type->kind, type->size, strlen(order->stores), {} };
	for (unsigned int i = 0; i < format->nr_channels; i++)
		format->component[i] = strchr(components, order->stores[i]) - components;
	return CL_SUCCESS;
}

static uint32_t pack_channel(const struct format *format, const void *component)
{
	double most = (1ull << (8 * format->channel_size)) - 1, half = floor(most / 2);
	union {
		float real;
		int32_t with_sign;
		uint32_t bits;
	} value;

	memcpy(&value, component, sizeof(value));
	switch (format->kind) {
	case CHANNEL_SINT:
		return (int32_t)fmax(fmin(value.with_sign, half), -half - 1);
	case CHANNEL_UINT:
		return fmin(value.bits, most);
	case CHANNEL_SNORM:
		if (isnan(value.real))
			return 0;
		return lrint(fmax(fmin(value.real * (float)half, half), -half - 1));
	case CHANNEL_UNORM:
		return lrint(fmin(fmax(value.real * (float)most, 0), most));
	default:
		return format->channel_size == 2 ? cl_half_from_float(value.real, CL_HALF_RTE) :
						   value.bits;
	}
}

void format_pack(const struct format *format, const void *color, void *pixel)
{
	for (unsigned int i = 0; i < format->nr_channels; i++) {
		uint32_t channel = pack_channel(format,
						(const uint32_t *)color + format->component[i]);

		pixel = mempcpy(pixel, &channel, format->channel_size);
	}
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
				  cl_uint room, cl_image_format *formats, cl_uint *count)
{
	cl_uint found = 0;

	if (!object_is(context, OBJECT_CONTEXT))
		return CL_INVALID_CONTEXT;
	if (!mem_flags_are_valid(flags & ~CL_MEM_KERNEL_READ_AND_WRITE) ||
	    type < CL_MEM_OBJECT_IMAGE2D || type > CL_MEM_OBJECT_IMAGE1D_BUFFER ||
	    (formats && !room))
		return CL_INVALID_VALUE;
	for (size_t i = 0; !(flags & CL_MEM_KERNEL_READ_AND_WRITE) && i < ARRAY_SIZE(orders); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(types); j++) {
			if (!go_together(&orders[i], &types[j]))
				continue;
			if (formats && found < room)
				formats[found] = (cl_image_format){ orders[i].name, types[j].name };
			found++;
		}
	}
	if (count)
		*count = found;
	return CL_SUCCESS;
}
