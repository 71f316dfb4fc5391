// SPDX-License-Identifier: MIT
/* Dense factorisations, and the solves that use them. */
#include <math.h>

#include "dense.h"

#define M 11
#define N 7
#define NRHS 3

static void cholesky_of(cudaDataType type, cublasFillMode_t uplo)
{
	void *a = definite(type, N, LD), *b = general(type);

	MUST(TYPED(type, potrf_bufferSize, handle, uplo, N, a, LD, &lwork));
	MUST(TYPED(type, potrf, handle, uplo, N, a, LD, work, lwork, info));
	note_info(1, "potrf");
	note_matrix(type, a, "potrf");
	MUST(TYPED(type, potrs, handle, uplo, N, NRHS, a, LD, b, LD, info));
	note_info(1, "potrs");
	note_matrix(type, b, "potrs");
	MUST(TYPED(type, potri_bufferSize, handle, uplo, N, a, LD, &lwork));
	MUST(TYPED(type, potri, handle, uplo, N, a, LD, work, lwork, info));
	note_info(1, "potri");
	note_matrix(type, a, "potri");

	a = definite(type, N, LD);
	MUST(cusolverDnXpotrf_bufferSize(handle, params, uplo, N, type, a, LD, type, SIZES));
	MUST(cusolverDnXpotrf(handle, params, uplo, N, type, a, LD, type, WORK, info));
	MUST(cusolverDnXpotrs(handle, params, uplo, N, NRHS, type, a, LD, type, b, LD, info));
	note_matrix(type, b, "Xpotrs");
	MUST(cusolverDnXtrtri_bufferSize(handle, uplo, CUBLAS_DIAG_NON_UNIT, N, type, a, LD,
					 SIZES));
	MUST(cusolverDnXtrtri(handle, uplo, CUBLAS_DIAG_NON_UNIT, N, type, a, LD, WORK, info));
	note_info(1, "Xtrtri");
	note_matrix(type, a, "Xtrtri");
}

static void *pointers_to(cudaDataType type, void *first, int stride)
{
	void *pointers[BATCH];

	for (int i = 0; i < BATCH; i++)
		pointers[i] = element_at(type, first, i * stride);
	return to_device(pointers, sizeof(pointers));
}

static void cholesky_batch(cudaDataType type, cublasFillMode_t uplo)
{
	void *a = definite(type, N, LD), *b = general(type);
	void *as = pointers_to(type, a, N * LD), *bs = pointers_to(type, b, LD);

	MUST(TYPED(type, potrfBatched, handle, uplo, N, as, LD, info, BATCH));
	note_info(BATCH, "potrfBatched");
	MUST(TYPED(type, potrsBatched, handle, uplo, N, 1, as, LD, bs, LD, info, BATCH));
	note_info(BATCH, "potrsBatched");
	note_matrix(type, b, "potrsBatched");
}

static void cholesky_fails(cudaDataType type, double pivot)
{
	void *a = definite(type, N, LD);

	set_element(type, a, 2 * (LD + 1), pivot);
	MUST(TYPED(type, potrf_bufferSize, handle, LOWER, N, a, LD, &lwork));
	MUST(TYPED(type, potrf, handle, LOWER, N, a, LD, work, lwork, info));
	note_info(1, "potrf, not definite");
	a = definite(type, N, LD);
	set_element(type, a, N * LD + 4 * (LD + 1), pivot);
	MUST(TYPED(type, potrfBatched, handle, LOWER, N, pointers_to(type, a, N * LD), LD, info,
		   BATCH));
	note_info(BATCH, "potrfBatched, not definite");
}

static void cholesky(cudaDataType type)
{
	for (cublasFillMode_t uplo = LOWER; uplo <= UPPER; uplo++) {
		cholesky_of(type, uplo);
		cholesky_batch(type, uplo);
	}
	cholesky_fails(type, -1);
	cholesky_fails(type, NAN);
}
TYPED_CASE(cholesky)

static void lu_of(cudaDataType type, int m, int n)
{
	void *a = general(type), *pivots = device_integers(CUDA_R_32I, 2 * LD, 1);

	MUST(TYPED(type, getrf_bufferSize, handle, m, n, a, LD, &lwork));
	MUST(TYPED(type, getrf, handle, m, n, a, LD, work, pivots, info));
	note_info(1, "getrf");
	note_matrix(type, a, "getrf");
	note_bits(pivots, LD * sizeof(int), "getrf pivots");
	a = general(type);
	MUST(cusolverDnXgetrf_bufferSize(handle, params, m, n, type, a, LD, type, SIZES));
	MUST(cusolverDnXgetrf(handle, params, m, n, type, a, LD, pivots, type, WORK, info));
	note_matrix(type, a, "Xgetrf");
	note_bits(pivots, LD * sizeof(int64_t), "Xgetrf pivots");
}

