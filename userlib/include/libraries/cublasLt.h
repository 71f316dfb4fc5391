/* SPDX-License-Identifier: MIT */
/* cuBLASLt: matrix products whose layouts, scales and last steps are given by descriptors. */
#ifndef VGPU_CUBLAS_LT_H
#define VGPU_CUBLAS_LT_H

#pragma GCC system_header

#include <stdio.h>

#include "cublas_api.h"
#include "cublas/lt_types.h"

__BLAS_API cublasLtCreate(cublasLtHandle_t *handle);
__BLAS_API cublasLtDestroy(cublasLtHandle_t handle);
__BLAS_API cublasLtGetProperty(libraryPropertyType type, int *value);
VGPU_CUDA_API size_t cublasLtGetVersion(void);
VGPU_CUDA_API size_t cublasLtGetCudartVersion(void);
VGPU_CUDA_API const char *cublasLtGetStatusName(cublasStatus_t status);
VGPU_CUDA_API const char *cublasLtGetStatusString(cublasStatus_t status);

/* D = epilogue(alpha op(A) op(B) + beta C) */
__BLAS_API cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc, const void *alpha,
			  const void *A, cublasLtMatrixLayout_t Adesc, const void *B,
			  cublasLtMatrixLayout_t Bdesc, const void *beta, const void *C,
			  cublasLtMatrixLayout_t Cdesc, void *D, cublasLtMatrixLayout_t Ddesc,
			  const cublasLtMatmulAlgo_t *algo, void *workspace, size_t workspaceSize,
			  cudaStream_t stream);
/* C = alpha op(A) + beta op(B), each with a type and an order of its own */
__BLAS_API cublasLtMatrixTransform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t desc,
				   const void *alpha, const void *A, cublasLtMatrixLayout_t Adesc,
				   const void *beta, const void *B, cublasLtMatrixLayout_t Bdesc,
				   void *C, cublasLtMatrixLayout_t Cdesc, cudaStream_t stream);

/* clang-format off */
#define __BLAS_LT_ATTRIBUTES(Name, Attribute)							\
	__BLAS_API cublasLt##Name##Destroy(cublasLt##Name##_t desc);				\
	__BLAS_API cublasLt##Name##SetAttribute(cublasLt##Name##_t desc, Attribute attribute,	\
						const void *value, size_t size);		\
	__BLAS_API cublasLt##Name##GetAttribute(cublasLt##Name##_t desc, Attribute attribute,	\
						void *value, size_t size, size_t *written);

__BLAS_LT_ATTRIBUTES(MatrixLayout, cublasLtMatrixLayoutAttribute_t)
__BLAS_LT_ATTRIBUTES(MatmulDesc, cublasLtMatmulDescAttributes_t)
__BLAS_LT_ATTRIBUTES(MatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t)
__BLAS_LT_ATTRIBUTES(MatmulPreference, cublasLtMatmulPreferenceAttributes_t)

/* Create makes a descriptor, and Init fills in one that is the program's. */
#define __BLAS_LT_LIST(...) __VA_ARGS__
#define __BLAS_LT_MAKERS(Name, parameters, arguments)						\
	__BLAS_API cublasLt##Name##Create(cublasLt##Name##_t *desc __BLAS_LT_LIST parameters);	\
	__BLAS_API cublasLt##Name##Init_internal(cublasLt##Name##_t desc, size_t size __BLAS_LT_LIST parameters); \
	static inline cublasStatus_t cublasLt##Name##Init(cublasLt##Name##_t desc __BLAS_LT_LIST parameters) \
	{ return cublasLt##Name##Init_internal(desc, sizeof(cublasLt##Name##Opaque_t) __BLAS_LT_LIST arguments); }

__BLAS_LT_MAKERS(MatrixLayout, (, cudaDataType type, uint64_t rows, uint64_t cols, int64_t ld), (, type, rows, cols, ld))
__BLAS_LT_MAKERS(MatmulDesc, (, cublasComputeType_t compute, cudaDataType scale), (, compute, scale))
__BLAS_LT_MAKERS(MatrixTransformDesc, (, cudaDataType scale), (, scale))
__BLAS_LT_MAKERS(MatmulPreference, (), ())
/* clang-format on */

/* There is one algorithm, which takes every product that is supported and needs no workspace. */
__BLAS_API cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
					  cublasLtMatrixLayout_t Adesc,
					  cublasLtMatrixLayout_t Bdesc,
					  cublasLtMatrixLayout_t Cdesc,
					  cublasLtMatrixLayout_t Ddesc,
					  cublasLtMatmulPreference_t preference, int room,
					  cublasLtMatmulHeuristicResult_t results[], int *count);
__BLAS_API cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t compute,
				    cudaDataType scale, cudaDataType Atype, cudaDataType Btype,
				    cudaDataType Ctype, cudaDataType Dtype, int room, int ids[],
				    int *count);
__BLAS_API cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t compute,
				  cudaDataType scale, cudaDataType Atype, cudaDataType Btype,
				  cudaDataType Ctype, cudaDataType Dtype, int id,
				  cublasLtMatmulAlgo_t *algo);
__BLAS_API cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
				   cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
				   cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
				   const cublasLtMatmulAlgo_t *algo,
				   cublasLtMatmulHeuristicResult_t *result);
__BLAS_API cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t *algo,
					     cublasLtMatmulAlgoCapAttributes_t attribute,
					     void *value, size_t size, size_t *written);
__BLAS_API cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t *algo,
						cublasLtMatmulAlgoConfigAttributes_t attribute,
						const void *value, size_t size);
__BLAS_API cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t *algo,
						cublasLtMatmulAlgoConfigAttributes_t attribute,
						void *value, size_t size, size_t *written);
__BLAS_API cublasLtHeuristicsCacheSetCapacity(size_t capacity);
__BLAS_API cublasLtHeuristicsCacheGetCapacity(size_t *capacity);

/* Not implemented. */
__BLAS_API cublasLtLoggerSetCallback(cublasLtLoggerCallback_t callback);
__BLAS_API cublasLtLoggerSetFile(FILE *file);
__BLAS_API cublasLtLoggerOpenFile(const char *path);
__BLAS_API cublasLtLoggerSetLevel(int level);
__BLAS_API cublasLtLoggerSetMask(int mask);
__BLAS_API cublasLtLoggerForceDisable(void);

#endif
