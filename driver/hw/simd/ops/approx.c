// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The approximate functions, with a GPU's very bits.
 *
 * The special-function unit knows no subnormals. Without .ftz, NVIDIA's assembler scales arguments
 * and results around it, and so do the functions here.
 */
#include "approx_tables.h"

#define MANTISSA_BITS 23
#define MANTISSA_MASK (VGPU_NORMAL32 - 1)
#define EXPONENT(field) ((u32)(field) << MANTISSA_BITS)
#define ONE_BITS EXPONENT(127)

typedef vs32 unusual_fn(vf32 a);
typedef vf32 prepare_fn(vf32 a, u32 mod);
typedef struct place place_fn(vu32 x);
typedef vu32 finish_fn(vu32 x, struct sum sum);
typedef vf32 mend_fn(vf32 a, vf32 result, u32 mod);

/*
 * How a function uses the interpolator. An argument goes through @place and @finish. In the rare
 * case that one of its neighbours or itself @is_unusual, it goes through @prepare before those, and
 * its result through @mend.
 */
struct function {
	const struct interval *table;
	enum trend trend;
	s32 bias;
	unusual_fn *is_unusual;
	prepare_fn *prepare;
	place_fn *place;
	finish_fn *finish;
	mend_fn *mend;
};

static __always_inline void evaluate_pair(vf32 *results, const vf32 *sources, u32 mod,
					  struct function f)
{
	vf32 a[2] = { sources[0], sources[1] }, x[2] = { a[0], a[1] }, y[2];
	bool unusual = vgpu_bits32(f.is_unusual(a[0]) | f.is_unusual(a[1])) |
		       (mod & VGPU_FLOAT_SAT);
	struct place at[2];
	vu32 squares;

	if (unlikely(unusual)) {
		x[0] = f.prepare(a[0], mod);
		x[1] = f.prepare(a[1], mod);
	}
	at[0] = f.place((vu32)x[0]);
	at[1] = f.place((vu32)x[1]);
	squares = squares_of(at[0].offset, at[1].offset);
	y[0] = (vf32)f.finish((vu32)x[0],
			      interpolate(f.table, f.trend, f.bias, at[0], squares << 16));
	y[1] = (vf32)f.finish((vu32)x[1],
			      interpolate(f.table, f.trend, f.bias, at[1], squares & 0xffff0000));
	if (unlikely(unusual)) {
		y[0] = vgpu_saturate32(f.mend(a[0], y[0], mod), mod);
		y[1] = vgpu_saturate32(f.mend(a[1], y[1], mod), mod);
	}
	results[0] = y[0];
	results[1] = y[1];
}

#define APPROXIMATE(name, ...)                                                \
	static noinline void name(void *dst, const void *const *src, u32 mod) \
	{                                                                     \
		const vf32 *sources = src[0];                                 \
                                                                              \
		for (u32 i = 0; i < VGPU_WARP_VECTORS; i += 2)                \
			evaluate_pair((vf32 *)dst + i, sources + i, mod,      \
				      (struct function){ __VA_ARGS__ });      \
	}                                                                     \
	VGPU_MAP_HANDLER(name, 32, 1, NULL)

static __always_inline vf32 with_bits(u32 bits)
{
	return (vf32)vgpu_splat32(bits);
}

static __always_inline vf32 nan_where(vs32 mask, vf32 x)
{
	return vgpu_choose32(mask, with_bits(VGPU_NAN32), x);
}

/* Where the bits of @x, as a number without a sign, are not from @first to @last. */
static __always_inline vs32 is_outside(vf32 x, u32 first, u32 last)
{
	return (vs32)((vu32)x + (VGPU_SIGN32 - first)) > (s32)(VGPU_SIGN32 + (last - first));
}

/* The subnormals that the unit is spared by scaling, and the zeroes. */
static __always_inline vs32 is_scaled_up(vf32 a, u32 mod)
{
	return mod & VGPU_FLOAT_FTZ ? (vs32){} : vgpu_abs32(a) < 0x1p-126f;
}

/* @factor where @mask holds, and else 1. */
static __always_inline vf32 factor_where(vs32 mask, float factor)
{
	return vgpu_choose32(mask, vgpu_float32(factor), vgpu_float32(1));
}

