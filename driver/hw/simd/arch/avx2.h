/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* AVX2, with FMA, F16C and POPCNT. */
#ifndef VGPU_HW_SIMD_ARCH_AVX2_H
#define VGPU_HW_SIMD_ARCH_AVX2_H

#define VGPU_SIMD(name) name##_avx2
#define VGPU_VECTOR_BYTES 32
#define VGPU_SPECIALISES 1
#define VGPU_HAS_FMA 1
#define VGPU_HAS_F16 1
#define VGPU_HAS_MASKED_STORE 1
#define VGPU_MOVES_WHOLE_LANES 1
#define VGPU_ORDERS_ACCESSES 1

#include "types.h"

typedef char vchar VGPU_WHOLE_VECTOR;

#define vgpu_count_lanes vgpu_count_lanes
static __always_inline u32 vgpu_count_lanes(u32 lanes)
{
	return __builtin_popcount(lanes);
}

#define vgpu_bits32 vgpu_bits32
static __always_inline u32 vgpu_bits32(vs32 mask)
{
	return __builtin_ia32_movmskps256((vf32)mask);
}

#define vgpu_bits64 vgpu_bits64
static __always_inline u32 vgpu_bits64(vs64 mask)
{
	return __builtin_ia32_movmskpd256((vf64)mask);
}

#define vgpu_any_set vgpu_any_set
static __always_inline bool vgpu_any_set(vu32 x)
{
	return !__builtin_ia32_ptestz256((vs64)x, (vs64)x);
}

#define vgpu_select32 vgpu_select32
static __always_inline vu32 vgpu_select32(vs32 mask, vu32 yes, vu32 no)
{
	return (vu32)__builtin_ia32_blendvps256((vf32)no, (vf32)yes, (vf32)mask);
}

/* The blend reads only the signs. */
#define vgpu_choice vgpu_choice
static __always_inline vs32 vgpu_choice(u32 lanes, u32 n, u32 bits)
{
	return (vs32)(vgpu_splat32(lanes) << (31 - (VGPU_IOTA32 + n * VGPU_LANES32) / (bits / 32)));
}

#define vgpu_low_words vgpu_low_words
static __always_inline vu32 vgpu_low_words(vu64 first, vu64 second)
{
	return (vu32)__builtin_ia32_permdi256(
		(vs64)__builtin_ia32_shufps256((vf32)first, (vf32)second, 0x88), 0xd8);
}

#define vgpu_high_words vgpu_high_words
static __always_inline vu32 vgpu_high_words(vu64 first, vu64 second)
{
	return (vu32)__builtin_ia32_permdi256(
		(vs64)__builtin_ia32_shufps256((vf32)first, (vf32)second, 0xdd), 0xd8);
}

#define vgpu_warp_bits vgpu_warp_bits
static __always_inline u32 vgpu_warp_bits(const vs32 *masks, u32 bits)
{
	typedef short shorts VGPU_VECTOR(32);
	shorts packed[2];
	vs32 words[4];

	VGPU_UNROLL
	for (u32 i = 0; i < 4; i++)
		words[i] = bits == 32 ?
				   masks[i] :
				   (vs32)vgpu_low_words((vu64)masks[2 * i], (vu64)masks[2 * i + 1]);
	packed[0] = __builtin_ia32_packssdw256(words[0], words[1]);
	packed[1] = __builtin_ia32_packssdw256(words[2], words[3]);
	/* Packing works on each half of a vector by itself. */
	return __builtin_ia32_pmovmskb256((vchar)__builtin_ia32_permvarsi256(
		(vs32)__builtin_ia32_packsswb256(packed[0], packed[1]),
		(vs32){ 0, 4, 1, 5, 2, 6, 3, 7 }));
}

#define vgpu_mask_rows vgpu_mask_rows
static __always_inline u32 vgpu_mask_rows(const union vgpu_mask *mask)
{
	return ~__builtin_ia32_pmovmskb256(*(const vchar *)mask == 0);
}

#define vgpu_mask_from_rows vgpu_mask_from_rows
static __always_inline void vgpu_mask_from_rows(union vgpu_mask *mask, u32 rows)
{
	const vchar bit = (vchar)vgpu_splat64(0x8040201008040201ull);
	vchar spread = __builtin_ia32_pshufb256((vchar)vgpu_splat32(rows),
						(vchar)(VGPU_IOTA64 * 0x0101010101010101ull));

	*(vchar *)mask = (vchar)((spread & bit) == bit);
}

#define vgpu_mul_wide_u vgpu_mul_wide_u
static __always_inline vu64 vgpu_mul_wide_u(vu64 a, vu64 b)
{
	return (vu64)__builtin_ia32_pmuludq256((vs32)a, (vs32)b);
}

#define vgpu_mul_wide_s vgpu_mul_wide_s
static __always_inline vu64 vgpu_mul_wide_s(vu64 a, vu64 b)
{
	return (vu64)__builtin_ia32_pmuldq256((vs32)a, (vs32)b);
}

