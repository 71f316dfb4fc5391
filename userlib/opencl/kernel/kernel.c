// SPDX-License-Identifier: MIT
/* Makes kernels and sets their arguments. */
#include "../memory/image.h"
#include "kernel.h"

static void kernel_destroy(void *object)
{
	cl_kernel kernel = object;

	for (cl_uint i = 0; kernel->args && i < kernel->signature->nr_args; i++)
		object_remember(&kernel->args[i].mem, NULL);
	for (cl_uint i = 0; i < kernel->program->context->nr_devices; i++)
		object_drop(kernel->instances[i].executable);
	free(kernel->params);
	free(kernel->args);
	kernel->program->nr_kernels--;
	object_drop(kernel->program);
}

/* Lays the parameters out as on the first device, and checks that others agree. */
static cl_int lay_out(cl_kernel kernel, const struct instance *instance)
{
	const struct signature *signature = instance->signature;
	bool first = !kernel->signature;
	size_t count;

	if (first) {
		kernel->signature = signature;
		kernel->args = calloc(signature->nr_args + 1ul, sizeof(*kernel->args));
		if (!kernel->args)
			return CL_OUT_OF_HOST_MEMORY;
	}
	if (vgpuFuncGetParamCount(instance->function, &count) || count != signature->nr_args ||
	    count != kernel->signature->nr_args)
		return CL_INVALID_KERNEL_DEFINITION;
	for (size_t i = 0; i < count; i++) {
		enum arg_kind kind = signature->args[i].kind;
		struct arg arg = {};

		if (vgpuFuncGetParamInfo(instance->function, i, &arg.offset, &arg.size))
			return CL_INVALID_KERNEL_DEFINITION;
		if (first)
			kernel->args[i] = arg;
		if (kernel->args[i].offset != arg.offset || kernel->args[i].size != arg.size ||
		    kind != kernel->signature->args[i].kind ||
		    (kind != ARG_VALUE && arg.size != sizeof(uint64_t)))
			return CL_INVALID_KERNEL_DEFINITION;
		kernel->params_size = arg.offset + arg.size;
	}
	return CL_SUCCESS;
}

static cl_int instantiate(cl_kernel kernel, struct instance *instance,
			  struct executable *executable, const char *name)
{
	instance->executable = object_hold(executable);
	instance->static_local_size = -1;
	instance->signature = signatures_find(&executable->signatures, name);
	if (!instance->signature)
		return kernel->signature ? CL_INVALID_KERNEL_DEFINITION : CL_INVALID_KERNEL_NAME;
	if (vgpuModuleGetFunction(&instance->function, executable->module, name))
		return CL_OUT_OF_RESOURCES;
	return lay_out(kernel, instance);
}

static cl_int bind(cl_kernel kernel, const char *name)
{
	cl_program program = kernel->program;
	cl_int err = CL_SUCCESS;

	pthread_mutex_lock(&program->lock);
	if (!program_executable(program))
		err = CL_INVALID_PROGRAM_EXECUTABLE;
	for (cl_uint i = 0; !err && i < program->context->nr_devices; i++)
		if (program->builds[i].executable)
			err = instantiate(kernel, &kernel->instances[i],
					  program->builds[i].executable, name);
	pthread_mutex_unlock(&program->lock);
	if (err)
		return err;
	kernel->is_checked = vgpuCheckIsOn();
	kernel->params = calloc(1, kernel->params_size + 1);
	return kernel->params ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *errcode_ret)
{
	cl_kernel kernel;

	if (!object_is(program, OBJECT_PROGRAM))
		return refuse(CL_INVALID_PROGRAM, errcode_ret);
	if (!name)
		return refuse(CL_INVALID_VALUE, errcode_ret);
	kernel = object_create(sizeof(*kernel) +
				       program->context->nr_devices * sizeof(struct instance),
			       OBJECT_KERNEL, kernel_destroy);
	if (!kernel)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	kernel->program = object_hold(program);
	program->nr_kernels++;
	return created(kernel, bind(kernel, name), errcode_ret);
}

