// SPDX-License-Identifier: MIT
/* Eigenproblems of symmetric and Hermitian matrices. Every form is solved by divide and conquer. */
#include "dense.h"

static const char *check_eigen(const struct problem *p)
{
	const cusolverEigRange_t range = p->eigen.range;

	CHECK(jobz, p->jobz <= CUSOLVER_EIG_MODE_VECTOR);
	CHECK(range,
	      !p->answer || (range >= CUSOLVER_EIG_RANGE_ALL && range <= CUSOLVER_EIG_RANGE_V));
	CHECK(uplo, p->uplo <= CUBLAS_FILL_MODE_UPPER);
	CHECK(n, p->n >= 0);
	CHECK(lda, spans(p->a.ld, p->n));
	CHECK(vu, range != CUSOLVER_EIG_RANGE_V || !p->n || p->eigen.vu > p->eigen.vl);
	CHECK(il,
	      range != CUSOLVER_EIG_RANGE_I || (p->eigen.il >= 1 && p->eigen.il <= (p->n ?: 1)));
	CHECK(iu, range != CUSOLVER_EIG_RANGE_I ||
			  (p->eigen.iu >= least(p->n, p->eigen.il) && p->eigen.iu <= p->n));
	return NULL;
}

static const char *check_batch(const struct problem *p)
{
	return check_eigen(p) ?: p->batch > 0 ? NULL : "batch";
}

static const char *check_pair(const struct problem *p)
{
	CHECK(itype,
	      p->eigen.itype >= CUSOLVER_EIG_TYPE_1 && p->eigen.itype <= CUSOLVER_EIG_TYPE_3);
	return check_eigen(p) ?: spans(p->b.ld, p->n) ? NULL : "ldb";
}

/* LAPACK answers a query for these sizes in a float, which rounds the larger ones down. */
static int decompose(struct vlib_op *op, const struct problem *p, const struct matrix *a,
		     const struct matrix *b, void *w)
{
	const int n = a->rows, size = 2 * n * n * p->jobz + 64 * n + 1, count = 5 * n + 3;
	const char jobz = "NV"[p->jobz], uplo = uplo_letter(p);
	void *work = scratch_work(op, a->type, size, n);
	int *integers = vlib_scratch(op, count, sizeof(*integers));
	void *reals;

#define ONE jobz, uplo, n, a->data, a->ld, w, work, size
#define PAIR p->eigen.itype, jobz, uplo, n, a->data, a->ld, b->data, b->ld, w, work, size
	if (!vlib_type_is_complex(a->type))
		return b ? LAPACK_REAL(a->type, sygvd_work, PAIR, integers, count) :
			   LAPACK_REAL(a->type, syevd_work, ONE, integers, count);
	reals = vlib_scratch(op, size, vlib_type_size(vlib_type_real(a->type)));
	return b ? LAPACK_COMPLEX(a->type, hegvd_work, PAIR, reals, size, integers, count) :
		   LAPACK_COMPLEX(a->type, heevd_work, ONE, reals, size, integers, count);
#undef ONE
#undef PAIR
}

static int count_up_to(const struct matrix *w, double bound)
{
	int count = 0;

	while (count < w->rows && creal(value_at(w, count, 0)) <= bound)
		count++;
	return count;
}

/* Moves the values that were asked for, and their vectors, to the front. */
static void keep_range(const struct problem *p, struct matrix a, struct matrix w)
{
	struct matrix values = w, vectors = a;
	int first = 0, end = w.rows;

	if (p->eigen.range == CUSOLVER_EIG_RANGE_I) {
		first = (int)p->eigen.il - 1;
		end = (int)p->eigen.iu;
	} else if (p->eigen.range == CUSOLVER_EIG_RANGE_V) {
		first = count_up_to(&w, p->eigen.vl);
		end = count_up_to(&w, p->eigen.vu);
	}
	w.rows = a.cols = end > first ? end - first : 0;
	vlib_store(p->eigen.is_answer_wide ? CUDA_R_64I : CUDA_R_32I, p->answer, w.rows);
	if (!w.rows)
		return;
	values.data = element(&values, first, 0);
	vectors.data = element(&vectors, 0, first);
	copy_matrix(&w, &values);
	if (p->jobz)
		copy_matrix(&a, &vectors);
}

/* One triangle is read, and vectors take the place of both. */
static struct matrix map_symmetric(struct vlib_op *op, const struct problem *p, int64_t item)
{
	map_operand(op, "A", VLIB_READ | triangle_of(p), p->type, p->a, item, p->n, p->n);
	return map_operand(op, "A", FOR_LAPACK | VLIB_WRITE | (p->jobz ? 0 : triangle_of(p)),
			   p->type, p->a, item, p->n, p->n);
}

