// SPDX-License-Identifier: MIT
/* From the arguments of a plan to where each element lies. */
#include "fft.h"

/* More than any device holds, and little enough that no sum or product of sizes overflows. */
#define MAX_ELEMENTS 0x1p48

static bool is_real(const struct shape *shape)
{
	return shape->in.type != shape->out.type;
}

int64_t side_length(const struct shape *shape, const struct layout *side, int axis)
{
	bool is_halved = axis == MAX_RANK - 1 && is_real(shape) && vlib_type_is_complex(side->type);

	return is_halved ? shape->lengths[axis] / 2 + 1 : shape->lengths[axis];
}

int64_t side_count(const struct shape *shape, const struct layout *side)
{
	int64_t count = shape->batch;

	for (int axis = 0; axis < MAX_RANK; axis++)
		count *= side_length(shape, side, axis);
	return count;
}

int64_t side_span(const struct shape *shape, const struct layout *side)
{
	int64_t last = (shape->batch - 1) * side->distance;

	for (int axis = 0; axis < MAX_RANK; axis++)
		last += (side_length(shape, side, axis) - 1) * side->strides[axis];
	return last + 1;
}

static void pack(const struct shape *shape, struct layout *side, int64_t row)
{
	side->strides[2] = 1;
	side->strides[1] = row;
	side->strides[0] = row * shape->lengths[1];
	side->distance = side->strides[0] * shape->lengths[0];
}

void transform_in_place(struct shape *shape)
{
	if (shape->is_packed && is_real(shape))
		pack(shape, vlib_type_is_complex(shape->in.type) ? &shape->out : &shape->in,
		     (shape->lengths[MAX_RANK - 1] / 2 + 1) * 2);
}

static cufftResult lay_out(const char *call, const struct shape *shape, struct layout *layout,
			   const struct side *side)
{
	int skipped = MAX_RANK - shape->rank;
	double stride = (double)side->stride;

	if (shape->is_packed) {
		pack(shape, layout, side_length(shape, layout, MAX_RANK - 1));
		return CUFFT_SUCCESS;
	}
	if (side->stride < 1 || side->distance < 1)
		return vlib_refuse(call, CUFFT_INVALID_VALUE,
				   "strides and distances must be positive");
	layout->distance = shape->batch > 1 ? side->distance : 0;
	for (int axis = MAX_RANK - 1; axis >= skipped; axis--) {
		if (stride * (double)shape->lengths[axis] > MAX_ELEMENTS ||
		    (double)layout->distance * (double)shape->batch > MAX_ELEMENTS)
			return vlib_refuse(call, CUFFT_INVALID_SIZE, "the strides are too large");
		layout->strides[axis] = (int64_t)stride;
		/* The size of the outermost axis's storage decides nothing. */
		if (axis == skipped)
			break;
		if (side->embed[axis - skipped] < 0)
			return vlib_refuse(call, CUFFT_INVALID_VALUE,
					   "an axis has storage of a negative length");
		stride *= (double)side->embed[axis - skipped];
	}
	return CUFFT_SUCCESS;
}

cufftResult shape_init(const char *call, struct shape *shape, const struct description *description)
{
	bool is_half = vlib_type_size(vlib_type_real(description->in.type)) == 2;
	int rank = description->rank;
	double elements = (double)description->batch;

	if (rank < 1 || rank > MAX_RANK || !description->lengths)
		return vlib_refuse(call, CUFFT_INVALID_VALUE,
				   "a transform needs the lengths of 1 to %d axes", MAX_RANK);
	if (!description->in.embed != !description->out.embed)
		return vlib_refuse(call, CUFFT_INVALID_VALUE,
				   "only one of inembed and onembed is NULL");
	if (description->batch < 1)
		return vlib_refuse(call, CUFFT_INVALID_SIZE, "the batch must have a transform");
	*shape = (struct shape){
		.rank = rank,
		.lengths = { 1, 1, 1 },
		.batch = description->batch,
		.is_packed = !description->in.embed,
		.in.type = description->in.type,
		.out.type = description->out.type,
	};
	for (int axis = 0; axis < rank; axis++) {
		long long length = description->lengths[axis];

		elements *= (double)length;
		if (length < 1 || elements > MAX_ELEMENTS)
			return vlib_refuse(call, CUFFT_INVALID_SIZE,
					   "a length of %lld is out of range", length);
		if (is_half && length & (length - 1))
			return vlib_refuse(
				call, CUFFT_NOT_SUPPORTED,
				"with 16-bit elements, each length must be a power of two");
		shape->lengths[MAX_RANK - rank + axis] = length;
	}
	return lay_out(call, shape, &shape->in, &description->in) ?:
		       lay_out(call, shape, &shape->out, &description->out);
}
