// SPDX-License-Identifier: MIT
/* Runs a kernel over a range. */
#include "../builtins/abi.h"
#include "../memory/image.h"
#include "kernel.h"
#include "../memory/rules.h"

/* The engine runs this many work-items with one dispatch. */
#define BEST_GROUP_SIZE 256
/* The built-ins count the work-items of one grid in 32 bits. */
#define MAX_GRID_ITEMS ((size_t)1 << 31)

struct launch {
	vgpuKernelParams params;
	size_t offset[3], groups[3];
	/* The groups of one grid. */
	size_t piece[3];
	bool ranged;
	/* They follow the arguments. */
	struct rules rules;
	char arguments[];
};

struct shape {
	cl_uint dims;
	size_t offset[3], global[3], local[3];
};

/* The largest up to @most, which is not 0, among the multiples of @step; 1 if there is none. */
static size_t largest_divisor(size_t number, size_t most, size_t step)
{
	size_t divisor = min_size(number, most) / step * step;

	while (divisor && number % divisor)
		divisor -= step;
	return divisor ?: 1;
}

/* Whole warps along x if they divide it, and larger groups than the best rather than tiny ones. */
static void choose_local_size(struct shape *shape, const vgpuDeviceProp *prop)
{
	size_t *local = shape->local, items;

	local[0] = largest_divisor(shape->global[0], BEST_GROUP_SIZE, SUB_GROUP_SIZE);
	if (local[0] == 1)
		local[0] = largest_divisor(shape->global[0], BEST_GROUP_SIZE, 1);
	items = local[0];
	for (int i = 1; i < 3; i++) {
		size_t room = min_size(BEST_GROUP_SIZE / items, prop->maxThreadsDim[i]);

		local[i] = largest_divisor(shape->global[i], room, 1);
		items *= local[i];
	}
	if (items < SUB_GROUP_SIZE)
		local[0] = largest_divisor(shape->global[0],
					   prop->maxThreadsPerBlock / (local[1] * local[2]), 1);
}

static cl_int check_local_size(const struct shape *shape, const struct signature *signature,
			       cl_context context, const vgpuDeviceProp *prop)
{
	const size_t *local = shape->local, *required = signature->required_size;
	cl_int err = CL_INVALID_WORK_GROUP_SIZE;
	const char *why = NULL;
	size_t items = 1;

	for (int i = 0; i < 3; i++)
		items *= min_size(local[i], prop->maxThreadsPerBlock + 1);
	if (items > (size_t)prop->maxThreadsPerBlock)
		why = "are too large";
	for (int i = 0; !why && i < 3; i++) {
		if (!local[i] || shape->global[i] % local[i]) {
			why = "do not divide the global size";
		} else if (required[0] && required[i] != local[i]) {
			why = "are not of the size that it requires";
		} else if (local[i] > (size_t)prop->maxThreadsDim[i]) {
			why = "are too large in one dimension";
			err = CL_INVALID_WORK_ITEM_SIZE;
		}
	}
	if (!why)
		return CL_SUCCESS;
	return context_error(context, err, "kernel %s: work-groups of %zux%zux%zu %s",
			     signature->name, local[0], local[1], local[2], why);
}

static cl_int read_shape(struct shape *shape, const size_t *offset, const size_t *global,
			 const size_t *local)
{
	if (shape->dims < 1 || shape->dims > 3)
		return CL_INVALID_WORK_DIMENSION;
	for (cl_uint i = 0; i < 3; i++) {
		bool given = i < shape->dims;

		shape->offset[i] = given && offset ? offset[i] : 0;
		shape->global[i] = !given ? 1 : global ? global[i] : 0;
		shape->local[i] = given && local ? local[i] : 1;
		if (shape->offset[i] + shape->global[i] < shape->offset[i])
			return CL_INVALID_GLOBAL_OFFSET;
	}
	return CL_SUCCESS;
}

static bool is_empty(const struct shape *shape)
{
	return !shape->global[0] || !shape->global[1] || !shape->global[2];
}

static vgpuError_t launch_grid(cl_command_queue queue, const struct launch *launch)
{
	vgpuError_t result = vgpuSuccess;

	if (launch->rules.count)
		result = vgpuCheckNextLaunch(launch->rules.at, launch->rules.count, queue->stream);
	return result ?: vgpuLaunchKernelEx(&launch->params, queue->stream);
}

