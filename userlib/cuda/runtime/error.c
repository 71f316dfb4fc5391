// SPDX-License-Identifier: MIT
/* The runtime API's last error, which calls of the driver API leave alone, and error texts. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

static __thread cudaError_t last_error;

cudaError_t finish_call(const char *name, vgpuError_t error)
{
	vcu_leave(name, error);
	if (error && error != vgpuErrorNotReady)
		last_error = error;
	return error;
}

/* If CUDA cannot start, that is the last error for good. */
static cudaError_t last_error_for(const char *call)
{
	finish_call(call, vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK));
	return last_error;
}

cudaError_t cudaPeekAtLastError(void)
{
	return last_error_for(__func__);
}

cudaError_t cudaGetLastError(void)
{
	cudaError_t error = last_error_for(__func__);

	last_error = cudaSuccess;
	return error;
}

const char *cudaGetErrorName(cudaError_t error)
{
	static const struct {
		cudaError_t error;
		const char *name;
	} names[] = {
		{ cudaSuccess, "cudaSuccess" },
#define VGPU_IN_BOTH(number, runtime, driver) { number, "cudaError" #runtime },
#define VGPU_IN_RUNTIME(number, runtime) { number, "cudaError" #runtime },
#define VGPU_IN_DRIVER(number, driver)
#include "cuda/api/errors.def"
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i].error == error)
			return names[i].name;
	return "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error)
{
	return vcu_error_text(error) ?: cudaGetErrorName(error);
}
