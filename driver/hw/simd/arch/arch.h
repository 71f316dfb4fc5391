/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The vectors of one build of simd/, and all that a handler may know of the processor.
 *
 * simd/ is compiled once for each instruction set, and VGPU_SIMD() gives each build's functions
 * their own names. A handler is written in GCC's vector arithmetic on the types of types.h, and in
 * the primitives and capabilities of generic.h and generic_float.h. The header of the instruction
 * set comes first: it gives the width, and those primitives for which it has a better way.
 *
 * A vector may hold half a row, a row or two rows. So a loop over a warp counts VGPU_WARP_VECTORS
 * vectors, and one over a single row or a mask uses row vectors, which are never too long for it.
 */
#ifndef VGPU_HW_SIMD_ARCH_ARCH_H
#define VGPU_HW_SIMD_ARCH_ARCH_H

#include "../../os/os.h"

/* builds.mk names the build, which is also the name of its header. */
#ifdef VGPU_SIMD_BUILD
#include __stringify(VGPU_SIMD_BUILD.h)
#else
#include "portable.h"
#endif

#include "generic.h"
#include "generic_float.h"

#endif
