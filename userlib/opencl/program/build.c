// SPDX-License-Identifier: MIT
/* Builds, compiles and links programs. Each ends before it returns, with or without a callback. */
#include "program.h"

typedef void(CL_CALLBACK *build_notify_t)(cl_program program, void *data);

struct job {
	/* Does it for one device, whose old executable is gone. */
	cl_int (*run)(const struct job *job, cl_program program, unsigned int device, FILE *log);
	cl_uint nr_devices;
	const cl_device_id *devices;
	const char *options;
	build_notify_t notify;
	void *notify_data;

	/* The headers of a compilation, or the inputs of a link. */
	cl_uint nr_inputs;
	const cl_program *inputs;
	const struct header *headers;
};

static cl_int check_job(const struct job *job, cl_context context)
{
	if (!job->nr_devices != !job->devices || (job->notify_data && !job->notify) ||
	    !job->nr_inputs != !job->inputs)
		return CL_INVALID_VALUE;
	for (cl_uint i = 0; i < job->nr_devices; i++)
		if (context_find_device(context, job->devices[i]) < 0)
			return CL_INVALID_DEVICE;
	for (cl_uint i = 0; i < job->nr_inputs; i++)
		if (!object_is(job->inputs[i], OBJECT_PROGRAM) ||
		    job->inputs[i]->context != context)
			return CL_INVALID_PROGRAM;
	return CL_SUCCESS;
}

static bool names_device(const struct job *job, cl_device_id device)
{
	for (cl_uint i = 0; i < job->nr_devices; i++)
		if (job->devices[i] == device)
			return true;
	return !job->nr_devices;
}

static cl_int run_on_device(const struct job *job, cl_program program, unsigned int device)
{
	struct build *build = &program->builds[device];
	cl_int err = CL_OUT_OF_HOST_MEMORY;
	FILE *log;

	object_drop(build->executable);
	free(build->options);
	free(build->log.data);
	build->executable = NULL;
	build->log = (struct text){};
	build->options = strdup(job->options ?: "");
	log = build->options ? open_memstream(&build->log.data, &build->log.size) : NULL;
	if (log) {
		err = job->run(job, program, device, log);
		fclose(log);
	}
	build->status = err ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
	return err;
}

static cl_int run_job(const struct job *job, cl_program program)
{
	cl_context context = program->context;
	cl_int err = CL_SUCCESS;

	pthread_mutex_lock(&program->lock);
	if (program->nr_kernels)
		err = CL_INVALID_OPERATION;
	for (cl_uint i = 0; i < job->nr_devices; i++)
		if (!program->builds[context_find_device(context, job->devices[i])].associated)
			err = CL_INVALID_DEVICE;
	if (err) {
		pthread_mutex_unlock(&program->lock);
		return err;
	}
	for (cl_uint i = 0; i < context->nr_devices; i++) {
		if (program->builds[i].associated && names_device(job, context->devices[i])) {
			cl_int result = run_on_device(job, program, i);

			err = err ?: result;
		}
	}
	pthread_mutex_unlock(&program->lock);
	if (job->notify)
		job->notify(program, job->notify_data);
	return err;
}

static bool compile_source(const struct job *job, cl_program program, struct build *build,
			   const struct options *options, FILE *log)
{
	struct text unit;
	bool done = compile(&unit, &program->source, options, job->headers, job->nr_inputs, log);

	free(build->binary.data);
	build->binary = (struct text){};
	done = done && binary_make(&build->binary, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
				   unit.data, unit.size + 1);
	free(unit.data);
	return done;
}

