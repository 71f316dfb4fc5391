// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Words at compact addresses, for a whole gang whose window the TLB knows. */
#include "../memory/tlb.h"
#include "fused.h"

#if VGPU_SPECIALISES

/* How far the base of an index may move from the one that the TLB knows, in elements. */
#define MAX_MOVE (1u << 29)

/* @hit is from vgpu_tlb_hit(). Returns no host if an address is outside the range. */
static __always_inline struct vgpu_translation confine_rows(const struct vgpu_gang *gang,
							    const struct vgpu_tlb_entry *entry,
							    const struct vgpu_value *address,
							    enum vgpu_addressing by,
							    unsigned long hit, s64 more_bias)
{
	struct vgpu_range range = entry->range;
	vu32 *offsets = (vu32 *)gang->sm->scratch, stray = {};

	range.bias += more_bias;
	range.shift = by == VGPU_BY_INDEX ? range.shift : 0;
	range.low_bits = by == VGPU_BY_INDEX ? 0 : sizeof(u32) - 1;
	vgpu_confine_warp(address->rows, by == VGPU_BY_ADDRESS ? 64 : 32, range, U32_MAX, offsets,
			  &stray);
	if (vgpu_any_set(stray))
		return (struct vgpu_translation){};
	if (by == VGPU_BY_OFFSET && gang->sm->layout.group_blocks > 1) {
		VGPU_UNROLL
		for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
			offsets[i] += ((const vu32 *)gang->shared_offset)[i];
	}
	return (struct vgpu_translation){ (u8 *)((unsigned long)entry->host & hit),
					  (u64)address->stride << range.shift & hit };
}

/* These handlers have no fences, and move whole rows. */
static __always_inline bool is_eligible(const struct vgpu_gang *gang, const struct vgpu_op *op)
{
	return gang->rows == U32_MAX && ((VGPU_ORDERS_ACCESSES && VGPU_MOVES_WHOLE_LANES) ||
					 VGPU_MEM_ORDER(op->mod) == VGPU_ORDER_WEAK);
}

static __always_inline bool has_rows(const struct vgpu_value *value)
{
	return value->form.shape & (VGPU_ROWWISE | VGPU_STRIDED);
}

/* Returns no host, having done nothing that matters, if the general handler is needed. */
static __always_inline struct vgpu_translation translate_rows(const struct vgpu_gang *gang,
							      const struct vgpu_op *op, int operand,
							      enum vgpu_addressing by)
{
	const struct vgpu_value *address = by == VGPU_BY_INDEX ?
						   vgpu_input(gang, op, VGPU_INPUT_INDEX) :
						   vgpu_operand(gang, op, operand);
	unsigned long hit;

	if (!is_eligible(gang, op) || !has_rows(address))
		return (struct vgpu_translation){};
	if (by == VGPU_BY_INDEX && vgpu_input(gang, op, VGPU_INPUT_BASE)->form.shape)
		return (struct vgpu_translation){};
	hit = vgpu_tlb_hit(gang, op, by,
			   by == VGPU_BY_INDEX ? vgpu_index_base(gang, op) : vgpu_base_of(gang, by),
			   address->stride);
	if (!hit)
		return (struct vgpu_translation){};
	return confine_rows(gang, vgpu_tlb_entry(gang->sm, op), address, by, hit, 0);
}

/* A uniform index only displaces the addresses that its base holds. */
static __always_inline struct vgpu_translation translate_displaced(const struct vgpu_gang *gang,
								   const struct vgpu_op *op)
{
	const struct vgpu_value *base = vgpu_input(gang, op, VGPU_INPUT_BASE);
	u32 index = *(const u32 *)vgpu_input(gang, op, VGPU_INPUT_INDEX)->rows;
	unsigned long hit = vgpu_tlb_hit(gang, op, VGPU_BY_ADDRESS, 0, base->stride);

	if (!hit)
		return (struct vgpu_translation){};
	return confine_rows(gang, vgpu_tlb_entry(gang->sm, op), base, VGPU_BY_ADDRESS, hit,
			    (vgpu_fused(op)->index_is_signed ? (u64)(s32)index : index)
				    << vgpu_fused(op)->index_shift);
}

static __always_inline bool has_negative_row(const struct vgpu_value *value)
{
	vs32 any = {};

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
		any |= ((const vs32 *)value->rows)[i];
	return vgpu_bits32(any < 0);
}

/*
 * A base that has moved by whole elements moves the range of indices. The range must stay clear of
 * the numbers at which an index wraps, or one outside it would pass.
 */
static __always_inline struct vgpu_translation translate_moved(const struct vgpu_gang *gang,
							       const struct vgpu_op *op)
{
	const struct vgpu_value *index = vgpu_input(gang, op, VGPU_INPUT_INDEX);
	const struct vgpu_tlb_entry *entry = vgpu_tlb_entry(gang->sm, op);
	unsigned long hit = vgpu_tlb_hit(gang, op, VGPU_BY_INDEX, entry->base, index->stride);
	s64 bytes = vgpu_index_base(gang, op) - entry->base;
	s64 elements = bytes >> vgpu_fused(op)->index_shift;

	if (!hit || bytes & (BIT(vgpu_fused(op)->index_shift) - 1) ||
	    entry->range.last >= MAX_MOVE ||
	    (u64)entry->range.bias + elements + MAX_MOVE >= 2 * MAX_MOVE)
		return (struct vgpu_translation){};
	if (!vgpu_fused(op)->index_is_signed && (index->stride < 0 || has_negative_row(index)))
		return (struct vgpu_translation){};
	return confine_rows(gang, entry, index, VGPU_BY_INDEX, hit, elements);
}

