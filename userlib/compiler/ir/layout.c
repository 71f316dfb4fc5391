// SPDX-License-Identifier: MIT
/*
 * The order of blocks decides where a warp reconverges, since the path at the lowest address runs
 * first. The order is topological but for the edges that close loops, and each loop is in one
 * piece. A loop is a strongly connected part of the graph, headed by the block that a depth-first
 * search enters first; taking that block out leaves the inner loops. This covers irreducible flow.
 */
#include "ir.h"

#define NO_BLOCK UINT32_MAX

/* Blocks go by their place in preorder. */
struct loop_finder {
	struct ir_function *function;
	struct ir_search search;
	/* The header of the loop around a block, not counting a loop that it heads. */
	uint32_t *outer;
	/* Leads to the header of the largest loop found so far around a block. */
	uint32_t *merged;
	/* Blocks in the loop that a block heads, besides itself. */
	uint32_t *members;
	bool *is_header;
	/* For a header, the blocks outside that lead into the loop past it. */
	struct entry {
		struct entry *next;
		uint32_t from;
	} **entries;
	DECLARE_VECTOR(uint32_t) work;
};

static uint32_t place_of(const struct loop_finder *finder, const struct ir_block *block)
{
	return finder->search.number[block->id] - 1;
}

static uint32_t outermost(struct loop_finder *finder, uint32_t block)
{
	while (finder->merged[block] != block)
		block = finder->merged[block] = finder->merged[finder->merged[block]];
	return block;
}

static bool is_below(const struct loop_finder *finder, uint32_t block, uint32_t header)
{
	return header <= block && block < finder->search.end[header];
}

/* @block leads into the loop of @header. */
static void add_to_loop(struct loop_finder *finder, uint32_t header, uint32_t block,
			struct entry *entry)
{
	if (!is_below(finder, block, header)) {
		entry = entry ?: NEW(finder->function->scratch, struct entry);
		*entry = (struct entry){ finder->entries[header], block };
		finder->entries[header] = entry;
		finder->function->is_irreducible = true;
		return;
	}
	block = outermost(finder, block);
	if (block == header)
		return;
	finder->outer[block] = header;
	finder->merged[block] = header;
	finder->members[header] += finder->members[block] + 1;
	PUSH(finder->function->scratch, finder->work, block);
}

static void find_loop(struct loop_finder *finder, uint32_t header)
{
	const struct ir_block *block = finder->search.preorder[header];

	for (uint32_t i = 0; i < block->in.count; i++) {
		uint32_t from = place_of(finder, block->in.at[i]->from);

		if (is_below(finder, from, header)) {
			finder->is_header[header] = true;
			add_to_loop(finder, header, from, NULL);
		}
	}
	while (finder->work.count) {
		uint32_t member = POP(finder->work);
		struct entry *next;

		block = finder->search.preorder[member];
		for (uint32_t i = 0; i < block->in.count; i++)
			add_to_loop(finder, header, place_of(finder, block->in.at[i]->from), NULL);
		for (struct entry *entry = finder->entries[member]; entry; entry = next) {
			next = entry->next;
			add_to_loop(finder, header, entry->from, entry);
		}
	}
}

static void drop_unreachable_edges(const struct ir_search *search)
{
	for (uint32_t at = 0; at < search->count; at++) {
		struct ir_block *block = search->preorder[at];

		for (uint32_t i = block->in.count; i--;)
			if (!search->number[block->in.at[i]->from->id])
				ir_detach_edge(block->in.at[i]);
	}
}

/* Each loop takes its whole range when its header comes up in reverse postorder. */
static void place_blocks(struct loop_finder *finder)
{
	struct ir_function *function = finder->function;
	uint32_t count = finder->search.count, top_level = 0;
	uint32_t *next_position = NEW_ARRAY(function->scratch, uint32_t, count);

	RESERVE(function->arena, function->blocks, count);
	function->blocks.count = count;
	for (uint32_t i = 0; i < count; i++) {
		struct ir_block *block = finder->search.reverse_postorder[i];
		uint32_t at = place_of(finder, block), outer = finder->outer[at];
		uint32_t *next = outer == NO_BLOCK ? &top_level : &next_position[outer];

		block->position = *next;
		*next += finder->members[at] + 1;
		next_position[at] = block->position + 1;
		function->blocks.at[block->position] = block;
		block->loop = outer == NO_BLOCK ? NULL : finder->search.preorder[outer];
		block->loop_depth = (block->loop ? block->loop->loop_depth : 0) +
				    finder->is_header[at];
		block->loop_end = block->position + finder->members[at];
		if (finder->is_header[at])
			block->loop = block;
		if (block->loop_depth > PTX_MAX_NESTING)
			fail(function->arena->failure, VGPU_PTX_LIMIT, function->name, 0,
			     "loops are nested over %u deep", PTX_MAX_NESTING);
	}
}

void lay_out_blocks(struct ir_function *function)
{
	struct loop_finder finder = { function, ir_search_blocks(function) };
	uint32_t count = finder.search.count;

	finder.outer = NEW_ARRAY(function->scratch, uint32_t, count);
	finder.merged = NEW_ARRAY(function->scratch, uint32_t, count);
	finder.members = NEW_ARRAY(function->scratch, uint32_t, count);
	finder.is_header = NEW_ARRAY(function->scratch, bool, count);
	finder.entries = NEW_ARRAY(function->scratch, struct entry *, count);
	drop_unreachable_edges(&finder.search);
	function->is_irreducible = false;
	for (uint32_t at = count; at--;) {
		finder.outer[at] = NO_BLOCK;
		finder.merged[at] = at;
		find_loop(&finder, at);
	}
	place_blocks(&finder);
}
