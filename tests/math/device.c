// SPDX-License-Identifier: MIT
/* Runs the kernels through CUDA's driver API, which is NVIDIA's when recording and else vgpu's. */
#include <stdio.h>

#include "cuda/cuda.h"
#include "suite.h"

static CUmodule module;

static const char *name_of(CUresult result)
{
	const char *name = "an unknown error";

	cuGetErrorName(result, &name);
	return result ? name : NULL;
}

const char *load_kernels(const char *path)
{
	CUcontext context;
	CUresult result;

	if (module)
		result = cuModuleUnload(module);
	else
		result = cuInit(0)				       ?:
				 cuDevicePrimaryCtxRetain(&context, 0) ?:
									 cuCtxSetCurrent(context);
	module = NULL;
	return name_of(result ?: cuModuleLoad(&module, path));
}

const char *evaluate(const struct function *function, const struct sample *samples, size_t count,
		     uint64_t *results)
{
	size_t in_size = count * sizeof(*samples), out_size = count * sizeof(*results);
	CUdeviceptr in, out;
	CUfunction kernel;
	CUresult result;
	char name[64];

	snprintf(name, sizeof(name), "test_%s", function->name);
	result = cuModuleGetFunction(&kernel, module, name) ?: cuMemAlloc(&in, in_size + out_size);
	if (result)
		return name_of(result);
	out = in + in_size;
	result = cuMemcpyHtoD(in, samples, in_size) ?: cuMemsetD8(out, 0, out_size);
	if (!result)
		result = cuLaunchKernel(kernel, count / BLOCK_SIZE, 1, 1, BLOCK_SIZE, 1, 1, 0, NULL,
					(void *[]){ &in, &out }, NULL);
	result = result ?: cuMemcpyDtoH(results, out, out_size);
	cuMemFree(in);
	return name_of(result);
}
