// SPDX-License-Identifier: MIT
/* The dense routines with bad arguments. After a status comes the value of info, if it was set. */
#include "../sweep.h"
#include "dense.h"

#define H OR_NULL(handle)
#define P OR_NULL(params)
#define SIZE(n) VARY(n, -1, 0)
#define LEAD(ld) VARY(ld, 0, 3)
#define UPLO VARY(uplo, 2)
#define JOB VARY(job, 0, 2)
#define TRANS VARY(trans, 1, 2, 3)
#define TYPE(name) VARY(name, CUDA_R_32F, CUDA_R_16F)
#define LWORK VARY(size, -1, 0)
#define BYTES work, VARY(bytes, 0), host_work, WORK_BYTES / 8

static const int m = 4, n = 4, k = 2, nrhs = 1, rank = 2, batch = 2;
static const int lda = 4, ldb = 4, ldu = 4, ldv = 4;
static const int uplo = LOWER, job = VECTORS, trans = CUBLAS_OP_N, side = CUBLAS_SIDE_LEFT;
static const int type_a = CUDA_R_64F, type_b = CUDA_R_64F, type_w = CUDA_R_64F,
		 compute = CUDA_R_64F;
static const int size = WORK_BYTES / sizeof(cuDoubleComplex);
static const size_t bytes = WORK_BYTES;
static void *a, *b, *w, *u, *v, *pivots, *wide_pivots, *as, *bs;

static void start(void)
{
	double diagonal[64] = { 0 };

	for (int i = 0; i < 64; i++)
		diagonal[i] = i % 16 % 5 ? 0 : 1 + i % 16;
	start_dense();
	info = sweep_info();
	a = sweep_fixture(diagonal, sizeof(diagonal));
	b = sweep_fixture(diagonal, sizeof(diagonal));
	w = sweep_fixture(diagonal, sizeof(diagonal));
	u = sweep_fixture(diagonal, sizeof(diagonal));
	v = sweep_fixture(diagonal, sizeof(diagonal));
	pivots = sweep_fixture((int[]){ 1, 2, 3, 4 }, sizeof(int[4]));
	wide_pivots = sweep_fixture((int64_t[]){ 1, 2, 3, 4 }, sizeof(int64_t[4]));
	as = sweep_fixture((double *[]){ a, (double *)a + 16 }, sizeof(void *[2]));
	bs = sweep_fixture((double *[]){ b, (double *)b + 16 }, sizeof(void *[2]));
}

RECORDED_CASE(settings)
{
	cusolverDeterministicMode_t deterministic = 0;
	cusolverMathMode_t math = 0;
	cudaStream_t stream, got = NULL;
	gesvdjInfo_t svd;
	syevjInfo_t eig;
	int value;

	start_dense();
	MUST(cusolverGetVersion(&value));
	note_number(value, "version");
	SWEEP(cusolverGetProperty, VARY(MAJOR_VERSION, 2, 3), &value);
	MUST(cudaStreamCreate(&stream));
	SWEEP(cusolverDnSetStream, handle, stream);
	SWEEP(cusolverDnGetStream, handle, &got);
	EXPECT(got == stream);
	SWEEP(cusolverDnGetDeterministicMode, H, OR_NULL(&deterministic));
	note_number(deterministic, "deterministic");
	SWEEP(cusolverDnSetDeterministicMode, H, VARY(2, 0, 3));
	MUST(cusolverDnGetDeterministicMode(handle, &deterministic));
	note_number(deterministic, "deterministic");
	SWEEP(cusolverDnGetMathMode, H, OR_NULL(&math));
	note_number(math, "math");
	SWEEP(cusolverDnSetMathMode, H, VARY(2, 0, 3));
	SWEEP(cusolverDnSetAdvOptions, params, VARY(0, 1, 2, 3), VARY(0, 1, 2, 3));
	MUST(cusolverDnCreateSyevjInfo(&eig));
	MUST(cusolverDnCreateGesvdjInfo(&svd));
	SWEEP(cusolverDnXsyevjSetTolerance, eig, VARY(1, -1));
	SWEEP(cusolverDnXsyevjSetMaxSweeps, eig, VARY(1, -1, 0));
	SWEEP(cusolverDnXsyevjSetSortEig, eig, VARY(1, 2));
	SWEEP(cusolverDnXgesvdjSetTolerance, svd, VARY(1, -1));
	SWEEP(cusolverDnXgesvdjSetMaxSweeps, svd, VARY(1, -1, 0));
	SWEEP(cusolverDnXgesvdjSetSortEig, svd, VARY(1, 2));
	SWEEP(cusolverDnDestroySyevjInfo, OR_NULL(eig));
	SWEEP(cusolverDnDestroyGesvdjInfo, OR_NULL(svd));
	SWEEP(cusolverDnDestroyParams, P);
	SWEEP(cusolverDnDestroy, handle);
}

