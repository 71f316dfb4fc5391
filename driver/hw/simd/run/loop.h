/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the fast loop and the stepped loop share: running an instruction, and going between runs. */
#ifndef VGPU_HW_SIMD_LOOP_H
#define VGPU_HW_SIMD_LOOP_H

#include "../ops/flow.h"
#include "../../tm.h"

/* The members of struct vgpu_simd_build. */
vgpu_runner VGPU_SIMD(vgpu_run_fast), VGPU_SIMD(vgpu_run_stepped);
const struct vgpu_op *VGPU_SIMD(vgpu_fetch)(struct vgpu_gang *gang);
void VGPU_SIMD(vgpu_step)(struct vgpu_gang *gang);

static __always_inline bool vgpu_has_logs(const struct vgpu_gang *gang)
{
	return VGPU_HAS_TM && gang->tm;
}

/*
 * Handlers write whole registers. Under divergence, a register that parked lanes may still need is
 * therefore swapped for a spare, whose active lanes are merged in afterwards. The caller has
 * copied @op to the gang's @redirected.
 */
static __always_inline void vgpu_execute_keeping(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	struct vgpu_value *spares = vgpu_fixed_value(gang, VGPU_VALUE_SPARE);
	union vgpu_mask *spare_mask = vgpu_fixed_predicate(gang, VGPU_PREDICATE_SPARE);
	struct vgpu_op *redirected = &gang->redirected.op;

	for_each_bit(n, op->keep) {
		if (op->predicates & BIT(n)) {
			redirected->operand[n] = (u8 *)spare_mask - (u8 *)gang->predicates;
		} else {
			spares[n].size = vgpu_operand(gang, op, n)->size;
			redirected->operand[n] = (u8 *)&spares[n] - (u8 *)gang->values;
		}
	}
	op->handler(gang, redirected);
	if (unlikely(gang->state == VGPU_GANG_FAULTED))
		return;
	for_each_bit(n, op->keep & ~op->predicates)
		VGPU_SIMD(vgpu_merge)(gang, vgpu_operand(gang, op, n), &spares[n]);
	for_each_bit(n, op->keep & op->predicates) {
		ru32 *dst = (ru32 *)vgpu_predicate(gang, op, n);

		for (u32 i = 0; i < VGPU_MASK_VECTORS; i++)
			dst[i] ^= (dst[i] ^ ((ru32 *)spare_mask)[i]) & ((ru32 *)&gang->active)[i];
	}
}

static __always_inline bool vgpu_must_keep(const struct vgpu_gang *gang, const struct vgpu_op *op)
{
	return op->keep && gang->needed >> op->result_bit & 1;
}

/* Whether the current path can go through an instruction that waits. If not, it is parked. */
static __always_inline bool vgpu_may_pass(struct vgpu_gang *gang, const struct vgpu_op *op,
					  bool observed)
{
	if (gang->granted)
		return true;
	if (op->kind == VGPU_KIND_BARRIER) {
		if (gang->alone && !gang->diverged && vgpu_is_plain_barrier(gang, op))
			return true;
		vgpu_barrier_wait(gang, op);
		return false;
	}
	if (!observed && (!gang->diverged || vgpu_warp_sync_complete(gang, op)))
		return true;
	vgpu_warp_sync_wait(gang, op);
	return false;
}

/* Between runs: changes to a path that has become the first. Returns false if none is ready. */
static __always_inline bool vgpu_switch_path(struct vgpu_gang *gang)
{
	if (unlikely(gang->state != VGPU_GANG_RUNNING))
		return false;
	if (likely(gang->key < gang->next_key))
		return true;
	if (!vgpu_path_resume(gang))
		return false;
	vgpu_summarise(gang);
	return true;
}

/* Goes from the end of a run to the start of another. Returns false if the gang cannot go on. */
static __always_inline bool vgpu_leave_run(struct vgpu_gang *gang, const struct vgpu_run *run)
{
	if (unlikely(gang->state == VGPU_GANG_FAULTED))
		return false;
	gang->spin += run->spin;
	if (run->exit == VGPU_RUN_BRA_IF)
		vgpu_branch(gang, run->end);
	else if (run->exit == VGPU_RUN_BRA)
		vgpu_jump(gang, run->end);
	else if (run->exit == VGPU_RUN_FLOW)
		run->end->handler(gang, run->end);
	else
		gang->key++;
	return run->exit == VGPU_RUN_CONTINUE || vgpu_switch_path(gang);
}

/* At the start of a turn. A gang that was stopped goes on with the very path that it had. */
static __always_inline bool vgpu_start_turn(struct vgpu_gang *gang)
{
	if (gang->key == VGPU_KEY_NONE)
		return vgpu_switch_path(gang);
	vgpu_summarise(gang);
	return true;
}

#endif
