// SPDX-License-Identifier: MIT
/* Computes integer instructions on constants. Floats are left to the engine, which has the say. */
#include "simplify.h"

static uint64_t widen(uint64_t bits)
{
	return (int64_t)(int32_t)bits;
}

static bool compare(unsigned int outcomes, bool less, bool equal)
{
	if (equal)
		return outcomes & VGPU_CMP_EQ;
	return outcomes & (less ? VGPU_CMP_LT : VGPU_CMP_GT);
}

static uint64_t shift_signed(uint64_t bits, uint64_t count)
{
	return (int64_t)bits >> (count < 63 ? count : 63);
}

/* Only fields that lie within the word. */
static bool fold_field(const struct ir_insn *insn, const uint64_t *s, uint64_t *result)
{
	uint64_t start = s[insn->nr_srcs - 2], length = s[insn->nr_srcs - 1];
	uint32_t mask = low_bits(length);

	if (!length || start + length > 32)
		return false;
	if (insn->opcode == VGPU_OP_BFI)
		*result = (s[1] & ~(mask << start)) | (s[0] & mask) << start;
	else if (insn->opcode == VGPU_OP_BFE_U32)
		*result = s[0] >> start & mask;
	else
		*result = shift_signed(s[0] << (64 - start - length), 64 - length);
	return true;
}

/* The result may have more bits than its register. */
static bool evaluate(const struct ir_insn *insn, const uint64_t *s, uint64_t *result)
{
	switch (insn->opcode) {
	case VGPU_OP_ADD_B32:
	case VGPU_OP_ADD_B64:
		*result = s[0] + s[1];
		break;
	case VGPU_OP_SUB_B32:
	case VGPU_OP_SUB_B64:
		*result = s[0] - s[1];
		break;
	case VGPU_OP_MUL_B32:
	case VGPU_OP_MUL_B64:
	case VGPU_OP_MAD_B32:
	case VGPU_OP_MADW_U32:
		*result = s[0] * s[1] + s[2];
		break;
	case VGPU_OP_MADW_S32:
		*result = widen(s[0]) * widen(s[1]) + s[2];
		break;
	case VGPU_OP_AND_B32:
	case VGPU_OP_AND_B64:
		*result = s[0] & s[1];
		break;
	case VGPU_OP_OR_B32:
	case VGPU_OP_OR_B64:
		*result = s[0] | s[1];
		break;
	case VGPU_OP_XOR_B32:
	case VGPU_OP_XOR_B64:
		*result = s[0] ^ s[1];
		break;
	case VGPU_OP_SHL_B32:
	case VGPU_OP_SHL_B64:
		*result = s[1] < 64 ? s[0] << s[1] : 0;
		break;
	case VGPU_OP_SHR_U32:
	case VGPU_OP_SHR_U64:
		*result = s[1] < 64 ? s[0] >> s[1] : 0;
		break;
	case VGPU_OP_SHR_S32:
		*result = shift_signed(widen(s[0]), s[1]);
		break;
	case VGPU_OP_SHR_S64:
		*result = shift_signed(s[0], s[1]);
		break;
	case VGPU_OP_SETP_U32:
	case VGPU_OP_SETP_U64:
		*result = compare(insn->mod, s[0] < s[1], s[0] == s[1]);
		break;
	case VGPU_OP_SETP_S32:
		*result = compare(insn->mod, (int32_t)s[0] < (int32_t)s[1], s[0] == s[1]);
		break;
	case VGPU_OP_SETP_S64:
		*result = compare(insn->mod, (int64_t)s[0] < (int64_t)s[1], s[0] == s[1]);
		break;
	case VGPU_OP_PACK:
	case VGPU_OP_ZEXT:
	case VGPU_OP_LO:
		*result = s[0] | s[1] << 32;
		break;
	case VGPU_OP_HI:
		*result = s[0] >> 32;
		break;
	case VGPU_OP_SEXT:
		*result = widen(s[0]);
		break;
	case VGPU_OP_BFE_U32:
	case VGPU_OP_BFE_S32:
	case VGPU_OP_BFI:
		return fold_field(insn, s, result);
	default:
		return false;
	}
	return true;
}

struct ir_value *fold_constants(struct simplifier *s, struct ir_insn *insn)
{
	uint64_t sources[VGPU_MAX_OPERANDS] = {}, result;

	for (uint32_t i = 0; i < insn->nr_srcs; i++) {
		if (!ir_is_constant(insn->src[i]))
			return NULL;
		sources[i] = insn->src[i]->bits;
	}
	return evaluate(insn, sources, &result) ? number(s, result) : NULL;
}
