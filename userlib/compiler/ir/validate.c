// SPDX-License-Identifier: MIT
/*
 * The validator holds a function to the rules that every pass relies on, so that a pass which
 * breaks one is named at once, and not by a wrong result much later. It changes no code.
 */
#include <string.h>

#include "ir.h"

/* Where a value is defined. */
struct definition {
	const struct ir_insn *insn;
	/* Of the instruction, counting through the whole function from 1. */
	uint32_t number;
};

struct validator {
	struct ir_function *function;
	/* What is being looked at. */
	const struct ir_block *block;
	const struct ir_insn *insn;
	/* By value id. */
	struct definition *definitions;
};

void ir_broken(const struct ir_function *function, const struct ir_block *block,
	       const struct ir_insn *insn, const char *what)
{
	const struct vgpu_opcode_info *info = insn ? ir_info(insn->opcode) : NULL;

	fail(function->arena->failure, VGPU_PTX_INTERNAL, function->name, 0,
	     "compiler bug after %s, in block b%u%s%s: %s", function->stage, block->id,
	     info ? " at " : "", info ? info->name : "", what);
}

static void require(const struct validator *v, bool holds, const char *otherwise)
{
	if (!holds)
		ir_broken(v->function, v->block, v->insn, otherwise);
}

static bool is_listed(const struct ir_function *function, const struct ir_block *block)
{
	return block->position < function->blocks.count &&
	       function->blocks.at[block->position] == block;
}

static void check_edges(struct validator *v, uint32_t *arrivals)
{
	const struct ir_block *block = v->block;

	for (uint32_t i = 0; i < block->out.count; i++) {
		const struct ir_edge *edge = block->out.at[i];

		require(v, edge->from == block, "an edge out of it starts elsewhere");
		require(v, is_listed(v->function, edge->to), "an edge leaves the function");
		require(v, edge->index < edge->to->in.count && edge->to->in.at[edge->index] == edge,
			"an edge out of it is unknown to its target");
		arrivals[edge->to->position]++;
	}
}

/*
 * That each block follows one that leads to it shows that all can be reached. The block at which a
 * transaction starts again has no edge into it, but only registers are left by then.
 */
static void check_arrivals(struct validator *v, uint32_t arrivals)
{
	const struct ir_block *block = v->block;
	bool follows = !block->position || v->function->form == IR_FORM_REGISTERS;

	require(v, arrivals == block->in.count, "an edge into it is unknown to its source");
	require(v, block->position || !arrivals, "an edge leads to the entry");
	for (uint32_t i = 0; i < block->in.count; i++)
		follows |= block->in.at[i]->from->position < block->position;
	require(v, follows, "no earlier block leads to it");
}

static void check_graph(struct validator *v)
{
	const struct ir_function *function = v->function;
	uint32_t *arrivals = NEW_ARRAY(function->scratch, uint32_t, function->blocks.count);

	for (uint32_t i = 0; i < function->blocks.count; i++) {
		v->block = function->blocks.at[i];
		require(v, v->block->position == i, "it is not at its position");
		check_edges(v, arrivals);
	}
	for_each_block(block, function) {
		v->block = block;
		check_arrivals(v, arrivals[block->position]);
	}
}

static bool has_right_edges(const struct ir_insn *last)
{
	uint32_t count = last->block->out.count;

	switch (last->opcode) {
	case VGPU_OP_BRA:
		return count == 1;
	case VGPU_OP_BRA_IF:
		return count == 2;
	case VGPU_OP_BRX:
		return count >= 1;
	default:
		return count == 0;
	}
}

static void check_position(struct validator *v, const struct ir_insn *previous)
{
	const struct ir_insn *insn = v->insn;

	require(v, ir_info(insn->opcode), "an opcode is unknown");
	require(v, insn->block == v->block && insn->prev == previous, "it is linked in wrongly");
	require(v, !insn->next == (insn == v->block->last), "it is linked in wrongly");
	if (insn->next) {
		require(v, !ir_ends_block(insn), "a terminator is not last");
	} else {
		require(v, ir_ends_block(insn), "the block has no terminator");
		require(v, has_right_edges(insn), "the terminator does not match the edges");
	}
	if (insn->opcode != IR_PHI)
		return;
	require(v, v->function->form == IR_FORM_SSA, "a phi is left outside SSA form");
	require(v, !previous || previous->opcode == IR_PHI, "a phi is not at the start");
	require(v, insn->nr_srcs == v->block->in.count, "a phi does not match the edges");
}

static bool has_right_operands(const struct ir_insn *insn)
{
	const char *signature = ir_info(insn->opcode)->signature;
	uint32_t nr_dsts = 0;

	switch (insn->opcode) {
	case IR_PHI:
		return insn->nr_dsts == 1;
	case IR_COPY:
		return insn->nr_dsts == 1 && insn->nr_srcs == 1;
	case IR_GET_FIXED:
		return insn->nr_dsts == 1 && insn->nr_srcs == 0;
	case IR_SET_FIXED:
		return insn->nr_dsts == 0 && insn->nr_srcs == 1;
	default:
		while (letter_is_destination(signature[nr_dsts]))
			nr_dsts++;
		return insn->nr_dsts == nr_dsts && insn->nr_srcs == strlen(signature) - nr_dsts;
	}
}

