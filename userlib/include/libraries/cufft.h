/* SPDX-License-Identifier: MIT */
/* cuFFT: plans, and transforms in single and double precision. */
#ifndef VGPU_CUFFT_H
#define VGPU_CUFFT_H

#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>

#define CUFFTAPI
#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VER_BUILD 0
#define CUFFT_VERSION 12000

typedef enum cufftResult_t {
	CUFFT_SUCCESS,
	CUFFT_INVALID_PLAN,
	CUFFT_ALLOC_FAILED,
	CUFFT_INVALID_TYPE,
	CUFFT_INVALID_VALUE,
	CUFFT_INTERNAL_ERROR,
	CUFFT_EXEC_FAILED,
	CUFFT_SETUP_FAILED,
	CUFFT_INVALID_SIZE,
	CUFFT_UNALIGNED_DATA,
	CUFFT_INVALID_DEVICE = 11,
	CUFFT_NO_WORKSPACE = 13,
	CUFFT_NOT_IMPLEMENTED,
	CUFFT_NOT_SUPPORTED = 16,
	CUFFT_MISSING_DEPENDENCY,
	CUFFT_NVRTC_FAILURE,
	CUFFT_NVJITLINK_FAILURE,
	CUFFT_NVSHMEM_FAILURE,
} cufftResult;

/* CUDA 12 has these too. */
#define CUFFT_INCOMPLETE_PARAMETER_LIST ((cufftResult)10)
#define CUFFT_PARSE_ERROR ((cufftResult)12)
#define CUFFT_LICENSE_ERROR ((cufftResult)15)

/* R and C are real and complex floats; D and Z are the same in double precision. */
typedef enum cufftType_t {
	CUFFT_C2C = 0x29,
	CUFFT_R2C = 0x2a,
	CUFFT_C2R = 0x2c,
	CUFFT_Z2Z = 0x69,
	CUFFT_D2Z = 0x6a,
	CUFFT_Z2D = 0x6c,
} cufftType;

/* The sign of the exponent. Neither direction divides by the length. */
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

#define CUFFT_PLAN_NULL (-1)

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#define VGPU_CUFFT VGPU_CUDA_API cufftResult

/* The sizes, and where each element of each transform lies in the input and in the output. */
#define VGPU_CUFFT_MANY(integer)                                                                  \
	int rank, integer *n, integer *inembed, integer istride, integer idist, integer *onembed, \
		integer ostride, integer odist, cufftType type, integer batch

VGPU_CUFFT cufftGetVersion(int *version);
VGPU_CUFFT cufftGetProperty(libraryPropertyType property, int *value);

VGPU_CUFFT cufftCreate(cufftHandle *plan);
VGPU_CUFFT cufftDestroy(cufftHandle plan);
VGPU_CUFFT cufftSetStream(cufftHandle plan, cudaStream_t stream);
VGPU_CUFFT cufftSetAutoAllocation(cufftHandle plan, int automatic);
VGPU_CUFFT cufftSetWorkArea(cufftHandle plan, void *area);
VGPU_CUFFT cufftGetSize(cufftHandle plan, size_t *work);

/* A plan in one call. */
VGPU_CUFFT cufftPlan1d(cufftHandle *plan, int nx, cufftType type, int batch);
VGPU_CUFFT cufftPlan2d(cufftHandle *plan, int nx, int ny, cufftType type);
VGPU_CUFFT cufftPlan3d(cufftHandle *plan, int nx, int ny, int nz, cufftType type);
VGPU_CUFFT cufftPlanMany(cufftHandle *plan, VGPU_CUFFT_MANY(int));

/* A plan in a handle from cufftCreate(). */
VGPU_CUFFT cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t *work);
VGPU_CUFFT cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *work);
VGPU_CUFFT cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t *work);
VGPU_CUFFT cufftMakePlanMany(cufftHandle plan, VGPU_CUFFT_MANY(int), size_t *work);
VGPU_CUFFT cufftMakePlanMany64(cufftHandle plan, VGPU_CUFFT_MANY(long long), size_t *work);

/* The size of the work area that such a plan would need. */
VGPU_CUFFT cufftEstimate1d(int nx, cufftType type, int batch, size_t *work);
VGPU_CUFFT cufftEstimate2d(int nx, int ny, cufftType type, size_t *work);
VGPU_CUFFT cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t *work);
VGPU_CUFFT cufftEstimateMany(VGPU_CUFFT_MANY(int), size_t *work);
VGPU_CUFFT cufftGetSize1d(cufftHandle plan, int nx, cufftType type, int batch, size_t *work);
VGPU_CUFFT cufftGetSize2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *work);
VGPU_CUFFT cufftGetSize3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t *work);
VGPU_CUFFT cufftGetSizeMany(cufftHandle plan, VGPU_CUFFT_MANY(int), size_t *work);
VGPU_CUFFT cufftGetSizeMany64(cufftHandle plan, VGPU_CUFFT_MANY(long long), size_t *work);

VGPU_CUFFT cufftExecC2C(cufftHandle plan, cufftComplex *in, cufftComplex *out, int direction);
VGPU_CUFFT cufftExecR2C(cufftHandle plan, cufftReal *in, cufftComplex *out);
VGPU_CUFFT cufftExecC2R(cufftHandle plan, cufftComplex *in, cufftReal *out);
VGPU_CUFFT cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleComplex *out,
			int direction);
VGPU_CUFFT cufftExecD2Z(cufftHandle plan, cufftDoubleReal *in, cufftDoubleComplex *out);
VGPU_CUFFT cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleReal *out);

#endif