static void lu_solve(cudaDataType type, cublasOperation_t op, bool has_pivots)
{
	void *a = has_pivots ? general(type) : definite(type, N, LD), *b = general(type);
	void *pivots = has_pivots ? device_integers(CUDA_R_32I, 2 * LD, 1) : NULL;

	MUST(TYPED(type, getrf, handle, N, N, a, LD, work, pivots, info));
	MUST(TYPED(type, getrs, handle, op, N, NRHS, a, LD, pivots, b, LD, info));
	note_info(1, "getrs");
	note_matrix(type, b, "getrs");
	a = definite(type, N, LD);
	set_element(type, a, 3, has_pivots ? 20 : 1);
	MUST(cusolverDnXgetrf_bufferSize(handle, params, N, N, type, a, LD, type, SIZES));
	MUST(cusolverDnXgetrf(handle, params, N, N, type, a, LD, pivots, type, WORK, info));
	MUST(cusolverDnXgetrs(handle, params, op, N, NRHS, type, a, LD, pivots, type, b, LD, info));
	note_matrix(type, b, "Xgetrs");
}

static void lu(cudaDataType type)
{
	void *a = general(type), *pivots = device_integers(CUDA_R_32I, LD, 1);

	lu_of(type, M, N);
	lu_of(type, N, M);
	for (cublasOperation_t op = CUBLAS_OP_N; op <= CUBLAS_OP_C; op++)
		lu_solve(type, op, true);
	lu_solve(type, CUBLAS_OP_T, false);

	MUST(cudaMemset(element_at(type, a, 2 * LD), 0, LD * type_size(type)));
	MUST(TYPED(type, getrf, handle, N, N, a, LD, work, pivots, info));
	note_info(1, "singular");
	note_matrix(type, a, "singular");
	a = general(type);
	set_element(type, a, 0, 0);
	MUST(TYPED(type, getrf, handle, N, M, a, LD, work, NULL, info));
	note_info(1, "singular without pivots");
	a = definite(type, N, LD);
	MUST(TYPED(type, getrf, handle, M, N, a, LD, work, NULL, info));
	note_matrix(type, a, "without pivots");
}
TYPED_CASE(lu)

static void indefinite_of(cudaDataType type, cublasFillMode_t uplo)
{
	void *a = general(type), *b = general(type);
	int *pivots = device_integers(CUDA_R_32I, N, 1);
	int64_t wide[N], *wide_pivots;

	MUST(TYPED(type, sytrf_bufferSize, handle, N, a, LD, &lwork));
	MUST(TYPED(type, sytrf, handle, uplo, N, a, LD, pivots, work, lwork, info));
	note_info(1, "sytrf");
	note_matrix(type, a, "sytrf");
	note_bits(pivots, N * sizeof(int), "sytrf pivots");
	pivots = to_host(pivots, N * sizeof(int));
	for (int i = 0; i < N; i++)
		wide[i] = pivots[i];
	wide_pivots = to_device(wide, sizeof(wide));
	MUST(cusolverDnXsytrs_bufferSize(handle, uplo, N, NRHS, type, a, LD, wide_pivots, type, b,
					 LD, SIZES));
	MUST(cusolverDnXsytrs(handle, uplo, N, NRHS, type, a, LD, wide_pivots, type, b, LD, WORK,
			      info));
	note_info(1, "Xsytrs");
	note_matrix(type, b, "Xsytrs");
}

static void indefinite(cudaDataType type)
{
	indefinite_of(type, LOWER);
	indefinite_of(type, UPPER);
}
TYPED_CASE(indefinite)

static void apply_q(cudaDataType type, cublasSideMode_t side, cublasOperation_t op, void *a,
		    void *tau)
{
	const int m = side == CUBLAS_SIDE_LEFT ? M : NRHS, n = M + NRHS - m;
	void *c = general(type);

	MUST(TYPED_AS(type, ormqr_bufferSize, unmqr_bufferSize, handle, side, op, m, n, N, a, LD,
		      tau, c, LD, &lwork));
	MUST(TYPED_AS(type, ormqr, unmqr, handle, side, op, m, n, N, a, LD, tau, c, LD, work, lwork,
		      info));
	note_info(1, "ormqr");
	note_matrix(type, c, "ormqr");
}

