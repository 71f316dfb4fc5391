/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Branches. An instruction that leaves a run gives the gang the key at which the active lanes go
 * on, or VGPU_KEY_NONE once it has parked or ended them all.
 */
#ifndef VGPU_HW_SIMD_FLOW_H
#define VGPU_HW_SIMD_FLOW_H

#include "../lanes.h"

/* Brings what is derived from the masks up to date. */
static __always_inline void vgpu_summarise(struct vgpu_gang *gang)
{
	const ru32 *active = (const ru32 *)&gang->active, *alive = (const ru32 *)&gang->alive;
	u32 empty = 0, full = 0, whole = 0;

	for (u32 i = 0; i < VGPU_MASK_VECTORS; i++) {
		empty |= vgpu_row_bits(active[i] == 0) << i * VGPU_ROW_VECTOR_LANES;
		full |= vgpu_row_bits(active[i] == U32_MAX) << i * VGPU_ROW_VECTOR_LANES;
		whole |= vgpu_row_bits(active[i] == alive[i]) << i * VGPU_ROW_VECTOR_LANES;
	}
	gang->rows = vgpu_mask_rows(&gang->active);
	gang->nr_listed = 0;
	gang->warps = ~empty;
	gang->full_warps = full;
	gang->span_start = __builtin_ctz(~empty) * VGPU_WARP_SIZE;
	gang->span_end = (ilog2(gang->warps | 1u) + 1) * VGPU_WARP_SIZE;
	gang->diverged = whole != VGPU_ALL_WARPS;
	if (gang->diverged) {
		u64 needed = gang->program->always_needed;

		for (u32 i = 0; i < gang->nr_paths; i++)
			needed |= gang->program->runs[VGPU_KEY_RUN(gang->paths[i].key)].needed;
		gang->needed = needed;
	}
}

static __always_inline u64 vgpu_key_at(u64 key, u32 run)
{
	return key - VGPU_KEY_RUN(key) + run;
}

static __always_inline bool vgpu_should_yield(const struct vgpu_gang *gang, u64 target)
{
	return unlikely(gang->spin >= VGPU_SPIN_LIMIT) && target <= gang->key;
}

/* The active lanes step aside, to go on at @key. */
void VGPU_SIMD(vgpu_yield)(struct vgpu_gang *gang, u64 key);

/* Of the active lanes, those of @taken go to @target and the others to the next run. */
void VGPU_SIMD(vgpu_diverge)(struct vgpu_gang *gang, const union vgpu_mask *taken, u64 target);

static __always_inline void vgpu_jump(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	u64 target = vgpu_key_at(gang->key, op->imm);

	if (vgpu_should_yield(gang, target))
		VGPU_SIMD(vgpu_yield)(gang, target);
	else
		gang->key = target;
}

static __always_inline void vgpu_branch(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	const ru32 *active = (const ru32 *)&gang->active;
	const ru32 *holds = (const ru32 *)vgpu_predicate(gang, op, 0);
	const u32 all = BIT(VGPU_ROW_VECTOR_LANES) - 1;
	u32 none = all, every = all;
	union vgpu_mask taken;

	for (u32 i = 0; i < VGPU_MASK_VECTORS; i++) {
		ru32 lanes = (holds[i] ^ -(u32)op->mod) & active[i];

		((ru32 *)&taken)[i] = lanes;
		none &= vgpu_row_bits(lanes == 0);
		every &= vgpu_row_bits(lanes == active[i]);
	}
	if (none == all)
		gang->key++;
	else if (every == all)
		vgpu_jump(gang, op);
	else
		VGPU_SIMD(vgpu_diverge)(gang, &taken, vgpu_key_at(gang->key, op->imm));
}

#endif
