// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arithmetic on 32-bit integers, and their widening. */
#include "../lanes.h"

#define LANE_BITS 32
typedef u32 ulane;
typedef s32 slane;
typedef vu32 vlane;
typedef vs32 vslane;
#include "strides.h"

#define BINARY(name, rule, expression)                   \
	VGPU_FN2(name, 32, vu32, vu32, vu32, expression) \
	VGPU_MAP_HANDLER(name, 32, 2, rule)

static __always_inline bool mad_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
				     s64 *stride)
{
	if (!product_rule(gang, src, stride))
		return false;
	*stride = (u64)*stride + src[2]->stride;
	return true;
}

static __always_inline vu32 high_words(vu64 even, vu64 odd)
{
	return (vu32)(even >> 32 | (odd & ~(u64)U32_MAX));
}

static __always_inline vu32 mulhi_u(vu32 a, vu32 b)
{
	return high_words(vgpu_mul_wide_u((vu64)a, (vu64)b),
			  vgpu_mul_wide_u((vu64)a >> 32, (vu64)b >> 32));
}

static __always_inline vu32 mulhi_s(vu32 a, vu32 b)
{
	return high_words(vgpu_mul_wide_s((vu64)a, (vu64)b),
			  vgpu_mul_wide_s((vu64)a >> 32, (vu64)b >> 32));
}

/* Doubles hold 32-bit quotients exactly enough, and x86 has no vector division of integers. */
static __always_inline vu64 divide_wide(vu64 a, vu64 b)
{
	const double whole = 0x1p52;
	const vu64 exponent = vgpu_splat64(0x4330000000000000ull);
	vf64 exact = ((vf64)(a | exponent) - whole) / ((vf64)(b | exponent) - whole);
	vf64 nearest = exact + whole;

	return ((vu64)nearest + (vu64)(nearest - whole > exact)) & U32_MAX;
}

static __always_inline vu32 divide(vu32 a, vu32 b)
{
	vu64 even = divide_wide((vu64)a & U32_MAX, (vu64)b & U32_MAX);
	vu64 odd = divide_wide((vu64)a >> 32, (vu64)b >> 32);

	return (vu32)(even | odd << 32);
}

static __always_inline vu32 negate_if(vs32 mask, vu32 x)
{
	return (x ^ (vu32)mask) - (vu32)mask;
}

static __always_inline vu32 magnitude(vu32 x)
{
	return negate_if((vs32)x >> 31, x);
}

static __always_inline vu32 divide_signed(vu32 a, vu32 b)
{
	return negate_if((vs32)(a ^ b) >> 31, divide(magnitude(a), magnitude(b)));
}

/* A row of non-negative values that all have the same quotient keeps its stride in the remainder. */
static bool same_quotient(const struct vgpu_gang *gang, struct vgpu_value *const *src)
{
	const struct vgpu_value *a = src[0], *b = src[1];

	if (b->stride || a->stride < 0 || !is_monotonic(gang, a, true))
		return false;
	return !(~rows_where(((vs32)first_lanes(a, i) >= 0) & ((vs32)first_lanes(b, i) > 0) &
			     (last_lanes(a, i) - divide(first_lanes(a, i), first_lanes(b, i)) *
							 first_lanes(b, i) <
			      first_lanes(b, i))) &
		 gang->rows);
}

static bool div_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src, s64 *stride)
{
	*stride = 0;
	return same_quotient(gang, src);
}

static bool rem_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src, s64 *stride)
{
	*stride = src[0]->stride;
	return same_quotient(gang, src);
}

static __always_inline u32 uniform_size(const void *rows, bool is_signed)
{
	u32 x = *(const u32 *)rows;

	return is_signed && (s32)x < 0 ? -x : x;
}

/* The bits that hold any remainder of @divisor. */
static __always_inline u32 remainder_bits(u32 divisor)
{
	return ilog2(2 * (u64)divisor - 1);
}

/* Granlund and Montgomery's: 2^32 more than this, shifted, is the reciprocal rounded up. */
static __always_inline u32 multiplier_of(u32 divisor)
{
	return ((BIT_ULL(remainder_bits(divisor)) - divisor) << 32) / divisor + 1;
}

static __always_inline void divide_by_uniform(vu32 *dst, const void *const *src, u32 multiplier,
					      bool is_signed, bool remainder)
{
	const u32 size = uniform_size(src[1], is_signed), bits = remainder_bits(size);
	const vu32 b = *(const vu32 *)src[1];

	VGPU_UNROLL
	for (u32 i = 0; i < NR_VECTORS; i++) {
		vu32 a = ((const vu32 *)src[0])[i], x = is_signed ? magnitude(a) : a;
		vu32 part = mulhi_u(x, vgpu_splat32(multiplier));
		vu32 quotient = (part + ((x - part) >> 1)) >> (bits - 1);

		if (is_signed)
			quotient = negate_if((vs32)(a ^ b) >> 31, quotient);
		dst[i] = remainder ? a - quotient * b : quotient;
	}
}