/* Folding counts on a constant having no bits that its register would not have. */
static bool suits(const struct ir_value *value, enum ir_file file)
{
	if (!ir_is_constant(value))
		return value->file == file;
	return file == IR_D || value->bits <= (file == IR_P ? 1 : UINT32_MAX);
}

static void check_files(struct validator *v)
{
	const struct ir_insn *insn = v->insn;
	const char *signature = ir_info(insn->opcode)->signature;

	require(v, has_right_operands(insn), "its operands do not match its signature");
	for (uint32_t i = 0; i < insn->nr_dsts; i++) {
		const struct ir_value *dst = insn->dst[i];

		require(v, dst && !ir_is_constant(dst), "a destination is no value");
		require(v, !*signature || dst->file == ir_letter_file(signature[i]),
			"a destination is in the wrong file");
	}
	for (uint32_t i = 0; i < insn->nr_srcs; i++) {
		require(v, insn->src[i], "a source is missing");
		require(v, suits(ir_resolve(insn->src[i]), ir_source_file(insn, i)),
			"a source does not suit its file");
	}
}

/* What stands for a phi outside SSA form. Each predecessor writes it. */
static bool is_carrier(const struct validator *v, const struct ir_value *value)
{
	return v->function->form != IR_FORM_SSA && !value->def;
}

static void note_definitions(struct validator *v, uint32_t number)
{
	for (uint32_t i = 0; i < v->insn->nr_dsts; i++) {
		const struct ir_value *dst = v->insn->dst[i];

		if (is_carrier(v, dst) && v->insn->opcode == IR_COPY)
			continue;
		require(v, !v->definitions[dst->id].insn, "a value is defined twice");
		require(v, dst->def == v->insn, "a value does not know its definition");
		require(v, !dst->same, "a value that was replaced is still defined");
		v->definitions[dst->id] = (struct definition){ v->insn, number };
	}
}

/* A phi reads each source at the end of the block that it comes from. */
static void check_sources(struct validator *v, uint32_t number)
{
	const struct ir_insn *insn = v->insn;
	bool is_phi = insn->opcode == IR_PHI;

	for (uint32_t i = 0; i < insn->nr_srcs; i++) {
		const struct ir_value *source = ir_resolve(insn->src[i]);
		const struct definition *definition = &v->definitions[source->id];
		const struct ir_block *reader = is_phi ? v->block->in.at[i]->from : v->block;

		if (ir_is_constant(source) || is_carrier(v, source))
			continue;
		require(v, definition->insn, "a source has no definition");
		require(v,
			definition->insn->block == reader ?
				is_phi || definition->number < number :
				ir_dominates(definition->insn->block, reader),
			"a definition does not dominate its use");
	}
}

static void check_block(struct validator *v)
{
	const struct ir_insn *previous = NULL;

	require(v, v->block->first, "the block has no terminator");
	for (v->insn = v->block->first; v->insn; previous = v->insn, v->insn = previous->next) {
		check_position(v, previous);
		check_files(v);
	}
}

static void visit_insns(struct validator *v, void (*visit)(struct validator *v, uint32_t number))
{
	uint32_t number = 0;

	for_each_block(block, v->function) {
		v->block = block;
		for (v->insn = block->first; v->insn; v->insn = v->insn->next)
			visit(v, ++number);
	}
}

void ir_validate(struct ir_function *function)
{
	struct validator v = { function };

	check_graph(&v);
	for_each_block(block, function) {
		v.block = block;
		check_block(&v);
	}
	if (function->form == IR_FORM_REGISTERS)
		return;
	v.definitions = NEW_ARRAY(function->scratch, struct definition, function->nr_values);
	find_dominators(function);
	visit_insns(&v, note_definitions);
	visit_insns(&v, check_sources);
}

/* A pass that reads the counts also takes the sources as they stand. */
void ir_validate_uses(struct ir_function *function)
{
	uint32_t *uses = NEW_ARRAY(function->scratch, uint32_t, function->nr_values);

	for_each_block(block, function) {
		for_each_insn(insn, block) {
			for (uint32_t i = 0; i < insn->nr_srcs; i++) {
				if (insn->src[i]->same)
					ir_broken(function, block, insn,
						  "a source is not resolved");
				uses[insn->src[i]->id]++;
			}
		}
	}
	for_each_block(block, function)
		for_each_insn(insn, block)
			for (uint32_t i = 0; i < insn->nr_dsts; i++)
				if (insn->dst[i]->uses != uses[insn->dst[i]->id])
					ir_broken(function, block, insn,
						  "a count of uses is wrong");
}
