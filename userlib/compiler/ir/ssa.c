// SPDX-License-Identifier: MIT
/*
 * From variables to SSA form. A read that its block cannot answer gives a stand-in, for which
 * build_ssa() later searches backwards, so phis appear only where the variable is live. A variable
 * that was never written reads as zero.
 */
#include <stdlib.h>

#include "ir.h"

struct ir_access {
	struct ir_access *next;
	struct ir_block *block;
	struct ir_value *value;
};

/* What is known of one block for one variable. */
struct block_state {
	const struct ir_variable *variable;
	struct ir_value *at_start, *at_end;
};

struct ssa_builder {
	struct ir_function *function;
	const struct ir_variable *variable;
	struct block_state *states;
	/* The positions of the blocks that write the variable, in order. */
	DECLARE_VECTOR(uint32_t) writers;
	DECLARE_VECTOR(struct block_state *) path;
	DECLARE_VECTOR(struct ir_insn *) empty_phis;
};

static struct ir_access *access_in(const struct ir_cursor *at, struct ir_access **list)
{
	if (!*list || (*list)->block != at->block) {
		struct ir_access *access = NEW(at->function->scratch, struct ir_access);

		*access = (struct ir_access){ *list, at->block };
		*list = access;
	}
	return *list;
}

struct ir_value *ir_read(const struct ir_cursor *at, struct ir_variable *variable,
			 struct ir_variable **read_list)
{
	struct ir_access *read;

	if (variable->writes && variable->writes->block == at->block)
		return variable->writes->value;
	if (!variable->reads) {
		variable->next_read = *read_list;
		*read_list = variable;
	}
	read = access_in(at, &variable->reads);
	if (!read->value)
		read->value = ir_new_value(at->function, variable->file);
	return read->value;
}

void ir_write(const struct ir_cursor *at, struct ir_variable *variable, struct ir_value *value)
{
	access_in(at, &variable->writes)->value = ir_fit(at->function, value, variable->file);
}

static bool is_reachable(const struct ir_function *function, const struct ir_block *block)
{
	return function->blocks.at[block->position] == block;
}

static struct block_state *state_of(struct ssa_builder *ssa, const struct ir_block *block)
{
	struct block_state *state = &ssa->states[block->position];

	if (state->variable != ssa->variable)
		*state = (struct block_state){ ssa->variable };
	return state;
}

/* In a reducible graph, every path from a block's dominator to it stays within this range. */
static bool may_be_written_since_dominator(const struct ssa_builder *ssa,
					   const struct ir_block *block)
{
	uint32_t end = block->loop == block ? block->loop_end + 1 : block->position;
	uint32_t low = 0, high = ssa->writers.count;

	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (ssa->writers.at[middle] <= block->idom->position)
			low = middle + 1;
		else
			high = middle;
	}
	return ssa->function->is_irreducible ||
	       (low < ssa->writers.count && ssa->writers.at[low] < end);
}

static struct ir_value *value_at_start(struct ssa_builder *ssa, struct ir_block *block)
{
	struct ir_function *function = ssa->function;
	struct ir_value *value = state_of(ssa, block)->at_start;

	while (!value) {
		PUSH(function->scratch, ssa->path, state_of(ssa, block));
		if (!block->idom || !ssa->writers.count ||
		    (!block->loop && block->position < ssa->writers.at[0])) {
			value = ir_constant(function, 0);
		} else if (block->in.count > 1 && may_be_written_since_dominator(ssa, block)) {
			value = ir_new_phi(function, block, ssa->variable->file);
			PUSH(function->scratch, ssa->empty_phis, value->def);
		} else {
			block = block->idom;
			value = state_of(ssa, block)->at_end ?: state_of(ssa, block)->at_start;
		}
	}
	while (ssa->path.count)
		POP(ssa->path)->at_start = value;
	return value;
}

static int compare_positions(const void *a, const void *b)
{
	return (int)(*(const uint32_t *)a - *(const uint32_t *)b);
}

static void connect_variable(struct ssa_builder *ssa)
{
	const struct ir_access *only = NULL;

	ssa->writers.count = 0;
	for (const struct ir_access *write = ssa->variable->writes; write; write = write->next) {
		if (!is_reachable(ssa->function, write->block))
			continue;
		only = ssa->writers.count ? NULL : write;
		state_of(ssa, write->block)->at_end = write->value;
		PUSH(ssa->function->scratch, ssa->writers, write->block->position);
	}
	if (ssa->writers.count > 1)
		qsort(ssa->writers.at, ssa->writers.count, sizeof(uint32_t), compare_positions);
	for (const struct ir_access *read = ssa->variable->reads; read; read = read->next) {
		if (!is_reachable(ssa->function, read->block))
			continue;
		if (only && only->block != read->block && ir_dominates(only->block, read->block))
			read->value->same = only->value;
		else
			read->value->same = value_at_start(ssa, read->block);
	}
	while (ssa->empty_phis.count) {
		struct ir_insn *phi = POP(ssa->empty_phis);

		for (uint32_t i = 0; i < phi->nr_srcs; i++) {
			struct ir_block *from = phi->block->in.at[i]->from;

			phi->src[i] = state_of(ssa, from)->at_end ?: value_at_start(ssa, from);
		}
	}
}

void build_ssa(struct ir_function *function, struct ir_variable *read_list)
{
	struct ssa_builder ssa = { function };

	lay_out_blocks(function);
	find_dominators(function);
	ssa.states = NEW_ARRAY(function->scratch, struct block_state, function->blocks.count);
	for (ssa.variable = read_list; ssa.variable; ssa.variable = ssa.variable->next_read)
		connect_variable(&ssa);
}
