// SPDX-License-Identifier: MIT
/* Eigenvalues and singular values. A vector's sign is free, so vectors are noted in products. */
#include <math.h>
#include <stdlib.h>

#include "dense.h"

#define M 9
#define N 6

struct factor {
	void *matrix;
	int rows;
	/* It is stored as its conjugate transpose. */
	bool is_adjoint;
};

static double complex factor_element(cudaDataType type, struct factor factor, int row, int column)
{
	if (factor.is_adjoint)
		return conj(get_element(type, factor.matrix, row * LD + column));
	return get_element(type, factor.matrix, column * LD + row);
}

/* U diag(S) V', over @count columns. With no @s, that is the projection on those columns. */
static void note_product(cudaDataType type, struct factor u, void *s, struct factor v, int count,
			 const char *label)
{
	double complex product[AREA] = { 0 };

	u.matrix = to_host(u.matrix, AREA * type_size(type));
	v.matrix = to_host(v.matrix, AREA * type_size(type));
	s = s ? to_host(s, count * type_size(real_type(type))) : NULL;
	for (int k = 0; k < count; k++)
		for (int j = 0; j < v.rows; j++)
			for (int i = 0; i < u.rows; i++)
				product[j * LD + i] += factor_element(type, u, i, k) *
						       (s ? get_element(real_type(type), s, k) :
							    1) *
						       conj(factor_element(type, v, j, k));
	note_close(CUDA_C_64F, product, AREA, tolerance(type), "%s vectors", label);
}

static void note_values(cudaDataType type, void *values, int count, const char *label)
{
	note_close(real_type(type), values, count, tolerance(type), "%s values", label);
}

static void note_eigen(cudaDataType type, cusolverEigMode_t job, void *a, void *w, int count,
		       const char *label)
{
	const struct factor vectors = { a, N, false };

	note_info(1, label);
	note_values(type, w, count, label);
	if (job == VECTORS)
		note_product(type, vectors, w, vectors, count, label);
}

static void note_eigen_batch(cudaDataType type, cusolverEigMode_t job, void *a, void *w,
			     const char *label)
{
	const struct factor last = { element_at(type, a, (BATCH - 1) * N * LD), N, false };

	note_info(BATCH, label);
	note_values(type, w, BATCH * N, label);
	if (job == VECTORS)
		note_product(type, last, element_at(real_type(type), w, (BATCH - 1) * N), last, N,
			     label);
}

static void eigen_of(cudaDataType type, cusolverEigMode_t job, cublasFillMode_t uplo,
		     syevjInfo_t jacobi)
{
	const cudaDataType real = real_type(type);
	void *a = definite(type, N, LD), *w = general(real);

	MUST(TYPED_AS(type, syevd_bufferSize, heevd_bufferSize, handle, job, uplo, N, a, LD, w,
		      &lwork));
	MUST(TYPED_AS(type, syevd, heevd, handle, job, uplo, N, a, LD, w, work, lwork, info));
	note_eigen(type, job, a, w, N, "syevd");
	a = definite(type, N, LD);
	MUST(TYPED_AS(type, syevj_bufferSize, heevj_bufferSize, handle, job, uplo, N, a, LD, w,
		      &lwork, jacobi));
	MUST(TYPED_AS(type, syevj, heevj, handle, job, uplo, N, a, LD, w, work, lwork, info,
		      jacobi));
	note_eigen(type, job, a, w, N, "syevj");
	a = definite(type, N, LD);
	MUST(cusolverDnXsyevd_bufferSize(handle, params, job, uplo, N, type, a, LD, real, w, type,
					 SIZES));
	MUST(cusolverDnXsyevd(handle, params, job, uplo, N, type, a, LD, real, w, type, WORK,
			      info));
	note_eigen(type, job, a, w, N, "Xsyevd");
	a = definite(type, N, LD);
	MUST(TYPED_AS(type, syevjBatched_bufferSize, heevjBatched_bufferSize, handle, job, uplo, N,
		      a, LD, w, &lwork, jacobi, BATCH));
	MUST(TYPED_AS(type, syevjBatched, heevjBatched, handle, job, uplo, N, a, LD, w, work, lwork,
		      info, jacobi, BATCH));
	note_eigen_batch(type, job, a, w, "syevjBatched");
	a = definite(type, N, LD);
	MUST(cusolverDnXsyevBatched_bufferSize(handle, params, job, uplo, N, type, a, LD, real, w,
					       type, SIZES, BATCH));
	MUST(cusolverDnXsyevBatched(handle, params, job, uplo, N, type, a, LD, real, w, type, WORK,
				    info, BATCH));
	note_eigen_batch(type, job, a, w, "XsyevBatched");
}

