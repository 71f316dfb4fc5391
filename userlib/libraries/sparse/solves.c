// SPDX-License-Identifier: MIT
/*
 * The generic triangular solves. As on a GPU, the analysis copies the matrix's values into the
 * caller's buffer, and a solve uses those until the caller updates them.
 */
#include <string.h>

#include "sparse.h"

/* What both kinds of descriptor hold */
struct analysis {
	bool is_done;
	/* Its values are the copy. */
	struct sparse a;
};

struct update {
	struct sparse a;
	const void *values;
};

struct solve {
	struct sparse a;
	struct dense b, c;
	cusparseOperation_t op_a;
	struct vlib_scalar alpha;
};

struct request {
	enum object_kind kind;
	cusparseOperation_t op_a, op_b;
	const void *alpha, *a, *b, *c;
	cudaDataType compute;
	unsigned int algorithm;
	void *descr;
};

static void run_update_all(struct vlib_op *op, const void *arguments)
{
	const struct update *u = arguments;
	const size_t size = vlib_type_size(u->a.type);

	if (u->a.nnz)
		memmove(map_values(op, "the buffer", VLIB_WRITE, &u->a),
			vlib_array(op, "A", VLIB_READ, u->values, size, u->a.nnz), size * u->a.nnz);
}

static void run_update_diagonal(struct vlib_op *op, const void *arguments)
{
	const struct update *u = arguments;
	const void *diagonal = vlib_array(op, "the diagonal", VLIB_READ, u->values,
					  vlib_type_size(u->a.type), u->a.rows);
	void *values = map_values(op, "the buffer", VLIB_UPDATE, &u->a);
	struct walk walk = start_walk(op, "A", &u->a);

	while (walk_on(&walk))
		if (walk.entry.row == walk.entry.col)
			store(u->a.type, values, walk.entry.at,
			      load(u->a.type, diagonal, walk.entry.row));
}

static void run_solve(struct vlib_op *op, const void *arguments)
{
	const struct solve *s = arguments;
	const struct panel x = read_panel(op, "the right-hand side", &s->b, false);

	solve_triangle(op, &s->a, s->op_a, &x);
	write_panel(op, "the result", &s->c, &x, vlib_scalar_value(op, "alpha", &s->alpha), 0);
}

