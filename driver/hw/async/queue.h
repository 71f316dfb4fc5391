/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The operations that have started and not yet taken effect. Each is in the queue of the block
 * whose shared memory it writes, or else of the block that started it. It holds only addresses of
 * the program's, since mappings may change before it takes effect, and those are checked then.
 */
#ifndef VGPU_HW_ASYNC_QUEUE_H
#define VGPU_HW_ASYNC_QUEUE_H

#include "../async.h"
#include "../observer.h"
#include "../sm/cluster.h"
#include "vgpu_async.h"

/* A wait that leaves more groups pending than this leaves only so many. */
#define VGPU_MAX_GROUP_AGE 15

/* An instruction stops working once its run has cost this much more than was foreseen. */
#define VGPU_ASYNC_WORK_LIMIT 1024

/**
 * struct vgpu_copies - What the lanes of a warp copy from global to shared memory
 * @source: Before the instruction's offset is added.
 * @target: In the block's own shared memory.
 * @size: The bytes to read. The rest of the target becomes zero.
 */
struct vgpu_copies {
	u64 source[VGPU_WARP_SIZE];
	u32 target[VGPU_WARP_SIZE];
	u32 size[VGPU_WARP_SIZE];
};

/**
 * struct vgpu_tile - The part of a tensor that a transfer moves, as rows of equal length
 * @map: A copy, which has been checked.
 * @at: The coordinates of the instruction.
 * @offsets: Those of an im2col load.
 * @count: The places that are taken along each axis.
 * @unit: Bytes of one place along axis 0.
 * @last: The highest of those places that is inside the tensor, for this transfer.
 * @row_size: Bytes of a row.
 * @row_pitch: Bytes from one row to the next in shared memory.
 */
struct vgpu_tile {
	struct vgpu_tensor_map map;
	s32 at[VGPU_TENSOR_MAX_RANK];
	u16 offsets[VGPU_TENSOR_MAX_RANK - 2];
	u32 count[VGPU_TENSOR_MAX_RANK];
	u32 unit;
	u32 last;
	u32 row_size;
	u32 row_pitch;
};

/**
 * struct vgpu_transfer - What one lane moves between the queue's block and somewhere else
 * @near: An offset into the shared memory of the queue's block.
 * @size: Its bytes.
 * @done: Those that have been moved.
 * @element: An &enum vgpu_element.
 * @far: A global address, or an offset into the shared memory of the block that started it.
 * @value: Instead, what an async.store writes.
 * @tile: Instead, a part of a tensor.
 */
struct vgpu_transfer {
	u32 near;
	u32 size;
	u32 done;
	u32 element;
	union {
		u64 far;
		u64 value[2];
		struct vgpu_tile tile;
	};
};

/**
 * struct vgpu_pending - An instruction that some lanes of a warp have started
 * @op: The plain operation.
 * @gang: Who started it. That stays in place for as long as its cluster is resident.
 * @warp: Within @gang.
 * @lanes: Those for which it has yet to take effect.
 * @wait: An &enum vgpu_async_wait.
 * @barrier: For VGPU_ASYNC_BY_BARRIER: the offset of an mbarrier in the queue's block.
 * @older: For a group: the lanes that have committed more than n groups since.
 * @copies: Of an async.copy.
 * @transfer: Of any other but async.arrive.
 */
struct vgpu_pending {
	const struct vgpu_op *op;
	struct vgpu_gang *gang;
	u32 warp;
	u32 lanes;
	u32 wait;
	u32 barrier;
	u32 older[VGPU_MAX_GROUP_AGE + 1];
	union {
		struct vgpu_copies copies;
		struct vgpu_transfer transfer;
	};
};

#define VGPU_MAX_PENDING 256

/**
 * struct vgpu_async_queue - The pending operations of a block
 * @capacity: Of @entries. The last is spare, for a copy that cannot wait for room.
 * @count: Those in use.
 * @nr_built: Of @order, which grows as it is needed.
 * @idle: Yields in the block since an operation last started or ended.
 * @order: Indices of @entries: first those in use, from the oldest, and then free ones.
 * @entries: In no order.
 */
struct vgpu_async_queue {
	u32 capacity;
	u32 count;
	u32 nr_built;
	u32 idle;
	u8 order[VGPU_MAX_PENDING];
	struct vgpu_pending entries[];
};

