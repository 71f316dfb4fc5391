/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Turns an IEEE operation on floats of LANE_BITS, which the includer defines, into a GPU's. */
#ifndef VGPU_HW_SIMD_ARITHMETIC_H
#define VGPU_HW_SIMD_ARITHMETIC_H

#include "floats.h"

#if LANE_BITS == 32
#define WIDE(name) name##32
#else
#define WIDE(name) name##64
#endif

typedef WIDE(vf) vfloat;
typedef WIDE(vu) vbits;
typedef WIDE(vs) vmask;

#define NR_VECTORS (VGPU_WARP_VECTORS * LANE_BITS / 32)
/* So many results are searched for a NaN at once, while they are still in registers. */
#define GROUP (NR_VECTORS < 4 ? NR_VECTORS : 4)

/* Its unused sources are copies of the first. */
typedef vfloat float_op(vfloat a, vfloat b, vfloat c, u32 mod);

static __always_inline vmask is_nan(vfloat x)
{
	return WIDE(vgpu_unordered)(x, x);
}

/* f32 has one NaN. f64 passes on the first of a, c and b that is one, made quiet. */
static __always_inline vfloat fix_nan(vfloat result, vfloat a, vfloat b, vfloat c)
{
	vfloat nan = (vfloat)WIDE(vgpu_splat)(WIDE(VGPU_NAN));

	if (LANE_BITS == 64) {
		nan = WIDE(vgpu_choose)(is_nan(b), b, nan);
		nan = WIDE(vgpu_choose)(is_nan(c), c, nan);
		nan = WIDE(vgpu_choose)(is_nan(a), a, nan);
		nan = (vfloat)((vbits)nan | WIDE(VGPU_NORMAL) / 2);
	}
	return WIDE(vgpu_choose)(is_nan(result), nan, result);
}

/*
 * A GPU flushes a result that would be subnormal if the exponent had no limit. That includes some
 * products and quotients that round up to the smallest normal value, which doubling them shows.
 */
static __always_inline vfloat flush_result(float_op *op, bool scales, vfloat result, vfloat a,
					   vfloat b, vfloat c, u32 mod)
{
	const vfloat normal = (vfloat)WIDE(vgpu_splat)(WIDE(VGPU_NORMAL));
	vfloat size = WIDE(vgpu_abs)(result);

	if (scales && unlikely(WIDE(vgpu_bits)(size == normal))) {
		vfloat twice = WIDE(vgpu_abs)(op(a + a, b, c + c, mod));

		result = WIDE(vgpu_zero_where)((size == normal) & (twice < normal + normal),
					       result);
	}
	return WIDE(vgpu_zero_where)(size < normal, result);
}

static __always_inline vfloat source(const void *const *src, int count, int n, u32 i)
{
	return ((const vfloat *)src[n < count ? n : 0])[i];
}

static __always_inline vfloat compute(float_op *op, bool scales, const void *const *src, int count,
				      u32 i, u32 mod)
{
	vfloat a = WIDE(vgpu_flush)(source(src, count, 0, i), mod);
	vfloat b = WIDE(vgpu_flush)(source(src, count, 1, i), mod);
	vfloat c = WIDE(vgpu_flush)(source(src, count, 2, i), mod);
	vfloat result = op(a, b, c, mod);

	if (mod & VGPU_FLOAT_FTZ)
		result = flush_result(op, scales, result, a, b, c, mod);
	return WIDE(vgpu_saturate)(result, mod);
}

static __always_inline void compute_group(float_op *op, bool scales, vfloat *dst,
					  const void *const *src, int count, u32 first, u32 mod)
{
	vfloat results[GROUP];
	vmask nans = {};

	VGPU_UNROLL
	for (u32 i = 0; i < GROUP; i++)
		results[i] = compute(op, scales, src, count, first + i, mod);
	VGPU_UNROLL
	for (u32 i = 0; i < GROUP; i += 2)
		nans |= WIDE(vgpu_unordered)(results[i], results[i + 1]);
	if (unlikely(WIDE(vgpu_bits)(nans))) {
		VGPU_UNROLL
		for (u32 i = 0; i < GROUP; i++)
			results[i] = fix_nan(results[i], source(src, count, 0, first + i),
					     source(src, count, 1, first + i),
					     source(src, count, 2, first + i));
	}
	VGPU_UNROLL
	for (u32 i = 0; i < GROUP; i++)
		dst[first + i] = results[i];
}