static cl_int build_one(const struct job *job, cl_program program, unsigned int device, FILE *log)
{
	struct build *build = &program->builds[device];
	struct options options;
	bool done;

	if (!options_for_compiler(&options, build->options, log))
		return CL_INVALID_BUILD_OPTIONS;
	done = !program->source.data || compile_source(job, program, build, &options, log);
	options_free(&options);
	return done && program_load(program, device, log) ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

cl_int clBuildProgram(cl_program program, cl_uint nr_devices, const cl_device_id *devices,
		      const char *options, build_notify_t notify, void *data)
{
	const struct job job = { build_one, nr_devices, devices,       options,
				 notify,    data,	.nr_inputs = 0 };

	if (!object_is(program, OBJECT_PROGRAM))
		return CL_INVALID_PROGRAM;
	if (program->linked)
		return CL_INVALID_OPERATION;
	return check_job(&job, program->context) ?: run_job(&job, program);
}

static cl_int compile_one(const struct job *job, cl_program program, unsigned int device, FILE *log)
{
	struct build *build = &program->builds[device];
	struct options options;
	bool done;

	if (!options_for_compiler(&options, build->options, log))
		return CL_INVALID_COMPILER_OPTIONS;
	done = compile_source(job, program, build, &options, log);
	options_free(&options);
	return done ? CL_SUCCESS : CL_COMPILE_PROGRAM_FAILURE;
}

cl_int clCompileProgram(cl_program program, cl_uint nr_devices, const cl_device_id *devices,
			const char *options, cl_uint nr_headers, const cl_program *inputs,
			const char **names, build_notify_t notify, void *data)
{
	struct job job = { compile_one, nr_devices, devices, options, notify,
			   data,	nr_headers, inputs,  NULL };
	struct header *headers;
	cl_int err;

	if (!object_is(program, OBJECT_PROGRAM))
		return CL_INVALID_PROGRAM;
	err = !nr_headers != !names ? CL_INVALID_VALUE : check_job(&job, program->context);
	if (err || !program->source.data)
		return err ?: CL_INVALID_OPERATION;
	headers = calloc(nr_headers + 1ul, sizeof(*headers));
	if (!headers)
		return CL_OUT_OF_HOST_MEMORY;
	for (cl_uint i = 0; i < nr_headers; i++) {
		headers[i] = (struct header){ names[i], &inputs[i]->source };
		if (!names[i] || !inputs[i]->source.data)
			err = CL_INVALID_VALUE;
	}
	job.headers = headers;
	err = err ?: run_job(&job, program);
	free(headers);
	return err;
}

/* Writes its units to @out, if that is not NULL, and returns whether it has any to link. */
static bool put_units(FILE *out, cl_program input, unsigned int device)
{
	const struct text *binary = &input->builds[device].binary;
	bool linkable;

	pthread_mutex_lock(&input->lock);
	linkable = binary_type(binary) == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
		   binary_type(binary) == CL_PROGRAM_BINARY_TYPE_LIBRARY;
	for (const char *unit = NULL; out && linkable && (unit = binary_next_unit(binary, unit));)
		fwrite(unit, 1, strlen(unit) + 1, out);
	pthread_mutex_unlock(&input->lock);
	return linkable;
}

/* Gives how many of the inputs have something for the device. */
static cl_uint gather_units(FILE *out, const struct job *job, unsigned int device)
{
	cl_uint count = 0;

	for (cl_uint i = 0; i < job->nr_inputs; i++)
		count += put_units(out, job->inputs[i], device);
	return count;
}

static cl_int link_one(const struct job *job, cl_program program, unsigned int device, FILE *log)
{
	struct build *build = &program->builds[device];
	struct options options;
	struct text units;
	bool done, library;
	FILE *out;

	if (!gather_units(NULL, job, device))
		return CL_SUCCESS;
	if (!options_for_linker(&options, build->options, log))
		return CL_INVALID_LINKER_OPTIONS;
	library = options.create_library;
	options_free(&options);

	out = open_memstream(&units.data, &units.size);
	if (!out)
		return CL_OUT_OF_HOST_MEMORY;
	gather_units(out, job, device);
	done = !fclose(out) &&
	       binary_make(&build->binary, CL_PROGRAM_BINARY_TYPE_LIBRARY, units.data, units.size);
	free(units.data);
	return done && (library || program_load(program, device, log)) ? CL_SUCCESS :
									 CL_LINK_PROGRAM_FAILURE;
}

/* For each device either all inputs or none have been compiled, and for some device all. */
static cl_int choose_devices(const struct job *job, cl_program program)
{
	bool any = false;

	for (cl_uint i = 0; i < program->context->nr_devices; i++) {
		cl_uint count = gather_units(NULL, job, i);

		if (!names_device(job, program->context->devices[i]))
			continue;
		if (count && count != job->nr_inputs)
			return CL_INVALID_OPERATION;
		program->builds[i].associated = true;
		any |= count;
	}
	return any ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_program clLinkProgram(cl_context context, cl_uint nr_devices, const cl_device_id *devices,
			 const char *options, cl_uint nr_inputs, const cl_program *inputs,
			 build_notify_t notify, void *data, cl_int *errcode_ret)
{
	const struct job job = { link_one, nr_devices, devices, options, notify,
				 data,	   nr_inputs,  inputs,	NULL };
	cl_program program;
	cl_int err;

	if (!object_is(context, OBJECT_CONTEXT))
		return refuse(CL_INVALID_CONTEXT, errcode_ret);
	err = nr_inputs ? check_job(&job, context) : CL_INVALID_VALUE;
	if (err)
		return refuse(err, errcode_ret);
	program = program_create(context);
	if (!program)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	program->linked = true;
	err = choose_devices(&job, program) ?: run_job(&job, program);
	if (err != CL_LINK_PROGRAM_FAILURE)
		return created(program, err, errcode_ret);

	/* The program carries the log. */
	if (errcode_ret)
		*errcode_ret = err;
	return program;
}
