/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The build that runs on every processor of its architecture. Given VGPU_VECTOR_BYTES, as the test
 * of other widths gives it, it has only the generic primitives.
 */
#ifndef VGPU_HW_SIMD_ARCH_PORTABLE_H
#define VGPU_HW_SIMD_ARCH_PORTABLE_H

#define VGPU_SIMD(name) name##_portable

#if defined(VGPU_VECTOR_BYTES)
#include "types.h"
#elif defined(__aarch64__)
#include "neon.h"
#else
#include "sse2.h"
#endif

#endif
