/* SPDX-License-Identifier: MIT */
/* cuBLASXt: level 3 on matrices of the host or of a device. Each call returns when it is done. */
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#pragma GCC system_header

#include "cublas_v2.h"

typedef struct cublasXtContext *cublasXtHandle_t;

/* clang-format off */
typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;
typedef enum { CUBLASXT_FLOAT, CUBLASXT_DOUBLE, CUBLASXT_COMPLEX, CUBLASXT_DOUBLECOMPLEX } cublasXtOpType_t;
typedef enum {
	CUBLASXT_GEMM, CUBLASXT_SYRK, CUBLASXT_HERK, CUBLASXT_SYMM, CUBLASXT_HEMM, CUBLASXT_TRSM,
	CUBLASXT_SYR2K, CUBLASXT_HER2K, CUBLASXT_SPMM, CUBLASXT_SYRKX, CUBLASXT_HERKX, CUBLASXT_TRMM,
	CUBLASXT_ROUTINE_MAX,
} cublasXtBlasOp_t;
/* clang-format on */

__BLAS_API cublasXtCreate(cublasXtHandle_t *handle);
__BLAS_API cublasXtDestroy(cublasXtHandle_t handle);

/* These say how to share out the work. They are checked and kept, and change no result. */
__BLAS_API cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
__BLAS_API cublasXtSetBlockDim(cublasXtHandle_t handle, int size);
__BLAS_API cublasXtGetBlockDim(cublasXtHandle_t handle, int *size);
__BLAS_API cublasXtSetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t mode);
__BLAS_API cublasXtGetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t *mode);

/* Not implemented. */
__BLAS_API cublasXtSetCpuRoutine(cublasXtHandle_t handle, cublasXtBlasOp_t op,
				 cublasXtOpType_t type, void *function);
__BLAS_API cublasXtSetCpuRatio(cublasXtHandle_t handle, cublasXtBlasOp_t op, cublasXtOpType_t type,
			       float ratio);

#define __BLAS_XT(name, routine, list, T, R) \
	__BLAS_API cublasXt##name(cublasXtHandle_t list(__BLAS_PARAMETER, T, R, size_t));

__BLAS_XT_CALLS(__BLAS_XT)

#endif
