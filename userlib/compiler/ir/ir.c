// SPDX-License-Identifier: MIT
/* Making and changing values and instructions. */
#include <string.h>

#include "ir.h"

const struct vgpu_opcode_info *ir_info(unsigned int opcode)
{
#define PSEUDO(NAME, text, operands, class) \
	[IR_##NAME -                        \
		IR_PSEUDO] = { .name = text, .signature = operands, .flags = VGPU_CLASS_##class }
	static const struct vgpu_opcode_info pseudo[] = {
		PSEUDO(PHI, "phi", "", PURE),
		PSEUDO(COPY, "copy", "", PURE),
		PSEUDO(GET_FIXED, "get_fixed", "", EFFECT),
		PSEUDO(SET_FIXED, "set_fixed", "", EFFECT),
		PSEUDO(PUSH_FRAME, "push_frame", "", EFFECT),
		PSEUDO(POP_FRAME, "pop_frame", "", EFFECT),
		PSEUDO(STATIC_SIZE, "static_size", "R", PURE),
	};
#undef PSEUDO

	if (!ir_is_pseudo(opcode))
		return opcode_info(opcode);
	return opcode - IR_PSEUDO < ARRAY_SIZE(pseudo) ? &pseudo[opcode - IR_PSEUDO] : NULL;
}

enum ir_file ir_letter_file(char letter)
{
	if ((letter | 0x20) == 'p')
		return IR_P;
	return (letter | 0x20) == 'd' ? IR_D : IR_R;
}

enum ir_file ir_source_file(const struct ir_insn *insn, uint32_t index)
{
	if (insn->opcode == IR_SET_FIXED)
		return insn->mod;
	if (ir_is_pseudo(insn->opcode))
		return insn->dst[0]->file;
	return ir_letter_file(
		operand_letter(opcode_info(insn->opcode), insn->mod, insn->nr_dsts + index));
}

struct ir_value *ir_new_value(struct ir_function *function, enum ir_file file)
{
	struct ir_value *value = NEW(function->arena, struct ir_value);

	value->file = file;
	value->id = function->nr_values++;
	return value;
}

struct ir_value *ir_placed_value(struct ir_function *function, enum ir_file file, enum ir_pool pool,
				 uint32_t index)
{
	struct ir_value *value = ir_new_value(function, file);

	value->place = (struct ir_place){ pool, index };
	return value;
}

struct ir_value *ir_constant(struct ir_function *function, uint64_t bits)
{
	void **slot = map_slot(function->arena, &function->constants, bits);
	struct ir_value *value = *slot;

	if (!value) {
		value = ir_new_value(function, IR_CONSTANT);
		value->bits = bits;
		*slot = value;
	}
	return value;
}

struct ir_value *ir_fit(struct ir_function *function, struct ir_value *value, enum ir_file file)
{
	if (!ir_is_constant(value) || file == IR_D ||
	    value->bits <= (file == IR_P ? 1 : UINT32_MAX))
		return value;
	return ir_constant(function, file == IR_P ? 1 : (uint32_t)value->bits);
}

struct ir_value *ir_resolve(struct ir_value *value)
{
	struct ir_value *last = value;

	while (last->same)
		last = last->same;
	while (value->same) {
		struct ir_value *next = value->same;

		value->same = last;
		value = next;
	}
	return last;
}

void ir_resolve_sources(struct ir_insn *insn)
{
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		if (insn->src[i]->same)
			insn->src[i] = ir_resolve(insn->src[i]);
}

struct ir_cursor ir_before(struct ir_function *function, struct ir_insn *insn)
{
	return (struct ir_cursor){ function, insn->block, insn, insn->origin };
}

void ir_insert(const struct ir_cursor *at, struct ir_insn *insn)
{
	insn->block = at->block;
	insn->next = at->before;
	insn->prev = at->before ? at->before->prev : at->block->last;
	*(insn->prev ? &insn->prev->next : &at->block->first) = insn;
	*(insn->next ? &insn->next->prev : &at->block->last) = insn;
}

void ir_remove(struct ir_insn *insn)
{
	*(insn->prev ? &insn->prev->next : &insn->block->first) = insn->next;
	*(insn->next ? &insn->next->prev : &insn->block->last) = insn->prev;
}

struct ir_insn *ir_add(const struct ir_cursor *at, unsigned int opcode, uint32_t nr_dsts,
		       uint32_t nr_srcs)
{
	struct ir_insn *insn =
		arena_alloc(at->function->arena,
			    sizeof(*insn) + (nr_dsts + nr_srcs) * sizeof(struct ir_value *));

	insn->origin = at->origin;
	insn->opcode = opcode;
	insn->nr_dsts = nr_dsts;
	insn->nr_srcs = nr_srcs;
	insn->dst = (struct ir_value **)(insn + 1);
	insn->src = insn->dst + nr_dsts;
	ir_insert(at, insn);
	return insn;
}

void ir_add_copy(const struct ir_cursor *at, struct ir_value *to, struct ir_value *from)
{
	struct ir_insn *copy = ir_add(at, IR_COPY, 1, 1);

	copy->dst[0] = to;
	copy->src[0] = from;
}

void ir_define(struct ir_insn *insn, uint32_t index, struct ir_value *value)
{
	insn->dst[index] = value;
	value->def = insn;
}

struct ir_insn *ir_emit(const struct ir_cursor *at, unsigned int opcode, unsigned int mod,
			uint32_t imm, struct ir_value *const *sources, size_t nr_sources)
{
	const char *signature = ir_info(opcode)->signature;
	struct ir_function *function = at->function;
	uint32_t nr_dsts = 0;
	struct ir_insn *insn;

	while (letter_is_destination(signature[nr_dsts]))
		nr_dsts++;
	insn = ir_add(at, opcode, nr_dsts, strlen(signature) - nr_dsts);
	insn->mod = mod;
	insn->imm = imm;
	for (uint32_t i = 0; i < nr_dsts; i++)
		ir_define(insn, i, ir_new_value(function, ir_letter_file(signature[i])));
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		insn->src[i] = i < nr_sources ?
				       ir_fit(function, sources[i], ir_source_file(insn, i)) :
				       ir_constant(function, 0);
	return insn;
}

struct ir_value *ir_emit_typed(const struct ir_cursor *at, unsigned int opcode, enum ir_file file,
			       uint32_t nr_srcs)
{
	struct ir_insn *insn = ir_add(at, opcode, 1, nr_srcs);

	ir_define(insn, 0, ir_new_value(at->function, file));
	return insn->dst[0];
}

struct ir_value *ir_emit_select(const struct ir_cursor *at, enum ir_file file,
				struct ir_value *if_true, struct ir_value *if_false,
				struct ir_value *condition)
{
	static const unsigned int opcodes[] = {
		[IR_R] = VGPU_OP_SEL_B32,
		[IR_D] = VGPU_OP_SEL_B64,
		[IR_P] = VGPU_OP_PLOP,
	};
	uint32_t table = file == IR_P ? TABLE_SELECT : 0;

	return ir_emit(at, opcodes[file], 0, table, VALUES(if_true, if_false, condition))->dst[0];
}

struct ir_value *ir_new_phi(struct ir_function *function, struct ir_block *block, enum ir_file file)
{
	struct ir_cursor at = ir_before(function, block->first);

	return ir_emit_typed(&at, IR_PHI, file, block->in.count);
}

bool ir_is_same_computation(struct ir_insn *earlier, const struct ir_insn *insn)
{
	if (earlier->opcode != insn->opcode || earlier->mod != insn->mod ||
	    earlier->imm != insn->imm)
		return false;
	ir_resolve_sources(earlier);
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		if (earlier->src[i] != insn->src[i])
			return false;
	return true;
}

void ir_count_uses(struct ir_function *function)
{
	for_each_block(block, function)
		for_each_insn(insn, block)
			for (uint32_t i = 0; i < insn->nr_dsts; i++)
				insn->dst[i]->uses = 0;
	for_each_block(block, function) {
		for_each_insn(insn, block) {
			ir_resolve_sources(insn);
			for (uint32_t i = 0; i < insn->nr_srcs; i++)
				insn->src[i]->uses++;
		}
	}
}