/**
 * struct vgpu_piece - Bytes of a transfer that are neighbours at both ends, but for swizzling
 * @near: The offset in shared memory, before swizzling.
 * @size: How many.
 * @far: As in &struct vgpu_transfer; for an async.store, an offset into the value.
 * @is_outside: They lie outside the tensor, so @far means nothing.
 */
struct vgpu_piece {
	u32 near;
	u32 size;
	u64 far;
	bool is_outside;
};

static inline struct vgpu_pending *vgpu_pending_at(struct vgpu_async_queue *queue, u32 place)
{
	return &queue->entries[queue->order[place]];
}

/* The lowest of its lanes, within its gang. */
static inline u32 vgpu_pending_lane(const struct vgpu_pending *pending)
{
	return pending->warp * VGPU_WARP_SIZE + __builtin_ctz(pending->lanes);
}

static inline bool vgpu_is_tensor_transfer(const struct vgpu_op *op)
{
	return op->opcode == VGPU_OP_TENSOR_LOAD || op->opcode == VGPU_OP_TENSOR_STORE;
}

/* Where a byte of a transfer really is in shared memory. */
static inline u32 vgpu_swizzled(u32 near, u32 swizzle)
{
	return near ^ (near >> 3 & (BIT(swizzle) - 1) << 4);
}

static inline u32 vgpu_pending_swizzle(const struct vgpu_pending *pending)
{
	return vgpu_is_tensor_transfer(pending->op) ? pending->transfer.tile.map.swizzle : 0;
}

static inline bool vgpu_async_may_work(const struct vgpu_gang *gang)
{
	return gang->extra_cost < VGPU_ASYNC_WORK_LIMIT && gang->state != VGPU_GANG_FAULTED;
}

static inline u64 vgpu_lane_operand(const struct vgpu_gang *gang, const struct vgpu_op *op, int n,
				    u32 lane)
{
	return vgpu_value_lane(vgpu_operand(gang, op, n), lane);
}

/* Gives @size bytes of a block's shared memory, or NULL if they are not all there. */
static inline u8 *vgpu_block_bytes(const struct vgpu_block *block, u32 offset, u32 size)
{
	u64 end = (u64)offset + size;
	unsigned long fits = array_index_mask_nospec(end,
						     block->gang->sm->layout.block_shared + 1ul);

	return (u8 *)((unsigned long)(vgpu_block_shared(block) + offset) & fits);
}

/* An address that names the block by its rank, for a fault or an observer. */
static inline u32 vgpu_block_address(const struct vgpu_block *block, u32 offset)
{
	return VGPU_CLUSTER_ADDRESS(block->gang->sm->layout.has_ranked_addresses ? block->rank : 0,
				    offset);
}

/* queue.c. @gang is always the one that is running, which pays for the work and takes any fault. */
bool vgpu_async_make_room(struct vgpu_gang *gang, struct vgpu_block *block);
struct vgpu_pending *vgpu_async_push(struct vgpu_gang *gang, const struct vgpu_op *op,
				     struct vgpu_block *block, u32 warp, u32 lanes);
void vgpu_async_started(struct vgpu_block *block, const struct vgpu_pending *pending);
bool vgpu_async_advance(struct vgpu_gang *gang, struct vgpu_block *block, u32 place, u32 lanes);

/* memory.c */
struct vgpu_block *vgpu_async_find_block(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane,
					 enum vgpu_access access, u32 address, u32 size, u32 align);
u8 *vgpu_async_global(const struct vgpu_sm *sm, u64 address, enum vgpu_access access, u32 *size);
void vgpu_async_access_fault(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane,
			     enum vgpu_space space, enum vgpu_access access, u64 address, u32 size,
			     u32 align);

/* copy.c */
bool vgpu_copies_finish(const struct vgpu_pending *pending, u32 lanes);

/* mbarrier.c */
bool vgpu_mbarrier_signal(struct vgpu_gang *gang, struct vgpu_block *block,
			  const struct vgpu_pending *pending, u32 arrivals, u32 bytes);

/* move.c */
struct vgpu_piece vgpu_transfer_piece(const struct vgpu_pending *pending, u32 done);
bool vgpu_transfer_advance(struct vgpu_gang *gang, struct vgpu_block *block,
			   struct vgpu_pending *pending);

/* tensor.c */
u32 vgpu_tile_plan(struct vgpu_tile *tile, u32 mod, bool stores);
struct vgpu_piece vgpu_tile_piece(const struct vgpu_tile *tile, u32 mod, u32 done);

/* observer/async.c */
void vgpu_announce_async(const struct vgpu_block *block, const struct vgpu_pending *pending);

#endif
