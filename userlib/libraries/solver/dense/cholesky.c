// SPDX-License-Identifier: MIT
/* Cholesky's factorisation, solves with it, and the inverses of it and of other triangles. */
#include <math.h>

#include "dense.h"

static const char *check_triangle(const struct problem *p)
{
	CHECK(uplo, p->uplo <= CUBLAS_FILL_MODE_UPPER);
	CHECK(diag, p->diag <= CUBLAS_DIAG_UNIT);
	CHECK(n, p->n >= 0);
	CHECK(nrhs, p->nrhs >= 0);
	CHECK(lda, spans(p->a.ld, p->n));
	CHECK(batch, !p->is_batch || p->batch > 0);
	return NULL;
}

static const char *check_potrs(const struct problem *p)
{
	const char *bad = check_triangle(p);

	if (bad)
		return bad;
	CHECK(nrhs, !p->is_batch || p->nrhs == 1);
	CHECK(ldb, spans(p->b.ld, p->n));
	return NULL;
}

static struct matrix map_triangle(struct vlib_op *op, const struct problem *p, unsigned int access)
{
	return map_operand(op, "A", FOR_LAPACK | access | triangle_of(p), p->type, p->a, 0, p->n,
			   p->n);
}

static int run_potrf(struct vlib_op *op, const struct problem *p, int64_t item)
{
	PUT_BACK const struct matrix a = map_triangle(op, p, VLIB_UPDATE);
	const int info = LAPACK(a.type, potrf_work, uplo_letter(p), a.rows, a.data, a.ld);

	/* OpenBLAS lets a NaN pass for positive, as only NVIDIA's batched form does. */
	for (int i = 0; !p->is_batch && i < (info ?: a.rows); i++)
		if (isnan(creal(value_at(&a, i, i))))
			return i + 1;
	return info;
}

static int run_potrs(struct vlib_op *op, const struct problem *p, int64_t item)
{
	PUT_BACK const struct matrix a = map_triangle(op, p, VLIB_READ);
	PUT_BACK const struct matrix b = map_operand(op, "B", FOR_LAPACK | VLIB_UPDATE, p->type,
						     p->b, 0, p->n, p->nrhs);

	return LAPACK(a.type, potrs_work, uplo_letter(p), a.rows, b.cols, a.data, a.ld, b.data,
		      b.ld);
}

static int run_potri(struct vlib_op *op, const struct problem *p, int64_t item)
{
	PUT_BACK const struct matrix a = map_triangle(op, p, VLIB_UPDATE);

	return LAPACK(a.type, potri_work, uplo_letter(p), a.rows, a.data, a.ld);
}

static int run_trtri(struct vlib_op *op, const struct problem *p, int64_t item)
{
	const bool is_unit = p->diag == CUBLAS_DIAG_UNIT;
	PUT_BACK const struct matrix a =
		map_triangle(op, p, VLIB_UPDATE | (is_unit ? VLIB_NO_DIAGONAL : 0));

	return LAPACK(a.type, trtri_work, uplo_letter(p), is_unit ? 'U' : 'N', a.rows, a.data,
		      a.ld);
}

static const struct routine potrf = { "uplo n A lda", check_triangle, run_potrf };
static const struct routine potrs = { "uplo n nrhs A lda B ldb", check_potrs, run_potrs };
static const struct routine potri = { "uplo n A lda", check_triangle, run_potri };
static const struct routine trtri = { "uplo diag n type A lda", check_triangle, run_trtri };
static const struct routine potrf_batch = { "uplo n A lda", check_triangle, run_potrf,
					    .counts_up = true };
static const struct routine potrs_batch = { "uplo n nrhs A lda B ldb info batch", check_potrs,
					    run_potrs, .counts_up = true, .shares_info = true };

#define TRIANGLE(of) .type = (of), .uplo = uplo, .n = n, .a = { a, lda }, .info = info
#define SIDES .nrhs = nrhs, .b = { b, ldb }
#define INDIRECT .is_batch = true, .is_indirect = true, .batch = batch

