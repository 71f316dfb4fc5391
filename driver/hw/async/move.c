// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Carries transfers out, a piece at a time. Both ends of each piece are checked as it moves. */
#include "queue.h"

/* So that a run can stop within a long transfer. */
#define MAX_PIECE 1024

#define PIECE_COST 2
#define BYTES_PER_COST 64
#define REDUCED_BYTES_PER_COST 1
#define SECTOR_SIZE 32

/* Each half of the NaN that stands for elements outside a tensor, whatever their type. */
#define OUTSIDE_NAN 0x7ff7

/* tf32 has 13 bits fewer than f32. */
#define TF32_DROPPED 0x1fffu

/**
 * vgpu_transfer_piece() - Find the next piece of a transfer
 * @pending: The transfer.
 * @done: The bytes that come before, which are fewer than all.
 *
 * Return: The piece, which is not empty.
 */
struct vgpu_piece vgpu_transfer_piece(const struct vgpu_pending *pending, u32 done)
{
	const struct vgpu_transfer *transfer = &pending->transfer;
	struct vgpu_piece piece = { done, transfer->size - done, done, false };

	if (vgpu_is_tensor_transfer(pending->op))
		piece = vgpu_tile_piece(&transfer->tile, pending->op->mod, done);
	else if (pending->op->opcode != VGPU_OP_ASYNC_STORE)
		piece.far += transfer->far;
	piece.near += transfer->near;
	piece.size = min_t(u32, piece.size, MAX_PIECE);
	return piece;
}

static enum vgpu_access far_access(const struct vgpu_pending *pending)
{
	if (pending->wait == VGPU_ASYNC_BY_BARRIER)
		return VGPU_ACCESS_READ;
	return VGPU_TRANSFER_REDUCTION(pending->op->mod) ? VGPU_ACCESS_ATOMIC : VGPU_ACCESS_WRITE;
}

/* Returns NULL after a fault. It may shorten the piece. */
static u8 *find_far(struct vgpu_pending *pending, struct vgpu_piece *piece)
{
	struct vgpu_gang *gang = pending->gang;
	u32 size = piece->size;
	u8 *host;

	if (pending->op->opcode == VGPU_OP_ASYNC_STORE) {
		piece->size = array_index_nospec(size, sizeof(pending->transfer.value) + 1);
		return (u8 *)pending->transfer.value;
	}
	if (pending->op->opcode == VGPU_OP_BULK_SEND)
		return vgpu_block_bytes(gang->warp[pending->warp].block, piece->far, size);
	host = vgpu_async_global(gang->sm, piece->far, far_access(pending), &piece->size);
	/* Only parameters can end within an element. */
	if (!host || !IS_ALIGNED(piece->size, vgpu_element_size(pending->transfer.element))) {
		vgpu_async_access_fault(gang, pending->op, vgpu_pending_lane(pending),
					VGPU_SPACE_GLOBAL, far_access(pending), piece->far, size,
					1);
		return NULL;
	}
	if (gang->sm->counters) {
		struct vgpu_counters *counters = &gang->sm->counters[pending->op->pc];

		counters->global_requests += !pending->transfer.done;
		counters->sectors += DIV_ROUND_UP(piece->far % SECTOR_SIZE + piece->size,
						  SECTOR_SIZE);
	}
	return host;
}

static void fill(u8 *to, u32 size, const struct vgpu_tensor_map *map)
{
	memset(to, 0, size);
	for (u32 i = 0; map->fills_nan && i < size / sizeof(u16); i++)
		((u16 *)to)[i] = OUTSIDE_NAN;
}

static void round_to_tf32(u32 *words, u32 size)
{
	for (u32 i = 0; i < size / sizeof(u32); i++) {
		u32 x = words[i];

		if ((x & S32_MAX) > 0x7f800000)
			x = S32_MAX;
		else
			x += TF32_DROPPED / 2 + !!(x & (TF32_DROPPED + 1));
		words[i] = x & ~TF32_DROPPED;
	}
}

/* Returns false if a reduction has had to give up. */
static bool move(struct vgpu_gang *gang, const struct vgpu_pending *pending, u8 *near, u8 *far,
		 u32 size)
{
	const enum vgpu_reduction reduction = VGPU_TRANSFER_REDUCTION(pending->op->mod);
	const enum vgpu_element element = pending->transfer.element;
	const bool loads = pending->wait == VGPU_ASYNC_BY_BARRIER;
	u8 *to = loads ? near : far, *from = loads ? far : near;

	if (reduction) {
		gang->extra_cost += size / REDUCED_BYTES_PER_COST;
		return gang->program->build->reduce(gang, to, from, size,
						    VGPU_TRANSFER(reduction, element, 0, 0));
	}
	if (size == VGPU_BULK_ALIGN)
		__builtin_memmove(to, from, VGPU_BULK_ALIGN);
	else
		memmove(to, from, size);
	if (element >= VGPU_ELEMENT_TF32 && pending->op->opcode == VGPU_OP_TENSOR_LOAD)
		round_to_tf32((u32 *)to, size);
	return true;
}

/* Returns false after a fault. */
static bool move_piece(struct vgpu_gang *gang, struct vgpu_block *block,
		       struct vgpu_pending *pending, struct vgpu_piece *piece)
{
	const u32 swizzle = vgpu_pending_swizzle(pending);
	u8 *far = piece->is_outside ? NULL : find_far(pending, piece);

	if (!far && !piece->is_outside)
		return false;
	if (!far && pending->wait != VGPU_ASYNC_BY_BARRIER)
		return true;
	for (u32 done = 0, size; done < piece->size; done += size) {
		u32 offset = piece->near + done;
		u8 *near;

		size = piece->size - done;
		if (swizzle)
			size = min_t(u32, size, VGPU_BULK_ALIGN - offset % VGPU_BULK_ALIGN);
		offset = vgpu_swizzled(offset, swizzle);
		near = vgpu_block_bytes(block, offset, size);
		if (near && !far)
			fill(near, size, &pending->transfer.tile.map);
		else if (!near || !move(gang, pending, near, far + done, size)) {
			vgpu_gang_fault(pending->gang, pending->op, vgpu_pending_lane(pending),
					near ? VGPU_FAULT_TIMEOUT : VGPU_FAULT_BAD_TRANSFER,
					offset);
			return false;
		}
	}
	return true;
}

/**
 * vgpu_transfer_advance() - Move as much of a transfer as this run may
 * @gang: The running one.
 * @block: Whose queue has it.
 * @pending: The transfer.
 *
 * Return: Whether all of it has moved; false after a fault.
 */
bool vgpu_transfer_advance(struct vgpu_gang *gang, struct vgpu_block *block,
			   struct vgpu_pending *pending)
{
	struct vgpu_transfer *transfer = &pending->transfer;

	while (transfer->done < transfer->size) {
		struct vgpu_piece piece = vgpu_transfer_piece(pending, transfer->done);

		if (!vgpu_async_may_work(gang) || !move_piece(gang, block, pending, &piece))
			return false;
		transfer->done += piece.size;
		gang->extra_cost += PIECE_COST + piece.size / BYTES_PER_COST;
	}
	return true;
}
