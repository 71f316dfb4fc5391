// SPDX-License-Identifier: MIT
/*
 * Gives a generic access the space that its address comes from: a pointer plus an index stays in
 * its object. The address in that space is the low half of the generic one.
 *
 * Only what is made from narrower values counts as an index. Any other 64 bits may be a pointer or
 * the distance between two, so that a sum with them may lie anywhere and a difference be no pointer.
 */
#include "opt.h"

#define MAX_ROUNDS 16
/* An index that is scaled by fewer bits cannot reach from one window to the next. */
#define MAX_SCALE_BITS 16

/* An origin is a space with a window, or one of these. */
enum {
	NOT_YET = VGPU_SPACE_GENERIC,
	INDEX = VGPU_SPACE_GLOBAL,
	UNKNOWN = VGPU_SPACE_CONST,
};

static uint8_t origin_of_high_half(uint32_t high)
{
	if (high == VGPU_WINDOW_SHARED >> 32)
		return VGPU_SPACE_SHARED;
	if (high == VGPU_WINDOW_LOCAL >> 32)
		return VGPU_SPACE_LOCAL;
	if (high == VGPU_WINDOW_PARAM >> 32)
		return VGPU_SPACE_PARAM;
	/* A number this large may take an address out of its window. */
	return (high + (1u << 15)) >> 16 ? UNKNOWN : INDEX;
}

static uint8_t origin_of(const uint8_t *origins, const struct ir_value *value)
{
	return ir_is_constant(value) ? origin_of_high_half(value->bits >> 32) : origins[value->id];
}

static uint8_t either(const uint8_t *origins, struct ir_value *const *values, uint32_t count)
{
	uint8_t all = NOT_YET;

	for (uint32_t i = 0; i < count; i++) {
		uint8_t origin = origin_of(origins, values[i]);

		if (origin != NOT_YET)
			all = all == NOT_YET || all == origin ? origin : UNKNOWN;
	}
	return all;
}

static uint8_t origin_if_scaled(const uint8_t *origins, const struct ir_insn *insn, uint64_t limit)
{
	bool is_small = ir_is_constant(insn->src[1]) && insn->src[1]->bits < limit;

	return is_small && origin_of(origins, insn->src[0]) == INDEX ? INDEX : UNKNOWN;
}

static uint8_t origin_of_result(const uint8_t *origins, const struct ir_insn *insn)
{
	uint8_t a, b;

	switch (insn->opcode) {
	case IR_PHI:
		return either(origins, insn->src, insn->nr_srcs);
	case VGPU_OP_SEL_B64:
		return either(origins, insn->src, 2);
	case VGPU_OP_PACK:
		return ir_is_constant(insn->src[1]) ? origin_of_high_half(insn->src[1]->bits) :
						      UNKNOWN;
	case VGPU_OP_MADW_S32:
	case VGPU_OP_MADW_U32:
		return origin_of(origins, insn->src[2]);
	case VGPU_OP_ADD_B64:
	case VGPU_OP_SUB_B64:
		a = origin_of(origins, insn->src[0]);
		b = origin_of(origins, insn->src[1]);
		if (b == INDEX)
			return a;
		return a == INDEX && insn->opcode == VGPU_OP_ADD_B64 ? b : UNKNOWN;
	case VGPU_OP_SEXT:
	case VGPU_OP_ZEXT:
		return INDEX;
	case VGPU_OP_SHL_B64:
		return origin_if_scaled(origins, insn, MAX_SCALE_BITS);
	case VGPU_OP_MUL_B64:
		return origin_if_scaled(origins, insn, 1u << MAX_SCALE_BITS);
	default:
		return UNKNOWN;
	}
}

static bool propagate(struct ir_function *function, uint8_t *origins)
{
	bool changed = false;

	for_each_block(block, function) {
		for_each_insn(insn, block) {
			for (uint32_t i = 0; i < insn->nr_dsts && insn->dst[i]->file == IR_D; i++) {
				uint8_t origin = origin_of_result(origins, insn);

				changed |= origins[insn->dst[i]->id] != origin;
				origins[insn->dst[i]->id] = origin;
			}
		}
	}
	return changed;
}

/* An access that its space does not allow stays generic, and faults if it runs. */
static bool allows(const struct ir_function *function, uint8_t space, const struct ir_insn *insn)
{
	if (space == VGPU_SPACE_PARAM)
		return ir_is_load(insn);
	if (space == VGPU_SPACE_LOCAL)
		return ir_is_load(insn) || ir_is_store(insn);
	return space == VGPU_SPACE_SHARED && !function->has_ranked_addresses;
}

void infer_spaces(struct ir_function *function)
{
	uint8_t *origins = NEW_ARRAY(function->scratch, uint8_t, function->nr_values);

	for (int round = 0; propagate(function, origins); round++)
		if (round == MAX_ROUNDS)
			return;
	for_each_block(block, function) {
		for_each_insn(insn, block) {
			struct ir_cursor at = ir_before(function, insn);
			uint8_t space;

			if (!vgpu_access_of(ir_info(insn->opcode)) ||
			    VGPU_MEM_SPACE(insn->mod) != VGPU_SPACE_GENERIC)
				continue;
			space = origin_of(origins, insn->src[0]);
			if (allows(function, space, insn)) {
				insn->src[0] = IR_EMIT(&at, LO, insn->src[0]);
				insn->mod |= space;
				function->is_simple = false;
			}
		}
	}
}
