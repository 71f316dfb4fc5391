// SPDX-License-Identifier: MIT
/*
 * The older calls that report zero pivots: incomplete factorisations, and solves with BSR matrices.
 * Each waits for its operation, which leaves the pivot in the caller's info.
 */
#include "sparse.h"

/* What each kind of info holds */
struct pivots {
	bool is_analysed;
	/* The row of blocks, counted from the matrix's base, or -1 */
	int position;
	bool has_boost;
	struct vlib_scalar tolerance, boost;
};

struct step {
	struct sparse a;
	struct pivots *info;
	struct dense b, x;
	cusparseOperation_t op_a;
	struct vlib_scalar alpha;
};

static void keep_pivot(const struct step *s, int64_t row)
{
	s->info->position = row < 0 ? -1 : (int)(row / s->a.block + s->a.base);
}

static void run_analysis(struct vlib_op *op, const void *arguments)
{
	const struct step *s = arguments;
	const int64_t row = find_missing_diagonal(op, &s->a);
	const bool is_unit = s->a.format == CUSPARSE_FORMAT_BSR &&
			     s->a.diagonal == CUSPARSE_DIAG_TYPE_UNIT;

	keep_pivot(s, is_unit ? -1 : row);
	s->info->is_analysed = true;
}

static void run_csrilu02(struct vlib_op *op, const void *arguments)
{
	const struct step *s = arguments;
	struct boost boost = { .is_on = s->info->has_boost };

	if (boost.is_on) {
		boost.tolerance =
			creal(vlib_scalar_value(op, "the tolerance", &s->info->tolerance));
		boost.value = vlib_scalar_value(op, "the boost", &s->info->boost);
	}
	keep_pivot(s, factor_lu(op, &s->a, &boost));
}

static void run_csric02(struct vlib_op *op, const void *arguments)
{
	const struct step *s = arguments;

	keep_pivot(s, factor_cholesky(op, &s->a));
}

static void run_solve(struct vlib_op *op, const void *arguments)
{
	const struct step *s = arguments;
	const struct panel x = read_panel(op, "the right-hand side", &s->b, false);

	keep_pivot(s, solve_triangle(op, &s->a, s->op_a, &x));
	write_panel(op, "the result", &s->x, &x, vlib_scalar_value(op, "alpha", &s->alpha), 0);
}

