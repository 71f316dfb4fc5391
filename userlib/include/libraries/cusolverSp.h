/* SPDX-License-Identifier: MIT */
/* cuSOLVER's direct solvers for CSR matrices. A call that ends in Host works on host memory. */
#ifndef VGPU_CUSOLVER_SP_H
#define VGPU_CUSOLVER_SP_H

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "cusparse.h"

typedef struct cusolverSpContext *cusolverSpHandle_t;
typedef struct csrqrInfo *csrqrInfo_t;

VGPU_CUDA_API cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t *handle);
VGPU_CUDA_API cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle);
VGPU_CUDA_API cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream);
VGPU_CUDA_API cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t *stream);
VGPU_CUDA_API cusolverStatus_t cusolverSpCreateCsrqrInfo(csrqrInfo_t *info);
VGPU_CUDA_API cusolverStatus_t cusolverSpDestroyCsrqrInfo(csrqrInfo_t info);

VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrissymHost(cusolverSpHandle_t handle, int n, int nnz,
						       cusparseMatDescr_t descr, const int *starts,
						       const int *ends, const int *columns,
						       int *symmetric);

/* Orders of the rows and columns that keep the factors small */
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrsymrcmHost(cusolverSpHandle_t handle, int n, int nnz,
							cusparseMatDescr_t descr,
							const int *offsets, const int *columns,
							int *order);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrsymmdqHost(cusolverSpHandle_t handle, int n, int nnz,
							cusparseMatDescr_t descr,
							const int *offsets, const int *columns,
							int *order);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrsymamdHost(cusolverSpHandle_t handle, int n, int nnz,
							cusparseMatDescr_t descr,
							const int *offsets, const int *columns,
							int *order);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrmetisndHost(cusolverSpHandle_t handle, int n, int nnz,
							 cusparseMatDescr_t descr,
							 const int *offsets, const int *columns,
							 const int64_t *options, int *order);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrperm_bufferSizeHost(
	cusolverSpHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descr,
	const int *offsets, const int *columns, const int *p, const int *q, size_t *bytes);
VGPU_CUDA_API cusolverStatus_t cusolverSpXcsrpermHost(cusolverSpHandle_t handle, int m, int n,
						      int nnz, cusparseMatDescr_t descr,
						      int *offsets, int *columns, const int *p,
						      const int *q, int *map, void *work);

/* clang-format off */
#define __VGPU_SP(name) VGPU_CUDA_API cusolverStatus_t cusolverSp##name

#define __VGPU_SP_CALLS(t, T, R) \
	__VGPU_SP(t##csrlsvluHost)(cusolverSpHandle_t handle, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, const T *b, R tolerance, int reorder, T *x, \
		int *singularity); \
	__VGPU_SP(t##csrlsvqr)(cusolverSpHandle_t handle, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, const T *b, R tolerance, int reorder, T *x, \
		int *singularity); \
	__VGPU_SP(t##csrlsvqrHost)(cusolverSpHandle_t handle, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, const T *b, R tolerance, int reorder, T *x, \
		int *singularity); \
	__VGPU_SP(t##csrlsvchol)(cusolverSpHandle_t handle, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, const T *b, R tolerance, int reorder, T *x, \
		int *singularity); \
	__VGPU_SP(t##csrlsvcholHost)(cusolverSpHandle_t handle, int n, int nnz, \
		cusparseMatDescr_t descr, const T *values, const int *offsets, \
		const int *columns, const T *b, R tolerance, int reorder, T *x, \
		int *singularity);
__VGPU_SOLVER_TYPES(__VGPU_SP_CALLS)
/* clang-format on */

#endif
