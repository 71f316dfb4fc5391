// SPDX-License-Identifier: MIT
/* Between dense and sparse matrices, and the dropping of small entries. */
#include <string.h>

#include "sparse.h"

struct conversion {
	struct sparse s;
	struct dense d;
	/* Where a call that is waited for puts the number of entries */
	int64_t *count;
};

static void run_to_dense(struct vlib_op *op, const void *arguments)
{
	const struct conversion *c = arguments;
	const struct dense by_columns = c->d.order == CUSPARSE_ORDER_COL ? c->d : transposed(c->d);
	const void *from = map_values(op, "A", VLIB_READ, &c->s);
	void *to = map_dense(op, "B", VLIB_WRITE, &c->d);
	const size_t size = vlib_type_size(c->d.type);
	struct walk walk = start_walk(op, "A", &c->s);

	if (!to)
		return;
	for (int64_t j = 0; j < by_columns.cols; j++)
		memset(to + j * by_columns.ld * size, 0, by_columns.rows * size);
	while (walk_on(&walk))
		memmove(to + dense_at(&c->d, walk.entry.row, walk.entry.col) * size,
			from + walk.entry.at * size, size);
}

/* With no list in @entries, this only counts. */
static void find_nonzeros(const struct dense *a, const void *values, struct entries *entries,
			  int64_t room)
{
	for (int64_t i = 0; i < a->rows; i++) {
		for (int64_t j = 0; j < a->cols && entries->count < room; j++) {
			const double complex value = load(a->type, values, dense_at(a, i, j));

			if (value && entries->list)
				add_entry(entries, i, j, value);
			else if (value)
				entries->count++;
		}
	}
}

/* Grouped by rows or, as those of the transpose, by columns. */
static struct entries read_nonzeros(struct vlib_op *op, const struct dense *dense,
				    bool is_by_columns)
{
	const struct dense a = is_by_columns ? transposed(*dense) : *dense;
	const void *values = map_dense(op, "A", VLIB_READ, &a);
	struct entries counted = { 0 }, entries;

	find_nonzeros(&a, values, &counted, INT64_MAX);
	entries = make_entries(op, a.rows, a.cols, counted.count);
	find_nonzeros(&a, values, &entries, counted.count);
	group_entries(op, &entries);
	return entries;
}

static void run_to_sparse(struct vlib_op *op, const void *arguments)
{
	const struct conversion *c = arguments;
	const struct entries entries = read_nonzeros(op, &c->d, c->s.format == CUSPARSE_FORMAT_CSC);

	if (!c->count) {
		write_entries(op, &c->s, &entries, 0);
		return;
	}
	if (c->s.format != CUSPARSE_FORMAT_COO)
		write_offsets(op, &c->s, &entries);
	*c->count = entries.count;
}

