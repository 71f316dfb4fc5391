// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Barriers in shared memory. One thread of the host runs a whole cluster, so they need no atomics.
 * A test that would fail is what lets the operations that signal its barrier take effect.
 */
#include "queue.h"

#define FIELD(state, NAME, MASK) \
	((u32)((state) >> VGPU_MBARRIER_##NAME##_SHIFT) & VGPU_MBARRIER_##MASK##_MASK)
#define PLACED(value, NAME, MASK) \
	((u64)((value) & VGPU_MBARRIER_##MASK##_MASK) << VGPU_MBARRIER_##NAME##_SHIFT)

#define SCANS_PER_COST 4

/* What an instruction or an operation does to a barrier. Each number may be negative. */
struct change {
	u32 arrivals;
	u32 dropped;
	u32 bytes_done;
};

static u32 phase_of(u64 state)
{
	return state >> VGPU_MBARRIER_PHASE_SHIFT;
}

/* Returns false if there are more arrivals than the phase needs. */
static bool apply(struct vgpu_gang *gang, u64 *barrier, u32 address, struct change change)
{
	u32 needed = -FIELD(*barrier, PENDING, COUNT) & VGPU_MBARRIER_COUNT_MASK;
	u32 expected = FIELD(*barrier, EXPECTED, COUNT) + change.dropped;
	u32 bytes = (FIELD(*barrier, BYTES, BYTES) + change.bytes_done) & VGPU_MBARRIER_BYTES_MASK;
	u32 pending = change.arrivals - needed;
	u64 phase = phase_of(*barrier);

	if ((s32)pending > 0)
		return false;
	if (!pending && !bytes) {
		pending = expected;
		phase = !phase;
		/* Threads that take turns through barriers are not just polling. */
		gang->sm->idle_turns = 0;
		vgpu_notify(gang, mbarrier, VGPU_MBARRIER_PHASE_ENDS, address, 0);
	}
	*barrier = phase << VGPU_MBARRIER_PHASE_SHIFT | PLACED(pending, PENDING, COUNT) |
		   PLACED(bytes, BYTES, BYTES) | PLACED(expected, EXPECTED, COUNT);
	return true;
}

/**
 * vgpu_mbarrier_signal() - Tell its barrier that an operation has taken effect
 * @gang: The running one.
 * @block: Whose queue has the operation.
 * @pending: The operation, whose barrier was checked when it started.
 * @arrivals: How often it arrives.
 * @bytes: What it has written.
 *
 * Return: False after a fault.
 */
bool vgpu_mbarrier_signal(struct vgpu_gang *gang, struct vgpu_block *block,
			  const struct vgpu_pending *pending, u32 arrivals, u32 bytes)
{
	u64 *barrier = (u64 *)vgpu_block_bytes(block, pending->barrier, sizeof(u64));
	u32 address = vgpu_block_address(block, pending->barrier);

	vgpu_notify(gang, mbarrier, VGPU_MBARRIER_SIGNALLED, address, 0);
	/* The lanes of one instruction may arrive for more than one phase. */
	for (u32 i = 0; i < max(arrivals, 1u); i++) {
		if (!apply(gang, barrier, address, (struct change){ !!arrivals, 0, bytes })) {
			vgpu_gang_fault(pending->gang, pending->op, vgpu_pending_lane(pending),
					VGPU_FAULT_MBARRIER, address);
			return false;
		}
	}
	return true;
}

/* The barrier that a lane names. The next lane of its warp nearly always names the same. */
struct named {
	u32 address;
	struct vgpu_block *block;
	u64 *barrier;
};

/* Operand 1 is the address. Returns false after a fault. */
static bool find_barrier(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane,
			 enum vgpu_access access, struct named *named)
{
	u32 address = vgpu_lane_operand(gang, op, 1, lane);

	if (named->block && address == named->address)
		return true;
	named->address = address;
	named->block = vgpu_async_find_block(gang, op, lane, access, address, sizeof(u64),
					     sizeof(u64));
	if (!named->block)
		return false;
	named->barrier = (u64 *)vgpu_block_bytes(named->block, VGPU_ADDRESS_OFFSET(address),
						 sizeof(u64));
	return true;
}

void vgpu_mbarrier_arrive(struct vgpu_gang *gang, const struct vgpu_op *op, u64 *states)
{
	for_each_bit(warp, gang->warps) {
		struct named named = {};

		for_each_bit(bit, gang->active.warp[warp]) {
			u32 lane = warp * VGPU_WARP_SIZE + bit;
			u32 arrivals = vgpu_lane_operand(gang, op, 2, lane);
			struct change change = { arrivals, op->mod & VGPU_WAIT_DROP ? arrivals : 0,
						 -vgpu_lane_operand(gang, op, 3, lane) };

			if (!find_barrier(gang, op, lane, VGPU_ACCESS_ATOMIC, &named))
				return;
			states[lane] = *named.barrier;
			vgpu_notify(gang, mbarrier, VGPU_MBARRIER_ARRIVES, named.address, BIT(bit));
			if (!apply(gang, named.barrier, named.address, change)) {
				vgpu_gang_fault(gang, op, lane, VGPU_FAULT_MBARRIER, named.address);
				return;
			}
		}
	}
}

/* Finds the oldest operation that signals the barrier, or else returns the number of all. */
static u32 find_signal(struct vgpu_async_queue *queue, u32 offset)
{
	u32 place = 0;

	while (place < queue->count &&
	       (vgpu_pending_at(queue, place)->wait != VGPU_ASYNC_BY_BARRIER ||
		vgpu_pending_at(queue, place)->barrier != offset))
		place++;
	return place;
}

/* Adds to @scanned, and not to the run's cost, so that lanes which wait in vain starve no others. */
static bool has_ended(struct vgpu_gang *gang, const struct named *named, u32 parity, u32 *scanned)
{
	struct vgpu_async_queue *queue = named->block->async;

	while (phase_of(*named->barrier) == parity) {
		u32 place = queue ? find_signal(queue, VGPU_ADDRESS_OFFSET(named->address)) : 0;

		*scanned += place;
		if (!queue || place == queue->count) {
			gang->spin = VGPU_SPIN_LIMIT;
			return false;
		}
		if (!vgpu_async_may_work(gang) ||
		    !vgpu_async_advance(gang, named->block, place, U32_MAX))
			return false;
	}
	return true;
}

/* Those of @lanes in which operand @n is as in the lowest. */
static u32 lanes_like_first(const struct vgpu_gang *gang, const struct vgpu_op *op, int n, u32 warp,
			    u32 lanes)
{
	u32 first = warp * VGPU_WARP_SIZE, same = 0;
	u64 value = vgpu_lane_operand(gang, op, n, first + __builtin_ctz(lanes));

	if (vgpu_operand(gang, op, n)->form.shape == VGPU_UNIFORM)
		return lanes;
	for_each_bit(lane, lanes)
		same |= (u32)(vgpu_lane_operand(gang, op, n, first + lane) == value) << lane;
	return same;
}

void vgpu_mbarrier_test(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	union vgpu_mask passed = {};
	u32 scanned = 0;

	for_each_bit(warp, gang->warps) {
		struct named named = {};

		for (u32 left = gang->active.warp[warp], lanes; left; left &= ~lanes) {
			u32 lane = warp * VGPU_WARP_SIZE + __builtin_ctz(left);
			u32 parity = vgpu_lane_operand(gang, op, 2, lane) & 1;

			lanes = lanes_like_first(gang, op, 2, warp,
						 lanes_like_first(gang, op, 1, warp, left));
			if (gang->state == VGPU_GANG_FAULTED ||
			    !find_barrier(gang, op, lane, VGPU_ACCESS_READ, &named))
				return;
			scanned += SCANS_PER_COST;
			if (!has_ended(gang, &named, parity, &scanned))
				continue;
			passed.warp[warp] |= lanes;
			vgpu_notify(gang, mbarrier, VGPU_MBARRIER_PASSES, named.address, lanes);
		}
	}
	gang->extra_cost += scanned / SCANS_PER_COST;
	*vgpu_predicate(gang, op, 0) = passed;
}

void vgpu_async_arrive(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	union vgpu_mask started = {};

	for_each_bit(warp, gang->warps) {
		struct vgpu_block *own = gang->warp[warp].block;
		struct named named = {};

		for (u32 left = gang->active.warp[warp], lanes; left; left &= ~lanes) {
			u32 lane = warp * VGPU_WARP_SIZE + __builtin_ctz(left);
			struct vgpu_pending *pending;

			if (!vgpu_async_may_work(gang) ||
			    !find_barrier(gang, op, lane, VGPU_ACCESS_ATOMIC, &named))
				break;
			/* The copies that it follows are in the queue of its own block. */
			if (named.block != own) {
				vgpu_gang_fault(gang, op, lane, VGPU_FAULT_BAD_OPERAND,
						named.address);
				break;
			}
			if (!vgpu_async_make_room(gang, own))
				break;
			lanes = lanes_like_first(gang, op, 1, warp, left);
			pending = vgpu_async_push(gang, op, own, warp, lanes);
			pending->wait = VGPU_ASYNC_BY_BARRIER;
			pending->barrier = VGPU_ADDRESS_OFFSET(named.address);
			vgpu_async_started(own, pending);
			started.warp[warp] |= lanes;
			gang->extra_cost++;
		}
	}
	*vgpu_predicate(gang, op, 0) = started;
}
