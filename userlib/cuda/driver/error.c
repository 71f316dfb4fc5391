// SPDX-License-Identifier: MIT
/* The driver API's errors. */
#include "api.h"
#include "cuda/cuda.h"

CUresult finish_call(const char *name, vgpuError_t error)
{
	vcu_leave(name, error);

	/* Only the runtime API has numbers for these. */
	switch (error) {
	case vgpuErrorInvalidConfiguration:
	case vgpuErrorInvalidPitchValue:
	case vgpuErrorInvalidChannelDescriptor:
	case vgpuErrorInvalidMemcpyDirection:
		return CUDA_ERROR_INVALID_VALUE;
	case vgpuErrorInvalidSymbol:
		return CUDA_ERROR_NOT_FOUND;
	case vgpuErrorInvalidDeviceFunction:
		return CUDA_ERROR_INVALID_HANDLE;
	default:
		return error;
	}
}

static vgpuError_t error_name(CUresult error, const char **name)
{
	static const struct {
		CUresult error;
		const char *name;
	} names[] = {
		{ CUDA_SUCCESS, "CUDA_SUCCESS" },
#define VGPU_IN_BOTH(number, runtime, driver) { number, "CUDA_ERROR_" #driver },
#define VGPU_IN_RUNTIME(number, runtime)
#define VGPU_IN_DRIVER(number, driver) { number, "CUDA_ERROR_" #driver },
#include "cuda/api/errors.def"
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i].error == error)
			return STORE(name, names[i].name);
	return STORE(name, NULL) ?: INVALID("%d is not an error", error);
}

VCU_API CUresult cuGetErrorName(CUresult code, const char **name)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: error_name(code, name));
}

VCU_API CUresult cuGetErrorString(CUresult code, const char **text)
{
	vgpuError_t error = vcu_enter(VCU_EARLY) ?: error_name(code, text);

	if (!error)
		*text = vcu_error_text(code);
	return finish_call(__func__, error);
}
