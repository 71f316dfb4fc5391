/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The primitives on masks, integers and memory, in plain GCC vectors of any width. An instruction
 * set replaces one by defining it first, along with a macro of the same name.
 */
#ifndef VGPU_HW_SIMD_ARCH_GENERIC_H
#define VGPU_HW_SIMD_ARCH_GENERIC_H

#include "types.h"

/* The capabilities. An instruction set defines those that it has as 1. */

/* The handlers of fused/ are worth their size. */
#ifndef VGPU_SPECIALISES
#define VGPU_SPECIALISES 0
#endif

/* vgpu_fma32() and vgpu_fma64() are the processor's, and do not look at their last argument. */
#ifndef VGPU_HAS_FMA
#define VGPU_HAS_FMA 0
#endif

/* There is a vgpu_f16_from_f32(), which rounds to nearest into the low half of each lane. */
#ifndef VGPU_HAS_F16
#define VGPU_HAS_F16 0
#endif

/* vgpu_store_row_masked() is faster than a store for each lane. */
#ifndef VGPU_HAS_MASKED_STORE
#define VGPU_HAS_MASKED_STORE 0
#endif

/*
 * Other processors see no lane of a vector access in parts. On arm64 they may: a vector that is
 * not aligned to 8 bytes can be moved in pieces of any size.
 */
#ifndef VGPU_MOVES_WHOLE_LANES
#define VGPU_MOVES_WHOLE_LANES 0
#endif

/* Every load acquires and every store releases, with no fence. */
#ifndef VGPU_ORDERS_ACCESSES
#define VGPU_ORDERS_ACCESSES 0
#endif

#ifndef vgpu_count_lanes
/* The number of set bits. */
static __always_inline u32 vgpu_count_lanes(u32 lanes)
{
	return hweight32(lanes);
}
#endif

#ifndef vgpu_bits32
/* A bit for each lane of the result of a comparison. */
static __always_inline u32 vgpu_bits32(vs32 mask)
{
	u32 bits = 0;

	for (u32 i = 0; i < VGPU_LANES32; i++)
		bits |= mask[i] & 1u << i;
	return bits;
}
#endif

#ifndef vgpu_bits64
static __always_inline u32 vgpu_bits64(vs64 mask)
{
	u32 bits = 0;

	for (u32 i = 0; i < VGPU_LANES64; i++)
		bits |= mask[i] & 1u << i;
	return bits;
}
#endif

#ifndef vgpu_row_bits
static __always_inline u32 vgpu_row_bits(rs32 mask)
{
	union {
		vs32 whole;
		rs32 row;
	} padded = {};

	padded.row = mask;
	return vgpu_bits32(padded.whole);
}
#endif

#ifndef vgpu_warp_bits
/* The same for all of a warp's lanes, from the results of comparisons on lanes of @bits. */
static __always_inline u32 vgpu_warp_bits(const vs32 *masks, u32 bits)
{
	const u32 lanes = VGPU_VECTOR_BYTES * 8 / bits, count = VGPU_WARP_SIZE / lanes;
	u32 result = 0;

	VGPU_UNROLL
	for (u32 i = 0; i < count; i++)
		result |= (bits == 32 ? vgpu_bits32(masks[i]) : vgpu_bits64((vs64)masks[i]))
			  << i * lanes;
	return result;
}
#endif

#ifndef vgpu_lanes32
/* The reverse of vgpu_bits32(), for vector @n of a warp. */
static __always_inline vs32 vgpu_lanes32(u32 bits, u32 n)
{
	vu32 lane = vgpu_splat32(1u << n * VGPU_LANES32) << VGPU_IOTA32;

	return (vgpu_splat32(bits) & lane) == lane;
}
#endif

#ifndef vgpu_lanes64
static __always_inline vs64 vgpu_lanes64(u32 bits, u32 n)
{
	vu64 lane = vgpu_splat64(1u << n * VGPU_LANES64) << VGPU_IOTA64;

	/* With the bit in both halves, a 32-bit comparison does it. */
	lane |= lane << 32;
	return (vs64)((vgpu_splat32(bits) & (vu32)lane) == (vu32)lane);
}
#endif

#ifndef vgpu_choice
/* One of those two, for lanes of @bits, in a form that only vgpu_select32() need understand. */
static __always_inline vs32 vgpu_choice(u32 lanes, u32 n, u32 bits)
{
	return bits == 32 ? vgpu_lanes32(lanes, n) : (vs32)vgpu_lanes64(lanes, n);
}
#endif

