/* SPDX-License-Identifier: MIT */
/* cuSPARSE's generic calls. Programs get them through cusparse.h. */
#ifndef VGPU_CUSPARSE_GENERIC_H
#define VGPU_CUSPARSE_GENERIC_H

typedef struct cusparseSpVecDescr *cusparseSpVecDescr_t;
typedef struct cusparseDnVecDescr *cusparseDnVecDescr_t;
typedef struct cusparseSpMatDescr *cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr *cusparseDnMatDescr_t;
typedef struct cusparseSpSVDescr *cusparseSpSVDescr_t;
typedef struct cusparseSpSMDescr *cusparseSpSMDescr_t;
typedef struct cusparseSpGEMMDescr *cusparseSpGEMMDescr_t;
typedef const struct cusparseSpVecDescr *cusparseConstSpVecDescr_t;
typedef const struct cusparseDnVecDescr *cusparseConstDnVecDescr_t;
typedef const struct cusparseSpMatDescr *cusparseConstSpMatDescr_t;
typedef const struct cusparseDnMatDescr *cusparseConstDnMatDescr_t;

typedef enum {
	CUSPARSE_FORMAT_CSR = 1,
	CUSPARSE_FORMAT_CSC = 2,
	CUSPARSE_FORMAT_COO = 3,
	CUSPARSE_FORMAT_BLOCKED_ELL = 5,
	CUSPARSE_FORMAT_BSR = 6,
	CUSPARSE_FORMAT_SLICED_ELLPACK = 7,
} cusparseFormat_t;

typedef enum {
	CUSPARSE_ORDER_COL = 1,
	CUSPARSE_ORDER_ROW = 2,
} cusparseOrder_t;

typedef enum {
	CUSPARSE_INDEX_16U = 1,
	CUSPARSE_INDEX_32I = 2,
	CUSPARSE_INDEX_64I = 3,
} cusparseIndexType_t;

typedef enum {
	CUSPARSE_SPMAT_FILL_MODE = 0,
	CUSPARSE_SPMAT_DIAG_TYPE = 1,
} cusparseSpMatAttribute_t;

typedef enum {
	CUSPARSE_SPSV_UPDATE_GENERAL = 0,
	CUSPARSE_SPSV_UPDATE_DIAGONAL = 1,
} cusparseSpSVUpdate_t;

typedef enum {
	CUSPARSE_SPSM_UPDATE_GENERAL = 0,
	CUSPARSE_SPSM_UPDATE_DIAGONAL = 1,
} cusparseSpSMUpdate_t;

/* An algorithm is checked, and changes no result. */
typedef enum {
	CUSPARSE_SPARSETODENSE_ALG_DEFAULT = 0,
} cusparseSparseToDenseAlg_t;

typedef enum {
	CUSPARSE_DENSETOSPARSE_ALG_DEFAULT = 0,
} cusparseDenseToSparseAlg_t;

typedef enum {
	CUSPARSE_SPSV_ALG_DEFAULT = 0,
} cusparseSpSVAlg_t;

typedef enum {
	CUSPARSE_SPSM_ALG_DEFAULT = 0,
} cusparseSpSMAlg_t;

typedef enum {
	CUSPARSE_SDDMM_ALG_DEFAULT = 0,
} cusparseSDDMMAlg_t;

typedef enum {
	CUSPARSE_SPMV_ALG_DEFAULT = 0,
	CUSPARSE_SPMV_COO_ALG1 = 1,
	CUSPARSE_SPMV_CSR_ALG1 = 2,
	CUSPARSE_SPMV_CSR_ALG2 = 3,
	CUSPARSE_SPMV_COO_ALG2 = 4,
	CUSPARSE_SPMV_SELL_ALG1 = 5,
	CUSPARSE_SPMV_BSR_ALG1 = 6,
} cusparseSpMVAlg_t;

