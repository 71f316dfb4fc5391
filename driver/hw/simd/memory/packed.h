/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A vector of lanes that lie side by side in memory, each with words for several registers. The
 * memory is aligned only to a lane's words.
 */
#ifndef VGPU_HW_SIMD_PACKED_H
#define VGPU_HW_SIMD_PACKED_H

#include "../arch/arch.h"

typedef vu64 vgpu_unaligned __aligned(1);

/* Each lane has @count words, 2 or 4; vector n of @words gets word n of every lane. */
static __always_inline void vgpu_load_words(const u8 *memory, u32 count, vu32 *words)
{
	const vgpu_unaligned *in = (const vgpu_unaligned *)memory;
	vu64 even[2] = {}, odd[2] = {};

	VGPU_UNROLL
	for (u32 i = 0; i < count / 2; i++) {
		even[i] = (vu64)vgpu_low_words(in[2 * i], in[2 * i + 1]);
		odd[i] = (vu64)vgpu_high_words(in[2 * i], in[2 * i + 1]);
	}
	words[0] = count == 2 ? (vu32)even[0] : vgpu_low_words(even[0], even[1]);
	words[1] = count == 2 ? (vu32)odd[0] : vgpu_low_words(odd[0], odd[1]);
	if (count == 2)
		return;
	words[2] = vgpu_high_words(even[0], even[1]);
	words[3] = vgpu_high_words(odd[0], odd[1]);
}

static __always_inline void vgpu_store_words(u8 *memory, u32 count, const vu32 *words)
{
	vu32 even[2] = { words[0] }, odd[2] = { words[1] }, pairs[2];

	if (count == 4) {
		vgpu_zip_words(words[0], words[2], even);
		vgpu_zip_words(words[1], words[3], odd);
	}
	VGPU_UNROLL
	for (u32 i = 0; i < count / 2; i++) {
		vgpu_zip_words(even[i], odd[i], pairs);
		((vgpu_unaligned *)memory)[2 * i] = (vu64)pairs[0];
		((vgpu_unaligned *)memory)[2 * i + 1] = (vu64)pairs[1];
	}
}

#endif
