/* SPDX-License-Identifier: MIT */
/*
 * How a warp's registers hold the matrices of mma, wmma and wgmma. The layouts that PTX leaves open
 * are those of Hopper, because programs do depend on them.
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

/* X(NAME, name, the bits that it takes in a register) */
/* clang-format off */
#define MATRIX_ELEMENTS(X) \
	X(F16, f16, 16) X(BF16, bf16, 16) X(TF32, tf32, 32) X(F32, f32, 32) X(F64, f64, 64) \
	X(S32, s32, 32) X(S8, s8, 8) X(U8, u8, 8) X(S4, s4, 4) X(U4, u4, 4) X(B1, b1, 1) \
	X(E4M3, e4m3, 8) X(E5M2, e5m2, 8) X(E3M2, e3m2, 8) X(E2M3, e2m3, 8) X(E2M1, e2m1, 8) \
	X(E2M1_PACKED, e2m1, 4)

enum element {
#define ELEMENT_ENUM(NAME, name, bits) ELEMENT_##NAME,
	MATRIX_ELEMENTS(ELEMENT_ENUM)
#undef ELEMENT_ENUM
};
/* clang-format on */

#define ELEMENT(NAME) (1u << ELEMENT_##NAME)
#define ELEMENTS_HALF (ELEMENT(F16) | ELEMENT(BF16))
#define ELEMENTS_BYTE (ELEMENT(S8) | ELEMENT(U8))
#define ELEMENTS_NIBBLE (ELEMENT(S4) | ELEMENT(U4))
#define ELEMENTS_INTEGER (ELEMENTS_BYTE | ELEMENTS_NIBBLE | ELEMENT(B1))
#define ELEMENTS_FP8 (ELEMENT(E4M3) | ELEMENT(E5M2))
/* The floats that take a byte each. */
#define ELEMENTS_SMALL (ELEMENTS_FP8 | ELEMENT(E3M2) | ELEMENT(E2M3) | ELEMENT(E2M1))
#define ELEMENTS_SUM (ELEMENT(F16) | ELEMENT(F32) | ELEMENT(F64) | ELEMENT(S32))
#define ELEMENTS_FACTOR (~(ELEMENT(F32) | ELEMENT(S32)))

static inline bool element_in(enum element type, uint32_t set)
{
	return set >> type & 1;
}

struct matrix_shape {
	unsigned int m, n, k;
};

/* The registers of one operand. */
struct fragment {
	enum element type;
	unsigned int count;
	struct ir_value *values[MAX_FRAGMENT];
};

enum matrix_family {
	FAMILY_MMA,
	FAMILY_WMMA,
	FAMILY_WGMMA,
};

/* What the name of an instruction says about d = a * b + c. */
struct product {
	enum matrix_family family;
	struct matrix_shape shape;
	enum element a, b, c, d;
	/* Half of a's elements are zeroes, which its registers leave out. */
	bool is_sparse;
	/* It is an mma.block_scale. */
	bool is_scaled;
	bool saturates;
	/* Single bits are combined by xor, and not by and. */
	bool xors;
	enum vgpu_round round;
};

/* The factors of one tile of a product, for up to two registers of a. NULL stands for zeroes. */
struct tile {
	struct ir_value *a[2];
	/* A sparse product has twice as many of b. */
	struct ir_value *b[4];
	/* Of a sparse product, from get_indices(). */
	struct ir_value *indices;
};

/* elements.c */
unsigned int element_bits(enum element type);
const char *element_name(enum element type);
/* Takes the next type, which must be in @allowed. */
enum element take_element(struct lower *l, uint32_t allowed);
/* The first or the second pair of a register of ELEMENTS_SMALL, as an f16x2. */
struct ir_value *emit_as_f16x2(struct lower *l, enum element type, struct ir_value *word,
			       unsigned int pair);
/* One of the 8 / element_bits() integers of each byte, extended to the whole byte. */
struct ir_value *emit_as_bytes(struct lower *l, enum element type, struct ir_value *word,
			       unsigned int index);
/* Flips the sign of each float of a register. */
struct ir_value *emit_negated(struct lower *l, enum element type, struct ir_value *word);

static inline unsigned int elements_per_register(enum element type)
{
	return type == ELEMENT_F64 ? 1 : 32 / element_bits(type);
}