typedef enum {
	CUSPARSE_SPMM_ALG_DEFAULT = 0,
	CUSPARSE_SPMM_COO_ALG1 = 1,
	CUSPARSE_SPMM_COO_ALG2 = 2,
	CUSPARSE_SPMM_COO_ALG3 = 3,
	CUSPARSE_SPMM_CSR_ALG1 = 4,
	CUSPARSE_SPMM_COO_ALG4 = 5,
	CUSPARSE_SPMM_CSR_ALG2 = 6,
	CUSPARSE_SPMM_CSR_ALG3 = 12,
	CUSPARSE_SPMM_BLOCKED_ELL_ALG1 = 13,
	CUSPARSE_SPMM_BSR_ALG1 = 14,
} cusparseSpMMAlg_t;

typedef enum {
	CUSPARSE_SPGEMM_DEFAULT = 0,
	CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC = 1,
	CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC = 2,
	CUSPARSE_SPGEMM_ALG1 = 3,
	CUSPARSE_SPGEMM_ALG2 = 4,
	CUSPARSE_SPGEMM_ALG3 = 5,
} cusparseSpGEMMAlg_t;

/* clang-format off */
/* These calls have a second form, for descriptors of arrays that are only read. */
#define __VGPU_SPARSE_DESCRIPTORS(Const, V) \
	__VGPU_SPARSE(Create##Const##SpVec)(cusparse##Const##SpVecDescr_t *descr, int64_t size, \
		int64_t nnz, V *indices, V *values, cusparseIndexType_t index_type, \
		cusparseIndexBase_t base, cudaDataType type); \
	__VGPU_SPARSE(Const##SpVecGet)(cusparse##Const##SpVecDescr_t descr, int64_t *size, \
		int64_t *nnz, V **indices, V **values, cusparseIndexType_t *index_type, \
		cusparseIndexBase_t *base, cudaDataType *type); \
	__VGPU_SPARSE(Const##SpVecGetValues)(cusparse##Const##SpVecDescr_t descr, V **values); \
	__VGPU_SPARSE(Create##Const##DnVec)(cusparse##Const##DnVecDescr_t *descr, int64_t size, \
		V *values, cudaDataType type); \
	__VGPU_SPARSE(Const##DnVecGet)(cusparse##Const##DnVecDescr_t descr, int64_t *size, \
		V **values, cudaDataType *type); \
	__VGPU_SPARSE(Const##DnVecGetValues)(cusparse##Const##DnVecDescr_t descr, V **values); \
	__VGPU_SPARSE(Create##Const##DnMat)(cusparse##Const##DnMatDescr_t *descr, int64_t rows, \
		int64_t cols, int64_t ld, V *values, cudaDataType type, \
		cusparseOrder_t order); \
	__VGPU_SPARSE(Const##DnMatGet)(cusparse##Const##DnMatDescr_t descr, int64_t *rows, \
		int64_t *cols, int64_t *ld, V **values, cudaDataType *type, \
		cusparseOrder_t *order); \
	__VGPU_SPARSE(Const##DnMatGetValues)(cusparse##Const##DnMatDescr_t descr, V **values); \
	__VGPU_SPARSE(Create##Const##Csr)(cusparse##Const##SpMatDescr_t *descr, int64_t rows, \
		int64_t cols, int64_t nnz, V *offsets, V *indices, V *values, \
		cusparseIndexType_t offset_type, cusparseIndexType_t index_type, \
		cusparseIndexBase_t base, cudaDataType type); \
	__VGPU_SPARSE(Const##CsrGet)(cusparse##Const##SpMatDescr_t descr, int64_t *rows, \
		int64_t *cols, int64_t *nnz, V **offsets, V **indices, V **values, \
		cusparseIndexType_t *offset_type, cusparseIndexType_t *index_type, \
		cusparseIndexBase_t *base, cudaDataType *type); \
	__VGPU_SPARSE(Create##Const##Csc)(cusparse##Const##SpMatDescr_t *descr, int64_t rows, \
		int64_t cols, int64_t nnz, V *offsets, V *indices, V *values, \
		cusparseIndexType_t offset_type, cusparseIndexType_t index_type, \
		cusparseIndexBase_t base, cudaDataType type); \
	__VGPU_SPARSE(Const##CscGet)(cusparse##Const##SpMatDescr_t descr, int64_t *rows, \
		int64_t *cols, int64_t *nnz, V **offsets, V **indices, V **values, \
		cusparseIndexType_t *offset_type, cusparseIndexType_t *index_type, \
		cusparseIndexBase_t *base, cudaDataType *type); \
	__VGPU_SPARSE(Create##Const##Coo)(cusparse##Const##SpMatDescr_t *descr, int64_t rows, \
		int64_t cols, int64_t nnz, V *row_indices, V *indices, V *values, \
		cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type); \
	__VGPU_SPARSE(Const##CooGet)(cusparse##Const##SpMatDescr_t descr, int64_t *rows, \
		int64_t *cols, int64_t *nnz, V **row_indices, V **indices, V **values, \
		cusparseIndexType_t *index_type, cusparseIndexBase_t *base, \
		cudaDataType *type); \
	__VGPU_SPARSE(Create##Const##Bsr)(cusparse##Const##SpMatDescr_t *descr, int64_t rows, \
		int64_t cols, int64_t nnz, int64_t block_rows, int64_t block_cols, V *offsets, \
		V *indices, V *values, cusparseIndexType_t offset_type, \
		cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type, \
		cusparseOrder_t order); \
	__VGPU_SPARSE(Const##SpMatGetValues)(cusparse##Const##SpMatDescr_t descr, V **values);
__VGPU_SPARSE_DESCRIPTORS(, void)
__VGPU_SPARSE_DESCRIPTORS(Const, const void)
/* clang-format on */

VGPU_CUDA_API cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t descr);
VGPU_CUDA_API cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t descr,
							 cusparseIndexBase_t *base);
VGPU_CUDA_API cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t descr, void *values);
VGPU_CUDA_API cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t descr);
VGPU_CUDA_API cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t descr, void *values);
VGPU_CUDA_API cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t descr);
VGPU_CUDA_API cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t descr, void *values);
VGPU_CUDA_API cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t descr, int batch,
							    int64_t stride);
