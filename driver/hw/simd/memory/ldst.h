/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Moves translated lanes between memory and registers, in either direction. */
#ifndef VGPU_HW_SIMD_LDST_H
#define VGPU_HW_SIMD_LDST_H

#include "translate.h"
#include "packed.h"

/**
 * struct vgpu_ldst - What a load or store moves; a constant wherever it is used
 * @store: It writes memory.
 * @count: Registers.
 * @size: Bytes of memory that each of those takes.
 * @is_signed: A narrow load extends the sign.
 */
struct vgpu_ldst {
	bool store;
	u32 count;
	u32 size;
	bool is_signed;
};

/**
 * struct vgpu_warp_lanes - One warp's part of the registers of a load or store
 * @of: By register: its first lane.
 */
struct vgpu_warp_lanes {
	u8 *of[4];
};

static __always_inline u32 vgpu_ldst_bits(struct vgpu_ldst what)
{
	return what.size == sizeof(u64) ? 64 : 32;
}

static __always_inline u64 vgpu_load_element(struct vgpu_ldst what, const u8 *memory)
{
	if (what.size == sizeof(u8))
		return what.is_signed ? (u32)(s8)*memory : *memory;
	if (what.size == sizeof(u16))
		return what.is_signed ? (u32)(*(const s16 *)memory) : *(const u16 *)memory;
	return what.size == sizeof(u32) ? *(const u32 *)memory : *(const u64 *)memory;
}

static __always_inline void vgpu_ldst_element(struct vgpu_ldst what, u8 *memory, u8 *lane)
{
	if (!what.store && what.size == sizeof(u64))
		*(u64 *)lane = vgpu_load_element(what, memory);
	else if (!what.store)
		*(u32 *)lane = vgpu_load_element(what, memory);
	else if (what.size == sizeof(u8))
		*memory = *(u32 *)lane;
	else if (what.size == sizeof(u16))
		*(u16 *)memory = *(u32 *)lane;
	else if (what.size == sizeof(u32))
		*(u32 *)memory = *(u32 *)lane;
	else
		*(u64 *)memory = *(u64 *)lane;
}

static __always_inline void vgpu_ldst_lane(struct vgpu_ldst what, u8 *memory,
					   struct vgpu_warp_lanes regs, size_t lane)
{
	VGPU_UNROLL
	for (size_t n = 0; n < what.count; n++)
		vgpu_ldst_element(what, memory + n * what.size,
				  regs.of[n] + lane * vgpu_ldst_bits(what) / 8);
}

static __always_inline void vgpu_ldst_row(struct vgpu_ldst what, u8 *memory, long stride,
					  struct vgpu_warp_lanes regs, size_t first)
{
	VGPU_UNROLL
	for (long i = 0; i < VGPU_ROW_LANES; i++, memory += stride) {
		/* Or the compiler keeps every multiple of the stride, on the stack. */
		if (!__builtin_constant_p(stride))
			OPTIMIZER_HIDE_VAR(memory);
		vgpu_ldst_lane(what, memory, regs, first + i);
	}
}

/* One lane in local memory, where a lane's words are @pitch apart. */
static __always_inline void vgpu_ldst_local_lane(struct vgpu_ldst what, u8 *memory, size_t pitch,
						 struct vgpu_warp_lanes regs, size_t lane)
{
	const size_t words = vgpu_ldst_bits(what) / 32;
	struct vgpu_ldst word = what;

	word.size = what.size / words;
	VGPU_UNROLL
	for (size_t i = 0; i < what.count * words; i++)
		vgpu_ldst_element(word, memory + i * pitch,
				  regs.of[i / words] + (lane * words + i % words) * 4);
}

static __always_inline void vgpu_store_active(vu32 *memory, vu32 words, u32 active, u32 i)
{
	memory[i] = active == U32_MAX ? words :
					vgpu_select32(vgpu_lanes32(active, i), words, memory[i]);
}