#define vgpu_mulhi16 vgpu_mulhi16
static __always_inline vu16 vgpu_mulhi16(vu16 a, vu16 b)
{
	return (vu16)__builtin_ia32_pmulhuw256((vs16)a, (vs16)b);
}

#define vgpu_dot16 vgpu_dot16
static __always_inline vs32 vgpu_dot16(vu32 a, vu32 b)
{
	return __builtin_ia32_pmaddwd256((vs16)a, (vs16)b);
}

/* The instruction for this is slower than plain loads, and with some microcode many times so. */
#define vgpu_gather_pairs vgpu_gather_pairs
static __always_inline void vgpu_gather_pairs(const void *table, vu32 index, vu32 *first,
					      vu32 *second)
{
	const u64 *pairs = table;
	u32 at[VGPU_LANES32] __aligned(sizeof(index));
	vs32 even, odd;

	/* Through memory, the indices cost the vector units nothing. */
	*(vu32 *)at = index;
	__asm__("" : "+m"(at));
#define ONE(n) ((vs32)vgpu_splat64(pairs[at[n]]))
#define TWO(n) __builtin_ia32_pblendd256(ONE(n), ONE((n) + 1), 0xcc)
	even = __builtin_ia32_pblendd256(TWO(0), TWO(4), 0xf0);
	odd = __builtin_ia32_pblendd256(TWO(2), TWO(6), 0xf0);
#undef TWO
#undef ONE
	*first = (vu32)__builtin_ia32_shufps256((vf32)even, (vf32)odd, 0x88);
	*second = (vu32)__builtin_ia32_shufps256((vf32)even, (vf32)odd, 0xdd);
}

#define vgpu_shl32 vgpu_shl32
static __always_inline vu32 vgpu_shl32(vu32 x, vu32 count)
{
	return (vu32)__builtin_ia32_psllv8si((vs32)x, (vs32)count);
}

#define vgpu_shr32 vgpu_shr32
static __always_inline vu32 vgpu_shr32(vu32 x, vu32 count)
{
	return (vu32)__builtin_ia32_psrlv8si((vs32)x, (vs32)count);
}

#define vgpu_sar32 vgpu_sar32
static __always_inline vu32 vgpu_sar32(vu32 x, vu32 count)
{
	return (vu32)__builtin_ia32_psrav8si((vs32)x, (vs32)count);
}

#define vgpu_shl64 vgpu_shl64
static __always_inline vu64 vgpu_shl64(vu64 x, vu64 count)
{
	return (vu64)__builtin_ia32_psllv4di((vs64)x, (vs64)count);
}

#define vgpu_shr64 vgpu_shr64
static __always_inline vu64 vgpu_shr64(vu64 x, vu64 count)
{
	return (vu64)__builtin_ia32_psrlv4di((vs64)x, (vs64)count);
}

#define vgpu_store_row_masked vgpu_store_row_masked
static __always_inline void vgpu_store_row_masked(u8 *memory, const u32 *words, u32 lanes, u32 row)
{
	vu32 lane = vgpu_splat32(1u << row * VGPU_ROW_LANES) << VGPU_IOTA32;

	__builtin_ia32_maskstored256((vs32 *)memory, (vgpu_splat32(lanes) & lane) == lane,
				     ((const vs32 *)words)[row]);
}

#define vgpu_unordered32 vgpu_unordered32
static __always_inline vs32 vgpu_unordered32(vf32 a, vf32 b)
{
	return (vs32)__builtin_ia32_cmpps256(a, b, 3);
}

#define vgpu_unordered64 vgpu_unordered64
static __always_inline vs64 vgpu_unordered64(vf64 a, vf64 b)
{
	return (vs64)__builtin_ia32_cmppd256(a, b, 3);
}

#define vgpu_lesser32 vgpu_lesser32
static __always_inline vf32 vgpu_lesser32(vf32 a, vf32 b)
{
	return __builtin_ia32_minps256(a, b);
}

#define vgpu_greater32 vgpu_greater32
static __always_inline vf32 vgpu_greater32(vf32 a, vf32 b)
{
	return __builtin_ia32_maxps256(a, b);
}

#define vgpu_sqrt32 vgpu_sqrt32
static __always_inline vf32 vgpu_sqrt32(vf32 x)
{
	return __builtin_ia32_sqrtps256(x);
}

#define vgpu_sqrt64 vgpu_sqrt64
static __always_inline vf64 vgpu_sqrt64(vf64 x)
{
	return __builtin_ia32_sqrtpd256(x);
}

static __always_inline vf32 vgpu_fma32(vf32 a, vf32 b, vf32 c, u32 round)
{
	return __builtin_ia32_vfmaddps256(a, b, c);
}

static __always_inline vf64 vgpu_fma64(vf64 a, vf64 b, vf64 c, u32 round)
{
	return __builtin_ia32_vfmaddpd256(a, b, c);
}