RECORDED_CASE(cholesky_arguments)
{
	start();
	SWEEP(cusolverDnDpotrf_bufferSize, handle, UPLO, SIZE(n), a, LEAD(lda), &lwork);
	SWEEP(cusolverDnDpotrf, handle, UPLO, SIZE(n), a, LEAD(lda), work, LWORK, info);
	SWEEP(cusolverDnDpotrs, H, UPLO, SIZE(n), SIZE(nrhs), a, LEAD(lda), b, LEAD(ldb), info);
	SWEEP(cusolverDnDpotrfBatched, H, UPLO, VARY(n, -1), as, LEAD(lda), info, SIZE(batch));
	SWEEP(cusolverDnDpotrsBatched, H, UPLO, SIZE(n), VARY(nrhs, -1, 0, 2), as, LEAD(lda), bs,
	      LEAD(ldb), info, SIZE(batch));
	SWEEP(cusolverDnDpotri_bufferSize, H, UPLO, SIZE(n), a, LEAD(lda), &lwork);
	SWEEP(cusolverDnDpotri, H, UPLO, SIZE(n), a, LEAD(lda), work, LWORK, info);
	SWEEP(cusolverDnXpotrf_bufferSize, handle, P, UPLO, SIZE(n), TYPE(type_a), a, LEAD(lda),
	      TYPE(compute), SIZES);
	SWEEP(cusolverDnXpotrf, handle, P, UPLO, SIZE(n), VARY(type_a, CUDA_R_16F), a, LEAD(lda),
	      TYPE(compute), BYTES, info);
	SWEEP(cusolverDnXpotrs, H, P, UPLO, SIZE(n), SIZE(nrhs), TYPE(type_a), a, LEAD(lda),
	      TYPE(type_b), b, LEAD(ldb), info);
	SWEEP(cusolverDnXtrtri_bufferSize, H, UPLO, VARY(0, 1, 2), SIZE(n),
	      VARY(type_a, CUDA_R_16F), a, LEAD(lda), SIZES);
	SWEEP(cusolverDnXtrtri, H, UPLO, VARY(0, 1, 2), SIZE(n), VARY(type_a, CUDA_R_16F), a,
	      LEAD(lda), BYTES, info);
}

/* NVIDIA's getrf faults on a bad size, and an empty matrix makes the call after it fail. */
RECORDED_CASE(lu_arguments)
{
	start();
	SWEEP(cusolverDnDgetrf_bufferSize, H, SIZE(m), SIZE(n), a, LEAD(lda), &lwork);
	SWEEP(cusolverDnDgetrs, H, TRANS, SIZE(n), SIZE(nrhs), a, LEAD(lda), pivots, b, LEAD(ldb),
	      info);
	SWEEP(cusolverDnDgetrf, H, VARY(m, 0), VARY(n, 0), a, lda, work, pivots, info);
}

RECORDED_CASE(wide_lu_arguments)
{
	start();
	SWEEP(cusolverDnXgetrf_bufferSize, H, P, SIZE(m), SIZE(n), TYPE(type_a), a, LEAD(lda),
	      TYPE(compute), SIZES);
	SWEEP(cusolverDnXgetrf, H, P, VARY(m, 0), VARY(n, 0), VARY(type_a, CUDA_R_16F), a, lda,
	      wide_pivots, TYPE(compute), BYTES, info);
	SWEEP(cusolverDnXgetrs, H, P, TRANS, SIZE(n), SIZE(nrhs), TYPE(type_a), a, LEAD(lda),
	      wide_pivots, TYPE(type_b), b, LEAD(ldb), info);
}

RECORDED_CASE(indefinite_arguments)
{
	start();
	SWEEP(cusolverDnDsytrf_bufferSize, H, SIZE(n), a, LEAD(lda), &lwork);
	SWEEP(cusolverDnDsytrf, H, UPLO, SIZE(n), a, LEAD(lda), pivots, work, LWORK, info);
	SWEEP(cusolverDnXsytrs_bufferSize, H, UPLO, SIZE(n), SIZE(nrhs), TYPE(type_a), a, LEAD(lda),
	      wide_pivots, TYPE(type_b), b, LEAD(ldb), SIZES);
	SWEEP(cusolverDnXsytrs, H, UPLO, SIZE(n), SIZE(nrhs), TYPE(type_a), a, LEAD(lda),
	      wide_pivots, TYPE(type_b), b, LEAD(ldb), BYTES, info);
}

