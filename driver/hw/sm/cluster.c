// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The shared memory of a cluster's blocks, and their barrier. */
#include "../observer.h"
#include "cluster.h"

/* A GPU sends an access to any of these ranks, whether or not the cluster has it. */
#define NR_ROUTED_RANKS 32

/* As vgpu_addressed_block(), whether or not that block has exited. */
static struct vgpu_block *named_block(struct vgpu_block *own, enum vgpu_space space, u32 address)
{
	const struct vgpu_layout *layout = &own->gang->sm->layout;
	u32 rank = VGPU_ADDRESS_RANK(address);

	if (!layout->has_ranked_addresses)
		return rank ? NULL : own;
	if (space == VGPU_SPACE_SHARED)
		return rank == own->rank ? own : NULL;
	return rank < layout->cluster_blocks ? vgpu_peer_block(own, rank) : NULL;
}

/**
 * vgpu_addressed_block() - Find the block whose shared memory an address is in
 * @gang: Who has the address.
 * @lane: Within the gang.
 * @space: As in the instruction. VGPU_SPACE_SHARED leads only to the lane's own block.
 * @address: With its rank. Its offset is not looked at.
 *
 * Return: The block, or NULL if there is none or it has exited.
 */
struct vgpu_block *vgpu_addressed_block(const struct vgpu_gang *gang, u32 lane,
					enum vgpu_space space, u32 address)
{
	struct vgpu_block *own = gang->warp[lane / VGPU_WARP_SIZE].block;
	struct vgpu_block *block = named_block(own, space, address);

	return block && (block == own || block->live) ? block : NULL;
}

/**
 * vgpu_shared_problem() - Tell why an aligned access to shared memory was refused
 * @gang: Who has the address.
 * @space: As in the instruction.
 * @address: With its rank.
 *
 * Return: The reason for its fault.
 */
enum vgpu_fault_reason vgpu_shared_problem(const struct vgpu_gang *gang, enum vgpu_space space,
					   u32 address)
{
	struct vgpu_block *own = gang->warp[0].block, *block = named_block(own, space, address);

	if (block == own ||
	    !(vgpu_launch_kernel(gang->sm->launch)->flags & VGPU_FUNCTION_RANKED_ADDRESSES))
		return VGPU_FAULT_ADDRESS;
	/* A GPU tells these apart from an access that leaves the SM and finds nothing. */
	if (space == VGPU_SPACE_SHARED || !gang->sm->layout.has_ranked_addresses ||
	    VGPU_ADDRESS_RANK(address) >= NR_ROUTED_RANKS)
		return VGPU_FAULT_BAD_RANK;
	return block && !block->live ? VGPU_FAULT_BLOCK_EXITED : VGPU_FAULT_REMOTE_ADDRESS;
}

/**
 * vgpu_cluster_barrier_update() - Complete the barrier if every living warp has arrived
 * @block: One of the cluster, of which a warp has just arrived or exited.
 */
void vgpu_cluster_barrier_update(struct vgpu_block *block)
{
	u32 count = block->gang->sm->layout.cluster_blocks, arrived = 0;

	for (u32 rank = 0; rank < count; rank++) {
		const struct vgpu_block *peer = vgpu_peer_block(block, rank);

		if (peer->live & ~peer->cluster_barrier.arrived)
			return;
		arrived |= peer->live;
	}
	if (!arrived)
		return;
	vgpu_notify(block->gang, cluster_release);
	for (u32 rank = 0; rank < count; rank++) {
		struct vgpu_block *peer = vgpu_peer_block(block, rank);

		vgpu_barrier_free_warps(peer, peer->cluster_barrier.waiting, 0);
		peer->cluster_barrier = (struct vgpu_cluster_barrier){};
	}
}

/**
 * vgpu_cluster_barrier_reach() - Let a warp arrive at the barrier of its cluster, or wait there
 * @gang: Its gang.
 * @warp: One whose living lanes are all parked at such an instruction.
 */
void vgpu_cluster_barrier_reach(struct vgpu_gang *gang, const struct vgpu_warp *warp)
{
	struct vgpu_block *block = warp->block;

	if (warp->barrier == VGPU_BARRIER_CLUSTER_WAIT) {
		/* As on the hardware, a warp that has not arrived has nothing to wait for. */
		if (block->cluster_barrier.arrived & BIT(warp->index))
			block->cluster_barrier.waiting |= BIT(warp->index);
		else
			vgpu_barrier_free_warps(block, BIT(warp->index), 0);
		return;
	}
	vgpu_notify(gang, cluster_arrive, warp->barrier == VGPU_BARRIER_CLUSTER_ARRIVE);
	block->cluster_barrier.arrived |= BIT(warp->index);
	vgpu_barrier_free_warps(block, BIT(warp->index), 0);
	vgpu_cluster_barrier_update(block);
}
