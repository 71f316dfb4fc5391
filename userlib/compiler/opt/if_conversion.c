// SPDX-License-Identifier: MIT
/*
 * If-conversion: replaces a branch around a few cheap instructions by running them always, and
 * selecting the results.
 */
#include "opt.h"

/* Instructions of both arms and selections together. More would cost more than the branch. */
#define MAX_COST 4

static bool is_cheap(const struct ir_insn *insn)
{
	const struct vgpu_opcode_info *info = ir_info(insn->opcode);
	bool to_nearest = info->mod_kind != VGPU_MOD_FLOAT ||
			  VGPU_FLOAT_ROUND(insn->mod) == VGPU_ROUND_NEAREST;

	switch (info->kind) {
	case VGPU_KIND_BITS:
	case VGPU_KIND_INTEGER:
	case VGPU_KIND_F32:
		return info->unit == VGPU_UNIT_ALU && to_nearest;
	case VGPU_KIND_F64:
		return info->unit == VGPU_UNIT_FP64 && info->flops && to_nearest;
	default:
		return insn->opcode == VGPU_OP_SREG;
	}
}

/* Follows an edge through its arm, if it has one that may run in any case. */
static struct ir_edge *end_of_arm(struct ir_edge *edge, uint32_t *cost)
{
	const struct ir_block *arm = edge->to;
	uint32_t length = 0;

	if (arm->in.count != 1 || arm->last->opcode != VGPU_OP_BRA)
		return edge;
	for (const struct ir_insn *insn = arm->first; insn != arm->last; insn = insn->next)
		if (!is_cheap(insn) || ++length > MAX_COST)
			return edge;
	*cost += length;
	return arm->out.at[0];
}

static void hoist_arm(const struct ir_cursor *at, struct ir_block *arm)
{
	while (arm != at->block && arm->first != arm->last) {
		struct ir_insn *insn = arm->first;

		ir_remove(insn);
		ir_insert(at, insn);
	}
}

static bool convert_branch(struct ir_function *function, struct ir_block *block)
{
	struct ir_insn *branch = block->last;
	struct ir_cursor at = ir_before(function, branch);
	struct ir_edge *if_true, *if_false;
	uint32_t cost = 0;

	if_true = end_of_arm(block->out.at[branch->mod], &cost);
	if_false = end_of_arm(block->out.at[!branch->mod], &cost);
	if (if_true->to != if_false->to)
		return false;
	for_each_phi(phi, if_true->to)
		cost += ir_resolve(phi->src[if_true->index]) !=
			ir_resolve(phi->src[if_false->index]);
	if (cost > MAX_COST)
		return false;
	function->is_simple = false;
	hoist_arm(&at, if_true->from);
	hoist_arm(&at, if_false->from);
	for_each_phi(phi, if_true->to) {
		struct ir_value **kept = &phi->src[if_true->index],
				*other = phi->src[if_false->index];

		if (ir_resolve(*kept) != ir_resolve(other))
			*kept = ir_emit_select(&at, phi->dst[0]->file, *kept, other,
					       branch->src[0]);
	}
	/* The other arm must not count as a way into the join any longer. */
	ir_detach_edge(if_false);
	block->out.at[0] = block->out.at[branch->mod];
	block->out.count = 1;
	ir_keep_edge(block, 0);
	if (if_false->from != block)
		*if_false->from = (struct ir_block){ .id = if_false->from->id };
	return true;
}

void convert_branches(struct ir_function *function)
{
	for_each_block(block, function)
		while (block->last && block->last->opcode == VGPU_OP_BRA_IF &&
		       convert_branch(function, block))
			ir_absorb_successors(function, block);
	if (!function->is_simple)
		lay_out_blocks(function);
}
