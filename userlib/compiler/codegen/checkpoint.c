// SPDX-License-Identifier: MIT
/*
 * Lets transactions start again. The engine undoes what they did to memory, spills included, so it
 * is enough to keep the registers that are live at the start and overwritten inside:
 *
 *		bra.if inside, begin	a nested one must leave the outer one's copies alone
 *		copy them
 *		bra begin
 *	retry:	copy them back
 *	begin:	tx.begin retry
 *
 * This runs on allocated registers, so no other pass needs to know that control can go backwards.
 */
#include "codegen.h"

/* A value that lives across tx.begin and can be written again is in the long pool. */
#define WORDS_PER_FILE (VGPU_MAX_R_REGS / 64)

/* A nesting this deep counts as one that no commit ends. */
#define ENDLESS 8

struct registers {
	uint64_t of[IR_NR_FILES][WORDS_PER_FILE];
};

struct site {
	struct ir_insn *begin;
	struct registers kept;
	/* The stack pointer and that of alloca, which are always live. */
	bool keeps_stack;
};

/* Transactions that nest or never commit overlap, and following them all would be quadratic. */
#define STEPS_PER_INSTRUCTION 64

struct search {
	struct compilation *c;
	struct unit *unit;
	/* By position: what is live at the start, and the deepest nesting there. */
	struct registers *live;
	uint8_t *depths;
	DECLARE_VECTOR(const struct ir_block *) work, visited;
	DECLARE_VECTOR(struct site) sites;
	/* How many more instructions the transactions may be followed through. */
	int64_t steps_left;
};

static void mark(struct registers *set, enum ir_file file, uint32_t index, bool member)
{
	uint64_t *word = &set->of[file][index / 64], bit = 1ull << index % 64;

	*word = member ? *word | bit : *word & ~bit;
}

static void mark_values(struct registers *set, struct ir_value *const *values, uint32_t count,
			bool member)
{
	for (uint32_t i = 0; i < count; i++)
		if (!ir_is_constant(values[i]) && values[i]->place.pool == IR_POOL_LONG)
			mark(set, values[i]->file, values[i]->place.index, member);
}

/* Returns whether @set has grown. */
static bool add_all(struct registers *set, const struct registers *more)
{
	uint64_t new = 0;

	for (enum ir_file file = 0; file < IR_NR_FILES; file++) {
		for (uint32_t i = 0; i < WORDS_PER_FILE; i++) {
			new |= more->of[file][i] & ~set->of[file][i];
			set->of[file][i] |= more->of[file][i];
		}
	}
	return new;
}

/* Gives what is live at the start of a block. With @lists, it also adds the block's sites. */
static struct registers walk_back(struct search *search, const struct ir_block *block, bool lists)
{
	struct registers live = {};

	for (uint32_t i = 0; i < block->out.count; i++)
		add_all(&live, &search->live[block->out.at[i]->to->position]);
	for (struct ir_insn *insn = block->last; insn; insn = insn->prev) {
		mark_values(&live, insn->dst, insn->nr_dsts, false);
		mark_values(&live, insn->src, insn->nr_srcs, true);
		if (lists && insn->opcode == VGPU_OP_TX_BEGIN)
			PUSH(&search->c->scratch, search->sites, { insn, live });
	}
	return live;
}

static void find_sites(struct search *search)
{
	const struct ir_function *function = search->unit->code;

	for (bool grown = true; grown;) {
		grown = false;
		for (uint32_t i = function->blocks.count; i--;) {
			struct registers live = walk_back(search, function->blocks.at[i], false);

			grown |= add_all(&search->live[i], &live);
		}
	}
	for_each_block(block, function)
		walk_back(search, block, true);
}

/* Returns the nesting after the call. Of its own cycle, nothing is known yet. */
static uint32_t note_call(const struct search *search, const struct ir_insn *call, uint32_t depth,
			  struct registers *written)
{
	const struct unit *callee = search->c->units.at[call->imm];
	bool recurses = callee->cycle == search->unit->cycle;

