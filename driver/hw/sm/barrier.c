// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Block barriers. As on the hardware, they count warps: a warp arrives when all its living lanes
 * have, by whatever paths, and warps that have exited hold nobody up.
 */
#include "../observer.h"
#include "cluster.h"

/**
 * vgpu_barrier_free_warps() - Let warps go on from the barrier at which they are held
 * @block: Their block.
 * @warps: Which of its warps. They may be in several gangs.
 * @result: What bar.count gives them.
 */
void vgpu_barrier_free_warps(const struct vgpu_block *block, u32 warps, u32 result)
{
	u64 places = (u64)warps << block->first_warp;

	for (struct vgpu_gang *gang = block->gang; places; places >>= gang->width, gang++) {
		union vgpu_mask lanes = {};

		if (!(places & (BIT(gang->width) - 1)))
			continue;
		if (gang->state == VGPU_GANG_BLOCKED && gang->key != VGPU_KEY_NONE) {
			gang->state = VGPU_GANG_RUNNING;
			gang->granted = true;
			continue;
		}
		for_each_bit(i, places & (BIT(gang->width) - 1)) {
			lanes.warp[i] = U32_MAX;
			gang->warp[i].barrier_result = result;
		}
		vgpu_mask_remove(&gang->at_barrier, &lanes);
		vgpu_path_grant(gang, &lanes);
	}
}

static void release_if_complete(struct vgpu_block *block, u32 id)
{
	const struct vgpu_barrier *barrier = &block->barriers[id];
	u32 expected = barrier->nr_expected ?: hweight32(block->live);

	if (barrier->nr_arrived < expected && barrier->waiting != block->live)
		return;
	block->busy &= ~BIT(id);
	vgpu_notify(block->gang, barrier_release, id, barrier->waiting);
	vgpu_barrier_free_warps(block, barrier->waiting, barrier->nr_true);
}

/* @warps of the block arrive together, in the way that @warp describes. */
static void arrive(struct vgpu_gang *gang, struct vgpu_warp *warp, u32 warps)
{
	struct vgpu_block *block = warp->block;
	struct vgpu_barrier *barrier = &block->barriers[warp->barrier % VGPU_MAX_BARRIERS];

	vgpu_notify(gang, barrier_arrive, warp->barrier);
	if (!(block->busy & BIT(warp->barrier)))
		*barrier = (struct vgpu_barrier){};
	block->busy |= BIT(warp->barrier);
	barrier->nr_expected = warp->nr_expected;
	barrier->nr_arrived += hweight32(warps);
	barrier->nr_true += warp->nr_true;
	warp->nr_true = 0;
	if (warp->only_arrives)
		vgpu_barrier_free_warps(block, warps, 0);
	else
		barrier->waiting |= warps;
	release_if_complete(block, warp->barrier % VGPU_MAX_BARRIERS);
}

/* Lets the warpgroup of @warp go on if none of its living warps is missing. */
static void release_warpgroup(const struct vgpu_warp *warp)
{
	struct vgpu_block *block = warp->block;
	u32 first = warp->index / VGPU_WARPGROUP_WARPS * VGPU_WARPGROUP_WARPS;
	u32 warps = (BIT(VGPU_WARPGROUP_WARPS) - 1) << first & block->live;

	if (warps & ~block->at_warpgroups)
		return;
	block->at_warpgroups &= ~warps;
	vgpu_barrier_free_warps(block, warps, 0);
}

/* All living lanes of a warp are parked at a barrier. */
static void arrive_alone(struct vgpu_gang *gang, struct vgpu_warp *warp)
{
	if (warp->barrier < VGPU_MAX_BARRIERS) {
		arrive(gang, warp, BIT(warp->index));
	} else if (warp->barrier == VGPU_BARRIER_WARPGROUP) {
		warp->block->at_warpgroups |= BIT(warp->index);
		release_warpgroup(warp);
	} else {
		vgpu_cluster_barrier_reach(gang, warp);
	}
}

/* Notes how the lanes of a warp mean to wait. Faults and returns false if they cannot. */
static bool read_operands(struct vgpu_gang *gang, const struct vgpu_op *op, u32 index)
{
	u32 lanes = gang->active.warp[index], lane = index * VGPU_WARP_SIZE + __builtin_ctz(lanes);
	bool counts = op->opcode == VGPU_OP_BAR_COUNT;
	u32 id = vgpu_value_lane(vgpu_operand(gang, op, counts), lane);
	u32 threads = vgpu_value_lane(vgpu_operand(gang, op, counts + 1), lane);
	struct vgpu_warp *warp = &gang->warp[index];

	if (id >= VGPU_MAX_BARRIERS || threads > VGPU_MAX_BLOCK_THREADS) {
		vgpu_gang_fault(gang, op, lane, VGPU_FAULT_BAD_OPERAND,
				id >= VGPU_MAX_BARRIERS ? id : threads);
		return false;
	}
	warp->barrier = id % VGPU_MAX_BARRIERS;
	warp->nr_expected = DIV_ROUND_UP(threads, VGPU_WARP_SIZE);
	warp->only_arrives = op->opcode == VGPU_OP_BAR_ARRIVE;
	if (counts)
		warp->nr_true += hweight32((vgpu_predicate(gang, op, 3)->warp[index] ^ -op->mod) &
					   lanes);
	return true;
}

