// SPDX-License-Identifier: MIT
/* Batches of LU and QR factorisations, and what is solved with them. */
#include <lapacke.h>

#include "routine.h"

#define MAX_MATINV 32
/* Room for LAPACK to work on this many columns at once. */
#define BLOCK 32

#define LAPACK(type, name, ...)                                                               \
	BY_TYPE(type, LAPACKE_s##name##_work, LAPACKE_d##name##_work, LAPACKE_c##name##_work, \
		LAPACKE_z##name##_work, LAPACK_COL_MAJOR, __VA_ARGS__)

/* An argument that is wrong, and the number by which `info` names it. */
struct rule {
	bool is_broken;
	int number;
};

/* The checks of every call then refuse it, and say why. */
static cublasStatus_t give_info(const struct call *call, const struct rule *rules, size_t count)
{
	int *info = call->info;

	if (CHECK_PLACE(call->name, info))
		return CUBLAS_STATUS_INVALID_VALUE;
	*info = 0;
	for (size_t i = 0; i < count && !*info; i++)
		*info = rules[i].is_broken ? -rules[i].number : 0;
	return CUBLAS_STATUS_SUCCESS;
}

static bool is_short(const struct operand *matrix)
{
	return matrix->ld < matrix->rows || matrix->ld < 1;
}

static void shape_optional(struct operand *list, int64_t count, unsigned int access)
{
	if (list->address)
		shape_list(list, count, access);
}

static void report(const struct problem *p, int info)
{
	if (p->infoArray.data)
		*(int *)p->infoArray.data = info;
}

/* A checked copy. Without any, no rows have changed places. */
static int *pivots_of(struct problem *p)
{
	int *pivots = vlib_scratch(p->op, p->n, sizeof(int));
	const volatile int *given = p->pivots.data;

	for (int i = 0; i < p->n; i++)
		pivots[i] = 1 + (given ? vlib_index(p->op, "pivots", given[i] - 1LL, p->n) : i);
	return pivots;
}

static cublasStatus_t shape_getrf(struct call *call)
{
	shape_matrix(&call->A, call->n, call->n, VLIB_UPDATE);
	shape_optional(&call->pivots, call->n, VLIB_WRITE);
	shape_optional(&call->infoArray, 1, VLIB_WRITE);
	call->is_empty = !call->n;
	return CUBLAS_STATUS_SUCCESS;
}

/* LAPACK always pivots. This stops at a zero on the diagonal, and returns its place from 1. */
static int factor_in_order(struct problem *p)
{
	for (int k = 0; k < p->n; k++)
		WITH_TYPE(p->type, {
			if (!AT(p->A, k, k))
				return k + 1;
			for (int i = k + 1; i < p->n; i++)
				AT(p->A, i, k) /= AT(p->A, k, k);
			for (int j = k + 1; j < p->n; j++)
				for (int i = k + 1; i < p->n; i++)
					AT(p->A, i, j) -= AT(p->A, i, k) * AT(p->A, k, j);
		});
	return 0;
}

/* LAPACK reads back the pivots that it writes, so it gets some that no other stream can change. */
static int factor(struct problem *p, const struct view *matrix, int **pivots)
{
	*pivots = vlib_scratch(p->op, p->n, sizeof(int));
	return LAPACK(p->type, getrf, p->n, p->n, matrix->data, matrix->ld, *pivots);
}

static void getrf(struct problem *p)
{
	int *pivots;

	if (!p->pivots.data) {
		report(p, factor_in_order(p));
		return;
	}
	report(p, factor(p, &p->A, &pivots));
	vlib_convert(CUDA_R_32I, p->pivots.data, CUDA_R_32I, pivots, p->n);
}

static cublasStatus_t shape_inverse(struct call *call)
{
	shape_matrix(&call->A, call->n, call->n, VLIB_READ);
	shape_optional(&call->pivots, call->n, VLIB_READ);
	shape_matrix(&call->C, call->n, call->n, VLIB_WRITE);
	shape_optional(&call->infoArray, 1, VLIB_WRITE);
	call->is_empty = !call->n;
	if (call->routine == &blas_matinv && call->n > MAX_MATINV)
		return INVALID(call->name, "n is above %d", MAX_MATINV);
	return CUBLAS_STATUS_SUCCESS;
}

/* Returns as much of the room that LAPACK likes as an int can count. */
static void *workspace(struct problem *p, int64_t least, int *size)
{
	*size = least > INT32_MAX / BLOCK ? INT32_MAX : least * BLOCK;
	return vlib_scratch(p->op, *size, vlib_type_size(p->type));
}

static int invert(struct problem *p, const int *pivots)
{
	int size;
	void *work = workspace(p, p->n, &size);

	return LAPACK(p->type, getri, p->n, p->C.data, p->C.ld, pivots, work, size);
}

static void getri(struct problem *p)
{
	view_copy(&p->C, &p->A, p->type, p->n, p->n);
	report(p, invert(p, pivots_of(p)));
}

static void matinv(struct problem *p)
{
	int *pivots, info;

	view_copy(&p->C, &p->A, p->type, p->n, p->n);
	info = factor(p, &p->C, &pivots);
	report(p, info ?: invert(p, pivots));
}

static cublasStatus_t shape_getrs(struct call *call)
{
	shape_matrix(&call->A, call->n, call->n, VLIB_READ);
	shape_optional(&call->pivots, call->n, VLIB_READ);
	shape_matrix(&call->B, call->n, call->nrhs, VLIB_UPDATE);
	call->is_empty = !call->n || !call->nrhs;
	if (give_info(call,
		      (struct rule[]){ { (unsigned int)call->transa > CUBLAS_OP_C, 1 },
				       { call->n < 0, 2 },
				       { call->nrhs < 0, 3 },
				       { is_short(&call->A), 5 },
				       { is_short(&call->B), 8 } },
		      5))
		return CUBLAS_STATUS_INVALID_VALUE;
	if (call->batchCount <= 0 && !call->is_empty && !*call->info)
		return vlib_refuse(call->name, CUBLAS_STATUS_EXECUTION_FAILED,
				   "batchCount is not positive");
	return CUBLAS_STATUS_SUCCESS;
}

static void getrs(struct problem *p)
{
	const int *pivots = pivots_of(p);

	LAPACK(p->type, getrs, p->transa, p->n, p->nrhs, p->A.data, p->A.ld, pivots, p->B.data,
	       p->B.ld);
}

static cublasStatus_t shape_geqrf(struct call *call)
{
	shape_matrix(&call->A, call->m, call->n, VLIB_UPDATE);
	shape_matrix(&call->tau, call->m < call->n ? call->m : call->n, 1, VLIB_WRITE);
	call->is_empty = !call->m || !call->n;
	return give_info(call,
			 (struct rule[]){ { call->m < 0, 1 },
					  { call->n < 0, 2 },
					  { is_short(&call->A), 4 },
					  { call->batchCount < 0, 7 } },
			 4);
}

static void geqrf(struct problem *p)
{
	int size;
	void *work = workspace(p, p->n, &size);

	LAPACK(p->type, geqrf, p->m, p->n, p->A.data, p->A.ld, p->tau.data, work, size);
}

static cublasStatus_t shape_gels(struct call *call)
{
	shape_matrix(&call->A, call->m, call->n, VLIB_UPDATE);
	shape_matrix(&call->C, call->m, call->nrhs, VLIB_UPDATE);
	shape_optional(&call->infoArray, 1, VLIB_WRITE);
	call->is_empty = !call->m || !call->n || !call->nrhs;
	if (give_info(call,
		      (struct rule[]){ { call->m < 0, 1 },
				       { call->nrhs < 0, 2 },
				       { call->n < 0, 3 },
				       { is_short(&call->A), 5 },
				       { is_short(&call->C), 7 },
				       { call->batchCount < 0, 8 } },
		      6))
		return CUBLAS_STATUS_INVALID_VALUE;
	if (!*call->info && (call->transa || (call->m < call->n && !call->is_empty)))
		return UNSUPPORTED(call->name,
				   "A must not be transposed, nor wider than it is high");
	return CUBLAS_STATUS_SUCCESS;
}

/* LAPACK's gels would take a matrix of zeros for regular. */
static void gels(struct problem *p)
{
	void *tau = vlib_scratch(p->op, p->n, vlib_type_size(p->type));
	int size;
	void *work = workspace(p, p->n > p->nrhs ? p->n : p->nrhs, &size);

	LAPACK(p->type, geqrf, p->m, p->n, p->A.data, p->A.ld, tau, work, size);
	BY_TYPE(p->type, LAPACKE_sormqr_work, LAPACKE_dormqr_work, LAPACKE_cunmqr_work,
		LAPACKE_zunmqr_work, LAPACK_COL_MAJOR, 'L',
		vlib_type_is_complex(p->type) ? 'C' : 'T', p->m, p->nrhs, p->n, p->A.data, p->A.ld,
		tau, p->C.data, p->C.ld, work, size);
	report(p, LAPACK(p->type, trtrs, 'U', 'N', 'N', p->n, p->nrhs, p->A.data, p->A.ld,
			 p->C.data, p->C.ld));
}

const struct routine blas_getrf = { shape_getrf, getrf, TAKES_ZERO_LD };
const struct routine blas_getri = { shape_inverse, getri, TAKES_ZERO_LD };
const struct routine blas_matinv = { shape_inverse, matinv, TAKES_ZERO_LD };
const struct routine blas_getrs = { shape_getrs, getrs };
const struct routine blas_geqrf = { shape_geqrf, geqrf };
const struct routine blas_gels = { shape_gels, gels };