static void eigen_range(cudaDataType type, cusolverEigRange_t range)
{
	const cudaDataType real = real_type(type);
	void *a = definite(type, N, LD), *w = general(real);
	double low, high;
	int64_t wide_found;
	int found;

	MUST(TYPED_AS(type, syevdx_bufferSize, heevdx_bufferSize, handle, VECTORS, range, LOWER, N,
		      a, LD, 7, 13, 2, 5, &found, w, &lwork));
	MUST(TYPED_AS(type, syevdx, heevdx, handle, VECTORS, range, LOWER, N, a, LD, 7, 13, 2, 5,
		      &found, w, work, lwork, info));
	note_number(found, "syevdx found");
	note_eigen(type, VECTORS, a, w, found, "syevdx");
	a = definite(type, N, LD);
	put_element(real, &low, 0, 9);
	put_element(real, &high, 0, 100);
	MUST(cusolverDnXsyevdx_bufferSize(handle, params, VECTORS, range, UPPER, N, type, a, LD,
					  &low, &high, 1, 2, &wide_found, real, w, type, SIZES));
	MUST(cusolverDnXsyevdx(handle, params, VECTORS, range, UPPER, N, type, a, LD, &low, &high,
			       1, 2, &wide_found, real, w, type, WORK, info));
	note_number(wide_found, "Xsyevdx found");
	note_eigen(type, VECTORS, a, w, (int)wide_found, "Xsyevdx");
}

static void eigen_pair(cudaDataType type, cusolverEigType_t problem, syevjInfo_t jacobi)
{
	void *a = definite(type, N, LD), *b = definite(type, N, LD), *w = general(real_type(type));

	MUST(TYPED_AS(type, sygvd_bufferSize, hegvd_bufferSize, handle, problem, VECTORS, LOWER, N,
		      a, LD, b, LD, w, &lwork));
	MUST(TYPED_AS(type, sygvd, hegvd, handle, problem, VECTORS, LOWER, N, a, LD, b, LD, w, work,
		      lwork, info));
	note_eigen(type, VECTORS, a, w, N, "sygvd");
	a = definite(type, N, LD);
	b = definite(type, N, LD);
	MUST(TYPED_AS(type, sygvj_bufferSize, hegvj_bufferSize, handle, problem, VECTORS, UPPER, N,
		      a, LD, b, LD, w, &lwork, jacobi));
	MUST(TYPED_AS(type, sygvj, hegvj, handle, problem, VECTORS, UPPER, N, a, LD, b, LD, w, work,
		      lwork, info, jacobi));
	note_eigen(type, VECTORS, a, w, N, "sygvj");
}

static void eigen(cudaDataType type)
{
	syevjInfo_t jacobi;
	double residual;
	int sweeps;

	MUST(cusolverDnCreateSyevjInfo(&jacobi));
	MUST(cusolverDnXsyevjSetTolerance(jacobi, 0));
	MUST(cusolverDnXsyevjSetMaxSweeps(jacobi, 50));
	MUST(cusolverDnXsyevjSetSortEig(jacobi, 1));
	eigen_of(type, VECTORS, LOWER, jacobi);
	eigen_of(type, VECTORS, UPPER, jacobi);
	eigen_of(type, NO_VECTORS, LOWER, jacobi);
	NOTE_STATUS(cusolverDnXsyevjGetSweeps(handle, jacobi, &sweeps));
	NOTE_STATUS(cusolverDnXsyevjGetResidual(handle, jacobi, &residual));
	for (cusolverEigRange_t range = CUSOLVER_EIG_RANGE_ALL; range <= CUSOLVER_EIG_RANGE_V;
	     range++)
		eigen_range(type, range);
	for (cusolverEigType_t problem = CUSOLVER_EIG_TYPE_1; problem <= CUSOLVER_EIG_TYPE_3;
	     problem++)
		eigen_pair(type, problem, jacobi);
	MUST(cusolverDnXsyevjGetSweeps(handle, jacobi, &sweeps));
	MUST(cusolverDnXsyevjGetResidual(handle, jacobi, &residual));
	EXPECT(sweeps >= 0 && sweeps <= 50 && residual >= 0 && residual < 100 * tolerance(type));
	MUST(cusolverDnDestroySyevjInfo(jacobi));
}
TYPED_CASE(eigen)

