// SPDX-License-Identifier: MIT
/* Makes programs, and answers questions about them. */
#include "program.h"

static void program_destroy(void *object)
{
	cl_program program = object;

	for (cl_uint i = 0; i < program->context->nr_devices; i++) {
		struct build *build = &program->builds[i];

		object_drop(build->executable);
		free(build->binary.data);
		free(build->log.data);
		free(build->options);
	}
	pthread_mutex_destroy(&program->lock);
	free(program->source.data);
	object_drop(program->context);
}

cl_program program_create(cl_context context)
{
	cl_program program =
		object_create(sizeof(*program) + context->nr_devices * sizeof(struct build),
			      OBJECT_PROGRAM, program_destroy);

	if (!program)
		return NULL;
	program->context = object_hold(context);
	pthread_mutex_init(&program->lock, NULL);
	for (cl_uint i = 0; i < context->nr_devices; i++)
		program->builds[i].status = CL_BUILD_NONE;
	return program;
}

static cl_int join_strings(struct text *source, cl_uint count, const char **strings,
			   const size_t *lengths)
{
	FILE *out;

	if (!count || !strings)
		return CL_INVALID_VALUE;
	for (cl_uint i = 0; i < count; i++)
		if (!strings[i])
			return CL_INVALID_VALUE;
	out = open_memstream(&source->data, &source->size);
	if (!out)
		return CL_OUT_OF_HOST_MEMORY;
	/* Many programs count the NUL. */
	for (cl_uint i = 0; i < count; i++)
		fwrite(strings[i], 1,
		       lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]),
		       out);
	return fclose(out) ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
				     const size_t *lengths, cl_int *errcode_ret)
{
	cl_program program;

	if (!object_is(context, OBJECT_CONTEXT))
		return refuse(CL_INVALID_CONTEXT, errcode_ret);
	program = program_create(context);
	if (!program)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	for (cl_uint i = 0; i < context->nr_devices; i++)
		program->builds[i].associated = true;
	return created(program, join_strings(&program->source, count, strings, lengths),
		       errcode_ret);
}

bool program_load(cl_program program, unsigned int device, FILE *log)
{
	struct build *build = &program->builds[device];

	build->executable = executable_load(program->context, device, &build->binary, log);
	if (build->executable)
		binary_make_executable(&build->binary);
	return build->executable;
}

/* Programs use an executable's kernels without building it, and other drivers let them. */
static void load_early(cl_program program, unsigned int device)
{
	struct text *text = &program->builds[device].log;
	FILE *log = open_memstream(&text->data, &text->size);

	if (!log)
		return;
	program_load(program, device, log);
	fclose(log);
}

