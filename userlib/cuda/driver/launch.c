// SPDX-License-Identifier: MIT
/* Launches. */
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

static vgpuError_t launch_config(const CUlaunchConfig *config, CUfunction kernel, void **args,
				 void **extra, CUstream default_stream)
{
	CUDA_KERNEL_NODE_PARAMS params = { .func = kernel, .kernelParams = args, .extra = extra };
	vgpuKernelParams asked = {};
	vgpuError_t error;

	if (!config)
		return INVALID("config is NULL");
	params.gridDimX = config->gridDimX;
	params.gridDimY = config->gridDimY;
	params.gridDimZ = config->gridDimZ;
	params.blockDimX = config->blockDimX;
	params.blockDimY = config->blockDimY;
	params.blockDimZ = config->blockDimZ;
	params.sharedMemBytes = config->sharedMemBytes;
	error = vcu_launch_attributes(&asked, config->attrs, config->numAttrs);
	if (!error)
		error = launch(&params, asked.flags, config->hStream ?: default_stream);
	if (!error)
		error = vcu_capture_attributes(config->hStream ?: default_stream, config->attrs,
					       config->numAttrs);
	return error;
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
