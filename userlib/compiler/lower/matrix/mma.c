// SPDX-License-Identifier: MIT
/* mma and the product of wmma, a tile at a time; ldmatrix and movmatrix. */
#include "matrix.h"

#define TYPES_16_BITS (TYPE(F16) | TYPE(BF16))
#define TYPES_8_BITS (TYPE(S8) | TYPE(U8))
#define SHAPE_NAMES \
	"m8n8k4 m8n8k16 m16n8k4 m16n8k8 m16n8k16 m16n8k32 m16n16k8 m16n16k16 m32n8k16 m8n32k16"

/* With the types of factors that mma and wmma take. */
static const struct {
	struct matrix_shape shape;
	uint32_t types[2];
} shapes[] = {
	{ { 8, 8, 4 }, { TYPE(F16) | TYPE(F64), TYPE(F64) } },
	{ { 8, 8, 16 }, { TYPES_8_BITS, 0 } },
	{ { 16, 8, 4 }, { TYPE(TF32), 0 } },
	{ { 16, 8, 8 }, { TYPES_16_BITS | TYPE(TF32), 0 } },
	{ { 16, 8, 16 }, { TYPES_16_BITS | TYPES_8_BITS, 0 } },
	{ { 16, 8, 32 }, { TYPES_8_BITS, 0 } },
	{ { 16, 16, 8 }, { 0, TYPE(TF32) } },
	{ { 16, 16, 16 }, { 0, TYPES_16_BITS | TYPES_8_BITS } },
	{ { 32, 8, 16 }, { 0, TYPES_16_BITS | TYPES_8_BITS } },
	{ { 8, 32, 16 }, { 0, TYPES_16_BITS | TYPES_8_BITS } },
};

struct matrix_shape take_shape(struct lower *l, bool wmma)
{
	int index = take_choice(l, SHAPE_NAMES);

	if (index < 0 || !shapes[index].types[wmma])
		refuse(l, "this shape is not supported");
	need_choice(l, "sync");
	take_flag(l, "aligned");
	return shapes[index].shape;
}

void check_factor(struct lower *l, struct matrix_shape shape, enum ptx_type type, bool wmma)
{
	for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); i++)
		if (shapes[i].shape.m == shape.m && shapes[i].shape.n == shape.n &&
		    shapes[i].shape.k == shape.k && ptx_type_in(type, shapes[i].types[wmma]))
			return;
	refuse(l, "this shape is not supported for .%s", ptx_type_name(type));
}

struct fragment get_fragment(struct lower *l, unsigned int index, enum ptx_type type,
			     unsigned int count)
{
	const struct ptx_operand *elements = vector_operand(l, index, count);
	struct fragment fragment = { .type = type, .count = count };
	/* A literal is a float where an element is a whole register. */
	enum ptx_type as = ptx_type_in(type, TYPES_FLOAT) ? type : PTX_B32;

	for (unsigned int i = 0; i < count; i++)
		fragment.values[i] = read_operand(l, &elements[i], as);
	return fragment;
}

void set_fragment(struct lower *l, unsigned int index, const struct fragment *fragment)
{
	const struct ptx_operand *elements = vector_operand(l, index, fragment->count);

	for (unsigned int i = 0; i < fragment->count; i++)
		write_operand(l, &elements[i], register_type(fragment->type), fragment->values[i]);
}

struct ir_value *emit_lane_bits(struct lower *l, unsigned int start, unsigned int bits)
{
	struct ir_value *lane = emit_sreg(l, VGPU_SREG_LANEID);

	return emit_int_const(l, INT_AND, PTX_U32, emit_int_const(l, INT_SHR, PTX_U32, lane, start),
			      (1u << bits) - 1);
}

struct ir_value *emit_from_lane(struct lower *l, struct ir_value *value, struct ir_value *lane)
{
	return EMIT_MOD(l, SHFL, VGPU_SHFL_IDX, value, lane, constant(l, VGPU_WARP_SIZE - 1),
			constant(l, ~0u));
}

static struct ir_value *emit_wide_from_lane(struct lower *l, struct ir_value *value,
					    struct ir_value *lane)
{
	struct ir_value *low = emit_from_lane(l, EMIT(l, LO, value), lane);

	return EMIT(l, PACK, low, emit_from_lane(l, EMIT(l, HI, value), lane));
}

void emit_converge(struct lower *l)
{
	EMIT(l, WARP_SYNC, constant(l, ~0u));
}

/* Lane @within of the quad whose number is @factor * @quad + @offset. */
static struct ir_value *emit_quad_lane(struct lower *l, struct ir_value *quad, unsigned int factor,
				       unsigned int offset, struct ir_value *within)
{
	struct ir_value *first = EMIT(l, MAD_B32, quad, constant(l, (uint64_t)factor * QUAD_LANES),
				      constant(l, (uint64_t)offset * QUAD_LANES));

	return EMIT(l, ADD_B32, first, within);
}

