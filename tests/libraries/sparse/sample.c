// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "sample.h"

#define MOST 1024

cusparseHandle_t handle;
void *work;
size_t bytes;

void start_sparse(void)
{
	MUST(cusparseCreate(&handle));
	MUST(cudaMalloc(&work, WORK_BYTES));
}

void for_each_type(void (*function)(cudaDataType type))
{
	start_sparse();
	function(CUDA_R_32F);
	function(CUDA_R_64F);
	function(CUDA_C_32F);
	function(CUDA_C_64F);
	MUST(cusparseDestroy(handle));
}

double tolerance(cudaDataType type)
{
	return type == CUDA_R_32F || type == CUDA_C_32F ? 1e-5 : 1e-13;
}

static int major_count(const struct sparse *a)
{
	return a->format == CSC ? a->cols : a->rows;
}

static void *indices_to_device(const struct sparse *a, const int *indices, int count)
{
	int64_t wide[MOST] = { 0 };
	int narrow[MOST] = { 0 };

	for (int i = 0; i < count * a->batch; i++)
		wide[i] = narrow[i] = indices[i % count] + a->base;
	return a->is_wide ? to_device(wide, sizeof(wide)) : to_device(narrow, sizeof(narrow));
}

static void describe(struct sparse *a)
{
	const cusparseIndexType_t index = a->is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;

	if (a->format == CSR)
		MUST(cusparseCreateCsr(&a->descr, a->rows, a->cols, a->nnz, a->offsets, a->indices,
				       a->values, index, index, a->base, a->type));
	else if (a->format == CSC)
		MUST(cusparseCreateCsc(&a->descr, a->rows, a->cols, a->nnz, a->offsets, a->indices,
				       a->values, index, index, a->base, a->type));
	else if (a->format == COO)
		MUST(cusparseCreateCoo(&a->descr, a->rows, a->cols, a->nnz, a->offsets, a->indices,
				       a->values, index, a->base, a->type));
	else
		MUST(cusparseCreateBsr(&a->descr, a->rows, a->cols, a->nnz, a->block, a->block,
				       a->offsets, a->indices, a->values, index, index, a->base,
				       a->type, a->has_column_blocks ? BY_COLUMNS : BY_ROWS));
	MUST(cusparseCreateMatDescr(&a->old_descr));
	MUST(cusparseSetMatIndexBase(a->old_descr, a->base));
}

static void describe_batch(const struct sparse *a)
{
	const int offsets = a->shares_arrays ? 0 : major_count(a) + 1,
		  nnz = a->shares_arrays ? 0 : a->nnz;

	if (a->format == COO)
		MUST(cusparseCooSetStridedBatch(a->descr, a->batch, nnz));
	else if (a->format == BSR)
		MUST(cusparseBsrSetStridedBatch(a->descr, a->batch, offsets, nnz,
						nnz * a->block * a->block));
	else
		MUST(cusparseCsrSetStridedBatch(a->descr, a->batch, offsets, nnz));
}

static void set_defaults(struct sparse *a)
{
	a->format = a->format ?: CSR;
	a->block = a->block ?: 1;
	a->batch = a->batch ?: 1;
}

struct sparse make_sparse(struct sparse a)
{
	void *values = host_integers(a.type, MOST, 3);
	int offsets[MOST] = { 0 }, majors[MOST] = { 0 }, minors[MOST] = { 0 };

	set_defaults(&a);
	for (int i = 0; i < major_count(&a); i++) {
		for (int j = 0; j < a.rows + a.cols - major_count(&a); j++) {
			const bool is_diagonal = a.has_diagonal && i == j;

			/* One row or column is empty. */
			if (!is_diagonal && (next_random() % 5 > 1 || i == 2))
				continue;
			for (int k = 0; is_diagonal && k < a.block; k++)
				put_element(a.type, values, (a.nnz * a.block + k) * a.block + k,
					    32 + i);
			majors[a.nnz] = i;
			minors[a.nnz++] = j;
		}
		offsets[i + 1] = a.nnz;
	}
	a.value_count = a.nnz * a.block * a.block * a.batch;
	MUST(a.value_count > MOST);
	a.offsets = a.format == COO ? indices_to_device(&a, majors, a.nnz) :
				      indices_to_device(&a, offsets, major_count(&a) + 1);
	a.indices = indices_to_device(&a, minors, a.nnz);
	a.values = to_device(values, MOST * type_size(a.type));
	describe(&a);
	if (a.batch > 1)
		describe_batch(&a);
	return a;
}

struct sparse make_result(struct sparse a)
{
	set_defaults(&a);
	a.offsets = device_integers(CUDA_R_32I, 2 * MOST, 1);
	a.indices = device_integers(CUDA_R_32I, 2 * MOST, 1);
	a.values = device_integers(a.type, MOST, 1);
	describe(&a);
	return a;
}

struct dense make_vector(cudaDataType type, int size)
{
	struct dense x = { .type = type, .count = size + 2 };

	x.values = device_integers(type, x.count, 3);
	MUST(cusparseCreateDnVec(&x.vector, size, x.values, type));
	return x;
}

struct dense make_matrix(cudaDataType type, int rows, int cols, cusparseOrder_t order, int batch)
{
	struct dense a = { .type = type, .ld = (order == BY_COLUMNS ? rows : cols) + 2 };
	const int stride = a.ld * (order == BY_COLUMNS ? cols : rows) + 4;

	a.count = stride * batch;
	a.values = device_integers(type, a.count, 3);
	MUST(cusparseCreateDnMat(&a.matrix, rows, cols, a.ld, a.values, type, order));
	if (batch > 1)
		MUST(cusparseDnMatSetStridedBatch(a.matrix, batch, stride));
	return a;
}

void *scalar(cudaDataType type, double complex value)
{
	static _Alignas(16) double complex ring[8];
	static unsigned int next;
	void *element = &ring[next++ % ARRAY_SIZE(ring)];

	put_element(type, element, 0, value);
	return element;
}

void note_dense(struct dense dense, const char *label)
{
	note_exact(dense.type, dense.values, dense.count, "%s", label);
}

void note_sparse(struct sparse a, int64_t nnz, const char *label)
{
	const size_t size = a.is_wide ? sizeof(int64_t) : sizeof(int);

	note_number(nnz, "%s nnz", label);
	note_bits(a.offsets, (a.format == COO ? nnz : major_count(&a) + 1) * size, "%s offsets",
		  label);
	note_bits(a.indices, nnz * size, "%s indices", label);
	note_exact(a.type, a.values, nnz, "%s values", label);
}
