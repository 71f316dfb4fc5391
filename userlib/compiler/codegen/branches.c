// SPDX-License-Identifier: MIT
/* Gives the branches their final shape: no jumps to jumps, and one way back in each loop. */
#include "codegen.h"

/*
 * Skips blocks that only branch. Every cycle has a header, so keeping those ends the search, and
 * keeps a loop apart from one that it starts with.
 */
static void thread_branches(struct ir_function *function)
{
	for (uint32_t i = function->blocks.count; i--;) {
		struct ir_block *block = function->blocks.at[i];

		for (uint32_t j = 0; j < block->out.count; j++) {
			struct ir_edge *edge = block->out.at[j];

			while (edge->to->first->opcode == VGPU_OP_BRA && edge->to->loop != edge->to)
				ir_redirect_edge(function, edge, edge->to->out.at[0]->to);
		}
		if (block->last->opcode == VGPU_OP_BRA_IF &&
		    block->out.at[0]->to == block->out.at[1]->to)
			ir_keep_edge(block, 0);
	}
}

static bool closes_loop(const struct ir_edge *edge)
{
	return edge->from->position >= edge->to->position;
}

/*
 * Lanes that went back to a header early would run ahead of the others for good. So a loop gets one
 * edge back, from its last block and not from within an inner loop, where they all meet.
 */
static void add_latch(struct ir_function *function, struct ir_block *header)
{
	struct ir_cursor at = { function };
	uint32_t edges = 0;

	for (uint32_t i = 0; i < header->in.count; i++) {
		const struct ir_block *from = header->in.at[i]->from;

		if (closes_loop(header->in.at[i])) {
			edges += from->loop == header ? 1 : 2;
			at.origin = from->last->origin;
		}
	}
	if (edges < 2)
		return;
	at.block = ir_new_block(function);
	for (uint32_t i = header->in.count; i--;)
		if (closes_loop(header->in.at[i]))
			ir_redirect_edge(function, header->in.at[i], at.block);
	ir_add(&at, VGPU_OP_BRA, 0, 0);
	ir_add_edge(function, at.block, header);
}

/* Runs after registers are allocated, when there are no phis and empty blocks will stay empty. */
void finish_layout(struct ir_function *function)
{
	thread_branches(function);
	lay_out_blocks(function);
	for_each_block(block, function)
		if (block->loop == block)
			add_latch(function, block);
	lay_out_blocks(function);
}