/* One tile of f64 is a chain of fused multiply-adds. */
static void multiply_f64(struct lower *l, struct ir_value *a, struct ir_value *b,
			 struct ir_value **sums)
{
	int round = take_rounding(l);
	struct ir_value *row = emit_lane_bits(l, 2, 3), *pair = emit_lane_bits(l, 0, 2);

	for (unsigned int k = 0; k < QUAD_LANES; k++) {
		struct ir_value *step = constant(l, k);
		struct ir_value *x = emit_wide_from_lane(l, a, emit_quad_lane(l, row, 1, 0, step));

		for (unsigned int i = 0; i < 2; i++) {
			struct ir_value *y =
				emit_wide_from_lane(l, b, emit_quad_lane(l, pair, 2, i, step));

			sums[i] = EMIT_MOD(l, FMA_F64, round < 0 ? 0 : round, y, x, sums[i]);
		}
	}
}

static enum vgpu_opcode tile_opcode(enum ptx_type sum, enum ptx_type factor)
{
	if (sum != PTX_F32)
		return sum == PTX_F16 ? VGPU_OP_MMA_F16_F16 : VGPU_OP_MMA_S32_B8;
	if (factor == PTX_F16)
		return VGPU_OP_MMA_F32_F16;
	return factor == PTX_BF16 ? VGPU_OP_MMA_F32_BF16 : VGPU_OP_MMA_F32_TF32;
}

/* Adds @a * @b to the tile at @sums. Less than two registers of a factor are padded with zeroes. */
static void multiply_tile(struct lower *l, enum vgpu_opcode opcode, unsigned int mod,
			  struct ir_value *const factors[4], struct ir_value **sums,
			  unsigned int width)
{
	struct ir_value *sources[] = { NULL, NULL, NULL, NULL, sums[0], sums[width - 1] };

	for (unsigned int i = 0; i < 4; i++)
		sources[i] = factors[i] ?: constant(l, 0);
	sums[0] = emit(l, opcode, mod, 0, sources, 4 + width);
	if (width == 2)
		sums[1] = result(sums[0], 1);
}

static unsigned int take_signs(struct lower *l, const struct fragment *a, const struct fragment *b)
{
	if (!ptx_type_in(a->type, TYPES_8_BITS))
		return 0;
	return (a->type == PTX_S8 ? VGPU_SIGNED_A : 0) | (b->type == PTX_S8 ? VGPU_SIGNED_B : 0) |
	       (take_flag(l, "satfinite") ? VGPU_SIGNED_SAT : 0);
}

/* Adds @a * @b to @c. The shape is no wider than tall. */
static void multiply_tiles(struct lower *l, struct matrix_shape shape, const struct fragment *a,
			   const struct fragment *b, struct fragment *c)
{
	unsigned int depth = tile_depth(shape, a->type), height = shape.m / TILE_LINES;
	unsigned int width = c->type == PTX_F16 ? 1 : 2, mod = take_signs(l, a, b);
	/* wmma sums tf32 in two steps, which truncate in between. */
	unsigned int at_once = a->type == PTX_TF32 && shape.n > TILE_LINES ? 1 : depth;

	emit_converge(l);
	for (unsigned int tile = 0; tile < c->count / width; tile++) {
		for (unsigned int step = 0; step < depth; step += at_once) {
			struct ir_value *factors[4] = {};

			for (unsigned int i = 0; i < at_once; i++) {
				factors[i] = a->values[factor_register(height > 1, depth,
								       tile % height, step + i)];
				factors[2 + i] = b->values[factor_register(
					false, depth, tile / height, step + i)];
			}
			multiply_tile(l, tile_opcode(c->type, a->type), mod, factors,
				      &c->values[(size_t)tile * width], width);
		}
	}
}

struct fragment convert_sums(struct lower *l, const struct fragment *from, enum ptx_type type)
{
	struct fragment to = { .type = type };

	if (from->type == type)
		return *from;
	to.count = type == PTX_F32 ? from->count * 2 : from->count / 2;
	for (size_t i = 0; i < to.count; i++)
		to.values[i] =
			type == PTX_F32 ?
				emit_from_half(l, PTX_F16, from->values[i / 2], i % 2, 0) :
				emit_pair(l, emit_to_half(l, PTX_F16, from->values[2 * i], 0),
					  emit_to_half(l, PTX_F16, from->values[2 * i + 1], 0));
	return to;
}

static void check_types(struct lower *l, const enum ptx_type types[4])
{
	uint32_t factors = 1u << types[1], sums = TYPE(F32);

	if (ptx_type_in(types[1], TYPES_8_BITS)) {
		factors = TYPES_8_BITS;
		sums = TYPE(S32);
	} else if (types[1] == PTX_F16) {
		sums |= TYPE(F16);
	} else if (types[1] == PTX_F64) {
		sums = TYPE(F64);
	}
	if (!ptx_type_in(types[2], factors) || !ptx_type_in(types[0], sums) ||
	    !ptx_type_in(types[3], sums))
		refuse(l, "the types of the matrices do not go together");
}

/* wmma has eight registers for any factor of f16, and repeats what is less. */
static struct fragment get_factor(struct lower *l, unsigned int index, struct matrix_shape shape,
				  enum ptx_type type, bool wmma)
{
	unsigned int tiles = (index == 1 ? shape.m : shape.n) / TILE_LINES;