static cusparseStatus_t take_conversion(const char *call, cusparseHandle_t handle,
					struct conversion *c, cusparseConstSpMatDescr_t sparse,
					cusparseConstDnMatDescr_t dense, unsigned int algorithm)
{
	NEED_OBJECT(handle, HANDLE);
	NEED_OBJECT(sparse, SPARSE_MATRIX);
	NEED_OBJECT(dense, DENSE_MATRIX);
	NEED_UP_TO(algorithm, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
	*c = (struct conversion){ *SPARSE(sparse), *DENSE(dense) };
	SUPPORT(c->s.format != CUSPARSE_FORMAT_BSR, "the format cannot be BSR");
	REQUIRE(c->s.rows == c->d.rows && c->s.cols == c->d.cols,
		"the matrices' sizes do not agree");
	SUPPORT(c->s.type == c->d.type, "the matrices' types do not agree");
	SUPPORT(c->s.batch == 1 && c->d.batch == 1, "an operand is a batch");
	return CUSPARSE_STATUS_SUCCESS;
}

static double area(const struct dense *a)
{
	return (double)a->rows * (double)a->cols;
}

cusparseStatus_t cusparseSparseToDense_bufferSize(cusparseHandle_t handle,
						  cusparseConstSpMatDescr_t a,
						  cusparseDnMatDescr_t b,
						  cusparseSparseToDenseAlg_t algorithm,
						  size_t *bytes)
{
	struct conversion c;

	TRY(take_conversion(__func__, handle, &c, a, b, algorithm));
	return give_work_size(__func__, bytes);
}

cusparseStatus_t cusparseSparseToDense(cusparseHandle_t handle, cusparseConstSpMatDescr_t a,
				       cusparseDnMatDescr_t b, cusparseSparseToDenseAlg_t algorithm,
				       void *work)
{
	const char *call = __func__;
	struct conversion c;

	TRY(take_conversion(call, handle, &c, a, b, algorithm));
	return LAUNCH(run_to_dense, c, area(&c.d));
}

cusparseStatus_t cusparseDenseToSparse_bufferSize(cusparseHandle_t handle,
						  cusparseConstDnMatDescr_t a,
						  cusparseSpMatDescr_t b,
						  cusparseDenseToSparseAlg_t algorithm,
						  size_t *bytes)
{
	struct conversion c;

	TRY(take_conversion(__func__, handle, &c, b, a, algorithm));
	return give_work_size(__func__, bytes);
}

cusparseStatus_t cusparseDenseToSparse_analysis(cusparseHandle_t handle,
						cusparseConstDnMatDescr_t a, cusparseSpMatDescr_t b,
						cusparseDenseToSparseAlg_t algorithm, void *work)
{
	const char *call = __func__;
	struct conversion c;

	TRY(take_conversion(call, handle, &c, b, a, algorithm));
	c.count = &SPARSE(b)->nnz;
	return LAUNCH(run_to_sparse, c, VLIB_WAIT);
}

cusparseStatus_t cusparseDenseToSparse_convert(cusparseHandle_t handle, cusparseConstDnMatDescr_t a,
					       cusparseSpMatDescr_t b,
					       cusparseDenseToSparseAlg_t algorithm, void *work)
{
	const char *call = __func__;
	struct conversion c;

	TRY(take_conversion(call, handle, &c, b, a, algorithm));
	return LAUNCH(run_to_sparse, c, area(&c.d));
}

/* The older calls, which take either @dense or @a. */
struct selection {
	struct dense dense;
	cusparseDirection_t direction;
	struct sparse a, c;
	double tolerance;
	int *counts;
	struct answer nnz;
};

static void give_counts(struct vlib_op *op, const struct selection *s,
			const struct entries *entries)
{
	int *counts = vlib_array(op, "the counts", VLIB_WRITE, s->counts, sizeof(int),
				 entries->rows);

	for (int64_t row = 0; row < entries->rows; row++)
		counts[row] = (int)(entries->starts[row + 1] - entries->starts[row]);
	give_answer(op, &s->nnz, CUDA_R_32I, (double)entries->count);
}

static void run_count_nonzeros(struct vlib_op *op, const void *arguments)
{
	const struct selection *s = arguments;
	const struct entries entries = read_nonzeros(op, &s->dense, s->direction);

	give_counts(op, s, &entries);
}

/* A NaN is not large. */
static struct entries read_large(struct vlib_op *op, const struct sparse *a, double tolerance)
{
	struct entries entries = read_entries(op, "A", a);
	const int64_t count = entries.count;

	entries.count = 0;
	for (int64_t i = 0; i < count; i++)
		if (cabs(entries.values[entries.list[i].at]) > tolerance)
			entries.list[entries.count++] = entries.list[i];
	group_entries(op, &entries);
	return entries;
}

static void run_count_large(struct vlib_op *op, const void *arguments)
{
	const struct selection *s = arguments;
	struct sparse a = s->a;
	struct entries entries;

	/* The call does not say how many entries there are. */
	if (a.rows)
		a.nnz = vlib_index(op, "A", get_index(&a, map_offsets(op, VLIB_READ, &a), a.rows),
				   INT32_MAX);
	entries = read_large(op, &a, s->tolerance);
	give_counts(op, s, &entries);
}

static void run_keep_large(struct vlib_op *op, const void *arguments)
{
	const struct selection *s = arguments;
	const struct entries entries = read_large(op, &s->a, s->tolerance);

	write_entries(op, &s->c, &entries, 0);
}

static cusparseStatus_t count_nonzeros(const char *call, cusparseHandle_t handle,
				       struct selection s, cusparseMatDescr_t descr, int *nnz)
{
	NEED_OLD_HANDLE(handle);
	TRY(take_description(call, &s.a, descr));
	NEED_UP_TO(s.direction, CUSPARSE_DIRECTION_COLUMN);
	REQUIRE(s.dense.rows >= 0 && s.dense.cols >= 0, "a size is negative");
	REQUIRE(s.dense.ld >= s.dense.rows, "the leading dimension is too small");
	TRY(take_answer(call, handle, &s.nnz, nnz));
	return LAUNCH(run_count_nonzeros, s, work_for(&s.nnz, area(&s.dense)));
}

static cusparseStatus_t take_large(const char *call, cusparseHandle_t handle, struct selection *s,
				   cusparseMatDescr_t descr, const void *tolerance)
{
	NEED_OLD_HANDLE(handle);
	TRY(take_description(call, &s->a, descr));
	s->c.base = s->a.base;
	s->tolerance = creal(vlib_load(s->a.type, tolerance));
	NEED_SIZE(s->tolerance);
	return CUSPARSE_STATUS_SUCCESS;
}

#define SELECTIONS(t, T)                                                                          \
	cusparseStatus_t cusparse##t##nnz(cusparseHandle_t handle, cusparseDirection_t direction, \
					  int m, int n, cusparseMatDescr_t descr, const T *a,     \
					  int lda, int *counts, int *nnz)                         \
	{                                                                                         \
		const struct selection s = { .dense = column_matrix(m, n, lda, TYPE_##t, a),      \
					     .direction = direction,                              \
					     .counts = counts };                                  \
                                                                                                  \
		return count_nonzeros(__func__, handle, s, descr, nnz);                           \
	}                                                                                         \
	cusparseStatus_t cusparse##t##nnz_compress(cusparseHandle_t handle, int m,                \
						   cusparseMatDescr_t descr, const T *values,     \
						   const int *offsets, int *counts, int *nnz,     \
						   T tolerance)                                   \
	{                                                                                         \
		struct selection s = { .a = csr_matrix(m, 1, 0, TYPE_##t, values, offsets, NULL), \
				       .counts = counts };                                        \
		const char *call = __func__;                                                      \
                                                                                                  \
		s.a.has_only_rows = true;                                                         \
		TRY(take_large(call, handle, &s, descr, &tolerance));                             \
		TRY(take_answer(call, handle, &s.nnz, nnz));                                      \
		return LAUNCH(run_count_large, s, work_for(&s.nnz, m));                           \
	}                                                                                         \
	cusparseStatus_t cusparse##t##csr2csr_compress(                                           \
		cusparseHandle_t handle, int m, int n, cusparseMatDescr_t descr, const T *values, \
		const int *columns, const int *offsets, int nnz, const int *counts, T *values_c,  \
		int *columns_c, int *offsets_c, T tolerance)                                      \
	{                                                                                         \
		struct selection s = {                                                            \
			.a = csr_matrix(m, n, n ? nnz : 0, TYPE_##t, values, offsets, columns),   \
			.c = csr_matrix(m, n, nnz, TYPE_##t, values_c, offsets_c, columns_c)      \
		};                                                                                \
		const char *call = __func__;                                                      \
                                                                                                  \
		TRY(take_large(call, handle, &s, descr, &tolerance));                             \
		return LAUNCH(run_keep_large, s, (double)m + nnz);                                \
	}

__VGPU_SPARSE_TYPES(SELECTIONS)
