/* SPDX-License-Identifier: MIT */
/* The calls of cuBLAS, by their symbols. Programs include <cublas_v2.h>. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#pragma GCC system_header

#include <stdint.h>

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <driver_types.h>

#include "cublas/calls.h"
#include "cublas/types.h"

#define CUBLASWINAPI
#define CUBLASAPI
#define __BLAS_API VGPU_CUDA_API cublasStatus_t

__BLAS_API cublasCreate_v2(cublasHandle_t *handle);
__BLAS_API cublasDestroy_v2(cublasHandle_t handle);
__BLAS_API cublasGetVersion_v2(cublasHandle_t handle, int *version);
__BLAS_API cublasGetProperty(libraryPropertyType type, int *value);
VGPU_CUDA_API size_t cublasGetCudartVersion(void);
VGPU_CUDA_API const char *cublasGetStatusName(cublasStatus_t status);
VGPU_CUDA_API const char *cublasGetStatusString(cublasStatus_t status);

__BLAS_API cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
__BLAS_API cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream);
__BLAS_API cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
__BLAS_API cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode);

/* These settings are checked and kept, and change no result. */
__BLAS_API cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size);
__BLAS_API cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
__BLAS_API cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode);
__BLAS_API cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
__BLAS_API cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);
__BLAS_API cublasSetSmCountTarget(cublasHandle_t handle, int count);
__BLAS_API cublasGetSmCountTarget(cublasHandle_t handle, int *count);
__BLAS_API cublasSetEmulationStrategy(cublasHandle_t handle, cublasEmulationStrategy_t strategy);
__BLAS_API cublasGetEmulationStrategy(cublasHandle_t handle, cublasEmulationStrategy_t *strategy);

/* Not implemented. */
__BLAS_API cublasLoggerConfigure(int is_on, int to_stdout, int to_stderr, const char *path);
__BLAS_API cublasSetLoggerCallback(cublasLogCallback callback);
__BLAS_API cublasGetLoggerCallback(cublasLogCallback *callback);

/* clang-format off */
#define __BLAS_DECLARE_COPIES(way, I, suffix)							\
	__BLAS_API cublas##way##Vector##suffix(I, I, const void *, I, void *, I);		\
	__BLAS_API cublas##way##VectorAsync##suffix(I, I, const void *, I, void *, I, cudaStream_t); \
	__BLAS_API cublas##way##Matrix##suffix(I, I, I, const void *, I, void *, I);		\
	__BLAS_API cublas##way##MatrixAsync##suffix(I, I, I, const void *, I, void *, I, cudaStream_t);

/* Copies: the counts, the size of an element, then the source and the destination with their steps. */
__BLAS_DECLARE_COPIES(Set, int, ) __BLAS_DECLARE_COPIES(Set, int64_t, _64)
__BLAS_DECLARE_COPIES(Get, int, ) __BLAS_DECLARE_COPIES(Get, int64_t, _64)

#define __BLAS_DECLARE(symbol, list, T, R, I) __BLAS_API symbol(cublasHandle_t list(__BLAS_PARAMETER, T, R, I));
#define __BLAS_NARROW(name, routine, list, T, R) __BLAS_DECLARE(cublas##name, list, T, R, int)
#define __BLAS_WIDE(name, routine, list, T, R) \
	__BLAS_DECLARE(cublas##name, list, T, R, int) __BLAS_DECLARE(cublas##name##_64, list, T, R, int64_t)
#define __BLAS_V2_NARROW(name, routine, list, T, R) __BLAS_NARROW(name##_v2, routine, list, T, R)
#define __BLAS_V2(name, routine, list, T, R) __BLAS_WIDE(name##_v2, routine, list, T, R)

__BLAS_CALLS(__BLAS_NARROW, __BLAS_WIDE, __BLAS_V2_NARROW, __BLAS_V2, __BLAS_V2, __BLAS_V2)

/* Each parameter of a batched product becomes an array, with an entry for each group. */
#define __BLAS_GROUPS(T, I, ...)								\
	cublasHandle_t, const cublasOperation_t *, const cublasOperation_t *, const I *,	\
	const I *, const I *, const T *, const T *const *, __VA_ARGS__ const I *,		\
	const T *const *, __VA_ARGS__ const I *, const T *, T *const *, __VA_ARGS__ const I *,	\
	I, const I *
#define __BLAS_DECLARE_GROUPED(I, suffix)							\
	__BLAS_API cublasSgemmGroupedBatched##suffix(__BLAS_GROUPS(float, I, ));		\
	__BLAS_API cublasDgemmGroupedBatched##suffix(__BLAS_GROUPS(double, I, ));		\
	__BLAS_API cublasGemmGroupedBatchedEx##suffix(__BLAS_GROUPS(void, I, cudaDataType, ), cublasComputeType_t);

__BLAS_DECLARE_GROUPED(int, ) __BLAS_DECLARE_GROUPED(int64_t, _64)
/* clang-format on */

#ifdef __cplusplus
#include "cublas/overloads.h"
#endif

#endif
