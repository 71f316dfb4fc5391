/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The arithmetic of transfers that reduce. */
#ifndef VGPU_HW_SIMD_ASYNC_H
#define VGPU_HW_SIMD_ASYNC_H

#include "../lanes.h"

/* That of &vgpu_simd_build.reduce. */
bool VGPU_SIMD(vgpu_reduce)(struct vgpu_gang *gang, void *to, const void *from, u32 size, u32 mod);

/* ops/half.c: the sum of two f16 or two bf16, rounded to nearest. */
u32 VGPU_SIMD(vgpu_add_halves)(u32 a, u32 b, bool are_bf16);

#endif
