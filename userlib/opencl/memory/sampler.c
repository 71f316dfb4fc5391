// SPDX-License-Identifier: MIT
/* Samplers. */
#include "image.h"

vgpuSampler sampler_of_index(unsigned int index, bool has_height)
{
	/* In the order of CL_ADDRESS_NONE, CLAMP_TO_EDGE, CLAMP, REPEAT and MIRRORED_REPEAT. */
	static const vgpuAddressMode modes[8] = {
		vgpuAddressModeClamp, vgpuAddressModeClamp,  vgpuAddressModeBorder,
		vgpuAddressModeWrap,  vgpuAddressModeMirror,
	};
	vgpuAddressMode mode = modes[(index >> SAMPLER_ADDRESS_SHIFT) % ARRAY_SIZE(modes)];

	return (vgpuSampler){
		/* One row is read as a 2-D texture, where a filter must not reach the border. */
		{ mode, has_height ? mode : vgpuAddressModeClamp, mode },
		index & SAMPLER_INDEX(SAMPLER_LINEAR) ? vgpuFilterModeLinear : vgpuFilterModePoint,
		index & SAMPLER_NORMALIZED,
	};
}

static void sampler_destroy(void *object)
{
	object_drop(((cl_sampler)object)->context);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
			   cl_filter_mode filter, cl_int *errcode_ret)
{
	cl_sampler sampler;

	if (!object_is(context, OBJECT_CONTEXT))
		return refuse(CL_INVALID_CONTEXT, errcode_ret);
	if (normalized > CL_TRUE || addressing < CL_ADDRESS_NONE ||
	    addressing > CL_ADDRESS_MIRRORED_REPEAT ||
	    (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR))
		return refuse(CL_INVALID_VALUE, errcode_ret);
	sampler = object_create(sizeof(*sampler), OBJECT_SAMPLER, sampler_destroy);
	if (!sampler)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	sampler->context = object_hold(context);
	sampler->normalized = normalized;
	sampler->addressing = addressing;
	sampler->filter = filter;
	sampler->bits = (normalized ? SAMPLER_NORMALIZED : 0) |
			(addressing - CL_ADDRESS_NONE) << SAMPLER_ADDRESS_SHIFT |
			(filter == CL_FILTER_LINEAR ? SAMPLER_LINEAR : SAMPLER_NEAREST);
	return created(sampler, CL_SUCCESS, errcode_ret);
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *list,
					 cl_int *errcode_ret)
{
	cl_uint normalized = CL_TRUE, addressing = CL_ADDRESS_CLAMP, filter = CL_FILTER_NEAREST;
	struct properties properties;
	cl_sampler sampler;

	if (!properties_copy(&properties, list))
		return refuse(CL_INVALID_VALUE, errcode_ret);
	for (; list && list[0]; list += 2) {
		cl_uint value = min_size(list[1], UINT32_MAX);

		if (list[0] == CL_SAMPLER_NORMALIZED_COORDS)
			normalized = value;
		else if (list[0] == CL_SAMPLER_ADDRESSING_MODE)
			addressing = value;
		else if (list[0] == CL_SAMPLER_FILTER_MODE)
			filter = value;
		else
			return refuse(CL_INVALID_VALUE, errcode_ret);
	}
	sampler = clCreateSampler(context, normalized, addressing, filter, errcode_ret);
	if (sampler)
		sampler->properties = properties;
	return sampler;
}

cl_int clRetainSampler(cl_sampler sampler)
{
	return object_retain(sampler, OBJECT_SAMPLER) ? CL_SUCCESS : CL_INVALID_SAMPLER;
}

cl_int clReleaseSampler(cl_sampler sampler)
{
	return object_release(sampler, OBJECT_SAMPLER) ? CL_SUCCESS : CL_INVALID_SAMPLER;
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t size, void *value,
			size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };

	if (!object_is(sampler, OBJECT_SAMPLER))
		return CL_INVALID_SAMPLER;
	switch (name) {
	case CL_SAMPLER_REFERENCE_COUNT:
		return reply_as(&reply, cl_uint, sampler->base.refs);
	case CL_SAMPLER_CONTEXT:
		return reply_as(&reply, cl_context, sampler->context);
	case CL_SAMPLER_NORMALIZED_COORDS:
		return reply_as(&reply, cl_bool, sampler->normalized);
	case CL_SAMPLER_ADDRESSING_MODE:
		return reply_as(&reply, cl_addressing_mode, sampler->addressing);
	case CL_SAMPLER_FILTER_MODE:
		return reply_as(&reply, cl_filter_mode, sampler->filter);
	case CL_SAMPLER_PROPERTIES:
		return reply_bytes(&reply, sampler->properties.list, sampler->properties.size);
	default:
		return CL_INVALID_VALUE;
	}
}
