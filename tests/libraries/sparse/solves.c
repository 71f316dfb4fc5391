// SPDX-License-Identifier: MIT
/* Triangular solves and incomplete factors. The matrices have both triangles; a solve uses one. */
#include "sample.h"

#define N 8
#define ALPHA(type) scalar(type, 2 - I)
#define POLICY CUSPARSE_SOLVE_POLICY_USE_LEVEL

static struct sparse make_triangle(struct sparse shape, cusparseFillMode_t fill,
				   cusparseDiagType_t diagonal)
{
	struct sparse a;

	shape.cols = shape.rows;
	shape.has_diagonal = true;
	a = make_sparse(shape);
	MUST(cusparseSpMatSetAttribute(a.descr, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof(fill)));
	MUST(cusparseSpMatSetAttribute(a.descr, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
				       sizeof(diagonal)));
	MUST(cusparseSetMatFillMode(a.old_descr, fill));
	MUST(cusparseSetMatDiagType(a.old_descr, diagonal));
	return a;
}

static void note_solution(int status, struct dense x, const char *label)
{
	if (status)
		note_number(status, "%s", label);
	else
		note_close(x.type, x.values, x.count, tolerance(x.type), "%s", label);
}

static void solve_vector(struct sparse a, cusparseOperation_t op, bool is_in_place)
{
	const struct dense x = make_vector(a.type, N), y = is_in_place ? x : make_vector(a.type, N);
	cusparseSpSVDescr_t descr;
	cusparseStatus_t status;

#define ARGUMENTS handle, op, ALPHA(a.type), a.descr, x.vector, y.vector, a.type, 0, descr
	MUST(cusparseSpSV_createDescr(&descr));
	status = cusparseSpSV_bufferSize(ARGUMENTS, &bytes);
	status = status ?: cusparseSpSV_analysis(ARGUMENTS, work);
	note_solution(status ?: cusparseSpSV_solve(ARGUMENTS), y, "SpSV");
	MUST(cusparseSpSV_destroyDescr(descr));
#undef ARGUMENTS
}

static void solve_matrix(struct sparse a, cusparseOperation_t op_a, cusparseOperation_t op_b,
			 cusparseOrder_t order)
{
	const struct dense b = make_matrix(a.type, op_b ? 3 : N, op_b ? N : 3, order, 1);
	const struct dense c = make_matrix(a.type, N, 3, order, 1);
	cusparseSpSMDescr_t descr;
	cusparseStatus_t status;

#define ARGUMENTS handle, op_a, op_b, ALPHA(a.type), a.descr, b.matrix, c.matrix, a.type, 0, descr
	MUST(cusparseSpSM_createDescr(&descr));
	status = cusparseSpSM_bufferSize(ARGUMENTS, &bytes);
	status = status ?: cusparseSpSM_analysis(ARGUMENTS, work);
	note_solution(status ?: cusparseSpSM_solve(ARGUMENTS), c, "SpSM");
	MUST(cusparseSpSM_destroyDescr(descr));
#undef ARGUMENTS
}

static void triangles(cudaDataType type)
{
	for (int i = 0; i < (type_is_complex(type) ? 12 : 8); i++) {
		const struct sparse shape = { .format = i % 3 ? CSR : COO,
					      .type = type,
					      .rows = N,
					      .base = i % 2,
					      .is_wide = i == 5 };
		const struct sparse a = make_triangle(shape, i % 2, i / 2 % 2);

		solve_vector(a, i / 4, i == 1);
		solve_matrix(a, i / 4, i % 3 == 1, i % 2 ? BY_ROWS : BY_COLUMNS);
	}
	solve_vector(make_triangle((struct sparse){ .format = CSC, .type = type, .rows = N }, 0, 0),
		     PLAIN, false);
	solve_matrix(make_triangle((struct sparse){ .format = CSC, .type = type, .rows = N }, 0, 0),
		     PLAIN, PLAIN, BY_ROWS);
	solve_matrix(make_triangle((struct sparse){ .type = type, .rows = N }, 0, 0), PLAIN,
		     ADJOINT, BY_ROWS);
}
TYPED_CASE(triangles)

static void replace_values(struct sparse a, float first)
{
	float values[N * N];

	for (int i = 0; i < N * N; i++)
		values[i] = first + (float)i;
	MUST(cudaMemcpy(a.values, values, sizeof(values), cudaMemcpyHostToDevice));
}