static __always_inline vf32 rcp_scale(vf32 a, u32 mod)
{
	if (mod & VGPU_FLOAT_FTZ)
		return vgpu_float32(1);
	return vgpu_choose32(vgpu_abs32(a) > 0x1p126f, vgpu_float32(0.25f),
			     factor_where(is_scaled_up(a, mod), 0x1p24f));
}

static __always_inline vs32 rcp_is_unusual(vf32 a)
{
	return is_outside(vgpu_abs32(a), VGPU_NORMAL32, EXPONENT(253));
}

static __always_inline vf32 rcp_prepare(vf32 a, u32 mod)
{
	return vgpu_flush32(a, mod) * rcp_scale(a, mod);
}

static __always_inline struct place rcp_place(vu32 x)
{
	return (struct place){ x >> 16 & 127, x << 1 };
}

/* Here and below, the leading bit of the mantissa adds 1 to the exponent. */
static __always_inline vu32 rcp_finish(vu32 x, struct sum sum)
{
	return EXPONENT(252) - (x & ~MANTISSA_MASK) + (sum.high >> 7);
}

static __always_inline vf32 rcp_mend(vf32 a, vf32 result, u32 mod)
{
	vf32 size = vgpu_abs32(rcp_prepare(a, mod));

	result = vgpu_choose32(size > 0x1p126f, (vf32){}, vgpu_abs32(result));
	result = vgpu_choose32(size == 0, with_bits(VGPU_INFINITY32), result);
	return nan_where(vgpu_unordered32(a, a), vgpu_with_sign32(result * rcp_scale(a, mod), a));
}

APPROXIMATE(rcp_approx, rcp_intervals, FALLS, 2 * 0x47e7, rcp_is_unusual, rcp_prepare, rcp_place,
	    rcp_finish, rcp_mend)

/* Roots and the logarithm take normal values above zero. */
static __always_inline vs32 is_not_positive_normal(vf32 a)
{
	return is_outside(a, VGPU_NORMAL32, VGPU_INFINITY32 - 1);
}

static __always_inline vf32 scale_up(vf32 a, u32 mod)
{
	return vgpu_flush32(a, mod) * factor_where(is_scaled_up(a, mod), 0x1p24f);
}

static __always_inline vf32 mend_ends(vf32 a, vf32 result, u32 mod, vf32 of_zero, vf32 of_infinity)
{
	a = vgpu_flush32(a, mod);
	result = vgpu_choose32(a == with_bits(VGPU_INFINITY32), of_infinity, result);
	return nan_where(~(a >= 0), vgpu_choose32(a == 0, of_zero, result));
}

/* Its top byte is half the exponent plus 64, and the rest goes from 1 to 4. */
static __always_inline vu32 root_argument(vu32 x)
{
	return x + EXPONENT(1);
}

static __always_inline struct place root_place(vu32 x)
{
	return (struct place){ root_argument(x) >> OFFSET_BITS & 127, x };
}

/* For a power of 4 the sum is one short, and the unit knows better. */
static __always_inline vu32 rsqrt_finish(vu32 x, struct sum sum)
{
	vu32 half = root_argument(x) >> 24, is_exact = (vu32)(root_argument(x) << 8 == 0);

	return EXPONENT(125 + 64) - (half << MANTISSA_BITS) + (sum.high >> 7) - is_exact;
}

static __always_inline vf32 rsqrt_mend(vf32 a, vf32 result, u32 mod)
{
	return mend_ends(a, result * factor_where(is_scaled_up(a, mod), 0x1p12f), mod,
			 vgpu_with_sign32(with_bits(VGPU_INFINITY32), a), (vf32){});
}

APPROXIMATE(rsqrt_approx, rsqrt_intervals, FALLS, 0x7fff, is_not_positive_normal, scale_up,
	    root_place, rsqrt_finish, rsqrt_mend)

static __always_inline vu32 sqrt_finish(vu32 x, struct sum sum)
{
	return EXPONENT(126 - 64) + (root_argument(x) >> 24 << MANTISSA_BITS) +
	       vgpu_select32((vs32)(x << 8) < 0, sum.high >> 8, sum.high >> 7);
}