static vgpuError_t launch_piece(cl_command_queue queue, struct launch *launch, const size_t *first)
{
	vgpuKernelParams *params = &launch->params;
	const size_t local[] = { params->block.x, params->block.y, params->block.z };
	vgpuMemset3DParams store = {
		.dst.pointer = queue->range,
		.extent = { sizeof(store.pattern), 1, 1 },
		.patternSize = sizeof(store.pattern),
	};
	struct range range;
	size_t groups[3];

	for (int i = 0; i < 3; i++) {
		groups[i] = min_size(launch->piece[i], launch->groups[i] - first[i]);
		range.offset[i] = launch->offset[i];
		range.first_item[i] = launch->offset[i] + first[i] * local[i];
		range.first_group[i] = first[i];
		range.more_groups[i] = launch->groups[i] - groups[i];
	}
	params->grid = vgpuMakeDim3(groups[0], groups[1], groups[2]);

	/* A fill carries its bytes with it, and the stream keeps it between two launches. */
	_Static_assert(sizeof(range) <= sizeof(store.pattern), "a range fits in a pattern");
	memcpy(store.pattern, &range, sizeof(range));
	return vgpuMemset3DAsync(&store, queue->stream) ?: launch_grid(queue, launch);
}

static vgpuError_t run_launch(cl_command_queue queue, void *payload, bool now)
{
	struct launch *launch = payload;
	vgpuError_t result = vgpuSuccess;
	size_t first[3] = {};

	if (!launch->ranged)
		return launch_grid(queue, launch);

	if (!queue->range) {
		context_enter(queue->context, queue->device);
		result = vgpuMalloc(&queue->range, sizeof(((vgpuMemset3DParams *)NULL)->pattern));
		context_leave();
	}
	launch->params.env[ENV_RANGE_LOW] = (uintptr_t)queue->range;
	launch->params.env[ENV_RANGE_HIGH] = (uintptr_t)queue->range >> 32;
	for (int axis = 0; !result && axis < 3;) {
		result = launch_piece(queue, launch, first);
		for (axis = 0; axis < 3; first[axis++] = 0) {
			if (launch->groups[axis] - first[axis] > launch->piece[axis]) {
				first[axis] += launch->piece[axis];
				break;
			}
		}
	}
	return result;
}

static void set_shape(struct launch *launch, const struct shape *shape, const vgpuDeviceProp *prop)
{
	for (int i = 0; i < 3; i++) {
		launch->offset[i] = shape->offset[i];
		launch->groups[i] = shape->global[i] / shape->local[i];
		launch->piece[i] = min_size(prop->maxGridSize[i], MAX_GRID_ITEMS / shape->local[i]);
		launch->ranged |= launch->offset[i] || launch->groups[i] > launch->piece[i];
	}
	launch->params.grid = vgpuMakeDim3(launch->groups[0], launch->groups[1], launch->groups[2]);
	launch->params.block = vgpuMakeDim3(shape->local[0], shape->local[1], shape->local[2]);
	launch->params.env[ENV_WORK_DIM] = shape->dims;
}

static size_t local_gap(cl_kernel kernel, size_t used, const vgpuDeviceProp *prop)
{
	for (cl_uint i = 0; i < kernel->signature->nr_args; i++) {
		size_t size = kernel->args[i].local_size;

		if (size)
			used = place_local(used + LOCAL_GAP, size) + size;
	}
	return used <= prop->sharedMemPerBlock ? LOCAL_GAP : 0;
}

static cl_int set_arguments(cl_event command, cl_kernel kernel, const vgpuDeviceProp *prop)
{
	struct launch *launch = command->payload;
	unsigned int device = command->queue->device;
	size_t fixed, used, gap;
	cl_int err = kernel_static_local_size(kernel, device, &fixed);

	if (err)
		return err;
	used = fixed;
	gap = launch->rules.room ? local_gap(kernel, used, prop) : 0;
	memcpy(launch->arguments, kernel->params, kernel->params_size);
	for (cl_uint i = 0; i < kernel->signature->nr_args; i++) {
		const struct arg *arg = &kernel->args[i];
		cl_mem mem = arg->mem;
		uint64_t value;

		command_use(command, mem);
		if (arg->local_size) {
			value = place_local(used + gap, arg->local_size);
			rules_add(&launch->rules, vgpuCheckSharedGap, used, value - used);
			used = value + arg->local_size;
		} else if (mem && mem->image) {
			value = image_argument(mem, device);
		} else {
			if (mem && launch->rules.room)
				buffer_add_rules(mem, &launch->rules);
			continue;
		}
		memcpy(launch->arguments + arg->offset, &value, sizeof(value));
	}
	if (used > prop->sharedMemPerBlock)
		return context_error(command->context, CL_OUT_OF_RESOURCES,
				     "kernel %s needs %zu bytes of local memory, and there are %zu",
				     kernel->signature->name, used, prop->sharedMemPerBlock);
	launch->params.sharedBytes = used - fixed;
	launch->params.buffer = launch->arguments;
	launch->params.bufferSize = kernel->params_size;
	return CL_SUCCESS;
}

