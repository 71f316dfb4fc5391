/* SPDX-License-Identifier: MIT */
/* cuSPARSE. The generic calls take descriptors; the older ones take a matrix as its arrays. */
#ifndef VGPU_CUSPARSE_H
#define VGPU_CUSPARSE_H

#include <stdint.h>
#include <stdio.h>

#include <cuComplex.h>
#include <cuda_runtime_api.h>
#include <library_types.h>

#ifdef __cplusplus
#include <cuda_fp16.h>
#endif

/* Programs test this name to see that the header was included. */
#define CUSPARSEAPI

#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 3
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)

typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseMatDescr *cusparseMatDescr_t;
typedef struct csrilu02Info *csrilu02Info_t;
typedef struct csric02Info *csric02Info_t;
typedef struct bsrsv2Info *bsrsv2Info_t;
typedef struct bsrsm2Info *bsrsm2Info_t;

typedef enum {
	CUSPARSE_STATUS_SUCCESS = 0,
	CUSPARSE_STATUS_NOT_INITIALIZED = 1,
	CUSPARSE_STATUS_ALLOC_FAILED = 2,
	CUSPARSE_STATUS_INVALID_VALUE = 3,
	CUSPARSE_STATUS_ARCH_MISMATCH = 4,
	CUSPARSE_STATUS_MAPPING_ERROR = 5,
	CUSPARSE_STATUS_EXECUTION_FAILED = 6,
	CUSPARSE_STATUS_INTERNAL_ERROR = 7,
	CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED = 8,
	CUSPARSE_STATUS_ZERO_PIVOT = 9,
	CUSPARSE_STATUS_NOT_SUPPORTED = 10,
	CUSPARSE_STATUS_INSUFFICIENT_RESOURCES = 11,
} cusparseStatus_t;

typedef enum {
	CUSPARSE_POINTER_MODE_HOST = 0,
	CUSPARSE_POINTER_MODE_DEVICE = 1,
} cusparsePointerMode_t;

typedef enum {
	CUSPARSE_ACTION_SYMBOLIC = 0,
	CUSPARSE_ACTION_NUMERIC = 1,
} cusparseAction_t;

typedef enum {
	CUSPARSE_MATRIX_TYPE_GENERAL = 0,
	CUSPARSE_MATRIX_TYPE_SYMMETRIC = 1,
	CUSPARSE_MATRIX_TYPE_HERMITIAN = 2,
	CUSPARSE_MATRIX_TYPE_TRIANGULAR = 3,
} cusparseMatrixType_t;

typedef enum {
	CUSPARSE_FILL_MODE_LOWER = 0,
	CUSPARSE_FILL_MODE_UPPER = 1,
} cusparseFillMode_t;

typedef enum {
	CUSPARSE_DIAG_TYPE_NON_UNIT = 0,
	CUSPARSE_DIAG_TYPE_UNIT = 1,
} cusparseDiagType_t;

typedef enum {
	CUSPARSE_INDEX_BASE_ZERO = 0,
	CUSPARSE_INDEX_BASE_ONE = 1,
} cusparseIndexBase_t;

typedef enum {
	CUSPARSE_OPERATION_NON_TRANSPOSE = 0,
	CUSPARSE_OPERATION_TRANSPOSE = 1,
	CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE = 2,
} cusparseOperation_t;

typedef enum {
	CUSPARSE_DIRECTION_ROW = 0,
	CUSPARSE_DIRECTION_COLUMN = 1,
} cusparseDirection_t;

typedef enum {
	CUSPARSE_SOLVE_POLICY_NO_LEVEL = 0,
	CUSPARSE_SOLVE_POLICY_USE_LEVEL = 1,
} cusparseSolvePolicy_t;

typedef enum {
	CUSPARSE_CSR2CSC_ALG_DEFAULT = 1,
	CUSPARSE_CSR2CSC_ALG1 = 1,
} cusparseCsr2CscAlg_t;