static cl_int create_all(cl_program program, const struct signatures *all, cl_kernel *kernels)
{
	cl_int err = CL_SUCCESS;
	size_t count;

	for (count = 0; !err && count < all->count; count++)
		kernels[count] = clCreateKernel(program, all->list[count].name, &err);
	while (err && count)
		object_drop(kernels[--count]);
	return err;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
				cl_uint *count)
{
	const struct executable *executable;
	cl_int err = CL_SUCCESS;

	if (!object_is(program, OBJECT_PROGRAM))
		return CL_INVALID_PROGRAM;
	/* Counting as a kernel keeps a build from replacing the executable. */
	pthread_mutex_lock(&program->lock);
	program->nr_kernels++;
	executable = program_executable(program);
	pthread_mutex_unlock(&program->lock);
	if (!executable)
		err = CL_INVALID_PROGRAM_EXECUTABLE;
	else if (kernels && room < executable->signatures.count)
		err = CL_INVALID_VALUE;
	else if (kernels)
		err = create_all(program, &executable->signatures, kernels);
	if (!err && count)
		*count = executable->signatures.count;
	program->nr_kernels--;
	return err;
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int *errcode_ret)
{
	cl_kernel clone;

	if (!object_is(kernel, OBJECT_KERNEL))
		return refuse(CL_INVALID_KERNEL, errcode_ret);
	clone = clCreateKernel(kernel->program, kernel->signature->name, errcode_ret);
	if (!clone)
		return NULL;
	for (cl_uint i = 0; i < kernel->signature->nr_args; i++) {
		clone->args[i].is_set = kernel->args[i].is_set;
		clone->args[i].local_size = kernel->args[i].local_size;
		object_remember(&clone->args[i].mem, kernel->args[i].mem);
	}
	memcpy(clone->params, kernel->params, kernel->params_size);
	return clone;
}

cl_int clRetainKernel(cl_kernel kernel)
{
	return object_retain(kernel, OBJECT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

cl_int clReleaseKernel(cl_kernel kernel)
{
	return object_release(kernel, OBJECT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

static cl_int check_image(const struct arg_info *info, cl_mem image)
{
	bool writes = info->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;

	if (!is_image(image))
		return CL_INVALID_MEM_OBJECT;
	if (image->type != info->image_type ||
	    (image->flags & (writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)))
		return CL_INVALID_ARG_VALUE;
	return CL_SUCCESS;
}

static cl_int set_handle(cl_kernel kernel, cl_uint index, void *handle)
{
	const struct arg_info *info = &kernel->signature->args[index];
	cl_context context = kernel->program->context;
	cl_sampler sampler = handle;
	cl_mem mem = handle;
	uint64_t value = 0;

	if (info->kind == ARG_SAMPLER) {
		if (!object_is(sampler, OBJECT_SAMPLER) || sampler->context != context)
			return CL_INVALID_SAMPLER;
		value = sampler->bits;
	} else if (mem || info->kind == ARG_IMAGE) {
		cl_int err = is_buffer(mem) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;

		if (info->kind == ARG_IMAGE)
			err = check_image(info, mem);
		if (err || mem->context != context)
			return err ?: CL_INVALID_MEM_OBJECT;
		value = (uintptr_t)mem->device;
	}
	object_remember(&kernel->args[index].mem, info->kind == ARG_SAMPLER ? NULL : mem);
	memcpy(kernel->params + kernel->args[index].offset, &value, sizeof(value));
	return CL_SUCCESS;
}

static cl_int set_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
	enum arg_kind kind = kernel->signature->args[index].kind;
	struct arg *arg = &kernel->args[index];
	void *handle = NULL;

	if (kind == ARG_LOCAL ? value != NULL : !value && kind != ARG_BUFFER)
		return CL_INVALID_ARG_VALUE;
	if (kind == ARG_LOCAL ? !size : size != arg->size)
		return CL_INVALID_ARG_SIZE;
	if (kind == ARG_LOCAL) {
		/* Far more than any device has, and small enough to add up. */
		arg->local_size = min_size(size, INT32_MAX);
	} else if (kind == ARG_VALUE) {
		memcpy(kernel->params + arg->offset, value, size);
	} else {
		if (value)
			memcpy(&handle, value, sizeof(handle));
		return set_handle(kernel, index, handle);
	}
	return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
	const struct arg_info *info;
	cl_int err;

	if (!object_is(kernel, OBJECT_KERNEL))
		return CL_INVALID_KERNEL;
	if (index >= kernel->signature->nr_args)
		return CL_INVALID_ARG_INDEX;
	info = &kernel->signature->args[index];
	err = set_arg(kernel, index, size, value);
	if (err)
		return context_error(
			kernel->program->context, err,
			"argument %u of kernel %s, %s %s, cannot take that value of %zu bytes",
			index, kernel->signature->name, info->type_name, info->name, size);
	kernel->args[index].is_set = true;
	return CL_SUCCESS;
}

cl_int kernel_static_local_size(cl_kernel kernel, unsigned int device, size_t *size)
{
	struct instance *instance = &kernel->instances[device];
	int bytes = instance->static_local_size;

	if (bytes < 0) {
		vgpuError_t result = vgpuFuncGetAttribute(&bytes, vgpuFuncAttributeSharedSizeBytes,
							  instance->function);

		if (result)
			return context_check(kernel->program->context, result);
		instance->static_local_size = bytes;
	}
	*size = bytes;
	return CL_SUCCESS;
}

/* The size is a multiple of the alignment that the type needs, unless it is carelessly chosen. */
size_t place_local(size_t used, size_t size)
{
	return round_up(used, size % 32 ? 16 : min_size(size & -size, BASE_ALIGN));
}
