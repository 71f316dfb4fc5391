// SPDX-License-Identifier: MIT
/* Comparisons and selections. */
#include "arith.h"

#define TYPES_PLAIN (TYPES_BITS | TYPES_INTEGER | TYPES_FLOAT)
#define TYPES_PAIR (TYPE(F16X2) | TYPE(BF16X2))

struct ir_value *emit_compare(struct lower *l, enum ptx_type type, unsigned int outcomes,
			      struct ir_value *a, struct ir_value *b)
{
	enum vgpu_opcode opcode = is_wide(type) ? VGPU_OP_SETP_U64 : VGPU_OP_SETP_U32;

	if (ptx_type_in(type, TYPES_FLOAT))
		opcode = is_wide(type) ? VGPU_OP_SETP_F64 : VGPU_OP_SETP_F32;
	else if (ptx_type_is_signed(type))
		opcode = is_wide(type) ? VGPU_OP_SETP_S64 : VGPU_OP_SETP_S32;
	return emit(l, opcode, outcomes, 0, VALUES(a, b));
}

struct ir_value *emit_is_nan(struct lower *l, enum ptx_type type, struct ir_value *value)
{
	return emit_compare(l, type, VGPU_CMP_NAN, value, value);
}

/* The place of each name in these lists, plus one, is its set of VGPU_CMP_*. */
static unsigned int take_outcomes(struct lower *l, enum ptx_type type)
{
	int choice;

	if (ptx_type_in(type, TYPES_FLOAT | TYPES_HALF))
		return 1 + need_choice(l, "lt eq le gt ne ge num nan ltu equ leu gtu neu geu");
	choice = ptx_type_is_signed(type) ? -1 : take_choice(l, "lo eq ls hi ne hs");
	return 1 + (choice < 0 ? need_choice(l, "lt eq le gt ne ge") : choice);
}

/* What set and setp have in common. */
struct comparison {
	/* One for each half of a pair. */
	struct ir_value *tests[2];
	/* The truth table that joins a test with the further predicate, if there is one. */
	unsigned int table;
	struct ir_value *other;
};

static struct comparison take_comparison(struct lower *l, enum ptx_type type)
{
	static const uint8_t tables[] = { TABLE_A & TABLE_B, TABLE_A | TABLE_B, TABLE_A ^ TABLE_B };
	struct comparison cmp = { .table = TABLE_A };
	unsigned int outcomes = take_outcomes(l, type);
	unsigned int ftz = ptx_type_in(type, TYPE(F32) | TYPES_HALF) ? take_ftz(l) : 0;
	struct ir_value *a = get_src(l, 1, type), *b = get_src(l, 2, type);
	int join = take_choice(l, "and or xor");

	if (join >= 0) {
		cmp.table = tables[join];
		cmp.other = get_src(l, 3, PTX_PRED);
	}
	if (!ptx_type_in(type, TYPES_HALF)) {
		cmp.tests[0] = emit_compare(l, type, outcomes | ftz, a, b);
		return cmp;
	}
	for (unsigned int i = 0; i < nr_halves(type); i++)
		cmp.tests[i] = emit_compare(l, PTX_F32, outcomes,
					    emit_from_half(l, type, a, i, ftz),
					    emit_from_half(l, type, b, i, ftz));
	return cmp;
}

static struct ir_value *emit_joined(struct lower *l, const struct comparison *cmp,
				    struct ir_value *test)
{
	return cmp->other ? EMIT_TABLE(l, PLOP, cmp->table, test, cmp->other) : test;
}

static void lower_setp(struct lower *l)
{
	struct comparison cmp = take_comparison(l, take_type(l, TYPES_PLAIN | TYPES_HALF));
	const struct ptx_operand *to = operand(l, 0);

	if (to->kind == PTX_OPERAND_PAIR) {
		struct ir_value *second = cmp.tests[1] ?:
							 EMIT_TABLE(l, PLOP, ~TABLE_A, cmp.tests[0]);

		write_operand(l, &to->elements[1], PTX_PRED, emit_joined(l, &cmp, second));
		to = &to->elements[0];
	}
	write_operand(l, to, PTX_PRED, emit_joined(l, &cmp, cmp.tests[0]));
}

