// SPDX-License-Identifier: MIT
/* Checks a launch and makes its packet. */
#include <string.h>

#include "../core/tool.h"
#include "../devlib/state.h"
#include "../memory/memory.h"
#include "../stream/capture.h"
#include "module.h"

/*
 * A program sizes the stack limit for the frames of NVIDIA's compiler, and ours, which saves more
 * registers across a call, must not overflow where that fits.
 */
#define STACK_HEADROOM 4
#define GRID_WORKSPACE_SIZE 256

struct launch {
	struct vgpu_packet_launch packet;
	uint64_t params[(VGPU_MAX_PARAM_SIZE + 7) / 8];
};

static bool fits(vgpuDim3 dim, unsigned int x, unsigned int y, unsigned int z)
{
	return dim.x - 1 < x && dim.y - 1 < y && dim.z - 1 < z;
}

static vgpuError_t check_shape(const vgpuKernelParams *params)
{
	const struct vgpu_function *function = params->function;
	const uint32_t *required = function->kernel->required_threads;
	vgpuDim3 grid = params->grid, block = params->block;
	const char *name = function->kernel->name;

	if (!fits(grid, VGPU_MAX_GRID_X, VGPU_MAX_GRID_Y, VGPU_MAX_GRID_Z))
		return fail(
			vgpuErrorInvalidValue,
			"a grid of %ux%ux%u blocks is not within 1x1x1 and %ux%ux%u (kernel %s)",
			grid.x, grid.y, grid.z, VGPU_MAX_GRID_X, VGPU_MAX_GRID_Y, VGPU_MAX_GRID_Z,
			name);
	if (!fits(block, VGPU_MAX_BLOCK_X, VGPU_MAX_BLOCK_Y, VGPU_MAX_BLOCK_Z))
		return fail(
			vgpuErrorInvalidValue,
			"a block of %ux%ux%u threads is not within 1x1x1 and %ux%ux%u (kernel %s)",
			block.x, block.y, block.z, VGPU_MAX_BLOCK_X, VGPU_MAX_BLOCK_Y,
			VGPU_MAX_BLOCK_Z, name);
	if (count_of(block) > function_max_threads(function))
		return fail(vgpuErrorInvalidValue,
			    "a block of %ux%ux%u threads is more than the %u that kernel %s allows",
			    block.x, block.y, block.z, function_max_threads(function), name);
	if (required[0] && (block.x != required[0] || block.y != max_size(required[1], 1) ||
			    block.z != max_size(required[2], 1)))
		return fail(vgpuErrorInvalidValue, "kernel %s requires blocks of %ux%ux%u threads",
			    name, required[0], required[1], required[2]);
	if (params->sharedBytes > function->max_dynamic_shared)
		return fail(
			vgpuErrorInvalidValue,
			"%zu bytes of dynamic shared memory are more than the %u that kernel %s allows",
			params->sharedBytes, function->max_dynamic_shared, name);
	return vgpuSuccess;
}

static vgpuError_t check_arguments(const vgpuKernelParams *params)
{
	const struct vgpu_ptx_kernel *kernel = params->function->kernel;

	if (kernel->param_size > VGPU_MAX_PARAM_SIZE)
		return fail(vgpuErrorInvalidValue, "kernel %s has more than %d bytes of parameters",
			    kernel->name, VGPU_MAX_PARAM_SIZE);
	if (!params->args && (params->buffer ? params->bufferSize : 0) < kernel->param_size)
		return fail(vgpuErrorInvalidValue, "kernel %s needs %u bytes of arguments",
			    kernel->name, kernel->param_size);
	for (uint32_t i = 0; params->args && i < kernel->nr_params; i++)
		if (!params->args[i])
			return fail(vgpuErrorInvalidValue, "argument %u of kernel %s is missing", i,
				    kernel->name);
	return vgpuSuccess;
}

static vgpuError_t check_resident(const vgpuKernelParams *params)
{
	const struct vgpu_function *function = params->function;
	unsigned int blocks = occupancy(function, count_of(params->block), params->sharedBytes);
	unsigned int size = max_size(count_of(params->cluster), 1);
	unsigned int most = resident_clusters(function, blocks, size) * size;

	if (count_of(params->grid) > most)
		return fail(vgpuErrorCooperativeLaunchTooLarge,
			    "only %u such blocks of kernel %s can be resident together", most,
			    function->kernel->name);
	return vgpuSuccess;
}

vgpuError_t launch_check(const vgpuKernelParams *params)
{
	vgpuKernelParams whole;

	if (params->flags & ~(vgpuLaunchCooperative | vgpuLaunchDependent))
		return fail_flags(params->flags);
	if (check_reserved(params->reserved, sizeof(params->reserved)) ||
	    function_load(params->function))
		return last_error();
	whole = cluster_complete(params);
	if (check_shape(&whole) || cluster_check(&whole) || check_arguments(params))
		return tool_refused(VGPU_TOOL_LAUNCH, NULL);
	return params->flags & vgpuLaunchCooperative ? check_resident(&whole) : vgpuSuccess;
}

void launch_pack(const vgpuKernelParams *params, void *buffer)
{
	const struct vgpu_ptx_kernel *kernel = params->function->kernel;

	if (!params->args && params->buffer)
		memcpy(buffer, params->buffer, kernel->param_size);
	for (uint32_t i = 0; params->args && i < kernel->nr_params; i++)
		memcpy((char *)buffer + kernel->params[i].offset, params->args[i],
		       kernel->params[i].size);
}

