/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * From a program's addresses to the engine's pointers. Every access goes through here.
 *
 * An address becomes an offset into a window: a mapping, or the gang's shared, local or parameter
 * memory. Offsets are checked and masked by vector arithmetic, never by a branch, so not even a
 * speculated access leaves the window.
 */
#ifndef VGPU_HW_SIMD_TRANSLATE_H
#define VGPU_HW_SIMD_TRANSLATE_H

#include "../../sm/cluster.h"
#include "../lanes.h"

/* Offsets are 32 bits wide, so a window shows only a part of a larger mapping. */
#define VGPU_MAX_WINDOW (1ull << 31)

/**
 * struct vgpu_window - One piece of memory that a program may access
 * @host: Its first byte.
 * @base: The address of that byte, as the instruction sees it.
 * @size: Its bytes.
 * @space: What kind of memory it is.
 */
struct vgpu_window {
	u8 *host;
	u64 base;
	u32 size;
	enum vgpu_space space;
};

/**
 * struct vgpu_request - An instruction's access to memory
 * @op: The instruction.
 * @address: Its address operand, or the index that a fused operation takes for one.
 * @access: What it does there.
 * @size: Bytes a lane, a power of two.
 */
struct vgpu_request {
	const struct vgpu_op *op;
	struct vgpu_value *address;
	enum vgpu_access access;
	u32 size;
};

static __always_inline struct vgpu_tlb_entry *vgpu_tlb_entry(struct vgpu_sm *sm,
							     const struct vgpu_op *op)
{
	return &sm->tlb[op->site % VGPU_TLB_ENTRIES];
}

/* To be called by whoever fills an instruction's entry. */
static __always_inline void vgpu_tlb_use(struct vgpu_sm *sm, const struct vgpu_op *op)
{
	sm->tlb_used |= BIT_ULL(op->site % VGPU_TLB_ENTRIES);
}

static __always_inline const struct vgpu_mapping *vgpu_find_mapping(struct vgpu_sm *sm,
								    const struct vgpu_op *op,
								    u64 address)
{
	const struct vgpu_mapping **known = &vgpu_tlb_entry(sm, op)->mapping;

	if (unlikely(!*known || address - (*known)->address >= (*known)->size)) {
		*known = vgpu_mmu_find(sm->table, address);
		vgpu_tlb_use(sm, op);
	}
	return *known;
}

/* Moves a window of the gang's shared memory to the block whose rank @address has. */
static __always_inline bool vgpu_move_window(const struct vgpu_gang *gang, enum vgpu_space space,
					     u32 address, struct vgpu_window *window)
{
	const struct vgpu_block *block = vgpu_addressed_block(gang, 0, space, address);

	if (!block)
		return false;
	window->host = block->gang->shared;
	window->base += address - VGPU_ADDRESS_OFFSET(address);
	return true;
}

/* Finds the window around @address. Returns false if there is none that allows the access. */
static __always_inline bool vgpu_find_window(const struct vgpu_gang *gang,
					     const struct vgpu_request *request, u64 address,
					     struct vgpu_window *window)
{
	const struct vgpu_mapping *mapping;
	struct vgpu_sm *sm = gang->sm;
	u64 within = address, skipped = 0;
	enum vgpu_space space = vgpu_resolve_space(VGPU_MEM_SPACE(request->op->mod), &within);

	*window = (struct vgpu_window){ gang->shared, address - within, sm->layout.block_shared,
					space };
	if (space == VGPU_SPACE_SHARED)
		return likely(!sm->layout.has_ranked_addresses) ||
		       vgpu_move_window(gang, VGPU_MEM_SPACE(request->op->mod), within, window);
	if (space == VGPU_SPACE_PARAM) {
		window->host = (u8 *)sm->launch->params;
		window->size = sm->param_size;
		return request->access == VGPU_ACCESS_READ;
	}
	if (space == VGPU_SPACE_LOCAL) {
		window->host = gang->local;
		window->size = sm->launch->local_size;
		return request->access != VGPU_ACCESS_ATOMIC;
	}
	mapping = vgpu_find_mapping(sm, request->op, address);
	if (unlikely(!mapping))
		return false;
	if (unlikely(mapping->size > VGPU_MAX_WINDOW)) {
		skipped = ALIGN_DOWN(address - mapping->address, VGPU_MAX_WINDOW / 2);
		skipped &= array_index_mask_nospec(skipped, mapping->size);
	}
	window->host = mapping->host + skipped;
	window->base = mapping->address + skipped;
	window->size = min(mapping->size - skipped, VGPU_MAX_WINDOW);
	return request->access == VGPU_ACCESS_READ || mapping->writable;
}