VGPU_CUDA_API const char *cusparseGetErrorName(cusparseStatus_t status);
VGPU_CUDA_API const char *cusparseGetErrorString(cusparseStatus_t status);
VGPU_CUDA_API cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int *value);
VGPU_CUDA_API cusparseStatus_t cusparseCreate(cusparseHandle_t *handle);
VGPU_CUDA_API cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
VGPU_CUDA_API cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version);
VGPU_CUDA_API cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
VGPU_CUDA_API cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream);
VGPU_CUDA_API cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle,
						      cusparsePointerMode_t mode);
VGPU_CUDA_API cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle,
						      cusparsePointerMode_t *mode);

VGPU_CUDA_API cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *descr);
VGPU_CUDA_API cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descr);
VGPU_CUDA_API cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t descr,
						  cusparseMatrixType_t type);
VGPU_CUDA_API cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t descr,
						      cusparseFillMode_t fill);
VGPU_CUDA_API cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t descr,
						      cusparseDiagType_t diagonal);
VGPU_CUDA_API cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t descr,
						       cusparseIndexBase_t base);
VGPU_CUDA_API cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descr);
VGPU_CUDA_API cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t descr);
VGPU_CUDA_API cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t descr);
VGPU_CUDA_API cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descr);

VGPU_CUDA_API cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info);
VGPU_CUDA_API cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
VGPU_CUDA_API cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t *info);
VGPU_CUDA_API cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t info);
VGPU_CUDA_API cusparseStatus_t cusparseCreateBsrsv2Info(bsrsv2Info_t *info);
VGPU_CUDA_API cusparseStatus_t cusparseDestroyBsrsv2Info(bsrsv2Info_t info);
VGPU_CUDA_API cusparseStatus_t cusparseCreateBsrsm2Info(bsrsm2Info_t *info);
VGPU_CUDA_API cusparseStatus_t cusparseDestroyBsrsm2Info(bsrsm2Info_t info);
VGPU_CUDA_API cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle,
							   csrilu02Info_t info, int *position);
VGPU_CUDA_API cusparseStatus_t cusparseXcsric02_zeroPivot(cusparseHandle_t handle,
							  csric02Info_t info, int *position);
VGPU_CUDA_API cusparseStatus_t cusparseXbsrsv2_zeroPivot(cusparseHandle_t handle, bsrsv2Info_t info,
							 int *position);
VGPU_CUDA_API cusparseStatus_t cusparseXbsrsm2_zeroPivot(cusparseHandle_t handle, bsrsm2Info_t info,
							 int *position);

VGPU_CUDA_API cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *rows, int nnz,
						int m, int *offsets, cusparseIndexBase_t base);
VGPU_CUDA_API cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets,
						int nnz, int m, int *rows,
						cusparseIndexBase_t base);
VGPU_CUDA_API cusparseStatus_t cusparseCsr2cscEx2_bufferSize(
	cusparseHandle_t handle, int m, int n, int nnz, const void *values, const int *offsets,
	const int *columns, void *csc_values, int *csc_offsets, int *csc_rows, cudaDataType type,
	cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm,
	size_t *bytes);
VGPU_CUDA_API cusparseStatus_t cusparseCsr2cscEx2(cusparseHandle_t handle, int m, int n, int nnz,
						  const void *values, const int *offsets,
						  const int *columns, void *csc_values,
						  int *csc_offsets, int *csc_rows,
						  cudaDataType type, cusparseAction_t action,
						  cusparseIndexBase_t base,
						  cusparseCsr2CscAlg_t algorithm, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n,
						    cusparseMatDescr_t descr_a, int nnz_a,
						    const int *offsets_a, const int *columns_a,
						    cusparseMatDescr_t descr_b, int nnz_b,
						    const int *offsets_b, const int *columns_b,
						    cusparseMatDescr_t descr_c, int *offsets_c,
						    int *nnz_c, void *work);

/* A sort moves the elements of @permutation as it moves the indices. */
VGPU_CUDA_API cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n,
								 int *permutation);
