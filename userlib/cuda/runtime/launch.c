// SPDX-License-Identifier: MIT
/* Launches, and what the occupancy calculator says of a whole one. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

vgpuError_t kernel_params(vgpuKernelParams *params, const void *kernel, dim3 grid, dim3 block,
			  size_t shared_size)
{
	*params = (vgpuKernelParams){
		.grid = { grid.x, grid.y, grid.z },
		.block = { block.x, block.y, block.z },
		.sharedBytes = shared_size,
	};
	return vcu_launched_function(&params->function, kernel);
}

static bool within(vgpuDim3 size, const int limit[3])
{
	return size.x - 1 < (unsigned int)limit[0] && size.y - 1 < (unsigned int)limit[1] &&
	       size.z - 1 < (unsigned int)limit[2];
}

static bool is_bad_shape(vgpuDim3 grid, vgpuDim3 block)
{
	vgpuDeviceProp prop;

	return !vgpuGetDeviceProperties(&prop, 0) &&
	       (!within(grid, prop.maxGridSize) || !within(block, prop.maxThreadsDim) ||
		block.x * block.y * block.z > (unsigned int)prop.maxThreadsPerBlock);
}

static vgpuError_t submit(vgpuKernelParams *params, void **args, vgpuStream_t stream)
{
	vgpuError_t error;

	params->args = args;
	error = vgpuLaunchKernelEx(params, stream) ?: vcu_after_launch(stream);
	/* Before CUDA 13, a bad shape had an error of its own. */
	if (error == vgpuErrorInvalidValue && runtime_version < 13000 &&
	    is_bad_shape(params->grid, params->block))
		return vgpuErrorInvalidConfiguration;
	return error;
}

static vgpuError_t launch(const void *kernel, dim3 grid, dim3 block, void **args,
			  size_t shared_size, vgpuStream_t stream, unsigned int flags)
{
	vgpuKernelParams params;
	vgpuError_t error = kernel_params(&params, kernel, grid, block, shared_size);

	params.flags = flags;
	return error ?: submit(&params, args, stream);
}

static vgpuError_t config_params(vgpuKernelParams *params, const void *kernel,
				 const cudaLaunchConfig_t *config)
{
	vgpuError_t error;

	if (!config)
		return INVALID("config is NULL");
	error = kernel_params(params, kernel, config->gridDim, config->blockDim,
			      config->dynamicSmemBytes);
	return error ?: vcu_launch_attributes(params, config->attrs, config->numAttrs);
}

static vgpuError_t launch_config(const cudaLaunchConfig_t *config, const void *kernel, void **args,
				 vgpuStream_t default_stream)
{
	vgpuStream_t stream = config && config->stream ? config->stream : default_stream;
	vgpuKernelParams params;
	vgpuError_t error = config_params(&params, kernel, config) ?: submit(&params, args, stream);

	return error ?: vcu_finish_attributes(stream, config->attrs, config->numAttrs);
}

VCU_API cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
				     size_t shared_size, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = launch(kernel, grid, block, args, shared_size, stream, 0);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaLaunchKernel_ptsz(const void *kernel, dim3 grid, dim3 block, void **args,
					  size_t shared_size, cudaStream_t stream)
{
	return cudaLaunchKernel(kernel, grid, block, args, shared_size, vcu_per_thread(stream));
}

VCU_API cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **args,
				       size_t shared_size, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = launch(kernel, grid, block, args, shared_size, stream, 0);
	return finish_call(__func__, error);
}

VCU_API cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t kernel, dim3 grid, dim3 block, void **args,
					    size_t shared_size, cudaStream_t stream)
{
	return __cudaLaunchKernel(kernel, grid, block, args, shared_size, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block,
						void **args, size_t shared_size,
						cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = launch(kernel, grid, block, args, shared_size, stream,
			       vgpuLaunchCooperative);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaLaunchCooperativeKernel_ptsz(const void *kernel, dim3 grid, dim3 block,
						     void **args, size_t shared_size,
						     cudaStream_t stream)
{
	return cudaLaunchCooperativeKernel(kernel, grid, block, args, shared_size,
					   vcu_per_thread(stream));
}

VCU_API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
					void **args)
{
	vgpuError_t error = vcu_enter_on(config ? config->stream : NULL, VCU_RUNTIME);

	return finish_call(__func__, error ?: launch_config(config, kernel, args, NULL));
}

VCU_API cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t *config, const void *kernel,
					     void **args)
{
	vgpuError_t error = vcu_enter_on(vcu_per_thread(config ? config->stream : NULL),
					 VCU_RUNTIME);

	if (!error)
		error = launch_config(config, kernel, args, vgpuStreamPerThread);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *kernel,
						   const cudaLaunchConfig_t *config)
{
	vgpuKernelParams params;
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: config_params(&params, kernel, config);

	return finish_call(__func__, error ?: vgpuOccupancyMaxActiveClusters(clusters, &params));
}

VCU_API cudaError_t cudaOccupancyMaxPotentialClusterSize(int *blocks, const void *kernel,
							 const cudaLaunchConfig_t *config)
{
	vgpuKernelParams params;
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: config_params(&params, kernel, config);

	return finish_call(__func__,
			   error ?: vgpuOccupancyMaxPotentialClusterSize(blocks, &params));
}
