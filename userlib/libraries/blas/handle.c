// SPDX-License-Identifier: MIT
/* Handles, their settings, and what the library says of itself. */
#include "blas.h"

/* The low bits choose a mode, and the next is a flag. */
#define MOST_MATH_MODE (2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION - 1)

cublasStatus_t check_handle(const char *call, const void *handle, enum object_kind kind)
{
	if (vlib_object_is(handle, kind))
		return CUBLAS_STATUS_SUCCESS;
	return vlib_refuse(call, CUBLAS_STATUS_NOT_INITIALIZED,
			   "the handle has not been created, or has been destroyed");
}

cublasStatus_t create_handle(const char *call, void **handle, enum object_kind kind, size_t size)
{
	if (CHECK_PLACE(call, handle))
		return CUBLAS_STATUS_INVALID_VALUE;
	if (vlib_start(call))
		return CUBLAS_STATUS_NOT_INITIALIZED;
	*handle = vlib_object_create(kind, size);
	return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle)
{
	return create_handle("cublasCreate", (void **)handle, HANDLE, sizeof(**handle));
}

/* NVIDIA's frees memory of the device and so waits for it, which programs may rely on. */
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle)
{
	cublasStatus_t status = check_handle("cublasDestroy", handle, HANDLE);

	if (status)
		return status;
	vlib_wait();
	vlib_object_destroy(handle);
	return CUBLAS_STATUS_SUCCESS;
}

#define BLAS_SETTING(Name, suffix, ...) \
	SETTING(cublas, Name, suffix, HANDLE, cublasHandle_t, __VA_ARGS__)

BLAS_SETTING(Stream, _v2, cudaStream_t, stream, true)
BLAS_SETTING(PointerMode, _v2, cublasPointerMode_t, pointer_mode,
	     value <= CUBLAS_POINTER_MODE_DEVICE)
BLAS_SETTING(AtomicsMode, , cublasAtomicsMode_t, atomics_mode, value <= CUBLAS_ATOMICS_ALLOWED)
BLAS_SETTING(MathMode, , cublasMath_t, math_mode, value <= MOST_MATH_MODE)
BLAS_SETTING(SmCountTarget, , int, sm_count, value >= 0)
BLAS_SETTING(EmulationStrategy, , cublasEmulationStrategy_t, emulation,
	     value <= CUBLAS_EMULATION_STRATEGY_EAGER)

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size)
{
	return check_handle("cublasSetWorkspace", handle, HANDLE);
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version)
{
	if (CHECK_PLACE("cublasGetVersion", version))
		return CUBLAS_STATUS_INVALID_VALUE;
	*version = blas_version();
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value)
{
	return blas_property(__func__, type, value);
}

size_t cublasGetCudartVersion(void)
{
	return blas_runtime_version();
}

const char *cublasGetStatusName(cublasStatus_t status)
{
	return blas_status_name(status);
}

const char *cublasGetStatusString(cublasStatus_t status)
{
	return blas_status_text(status);
}