#define DIVISION(name, is_signed, remainder, rule, expression)                                   \
	VGPU_FN2(name, 32, vu32, vu32, vu32, (expression) | (vu32)(b == 0))                      \
	static __always_inline void name##_uniform(void *dst, const void *const *src, u32 mod)   \
	{                                                                                        \
		divide_by_uniform(dst, src, mod, is_signed, remainder);                          \
	}                                                                                        \
	VGPU_HANDLER(name)                                                                       \
	{                                                                                        \
		const struct vgpu_value *b = vgpu_operand(gang, op, 2);                          \
		u32 size = b->form.shape == VGPU_UNIFORM ? uniform_size(b->rows, is_signed) : 0; \
                                                                                                 \
		if (size > 1)                                                                    \
			vgpu_map(gang, op, 32, 2, name##_uniform, multiplier_of(size), rule);    \
		else                                                                             \
			vgpu_map(gang, op, 32, 2, name, 0, rule);                                \
	}

BINARY(add_b32, sum_rule, a + b)
BINARY(sub_b32, difference_rule, a - b)
BINARY(mul_b32, product_rule, (a * b))
VGPU_MAP3(mad_b32, 32, vu32, vu32, vu32, vu32, mad_rule, (a * b + c))
BINARY(mulhi_s32, NULL, mulhi_s(a, b))
BINARY(mulhi_u32, NULL, mulhi_u(a, b))
DIVISION(div_s32, true, false, div_rule, divide_signed(a, b))
DIVISION(div_u32, false, false, div_rule, divide(a, b))
DIVISION(rem_s32, true, true, rem_rule, (a - divide_signed(a, b) * b))
DIVISION(rem_u32, false, true, rem_rule, (a - divide(a, b) * b))
BINARY(min_s32, min_s_rule, vgpu_select32((vs32)a < (vs32)b, a, b))
BINARY(min_u32, min_u_rule, vgpu_min_u32(a, b))
BINARY(max_s32, max_s_rule, vgpu_select32((vs32)a > (vs32)b, a, b))
BINARY(max_u32, max_u_rule, vgpu_select32(a > b, a, b))
VGPU_MAP1(abs_s32, 32, vu32, vu32, NULL, magnitude(a))
BINARY(and_b32, and_rule, (a & b))
BINARY(or_b32, or_rule, a | b)
BINARY(xor_b32, xor_rule, a ^ b)
BINARY(shl_b32, shl_rule, vgpu_shl32(a, b))
BINARY(shr_s32, shr_s_rule, vgpu_sar32(a, b))
BINARY(shr_u32, shr_u_rule, vgpu_shr32(a, b))

VGPU_HANDLER(setp_s32)
{
	compare(gang, op, true);
}

VGPU_HANDLER(setp_u32)
{
	compare(gang, op, false);
}

static __always_inline bool sext_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
				      s64 *stride)
{
	*stride = src[0]->stride;
	return is_monotonic(gang, src[0], true);
}

static __always_inline bool zext_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
				      s64 *stride)
{
	*stride = src[0]->stride;
	return is_monotonic(gang, src[0], false);
}

static bool pack_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src, s64 *stride)
{
	*stride = src[0]->stride + ((u64)src[1]->stride << 32);
	return is_monotonic(gang, src[0], false);
}

static __always_inline bool madw_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
				      s64 *stride, bool is_signed)
{
	const struct vgpu_value *sloped = src[0], *factor = src[1];
	s64 by;

	if (factor->stride)
		swap(sloped, factor);
	by = is_signed ? (s64)(s32)uniform_lane(factor) : (s64)uniform_lane(factor);
	*stride = (u64)sloped->stride * by + src[2]->stride;
	return !sloped->stride ||
	       (factor->form.shape == VGPU_UNIFORM && is_monotonic(gang, sloped, is_signed));
}

static __always_inline bool madw_s_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
					s64 *stride)
{
	return madw_rule(gang, src, stride, true);
}

static __always_inline bool madw_u_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
					s64 *stride)
{
	return madw_rule(gang, src, stride, false);
}

VGPU_MAP1(sext, 64, vu64, hu32, sext_rule, vgpu_sext(a))
VGPU_MAP1(zext, 64, vu64, hu32, zext_rule, vgpu_zext(a))
VGPU_MAP2(pack, 64, vu64, hu32, hu32, pack_rule, vgpu_zext(a) | vgpu_zext(b) << 32)
VGPU_MAP3(madw_s32, 64, vu64, hu32, hu32, vu64, madw_s_rule,
	  vgpu_mul_wide_s(vgpu_zext(a), vgpu_zext(b)) + c)
VGPU_MAP3(madw_u32, 64, vu64, hu32, hu32, vu64, madw_u_rule,
	  vgpu_mul_wide_u(vgpu_zext(a), vgpu_zext(b)) + c)
