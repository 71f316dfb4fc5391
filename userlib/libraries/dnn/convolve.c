// SPDX-License-Identifier: MIT
/*
 * A convolution is a matrix product once the patch of x under each output has been laid out as a
 * column: y = w * patches. So dw = dy * patches', and dx is w' * dy added back where the patches were.
 */
#include <cblas.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>

#include "dnn.h"

/* Elements of the patches that are laid out at once, unless a product would get too few columns. */
#define PATCHES_AT_ONCE (1 << 18)
#define FEWEST_OUTPUTS 64
/*
 * An element of the filter's gradient has a term for each output of each sample. Floats are moved
 * to a total in double after about this many, since a long sum in float loses whole percents.
 */
#define TERMS_IN_FLOAT 2048

/* One group of one sample, with missing axes of space put first at length 1. */
struct problem {
	bool is_double, turns_filter;
	struct axis {
		int64_t in, taps, out, pad, stride, dilation;
	} axes[MAX_SPACE];
	int64_t in_channels, out_channels;
	/* The products of those lengths. A patch has each tap of each input channel. */
	int64_t in_size, out_size, patch_size;
	bool has_totals;
};

cudnnStatus_t check_geometry(const char *call, const struct geometry *geometry)
{
	REQUIRE(call,
		geometry->mode == CUDNN_CONVOLUTION || geometry->mode == CUDNN_CROSS_CORRELATION,
		BAD_PARAM, "%d is no mode", geometry->mode);
	REQUIRE(call, geometry->rank > 0, BAD_PARAM, "the convolution has no axis");
	REQUIRE(call, geometry->rank <= MAX_SPACE, NOT_SUPPORTED,
		"a convolution has at most %d axes", MAX_SPACE);
	for (int axis = 0; axis < geometry->rank; axis++)
		REQUIRE(call,
			(uint64_t)(geometry->pads_before[axis] | geometry->pads_after[axis] |
				   geometry->strides[axis] | geometry->dilations[axis]) <=
					INT_MAX &&
				geometry->strides[axis] && geometry->dilations[axis],
			BAD_PARAM,
			"strides and dilations must be positive, and padding not negative");
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t measure_output(const char *call, const struct geometry *geometry,
			     const struct tensor *x, const struct tensor *w,
			     int64_t lengths[MAX_RANK])
{
	TRY(check_geometry(call, geometry));
	REQUIRE(call, x->rank == geometry->rank + 2 && w->rank == x->rank, BAD_PARAM,
		"x and w must have two more axes than the convolution");
	REQUIRE(call, count_elements(w) <= INT_MAX, NOT_SUPPORTED, "w is too large");
	REQUIRE(call,
		x->lengths[1] % w->lengths[1] == 0 &&
			w->lengths[0] % (x->lengths[1] / w->lengths[1]) == 0,
		BAD_PARAM, "the channels of x and w do not make whole groups");
	lengths[0] = x->lengths[0];
	lengths[1] = w->lengths[0];
	for (int axis = 0; axis < geometry->rank; axis++) {
		int64_t room = x->lengths[axis + 2] + geometry->pads_before[axis] +
			       geometry->pads_after[axis] -
			       (w->lengths[axis + 2] - 1) * geometry->dilations[axis];

		REQUIRE(call, room > 0, BAD_PARAM, "the filter is larger than the padded input");
		lengths[axis + 2] = (room - 1) / geometry->strides[axis] + 1;
	}
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t check_convolution(const char *call, const struct convolution *convolution)
{
	const struct tensor *x = &convolution->tensors[X], *w = x + W, *y = x + Y;
	int64_t lengths[MAX_RANK];

	TRY(measure_output(call, &convolution->geometry, x, w, lengths));
	REQUIRE(call,
		y->rank == x->rank && !memcmp(y->lengths, lengths, y->rank * sizeof(lengths[0])),
		BAD_PARAM, "y has not the lengths that x and w give");
	TRY(check_operand(call, "x", x));
	TRY(check_operand(call, "w", w));
	TRY(check_operand(call, "y", y));
	REQUIRE(call, working_type(x) == working_type(w) && working_type(x) == working_type(y),
		BAD_PARAM, "some of x, w and y are double, and some are not");
	REQUIRE(call, count_elements(y) / y->lengths[0] / y->lengths[1] <= INT_MAX, NOT_SUPPORTED,
		"a channel of y is too large");
	return CUDNN_STATUS_SUCCESS;
}

static struct problem problem_of(const struct convolution *convolution)
{
	const struct tensor *x = &convolution->tensors[X], *w = x + W, *y = x + Y;
	const struct geometry *geometry = &convolution->geometry;
	struct problem problem = {
		.is_double = x->type == CUDNN_DATA_DOUBLE,
		.turns_filter = geometry->mode == CUDNN_CONVOLUTION,
		.axes = { [0 ... MAX_SPACE - 1] = { 1, 1, 1, 0, 1, 1 } },
		.in_channels = w->lengths[1],
		.out_channels = w->lengths[0] / (x->lengths[1] / w->lengths[1]),
		.in_size = count_elements(x) / x->lengths[0] / x->lengths[1],
		.out_size = count_elements(y) / y->lengths[0] / y->lengths[1],
		.patch_size = count_elements(w) / w->lengths[0],
	};

	problem.has_totals = convolution->result == W && !problem.is_double &&
			     x->lengths[0] * problem.out_size > TERMS_IN_FLOAT;
	for (int i = 0; i < geometry->rank; i++)
		problem.axes[MAX_SPACE - geometry->rank + i] = (struct axis){
			x->lengths[i + 2],	  w->lengths[i + 2],	y->lengths[i + 2],
			geometry->pads_before[i], geometry->strides[i], geometry->dilations[i],
		};
	return problem;
}

static void *at(const struct problem *problem, const void *array, int64_t index)
{
	return (char *)array + index * (problem->is_double ? sizeof(double) : sizeof(float));
}

/* The input under a tap of the filter, for an output. It may be in the padding. */
static int64_t input_of(const struct problem *problem, int index, int64_t tap, int64_t out)
{
	const struct axis *axis = &problem->axes[index];

	if (problem->turns_filter)
		tap = axis->taps - 1 - tap;
	return out * axis->stride + tap * axis->dilation - axis->pad;
}

#define MOVE_ROW(real)                                                        \
	for (int64_t i = 0, in = first; i < count; i++, in += axis->stride) { \
		if (in < 0 || in >= axis->in)                                 \
			continue;                                             \
		if (adds_back)                                                \
			((real *)inputs)[in] += ((real *)patches)[i];         \
		else                                                          \
			((real *)patches)[i] = ((real *)inputs)[in];          \
	}

static void move_row(const struct problem *problem, void *inputs, void *patches, int64_t first,
		     int64_t count, bool adds_back)
{
	const struct axis *axis = &problem->axes[2];

	if (problem->is_double)
		MOVE_ROW(double)
	else
		MOVE_ROW(float)
}

/* Lays out the patches of @count outputs from output @first on, or adds them back to @x. */
static void move_patches(const struct problem *problem, void *x, void *patches, int64_t first,
			 int64_t count, bool adds_back)
{
	const struct axis *axes = problem->axes;

	for (int64_t element = 0; element < problem->patch_size; element++) {
		int64_t line = element / axes[2].taps, plane = line / axes[1].taps;
		int64_t channel = plane / axes[0].taps;
		int64_t row = first / axes[2].out, column = first % axes[2].out;

		for (int64_t done = 0, length; done < count; done += length, row++, column = 0) {
			int64_t depth = input_of(problem, 0, plane % axes[0].taps,
						 row / axes[1].out);
			int64_t height = input_of(problem, 1, line % axes[1].taps,
						  row % axes[1].out);

			length = MIN(axes[2].out - column, count - done);
			if (depth < 0 || depth >= axes[0].in || height < 0 || height >= axes[1].in)
				continue;
			move_row(problem,
				 at(problem, x,
				    channel * problem->in_size +
					    (depth * axes[1].in + height) * axes[2].in),
				 at(problem, patches, element * count + done),
				 input_of(problem, 2, element % axes[2].taps, column), length,
				 adds_back);
		}
	}
}

/* A matrix by rows, of which a product may take the transpose. */
struct matrix {
	void *elements;
	int64_t pitch;
	enum CBLAS_TRANSPOSE transpose;
};

static void multiply_add(const struct problem *problem, struct matrix a, struct matrix b,
			 struct matrix c, int m, int n, int k)
{
	if (problem->is_double)
		cblas_dgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, 1, a.elements,
			    (int)a.pitch, b.elements, (int)b.pitch, 1, c.elements, (int)c.pitch);
	else
		cblas_sgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, 1, a.elements,
			    (int)a.pitch, b.elements, (int)b.pitch, 1, c.elements, (int)c.pitch);
}

