/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The arithmetic of transfers that reduce. */
#ifndef VGPU_HW_SIMD_ASYNC_H
#define VGPU_HW_SIMD_ASYNC_H

#include "../lanes.h"

/* That of &vgpu_simd_build.reduce. */
bool VGPU_SIMD(vgpu_reduce)(struct vgpu_gang *gang, void *to, const void *from, u32 size, u32 mod);

#endif
