// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Texel formats, and a filter's arithmetic as NVIDIA's hardware was measured to do it. */
#include "texture.h"

/* As many doubles as a vector has floats. Only for arithmetic, which GCC splits well. */
typedef double wide_f64 VGPU_VECTOR(2 * sizeof(vf32));
typedef s64 wide_s64 VGPU_VECTOR(2 * sizeof(vf32));
typedef u64 wide_u64 VGPU_VECTOR(2 * sizeof(vf32));

/* Bits that a tap keeps below the last place of the largest one. */
#define GUARD_BITS 4

/* The exponent of the least normal half, with a float's bias. */
#define HALF_MIN_EXPONENT 113
#define HALF_NAN 0x7fffe000

static __always_inline vu32 widen_half(vu32 half)
{
	vu32 magnitude = half & 0x7fff,
	     normal = (magnitude << 13) + ((HALF_MIN_EXPONENT - 1) << 23);
	vf32 tiny = __builtin_convertvector((vs32)magnitude, vf32) * 0x1p-24f;

	normal |= (vu32)((vs32)magnitude >= 0x7c00) & VGPU_INFINITY32;
	return vgpu_select32((vs32)magnitude < 0x400, (vu32)tiny, normal) | (half & 0x8000) << 16;
}

void VGPU_SIMD(vgpu_texel_unpack)(const struct vgpu_texture *texture, struct vgpu_tap *tap)
{
	bool is_signed = texture->kind == VGPU_CHANNEL_SINT || texture->kind == VGPU_CHANNEL_SNORM;
	u32 bits = texture->channel_size == 1 ? 8 : 16;
	const vu32 words[] = { tap->channel[0], tap->channel[1] };

	for (u32 n = 0; n < VGPU_CHANNELS && n < texture->nr_channels; n++) {
		vu32 top = words[n * bits / 32 % 2] << (32 - bits - n * bits % 32);

		tap->channel[n] = is_signed ? (vu32)((vs32)top >> (32 - bits)) : top >> (32 - bits);
		if (texture->kind == VGPU_CHANNEL_FLOAT)
			tap->channel[n] = widen_half(tap->channel[n]);
	}
}

static __always_inline vu32 normalize(const struct vgpu_texture *texture, vs32 x, u32 bits)
{
	s32 most = (1 << (bits - (texture->kind == VGPU_CHANNEL_SNORM))) - 1;

	return (vu32)(__builtin_convertvector(vgpu_clamp_s32(x, -most, most), vf32) / (float)most);
}

vu32 VGPU_SIMD(vgpu_texel_read)(const struct vgpu_texture *texture, const struct vgpu_tap *tap,
				u32 n)
{
	if (texture->kind < VGPU_CHANNEL_SNORM)
		return tap->channel[n];
	return normalize(texture, (vs32)tap->channel[n], texture->channel_size == 1 ? 8 : 16);
}

/* A filter's weighted sum is rounded to 16 bits, whatever the channels have. */
static __always_inline vu32 normalize_sum(const struct vgpu_texture *texture, vs32 sum)
{
	if (texture->channel_size == 2)
		sum = (sum + VGPU_FULL_WEIGHT / 2) >> VGPU_WEIGHT_BITS;
	else if (texture->kind == VGPU_CHANNEL_UNORM)
		sum = (sum * 0x101 + VGPU_FULL_WEIGHT / 2) >> VGPU_WEIGHT_BITS;
	else
		sum += ((sum >> 4) + (sum >> 12) + 4) >> 3; /* times 32767 / (127 * 256) */
	return normalize(texture, sum, 16);
}

vu32 VGPU_SIMD(vgpu_texel_gather)(const struct vgpu_texture *texture, const struct vgpu_tap *tap,
				  u32 n)
{
	if (texture->kind < VGPU_CHANNEL_SNORM)
		return tap->channel[n];
	return normalize_sum(texture, (vs32)tap->channel[n] * VGPU_FULL_WEIGHT);
}

static __always_inline vs32 exponent_of(vu32 x)
{
	return (vs32)(x >> 23 & 0xff);
}

/* The largest exponent of a slice's taps. Those of no weight have no say. */
static __always_inline vs32 top_exponent(const struct vgpu_tap *taps, u32 n, s32 least)
{
	vs32 top = (vs32){} + least;

	for (u32 i = 0; i < VGPU_SLICE_TAPS; i++) {
		vs32 exponent = exponent_of(taps[i].channel[n]) & (taps[i].weight > 0);

		top = vgpu_select_s32(exponent > top, exponent, top);
	}
	return top;
}

/*
 * Adds a slice to @sum. Its taps are aligned to @top and cut to @precision bits, subnormal floats
 * counting as zero. Their exact sum is then rounded down by @dropped bits.
 */
