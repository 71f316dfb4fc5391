// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Barriers, votes and shuffles. The dispatcher has done the waiting: either all the lanes concerned
 * are active, or the gang is granted and the results are in the rendezvous.
 */
#include "../lanes.h"

static void collect(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	u32 *lanes;

	if (!gang->granted)
		vgpu_warp_sync_compute(gang, op);
	gang->granted = false;
	lanes = vgpu_set_varying(vgpu_operand(gang, op, 0), 32);
	for_each_bit(warp, gang->warps)
		vgpu_copy_warp(&lanes[warp * VGPU_WARP_SIZE],
			       &gang->rendezvous->result[warp * VGPU_WARP_SIZE], 32);
}

VGPU_HANDLER(bar)
{
	gang->granted = false;
	/* The lanes that are not here may be the ones that these are waiting for. */
	if (!gang->diverged)
		gang->spin = 0;
}

VGPU_HANDLER(bar_arrive)
{
	gang->granted = false;
}

VGPU_HANDLER(cluster_arrive)
{
	gang->granted = false;
}

VGPU_HANDLER(cluster_arrive_relaxed)
{
	gang->granted = false;
}

VGPU_HANDLER(cluster_wait)
{
	gang->granted = false;
}

VGPU_HANDLER(bar_warpgroup)
{
	gang->granted = false;
}

VGPU_HANDLER(bar_count)
{
	u32 counts[VGPU_GANG_WARPS];

	gang->granted = false;
	for (u32 i = 0; i < VGPU_GANG_WARPS; i++)
		counts[i] = gang->warp[i].barrier_result;
	vgpu_set_per_warp(vgpu_operand(gang, op, 0), counts);
}

VGPU_HANDLER(warp_sync)
{
	gang->granted = false;
}

VGPU_HANDLER(ballot)
{
	const union vgpu_mask *votes = vgpu_predicate(gang, op, 1);
	const struct vgpu_value *members = vgpu_operand(gang, op, 2);
	u32 results[VGPU_GANG_WARPS];

	if (gang->granted || members->form.shape > VGPU_ROWWISE) {
		collect(gang, op);
		return;
	}
	for (u32 i = 0; i < VGPU_GANG_WARPS; i++)
		results[i] = (votes->warp[i] ^ -op->mod) & gang->active.warp[i];
	if (members->form.shape == VGPU_UNIFORM) {
		for (u32 i = 0; i < VGPU_GANG_WARPS; i++)
			results[i] &= *(const u32 *)members->rows;
		vgpu_set_per_warp(vgpu_operand(gang, op, 0), results);
	} else {
		u32 *rows = vgpu_set_rows(vgpu_operand(gang, op, 0), 32, 0);

		for (u32 row = 0; row < VGPU_GANG_ROWS; row++)
			rows[row] = results[row / VGPU_WARP_ROWS] &
				    ((const u32 *)members->rows)[row];
	}
}

/* Finds each lane's source, as warp_sync.c does, and returns which are in range. */
static __always_inline u32 find_sources(u32 mode, const vu32 *selects, const vu32 *clamps,
					vu32 *sources)
{
	u32 valid = 0;

	for (u32 i = 0; i < VGPU_WARP_VECTORS; i++) {
		vu32 lane = VGPU_IOTA32 + i * VGPU_LANES32, select = selects[i] & 31;
		vu32 segment = clamps[i] >> 8 & 31, first = lane & segment;
		vs32 limit = (vs32)(first | (clamps[i] & 31 & ~segment)), in_range;
		vu32 source = first | (select & ~segment);

		if (mode == VGPU_SHFL_UP)
			source = lane - select;
		else if (mode == VGPU_SHFL_DOWN)
			source = lane + select;
		else if (mode == VGPU_SHFL_BFLY)
			source = lane ^ select;
		in_range = mode == VGPU_SHFL_UP ? (vs32)source >= limit : (vs32)source <= limit;
		sources[i] = vgpu_select32(in_range, source, lane) & 31;
		valid |= vgpu_bits32(in_range) << i * VGPU_LANES32;
	}
	return valid;
}

/* A lane that is not @active reads as 0, on which programs that run on hardware rely. */
static __always_inline void permute(vu32 *dst, const vu32 *src, const vu32 *sources, u32 active)
{
	vu32 result[VGPU_WARP_VECTORS];

	VGPU_UNROLL
	for (u32 i = 0; i < ARRAY_SIZE(result); i++) {
		result[i] = vgpu_permute_warp(src, sources[i]);
		if (active != U32_MAX)
			result[i] &= -(vgpu_shr32(vgpu_splat32(active), sources[i]) & 1);
	}
	vgpu_copy_warp(dst, result, 32);
}

VGPU_HANDLER(shfl)
{
	vu32 sources[VGPU_WARP_VECTORS], *lanes;
	union vgpu_mask *in_range = vgpu_predicate(gang, op, 1);
	struct vgpu_source values, selects, clamps;
	bool known = false;
	u32 valid = 0;

	if (gang->granted) {
		collect(gang, op);
		*in_range = gang->rendezvous->result_predicate;
		return;
	}
	values = vgpu_source(gang, vgpu_operand(gang, op, 2));
	selects = vgpu_source(gang, vgpu_operand(gang, op, 3));
	clamps = vgpu_source(gang, vgpu_operand(gang, op, 4));
	lanes = vgpu_set_varying(vgpu_operand(gang, op, 0), 32);
	for_each_bit(warp, gang->warps) {
		if (!known)
			valid = find_sources(op->mod, vgpu_source_warp(selects, warp),
					     vgpu_source_warp(clamps, warp), sources);
		known = !selects.step && !clamps.step;
		in_range->warp[warp] = valid;
		permute(&lanes[warp * ARRAY_SIZE(sources)], vgpu_source_warp(values, warp), sources,
			gang->active.warp[warp]);
	}
}

VGPU_HANDLER(match_b32)
{
	collect(gang, op);
}

VGPU_HANDLER(match_b64)
{
	collect(gang, op);
}

VGPU_HANDLER(redux)
{
	collect(gang, op);
}
