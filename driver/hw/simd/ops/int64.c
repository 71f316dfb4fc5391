// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arithmetic on 64-bit integers, and their narrowing. */
#include "../lanes.h"

#define LANE_BITS 64
typedef u64 ulane;
typedef s64 slane;
typedef vu64 vlane;
typedef vs64 vslane;
#include "strides.h"

#define BINARY(name, rule, expression)                   \
	VGPU_FN2(name, 64, vu64, vu64, vu64, expression) \
	VGPU_MAP_HANDLER(name, 64, 2, rule)
#define SHIFT(name, rule, expression)                    \
	VGPU_FN2(name, 64, vu64, vu64, hu32, expression) \
	VGPU_MAP_HANDLER(name, 64, 2, rule)
#define SCALAR(name, expression)                      \
	VGPU_FN2(name, 64, u64, u64, u64, expression) \
	VGPU_MAP_HANDLER(name, 64, 2, NULL)

static __always_inline vu64 shift_right_signed(vu64 x, vu64 count)
{
	vu64 sign = (vu64)((vs64)x < 0);

	return vgpu_shr64(x ^ sign, count) ^ sign;
}

/* The processor traps on the most negative number divided by -1, also in an idle lane. */
static __always_inline u64 divide_signed(u64 a, u64 b)
{
	return b == ~0ull ? -a : (u64)((s64)a / (s64)b);
}

BINARY(add_b64, sum_rule, a + b)
BINARY(sub_b64, difference_rule, a - b)
BINARY(mul_b64, product_rule, (a * b))
SCALAR(mulhi_s64, (__int128)(s64)a *(s64)b >> 64)
SCALAR(mulhi_u64, ((unsigned __int128)a * b) >> 64)
/* The kernel has functions with these two names. */
VGPU_FN2(quotient_s64, 64, u64, u64, u64, b ? divide_signed(a, b) : ~0ull)
VGPU_FN2(quotient_u64, 64, u64, u64, u64, b ? a / b : ~0ull)

VGPU_HANDLER(div_s64)
{
	vgpu_map(gang, op, 64, 2, quotient_s64, op->mod, NULL);
}

VGPU_HANDLER(div_u64)
{
	vgpu_map(gang, op, 64, 2, quotient_u64, op->mod, NULL);
}

SCALAR(rem_s64, b ? a - divide_signed(a, b) * b : ~0ull)
SCALAR(rem_u64, b ? a % b : ~0ull)
BINARY(min_s64, min_s_rule, vgpu_select64((vs64)a < (vs64)b, a, b))
BINARY(min_u64, min_u_rule, vgpu_select64(a < b, a, b))
BINARY(max_s64, max_s_rule, vgpu_select64((vs64)a > (vs64)b, a, b))
BINARY(max_u64, max_u_rule, vgpu_select64(a > b, a, b))
BINARY(and_b64, and_rule, (a & b))
BINARY(or_b64, or_rule, a | b)
BINARY(xor_b64, xor_rule, a ^ b)
SHIFT(shl_b64, shl_rule, vgpu_shl64(a, vgpu_zext(b)))
SHIFT(shr_s64, shr_s_rule, shift_right_signed(a, vgpu_zext(b)))
SHIFT(shr_u64, shr_u_rule, vgpu_shr64(a, vgpu_zext(b)))

VGPU_HANDLER(setp_s64)
{
	compare(gang, op, true);
}

VGPU_HANDLER(setp_u64)
{
	compare(gang, op, false);
}

static __always_inline bool lo_rule(const struct vgpu_gang *gang, struct vgpu_value *const *src,
				    s64 *stride)
{
	*stride = src[0]->stride;
	return true;
}

/* Two vectors, so that the result has as many lanes as its source. */
struct pair {
	vu64 first;
	vu64 second;
};

VGPU_MAP1(lo, 32, vu32, struct pair, lo_rule, vgpu_low_words(a.first, a.second))
VGPU_MAP1(hi, 32, vu32, struct pair, NULL, vgpu_high_words(a.first, a.second))
