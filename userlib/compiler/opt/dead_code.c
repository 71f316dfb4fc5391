// SPDX-License-Identifier: MIT
/* Removes what no effect depends on. */
#include "opt.h"

/* An ordinary load goes if its value is not used, as on a real GPU, even if it would fault. */
static bool is_needed_anyway(const struct ir_insn *insn)
{
	if (ir_is_load(insn))
		return VGPU_MEM_ORDER(insn->mod) != VGPU_ORDER_WEAK;
	return ir_info(insn->opcode)->flags && insn->opcode != IR_GET_FIXED &&
	       insn->opcode != VGPU_OP_ACTIVEMASK;
}

static void drop_unused_result(struct ir_insn *insn)
{
	if ((insn->opcode != VGPU_OP_ATOM_B32 && insn->opcode != VGPU_OP_ATOM_B64) ||
	    VGPU_MEM_ORDER(insn->mod) != VGPU_ORDER_RELAXED || insn->dst[0]->uses)
		return;
	insn->opcode = insn->opcode == VGPU_OP_ATOM_B32 ? VGPU_OP_RED_B32 : VGPU_OP_RED_B64;
	insn->nr_dsts = 0;
}

static bool has_uses(const struct ir_insn *insn)
{
	for (uint32_t i = 0; i < insn->nr_dsts; i++)
		if (insn->dst[i]->uses)
			return true;
	return false;
}

/* Leaves the counts of uses exact, and every source resolved. */
void remove_dead_code(struct ir_function *function)
{
	DECLARE_VECTOR(struct ir_insn *) work = {};

	for_each_block(block, function) {
		for_each_insn(insn, block) {
			for (uint32_t i = 0; i < insn->nr_dsts; i++)
				insn->dst[i]->uses = 0;
			if (is_needed_anyway(insn))
				PUSH(function->scratch, work, insn);
		}
	}
	while (work.count) {
		struct ir_insn *insn = POP(work);

		ir_resolve_sources(insn);
		for (uint32_t i = 0; i < insn->nr_srcs; i++) {
			struct ir_insn *def = insn->src[i]->def;

			if (def && !has_uses(def) && !is_needed_anyway(def))
				PUSH(function->scratch, work, def);
			insn->src[i]->uses++;
		}
	}
	for_each_block(block, function) {
		for_each_insn(insn, block) {
			if (!has_uses(insn) && !is_needed_anyway(insn))
				ir_remove(insn);
			else
				drop_unused_result(insn);
		}
	}
}
