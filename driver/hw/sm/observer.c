// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Runs a gang of one warp in single steps, and describes each to the observer. */
#include "../observer.h"
#include "../opcodes.h"
#include "slots.h"

struct vgpu_warp_view vgpu_view_warp(const struct vgpu_gang *gang)
{
	const struct vgpu_sm *sm = gang->sm;
	const struct vgpu_warp *warp = &gang->warp[0];
	u32 slot = 0;

	while (sm->groups[slot].blocks != warp->block)
		slot++;
	return (struct vgpu_warp_view){
		.grid = sm->grid,
		.sm = sm->index,
		.block_slot = slot,
		.warp_slot = slot * sm->layout.block_warps + warp->index,
		.block = warp->block->index,
		.warp = warp->index,
		.alive = gang->alive.warp[0],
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
	}
}

void vgpu_announce(const struct vgpu_gang *gang, const struct vgpu_op *op, bool in_transaction)
{
	u32 pc = vgpu_op_pc(gang->program, op);
	struct vgpu_step_view next = { pc, &gang->program->image.insns[pc], gang->active.warp[0],
				       NULL, in_transaction };
	struct vgpu_access_view access;

	if (op->address_operand) {
		vgpu_view_access(gang, op, &access);
		next.access = &access;
	}
	vgpu_notify(gang, step, &next);
}

void vgpu_observed_run(struct vgpu_gang *gang, int *budget)
{
	const struct vgpu_simd_build *build = gang->program->build;

	do {
		const struct vgpu_op *op = build->fetch(gang);

		--*budget;
		if (!op)
			return;
		vgpu_announce(gang, op, false);
		build->step(gang);
	} while (*budget > 0 && gang->state == VGPU_GANG_RUNNING);
}
