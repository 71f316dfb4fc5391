// SPDX-License-Identifier: MIT
/* Blocks and branches, and the escape to any instruction of the ISA. */
#include <string.h>

#include "state.h"

struct ir_block *new_block(struct lower *l)
{
	return ir_new_block(l->at.function);
}

struct ir_block *label_block(struct lower *l, const struct ptx_label *label)
{
	struct ir_block **block = &l->in->labels[label->index];

	if (!*block)
		*block = new_block(l);
	return *block;
}

void start_block(struct lower *l, struct ir_block *block)
{
	emit(l, VGPU_OP_BRA, 0, 0, NULL, 0);
	ir_add_edge(l->at.function, l->at.block, block);
	l->at.block = block;
}

void jump_to(struct lower *l, struct ir_block *target)
{
	start_block(l, target);
	l->at.block = new_block(l);
}

void branch_if(struct lower *l, struct ir_value *condition, bool negated, struct ir_block *target)
{
	struct ir_block *next = new_block(l);

	EMIT_MOD(l, BRA_IF, negated, condition);
	ir_add_edge(l->at.function, l->at.block, target);
	ir_add_edge(l->at.function, l->at.block, next);
	l->at.block = next;
}

void end_with(struct lower *l, enum vgpu_opcode opcode, uint32_t imm)
{
	emit(l, opcode, 0, imm, NULL, 0);
	l->at.block = new_block(l);
}

void trap_unless(struct lower *l, struct ir_value *condition, enum vgpu_trap trap)
{
	struct ir_block *next = new_block(l);

	branch_if(l, condition, false, next);
	end_with(l, VGPU_OP_TRAP, trap);
	start_block(l, next);
}

static struct ir_block *target_of(struct lower *l, const struct ptx_operand *target)
{
	if (target->kind == PTX_OPERAND_SYMBOL)
		reject(l, VGPU_PTX_INVALID, "there is no label %s", target->symbol->name->text);
	if (target->kind != PTX_OPERAND_LABEL || target->label->kind != PTX_LABEL_PLACE)
		reject(l, VGPU_PTX_INVALID, "its target must be a label");
	return label_block(l, target->label);
}

static void lower_bra(struct lower *l)
{
	struct ir_block *target = target_of(l, operand(l, 0));
	const struct ptx_operand *guard = l->now.statement->guard;

	take_flag(l, "uni");
	if (guard)
		branch_if(l, read_operand(l, guard, PTX_PRED), false, target);
	else
		jump_to(l, target);
}

static void lower_brx(struct lower *l)
{
	const struct ptx_operand *list = operand(l, 1);

	need_choice(l, "idx");
	take_flag(l, "uni");
	if (list->kind != PTX_OPERAND_LABEL || list->label->kind != PTX_LABEL_BRANCHES ||
	    !list->label->nr_targets)
		reject(l, VGPU_PTX_INVALID, "its second operand must name .branchtargets");
	EMIT(l, BRX, get_src(l, 0, PTX_U32));
	for (uint32_t i = 0; i < list->label->nr_targets; i++)
		ir_add_edge(l->at.function, l->at.block, target_of(l, &list->label->targets[i]));
	l->at.block = new_block(l);
}

static void lower_ret(struct lower *l)
{
	take_flag(l, "uni");
	jump_to(l, l->in->end);
}

static void lower_stop(struct lower *l)
{
	end_with(l, rule_arg(l), 0);
}

static void lower_nanosleep(struct lower *l)
{
	get_src(l, 0, take_type(l, TYPE(U32)));
	emit(l, VGPU_OP_YIELD, 0, 0, NULL, 0);
}

void lower_nothing(struct lower *l)
{
	l->now.taken_modifiers = UINT32_MAX;
	for (unsigned int i = 0; i < nr_operands(l); i++)
		operand(l, i);
}

/* vgpu.MNEMONIC mod, imm, operands. The verifier judges the numbers when the image is loaded. */
static void lower_escape(struct lower *l)
{
	static const enum ptx_type types[] = {
		[IR_R] = PTX_B32, [IR_D] = PTX_B64, [IR_P] = PTX_PRED
	};
	const char *dot = strchr(l->now.statement->opcode->text, '.');
	unsigned int opcode = dot ? opcode_named(dot + 1, NULL) : 0, count = 0, first_source = 0;
	const struct vgpu_opcode_info *info = opcode_info(opcode);
	struct ir_value *sources[VGPU_MAX_OPERANDS], *first;
	uint16_t mod;

	if (!info || (info->kind == VGPU_KIND_FLOW && opcode != VGPU_OP_EXIT) ||
	    info->imm_kind == VGPU_IMM_TARGET || info->imm_kind == VGPU_IMM_FUNCTION)
		refuse(l, "it names no instruction of the ISA that PTX may use");
	if (opcode == VGPU_OP_NOTIFY && !l->c->notices)
		return lower_nothing(l);
	l->now.taken_modifiers = UINT32_MAX;
	mod = literal_operand(l, 0);
	while (letter_is_destination(info->signature[first_source]))
		first_source++;
	for (unsigned int i = first_source; info->signature[i]; i++)
		sources[count++] = get_raw(l, 2 + i,
					   types[ir_letter_file(operand_letter(info, mod, i))]);
	first = emit(l, opcode, mod, literal_operand(l, 1), sources, count);
	for (unsigned int i = 0; i < first_source; i++)
		set_dst(l, 2 + i, types[result(first, i)->file], result(first, i));
	if (info->flags & VGPU_OPF_STOP)
		l->at.block = new_block(l);
}

const struct lower_rule lower_flow_rules[] = {
	{ "bra", lower_bra },
	{ "brx", lower_brx },
	{ "ret", lower_ret },
	{ "exit", lower_stop, .arg = VGPU_OP_EXIT },
	{ "trap", lower_stop, .arg = VGPU_OP_TRAP },
	{ "brkpt", lower_stop, .arg = VGPU_OP_TRAP, .limits = "traps, as without a debugger" },
	{ "nanosleep", lower_nanosleep, .limits = "yields, and sleeps for no time" },
	{ "prefetch", lower_nothing, .limits = "does nothing" },
	{ "prefetchu", lower_nothing, .limits = "does nothing" },
	{ "applypriority", lower_nothing, .limits = "does nothing" },
	{ "discard", lower_nothing, .limits = "does nothing" },
	{ "setmaxnreg", lower_nothing, .limits = "does nothing" },
	{ "vgpu", lower_escape },
	{},
};