static void set_shape(struct vgpu_packet_launch *packet, vgpuKernelParams whole)
{
	memcpy(packet->grid, &whole.grid, sizeof(packet->grid));
	memcpy(packet->block, &whole.block, sizeof(packet->block));
	/* A device with no clusters has let only those of one block through. */
	if (!cluster_most_blocks(whole.function))
		return;
	packet->cluster[0] = whole.cluster.x;
	packet->cluster[1] = whole.cluster.y;
	packet->cluster[2] = whole.cluster.z;
}

static void size_stack(struct vgpu_packet_launch *packet, const struct vgpu_function *function)
{
	const struct vgpu_ptx_program *program = function->program;
	size_t stack = 0;

	if (program->needs_stack)
		stack = STACK_HEADROOM * function->module->client->limits[vgpuLimitStackSize];
	packet->local_size = max_size(program->local_size,
				      min_size(program->local_size + stack, VGPU_MAX_LOCAL_SIZE));
	packet->call_depth = min_size(program->call_depth + stack / VGPU_PTX_MIN_FRAME,
				      VGPU_MAX_CALL_DEPTH);
}

/* A grid's barrier leaves the workspace fit for the next, so launches in order can share it. */
static vgpuError_t make_cooperative(struct vgpu_packet_launch *packet, struct vgpu_stream *stream)
{
	uint64_t address;

	if (!stream->grid_workspace)
		stream->grid_workspace = internal_alloc(stream->client, GRID_WORKSPACE_SIZE);
	if (!stream->grid_workspace)
		return last_error();
	address = (uintptr_t)stream->grid_workspace->address;
	packet->header.flags |= VGPU_LAUNCH_COOPERATIVE;
	packet->env[ENV_WORKSPACE_HIGH] = address >> 32;
	packet->env[ENV_WORKSPACE_LOW] = address;
	return vgpuSuccess;
}

vgpuError_t launch_enqueue(struct vgpu_stream *stream, const vgpuKernelParams *params)
{
	const struct vgpu_function *function = params->function;
	vgpuError_t err = launch_check(params);
	struct launch launch;
	size_t param_size;

	if (err)
		return err;
	if (function->module->client != stream->client)
		return fail(vgpuErrorInvalidResourceHandle,
			    "kernel %s and the stream belong to different contexts",
			    function->kernel->name);

	param_size = round_up(function->kernel->param_size, 8);
	launch.packet = (struct vgpu_packet_launch){
		.header = { .type = VGPU_PACKET_LAUNCH,
			    .size = sizeof(launch.packet) + param_size },
		.program = function->loaded.handle,
		.shared_size = params->sharedBytes,
		.param_offset = offsetof(struct launch, params),
		.tx_log_size = runtime.tx_log_size,
	};
	set_shape(&launch.packet, cluster_complete(params));
	size_stack(&launch.packet, function);
	memcpy(&launch.packet.env[ENV_USER], params->env, sizeof(params->env));
	memset(launch.params, 0, param_size);
	launch_pack(params, launch.params);

	if (function->needs)
		err = devlib_prepare(stream->client, function->needs, &launch.packet);
	if (!err && (params->flags & vgpuLaunchCooperative))
		err = make_cooperative(&launch.packet, stream);
	if (!err && (params->flags & vgpuLaunchDependent))
		for_each_tool(tool, overlap)
			tool->overlap(tool, stream->id);
	return err ?: stream_submit(stream, &launch.packet.header);
}

/* In a graph, only the edges say what a kernel depends on. */
static vgpuError_t capture_launch(struct vgpu_stream *stream, const vgpuKernelParams *params)
{
	vgpuGraphNodeParams node = { .type = vgpuGraphNodeTypeKernel, .kernel = *params };

	node.kernel.flags &= ~vgpuLaunchDependent;
	return capture_add(stream, &node);
}

vgpuError_t vgpuLaunchKernelEx(const vgpuKernelParams *params, vgpuStream_t handle)
{
	API_CALL;
	struct vgpu_stream *stream;

	if (!params)
		return fail_null("params");
	if (handle_is(params->function, HANDLE_FUNCTION) && cluster_check_given(params))
		return tool_refused(VGPU_TOOL_LAUNCH, NULL);
	stream = stream_lookup(handle);
	if (!stream)
		return last_error();
	if (stream->capture)
		return capture_launch(stream, params);
	return stream_begin(stream) ?: launch_enqueue(stream, params);
}

vgpuError_t vgpuLaunchKernel(vgpuFunction_t function, vgpuDim3 grid, vgpuDim3 block, void **args,
			     size_t sharedBytes, vgpuStream_t stream)
{
	vgpuKernelParams params = { function, grid, block, sharedBytes, args, .flags = 0 };

	return vgpuLaunchKernelEx(&params, stream);
}

vgpuError_t vgpuLaunchCooperativeKernel(vgpuFunction_t function, vgpuDim3 grid, vgpuDim3 block,
					void **args, size_t sharedBytes, vgpuStream_t stream)
{
	vgpuKernelParams params = { function,	 grid, block,
				    sharedBytes, args, .flags = vgpuLaunchCooperative };

	return vgpuLaunchKernelEx(&params, stream);
}
