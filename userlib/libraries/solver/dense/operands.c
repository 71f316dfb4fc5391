// SPDX-License-Identifier: MIT
/* The matrices of a running operation. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "dense.h"

/* LAPACK's largest block, and the room for the triangular factor of one */
#define BLOCK 64
#define BLOCK_FACTOR (BLOCK * (BLOCK + 1))
#define PAGE 4096
/* The elements that a read past the end may take at once */
#define SPARE 4

static bool ends_near_page(const struct matrix *a)
{
	const uintptr_t last = (uintptr_t)element(a, a->rows - 1, a->cols - 1);

	return last / PAGE != (last + ((size_t)a->ld + SPARE) * vlib_type_size(a->type)) / PAGE;
}

struct matrix map_operand(struct vlib_op *op, const char *name, unsigned int access,
			  cudaDataType type, struct operand operand, int64_t item, int64_t rows,
			  int64_t cols)
{
	const size_t size = vlib_type_size(type);
	const uintptr_t address = (uintptr_t)operand.address +
				  (uintptr_t)item * operand.stride * size;
	struct matrix a = { type, NULL, (int)rows, (int)cols,
			    (int)(operand.ld   ?:
					  rows ?:
						 1) },
		      copy;

	a.data = vlib_matrix(op, name, access & ~FOR_LAPACK, (void *)address, size, rows, cols,
			     a.ld);
	if (!(access & FOR_LAPACK) || !a.data || !vlib_type_is_complex(type) || !ends_near_page(&a))
		return a;
	copy = scratch_matrix(op, type, a.rows, a.cols);
	copy_matrix(&copy, &a);
	copy.home = access & VLIB_WRITE ? a.data : NULL;
	copy.home_ld = a.ld;
	copy.access = access;
	return copy;
}

void put_back(const struct matrix *a)
{
	const struct matrix home = { a->type, a->home, a->rows, a->cols, a->home_ld };
	const int skip = !!(a->access & VLIB_NO_DIAGONAL);

	for (int j = 0; a->home && j < a->cols; j++) {
		const int first = a->access & VLIB_LOWER ? j + skip : 0;
		const int end = a->access & VLIB_UPPER ? j + 1 - skip : a->rows;

		memcpy(element(&home, first, j), element(a, first, j),
		       (end - first) * vlib_type_size(a->type));
	}
}

void *scratch_work(struct vlib_op *op, cudaDataType type, int64_t count, int64_t ld)
{
	return vlib_scratch(op, count + ld + BLOCK + SPARE, vlib_type_size(type));
}

struct matrix scratch_matrix(struct vlib_op *op, cudaDataType type, int rows, int cols)
{
	return (struct matrix){ type, scratch_work(op, type, (int64_t)rows * cols, rows), rows,
				cols, rows ?: 1 };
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
			vlib_store(a->type, element(a, i, j),
				   __builtin_complex((double)NAN, (double)NAN));
}

void *block_work(struct vlib_op *op, cudaDataType type, int64_t n, int *lwork)
{
	*lwork = (int)least(n * BLOCK + BLOCK_FACTOR, INT_MAX);
	return scratch_work(op, type, *lwork, n);
}
