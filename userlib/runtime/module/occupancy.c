// SPDX-License-Identifier: MIT
/* The occupancy calculator. What it reports really is resident together. */
#include "../core/tool.h"
#include "../device/device.h"
#include "module.h"

unsigned int occupancy(const struct vgpu_function *function, size_t threads, size_t dynamic_shared)
{
	const struct vgpu_ptx_program *program = function->program;
	const struct vgpu_profile *profile = device_profile_of(function);
	size_t warps = round_up(threads, VGPU_WARP_SIZE) / VGPU_WARP_SIZE;
	size_t shared = program->shared_size + dynamic_shared, blocks;

	if (threads > function_max_threads(function) ||
	    dynamic_shared > function->max_dynamic_shared)
		return 0;
	blocks = occupancy_on(profile, threads, shared, function->loaded.registers).blocks;
	for_each_tool(tool, residency)
		blocks = min_size(blocks, tool->residency(tool, program->image, program->image_size,
							  warps, shared));
	return blocks;
}

/* A preferred carveout is only a hint, so it lowers this figure and forbids no launch. */
static unsigned int expected_occupancy(const struct vgpu_function *function, size_t threads,
				       size_t dynamic_shared)
{
	unsigned int blocks = occupancy(function, threads, dynamic_shared);
	size_t shared = function->program->shared_size + dynamic_shared;
	struct vgpu_profile carved = *device_profile_of(function);

	if (!blocks)
		return 0;
	carved.sm_shared_size = shared_carveout(&carved, function->carveout, shared);
	return min_size(blocks, occupancy_on(&carved, threads, shared, 0).blocks);
}

/* The engine rounds an SM's blocks up to whole clusters. A timing model spreads them as a GPU does. */
unsigned int resident_clusters(const struct vgpu_function *function, unsigned int blocks,
			       unsigned int size)
{
	unsigned int nr_sms = vgpu_be_nr_sms(function->module->client->device->be);

	if (!blocks)
		return 0;
	return max_size(nr_sms * blocks / size, TOOL_HAS(residency) ? 1 : nr_sms);
}

static vgpuError_t prepare(struct vgpu_function *function, int block_size, const void *result)
{
	if (!result)
		return fail_null("the result");
	if (block_size < 1)
		return fail(vgpuErrorInvalidValue, "a block cannot have %d threads", block_size);
	return function_load(function);
}

vgpuError_t vgpuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, vgpuFunction_t function,
							  int blockSize, size_t sharedBytes)
{
	API_CALL;
	vgpuError_t err = prepare(function, blockSize, blocks);

	if (!err)
		*blocks = (int)expected_occupancy(function, blockSize, sharedBytes);
	return err;
}

/* Returns the largest block to try, or 0. */
static int search_bounds(struct vgpu_function *function, int limit, int *nr_sms)
{
	API_CALL;

	if (prepare(function, limit ? limit : 1, nr_sms))
		return 0;
	*nr_sms = (int)vgpu_be_nr_sms(function->module->client->device->be);
	return (int)min_size(function_advised_threads(function),
			     limit ? limit : VGPU_MAX_BLOCK_THREADS);
}

/* Without the lock, since it calls the program. */
vgpuError_t vgpuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize,
					       vgpuFunction_t function,
					       size_t (*sharedBytesFor)(int blockSize),
					       size_t sharedBytes, int blockSizeLimit)
{
	int nr_sms, size = search_bounds(function, blockSizeLimit, &nr_sms), best = 0;

	if (!size)
		return last_error();
	if (!minGridSize || !blockSize)
		return fail_null("minGridSize or blockSize");
	*minGridSize = 0;
	*blockSize = 0;
	for (; size; size = (size - 1) / VGPU_WARP_SIZE * VGPU_WARP_SIZE) {
		size_t shared = sharedBytesFor ? sharedBytesFor(size) : sharedBytes;
		int blocks;

		if (vgpuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, size, shared))
			return last_error();
		if (blocks * size > best) {
			best = blocks * size;
			*minGridSize = blocks * nr_sms;
			*blockSize = size;
		}
	}
	return vgpuSuccess;
}

vgpuError_t vgpuOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, vgpuFunction_t function,
						      int blocks, int blockSize)
{
	API_CALL;
	vgpuError_t err = prepare(function, blockSize, sharedBytes);
	const struct vgpu_profile *profile;
	size_t share;

	if (err)
		return err;
	if (blocks < 1 || blocks > (int)occupancy(function, blockSize, 0))
		return fail(vgpuErrorInvalidValue, "an SM cannot hold %d such blocks", blocks);
	profile = device_profile_of(function);
	/* NVIDIA's answer leaves no room for the reserved part either. */
	share = profile->sm_shared_size / blocks & ~(profile->shared_granule - 1);
	*sharedBytes = min_size(share - function->program->shared_size,
				function->max_dynamic_shared);
	return vgpuSuccess;
}

/* Finds the whole launch, and how many of its blocks an SM has room for. */
static vgpuError_t fit_launch(const vgpuKernelParams *params, const void *result,
			      vgpuKernelParams *whole, unsigned int *blocks)
{
	if (!params || !result)
		return fail_null("params or the result");
	if (check_reserved(params->reserved, sizeof(params->reserved)) ||
	    function_load(params->function))
		return last_error();
	*whole = cluster_complete(params);
	if (!count_of(whole->grid) || !count_of(whole->block))
		return fail(vgpuErrorInvalidValue, "the grid or the block is empty");
	*blocks = occupancy(whole->function, count_of(whole->block), whole->sharedBytes);
	return cluster_check(whole) ?: cluster_check_given(whole);
}

vgpuError_t vgpuOccupancyMaxActiveClusters(int *clusters, const vgpuKernelParams *params)
{
	API_CALL;
	vgpuKernelParams whole = {};
	unsigned int blocks = 0, size;

	if (fit_launch(params, clusters, &whole, &blocks))
		return last_error();
	size = count_of(whole.cluster);
	*clusters = size ? (int)resident_clusters(whole.function, blocks, size) : 0;
	return vgpuSuccess;
}

vgpuError_t vgpuOccupancyMaxPotentialClusterSize(int *blocks, const vgpuKernelParams *params)
{
	API_CALL;
	vgpuKernelParams whole = {};
	unsigned int room = 0;

	if (fit_launch(params, blocks, &whole, &room))
		return last_error();
	*blocks = room ? (int)max_size(cluster_most_blocks(whole.function), 1) : 0;
	return vgpuSuccess;
}
