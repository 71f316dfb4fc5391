/* SPDX-License-Identifier: MIT */
/*
 * How a warp's registers hold the matrices of mma and wmma. The layouts that PTX leaves open are
 * those of Hopper, because programs do depend on them.
 *
 * A matrix is cut into tiles of eight lines: rows, or for b columns. Four neighbouring lanes share
 * a line, and each register of theirs holds a further stretch of it.
 */
#ifndef VGPU_COMPILER_MATRIX_H
#define VGPU_COMPILER_MATRIX_H

#include "../arith/arith.h"

#define TILE_LINES 8
#define QUAD_LANES 4
#define MAX_FRAGMENT 8
#define TYPES_FACTOR (TYPE(F16) | TYPE(BF16) | TYPE(TF32) | TYPE(F64) | TYPE(S8) | TYPE(U8))
#define TYPES_ACCUMULATOR (TYPE(F16) | TYPE(F32) | TYPE(F64) | TYPE(S32))

struct matrix_shape {
	unsigned int m, n, k;
};

/* The registers of one operand. */
struct fragment {
	enum ptx_type type;
	unsigned int count;
	struct ir_value *values[MAX_FRAGMENT];
};

/* A product that is wider than it is tall is computed as its transpose, with a and b swapped. */
static inline bool is_transposed(struct matrix_shape shape)
{
	return shape.n > shape.m;
}

static inline enum ptx_type register_type(enum ptx_type element)
{
	return is_wide(element) ? PTX_B64 : PTX_B32;
}

static inline unsigned int elements_per_register(enum ptx_type element)
{
	return ptx_type_bits(register_type(element)) / ptx_type_bits(element);
}

/* The registers in one tile of a factor. */
static inline unsigned int tile_depth(struct matrix_shape shape, enum ptx_type element)
{
	return shape.k / QUAD_LANES / elements_per_register(element);
}

/* Where register @step of tile @tile is. The tiles of the tall factor alternate in pairs. */
static inline unsigned int factor_register(bool paired, unsigned int depth, unsigned int tile,
					   unsigned int step)
{
	return paired ? tile / 2 * 2 * depth + step * 2 + tile % 2 : tile * depth + step;
}

/* mma.c */
struct matrix_shape take_shape(struct lower *l, bool wmma);
/* Refuses a shape that does not go with the type of its factors. */
void check_factor(struct lower *l, struct matrix_shape shape, enum ptx_type type, bool wmma);
struct fragment get_fragment(struct lower *l, unsigned int index, enum ptx_type type,
			     unsigned int count);
void set_fragment(struct lower *l, unsigned int index, const struct fragment *fragment);
/* Between f16 and f32. */
struct fragment convert_sums(struct lower *l, const struct fragment *from, enum ptx_type type);
/* The rest of an mma or a wmma.mma, given the types of its four operands. */
void finish_product(struct lower *l, struct matrix_shape shape, const enum ptx_type types[4],
		    bool wmma);
/* Bits of the lane's number. */
struct ir_value *emit_lane_bits(struct lower *l, unsigned int start, unsigned int bits);
struct ir_value *emit_from_lane(struct lower *l, struct ir_value *value, struct ir_value *lane);
void emit_converge(struct lower *l);

/* quads.c: mma.m8n8k4 on f16, which has layouts of its own. */
void finish_quad_pairs(struct lower *l, const bool by_column[2], const enum ptx_type types[4]);

#endif
