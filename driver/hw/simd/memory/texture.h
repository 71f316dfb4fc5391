/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The texture unit's parts. Each works on one vector of lanes. */
#ifndef VGPU_HW_SIMD_TEXTURE_H
#define VGPU_HW_SIMD_TEXTURE_H

#include "../ops/floats.h"
#include "vgpu_texture.h"

#define VGPU_CHANNELS 4
#define VGPU_SLICE_TAPS 4

/* The weights of a filter's taps add up to this. */
#define VGPU_WEIGHT_BITS 8
#define VGPU_FULL_WEIGHT (1 << VGPU_WEIGHT_BITS)

/**
 * struct vgpu_tap - A texel that takes part in a result, for a vector of lanes
 * @channel: Integers or floats, of 32 bits.
 * @weight: Its share of a blend, out of VGPU_FULL_WEIGHT.
 * @touched: Where its weight was not zero before it was rounded.
 */
struct vgpu_tap {
	vu32 channel[VGPU_CHANNELS];
	vs32 weight;
	vs32 touched;
};

static __always_inline vs32 vgpu_select_s32(vs32 mask, vs32 yes, vs32 no)
{
	return (vs32)vgpu_select32(mask, (vu32)yes, (vu32)no);
}

static __always_inline vs32 vgpu_clamp_s32(vs32 x, s32 low, s32 high)
{
	x = vgpu_select_s32(x < low, (vs32){} + low, x);
	return vgpu_select_s32(x > high, (vs32){} + high, x);
}

/* Splits a texel, which is in the first of @tap's channels as it lay in memory. */
void VGPU_SIMD(vgpu_texel_unpack)(const struct vgpu_texture *texture, struct vgpu_tap *tap);

/* What a program reads for channel @n of one tap, of a gathered one, and of a blend of @slices of four taps. */
vu32 VGPU_SIMD(vgpu_texel_read)(const struct vgpu_texture *texture, const struct vgpu_tap *tap,
				u32 n);
vu32 VGPU_SIMD(vgpu_texel_gather)(const struct vgpu_texture *texture, const struct vgpu_tap *tap,
				  u32 n);
vu32 VGPU_SIMD(vgpu_texel_blend)(const struct vgpu_texture *texture, const struct vgpu_tap *taps,
				 u32 slices, u32 n);

#endif
