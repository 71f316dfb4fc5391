// SPDX-License-Identifier: MIT
/* Kernels' attributes and occupancy. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

static vgpuError_t get_attributes(struct cudaFuncAttributes *attributes, vgpuFunction_t function)
{
	int value[vgpuFuncAttributeClusterSchedulingPolicyPreference + 1];
	struct cudaFuncAttributes ours;

	for (int i = 0; i < (int)ARRAY_SIZE(value); i++) {
		vgpuError_t error = vgpuFuncGetAttribute(&value[i], i, function);

		if (error)
			return error;
	}
	ours = (struct cudaFuncAttributes){
		.sharedSizeBytes = value[vgpuFuncAttributeSharedSizeBytes],
		.constSizeBytes = value[vgpuFuncAttributeConstSizeBytes],
		.localSizeBytes = value[vgpuFuncAttributeLocalSizeBytes],
		.maxThreadsPerBlock = value[vgpuFuncAttributeMaxThreadsPerBlock],
		.numRegs = value[vgpuFuncAttributeNumRegs],
		.ptxVersion = value[vgpuFuncAttributePtxVersion],
		.binaryVersion = value[vgpuFuncAttributeBinaryVersion],
		.cacheModeCA = value[vgpuFuncAttributeCacheModeCA],
		.maxDynamicSharedSizeBytes = value[vgpuFuncAttributeMaxDynamicSharedMemorySize],
		.preferredShmemCarveout = value[vgpuFuncAttributePreferredSharedMemoryCarveout],
		.clusterDimMustBeSet = value[vgpuFuncAttributeClusterDimMustBeSet],
		.requiredClusterWidth = value[vgpuFuncAttributeRequiredClusterWidth],
		.requiredClusterHeight = value[vgpuFuncAttributeRequiredClusterHeight],
		.requiredClusterDepth = value[vgpuFuncAttributeRequiredClusterDepth],
		.clusterSchedulingPolicyPreference =
			value[vgpuFuncAttributeClusterSchedulingPolicyPreference],
		.nonPortableClusterSizeAllowed =
			value[vgpuFuncAttributeNonPortableClusterSizeAllowed],
	};
	return STORE(attributes, ours);
}

static vgpuError_t occupancy(int *blocks, const void *kernel, int block_size, size_t shared_size)
{
	vgpuFunction_t function;
	vgpuError_t error;

	error = vcu_launched_function(&function, kernel);
	if (!error)
		error = vgpuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size,
								      shared_size);
	return error;
}

/* A kernel's handle is its key, which no context owns. */
VCU_API cudaError_t __cudaGetKernel(cudaKernel_t *handle, const void *kernel)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: STORE(handle, (void *)kernel));
}

VCU_API cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	if (!error)
		error = vcu_kernel_function(&function, kernel);
	return finish_call(__func__, error ?: STORE(handle, (void *)kernel));
}

VCU_API cudaError_t cudaGetFuncBySymbol(cudaFunction_t *handle, const void *kernel)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: vcu_kernel_function(&function, kernel);

	return finish_call(__func__, error ?: STORE(handle, function));
}

VCU_API cudaError_t cudaFuncGetName(const char **name, const void *kernel)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	if (!error)
		error = vcu_kernel_function(&function, kernel);
	return finish_call(__func__, error ?: vgpuFuncGetName(name, function));
}

VCU_API cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset,
					 size_t *size)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: vcu_kernel_function(&function, kernel);

	return finish_call(__func__, error ?: vcu_parameter(function, index, offset, size));
}

VCU_API cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: vcu_kernel_function(&function, kernel);

	return finish_call(__func__, error ?: get_attributes(attributes, function));
}

VCU_API cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute,
					 int value)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: vcu_kernel_function(&function, kernel);

	return finish_call(__func__, error ?: vgpuFuncSetAttribute(function, attribute, value));
}

VCU_API cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel,
						    enum cudaFuncAttribute attribute, int value,
						    int device)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	if (!error)
		error = vcu_kernel_set_attribute(kernel, attribute, value, device);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: vcu_kernel_function(&function, kernel);

	return finish_call(__func__, error ?: vcu_check_cache_config(config));
}

VCU_API cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig config)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_kernel_function(&function, kernel);
	return finish_call(__func__, error ?: vcu_check_bank_size(config));
}

VCU_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
								  int block_size,
								  size_t shared_size)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: occupancy(blocks, kernel, block_size, shared_size));
}

VCU_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
	int *blocks, const void *kernel, int block_size, size_t shared_size, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_only_flags(flags, cudaOccupancyDisableCachingOverride);
	return finish_call(__func__, error ?: occupancy(blocks, kernel, block_size, shared_size));
}

VCU_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_size,
							      const void *kernel, int blocks,
							      int block_size)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: vcu_launched_function(&function, kernel);

	if (!error)
		error = vgpuOccupancyAvailableDynamicSMemPerBlock(shared_size, function, blocks,
								  block_size);
	return finish_call(__func__, error);
}