struct svd {
	cudaDataType type;
	int m, n;
	void *a, *s, *u, *v;
};

static struct svd make_svd(cudaDataType type, int m, int n)
{
	struct svd svd = { .type = type, .m = m, .n = n, .a = general(type) };

	svd.s = general(real_type(type));
	svd.u = general(type);
	svd.v = general(type);
	return svd;
}

static void note_svd(struct svd svd, bool is_full, bool is_adjoint, const char *label)
{
	const struct factor u = { svd.u, svd.m, false }, v = { svd.v, svd.n, is_adjoint };
	const int least = svd.m < svd.n ? svd.m : svd.n;

	note_info(1, label);
	note_values(svd.type, svd.s, least, label);
	note_product(svd.type, u, svd.s, v, least, label);
	note_product(svd.type, u, NULL, u, is_full ? svd.m : least, label);
	note_product(svd.type, v, NULL, v, is_full ? svd.n : least, label);
}

static void svd_by_qr(cudaDataType type, signed char jobu, signed char jobvt)
{
	struct svd p = make_svd(type, M, N);

	MUST(TYPED(type, gesvd_bufferSize, handle, M, N, &lwork));
	MUST(TYPED(type, gesvd, handle, jobu, jobvt, M, N, p.a, LD, p.s, p.u, LD, p.v, LD, work,
		   lwork, NULL, info));
	if (jobu == 'O')
		p.u = p.a;
	if (jobu == 'N')
		note_values(type, p.s, N, "gesvd");
	else
		note_svd(p, jobu == 'A', true, "gesvd");
}

static void svd_of(cudaDataType type, int m, int n, int econ, gesvdjInfo_t jacobi)
{
	const cudaDataType real = real_type(type);
	struct svd p = make_svd(type, m, n);
	double error = 1;

	MUST(TYPED(type, gesvdj_bufferSize, handle, VECTORS, econ, m, n, p.a, LD, p.s, p.u, LD, p.v,
		   LD, &lwork, jacobi));
	MUST(TYPED(type, gesvdj, handle, VECTORS, econ, m, n, p.a, LD, p.s, p.u, LD, p.v, LD, work,
		   lwork, info, jacobi));
	note_svd(p, !econ, false, "gesvdj");
	p = make_svd(type, m, n);
	MUST(cusolverDnXgesvdp_bufferSize(handle, params, VECTORS, econ, m, n, type, p.a, LD, real,
					  p.s, type, p.u, LD, type, p.v, LD, type, SIZES));
	MUST(cusolverDnXgesvdp(handle, params, VECTORS, econ, m, n, type, p.a, LD, real, p.s, type,
			       p.u, LD, type, p.v, LD, type, WORK, info, &error));
	note_svd(p, !econ, false, "Xgesvdp");
	EXPECT(error < tolerance(type));
}

static void svd_batch(cudaDataType type, int m, int n, gesvdjInfo_t jacobi)
{
	struct svd p = make_svd(type, m, n);

	MUST(TYPED(type, gesvdjBatched_bufferSize, handle, VECTORS, m, n, p.a, LD, p.s, p.u, LD,
		   p.v, LD, &lwork, jacobi, BATCH));
	MUST(TYPED(type, gesvdjBatched, handle, VECTORS, m, n, p.a, LD, p.s, p.u, LD, p.v, LD, work,
		   lwork, info, jacobi, BATCH));
	note_info(BATCH, "gesvdjBatched");
	p.s = element_at(real_type(type), p.s, 2 * N);
	p.u = element_at(type, p.u, 2 * m * LD);
	p.v = element_at(type, p.v, 2 * n * LD);
	note_svd(p, true, false, "gesvdjBatched");
}

