// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Shows the observers an asynchronous operation that starts, and all that it will move. */
#include "../async/queue.h"
#include "../opcodes.h"

static struct vgpu_place shared_place(const struct vgpu_pending *pending,
				      const struct vgpu_block *block, u32 offset)
{
	if (block == pending->gang->warp[0].block)
		return (struct vgpu_place){ VGPU_SPACE_SHARED, offset };
	return (struct vgpu_place){ VGPU_SPACE_CLUSTER, vgpu_block_address(block, offset) };
}

static struct vgpu_place global_place(u64 address)
{
	if (address >> 32 == VGPU_WINDOW_PARAM >> 32)
		return (struct vgpu_place){ VGPU_SPACE_PARAM, (u32)address };
	return (struct vgpu_place){ VGPU_SPACE_GLOBAL, address };
}

static void show_copies(const struct vgpu_pending *pending, const struct vgpu_async_view *operation)
{
	const u32 size = vgpu_opcode_access(pending->op->opcode).size;
	const struct vgpu_copies *copies = &pending->copies;
	const u32 base = vgpu_block_address(pending->gang->warp[0].block, 0);

	for_each_bit(lane, pending->lanes) {
		const struct vgpu_piece_view piece = {
			.lane = lane,
			.from = global_place(copies->source[lane] + (s32)pending->op->imm),
			.to = { VGPU_SPACE_SHARED, copies->target[lane] - base },
			.size = size,
			.read_size = min(size, copies->size[lane]),
		};

		vgpu_notify(pending->gang, async_piece, operation, &piece);
	}
}

static void show_piece(const struct vgpu_block *block, const struct vgpu_pending *pending,
		       const struct vgpu_async_view *operation, struct vgpu_piece piece)
{
	const u32 opcode = pending->op->opcode;
	const bool loads = pending->wait == VGPU_ASYNC_BY_BARRIER;
	struct vgpu_place near = shared_place(
		pending, block, vgpu_swizzled(piece.near, vgpu_pending_swizzle(pending)));
	struct vgpu_place far = opcode == VGPU_OP_BULK_SEND ?
					(struct vgpu_place){ VGPU_SPACE_SHARED, piece.far } :
					global_place(piece.far);
	const struct vgpu_piece_view shown = {
		.lane = __builtin_ctz(pending->lanes),
		.from = loads ? far : near,
		.to = loads ? near : far,
		.size = piece.size,
		.read_size = piece.is_outside || opcode == VGPU_OP_ASYNC_STORE ? 0 : piece.size,
	};

	if (loads || !piece.is_outside)
		vgpu_notify(pending->gang, async_piece, operation, &shown);
}

static void show_transfer(const struct vgpu_block *block, const struct vgpu_pending *pending,
			  const struct vgpu_async_view *operation)
{
	for (u32 done = 0; done < pending->transfer.size;) {
		struct vgpu_piece piece = vgpu_transfer_piece(pending, done);

		if (vgpu_pending_swizzle(pending))
			piece.size = min_t(u32, piece.size,
					   VGPU_BULK_ALIGN - piece.near % VGPU_BULK_ALIGN);
		show_piece(block, pending, operation, piece);
		done += piece.size;
	}
}

/**
 * vgpu_announce_async() - Call the observers' async_start() and async_piece()
 * @block: Whose queue has the operation.
 * @pending: An operation of an observed launch, which has just started.
 */
void vgpu_announce_async(const struct vgpu_block *block, const struct vgpu_pending *pending)
{
	const struct vgpu_async_view operation = {
		.pc = pending->op->pc,
		.lanes = pending->lanes,
		.wait = pending->wait,
		.barrier = vgpu_block_address(block, pending->barrier),
	};

	vgpu_notify(pending->gang, async_start, &operation);
	if (!vgpu_observer_with(vgpu_observers(pending->gang->sm->launch), async_piece))
		return;
	if (pending->wait == VGPU_ASYNC_BY_GROUP)
		show_copies(pending, &operation);
	else if (pending->op->opcode != VGPU_OP_ASYNC_ARRIVE)
		show_transfer(block, pending, &operation);
}
