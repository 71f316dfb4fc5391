// SPDX-License-Identifier: MIT
/* Singular value decompositions. Every form is solved by divide and conquer, on a copy of A. */
#include <float.h>
#include <limits.h>
#include <math.h>

#include "dense.h"

/* The largest side that NVIDIA's batched Jacobi method takes */
#define MAX_BATCH_SIDE 32

static bool is_job(signed char job)
{
	return job == 'A' || job == 'S' || job == 'O' || job == 'N';
}

static bool has_own_place(signed char job)
{
	return job == 'A' || job == 'S';
}

static const char *check_shape(const struct problem *p)
{
	CHECK(m, p->m >= 0);
	CHECK(n, p->n >= 0);
	CHECK(lda, spans(p->a.ld, p->m));
	return NULL;
}

static const char *check_gesvd(const struct problem *p)
{
	const signed char jobu = p->svd.jobu, jobvt = p->svd.jobv;

	CHECK(jobu, is_job(jobu));
	CHECK(jobvt, is_job(jobvt) && (jobu != 'O' || jobvt != 'O'));
	if (check_shape(p))
		return check_shape(p);
	CHECK(ldu, spans(p->u.ld, has_own_place(jobu) ? p->m : 0));
	CHECK(ldvt, spans(p->v.ld, has_own_place(jobvt) ? p->n : 0));
	return p->m && p->m < p->n ? "m, which is less than n," : NULL;
}

static const char *check_gesvdj(const struct problem *p)
{
	CHECK(jobz, p->jobz <= CUSOLVER_EIG_MODE_VECTOR);
	if (check_shape(p))
		return check_shape(p);
	CHECK(ldu, spans(p->u.ld, p->m));
	CHECK(ldv, spans(p->v.ld, p->n));
	CHECK(lwork, !p->lacks_work);
	CHECK(batch, p->batch >= 0);
	return NULL;
}

static const char *check_small_batch(const struct problem *p)
{
	CHECK(m, p->m <= MAX_BATCH_SIDE);
	CHECK(n, p->n <= MAX_BATCH_SIDE);
	return check_gesvdj(p);
}

static const char *check_gesvda(const struct problem *p)
{
	CHECK(rank, p->k >= 0 && p->k <= p->n);
	CHECK(m, p->m >= p->n);
	return check_gesvdj(p);
}

struct decomposition {
	struct matrix a, s, u, vt;
};

/* LAPACKE's own complex workspace would have no room for reads past its end. */
static int divide_and_conquer(struct vlib_op *op, char job, const struct matrix *a,
			      const struct decomposition *d)
{
	const int64_t count = d->s.rows, longer = (int64_t)a->rows + a->cols - count;
	double complex size = 0;
	void *reals, *work;
	int *integers, lwork;

#define ARGUMENTS \
	job, a->rows, a->cols, a->data, a->ld, d->s.data, d->u.data, d->u.ld, d->vt.data, d->vt.ld
	if (!vlib_type_is_complex(a->type))
		return LAPACK_REAL(a->type, gesdd, ARGUMENTS);
	reals = scratch_work(op, d->s.type, count * (job == 'N' ? 7 : 2 * longer + 5 * count + 7),
			     0);
	integers = vlib_scratch(op, 8 * count, sizeof(*integers));
	LAPACK_COMPLEX(a->type, gesdd_work, ARGUMENTS, (void *)&size, -1, reals, integers);
	lwork = (int)fmin(creal(vlib_load(a->type, &size)) * (1 + FLT_EPSILON), INT_MAX);
	work = scratch_work(op, a->type, lwork, longer);
	return LAPACK_COMPLEX(a->type, gesdd_work, ARGUMENTS, work, lwork, reals, integers);
#undef ARGUMENTS
}

/* LAPACK refuses what is not finite. That gives NaNs, and @failure as the info. */
static int decompose(struct vlib_op *op, const struct problem *p, int64_t item,
		     struct decomposition *d, int failure)
{
	const struct matrix from = map_operand(op, "A", VLIB_READ, p->type, p->a, item, p->m, p->n);
	const struct matrix a = scratch_matrix(op, p->type, from.rows, from.cols);
	const int count = (int)least(p->m, p->n);
	const bool is_full = (p->svd.jobu == 'A' && a.rows > count) ||
			     (p->svd.jobv == 'A' && a.cols > count);
	const char job = is_full ? 'A' : p->svd.jobu == 'N' && p->svd.jobv == 'N' ? 'N' : 'S';