static void svd_of_rank(cudaDataType type, int rank)
{
	struct svd p = make_svd(type, M, N);
	double residuals[BATCH];

	MUST(TYPED(type, gesvdaStridedBatched_bufferSize, handle, VECTORS, rank, M, N, p.a, LD,
		   AREA, p.s, LD, p.u, LD, AREA, p.v, LD, AREA, &lwork, BATCH));
	MUST(TYPED(type, gesvdaStridedBatched, handle, VECTORS, rank, M, N, p.a, LD, AREA, p.s, LD,
		   p.u, LD, AREA, p.v, LD, AREA, work, lwork, info, residuals, BATCH));
	note_info(BATCH, "gesvda");
	note_matrix(type, p.a, "gesvda keeps A");
	p.s = element_at(real_type(type), p.s, LD);
	note_values(type, p.s, rank, "gesvda");
	note_product(type, (struct factor){ element_at(type, p.u, AREA), M, false }, p.s,
		     (struct factor){ element_at(type, p.v, AREA), N, false }, rank, "gesvda");
	for (int i = 0; i < BATCH; i++)
		residuals[i] += 1;
	note_close(CUDA_R_64F, residuals, BATCH, tolerance(type), "gesvda residuals");
}

static void singular_values(cudaDataType type)
{
	const cudaDataType real = real_type(type);
	struct svd p = make_svd(type, M, N);
	gesvdjInfo_t jacobi;
	double residual;
	int sweeps;

	MUST(cusolverDnXgesvd_bufferSize(handle, params, 'A', 'A', M, N, type, p.a, LD, real, p.s,
					 type, p.u, LD, type, p.v, LD, type, SIZES));
	MUST(cusolverDnXgesvd(handle, params, 'A', 'A', M, N, type, p.a, LD, real, p.s, type, p.u,
			      LD, type, p.v, LD, type, WORK, info));
	note_svd(p, true, true, "Xgesvd");
	svd_by_qr(type, 'A', 'A');
	svd_by_qr(type, 'S', 'S');
	svd_by_qr(type, 'O', 'A');
	svd_by_qr(type, 'N', 'N');
	svd_of_rank(type, N);
	svd_of_rank(type, 2);

	MUST(cusolverDnCreateGesvdjInfo(&jacobi));
	MUST(cusolverDnXgesvdjSetTolerance(jacobi, 0));
	MUST(cusolverDnXgesvdjSetMaxSweeps(jacobi, 50));
	MUST(cusolverDnXgesvdjSetSortEig(jacobi, 1));
	svd_batch(type, M, N, jacobi);
	svd_batch(type, N, M, jacobi);
	NOTE_STATUS(cusolverDnXgesvdjGetSweeps(handle, jacobi, &sweeps));
	NOTE_STATUS(cusolverDnXgesvdjGetResidual(handle, jacobi, &residual));
	svd_of(type, M, N, 0, jacobi);
	svd_of(type, M, N, 1, jacobi);
	svd_of(type, N, M, 1, jacobi);
	MUST(cusolverDnXgesvdjGetSweeps(handle, jacobi, &sweeps));
	MUST(cusolverDnXgesvdjGetResidual(handle, jacobi, &residual));
	EXPECT(sweeps >= 0 && sweeps <= 50 && residual >= 0 && residual < 100 * tolerance(type));
	MUST(cusolverDnDestroyGesvdjInfo(jacobi));
}
TYPED_CASE(singular_values)

/* The vectors of a conjugate pair of a real matrix share two columns. */
static double complex eigenvector(cudaDataType type, const void *v, double complex w, int i, int k)
{
	const int first = (k - (cimag(w) < 0)) * LD + i;

	if (type_is_complex(type) || !cimag(w))
		return get_element(type, v, k * LD + i);
	return get_element(type, v, first) +
	       copysign(1, cimag(w)) * I * get_element(type, v, first + LD);
}

