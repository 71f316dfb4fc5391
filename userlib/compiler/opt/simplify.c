// SPDX-License-Identifier: MIT
/*
 * Folds, rewrites and numbers values in one walk down the dominator tree, then removes the branches
 * that turned out constant and joins what blocks it can.
 */
#include "simplify.h"

#define MAX_ROUNDS 4

struct ir_insn *def_as(const struct ir_value *value, unsigned int opcode)
{
	struct ir_insn *def = ir_def_as(value, opcode);

	if (def)
		ir_resolve_sources(def);
	return def;
}

struct ir_insn *def_with_constant(const struct ir_value *value, unsigned int opcode)
{
	struct ir_insn *def = def_as(value, opcode);

	return def && ir_is_constant(def->src[1]) ? def : NULL;
}

static uint32_t rank(const struct ir_value *value)
{
	return ir_is_constant(value) ? UINT32_MAX : value->id;
}

static void order_sources(struct ir_insn *insn)
{
	struct ir_value *first = insn->src[0];

	if (rank(first) > rank(insn->src[1])) {
		insn->src[0] = insn->src[1];
		insn->src[1] = first;
	}
}

/* Nothing writes parameters or constant memory while a kernel runs. */
static bool is_repeatable(const struct ir_insn *insn)
{
	if (ir_is_load(insn))
		return insn->mod == VGPU_SPACE_PARAM || insn->mod == VGPU_SPACE_CONST;
	return ir_is_pure(insn);
}

/* The walk never returns to a block that it has left, so one candidate for each hash is enough. */
static void number_insn(struct simplifier *s, struct ir_insn *insn)
{
	uint64_t hash = (uint64_t)insn->imm << 32 | (uint32_t)insn->mod << 16 | insn->opcode;
	struct ir_insn *earlier;
	void **slot;

	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		hash = hash_mix(hash_mix(hash, 0), insn->src[i]->id);
	slot = map_slot(s->at.function->scratch, &s->numbered, hash);
	earlier = *slot;
	if (!earlier || !ir_dominates(earlier->block, insn->block) ||
	    !ir_is_same_computation(earlier, insn)) {
		*slot = insn;
		return;
	}
	for (uint32_t i = 0; i < insn->nr_dsts; i++)
		insn->dst[i]->same = earlier->dst[i];
	ir_remove(insn);
}

static struct ir_value *only_source(const struct ir_insn *phi)
{
	struct ir_value *only = NULL;

	for (uint32_t i = 0; i < phi->nr_srcs; i++) {
		if (phi->src[i] == phi->dst[0] || phi->src[i] == only)
			continue;
		if (only)
			return NULL;
		only = phi->src[i];
	}
	return only;
}

static struct ir_value *apply_rules(struct simplifier *s, struct ir_insn *insn)
{
	if (insn->opcode == IR_PHI)
		return only_source(insn);
	if (ir_is_pseudo(insn->opcode))
		return NULL;
	if (opcode_info(insn->opcode)->commutes)
		order_sources(insn);
	if (opcode_info(insn->opcode)->imm_kind == VGPU_IMM_OFFSET)
		fold_offset(s, insn);
	return fold_constants(s, insn)		   ?:
		       fold_approximation(s, insn) ?:
		       rewrite_integer(s, insn)	   ?:
						     rewrite_logic(s, insn);
}

static void simplify_insn(struct simplifier *s, struct ir_insn *insn)
{
	struct ir_cursor outer = s->at;
	struct ir_value *replacement;

	s->at = ir_before(outer.function, insn);
	ir_resolve_sources(insn);
	replacement = apply_rules(s, insn);
	if (replacement) {
		insn->dst[0]->same = ir_fit(outer.function, replacement, insn->dst[0]->file);
		ir_remove(insn);
	} else if (is_repeatable(insn)) {
		number_insn(s, insn);
	}
	s->at = outer;
}

struct ir_value *build(struct simplifier *s, unsigned int opcode, unsigned int mod, uint32_t imm,
		       struct ir_value *const *sources, size_t nr_sources)
{
	struct ir_insn *insn = ir_emit(&s->at, opcode, mod, imm, sources, nr_sources);

	simplify_insn(s, insn);
	return ir_resolve(insn->dst[0]);
}

/* Returns whether an edge went. */
static bool fold_branch(struct ir_block *block)
{
	const struct ir_insn *last = block->last;
	const struct ir_value *choice = last->nr_srcs ? ir_resolve(last->src[0]) : NULL;

	if (!choice || !ir_is_constant(choice))
		return false;
	if (last->opcode == VGPU_OP_BRA_IF)
		ir_keep_edge(block, choice->bits == last->mod);
	else if (last->opcode == VGPU_OP_BRX && choice->bits < block->out.count)
		ir_keep_edge(block, choice->bits);
	return last->opcode == VGPU_OP_BRA;
}

/* Branches are folded only afterwards, since code that cannot be reached may define itself. */
static bool simplify_once(struct ir_function *function)
{
	struct simplifier s = { .at.function = function, .nr_old_values = function->nr_values };
	struct ir_block **order = find_dominators(function);
	bool lost_edges = false;

	s.feeds_phi = NEW_ARRAY(function->scratch, bool, function->nr_values);
	for_each_block(block, function)
		for_each_phi(phi, block)
			for (uint32_t i = 0; i < phi->nr_srcs; i++)
				s.feeds_phi[ir_resolve(phi->src[i])->id] = true;
	for (uint32_t i = 0; i < function->blocks.count; i++)
		for_each_insn(insn, order[i])
			simplify_insn(&s, insn);
	for_each_block(block, function)
		lost_edges |= fold_branch(block);
	return lost_edges;
}

static void join_blocks(struct ir_function *function)
{
	for_each_block(block, function)
		ir_absorb_successors(function, block);
	lay_out_blocks(function);
}

/* A loop's phi is seen before what comes round to it. */
static bool has_needless_phi(const struct ir_function *function)
{
	for_each_block(block, function)
		for_each_phi(phi, block)
			if (only_source(phi))
				return true;
	return false;
}

void simplify(struct ir_function *function)
{
	if (function->is_simple)
		return;
	join_blocks(function);
	for (int round = 1; simplify_once(function); round++) {
		arena_free(function->scratch);
		lay_out_blocks(function);
		join_blocks(function);
		if (round == MAX_ROUNDS)
			break;
	}
	remove_dead_code(function);
	function->is_simple = !has_needless_phi(function);
}
