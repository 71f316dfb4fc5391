// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "tlb.h"

/* Steeper rows are translated lane by lane. */
#define MAX_STRIDE (1 << 26)

static __always_inline bool confine_gang(const struct vgpu_gang *gang,
					 const struct vgpu_value *address, u32 bits,
					 struct vgpu_range range)
{
	vu32 *offsets = (vu32 *)gang->sm->scratch, stray = {};
	const u8 *lanes = address->rows + VGPU_WARP_BYTES(bits);

	if (address->form.shape != VGPU_VARYING) {
		vgpu_confine_warp(address->rows, bits, range, gang->rows, offsets, &stray);
		return !vgpu_any_set(stray);
	}
	for_each_bit(warp, gang->warps) {
		const u8 *addresses = lanes + warp * VGPU_WARP_BYTES(bits);

		if (gang->full_warps & BIT(warp))
			vgpu_confine_warp(addresses, bits, range, U32_MAX,
					  &offsets[warp * VGPU_WARP_VECTORS], &stray);
		else
			vgpu_confine_warp(addresses, bits, range, gang->active.warp[warp],
					  &offsets[warp * VGPU_WARP_VECTORS], &stray);
	}
	return !vgpu_any_set(stray);
}

bool VGPU_SIMD(vgpu_confine_gang32)(const struct vgpu_gang *gang, const struct vgpu_value *address,
				    const struct vgpu_range *range)
{
	return confine_gang(gang, address, 32, *range);
}

bool VGPU_SIMD(vgpu_confine_gang64)(const struct vgpu_gang *gang, const struct vgpu_value *address,
				    const struct vgpu_range *range)
{
	return confine_gang(gang, address, 64,
			    (struct vgpu_range){ range->bias, range->last, range->low_bits, 0 });
}

void VGPU_SIMD(vgpu_add_block_offsets)(const struct vgpu_gang *gang,
				       const struct vgpu_value *address)
{
	vu32 *offsets = (vu32 *)gang->sm->scratch;

	if (address->form.shape != VGPU_VARYING) {
		for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
			offsets[i] += ((const vu32 *)gang->shared_offset)[i];
		return;
	}
	for_each_bit(warp, gang->warps)
		for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
			offsets[warp * VGPU_WARP_VECTORS + i] +=
				gang->shared_offset[warp * VGPU_WARP_ROWS];
}

static bool span_addresses(const struct vgpu_gang *gang, const struct vgpu_request *request,
			   struct vgpu_span *span)
{
	u64 address = vgpu_lane_address(request->address, request->op,
					vgpu_mask_first(&gang->active));

	if (!vgpu_find_window(gang, request, address, &span->window))
		return false;
	span->range = (struct vgpu_range){ .bias = (s32)request->op->imm - span->window.base,
					   .low_bits = request->size - 1 };
	span->start = 0;
	span->count = vgpu_nr_starts(span->window.size, request->size);
	return true;
}

/* What is checked of a row is its lowest address, against a range that is shorter by its length. */
struct vgpu_translation VGPU_SIMD(vgpu_tlb_fill)(const struct vgpu_gang *gang,
						 const struct vgpu_request *request,
						 enum vgpu_addressing by, u64 base,
						 struct vgpu_span *span)
{
	const struct vgpu_value *address = request->address;
	const s64 stride = vgpu_stride_of(address);
	const u64 length = (stride < 0 ? -(u64)stride : (u64)stride) * (VGPU_ROW_LANES - 1);
	const u64 below = length & (u64)(stride >> 63);
	struct vgpu_tlb_entry *entry = vgpu_tlb_entry(gang->sm, request->op);
	unsigned long fits;
	u8 *host;

	if (span->window.space == VGPU_SPACE_LOCAL || stride & span->range.low_bits)
		return (struct vgpu_translation){};
	fits = array_index_mask_nospec((u64)stride + MAX_STRIDE, 2 * MAX_STRIDE) &
	       array_index_mask_nospec(length, span->count);
	span->range.bias -= below;
	span->range.last = (span->count - 1 - length) & fits;
	host = (u8 *)((unsigned long)(span->window.host +
				      ((span->start + (below << span->range.shift)) & fits)) &
		      fits);
	if (!fits ||
	    !(by == VGPU_BY_ADDRESS ? VGPU_SIMD(vgpu_confine_gang64) :
				      VGPU_SIMD(vgpu_confine_gang32))(gang, address, &span->range))
		return (struct vgpu_translation){};
	if (span->window.space == VGPU_SPACE_SHARED && gang->sm->layout.group_blocks > 1) {
		VGPU_SIMD(vgpu_add_block_offsets)(gang, address);
		host = (u8 *)((unsigned long)host & vgpu_window_mask(&span->window, gang->shared));
	}

	/*
	 * Other ways into shared memory would need the blocks' offsets added on a hit, and a test
	 * whether the block has exited.
	 */
	if (span->window.space != VGPU_SPACE_SHARED ||
	    VGPU_MEM_SPACE(request->op->mod) == VGPU_SPACE_SHARED) {
		*entry = (struct vgpu_tlb_entry){
			.mapping = entry->mapping,
			.owner = vgpu_tlb_owner(request->op, by),
			.base = base,
			.stride = stride,
			.range = span->range,
			.host = host,
		};
		vgpu_tlb_use(gang->sm, request->op);
	}
	return (struct vgpu_translation){ host, (u64)stride << span->range.shift & fits };
}

struct vgpu_translation VGPU_SIMD(vgpu_tlb_miss)(const struct vgpu_gang *gang,
						 const struct vgpu_request *request,
						 enum vgpu_addressing by)
{
	struct vgpu_span span;

	if (!span_addresses(gang, request, &span))
		return (struct vgpu_translation){};
	return VGPU_SIMD(vgpu_tlb_fill)(gang, request, by, vgpu_base_of(gang, by), &span);
}