	for (enum ir_file file = 0; file < IR_NR_FILES; file++) {
		uint32_t end = recurses ? VGPU_MAX_R_REGS : callee->footprint.long_registers[file];

		for (uint32_t i = 0; i < end; i++)
			mark(written, file, i, true);
	}
	return recurses || callee->footprint.leaves_transaction ? ENDLESS : depth;
}

/* Follows a transaction from @insn to the end of its block, and queues the blocks that come next. */
static void walk_on(struct search *search, struct site *site, const struct ir_insn *insn,
		    uint32_t depth, struct registers *written)
{
	const struct ir_block *block = insn->block;

	for (; insn && depth; insn = insn->next, search->steps_left--) {
		mark_values(written, insn->dst, insn->nr_dsts, true);
		site->keeps_stack |= ir_is_call(insn) || insn->opcode == IR_SET_FIXED ||
				     insn->opcode == IR_POP_FRAME;
		if (ir_is_call(insn))
			depth = note_call(search, insn, depth, written);
		else if (insn->opcode == VGPU_OP_RET)
			search->unit->footprint.leaves_transaction = true;
		else if (depth < ENDLESS && insn->opcode == VGPU_OP_TX_BEGIN)
			depth++;
		else if (depth < ENDLESS && insn->opcode == VGPU_OP_TX_COMMIT)
			depth--;
	}
	for (uint32_t i = 0; i < block->out.count; i++) {
		const struct ir_block *next = block->out.at[i]->to;

		if (depth <= search->depths[next->position])
			continue;
		search->depths[next->position] = depth;
		PUSH(&search->c->scratch, search->work, next);
		PUSH(&search->c->scratch, search->visited, next);
	}
}

/* Cuts what is live at a site down to what the transaction may overwrite. */
static void keep_overwritten(struct search *search, struct site *site)
{
	struct registers written = {};

	if (search->steps_left < 0) {
		site->keeps_stack = search->c->needs_stack;
		search->unit->footprint.leaves_transaction = true;
		return;
	}
	walk_on(search, site, site->begin->next, 1, &written);
	while (search->work.count) {
		const struct ir_block *block = POP(search->work);

		walk_on(search, site, block->first, search->depths[block->position], &written);
	}
	while (search->visited.count)
		search->depths[POP(search->visited)->position] = 0;
	for (enum ir_file file = 0; file < IR_NR_FILES; file++)
		for (uint32_t i = 0; i < WORDS_PER_FILE; i++)
			site->kept.of[file][i] &= written.of[file][i];
	site->keeps_stack &= search->c->needs_stack;
}

/* The copies go to the end of two blocks. */
struct copier {
	struct ir_cursor save, restore;
	uint32_t counts[IR_NR_FILES];
};

static void keep(struct copier *copier, enum ir_file file, enum ir_pool pool, uint32_t index)
{
	struct ir_function *function = copier->save.function;
	struct ir_value *copy = ir_placed_value(function, file, IR_POOL_CHECKPOINT,
						copier->counts[file]++);
	struct ir_value *original = ir_placed_value(function, file, pool, index);

	ir_add_copy(&copier->save, copy, original);
	ir_add_copy(&copier->restore, original, copy);
}

/* Moves a block's instructions from @first on, and its edges, to a new one. */
static struct ir_block *split_before(struct ir_function *function, struct ir_insn *first)
{
	struct ir_block *head = first->block, *tail = ir_new_block(function);
	struct ir_cursor end = { function, tail };

	for (struct ir_insn *next, *insn = first; insn; insn = next) {
		next = insn->next;
		ir_remove(insn);
		ir_insert(&end, insn);
	}
	tail->out = head->out;
	tail->loop_depth = head->loop_depth;
	for (uint32_t i = 0; i < tail->out.count; i++)
		tail->out.at[i]->from = tail;
	head->out = (__typeof__(head->out)){};
	return tail;
}

static void end_with_jump(const struct ir_cursor *at, struct ir_block *target)
{
	ir_add(at, VGPU_OP_BRA, 0, 0);
	ir_add_edge(at->function, at->block, target);
}

