/* SPDX-License-Identifier: MIT */
/*
 * Products whose sums may be long. A BLAS may add one term after another, which in float is wrong
 * by some percent after a few million. A GPU spreads a long sum over its threads, and so loses less.
 */
#ifndef VGPU_BLAS_PRODUCT_H
#define VGPU_BLAS_PRODUCT_H

#include "arithmetic.h"
#include "operand.h"

/* c = alpha op(a) op(b) + beta c, where c is @m by @n. */
struct product {
	cudaDataType type;
	/* BLAS's letters. */
	char transa, transb;
	int m, n, k;
	double _Complex alpha, beta;
	struct view a, b, c;
};

/* Whether multiply_matrices() takes the sums of a product of this shape in pieces. */
bool needs_pieces(int m, int n, int k);
void multiply_matrices(struct vlib_op *op, struct product product);
/* Here @a and @c are vectors, and so rows; op(b) takes @a to @c as the matrix of gemv does. */
void multiply_vector(struct vlib_op *op, struct product product);

#endif