/* x86 numbers the rounding modes as the ISA does, but takes only a constant. */
#define VGPU_ROUND_WITH(builtin, x, round)                                \
	((round) == VGPU_ROUND_NEAREST ? builtin(x, VGPU_ROUND_NEAREST) : \
	 (round) == VGPU_ROUND_ZERO    ? builtin(x, VGPU_ROUND_ZERO) :    \
	 (round) == VGPU_ROUND_DOWN    ? builtin(x, VGPU_ROUND_DOWN) :    \
					 builtin(x, VGPU_ROUND_UP))

#define vgpu_round32 vgpu_round32
static __always_inline vf32 vgpu_round32(vf32 x, u32 round)
{
	return VGPU_ROUND_WITH(__builtin_ia32_roundps256, x, round);
}

#define vgpu_round64 vgpu_round64
static __always_inline vf64 vgpu_round64(vf64 x, u32 round)
{
	return VGPU_ROUND_WITH(__builtin_ia32_roundpd256, x, round);
}

#define vgpu_f32_from_f16 vgpu_f32_from_f16
static __always_inline vf32 vgpu_f32_from_f16(vu32 x)
{
	return __builtin_ia32_vcvtph2ps256(__builtin_ia32_packusdw128(
		(hs32)vgpu_first_half(x & 0xffff), (hs32)vgpu_second_half(x & 0xffff)));
}

static __always_inline vu32 vgpu_f16_from_f32(vf32 x)
{
	return __builtin_convertvector((vgpu_shorts)__builtin_ia32_vcvtps2ph256(x, 0), vu32);
}

/* GCC 12 does these in many steps unless it is told the instructions. Clang lacks the built-ins. */
#ifndef __clang__

#define vgpu_min_u32 vgpu_min_u32
static __always_inline vu32 vgpu_min_u32(vu32 a, vu32 b)
{
	return (vu32)__builtin_ia32_pminud256((vs32)a, (vs32)b);
}

#define vgpu_max_s32 vgpu_max_s32
static __always_inline vs32 vgpu_max_s32(vs32 a, vs32 b)
{
	return __builtin_ia32_pmaxsd256(a, b);
}

#define vgpu_zext vgpu_zext
static __always_inline vu64 vgpu_zext(hu32 x)
{
	return (vu64)__builtin_ia32_pmovzxdq256((hs32)x);
}

#define vgpu_sext vgpu_sext
static __always_inline vu64 vgpu_sext(hu32 x)
{
	return (vu64)__builtin_ia32_pmovsxdq256((hs32)x);
}

#define vgpu_f64_from_f32 vgpu_f64_from_f32
static __always_inline vf64 vgpu_f64_from_f32(hf32 x)
{
	return __builtin_ia32_cvtps2pd256(x);
}

#define vgpu_f64_from_s32 vgpu_f64_from_s32
static __always_inline vf64 vgpu_f64_from_s32(hs32 x)
{
	return __builtin_ia32_cvtdq2pd256(x);
}

#define vgpu_permute_warp vgpu_permute_warp
static __always_inline vu32 vgpu_permute_warp(const vu32 *warp, vu32 lanes)
{
	return vgpu_select32((vs32)(lanes << 27) >> 31, __builtin_shuffle(warp[2], warp[3], lanes),
			     __builtin_shuffle(warp[0], warp[1], lanes));
}

#define vgpu_load_narrow vgpu_load_narrow
static __always_inline vu32 vgpu_load_narrow(const u8 *memory, u32 size, bool is_signed)
{
	typedef char chars VGPU_VECTOR(16);
	typedef u64 longs VGPU_VECTOR(16);
	chars bytes = (chars)(longs){ (u64)(*(const vgpu_bytes *)memory) };

	if (size == sizeof(u8))
		return (vu32)(is_signed ? __builtin_ia32_pmovsxbd256(bytes) :
					  __builtin_ia32_pmovzxbd256(bytes));
	return (vu32)(is_signed ? __builtin_ia32_pmovsxwd256(*(const vgpu_signed_shorts *)memory) :
				  __builtin_ia32_pmovzxwd256(*(const vgpu_signed_shorts *)memory));
}

#define vgpu_store_narrow vgpu_store_narrow
static __always_inline void vgpu_store_narrow(u8 *memory, u32 size, vu32 lanes)
{
	const vu64 picks = vgpu_splat64(size == sizeof(u8) ? 0x0c080400 : 0x0d0c090805040100ull);
	vu32 halves = (vu32)__builtin_ia32_pshufb256((vchar)lanes, (vchar)picks);

	if (size == sizeof(u8))
		*(vgpu_bytes *)memory = (vgpu_bytes)((
			vu64)__builtin_ia32_permvarsi256((vs32)halves, (vs32){ 0, 4 }))[0];
	else
		*(vgpu_shorts *)memory = (vgpu_shorts)__builtin_ia32_si_si256(
			(vs32)__builtin_ia32_permdi256((vs64)halves, 0x08));
}

#endif

#endif
