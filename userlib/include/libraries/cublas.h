/* SPDX-License-Identifier: MIT */
/*
 * The old interface of cuBLAS. It has one handle for the process, letters for enums and values for
 * scalars, and cublasGetError() gives the status of a call that computes.
 */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#pragma GCC system_header

#ifdef CUBLAS_V2_H_
#error "<cublas.h> and <cublas_v2.h> give the same names to different calls: include only one"
#endif

#include <cuda_runtime.h>

#include "cublas_api.h"

#define cublasStatus cublasStatus_t

__BLAS_API cublasInit(void);
__BLAS_API cublasShutdown(void);
__BLAS_API cublasGetError(void);
__BLAS_API cublasGetVersion(int *version);
__BLAS_API cublasAlloc(int count, int size, void **memory);
__BLAS_API cublasFree(void *memory);
__BLAS_API cublasSetKernelStream(cudaStream_t stream);

/* clang-format off */
#define __BLAS_OLD_PARAMETER(kind, T, name) __BLAS_OLD_##kind(T, )
#define __BLAS_DECLARE_OLD(result, symbol, list, T, R) \
	VGPU_CUDA_API result symbol(__BLAS_WITHOUT_COMMA(list(__BLAS_OLD_PARAMETER, T, R, int)));
#define __BLAS_OLD(name, routine, list, T, R) __BLAS_DECLARE_OLD(void, cublas##name, list, T, R)
#define __BLAS_OLD_RETURNING(name, routine, list, T, R) __BLAS_DECLARE_OLD(R, cublas##name, list, T, R)

__BLAS_CALLS(__BLAS_SKIP, __BLAS_SKIP, __BLAS_SKIP, __BLAS_SKIP, __BLAS_OLD, __BLAS_OLD_RETURNING)

/* These differ in more. The product overwrites B, and a complex b is a value. */
#define __BLAS_OLD_COMPLEX_ROTG(X, T, R, I) X(OUT, T, a) X(VALUE, T, b) X(OUT, R, c) X(OUT, T, s)
__BLAS_ALL(__BLAS_OLD, trmm, trmm, __BLAS_TRSM)
__BLAS_REAL(__BLAS_OLD, rotg, rotg, __BLAS_ROTG)
__BLAS_COMPLEX(__BLAS_OLD, rotg, rotg, __BLAS_OLD_COMPLEX_ROTG)
__BLAS_REAL(__BLAS_OLD, rotmg, rotmg, __BLAS_ROTMG)
/* clang-format on */

#endif
