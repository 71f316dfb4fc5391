// SPDX-License-Identifier: MIT
/*
 * wgmma. Each of the four warps of a warpgroup computes its own 16 rows, a tile at a time, with no
 * delay. ../pending.c keeps the results from the program until it has waited.
 */
#include <string.h>

#include "../pending.h"
#include "matrix.h"

/* The tiles of a that one warp has, and the registers of each. */
#define HEIGHT 2
#define DEPTH 2

struct warpgroup_operands {
	/* The first tile of the product has the upper rows. Neither has its b yet. */
	struct tile tiles[HEIGHT];
	struct shared_matrix b;
	/* A predicate: the product is added to d, and does not replace it. */
	struct ir_value *accumulates;
};

/* Takes a literal that must be one of two values, and returns whether it is the second. */
static bool get_switch(struct lower *l, unsigned int index, int off, int on)
{
	int64_t value = (int64_t)literal_operand(l, index);

	if (value != off && value != on)
		refuse(l, "operand %u must be %d or %d", index + 1, off, on);
	return value == on;
}

static void load_a(struct lower *l, bool is_transposed, struct tile tiles[HEIGHT])
{
	struct shared_matrix a = get_shared_matrix(l, 1, is_transposed);
	struct ir_value *warp = emit_int_const(l, INT_AND, PTX_U32, emit_sreg(l, VGPU_SREG_WARPID),
					       VGPU_WARPGROUP_WARPS - 1);

	for (unsigned int i = 0; i < HEIGHT; i++)
		load_tile(l, &a, emit_scaled(l, warp, HEIGHT, constant(l, i)), DEPTH, tiles[i].a);
}

static void get_a(struct lower *l, enum element type, struct tile tiles[HEIGHT])
{
	struct fragment a = get_fragment(l, 1, type, HEIGHT * DEPTH);

	for (unsigned int i = 0; i < HEIGHT; i++)
		for (unsigned int step = 0; step < DEPTH; step++)
			tiles[i].a[step] = a.values[factor_register(true, DEPTH, i, step)];
}

/* The operands are d, a, b, and then what the types and the place of a call for. */
static struct warpgroup_operands get_operands(struct lower *l, const struct product *product)
{
	bool in_registers = operand(l, 1)->kind == PTX_OPERAND_VECTOR;
	bool can_transpose = element_in(product->a, ELEMENTS_HALF), negates = false;
	struct ir_value *indices[HEIGHT] = {};
	struct warpgroup_operands all = {};
	unsigned int next = 3;

	if (product->is_sparse) {
		get_indices(l, product, next, indices);
		next += 2;
	}
	all.accumulates = get_src(l, next++, PTX_PRED);
	for (unsigned int i = 0; i < 2 && product->d != ELEMENT_S32; i++)
		negates ^= get_switch(l, next++, 1, -1);
	if (in_registers)
		get_a(l, product->a, all.tiles);
	else
		load_a(l, can_transpose && get_switch(l, next++, 0, 1), all.tiles);
	all.b = get_shared_matrix(l, 2, can_transpose && get_switch(l, next, 0, 1));
	for (unsigned int i = 0; i < HEIGHT; i++) {
		all.tiles[i].indices = indices[i];
		for (unsigned int step = 0; negates && step < DEPTH; step++)
			all.tiles[i].a[step] = emit_negated(l, product->a, all.tiles[i].a[step]);
	}
	return all;
}

static void update_tile(struct lower *l, const struct product *product, const struct tile *tile,
			struct ir_value *accumulates, const struct ptx_operand *registers)
{
	struct ir_value *sums[2] = {};

	for (unsigned int i = 0; i < tile_width(product->d); i++)
		sums[i] = EMIT(l, SEL_B32, read_operand(l, &registers[i], PTX_B32), constant(l, 0),
			       accumulates);
	multiply_tile(l, product, tile, sums);
	for (unsigned int i = 0; i < tile_width(product->d); i++)
		write_operand(l, &registers[i], PTX_B32, sums[i]);
}

static struct product take_product(struct lower *l)
{
	struct product product = { FAMILY_WGMMA, take_shape(l), .is_sparse = take_flag(l, "sp") };

	product.d = take_element(l, ELEMENTS_SUM);
	product.c = product.d;
	product.a = take_element(l, ELEMENTS_FACTOR);
	product.b = take_element(l, ELEMENTS_FACTOR);
	complete_product(l, &product);
	return product;
}

/*
 * A GPU computes a product for the four warps together, and programs count on it: one thread waits,
 * and then tells a producer that the whole warpgroup has read its factors.
 */
static void emit_meeting(struct lower *l)
{
	emit(l, VGPU_OP_BAR_WARPGROUP, 0, 0, NULL, 0);
}

static void lower_product(struct lower *l)
{
	struct product product = take_product(l);
	unsigned int nr_columns = product.shape.n / TILE_LINES, width = tile_width(product.d);
	const struct ptx_operand *sums = vector_operand(l, 0, nr_columns * HEIGHT * width);
	struct warpgroup_operands all;

	emit_converge(l);
	emit_meeting(l);
	emit_notice(l, vgpuNoticeMatrixReads, constant(l, true));
	all = get_operands(l, &product);
	for (unsigned int column = 0; column < nr_columns; column++) {
		load_tile(l, &all.b, constant(l, column), DEPTH << product.is_sparse,
			  all.tiles[0].b);
		memcpy(all.tiles[1].b, all.tiles[0].b, sizeof(all.tiles[0].b));
		for (unsigned int i = 0; i < HEIGHT; i++, sums += width)
			update_tile(l, &product, &all.tiles[i], all.accumulates, sums);
	}
	emit_notice(l, vgpuNoticeMatrixReads, constant(l, false));
	emit_meeting(l);
}

static void lower_wgmma(struct lower *l)
{
	enum {
		PRODUCT,
		FENCE,
		COMMIT,
		WAIT
	};
	int part = need_choice(l, "mma_async fence commit_group wait_group");

	if (part == PRODUCT)
		return lower_product(l);
	need_choice(l, "sync");
	take_flag(l, "aligned");
	emit_converge(l);
	if (part == COMMIT)
		commit_products(l);
	else if (part == WAIT)
		wait_for_products(l, literal_operand(l, 0));
}

const struct lower_rule lower_wgmma_rules[] = {
	{ "wgmma", lower_wgmma },
	{},
};
