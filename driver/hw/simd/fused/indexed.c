// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A load or store, and the madw before it that forms its address from a base and an index. */
#include "../memory/access.h"
#include "fused.h"

/* The window is turned into a range of indices, so that no lane needs a 64-bit address. */
static bool span_indices(const struct vgpu_gang *gang, const struct vgpu_request *request,
			 struct vgpu_span *span)
{
	const struct vgpu_op *op = request->op;
	const s64 least = vgpu_fused(op)->index_is_signed ? S32_MIN : 0;
	const u32 shift = vgpu_fused(op)->index_shift;
	u64 origin = vgpu_index_base(gang, op) + (s32)op->imm;
	/* The first active lane chooses the window. */
	u64 leader = vgpu_value_lane(request->address, vgpu_mask_first(&gang->active));
	u64 index = least + (u32)(leader - least);
	s64 low, high;

	if (origin & (request->size - 1) ||
	    !vgpu_find_window(gang, request, origin + (index << shift), &span->window))
		return false;
	origin -= span->window.base;
	low = max_t(s64, -(u64)((s64)origin >> shift), least);
	high = min_t(s64, (s64)((u64)span->window.size - request->size - origin) >> shift,
		     least + U32_MAX);
	span->range = (struct vgpu_range){ .bias = -(u64)low, .shift = shift };
	span->start = origin + ((u64)low << shift);
	span->count = (u64)high - low + 1;
	span->count &= array_index_mask_nospec(span->count - 1, (u64)span->window.size) &
		       array_index_mask_nospec(span->start, span->window.size);
	return true;
}

static noinline struct vgpu_translation miss(const struct vgpu_gang *gang,
					     const struct vgpu_request *request)
{
	struct vgpu_span span;

	if (!span_indices(gang, request, &span))
		return (struct vgpu_translation){};
	return VGPU_SIMD(vgpu_tlb_fill)(gang, request, VGPU_BY_INDEX,
					vgpu_index_base(gang, request->op), &span);
}

/* Returns false, having moved nothing, unless the indices all lead into one window. */
static __always_inline bool access_by_index(struct vgpu_gang *gang, const struct vgpu_op *op,
					    struct vgpu_ldst what, struct vgpu_movers movers)
{
	const struct vgpu_request request =
		vgpu_ldst_request(op, what, vgpu_input(gang, op, VGPU_INPUT_INDEX));
	struct vgpu_translation at;

	if (request.address->form.shape == VGPU_UNIFORM || vgpu_would_tear(op, what) ||
	    vgpu_input(gang, op, VGPU_INPUT_BASE)->form.shape != VGPU_UNIFORM)
		return false;
	if (unlikely(!vgpu_tlb_lookup(gang, &request, VGPU_BY_INDEX, vgpu_index_base(gang, op),
				      &at)))
		at = miss(gang, &request);
	if (!at.host)
		return false;
	vgpu_order_before(op, what);
	vgpu_move(gang, &request, at, movers);
	vgpu_order_after(op, what);
	return true;
}

static __always_inline void form_address(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	if (vgpu_fused(op)->index_is_signed)
		VGPU_SIMD(vgpu_op_madw_s32)(gang, vgpu_earlier(gang, op, 1));
	else
		VGPU_SIMD(vgpu_op_madw_u32)(gang, vgpu_earlier(gang, op, 1));
}

#define INDEXED(name, ...)                                                       \
	VGPU_FUSED_HANDLER(indexed_##name)                                       \
	{                                                                        \
		if (access_by_index(gang, op, (struct vgpu_ldst){ __VA_ARGS__ }, \
				    VGPU_MOVERS(name)))                          \
			return;                                                  \
		form_address(gang, op);                                          \
		VGPU_SIMD(vgpu_op_##name)(gang, op);                             \
	}

VGPU_LOADS_AND_STORES(INDEXED)
