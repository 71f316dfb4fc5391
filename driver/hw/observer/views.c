// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What an observer can read of a warp. An observed gang has just one. */
#include "../opcodes.h"
#include "views.h"

struct vgpu_warp_view vgpu_view_warp(const struct vgpu_gang *gang)
{
	const struct vgpu_sm *sm = gang->sm;
	const struct vgpu_warp *warp = &gang->warp[0];
	u32 slot = 0;

	while (sm->groups[slot].blocks != warp->block)
		slot++;
	slot += sm->first_block_slot;
	return (struct vgpu_warp_view){
		.grid = sm->grid,
		.sm = sm->index,
		.block_slot = slot,
		.warp_slot = slot * sm->layout.block_warps + warp->index,
		.rank = warp->block->rank,
		.block = warp->block->index,
		.warp = warp->index,
		.alive = gang->alive.warp[0],
		.tag = sm->drive_state,
		.gang = gang,
	};
}

u64 vgpu_warp_operand(const struct vgpu_warp_view *warp, u32 pc, u32 n, u32 lane)
{
	const struct vgpu_op *op = &warp->gang->program->ops[pc];

	if (op->predicates & BIT(n))
		return vgpu_predicate(warp->gang, op, n)->warp[0] >> lane & 1;
	return vgpu_value_lane(vgpu_operand(warp->gang, op, n), lane);
}

bool vgpu_warp_read(const struct vgpu_warp_view *warp, enum vgpu_space space, u32 lane, u32 address,
		    void *bytes, u32 size)
{
	const struct vgpu_gang *gang = warp->gang;
	u64 end = (u64)address + size;

	if (space == VGPU_SPACE_SHARED && end <= gang->sm->sregs[VGPU_SREG_SHARED_SIZE]) {
		memcpy(bytes, gang->shared + address, size);
		return true;
	}
	if (space != VGPU_SPACE_LOCAL || end > gang->sm->launch->local_size ||
	    lane >= VGPU_WARP_SIZE)
		return false;
	/* Local memory has word n of every lane, and then word n + 1. */
	for (u8 *next = bytes; address < end; address++)
		*next++ = gang->local[((size_t)address / 4 * VGPU_WARP_SIZE + lane) * 4 +
				      address % 4];
	return true;
}

/* Tells a lane's address in its own block's shared memory from one in another's. */
static void sort_by_rank(const struct vgpu_gang *gang, struct vgpu_access_view *view, u32 lane)
{
	if (VGPU_ADDRESS_RANK(view->address[lane]) == gang->warp[0].block->rank)
		view->address[lane] = VGPU_ADDRESS_OFFSET(view->address[lane]);
	else
		view->space[lane] = VGPU_SPACE_CLUSTER;
}

void vgpu_view_access(const struct vgpu_gang *gang, const struct vgpu_op *op,
		      struct vgpu_access_view *view)
{
	/* Copies, which no store to the view can change, so the loop need not read them again. */
	const struct vgpu_value base = *vgpu_operand(gang, op, op->address_operand - 1);
	const struct vgpu_op copy = { .imm = op->imm, .mod = op->mod };
	struct vgpu_access_info info = vgpu_opcode_access(op->opcode);

	view->access = info.access;
	view->size = info.size;
	for_each_bit(lane, gang->active.warp[0]) {
		u64 address = vgpu_lane_address(&base, &copy, lane);

		view->space[lane] = vgpu_resolve_space(VGPU_MEM_SPACE(copy.mod), &address);
		view->address[lane] = address;
		if (view->space[lane] == VGPU_SPACE_SHARED && gang->sm->layout.has_ranked_addresses)
			sort_by_rank(gang, view, lane);
	}
}

struct vgpu_step_view vgpu_view_step(const struct vgpu_gang *gang, const struct vgpu_op *op,
				     bool in_transaction, struct vgpu_access_view *access)
{
	u32 pc = op->pc;

	if (op->address_operand)
		vgpu_view_access(gang, op, access);
	return (struct vgpu_step_view){
		.pc = pc,
		.insn = &gang->program->image.insns[pc],
		.lanes = gang->active.warp[0],
		.access = op->address_operand && access->access ? access : NULL,
		.in_transaction = in_transaction,
	};
}
