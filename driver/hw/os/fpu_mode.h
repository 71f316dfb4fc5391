/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The register that holds the floating-point mode, which both homes set in the same way. */
#ifndef VGPU_HW_OS_FPU_MODE_H
#define VGPU_HW_OS_FPU_MODE_H

#include "os.h"

#if defined(__x86_64__)

#define VGPU_FPU_DEFAULT_MODE 0x1f80

static inline u64 vgpu_fpu_mode(void)
{
	u32 mxcsr;

	__asm__ __volatile__("stmxcsr %0" : "=m"(mxcsr));
	return mxcsr;
}

static inline void vgpu_fpu_set_mode(u64 mode)
{
	u32 mxcsr = mode;

	__asm__ __volatile__("ldmxcsr %0" : : "m"(mxcsr) : "memory");
}

/* @round is a VGPU_ROUND_*, which are numbered as x86's are. */
static __always_inline void vgpu_fpu_set_rounding(u32 round)
{
	vgpu_fpu_set_mode(VGPU_FPU_DEFAULT_MODE | round << 13);
}

#elif defined(__aarch64__)

#define VGPU_FPU_DEFAULT_MODE 0

static inline u64 vgpu_fpu_mode(void)
{
	u64 fpcr;

	__asm__ __volatile__("mrs %0, fpcr" : "=r"(fpcr));
	return fpcr;
}

static inline void vgpu_fpu_set_mode(u64 mode)
{
	__asm__ __volatile__("msr fpcr, %0" : : "r"(mode) : "memory");
}

static __always_inline void vgpu_fpu_set_rounding(u32 round)
{
	vgpu_fpu_set_mode(VGPU_FPU_DEFAULT_MODE | (round & 1) << 23 | (round & 2) << 21);
}

#else
#error "vgpu runs on x86-64 and arm64"
#endif

#endif