static struct matrix transposed(struct matrix matrix)
{
	matrix.transpose = CblasTrans;
	return matrix;
}

static int64_t outputs_at_once(const struct problem *problem)
{
	int64_t most = MAX(PATCHES_AT_ONCE / problem->patch_size, FEWEST_OUTPUTS);

	if (problem->has_totals)
		most = MIN(most, TERMS_IN_FLOAT);
	return MIN(problem->out_size, most);
}

static void move_to_totals(double *totals, float *sums, int64_t count)
{
	for (int64_t i = 0; i < count; i++) {
		totals[i] += sums[i];
		sums[i] = 0;
	}
}

static void add_totals(float *sums, const double *totals, int64_t count)
{
	for (int64_t i = 0; i < count; i++)
		sums[i] = (float)(totals[i] + sums[i]);
}

static void convolve_group(const struct problem *problem, enum operand result, int64_t sample,
			   void *const arrays[NR_OPERANDS], double *totals, void *room)
{
	int64_t step = outputs_at_once(problem);
	int channels = (int)problem->out_channels, patch = (int)problem->patch_size;

	for (int64_t first = 0; first < problem->out_size; first += step) {
		int outputs = (int)MIN(problem->out_size - first, step);
		struct matrix patches = { room, outputs, CblasNoTrans };
		struct matrix w = { arrays[W], patch, CblasNoTrans };
		struct matrix y = { at(problem, arrays[Y], first), problem->out_size,
				    CblasNoTrans };

		memset(room, 0, (char *)at(problem, room, (int64_t)patch * outputs) - (char *)room);
		if (result == X)
			multiply_add(problem, transposed(w), y, patches, patch, outputs, channels);
		move_patches(problem, arrays[X], room, first, outputs, result == X);
		if (result == Y)
			multiply_add(problem, w, patches, y, channels, outputs, patch);
		else if (result == W)
			multiply_add(problem, y, transposed(patches), w, channels, patch, outputs);
		if (totals && (sample * problem->out_size + first) % TERMS_IN_FLOAT + outputs >=
				      TERMS_IN_FLOAT)
			move_to_totals(totals, arrays[W], (int64_t)channels * patch);
	}
}

