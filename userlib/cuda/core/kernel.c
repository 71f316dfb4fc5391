// SPDX-License-Identifier: MIT
/* Kernels: their handles, attributes and parameters. */
#include "core.h"
#include "cuda/driver_types.h"
#include "cuda/api/driver_device.h"

vgpuError_t vcu_find_function(vgpuFunction_t *function, const void *handle)
{
	*function = (vgpuFunction_t)handle;
	if (!handle)
		return REFUSE(vgpuErrorInvalidResourceHandle, "the kernel is NULL");
	return vcu_is_kernel(handle) ? vcu_kernel_function(function, handle) : vgpuSuccess;
}

vgpuError_t vcu_check_function(vgpuFunction_t function)
{
	const char *name;

	if (!function)
		return REFUSE(vgpuErrorInvalidResourceHandle, "the function is NULL");
	if (vcu_is_kernel(function))
		return REFUSE(
			vgpuErrorInvalidResourceHandle,
			"this takes a CUfunction, which cuKernelGetFunction() gives for a CUkernel");
	return vgpuFuncGetName(&name, function);
}

vgpuError_t vcu_launched_function(vgpuFunction_t *function, const void *handle)
{
	vgpuError_t error = vcu_kernel_function(function, handle);
	const char *name;

	if (error != vgpuErrorInvalidDeviceFunction)
		return error;
	*function = (vgpuFunction_t)handle;
	return vgpuFuncGetName(&name, *function) ? FAILURE(error, "%p is not a kernel", handle) :
						   vgpuSuccess;
}

vgpuError_t vcu_parameter(vgpuFunction_t function, size_t index, size_t *offset, size_t *size)
{
	if (!offset)
		return DISALLOWED("offset is NULL");
	return vgpuFuncGetParamInfo(function, index, offset, size);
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

/* Not even the padding that a struct of the parameters would end with is allowed. */
static vgpuError_t check_buffer_size(const vgpuKernelParams *params)
{
	size_t count, offset = 0, size = 0;
	vgpuError_t error = vgpuFuncGetParamCount(params->function, &count);

	if (!error && count)
		error = vgpuFuncGetParamInfo(params->function, count - 1, &offset, &size);
	if (!error && count && params->bufferSize > offset + size)
		return REFUSE(vgpuErrorLaunchOutOfResources,
			      "the buffer has %zu bytes, and the kernel's parameters %zu",
			      params->bufferSize, offset + size);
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
	return params->buffer ? check_buffer_size(params) : vgpuSuccess;
}
