// SPDX-License-Identifier: MIT
/*
 * LU, and LDL' for symmetric matrices that are not definite. LAPACK trusts pivots, so it only ever
 * sees copies of them.
 */
#include <cblas.h>

#include "dense.h"

static struct matrix map_pivots(struct vlib_op *op, const struct problem *p, unsigned int access,
				int count)
{
	return map_operand(op, "the pivots", access, p->has_wide_pivots ? CUDA_R_64I : CUDA_R_32I,
			   (struct operand){ p->pivots }, 0, count, 1);
}

void write_pivots(struct vlib_op *op, const struct problem *p, const int *pivots, int count)
{
	const struct matrix to = map_pivots(op, p, VLIB_WRITE, count);

	for (int i = 0; i < count; i++)
		vlib_store(to.type, element(&to, i, 0), pivots[i]);
}

/* A block of two by two, where @has_pairs allows one, has a negative pivot in both its rows. */
static int *read_pivots(struct vlib_op *op, const struct problem *p, bool has_pairs)
{
	const int n = (int)p->n;
	const struct matrix from = map_pivots(op, p, VLIB_READ, p->pivots ? n : 0);
	int *pivots = vlib_scratch(op, n, sizeof(*pivots));
	bool is_in_pair = false;

	for (int i = 0; i < n; i++) {
		const double pivot = from.data ? creal(value_at(&from, i, 0)) : i + 1;
		const bool is_paired = has_pairs && pivot < 0;

		if ((is_paired ? -pivot : pivot) < 1 || (is_paired ? -pivot : pivot) > n)
			vlib_fault(op, vgpuErrorIllegalAddress, "pivot %d is %.0f, with %d rows",
				   i + 1, pivot, n);
		if (is_in_pair ? !is_paired : is_paired && i == n - 1)
			vlib_fault(op, vgpuErrorIllegalAddress, "pivot %d leaves half a pair",
				   i + 1);
		is_in_pair = is_paired && !is_in_pair;
		pivots[i] = (int)pivot;
	}
	return pivots;
}

static struct matrix part(const struct matrix *a, int row, int col, int rows, int cols)
{
	return (struct matrix){ a->type, element(a, row, col), rows, cols, a->ld };
}

/* c -= a b */
static void subtract_product(const struct matrix *c, const struct matrix *a, const struct matrix *b)
{
#define GEMM(t, minus_one, one)                                                               \
	cblas_##t##gemm(CblasColMajor, CblasNoTrans, CblasNoTrans, c->rows, c->cols, a->cols, \
			minus_one, a->data, a->ld, b->data, b->ld, one, c->data, c->ld)
	if (c->type == CUDA_R_32F)
		GEMM(s, -1, 1);
	else if (c->type == CUDA_R_64F)
		GEMM(d, -1, 1);
	else if (c->type == CUDA_C_32F)
		GEMM(c, &(float complex){ -1 }, &(float complex){ 1 });
	else
		GEMM(z, &(double complex){ -1 }, &(double complex){ 1 });
#undef GEMM
}

static int factor_first_column(const struct matrix *a)
{
	const double complex pivot = vlib_load(a->type, a->data);

	for (int i = 1; pivot && i < a->rows; i++)
		vlib_store(a->type, element(a, i, 0), value_at(a, i, 0) / pivot);
	return !pivot;
}

/* LAPACK has no LU without pivoting. This is its recursive one, less the exchanges. */
static int factor_in_order(const struct matrix *a)
{
	const int half = (int)least(a->rows, a->cols) / 2, below = a->rows - half,
		  beside = a->cols - half;
	const struct matrix left = part(a, 0, 0, a->rows, half),
			    lower = part(a, half, 0, below, half);
	const struct matrix upper = part(a, 0, half, half, beside),
			    rest = part(a, half, half, below, beside);
	int first, second;

	if (!half)
		return factor_first_column(a);
	first = factor_in_order(&left);
	LAPACK(a->type, trtrs_work, 'L', 'N', 'U', half, beside, a->data, a->ld, upper.data, a->ld);
	subtract_product(&rest, &lower, &upper);
	second = factor_in_order(&rest);
	return first ?: second ? half + second : 0;
}