static bool note_warpgroup(struct vgpu_gang *gang, const struct vgpu_op *op, u32 index)
{
	struct vgpu_warp *warp = &gang->warp[index];

	warp->barrier = VGPU_BARRIER_WARPGROUP;
	if ((warp->index | (VGPU_WARPGROUP_WARPS - 1u)) < gang->sm->layout.block_warps)
		return true;
	vgpu_gang_fault(gang, op, index * VGPU_WARP_SIZE + __builtin_ctz(gang->active.warp[index]),
			VGPU_FAULT_WARPGROUP, 0);
	return false;
}

static bool note_barrier(struct vgpu_gang *gang, const struct vgpu_op *op, u32 index)
{
	switch (op->opcode) {
	case VGPU_OP_CLUSTER_ARRIVE:
		gang->warp[index].barrier = VGPU_BARRIER_CLUSTER_ARRIVE;
		return true;
	case VGPU_OP_CLUSTER_ARRIVE_RELAXED:
		gang->warp[index].barrier = VGPU_BARRIER_CLUSTER_ARRIVE_RELAXED;
		return true;
	case VGPU_OP_CLUSTER_WAIT:
		gang->warp[index].barrier = VGPU_BARRIER_CLUSTER_WAIT;
		return true;
	case VGPU_OP_BAR_WARPGROUP:
		return note_warpgroup(gang, op, index);
	default:
		return read_operands(gang, op, index);
	}
}

/**
 * vgpu_barrier_wait() - Make the current path wait at a barrier, which it may complete
 * @gang: The gang.
 * @op: The barrier instruction.
 */
void vgpu_barrier_wait(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	u32 first = __builtin_ctz(gang->warps);

	/* A whole gang arrives as one warp would, and stays on its path. */
	if (!gang->diverged && gang->sm->layout.group_blocks == 1 &&
	    vgpu_is_plain_barrier(gang, op)) {
		struct vgpu_warp *warp = &gang->warp[first];

		warp->barrier = *(const u32 *)vgpu_operand(gang, op, 0)->rows % VGPU_MAX_BARRIERS;
		warp->nr_expected = 0;
		warp->only_arrives = false;
		gang->state = VGPU_GANG_BLOCKED;
		arrive(gang, warp, (u32)gang->warps << gang->warp[0].index);
		return;
	}
	for_each_bit(i, gang->warps)
		if (!note_barrier(gang, op, i))
			return;
	vgpu_path_park(gang, &gang->active, gang->key, VGPU_PATH_AT_BARRIER);
	vgpu_mask_add(&gang->at_barrier, &gang->active);
	gang->key = VGPU_KEY_NONE;
	for_each_bit(i, gang->warps)
		if (gang->at_barrier.warp[i] == gang->alive.warp[i])
			arrive_alone(gang, &gang->warp[i]);
}

/**
 * vgpu_barrier_lanes_exited() - Complete the barriers that only waited for lanes that have ended
 * @gang: The gang.
 * @lanes: The lanes, which are no longer alive.
 */
void vgpu_barrier_lanes_exited(struct vgpu_gang *gang, const union vgpu_mask *lanes)
{
	u32 settled = 0;

	for (u32 i = 0; i < VGPU_GANG_WARPS; i++)
		settled |= (u32)((lanes->warp[i] != 0) &
				 (gang->at_barrier.warp[i] == gang->alive.warp[i]))
			   << i;
	for_each_bit(i, settled) {
		struct vgpu_warp *warp = &gang->warp[i];

		if (gang->alive.warp[i]) {
			arrive_alone(gang, warp);
			continue;
		}
		warp->block->live &= ~BIT(warp->index);
		for_each_bit(id, warp->block->busy)
			release_if_complete(warp->block, id);
		if (warp->block->at_warpgroups)
			release_warpgroup(warp);
		if (warp->block->cluster_barrier.arrived || gang->sm->layout.cluster_blocks > 1)
			vgpu_cluster_barrier_update(warp->block);
	}
}
