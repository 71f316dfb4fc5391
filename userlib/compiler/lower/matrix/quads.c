// SPDX-License-Identifier: MIT
/*
 * mma.m8n8k4 on f16: four products at once, each by a quad and the one 16 lanes above it. GPUs
 * after Turing compute it with ordinary arithmetic, and so does this.
 */
#include "matrix.h"

#define NR_RESULTS 8

/* Element @k of row or column @line of a factor. A lane holds four along k, or four across. */
static struct ir_value *emit_element(struct lower *l, const struct fragment *factor, bool along_k,
				     struct ir_value *line, unsigned int k)
{
	struct ir_value *low = emit_field(l, line, 0, 2, false), *step = constant(l, k);
	struct ir_value *lane = emit_scaled(l, emit_lane_bits(l, 2, 2), 4, along_k ? low : step);
	struct ir_value *first, *second, *selector;

	lane = emit_scaled(l, emit_field(l, line, 2, 1, false), 16, lane);
	first = emit_from_lane(l, factor->values[0], lane);
	second = emit_from_lane(l, factor->values[1], lane);
	selector = emit_scaled(l, along_k ? step : low, 0x22, constant(l, 0x10));
	return emit_from_half(l, PTX_F16, EMIT(l, PRMT, first, second, selector), 0, 0);
}

/* The row and the column of the lane's result @i. */
static void emit_place(struct lower *l, enum element type, unsigned int i, struct ir_value **row,
		       struct ir_value **column)
{
	bool half = type == ELEMENT_F16;

	*row = emit_scaled(l, emit_lane_bits(l, 4, 1), 4, emit_lane_bits(l, 0, half ? 2 : 1));
	*column = constant(l, i);
	if (half)
		return;
	*row = emit_int_const(l, INT_ADD, PTX_U32, *row, i & 2);
	*column = emit_scaled(l, emit_lane_bits(l, 1, 1), 2, constant(l, i & 5));
}

static struct ir_value *emit_addend(struct lower *l, const struct fragment *c, unsigned int i,
				    struct ir_value *row, struct ir_value *column)
{
	struct fragment some = { .type = ELEMENT_F16, .count = 2 };
	struct ir_value *lane, *selector;

	if (c->type == ELEMENT_F32)
		return c->values[i];
	lane = EMIT(l, BFI, row, emit_sreg(l, VGPU_SREG_LANEID), constant(l, 0), constant(l, 2));
	for (unsigned int j = 0; j < 2; j++)
		some.values[j] = emit_from_lane(l, c->values[i / 4 * 2 + j], lane);
	selector = emit_scaled(l, emit_field(l, column, 0, 2, false), 0x22, constant(l, 0x10));
	return emit_from_half(l, PTX_F16, EMIT(l, PRMT, some.values[0], some.values[1], selector),
			      0, 0);
}

/* The terms are grouped as in the code that NVIDIA's assembler emits. */
static struct ir_value *emit_total(struct lower *l, enum element type, struct ir_value *products[4],
				   struct ir_value *addend)
{
	struct ir_value *first = EMIT(l, ADD_F32, products[0], products[1]);

	if (type == ELEMENT_F16)
		return EMIT(l, ADD_F32, EMIT(l, ADD_F32, addend, first),
			    EMIT(l, ADD_F32, products[2], products[3]));
	first = EMIT(l, ADD_F32, constant(l, 0), first);
	for (unsigned int k = 2; k < 4; k++)
		first = EMIT(l, ADD_F32, first, products[k]);
	return EMIT(l, ADD_F32, first, addend);
}

void finish_quad_pairs(struct lower *l, const struct product *product, const bool by_column[2])
{
	struct fragment a = get_fragment(l, 1, ELEMENT_F16, 2),
			b = get_fragment(l, 2, ELEMENT_F16, 2);
	struct fragment c = get_fragment(l, 3, product->c,
					 NR_RESULTS / elements_per_register(product->c));
	struct fragment d = { .type = ELEMENT_F32, .count = NR_RESULTS };

	if (product->d == ELEMENT_F16 && product->c == ELEMENT_F32)
		refuse(l, "a result of f16 needs an addend of f16");
	for (unsigned int i = 0; i < NR_RESULTS; i++) {
		struct ir_value *row, *column, *products[4];

		emit_place(l, product->d, i, &row, &column);
		for (unsigned int k = 0; k < 4; k++) {
			struct ir_value *x = emit_element(l, &a, !by_column[0], row, k);

			products[k] = EMIT(l, MUL_F32, x,
					   emit_element(l, &b, by_column[1], column, k));
		}
		d.values[i] = emit_total(l, product->d, products,
					 emit_addend(l, &c, i, row, column));
	}
	d = convert_sums(l, &d, product->d);
	set_fragment(l, 0, &d);
}