	copy_matrix(&a, &from);
	d->a = from;
	d->s = scratch_matrix(op, vlib_type_real(p->type), count, 1);
	d->u = scratch_matrix(op, p->type, a.rows, job == 'N' ? 0 : is_full ? a.rows : count);
	d->vt = scratch_matrix(op, p->type, job == 'N' ? 0 : is_full ? a.cols : count, a.cols);
	if (is_finite(&a, 0))
		return divide_and_conquer(op, job, &a, d);
	fill_with_nan(&d->s);
	fill_with_nan(&d->u);
	fill_with_nan(&d->vt);
	return failure;
}

/* How many vectors of @length elements a job gives. */
static int64_t vector_count(const struct problem *p, signed char job, int64_t length)
{
	if (job == 'A' || job == 'N')
		return job == 'A' ? length : 0;
	return p->svd.has_rank ? p->k : least(p->m, p->n);
}

static void write_vectors(struct vlib_op *op, const struct problem *p, int64_t item,
			  const struct decomposition *d)
{
	const struct operand place_u = p->svd.jobu == 'O' ? p->a : p->u,
			     place_v = p->svd.jobv == 'O' ? p->a : p->v;
	const int64_t count = vector_count(p, p->svd.jobv, p->n);
	struct matrix to = map_operand(op, "U", VLIB_WRITE, p->type, place_u, item, p->m,
				       vector_count(p, p->svd.jobu, p->m));

	copy_matrix(&to, &d->u);
	if (p->svd.gives_adjoint) {
		to = map_operand(op, "VT", VLIB_WRITE, p->type, place_v, item, count, p->n);
		copy_matrix(&to, &d->vt);
	} else {
		to = map_operand(op, "V", VLIB_WRITE, p->type, place_v, item, p->n, count);
		copy_adjoint(&to, &d->vt);
	}
}

/* The norm of A V - U S, over the vectors that were asked for */
static double residual(const struct decomposition *d, int64_t rank)
{
	double norm = 0;

	for (int k = 0; k < least(rank, d->u.cols); k++) {
		for (int i = 0; i < d->a.rows; i++) {
			double complex sum = -value_at(&d->u, i, k) * value_at(&d->s, k, 0);

			for (int j = 0; j < d->a.cols; j++)
				sum += value_at(&d->a, i, j) * conj(value_at(&d->vt, k, j));
			norm = hypot(norm, cabs(sum));
		}
	}
	return norm;
}

static int solve(struct vlib_op *op, const struct problem *p, int64_t item, int failure)
{
	struct decomposition d = { 0 };
	struct matrix s;
	int info = 0;

	if (p->m && p->n) {
		info = decompose(op, p, item, &d, failure);
		s = map_operand(op, "S", VLIB_WRITE, d.s.type, p->w, item, vector_count(p, 'S', 0),
				1);
		copy_matrix(&s, &d.s);
		write_vectors(op, p, item, &d);
	}
	if (p->answer)
		((double *)p->answer)[item] = residual(&d, p->k);
	return info;
}

static int run_direct(struct vlib_op *op, const struct problem *p, int64_t item)
{
	return solve(op, p, item, (int)least(p->m, p->n));
}

/* NVIDIA's batched form does not report that it has not converged. */
static int run_jacobi(struct vlib_op *op, const struct problem *p, int64_t item)
{
	return solve(op, p, item, p->is_batch ? 0 : (int)least(p->m, p->n) + 1);
}

#define ROUTINE(name, ...) static const struct routine name = { __VA_ARGS__, .is_spectral = true }
ROUTINE(gesvd, "jobu jobvt m n A lda S U ldu VT ldvt", check_gesvd, run_direct);
ROUTINE(gesvdj, "jobz econ m n A lda S U ldu V ldv", check_gesvdj, run_jacobi);
ROUTINE(gesvdj_batch, "jobz m n A lda S U ldu V ldv work lwork info params batch",
	check_small_batch, run_jacobi);
