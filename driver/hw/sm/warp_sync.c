// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Instructions that take a mask of lanes, when those lanes are on different paths. Each lane leaves
 * its operands in the rendezvous and is parked. The last to come works out everybody's result,
 * and each path collects its own when it runs again.
 */
#include "../observer.h"
#include "../opcodes.h"
#include "slots.h"

#define KIND(opcode, mod) ((u32)(opcode) << 16 | (mod))

static const struct vgpu_value *members_of(const struct vgpu_gang *gang, const struct vgpu_op *op)
{
	switch (op->opcode) {
	case VGPU_OP_WARP_SYNC:
		return vgpu_operand(gang, op, 0);
	case VGPU_OP_SHFL:
		return vgpu_operand(gang, op, 5);
	default:
		return vgpu_operand(gang, op, 2);
	}
}

/**
 * vgpu_warp_sync_complete() - Tell whether a path need not wait
 * @gang: The gang.
 * @op: An instruction with a mask, which the current path has reached.
 *
 * Return: Whether all the lanes that it would wait for are its own.
 */
bool vgpu_warp_sync_complete(const struct vgpu_gang *gang, const struct vgpu_op *op)
{
	const struct vgpu_value *members = members_of(gang, op);

	for_each_bit(warp, gang->warps) {
		u32 lanes = gang->active.warp[warp], absent = gang->alive.warp[warp] & ~lanes;

		if (members->form.shape == VGPU_UNIFORM)
			lanes &= -lanes;
		for_each_bit(lane, absent ? lanes : 0)
			if (vgpu_value_lane(members, warp * VGPU_WARP_SIZE + lane) & absent)
				return false;
	}
	return true;
}

static void deposit(struct vgpu_gang *gang, const struct vgpu_op *op, u32 warp)
{
	const struct vgpu_value *members = members_of(gang, op);
	struct vgpu_rendezvous *place = gang->rendezvous;

	for_each_bit(bit, gang->active.warp[warp]) {
		u32 lane = warp * VGPU_WARP_SIZE + bit;

		place->members[lane] = vgpu_value_lane(members, lane);
		place->kind[lane] = KIND(op->opcode, op->opcode == VGPU_OP_BALLOT ? 0 : op->mod);
		if (op->opcode == VGPU_OP_BALLOT) {
			place->value[lane] = (vgpu_predicate(gang, op, 1)->warp[warp] >> bit & 1) ^
					     op->mod;
		} else if (op->opcode == VGPU_OP_SHFL) {
			place->value[lane] = vgpu_value_lane(vgpu_operand(gang, op, 2), lane);
			place->select[lane] = vgpu_value_lane(vgpu_operand(gang, op, 3), lane);
			place->clamp[lane] = vgpu_value_lane(vgpu_operand(gang, op, 4), lane);
		} else if (op->opcode != VGPU_OP_WARP_SYNC) {
			place->value[lane] = vgpu_value_lane(vgpu_operand(gang, op, 1), lane);
		}
	}
}

static u32 lanes_holding(const u64 *values, u32 lanes, u64 value)
{
	u32 found = 0;

	for_each_bit(lane, lanes)
		found |= (u32)(values[lane] == value) << lane;
	return found;
}

/* The lane that a shuffle reads. Out of range that is @lane itself, and @valid is cleared. */
static u32 shfl_source(u32 mode, u32 lane, u32 select, u32 clamp, bool *valid)
{
	u32 segment = clamp >> 8 & 31, first = lane & segment;
	int limit = first | (clamp & 31 & ~segment), source;

	select &= 31;
	if (mode == VGPU_SHFL_UP)
		source = (int)lane - (int)select;
	else if (mode == VGPU_SHFL_DOWN)
		source = lane + select;
	else if (mode == VGPU_SHFL_BFLY)
		source = lane ^ select;
	else
		source = first | (select & ~segment);
	*valid = mode == VGPU_SHFL_UP ? source >= limit : source <= limit;
	return (*valid ? source : (int)lane) & 31;
}

static u32 value_if_present(const u64 *values, u32 lanes, u32 lane)
{
	return lanes & BIT(lane) ? values[lane] : 0;
}

