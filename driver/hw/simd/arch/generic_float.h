/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The primitives on floats, which an instruction set replaces as it does those of generic.h. They
 * are IEEE's operations, in the processor's rounding mode. Which NaN they give is left open.
 */
#ifndef VGPU_HW_SIMD_ARCH_GENERIC_FLOAT_H
#define VGPU_HW_SIMD_ARCH_GENERIC_FLOAT_H

#include "generic.h"

#define VGPU_SIGN32 0x80000000u
#define VGPU_INFINITY32 0x7f800000u
#define VGPU_NORMAL32 0x00800000u
#define VGPU_NAN32 0x7fffffffu

#define VGPU_SIGN64 0x8000000000000000ull
#define VGPU_INFINITY64 0x7ff0000000000000ull
#define VGPU_NORMAL64 0x0010000000000000ull
#define VGPU_NAN64 0xfff8000000000000ull

/* The helpers that are the same for both widths: vgpu_abs32(), vgpu_abs64() and so on. */
#define VGPU_FLOAT_HELPERS(n)                                                                     \
	static __always_inline vf##n vgpu_choose##n(vs##n mask, vf##n yes, vf##n no)              \
	{                                                                                         \
		return (vf##n)vgpu_select##n(mask, (vu##n)yes, (vu##n)no);                        \
	}                                                                                         \
	static __always_inline vf##n vgpu_abs##n(vf##n x)                                         \
	{                                                                                         \
		return (vf##n)((vu##n)x & ~VGPU_SIGN##n);                                         \
	}                                                                                         \
	/* @x is not negative. */                                                                 \
	static __always_inline vf##n vgpu_with_sign##n(vf##n x, vf##n of)                         \
	{                                                                                         \
		return (vf##n)((vu##n)x | ((vu##n)of & VGPU_SIGN##n));                            \
	}                                                                                         \
	static __always_inline vf##n vgpu_zero_where##n(vs##n mask, vf##n x)                      \
	{                                                                                         \
		return (vf##n)((vu##n)x & ~((vu##n)mask >> 1));                                   \
	}                                                                                         \
	/* Where @inexact, the odd one of @x and its neighbour, which is nearer zero if @less. */ \
	static __always_inline vu##n vgpu_make_odd##n(vu##n x, vs##n inexact, vs##n less)         \
	{                                                                                         \
		return (x + (vu##n)(inexact & less)) | ((vu##n)inexact & 1);                      \
	}                                                                                         \
	/* A sum rounded to odd rounds to a narrower type as the exact sum does. */               \
	static __always_inline vf##n vgpu_odd_sum##n(vf##n a, vf##n b)                            \
	{                                                                                         \
		vf##n sum = a + b, of_b = sum - a;                                                \
		vf##n error = (a - (sum - of_b)) + (b - of_b);                                    \
                                                                                                  \
		return (vf##n)vgpu_make_odd##n((vu##n)sum, vgpu_abs##n(error) > 0,                \
					       (error < 0) ^ (sum < 0));                          \
	}                                                                                         \
	/* Adding @whole, from which on all values are integers, drops a fraction. */             \
	static __always_inline vf##n vgpu_round_by_adding##n(vf##n x, u32 round, vf##n whole)     \
	{                                                                                         \
		const vs##n one = (vs##n)((vf##n){} + 1);                                         \
		vf##n size = vgpu_abs##n(x);                                                      \
		vf##n near = vgpu_choose##n(size < whole, (size + whole) - whole, size);          \
		vf##n below = near - (vf##n)((near > size) & one);                                \
		vs##n away = round == VGPU_ROUND_UP ? x > 0 : x < 0;                              \
                                                                                                  \
		if (round == VGPU_ROUND_NEAREST)                                                  \
			return vgpu_with_sign##n(near, x);                                        \
		if (round != VGPU_ROUND_ZERO)                                                     \
			below += (vf##n)(away & (below < size) & one);                            \
		return vgpu_with_sign##n(below, x);                                               \
	}

VGPU_FLOAT_HELPERS(32)
VGPU_FLOAT_HELPERS(64)

static __always_inline vf32 vgpu_float32(float x)
{
	return (vf32)vgpu_splat32((union {
					  float value;
					  u32 bits;
				  }){ x }
					  .bits);
}

#ifndef vgpu_unordered32
/* Where either is a NaN. */
static __always_inline vs32 vgpu_unordered32(vf32 a, vf32 b)
{
	return (a != a) | (b != b);
}
#endif

#ifndef vgpu_unordered64
static __always_inline vs64 vgpu_unordered64(vf64 a, vf64 b)
{
	return (a != a) | (b != b);
}
#endif

#ifndef vgpu_lesser32
/* These give @b if the two are equal or either is a NaN. */
static __always_inline vf32 vgpu_lesser32(vf32 a, vf32 b)
{
	return vgpu_choose32(a < b, a, b);
}
#endif

#ifndef vgpu_greater32
static __always_inline vf32 vgpu_greater32(vf32 a, vf32 b)
{
	return vgpu_choose32(a > b, a, b);
}
#endif

#ifndef vgpu_sqrt32
static __always_inline vf32 vgpu_sqrt32(vf32 x)
{
	for (u32 i = 0; i < VGPU_LANES32; i++)
		x[i] = __builtin_sqrtf(x[i]);
	return x;
}
#endif

#ifndef vgpu_sqrt64
static __always_inline vf64 vgpu_sqrt64(vf64 x)
{
	for (u32 i = 0; i < VGPU_LANES64; i++)
		x[i] = __builtin_sqrt(x[i]);
	return x;
}
#endif

#ifndef vgpu_round32
/* To an integral value, by @round, a VGPU_ROUND_*. The processor must be rounding to nearest. */
static __always_inline vf32 vgpu_round32(vf32 x, u32 round)
{
	return vgpu_round_by_adding32(x, round, (vf32){} + 0x1p23f);
}
#endif

#ifndef vgpu_round64
static __always_inline vf64 vgpu_round64(vf64 x, u32 round)
{
	return vgpu_round_by_adding64(x, round, (vf64){} + 0x1p52);
}
#endif

#ifndef vgpu_f64_from_f32
static __always_inline vf64 vgpu_f64_from_f32(hf32 x)
{
	return __builtin_convertvector(x, vf64);
}
#endif

#ifndef vgpu_f64_from_s32
static __always_inline vf64 vgpu_f64_from_s32(hs32 x)
{
	return __builtin_convertvector(x, vf64);
}
#endif

#define VGPU_F16_INFINITY 0x7c00
/* What f32's exponent field has more than f16's. */
#define VGPU_F16_REBIAS ((127 - 15) << 23)

#ifndef vgpu_f32_from_f16
/* From the low half of each lane. */
static __always_inline vf32 vgpu_f32_from_f16(vu32 x)
{
	vs32 size = (vs32)x & 0x7fff;
	vs32 normal = ((size << 13) + VGPU_F16_REBIAS) |
		      ((size >= VGPU_F16_INFINITY) & VGPU_INFINITY32);
	vf32 tiny = __builtin_convertvector(size, vf32) * 0x1p-24f;

	return vgpu_with_sign32(vgpu_choose32(size < 0x400, tiny, (vf32)normal), (vf32)(x << 16));
}
#endif

/**
 * struct vgpu_doubles - A vector of f32, widened to f64
 * @first: Its lower lanes.
 * @second: Its upper lanes.
 */
struct vgpu_doubles {
	vf64 first;
	vf64 second;
};

static __always_inline struct vgpu_doubles vgpu_widen(vf32 x)
{
	return (struct vgpu_doubles){ vgpu_f64_from_f32((hf32)vgpu_first_half((vu32)x)),
				      vgpu_f64_from_f32((hf32)vgpu_second_half((vu32)x)) };
}

static __always_inline vf32 vgpu_narrow(vf64 first, vf64 second)
{
	return __builtin_shufflevector(__builtin_convertvector(first, hf32),
				       __builtin_convertvector(second, hf32), VGPU_FIRST_HALF,
				       VGPU_SECOND_HALF);
}

/* a * b + c, rounded once. The processor is in mode @round. */
#if !VGPU_HAS_FMA
static __always_inline vf32 vgpu_fma32(vf32 a, vf32 b, vf32 c, u32 round)
{
	/* The product is exact in f64, and rounding twice in one direction does no harm. */
	struct vgpu_doubles x = vgpu_widen(a), y = vgpu_widen(b), z = vgpu_widen(c);
	vf64 first = x.first * y.first, second = x.second * y.second;

	if (round != VGPU_ROUND_NEAREST)
		return vgpu_narrow(first + z.first, second + z.second);
	return vgpu_narrow(vgpu_odd_sum64(first, z.first), vgpu_odd_sum64(second, z.second));
}

u64 VGPU_SIMD(vgpu_soft_fma64)(u64 a, u64 b, u64 c, u32 round);

static __always_inline vf64 vgpu_fma64(vf64 a, vf64 b, vf64 c, u32 round)
{
	vu64 x = (vu64)a, y = (vu64)b, z = (vu64)c;
	u64 sums[VGPU_LANES64] __aligned(__alignof__(vf64));

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_LANES64; i++)
		sums[i] = VGPU_SIMD(vgpu_soft_fma64)(x[i], y[i], z[i], round);
	return *(vf64 *)sums;
}
#endif

#endif