static const char *check_getrf(const struct problem *p)
{
	CHECK(m, p->m >= 0);
	CHECK(n, p->n >= 0);
	CHECK(lda, spans(p->a.ld, p->m));
	return NULL;
}

static int run_getrf(struct vlib_op *op, const struct problem *p, int64_t item)
{
	PUT_BACK const struct matrix a = map_operand(op, "A", FOR_LAPACK | VLIB_UPDATE, p->type,
						     p->a, 0, p->m, p->n);
	const int count = (int)least(p->m, p->n);
	int info, *pivots = vlib_scratch(op, count, sizeof(*pivots));

	if (!p->pivots)
		return count ? factor_in_order(&a) : 0;
	info = LAPACK(a.type, getrf_work, a.rows, a.cols, a.data, a.ld, pivots);
	write_pivots(op, p, pivots, count);
	return info;
}

static const char *check_square(const struct problem *p)
{
	CHECK(uplo, p->uplo <= CUBLAS_FILL_MODE_UPPER);
	CHECK(trans, p->trans <= CUBLAS_OP_C);
	CHECK(n, p->n >= 0);
	CHECK(nrhs, p->nrhs >= 0);
	CHECK(lda, spans(p->a.ld, p->n));
	CHECK(lwork, !p->lacks_work);
	return NULL;
}

static const char *check_solve(const struct problem *p)
{
	return check_square(p) ?: spans(p->b.ld, p->n) ? NULL : "ldb";
}

static int run_getrs(struct vlib_op *op, const struct problem *p, int64_t item)
{
	PUT_BACK const struct matrix a = map_operand(op, "A", FOR_LAPACK | VLIB_READ, p->type, p->a,
						     0, p->n, p->n);
	PUT_BACK const struct matrix b = map_operand(op, "B", FOR_LAPACK | VLIB_UPDATE, p->type,
						     p->b, 0, p->n, p->nrhs);
	const int *pivots = read_pivots(op, p, false);

	return LAPACK(a.type, getrs_work, "NTC"[p->trans], a.rows, b.cols, a.data, a.ld, pivots,
		      b.data, b.ld);
}

static int run_sytrf(struct vlib_op *op, const struct problem *p, int64_t item)
{
	PUT_BACK const struct matrix a = map_operand(op, "A",
						     FOR_LAPACK | VLIB_UPDATE | triangle_of(p),
						     p->type, p->a, 0, p->n, p->n);
	int info, lwork, *pivots = vlib_scratch(op, p->n, sizeof(*pivots));
	void *work = block_work(op, p->type, p->n, &lwork);

	info = LAPACK(a.type, sytrf_work, uplo_letter(p), a.rows, a.data, a.ld, pivots, work,
		      lwork);
	write_pivots(op, p, pivots, a.rows);
	return info;
}

static int run_sytrs(struct vlib_op *op, const struct problem *p, int64_t item)
{
	PUT_BACK const struct matrix a = map_operand(op, "A",
						     FOR_LAPACK | VLIB_READ | triangle_of(p),
						     p->type, p->a, 0, p->n, p->n);
	PUT_BACK const struct matrix b = map_operand(op, "B", FOR_LAPACK | VLIB_UPDATE, p->type,
						     p->b, 0, p->n, p->nrhs);
	const int *pivots = read_pivots(op, p, true);

	return LAPACK(a.type, sytrs_work, uplo_letter(p), a.rows, b.cols, a.data, a.ld, pivots,
		      b.data, b.ld);
}

static const struct routine getrf = { "m n A lda", check_getrf, run_getrf };
static const struct routine getrs = { "", check_solve, run_getrs };
static const struct routine sytrf = { "uplo n A lda pivots work lwork", check_square, run_sytrf };
static const struct routine sytrs = { "uplo n nrhs type A lda pivots type B ldb", check_solve,
				      run_sytrs };

