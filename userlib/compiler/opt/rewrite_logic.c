// SPDX-License-Identifier: MIT
/* Rewrites of predicates, and of what they select. */
#include "simplify.h"

#define NR_INPUTS 3

static const uint8_t input_tables[NR_INPUTS] = { TABLE_A, TABLE_B, TABLE_C };

struct inputs {
	struct ir_value *values[NR_INPUTS];
	uint32_t count;
	bool overflowed;
};

/* The truth table of a value, in terms of the inputs, to which it may be added. */
static uint8_t table_of_input(struct inputs *inputs, struct ir_value *value)
{
	uint32_t i = 0;

	if (ir_is_constant(value))
		return value->bits ? 0xff : 0;
	while (i < inputs->count && inputs->values[i] != value)
		i++;
	if (i == NR_INPUTS) {
		inputs->overflowed = true;
		return 0;
	}
	inputs->values[i] = value;
	raise_to(&inputs->count, i + 1);
	return input_tables[i];
}

/* Looks through the sources that have a bit in @expand, if they come from a plop too. */
static uint8_t table_of_plop(struct inputs *inputs, const struct ir_insn *plop, uint32_t expand)
{
	uint8_t sources[NR_INPUTS], table = 0;

	for (uint32_t i = 0; i < NR_INPUTS; i++) {
		const struct ir_insn *inner = def_as(plop->src[i], VGPU_OP_PLOP);

		sources[i] = inner && expand >> i & 1 ? table_of_plop(inputs, inner, 0) :
							table_of_input(inputs, plop->src[i]);
	}
	for (uint32_t row = 0; row < 8; row++) {
		uint32_t index = 0;

		for (uint32_t i = 0; i < NR_INPUTS; i++)
			index = index << 1 | (sources[i] >> row & 1);
		table |= (plop->imm >> index & 1) << row;
	}
	return table;
}

static struct ir_value *invert_comparison(struct simplifier *s, struct ir_value *value)
{
	struct ir_insn *def = value->def;
	unsigned int outcomes = VGPU_CMP_LT | VGPU_CMP_EQ | VGPU_CMP_GT;

	if (ir_info(def->opcode)->mod_kind == VGPU_MOD_FCMP)
		outcomes |= VGPU_CMP_NAN;
	else if (ir_info(def->opcode)->mod_kind != VGPU_MOD_CMP)
		return NULL;
	return build(s, def->opcode, def->mod ^ outcomes, 0, def->src, def->nr_srcs);
}

static struct ir_value *rewrite_plop(struct simplifier *s, struct ir_insn *insn)
{
	struct inputs inputs;
	uint32_t expand = 1u << NR_INPUTS;
	uint8_t table;

	do {
		inputs = (struct inputs){};
		table = table_of_plop(&inputs, insn, --expand);
	} while (inputs.overflowed);
	if (!table || table == 0xff)
		return number(s, table);
	for (uint32_t i = 0; i < inputs.count && i < NR_INPUTS; i++)
		if (table == input_tables[i])
			return inputs.values[i];
	insn->imm = table;
	for (uint32_t i = 0; i < NR_INPUTS; i++)
		insn->src[i] = inputs.values[i] ?: number(s, 0);
	/* With other uses, the comparison would be made twice. */
	if (table == (uint8_t)~TABLE_A && insn->src[0]->uses == 1)
		return invert_comparison(s, insn->src[0]);
	return NULL;
}

/* Takes a negation off a predicate source, and says whether there was one. */
static bool strip_not(struct ir_value **source)
{
	const struct ir_insn *plop = def_as(*source, VGPU_OP_PLOP);

	if (!plop || plop->imm != (uint8_t)~TABLE_A)
		return false;
	*source = plop->src[0];
	return true;
}

static struct ir_value *rewrite_select(struct ir_insn *insn)
{
	struct ir_value *first = insn->src[0];

	if (ir_is_constant(insn->src[2]) || first == insn->src[1])
		return insn->src[!insn->src[2]->bits];
	if (strip_not(&insn->src[2])) {
		insn->src[0] = insn->src[1];
		insn->src[1] = first;
	}
	return NULL;
}

/* A truth value that went through an integer. */
static struct ir_value *rewrite_compare(struct simplifier *s, struct ir_insn *insn)
{
	const struct ir_insn *select = def_as(insn->src[0], VGPU_OP_SEL_B32);
	struct ir_value *outcomes[2];

	if (!select || !ir_is_constant(insn->src[1]) || !ir_is_constant(select->src[0]) ||
	    !ir_is_constant(select->src[1]))
		return NULL;
	for (int i = 0; i < 2; i++)
		outcomes[i] = build(s, insn->opcode, insn->mod, 0,
				    VALUES(select->src[i], insn->src[1]));
	return build(s, VGPU_OP_PLOP, 0, TABLE_SELECT,
		     VALUES(outcomes[0], outcomes[1], select->src[2]));
}

struct ir_value *rewrite_logic(struct simplifier *s, struct ir_insn *insn)
{
	switch (insn->opcode) {
	case VGPU_OP_PLOP:
		return rewrite_plop(s, insn);
	case VGPU_OP_SEL_B32:
	case VGPU_OP_SEL_B64:
		return rewrite_select(insn);
	case VGPU_OP_SETP_S32:
	case VGPU_OP_SETP_U32:
		return rewrite_compare(s, insn);
	default:
		break;
	}
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		if (opcode_info(insn->opcode)->mod_kind == VGPU_MOD_NOT &&
		    insn->src[i]->file == IR_P)
			insn->mod ^= strip_not(&insn->src[i]);
	return NULL;
}
