// SPDX-License-Identifier: MIT
/* The intermediate form as text, for VGPU_DUMP. */
#include <inttypes.h>

#include "ir.h"

static void dump_value(const struct ir_value *value, bool allocated, FILE *out)
{
	static const char *const pools[] = { "short",	   "long",    "invariant", "fixed",
					     "checkpoint", "scratch", "frame" };

	if (ir_is_constant(value))
		fprintf(out, " %#" PRIx64, value->bits);
	else if (allocated)
		fprintf(out, " %c.%s%u", "rdp"[value->file], pools[value->place.pool],
			(unsigned int)value -> place.index);
	else
		fprintf(out, " %c%u", "rdp"[value->file], value -> id);
}

static void dump_insn(const struct ir_insn *insn, bool allocated, FILE *out)
{
	fputs("\t", out);
	for (uint32_t i = 0; i < insn->nr_dsts; i++)
		dump_value(insn->dst[i], allocated, out);
	fprintf(out, "%s %s", insn->nr_dsts ? " =" : "", ir_info(insn->opcode)->name);
	if (insn->mod || insn->imm)
		fprintf(out, "[%#x, %d]", insn->mod, (int32_t)insn->imm);
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		dump_value(ir_resolve(insn->src[i]), allocated, out);
	for (uint32_t i = 0; !insn->next && i < insn->block->out.count; i++)
		fprintf(out, " b%u", insn->block->out.at[i]->to->id);
	fputs("\n", out);
}

void ir_dump(const struct ir_function *function, FILE *out)
{
	bool allocated = function->form >= IR_FORM_ASSIGNED;

	fprintf(out, "== %s after %s\n", function->name, function->stage);
	for_each_block(block, function) {
		fprintf(out, "b%u: loop depth %u, from", block->id, block->loop_depth);
		for (uint32_t i = 0; i < block->in.count; i++)
			fprintf(out, " b%u", block->in.at[i]->from->id);
		fputs("\n", out);
		for_each_insn(insn, block)
			dump_insn(insn, allocated, out);
	}
}
