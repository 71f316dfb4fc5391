// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arithmetic on f32. */
#define LANE_BITS 32
#include "arithmetic.h"

static __always_inline vf32 fused(vf32 a, vf32 b, vf32 c, u32 mod)
{
#if defined(VGPU_BUILD_AVX2)
	return __builtin_ia32_vfmaddps256(a, b, c);
#elif defined(__aarch64__)
	__asm__("fmla %0.4s, %1.4s, %2.4s" : "+w"(c) : "w"(a), "w"(b));
	return c;
#else
	/* The product is exact in f64, and rounding twice in one direction does no harm. */
	struct vgpu_doubles x = vgpu_widen(a), y = vgpu_widen(b), z = vgpu_widen(c);
	vf64 first = x.first * y.first, second = x.second * y.second;

	if (VGPU_FLOAT_ROUND(mod) != VGPU_ROUND_NEAREST)
		return vgpu_narrow(first + z.first, second + z.second);
	return vgpu_narrow(vgpu_odd_sum64(first, z.first), vgpu_odd_sum64(second, z.second));
#endif
}

BASIC_FLOAT_HANDLERS(32)
