// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What an SM requires of a launch, whether a packet or a kernel made it. */
#include "../sm.h"

static int check_shape(const char *what, const u32 shape[3], const u32 limit[3], char *why)
{
	for (int i = 0; i < 3; i++)
		if (!shape[i] || shape[i] > limit[i])
			return vgpu_refuse(why, -EINVAL, "the %s's %c is %u, not from 1 to %u",
					   what, 'x' + i, shape[i], limit[i]);
	return 0;
}

static int check_cluster(const struct vgpu_launch *launch, char *why)
{
	const u16 *cluster = launch->cluster;
	u64 blocks = (u64)cluster[0] * cluster[1] * cluster[2];

	if (!(cluster[0] | cluster[1] | cluster[2]))
		return 0;
	for (int i = 0; i < 3; i++)
		if (!cluster[i] || launch->grid[i] % cluster[i])
			return vgpu_refuse(why, -EINVAL,
					   "the cluster's %c is %u, which does not divide %u",
					   'x' + i, cluster[i], launch->grid[i]);
	if (blocks > min_t(u32, launch->profile->large_cluster_blocks, VGPU_MAX_CLUSTER_BLOCKS))
		return vgpu_refuse(why, -EINVAL, "a cluster has %llu blocks, more than %u", blocks,
				   launch->profile->large_cluster_blocks);
	return 0;
}

const struct vgpu_image_function *vgpu_launch_kernel(const struct vgpu_launch *launch)
{
	const struct vgpu_image *image = vgpu_program_image(launch->program);

	return &image->functions[array_index_nospec(launch->function, image->header->nr_functions)];
}

int vgpu_launch_check(const struct vgpu_launch *launch, char *why)
{
	static const u32 max_grid[] = { VGPU_MAX_GRID_X, VGPU_MAX_GRID_Y, VGPU_MAX_GRID_Z };
	static const u32 max_block[] = { VGPU_MAX_BLOCK_X, VGPU_MAX_BLOCK_Y, VGPU_MAX_BLOCK_Z };
	u32 most_shared = launch->profile->block_shared_size +
			  launch->profile->reserved_shared_size;
	u64 shared_size;
	u32 threads;

	if (launch->function >= vgpu_program_image(launch->program)->header->nr_functions ||
	    !(vgpu_launch_kernel(launch)->flags & VGPU_FUNCTION_KERNEL))
		return vgpu_refuse(why, -EINVAL, "function %u is not a kernel", launch->function);
	if (check_shape("grid", launch->grid, max_grid, why) ||
	    check_shape("block", launch->block, max_block, why) || check_cluster(launch, why))
		return -EINVAL;

	threads = launch->block[0] * launch->block[1] * launch->block[2];
	if (threads > VGPU_MAX_BLOCK_THREADS)
		return vgpu_refuse(why, -EINVAL, "a block has %u threads, more than %u", threads,
				   VGPU_MAX_BLOCK_THREADS);

	shared_size = (u64)vgpu_launch_kernel(launch)->shared_size + launch->dynamic_shared_size;
	if (shared_size > most_shared)
		return vgpu_refuse(why, -EINVAL,
				   "a block has %llu bytes of shared memory, more than %u",
				   shared_size, most_shared);
	if (launch->local_size > VGPU_MAX_LOCAL_SIZE || launch->local_size % 16)
		return vgpu_refuse(why, -EINVAL,
				   "%u bytes of local memory are not a multiple of 16 up to %u",
				   launch->local_size, VGPU_MAX_LOCAL_SIZE);
	if (launch->call_depth > VGPU_MAX_CALL_DEPTH)
		return vgpu_refuse(why, -EINVAL, "a call depth of %u is more than %u",
				   launch->call_depth, VGPU_MAX_CALL_DEPTH);
	return 0;
}