static cusparseStatus_t check_step(const char *call, const struct step *s)
{
	REQUIRE(s->a.rows && s->a.nnz, "the matrix is empty");
	REQUIRE(vlib_object_is(s->info, PIVOTS), "the info is not valid");
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t take_factor(const char *call, cusparseHandle_t handle, struct step *s,
				    cusparseMatDescr_t descr)
{
	NEED_OLD_HANDLE(handle);
	return take_description(call, &s->a, descr) ?: check_step(call, s);
}

static cusparseStatus_t take_solve(const char *call, cusparseHandle_t handle, struct step *s,
				   cusparseMatDescr_t descr, cusparseDirection_t direction,
				   int block)
{
	NEED_OLD_HANDLE(handle);
	NEED_UP_TO(s->op_a, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
	return take_blocks(call, &s->a, descr, direction, block) ?: check_step(call, s);
}

static cusparseStatus_t give_size(const char *call, int *bytes)
{
	NEED_ON_HOST(bytes);
	*bytes = WORK_BYTES;
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t run_step(const char *call, cusparseHandle_t handle, vlib_run_t run,
				 const struct step *s, cusparseSolvePolicy_t policy,
				 const void *work)
{
	NEED_UP_TO(policy, CUSPARSE_SOLVE_POLICY_USE_LEVEL);
	NEED(work);
	REQUIRE(run == run_analysis || s->info->is_analysed, "the matrix has not been analysed");
	return LAUNCH(run, *s, VLIB_WAIT);
}

/* With @op_b, both B and X are stored as their transposes. */
static cusparseStatus_t take_sides(const char *call, cusparseHandle_t handle, struct step *s,
				   const void *alpha, cusparseOperation_t op_b, int n,
				   const void *b, int64_t ldb, void *x, int64_t ldx)
{
	const int64_t m = s->a.rows * s->a.block, rows = op_b ? n : m, cols = op_b ? m : n;

	NEED_UP_TO(op_b, CUSPARSE_OPERATION_TRANSPOSE);
	NEED_SIZE(n);
	REQUIRE(ldb >= rows && ldx >= rows, "a leading dimension is too small");
	s->b = column_matrix(rows, cols, ldb, s->a.type, b);
	s->x = column_matrix(rows, cols, ldx, s->a.type, x);
	if (op_b) {
		s->b = transposed(s->b);
		s->x = transposed(s->x);
	}
	return take_scalar(call, handle, &s->alpha, "alpha", alpha, s->a.type);
}

static cusparseStatus_t set_boost(const char *call, cusparseHandle_t handle, struct pivots *info,
				  int enable, const double *tolerance, const void *boost,
				  cudaDataType type)
{
	NEED_OLD_HANDLE(handle);
	NEED_OBJECT(info, PIVOTS);
	if (enable) {
		TRY(take_scalar(call, handle, &info->tolerance, "the tolerance", tolerance,
				CUDA_R_64F));
		TRY(take_scalar(call, handle, &info->boost, "the boost", boost, type));
	}
	info->has_boost = enable;
	return CUSPARSE_STATUS_SUCCESS;
}

struct report {
	struct answer answer;
	int position;
};

static void run_report(struct vlib_op *op, const void *arguments)
{
	const struct report *r = arguments;

	give_answer(op, &r->answer, CUDA_R_32I, r->position);
}

static cusparseStatus_t report_pivot(const char *call, cusparseHandle_t handle,
				     const struct pivots *info, int *position)
{
	struct report r;

	NEED_OLD_HANDLE(handle);
	NEED_OBJECT(info, PIVOTS);
	REQUIRE(info->is_analysed, "the matrix has not been analysed");
	r.position = info->position;
	TRY(take_answer(call, handle, &r.answer, position) ?: LAUNCH(run_report, r, VLIB_WAIT));
	return r.position < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT;
}

#define INFO(Name, name)                                                                         \
	cusparseStatus_t cusparseCreate##Name##Info(name##Info_t *info)                          \
	{                                                                                        \
		return create_object(__func__, info, PIVOTS, NULL, sizeof(struct pivots));       \
	}                                                                                        \
	cusparseStatus_t cusparseDestroy##Name##Info(name##Info_t info)                          \
	{                                                                                        \
		return destroy_object(__func__, info, PIVOTS);                                   \
	}                                                                                        \
	cusparseStatus_t cusparseX##name##_zeroPivot(cusparseHandle_t handle, name##Info_t info, \
						     int *position)                              \
	{                                                                                        \
		return report_pivot(__func__, handle, (void *)info, position);                   \
	}

INFO(Csrilu02, csrilu02)
INFO(Csric02, csric02)
INFO(Bsrsv2, bsrsv2)
INFO(Bsrsm2, bsrsm2)

/* These use the arguments of the call. */
#define MATRIX(V) cusparseMatDescr_t descr, V *values, const int *offsets, const int *columns
#define STEP(t, m, nnz, ...)                                              \
	{ .a = csr_matrix(m, m, nnz, TYPE_##t, values, offsets, columns), \
	  .info = (void *)info,                                           \
	  __VA_ARGS__ }
#define TAKE_FACTOR take_factor(__func__, handle, &s, descr)
#define TAKE_SOLVE take_solve(__func__, handle, &s, descr, direction, block)
#define RUN(run) run_step(__func__, handle, run, &s, policy, work)

#define FACTOR(t, T, name)                                                                        \
	cusparseStatus_t cusparse##t##name##_bufferSize(cusparseHandle_t handle, int m, int nnz,  \
							MATRIX(T), name##Info_t info, int *bytes) \
	{                                                                                         \
		struct step s = STEP(t, m, nnz);                                                  \
                                                                                                  \
		return TAKE_FACTOR ?: give_size(__func__, bytes);                                 \
	}                                                                                         \
	cusparseStatus_t cusparse##t##name##_analysis(cusparseHandle_t handle, int m, int nnz,    \
						      MATRIX(const T), name##Info_t info,         \
						      cusparseSolvePolicy_t policy, void *work)   \
	{                                                                                         \
		struct step s = STEP(t, m, nnz);                                                  \
                                                                                                  \
		return TAKE_FACTOR ?: RUN(run_analysis);                                          \
	}                                                                                         \
	cusparseStatus_t cusparse##t##name(cusparseHandle_t handle, int m, int nnz, MATRIX(T),    \
					   name##Info_t info, cusparseSolvePolicy_t policy,       \
					   void *work)                                            \
	{                                                                                         \
		struct step s = STEP(t, m, nnz);                                                  \
                                                                                                  \
		return TAKE_FACTOR ?: RUN(run_##name);                                            \
	}

#define SHAPE_bsrsv2                                                                              \
	cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t op_a, int mb, \
		int nnzb
#define SHAPE_bsrsm2                                                                      \
	cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t op_a, \
		cusparseOperation_t op_b, int mb, int n, int nnzb

#define BEFORE_SOLVE(t, T, name)                                                                \
	cusparseStatus_t cusparse##t##name##_bufferSize(SHAPE_##name, MATRIX(T), int block,     \
							name##Info_t info, int *bytes)          \
	{                                                                                       \
		struct step s = STEP(t, mb, nnzb);                                              \
                                                                                                \
		TRY(take_solve(__func__, handle, &s, descr, CUSPARSE_DIRECTION_ROW, block));    \
		return give_size(__func__, bytes);                                              \
	}                                                                                       \
	cusparseStatus_t cusparse##t##name##_analysis(SHAPE_##name, MATRIX(const T), int block, \
						      name##Info_t info,                        \
						      cusparseSolvePolicy_t policy, void *work) \
	{                                                                                       \
		struct step s = STEP(t, mb, nnzb, .op_a = op_a);                                \
                                                                                                \
		return TAKE_SOLVE ?: RUN(run_analysis);                                         \
	}

#define CALLS(t, T)                                                                                \
	FACTOR(t, T, csrilu02)                                                                     \
	FACTOR(t, T, csric02)                                                                      \
	BEFORE_SOLVE(t, T, bsrsv2)                                                                 \
	BEFORE_SOLVE(t, T, bsrsm2)                                                                 \
	cusparseStatus_t cusparse##t##csrilu02_numericBoost(cusparseHandle_t handle,               \
							    csrilu02Info_t info, int enable,       \
							    double *tolerance, T *boost)           \
	{                                                                                          \
		return set_boost(__func__, handle, (void *)info, enable, tolerance, boost,         \
				 TYPE_##t);                                                        \
	}                                                                                          \
	cusparseStatus_t cusparse##t##bsrsv2_solve(SHAPE_bsrsv2, const T *alpha, MATRIX(const T),  \
						   int block, bsrsv2Info_t info, const T *b, T *x, \
						   cusparseSolvePolicy_t policy, void *work)       \
	{                                                                                          \
		struct step s = STEP(t, mb, nnzb, .op_a = op_a);                                   \
		const int64_t m = (int64_t)mb * block;                                             \
                                                                                                   \
		TRY(TAKE_SOLVE);                                                                   \
		TRY(take_sides(__func__, handle, &s, alpha, 0, 1, b, m, x, m));                    \
		return RUN(run_solve);                                                             \
	}                                                                                          \
	cusparseStatus_t cusparse##t##bsrsm2_solve(SHAPE_bsrsm2, const T *alpha, MATRIX(const T),  \
						   int block, bsrsm2Info_t info, const T *b,       \
						   int ldb, T *x, int ldx,                         \
						   cusparseSolvePolicy_t policy, void *work)       \
	{                                                                                          \
		struct step s = STEP(t, mb, nnzb, .op_a = op_a);                                   \
                                                                                                   \
		TRY(TAKE_SOLVE);                                                                   \
		TRY(take_sides(__func__, handle, &s, alpha, op_b, n, b, ldb, x, ldx));             \
		return RUN(run_solve);                                                             \
	}

__VGPU_SPARSE_TYPES(CALLS)
