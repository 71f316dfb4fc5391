/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The fast path of translation, for a gang whose active lanes are all in one window. It leaves offsets in
 * the SM's scratch. For a compact address, lane n of row r is then at host + offset[r] + n * stride;
 * for a varying one, lane n is at host + offset[n]. The idle rows or lanes of active warps are safe
 * to read.
 */
#ifndef VGPU_HW_SIMD_TLB_H
#define VGPU_HW_SIMD_TLB_H

#include "translate.h"

/* What the address of a request is. */
enum vgpu_addressing {
	VGPU_BY_OFFSET, /* into shared memory */
	VGPU_BY_ADDRESS, /* of 64 bits */
	VGPU_BY_INDEX, /* an index from a uniform base; see fused/indexed.c */
};

/**
 * struct vgpu_translation - Where the offsets of a gang lead
 * @host: What they are added to; NULL if the gang must go the general way.
 * @stride: For a compact address: bytes from a lane of a row to the next.
 */
struct vgpu_translation {
	u8 *host;
	long stride;
};

/**
 * struct vgpu_span - The addresses or indices that lead into one window
 * @window: The window.
 * @range: How they become offsets.
 * @start: Where in @window the first of them leads.
 * @count: How many there are.
 */
struct vgpu_span {
	struct vgpu_window window;
	struct vgpu_range range;
	u64 start;
	u64 count;
};

/* Translates the addresses if @span has them all, and then tells the TLB. */
struct vgpu_translation VGPU_SIMD(vgpu_tlb_fill)(const struct vgpu_gang *gang,
						 const struct vgpu_request *request,
						 enum vgpu_addressing by, u64 base,
						 struct vgpu_span *span);

/* For an offset or an address. Finds the window afresh, and tells the TLB. */
struct vgpu_translation VGPU_SIMD(vgpu_tlb_miss)(const struct vgpu_gang *gang,
						 const struct vgpu_request *request,
						 enum vgpu_addressing by);

/* These confine a gang's addresses, and return false if an active lane had to be forced. */
bool VGPU_SIMD(vgpu_confine_gang32)(const struct vgpu_gang *gang, const struct vgpu_value *address,
				    const struct vgpu_range *range);
bool VGPU_SIMD(vgpu_confine_gang64)(const struct vgpu_gang *gang, const struct vgpu_value *address,
				    const struct vgpu_range *range);

static __always_inline void vgpu_confine_warp(const void *addresses, u32 bits,
					      struct vgpu_range range, u32 wanted, vu32 *offsets,
					      vu32 *stray)
{
	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
		offsets[i] = vgpu_confine(addresses, bits, i, range,
					  __builtin_constant_p(wanted) && wanted == U32_MAX ?
						  ~(vs32){} :
						  vgpu_lanes32(wanted, i),
					  stray);
}

/* Says which instruction and way of addressing an entry of the TLB is for; never 0. */
static __always_inline u64 vgpu_tlb_owner(const struct vgpu_op *op, enum vgpu_addressing by)
{
	return (u64)op->site << 2 | by;
}

/* What an offset or an address counts from, where that can differ from one time to the next. */
static __always_inline u64 vgpu_base_of(const struct vgpu_gang *gang, enum vgpu_addressing by)
{
	return by == VGPU_BY_OFFSET ? (unsigned long)gang->shared : 0;
}

static __always_inline s64 vgpu_stride_of(const struct vgpu_value *value)
{
	return value->form.shape == VGPU_VARYING ? 0 : value->stride;
}

/* All ones if the instruction's entry of the TLB holds, else 0; to mask what is taken from it. */
static __always_inline unsigned long vgpu_tlb_hit(const struct vgpu_gang *gang,
						  const struct vgpu_op *op, enum vgpu_addressing by,
						  u64 base, s64 stride)
{
	const struct vgpu_tlb_entry *entry = vgpu_tlb_entry(gang->sm, op);

	return array_index_mask_nospec((entry->owner ^ vgpu_tlb_owner(op, by)) |
					       (entry->base ^ base) | (entry->stride ^ stride),
				       1);
}

/* Each block of the gang has its own part of shared memory. */
void VGPU_SIMD(vgpu_add_block_offsets)(const struct vgpu_gang *gang,
				       const struct vgpu_value *address);

/* Returns false unless the instruction's entry of the TLB has all the addresses. */
static __always_inline bool vgpu_tlb_lookup(const struct vgpu_gang *gang,
					    const struct vgpu_request *request,
					    enum vgpu_addressing by, u64 base,
					    struct vgpu_translation *at)
{
	const struct vgpu_tlb_entry *entry = vgpu_tlb_entry(gang->sm, request->op);
	const struct vgpu_value *address = request->address;
	const u32 bits = by == VGPU_BY_ADDRESS ? 64 : 32;
	const s64 stride = vgpu_stride_of(address);
	struct vgpu_range range = entry->range;
	unsigned long hit = vgpu_tlb_hit(gang, request->op, by, base, stride);
	vu32 stray = {};

	if (unlikely(!hit))
		return false;
	if (by != VGPU_BY_INDEX)
		range.shift = 0;
	if (address->form.shape != VGPU_VARYING && gang->rows == U32_MAX) {
		vgpu_confine_warp(address->rows, bits, range, U32_MAX, (vu32 *)gang->sm->scratch,
				  &stray);
		if (unlikely(vgpu_any_set(stray)))
			return false;
	} else if (!(bits == 64 ? VGPU_SIMD(vgpu_confine_gang64) :
				  VGPU_SIMD(vgpu_confine_gang32))(gang, address, &entry->range)) {
		return false;
	}
	if (by == VGPU_BY_OFFSET && gang->sm->layout.group_blocks > 1)
		VGPU_SIMD(vgpu_add_block_offsets)(gang, address);
	*at = (struct vgpu_translation){ (u8 *)((unsigned long)entry->host & hit),
					 (u64)stride << range.shift & hit };
	return true;
}

/* For an offset or an address. */
static __always_inline struct vgpu_translation vgpu_translate_gang(
	const struct vgpu_gang *gang, const struct vgpu_request *request, enum vgpu_addressing by)
{
	struct vgpu_translation at;

	if (likely(vgpu_tlb_lookup(gang, request, by, vgpu_base_of(gang, by), &at)))
		return at;
	return VGPU_SIMD(vgpu_tlb_miss)(gang, request, by);
}

#endif