/* The registers that a lane has of a tile of sums. */
static inline unsigned int tile_width(enum element sum)
{
	return 2 / elements_per_register(sum);
}

/* The registers that a lane has of a tile of a dense factor. */
static inline unsigned int tile_depth(struct matrix_shape shape, enum element type)
{
	return shape.k / QUAD_LANES / elements_per_register(type);
}

/* A product that is wider than it is tall is computed as its transpose, with a and b swapped. */
static inline bool is_transposed(struct matrix_shape shape)
{
	return shape.n > shape.m;
}

/* Where register @step of tile @tile is. The tiles of the tall factor alternate in pairs. */
static inline unsigned int factor_register(bool paired, unsigned int depth, unsigned int tile,
					   unsigned int step)
{
	return paired ? tile / 2 * 2 * depth + step * 2 + tile % 2 : tile * depth + step;
}

/* fragment.c */
struct fragment get_fragment(struct lower *l, unsigned int index, enum element type,
			     unsigned int count);
void set_fragment(struct lower *l, unsigned int index, const struct fragment *fragment);
/* Between f16 and f32. */
struct fragment convert_sums(struct lower *l, const struct fragment *from, enum element type);
/* Bits of the lane's number. */
struct ir_value *emit_lane_bits(struct lower *l, unsigned int start, unsigned int bits);
/* @value * @factor + @more */
struct ir_value *emit_scaled(struct lower *l, struct ir_value *value, unsigned int factor,
			     struct ir_value *more);
/* Lane @within of the quad whose number is @factor * @quad + @offset. */
struct ir_value *emit_quad_lane(struct lower *l, struct ir_value *quad, unsigned int factor,
				unsigned int offset, struct ir_value *within);
struct ir_value *emit_from_lane(struct lower *l, struct ir_value *value, struct ir_value *lane);
struct ir_value *emit_wide_from_lane(struct lower *l, struct ir_value *value,
				     struct ir_value *lane);
void emit_converge(struct lower *l);

/* product.c */
struct matrix_shape take_shape(struct lower *l);
/* The set of types that the factors of a product of this family and shape may have. */
uint32_t factors_of(const struct product *product);
/* Refuses a shape that does not go with the type of a factor. */
void check_factor(struct lower *l, const struct product *product, enum element type);
/* Once its shape and types are known: takes the other modifiers, and refuses what does not fit. */
void complete_product(struct lower *l, struct product *product);

/* tile.c */
/* Adds a tile's product to the tile_width() registers at @sums, which have the type of c. */
void multiply_tile(struct lower *l, const struct product *product, const struct tile *tile,
		   struct ir_value **sums);

/* sparse.c: takes the metadata and the selector, from operand @index on, for both tiles of a. */
void get_indices(struct lower *l, const struct product *product, unsigned int index,
		 struct ir_value *indices[2]);

/* mma.c: the rest of an mma or a wmma.mma. */
void finish_product(struct lower *l, const struct product *as_named);

/* quads.c: mma.m8n8k4 on f16, which has layouts of its own. */
void finish_quad_pairs(struct lower *l, const struct product *product, const bool by_column[2]);

/* scaled.c: mma.block_scale, given the factors of its two tiles. */
void multiply_scaled(struct lower *l, const struct product *product, const struct tile tiles[2],
		     struct fragment *sums);

/* descriptor.c: a factor of wgmma in shared memory. */
struct shared_matrix {
	/* Elements of one line are apart, and those of neighbouring lines are neighbours. */
	bool is_transposed;
	/* The lane's first element, before the swizzle. */
	struct ir_value *start;
	/* The bytes of a row of the pattern, and the logarithm of its chunks. */
	struct ir_value *pitch, *order;
	/* In bytes: from one pattern to the next across the lines, and along them. */
	struct ir_value *across, *along;
	/* The bits of an address that the swizzle changes, and where its pattern starts. */
	struct ir_value *swizzled, *origin;
};

struct shared_matrix get_shared_matrix(struct lower *l, unsigned int index, bool is_transposed);
/* Loads the lane's first @depth registers of the tile whose number is @tile. */
void load_tile(struct lower *l, const struct shared_matrix *matrix, struct ir_value *tile,
	       unsigned int depth, struct ir_value **registers);

#endif
