/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the operands of a decoded instruction point at: the registers and predicates of a gang. */
#ifndef VGPU_HW_VALUES_H
#define VGPU_HW_VALUES_H

#include "../program.h"

#define VGPU_GANG_WARPS 8
#define VGPU_ALL_WARPS ((1u << VGPU_GANG_WARPS) - 1)
#define VGPU_GANG_LANES (VGPU_GANG_WARPS * VGPU_WARP_SIZE)

/* A row is eight neighbouring lanes, so a gang has as many rows as a warp has lanes. */
#define VGPU_ROW_LANES 8
#define VGPU_WARP_ROWS (VGPU_WARP_SIZE / VGPU_ROW_LANES)
#define VGPU_GANG_ROWS (VGPU_GANG_LANES / VGPU_ROW_LANES)

#define for_each_bit(bit, bits)                                                                   \
	for (u32 bit##_left = (bits), bit; bit##_left && (bit = __builtin_ctz(bit##_left), true); \
	     bit##_left &= bit##_left - 1)

/**
 * union vgpu_mask - A bit for each lane of a gang
 * @word: 64 lanes at a time.
 * @warp: By warp.
 * @row: By row.
 */
union vgpu_mask {
	u64 word[VGPU_GANG_LANES / 64];
	u32 warp[VGPU_GANG_WARPS];
	u8 row[VGPU_GANG_ROWS];
} __aligned(32);

/**
 * DOC: Shapes
 *
 * Most of a kernel is index arithmetic, whose values are the same in neighbouring lanes or rise in
 * even steps. Such a value is kept compact: only the first lane of each row is stored, with one
 * stride for all rows. That covers 2-D blocks and gangs of several blocks alike, and the 32 stored
 * lanes look like one warp, so a handler computes them with its ordinary code in an eighth of the
 * time. Shapes are found as the program runs, which keeps them out of the ISA.
 *
 * The shapes are bits, so that their union is the shape of a lane-by-lane result.
 */
enum vgpu_shape {
	VGPU_UNIFORM = 0, /* all rows are equal and the stride is 0 */
	VGPU_ROWWISE = 1, /* the stride is 0 */
	VGPU_STRIDED = 2,
	VGPU_VARYING = 4,
};

/**
 * struct vgpu_form - How a value is stored, small enough to set with one store
 * @step: Bytes from one warp's lanes to the next: 0 if uniform, when the rows serve as lanes.
 * @shape: An &enum vgpu_shape.
 * @stale: The warps whose lanes have yet to be spelt out from the rows.
 */
struct vgpu_form {
	u16 step;
	u8 shape;
	u8 stale;
};

/**
 * struct vgpu_value - A register or a constant
 * @rows: The first lane of each row; a register's lanes follow.
 * @stride: Of a compact value; sign-extended for 32 bits.
 * @form: Which of the rows and the lanes hold the value.
 * @size: Bytes a lane.
 */
struct vgpu_value {
	u8 *rows;
	s64 stride;
	struct vgpu_form form;
	u32 size;
} __aligned(32);

#endif