static void qr(cudaDataType type)
{
	void *a = general(type), *tau = general(type);

	MUST(TYPED(type, geqrf_bufferSize, handle, M, N, a, LD, &lwork));
	MUST(TYPED(type, geqrf, handle, M, N, a, LD, tau, work, lwork, info));
	note_info(1, "geqrf");
	note_matrix(type, a, "geqrf");
	note_matrix(type, tau, "geqrf tau");
	for (cublasSideMode_t side = CUBLAS_SIDE_LEFT; side <= CUBLAS_SIDE_RIGHT; side++) {
		apply_q(type, side, CUBLAS_OP_N, a, tau);
		apply_q(type, side, type_is_complex(type) ? CUBLAS_OP_C : CUBLAS_OP_T, a, tau);
	}
	MUST(TYPED_AS(type, orgqr_bufferSize, ungqr_bufferSize, handle, M, N + 2, N, a, LD, tau,
		      &lwork));
	MUST(TYPED_AS(type, orgqr, ungqr, handle, M, N + 2, N, a, LD, tau, work, lwork, info));
	note_info(1, "orgqr");
	note_matrix(type, a, "orgqr");

	a = general(type);
	MUST(cusolverDnXgeqrf_bufferSize(handle, params, N, M, type, a, LD, type, tau, type,
					 SIZES));
	MUST(cusolverDnXgeqrf(handle, params, N, M, type, a, LD, type, tau, type, WORK, info));
	note_info(1, "Xgeqrf");
	note_matrix(type, a, "Xgeqrf");
	note_matrix(type, tau, "Xgeqrf tau");
}
TYPED_CASE(qr)

#define REFINED(letters, type)                                                                     \
	do {                                                                                       \
		void *a = definite(type, N, LD), *b = general(type), *x = general(type);           \
		int iterations;                                                                    \
                                                                                                   \
		MUST(cusolverDn##letters##gesv_bufferSize(handle, N, NRHS, a, LD, pivots, b, LD,   \
							  x, LD, work, &device_bytes));            \
		MUST(cusolverDn##letters##gesv(handle, N, NRHS, a, LD, pivots, b, LD, x, LD, work, \
					       device_bytes, &iterations, info));                  \
		note_refined(type, x, iterations >= 0, #letters "gesv");                           \
		a = definite(type, N, LD);                                                         \
		MUST(cusolverDn##letters##gels_bufferSize(handle, M, N, NRHS, a, LD, b, LD, x, LD, \
							  work, &device_bytes));                   \
		MUST(cusolverDn##letters##gels(handle, M, N, NRHS, a, LD, b, LD, x, LD, work,      \
					       device_bytes, &iterations, info));                  \
		note_matrix(type, x, #letters "gels");                                             \
		note_info(1, #letters "gels");                                                     \
	} while (0)

/* Programs such as CuPy tell that from the sign of the number of iterations. */
static void note_refined(cudaDataType type, const void *x, bool has_converged, const char *label)
{
	note_number(has_converged, "%s converged", label);
	note_info(1, label);
	note_matrix(type, x, label);
}

RECORDED_CASE(refined)
{
	int *pivots = device_integers(CUDA_R_32I, N, 1);

	start_dense();
	REFINED(SS, CUDA_R_32F);
	REFINED(SH, CUDA_R_32F);
	REFINED(SB, CUDA_R_32F);
	REFINED(SX, CUDA_R_32F);
	REFINED(DD, CUDA_R_64F);
	REFINED(DS, CUDA_R_64F);
	REFINED(DH, CUDA_R_64F);
	REFINED(DB, CUDA_R_64F);
	REFINED(DX, CUDA_R_64F);
	REFINED(CC, CUDA_C_32F);
	REFINED(CK, CUDA_C_32F);
	REFINED(CE, CUDA_C_32F);
	REFINED(CY, CUDA_C_32F);
	REFINED(ZZ, CUDA_C_64F);
	REFINED(ZC, CUDA_C_64F);
	REFINED(ZK, CUDA_C_64F);
	REFINED(ZE, CUDA_C_64F);
	REFINED(ZY, CUDA_C_64F);
}

RECORDED_CASE(refined_operands)
{
	const cudaDataType type = CUDA_R_64F;
	void *a = general(type), *b = general(type), *x = general(type);
	int iterations, *pivots = device_integers(CUDA_R_32I, N, 1);

	start_dense();
	MUST(cusolverDnDSgesv(handle, N, NRHS, a, LD, pivots, b, LD, x, LD, work, WORK_BYTES,
			      &iterations, info));
	note_matrix(type, a, "gesv keeps A");
	note_matrix(type, b, "gesv keeps B");
	note_bits(pivots, N * sizeof(int), "gesv pivots");
	MUST(cusolverDnDDgels(handle, M, N, NRHS, a, LD, b, LD, x, LD, work, WORK_BYTES,
			      &iterations, info));
	note_matrix(type, b, "gels keeps B");
	MUST(cudaMemset(element_at(type, a, 2 * LD), 0, LD * type_size(type)));
	note_number(cusolverDnDDgesv(handle, N, NRHS, a, LD, pivots, b, LD, x, LD, work, WORK_BYTES,
				     &iterations, info),
		    "singular");
	note_number(iterations, "singular iterations");
	note_info(1, "singular");
}
