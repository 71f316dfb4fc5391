// SPDX-License-Identifier: MIT
/* Answers questions about kernels. */
#include "kernel.h"

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
		       size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };

	if (!object_is(kernel, OBJECT_KERNEL))
		return CL_INVALID_KERNEL;
	switch (name) {
	case CL_KERNEL_FUNCTION_NAME:
		return reply_string(&reply, kernel->signature->name);
	case CL_KERNEL_NUM_ARGS:
		return reply_as(&reply, cl_uint, kernel->signature->nr_args);
	case CL_KERNEL_REFERENCE_COUNT:
		return reply_as(&reply, cl_uint, kernel->base.refs);
	case CL_KERNEL_CONTEXT:
		return reply_as(&reply, cl_context, kernel->program->context);
	case CL_KERNEL_PROGRAM:
		return reply_as(&reply, cl_program, kernel->program);
	case CL_KERNEL_ATTRIBUTES:
		return reply_string(&reply, kernel->signature->attributes);
	default:
		return CL_INVALID_VALUE;
	}
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size,
			  void *value, size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };
	const struct arg_info *arg;

	if (!object_is(kernel, OBJECT_KERNEL))
		return CL_INVALID_KERNEL;
	if (index >= kernel->signature->nr_args)
		return CL_INVALID_ARG_INDEX;
	if (!kernel->signature->args_public)
		return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
	arg = &kernel->signature->args[index];
	switch (name) {
	case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
		return reply_as(&reply, cl_kernel_arg_address_qualifier, arg->space);
	case CL_KERNEL_ARG_ACCESS_QUALIFIER:
		return reply_as(&reply, cl_kernel_arg_access_qualifier, arg->access);
	case CL_KERNEL_ARG_TYPE_QUALIFIER:
		return reply_as(&reply, cl_kernel_arg_type_qualifier, arg->qualifiers);
	case CL_KERNEL_ARG_TYPE_NAME:
		return reply_string(&reply, arg->type_name);
	case CL_KERNEL_ARG_NAME:
		return reply_string(&reply, arg->name);
	default:
		return CL_INVALID_VALUE;
	}
}

/* Gives the device's place in the context, or -1. NULL names the only one that the kernel has. */
static int find_instance(cl_kernel kernel, cl_device_id device)
{
	cl_context context = kernel->program->context;
	int found = -1;

	for (cl_uint i = 0; i < context->nr_devices; i++) {
		if (!kernel->instances[i].executable || (device && device != context->devices[i]))
			continue;
		if (found >= 0)
			return -1;
		found = i;
	}
	return found;
}

static size_t max_group_size(cl_kernel kernel, int index)
{
	const size_t *required = kernel->instances[index].signature->required_size;
	size_t most = kernel->program->context->devices[index]->prop.maxThreadsPerBlock;

	return required[0] ? min_size(required[0] * required[1] * required[2], most) : most;
}

static cl_int reply_local_size(const struct reply *reply, cl_kernel kernel, int index)
{
	size_t used;
	cl_int err = kernel_static_local_size(kernel, index, &used);

	if (err)
		return err;
	for (cl_uint i = 0; i < kernel->signature->nr_args; i++) {
		size_t size = kernel->args[i].local_size;

		if (size)
			used = place_local(used, size) + size;
	}
	return reply_as(reply, cl_ulong, used);
}

static cl_int reply_private_size(const struct reply *reply, cl_kernel kernel, int index)
{
	int bytes = 0;
	vgpuError_t result = vgpuFuncGetAttribute(&bytes, vgpuFuncAttributeLocalSizeBytes,
						  kernel->instances[index].function);

	return context_check(kernel->program->context, result) ?: reply_as(reply, cl_ulong, bytes);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
				cl_kernel_work_group_info name, size_t size, void *value,
				size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };
	int index;

	if (!object_is(kernel, OBJECT_KERNEL))
		return CL_INVALID_KERNEL;
	index = find_instance(kernel, device);
	if (index < 0)
		return CL_INVALID_DEVICE;
	switch (name) {
	case CL_KERNEL_WORK_GROUP_SIZE:
		return reply_as(&reply, size_t, max_group_size(kernel, index));
	case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
		return reply_bytes(&reply, kernel->instances[index].signature->required_size,
				   3 * sizeof(size_t));
	case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
		return reply_as(&reply, size_t, SUB_GROUP_SIZE);
	case CL_KERNEL_LOCAL_MEM_SIZE:
		return reply_local_size(&reply, kernel, index);
	case CL_KERNEL_PRIVATE_MEM_SIZE:
		return reply_private_size(&reply, kernel, index);
	default:
		return CL_INVALID_VALUE;
	}
}

static size_t count_sub_groups(size_t items)
{
	return round_up(items, SUB_GROUP_SIZE) / SUB_GROUP_SIZE;
}

static cl_int reply_for_range(const struct reply *reply, cl_kernel_sub_group_info name,
			      size_t input_size, const size_t *sizes)
{
	size_t items = 1;

	if (!sizes || !input_size || input_size % sizeof(*sizes) || input_size > 3 * sizeof(*sizes))
		return CL_INVALID_VALUE;
	for (size_t i = 0; i < input_size / sizeof(*sizes); i++)
		items *= sizes[i];
	if (name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
		return reply_as(reply, size_t, count_sub_groups(items));
	return reply_as(reply, size_t, min_size(items, SUB_GROUP_SIZE));
}

static cl_int reply_for_count(const struct reply *reply, size_t most, size_t input_size,
			      const size_t *count)
{
	size_t sizes[3] = {}, size = min_size(reply->value ? reply->size : SIZE_MAX, sizeof(sizes));

	if (!count || input_size != sizeof(*count) || !size || size % sizeof(*sizes))
		return CL_INVALID_VALUE;
	if (*count && *count <= most / SUB_GROUP_SIZE)
		memcpy(sizes, (size_t[]){ *count * SUB_GROUP_SIZE, 1, 1 }, sizeof(sizes));
	return reply_bytes(reply, sizes, size);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
			       size_t input_size, const void *input, size_t size, void *value,
			       size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };
	int index;

	if (!object_is(kernel, OBJECT_KERNEL))
		return CL_INVALID_KERNEL;
	index = find_instance(kernel, device);
	if (index < 0)
		return CL_INVALID_DEVICE;
	switch (name) {
	case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
	case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
		return reply_for_range(&reply, name, input_size, input);
	case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
		return reply_for_count(&reply, max_group_size(kernel, index), input_size, input);
	case CL_KERNEL_MAX_NUM_SUB_GROUPS:
		return reply_as(&reply, size_t, count_sub_groups(max_group_size(kernel, index)));
	case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
		return reply_as(&reply, size_t, 0);
	default:
		return CL_INVALID_VALUE;
	}
}
