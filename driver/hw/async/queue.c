// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The queue, and groups. An operation takes effect as late as it can, so that a program which does
 * not wait for it finds the old data: at the wait that covers it, or when its queue is full.
 */
#include "queue.h"

#define PENDING_PER_WARP 32
#define MIN_PENDING 64

/* A program may also wait by watching the target, which ends on a GPU. */
#define IDLE_LIMIT 256

#define SCANS_PER_COST 2
#define COPIES_COST 16

static u32 capacity_for(u32 warps)
{
	return clamp_t(u32, warps * PENDING_PER_WARP, MIN_PENDING, VGPU_MAX_PENDING);
}

size_t vgpu_async_queue_size(const struct vgpu_launch *launch, u32 warps)
{
	if (!launch->program->has_async)
		return 0;
	return ALIGN(sizeof(struct vgpu_async_queue) +
			     capacity_for(warps) * sizeof(struct vgpu_pending),
		     VGPU_SM_ALIGN);
}

void vgpu_async_queue_init(struct vgpu_async_queue *queue, u32 warps)
{
	queue->capacity = capacity_for(warps);
	queue->count = 0;
	queue->nr_built = 0;
	queue->idle = 0;
}

/**
 * vgpu_async_make_room() - Make sure that a block's queue can take another operation
 * @gang: The running one.
 * @block: Of its cluster.
 *
 * Return: False after a fault, and if the oldest operation needs more work than this run may do.
 */
bool vgpu_async_make_room(struct vgpu_gang *gang, struct vgpu_block *block)
{
	return block->async->count < block->async->capacity - 1 ||
	       vgpu_async_advance(gang, block, 0, U32_MAX);
}

/**
 * vgpu_async_push() - Add an operation to a queue
 * @gang: The running one, which starts it.
 * @op: The instruction, or a copy of it.
 * @block: One whose queue has room, or at least its spare entry.
 * @warp: Within @gang.
 * @lanes: Of that warp.
 *
 * Return: The entry, for the caller to complete and to give to vgpu_async_started().
 */
struct vgpu_pending *vgpu_async_push(struct vgpu_gang *gang, const struct vgpu_op *op,
				     struct vgpu_block *block, u32 warp, u32 lanes)
{
	struct vgpu_async_queue *queue = block->async;
	struct vgpu_pending *pending;

	if (queue->count == queue->nr_built)
		queue->order[queue->nr_built++] = queue->count;
	pending = vgpu_pending_at(queue, queue->count++);
	memset(pending, 0, offsetof(struct vgpu_pending, copies));
	pending->op = &gang->program->ops[op->pc];
	pending->gang = gang;
	pending->warp = warp;
	pending->lanes = lanes;
	return pending;
}

void vgpu_async_started(struct vgpu_block *block, const struct vgpu_pending *pending)
{
	block->async->idle = 0;
	if (vgpu_observers(pending->gang->sm->launch))
		vgpu_announce_async(block, pending);
}

static void take_out(struct vgpu_async_queue *queue, u32 place)
{
	u8 index = queue->order[place];

	memmove(&queue->order[place], &queue->order[place + 1], --queue->count - place);
	queue->order[queue->count] = index;
	queue->idle = 0;
}

/* An arrival comes after the copies that its lanes started before it. Keeps @place up to date. */
static bool finish_earlier_copies(struct vgpu_gang *gang, struct vgpu_async_queue *queue,
				  u32 *place)
{
	const struct vgpu_pending *arrival = vgpu_pending_at(queue, *place);

	gang->extra_cost += *place / SCANS_PER_COST;
	for (u32 i = *place; i--;) {
		struct vgpu_pending *earlier = vgpu_pending_at(queue, i);
		u32 lanes = earlier->lanes & arrival->lanes;

		if (earlier->wait != VGPU_ASYNC_BY_GROUP || earlier->gang != arrival->gang ||
		    earlier->warp != arrival->warp || !lanes)
			continue;
		if (!vgpu_async_may_work(gang) || !vgpu_copies_finish(earlier, lanes))
			return false;
		gang->extra_cost += COPIES_COST;
		earlier->lanes &= ~lanes;
		if (!earlier->lanes) {
			take_out(queue, i);
			--*place;
		}
	}
	return true;
}

static bool take_effect(struct vgpu_gang *gang, struct vgpu_block *block, u32 *place, u32 lanes)
{
	struct vgpu_pending *pending = vgpu_pending_at(block->async, *place);

	if (pending->wait == VGPU_ASYNC_BY_GROUP) {
		gang->extra_cost += COPIES_COST;
		return vgpu_copies_finish(pending, lanes);
	}
	if (pending->op->opcode == VGPU_OP_ASYNC_ARRIVE)
		return finish_earlier_copies(gang, block->async, place) &&
		       vgpu_mbarrier_signal(gang, block, pending, hweight32(lanes), 0);
	return vgpu_transfer_advance(gang, block, pending) &&
	       (pending->wait != VGPU_ASYNC_BY_BARRIER ||
		vgpu_mbarrier_signal(gang, block, pending, 0, pending->transfer.size));
}