static cl_int take_binary(cl_program program, unsigned int device, const void *binary, size_t size)
{
	struct build *build = &program->builds[device];

	if (!binary || !size)
		return CL_INVALID_VALUE;
	if (!binary_is_valid(binary, size))
		return CL_INVALID_BINARY;
	if (build->associated)
		return CL_SUCCESS;
	if (!binary_import(&build->binary, binary, size))
		return CL_OUT_OF_HOST_MEMORY;
	build->associated = true;
	if (binary_type(&build->binary) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
		load_early(program, device);
	return CL_SUCCESS;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
				     const size_t *sizes, const unsigned char **binaries,
				     cl_int *statuses, cl_int *errcode_ret)
{
	cl_int err = CL_SUCCESS;
	cl_program program;

	if (!object_is(context, OBJECT_CONTEXT))
		return refuse(CL_INVALID_CONTEXT, errcode_ret);
	if (!count || !devices || !sizes || !binaries)
		return refuse(CL_INVALID_VALUE, errcode_ret);
	for (cl_uint i = 0; i < count; i++)
		if (context_find_device(context, devices[i]) < 0)
			return refuse(CL_INVALID_DEVICE, errcode_ret);
	program = program_create(context);
	if (!program)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	for (cl_uint i = 0; i < count; i++) {
		cl_int status = take_binary(program, context_find_device(context, devices[i]),
					    binaries[i], sizes[i]);

		if (statuses)
			statuses[i] = status;
		err = err ?: status;
	}
	return created(program, err, errcode_ret);
}

cl_int clRetainProgram(cl_program program)
{
	return object_retain(program, OBJECT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

cl_int clReleaseProgram(cl_program program)
{
	return object_release(program, OBJECT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

const struct executable *program_executable(cl_program program)
{
	for (cl_uint i = 0; i < program->context->nr_devices; i++)
		if (program->builds[i].executable)
			return program->builds[i].executable;
	return NULL;
}

static cl_uint count_devices(cl_program program)
{
	cl_uint count = 0;

	for (cl_uint i = 0; i < program->context->nr_devices; i++)
		count += program->builds[i].associated;
	return count;
}

/* These three answers have a word for each of the program's devices. */
static cl_int reply_each_device(const struct reply *reply, cl_program program, cl_program_info name)
{
	size_t size = count_devices(program) * sizeof(void *), count = 0;

	if (reply->value && reply->size < size)
		return CL_INVALID_VALUE;
	if (reply->size_ret)
		*reply->size_ret = size;
	for (cl_uint i = 0; reply->value && i < program->context->nr_devices; i++) {
		const struct text *binary = &program->builds[i].binary;

		if (!program->builds[i].associated)
			continue;
		if (name == CL_PROGRAM_DEVICES)
			((cl_device_id *)reply->value)[count] = program->context->devices[i];
		else if (name == CL_PROGRAM_BINARY_SIZES)
			((size_t *)reply->value)[count] = binary->size;
		else if (((void **)reply->value)[count] && binary->data)
			memcpy(((void **)reply->value)[count], binary->data, binary->size);
		count++;
	}
	return CL_SUCCESS;
}

static cl_int reply_kernel_names(const struct reply *reply, const struct signatures *kernels)
{
	struct text names;
	FILE *out = open_memstream(&names.data, &names.size);
	cl_int err;

	if (!out)
		return CL_OUT_OF_HOST_MEMORY;
	for (size_t i = 0; i < kernels->count; i++)
		fprintf(out, "%s%s", i ? ";" : "", kernels->list[i].name);
	err = fclose(out) ? CL_OUT_OF_HOST_MEMORY : reply_string(reply, names.data);
	free(names.data);
	return err;
}

static cl_int reply_program(const struct reply *reply, cl_program program, cl_program_info name)
{
	const struct executable *executable = program_executable(program);

	switch (name) {
	case CL_PROGRAM_REFERENCE_COUNT:
		return reply_as(reply, cl_uint, program->base.refs);
	case CL_PROGRAM_CONTEXT:
		return reply_as(reply, cl_context, program->context);
	case CL_PROGRAM_NUM_DEVICES:
		return reply_as(reply, cl_uint, count_devices(program));
	case CL_PROGRAM_DEVICES:
	case CL_PROGRAM_BINARY_SIZES:
	case CL_PROGRAM_BINARIES:
		return reply_each_device(reply, program, name);
	case CL_PROGRAM_SOURCE:
		return reply_string(reply, program->source.data ?: "");
	case CL_PROGRAM_IL:
		return reply_bytes(reply, "", 0);
	case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
	case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
		return reply_as(reply, cl_bool, CL_FALSE);
	case CL_PROGRAM_NUM_KERNELS:
		return executable ? reply_as(reply, size_t, executable->signatures.count) :
				    CL_INVALID_PROGRAM_EXECUTABLE;
	case CL_PROGRAM_KERNEL_NAMES:
		return executable ? reply_kernel_names(reply, &executable->signatures) :
				    CL_INVALID_PROGRAM_EXECUTABLE;
	default:
		return CL_INVALID_VALUE;
	}
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *value,
			size_t *size_ret)
{
	cl_int err;

	if (!object_is(program, OBJECT_PROGRAM))
		return CL_INVALID_PROGRAM;
	pthread_mutex_lock(&program->lock);
	err = reply_program(&(struct reply){ size, value, size_ret }, program, name);
	pthread_mutex_unlock(&program->lock);
	return err;
}

static cl_int reply_build(const struct reply *reply, const struct build *build,
			  cl_program_build_info name)
{
	if (!build->associated)
		return CL_INVALID_DEVICE;
	switch (name) {
	case CL_PROGRAM_BUILD_STATUS:
		return reply_as(reply, cl_build_status, build->status);
	case CL_PROGRAM_BUILD_OPTIONS:
		return reply_string(reply, build->options ?: "");
	case CL_PROGRAM_BUILD_LOG:
		return reply_string(reply, build->log.data ?: "");
	case CL_PROGRAM_BINARY_TYPE:
		return reply_as(reply, cl_program_binary_type, binary_type(&build->binary));
	case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
		return reply_as(reply, size_t, 0);
	default:
		return CL_INVALID_VALUE;
	}
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
			     size_t size, void *value, size_t *size_ret)
{
	cl_int err;
	int index;

	if (!object_is(program, OBJECT_PROGRAM))
		return CL_INVALID_PROGRAM;
	index = context_find_device(program->context, device);
	if (index < 0)
		return CL_INVALID_DEVICE;
	pthread_mutex_lock(&program->lock);
	err = reply_build(&(struct reply){ size, value, size_ret }, &program->builds[index], name);
	pthread_mutex_unlock(&program->lock);
	return err;
}