/* LAPACK may never end on what is not finite. That gives NaNs, and @failure as the info. */
static int solve(struct vlib_op *op, const struct problem *p, int64_t item, int failure)
{
	const int64_t side_b = p->eigen.itype ? p->n : 0;
	PUT_BACK const struct matrix a = map_symmetric(op, p, item);
	PUT_BACK const struct matrix b = map_operand(op, "B",
						     FOR_LAPACK | VLIB_UPDATE | triangle_of(p),
						     p->type, p->b, item, side_b, side_b);
	const struct matrix w = map_operand(op, "W", VLIB_WRITE, vlib_type_real(p->type), p->w,
					    item, p->n, 1);
	int info = failure;

	if (is_finite(&a, triangle_of(p)) && is_finite(&b, triangle_of(p))) {
		info = decompose(op, p, &a, p->eigen.itype ? &b : NULL, w.data);
	} else {
		fill_with_nan(&w);
		if (p->jobz)
			fill_with_nan(&a);
	}
	if (p->answer)
		keep_range(p, a, w);
	return info;
}

static int run_direct(struct vlib_op *op, const struct problem *p, int64_t item)
{
	return solve(op, p, item, 1);
}

/* NVIDIA's batched form does not report that it has not converged. */
static int run_jacobi(struct vlib_op *op, const struct problem *p, int64_t item)
{
	return solve(op, p, item, p->is_batch ? 0 : (int)p->n + 1);
}

#define ROUTINE(name, ...) static const struct routine name = { __VA_ARGS__, .is_spectral = true }
ROUTINE(syevd, "jobz uplo n A lda", check_eigen, run_direct);
ROUTINE(syevj, "jobz uplo n A lda", check_eigen, run_jacobi);
ROUTINE(syevdx, "jobz range uplo n A lda vl vu il iu", check_eigen, run_direct);
ROUTINE(sygvd, "itype jobz uplo n A lda B ldb", check_pair, run_direct);
ROUTINE(sygvj, "itype jobz uplo n A lda B ldb", check_pair, run_jacobi);
ROUTINE(syevd_64, "params jobz uplo n type A lda", check_eigen, run_direct);
ROUTINE(syevdx_64, "params jobz range uplo n type A lda vl vu il iu", check_eigen, run_direct);
ROUTINE(batch_64, "params jobz uplo n type A lda type W type work size work size info batch",
	check_batch, run_direct);

#define MATRIX(of)                                        \
	.type = (of), .jobz = jobz, .uplo = uplo, .n = n, \
	.a = { a, lda, (int64_t)((uint64_t)lda * n) }, .w = { w, 0, n }, .info = info
#define BATCH .is_batch = true, .batch = batch
#define PAIR .b = { b, ldb }, .eigen.itype = itype
#define RANGE(low, high) \
	.answer = found, .eigen = { 0, range, low, high, il, iu, sizeof(*found) == sizeof(int64_t) }
#define MODES cusolverEigMode_t jobz, cublasFillMode_t uplo
#define RANGE_MODES cusolverEigMode_t jobz, cusolverEigRange_t range, cublasFillMode_t uplo

static cusolverStatus_t check_found(const char *call, const void *found)
{
	NEED_ON_HOST(found);
	return CUSOLVER_STATUS_SUCCESS;
}

