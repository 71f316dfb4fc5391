/* SPDX-License-Identifier: MIT */
/* cuSOLVER's dense routines. They have LAPACK's names and meanings, and work on device memory. */
#ifndef VGPU_CUSOLVER_DN_H
#define VGPU_CUSOLVER_DN_H

#include <cuComplex.h>
#include "cublas_v2.h"
#include "cusolver_common.h"

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;
typedef struct syevjInfo *syevjInfo_t;
typedef struct gesvdjInfo *gesvdjInfo_t;

typedef enum {
	CUSOLVERDN_GETRF = 0,
	CUSOLVERDN_POTRF = 1,
	CUSOLVERDN_SYEVBATCHED = 2,
} cusolverDnFunction_t;

VGPU_CUDA_API cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle);
VGPU_CUDA_API cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
VGPU_CUDA_API cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
VGPU_CUDA_API cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream);
VGPU_CUDA_API cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
							      cusolverDeterministicMode_t mode);
VGPU_CUDA_API cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle,
							      cusolverDeterministicMode_t *mode);
VGPU_CUDA_API cusolverStatus_t cusolverDnSetMathMode(cusolverDnHandle_t handle,
						     cusolverMathMode_t mode);
VGPU_CUDA_API cusolverStatus_t cusolverDnGetMathMode(cusolverDnHandle_t handle,
						     cusolverMathMode_t *mode);
VGPU_CUDA_API cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *params);
VGPU_CUDA_API cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params);
VGPU_CUDA_API cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params,
						       cusolverDnFunction_t function,
						       cusolverAlgMode_t algorithm);