static __always_inline void add_slice(wide_f64 *sum, const struct vgpu_tap *taps, u32 n,
				      u32 precision, vs32 top, vs32 dropped)
{
	wide_f64 part = {};

	for (u32 i = 0; i < VGPU_SLICE_TAPS; i++) {
		vu32 x = taps[i].channel[n];
		vs32 exponent = exponent_of(x), sign = (vs32)x >> 31;
		vs32 aligned = (vs32)vgpu_shr32(x << 8 | VGPU_SIGN32,
						(vu32)(top - exponent) + (32 - precision));

		aligned = ((aligned & (exponent > 0)) ^ sign) - sign;
		part += __builtin_convertvector(aligned, wide_f64) *
			__builtin_convertvector(taps[i].weight, wide_f64);
	}
	if (vgpu_bits32(dropped > 0)) {
		dropped = vgpu_clamp_s32(dropped, 0, 0xff);
		top += dropped;
		part = __builtin_convertvector(
			__builtin_convertvector(part, wide_s64) >>
				__builtin_convertvector(vgpu_clamp_s32(dropped, 0, 63), wide_s64),
			wide_f64);
	}
	top += (s32)(1023 - 127 - (precision - 1) - VGPU_WEIGHT_BITS);
	*sum += part * (wide_f64)(__builtin_convertvector(top, wide_u64) << 52);
}

/* Rounds to @precision bits, with ties away from zero. */
static __always_inline vu32 round_sum(const wide_f64 *sum, u32 precision)
{
	u64 last_place = 1ull << (53 - precision);
	wide_u64 bits = ((wide_u64)*sum + last_place / 2) & -last_place;

	return (vu32) __builtin_convertvector((wide_f64)bits, vf32);
}

/* Below the least normal half, the last place stays 2^-24. */
static __always_inline vu32 round_to_half(const wide_f64 *sum)
{
	vu32 exact = (vu32) __builtin_convertvector(*sum, vf32);
	vs32 tiny = exponent_of(exact) < HALF_MIN_EXPONENT;
	vf32 halves = (vf32)(exact & ~VGPU_SIGN32 & (vu32)tiny) * 0x1p25f;
	vs32 places = (__builtin_convertvector(halves, vs32) + 1) >> 1;
	vu32 rounded = (vu32)(__builtin_convertvector(places, vf32) * 0x1p-24f);

	return vgpu_select32(tiny, rounded | (exact & VGPU_SIGN32), round_sum(sum, 11));
}

static vu32 blend_floats(const struct vgpu_texture *texture, const struct vgpu_tap *taps,
			 u32 slices, u32 n)
{
	bool is_half = texture->channel_size == 2;
	vu32 result, all_negative = vgpu_splat32(VGPU_SIGN32);
	vf32 unbounded = {}; /* the sum of the infinities and NaNs */
	vs32 tops[2], highest = {};
	wide_f64 sum = {};

	for (u32 i = 0; i < slices * VGPU_SLICE_TAPS; i++) {
		vu32 x = taps[i].channel[n], counts = (vu32)taps[i].touched;

		unbounded += (vf32)(x & counts & (vu32)(exponent_of(x) == 0xff));
		all_negative &= x | ~counts;
	}
	for (u32 i = 0; i < slices; i++) {
		tops[i] = top_exponent(taps + i * VGPU_SLICE_TAPS, n,
				       is_half ? HALF_MIN_EXPONENT : 1);
		highest = vgpu_select_s32(tops[i] > highest, tops[i], highest);
	}
	/* Slices of floats meet on a common exponent that is a multiple of 4. */
	for (u32 i = 0; i < slices; i++)
		add_slice(&sum, taps + i * VGPU_SLICE_TAPS, n, (is_half ? 11 : 24) + GUARD_BITS,
			  tops[i], is_half ? (vs32){} : (highest & -4) - tops[i]);
	result = is_half ? round_to_half(&sum) : round_sum(&sum, 24);
	result = vgpu_select32(exponent_of(result) == 0, (result & VGPU_SIGN32) | all_negative,
			       result);
	result = vgpu_select32(unbounded != 0, (vu32)unbounded, result);
	return vgpu_select32(vgpu_unordered32(unbounded, unbounded),
			     vgpu_splat32(is_half ? HALF_NAN : VGPU_NAN32), result);
}

vu32 VGPU_SIMD(vgpu_texel_blend)(const struct vgpu_texture *texture, const struct vgpu_tap *taps,
				 u32 slices, u32 n)
{
	vs32 sum = {};

	if (texture->kind == VGPU_CHANNEL_FLOAT)
		return blend_floats(texture, taps, slices, n);
	for (u32 i = 0; i < slices * VGPU_SLICE_TAPS; i++)
		sum += (vs32)taps[i].channel[n] * taps[i].weight;
	return normalize_sum(texture, sum);
}