/**
 * vgpu_async_advance() - Let an operation take effect, as far as this run may work on it
 * @gang: The running one.
 * @block: Whose queue has it.
 * @place: How many older ones that has. It leaves the queue once it has no lanes.
 * @lanes: Those for which it is wanted; all, unless it is an async.copy.
 *
 * Return: Whether it is done for those; false after a fault.
 */
bool vgpu_async_advance(struct vgpu_gang *gang, struct vgpu_block *block, u32 place, u32 lanes)
{
	struct vgpu_pending *pending = vgpu_pending_at(block->async, place);

	if (!take_effect(gang, block, &place, lanes & pending->lanes)) {
		/* A fault names the thread that started it, but must stop the one that is running. */
		if (gang->sm->fault.reason) {
			gang->state = VGPU_GANG_FAULTED;
			gang->stop = 0;
		}
		return false;
	}
	pending->lanes &= ~lanes;
	if (!pending->lanes)
		take_out(block->async, place);
	return true;
}

/* Goes through the blocks that have active lanes. A block's warps are neighbours. */
static struct vgpu_block *next_block(const struct vgpu_gang *gang, u32 *warps)
{
	struct vgpu_block *block = *warps ? gang->warp[__builtin_ctz(*warps)].block : NULL;

	while (*warps && gang->warp[__builtin_ctz(*warps)].block == block)
		*warps &= *warps - 1;
	return block;
}

static enum vgpu_async_wait groups_of(const struct vgpu_op *op)
{
	return op->mod & VGPU_WAIT_BULK ? VGPU_ASYNC_BY_BULK_GROUP : VGPU_ASYNC_BY_GROUP;
}

/* The active lanes that have this operation in a group. */
static u32 own_lanes(const struct vgpu_gang *gang, const struct vgpu_pending *pending)
{
	if (pending->gang != gang || pending->wait == VGPU_ASYNC_BY_BARRIER)
		return 0;
	return pending->lanes & gang->active.warp[pending->warp];
}

void vgpu_async_commit(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	struct vgpu_block *block;

	for (u32 warps = gang->warps; (block = next_block(gang, &warps));) {
		gang->extra_cost += block->async->count;
		for (u32 i = 0; i < block->async->count; i++) {
			struct vgpu_pending *pending = vgpu_pending_at(block->async, i);
			u32 lanes = pending->wait == groups_of(op) ? own_lanes(gang, pending) : 0;

			for (u32 age = 0; lanes && age <= VGPU_MAX_GROUP_AGE; age++) {
				u32 were_older = pending->older[age] & lanes;

				pending->older[age] |= lanes;
				lanes = were_older;
			}
		}
	}
}

/* Without @op, it finishes all that the active lanes have in groups, committed or not. */
static bool finish_groups(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	u32 age = op ? vgpu_lane_operand(gang, op, 1, vgpu_mask_first(&gang->active)) : 0;
	struct vgpu_block *block;

	age = array_index_nospec(min_t(u32, age, VGPU_MAX_GROUP_AGE), VGPU_MAX_GROUP_AGE + 1);
	for (u32 warps = gang->warps; (block = next_block(gang, &warps));) {
		gang->extra_cost += block->async->count / SCANS_PER_COST;
		for (u32 i = 0; i < block->async->count;) {
			const struct vgpu_pending *pending = vgpu_pending_at(block->async, i);
			u32 lanes = own_lanes(gang, pending);

			if (op)
				lanes &= pending->wait == groups_of(op) ? pending->older[age] : 0;
			if (lanes && !(vgpu_async_may_work(gang) &&
				       vgpu_async_advance(gang, block, i, lanes)))
				return false;
			i += pending->lanes != 0;
		}
	}
	return true;
}

void vgpu_async_wait(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	u32 answer = finish_groups(gang, op) ? VGPU_PREDICATE_TRUE : VGPU_PREDICATE_FALSE;

	*vgpu_predicate(gang, op, 0) = *vgpu_fixed_predicate(gang, answer);
}

bool vgpu_async_settle(struct vgpu_gang *gang)
{
	return finish_groups(gang, NULL);
}

void vgpu_async_idle(struct vgpu_gang *gang)
{
	struct vgpu_block *block;

	for (u32 warps = gang->warps; (block = next_block(gang, &warps));)
		if (block->async->count && ++block->async->idle >= IDLE_LIMIT &&
		    vgpu_async_may_work(gang))
			vgpu_async_advance(gang, block, 0, U32_MAX);
}