	return get_fragment(l, index, type,
			    wmma && type == PTX_F16 ? MAX_FRAGMENT :
						      tiles * tile_depth(shape, type));
}

void finish_product(struct lower *l, struct matrix_shape shape, const enum ptx_type types[4],
		    bool wmma)
{
	unsigned int nr_sums = shape.m * shape.n / VGPU_WARP_SIZE;
	struct fragment a, b, c;

	check_factor(l, shape, types[1], wmma);
	check_types(l, types);
	a = get_factor(l, 1, shape, types[1], wmma);
	b = get_factor(l, 2, shape, types[2], wmma);
	c = get_fragment(l, 3, types[3], nr_sums / elements_per_register(types[3]));
	if (types[0] == PTX_F32)
		c = convert_sums(l, &c, PTX_F32);
	if (a.type == PTX_F64)
		multiply_f64(l, a.values[0], b.values[0], c.values);
	else if (is_transposed(shape))
		multiply_tiles(l, (struct matrix_shape){ shape.n, shape.m, shape.k }, &b, &a, &c);
	else
		multiply_tiles(l, shape, &a, &b, &c);
	c = convert_sums(l, &c, types[0]);
	set_fragment(l, 0, &c);
}

static void lower_mma(struct lower *l)
{
	struct matrix_shape shape = take_shape(l, false);
	enum ptx_type types[4];
	bool by_column[2];

	for (unsigned int i = 0; i < 4; i++)
		types[i] = take_type(l, i == 1 || i == 2 ? TYPES_FACTOR : TYPES_ACCUMULATOR);
	for (unsigned int i = 0; i < 2; i++)
		by_column[i] = need_choice(l, "row col");
	if (shape.k == 4 && shape.m == 8 && types[1] == PTX_F16) {
		check_types(l, types);
		finish_quad_pairs(l, by_column, types);
		return;
	}
	if (by_column[0] || !by_column[1])
		refuse(l, "this shape needs the layouts .row.col");
	finish_product(l, shape, types, false);
}

/* Transposes a tile of 16-bit elements. */
static struct ir_value *emit_transpose(struct lower *l, struct ir_value *value)
{
	struct ir_value *pair = emit_lane_bits(l, 0, 2), *within = emit_lane_bits(l, 3, 2);
	struct ir_value *first = emit_from_lane(l, value, emit_quad_lane(l, pair, 2, 0, within));
	struct ir_value *second = emit_from_lane(l, value, emit_quad_lane(l, pair, 2, 1, within));
	struct ir_value *selector = EMIT(l, MAD_B32, emit_lane_bits(l, 2, 1),
					 constant(l, PRMT_HIGH_HALVES - PRMT_LOW_HALVES),
					 constant(l, PRMT_LOW_HALVES));

	return EMIT(l, PRMT, first, second, selector);
}

static void take_tile_modifiers(struct lower *l)
{
	need_choice(l, "sync");
	need_choice(l, "aligned");
	need_choice(l, "m8n8");
	take_type(l, TYPE(B16));
}

static void lower_movmatrix(struct lower *l)
{
	take_tile_modifiers(l);
	need_choice(l, "trans");
	set_dst(l, 0, PTX_B32, emit_transpose(l, get_src(l, 1, PTX_B32)));
}

/* Lane 8n + r gives the address of row r of tile n. */
static void lower_ldmatrix(struct lower *l)
{
	struct fragment tiles = { .type = PTX_B16, .count = 1 << need_choice(l, "x1 x2 x4") };
	bool transposes = take_flag(l, "trans");
	struct ir_value *base, *row = emit_lane_bits(l, 2, 3), *four = constant(l, 4);
	uint32_t offset;
	enum vgpu_space space = get_address(l, 1, take_space(l), &base, &offset);

	take_tile_modifiers(l);
	for (unsigned int i = 0; i < tiles.count; i++) {
		struct ir_value *from = emit_int_const(l, INT_ADD, PTX_U32, row,
						       (uint64_t)i * TILE_LINES);
		struct ir_value *word = emit_lane_bits(l, 0, 2), *address;

		if (space <= VGPU_SPACE_CONST)
			address = EMIT(l, MADW_U32, word, four, emit_wide_from_lane(l, base, from));
		else
			address = EMIT(l, MAD_B32, word, four, emit_from_lane(l, base, from));
		tiles.values[i] = emit(l, VGPU_OP_LD_B32, space, offset, VALUES(address));
		if (transposes)
			tiles.values[i] = emit_transpose(l, tiles.values[i]);
	}
	set_fragment(l, 0, &tiles);
}

const struct lower_rule lower_mma_rules[] = {
	{ "mma", lower_mma, 0, 0, "dense, and no factors of fewer than 8 bits or floats of 8" },
	{ "ldmatrix", lower_ldmatrix, 0, 0, ".m8n8 only" },
	{ "movmatrix", lower_movmatrix, 0, 0, NULL },
	{},
};
