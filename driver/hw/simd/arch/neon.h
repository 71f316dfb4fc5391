/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* NEON, which every arm64 processor has. */
#ifndef VGPU_HW_SIMD_ARCH_NEON_H
#define VGPU_HW_SIMD_ARCH_NEON_H

#define VGPU_VECTOR_BYTES 16
#define VGPU_HAS_FMA 1
#define VGPU_HAS_F16 1

#include "types.h"

/* One instruction, whose result is %0. The kernel's include path has no arm_neon.h. */
#define VGPU_NEON(type, instruction, inputs...)                \
	({                                                     \
		type result_;                                  \
		__asm__(instruction : "=w"(result_) : inputs); \
		result_;                                       \
	})

#define vgpu_count_lanes vgpu_count_lanes
static __always_inline u32 vgpu_count_lanes(u32 lanes)
{
	return __builtin_popcount(lanes);
}

#define vgpu_bits32 vgpu_bits32
static __always_inline u32 vgpu_bits32(vs32 mask)
{
	return VGPU_NEON(u32, "addv %s0, %1.4s", "w"(mask & (vs32){ 1, 2, 4, 8 }));
}

#define vgpu_bits64 vgpu_bits64
static __always_inline u32 vgpu_bits64(vs64 mask)
{
	return VGPU_NEON(u64, "addp %d0, %1.2d", "w"(mask & (vs64){ 1, 2 }));
}

#define vgpu_zext vgpu_zext
static __always_inline vu64 vgpu_zext(hu32 x)
{
	return VGPU_NEON(vu64, "uxtl %0.2d, %1.2s", "w"(x));
}

#define vgpu_sext vgpu_sext
static __always_inline vu64 vgpu_sext(hu32 x)
{
	return VGPU_NEON(vu64, "sxtl %0.2d, %1.2s", "w"(x));
}

#define vgpu_mul_wide_u vgpu_mul_wide_u
static __always_inline vu64 vgpu_mul_wide_u(vu64 a, vu64 b)
{
	return VGPU_NEON(vu64, "umull %0.2d, %1.2s, %2.2s", "w"(__builtin_convertvector(a, hu32)),
			 "w"(__builtin_convertvector(b, hu32)));
}

#define vgpu_mul_wide_s vgpu_mul_wide_s
static __always_inline vu64 vgpu_mul_wide_s(vu64 a, vu64 b)
{
	return VGPU_NEON(vu64, "smull %0.2d, %1.2s, %2.2s", "w"(__builtin_convertvector(a, hu32)),
			 "w"(__builtin_convertvector(b, hu32)));
}

#define vgpu_sqrt32 vgpu_sqrt32
static __always_inline vf32 vgpu_sqrt32(vf32 x)
{
	return VGPU_NEON(vf32, "fsqrt %0.4s, %1.4s", "w"(x));
}

#define vgpu_sqrt64 vgpu_sqrt64
static __always_inline vf64 vgpu_sqrt64(vf64 x)
{
	return VGPU_NEON(vf64, "fsqrt %0.2d, %1.2d", "w"(x));
}

static __always_inline vf32 vgpu_fma32(vf32 a, vf32 b, vf32 c, u32 round)
{
	__asm__("fmla %0.4s, %1.4s, %2.4s" : "+w"(c) : "w"(a), "w"(b));
	return c;
}

static __always_inline vf64 vgpu_fma64(vf64 a, vf64 b, vf64 c, u32 round)
{
	__asm__("fmla %0.2d, %1.2d, %2.2d" : "+w"(c) : "w"(a), "w"(b));
	return c;
}

#define VGPU_FRINT(type, operands, x, round)                                           \
	((round) == VGPU_ROUND_NEAREST ? VGPU_NEON(type, "frintn " operands, "w"(x)) : \
	 (round) == VGPU_ROUND_ZERO    ? VGPU_NEON(type, "frintz " operands, "w"(x)) : \
	 (round) == VGPU_ROUND_DOWN    ? VGPU_NEON(type, "frintm " operands, "w"(x)) : \
					 VGPU_NEON(type, "frintp " operands, "w"(x)))

#define vgpu_round32 vgpu_round32
static __always_inline vf32 vgpu_round32(vf32 x, u32 round)
{
	return VGPU_FRINT(vf32, "%0.4s, %1.4s", x, round);
}

#define vgpu_round64 vgpu_round64
static __always_inline vf64 vgpu_round64(vf64 x, u32 round)
{
	return VGPU_FRINT(vf64, "%0.2d, %1.2d", x, round);
}

#define vgpu_f64_from_f32 vgpu_f64_from_f32
static __always_inline vf64 vgpu_f64_from_f32(hf32 x)
{
	return VGPU_NEON(vf64, "fcvtl %0.2d, %1.2s", "w"(x));
}

#define vgpu_f64_from_s32 vgpu_f64_from_s32
static __always_inline vf64 vgpu_f64_from_s32(hs32 x)
{
	return __builtin_convertvector((vs64)vgpu_sext((hu32)x), vf64);
}

#define vgpu_f32_from_f16 vgpu_f32_from_f16
static __always_inline vf32 vgpu_f32_from_f16(vu32 x)
{
	return VGPU_NEON(vf32, "xtn %0.4h, %1.4s; fcvtl %0.4s, %0.4h", "w"(x));
}

static __always_inline vu32 vgpu_f16_from_f32(vf32 x)
{
	return VGPU_NEON(vu32, "fcvtn %0.4h, %1.4s; uxtl %0.4s, %0.4h", "w"(x));
}

#endif
