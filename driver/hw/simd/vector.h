/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The vectors of one build of this folder. They have the processor's own width, because GCC
 * compares wider ones a lane at a time.
 */
#ifndef VGPU_HW_SIMD_VECTOR_H
#define VGPU_HW_SIMD_VECTOR_H

#include "../sm/gang.h"

#ifdef VGPU_BUILD_AVX2
#define VGPU_VECTOR_BYTES 32
#define VGPU_SIMD(name) name##_avx2
#else
#define VGPU_VECTOR_BYTES 16
#define VGPU_SIMD(name) name##_portable
#endif

#define VGPU_LANES32 (VGPU_VECTOR_BYTES / 4)
#define VGPU_LANES64 (VGPU_VECTOR_BYTES / 8)

#define VGPU_VECTOR(bytes) __attribute__((vector_size(bytes)))

typedef u32 vu32 VGPU_VECTOR(VGPU_VECTOR_BYTES);
typedef s32 vs32 VGPU_VECTOR(VGPU_VECTOR_BYTES);
typedef float vf32 VGPU_VECTOR(VGPU_VECTOR_BYTES);
typedef u64 vu64 VGPU_VECTOR(VGPU_VECTOR_BYTES);
typedef s64 vs64 VGPU_VECTOR(VGPU_VECTOR_BYTES);
typedef double vf64 VGPU_VECTOR(VGPU_VECTOR_BYTES);

/* Half vectors: as many 32-bit lanes as a vector has 64-bit ones. */
typedef u32 hu32 VGPU_VECTOR(VGPU_VECTOR_BYTES / 2);
typedef s32 hs32 VGPU_VECTOR(VGPU_VECTOR_BYTES / 2);
typedef float hf32 VGPU_VECTOR(VGPU_VECTOR_BYTES / 2);

#ifdef VGPU_BUILD_AVX2
#define VGPU_IOTA32 ((vu32){ 0, 1, 2, 3, 4, 5, 6, 7 })
#define VGPU_IOTA64 ((vu64){ 0, 1, 2, 3 })
#else
#define VGPU_IOTA32 ((vu32){ 0, 1, 2, 3 })
#define VGPU_IOTA64 ((vu64){ 0, 1 })
#endif

/* With every access instrumented, unrolled handlers take minutes to compile. */
#if defined(__SANITIZE_ADDRESS__) && !defined(__KERNEL__)
#define VGPU_UNROLL
#else
#define VGPU_UNROLL _Pragma("GCC unroll 32")
#endif

/* One NEON instruction, whose result is %0. The kernel's include path has no arm_neon.h. */
#define VGPU_NEON(type, instruction, inputs...)                \
	({                                                     \
		type result_;                                  \
		__asm__(instruction : "=w"(result_) : inputs); \
		result_;                                       \
	})

static __always_inline vu32 vgpu_splat32(u32 x)
{
	return (vu32){} + x;
}

static __always_inline vu64 vgpu_splat64(u64 x)
{
	return (vu64){} + x;
}

/* A bit for each lane of the result of a comparison. */
static __always_inline u32 vgpu_bits32(vs32 mask)
{
#if defined(VGPU_BUILD_AVX2)
	return __builtin_ia32_movmskps256((vf32)mask);
#elif defined(__SSE2__)
	return __builtin_ia32_movmskps((vf32)mask);
#else
	return VGPU_NEON(u32, "addv %s0, %1.4s", "w"(mask & (vs32){ 1, 2, 4, 8 }));
#endif
}

static __always_inline u32 vgpu_bits64(vs64 mask)
{
#if defined(VGPU_BUILD_AVX2)
	return __builtin_ia32_movmskpd256((vf64)mask);
#elif defined(__SSE2__)
	return __builtin_ia32_movmskpd((vf64)mask);
#else
	return VGPU_NEON(u64, "addp %d0, %1.2d", "w"(mask & (vs64){ 1, 2 }));
#endif
}

static __always_inline u32 vgpu_count_lanes(u32 lanes)
{
#if defined(VGPU_BUILD_AVX2) || defined(__aarch64__)
	return __builtin_popcount(lanes);
#else
	return hweight32(lanes);
#endif
}

/* The reverse of vgpu_bits32(), for vector @n of a warp. */
static __always_inline vs32 vgpu_lanes32(u32 bits, u32 n)
{
	vu32 lane = vgpu_splat32(1u << n * VGPU_LANES32) << VGPU_IOTA32;

	return (vgpu_splat32(bits) & lane) == lane;
}

