// SPDX-License-Identifier: MIT
/* What a few instructions back show about the bits of an r. */
#include "simplify.h"

#define MAX_DEPTH 4

static uint32_t possible_within(const struct ir_value *value, int depth);

static uint32_t source_bits(const struct ir_insn *insn, uint32_t index, int depth)
{
	return possible_within(ir_resolve(insn->src[index]), depth + 1);
}

/* A constant source below 32, or 32. */
static uint32_t small_constant(const struct ir_insn *insn, uint32_t index)
{
	const struct ir_value *value = ir_resolve(insn->src[index]);

	return ir_is_constant(value) && value->bits < 32 ? value->bits : 32;
}

static uint32_t possible_within(const struct ir_value *value, int depth)
{
	const struct ir_insn *def = value->def;

	if (ir_is_constant(value))
		return value->bits;
	switch (def && depth < MAX_DEPTH ? def->opcode : 0) {
	case VGPU_OP_LD_U8:
		return 0xff;
	case VGPU_OP_LD_U16:
	case VGPU_OP_CVT_F16_F32:
	case VGPU_OP_CVT_BF16_F32:
		return 0xffff;
	case VGPU_OP_SREG:
		return def->imm <= VGPU_SREG_NTID_Z ? 0x7ff : UINT32_MAX;
	case VGPU_OP_AND_B32:
		return source_bits(def, 0, depth) & source_bits(def, 1, depth);
	case VGPU_OP_OR_B32:
	case VGPU_OP_XOR_B32:
	case VGPU_OP_SEL_B32:
		return source_bits(def, 0, depth) | source_bits(def, 1, depth);
	case VGPU_OP_SHL_B32:
		if (small_constant(def, 1) == 32)
			return UINT32_MAX;
		return source_bits(def, 0, depth) << small_constant(def, 1) % 32;
	case VGPU_OP_SHR_U32:
		if (small_constant(def, 1) == 32)
			return UINT32_MAX;
		return source_bits(def, 0, depth) >> small_constant(def, 1) % 32;
	case VGPU_OP_BFE_U32:
		return low_bits(small_constant(def, 2));
	default:
		return UINT32_MAX;
	}
}

uint32_t possible_bits(const struct ir_value *value)
{
	return possible_within(value, 0);
}

uint32_t sign_copies(const struct ir_value *value)
{
	uint32_t possible = possible_bits(value), length;

	switch (value->def ? value->def->opcode : 0) {
	case VGPU_OP_LD_S8:
		return 24;
	case VGPU_OP_LD_S16:
		return 16;
	case VGPU_OP_BFE_S32:
		length = small_constant(value->def, 2);
		return length ? 32 - length : 0;
	default:
		return possible >> 31 ? 0 : __builtin_clrsb((int32_t)possible);
	}
}