static __always_inline vf32 sqrt_mend(vf32 a, vf32 result, u32 mod)
{
	return mend_ends(a, result * factor_where(is_scaled_up(a, mod), 0x1p-12f), mod,
			 vgpu_with_sign32((vf32){}, a), a);
}

APPROXIMATE(sqrt_approx, sqrt_intervals, RISES, -1, is_not_positive_normal, scale_up, root_place,
	    sqrt_finish, sqrt_mend)

/* Of a mantissa, or of the fraction of a number with 23 bits after the point. */
static __always_inline struct place fraction_place(vu32 x)
{
	return (struct place){ x >> OFFSET_BITS & 63, x };
}

static __always_inline vs32 lg2_is_unusual(vf32 a)
{
	return is_not_positive_normal(a) | ((vu32)a == ONE_BITS);
}

/* The exponent goes before the point, and a negative total is complemented, not negated. */
static __always_inline vu32 lg2_finish(vu32 x, struct sum sum)
{
	vu32 high = (((x >> MANTISSA_BITS) - 127) << 17) + (sum.high >> 12);
	vu32 negative = (vu32)((vs32)high >> 31);
	vu32 low = ((sum.high << 7 | sum.low >> 2) ^ negative) & 0x7ffff;

	return (vu32)vgpu_with_sign32(add_truncating(float_of(high ^ negative) * 0x1p-17f,
						     float_of(low) * 0x1p-36f),
				      (vf32)high);
}

static __always_inline vf32 lg2_mend(vf32 a, vf32 result, u32 mod)
{
	result = vgpu_choose32(is_scaled_up(a, mod), result - 24, result);
	return mend_ends(a, vgpu_choose32(a == 1, (vf32){}, result), mod,
			 -with_bits(VGPU_INFINITY32), a);
}

APPROXIMATE(lg2_approx, lg2_intervals, RISES, 0x3345, lg2_is_unusual, scale_up, fraction_place,
	    lg2_finish, lg2_mend)

static __always_inline vs32 ex2_is_unusual(vf32 a)
{
	return ~(vgpu_abs32(a) <= 126);
}

/* A result that may be subnormal is the square of one that is not. */
static __always_inline vs32 ex2_is_squared(vf32 a, u32 mod)
{
	return mod & VGPU_FLOAT_FTZ ? (vs32){} : a < -126;
}

/* These limits give 0 and infinity. A NaN becomes one of them. */
static __always_inline vf32 ex2_prepare(vf32 a, u32 mod)
{
	a *= factor_where(ex2_is_squared(a, mod), 0.5f);
	return vgpu_lesser32(vgpu_greater32(a, vgpu_float32(-127)), vgpu_float32(128));
}

/* With 23 bits after the point. A negative number is complemented, unless it is whole. */
static __always_inline vu32 ex2_argument(vu32 x)
{
	vs32 fixed = __builtin_convertvector((vf32)(x + EXPONENT(MANTISSA_BITS)), vs32);

	return (vu32)(fixed + ((fixed >> 31) & ~((fixed & MANTISSA_MASK) == 0)));
}

static __always_inline struct place ex2_place(vu32 x)
{
	return fraction_place(ex2_argument(x));
}

static __always_inline vu32 ex2_finish(vu32 x, struct sum sum)
{
	return EXPONENT(126) + (ex2_argument(x) & ~MANTISSA_MASK) + (sum.high >> 6);
}

static __always_inline vf32 ex2_mend(vf32 a, vf32 result, u32 mod)
{
	result = vgpu_flush32(result, VGPU_FLOAT_FTZ);
	result *= vgpu_choose32(ex2_is_squared(a, mod), result, vgpu_float32(1));
	return nan_where(vgpu_unordered32(a, a), result);
}

APPROXIMATE(ex2_approx, ex2_intervals, RISES, 0x77e2, ex2_is_unusual, ex2_prepare, ex2_place,
	    ex2_finish, ex2_mend)