static u32 reduce(enum vgpu_atomic_op op, const u64 *values, u32 lanes)
{
	u32 total = lanes ? values[__builtin_ctz(lanes)] : 0;

	for_each_bit(lane, lanes & (lanes - 1))
		total = vgpu_combine(op, 32, total, values[lane]);
	return total;
}

/* Works out the results of @lanes, which are of one kind and have met. */
static void compute(struct vgpu_rendezvous *place, u32 warp, u32 lanes)
{
	const u32 base = warp * VGPU_WARP_SIZE, kind = place->kind[base + __builtin_ctz(lanes)];
	const u32 opcode = kind >> 16, mod = (u16)kind;
	const u64 *values = &place->value[base];
	u32 result = 0, peers = 0;

	for_each_bit(bit, lanes) {
		u32 lane = base + bit, previous = peers;
		bool valid = true;

		peers = place->members[lane] & lanes;
		if (opcode == VGPU_OP_SHFL)
			result = value_if_present(values, lanes,
						  shfl_source(mod, bit, place->select[lane],
							      place->clamp[lane], &valid));
		else if (opcode == VGPU_OP_MATCH_B32 || opcode == VGPU_OP_MATCH_B64)
			result = lanes_holding(values, peers, values[bit]);
		else if (opcode == VGPU_OP_BALLOT && peers != previous)
			result = lanes_holding(values, peers, 1);
		else if (opcode == VGPU_OP_REDUX && peers != previous)
			result = reduce(mod, values, peers);
		place->result[lane] = result;
		place->result_predicate.warp[warp] &= ~BIT(bit);
		place->result_predicate.warp[warp] |= (u32)valid << bit;
	}
}

/**
 * vgpu_warp_sync_compute() - Leave the results of a path that waits for nobody in the rendezvous
 * @gang: The gang.
 * @op: An instruction with a mask, which the current path has reached.
 */
void vgpu_warp_sync_compute(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	for_each_bit(warp, gang->warps) {
		deposit(gang, op, warp);
		compute(gang->rendezvous, warp, gang->active.warp[warp]);
	}
}

static void meet(struct vgpu_gang *gang, u32 warp, u32 lanes)
{
	union vgpu_mask mask = {};

	vgpu_notify(gang, warp_sync, lanes);
	compute(gang->rendezvous, warp, lanes);
	mask.warp[warp] = lanes;
	gang->at_warp_sync.warp[warp] &= ~lanes;
	vgpu_path_grant(gang, &mask);
}

/*
 * Lanes wait for each other if they have the same kind and mask. Those of @together came by one
 * instruction, and do not wait for each other even if their masks disagree.
 */
static void resolve(struct vgpu_gang *gang, u32 warp, u32 together)
{
	const u32 *members = &gang->rendezvous->members[warp * VGPU_WARP_SIZE];
	const u32 *kinds = &gang->rendezvous->kind[warp * VGPU_WARP_SIZE];

	for (u32 left = gang->at_warp_sync.warp[warp]; left;) {
		u32 first = __builtin_ctz(left), party = 0;

		for_each_bit(lane, left)
			party |= (u32)(members[lane] == members[first] &&
				       kinds[lane] == kinds[first])
				 << lane;
		left &= ~party;
		if (!(members[first] & gang->alive.warp[warp] & ~party &
		      ~(party & together ? together : 0)))
			meet(gang, warp, party);
	}
}

/**
 * vgpu_warp_sync_wait() - Park the current path until the lanes of its masks have come
 * @gang: The gang.
 * @op: An instruction with a mask, which the current path has reached.
 */
void vgpu_warp_sync_wait(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	vgpu_path_park(gang, &gang->active, gang->key, VGPU_PATH_AT_WARP_SYNC);
	vgpu_mask_add(&gang->at_warp_sync, &gang->active);
	gang->key = VGPU_KEY_NONE;
	for_each_bit(warp, gang->warps) {
		deposit(gang, op, warp);
		resolve(gang, warp, gang->active.warp[warp]);
	}
}

/**
 * vgpu_warp_sync_lanes_exited() - Let lanes meet that only waited for some that have ended
 * @gang: The gang.
 */
void vgpu_warp_sync_lanes_exited(struct vgpu_gang *gang)
{
	for (u32 warp = 0; warp < VGPU_GANG_WARPS; warp++)
		resolve(gang, warp, 0);
}
