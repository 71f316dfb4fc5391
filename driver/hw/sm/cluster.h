/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Clusters: blocks that start together, share a barrier and reach each other's shared memory.
 *
 * All blocks of a cluster are on one SM, each a group of its own and in the order of their ranks.
 * One thread of the host runs them, so nothing here needs a lock or an atomic. Their groups get no
 * new blocks until the last has ended. In a launch without clusters each block is its own cluster.
 */
#ifndef VGPU_HW_CLUSTER_H
#define VGPU_HW_CLUSTER_H

#include "slots.h"

/* What a warp can come to besides the barriers of its block, as &vgpu_warp.barrier. */
enum {
	VGPU_BARRIER_CLUSTER_ARRIVE = VGPU_MAX_BARRIERS,
	VGPU_BARRIER_CLUSTER_ARRIVE_RELAXED,
	VGPU_BARRIER_CLUSTER_WAIT,
	VGPU_BARRIER_WARPGROUP,
};

/* The block of @rank, which is below &vgpu_layout.cluster_blocks, in the cluster of @block. */
static inline struct vgpu_block *vgpu_peer_block(struct vgpu_block *block, u32 rank)
{
	const struct vgpu_layout *layout = &block->gang->sm->layout;

	if (layout->cluster_blocks == 1)
		return block;
	return block->cluster[array_index_nospec(rank, layout->cluster_blocks)].blocks;
}

/* The first byte of a block's shared memory. */
static inline u8 *vgpu_block_shared(const struct vgpu_block *block)
{
	return block->gang->shared + block->gang->shared_offset[block->first_warp * VGPU_WARP_ROWS];
}

struct vgpu_block *vgpu_addressed_block(const struct vgpu_gang *gang, u32 lane,
					enum vgpu_space space, u32 address);
enum vgpu_fault_reason vgpu_shared_problem(const struct vgpu_gang *gang, enum vgpu_space space,
					   u32 address);

void vgpu_cluster_barrier_reach(struct vgpu_gang *gang, const struct vgpu_warp *warp);
void vgpu_cluster_barrier_update(struct vgpu_block *block);

#endif
