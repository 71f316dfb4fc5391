/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An 8x8 tile of a matrix product, once it has been gathered from a warp's registers. */
#ifndef VGPU_HW_SIMD_MMA_H
#define VGPU_HW_SIMD_MMA_H

#include "floats.h"

#define TILE 8
/* The four lanes that hold a row or a column have two registers each. */
#define QUAD 4
#define WORDS (2 * QUAD)
#define ROW_VECTORS DIV_ROUND_UP(TILE, VGPU_LANES32)
/* A line is a row or a column, padded with zeros if a vector is longer. */
#define LINE (ROW_VECTORS * VGPU_LANES32)

/* One warp's operands, by row or column, and its results in place of @c. */
struct tile {
	union line {
		u32 word[LINE];
		vu32 vector[ROW_VECTORS];
	} a[TILE], b[WORDS], c[TILE];
};

/* Computes the rows from @first up to @end. */
typedef void multiply_fn(struct tile *tile, u32 first, u32 end, u32 mod);

/* mma_float.c, by the types of the sums and of the factors. */
multiply_fn VGPU_SIMD(vgpu_multiply_f16_f16), VGPU_SIMD(vgpu_multiply_f32_f16),
	VGPU_SIMD(vgpu_multiply_f32_bf16), VGPU_SIMD(vgpu_multiply_f32_tf32),
	VGPU_SIMD(vgpu_multiply_f16_f8), VGPU_SIMD(vgpu_multiply_f32_f8);

#endif