RECORDED_CASE(refined_arguments)
{
	int iterations;

	start();
	SWEEP(cusolverDnDDgesv_bufferSize, H, SIZE(n), SIZE(nrhs), a, LEAD(lda), pivots, b,
	      LEAD(ldb), u, LEAD(ldu), work, &device_bytes);
	SWEEP(cusolverDnDDgesv, H, SIZE(n), SIZE(nrhs), a, LEAD(lda), pivots, b, LEAD(ldb), u,
	      LEAD(ldu), work, VARY(bytes, 0), &iterations, info);
	SWEEP(cusolverDnDDgels_bufferSize, handle, VARY(m, -1, 0, 3), SIZE(n), SIZE(nrhs), a,
	      LEAD(lda), b, LEAD(ldb), u, LEAD(ldu), work, &device_bytes);
	SWEEP(cusolverDnDDgels, handle, VARY(m, -1, 0, 3), SIZE(n), SIZE(nrhs), a, LEAD(lda), b,
	      LEAD(ldb), u, LEAD(ldu), work, VARY(bytes, 0), &iterations, info);
}

RECORDED_CASE(qr_arguments)
{
	start();
	SWEEP(cusolverDnDgeqrf_bufferSize, H, SIZE(m), SIZE(n), a, LEAD(lda), &lwork);
	SWEEP(cusolverDnDgeqrf, H, SIZE(m), SIZE(n), a, LEAD(lda), w, work, LWORK, info);
	SWEEP(cusolverDnXgeqrf_bufferSize, H, P, SIZE(m), SIZE(n), TYPE(type_a), a, LEAD(lda),
	      TYPE(type_w), w, TYPE(compute), SIZES);
	SWEEP(cusolverDnXgeqrf, H, P, SIZE(m), SIZE(n), TYPE(type_a), a, LEAD(lda), TYPE(type_w), w,
	      TYPE(compute), BYTES, info);
	SWEEP(cusolverDnDorgqr_bufferSize, H, VARY(m, -1, 0, 3), SIZE(n), VARY(k, -1, 0, 5), a,
	      LEAD(lda), w, &lwork);
	SWEEP(cusolverDnDorgqr, H, VARY(m, -1, 0, 3), SIZE(n), VARY(k, -1, 0, 5), a, LEAD(lda), w,
	      work, LWORK, info);
	SWEEP(cusolverDnDormqr_bufferSize, H, VARY(side, 1, 2), TRANS, SIZE(m), SIZE(n),
	      VARY(k, -1, 0, 5), a, LEAD(lda), w, b, LEAD(ldb), &lwork);
	SWEEP(cusolverDnDormqr, H, VARY(side, 1, 2), TRANS, SIZE(m), SIZE(n), VARY(k, -1, 0, 5), a,
	      LEAD(lda), w, b, LEAD(ldb), work, LWORK, info);
	SWEEP(cusolverDnZunmqr, handle, side, TRANS, m, n, k, a, lda, w, b, ldb, work, size, info);
}