/* The settings of the Jacobi methods */
VGPU_CUDA_API cusolverStatus_t cusolverDnCreateSyevjInfo(syevjInfo_t *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnDestroySyevjInfo(syevjInfo_t info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevjSetTolerance(syevjInfo_t info, double tolerance);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevjSetMaxSweeps(syevjInfo_t info, int sweeps);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevjSetSortEig(syevjInfo_t info, int sort);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevjGetResidual(cusolverDnHandle_t handle,
							   syevjInfo_t info, double *residual);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevjGetSweeps(cusolverDnHandle_t handle,
							 syevjInfo_t info, int *sweeps);
VGPU_CUDA_API cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnDestroyGesvdjInfo(gesvdjInfo_t info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgesvdjSetTolerance(gesvdjInfo_t info, double tolerance);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgesvdjSetMaxSweeps(gesvdjInfo_t info, int sweeps);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgesvdjSetSortEig(gesvdjInfo_t info, int sort);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgesvdjGetResidual(cusolverDnHandle_t handle,
							    gesvdjInfo_t info, double *residual);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgesvdjGetSweeps(cusolverDnHandle_t handle,
							  gesvdjInfo_t info, int *sweeps);

/* clang-format off */
#define __VGPU_DN(name) VGPU_CUDA_API cusolverStatus_t cusolverDn##name

#define __VGPU_DN_CALLS(t, T, R) \
	__VGPU_DN(t##potrf_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, \
		T *a, int lda, int *lwork); \
	__VGPU_DN(t##potrf)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T *a, \
		int lda, T *work, int lwork, int *info); \
	__VGPU_DN(t##potrfBatched)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, \
		T *a[], int lda, int *info, int batch); \
	__VGPU_DN(t##potrs)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, \
		const T *a, int lda, T *b, int ldb, int *info); \
	__VGPU_DN(t##potrsBatched)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, \
		int nrhs, T *a[], int lda, T *b[], int ldb, int *info, int batch); \
	__VGPU_DN(t##potri_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, \
		T *a, int lda, int *lwork); \
	__VGPU_DN(t##potri)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T *a, \
		int lda, T *work, int lwork, int *info); \
	__VGPU_DN(t##getrf_bufferSize)(cusolverDnHandle_t handle, int m, int n, T *a, int lda, \
		int *lwork); \
	__VGPU_DN(t##getrf)(cusolverDnHandle_t handle, int m, int n, T *a, int lda, T *work, \
		int *pivots, int *info); \
	__VGPU_DN(t##getrs)(cusolverDnHandle_t handle, cublasOperation_t trans, int n, \
		int nrhs, const T *a, int lda, const int *pivots, T *b, int ldb, int *info); \
	__VGPU_DN(t##sytrf_bufferSize)(cusolverDnHandle_t handle, int n, T *a, int lda, \
		int *lwork); \
	__VGPU_DN(t##sytrf)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T *a, \
		int lda, int *pivots, T *work, int lwork, int *info); \
	__VGPU_DN(t##geqrf_bufferSize)(cusolverDnHandle_t handle, int m, int n, T *a, int lda, \
		int *lwork); \
	__VGPU_DN(t##geqrf)(cusolverDnHandle_t handle, int m, int n, T *a, int lda, T *tau, \
		T *work, int lwork, int *info); \
	__VGPU_DN(t##gesvd_bufferSize)(cusolverDnHandle_t handle, int m, int n, int *lwork); \
	__VGPU_DN(t##gesvd)(cusolverDnHandle_t handle, signed char jobu, signed char jobvt, \
		int m, int n, T *a, int lda, R *s, T *u, int ldu, T *vt, int ldvt, T *work, \
		int lwork, R *rwork, int *info); \
	__VGPU_DN(t##gesvdj_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		int econ, int m, int n, const T *a, int lda, const R *s, const T *u, int ldu, \
		const T *v, int ldv, int *lwork, gesvdjInfo_t params); \
	__VGPU_DN(t##gesvdj)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, \
		int m, int n, T *a, int lda, R *s, T *u, int ldu, T *v, int ldv, T *work, \
		int lwork, int *info, gesvdjInfo_t params); \
	__VGPU_DN(t##gesvdjBatched_bufferSize)(cusolverDnHandle_t handle, \
		cusolverEigMode_t jobz, int m, int n, const T *a, int lda, const R *s, \
		const T *u, int ldu, const T *v, int ldv, int *lwork, gesvdjInfo_t params, \
		int batch); \
	__VGPU_DN(t##gesvdjBatched)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, \
		int n, T *a, int lda, R *s, T *u, int ldu, T *v, int ldv, T *work, int lwork, \
		int *info, gesvdjInfo_t params, int batch); \
	__VGPU_DN(t##gesvdaStridedBatched_bufferSize)(cusolverDnHandle_t handle, \
		cusolverEigMode_t jobz, int rank, int m, int n, const T *a, int lda, \
		long long stride_a, const R *s, long long stride_s, const T *u, int ldu, \
		long long stride_u, const T *v, int ldv, long long stride_v, int *lwork, \
		int batch); \
	__VGPU_DN(t##gesvdaStridedBatched)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		int rank, int m, int n, const T *a, int lda, long long stride_a, R *s, \
		long long stride_s, T *u, int ldu, long long stride_u, T *v, int ldv, \
		long long stride_v, T *work, int lwork, int *info, double *residuals, \
		int batch);
__VGPU_SOLVER_TYPES(__VGPU_DN_CALLS)

/* A real matrix is orthogonal where a complex one is unitary, and the names follow that. */
#define __VGPU_DN_UNITARY(t, T) \
	__VGPU_DN(t##gqr_bufferSize)(cusolverDnHandle_t handle, int m, int n, int k, \
		const T *a, int lda, const T *tau, int *lwork); \
	__VGPU_DN(t##gqr)(cusolverDnHandle_t handle, int m, int n, int k, T *a, int lda, \
		const T *tau, T *work, int lwork, int *info); \
	__VGPU_DN(t##mqr_bufferSize)(cusolverDnHandle_t handle, cublasSideMode_t side, \
		cublasOperation_t trans, int m, int n, int k, const T *a, int lda, \
		const T *tau, const T *c, int ldc, int *lwork); \
	__VGPU_DN(t##mqr)(cusolverDnHandle_t handle, cublasSideMode_t side, \
		cublasOperation_t trans, int m, int n, int k, const T *a, int lda, \
		const T *tau, T *c, int ldc, T *work, int lwork, int *info);
__VGPU_DN_UNITARY(Sor, float)
__VGPU_DN_UNITARY(Dor, double)
__VGPU_DN_UNITARY(Cun, cuComplex)
__VGPU_DN_UNITARY(Zun, cuDoubleComplex)

/* The same goes for symmetric and Hermitian. */
#define __VGPU_DN_EIGEN(t, T, R) \
	__VGPU_DN(t##evd_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		cublasFillMode_t uplo, int n, const T *a, int lda, const R *w, int *lwork); \
	__VGPU_DN(t##evd)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		cublasFillMode_t uplo, int n, T *a, int lda, R *w, T *work, int lwork, \
		int *info); \
	__VGPU_DN(t##evdx_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		cusolverEigRange_t range, cublasFillMode_t uplo, int n, const T *a, int lda, \
		R vl, R vu, int il, int iu, int *found, const R *w, int *lwork); \
	__VGPU_DN(t##evdx)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		cusolverEigRange_t range, cublasFillMode_t uplo, int n, T *a, int lda, R vl, \
		R vu, int il, int iu, int *found, R *w, T *work, int lwork, int *info); \
	__VGPU_DN(t##evj_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		cublasFillMode_t uplo, int n, const T *a, int lda, const R *w, int *lwork, \
		syevjInfo_t params); \
	__VGPU_DN(t##evj)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		cublasFillMode_t uplo, int n, T *a, int lda, R *w, T *work, int lwork, \
		int *info, syevjInfo_t params); \
	__VGPU_DN(t##evjBatched_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		cublasFillMode_t uplo, int n, const T *a, int lda, const R *w, int *lwork, \
		syevjInfo_t params, int batch); \
	__VGPU_DN(t##evjBatched)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
		cublasFillMode_t uplo, int n, T *a, int lda, R *w, T *work, int lwork, \
		int *info, syevjInfo_t params, int batch); \
	__VGPU_DN(t##gvd_bufferSize)(cusolverDnHandle_t handle, cusolverEigType_t itype, \
		cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, const T *a, int lda, \
		const T *b, int ldb, const R *w, int *lwork); \
	__VGPU_DN(t##gvd)(cusolverDnHandle_t handle, cusolverEigType_t itype, \
		cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T *a, int lda, T *b, \
		int ldb, R *w, T *work, int lwork, int *info); \
	__VGPU_DN(t##gvj_bufferSize)(cusolverDnHandle_t handle, cusolverEigType_t itype, \
		cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, const T *a, int lda, \
		const T *b, int ldb, const R *w, int *lwork, syevjInfo_t params); \
	__VGPU_DN(t##gvj)(cusolverDnHandle_t handle, cusolverEigType_t itype, \
		cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T *a, int lda, T *b, \
		int ldb, R *w, T *work, int lwork, int *info, syevjInfo_t params);
__VGPU_DN_EIGEN(Ssy, float, float)
__VGPU_DN_EIGEN(Dsy, double, double)
__VGPU_DN_EIGEN(Che, cuComplex, float)
__VGPU_DN_EIGEN(Zhe, cuDoubleComplex, double)

/* The second letter is the lowest precision that a solver may use before it refines. */
#define __VGPU_DN_REFINED_TYPES(F) \
	F(S, S, float) F(S, H, float) F(S, B, float) F(S, X, float) \
	F(D, D, double) F(D, S, double) F(D, H, double) F(D, B, double) F(D, X, double) \
	F(C, C, cuComplex) F(C, K, cuComplex) F(C, E, cuComplex) F(C, Y, cuComplex) \
	F(Z, Z, cuDoubleComplex) F(Z, C, cuDoubleComplex) F(Z, K, cuDoubleComplex) \
	F(Z, E, cuDoubleComplex) F(Z, Y, cuDoubleComplex)

#define __VGPU_DN_REFINED(t, low, T) \
	__VGPU_DN(t##low##gesv_bufferSize)(cusolverDnHandle_t handle, int n, int nrhs, T *a, \
		int lda, int *pivots, T *b, int ldb, T *x, int ldx, void *work, \
		size_t *bytes); \
	__VGPU_DN(t##low##gesv)(cusolverDnHandle_t handle, int n, int nrhs, T *a, int lda, \
		int *pivots, T *b, int ldb, T *x, int ldx, void *work, size_t bytes, \
		int *iterations, int *info); \
	__VGPU_DN(t##low##gels_bufferSize)(cusolverDnHandle_t handle, int m, int n, int nrhs, \
		T *a, int lda, T *b, int ldb, T *x, int ldx, void *work, size_t *bytes); \
	__VGPU_DN(t##low##gels)(cusolverDnHandle_t handle, int m, int n, int nrhs, T *a, \
		int lda, T *b, int ldb, T *x, int ldx, void *work, size_t bytes, \
		int *iterations, int *info);
__VGPU_DN_REFINED_TYPES(__VGPU_DN_REFINED)
/* clang-format on */

/* The 64-bit forms take the types as arguments. */
VGPU_CUDA_API cusolverStatus_t cusolverDnXpotrf_bufferSize(
	cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo, int64_t n,
	cudaDataType type_a, const void *a, int64_t lda, cudaDataType compute, size_t *device_bytes,
	size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle,
						cusolverDnParams_t params, cublasFillMode_t uplo,
						int64_t n, cudaDataType type_a, void *a,
						int64_t lda, cudaDataType compute,
						void *device_work, size_t device_bytes,
						void *host_work, size_t host_bytes, int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle,
						cusolverDnParams_t params, cublasFillMode_t uplo,
						int64_t n, int64_t nrhs, cudaDataType type_a,
						const void *a, int64_t lda, cudaDataType type_b,
						void *b, int64_t ldb, int *info);
VGPU_CUDA_API cusolverStatus_t
cusolverDnXgetrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m,
			    int64_t n, cudaDataType type_a, const void *a, int64_t lda,
			    cudaDataType compute, size_t *device_bytes, size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgetrf(cusolverDnHandle_t handle,
						cusolverDnParams_t params, int64_t m, int64_t n,
						cudaDataType type_a, void *a, int64_t lda,
						int64_t *pivots, cudaDataType compute,
						void *device_work, size_t device_bytes,
						void *host_work, size_t host_bytes, int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgetrs(cusolverDnHandle_t handle,
						cusolverDnParams_t params, cublasOperation_t trans,
						int64_t n, int64_t nrhs, cudaDataType type_a,
						const void *a, int64_t lda, const int64_t *pivots,
						cudaDataType type_b, void *b, int64_t ldb,
						int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsytrs_bufferSize(
	cusolverDnHandle_t handle, cublasFillMode_t uplo, int64_t n, int64_t nrhs,
	cudaDataType type_a, const void *a, int64_t lda, const int64_t *pivots, cudaDataType type_b,
	void *b, int64_t ldb, size_t *device_bytes, size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsytrs(cusolverDnHandle_t handle, cublasFillMode_t uplo,
						int64_t n, int64_t nrhs, cudaDataType type_a,
						const void *a, int64_t lda, const int64_t *pivots,
						cudaDataType type_b, void *b, int64_t ldb,
						void *device_work, size_t device_bytes,
						void *host_work, size_t host_bytes, int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXtrtri_bufferSize(
	cusolverDnHandle_t handle, cublasFillMode_t uplo, cublasDiagType_t diag, int64_t n,
	cudaDataType type_a, void *a, int64_t lda, size_t *device_bytes, size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t cusolverDnXtrtri(cusolverDnHandle_t handle, cublasFillMode_t uplo,
						cublasDiagType_t diag, int64_t n,
						cudaDataType type_a, void *a, int64_t lda,
						void *device_work, size_t device_bytes,
						void *host_work, size_t host_bytes, int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgeqrf_bufferSize(
	cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
	cudaDataType type_a, const void *a, int64_t lda, cudaDataType type_tau, const void *tau,
	cudaDataType compute, size_t *device_bytes, size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgeqrf(cusolverDnHandle_t handle,
						cusolverDnParams_t params, int64_t m, int64_t n,
						cudaDataType type_a, void *a, int64_t lda,
						cudaDataType type_tau, void *tau,
						cudaDataType compute, void *device_work,
						size_t device_bytes, void *host_work,
						size_t host_bytes, int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevd_bufferSize(
	cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
	cublasFillMode_t uplo, int64_t n, cudaDataType type_a, const void *a, int64_t lda,
	cudaDataType type_w, const void *w, cudaDataType compute, size_t *device_bytes,
	size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle,
						cusolverDnParams_t params, cusolverEigMode_t jobz,
						cublasFillMode_t uplo, int64_t n,
						cudaDataType type_a, void *a, int64_t lda,
						cudaDataType type_w, void *w, cudaDataType compute,
						void *device_work, size_t device_bytes,
						void *host_work, size_t host_bytes, int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevBatched_bufferSize(
	cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
	cublasFillMode_t uplo, int64_t n, cudaDataType type_a, const void *a, int64_t lda,
	cudaDataType type_w, const void *w, cudaDataType compute, size_t *device_bytes,
	size_t *host_bytes, int64_t batch);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevBatched(
	cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
	cublasFillMode_t uplo, int64_t n, cudaDataType type_a, void *a, int64_t lda,
	cudaDataType type_w, void *w, cudaDataType compute, void *device_work, size_t device_bytes,
	void *host_work, size_t host_bytes, int *info, int64_t batch);
VGPU_CUDA_API cusolverStatus_t cusolverDnXsyevdx_bufferSize(
	cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
	cusolverEigRange_t range, cublasFillMode_t uplo, int64_t n, cudaDataType type_a,
	const void *a, int64_t lda, void *vl, void *vu, int64_t il, int64_t iu, int64_t *found,
	cudaDataType type_w, const void *w, cudaDataType compute, size_t *device_bytes,
	size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t
cusolverDnXsyevdx(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
		  cusolverEigRange_t range, cublasFillMode_t uplo, int64_t n, cudaDataType type_a,
		  void *a, int64_t lda, void *vl, void *vu, int64_t il, int64_t iu, int64_t *found,
		  cudaDataType type_w, void *w, cudaDataType compute, void *device_work,
		  size_t device_bytes, void *host_work, size_t host_bytes, int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgeev_bufferSize(
	cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobvl,
	cusolverEigMode_t jobvr, int64_t n, cudaDataType type_a, const void *a, int64_t lda,
	cudaDataType type_w, const void *w, cudaDataType type_vl, const void *vl, int64_t ldvl,
	cudaDataType type_vr, const void *vr, int64_t ldvr, cudaDataType compute,
	size_t *device_bytes, size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgeev(cusolverDnHandle_t handle, cusolverDnParams_t params,
					       cusolverEigMode_t jobvl, cusolverEigMode_t jobvr,
					       int64_t n, cudaDataType type_a, void *a, int64_t lda,
					       cudaDataType type_w, void *w, cudaDataType type_vl,
					       void *vl, int64_t ldvl, cudaDataType type_vr,
					       void *vr, int64_t ldvr, cudaDataType compute,
					       void *device_work, size_t device_bytes,
					       void *host_work, size_t host_bytes, int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgesvd_bufferSize(
	cusolverDnHandle_t handle, cusolverDnParams_t params, signed char jobu, signed char jobvt,
	int64_t m, int64_t n, cudaDataType type_a, const void *a, int64_t lda, cudaDataType type_s,
	const void *s, cudaDataType type_u, const void *u, int64_t ldu, cudaDataType type_v,
	const void *vt, int64_t ldvt, cudaDataType compute, size_t *device_bytes,
	size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgesvd(
	cusolverDnHandle_t handle, cusolverDnParams_t params, signed char jobu, signed char jobvt,
	int64_t m, int64_t n, cudaDataType type_a, void *a, int64_t lda, cudaDataType type_s,
	void *s, cudaDataType type_u, void *u, int64_t ldu, cudaDataType type_v, void *vt,
	int64_t ldvt, cudaDataType compute, void *device_work, size_t device_bytes, void *host_work,
	size_t host_bytes, int *info);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgesvdp_bufferSize(
	cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz, int econ,
	int64_t m, int64_t n, cudaDataType type_a, const void *a, int64_t lda, cudaDataType type_s,
	const void *s, cudaDataType type_u, const void *u, int64_t ldu, cudaDataType type_v,
	const void *v, int64_t ldv, cudaDataType compute, size_t *device_bytes, size_t *host_bytes);
VGPU_CUDA_API cusolverStatus_t cusolverDnXgesvdp(
	cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz, int econ,
	int64_t m, int64_t n, cudaDataType type_a, void *a, int64_t lda, cudaDataType type_s,
	void *s, cudaDataType type_u, void *u, int64_t ldu, cudaDataType type_v, void *v,
	int64_t ldv, cudaDataType compute, void *device_work, size_t device_bytes, void *host_work,
	size_t host_bytes, int *info, double *error);

#endif