VGPU_CUDA_API cusparseStatus_t cusparseXcoosort_bufferSizeExt(cusparseHandle_t handle, int m, int n,
							      int nnz, const int *rows,
							      const int *columns, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int nnz,
						     int *rows, int *columns, int *permutation,
						     void *work);
VGPU_CUDA_API cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n,
							int nnz, int *rows, int *columns,
							int *permutation, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseXcsrsort_bufferSizeExt(cusparseHandle_t handle, int m, int n,
							      int nnz, const int *offsets,
							      const int *columns, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n, int nnz,
						cusparseMatDescr_t descr, const int *offsets,
						int *columns, int *permutation, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseXcscsort_bufferSizeExt(cusparseHandle_t handle, int m, int n,
							      int nnz, const int *offsets,
							      const int *rows, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t cusparseXcscsort(cusparseHandle_t handle, int m, int n, int nnz,
						cusparseMatDescr_t descr, const int *offsets,
						int *rows, int *permutation, void *work);

/* clang-format off */
#define __VGPU_SPARSE(name) VGPU_CUDA_API cusparseStatus_t cusparse##name

/* The element types: the letter in a call's name, and the type */
#define __VGPU_SPARSE_TYPES(X) X(S, float) X(D, double) X(C, cuComplex) X(Z, cuDoubleComplex)

#define __VGPU_SPARSE_CALLS(t, T) \
	__VGPU_SPARSE(t##nnz)(cusparseHandle_t handle, cusparseDirection_t direction, int m, \
		int n, cusparseMatDescr_t descr, const T *a, int lda, int *counts, int *nnz); \
	__VGPU_SPARSE(t##nnz_compress)(cusparseHandle_t handle, int m, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, int *counts, \
		int *nnz, T tolerance); \
	__VGPU_SPARSE(t##csr2csr_compress)(cusparseHandle_t handle, int m, int n, \
		cusparseMatDescr_t descr, const T *values, const int *columns, \
		const int *offsets, int nnz, const int *counts, T *values_c, int *columns_c, \
		int *offsets_c, T tolerance); \
	__VGPU_SPARSE(t##csrgeam2_bufferSizeExt)(cusparseHandle_t handle, int m, int n, \
		const T *alpha, cusparseMatDescr_t descr_a, int nnz_a, const T *values_a, \
		const int *offsets_a, const int *columns_a, const T *beta, \
		cusparseMatDescr_t descr_b, int nnz_b, const T *values_b, const int *offsets_b, \
		const int *columns_b, cusparseMatDescr_t descr_c, const T *values_c, \
		const int *offsets_c, const int *columns_c, size_t *bytes); \
	__VGPU_SPARSE(t##csrgeam2)(cusparseHandle_t handle, int m, int n, const T *alpha, \
		cusparseMatDescr_t descr_a, int nnz_a, const T *values_a, const int *offsets_a, \
		const int *columns_a, const T *beta, cusparseMatDescr_t descr_b, int nnz_b, \
		const T *values_b, const int *offsets_b, const int *columns_b, \
		cusparseMatDescr_t descr_c, T *values_c, int *offsets_c, int *columns_c, \
		void *work); \
	__VGPU_SPARSE(t##csrilu02_numericBoost)(cusparseHandle_t handle, csrilu02Info_t info, \
		int enable, double *tolerance, T *boost); \
	__VGPU_SPARSE(t##csrilu02_bufferSize)(cusparseHandle_t handle, int m, int nnz, \
		cusparseMatDescr_t descr, T *values, const int *offsets, const int *columns, \
		csrilu02Info_t info, int *bytes); \
	__VGPU_SPARSE(t##csrilu02_analysis)(cusparseHandle_t handle, int m, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, csrilu02Info_t info, cusparseSolvePolicy_t policy, \
		void *work); \
	__VGPU_SPARSE(t##csrilu02)(cusparseHandle_t handle, int m, int nnz, \
		cusparseMatDescr_t descr, T *values, const int *offsets, const int *columns, \
		csrilu02Info_t info, cusparseSolvePolicy_t policy, void *work); \
	__VGPU_SPARSE(t##csric02_bufferSize)(cusparseHandle_t handle, int m, int nnz, \
		cusparseMatDescr_t descr, T *values, const int *offsets, const int *columns, \
		csric02Info_t info, int *bytes); \
	__VGPU_SPARSE(t##csric02_analysis)(cusparseHandle_t handle, int m, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, csric02Info_t info, cusparseSolvePolicy_t policy, \
		void *work); \
	__VGPU_SPARSE(t##csric02)(cusparseHandle_t handle, int m, int nnz, \
		cusparseMatDescr_t descr, T *values, const int *offsets, const int *columns, \
		csric02Info_t info, cusparseSolvePolicy_t policy, void *work); \
	__VGPU_SPARSE(t##bsrmv)(cusparseHandle_t handle, cusparseDirection_t direction, \
		cusparseOperation_t op_a, int mb, int nb, int nnzb, const T *alpha, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, int block, const T *x, const T *beta, T *y); \
	__VGPU_SPARSE(t##bsrmm)(cusparseHandle_t handle, cusparseDirection_t direction, \
		cusparseOperation_t op_a, cusparseOperation_t op_b, int mb, int n, int kb, \
		int nnzb, const T *alpha, cusparseMatDescr_t descr, const T *values, \
		const int *offsets, const int *columns, int block, const T *b, int ldb, \
		const T *beta, T *c, int ldc); \
	__VGPU_SPARSE(t##bsrsv2_bufferSize)(cusparseHandle_t handle, \
		cusparseDirection_t direction, cusparseOperation_t op_a, int mb, int nnzb, \
		cusparseMatDescr_t descr, T *values, const int *offsets, const int *columns, \
		int block, bsrsv2Info_t info, int *bytes); \
	__VGPU_SPARSE(t##bsrsv2_analysis)(cusparseHandle_t handle, \
		cusparseDirection_t direction, cusparseOperation_t op_a, int mb, int nnzb, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, int block, bsrsv2Info_t info, cusparseSolvePolicy_t policy, \
		void *work); \
	__VGPU_SPARSE(t##bsrsv2_solve)(cusparseHandle_t handle, cusparseDirection_t direction, \
		cusparseOperation_t op_a, int mb, int nnzb, const T *alpha, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, int block, bsrsv2Info_t info, const T *b, T *x, \
		cusparseSolvePolicy_t policy, void *work); \
	__VGPU_SPARSE(t##bsrsm2_bufferSize)(cusparseHandle_t handle, \
		cusparseDirection_t direction, cusparseOperation_t op_a, \
		cusparseOperation_t op_b, int mb, int n, int nnzb, cusparseMatDescr_t descr, \
		T *values, const int *offsets, const int *columns, int block, \
		bsrsm2Info_t info, int *bytes); \
	__VGPU_SPARSE(t##bsrsm2_analysis)(cusparseHandle_t handle, \
		cusparseDirection_t direction, cusparseOperation_t op_a, \
		cusparseOperation_t op_b, int mb, int n, int nnzb, cusparseMatDescr_t descr, \
		const T *values, const int *offsets, const int *columns, int block, \
		bsrsm2Info_t info, cusparseSolvePolicy_t policy, void *work); \
	__VGPU_SPARSE(t##bsrsm2_solve)(cusparseHandle_t handle, cusparseDirection_t direction, \
		cusparseOperation_t op_a, cusparseOperation_t op_b, int mb, int n, int nnzb, \
		const T *alpha, cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, int block, bsrsm2Info_t info, const T *b, int ldb, T *x, \
		int ldx, cusparseSolvePolicy_t policy, void *work);
__VGPU_SPARSE_TYPES(__VGPU_SPARSE_CALLS)
/* clang-format on */

#include "cusparse_generic.h"

#endif
