// SPDX-License-Identifier: MIT
/*
 * Dominators, by semidominators and nearest common ancestors (Georgiadis). Blocks go by their place
 * in a depth-first preorder.
 */
#include "ir.h"

/* The blocks after @linked hang on their ancestors; @least is the least semidominator between. */
struct forest {
	uint32_t *ancestor, *least, *path;
	uint32_t linked;
};

static uint32_t least_semidominator(struct forest *forest, uint32_t block)
{
	uint32_t length = 0;

	if (block <= forest->linked)
		return block;
	for (uint32_t at = block; forest->ancestor[at] > forest->linked; at = forest->ancestor[at])
		forest->path[length++] = at;
	while (length) {
		uint32_t at = forest->path[--length], above = forest->ancestor[at];

		if (forest->least[above] < forest->least[at])
			forest->least[at] = forest->least[above];
		forest->ancestor[at] = forest->ancestor[above];
	}
	return forest->least[block];
}

static void find_immediate_dominators(struct ir_function *function)
{
	struct ir_search search = ir_search_blocks(function);
	uint32_t *semi = NEW_ARRAY(function->scratch, uint32_t, search.count);
	uint32_t *idom = search.parent;
	struct forest forest = {
		.ancestor = arena_copy(function->scratch, idom, search.count * sizeof(*idom)),
		.least = NEW_ARRAY(function->scratch, uint32_t, search.count),
		.path = NEW_ARRAY(function->scratch, uint32_t, search.count),
	};

	for (uint32_t at = search.count - 1; at > 0; at--) {
		const struct ir_block *block = search.preorder[at];

		forest.linked = at;
		semi[at] = at;
		for (uint32_t i = 0; i < block->in.count; i++) {
			uint32_t from = search.number[block->in.at[i]->from->id] - 1;
			uint32_t least = least_semidominator(&forest, from);

			if (least < semi[at])
				semi[at] = least;
		}
		forest.least[at] = semi[at];
	}
	for (uint32_t at = 1; at < search.count; at++) {
		while (idom[at] > semi[at])
			idom[at] = idom[idom[at]];
		search.preorder[at]->idom = search.preorder[idom[at]];
	}
}

/* Children keep the order of the layout, so a block follows all that lead to it but by a loop. */
struct ir_block **find_dominators(struct ir_function *function)
{
	uint32_t count = function->blocks.count;
	struct ir_block **order = NEW_ARRAY(function->scratch, struct ir_block *, count);
	uint32_t *descendants = NEW_ARRAY(function->scratch, uint32_t, count);

	find_immediate_dominators(function);
	for (uint32_t i = count - 1; i > 0; i--)
		descendants[function->blocks.at[i]->idom->position] += descendants[i] + 1;
	/* Until its children are placed, dom_end is where a block's next child goes. */
	for_each_block(block, function) {
		block->dom_first = block->idom ? block->idom->dom_end : 0;
		block->dom_end = block->dom_first + 1;
		if (block->idom)
			block->idom->dom_end += descendants[block->position] + 1;
		order[block->dom_first] = block;
	}
	return order;
}