ROUTINE(gesvda, "jobz rank m n A lda step S step U ldu step V ldv step work lwork info norms batch",
	check_gesvda, run_direct);

#define SHAPE(of) .type = (of), .m = m, .n = n, .info = info
#define OPERANDS(v_, ldv_) .a = { a, lda }, .w = { s }, .u = { u, ldu }, .v = { v_, ldv_ }
#define BY_JOBS OPERANDS(vt, ldvt), .svd = { jobu, jobvt, .gives_adjoint = true }
#define BY_MODE(job, ...) \
	.jobz = jobz, .svd = { jobz ? (job) : 'N', jobz ? (job) : 'N', __VA_ARGS__ }
#define BATCH .is_batch = true, .batch = batch
#define PACKED                                                         \
	.a = { a, lda, (int64_t)lda * n }, .w = { s, 0, least(m, n) }, \
	.u = { u, ldu, (int64_t)ldu * m }, .v = { v, ldv, (int64_t)ldv * n }
#define STRIDED                                                                        \
	.a = { a, lda, stride_a }, .w = { s, 0, stride_s }, .u = { u, ldu, stride_u }, \
	.v = { v, ldv, stride_v }

#define CALLS(t, T, R)                                                                            \
	cusolverStatus_t cusolverDn##t##gesvd_bufferSize(HANDLE, int m, int n, int *lwork)        \
	{                                                                                         \
		return GIVE_LWORK(true);                                                          \
	}                                                                                         \
	cusolverStatus_t cusolverDn##t##gesvd(HANDLE, signed char jobu, signed char jobvt, int m, \
					      int n, T *a, int lda, R *s, T *u, int ldu, T *vt,   \
					      int ldvt, T *work, int lwork, R *rwork, int *info)  \
	{                                                                                         \
		return SUBMIT(gesvd, SHAPE(TYPE_##t), BY_JOBS);                                   \
	}                                                                                         \
	cusolverStatus_t cusolverDn##t##gesvdj_bufferSize(HANDLE, cusolverEigMode_t jobz,         \
							  int econ, int m, int n, const T *a,     \
							  int lda, const R *s, const T *u,        \
							  int ldu, const T *v, int ldv,           \
							  int *lwork, gesvdjInfo_t params)        \
	{                                                                                         \
		return GIVE_LWORK(m >= 0 && n >= 0);                                              \
	}                                                                                         \
	cusolverStatus_t cusolverDn##t##gesvdj(HANDLE, cusolverEigMode_t jobz, int econ, int m,   \
					       int n, T *a, int lda, R *s, T *u, int ldu, T *v,   \
					       int ldv, T *work, int lwork, int *info,            \
					       gesvdjInfo_t params)                               \
	{                                                                                         \
		TRY(use_jacobi(__func__, params, false));                                         \
		return SUBMIT(gesvdj, SHAPE(TYPE_##t), OPERANDS(v, ldv),                          \
			      BY_MODE(econ ? 'S' : 'A'));                                         \
	}                                                                                         \
	cusolverStatus_t cusolverDn##t##gesvdjBatched_bufferSize(                                 \
		HANDLE, cusolverEigMode_t jobz, int m, int n, const T *a, int lda, const R *s,    \
		const T *u, int ldu, const T *v, int ldv, int *lwork, gesvdjInfo_t params,        \
		int batch)                                                                        \
	{                                                                                         \
		return GIVE_LWORK(true);                                                          \
	}                                                                                         \
	cusolverStatus_t cusolverDn##t##gesvdjBatched(HANDLE, cusolverEigMode_t jobz, int m,      \
						      int n, T *a, int lda, R *s, T *u, int ldu,  \
						      T *v, int ldv, T *work, int lwork,          \
						      int *info, gesvdjInfo_t params, int batch)  \
	{                                                                                         \
		TRY(use_jacobi(__func__, params, true));                                          \
		return SUBMIT(gesvdj_batch, SHAPE(TYPE_##t), PACKED, BATCH, BY_MODE('A'),         \
			      .lacks_work = lwork <= 0);                                          \
	}                                                                                         \
	cusolverStatus_t cusolverDn##t##gesvdaStridedBatched_bufferSize(                          \
		HANDLE, cusolverEigMode_t jobz, int rank, int m, int n, const T *a, int lda,      \
		long long stride_a, const R *s, long long stride_s, const T *u, int ldu,          \
		long long stride_u, const T *v, int ldv, long long stride_v, int *lwork,          \
		int batch)                                                                        \
	{                                                                                         \
		return GIVE_LWORK(true);                                                          \
	}                                                                                         \
	cusolverStatus_t cusolverDn##t##gesvdaStridedBatched(                                     \
		HANDLE, cusolverEigMode_t jobz, int rank, int m, int n, const T *a, int lda,      \
		long long stride_a, R *s, long long stride_s, T *u, int ldu, long long stride_u,  \
		T *v, int ldv, long long stride_v, T *work, int lwork, int *info,                 \
		double *residuals, int batch)                                                     \
	{                                                                                         \
		if (!VLIB_CAN_WRITE(__func__, residuals))                                         \
			return CUSOLVER_STATUS_INVALID_VALUE;                                     \
		return SUBMIT(gesvda, SHAPE(TYPE_##t), STRIDED, BATCH, .k = rank,                 \
			      .answer = residuals, BY_MODE('S', .has_rank = true),                \
			      .lacks_work = lwork <= 0);                                          \
	}

__VGPU_SOLVER_TYPES(CALLS)

#define TYPES_AGREE                                                                        \
	(is_solver_type(type_a) && type_s == vlib_type_real(type_a) && type_u == type_a && \
	 type_v == type_a && compute == type_a)

cusolverStatus_t cusolverDnXgesvd_bufferSize(HANDLE_64, signed char jobu, signed char jobvt,
					     int64_t m, int64_t n, cudaDataType type_a,
					     const void *a, int64_t lda, cudaDataType type_s,
					     const void *s, cudaDataType type_u, const void *u,
					     int64_t ldu, cudaDataType type_v, const void *vt,
					     int64_t ldvt, cudaDataType compute, SIZES)
{
	return GIVE_SIZES(TYPES_AGREE && m >= n);
}

cusolverStatus_t cusolverDnXgesvd(HANDLE_64, signed char jobu, signed char jobvt, int64_t m,
				  int64_t n, cudaDataType type_a, void *a, int64_t lda,
				  cudaDataType type_s, void *s, cudaDataType type_u, void *u,
				  int64_t ldu, cudaDataType type_v, void *vt, int64_t ldvt,
				  cudaDataType compute, WORK, int *info)
{
	return SUBMIT(gesvd, SHAPE(type_a), BY_JOBS, .has_mixed_types = !TYPES_AGREE);
}

cusolverStatus_t cusolverDnXgesvdp_bufferSize(HANDLE_64, cusolverEigMode_t jobz, int econ,
					      int64_t m, int64_t n, cudaDataType type_a,
					      const void *a, int64_t lda, cudaDataType type_s,
					      const void *s, cudaDataType type_u, const void *u,
					      int64_t ldu, cudaDataType type_v, const void *v,
					      int64_t ldv, cudaDataType compute, SIZES)
{
	return GIVE_SIZES(TYPES_AGREE);
}

cusolverStatus_t cusolverDnXgesvdp(HANDLE_64, cusolverEigMode_t jobz, int econ, int64_t m,
				   int64_t n, cudaDataType type_a, void *a, int64_t lda,
				   cudaDataType type_s, void *s, cudaDataType type_u, void *u,
				   int64_t ldu, cudaDataType type_v, void *v, int64_t ldv,
				   cudaDataType compute, WORK, int *info, double *error)
{
	if (!VLIB_CAN_WRITE(__func__, error))
		return CUSOLVER_STATUS_INVALID_VALUE;
	/* NVIDIA's method moves a matrix that is nearly singular by this much. Ours does not. */
	if (error)
		*error = 0;
	return SUBMIT(gesvdj, SHAPE(type_a), OPERANDS(v, ldv), BY_MODE(econ ? 'S' : 'A'),
		      .has_mixed_types = !TYPES_AGREE);
}
