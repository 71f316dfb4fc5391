// SPDX-License-Identifier: MIT
/* Kernels: their handles, and the attributes and arguments of a launch. */
#include "core.h"
#include "cuda/driver_types.h"
#include "cuda/api/driver_device.h"

vgpuError_t vcu_find_function(vgpuFunction_t *function, const void *handle)
{
	*function = (vgpuFunction_t)handle;
	return vcu_is_kernel(handle) ? vcu_kernel_function(function, handle) : vgpuSuccess;
}

static vgpuError_t check_current(int device)
{
	int current;
	vgpuError_t error = vcu_check_device(device) ?: vgpuGetDevice(&current);

	if (!error && current != device)
		return UNSUPPORTED(
			"a kernel's attributes are those of the current context's device");
	return error;
}

vgpuError_t vcu_kernel_get_attribute(int *value, int attribute, const void *kernel, int device)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_find_function(&function, kernel) ?: check_current(device);

	return error ?: vgpuFuncGetAttribute(value, attribute, function);
}

vgpuError_t vcu_kernel_set_attribute(const void *kernel, int attribute, int value, int device)
{
	vgpuFunction_t function;
	vgpuError_t error = vcu_find_function(&function, kernel) ?: check_current(device);

	return error ?: vgpuFuncSetAttribute(function, attribute, value);
}

vgpuError_t vcu_launch_attribute(vgpuKernelParams *params, int id, const void *theirs)
{
	const cudaLaunchAttributeValue *value = theirs;

	switch (id) {
	case cudaLaunchAttributeCooperative:
		params->flags = value->cooperative ? vgpuLaunchCooperative : 0;
		return vgpuSuccess;
	case cudaLaunchAttributeClusterDimension:
		if (value->clusterDim.x > 1 || value->clusterDim.y > 1 || value->clusterDim.z > 1)
			return UNSUPPORTED("clusters of blocks need compute capability 9.0");
		return vgpuSuccess;
	/* A launch that ignores these hints is still right. */
	case cudaLaunchAttributeIgnore:
	case cudaLaunchAttributeAccessPolicyWindow:
	case cudaLaunchAttributeSynchronizationPolicy:
	case cudaLaunchAttributeClusterSchedulingPolicyPreference:
	case cudaLaunchAttributeProgrammaticStreamSerialization:
	case cudaLaunchAttributePriority:
	case cudaLaunchAttributeMemSyncDomainMap:
	case cudaLaunchAttributeMemSyncDomain:
	case cudaLaunchAttributePreferredSharedMemoryCarveout:
		return vgpuSuccess;
	default:
		return UNSUPPORTED("launch attribute %d is not implemented", id);
	}
}

vgpuError_t vcu_launch_attributes(vgpuKernelParams *params, const void *attributes,
				  unsigned int count)
{
	const cudaLaunchAttribute *list = attributes;
	vgpuError_t error = count ? NEED(attributes) : vgpuSuccess;

	for (unsigned int i = 0; !error && i < count; i++)
		error = vcu_launch_attribute(params, list[i].id, &list[i].val);
	return error;
}

vgpuError_t vcu_launch_arguments(vgpuKernelParams *params, void **args, void **extra)
{
	if (args && extra)
		return INVALID("the parameters are given both one by one and in a buffer");
	params->args = args;
	for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
		if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
			params->buffer = extra[1];
		else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE && extra[1])
			params->bufferSize = *(size_t *)extra[1];
		else
			return INVALID("the list of extra options is malformed");
	}
	return vgpuSuccess;
}
