/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A vector of lanes whose elements lie side by side in memory, but are narrower than a lane or
 * belong to several registers. The memory is aligned only to a lane's elements.
 */
#ifndef VGPU_HW_SIMD_PACKED_H
#define VGPU_HW_SIMD_PACKED_H

#include "../vector.h"

typedef vu64 vgpu_unaligned __aligned(1);
typedef u8 vgpu_bytes VGPU_VECTOR(VGPU_LANES32) __aligned(1);
typedef s8 vgpu_signed_bytes VGPU_VECTOR(VGPU_LANES32) __aligned(1);
typedef u16 vgpu_shorts VGPU_VECTOR(2 * VGPU_LANES32) __aligned(1);
typedef s16 vgpu_signed_shorts VGPU_VECTOR(2 * VGPU_LANES32) __aligned(1);

/* GCC 12 changes the width of elements in many steps unless it is told the instructions. */
#if defined(VGPU_BUILD_AVX2) && !defined(__clang__)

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

static __always_inline void vgpu_store_narrow(u8 *memory, u32 size, vu32 lanes)
{
	typedef char chars VGPU_VECTOR(32);
	const vu64 picks = vgpu_splat64(size == sizeof(u8) ? 0x0c080400 : 0x0d0c090805040100ull);
	vu32 halves = (vu32)__builtin_ia32_pshufb256((chars)lanes, (chars)picks);

	if (size == sizeof(u8))
		*(vgpu_bytes *)memory = (vgpu_bytes)((
			vu64)__builtin_ia32_permvarsi256((vs32)halves, (vs32){ 0, 4 }))[0];
	else
		*(vgpu_shorts *)memory = (vgpu_shorts)__builtin_ia32_si_si256(
			(vs32)__builtin_ia32_permdi256((vs64)halves, 0x08));
}

#else

static __always_inline vu32 vgpu_load_narrow(const u8 *memory, u32 size, bool is_signed)
{
	if (size == sizeof(u8))
		return is_signed ?
			       __builtin_convertvector(*(const vgpu_signed_bytes *)memory, vu32) :
			       __builtin_convertvector(*(const vgpu_bytes *)memory, vu32);
	return is_signed ? __builtin_convertvector(*(const vgpu_signed_shorts *)memory, vu32) :
			   __builtin_convertvector(*(const vgpu_shorts *)memory, vu32);
}

static __always_inline void vgpu_store_narrow(u8 *memory, u32 size, vu32 lanes)
{
	if (size == sizeof(u8))
		*(vgpu_bytes *)memory = __builtin_convertvector(lanes, vgpu_bytes);
	else
		*(vgpu_shorts *)memory = __builtin_convertvector(lanes, vgpu_shorts);
}

#endif

/* The reverse of vgpu_low_words() and vgpu_high_words(). */
static __always_inline void vgpu_zip_words(vu32 low, vu32 high, vu32 *pairs)
{
#ifdef VGPU_BUILD_AVX2
	pairs[0] = __builtin_shufflevector(low, high, 0, 8, 1, 9, 2, 10, 3, 11);
	pairs[1] = __builtin_shufflevector(low, high, 4, 12, 5, 13, 6, 14, 7, 15);
#else
	pairs[0] = __builtin_shufflevector(low, high, 0, 4, 1, 5);
	pairs[1] = __builtin_shufflevector(low, high, 2, 6, 3, 7);
#endif
}

/* Each lane has @count words, 2 or 4; vector n of @words gets word n of every lane. */
static __always_inline void vgpu_load_words(const u8 *memory, u32 count, vu32 *words)
{
	const vgpu_unaligned *in = (const vgpu_unaligned *)memory;
	vu64 even[2], odd[2];

	VGPU_UNROLL
	for (u32 i = 0; i < count / 2; i++) {
		even[i] = (vu64)vgpu_low_words(in[2 * i], in[2 * i + 1]);
		odd[i] = (vu64)vgpu_high_words(in[2 * i], in[2 * i + 1]);
	}
	words[0] = count == 2 ? (vu32)even[0] : vgpu_low_words(even[0], even[1]);
	words[1] = count == 2 ? (vu32)odd[0] : vgpu_low_words(odd[0], odd[1]);
	if (count == 2)
		return;
	words[2] = vgpu_high_words(even[0], even[1]);
	words[3] = vgpu_high_words(odd[0], odd[1]);
}

static __always_inline void vgpu_store_words(u8 *memory, u32 count, const vu32 *words)
{
	vu32 even[2] = { words[0] }, odd[2] = { words[1] }, pairs[2];

	if (count == 4) {
		vgpu_zip_words(words[0], words[2], even);
		vgpu_zip_words(words[1], words[3], odd);
	}
	VGPU_UNROLL
	for (u32 i = 0; i < count / 2; i++) {
		vgpu_zip_words(even[i], odd[i], pairs);
		((vgpu_unaligned *)memory)[2 * i] = (vu64)pairs[0];
		((vgpu_unaligned *)memory)[2 * i + 1] = (vu64)pairs[1];
	}
}

#endif
