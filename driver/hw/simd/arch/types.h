/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The vector types, for the VGPU_VECTOR_BYTES that the includer has defined. That should be the
 * processor's own width, because GCC compares wider vectors a lane at a time.
 */
#ifndef VGPU_HW_SIMD_ARCH_TYPES_H
#define VGPU_HW_SIMD_ARCH_TYPES_H

#include "../../sm/gang.h"

/* With every access instrumented, unrolled handlers take minutes to compile. */
#if defined(VGPU_SMALL_CODE) || (defined(__SANITIZE_ADDRESS__) && !defined(__KERNEL__))
#define VGPU_UNROLL
#else
#define VGPU_UNROLL _Pragma("GCC unroll 32")
#endif

/* GCC's shuffles take lists of lane numbers, which cannot be computed from the width. */
#if VGPU_VECTOR_BYTES == 16
#define VGPU_ROW_VECTOR_BYTES 16
#define VGPU_FIRST_HALF 0, 1
#define VGPU_SECOND_HALF 2, 3
#define VGPU_EVEN_LANES 0, 2, 4, 6
#define VGPU_ODD_LANES 1, 3, 5, 7
#define VGPU_ZIP_FIRST 0, 4, 1, 5
#define VGPU_ZIP_SECOND 2, 6, 3, 7
#define VGPU_ROW_IOTA ((ru32){ 0, 1, 2, 3 })
#elif VGPU_VECTOR_BYTES == 32
#define VGPU_ROW_VECTOR_BYTES 32
#define VGPU_FIRST_HALF 0, 1, 2, 3
#define VGPU_SECOND_HALF 4, 5, 6, 7
#define VGPU_EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define VGPU_ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#define VGPU_ZIP_FIRST 0, 8, 1, 9, 2, 10, 3, 11
#define VGPU_ZIP_SECOND 4, 12, 5, 13, 6, 14, 7, 15
#define VGPU_ROW_IOTA ((ru32){ 0, 1, 2, 3, 4, 5, 6, 7 })
#elif VGPU_VECTOR_BYTES == 64
#define VGPU_ROW_VECTOR_BYTES 32
#define VGPU_FIRST_HALF 0, 1, 2, 3, 4, 5, 6, 7
#define VGPU_SECOND_HALF 8, 9, 10, 11, 12, 13, 14, 15
#define VGPU_EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define VGPU_ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define VGPU_ZIP_FIRST 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define VGPU_ZIP_SECOND 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#define VGPU_ROW_IOTA ((ru32){ 0, 1, 2, 3, 4, 5, 6, 7 })
#else
#error "A vector has 16, 32 or 64 bytes"
#endif

#define VGPU_LANES32 (VGPU_VECTOR_BYTES / 4)
#define VGPU_LANES64 (VGPU_VECTOR_BYTES / 8)

#define VGPU_VECTOR(bytes) __attribute__((vector_size(bytes)))

/* The engine's memory is laid out for all builds alike, and aligned only as far as a mask is. */
#define VGPU_WHOLE_VECTOR VGPU_VECTOR(VGPU_VECTOR_BYTES) __aligned(VGPU_ROW_VECTOR_BYTES)

typedef u16 vu16 VGPU_WHOLE_VECTOR;
typedef s16 vs16 VGPU_WHOLE_VECTOR;
typedef u32 vu32 VGPU_WHOLE_VECTOR;
typedef s32 vs32 VGPU_WHOLE_VECTOR;
typedef float vf32 VGPU_WHOLE_VECTOR;
typedef u64 vu64 VGPU_WHOLE_VECTOR;
typedef s64 vs64 VGPU_WHOLE_VECTOR;
typedef double vf64 VGPU_WHOLE_VECTOR;

/* Half vectors: as many 32-bit lanes as a vector has 64-bit ones. */
typedef u32 hu32 VGPU_VECTOR(VGPU_VECTOR_BYTES / 2);
typedef s32 hs32 VGPU_VECTOR(VGPU_VECTOR_BYTES / 2);
typedef float hf32 VGPU_VECTOR(VGPU_VECTOR_BYTES / 2);

/* Row vectors: cut to eight words, the size of a row and of a mask, if a vector has more. */
typedef u32 ru32 VGPU_VECTOR(VGPU_ROW_VECTOR_BYTES);
typedef s32 rs32 VGPU_VECTOR(VGPU_ROW_VECTOR_BYTES);

#define VGPU_ROW_VECTOR_LANES (VGPU_ROW_VECTOR_BYTES / 4)

/* How many vectors a warp's words take, and how many row vectors a mask does. */
#define VGPU_WARP_VECTORS (VGPU_WARP_SIZE / VGPU_LANES32)
#define VGPU_MASK_VECTORS (VGPU_GANG_WARPS / VGPU_ROW_VECTOR_LANES)

/* As many bytes or halfwords as a vector has words, at any address. */
typedef u8 vgpu_bytes VGPU_VECTOR(VGPU_LANES32) __aligned(1);
typedef s8 vgpu_signed_bytes VGPU_VECTOR(VGPU_LANES32) __aligned(1);
typedef u16 vgpu_shorts VGPU_VECTOR(2 * VGPU_LANES32) __aligned(1);
typedef s16 vgpu_signed_shorts VGPU_VECTOR(2 * VGPU_LANES32) __aligned(1);

static_assert(VGPU_MASK_VECTORS * sizeof(ru32) == sizeof(union vgpu_mask),
	      "Row vectors must tile a mask");
static_assert(VGPU_ROW_LANES % VGPU_ROW_VECTOR_LANES == 0, "Row vectors must tile a row of words");
static_assert(VGPU_ROW_LANES % VGPU_LANES64 == 0, "Vectors must tile a row of 64-bit lanes");
static_assert(VGPU_WARP_SIZE % (2 * VGPU_LANES32) == 0, "Handlers take a warp's vectors in pairs");
static_assert(__alignof__(vu32) <= __alignof__(union vgpu_mask), "Memory is aligned no further");

/* The number of each lane. */
#define VGPU_IOTA32 ((vu32){ VGPU_FIRST_HALF, VGPU_SECOND_HALF })
#define VGPU_IOTA64 ((vu64){ VGPU_FIRST_HALF })

static __always_inline vu32 vgpu_splat32(u32 x)
{
	return (vu32){} + x;
}

static __always_inline vu64 vgpu_splat64(u64 x)
{
	return (vu64){} + x;
}

static __always_inline hu32 vgpu_first_half(vu32 x)
{
	return __builtin_shufflevector(x, x, VGPU_FIRST_HALF);
}

static __always_inline hu32 vgpu_second_half(vu32 x)
{
	return __builtin_shufflevector(x, x, VGPU_SECOND_HALF);
}

#endif