RECORDED_CASE(eigen_arguments)
{
	syevjInfo_t jacobi;

	start();
	MUST(cusolverDnCreateSyevjInfo(&jacobi));
	SWEEP(cusolverDnDsyevd_bufferSize, H, JOB, UPLO, SIZE(n), a, LEAD(lda), w, &lwork);
	SWEEP(cusolverDnDsyevd, H, JOB, UPLO, SIZE(n), a, LEAD(lda), w, work, LWORK, info);
	SWEEP(cusolverDnDsyevj_bufferSize, H, JOB, UPLO, SIZE(n), a, LEAD(lda), w, &lwork,
	      OR_NULL(jacobi));
	SWEEP(cusolverDnDsyevj, H, JOB, UPLO, SIZE(n), a, LEAD(lda), w, work, LWORK, info, jacobi);
	SWEEP(cusolverDnDsyevjBatched_bufferSize, H, JOB, UPLO, SIZE(n), a, LEAD(lda), w, &lwork,
	      OR_NULL(jacobi), SIZE(batch));
	SWEEP(cusolverDnDsyevjBatched, H, JOB, UPLO, SIZE(n), a, LEAD(lda), w, work, LWORK, info,
	      jacobi, SIZE(batch));
	SWEEP(cusolverDnXsyevd_bufferSize, H, P, JOB, UPLO, SIZE(n), TYPE(type_a), a, LEAD(lda),
	      TYPE(type_w), w, TYPE(compute), SIZES);
	SWEEP(cusolverDnXsyevd, H, P, JOB, UPLO, SIZE(n), TYPE(type_a), a, LEAD(lda), TYPE(type_w),
	      w, TYPE(compute), BYTES, info);
	SWEEP(cusolverDnXsyevBatched_bufferSize, H, P, JOB, UPLO, SIZE(n), TYPE(type_a), a,
	      LEAD(lda), TYPE(type_w), w, TYPE(compute), SIZES, SIZE(batch));
	SWEEP(cusolverDnXsyevBatched, H, P, JOB, UPLO, SIZE(n), TYPE(type_a), a, LEAD(lda),
	      TYPE(type_w), w, TYPE(compute), BYTES, info, SIZE(batch));
	SWEEP(cusolverDnDsygvd_bufferSize, H, VARY(1, 0, 4), JOB, UPLO, SIZE(n), a, LEAD(lda), b,
	      LEAD(ldb), w, &lwork);
	SWEEP(cusolverDnDsygvd, H, VARY(1, 0, 4), JOB, UPLO, SIZE(n), a, LEAD(lda), b, LEAD(ldb), w,
	      work, LWORK, info);
	SWEEP(cusolverDnDsygvj, H, VARY(1, 0, 4), JOB, UPLO, SIZE(n), a, LEAD(lda), b, LEAD(ldb), w,
	      work, LWORK, info, jacobi);
	SWEEP(cusolverDnDsygvd, handle, 1, job, uplo, n, a, lda, (double *)b + 1, ldb, w, work,
	      size, info);
}

RECORDED_CASE(eigen_range_arguments)
{
	const int range = CUSOLVER_EIG_RANGE_I, first = 2, last = 3, high = 9;
	double low_value = 1, high_value = 9;
	int64_t wide_found;
	int found;

	start();
	SWEEP(cusolverDnDsyevdx_bufferSize, H, JOB, VARY(range, 0), UPLO, SIZE(n), a, LEAD(lda), 1,
	      9, VARY(first, 0, 4), VARY(last, 1, 5), &found, w, &lwork);
	SWEEP(cusolverDnDsyevdx, H, JOB, VARY(range, 0), UPLO, SIZE(n), a, LEAD(lda), 1, 9,
	      VARY(first, 0, 4, 5), VARY(last, 1, 5), &found, w, work, LWORK, info);
	SWEEP(cusolverDnDsyevdx, handle, job, CUSOLVER_EIG_RANGE_V, uplo, n, a, lda, 1,
	      VARY(high, 0, 1), 0, 0, &found, w, work, size, info);
	SWEEP(cusolverDnXsyevdx, H, P, JOB, VARY(range, 0), UPLO, SIZE(n), TYPE(type_a), a,
	      LEAD(lda), &low_value, &high_value, VARY(first, 0, 4), VARY(last, 1, 5), &wide_found,
	      TYPE(type_w), w, TYPE(compute), BYTES, info);
}

RECORDED_CASE(unsymmetric_arguments)
{
	const int left = NO_VECTORS;

	start();
	SWEEP(cusolverDnXgeev_bufferSize, handle, P, VARY(left, 1, 2), JOB, SIZE(n), TYPE(type_a),
	      a, LEAD(lda), TYPE(type_w), w, CUDA_R_64F, u, LEAD(ldu), TYPE(type_b), v, LEAD(ldv),
	      TYPE(compute), SIZES);
	SWEEP(cusolverDnXgeev, H, P, VARY(left, 1, 2), JOB, SIZE(n), TYPE(type_a), a, LEAD(lda),
	      TYPE(type_w), w, CUDA_R_64F, u, LEAD(ldu), TYPE(type_b), v, LEAD(ldv), TYPE(compute),
	      BYTES, info);
}