/* The dense operands may still be missing before the solve itself. */
static cusparseStatus_t check_matrix(const char *call, cusparseHandle_t handle,
				     const struct request *r)
{
	const struct sparse *a = r->a;

	NEED_OBJECT(handle, HANDLE);
	REQUIRE(vlib_object_is(r->descr, r->kind) && vlib_object_is(a, SPARSE_MATRIX),
		"a descriptor is not valid");
	REQUIRE(r->alpha, "alpha is NULL");
	NEED_UP_TO(r->algorithm, CUSPARSE_SPSV_ALG_DEFAULT);
	NEED_UP_TO(r->op_b, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
	TRY(check_operation(call, r->op_a, a->type));
	REQUIRE(a->rows == a->cols, "the matrix is not square");
	SUPPORT(r->op_b != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, "B cannot be conjugated");
	SUPPORT(a->format == CUSPARSE_FORMAT_CSR || a->format == CUSPARSE_FORMAT_COO,
		"the format must be CSR or COO");
	SUPPORT(is_float_or_double(a->type) && a->batch == 1,
		"A must be one matrix of floats or doubles");
	if (r->kind == MATRIX_SOLVE) {
		REQUIRE(vlib_object_is(r->b, DENSE_MATRIX), "the descriptor of B is not valid");
		REQUIRE((r->op_b ? DENSE(r->b)->cols : DENSE(r->b)->rows) == a->rows,
			"the operands' sizes do not agree");
	}
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t size_buffer(const char *call, cusparseHandle_t handle,
				    const struct request *r, size_t *bytes)
{
	TRY(check_matrix(call, handle, r) ?: give_work_size(call, bytes));
	*bytes += SPARSE(r->a)->nnz * vlib_type_size(SPARSE(r->a)->type);
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t update_copy(const char *call, cusparseHandle_t handle,
				    const struct analysis *analysis, enum object_kind kind,
				    const void *values, unsigned int part)
{
	struct update u;

	NEED_OBJECT(handle, HANDLE);
	REQUIRE(vlib_object_is(analysis, kind), "the descriptor is not valid");
	NEED_UP_TO(part, CUSPARSE_SPSV_UPDATE_DIAGONAL);
	REQUIRE_OR(NOT_INITIALIZED, analysis->is_done, "the matrix has not been analysed");
	REQUIRE(values || !analysis->a.nnz, "the values are NULL");
	u = (struct update){ analysis->a, values };
	return LAUNCH(part ? run_update_diagonal : run_update_all, u, (double)(u.a.nnz + u.a.rows));
}

static cusparseStatus_t analyse(const char *call, cusparseHandle_t handle, const struct request *r,
				void *work)
{
	struct analysis *analysis = r->descr;

	TRY(check_matrix(call, handle, r));
	*analysis = (struct analysis){ .is_done = true, .a = *SPARSE(r->a) };
	analysis->a.values = (void *)(((uintptr_t)work + WORK_BYTES - 1) / WORK_BYTES * WORK_BYTES);
	return update_copy(call, handle, analysis, r->kind, SPARSE(r->a)->values,
			   CUSPARSE_SPSV_UPDATE_GENERAL);
}

static cusparseStatus_t solve(const char *call, cusparseHandle_t handle, const struct request *r)
{
	const enum object_kind dense = r->kind == VECTOR_SOLVE ? DENSE_VECTOR : DENSE_MATRIX;
	const struct analysis *analysis = r->descr;
	struct solve s;

	TRY(check_matrix(call, handle, r));
	REQUIRE(vlib_object_is(r->b, dense) && vlib_object_is(r->c, dense),
		"a descriptor is not valid");
	REQUIRE_OR(NOT_INITIALIZED, analysis->is_done, "the matrix has not been analysed");
	s = (struct solve){ analysis->a, r->op_b ? transposed(*DENSE(r->b)) : *DENSE(r->b),
			    *DENSE(r->c), r->op_a };
	REQUIRE(s.b.rows == s.a.rows && s.c.rows == s.a.rows && s.b.cols == s.c.cols,
		"the operands' sizes do not agree");
	SUPPORT(s.b.type == s.a.type && s.c.type == s.a.type && r->compute == s.a.type,
		"the types do not agree");
	SUPPORT(s.b.batch == 1 && s.c.batch == 1, "an operand is a batch");
	TRY(take_scalar(call, handle, &s.alpha, "alpha", r->alpha, r->compute));
	return LAUNCH(run_solve, s, (double)(s.a.nnz + s.a.rows) * (double)s.c.cols);
}

#define PARAMETERS(name, operands)                                    \
	cusparseHandle_t handle, LIST operands, cudaDataType compute, \
		cusparse##name##Alg_t algorithm, cusparse##name##Descr_t descr
#define REQUEST(...) (&(struct request){ __VA_ARGS__, compute, algorithm, descr })

#define SOLVE(name, kind, operands, ...)                                                        \
	cusparseStatus_t cusparse##name##_createDescr(cusparse##name##Descr_t *descr)           \
	{                                                                                       \
		return create_object(__func__, descr, kind, NULL, sizeof(struct analysis));     \
	}                                                                                       \
	cusparseStatus_t cusparse##name##_destroyDescr(cusparse##name##Descr_t descr)           \
	{                                                                                       \
		return destroy_object(__func__, descr, kind);                                   \
	}                                                                                       \
	cusparseStatus_t cusparse##name##_bufferSize(PARAMETERS(name, operands), size_t *bytes) \
	{                                                                                       \
		return size_buffer(__func__, handle, REQUEST(kind, __VA_ARGS__), bytes);        \
	}                                                                                       \
	cusparseStatus_t cusparse##name##_analysis(PARAMETERS(name, operands), void *work)      \
	{                                                                                       \
		return analyse(__func__, handle, REQUEST(kind, __VA_ARGS__), work);             \
	}                                                                                       \
	cusparseStatus_t cusparse##name##_solve(PARAMETERS(name, operands))                     \
	{                                                                                       \
		return solve(__func__, handle, REQUEST(kind, __VA_ARGS__));                     \
	}                                                                                       \
	cusparseStatus_t cusparse##name##_updateMatrix(cusparseHandle_t handle,                 \
						       cusparse##name##Descr_t descr,           \
						       void *values,                            \
						       cusparse##name##Update_t part)           \
	{                                                                                       \
		return update_copy(__func__, handle, (void *)descr, kind, values, part);        \
	}

SOLVE(SpSV, VECTOR_SOLVE,
      (cusparseOperation_t op_a, const void *alpha, cusparseConstSpMatDescr_t a,
       cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y),
      op_a, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, y)
SOLVE(SpSM, MATRIX_SOLVE,
      (cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha,
       cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, cusparseDnMatDescr_t c),
      op_a, op_b, alpha, a, b, c)