RECORDED_CASE(updates)
{
	const cudaDataType type = CUDA_R_32F;
	float *diagonal = to_device((float[N]){ 9, 8, 7, 6, 5, 4, 3, 2 }, sizeof(float[N]));
	cusparseSpSVDescr_t sv;
	cusparseSpSMDescr_t sm;
	struct dense x, y, b, c;
	struct sparse a;

	start_sparse();
	a = make_triangle((struct sparse){ .type = type, .rows = N }, 0, 0);
	x = make_vector(type, N);
	y = make_vector(type, N);
	b = make_matrix(type, N, 2, BY_COLUMNS, 1);
	c = make_matrix(type, N, 2, BY_COLUMNS, 1);
#define VECTOR handle, PLAIN, ALPHA(type), a.descr, x.vector, y.vector, type, 0, sv
#define MATRIX handle, PLAIN, PLAIN, ALPHA(type), a.descr, b.matrix, c.matrix, type, 0, sm
	MUST(cusparseSpSV_createDescr(&sv));
	MUST(cusparseSpSM_createDescr(&sm));
	MUST(cusparseSpSV_bufferSize(VECTOR, &bytes));
	MUST(cusparseSpSM_bufferSize(MATRIX, &bytes));
	note_solution(cusparseSpSV_solve(VECTOR), y, "SpSV before analysis");
	note_solution(cusparseSpSM_solve(MATRIX), c, "SpSM before analysis");
	MUST(cusparseSpSV_analysis(VECTOR, work));
	MUST(cusparseSpSM_analysis(MATRIX, (char *)work + WORK_BYTES / 2));
	replace_values(a, 1);
	note_solution(cusparseSpSV_solve(VECTOR), y, "SpSV, not told of new values");
	note_solution(cusparseSpSM_solve(MATRIX), c, "SpSM, not told of new values");
	MUST(cusparseSpSV_updateMatrix(handle, sv, a.values, CUSPARSE_SPSV_UPDATE_GENERAL));
	MUST(cusparseSpSM_updateMatrix(handle, sm, a.values, CUSPARSE_SPSM_UPDATE_GENERAL));
	note_solution(cusparseSpSV_solve(VECTOR), y, "SpSV, new values");
	note_solution(cusparseSpSM_solve(MATRIX), c, "SpSM, new values");
	MUST(cusparseSpSV_updateMatrix(handle, sv, diagonal, CUSPARSE_SPSV_UPDATE_DIAGONAL));
	MUST(cusparseSpSM_updateMatrix(handle, sm, diagonal, CUSPARSE_SPSM_UPDATE_DIAGONAL));
	note_solution(cusparseSpSV_solve(VECTOR), y, "SpSV, new diagonal");
	note_solution(cusparseSpSM_solve(MATRIX), c, "SpSM, new diagonal");
	note_exact(type, a.values, a.nnz, "the matrix");
}

#define BLOCKS(a) a.nnz, a.old_descr, a.values, a.offsets, a.indices, a.block

static void note_pivot(int status, const int *position, const char *label)
{
	note_number(status * 100 + *position, "%s status and pivot", label);
}

static void solve_blocks(struct sparse a, cusparseDirection_t direction, cusparseOperation_t op,
			 bool is_regular)
{
	const cudaDataType type = a.type;
	const int size = a.rows * a.block, op_b = op == TRANSPOSED;
	const struct dense f = make_vector(type, size), x = make_vector(type, size);
	const struct dense b = make_matrix(type, op_b ? 3 : size, op_b ? size : 3, BY_COLUMNS, 1);
	const struct dense c = make_matrix(type, op_b ? 3 : size, op_b ? size : 3, BY_COLUMNS, 1);
	int work_bytes, position;
	bsrsv2Info_t sv;
	bsrsm2Info_t sm;

	MUST(cusparseCreateBsrsv2Info(&sv));
	MUST(TYPED(type, bsrsv2_bufferSize, handle, direction, op, a.rows, BLOCKS(a), sv,
		   &work_bytes));
	MUST(TYPED(type, bsrsv2_analysis, handle, direction, op, a.rows, BLOCKS(a), sv, POLICY,
		   work));
	note_pivot(cusparseXbsrsv2_zeroPivot(handle, sv, &position), &position, "bsrsv2_analysis");
	MUST(TYPED(type, bsrsv2_solve, handle, direction, op, a.rows, a.nnz, ALPHA(type),
		   a.old_descr, a.values, a.offsets, a.indices, a.block, sv, f.values, x.values,
		   POLICY, work));
	note_pivot(cusparseXbsrsv2_zeroPivot(handle, sv, &position), &position, "bsrsv2");
	MUST(cusparseDestroyBsrsv2Info(sv));

	MUST(cusparseCreateBsrsm2Info(&sm));
	MUST(TYPED(type, bsrsm2_bufferSize, handle, direction, op, op_b, a.rows, 3, BLOCKS(a), sm,
		   &work_bytes));
	MUST(TYPED(type, bsrsm2_analysis, handle, direction, op, op_b, a.rows, 3, BLOCKS(a), sm,
		   POLICY, work));
	MUST(TYPED(type, bsrsm2_solve, handle, direction, op, op_b, a.rows, 3, a.nnz, ALPHA(type),
		   a.old_descr, a.values, a.offsets, a.indices, a.block, sm, b.values, b.ld,
		   c.values, c.ld, POLICY, work));
	note_pivot(cusparseXbsrsm2_zeroPivot(handle, sm, &position), &position, "bsrsm2");
	MUST(cusparseDestroyBsrsm2Info(sm));
	if (is_regular) {
		note_solution(0, x, "bsrsv2");
		note_solution(0, c, "bsrsm2");
	}
}

