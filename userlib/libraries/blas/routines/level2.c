// SPDX-License-Identifier: MIT
/* Level 2: a matrix and vectors. For real types, the Hermitian routines are the symmetric ones. */
#include <f77blas.h>

#include "../shared/product.h"
#include "routine.h"

/* A band has unused corners. */
#define BAND (VLIB_READ | VLIB_PARTLY)

/* One more than a sum of sizes that have yet to be checked. */
static int64_t band_rows(int64_t below, int64_t above)
{
	return (uint64_t)below + above + 1;
}

static cublasStatus_t shape_product(struct call *call, int64_t rows, int64_t columns)
{
	shape_vector(&call->x, call->transa ? rows : columns, VLIB_READ);
	shape_vector(&call->y, call->transa ? columns : rows, VLIB_UPDATE);
	call->is_empty = !rows || !columns;
	return CUBLAS_STATUS_SUCCESS;
}

/* Alone at this level, cuBLAS's gemv checks almost nothing. */
static cublasStatus_t shape_gemv(struct call *call)
{
	if (call->m <= 0 || call->n <= 0) {
		call->m = call->n = 0;
		call->is_empty = true;
		return CUBLAS_STATUS_SUCCESS;
	}
	if (call->batchCount < 0)
		return vlib_refuse(call->name, CUBLAS_STATUS_EXECUTION_FAILED,
				   "batchCount is negative");
	if ((unsigned int)call->transa > CUBLAS_OP_C)
		call->transa = CUBLAS_OP_T;
	shape_matrix(&call->A, call->m, call->n, VLIB_READ);
	return shape_product(call, call->m, call->n);
}

static void gemv(struct problem *p)
{
	int results = p->transa == 'N' ? p->m : p->n, terms = p->transa == 'N' ? p->n : p->m;

	multiply_vector(p->op, (struct product){ p->type, 'N', p->transa, 1, results, terms,
						 p->scalars[0], p->scalars[1], p->x, p->A, p->y });
}

static cublasStatus_t shape_gbmv(struct call *call)
{
	shape_matrix(&call->A, band_rows(call->kl, call->ku), call->n, BAND);
	return shape_product(call, call->m, call->n);
}

static void gbmv(struct problem *p)
{
	BLAS(p->type, gbmv, &p->transa, &p->m, &p->n, &p->kl, &p->ku, ALPHA, MATRIX(A), VECTOR(x),
	     BETA, VECTOR(y));
}

static cublasStatus_t shape_symv(struct call *call)
{
	shape_matrix(&call->A, call->n, call->n, VLIB_READ | triangle_of(call));
	return shape_product(call, call->n, call->n);
}

static void hemv(struct problem *p)
{
	BLAS_PAIR(p->type, symv, hemv, &p->uplo, &p->n, ALPHA, MATRIX(A), VECTOR(x), BETA,
		  VECTOR(y));
}

/* The complex symmetric routines are BLAS's only at level 3, where a vector is a row. */
static void symv(struct problem *p)
{
	if (vlib_type_is_complex(p->type))
		BLAS(p->type, symm, "R", &p->uplo, &(int){ 1 }, &p->n, ALPHA, MATRIX(A), VECTOR(x),
		     BETA, VECTOR(y));
	else
		hemv(p);
}

static cublasStatus_t shape_hbmv(struct call *call)
{
	shape_matrix(&call->A, band_rows(call->k, 0), call->n, BAND);
	return shape_product(call, call->n, call->n);
}

static void hbmv(struct problem *p)
{
	BLAS_PAIR(p->type, sbmv, hbmv, &p->uplo, &p->n, &p->k, ALPHA, MATRIX(A), VECTOR(x), BETA,
		  VECTOR(y));
}

static cublasStatus_t shape_hpmv(struct call *call)
{
	shape_packed(&call->AP, call->n, VLIB_READ);
	return shape_product(call, call->n, call->n);
}

static void hpmv(struct problem *p)
{
	BLAS_PAIR(p->type, spmv, hpmv, &p->uplo, &p->n, ALPHA, p->AP.data, VECTOR(x), BETA,
		  VECTOR(y));
}

