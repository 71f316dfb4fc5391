/* SPDX-License-Identifier: MIT */
/* Before CUDA 11 a product's precision was given as a type of element, which C++ may still do. */
#ifndef VGPU_CUBLAS_OVERLOADS_H
#define VGPU_CUBLAS_OVERLOADS_H

/* clang-format off */
#define __BLAS_OLD_PRECISION(X) \
	X(CUDA_R_16F, 16F) X(CUDA_R_32F, 32F) X(CUDA_C_32F, 32F) X(CUDA_R_64F, 64F) X(CUDA_C_64F, 64F) X(CUDA_R_32I, 32I)
#define __BLAS_PRECISION_OF(old, name) __type == old ? CUBLAS_COMPUTE_##name :

#define __BLAS_NAMED(kind, T, name) , __BLAS_IS_##kind(T) __##kind##_##name
#define __BLAS_PASSED(kind, T, name) , __##kind##_##name

/* These lists end without the precision and the algorithm. */
#pragma push_macro("__BLAS_COMPUTE")
#undef __BLAS_COMPUTE
#define __BLAS_COMPUTE(X)
#define __BLAS_OVERLOAD(call, list)								\
	extern "C++" inline cublasStatus_t call(cublasHandle_t __handle list(__BLAS_NAMED, void, void, int), \
						cudaDataType __type, cublasGemmAlgo_t __algo)	\
	{											\
		int __precision = __BLAS_OLD_PRECISION(__BLAS_PRECISION_OF) 0;			\
												\
		if (!__precision)								\
			return CUBLAS_STATUS_NOT_SUPPORTED;					\
		return call(__handle list(__BLAS_PASSED, void, void, int),			\
			    (cublasComputeType_t)__precision, __algo);				\
	}

__BLAS_OVERLOAD(cublasGemmEx, __BLAS_GEMM_EX)
__BLAS_OVERLOAD(cublasGemmBatchedEx, __BLAS_GEMM_BATCHED_EX)
__BLAS_OVERLOAD(cublasGemmStridedBatchedEx, __BLAS_GEMM_STRIDED_EX)
#pragma pop_macro("__BLAS_COMPUTE")
/* clang-format on */

#endif