RECORDED_CASE(svd_arguments)
{
	const int jobu = 'A', jobvt = 'A';
	double error;

	start();
	SWEEP(cusolverDnDgesvd_bufferSize, H, VARY(m, -1, 0, 3), SIZE(n), &lwork);
	SWEEP(cusolverDnDgesvd, H, VARY(jobu, 'a', 'X'), VARY(jobvt, 'O', 'N', 'X'),
	      VARY(m, -1, 0, 3), SIZE(n), a, LEAD(lda), w, u, LEAD(ldu), v, LEAD(ldv), work, LWORK,
	      NULL, info);
	SWEEP(cusolverDnDgesvd, handle, VARY('N', 'O'), 'O', m, n, a, lda, w, u, LEAD(ldu), v,
	      LEAD(ldv), work, size, NULL, info);
	SWEEP(cusolverDnDgesvd, handle, 'N', 'N', m, n, a, lda, w, NULL, LEAD(ldu), NULL, LEAD(ldv),
	      work, size, NULL, info);
	SWEEP(cusolverDnXgesvd_bufferSize, H, P, VARY(jobu, 'X'), VARY(jobvt, 'X'),
	      VARY(m, -1, 0, 3), SIZE(n), TYPE(type_a), a, LEAD(lda), TYPE(type_w), w, TYPE(type_b),
	      u, LEAD(ldu), CUDA_R_64F, v, LEAD(ldv), TYPE(compute), SIZES);
	SWEEP(cusolverDnXgesvd, H, P, VARY(jobu, 'X'), VARY(jobvt, 'X'), VARY(m, -1, 0, 3), SIZE(n),
	      TYPE(type_a), a, LEAD(lda), TYPE(type_w), w, TYPE(type_b), u, LEAD(ldu), CUDA_R_64F,
	      v, LEAD(ldv), TYPE(compute), BYTES, info);
	SWEEP(cusolverDnXgesvdp, H, P, JOB, VARY(1, 2), VARY(m, -1, 0, 3), SIZE(n), TYPE(type_a), a,
	      LEAD(lda), TYPE(type_w), w, TYPE(type_b), u, LEAD(ldu), CUDA_R_64F, v, LEAD(ldv),
	      TYPE(compute), BYTES, info, &error);
}

RECORDED_CASE(jacobi_svd_arguments)
{
	gesvdjInfo_t jacobi;
	double residuals[2], *large = device_fractions(CUDA_R_64F, 4800);

	start();
	MUST(cusolverDnCreateGesvdjInfo(&jacobi));
	SWEEP(cusolverDnDgesvdj_bufferSize, handle, JOB, VARY(1, 2), SIZE(m), SIZE(n), a, LEAD(lda),
	      w, u, LEAD(ldu), v, LEAD(ldv), &lwork, OR_NULL(jacobi));
	SWEEP(cusolverDnDgesvdj, H, JOB, VARY(1, 2), SIZE(m), SIZE(n), a, LEAD(lda), w, u,
	      LEAD(ldu), v, LEAD(ldv), work, LWORK, info, jacobi);
	SWEEP(cusolverDnDgesvdj, handle, NO_VECTORS, 1, m, n, a, lda, w, u, LEAD(ldu), v, LEAD(ldv),
	      work, size, info, jacobi);
	SWEEP(cusolverDnDgesvdjBatched_bufferSize, H, JOB, SIZE(m), VARY(n, -1, 0, 33), a,
	      LEAD(lda), w, u, LEAD(ldu), v, LEAD(ldv), &lwork, OR_NULL(jacobi), SIZE(batch));
	SWEEP(cusolverDnDgesvdjBatched, handle, job, VARY(m, 32, 33), VARY(n, 33), large, 40, w,
	      large + 1600, 40, large + 3200, 40, work, size, info, jacobi, 1);
	SWEEP(cusolverDnDgesvdjBatched, H, JOB, SIZE(m), SIZE(n), a, LEAD(lda), w, u, LEAD(ldu), v,
	      LEAD(ldv), work, LWORK, info, jacobi, SIZE(batch));
	SWEEP(cusolverDnDgesvdjBatched, handle, NO_VECTORS, m, n, a, lda, w, u, LEAD(ldu), v,
	      LEAD(ldv), work, size, info, jacobi, batch);
	SWEEP(cusolverDnDgesvdaStridedBatched_bufferSize, H, JOB, VARY(rank, -1, 0, 5),
	      VARY(m, -1, 0, 3), SIZE(n), a, LEAD(lda), 16, w, 4, u, LEAD(ldu), 16, v, LEAD(ldv),
	      16, &lwork, SIZE(batch));
	SWEEP(cusolverDnDgesvdaStridedBatched, H, JOB, VARY(rank, -1, 0, 5), VARY(m, -1, 0, 3),
	      SIZE(n), a, LEAD(lda), 16, w, 4, u, LEAD(ldu), 16, v, LEAD(ldv), 16, work, LWORK,
	      info, OR_NULL(residuals), SIZE(batch));
	SWEEP(cusolverDnDgesvdaStridedBatched, handle, NO_VECTORS, rank, m, n, a, lda, 16, w, 4, u,
	      LEAD(ldu), 16, v, LEAD(ldv), 16, work, size, info, NULL, batch);
}