/*
 * All ones if the window is @memory, and else 0. Offsets into shared and local memory are moved
 * after they are checked; a mispredicted branch to such a move is made harmless with this.
 */
static __always_inline unsigned long vgpu_window_mask(const struct vgpu_window *window,
						      const u8 *memory)
{
	return array_index_mask_nospec((unsigned long)window->host ^ (unsigned long)memory, 1);
}

/*
 * For a uniform address: finds its offset, or returns false. In shared memory the offset is within
 * any one block's part, and in local memory within any one thread's.
 */
static __always_inline bool vgpu_translate_uniform(const struct vgpu_gang *gang,
						   const struct vgpu_request *request,
						   struct vgpu_window *window, u32 *offset)
{
	u64 address = vgpu_lane_address(request->address, request->op, 0), within;
	unsigned long fits;

	if (!vgpu_find_window(gang, request, address, window))
		return false;
	within = address - window->base;
	fits = array_index_mask_nospec(within, window->size & -request->size);
	*offset = within & fits;
	return fits && !(within & (request->size - 1));
}

/*
 * Gives the offsets of vector @i of 32 addresses of @bits, forced into the range. Lanes outside
 * @wanted get 0. Sets @stray in the lanes that had to be forced.
 */
static __always_inline vu32 vgpu_confine(const void *addresses, u32 bits, u32 i,
					 struct vgpu_range range, vs32 wanted, vu32 *stray)
{
	vu32 low, high = {}, offset;

	if (bits == 32) {
		low = ((const vu32 *)addresses)[i] + (u32)range.bias;
	} else {
		vu64 first = ((const vu64 *)addresses)[2 * i] + range.bias;
		vu64 second = ((const vu64 *)addresses)[2 * i + 1] + range.bias;

		low = vgpu_low_words(first, second);
		high = vgpu_high_words(first, second);
	}
	low &= (vu32)wanted;
	offset = vgpu_min_u32(low, vgpu_splat32(range.last)) & ~range.low_bits;
	*stray |= (offset ^ low) | (high & (vu32)wanted);
	return vgpu_shl32(offset, vgpu_splat32(range.shift));
}

/* How many addresses of a window have @size bytes after them. */
static __always_inline u32 vgpu_nr_starts(u32 window_size, u32 size)
{
	return (window_size - size + 1) & array_index_mask_nospec(size - 1, window_size);
}

/**
 * struct vgpu_translated_lanes - The general way: the lanes of a warp that share a window
 * @offset: Lane n of @lanes is at @host + @offset[n].
 * @host: What the offsets are added to.
 * @warp: The warp at hand.
 * @lanes: Those of its lanes that are in @window.
 * @pitch: Bytes from a lane's word to its next: 4, except in local memory.
 * @lanes_left: The lanes of @warp that are still to come.
 * @warps_left: The warps that are still to come.
 * @addresses: Of the whole gang.
 * @window: The window at hand.
 */
struct vgpu_translated_lanes {
	u32 offset[VGPU_WARP_SIZE] __aligned(sizeof(vu32));
	u8 *host;
	u32 warp;
	u32 lanes;
	u32 pitch;
	u32 lanes_left;
	u32 warps_left;
	struct vgpu_source addresses;
	struct vgpu_window window;
};

/* Takes the addresses as a source, so it comes before any destination is given its form. */
static __always_inline void vgpu_translate_begin(const struct vgpu_gang *gang,
						 const struct vgpu_request *request,
						 struct vgpu_translated_lanes *lanes)
{
	lanes->addresses = vgpu_source(gang, request->address);
	lanes->warps_left = gang->warps;
	lanes->lanes_left = 0;
	lanes->window = (struct vgpu_window){};
}

/* Finds the next lanes. Returns false at the end, and after a fault, which it raises. */
bool VGPU_SIMD(vgpu_translate_next)(struct vgpu_gang *gang, const struct vgpu_request *request,
				    struct vgpu_translated_lanes *lanes);

static __always_inline u32 vgpu_local_pitch(const struct vgpu_gang *gang)
{
	return gang->width * VGPU_WARP_BYTES(32);
}

#endif
