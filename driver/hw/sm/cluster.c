// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The shared memory of a cluster's blocks, and their barrier. */
#include "../observer.h"
#include "cluster.h"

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
 * vgpu_shared_place() - Check a range of shared memory, for code that takes one lane at a time
 * @gang: Who has the address.
 * @lane: Within the gang.
 * @space: As for vgpu_addressed_block().
 * @address: With its rank. It need not be aligned.
 * @size: Bytes of the range.
 *
 * Return: Its first byte, which stays valid until the cluster ends; or NULL, and then
 * vgpu_gang_access_fault() knows why.
 */
u8 *vgpu_shared_place(const struct vgpu_gang *gang, u32 lane, enum vgpu_space space, u32 address,
		      u32 size)
{
	const struct vgpu_block *block = vgpu_addressed_block(gang, lane, space, address);
	unsigned long offset = VGPU_ADDRESS_OFFSET(address);
	unsigned long fits = array_index_mask_nospec(offset + size,
						     gang->sm->layout.block_shared + 1ul);

	return block ? (u8 *)((unsigned long)(vgpu_block_shared(block) + offset) & fits) : NULL;
}

/**
 * vgpu_names_exited_block() - Tell whether an access was refused because its block is gone
 * @gang: Who has the address.
 * @space: As in the instruction.
 * @address: Of shared memory, with its rank.
 *
 * Return: Whether it was.
 */
bool vgpu_names_exited_block(const struct vgpu_gang *gang, enum vgpu_space space, u32 address)
{
	struct vgpu_block *own = gang->warp[0].block, *block = named_block(own, space, address);

	return block && block != own && !block->live;
}

static void let_pass(struct vgpu_block *block)
{
	u32 warps = block->cluster_barrier.waiting & block->cluster_barrier.may_pass;

	block->cluster_barrier.waiting &= ~warps;
	block->cluster_barrier.may_pass &= ~warps;
	vgpu_barrier_free_warps(block, warps, 0);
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

		peer->cluster_barrier.may_pass |= peer->cluster_barrier.arrived;
		peer->cluster_barrier.arrived = 0;
		let_pass(peer);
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
		block->cluster_barrier.waiting |= BIT(warp->index);
		let_pass(block);
		return;
	}
	vgpu_notify(gang, cluster_arrive, warp->barrier == VGPU_BARRIER_CLUSTER_ARRIVE);
	block->cluster_barrier.arrived |= BIT(warp->index);
	block->cluster_barrier.may_pass &= ~BIT(warp->index);
	vgpu_barrier_free_warps(block, BIT(warp->index), 0);
	vgpu_cluster_barrier_update(block);
}
