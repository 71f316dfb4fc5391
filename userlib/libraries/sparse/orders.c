// SPDX-License-Identifier: MIT
/* Calls that put the same entries in another order or another sparse format. */
#include <string.h>

#include "sparse.h"

struct reordering {
	struct sparse from, to;
	bool has_values;
	int *permutation;
};

static cusparseStatus_t check_shape(const char *call, const struct sparse *a)
{
	REQUIRE(a->rows >= 0 && a->cols >= 0 && a->nnz >= 0, "a size is negative");
	NEED_UP_TO(a->base, CUSPARSE_INDEX_BASE_ONE);
	return CUSPARSE_STATUS_SUCCESS;
}

static struct sparse pattern(cusparseFormat_t format, int rows, int cols, int nnz,
			     const int *offsets, const int *indices, cusparseIndexBase_t base)
{
	struct sparse a = csr_matrix(rows, cols, nnz, CUDA_R_32F, NULL, offsets, indices);

	a.format = format;
	a.base = base;
	return a;
}

static double work_of(const struct reordering *r)
{
	return (double)(r->from.nnz + r->from.rows + r->to.rows);
}

static void run_convert_rows(struct vlib_op *op, const void *arguments)
{
	const struct reordering *r = arguments;
	struct entries entries = read_pattern(op, "the matrix", &r->from);
	void *rows;

	if (r->to.format == CUSPARSE_FORMAT_CSR) {
		group_entries(op, &entries);
		write_offsets(op, &r->to, &entries);
		return;
	}
	rows = map_offsets(op, VLIB_WRITE, &r->to);
	for (int64_t i = 0; i < entries.count; i++)
		put_index(op, &r->to, rows, entries.list[i].at, entries.list[i].row);
}

static cusparseStatus_t convert_rows(const char *call, cusparseHandle_t handle, struct sparse from,
				     struct sparse to)
{
	struct reordering r = { from, to };

	NEED_OLD_HANDLE(handle);
	TRY(check_shape(call, &from));
	r.from.has_only_rows = true;
	return from.rows ? LAUNCH(run_convert_rows, r, work_of(&r)) : CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *rows, int nnz, int m,
				  int *offsets, cusparseIndexBase_t base)
{
	return convert_rows(__func__, handle,
			    pattern(CUSPARSE_FORMAT_COO, m, 1, nnz, rows, NULL, base),
			    pattern(CUSPARSE_FORMAT_CSR, m, 1, nnz, offsets, NULL, base));
}

cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets, int nnz, int m,
				  int *rows, cusparseIndexBase_t base)
{
	return convert_rows(__func__, handle,
			    pattern(CUSPARSE_FORMAT_CSR, m, 1, nnz, offsets, NULL, base),
			    pattern(CUSPARSE_FORMAT_COO, m, 1, nnz, rows, NULL, base));
}

/* Moves the elements of @from, bit for bit, to where their entries now are. It may be @to. */
static void permute(struct vlib_op *op, const struct entries *entries, void *to, const void *from,
		    size_t size)
{
	void *moved = vlib_scratch(op, entries->count, size);

	for (int64_t i = 0; i < entries->count; i++)
		memcpy(moved + i * size, from + entries->list[i].at * size, size);
	if (entries->count)
		memcpy(to, moved, entries->count * size);
}

static void run_transpose(struct vlib_op *op, const void *arguments)
{
	const struct reordering *r = arguments;
	struct entries entries = read_pattern(op, "the matrix", &r->from);
	const void *values;

	transpose_entries(&entries, false);
	group_entries(op, &entries);
	write_entries(op, &r->to, &entries, 0);
	if (!r->has_values)
		return;
	values = map_values(op, "the values", VLIB_READ, &r->from);
	permute(op, &entries, map_values(op, "the result", VLIB_WRITE, &r->to), values,
		vlib_type_size(r->to.type));
}

#define PARAMETERS                                                                              \
	cusparseHandle_t handle, int m, int n, int nnz, const void *values, const int *offsets, \
		const int *columns, void *csc_values, int *csc_offsets, int *csc_rows,          \
		cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base,           \
		cusparseCsr2CscAlg_t algorithm
#define ARGUMENTS                                                                             \
	handle, m, n, nnz, values, offsets, columns, csc_values, csc_offsets, csc_rows, type, \
		action, base, algorithm

static cusparseStatus_t take_transpose(const char *call, struct reordering *r, PARAMETERS)
{
	NEED_OBJECT(handle, HANDLE);
	NEED_UP_TO(action, CUSPARSE_ACTION_NUMERIC);
	REQUIRE(algorithm == CUSPARSE_CSR2CSC_ALG1, "the algorithm cannot be %d", algorithm);
	REQUIRE(vlib_type_size(type), "the elements cannot have the type %d", type);
	REQUIRE(nnz <= 0 || (offsets && columns && csc_offsets && csc_rows &&
			     (!action || (values && csc_values))),
		"an array is NULL");
	*r = (struct reordering){
		csr_matrix(m, n, m && n ? nnz : 0, type, values, offsets, columns),
		csr_matrix(n, m, nnz, type, csc_values, csc_offsets, csc_rows), action
	};
	r->from.base = r->to.base = base;
	return check_shape(call, &r->to);
}

