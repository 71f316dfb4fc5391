// SPDX-License-Identifier: MIT
/*
 * Computes in 32 bits what is used only for its low half, as clang's addresses in shared and local
 * memory are. It adds a twin of each such instruction, and leaves the old ones dead.
 */
#include "opt.h"

struct narrower {
	struct ir_function *function;
	/* By the id of a value from before the pass. */
	bool *is_needed_whole;
	struct ir_value **twins;
	DECLARE_VECTOR(struct ir_insn *) work;
};

/* What gives the low half of the result from the low halves of the sources; IR_COPY is the first. */
static unsigned int twin_opcode(const struct ir_insn *insn)
{
	static const uint16_t twins[] = {
		[VGPU_OP_ADD_B64] = VGPU_OP_ADD_B32,
		[VGPU_OP_SUB_B64] = VGPU_OP_SUB_B32,
		[VGPU_OP_MUL_B64] = VGPU_OP_MUL_B32,
		[VGPU_OP_AND_B64] = VGPU_OP_AND_B32,
		[VGPU_OP_OR_B64] = VGPU_OP_OR_B32,
		[VGPU_OP_XOR_B64] = VGPU_OP_XOR_B32,
		[VGPU_OP_SHL_B64] = VGPU_OP_SHL_B32,
		[VGPU_OP_SEL_B64] = VGPU_OP_SEL_B32,
		[VGPU_OP_MADW_S32] = VGPU_OP_MAD_B32,
		[VGPU_OP_MADW_U32] = VGPU_OP_MAD_B32,
		[VGPU_OP_SEXT] = IR_COPY,
		[VGPU_OP_ZEXT] = IR_COPY,
		[VGPU_OP_PACK] = IR_COPY,
	};

	if (insn->opcode == IR_PHI)
		return insn->dst[0]->file == IR_D ? IR_PHI : 0;
	return insn->opcode < ARRAY_SIZE(twins) ? twins[insn->opcode] : 0;
}

static void need_whole_sources(struct narrower *n, const struct ir_insn *insn)
{
	for (uint32_t i = 0; i < insn->nr_srcs; i++) {
		const struct ir_value *source = insn->src[i];

		if (source->file != IR_D || n->is_needed_whole[source->id])
			continue;
		n->is_needed_whole[source->id] = true;
		if (twin_opcode(source->def))
			PUSH(n->function->scratch, n->work, source->def);
	}
}

static struct ir_value *low_half(struct narrower *n, struct ir_value *value, struct ir_insn *user)
{
	struct ir_cursor at = ir_before(n->function, user);

	if (value->file != IR_D)
		return ir_fit(n->function, value, IR_R);
	return n->twins[value->id] ?: IR_EMIT(&at, LO, value);
}

static struct ir_value *add_twin(struct narrower *n, struct ir_insn *insn)
{
	struct ir_cursor at = ir_before(n->function, insn);
	unsigned int opcode = twin_opcode(insn);
	struct ir_value *sources[3], *phi;

	if (opcode == IR_PHI) {
		phi = ir_new_phi(n->function, insn->block, IR_R);
		for (uint32_t i = 0; i < insn->nr_srcs; i++)
			phi->def->src[i] = low_half(n, insn->src[i],
						    insn->block->in.at[i]->from->last);
		return phi;
	}
	if (opcode == IR_COPY)
		return insn->src[0];
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		sources[i] = low_half(n, insn->src[i], insn);
	/* Apart, the sum may still become the offset of an access. */
	if (opcode == VGPU_OP_MAD_B32)
		return IR_EMIT(&at, ADD_B32, IR_EMIT(&at, MUL_B32, sources[0], sources[1]),
			       sources[2]);
	return ir_emit(&at, opcode, 0, 0, sources, insn->nr_srcs)->dst[0];
}

void narrow_values(struct ir_function *function)
{
	struct narrower n = {
		.function = function,
		.is_needed_whole = NEW_ARRAY(function->scratch, bool, function->nr_values),
		.twins = NEW_ARRAY(function->scratch, struct ir_value *, function->nr_values),
	};

	for_each_block(block, function)
		for_each_insn(insn, block)
			if (!twin_opcode(insn) && insn->opcode != VGPU_OP_LO)
				need_whole_sources(&n, insn);
	while (n.work.count)
		need_whole_sources(&n, POP(n.work));
	/* A phi may use a twin before it exists, so each starts as a stand-in. */
	for_each_block(block, function) {
		for_each_insn(insn, block) {
			if (twin_opcode(insn) && !n.is_needed_whole[insn->dst[0]->id]) {
				n.twins[insn->dst[0]->id] = ir_new_value(function, IR_R);
				PUSH(function->scratch, n.work, insn);
			}
		}
	}
	if (!n.work.count)
		return;
	function->is_simple = false;
	for_each_block(block, function)
		for_each_insn(insn, block)
			if (insn->opcode == VGPU_OP_LO && n.twins[insn->src[0]->id])
				insn->dst[0]->same = n.twins[insn->src[0]->id];
	for (uint32_t i = 0; i < n.work.count; i++)
		n.twins[n.work.at[i]->dst[0]->id]->same = add_twin(&n, n.work.at[i]);
	remove_dead_code(function);
}
