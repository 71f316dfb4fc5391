// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Moving values between registers and between shapes. */
#include "lanes.h"

/* Lanes of 32 bits go in row vectors; a row of 64-bit ones always fills whole vectors. */
static __always_inline void expand_warps(const struct vgpu_value *value, u32 warps, u32 bits,
					 u64 stride)
{
	const u32 lanes = bits == 32 ? VGPU_ROW_VECTOR_LANES : VGPU_LANES64;
	const u32 per_row = VGPU_ROW_LANES / lanes;
	void *out = value->rows + VGPU_WARP_BYTES(bits);
	ru32 ramp32[VGPU_ROW_LANES / VGPU_ROW_VECTOR_LANES] = {};
	vu64 ramp64[VGPU_ROW_LANES / VGPU_LANES64] = {};
	const u8 *rows = value->rows;

	VGPU_UNROLL
	for (u32 i = 0; i < per_row; i++) {
		if (bits == 32)
			ramp32[i] = (VGPU_ROW_IOTA + i * lanes) * (u32)stride;
		else
			ramp64[i] = (VGPU_IOTA64 + i * lanes) * stride;
	}
	VGPU_UNROLL
	for (u32 warp = 0; warp < VGPU_GANG_WARPS; warp++) {
		if (!(warps & BIT(warp)))
			continue;
		VGPU_UNROLL
		for (u32 i = warp * VGPU_WARP_ROWS * per_row;
		     i < (warp + 1) * VGPU_WARP_ROWS * per_row; i++) {
			if (bits == 32)
				((ru32 *)out)[i] = ((const u32 *)rows)[i / per_row] +
						   ramp32[i % per_row];
			else
				((vu64 *)out)[i] = ((const u64 *)rows)[i / per_row] +
						   ramp64[i % per_row];
		}
	}
}

void VGPU_SIMD(vgpu_expand)(struct vgpu_value *value, u32 warps)
{
	warps &= value->form.stale;
	value->form.stale &= ~warps;
	if (value->size == sizeof(u64))
		expand_warps(value, warps, 64, value->stride);
	else if (value->stride)
		expand_warps(value, warps, 32, value->stride);
	else
		expand_warps(value, warps, 32, 0);
}

void VGPU_SIMD(vgpu_expand_sources)(const struct vgpu_gang *gang, const struct vgpu_op *op,
				    int count)
{
	for (int i = 1; i <= count; i++)
		vgpu_source(gang, vgpu_operand(gang, op, i));
}

static __always_inline void copy(const struct vgpu_gang *gang, struct vgpu_value *dst,
				 const struct vgpu_value *src, u32 bits)
{
	const u32 bytes = VGPU_WARP_BYTES(bits);
	struct vgpu_form form = src->form;
	const u8 *from = src->rows;
	u8 *to = dst->rows;

	if (form.shape == VGPU_VARYING) {
		for_each_bit(warp, gang->warps)
			vgpu_copy_warp(to + (1 + warp) * bytes, from + (1 + warp) * bytes, bits);
	} else {
		vgpu_copy_warp(to, from, bits);
		dst->stride = src->stride;
		form.stale = form.shape == VGPU_UNIFORM ? 0 : VGPU_ALL_WARPS;
	}
	dst->form = form;
}

VGPU_HANDLER(mov_b32)
{
	copy(gang, vgpu_operand(gang, op, 0), vgpu_operand(gang, op, 1), 32);
}

VGPU_HANDLER(mov_b64)
{
	copy(gang, vgpu_operand(gang, op, 0), vgpu_operand(gang, op, 1), 64);
}

static __always_inline void blend_warp(void *dst, const void *yes, const void *no, u32 lanes,
				       u32 bits)
{
	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_BYTES(bits) / sizeof(vu32); i++) {
		((vu32 *)dst)[i] = vgpu_select32(vgpu_choice(lanes, i, bits),
						 ((const vu32 *)yes)[i], ((const vu32 *)no)[i]);
	}
}

