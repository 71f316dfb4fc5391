// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Bit fields, bytes and truth tables. */
#include "../lanes.h"

#define UNARY(name, expression)                    \
	VGPU_FN1(name, 32, vu32, vu32, expression) \
	VGPU_MAP_HANDLER(name, 32, 1, NULL)
#define TERNARY(name, expression)                              \
	VGPU_FN3(name, 32, vu32, vu32, vu32, vu32, expression) \
	VGPU_MAP_HANDLER(name, 32, 3, NULL)

/* These two are macros because they serve both vectors and row vectors. */
#define mux(choice, yes, no) ((no) ^ (((yes) ^ (no)) & (choice)))

/* The function of two sources whose truth table is the low four bits of @table. */
#define look_up2(table, b, c)                                    \
	mux(b, mux(c, table_bit(table, 3), table_bit(table, 2)), \
	    mux(c, table_bit(table, 1), table_bit(table, 0)))

static __always_inline u32 table_bit(u32 table, u32 bit)
{
	return -(table >> bit & 1);
}

static __always_inline vu32 look_up3(u32 table, vu32 a, vu32 b, vu32 c)
{
	return mux(a, look_up2(table >> 4, b, c), look_up2(table, b, c));
}

VGPU_FN3(lop3, 32, vu32, vu32, vu32, vu32, look_up3(mod, a, b, c))

VGPU_HANDLER(lop3)
{
	vgpu_map(gang, op, 32, 3, lop3, op->imm, NULL);
}

VGPU_HANDLER(plop)
{
	const ru32 *a = (ru32 *)vgpu_predicate(gang, op, 1);
	const ru32 *b = (ru32 *)vgpu_predicate(gang, op, 2);
	const ru32 *c = (ru32 *)vgpu_predicate(gang, op, 3);
	ru32 *dst = (ru32 *)vgpu_predicate(gang, op, 0);
	const u32 table = op->imm;

	for (u32 i = 0; i < VGPU_MASK_VECTORS; i++)
		dst[i] = mux(a[i], look_up2(table >> 4, b[i], c[i]), look_up2(table, b[i], c[i]));
}

static __always_inline vu32 funnel_count(vu32 count, bool clamp)
{
	return clamp ? vgpu_select32(count > 32, vgpu_splat32(32), count) : count & 31;
}

static __always_inline vu32 funnel_left(vu32 low, vu32 high, vu32 count)
{
	return vgpu_shl32(high, count) | vgpu_shr32(low, 32 - count);
}

static __always_inline vu32 funnel_right(vu32 low, vu32 high, vu32 count)
{
	return vgpu_shr32(low, count) | vgpu_shl32(high, 32 - count);
}

TERNARY(shf_l, funnel_left(a, b, funnel_count(c, mod)))
TERNARY(shf_r, funnel_right(a, b, funnel_count(c, mod)))

static __always_inline vu32 permute(vu32 low, vu32 high, vu32 selectors)
{
	vu32 result = {};

	for (u32 shift = 0; shift < 32; shift += 8, selectors >>= 4) {
		vu32 word = vgpu_select32((selectors & 4) != 0, high, low);
		vu32 byte = word >> (selectors & 3) * 8 << 24;

		byte = vgpu_select32((selectors & 8) != 0, (vu32)((vs32)byte >> 31), byte);
		result |= byte >> 24 << shift;
	}
	return result;
}

TERNARY(prmt, permute(a, b, c))

static __always_inline vu32 low_mask(vu32 length)
{
	return ~vgpu_shl32(vgpu_splat32(~0u), length);
}

static __always_inline vu32 extract_signed(vu32 x, vu32 start, vu32 length)
{
	vu32 sign = -(vgpu_sar32(x, start + length - 1) & 1) & (vu32)(length != 0);

	return mux(low_mask(length), vgpu_sar32(x, start), sign);
}

TERNARY(bfe_s32, extract_signed(a, b & 0xff, c & 0xff))
TERNARY(bfe_u32, vgpu_shr32(a, b & 0xff) & low_mask(c & 0xff))

static __always_inline void bfi(void *dst, const void *const *src, u32 mod)
{
	const vu32 *field = src[0], *base = src[1], *starts = src[2], *lengths = src[3];

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_WARP_VECTORS; i++) {
		vu32 start = starts[i] & 0xff,
		     mask = vgpu_shl32(low_mask(lengths[i] & 0xff), start);

		((vu32 *)dst)[i] = mux(mask, vgpu_shl32(field[i], start), base[i]);
	}
}

VGPU_MAP_HANDLER(bfi, 32, 4, NULL)

static __always_inline vu32 count_ones(vu32 x)
{
	x -= x >> 1 & 0x55555555;
	x = (x & 0x33333333) + (x >> 2 & 0x33333333);
	return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

static __always_inline vu32 count_leading_zeros(vu32 x)
{
	VGPU_UNROLL
	for (u32 shift = 1; shift < 32; shift *= 2)
		x |= x >> shift;
	return count_ones(~x);
}

static __always_inline vu32 reverse(vu32 x)
{
	u32 mask = 0xffff;

	VGPU_UNROLL
	for (u32 shift = 16; shift; shift /= 2, mask ^= mask << shift)
		x = (x & mask) << shift | (x >> shift & mask);
	return x;
}

UNARY(popc, count_ones(a))
UNARY(clz, count_leading_zeros(a))
UNARY(brev, reverse(a))

static __always_inline vu32 byte_at(vu32 x, u32 shift, bool is_signed)
{
	return is_signed ? (vu32)((vs32)(x << (24 - shift)) >> 24) : x >> shift & 0xff;
}

static __always_inline vu32 dot(vu32 a, vu32 b, vu32 addend, u32 mod)
{
	vu32 products = {}, sum;
	vs32 overflowed;

	VGPU_UNROLL
	for (u32 shift = 0; shift < 32; shift += 8)
		products += byte_at(a, shift, mod & VGPU_SIGNED_A) *
			    byte_at(b, shift, mod & VGPU_SIGNED_B);
	sum = products + addend;
	if (!(mod & VGPU_SIGNED_SAT))
		return sum;
	overflowed = (vs32)((sum ^ products) & (sum ^ addend)) < 0;
	return vgpu_select32(overflowed, (addend >> 31) + 0x7fffffff, sum);
}

TERNARY(dp4a, dot(a, b, c, mod))
