// SPDX-License-Identifier: MIT
/* Kernels' attributes and occupancy. The calculator takes a CUkernel for a CUfunction. */
#include "api.h"

/* The one flag of the occupancy calculator. */
#define DISABLE_CACHING_OVERRIDE 1
#include "cuda/cuda.h"

VCU_API CUresult cuFuncLoad(CUfunction function)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE) ?: vcu_check_function(function);

	return finish_call(__func__, error ?: vgpuFuncLoad(function));
}

VCU_API CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE) ?: vcu_check_function(function);

	return finish_call(__func__, error ?: vgpuFuncGetAttribute(value, attribute, function));
}

VCU_API CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT) ?: vcu_check_function(function);

	return finish_call(__func__, error ?: vgpuFuncSetAttribute(function, attribute, value));
}

VCU_API CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT) ?: vcu_check_function(function);

	return finish_call(__func__, error ?: vcu_check_cache_config(config));
}

VCU_API CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT);

	if (!error)
		error = vcu_check_function(function);
	return finish_call(__func__, error ?: vcu_check_bank_size(config));
}

VCU_API CUresult cuFuncGetModule(CUmodule *module, CUfunction function)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT) ?: NEED(function) ?: vcu_check_function(function);

	return finish_call(__func__, error ?: vgpuFuncGetModule(module, function));
}

VCU_API CUresult cuFuncGetName(const char **name, CUfunction function)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	if (!error)
		error = NEED(function);
	if (!error)
		error = vcu_check_function(function);
	return finish_call(__func__, error ?: vgpuFuncGetName(name, function));
}

VCU_API CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	if (!error)
		error = NEED(function);
	if (!error)
		error = vcu_check_function(function);
	return finish_call(__func__, error ?: vcu_parameter(function, index, offset, size));
}

VCU_API CUresult cuKernelGetFunction(CUfunction *result, CUkernel kernel)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_BY_HANDLE);

	if (!error)
		error = vcu_find_function(&function, kernel);
	return finish_call(__func__, error ?: STORE(result, function));
}

VCU_API CUresult cuKernelGetName(const char **name, CUkernel kernel)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	if (!error)
		error = NEED(kernel);
	if (!error)
		error = vcu_find_function(&function, kernel);
	return finish_call(__func__, error ?: vgpuFuncGetName(name, function));
}

VCU_API CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_BY_HANDLE);

	if (!error)
		error = NEED(kernel);
	if (!error)
		error = vcu_find_function(&function, kernel);
	return finish_call(__func__, error ?: vcu_parameter(function, index, offset, size));
}

VCU_API CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
				      CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	if (!error)
		error = vcu_kernel_get_attribute(value, attribute, kernel, device);
	return finish_call(__func__, error);
}

VCU_API CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
				      CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	if (!error)
		error = vcu_kernel_set_attribute(kernel, attribute, value, device);
	return finish_call(__func__, error);
}

VCU_API CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	if (!error)
		error = vcu_find_function(&function, kernel);
	if (!error)
		error = vcu_check_device(device);
	return finish_call(__func__, error ?: vcu_check_cache_config(config));
}

VCU_API CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction kernel,
							     int block_size, size_t shared_size)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_CONTEXT) ?: vcu_find_function(&function, kernel);

	if (!error)
		error = vgpuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size,
								      shared_size);
	return finish_call(__func__, error);
}

VCU_API CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
	int *blocks, CUfunction kernel, int block_size, size_t shared_size, unsigned int flags)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_CONTEXT) ?: vcu_find_function(&function, kernel);

	if (!error)
		error = vcu_only_flags(flags, DISABLE_CACHING_OVERRIDE);
	if (!error)
		error = vgpuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size,
								      shared_size);
	return finish_call(__func__, error);
}

VCU_API CUresult cuOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size,
						  CUfunction kernel,
						  CUoccupancyB2DSize shared_size_for,
						  size_t shared_size, int limit)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_CONTEXT) ?: vcu_find_function(&function, kernel);

	if (!error)
		error = vgpuOccupancyMaxPotentialBlockSize(grid_size, block_size, function,
							   shared_size_for, shared_size, limit);
	return finish_call(__func__, error);
}

VCU_API CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size,
							   CUfunction kernel,
							   CUoccupancyB2DSize shared_size_for,
							   size_t shared_size, int limit,
							   unsigned int flags)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_CONTEXT) ?: vcu_find_function(&function, kernel);

	if (!error)
		error = vcu_only_flags(flags, DISABLE_CACHING_OVERRIDE);
	if (!error)
		error = vgpuOccupancyMaxPotentialBlockSize(grid_size, block_size, function,
							   shared_size_for, shared_size, limit);
	return finish_call(__func__, error);
}

VCU_API CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared_size, CUfunction kernel,
							 int blocks, int block_size)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_CONTEXT) ?: vcu_find_function(&function, kernel);

	if (!error)
		error = vgpuOccupancyAvailableDynamicSMemPerBlock(shared_size, function, blocks,
								  block_size);
	return finish_call(__func__, error);
}