/* A bit for each row in which @lanes has some lane that @without has not. */
static __always_inline u32 rows_outside(const union vgpu_mask *lanes,
					const union vgpu_mask *without)
{
	union vgpu_mask rest;

	for (u32 i = 0; i < VGPU_MASK_VECTORS; i++)
		((ru32 *)&rest)[i] = ((const ru32 *)lanes)[i] & ~((const ru32 *)without)[i];
	return vgpu_mask_rows(&rest);
}

static __always_inline bool have_one_stride(const struct vgpu_value *a, const struct vgpu_value *b)
{
	return !((a->form.shape | b->form.shape) & VGPU_VARYING) && a->stride == b->stride;
}

static __always_inline void merge(const struct vgpu_gang *gang, struct vgpu_value *dst,
				  struct vgpu_value *src, u32 bits)
{
	struct vgpu_source source;
	u8 *lanes;

	if (have_one_stride(dst, src) &&
	    !(rows_outside(&gang->alive, &gang->active) & gang->rows)) {
		blend_warp(vgpu_set_rows(dst, bits, src->stride), src->rows, dst->rows, gang->rows,
			   bits);
		return;
	}
	source = vgpu_source(gang, src);
	if (dst->form.shape != VGPU_VARYING) {
		if (dst->form.shape == VGPU_UNIFORM)
			dst->form.stale = VGPU_ALL_WARPS;
		VGPU_SIMD(vgpu_expand)(dst, (BIT(gang->width) - 1) & ~gang->full_warps);
	}
	lanes = vgpu_set_varying(dst, bits);
	for_each_bit(warp, gang->warps) {
		u8 *old = lanes + warp * VGPU_WARP_BYTES(bits);

		if (gang->full_warps & BIT(warp))
			vgpu_copy_warp(old, vgpu_source_warp(source, warp), bits);
		else
			blend_warp(old, vgpu_source_warp(source, warp), old,
				   gang->active.warp[warp], bits);
	}
}

void VGPU_SIMD(vgpu_merge)(const struct vgpu_gang *gang, struct vgpu_value *dst,
			   struct vgpu_value *src)
{
	if (dst->size == sizeof(u32))
		merge(gang, dst, src, 32);
	else
		merge(gang, dst, src, 64);
}

static __always_inline void choose(struct vgpu_gang *gang, const struct vgpu_op *op, u32 bits)
{
	struct vgpu_value *dst = vgpu_operand(gang, op, 0);
	struct vgpu_value *a = vgpu_operand(gang, op, 1), *b = vgpu_operand(gang, op, 2);
	const union vgpu_mask *holds = vgpu_predicate(gang, op, 3);
	u32 some_fail = rows_outside(&gang->active, holds);
	union vgpu_mask fails;
	struct vgpu_source yes, no;
	u32 some_hold;
	u8 *lanes;

	for (u32 i = 0; i < VGPU_MASK_VECTORS; i++)
		((ru32 *)&fails)[i] = ~((const ru32 *)holds)[i];
	some_hold = rows_outside(&gang->active, &fails);
	if (!some_fail || !some_hold) {
		copy(gang, dst, some_hold ? a : b, bits);
		return;
	}
	if (have_one_stride(a, b) && !(some_fail & some_hold)) {
		blend_warp(vgpu_set_rows(dst, bits, a->stride), a->rows, b->rows, some_hold, bits);
		return;
	}
	yes = vgpu_source(gang, a);
	no = vgpu_source(gang, b);
	lanes = vgpu_set_varying(dst, bits);
	for_each_bit(warp, gang->warps)
		blend_warp(lanes + warp * VGPU_WARP_BYTES(bits), vgpu_source_warp(yes, warp),
			   vgpu_source_warp(no, warp), holds->warp[warp], bits);
}

VGPU_HANDLER(sel_b32)
{
	choose(gang, op, 32);
}

VGPU_HANDLER(sel_b64)
{
	choose(gang, op, 64);
}