/* Only f32 is flushed by compilers, with --use_fast_math. */
#define ALSO_COMMON (LANE_BITS == 32 ? VGPU_FLOAT_FTZ : 0)

/* Who sees to an operation's rounding mode. */
enum rounding {
	BY_HAND,
	BY_FPU,
	/* The same for a product or a quotient; see flush_result(). */
	BY_FPU_SCALING,
};

/* Defines a handler from an expression of a, b, c and mod. */
#define FLOAT_OP(name, count, rounding, expression)                                             \
	static __always_inline vfloat name##_op(vfloat a, vfloat b, vfloat c, u32 mod)          \
	{                                                                                       \
		return expression;                                                              \
	}                                                                                       \
	static __always_inline void name(void *dst, const void *const *src, u32 mod)            \
	{                                                                                       \
		for (u32 first = 0; first < NR_VECTORS; first += GROUP)                         \
			compute_group(name##_op, (rounding) == BY_FPU_SCALING, dst, src, count, \
				      first, mod);                                              \
	}                                                                                       \
	VGPU_FLOAT_HANDLER(name, LANE_BITS, count, (rounding) != BY_HAND, 0, ALSO_COMMON)

/* A NaN loses to a number, and -0 is less than 0. */
static __always_inline vfloat minimum(vfloat a, vfloat b)
{
	return (vfloat)((vmask)WIDE(vgpu_choose)((a < b) | is_nan(b), a, b) |
			((vmask)a & (a == b)));
}

static __always_inline vfloat maximum(vfloat a, vfloat b)
{
	return (vfloat)((vmask)WIDE(vgpu_choose)((a > b) | is_nan(b), a, b) &
			((vmask)a | (a != b)));
}

/* @mod does not have VGPU_CMP_NAN. */
static __always_inline vmask ordered_outcome(vfloat a, vfloat b, u32 mod)
{
	vmask outcome = {};

	a = WIDE(vgpu_flush)(a, mod);
	b = WIDE(vgpu_flush)(b, mod);
	if (mod == (VGPU_CMP_LT | VGPU_CMP_EQ))
		return a <= b;
	if (mod & VGPU_CMP_LT)
		outcome |= a < b;
	if (mod & VGPU_CMP_EQ)
		outcome |= a == b;
	if (mod & VGPU_CMP_GT)
		outcome |= a > b;
	return outcome;
}

static __always_inline u32 test_lanes(const void *first, const void *second, u32 mod)
{
	const vfloat *a = first, *b = second;

	return vgpu_lanes_where(LANE_BITS, ordered_outcome(a[i], b[i], mod));
}

/* Negating and swapping bring nearly every comparison down to one of three. */
static __always_inline void compare(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	const u32 all = VGPU_CMP_LT | VGPU_CMP_EQ | VGPU_CMP_GT | VGPU_CMP_NAN;
	struct vgpu_value *a = vgpu_operand(gang, op, 1), *b = vgpu_operand(gang, op, 2);
	union vgpu_mask *dst = vgpu_predicate(gang, op, 0);
	u32 flip = op->mod & VGPU_CMP_NAN ? ~0u : 0, mod = op->mod ^ (flip & all);

	if ((mod & (VGPU_CMP_LT | VGPU_CMP_GT)) == VGPU_CMP_GT) {
		swap(a, b);
		mod ^= VGPU_CMP_LT | VGPU_CMP_GT;
	}
	if (mod == VGPU_CMP_LT)
		vgpu_test(gang, dst, a, b, test_lanes, VGPU_CMP_LT, flip);
	else if (mod == (VGPU_CMP_LT | VGPU_CMP_EQ))
		vgpu_test(gang, dst, a, b, test_lanes, VGPU_CMP_LT | VGPU_CMP_EQ, flip);
	else if (mod == VGPU_CMP_EQ)
		vgpu_test(gang, dst, a, b, test_lanes, VGPU_CMP_EQ, flip);
	else
		vgpu_test(gang, dst, a, b, test_lanes, mod, flip);
}

#endif
