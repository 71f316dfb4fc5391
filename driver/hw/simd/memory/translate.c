// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "translate.h"

/* Every lane may need a search of the address space. */
#define WINDOW_COST 2

/* Finds the offsets of a warp's lanes in their window, and returns the lanes that are in it. */
static __always_inline u32 sift(const struct vgpu_request *request, const void *addresses, u32 bits,
				struct vgpu_translated_lanes *lanes)
{
	u32 count = vgpu_nr_starts(lanes->window.size, request->size), good = 0;
	u32 fits = array_index_mask_nospec(0, count);
	struct vgpu_range range = { (s32)request->op->imm - lanes->window.base, (count - 1) & fits,
				    request->size - 1, 0 };

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_VECTORS; i++) {
		vu32 stray = {};

		((vu32 *)lanes->offset)[i] = vgpu_confine(addresses, bits, i, range, ~(vs32){},
							  &stray);
		good |= vgpu_bits32(stray == 0) << i * VGPU_LANES32;
	}
	return good & fits;
}

static __always_inline u64 address_of(const struct vgpu_request *request, const void *addresses,
				      u32 lane)
{
	if (request->address->size == sizeof(u32))
		return ((const u32 *)addresses)[lane] + request->op->imm;
	return ((const u64 *)addresses)[lane] + (s32)request->op->imm;
}

/* Moves offsets within a block's or a thread's memory to where the gang keeps that. */
static __always_inline void rebase(const struct vgpu_gang *gang,
				   struct vgpu_translated_lanes *lanes)
{
	vu32 *offsets = (vu32 *)lanes->offset;

	lanes->host = lanes->window.host;
	lanes->pitch = sizeof(u32);
	if (lanes->window.space == VGPU_SPACE_SHARED)
		lanes->host += gang->shared_offset[lanes->warp * VGPU_WARP_ROWS] &
			       vgpu_window_mask(&lanes->window, gang->shared);
	if (lanes->window.space != VGPU_SPACE_LOCAL)
		return;
	lanes->host = (u8 *)((unsigned long)(lanes->host + lanes->warp * VGPU_WARP_BYTES(32)) &
			     vgpu_window_mask(&lanes->window, gang->local));
	lanes->pitch = vgpu_local_pitch(gang);
	for (u32 i = 0; i < VGPU_WARP_VECTORS; i++)
		offsets[i] = offsets[i] / 4 * lanes->pitch + offsets[i] % 4 +
			     (VGPU_IOTA32 + i * VGPU_LANES32) * 4;
}

bool VGPU_SIMD(vgpu_translate_next)(struct vgpu_gang *gang, const struct vgpu_request *request,
				    struct vgpu_translated_lanes *lanes)
{
	struct vgpu_window *window = &lanes->window;
	const void *addresses;
	u32 lane, good = 0;
	u64 address;

	if (!lanes->lanes_left) {
		if (!lanes->warps_left)
			return false;
		lanes->warp = __builtin_ctz(lanes->warps_left);
		lanes->warps_left &= lanes->warps_left - 1;
		lanes->lanes_left = gang->active.warp[lanes->warp];
	}
	gang->extra_cost += WINDOW_COST;
	addresses = vgpu_source_warp(lanes->addresses, lanes->warp);
	lane = __builtin_ctz(lanes->lanes_left);
	address = address_of(request, addresses, lane);
	if (address - window->base < window->size ||
	    vgpu_find_window(gang, request, address, window))
		good = request->address->size == sizeof(u32) ? sift(request, addresses, 32, lanes) :
							       sift(request, addresses, 64, lanes);
	if (unlikely(!(good & BIT(lane)))) {
		vgpu_gang_access_fault(gang, request->op, lanes->warp * VGPU_WARP_SIZE + lane,
				       VGPU_MEM_SPACE(request->op->mod), request->access,
				       request->size, address);
		return false;
	}
	lanes->lanes = lanes->lanes_left & good;
	lanes->lanes_left &= ~good;
	rebase(gang, lanes);
	return true;
}