static void run(struct vlib_op *op, const void *arguments)
{
	static const char *const names[] = { [X] = "x", [W] = "w", [Y] = "y" };
	const struct convolution *convolution = arguments;
	const struct tensor *tensors = convolution->tensors;
	const struct problem problem = problem_of(convolution);
	int64_t groups = tensors[X].lengths[1] / problem.in_channels;
	enum operand result = convolution->result;
	void *packed[NR_OPERANDS], *room;
	double *totals = NULL;

	for (enum operand i = 0; i < NR_OPERANDS; i++)
		packed[i] = i == result ? room_for(op, &tensors[i]) :
					  (void *)read_tensor(op, names[i], &tensors[i],
							      convolution->addresses[i]);
	room = vlib_scratch(op, problem.patch_size * outputs_at_once(&problem),
			    vlib_type_size(working_type(tensors)));
	if (problem.has_totals)
		totals = vlib_scratch(op, count_elements(&tensors[W]), sizeof(*totals));

	for (int64_t i = 0; i < tensors[X].lengths[0] * groups; i++) {
		int64_t filter = i % groups * problem.out_channels * problem.patch_size;
		void *const group[NR_OPERANDS] = {
			[X] = at(&problem, packed[X], i * problem.in_channels * problem.in_size),
			[W] = at(&problem, packed[W], filter),
			[Y] = at(&problem, packed[Y], i * problem.out_channels * problem.out_size),
		};

		convolve_group(&problem, result, i / groups, group, totals ? totals + filter : NULL,
			       room);
	}
	if (totals)
		add_totals(packed[W], totals, count_elements(&tensors[W]));
	write_tensor(op, names[result], &tensors[result], (void *)convolution->addresses[result],
		     packed[result], convolution->blend);
}

cudnnStatus_t launch_convolution(const char *call, cudnnHandle_t handle,
				 const struct convolution *convolution)
{
	double work = 2.0 * (double)count_elements(&convolution->tensors[Y]) *
		      (double)problem_of(convolution).patch_size;

	for (int i = 0; i < NR_OPERANDS; i++)
		REQUIRE(call, convolution->addresses[i], BAD_PARAM,
			"the address of a tensor is NULL");
	return launch(call, handle, run, convolution, sizeof(*convolution), work);
}