#define FACTORS(of)                                              \
	.type = (of), .n = n, .a = { a, lda }, .pivots = pivots, \
	.has_wide_pivots = sizeof(*pivots) == sizeof(int64_t), .info = info
#define SIDES .nrhs = nrhs, .b = { b, ldb }

static cusolverStatus_t check_pivoting(const char *call, int n, const int *pivots)
{
	SUPPORT(pivots || n <= 0, "a symmetric factorisation without pivots is not implemented");
	return CUSOLVER_STATUS_SUCCESS;
}

#define CALLS(t, T, R)                                                                             \
	cusolverStatus_t cusolverDn##t##getrf_bufferSize(HANDLE, int m, int n, T *a, int lda,      \
							 int *lwork)                               \
	{                                                                                          \
		return GIVE_LWORK(true);                                                           \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##getrf(HANDLE, int m, int n, T *a, int lda, T *work,        \
					      int *pivots, int *info)                              \
	{                                                                                          \
		return SUBMIT(getrf, FACTORS(TYPE_##t), .m = m);                                   \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##getrs(HANDLE, cublasOperation_t trans, int n, int nrhs,    \
					      const T *a, int lda, const int *pivots, T *b,        \
					      int ldb, int *info)                                  \
	{                                                                                          \
		return SUBMIT(getrs, FACTORS(TYPE_##t), SIDES, .trans = trans);                    \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##sytrf_bufferSize(HANDLE, int n, T *a, int lda, int *lwork) \
	{                                                                                          \
		return GIVE_LWORK(true);                                                           \
	}                                                                                          \
	cusolverStatus_t cusolverDn##t##sytrf(HANDLE, cublasFillMode_t uplo, int n, T *a, int lda, \
					      int *pivots, T *work, int lwork, int *info)          \
	{                                                                                          \
		TRY(check_pivoting(__func__, n, pivots));                                          \
		return SUBMIT(sytrf, FACTORS(TYPE_##t), .uplo = uplo, .lacks_work = lwork <= 0);   \
	}

__VGPU_SOLVER_TYPES(CALLS)

cusolverStatus_t cusolverDnXgetrf_bufferSize(HANDLE_64, int64_t m, int64_t n, cudaDataType type_a,
					     const void *a, int64_t lda, cudaDataType compute,
					     SIZES)
{
	return GIVE_SIZES(true);
}

cusolverStatus_t cusolverDnXgetrf(HANDLE_64, int64_t m, int64_t n, cudaDataType type_a, void *a,
				  int64_t lda, int64_t *pivots, cudaDataType compute, WORK,
				  int *info)
{
	return SUBMIT(getrf, FACTORS(type_a), .m = m);
}

cusolverStatus_t cusolverDnXgetrs(HANDLE_64, cublasOperation_t trans, int64_t n, int64_t nrhs,
				  cudaDataType type_a, const void *a, int64_t lda,
				  const int64_t *pivots, cudaDataType type_b, void *b, int64_t ldb,
				  int *info)
{
	return SUBMIT(getrs, FACTORS(type_a), SIDES, .trans = trans,
		      .has_mixed_types = type_b != type_a);
}

cusolverStatus_t cusolverDnXsytrs_bufferSize(HANDLE, cublasFillMode_t uplo, int64_t n, int64_t nrhs,
					     cudaDataType type_a, const void *a, int64_t lda,
					     const int64_t *pivots, cudaDataType type_b, void *b,
					     int64_t ldb, SIZES)
{
	return GIVE_SIZES(true);
}

cusolverStatus_t cusolverDnXsytrs(HANDLE, cublasFillMode_t uplo, int64_t n, int64_t nrhs,
				  cudaDataType type_a, const void *a, int64_t lda,
				  const int64_t *pivots, cudaDataType type_b, void *b, int64_t ldb,
				  WORK, int *info)
{
	const char *call = __func__;

	REQUIRE_OR(MATRIX_TYPE_NOT_SUPPORTED, is_solver_type(type_a) && type_b == type_a,
		   "the operands' types are not valid, or do not go together");
	return SUBMIT(sytrs, FACTORS(type_a), SIDES, .uplo = uplo);
}