static __always_inline vs64 vgpu_lanes64(u32 bits, u32 n)
{
	vu64 lane = vgpu_splat64(1u << n * VGPU_LANES64) << VGPU_IOTA64;

	/* With the bit in both halves, a 32-bit comparison does it. */
	lane |= lane << 32;
	return (vs64)((vgpu_splat32(bits) & (vu32)lane) == (vu32)lane);
}

/* @yes where @mask, the result of a comparison, holds; @no elsewhere. */
static __always_inline vu32 vgpu_select32(vs32 mask, vu32 yes, vu32 no)
{
#ifdef VGPU_BUILD_AVX2
	return (vu32)__builtin_ia32_blendvps256((vf32)no, (vf32)yes, (vf32)mask);
#else
	return (yes & (vu32)mask) | (no & ~(vu32)mask);
#endif
}

static __always_inline vu64 vgpu_select64(vs64 mask, vu64 yes, vu64 no)
{
	return (vu64)vgpu_select32((vs32)mask, (vu32)yes, (vu32)no);
}

static __always_inline vu32 vgpu_min_u32(vu32 a, vu32 b)
{
#if defined(VGPU_BUILD_AVX2) && !defined(__clang__)
	return (vu32)__builtin_ia32_pminud256((vs32)a, (vs32)b);
#else
	return vgpu_select32(a < b, a, b);
#endif
}

static __always_inline bool vgpu_any_set(vu32 x)
{
#ifdef VGPU_BUILD_AVX2
	return !__builtin_ia32_ptestz256((vs64)x, (vs64)x);
#else
	return ((vu64)x)[0] | ((vu64)x)[1];
#endif
}

/* The low and the high words of the lanes of two vectors. */
static __always_inline vu32 vgpu_low_words(vu64 first, vu64 second)
{
#ifdef VGPU_BUILD_AVX2
	return (vu32)__builtin_ia32_permdi256(
		(vs64)__builtin_ia32_shufps256((vf32)first, (vf32)second, 0x88), 0xd8);
#else
	return __builtin_shufflevector((vu32)first, (vu32)second, 0, 2, 4, 6);
#endif
}

static __always_inline vu32 vgpu_high_words(vu64 first, vu64 second)
{
#ifdef VGPU_BUILD_AVX2
	return (vu32)__builtin_ia32_permdi256(
		(vs64)__builtin_ia32_shufps256((vf32)first, (vf32)second, 0xdd), 0xd8);
#else
	return __builtin_shufflevector((vu32)first, (vu32)second, 1, 3, 5, 7);
#endif
}

/* A bit for each of a warp's lanes, from the results of comparisons on lanes of @bits. */
static __always_inline u32 vgpu_warp_bits(const vs32 *masks, u32 bits)
{
#ifdef VGPU_BUILD_AVX2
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
	return __builtin_ia32_pmovmskb256((char VGPU_VECTOR(32))__builtin_ia32_permvarsi256(
		(vs32)__builtin_ia32_packsswb256(packed[0], packed[1]),
		(vs32){ 0, 4, 1, 5, 2, 6, 3, 7 }));
#else
	const u32 lanes = VGPU_VECTOR_BYTES * 8 / bits, count = VGPU_WARP_SIZE / lanes;
	u32 result = 0;

	VGPU_UNROLL
	for (u32 i = 0; i < count; i++)
		result |= (bits == 32 ? vgpu_bits32(masks[i]) : vgpu_bits64((vs64)masks[i]))
			  << i * lanes;
	return result;
#endif
}

/* The same, from @condition, an expression of the vector's index i. */
#define vgpu_lanes_where(bits, condition)                                    \
	({                                                                   \
		vs32 masks[VGPU_WARP_SIZE * (bits) / 8 / VGPU_VECTOR_BYTES]; \
                                                                             \
		VGPU_UNROLL                                                  \
		for (u32 i = 0; i < ARRAY_SIZE(masks); i++)                  \
			masks[i] = (vs32)(condition);                        \
		vgpu_warp_bits(masks, bits);                                 \
	})

/* GCC 12 widens a half vector in three steps unless it is told the instruction. */
static __always_inline vu64 vgpu_zext(hu32 x)
{
#if defined(VGPU_BUILD_AVX2) && !defined(__clang__)
	return (vu64)__builtin_ia32_pmovzxdq256((hs32)x);
#elif defined(__aarch64__)
	return VGPU_NEON(vu64, "uxtl %0.2d, %1.2s", "w"(x));
#else
	return __builtin_convertvector(x, vu64);
#endif
}

