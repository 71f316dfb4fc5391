// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A fused multiply-add of f64 in integers, for processors that lack the instruction. */
#include "arch.h"

#if !VGPU_HAS_FMA

#define FRACTION_BITS 52
/* The value of a subnormal's last bit is 2 to this power. */
#define MIN_EXPONENT (-1074)
/* Where the leading bit of a term is kept, with room for a carry. */
#define TOP_BIT 125

/* bits * 2^exponent */
struct term {
	unsigned __int128 bits;
	int exponent;
	bool negative;
};

union number {
	u64 bits;
	double value;
};

static int leading_bit(unsigned __int128 x)
{
	return x >> 64 ? 127 - __builtin_clzll(x >> 64) : 63 - __builtin_clzll(x);
}

/* Whatever is shifted out leaves the last bit set. */
static unsigned __int128 shift_sticky(unsigned __int128 x, int count)
{
	if (count > 127)
		return !!x;
	return x >> count | (x >> count << count != x);
}

static struct term unpack(u64 x)
{
	int field = (x & VGPU_INFINITY64) >> FRACTION_BITS;

	return (struct term){ (x & (VGPU_NORMAL64 - 1)) | (field ? VGPU_NORMAL64 : 0),
			      MIN_EXPONENT + field - !!field, x >> 63 };
}

static struct term normalize(struct term x)
{
	int count = TOP_BIT - leading_bit(x.bits);

	return (struct term){ x.bits << count, x.exponent - count, x.negative };
}

static u64 pack(struct term x, u32 round)
{
	bool away = round == (x.negative ? VGPU_ROUND_DOWN : VGPU_ROUND_UP);
	int last = max(x.exponent + leading_bit(x.bits) - FRACTION_BITS, MIN_EXPONENT);
	/* Keep two more bits: the half, and whether there is anything below it. */
	int count = last - 2 - x.exponent;
	u64 bits = count < 0 ? x.bits << -count : shift_sticky(x.bits, count);
	u64 field = min(last - MIN_EXPONENT, 2046), limit = VGPU_INFINITY64;

	if (round == VGPU_ROUND_NEAREST)
		bits += 1 + (bits >> 2 & 1);
	else if (away)
		bits += 3;
	else
		limit--;
	return (u64)x.negative << 63 | min((field << FRACTION_BITS) + (bits >> 2), limit);
}

static bool is_finite(u64 x)
{
	return (x & VGPU_INFINITY64) != VGPU_INFINITY64;
}

u64 VGPU_SIMD(vgpu_soft_fma64)(u64 a, u64 b, u64 c, u32 round)
{
	union number x = { a }, y = { b }, z = { c };
	struct term big = unpack(a), small = unpack(b);

	/* These products are exact, and the processor has the rounding mode. */
	if (!is_finite(a) || !is_finite(b) || !big.bits || !small.bits)
		return (union number){ .value = x.value * y.value + z.value }.bits;
	if (!is_finite(c))
		return c;
	big = normalize((struct term){ big.bits * small.bits, big.exponent + small.exponent,
				       big.negative != small.negative });
	small = unpack(c);
	if (!small.bits)
		return pack(big, round);
	small = normalize(small);
	if (small.exponent > big.exponent ||
	    (small.exponent == big.exponent && small.bits > big.bits))
		swap(big, small);
	small.bits = shift_sticky(small.bits, big.exponent - small.exponent);
	big.bits += big.negative == small.negative ? small.bits : -small.bits;
	if (!big.bits)
		return round == VGPU_ROUND_DOWN ? VGPU_SIGN64 : 0;
	return pack(big, round);
}

#endif