/* The order is free too, so this notes the sum of w v v'. */
static void unsymmetric_of(cudaDataType type, cudaDataType type_w)
{
	void *a = general(type), *w = general(type_w), *v = general(type);
	double complex sum[AREA] = { 0 };

	MUST(cusolverDnXgeev_bufferSize(handle, params, NO_VECTORS, VECTORS, N, type, a, LD, type_w,
					w, type, NULL, LD, type, v, LD, type, SIZES));
	MUST(cusolverDnXgeev(handle, params, NO_VECTORS, VECTORS, N, type, a, LD, type_w, w, type,
			     NULL, LD, type, v, LD, type, WORK, info));
	note_info(1, "Xgeev");
	w = to_host(w, 2 * N * type_size(type_w));
	v = to_host(v, AREA * type_size(type));
	for (int k = 0; k < N; k++) {
		double complex value = get_element(type_w, w, k);

		if (!type_is_complex(type_w))
			value += I * get_element(type_w, w, N + k);
		for (int i = 0; i < N * N; i++)
			sum[i] += value * eigenvector(type, v, value, i / N, k) *
				  conj(eigenvector(type, v, value, i % N, k));
	}
	note_close(CUDA_C_64F, sum, AREA, tolerance(type), "Xgeev");
}

static void unsymmetric(cudaDataType type)
{
	unsymmetric_of(type, type);
	if (!type_is_complex(type))
		unsymmetric_of(type, type == CUDA_R_32F ? CUDA_C_32F : CUDA_C_64F);
}
TYPED_CASE(unsymmetric)

static void note_not_finite(const double *values, const char *label)
{
	const double *copy = to_host(values, N * sizeof(*copy));
	const int *first = to_host(info, sizeof(*first));
	bool has_nan = false;

	for (int i = 0; i < N; i++)
		has_nan |= !isfinite(copy[i]);
	note_number(has_nan, "%s has a NaN", label);
	note_number(*first, "%s info", label);
}

static void *spoiled(double value)
{
	void *a = general(CUDA_R_64F);

	set_element(CUDA_R_64F, a, 3, value);
	return a;
}

/* LAPACK takes these for an error of the caller, or never ends. */
RECORDED_CASE(not_finite)
{
	const cudaDataType type = CUDA_R_64F;
	const int size = WORK_BYTES / sizeof(double);
	double *w = general(type), *u = general(type), *v = general(type);
	gesvdjInfo_t svd;
	syevjInfo_t eig;

	start_dense();
	MUST(cusolverDnCreateGesvdjInfo(&svd));
	MUST(cusolverDnCreateSyevjInfo(&eig));
	for (int i = 0; i < 2; i++) {
		const double bad = i ? INFINITY : NAN;

		MUST(cusolverDnDsyevd(handle, VECTORS, LOWER, N, spoiled(bad), LD, w, work, size,
				      info));
		note_not_finite(w, "syevd");
		MUST(cusolverDnDsyevd(handle, VECTORS, UPPER, N, spoiled(bad), LD, w, work, size,
				      info));
		note_not_finite(w, "other triangle");
		MUST(cusolverDnDsyevj(handle, VECTORS, LOWER, N, spoiled(bad), LD, w, work, size,
				      info, eig));
		note_not_finite(w, "syevj");
		MUST(cusolverDnDsyevjBatched(handle, VECTORS, LOWER, N, spoiled(bad), LD, w, work,
					     size, info, eig, 1));
		note_not_finite(w, "syevjBatched");
		MUST(cusolverDnDgesvd(handle, 'A', 'A', M, N, spoiled(bad), LD, w, u, LD, v, LD,
				      work, size, NULL, info));
		note_not_finite(w, "gesvd");
		MUST(cusolverDnDgesvdj(handle, VECTORS, 0, M, N, spoiled(bad), LD, w, u, LD, v, LD,
				       work, size, info, svd));
		note_not_finite(w, "gesvdj");
		MUST(cusolverDnDgesvdjBatched(handle, VECTORS, M, N, spoiled(bad), LD, w, u, LD, v,
					      LD, work, size, info, svd, 1));
		note_not_finite(w, "gesvdjBatched");
	}
}