#ifndef vgpu_select32
/* @yes where @mask, the result of a comparison, holds; @no elsewhere. */
static __always_inline vu32 vgpu_select32(vs32 mask, vu32 yes, vu32 no)
{
	return (yes & (vu32)mask) | (no & ~(vu32)mask);
}
#endif

#ifndef vgpu_select64
static __always_inline vu64 vgpu_select64(vs64 mask, vu64 yes, vu64 no)
{
	return (vu64)vgpu_select32((vs32)mask, (vu32)yes, (vu32)no);
}
#endif

#ifndef vgpu_any_set
static __always_inline bool vgpu_any_set(vu32 x)
{
	u64 any = 0;

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_LANES64; i++)
		any |= ((vu64)x)[i];
	return any;
}
#endif

#ifndef vgpu_mask_rows
/* A bit for each row of a gang's mask that is not zero. */
static __always_inline u32 vgpu_mask_rows(const union vgpu_mask *mask)
{
	u32 rows = 0;

	for (u32 i = 0; i < ARRAY_SIZE(mask->word); i++) {
		u64 low = 0x7f7f7f7f7f7f7f7full, word = mask->word[i];
		u64 tops = (((word & low) + low) | word) & ~low;

		rows |= (u32)((tops >> 7) * 0x0102040810204080ull >> 56) << 8 * i;
	}
	return rows;
}
#endif

#ifndef vgpu_mask_from_rows
/* Sets all lanes of the rows in @rows, and clears the others. */
static __always_inline void vgpu_mask_from_rows(union vgpu_mask *mask, u32 rows)
{
	typedef u8 bytes VGPU_VECTOR(16);
	typedef u64 words VGPU_VECTOR(16);
	const bytes bit = (bytes)((words){} + 0x8040201008040201ull);

	for (u32 i = 0; i < sizeof(*mask) / sizeof(bytes); i++, rows >>= 16) {
		words spread = { (u8)rows * 0x0101010101010101ull,
				 (u8)(rows >> 8) * 0x0101010101010101ull };

		((bytes *)mask)[i] = (bytes)(((bytes)spread & bit) == bit);
	}
}
#endif

#ifndef vgpu_low_words
/* The low and the high words of the lanes of two vectors. */
static __always_inline vu32 vgpu_low_words(vu64 first, vu64 second)
{
	return __builtin_shufflevector((vu32)first, (vu32)second, VGPU_EVEN_LANES);
}
#endif

#ifndef vgpu_high_words
static __always_inline vu32 vgpu_high_words(vu64 first, vu64 second)
{
	return __builtin_shufflevector((vu32)first, (vu32)second, VGPU_ODD_LANES);
}
#endif

#ifndef vgpu_zip_words
/* The reverse of those two. */
static __always_inline void vgpu_zip_words(vu32 low, vu32 high, vu32 *pairs)
{
	pairs[0] = __builtin_shufflevector(low, high, VGPU_ZIP_FIRST);
	pairs[1] = __builtin_shufflevector(low, high, VGPU_ZIP_SECOND);
}
#endif

#ifndef vgpu_permute_warp
/* The words of a warp that @lanes names. Each number is below 32. */
static __always_inline vu32 vgpu_permute_warp(const vu32 *warp, vu32 lanes)
{
	vu32 result = {};

	for (u32 i = 0; i < VGPU_LANES32; i++)
		result[i] = ((const u32 *)warp)[lanes[i]];
	return result;
}
#endif

#ifndef vgpu_spread_rows
/* Vector @n of a warp in which each row has one word of @rows in all its lanes. */
static __always_inline vu32 vgpu_spread_rows(const u32 *rows, size_t n)
{
	const u32 *own = &rows[n * VGPU_LANES32 / VGPU_ROW_LANES];
	vu32 result = vgpu_splat32(own[0]);

	for (u32 i = VGPU_ROW_LANES; i < VGPU_LANES32; i += VGPU_ROW_LANES)
		result = vgpu_select32(i <= VGPU_IOTA32, vgpu_splat32(own[i / VGPU_ROW_LANES]),
				       result);
	return result;
}
#endif

#ifndef vgpu_min_u32
static __always_inline vu32 vgpu_min_u32(vu32 a, vu32 b)
{
	return vgpu_select32(a < b, a, b);
}
#endif

#ifndef vgpu_max_s32
static __always_inline vs32 vgpu_max_s32(vs32 a, vs32 b)
{
	return (vs32)vgpu_select32(a > b, (vu32)a, (vu32)b);
}
#endif

#ifndef vgpu_zext
/* Each word becomes 64 bits, with zeros or with its sign. */
static __always_inline vu64 vgpu_zext(hu32 x)
{
	return __builtin_convertvector(x, vu64);
}
#endif

