/* SPDX-License-Identifier: MIT */
/* The steps of cuSOLVER's sparse factorisations, for programs that solve many times with one. */
#ifndef VGPU_CUSOLVER_SP_LOWLEVEL_H
#define VGPU_CUSOLVER_SP_LOWLEVEL_H

#include "cusolverSp.h"

typedef struct csrluInfoHost *csrluInfoHost_t;
typedef struct csrqrInfoHost *csrqrInfoHost_t;
typedef struct csrcholInfoHost *csrcholInfoHost_t;
typedef struct csrcholInfo *csrcholInfo_t;

VGPU_CUDA_API cusolverStatus_t cusolverSpCreateCsrluInfoHost(csrluInfoHost_t *info);
VGPU_CUDA_API cusolverStatus_t cusolverSpDestroyCsrluInfoHost(csrluInfoHost_t info);
VGPU_CUDA_API cusolverStatus_t cusolverSpCreateCsrqrInfoHost(csrqrInfoHost_t *info);
VGPU_CUDA_API cusolverStatus_t cusolverSpDestroyCsrqrInfoHost(csrqrInfoHost_t info);
VGPU_CUDA_API cusolverStatus_t cusolverSpCreateCsrcholInfoHost(csrcholInfoHost_t *info);
VGPU_CUDA_API cusolverStatus_t cusolverSpDestroyCsrcholInfoHost(csrcholInfoHost_t info);
VGPU_CUDA_API cusolverStatus_t cusolverSpCreateCsrcholInfo(csrcholInfo_t *info);
VGPU_CUDA_API cusolverStatus_t cusolverSpDestroyCsrcholInfo(csrcholInfo_t info);

VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrluAnalysisHost(cusolverSpHandle_t handle, int n,
							    int nnz, cusparseMatDescr_t descr,
							    const int *offsets, const int *columns,
							    csrluInfoHost_t info);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrluNnzHost(cusolverSpHandle_t handle, int *nnz_l,
						       int *nnz_u, csrluInfoHost_t info);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrqrAnalysisHost(cusolverSpHandle_t handle, int m, int n,
							    int nnz, cusparseMatDescr_t descr,
							    const int *offsets, const int *columns,
							    csrqrInfoHost_t info);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrqrAnalysis(cusolverSpHandle_t handle, int m, int n,
							int nnz, cusparseMatDescr_t descr,
							const int *offsets, const int *columns,
							csrqrInfo_t info);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrcholAnalysisHost(cusolverSpHandle_t handle, int n,
							      int nnz, cusparseMatDescr_t descr,
							      const int *offsets,
							      const int *columns,
							      csrcholInfoHost_t info);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrcholAnalysis(cusolverSpHandle_t handle, int n, int nnz,
							  cusparseMatDescr_t descr,
							  const int *offsets, const int *columns,
							  csrcholInfo_t info);

/* clang-format off */
#define __VGPU_SP_STEPS_IN(where, t, T, R) \
	__VGPU_SP(t##csrqrBufferInfo##where)(cusolverSpHandle_t handle, int m, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, csrqrInfo##where##_t info, size_t *internal_bytes, \
		size_t *work_bytes); \
	__VGPU_SP(t##csrqrSetup##where)(cusolverSpHandle_t handle, int m, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, T shift, csrqrInfo##where##_t info); \
	__VGPU_SP(t##csrqrFactor##where)(cusolverSpHandle_t handle, int m, int n, int nnz, \
		T *b, T *x, csrqrInfo##where##_t info, void *work); \
	__VGPU_SP(t##csrqrZeroPivot##where)(cusolverSpHandle_t handle, \
		csrqrInfo##where##_t info, R tolerance, int *position); \
	__VGPU_SP(t##csrqrSolve##where)(cusolverSpHandle_t handle, int m, int n, T *b, T *x, \
		csrqrInfo##where##_t info, void *work); \
	__VGPU_SP(t##csrcholBufferInfo##where)(cusolverSpHandle_t handle, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, csrcholInfo##where##_t info, size_t *internal_bytes, \
		size_t *work_bytes); \
	__VGPU_SP(t##csrcholFactor##where)(cusolverSpHandle_t handle, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, csrcholInfo##where##_t info, void *work); \
	__VGPU_SP(t##csrcholZeroPivot##where)(cusolverSpHandle_t handle, \
		csrcholInfo##where##_t info, R tolerance, int *position); \
	__VGPU_SP(t##csrcholSolve##where)(cusolverSpHandle_t handle, int n, const T *b, T *x, \
		csrcholInfo##where##_t info, void *work);

#define __VGPU_SP_STEPS(t, T, R) \
	__VGPU_SP_STEPS_IN(, t, T, R) \
	__VGPU_SP_STEPS_IN(Host, t, T, R) \
	__VGPU_SP(t##csrluBufferInfoHost)(cusolverSpHandle_t handle, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, csrluInfoHost_t info, size_t *internal_bytes, \
		size_t *work_bytes); \
	__VGPU_SP(t##csrluFactorHost)(cusolverSpHandle_t handle, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, csrluInfoHost_t info, R threshold, void *work); \
	__VGPU_SP(t##csrluZeroPivotHost)(cusolverSpHandle_t handle, csrluInfoHost_t info, \
		R tolerance, int *position); \
	__VGPU_SP(t##csrluSolveHost)(cusolverSpHandle_t handle, int n, const T *b, T *x, \
		csrluInfoHost_t info, void *work); \
	__VGPU_SP(t##csrluExtractHost)(cusolverSpHandle_t handle, int *p, int *q, \
		cusparseMatDescr_t descr_l, T *values_l, int *offsets_l, int *columns_l, \
		cusparseMatDescr_t descr_u, T *values_u, int *offsets_u, int *columns_u, \
		csrluInfoHost_t info, void *work);
__VGPU_SOLVER_TYPES(__VGPU_SP_STEPS)
/* clang-format on */

#endif