/*
 * Puts the code of a site before its tx.begin. Appends the new blocks to the function's in reverse,
 * and returns the one to retry at.
 */
static struct ir_block *add_checkpoint(struct ir_function *function, const struct site *site)
{
	struct ir_cursor head = { function, site->begin->block, NULL, site->begin->origin };
	struct ir_block *begin = split_before(function, site->begin);
	struct copier copier = { head, head };
	struct ir_value *inside;

	PUSH(function->arena, function->blocks, begin);
	copier.save.block = ir_new_block(function);
	copier.restore.block = ir_new_block(function);
	for (enum ir_file file = 0; file < IR_NR_FILES; file++)
		for (uint32_t i = 0; i < VGPU_MAX_R_REGS; i++)
			if (site->kept.of[file][i / 64] >> i % 64 & 1)
				keep(&copier, file, IR_POOL_LONG, i);
	for (uint32_t i = 0; site->keeps_stack && i < FIXED_FIRST_ARGUMENT; i++)
		keep(&copier, IR_R, IR_POOL_FIXED, i);
	if (!copier.save.block->first) {
		end_with_jump(&head, begin);
		return begin;
	}

	inside = ir_placed_value(function, IR_P, IR_POOL_SCRATCH, 0);
	ir_emit(&head, VGPU_OP_TX_INSIDE, 0, 0, NULL, 0)->dst[0] = inside;
	ir_emit(&head, VGPU_OP_BRA_IF, 0, 0, VALUES(inside));
	ir_add_edge(function, head.block, begin);
	ir_add_edge(function, head.block, copier.save.block);
	end_with_jump(&copier.save, begin);
	end_with_jump(&copier.restore, begin);
	PUSH(function->arena, function->blocks, copier.restore.block);
	PUSH(function->arena, function->blocks, copier.save.block);
	return copier.restore.block;
}

static void reverse_blocks(struct ir_function *function, uint32_t first)
{
	struct ir_block **blocks = function->blocks.at;

	for (uint32_t last = function->blocks.count - 1; first < last; first++, last--) {
		struct ir_block *block = blocks[first];

		blocks[first] = blocks[last];
		blocks[last] = block;
	}
}

/* The sites are in the order of their blocks, and within one the last comes first. */
static void add_code(struct search *search)
{
	struct ir_function *function = search->unit->code;
	struct ir_block **retries = NEW_ARRAY(function->scratch, struct ir_block *,
					      search->sites.count);
	__auto_type old = function->blocks;
	uint32_t next = 0;

	function->blocks = (__typeof__(old)){};
	for (uint32_t i = 0; i < old.count; i++) {
		uint32_t first = function->blocks.count;

		for (;
		     next < search->sites.count && search->sites.at[next].begin->block == old.at[i];
		     next++)
			retries[next] = add_checkpoint(function, &search->sites.at[next]);
		PUSH(function->arena, function->blocks, old.at[i]);
		reverse_blocks(function, first);
	}
	for (uint32_t i = 0; i < function->blocks.count; i++)
		function->blocks.at[i]->position = i;
	for (uint32_t i = 0; i < search->sites.count; i++)
		search->sites.at[i].begin->imm = retries[i]->position;
}

void add_checkpoints(struct compilation *c, struct unit *unit)
{
	uint32_t nr_blocks = unit->code->blocks.count;
	struct search search = { c, unit, NEW_ARRAY(&c->scratch, struct registers, nr_blocks),
				 NEW_ARRAY(&c->scratch, uint8_t, nr_blocks) };

	find_sites(&search);
	for (uint32_t i = 0; search.sites.count && i < nr_blocks; i++)
		for (const struct ir_insn *insn = unit->code->blocks.at[i]->first; insn;
		     insn = insn->next)
			search.steps_left += STEPS_PER_INSTRUCTION;
	for (uint32_t i = 0; i < search.sites.count; i++)
		keep_overwritten(&search, &search.sites.at[i]);
	add_code(&search);
}