cusparseStatus_t cusparseCsr2cscEx2_bufferSize(PARAMETERS, size_t *bytes)
{
	struct reordering r;

	return take_transpose(__func__, &r, ARGUMENTS) ?: give_work_size(__func__, bytes);
}

cusparseStatus_t cusparseCsr2cscEx2(PARAMETERS, void *work)
{
	const char *call = __func__;
	struct reordering r;

	TRY(take_transpose(call, &r, ARGUMENTS));
	return csc_offsets ? LAUNCH(run_transpose, r, work_of(&r)) : CUSPARSE_STATUS_SUCCESS;
}

static void run_identity(struct vlib_op *op, const void *arguments)
{
	const struct sparse *a = arguments;
	int *permutation = map_indices(op, VLIB_WRITE, a);

	for (int i = 0; i < a->nnz; i++)
		permutation[i] = i;
}

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n, int *permutation)
{
	const struct sparse a = pattern(CUSPARSE_FORMAT_COO, n, n, n, NULL, permutation, 0);
	const char *call = __func__;

	NEED_OLD_HANDLE(handle);
	NEED_SIZE(n);
	return LAUNCH(run_identity, a, n);
}

static void run_sort(struct vlib_op *op, const void *arguments)
{
	const struct reordering *r = arguments;
	const struct sparse *a = &r->from;
	struct entries entries = read_pattern(op, "the matrix", a);
	const int64_t first = entries.count ? entries.list[0].at : 0;
	void *rows = a->format == CUSPARSE_FORMAT_COO ? map_offsets(op, VLIB_WRITE, a) : NULL;
	void *indices = map_indices(op, VLIB_WRITE, a);
	int *permutation;

	sort_entries(&entries);
	for (int64_t i = 0; i < entries.count; i++) {
		put_index(op, a, indices, first + i, entries.list[i].col);
		if (rows)
			put_index(op, a, rows, i, entries.list[i].row);
	}
	if (!r->permutation)
		return;
	permutation = vlib_array(op, "the permutation", VLIB_UPDATE, r->permutation, sizeof(int),
				 a->nnz);
	permute(op, &entries, permutation + first, permutation, sizeof(int));
}

static cusparseStatus_t sort(const char *call, cusparseHandle_t handle, struct sparse a,
			     int *permutation, const void *work)
{
	struct reordering r = { .from = a, .permutation = permutation };

	NEED_OLD_HANDLE(handle);
	TRY(check_shape(call, &a));
	if (!a.rows || !a.cols || !a.nnz)
		return CUSPARSE_STATUS_SUCCESS;
	NEED(work);
	/* The calls for COO are not told the base, so both are let through. */
	if (a.format == CUSPARSE_FORMAT_COO) {
		r.from.rows++;
		r.from.cols++;
	}
	return LAUNCH(run_sort, r, (double)a.nnz * 10);
}

static cusparseStatus_t sort_within(const char *call, cusparseHandle_t handle, struct sparse a,
				    cusparseMatDescr_t descr, int *permutation, const void *work)
{
	NEED_OBJECT(descr, OLD_DESCRIPTOR);
	a.base = descr->base;
	return sort(call, handle, a, permutation, work);
}

cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
				       int *columns, int *permutation, void *work)
{
	return sort(__func__, handle, pattern(CUSPARSE_FORMAT_COO, m, n, nnz, rows, columns, 0),
		    permutation, work);
}

cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
					  int *columns, int *permutation, void *work)
{
	return sort(__func__, handle, pattern(CUSPARSE_FORMAT_COO, n, m, nnz, columns, rows, 0),
		    permutation, work);
}

cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n, int nnz,
				  cusparseMatDescr_t descr, const int *offsets, int *columns,
				  int *permutation, void *work)
{
	return sort_within(__func__, handle,
			   pattern(CUSPARSE_FORMAT_CSR, m, n, nnz, offsets, columns, 0), descr,
			   permutation, work);
}

cusparseStatus_t cusparseXcscsort(cusparseHandle_t handle, int m, int n, int nnz,
				  cusparseMatDescr_t descr, const int *offsets, int *rows,
				  int *permutation, void *work)
{
	return sort_within(__func__, handle,
			   pattern(CUSPARSE_FORMAT_CSR, n, m, nnz, offsets, rows, 0), descr,
			   permutation, work);
}

#define SORT_SIZE(format)                                                                        \
	cusparseStatus_t cusparseX##format##sort_bufferSizeExt(cusparseHandle_t handle, int m,   \
							       int n, int nnz, const int *first, \
							       const int *second, size_t *bytes) \
	{                                                                                        \
		const char *call = __func__;                                                     \
                                                                                                 \
		NEED_OLD_HANDLE(handle);                                                         \
		REQUIRE(m >= 0 && n >= 0 && nnz >= 0, "a size is negative");                     \
		return give_work_size(call, bytes);                                              \
	}

SORT_SIZE(coo)
SORT_SIZE(csr)
SORT_SIZE(csc)
