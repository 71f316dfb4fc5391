/* SPDX-License-Identifier: MIT */
/* Random operands for the tests of cuSPARSE. Their elements are small whole numbers. */
#ifndef VGPU_TESTS_SPARSE_SAMPLE_H
#define VGPU_TESTS_SPARSE_SAMPLE_H

#include <complex.h>
#include <cusparse.h>

#include "../recorded.h"

#define TYPED(type, name, ...)                                 \
	((type) == CUDA_R_32F ? cusparseS##name(__VA_ARGS__) : \
	 (type) == CUDA_R_64F ? cusparseD##name(__VA_ARGS__) : \
	 (type) == CUDA_C_32F ? cusparseC##name(__VA_ARGS__) : \
				cusparseZ##name(__VA_ARGS__))

/* A case that calls @function for each type. */
#define TYPED_CASE(function)            \
	RECORDED_CASE(function)         \
	{                               \
		for_each_type(function) \
			;               \
	}

#define CSR CUSPARSE_FORMAT_CSR
#define CSC CUSPARSE_FORMAT_CSC
#define COO CUSPARSE_FORMAT_COO
#define BSR CUSPARSE_FORMAT_BSR
#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE
#define TRANSPOSED CUSPARSE_OPERATION_TRANSPOSE
#define ADJOINT CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
#define BY_COLUMNS CUSPARSE_ORDER_COL
#define BY_ROWS CUSPARSE_ORDER_ROW

#define WORK_BYTES (4 << 20)

/* The fields up to @nnz are asked for, and may be left 0. A BSR matrix is counted in blocks. */
struct sparse {
	cusparseFormat_t format;
	cudaDataType type;
	int rows, cols, base, block, batch;
	bool is_wide, has_column_blocks, shares_arrays;
	/* It is heavy, so the matrix is far from singular. */
	bool has_diagonal;

	int nnz, value_count;
	/* For COO, @offsets has the rows. */
	void *offsets, *indices, *values;
	cusparseSpMatDescr_t descr;
	cusparseMatDescr_t old_descr;
};

struct dense {
	cudaDataType type;
	int ld, count;
	void *values;
	cusparseDnMatDescr_t matrix;
	cusparseDnVecDescr_t vector;
};

extern cusparseHandle_t handle;
extern void *work;
extern size_t bytes;

void start_sparse(void);
void for_each_type(void (*function)(cudaDataType type));
double tolerance(cudaDataType type);

struct sparse make_sparse(struct sparse shape);
/* Room for a result of this shape, whose descriptor has no entries yet. */
struct sparse make_result(struct sparse shape);
struct dense make_vector(cudaDataType type, int size);
struct dense make_matrix(cudaDataType type, int rows, int cols, cusparseOrder_t order, int batch);
/* On the host. It lasts for the next few calls. */
void *scalar(cudaDataType type, double complex value);

void note_dense(struct dense dense, const char *label);
/* All of its arrays, as far as @nnz entries take them. */
void note_sparse(struct sparse sparse, int64_t nnz, const char *label);

#endif
