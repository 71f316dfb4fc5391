// SPDX-License-Identifier: MIT
/* What follows a product: a bias, an activation or its gradient, and the scales of 8-bit floats. */
#include <math.h>

#include "lt.h"

/* GELU is x (1 + tanh(u)) / 2, where u is LINEAR x + CUBIC x^3. */
#define LINEAR 0.7978845608028654
#define CUBIC (0.044715 * LINEAR)

/* Runs the statements for each row i and column j of D, whose element there is x. */
#define EACH_OF(T_, ...)                                          \
	{                                                         \
		typedef T_ T;                                     \
		for (int64_t j = 0; j < matmul->n; j++)           \
			for (int64_t i = 0; i < matmul->m; i++) { \
				T *x = &AT(*d, i, j);             \
				__VA_ARGS__;                      \
			}                                         \
	}
#define EACH(...)                                     \
	do {                                          \
		if (matmul->arithmetic == CUDA_R_32F) \
			EACH_OF(float, __VA_ARGS__)   \
		else                                  \
			EACH_OF(double, __VA_ARGS__)  \
	} while (0)

double scale_value(struct vlib_op *op, const char *name, struct scale scale)
{
	if (!scale.address)
		return 1;
	return *(float *)vlib_array(op, name, VLIB_READ, scale.address, sizeof(float), 1);
}

/* (1 + tanh(u)) / 2, in a form that takes one exponential. */
static double gate(double x)
{
	return 1 / (1 + exp(-2 * x * (LINEAR + CUBIC * x * x)));
}

static double gelu_slope(double x)
{
	double open = gate(x);

	return open + 2 * x * open * (1 - open) * (LINEAR + 3 * CUBIC * x * x);
}

static unsigned char *mask_byte(const struct matmul *matmul, const struct view *mask, int64_t i,
				int64_t j)
{
	return (unsigned char *)mask->data + j * matmul->aux.ld + i / 8;
}

static void activate(struct vlib_op *op, const struct matmul *matmul, const struct view *d,
		     const struct view *aux, struct maxima *maxima)
{
	unsigned int steps = matmul->desc.epilogue;
	double scale = steps & AUX ?
			       scale_value(op, "the scale of the aux", matmul->desc.aux_scale) :
			       1;

	if ((steps & RELU) && (steps & AUX))
		EACH(unsigned char *byte = mask_byte(matmul, aux, i, j);
		     *byte = (i % 8 ? *byte : 0) | (*x >= 0) << i % 8);
	if (steps & RELU)
		EACH(*x = *x < 0 ? 0 : *x);
	if ((steps & GELU) && (steps & AUX))
		EACH(maxima->aux = fmax(maxima->aux, fabs(*x)); AT(*aux, i, j) = *x * (T)scale);
	if (steps & GELU)
		EACH(*x *= gate(*x));
	if (steps & RELU_GRADIENT)
		EACH(*x = *mask_byte(matmul, aux, i, j) >> i % 8 & 1 ? *x : 0);
	if (steps & GELU_GRADIENT)
		EACH(*x *= gelu_slope(AT(*aux, i, j) * scale));
}

/* Adds up each row of a matrix, or with @transposed each column. */
static void add_up(const struct view *sums, cudaDataType type, const struct view *matrix,
		   bool transposed, int64_t count, int64_t length)
{
	for (int64_t i = 0; i < count; i++)
		WITH_TYPE(type, {
			double _Complex sum = 0;

			for (int64_t j = 0; j < length; j++)
				sum += transposed ? AT(*matrix, j, i) : AT(*matrix, i, j);
			AT(*sums, i, 0) = sum;
		});
}

void run_epilogue(struct vlib_op *op, const struct matmul *matmul, int64_t problem,
		  const struct view *a, const struct view *b, const struct view *d,
		  struct maxima *maxima)
{
	cudaDataType type = matmul->arithmetic;
	struct view bias = view_open(op, &matmul->bias, problem, type);
	struct view aux = view_open(op, &matmul->aux, problem, type);
	double scale = scale_value(op, "the scale of D", matmul->desc.d_scale);
	unsigned int steps = matmul->desc.epilogue;

	if (steps & BIAS)
		EACH(*x += AT(bias, i, 0));
	activate(op, matmul, d, &aux, maxima);
	if (steps & BIAS_GRADIENT)
		add_up(&bias, type, d, false, matmul->m, matmul->n);
	if (steps & SUM_OF_A)
		add_up(&bias, type, a, matmul->transposes[0], matmul->m, matmul->k);
	if (steps & SUM_OF_B)
		add_up(&bias, type, b, !matmul->transposes[1], matmul->n, matmul->k);
	if (is_fp8(matmul->D.type))
		EACH(maxima->d = fmax(maxima->d, fabs(*x)); *x *= (T)scale);
	view_close(&matmul->bias, &bias, type);
	view_close(&matmul->aux, &aux, type);
}
