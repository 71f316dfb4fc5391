// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arithmetic on f64. */
#define LANE_BITS 64
#include "arithmetic.h"

static __always_inline vf64 fused(vf64 a, vf64 b, vf64 c, u32 mod)
{
#if defined(VGPU_BUILD_AVX2)
	return __builtin_ia32_vfmaddpd256(a, b, c);
#elif defined(__aarch64__)
	__asm__("fmla %0.2d, %1.2d, %2.2d" : "+w"(c) : "w"(a), "w"(b));
	return c;
#else
	vu64 x = (vu64)a, y = (vu64)b, z = (vu64)c;

	return (vf64)(vu64){ vgpu_soft_fma64(x[0], y[0], z[0], VGPU_FLOAT_ROUND(mod)),
			     vgpu_soft_fma64(x[1], y[1], z[1], VGPU_FLOAT_ROUND(mod)) };
#endif
}

BASIC_FLOAT_HANDLERS(64)