VGPU_CUDA_API cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t descr,
							    int *batch, int64_t *stride);
VGPU_CUDA_API cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t descr);
VGPU_CUDA_API cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t descr,
						      cusparseFormat_t *format);
VGPU_CUDA_API cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t descr,
							 cusparseIndexBase_t *base);
VGPU_CUDA_API cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t descr, int64_t *rows,
						    int64_t *cols, int64_t *nnz);
VGPU_CUDA_API cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t descr, void *values);
VGPU_CUDA_API cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t descr,
							 cusparseSpMatAttribute_t attribute,
							 void *data, size_t size);
VGPU_CUDA_API cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t descr,
							 cusparseSpMatAttribute_t attribute,
							 void *data, size_t size);
VGPU_CUDA_API cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t descr,
							    int *batch);
VGPU_CUDA_API cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t descr, int batch,
							  int64_t stride);
VGPU_CUDA_API cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t descr, int batch,
							  int64_t offset_stride, int64_t stride);
VGPU_CUDA_API cusparseStatus_t cusparseBsrSetStridedBatch(cusparseSpMatDescr_t descr, int batch,
							  int64_t offset_stride,
							  int64_t index_stride,
							  int64_t value_stride);
VGPU_CUDA_API cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t descr, void *offsets,
						      void *indices, void *values);
VGPU_CUDA_API cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t descr, void *offsets,
						      void *indices, void *values);
VGPU_CUDA_API cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t descr, void *row_indices,
						      void *indices, void *values);

/* Vectors */
VGPU_CUDA_API cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha,
					     cusparseConstSpVecDescr_t x, const void *beta,
					     cusparseDnVecDescr_t y);
VGPU_CUDA_API cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
					      cusparseSpVecDescr_t x);
VGPU_CUDA_API cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
					       cusparseDnVecDescr_t y);
