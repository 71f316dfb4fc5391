// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The approximate functions: within the errors that PTX allows, though not a GPU's very bits.
 *
 * The polynomials interpolate at Chebyshev nodes. They use no fused multiply-add, so that a
 * processor without one gets the same bits at full speed.
 */
#define LANE_BITS 32
#include "arithmetic.h"

/* Adding this leaves the nearest integer in the low bits. */
#define ROUNDER 0x1.8p23f
#define LOG2_E 1.44269504f
#define ONE_BITS 0x3f800000
#define SQRT_HALF_BITS 0x3f3504f3

static __always_inline vf32 horner(vf32 x, const float *coefficients, int count)
{
	vf32 sum = vgpu_float32(coefficients[count - 1]);

	VGPU_UNROLL
	for (int i = count - 2; i >= 0; i--)
		sum = sum * x + coefficients[i];
	return sum;
}

#define POLYNOMIAL(x, coefficients) horner(x, coefficients, ARRAY_SIZE(coefficients))

/* A NaN stays. */
static __always_inline vf32 limit(vf32 x, float size)
{
	return vgpu_lesser32(vgpu_float32(size), vgpu_greater32(vgpu_float32(-size), x));
}

static __always_inline vf32 power_of_two(vs32 exponent)
{
	return (vf32)(((vu32)exponent << 23) + ONE_BITS);
}

static __always_inline vf32 exp2_lanes(vf32 a)
{
	static const float slope[] = { 0.693147188f,   0.240226508f,   0.0555035711f,
				       0.00961808256f, 0.00133908634f, 0.000154531629f };
	vf32 x = limit(a, 160), rounded = x + ROUNDER, fraction = x - (rounded - ROUNDER);
	vs32 whole = (vs32)((vu32)rounded - (vu32)vgpu_float32(ROUNDER)), half = whole >> 1;

	/* In two steps, to reach the subnormals and infinity. */
	return (1 + fraction * POLYNOMIAL(fraction, slope)) * power_of_two(half) *
	       power_of_two(whole - half);
}

/* From the series of atanh((m - 1) / (m + 1)), with m between the roots of 1/2 and 2. */
static __always_inline vf32 log2_lanes(vf32 a)
{
	static const float series[] = { 0.961798839f, 0.576715117f, 0.431719582f };
	const vf32 infinity = (vf32)vgpu_splat32(VGPU_INFINITY32);
	vs32 subnormal = a < 0x1p-126f;
	/* A subnormal's bits, read as an integer, are its value times 2^149. */
	vu32 bits = vgpu_select32(subnormal, (vu32) __builtin_convertvector((vs32)a, vf32),
				  (vu32)a);
	vs32 exponent = (vs32)(bits - SQRT_HALF_BITS) >> 23;
	vf32 m = (vf32)(bits - ((vu32)exponent << 23)), s = (m - 1) / (m + 1);
	/* The first term, 2 s log2(e), is written so that the rounding of s hardly matters. */
	vf32 line = (m - 1) * LOG2_E, square = s * s;
	vf32 result = __builtin_convertvector(exponent - (subnormal & 149), vf32) +
		      (line - s * (line - square * POLYNOMIAL(square, series)));

	result = vgpu_choose32(a == infinity, a, result);
	return (vf32)((vs32)vgpu_choose32(a == 0, -infinity, result) | ~(a >= 0));
}

/* @a less a multiple of pi, whose parity goes to the sign bit of @flip. */
static __always_inline vf32 reduce_angle(vf32 a, vu32 *flip)
{
	vf32 rounded = a * 0.318309886f + ROUNDER, turns = rounded - ROUNDER;
	vf32 rest = a - turns * 3.140625f - turns * 9.67502594e-4f - turns * 1.50995799e-7f;

	*flip = (vu32)rounded << 31;
	/* Of a huge angle nothing is known, but the result must stay in range. */
	return limit(rest, 1.6f);
}

static __always_inline vf32 sin_lanes(vf32 a)
{
	static const float series[] = { -0.16666666f, 0.00833324185f, -0.00019822701f,
					2.63463173e-06f };
	vu32 flip;
	vf32 x = reduce_angle(a, &flip), square = x * x;

	return (vf32)((vu32)limit(x * (1 + square * POLYNOMIAL(square, series)), 1) ^ flip);
}

static __always_inline vf32 cos_lanes(vf32 a)
{
	static const float series[] = {
		1, -0.5f, 0.0416666593f, -0.00138886509f, 2.47745237e-05f, -2.62962196e-07f
	};
	vu32 flip;
	vf32 x = reduce_angle(a, &flip);

	return (vf32)((vu32)POLYNOMIAL(x * x, series) ^ flip);
}

static __always_inline vf32 tanh_lanes(vf32 a)
{
	static const float series[] = { 1, -1.0f / 3, 2.0f / 15, -17.0f / 315 };
	vf32 x = vgpu_abs32(a);
	vf32 large = 1 - 2 / (exp2_lanes(x * (2 * LOG2_E)) + 1);

	return vgpu_with_sign32(vgpu_choose32(x < 0.25f, x * POLYNOMIAL(x * x, series), large), a);
}

FLOAT_OP(rcp_approx, 1, BY_HAND, 1 / a)
FLOAT_OP(rsqrt_approx, 1, BY_HAND, 1 / vgpu_sqrt32(a))
FLOAT_OP(sin_approx, 1, BY_HAND, sin_lanes(a))
FLOAT_OP(cos_approx, 1, BY_HAND, cos_lanes(a))
FLOAT_OP(ex2_approx, 1, BY_HAND, exp2_lanes(a))
FLOAT_OP(lg2_approx, 1, BY_HAND, log2_lanes(a))
FLOAT_OP(tanh_approx, 1, BY_HAND, tanh_lanes(a))
