/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* SSE2, which every x86-64 processor has. */
#ifndef VGPU_HW_SIMD_ARCH_SSE2_H
#define VGPU_HW_SIMD_ARCH_SSE2_H

#define VGPU_VECTOR_BYTES 16
#define VGPU_MOVES_WHOLE_LANES 1

#include "types.h"

#define vgpu_bits32 vgpu_bits32
static __always_inline u32 vgpu_bits32(vs32 mask)
{
	return __builtin_ia32_movmskps((vf32)mask);
}

#define vgpu_bits64 vgpu_bits64
static __always_inline u32 vgpu_bits64(vs64 mask)
{
	return __builtin_ia32_movmskpd((vf64)mask);
}

#define vgpu_mul_wide_u vgpu_mul_wide_u
static __always_inline vu64 vgpu_mul_wide_u(vu64 a, vu64 b)
{
	return (vu64)__builtin_ia32_pmuludq128((vs32)a, (vs32)b);
}

#define vgpu_mulhi16 vgpu_mulhi16
static __always_inline vu16 vgpu_mulhi16(vu16 a, vu16 b)
{
	return (vu16)__builtin_ia32_pmulhuw128((vs16)a, (vs16)b);
}

#define vgpu_dot16 vgpu_dot16
static __always_inline vs32 vgpu_dot16(vu32 a, vu32 b)
{
	return __builtin_ia32_pmaddwd128((vs16)a, (vs16)b);
}

#define vgpu_unordered32 vgpu_unordered32
static __always_inline vs32 vgpu_unordered32(vf32 a, vf32 b)
{
	return (vs32)__builtin_ia32_cmpunordps(a, b);
}

#define vgpu_unordered64 vgpu_unordered64
static __always_inline vs64 vgpu_unordered64(vf64 a, vf64 b)
{
	return (vs64)__builtin_ia32_cmpunordpd(a, b);
}

#define vgpu_lesser32 vgpu_lesser32
static __always_inline vf32 vgpu_lesser32(vf32 a, vf32 b)
{
	return __builtin_ia32_minps(a, b);
}

#define vgpu_greater32 vgpu_greater32
static __always_inline vf32 vgpu_greater32(vf32 a, vf32 b)
{
	return __builtin_ia32_maxps(a, b);
}

#define vgpu_sqrt32 vgpu_sqrt32
static __always_inline vf32 vgpu_sqrt32(vf32 x)
{
	return __builtin_ia32_sqrtps(x);
}

#define vgpu_sqrt64 vgpu_sqrt64
static __always_inline vf64 vgpu_sqrt64(vf64 x)
{
	return __builtin_ia32_sqrtpd(x);
}

#endif
