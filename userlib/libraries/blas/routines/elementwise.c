// SPDX-License-Identifier: MIT
/* The routines that BLAS lacks and that only scale, add or move elements. */
#include <string.h>

#include "../shared/sum.h"
#include "routine.h"

void scale_view(const struct view *view, cudaDataType type, int64_t rows, int64_t columns,
		unsigned int access, double _Complex factor)
{
	for (int64_t j = 0; j < columns && factor != 1; j++) {
		int64_t first = access & VLIB_LOWER ? j : 0,
			end = access & VLIB_UPPER ? j + 1 : rows;

		WITH_TYPE(type, for (int64_t i = first; i < end; i++) AT(*view, i, j) =
					factor ? (T)factor * AT(*view, i, j) : 0;);
	}
}

void make_diagonal_real(const struct view *view, cudaDataType type, int64_t n)
{
	WITH_TYPE(type,
		  for (int64_t i = 0; i < n; i++) AT(*view, i, i) = __real__ AT(*view, i, i););
}

static cublasStatus_t check_in_place(const struct call *call, const struct operand *term,
				     cublasOperation_t op)
{
	if (term->address == call->C.address && !call->is_empty && (op || term->ld != call->C.ld))
		return INVALID(call->name, "C is %s, but transposed or with another ld",
			       term->name);
	return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t shape_geam(struct call *call)
{
	shape_transposed(&call->A, call->transa, call->m, call->n);
	shape_transposed(&call->B, call->transb, call->m, call->n);
	shape_matrix(&call->C, call->m, call->n, VLIB_WRITE);
	call->is_empty = !call->m || !call->n;
	return check_in_place(call, &call->A, call->transa) ?:
		       check_in_place(call, &call->B, call->transb);
}

static void geam(struct problem *p)
{
	add_terms(&p->C, p->type, p->m, p->n,
		  (struct term[]){ { p->scalars[0], p->A, p->transa != 'N', p->transa == 'C' },
				   { p->scalars[1], p->B, p->transb != 'N', p->transb == 'C' } });
}

static cublasStatus_t shape_dgmm(struct call *call)
{
	shape_matrix(&call->A, call->m, call->n, VLIB_READ);
	shape_vector(&call->x, call->side == CUBLAS_SIDE_LEFT ? call->m : call->n, VLIB_READ);
	shape_matrix(&call->C, call->m, call->n, VLIB_WRITE);
	call->is_empty = !call->m || !call->n;
	return CUBLAS_STATUS_SUCCESS;
}

static void dgmm(struct problem *p)
{
	for (int j = 0; j < p->n; j++)
		WITH_TYPE(p->type, for (int i = 0; i < p->m; i++) AT(p->C, i, j) =
					   AT(p->A, i, j) * AT(p->x, 0, p->side == 'L' ? i : j););
}

static cublasStatus_t shape_packing(struct call *call)
{
	bool packs = call->routine == &blas_trttp;

	shape_matrix(&call->A, call->n, call->n,
		     (packs ? VLIB_READ : VLIB_WRITE) | triangle_of(call));
	shape_packed(&call->AP, call->n, packs ? VLIB_WRITE : VLIB_READ);
	call->is_empty = !call->n;
	return CUBLAS_STATUS_SUCCESS;
}

static void move_triangle(struct problem *p)
{
	bool packs = p->call->routine == &blas_trttp, is_upper = p->uplo == 'U';
	char *packed = p->AP.data;

	for (int j = 0; j < p->n; j++) {
		size_t size = (is_upper ? j + 1 : p->n - j) * vlib_type_size(p->type);
		void *full = view_at(&p->A, p->type, is_upper ? 0 : j, j);

		memmove(packs ? packed : full, packs ? full : packed, size);
		packed += size;
	}
}

const struct routine blas_geam = { shape_geam, geam, ADDS };
const struct routine blas_dgmm = { shape_dgmm, dgmm, TAKES_ZERO_INCREMENT };
const struct routine blas_tpttr = { shape_packing, move_triangle };
const struct routine blas_trttp = { shape_packing, move_triangle };
