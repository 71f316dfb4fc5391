// SPDX-License-Identifier: MIT
/* Joins the two sides of a copy into one web wherever they never hold different things at once. */
#include <stdlib.h>

#include "live.h"

struct copy {
	const struct ir_insn *insn;
	uint32_t order;
};

struct web *web_root(struct web *web)
{
	while (web->joined)
		web = web->joined;
	return web;
}

static void try_join(struct arena *arena, struct web *a, struct web *b)
{
	struct web *large = a->live.count >= b->live.count ? a : b;
	struct web *small = large == a ? b : a;

	if (a == b || segments_conflict(&large->live, &small->live))
		return;
	segments_add(arena, &large->live, &small->live);
	large->crosses_run |= small->crosses_run;
	large->crosses_call |= small->crosses_call;
	large->crosses_recursion |= small->crosses_recursion;
	small->joined = large;
}

/* Copies in deeper loops come first. */
static int compare_copies(const void *left, const void *right)
{
	const struct copy *a = left, *b = right;

	if (a->insn->block->loop_depth != b->insn->block->loop_depth)
		return a->insn->block->loop_depth > b->insn->block->loop_depth ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

void coalesce_copies(struct ir_function *function, struct web *webs)
{
	DECLARE_VECTOR(struct copy) copies = {};

	for_each_block(block, function)
		for_each_insn(insn, block)
			if (insn->opcode == IR_COPY && !ir_is_constant(insn->src[0]) &&
			    !insn->src[0]->is_invariant)
				PUSH(function->scratch, copies, { insn, copies.count });
	if (copies.count)
		qsort(copies.at, copies.count, sizeof(*copies.at), compare_copies);
	for (uint32_t i = 0; i < copies.count; i++)
		try_join(function->scratch, web_root(&webs[copies.at[i].insn->dst[0]->id]),
			 web_root(&webs[copies.at[i].insn->src[0]->id]));
}
