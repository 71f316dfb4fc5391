// SPDX-License-Identifier: MIT
/*
 * Moves pure instructions to where the engine runs them most cheaply. It runs the start of a kernel
 * once for many blocks, as far as that is the same for all. And a madw that stands just before the
 * one access that uses it costs nothing.
 */
#include "opt.h"

/* How far a definition moves down to spare a copy. */
#define MAX_DISTANCE 64

static bool names_the_block(enum vgpu_sreg sreg)
{
	return sreg == VGPU_SREG_CTAID_X || sreg == VGPU_SREG_CTAID_Y || sreg == VGPU_SREG_CTAID_Z;
}

static bool is_invariant(const struct ir_function *function, const struct ir_insn *insn)
{
	if (insn->opcode == VGPU_OP_SREG)
		return !names_the_block(insn->imm);
	/* Where the load stood, it may never have run, so it must be one that cannot fault. */
	if (ir_is_load(insn) && insn->mod == VGPU_SPACE_PARAM && ir_is_constant(insn->src[0])) {
		uint32_t at = insn->src[0]->bits + insn->imm, size = ir_info(insn->opcode)->size;

		return at % size == 0 && (uint64_t)at + size <= function->param_size;
	}
	if (!ir_is_pure(insn))
		return false;
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		if (!ir_is_constant(insn->src[i]) && !insn->src[i]->is_invariant)
			return false;
	return true;
}

/* Separate branches often compute the same. */
static bool reuse_twin(struct ir_insn *first, const struct ir_insn *last, struct ir_insn *insn)
{
	for (struct ir_insn *twin = first; last && twin != last->next; twin = twin->next) {
		if (!ir_is_same_computation(twin, insn))
			continue;
		for (uint32_t i = 0; i < insn->nr_dsts; i++)
			insn->dst[i]->same = twin->dst[i];
		return true;
	}
	return false;
}

void hoist_invariants(struct ir_function *function)
{
	struct ir_cursor at = { function, function->blocks.at[0] };
	const struct ir_insn *last = NULL;
	uint32_t count = 0;

	if (!function->is_kernel)
		return;
	for_each_block(block, function) {
		for_each_insn(insn, block) {
			ir_resolve_sources(insn);
			if (count + insn->nr_dsts > INVARIANT_REGISTERS ||
			    !is_invariant(function, insn))
				continue;
			ir_remove(insn);
			if (reuse_twin(at.block->first, last, insn))
				continue;
			at.before = last ? last->next : at.block->first;
			ir_insert(&at, insn);
			last = insn;
			count += insn->nr_dsts;
			for (uint32_t i = 0; i < insn->nr_dsts; i++)
				insn->dst[i]->is_invariant = true;
		}
	}
	ir_count_uses(function);
}

/* The madw that the engine can merge with this access, or NULL. */
static struct ir_insn *index_of_access(const struct ir_insn *insn)
{
	const struct ir_value *address = insn->nr_srcs ? insn->src[0] : NULL, *scale;
	struct ir_insn *madw;

	if (!address || !(ir_is_load(insn) || ir_is_store(insn)))
		return NULL;
	madw = ir_def_as(address, VGPU_OP_MADW_S32) ?: ir_def_as(address, VGPU_OP_MADW_U32);
	scale = madw ? madw->src[1] : NULL;
	if (!scale || !ir_is_constant(scale) || scale->bits > UINT16_MAX ||
	    scale->bits & (scale->bits - 1) || scale->bits < ir_info(insn->opcode)->size)
		return NULL;
	return madw;
}

/* Gives each access a madw of its own. */
void rematerialise_addresses(struct ir_function *function)
{
	for_each_block(block, function) {
		for_each_insn(insn, block) {
			struct ir_cursor at = ir_before(function, insn);
			const struct ir_insn *madw = index_of_access(insn);

			if (madw)
				insn->src[0] =
					ir_emit(&at, madw->opcode, 0, 0, madw->src, 3)->dst[0];
		}
	}
}

static bool reads(const struct ir_insn *insn, const struct ir_value *value)
{
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		if (insn->src[i] == value)
			return true;
	return false;
}

/* Moves the definition of a phi's next value past the last use of the phi, so they can share. */
static void sink_update(struct ir_function *function, const struct ir_insn *phi,
			struct ir_insn *def)
{
	struct ir_insn *last_reader = NULL, *insn = def->next;
	struct ir_cursor at;

	if (def->nr_dsts != 1 || !ir_is_pure(def))
		return;
	for (uint32_t i = 0; i < def->nr_srcs; i++)
		if (def->src[i] != phi->dst[0] && ir_def_as(def->src[i], IR_PHI) &&
		    def->src[i]->def->block == phi->block)
			return;
	for (int distance = 0; insn->next && distance < MAX_DISTANCE && !reads(insn, def->dst[0]);
	     distance++, insn = insn->next)
		if (reads(insn, phi->dst[0]))
			last_reader = insn;
	if (!last_reader)
		return;
	at = ir_before(function, last_reader->next);
	ir_remove(def);
	ir_insert(&at, def);
}

void sink_updates(struct ir_function *function)
{
	for_each_block(block, function)
		for_each_phi(phi, block)
			for (uint32_t i = 0; block->loop == block && i < phi->nr_srcs; i++)
				if (phi->src[i]->def && phi->src[i]->def->block->loop == block)
					sink_update(function, phi, phi->src[i]->def);
}
