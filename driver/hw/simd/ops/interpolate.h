/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The quadratic interpolator of a GPU's special-function unit, after Oberman and Siu (2005). The
 * top bits of an argument pick an interval, and the next 17 are an offset x into it. The unit sums
 *
 *	value + slope * x + curvature * square(x) + bias
 *
 * in up to 41 bits. Here that is done in lanes of 32, with products of 16-bit factors.
 */
#ifndef VGPU_HW_SIMD_INTERPOLATE_H
#define VGPU_HW_SIMD_INTERPOLATE_H

#include "floats.h"

#define OFFSET_BITS 17
#define OFFSET_MASK (BIT(OFFSET_BITS) - 1)
/* An offset and a sum are both cut in two, with this many bits in the low part. */
#define LOW_BITS 9
#define LOW_MASK (BIT(LOW_BITS) - 1)

/* A slope has 16 bits and the sign of its function. Less this, it fits an s16. */
enum trend {
	FALLS = -0x8000,
	RISES = 0x8000,
};

/**
 * struct interval - One row of a function's table
 * @value: Without its low bits, which are zero.
 * @slope: Less the function's trend.
 * @curve: The curvature.
 */
struct interval {
	u32 value;
	s16 slope;
	s16 curve;
} __aligned(sizeof(u64));

#define INTERVAL(value, shift, slope, trend, curve) \
	{ (u32)(value) << ((shift) - LOW_BITS), (slope) - (trend), curve }

/**
 * struct place - Where arguments are in a table
 * @interval: The row. It is within the table whatever the argument, since idle lanes have any.
 * @offset: Into that interval, in the low 17 bits. The others do not matter.
 */
struct place {
	vu32 interval;
	vu32 offset;
};

/**
 * struct sum - What the unit gives
 * @high: All but the low bits.
 * @low: Those.
 */
struct sum {
	vu32 high;
	vu32 low;
};

/*
 * The unit's squares of two vectors of offsets, in the low and the high halves of the lanes.
 *
 * It adds up those products of two bits that are worth 2^18 or more, and halves the total. That is
 * the square of the upper 8 bits, halved, and a triangle of their products with the lower ones.
 * Four rectangles cover that triangle, and what each has too much is a fraction that is cut off.
 */
static __always_inline vu32 squares_of(vu32 first, vu32 second)
{
	vu16 x = (vu16)((first >> 1 & 0xffff) | (second << 15 & 0xffff0000));
	vu16 squares = vgpu_mulhi16(x & 0xff00, x & 0xff00) >> 1;

	VGPU_UNROLL
	for (u32 i = 0; i < 8; i += 2)
		squares += vgpu_mulhi16(x & (u16)(0xc000 >> i), x & (u16)(0xfe << i & 0xff));
	return (vu32)squares;
}

/* @square is in the high halves of the lanes, with zeroes below. */
static __always_inline struct sum interpolate(const struct interval *table, enum trend trend,
					      s32 bias, struct place at, vu32 square)
{
	vu32 offset = at.offset & (u32)OFFSET_MASK, value, factors,
	     rise = offset << (15 - LOW_BITS);
	vs32 low;

	vgpu_gather_pairs(table, at.interval, &value, &factors);
	low = vgpu_dot16(factors, (offset & (u32)LOW_MASK) | square) + bias;
	value += (vu32)vgpu_dot16(factors, offset >> LOW_BITS);
	value = trend == RISES ? value + rise : value - rise;
	return (struct sum){ value + (vu32)(low >> LOW_BITS), (vu32)low & (u32)LOW_MASK };
}

/* @high + @low rounded towards zero. Neither is negative, and @high is the larger or else 0. */
static __always_inline vf32 add_truncating(vf32 high, vf32 low)
{
	vf32 sum = high + low;

	return (vf32)((vs32)sum + (sum - high > low));
}

static __always_inline vf32 float_of(vu32 x)
{
	return __builtin_convertvector((vs32)x, vf32);
}

/* The top 24 bits of a sum below 2^40. */
static __always_inline vf32 normalise(struct sum sum)
{
	return add_truncating(float_of(sum.high >> 7) * 0x1p16f,
			      float_of((sum.high & 0x7f) << LOW_BITS | sum.low));
}

#endif
