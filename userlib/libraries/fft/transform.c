// SPDX-License-Identifier: MIT
/* A transform of several axes is one of each line along each axis in turn. */
#include <complex.h>
#include <stdlib.h>
#include <string.h>

#include "fft.h"

#define LAST (MAX_RANK - 1)

struct work {
	const struct shape *shape;
	bool is_inverse;
	struct line *lines[MAX_RANK];
	/* One transform of the batch, packed, with the lengths of the complex side. */
	double _Complex *grid;
	int64_t rows, width;
};

/* The inverse transform is the forward one between two conjugations. */
static void read_row(const struct work *work, const char *in, double _Complex *row)
{
	const struct layout *side = &work->shape->in;
	int64_t length = side_length(work->shape, side, LAST);
	size_t step = side->strides[LAST] * vlib_type_size(side->type);

	for (int64_t i = 0; i < length; i++) {
		double _Complex value = vlib_load(side->type, in + i * step);

		row[i] = work->is_inverse ? conj(value) : value;
	}
}

static void write_row(const struct work *work, char *out, const double _Complex *row)
{
	const struct layout *side = &work->shape->out;
	int64_t length = side_length(work->shape, side, LAST);
	size_t step = side->strides[LAST] * vlib_type_size(side->type);

	for (int64_t i = 0; i < length; i++)
		vlib_store(side->type, out + i * step, work->is_inverse ? conj(row[i]) : row[i]);
}

static size_t row_offset(const struct shape *shape, const struct layout *side, int64_t index,
			 int64_t row)
{
	return (index * side->distance + row / shape->lengths[1] * side->strides[0] +
		row % shape->lengths[1] * side->strides[1]) *
	       vlib_type_size(side->type);
}

static void transform_axis(const struct work *work, int axis)
{
	int64_t length = work->shape->lengths[axis], size = work->rows * work->width;
	int64_t stride = axis ? work->width : size / length;
	double _Complex *input = line_input(work->lines[axis]);

	for (int64_t line = 0; length > 1 && line < size / length; line++) {
		double _Complex *first = work->grid + line / stride * stride * length +
					 line % stride;
		const double _Complex *output;

		for (int64_t i = 0; i < length; i++)
			input[i] = first[i * stride];
		output = line_transform(work->lines[axis]);
		for (int64_t i = 0; i < length; i++)
			first[i * stride] = output[i];
	}
}

/* Only the last axis is real, so it comes first from a real input and last for a real output. */
static void transform_one(const struct work *work, const char *in, char *out, int64_t index)
{
	const struct shape *shape = work->shape;
	bool ends_real = !vlib_type_is_complex(shape->out.type);
	double _Complex *input = line_input(work->lines[LAST]);
	size_t row_size = work->width * sizeof(*input);
	int64_t length = shape->lengths[LAST];

	for (int64_t row = 0; row < work->rows; row++) {
		read_row(work, in + row_offset(shape, &shape->in, index, row), input);
		memcpy(work->grid + row * work->width,
		       ends_real ? input : line_transform(work->lines[LAST]), row_size);
	}
	transform_axis(work, 1);
	transform_axis(work, 0);
	for (int64_t row = 0; row < work->rows; row++) {
		const double _Complex *result = work->grid + row * work->width;

		if (ends_real) {
			for (int64_t i = 0; i < length; i++)
				input[i] = i < work->width ? result[i] : conj(result[length - i]);
			result = line_transform(work->lines[LAST]);
		}
		write_row(work, out + row_offset(shape, &shape->out, index, row), result);
	}
}

/* Whether, in place, the output of one transform could fall on the input of a later one. */
static bool needs_copy(const struct shape *shape)
{
	return !shape->is_packed && shape->batch > 1 &&
	       (shape->in.type != shape->out.type || shape->in.distance != shape->out.distance ||
		memcmp(shape->in.strides, shape->out.strides, sizeof(shape->in.strides)) != 0);
}

bool transform(const struct shape *shape, const void *in, void *out, bool is_inverse)
{
	const struct layout *complex_side = vlib_type_is_complex(shape->in.type) ? &shape->in :
										   &shape->out;
	size_t in_size = side_span(shape, &shape->in) * vlib_type_size(shape->in.type);
	struct work work = {
		.shape = shape,
		.is_inverse = is_inverse,
		.rows = shape->lengths[0] * shape->lengths[1],
		.width = side_length(shape, complex_side, LAST),
	};
	void *copy = NULL;
	bool ready;

	if (in == out && needs_copy(shape)) {
		copy = malloc(in_size);
		if (!copy)
			return false;
		in = memcpy(copy, in, in_size);
	}
	work.grid = calloc(work.rows * work.width, sizeof(*work.grid));
	ready = work.grid;
	for (int axis = 0; ready && axis < MAX_RANK; axis++) {
		work.lines[axis] = line_create(shape->lengths[axis]);
		ready = work.lines[axis];
	}

	for (int64_t index = 0; ready && index < shape->batch; index++)
		transform_one(&work, in, out, index);

	for (int axis = 0; axis < MAX_RANK; axis++)
		line_destroy(work.lines[axis]);
	free(work.grid);
	free(copy);
	return ready;
}