static void block_triangles(cudaDataType type)
{
	struct sparse shape = { .format = BSR, .type = type, .rows = 4, .cols = 4, .block = 3 }, a;

	for (int i = 0; i < 6; i++) {
		shape.base = i == 1;
		solve_blocks(make_triangle(shape, i % 2, i == 3), i / 3, i % 3, true);
	}
	/* A block of the diagonal that is missing, and then one that is zero */
	shape.base = 1;
	solve_blocks(make_sparse(shape), CUSPARSE_DIRECTION_ROW, PLAIN, false);
	a = make_triangle(shape, 0, 0);
	MUST(cudaMemset((char *)a.values + (a.value_count - 9) * type_size(type), 0,
			9 * type_size(type)));
	solve_blocks(a, CUSPARSE_DIRECTION_ROW, PLAIN, false);
}
TYPED_CASE(block_triangles)

#define MATRIX_OF(a) handle, a.rows, a.nnz, a.old_descr, a.values, a.offsets, a.indices

static void factor_lu(struct sparse a, double boost_below, bool is_regular)
{
	csrilu02Info_t info;
	int size, position;

	MUST(cusparseCreateCsrilu02Info(&info));
	MUST(TYPED(a.type, csrilu02_numericBoost, handle, info, boost_below > 0, &boost_below,
		   scalar(a.type, 50)));
	MUST(TYPED(a.type, csrilu02_bufferSize, MATRIX_OF(a), info, &size));
	MUST(TYPED(a.type, csrilu02_analysis, MATRIX_OF(a), info, POLICY, work));
	note_pivot(cusparseXcsrilu02_zeroPivot(handle, info, &position), &position,
		   "csrilu02_analysis");
	MUST(TYPED(a.type, csrilu02, MATRIX_OF(a), info, POLICY, work));
	note_pivot(cusparseXcsrilu02_zeroPivot(handle, info, &position), &position, "csrilu02");
	if (is_regular)
		note_close(a.type, a.values, a.nnz, tolerance(a.type), "csrilu02");
	MUST(cusparseDestroyCsrilu02Info(info));
}

static void factor_cholesky(struct sparse a, bool is_regular)
{
	csric02Info_t info;
	int size, position;

	MUST(cusparseCreateCsric02Info(&info));
	MUST(TYPED(a.type, csric02_bufferSize, MATRIX_OF(a), info, &size));
	MUST(TYPED(a.type, csric02_analysis, MATRIX_OF(a), info, POLICY, work));
	note_pivot(cusparseXcsric02_zeroPivot(handle, info, &position), &position,
		   "csric02_analysis");
	MUST(TYPED(a.type, csric02, MATRIX_OF(a), info, POLICY, work));
	note_pivot(cusparseXcsric02_zeroPivot(handle, info, &position), &position, "csric02");
	if (is_regular)
		note_close(a.type, a.values, a.nnz, tolerance(a.type), "csric02");
	MUST(cusparseDestroyCsric02Info(info));
}

static struct sparse with_first(struct sparse a, double value)
{
	MUST(cudaMemcpy(a.values, scalar(a.type, value), type_size(a.type),
			cudaMemcpyHostToDevice));
	return a;
}

static void incomplete(cudaDataType type)
{
	for (int base = 0; base < 2; base++) {
		const struct sparse shape = { .type = type, .rows = N, .cols = N, .base = base };

		factor_lu(make_triangle(shape, 0, 0), 0, true);
		factor_lu(make_triangle(shape, 0, 0), base ? 34.5 : 100, true);
		factor_lu(with_first(make_triangle(shape, 0, 0), 0), 0, false);
		factor_lu(make_sparse(shape), 0, false);
		factor_cholesky(make_triangle(shape, 0, 0), true);
		factor_cholesky(with_first(make_triangle(shape, 0, 0), -base), false);
		factor_cholesky(make_sparse(shape), false);
	}
}
TYPED_CASE(incomplete)