#define CALLS(t, T, R)                                                                             \
	cusolverStatus_t cusolverDn##t##potrf_bufferSize(HANDLE, cublasFillMode_t uplo, int n,     \
							 T *a, int lda, int *lwork)                \
	{                                                                                          \
		return GIVE_LWORK(uplo <= CUBLAS_FILL_MODE_UPPER);                                 \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##potrf(HANDLE, cublasFillMode_t uplo, int n, T *a, int lda, \
					      T *work, int lwork, int *info)                       \
	{                                                                                          \
		return SUBMIT(potrf, TRIANGLE(TYPE_##t));                                          \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##potrfBatched(HANDLE, cublasFillMode_t uplo, int n, T *a[], \
						     int lda, int *info, int batch)                \
	{                                                                                          \
		return SUBMIT(potrf_batch, TRIANGLE(TYPE_##t), INDIRECT);                          \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##potrs(HANDLE, cublasFillMode_t uplo, int n, int nrhs,      \
					      const T *a, int lda, T *b, int ldb, int *info)       \
	{                                                                                          \
		return SUBMIT(potrs, TRIANGLE(TYPE_##t), SIDES);                                   \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##potrsBatched(HANDLE, cublasFillMode_t uplo, int n,         \
						     int nrhs, T *a[], int lda, T *b[], int ldb,   \
						     int *info, int batch)                         \
	{                                                                                          \
		return SUBMIT(potrs_batch, TRIANGLE(TYPE_##t), SIDES, INDIRECT);                   \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##potri_bufferSize(HANDLE, cublasFillMode_t uplo, int n,     \
							 T *a, int lda, int *lwork)                \
	{                                                                                          \
		return GIVE_LWORK(true);                                                           \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##potri(HANDLE, cublasFillMode_t uplo, int n, T *a, int lda, \
					      T *work, int lwork, int *info)                       \
	{                                                                                          \
		return SUBMIT(potri, TRIANGLE(TYPE_##t));                                          \
	}

__VGPU_SOLVER_TYPES(CALLS)

cusolverStatus_t cusolverDnXpotrf_bufferSize(HANDLE_64, cublasFillMode_t uplo, int64_t n,
					     cudaDataType type_a, const void *a, int64_t lda,
					     cudaDataType compute, SIZES)
{
	return GIVE_SIZES(uplo <= CUBLAS_FILL_MODE_UPPER);
}

cusolverStatus_t cusolverDnXpotrf(HANDLE_64, cublasFillMode_t uplo, int64_t n, cudaDataType type_a,
				  void *a, int64_t lda, cudaDataType compute, WORK, int *info)
{
	return SUBMIT(potrf, TRIANGLE(type_a));
}

cusolverStatus_t cusolverDnXpotrs(HANDLE_64, cublasFillMode_t uplo, int64_t n, int64_t nrhs,
				  cudaDataType type_a, const void *a, int64_t lda,
				  cudaDataType type_b, void *b, int64_t ldb, int *info)
{
	return SUBMIT(potrs, TRIANGLE(type_a), SIDES, .has_mixed_types = type_b != type_a);
}

static cusolverStatus_t check_trtri_type(const char *call, cudaDataType type)
{
	SUPPORT(is_solver_type(type), "the elements cannot have the type %d", type);
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnXtrtri_bufferSize(HANDLE, cublasFillMode_t uplo, cublasDiagType_t diag,
					     int64_t n, cudaDataType type_a, void *a, int64_t lda,
					     SIZES)
{
	return check_trtri_type(__func__, type_a) ?: GIVE_SIZES(true);
}

cusolverStatus_t cusolverDnXtrtri(HANDLE, cublasFillMode_t uplo, cublasDiagType_t diag, int64_t n,
				  cudaDataType type_a, void *a, int64_t lda, WORK, int *info)
{
	return check_trtri_type(__func__, type_a) ?: SUBMIT(trtri, TRIANGLE(type_a), .diag = diag);
}