#ifndef vgpu_sext
static __always_inline vu64 vgpu_sext(hu32 x)
{
	return (vu64) __builtin_convertvector((hs32)x, vs64);
}
#endif

#ifndef vgpu_mul_wide_u
/* The full products of the low words. */
static __always_inline vu64 vgpu_mul_wide_u(vu64 a, vu64 b)
{
	return (a & U32_MAX) * (b & U32_MAX);
}
#endif

#ifndef vgpu_mul_wide_s
static __always_inline vu64 vgpu_mul_wide_s(vu64 a, vu64 b)
{
	vu64 products = {};

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_LANES64; i++)
		products[i] = (s64)(s32)a[i] * (s32)b[i];
	return products;
}
#endif

#ifndef vgpu_mulhi16
/* The high halves of the products. */
static __always_inline vu16 vgpu_mulhi16(vu16 a, vu16 b)
{
	vu32 x = (vu32)a, y = (vu32)b;

	return (vu16)((x & 0xffff) * (y & 0xffff) >> 16 | ((x >> 16) * (y >> 16) & 0xffff0000));
}
#endif

#ifndef vgpu_dot16
/* The product of the low halves plus that of the high halves, which are all signed. */
static __always_inline vs32 vgpu_dot16(vu32 a, vu32 b)
{
	return ((vs32)(a << 16) >> 16) * ((vs32)(b << 16) >> 16) +
	       ((vs32)a >> 16) * ((vs32)b >> 16);
}
#endif

#ifndef vgpu_gather_pairs
/* The two words of each of the entries of @table that @index names. */
static __always_inline void vgpu_gather_pairs(const void *table, vu32 index, vu32 *first,
					      vu32 *second)
{
	vu64 lower = {}, upper = {};

	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_LANES64; i++) {
		lower[i] = ((const u64 *)table)[index[i]];
		upper[i] = ((const u64 *)table)[index[VGPU_LANES64 + i]];
	}
	*first = vgpu_low_words(lower, upper);
	*second = vgpu_high_words(lower, upper);
}
#endif

#ifndef vgpu_shl32
/* A count of the lane's bits or more shifts everything out. Counts are below 2^32. */
static __always_inline vu32 vgpu_shl32(vu32 x, vu32 count)
{
	return x << (count & 31) & (vu32)(count < 32);
}
#endif

#ifndef vgpu_shr32
static __always_inline vu32 vgpu_shr32(vu32 x, vu32 count)
{
	return x >> (count & 31) & (vu32)(count < 32);
}
#endif

#ifndef vgpu_sar32
static __always_inline vu32 vgpu_sar32(vu32 x, vu32 count)
{
	return (vu32)((vs32)x >> (vs32)((count | (vu32)(count > 31)) & 31));
}
#endif

#ifndef vgpu_shl64
static __always_inline vu64 vgpu_shl64(vu64 x, vu64 count)
{
	return x << (count & 63) & (vu64)((vs64)count < 64);
}
#endif

#ifndef vgpu_shr64
static __always_inline vu64 vgpu_shr64(vu64 x, vu64 count)
{
	return x >> (count & 63) & (vu64)((vs64)count < 64);
}
#endif

#ifndef vgpu_load_narrow
/* Between a vector's words and as many elements of @size bytes, 1 or 2, side by side in memory. */
static __always_inline vu32 vgpu_load_narrow(const u8 *memory, u32 size, bool is_signed)
{
	if (size == sizeof(u8))
		return is_signed ?
			       __builtin_convertvector(*(const vgpu_signed_bytes *)memory, vu32) :
			       __builtin_convertvector(*(const vgpu_bytes *)memory, vu32);
	return is_signed ? __builtin_convertvector(*(const vgpu_signed_shorts *)memory, vu32) :
			   __builtin_convertvector(*(const vgpu_shorts *)memory, vu32);
}
#endif

#ifndef vgpu_store_narrow
static __always_inline void vgpu_store_narrow(u8 *memory, u32 size, vu32 lanes)
{
	if (size == sizeof(u8))
		*(vgpu_bytes *)memory = __builtin_convertvector(lanes, vgpu_bytes);
	else
		*(vgpu_shorts *)memory = __builtin_convertvector(lanes, vgpu_shorts);
}
#endif

#ifndef vgpu_store_row_masked
/* Stores one row of a warp's @words side by side, and touches only the words of @lanes. */
static __always_inline void vgpu_store_row_masked(u8 *memory, const u32 *words, u32 lanes, u32 row)
{
	for_each_bit(lane, (u8)(lanes >> row * VGPU_ROW_LANES))
		((u32 *)memory)[lane] = words[row * VGPU_ROW_LANES + lane];
}
#endif

#endif
