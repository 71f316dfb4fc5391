// SPDX-License-Identifier: MIT
/* Moves spilled values between the frame and scratch registers, around each instruction. */
#include "codegen.h"

static struct ir_value *frame_base(struct ir_function *function)
{
	if (function->on_stack)
		return ir_placed_value(function, IR_R, IR_POOL_FIXED, FIXED_STACK_POINTER);
	return ir_constant(function, 0);
}

static uint32_t slot_offset(const struct ir_function *function, const struct ir_value *spilled)
{
	return spilled->place.index + (function->on_stack ? 0 : function->frame_base);
}

/* A predicate passes through the scratch register that no operand uses. */
static struct ir_value *word_for(struct ir_function *function, struct ir_value *scratch)
{
	if (scratch->file != IR_P)
		return scratch;
	return ir_placed_value(function, IR_R, IR_POOL_SCRATCH, VGPU_MAX_OPERANDS);
}

static void reload(const struct ir_cursor *at, const struct ir_value *spilled,
		   struct ir_value *scratch)
{
	struct ir_function *function = at->function;
	struct ir_value *word = word_for(function, scratch);

	ir_emit(at, word->file == IR_D ? VGPU_OP_LD_B64 : VGPU_OP_LD_B32, VGPU_SPACE_LOCAL,
		slot_offset(function, spilled), VALUES(frame_base(function)))
		->dst[0] = word;
	if (word != scratch)
		ir_emit(at, VGPU_OP_SETP_U32, VGPU_CMP_GT, 0, VALUES(word))->dst[0] = scratch;
}

static void save(const struct ir_cursor *at, const struct ir_value *spilled,
		 struct ir_value *scratch)
{
	struct ir_function *function = at->function;
	struct ir_value *word = word_for(function, scratch);

	if (word != scratch)
		ir_emit(at, VGPU_OP_SEL_B32, 0, 0,
			VALUES(ir_constant(function, 1), ir_constant(function, 0), scratch))
			->dst[0] = word;
	ir_emit(at, word->file == IR_D ? VGPU_OP_ST_B64 : VGPU_OP_ST_B32, VGPU_SPACE_LOCAL,
		slot_offset(function, spilled), VALUES(frame_base(function), word));
}

static void spill_operands(struct ir_function *function, struct ir_insn *insn)
{
	struct ir_cursor before = ir_before(function, insn), after = before;

	after.before = insn->next;
	for (uint32_t i = 0; i < insn->nr_dsts + insn->nr_srcs; i++) {
		bool is_source = i >= insn->nr_dsts;
		struct ir_value **use = is_source ? &insn->src[i - insn->nr_dsts] : &insn->dst[i];
		const struct ir_value *spilled = *use;

		if (spilled->place.pool != IR_SPILLED)
			continue;
		*use = ir_placed_value(function, spilled->file, IR_POOL_SCRATCH, i);
		if (is_source)
			reload(&before, spilled, *use);
		else
			save(&after, spilled, *use);
	}
}

static bool same_place(const struct ir_value *a, const struct ir_value *b)
{
	return a->file == b->file && a->place.pool == b->place.pool &&
	       a->place.index == b->place.index;
}

void add_spill_code(struct ir_function *function)
{
	for_each_block(block, function) {
		for_each_insn(insn, block) {
			if (insn->opcode == IR_COPY && same_place(insn->dst[0], insn->src[0]))
				ir_remove(insn);
			else
				spill_operands(function, insn);
		}
	}
	function->form = IR_FORM_REGISTERS;
}
