// SPDX-License-Identifier: MIT
/* Launches, and what the occupancy calculator says of a whole one. */
#include "api.h"
#include "cuda/cuda.h"

static vgpuError_t kernel_params(vgpuKernelParams *ours, const CUDA_KERNEL_NODE_PARAMS *params)
{
	vgpuError_t error;

	*ours = (vgpuKernelParams){
		.grid = { params->gridDimX, params->gridDimY, params->gridDimZ },
		.block = { params->blockDimX, params->blockDimY, params->blockDimZ },
		.sharedBytes = params->sharedMemBytes,
	};
	error = vcu_find_function(&ours->function,
				  params->func ? (void *)params->func : params->kern);
	return error ?: vcu_launch_arguments(ours, params->kernelParams, params->extra);
}

/* A node has a field of its own for a CUkernel. */
vgpuError_t kernel_node(vgpuKernelParams *ours, const CUDA_KERNEL_NODE_PARAMS *params)
{
	vgpuError_t error;

	if (!params)
		return INVALID("params is NULL");
	error = (params->func ? vcu_check_function(params->func) : vgpuSuccess);
	return error ?: kernel_params(ours, params);
}

static vgpuError_t launch(const CUDA_KERNEL_NODE_PARAMS *params, unsigned int flags,
			  CUstream stream)
{
	vgpuKernelParams ours;
	vgpuError_t error = kernel_params(&ours, params);

	ours.flags = flags;
	return error ?: vgpuLaunchKernelEx(&ours, stream) ?: vcu_after_launch(stream);
}

static vgpuError_t config_params(vgpuKernelParams *ours, CUDA_KERNEL_NODE_PARAMS params,
				 const CUlaunchConfig *config)
{
	if (!config)
		return INVALID("config is NULL");
	params.gridDimX = config->gridDimX;
	params.gridDimY = config->gridDimY;
	params.gridDimZ = config->gridDimZ;
	params.blockDimX = config->blockDimX;
	params.blockDimY = config->blockDimY;
	params.blockDimZ = config->blockDimZ;
	params.sharedMemBytes = config->sharedMemBytes;
	return kernel_params(ours, &params) ?:
		       vcu_launch_attributes(ours, config->attrs, config->numAttrs);
}

static vgpuError_t launch_config(const CUlaunchConfig *config, CUfunction kernel, void **args,
				 void **extra, CUstream default_stream)
{
	CUDA_KERNEL_NODE_PARAMS params = { .func = kernel, .kernelParams = args, .extra = extra };
	CUstream stream = config && config->hStream ? config->hStream : default_stream;
	vgpuKernelParams ours;
	vgpuError_t error = config_params(&ours, params, config);

	if (!error)
		error = vgpuLaunchKernelEx(&ours, stream) ?: vcu_after_launch(stream);
	return error ?: vcu_finish_attributes(stream, config->attrs, config->numAttrs);
}

VCU_API CUresult cuLaunchKernel(CUfunction kernel, unsigned int grid_x, unsigned int grid_y,
				unsigned int grid_z, unsigned int block_x, unsigned int block_y,
				unsigned int block_z, unsigned int shared_size, CUstream stream,
				void **args, void **extra)
{
	CUDA_KERNEL_NODE_PARAMS params = { kernel,  grid_x,  grid_y,	  grid_z, block_x,
					   block_y, block_z, shared_size, args,	  extra };
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	return finish_call(__func__, error ?: launch(&params, 0, stream));
}

VCU_API CUresult cuLaunchKernel_ptsz(CUfunction kernel, unsigned int grid_x, unsigned int grid_y,
				     unsigned int grid_z, unsigned int block_x,
				     unsigned int block_y, unsigned int block_z,
				     unsigned int shared_size, CUstream stream, void **args,
				     void **extra)
{
	return cuLaunchKernel(kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z,
			      shared_size, vcu_per_thread(stream), args, extra);
}

VCU_API CUresult cuLaunchCooperativeKernel(CUfunction kernel, unsigned int grid_x,
					   unsigned int grid_y, unsigned int grid_z,
					   unsigned int block_x, unsigned int block_y,
					   unsigned int block_z, unsigned int shared_size,
					   CUstream stream, void **args)
{
	CUDA_KERNEL_NODE_PARAMS params = { kernel,  grid_x,  grid_y,	  grid_z, block_x,
					   block_y, block_z, shared_size, args,	  NULL };
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	return finish_call(__func__, error ?: launch(&params, vgpuLaunchCooperative, stream));
}

VCU_API CUresult cuLaunchCooperativeKernel_ptsz(CUfunction kernel, unsigned int grid_x,
						unsigned int grid_y, unsigned int grid_z,
						unsigned int block_x, unsigned int block_y,
						unsigned int block_z, unsigned int shared_size,
						CUstream stream, void **args)
{
	return cuLaunchCooperativeKernel(kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z,
					 shared_size, vcu_per_thread(stream), args);
}

VCU_API CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction kernel, void **args,
				  void **extra)
{
	vgpuError_t error = vcu_enter_on(config ? config->hStream : NULL, VCU_CONTEXT);

	return finish_call(__func__, error ?: launch_config(config, kernel, args, extra, NULL));
}

VCU_API CUresult cuLaunchKernelEx_ptsz(const CUlaunchConfig *config, CUfunction kernel, void **args,
				       void **extra)
{
	vgpuError_t error = vcu_enter_on(vcu_per_thread(config ? config->hStream : NULL),
					 VCU_CONTEXT);

	if (!error)
		error = launch_config(config, kernel, args, extra, vgpuStreamPerThread);
	return finish_call(__func__, error);
}

VCU_API CUresult cuOccupancyMaxActiveClusters(int *clusters, CUfunction kernel,
					      const CUlaunchConfig *config)
{
	vgpuError_t error = NEED(kernel) ?: vcu_enter(VCU_CONTEXT);
	vgpuKernelParams ours;

	if (!error)
		error = config_params(&ours, (CUDA_KERNEL_NODE_PARAMS){ .func = kernel }, config);
	return finish_call(__func__, error ?: vgpuOccupancyMaxActiveClusters(clusters, &ours));
}

VCU_API CUresult cuOccupancyMaxPotentialClusterSize(int *blocks, CUfunction kernel,
						    const CUlaunchConfig *config)
{
	vgpuError_t error = NEED(kernel) ?: vcu_enter(VCU_CONTEXT);
	vgpuKernelParams ours;

	if (!error)
		error = config_params(&ours, (CUDA_KERNEL_NODE_PARAMS){ .func = kernel }, config);
	return finish_call(__func__, error ?: vgpuOccupancyMaxPotentialClusterSize(blocks, &ours));
}
