// SPDX-License-Identifier: MIT
/* The matrices of a running operation. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "dense.h"

/* LAPACK's largest block, and the room for the triangular factor of one */
#define BLOCK 64
#define BLOCK_FACTOR (BLOCK * (BLOCK + 1))

struct matrix map_operand(struct vlib_op *op, const char *name, unsigned int access,
			  cudaDataType type, struct operand operand, int64_t item, int64_t rows,
			  int64_t cols)
{
	const size_t size = vlib_type_size(type);
	const uintptr_t address = (uintptr_t)operand.address +
				  (uintptr_t)item * operand.stride * size;
	const int64_t ld = operand.ld ?: rows ?: 1;

	return (struct matrix){
		type, vlib_matrix(op, name, access, (void *)address, size, rows, cols, ld),
		(int)rows, (int)cols, (int)ld
	};
}

struct matrix scratch_matrix(struct vlib_op *op, cudaDataType type, int rows, int cols)
{
	return (struct matrix){ type,
				vlib_scratch(op, (int64_t)rows * cols + 1, vlib_type_size(type)),
				rows, cols, rows ?: 1 };
}

void copy_matrix(const struct matrix *to, const struct matrix *from)
{
	for (int j = 0; to->rows && j < to->cols; j++)
		memmove(element(to, 0, j), element(from, 0, j),
			to->rows * vlib_type_size(to->type));
}

void copy_adjoint(const struct matrix *to, const struct matrix *from)
{
	for (int j = 0; j < to->cols; j++)
		for (int i = 0; i < to->rows; i++)
			vlib_store(to->type, element(to, i, j), conj(value_at(from, j, i)));
}

bool is_finite(const struct matrix *a, unsigned int part)
{
	for (int j = 0; j < a->cols; j++) {
		for (int i = part == VLIB_LOWER ? j : 0; i < (part == VLIB_UPPER ? j + 1 : a->rows);
		     i++) {
			const double complex value = value_at(a, i, j);

			if (!isfinite(creal(value)) || !isfinite(cimag(value)))
				return false;
		}
	}
	return true;
}

void fill_with_nan(const struct matrix *a)
{
	for (int j = 0; j < a->cols; j++)
		for (int i = 0; i < a->rows; i++)
			vlib_store(a->type, element(a, i, j), CMPLX(NAN, NAN));
}

void *block_work(struct vlib_op *op, cudaDataType type, int64_t n, int *lwork)
{
	*lwork = (int)least(n * BLOCK + BLOCK_FACTOR, INT_MAX);
	return vlib_scratch(op, *lwork, vlib_type_size(type));
}
