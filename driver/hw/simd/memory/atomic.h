/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What atomic operations share: their patience, and sums of floats. */
#ifndef VGPU_HW_SIMD_ATOMIC_H
#define VGPU_HW_SIMD_ATOMIC_H

#include "../arch/arch.h"

/*
 * The host may keep changing a word, and preemption is off, so an instruction's tries are bounded.
 * The bound is far above what SMs that compete for one word need.
 */
#define VGPU_MAX_RETRIES (1u << 18)
#define VGPU_RETRY_COST 4

static __always_inline u32 flush_f32(u32 x)
{
	return x & 0x7f800000 ? x : x & 0x80000000;
}

/* As on the hardware, only in global memory are subnormals flushed. */
static __always_inline u32 add_f32(u32 a, u32 b, bool flush)
{
	union {
		u32 bits;
		float value;
	} x = { flush ? flush_f32(a) : a }, y = { flush ? flush_f32(b) : b };

	x.value += y.value;
	if (__builtin_isnan(x.value))
		return 0x7fffffff;
	return flush ? flush_f32(x.bits) : x.bits;
}

/* Global memory passes a NaN on as it is, the operand's first; shared memory is ordinary add. */
static __always_inline u64 add_f64(u64 a, u64 b, bool global)
{
	const u64 quiet = global ? 0 : 1ull << 51;
	union {
		u64 bits;
		double value;
	} x = { a }, y = { b };

	if (__builtin_isnan(y.value) && (global || !__builtin_isnan(x.value)))
		return b | quiet;
	if (__builtin_isnan(x.value))
		return a | quiet;
	x.value += y.value;
	return __builtin_isnan(x.value) ? 0xfff8000000000000ull : x.bits;
}

#endif