VGPU_CUDA_API cusparseStatus_t cusparseSpVV_bufferSize(
	cusparseHandle_t handle, cusparseOperation_t op, cusparseConstSpVecDescr_t x,
	cusparseConstDnVecDescr_t y, const void *result, cudaDataType compute, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t cusparseSpVV(cusparseHandle_t handle, cusparseOperation_t op,
					    cusparseConstSpVecDescr_t x,
					    cusparseConstDnVecDescr_t y, void *result,
					    cudaDataType compute, void *work);

/* Conversions */
VGPU_CUDA_API cusparseStatus_t cusparseSparseToDense_bufferSize(
	cusparseHandle_t handle, cusparseConstSpMatDescr_t a, cusparseDnMatDescr_t b,
	cusparseSparseToDenseAlg_t algorithm, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t cusparseSparseToDense(cusparseHandle_t handle,
						     cusparseConstSpMatDescr_t a,
						     cusparseDnMatDescr_t b,
						     cusparseSparseToDenseAlg_t algorithm,
						     void *work);
VGPU_CUDA_API cusparseStatus_t cusparseDenseToSparse_bufferSize(
	cusparseHandle_t handle, cusparseConstDnMatDescr_t a, cusparseSpMatDescr_t b,
	cusparseDenseToSparseAlg_t algorithm, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t cusparseDenseToSparse_analysis(cusparseHandle_t handle,
							      cusparseConstDnMatDescr_t a,
							      cusparseSpMatDescr_t b,
							      cusparseDenseToSparseAlg_t algorithm,
							      void *work);
VGPU_CUDA_API cusparseStatus_t cusparseDenseToSparse_convert(cusparseHandle_t handle,
							     cusparseConstDnMatDescr_t a,
							     cusparseSpMatDescr_t b,
							     cusparseDenseToSparseAlg_t algorithm,
							     void *work);

/* Products */
VGPU_CUDA_API cusparseStatus_t cusparseSpMV_bufferSize(
	cusparseHandle_t handle, cusparseOperation_t op_a, const void *alpha,
	cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void *beta,
	cusparseDnVecDescr_t y, cudaDataType compute, cusparseSpMVAlg_t algorithm, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t cusparseSpMV_preprocess(
	cusparseHandle_t handle, cusparseOperation_t op_a, const void *alpha,
	cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void *beta,
	cusparseDnVecDescr_t y, cudaDataType compute, cusparseSpMVAlg_t algorithm, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseSpMV(cusparseHandle_t handle, cusparseOperation_t op_a,
					    const void *alpha, cusparseConstSpMatDescr_t a,
					    cusparseConstDnVecDescr_t x, const void *beta,
					    cusparseDnVecDescr_t y, cudaDataType compute,
					    cusparseSpMVAlg_t algorithm, void *work);
VGPU_CUDA_API cusparseStatus_t
cusparseSpMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
			const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
			const void *beta, cusparseDnMatDescr_t c, cudaDataType compute,
			cusparseSpMMAlg_t algorithm, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t
cusparseSpMM_preprocess(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
			const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
			const void *beta, cusparseDnMatDescr_t c, cudaDataType compute,
			cusparseSpMMAlg_t algorithm, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t op_a,
					    cusparseOperation_t op_b, const void *alpha,
					    cusparseConstSpMatDescr_t a,
					    cusparseConstDnMatDescr_t b, const void *beta,
					    cusparseDnMatDescr_t c, cudaDataType compute,
					    cusparseSpMMAlg_t algorithm, void *work);
VGPU_CUDA_API cusparseStatus_t
cusparseSDDMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t op_a,
			 cusparseOperation_t op_b, const void *alpha, cusparseConstDnMatDescr_t a,
			 cusparseConstDnMatDescr_t b, const void *beta, cusparseSpMatDescr_t c,
			 cudaDataType compute, cusparseSDDMMAlg_t algorithm, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t
cusparseSDDMM_preprocess(cusparseHandle_t handle, cusparseOperation_t op_a,
			 cusparseOperation_t op_b, const void *alpha, cusparseConstDnMatDescr_t a,
			 cusparseConstDnMatDescr_t b, const void *beta, cusparseSpMatDescr_t c,
			 cudaDataType compute, cusparseSDDMMAlg_t algorithm, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseSDDMM(cusparseHandle_t handle, cusparseOperation_t op_a,
					     cusparseOperation_t op_b, const void *alpha,
					     cusparseConstDnMatDescr_t a,
					     cusparseConstDnMatDescr_t b, const void *beta,
					     cusparseSpMatDescr_t c, cudaDataType compute,
					     cusparseSDDMMAlg_t algorithm, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *descr);
VGPU_CUDA_API cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t descr);
VGPU_CUDA_API cusparseStatus_t cusparseSpGEMM_workEstimation(
	cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
	const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
	const void *beta, cusparseSpMatDescr_t c, cudaDataType compute,
	cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descr, size_t *bytes, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t descr,
							     int64_t *products);
VGPU_CUDA_API cusparseStatus_t cusparseSpGEMM_estimateMemory(
	cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
	const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
	const void *beta, cusparseSpMatDescr_t c, cudaDataType compute,
	cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descr, float fraction, size_t *bytes,
	void *work, size_t *compute_bytes);
VGPU_CUDA_API cusparseStatus_t cusparseSpGEMM_compute(
	cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
	const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
	const void *beta, cusparseSpMatDescr_t c, cudaDataType compute,
	cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descr, size_t *bytes, void *work);
VGPU_CUDA_API cusparseStatus_t
cusparseSpGEMM_copy(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
		    const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
		    const void *beta, cusparseSpMatDescr_t c, cudaDataType compute,
		    cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t descr);

/* Triangular solves */
VGPU_CUDA_API cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t *descr);
VGPU_CUDA_API cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t descr);
VGPU_CUDA_API cusparseStatus_t cusparseSpSV_bufferSize(cusparseHandle_t handle,
						       cusparseOperation_t op_a, const void *alpha,
						       cusparseConstSpMatDescr_t a,
						       cusparseConstDnVecDescr_t x,
						       cusparseDnVecDescr_t y, cudaDataType compute,
						       cusparseSpSVAlg_t algorithm,
						       cusparseSpSVDescr_t descr, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t cusparseSpSV_analysis(
	cusparseHandle_t handle, cusparseOperation_t op_a, const void *alpha,
	cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y,
	cudaDataType compute, cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t descr, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseSpSV_solve(cusparseHandle_t handle, cusparseOperation_t op_a,
						  const void *alpha, cusparseConstSpMatDescr_t a,
						  cusparseConstDnVecDescr_t x,
						  cusparseDnVecDescr_t y, cudaDataType compute,
						  cusparseSpSVAlg_t algorithm,
						  cusparseSpSVDescr_t descr);
VGPU_CUDA_API cusparseStatus_t cusparseSpSV_updateMatrix(cusparseHandle_t handle,
							 cusparseSpSVDescr_t descr, void *values,
							 cusparseSpSVUpdate_t part);
VGPU_CUDA_API cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t *descr);
VGPU_CUDA_API cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t descr);
VGPU_CUDA_API cusparseStatus_t
cusparseSpSM_bufferSize(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
			const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
			cusparseDnMatDescr_t c, cudaDataType compute, cusparseSpSMAlg_t algorithm,
			cusparseSpSMDescr_t descr, size_t *bytes);
VGPU_CUDA_API cusparseStatus_t
cusparseSpSM_analysis(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
		      const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
		      cusparseDnMatDescr_t c, cudaDataType compute, cusparseSpSMAlg_t algorithm,
		      cusparseSpSMDescr_t descr, void *work);
VGPU_CUDA_API cusparseStatus_t cusparseSpSM_solve(cusparseHandle_t handle, cusparseOperation_t op_a,
						  cusparseOperation_t op_b, const void *alpha,
						  cusparseConstSpMatDescr_t a,
						  cusparseConstDnMatDescr_t b,
						  cusparseDnMatDescr_t c, cudaDataType compute,
						  cusparseSpSMAlg_t algorithm,
						  cusparseSpSMDescr_t descr);
VGPU_CUDA_API cusparseStatus_t cusparseSpSM_updateMatrix(cusparseHandle_t handle,
							 cusparseSpSMDescr_t descr, void *values,
							 cusparseSpSMUpdate_t part);

#endif
