/* SPDX-License-Identifier: MIT */
/* Matrices and vectors as a call gives them, and as BLAS wants them. cuBLASLt has these too. */
#ifndef VGPU_BLAS_OPERAND_H
#define VGPU_BLAS_OPERAND_H

#include "library.h"

/* The elements after scratch memory for OpenBLAS, which reads past the end of a complex vector. */
#define SPARE 2

/* A matrix in column-major order. A vector is one row, whose @ld is its increment. */
struct operand {
	const char *name;
	const void *address;
	int64_t rows, columns, ld;
	/* The elements from one problem of a batch to the next. */
	int64_t stride;
	cudaDataType type;
	/* Of enum vlib_access; 0 if the call does not use it. */
	unsigned int access;
	/* @address is that of an array of pointers, one for each problem. */
	bool is_indirect;
	bool is_vector;
	/* The program has given @ld. */
	bool has_ld;
	/* It is not the device's, so the caller waits. */
	bool is_on_host;
	/* It is not converted to the type of the arithmetic. */
	bool keeps_type;
};

/* What BLAS works on: the operand itself if it can, and otherwise a packed copy. */
struct view {
	void *data;
	int ld;
	/* Where the operand is, if @data is a copy. */
	void *original;
};

/* Gives an operand of one problem as elements of @type, with a positive ld. */
struct view view_open(struct vlib_op *op, const struct operand *operand, int64_t problem,
		      cudaDataType type);
/* Writes a copy back. */
void view_close(const struct operand *operand, const struct view *view, cudaDataType type);

static inline void *view_at(const struct view *view, cudaDataType type, int64_t row, int64_t column)
{
	return view->data + (column * view->ld + row) * vlib_type_size(type);
}

/* Copies columns, which may be in the same place. */
void view_copy(const struct view *to, const struct view *from, cudaDataType type, int64_t rows,
	       int64_t columns);

#endif
