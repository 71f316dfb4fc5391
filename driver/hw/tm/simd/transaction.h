/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the parts of transactional memory share. */
#ifndef VGPU_HW_TM_TRANSACTION_H
#define VGPU_HW_TM_TRANSACTION_H

#include "../../simd/memory/translate.h"
#include "../../tm.h"
#include "../logs.h"

#define VGPU_TM_WORD 8
#define VGPU_TM_HASH 0x9e3779b97f4a7c15ull

#define for_each_mask_lane(lane, mask)                                   \
	for (u32 lane = vgpu_mask_next(mask, 0); lane < VGPU_GANG_LANES; \
	     lane = vgpu_mask_next(mask, lane + 1))

/* The lowest lane from @lane on, or VGPU_GANG_LANES. */
static __always_inline u32 vgpu_mask_next(const union vgpu_mask *mask, u32 lane)
{
	for (; lane < VGPU_GANG_LANES; lane = (lane | 63) + 1) {
		u64 left = mask->word[lane / 64] >> lane % 64;

		if (left)
			return lane + __builtin_ctzll(left);
	}
	return VGPU_GANG_LANES;
}

static __always_inline void vgpu_mask_set(union vgpu_mask *mask, u32 lane)
{
	mask->word[lane / 64] |= BIT_ULL(lane % 64);
}

static __always_inline bool vgpu_mask_has(const union vgpu_mask *mask, u32 lane)
{
	return mask->word[lane / 64] >> lane % 64 & 1;
}

/* Keeps the lanes of @mask that @other has too, and returns whether there are any. */
static __always_inline bool vgpu_mask_keep(union vgpu_mask *mask, const union vgpu_mask *other)
{
	for (size_t i = 0; i < ARRAY_SIZE(mask->word); i++)
		mask->word[i] &= other->word[i];
	return vgpu_mask_any(mask);
}

/* From a bit a byte to all the bits of those bytes. */
static __always_inline u64 vgpu_tm_bits(u8 bytes)
{
	u64 spread = bytes * 0x0101010101010101ull & 0x8040201008040201ull;

	return ((spread + 0x7f7f7f7f7f7f7f7full) >> 7 & 0x0101010101010101ull) * 0xff;
}

/* Where a lane has byte @offset of a window. In local memory only its half of the word follows. */
static __always_inline u8 *vgpu_tm_host(const struct vgpu_gang *gang,
					const struct vgpu_window *window, u32 lane, u32 offset)
{
	size_t at = offset;

	if (window->space == VGPU_SPACE_SHARED)
		at += gang->shared_offset[lane / VGPU_ROW_LANES] &
		      vgpu_window_mask(window, gang->shared);
	else if (window->space == VGPU_SPACE_LOCAL)
		at = (at / 4 * vgpu_local_pitch(gang) + lane * sizeof(u32) + at % 4) &
		     vgpu_window_mask(window, gang->local);
	return window->host + at;
}

/* transaction.c */
/* Ends the transactions of some active lanes, which stay on the path. */
void VGPU_SIMD(vgpu_tm_close)(struct vgpu_gang *gang, const union vgpu_mask *lanes, bool committed);
/* Sends some active lanes to try again. With the last of them goes the current path. */
void VGPU_SIMD(vgpu_tm_abort)(struct vgpu_gang *gang, const union vgpu_mask *lanes);

/*
 * commit.c. The first says whether each of a lane's reads holds at some time during the call,
 * and the second whether they are known to have held all at once.
 */
bool VGPU_SIMD(vgpu_tm_is_fresh)(struct vgpu_gang *gang, u32 lane);
bool VGPU_SIMD(vgpu_tm_is_valid)(struct vgpu_gang *gang, u32 lane);

#endif