#define CALLS(t, name, T, R)                                                                       \
	cusolverStatus_t cusolverDn##name##evd_bufferSize(HANDLE, MODES, int n, const T *a,        \
							  int lda, const R *w, int *lwork)         \
	{                                                                                          \
		return GIVE_LWORK(n >= 0);                                                         \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##evd(HANDLE, MODES, int n, T *a, int lda, R *w, T *work, \
					       int lwork, int *info)                               \
	{                                                                                          \
		return SUBMIT(syevd, MATRIX(TYPE_##t));                                            \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##evdx_bufferSize(HANDLE, RANGE_MODES, int n, const T *a, \
							   int lda, R vl, R vu, int il, int iu,    \
							   int *found, const R *w, int *lwork)     \
	{                                                                                          \
		return GIVE_LWORK(n >= 0);                                                         \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##evdx(HANDLE, RANGE_MODES, int n, T *a, int lda, R vl,   \
						R vu, int il, int iu, int *found, R *w, T *work,   \
						int lwork, int *info)                              \
	{                                                                                          \
		TRY(check_found(__func__, found));                                                 \
		return SUBMIT(syevdx, MATRIX(TYPE_##t), RANGE(vl, vu));                            \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##evj_bufferSize(HANDLE, MODES, int n, const T *a,        \
							  int lda, const R *w, int *lwork,         \
							  syevjInfo_t params)                      \
	{                                                                                          \
		return GIVE_LWORK(n >= 0);                                                         \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##evj(HANDLE, MODES, int n, T *a, int lda, R *w, T *work, \
					       int lwork, int *info, syevjInfo_t params)           \
	{                                                                                          \
		return use_jacobi(__func__, params, false) ?: SUBMIT(syevj, MATRIX(TYPE_##t));     \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##evjBatched_bufferSize(HANDLE, MODES, int n, const T *a, \
								 int lda, const R *w, int *lwork,  \
								 syevjInfo_t params, int batch)    \
	{                                                                                          \
		return GIVE_LWORK(n >= 0 && batch >= 0);                                           \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##evjBatched(HANDLE, MODES, int n, T *a, int lda, R *w,   \
						      T *work, int lwork, int *info,               \
						      syevjInfo_t params, int batch)               \
	{                                                                                          \
		TRY(use_jacobi(__func__, params, true));                                           \
		return SUBMIT(syevj, MATRIX(TYPE_##t), BATCH);                                     \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##gvd_bufferSize(HANDLE, cusolverEigType_t itype, MODES,  \
							  int n, const T *a, int lda, const T *b,  \
							  int ldb, const R *w, int *lwork)         \
	{                                                                                          \
		return GIVE_LWORK(n >= 0 && uplo <= CUBLAS_FILL_MODE_UPPER);                       \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##gvd(HANDLE, cusolverEigType_t itype, MODES, int n,      \
					       T *a, int lda, T *b, int ldb, R *w, T *work,        \
					       int lwork, int *info)                               \
	{                                                                                          \
		return SUBMIT(sygvd, MATRIX(TYPE_##t), PAIR);                                      \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##gvj_bufferSize(HANDLE, cusolverEigType_t itype, MODES,  \
							  int n, const T *a, int lda, const T *b,  \
							  int ldb, const R *w, int *lwork,         \
							  syevjInfo_t params)                      \
	{                                                                                          \
		return GIVE_LWORK(n >= 0 && uplo <= CUBLAS_FILL_MODE_UPPER);                       \
	}                                                                                          \
	cusolverStatus_t cusolverDn##name##gvj(HANDLE, cusolverEigType_t itype, MODES, int n,      \
					       T *a, int lda, T *b, int ldb, R *w, T *work,        \
					       int lwork, int *info, syevjInfo_t params)           \
	{                                                                                          \
		TRY(use_jacobi(__func__, params, false));                                          \
		return SUBMIT(sygvj, MATRIX(TYPE_##t), PAIR);                                      \
	}

CALLS(S, Ssy, float, float)
CALLS(D, Dsy, double, double)
CALLS(C, Che, cuComplex, float)
CALLS(Z, Zhe, cuDoubleComplex, double)

#define TYPES_AGREE \
	(is_solver_type(type_a) && type_w == vlib_type_real(type_a) && compute == type_a)
#define MATRIX_64 MATRIX(type_a), .has_mixed_types = !TYPES_AGREE

cusolverStatus_t cusolverDnXsyevd_bufferSize(HANDLE_64, MODES, int64_t n, cudaDataType type_a,
					     const void *a, int64_t lda, cudaDataType type_w,
					     const void *w, cudaDataType compute, SIZES)
{
	return GIVE_SIZES(TYPES_AGREE);
}

cusolverStatus_t cusolverDnXsyevd(HANDLE_64, MODES, int64_t n, cudaDataType type_a, void *a,
				  int64_t lda, cudaDataType type_w, void *w, cudaDataType compute,
				  WORK, int *info)
{
	return SUBMIT(syevd_64, MATRIX_64);
}

cusolverStatus_t cusolverDnXsyevBatched_bufferSize(HANDLE_64, MODES, int64_t n, cudaDataType type_a,
						   const void *a, int64_t lda, cudaDataType type_w,
						   const void *w, cudaDataType compute, SIZES,
						   int64_t batch)
{
	return GIVE_SIZES(TYPES_AGREE);
}

cusolverStatus_t cusolverDnXsyevBatched(HANDLE_64, MODES, int64_t n, cudaDataType type_a, void *a,
					int64_t lda, cudaDataType type_w, void *w,
					cudaDataType compute, WORK, int *info, int64_t batch)
{
	return SUBMIT(batch_64, MATRIX_64, BATCH);
}

cusolverStatus_t cusolverDnXsyevdx_bufferSize(HANDLE_64, RANGE_MODES, int64_t n,
					      cudaDataType type_a, const void *a, int64_t lda,
					      void *vl, void *vu, int64_t il, int64_t iu,
					      int64_t *found, cudaDataType type_w, const void *w,
					      cudaDataType compute, SIZES)
{
	return GIVE_SIZES(TYPES_AGREE);
}

cusolverStatus_t cusolverDnXsyevdx(HANDLE_64, RANGE_MODES, int64_t n, cudaDataType type_a, void *a,
				   int64_t lda, void *vl, void *vu, int64_t il, int64_t iu,
				   int64_t *found, cudaDataType type_w, void *w,
				   cudaDataType compute, WORK, int *info)
{
	struct vlib_scalar low = { 0 }, high = { 0 };

	if (range == CUSOLVER_EIG_RANGE_V && TYPES_AGREE &&
	    !(vlib_scalar_init(&low, __func__, "vl", vl, type_w, false) &&
	      vlib_scalar_init(&high, __func__, "vu", vu, type_w, false)))
		return CUSOLVER_STATUS_INVALID_VALUE;
	TRY(check_found(__func__, found));
	return SUBMIT(syevdx_64, MATRIX_64, RANGE(creal(low.value), creal(high.value)));
}