static void lower_set(struct lower *l)
{
	enum ptx_type to = take_type(l, TYPE(U16) | TYPE(S16) | TYPE(U32) | TYPE(S32) | TYPE(F32) |
						TYPES_HALF);
	enum ptx_type from = take_type(l, TYPES_PLAIN | TYPES_HALF);
	struct comparison cmp = take_comparison(l, from);
	uint32_t truth = ptx_type_in(to, TYPES_HALF) ? half_one(to) : to == PTX_F32 ? F32_ONE : ~0u;
	struct ir_value *values[2] = {};

	if (ptx_type_in(to, TYPES_PAIR) && to != from)
		refuse(l, "a pair of results needs a pair of the same type to compare");
	for (unsigned int i = 0; i < 2 && cmp.tests[i]; i++)
		values[i] = EMIT(l, SEL_B32, constant(l, truth), constant(l, 0),
				 emit_joined(l, &cmp, cmp.tests[i]));
	set_dst(l, 0, to, values[1] ? emit_pair(l, values[0], values[1]) : values[0]);
}

static void finish_select(struct lower *l, enum ptx_type type, struct ir_value *condition)
{
	set_dst(l, 0, type,
		emit_select(l, type, get_raw(l, 1, type), get_raw(l, 2, type), condition));
}

static void lower_selp(struct lower *l)
{
	finish_select(l, take_type(l, TYPES_PLAIN), get_src(l, 3, PTX_PRED));
}

static void lower_slct(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_PLAIN);
	enum ptx_type by = take_type(l, TYPE(S32) | TYPE(F32));
	unsigned int mod = VGPU_CMP_GT | VGPU_CMP_EQ | (by == PTX_F32 ? take_ftz(l) : 0);

	finish_select(l, type, emit_compare(l, by, mod, get_src(l, 3, by), constant(l, 0)));
}

/* Each class is a range of magnitudes, but that zero counts as normal. */
static void lower_testp(struct lower *l)
{
	enum {
		NORMAL = 5
	};
	int class = need_choice(l, "finite infinite number notanumber subnormal normal");
	enum ptx_type type = take_type(l, TYPES_FLOAT), word = is_wide(type) ? PTX_U64 : PTX_U32;
	uint64_t max = ~0ull >> (65 - ptx_type_bits(type));
	uint64_t normal = 1ull << (is_wide(type) ? 52 : 23), infinity = max + 1 - normal;
	const uint64_t ranges[][2] = { { 0, infinity - 1 }, { infinity, infinity },
				       { 0, infinity },	    { infinity + 1, max },
				       { 1, normal - 1 },   { normal, infinity - 1 } };
	struct ir_value *size = emit_int_const(l, INT_AND, word, get_src(l, 1, type), max);
	struct ir_value *within =
		emit_compare(l, word, VGPU_CMP_LT | VGPU_CMP_EQ,
			     emit_int_const(l, INT_SUB, word, size, ranges[class][0]),
			     constant(l, ranges[class][1] - ranges[class][0]));

	if (class == NORMAL)
		within = EMIT_TABLE(l, PLOP, TABLE_A | TABLE_B, within,
				    emit_compare(l, word, VGPU_CMP_EQ, size, constant(l, 0)));
	set_dst(l, 0, PTX_PRED, within);
}

const struct lower_rule lower_compare_rules[] = {
	{ "setp", lower_setp, 0, 0, NULL },   { "set", lower_set, 0, 0, NULL },
	{ "selp", lower_selp, 0, 0, NULL },   { "slct", lower_slct, 0, 0, NULL },
	{ "testp", lower_testp, 0, 0, NULL }, {},
};
