// SPDX-License-Identifier: MIT
/* The constant pool of the image. Once it is nearly full, new constants are made from parts. */
#include "codegen.h"

#define FIELD_BITS 11
#define FIELD_MASK ((1u << FIELD_BITS) - 1)
/* Leaves room for every value of the three fields of a word, and for the sizes of frames. */
#define NEARLY_FULL (VGPU_MAX_CONSTANTS - (3 << FIELD_BITS))

uint32_t constant_index(struct compilation *c, uint64_t bits)
{
	void **slot = map_slot(&c->arena, &c->constant_indices, bits);

	if (!*slot) {
		if (c->constants.count == VGPU_MAX_CONSTANTS)
			function_fail(c, VGPU_PTX_LIMIT, c->units.at[0]->function,
				      "the kernel has over %u constants", VGPU_MAX_CONSTANTS);
		*slot = arena_copy(&c->arena, &c->constants.count, sizeof(uint32_t));
		PUSH(&c->arena, c->constants, bits);
	}
	return *(uint32_t *)*slot;
}

static struct ir_value *build_word(const struct ir_cursor *at, uint32_t bits)
{
	struct ir_value *fields[3];

	for (int i = 0; i < 3; i++)
		fields[i] = ir_constant(at->function, bits & FIELD_MASK << FIELD_BITS * i);
	return ir_emit(at, VGPU_OP_LOP3, 0, TABLE_A | TABLE_B | TABLE_C, fields, 3)->dst[0];
}

static void pool_source(struct compilation *c, struct ir_function *function, struct ir_insn *insn,
			uint32_t index)
{
	struct ir_cursor at = ir_before(function, insn);
	uint64_t bits = insn->src[index]->bits;
	struct ir_value *low;

	/* A predicate, which could not be built, is such a field. */
	if (c->constants.count < NEARLY_FULL || bits <= FIELD_MASK) {
		constant_index(c, bits);
	} else if (!*map_slot(&c->arena, &c->constant_indices, bits)) {
		low = build_word(&at, bits);
		if (ir_source_file(insn, index) == IR_D)
			low = IR_EMIT(&at, PACK, low, build_word(&at, bits >> 32));
		insn->src[index] = low;
	}
}

void pool_constants(struct compilation *c, struct unit *unit)
{
	for_each_block(block, unit->code)
		for_each_insn(insn, block)
			for (uint32_t i = 0; i < insn->nr_srcs; i++)
				if (ir_is_constant(insn->src[i]))
					pool_source(c, unit->code, insn, i);
}