static __always_inline vu64 vgpu_sext(hu32 x)
{
#if defined(VGPU_BUILD_AVX2) && !defined(__clang__)
	return (vu64)__builtin_ia32_pmovsxdq256((hs32)x);
#elif defined(__aarch64__)
	return VGPU_NEON(vu64, "sxtl %0.2d, %1.2s", "w"(x));
#else
	return (vu64) __builtin_convertvector((hs32)x, vs64);
#endif
}

/* The full products of the low words. */
static __always_inline vu64 vgpu_mul_wide_u(vu64 a, vu64 b)
{
#if defined(VGPU_BUILD_AVX2)
	return (vu64)__builtin_ia32_pmuludq256((vs32)a, (vs32)b);
#elif defined(__SSE2__)
	return (vu64)__builtin_ia32_pmuludq128((vs32)a, (vs32)b);
#else
	return VGPU_NEON(vu64, "umull %0.2d, %1.2s, %2.2s", "w"(__builtin_convertvector(a, hu32)),
			 "w"(__builtin_convertvector(b, hu32)));
#endif
}

static __always_inline vu64 vgpu_mul_wide_s(vu64 a, vu64 b)
{
#ifdef VGPU_BUILD_AVX2
	return (vu64)__builtin_ia32_pmuldq256((vs32)a, (vs32)b);
#elif defined(__aarch64__)
	return VGPU_NEON(vu64, "smull %0.2d, %1.2s, %2.2s", "w"(__builtin_convertvector(a, hu32)),
			 "w"(__builtin_convertvector(b, hu32)));
#else
	return (vu64){ (s64)(s32)a[0] * (s32)b[0], (s64)(s32)a[1] * (s32)b[1] };
#endif
}

/* Counts above 31 shift everything out. */
static __always_inline vu32 vgpu_shl32(vu32 x, vu32 count)
{
#ifdef VGPU_BUILD_AVX2
	return (vu32)__builtin_ia32_psllv8si((vs32)x, (vs32)count);
#else
	return x << (count & 31) & (vu32)(count < 32);
#endif
}

static __always_inline vu32 vgpu_shr32(vu32 x, vu32 count)
{
#ifdef VGPU_BUILD_AVX2
	return (vu32)__builtin_ia32_psrlv8si((vs32)x, (vs32)count);
#else
	return x >> (count & 31) & (vu32)(count < 32);
#endif
}

static __always_inline vu32 vgpu_sar32(vu32 x, vu32 count)
{
#ifdef VGPU_BUILD_AVX2
	return (vu32)__builtin_ia32_psrav8si((vs32)x, (vs32)count);
#else
	return (vu32)((vs32)x >> (vs32)((count | (vu32)(count > 31)) & 31));
#endif
}

/* The counterpart of vgpu_bits32() for masks of a gang: a bit for each row that is not zero. */
static __always_inline u32 vgpu_mask_rows(const union vgpu_mask *mask)
{
#ifdef VGPU_BUILD_AVX2
	typedef char bytes VGPU_VECTOR(32);

	return ~__builtin_ia32_pmovmskb256(*(const bytes *)mask == 0);
#else
	u32 rows = 0;

	for (u32 i = 0; i < ARRAY_SIZE(mask->word); i++) {
		u64 low = 0x7f7f7f7f7f7f7f7full, word = mask->word[i];
		u64 tops = (((word & low) + low) | word) & ~low;

		rows |= (u32)((tops >> 7) * 0x0102040810204080ull >> 56) << 8 * i;
	}
	return rows;
#endif
}

/* Sets all lanes of the rows in @rows, and clears the others. */
static __always_inline void vgpu_mask_from_rows(union vgpu_mask *mask, u32 rows)
{
	typedef u8 bytes VGPU_VECTOR(VGPU_VECTOR_BYTES);
	const bytes bit = (bytes)vgpu_splat64(0x8040201008040201ull);

#ifdef VGPU_BUILD_AVX2
	typedef char chars VGPU_VECTOR(32);
	bytes spread = (bytes)__builtin_ia32_pshufb256(
		(chars)vgpu_splat32(rows), (chars)(VGPU_IOTA64 * 0x0101010101010101ull));

	*(bytes *)mask = (bytes)((spread & bit) == bit);
#else
	for (u32 i = 0; i < 2; i++, rows >>= 16) {
		vu64 spread = { (u8)rows * 0x0101010101010101ull,
				(u8)(rows >> 8) * 0x0101010101010101ull };

		((bytes *)mask)[i] = (bytes)(((bytes)spread & bit) == bit);
	}
#endif
}

#endif