static cublasStatus_t shape_in_place(struct call *call)
{
	shape_vector(&call->x, call->n, VLIB_UPDATE);
	call->is_empty = !call->n;
	return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t shape_trmv(struct call *call)
{
	shape_matrix(&call->A, call->n, call->n, VLIB_READ | triangle_of(call));
	return shape_in_place(call);
}

static cublasStatus_t shape_tbmv(struct call *call)
{
	shape_matrix(&call->A, band_rows(call->k, 0), call->n, BAND);
	return shape_in_place(call);
}

static cublasStatus_t shape_tpmv(struct call *call)
{
	shape_packed(&call->AP, call->n, VLIB_READ | (call->diag ? VLIB_PARTLY : 0));
	return shape_in_place(call);
}

#define TRIANGULAR(name, shape, ...)                                                    \
	static void name(struct problem *p)                                             \
	{                                                                               \
		BLAS(p->type, name, &p->uplo, &p->transa, &p->diag, &p->n, __VA_ARGS__, \
		     VECTOR(x));                                                        \
	}                                                                               \
	const struct routine blas_##name = { shape, name }

TRIANGULAR(trmv, shape_trmv, MATRIX(A));
TRIANGULAR(trsv, shape_trmv, MATRIX(A));
TRIANGULAR(tbmv, shape_tbmv, &p->k, MATRIX(A));
TRIANGULAR(tbsv, shape_tbmv, &p->k, MATRIX(A));
TRIANGULAR(tpmv, shape_tpmv, p->AP.data);
TRIANGULAR(tpsv, shape_tpmv, p->AP.data);

static cublasStatus_t shape_ger(struct call *call)
{
	shape_vector(&call->x, call->m, VLIB_READ);
	shape_vector(&call->y, call->n, VLIB_READ);
	shape_matrix(&call->A, call->m, call->n, VLIB_UPDATE);
	call->is_empty = !call->m || !call->n;
	return CUBLAS_STATUS_SUCCESS;
}

static void ger(struct problem *p)
{
	BLAS_PAIR(p->type, ger, geru, &p->m, &p->n, ALPHA, VECTOR(x), VECTOR(y), MATRIX(A));
}

static void gerc(struct problem *p)
{
	BLAS_PAIR(p->type, ger, gerc, &p->m, &p->n, ALPHA, VECTOR(x), VECTOR(y), MATRIX(A));
}

/* Of rank 1 or 2, and of a full or a packed matrix. */
static cublasStatus_t shape_update(struct call *call)
{
	shape_vector(&call->x, call->n, VLIB_READ);
	if (call->y.name)
		shape_vector(&call->y, call->n, VLIB_READ);
	if (call->A.name)
		shape_matrix(&call->A, call->n, call->n, VLIB_UPDATE | triangle_of(call));
	else
		shape_packed(&call->AP, call->n, VLIB_UPDATE);
	call->is_empty = !call->n;
	return CUBLAS_STATUS_SUCCESS;
}

static void her(struct problem *p)
{
	BLAS_PAIR(p->type, syr, her, &p->uplo, &p->n, ALPHA, VECTOR(x), MATRIX(A));
}

static void syr(struct problem *p)
{
	if (vlib_type_is_complex(p->type))
		BLAS(p->type, syrk, &p->uplo, "T", &p->n, &(int){ 1 }, ALPHA, VECTOR(x),
		     NUMBER(p->type, 1), MATRIX(A));
	else
		her(p);
}

static void her2(struct problem *p)
{
	BLAS_PAIR(p->type, syr2, her2, &p->uplo, &p->n, ALPHA, VECTOR(x), VECTOR(y), MATRIX(A));
}

static void syr2(struct problem *p)
{
	if (vlib_type_is_complex(p->type))
		BLAS(p->type, syr2k, &p->uplo, "T", &p->n, &(int){ 1 }, ALPHA, VECTOR(x), VECTOR(y),
		     NUMBER(p->type, 1), MATRIX(A));
	else
		her2(p);
}

static void hpr(struct problem *p)
{
	BLAS_PAIR(p->type, spr, hpr, &p->uplo, &p->n, ALPHA, VECTOR(x), p->AP.data);
}

static void hpr2(struct problem *p)
{
	BLAS_PAIR(p->type, spr2, hpr2, &p->uplo, &p->n, ALPHA, VECTOR(x), VECTOR(y), p->AP.data);
}

const struct routine blas_gemv = { shape_gemv, gemv, SCALES | TAKES_ZERO_INCREMENT };
const struct routine blas_gbmv = { shape_gbmv, gbmv, SCALES };
const struct routine blas_symv = { shape_symv, symv, SCALES | TAKES_ZERO_LD };
const struct routine blas_hemv = { shape_symv, hemv, SCALES | TAKES_ZERO_LD };
const struct routine blas_hbmv = { shape_hbmv, hbmv, SCALES };
const struct routine blas_hpmv = { shape_hpmv, hpmv, SCALES };
const struct routine blas_ger = { shape_ger, ger, SCALES };
const struct routine blas_gerc = { shape_ger, gerc, SCALES };
const struct routine blas_syr = { shape_update, syr, SCALES };
const struct routine blas_her = { shape_update, her, SCALES };
const struct routine blas_syr2 = { shape_update, syr2, SCALES };
const struct routine blas_her2 = { shape_update, her2, SCALES };
const struct routine blas_hpr = { shape_update, hpr, SCALES };
const struct routine blas_hpr2 = { shape_update, hpr2, SCALES };
