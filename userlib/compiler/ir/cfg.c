// SPDX-License-Identifier: MIT
/* Changing and walking the graph of blocks. Nothing recurses, since a graph may be very deep. */
#include "ir.h"

struct ir_block *ir_new_block(struct ir_function *function)
{
	struct ir_block *block = NEW(function->arena, struct ir_block);

	block->id = function->nr_block_ids++;
	return block;
}

static void attach_edge(struct ir_function *function, struct ir_edge *edge, struct ir_block *to)
{
	edge->to = to;
	edge->index = to->in.count;
	PUSH(function->arena, to->in, edge);
}

void ir_add_edge(struct ir_function *function, struct ir_block *from, struct ir_block *to)
{
	struct ir_edge *edge = NEW(function->arena, struct ir_edge);

	edge->from = from;
	PUSH(function->arena, from->out, edge);
	attach_edge(function, edge, to);
}

void ir_detach_edge(struct ir_edge *edge)
{
	struct ir_edge *last = POP(edge->to->in);

	edge->to->in.at[edge->index] = last;
	last->index = edge->index;
	for_each_phi(phi, edge->to)
		phi->src[edge->index] = phi->src[--phi->nr_srcs];
}

void ir_redirect_edge(struct ir_function *function, struct ir_edge *edge, struct ir_block *to)
{
	ir_detach_edge(edge);
	attach_edge(function, edge, to);
}

void ir_keep_edge(struct ir_block *block, uint32_t index)
{
	for (uint32_t i = 0; i < block->out.count; i++)
		if (i != index)
			ir_detach_edge(block->out.at[i]);
	block->out.at[0] = block->out.at[index];
	block->out.count = 1;
	block->last->opcode = VGPU_OP_BRA;
	block->last->mod = 0;
	block->last->nr_srcs = 0;
}

void ir_absorb_successors(struct ir_function *function, struct ir_block *block)
{
	struct ir_cursor end = { function, block };

	while (block->last && block->last->opcode == VGPU_OP_BRA) {
		struct ir_block *next = block->out.at[0]->to;

		if (next->in.count != 1 || next == block)
			return;
		ir_remove(block->last);
		for_each_insn(insn, next) {
			if (insn->opcode != IR_PHI)
				ir_insert(&end, insn);
			else if (ir_resolve(insn->src[0]) != insn->dst[0])
				insn->dst[0]->same = insn->src[0];
		}
		block->out = next->out;
		for (uint32_t i = 0; i < block->out.count; i++)
			block->out.at[i]->from = block;
		*next = (struct ir_block){ .id = next->id };
	}
}

/* The successor that is searched last comes first in reverse postorder, where it needs no branch. */
struct ir_search ir_search_blocks(struct ir_function *function)
{
	uint32_t most = function->nr_block_ids, finished = most, at = 0;
	uint32_t *next_edge = NEW_ARRAY(function->scratch, uint32_t, most);
	struct ir_search search = {
		.count = 1,
		.preorder = NEW_ARRAY(function->scratch, struct ir_block *, most),
		.reverse_postorder = NEW_ARRAY(function->scratch, struct ir_block *, most),
		.number = NEW_ARRAY(function->scratch, uint32_t, most),
		.parent = NEW_ARRAY(function->scratch, uint32_t, most),
		.end = NEW_ARRAY(function->scratch, uint32_t, most),
	};

	search.preorder[0] = function->blocks.at[0];
	search.number[search.preorder[0]->id] = 1;
	for (;;) {
		struct ir_block *block = search.preorder[at], *next;

		if (next_edge[at] == block->out.count) {
			search.end[at] = search.count;
			search.reverse_postorder[--finished] = block;
			if (!at)
				break;
			at = search.parent[at];
			continue;
		}
		next = block->out.at[next_edge[at]++]->to;
		if (search.number[next->id])
			continue;
		search.parent[search.count] = at;
		at = search.count++;
		search.preorder[at] = next;
		search.number[next->id] = search.count;
	}
	search.reverse_postorder += finished;
	return search;
}
