// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Copies by lane: each thread brings up to 16 bytes from global into shared memory. */
#include "queue.h"

/* The global memory that the last lane read. The next nearly always reads the same. */
struct window {
	u64 address;
	const u8 *host;
	u32 size;
};

/* How far below a lane's address its window may start: a page, which one mapping has whole. */
#define WINDOW_ALIGN 4096
/* Whole pages, so that no aligned copy lies across the end of a window. */
#define MAX_WINDOW (1u << 31)

void vgpu_async_copy(struct vgpu_gang *gang, const struct vgpu_op *op, u32 warp, const u64 *sources,
		     const u32 *targets, const u32 *sizes)
{
	struct vgpu_block *block = gang->warp[warp].block;
	bool has_room = vgpu_async_make_room(gang, block);
	struct vgpu_pending *pending;

	if (gang->state == VGPU_GANG_FAULTED)
		return;
	pending = vgpu_async_push(gang, op, block, warp, gang->active.warp[warp]);
	pending->wait = VGPU_ASYNC_BY_GROUP;
	memcpy(pending->copies.source, sources, sizeof(pending->copies.source));
	memcpy(pending->copies.target, targets, sizeof(pending->copies.target));
	memcpy(pending->copies.size, sizes, sizeof(pending->copies.size));
	vgpu_async_started(block, pending);
	if (!has_room)
		vgpu_async_advance(gang, block, block->async->count - 1, U32_MAX);
}

static __always_inline const u8 *find_source(const struct vgpu_sm *sm, struct window *window,
					     u64 address, u32 size)
{
	u64 offset = address - window->address;

	if (unlikely(offset >= window->size)) {
		*window = (struct window){ ALIGN_DOWN(address, WINDOW_ALIGN), NULL, MAX_WINDOW };
		window->host = vgpu_async_global(sm, window->address, VGPU_ACCESS_READ,
						 &window->size);
		if (!window->host)
			return NULL;
		offset = address - window->address;
	}
	return (const u8 *)((unsigned long)(window->host + offset) &
			    array_index_mask_nospec(offset + size, window->size + 1ul));
}

static noinline bool refuse(const struct vgpu_pending *pending, u32 lane, enum vgpu_space space,
			    u64 address, u32 size)
{
	vgpu_gang_access_fault(pending->gang, pending->op, pending->warp * VGPU_WARP_SIZE + lane,
			       space,
			       space == VGPU_SPACE_SHARED ? VGPU_ACCESS_WRITE : VGPU_ACCESS_READ,
			       size, address);
	return false;
}

static __always_inline bool copy_lanes(const struct vgpu_pending *pending, u32 lanes, u32 size)
{
	const struct vgpu_gang *gang = pending->gang;
	const struct vgpu_copies *copies = &pending->copies;
	const struct vgpu_block *block = gang->warp[pending->warp].block;
	u8 *shared = vgpu_block_shared(block);
	const u32 shared_size = gang->sm->layout.block_shared, base = vgpu_block_address(block, 0);
	const s32 displacement = pending->op->imm;
	struct window window = {};

	for_each_bit(lane, lanes) {
		u64 source = copies->source[lane] + displacement;
		u32 target = copies->target[lane] - base, wanted = min(copies->size[lane], size);
		unsigned long fits = array_index_mask_nospec(target | (size - 1), shared_size);
		u8 *to = shared + (target & fits);
		const u8 *from;

		if (unlikely(!fits || target % size))
			return refuse(pending, lane, VGPU_SPACE_SHARED, copies->target[lane], size);
		if (wanted < size)
			__builtin_memset(to, 0, size);
		if (!wanted)
			continue;
		from = find_source(gang->sm, &window, source, wanted);
		if (unlikely(!from || source % size))
			return refuse(pending, lane, VGPU_SPACE_GLOBAL, source, size);
		if (likely(wanted == size))
			__builtin_memcpy(to, from, size);
		else
			memcpy(to, from, wanted);
	}
	return true;
}

/**
 * vgpu_copies_finish() - Carry an async.copy out
 * @pending: The operation.
 * @lanes: Some of its lanes.
 *
 * Return: False after a fault.
 */
bool vgpu_copies_finish(const struct vgpu_pending *pending, u32 lanes)
{
	if (pending->op->opcode == VGPU_OP_ASYNC_COPY_B128)
		return copy_lanes(pending, lanes, 16);
	if (pending->op->opcode == VGPU_OP_ASYNC_COPY_B64)
		return copy_lanes(pending, lanes, 8);
	return copy_lanes(pending, lanes, 4);
}