/* The size of an angle in quarter turns, with 23 bits after the point and the top ones lost. */
static __always_inline vu32 quarter_turns(vu32 x)
{
	const vf32 size = vgpu_abs32((vf32)x), per_radian = vgpu_float32(0x1.45f306p-3f);
	vf32 nearest = size * per_radian;
	/* The product is rounded towards zero. */
	vu32 turns = (vu32)nearest +
		     (vu32)(vgpu_fma32(size, per_radian, -nearest, VGPU_ROUND_NEAREST) < 0);
	vu32 mantissa = (turns & MANTISSA_MASK) | VGPU_NORMAL32;
	vu32 left = (turns >> MANTISSA_BITS) - 125;

	return vgpu_shl32(mantissa, left) | vgpu_shr32(mantissa, -left);
}

static __always_inline vs32 is_not_finite(vf32 a)
{
	return (vs32)vgpu_abs32(a) >= (s32)VGPU_INFINITY32;
}

static __always_inline vf32 as_it_is(vf32 a, u32 mod)
{
	return a;
}

/* Every other quarter goes through the table backwards. */
static __always_inline struct place phase_place(vu32 phase)
{
	return fraction_place(phase ^ (vu32)((vs32)(phase << 8) >> 31));
}

static __always_inline vu32 phase_finish(vu32 phase, struct sum sum)
{
	return (vu32)vgpu_with_sign32(normalise(sum) * 0x1p-37f, (vf32)(phase << 7));
}

static __always_inline vf32 angle_mend(vf32 a, vf32 result, u32 mod)
{
	return nan_where(is_not_finite(a), result);
}

static __always_inline struct place sin_place(vu32 x)
{
	return phase_place(quarter_turns(x));
}

static __always_inline vu32 sin_finish(vu32 x, struct sum sum)
{
	return phase_finish(quarter_turns(x), sum) ^ (x & VGPU_SIGN32);
}

APPROXIMATE(sin_approx, sin_intervals, RISES, 0, is_not_finite, as_it_is, sin_place, sin_finish,
	    angle_mend)

static __always_inline struct place cos_place(vu32 x)
{
	return phase_place(quarter_turns(x) + VGPU_NORMAL32);
}

static __always_inline vu32 cos_finish(vu32 x, struct sum sum)
{
	return phase_finish(quarter_turns(x) + VGPU_NORMAL32, sum);
}

APPROXIMATE(cos_approx, sin_intervals, RISES, 0, is_not_finite, as_it_is, cos_place, cos_finish,
	    angle_mend)

/* Below this, tanh is its argument, and from 8 on it is 1. */
#define TANH_START EXPONENT(127 - 8)
#define TANH_END EXPONENT(127 + 3)

static __always_inline vs32 tanh_is_unusual(vf32 a)
{
	return is_outside(vgpu_abs32(a), TANH_START, TANH_END - 1);
}

static __always_inline vu32 tanh_binade(vu32 x)
{
	vu32 above = vgpu_min_u32((x & ~VGPU_SIGN32) - TANH_START,
				  vgpu_splat32(TANH_END - TANH_START - 1));

	return vgpu_permute_warp((const vu32 *)tanh_binades, above >> MANTISSA_BITS);
}

static __always_inline struct place tanh_place(vu32 x)
{
	vu32 binade = tanh_binade(x);
	vu32 kept = vgpu_shr32(x & MANTISSA_MASK,
			       MANTISSA_BITS - OFFSET_BITS - (binade >> 8 & 0xff));

	return (struct place){ (binade & 0xff) + (kept >> OFFSET_BITS), kept };
}

static __always_inline vu32 tanh_finish(vu32 x, struct sum sum)
{
	return ((vu32)normalise(sum) + (tanh_binade(x) & ~MANTISSA_MASK) - EXPONENT(40)) |
	       (x & VGPU_SIGN32);
}

static __always_inline vf32 tanh_mend(vf32 a, vf32 result, u32 mod)
{
	vs32 size = (vs32)vgpu_abs32(a);

	result = vgpu_choose32(size < (s32)TANH_START, vgpu_flush32(a, mod), result);
	result = vgpu_choose32(size >= (s32)TANH_END, vgpu_with_sign32(vgpu_float32(1), a), result);
	return nan_where(vgpu_unordered32(a, a), result);
}

APPROXIMATE(tanh_approx, tanh_intervals, RISES, 0, tanh_is_unusual, as_it_is, tanh_place,
	    tanh_finish, tanh_mend)