static cl_int enqueue_launch(const struct request *request, cl_kernel kernel,
			     const struct shape *shape, const vgpuDeviceProp *prop)
{
	const struct instance *instance = &kernel->instances[request->queue->device];
	size_t nr_rules = kernel->is_checked ? RULES_PER_ARGUMENT * kernel->signature->nr_args : 0;
	size_t size = round_up(sizeof(struct launch) + kernel->params_size,
			       _Alignof(vgpuCheckRule));
	cl_event command = command_create(request, run_launch,
					  size + nr_rules * sizeof(vgpuCheckRule),
					  kernel->signature->nr_args + 1);
	struct launch *launch;
	cl_int err;

	if (!command)
		return CL_OUT_OF_HOST_MEMORY;
	launch = command->payload;
	launch->params.function = instance->function;
	launch->rules = (struct rules){ (void *)((char *)launch + size), 0, nr_rules };
	command_use(command, instance->executable);
	set_shape(launch, shape, prop);
	err = set_arguments(command, kernel, prop);
	if (!err && launch->ranged)
		err = context_check(command->context,
				    executable_ranged_function(instance->executable,
							       kernel->signature->name,
							       &launch->params.function));
	if (!err)
		return command_enqueue(command, request);
	object_drop(command);
	return err;
}

static cl_int check_kernel(const struct request *request, cl_kernel kernel)
{
	cl_context context = request->queue->context;

	if (!object_is(kernel, OBJECT_KERNEL))
		return CL_INVALID_KERNEL;
	if (kernel->program->context != context)
		return CL_INVALID_CONTEXT;
	if (!kernel->instances[request->queue->device].executable)
		return CL_INVALID_PROGRAM_EXECUTABLE;
	for (cl_uint i = 0; i < kernel->signature->nr_args; i++) {
		const struct arg *arg = &kernel->args[i];

		if (!arg->is_set || (arg->mem && !object_is(arg->mem, OBJECT_MEMORY)))
			return context_error(context, CL_INVALID_KERNEL_ARGS,
					     "argument %u of kernel %s, %s, %s", i,
					     kernel->signature->name,
					     kernel->signature->args[i].name,
					     arg->is_set ? "has been released" : "is not set");
	}
	return CL_SUCCESS;
}

static cl_int enqueue_range(const struct request *request, cl_kernel kernel, cl_uint dims,
			    const size_t *offset, const size_t *global, const size_t *local)
{
	cl_command_queue queue = request->queue;
	struct shape shape = { .dims = dims };
	const struct signature *signature;
	const vgpuDeviceProp *prop;
	cl_int err = request_check(request) ?: check_kernel(request, kernel);

	err = err ?: read_shape(&shape, offset, global, local);
	if (err)
		return err;
	if (is_empty(&shape))
		return command_enqueue(command_create(request, NULL, 0, 0), request);

	prop = &queue->context->devices[queue->device]->prop;
	signature = kernel->instances[queue->device].signature;
	if (!local && signature->required_size[0])
		memcpy(shape.local, signature->required_size, sizeof(shape.local));
	else if (!local)
		choose_local_size(&shape, prop);
	return check_local_size(&shape, signature, queue->context, prop) ?:
		       enqueue_launch(request, kernel, &shape, prop);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
			      const size_t *offset, const size_t *global, const size_t *local,
			      cl_uint nr_waits, const cl_event *waits, cl_event *event)
{
	struct request request = {
		queue, CL_COMMAND_NDRANGE_KERNEL, false, nr_waits, waits, event
	};

	return enqueue_range(&request, kernel, dims, offset, global, local);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint nr_waits,
		     const cl_event *waits, cl_event *event)
{
	struct request request = { queue, CL_COMMAND_TASK, false, nr_waits, waits, event };
	const size_t one = 1;

	return enqueue_range(&request, kernel, 1, NULL, &one, &one);
}