/* nvcc advances pointers through a loop, and leaves the index alone. */
static __always_inline struct vgpu_translation translate_advanced(const struct vgpu_gang *gang,
								  const struct vgpu_op *op)
{
	const struct vgpu_value *index = vgpu_input(gang, op, VGPU_INPUT_INDEX);
	const struct vgpu_value *base = vgpu_input(gang, op, VGPU_INPUT_BASE);

	if (!is_eligible(gang, op))
		return (struct vgpu_translation){};
	if (index->form.shape == VGPU_UNIFORM && has_rows(base))
		return translate_displaced(gang, op);
	if (base->form.shape == VGPU_UNIFORM && has_rows(index))
		return translate_moved(gang, op);
	return (struct vgpu_translation){};
}

/* These are shared by the ways of addressing, to spare the processor's cache of instructions. */
static noinline void load_dense(u32 *lanes, const u8 *host, const u32 *offsets)
{
	VGPU_UNROLL
	for (u32 row = 0; row < VGPU_GANG_ROWS; row++)
		vgpu_copy_lanes(&lanes[row * VGPU_ROW_LANES], host + offsets[row],
				VGPU_ROW_LANES * sizeof(u32));
}

static noinline void store_dense(const u32 *lanes, u8 *host, const u32 *offsets)
{
	VGPU_UNROLL
	for (u32 row = 0; row < VGPU_GANG_ROWS; row++)
		vgpu_copy_lanes(host + offsets[row], &lanes[row * VGPU_ROW_LANES],
				VGPU_ROW_LANES * sizeof(u32));
}

static noinline void load_rows(u32 *rows, const u8 *host, const u32 *offsets)
{
	VGPU_UNROLL
	for (u32 row = 0; row < VGPU_GANG_ROWS; row++)
		rows[row] = *(const u32 *)(host + offsets[row]);
}

static noinline void load_strided(u32 *lanes, const u8 *host, const u32 *offsets, long stride)
{
	for (u32 row = 0; row < VGPU_GANG_ROWS; row++, lanes += VGPU_ROW_LANES) {
		const u8 *memory = host + offsets[row];

		VGPU_UNROLL
		for (long i = 0; i < VGPU_ROW_LANES; i++)
			lanes[i] = *(const u32 *)(memory + i * stride);
	}
}

static __always_inline void load(struct vgpu_gang *gang, const struct vgpu_op *op,
				 struct vgpu_translation at, vgpu_handler *otherwise)
{
	struct vgpu_value *dst = vgpu_operand(gang, op, 0);

	if (!at.host)
		otherwise(gang, op);
	else if (at.stride == sizeof(u32))
		load_dense(vgpu_set_varying(dst, 32), at.host, gang->sm->scratch);
	else if (at.stride)
		load_strided(vgpu_set_varying(dst, 32), at.host, gang->sm->scratch, at.stride);
	else
		load_rows(vgpu_set_rows(dst, 32, 0), at.host, gang->sm->scratch);
}

static __always_inline bool stores_whole_register(const struct vgpu_gang *gang,
						  const struct vgpu_op *op)
{
	return gang->full_warps == VGPU_ALL_WARPS &&
	       vgpu_operand(gang, op, 1)->form.shape == VGPU_VARYING;
}

static __always_inline void store(struct vgpu_gang *gang, const struct vgpu_op *op,
				  struct vgpu_translation at, vgpu_handler *otherwise)
{
	if (at.stride == sizeof(u32))
		store_dense((const u32 *)(vgpu_operand(gang, op, 1)->rows + VGPU_WARP_BYTES(32)),
			    at.host, gang->sm->scratch);
	else
		otherwise(gang, op);
}

static noinline void load_advanced(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	load(gang, op, translate_advanced(gang, op), VGPU_SIMD(vgpu_fused_indexed_ld_b32));
}

static noinline void store_advanced(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	store(gang, op, translate_advanced(gang, op), VGPU_SIMD(vgpu_fused_indexed_st_b32));
}

VGPU_FUSED_HANDLER(ld_word_by_index)
{
	load(gang, op, translate_rows(gang, op, 1, VGPU_BY_INDEX), load_advanced);
}

VGPU_FUSED_HANDLER(ld_word_by_offset)
{
	load(gang, op, translate_rows(gang, op, 1, VGPU_BY_OFFSET), VGPU_SIMD(vgpu_op_ld_b32));
}

VGPU_FUSED_HANDLER(ld_word_by_address)
{
	load(gang, op, translate_rows(gang, op, 1, VGPU_BY_ADDRESS), VGPU_SIMD(vgpu_op_ld_b32));
}

VGPU_FUSED_HANDLER(st_word_by_index)
{
	if (stores_whole_register(gang, op))
		store(gang, op, translate_rows(gang, op, 0, VGPU_BY_INDEX), store_advanced);
	else
		VGPU_SIMD(vgpu_fused_indexed_st_b32)(gang, op);
}

VGPU_FUSED_HANDLER(st_word_by_offset)
{
	if (stores_whole_register(gang, op))
		store(gang, op, translate_rows(gang, op, 0, VGPU_BY_OFFSET),
		      VGPU_SIMD(vgpu_op_st_b32));
	else
		VGPU_SIMD(vgpu_op_st_b32)(gang, op);
}

VGPU_FUSED_HANDLER(st_word_by_address)
{
	if (stores_whole_register(gang, op))
		store(gang, op, translate_rows(gang, op, 0, VGPU_BY_ADDRESS),
		      VGPU_SIMD(vgpu_op_st_b32));
	else
		VGPU_SIMD(vgpu_op_st_b32)(gang, op);
}

#endif
