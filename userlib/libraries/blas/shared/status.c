// SPDX-License-Identifier: MIT
/* Versions and statuses. */
#include "arithmetic.h"

/* That of the last release of CUDA 12. */
#define MINOR_OF_12 9

static int minor_version(void)
{
	return vlib_soversion == 12 ? MINOR_OF_12 : CUBLAS_VER_MINOR;
}

int blas_version(void)
{
	return vlib_soversion * 10000 + minor_version() * 100;
}

size_t blas_runtime_version(void)
{
	return vlib_soversion == 12 ? 12000 + 10 * MINOR_OF_12 : 13000;
}

cublasStatus_t blas_property(const char *call, libraryPropertyType type, int *value)
{
	if ((unsigned int)type > PATCH_LEVEL)
		return INVALID(call, "%d is not a property", type);
	if (CHECK_PLACE(call, value))
		return CUBLAS_STATUS_INVALID_VALUE;
	*value = type == MAJOR_VERSION ? vlib_soversion :
		 type == MINOR_VERSION ? minor_version() :
					 0;
	return CUBLAS_STATUS_SUCCESS;
}

#define STATUS(name, text) [CUBLAS_STATUS_##name] = { "CUBLAS_STATUS_" #name, text }

static const struct status {
	const char *name, *text;
} statuses[] = {
	STATUS(SUCCESS, "no error"),
	STATUS(NOT_INITIALIZED, "the handle is not valid, or CUDA cannot start"),
	STATUS(ALLOC_FAILED, "out of memory"),
	STATUS(INVALID_VALUE, "an argument is not valid"),
	STATUS(ARCH_MISMATCH, "the device cannot do this"),
	STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
	STATUS(EXECUTION_FAILED, "the work could not be launched"),
	STATUS(INTERNAL_ERROR, "a call of CUDA failed"),
	STATUS(NOT_SUPPORTED, "this is not supported"),
	STATUS(LICENSE_ERROR, "a licence is needed"),
};

static const struct status *describe(cublasStatus_t status)
{
	static const struct status unknown = { "unrecognized status", "unrecognized status" };

	return (unsigned int)status < ARRAY_SIZE(statuses) && statuses[status].name ?
		       &statuses[status] :
		       &unknown;
}

const char *blas_status_name(cublasStatus_t status)
{
	return describe(status)->name;
}

const char *blas_status_text(cublasStatus_t status)
{
	return describe(status)->text;
}

cublasStatus_t blas_launch_status(vgpuError_t error)
{
	if (error == vgpuErrorStreamCaptureUnsupported)
		return CUBLAS_STATUS_INTERNAL_ERROR;
	if (error == vgpuErrorMemoryAllocation)
		return CUBLAS_STATUS_ALLOC_FAILED;
	return error ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}
