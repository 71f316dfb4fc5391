// SPDX-License-Identifier: MIT
#include <limits.h>
#include <math.h>
#include <string.h>

#include "operand.h"

/* No machine has smaller ones. */
#define PAGE 4096

static const void *address_of(struct vlib_op *op, const struct operand *operand, int64_t problem)
{
	uintptr_t address = (uintptr_t)operand->address;

	if (operand->is_indirect)
		return *(void **)vlib_array(op, operand->name, VLIB_READ,
					    (void *)(address + problem * sizeof(void *)),
					    sizeof(void *), 1);
	return (void *)(address +
			(uint64_t)problem * operand->stride * vlib_type_size(operand->type));
}

static void *reach(struct vlib_op *op, const struct operand *operand, int64_t problem)
{
	const void *address = address_of(op, operand, problem);
	size_t size = vlib_type_size(operand->type);

	if (operand->is_on_host)
		return (void *)address;
	if (operand->is_vector)
		return vlib_vector(op, operand->name, operand->access, address, size,
				   operand->columns, operand->ld);
	return vlib_matrix(op, operand->name, operand->access, address, size, operand->rows,
			   operand->columns, operand->ld);
}

/* BLAS has sizes of 32 bits, in which it also works out where a vector ends. */
static bool suits_blas(const struct operand *operand, cudaDataType type)
{
	if (operand->type != type || operand->ld < operand->rows || operand->ld > INT_MAX)
		return false;
	return !operand->is_vector || operand->ld * operand->columns <= INT_MAX;
}

/* OpenBLAS reads the element after the last of a complex vector, and that page may not be there. */
static bool may_read_too_far(const struct operand *operand, const void *memory)
{
	uintptr_t size = vlib_type_size(operand->type), step = operand->ld * size;
	uintptr_t last = (uintptr_t)memory + (operand->columns - 1) * step;

	return operand->is_vector && vlib_type_is_complex(operand->type) &&
	       last / PAGE != (last + step + SPARE * size - 1) / PAGE;
}

/* With a negative increment, a vector starts at its highest address. */
static void *column_of(const struct operand *operand, void *memory, int64_t column)
{
	if (operand->ld < 0)
		column -= operand->columns - 1;
	return memory + column * operand->ld * (int64_t)vlib_type_size(operand->type);
}

/* A GPU's sums of 32-bit integers wrap around, where a conversion would saturate. */
static void wrap_integers(int32_t *to, const double *from, size_t count)
{
	for (size_t i = 0; i < count; i++)
		to[i] = (int32_t)(int64_t)fmod(from[i], 0x1p32);
}

static void move(const struct operand *operand, const struct view *view, cudaDataType type,
		 bool is_back)
{
	bool is_dense = operand->ld == operand->rows;
	size_t count = operand->rows * (is_dense ? operand->columns : 1);

	for (int64_t j = 0; j < (is_dense ? 1 : operand->columns); j++) {
		void *theirs = column_of(operand, view->original, j),
		     *ours = view_at(view, type, 0, j);

		if (is_back && operand->type == CUDA_R_32I && type == CUDA_R_64F)
			wrap_integers(theirs, ours, count);
		else if (is_back)
			vlib_convert(operand->type, theirs, type, ours, count);
		else
			vlib_convert(type, ours, operand->type, theirs, count);
	}
}

struct view view_open(struct vlib_op *op, const struct operand *operand, int64_t problem,
		      cudaDataType type)
{
	struct view view = { .ld = operand->rows ?: 1 };

	if (!operand->access || !operand->rows || !operand->columns)
		return view;
	view.data = reach(op, operand, problem);
	if (operand->keeps_type)
		return view;
	if (suits_blas(operand, type) && !may_read_too_far(operand, view.data)) {
		view.ld = operand->ld;
		return view;
	}
	view.original = view.data;
	view.data = vlib_scratch(op, operand->rows * operand->columns + SPARE,
				 vlib_type_size(type));
	if (operand->access != VLIB_WRITE)
		move(operand, &view, type, false);
	return view;
}

void view_close(const struct operand *operand, const struct view *view, cudaDataType type)
{
	if (view->original && (operand->access & VLIB_WRITE))
		move(operand, view, type, true);
}

void view_copy(const struct view *to, const struct view *from, cudaDataType type, int64_t rows,
	       int64_t columns)
{
	for (int64_t j = 0; rows && j < columns && to->data != from->data; j++)
		memmove(view_at(to, type, 0, j), view_at(from, type, 0, j),
			rows * vlib_type_size(type));
}