/* Whole words at the same place in the local memory of each lane of a warp. */
static __always_inline void vgpu_ldst_slot(struct vgpu_ldst what, u8 *memory, size_t pitch,
					   struct vgpu_warp_lanes regs, u32 active)
{
	for (u32 n = 0; n < what.count; n++, memory += pitch * what.size / 4) {
		vu32 *low = (vu32 *)memory, *high = (vu32 *)(memory + pitch),
		     *lanes = (vu32 *)regs.of[n];
		vu64 *wide = (vu64 *)regs.of[n];

		for (u32 i = 0; i < VGPU_WARP_VECTORS; i++) {
			if (what.size == sizeof(u32) && what.store) {
				vgpu_store_active(low, lanes[i], active, i);
			} else if (what.size == sizeof(u32)) {
				lanes[i] = low[i];
			} else if (what.store) {
				vgpu_store_active(low, vgpu_low_words(wide[2 * i], wide[2 * i + 1]),
						  active, i);
				vgpu_store_active(high,
						  vgpu_high_words(wide[2 * i], wide[2 * i + 1]),
						  active, i);
			} else {
				for (u32 half = 2 * i; half < 2 * i + 2; half++)
					wide[half] = vgpu_zext(((hu32 *)low)[half]) |
						     vgpu_zext(((hu32 *)high)[half]) << 32;
			}
		}
	}
}

static __always_inline bool vgpu_can_store_masked(struct vgpu_ldst what)
{
	return VGPU_HAS_MASKED_STORE && what.store && what.count == 1 && what.size == sizeof(u32);
}

/* Stores the @active lanes of a row of a warp side by side, and touches no other word. */
static __always_inline void vgpu_store_masked(u8 *memory, struct vgpu_warp_lanes regs, u32 active,
					      u32 row)
{
	const u32 *words = (const u32 *)regs.of[0];

	if ((u8)(active >> row * VGPU_ROW_LANES) == U8_MAX)
		vgpu_copy_lanes(memory, words + row * VGPU_ROW_LANES, VGPU_ROW_LANES * sizeof(u32));
	else
		vgpu_store_row_masked(memory, words, active, row);
}

/* One vector of lanes that lie side by side in memory, with elements of up to a word. */
static __always_inline void vgpu_ldst_packed(struct vgpu_ldst what, u8 *memory,
					     struct vgpu_warp_lanes regs, size_t i)
{
	vu32 words[4];

	VGPU_UNROLL
	for (u32 n = 0; n < what.count; n++)
		words[n] = ((vu32 *)regs.of[n])[i];
	if (what.count > 1 && what.store)
		vgpu_store_words(memory, what.count, words);
	else if (what.count > 1)
		vgpu_load_words(memory, what.count, words);
	else if (what.store)
		vgpu_store_narrow(memory, what.size, words[0]);
	else
		words[0] = vgpu_load_narrow(memory, what.size, what.is_signed);
	if (what.store)
		return;
	VGPU_UNROLL
	for (u32 n = 0; n < what.count; n++)
		((vu32 *)regs.of[n])[i] = words[n];
}

/* A row or a warp: @count lanes from @first on, which lie side by side in memory. */
static __always_inline void vgpu_ldst_contiguous(struct vgpu_ldst what, u8 *memory,
						 struct vgpu_warp_lanes regs, size_t first,
						 u32 count)
{
	const bool packed = what.size <= sizeof(u32) && count >= VGPU_LANES32;
	u8 *lanes = regs.of[0] + first * what.size;

	if (what.count == 1 && what.size >= sizeof(u32)) {
		vgpu_copy_lanes(what.store ? memory : lanes, what.store ? lanes : memory,
				count * what.size);
		return;
	}
	VGPU_UNROLL
	for (size_t lane = 0; lane < count; lane += packed ? VGPU_LANES32 : VGPU_ROW_LANES) {
		u8 *at = memory + lane * what.count * what.size;

		if (packed)
			vgpu_ldst_packed(what, at, regs, (first + lane) / VGPU_LANES32);
		else
			vgpu_ldst_row(what, at, what.count * what.size, regs, first + lane);
	}
}

#endif
