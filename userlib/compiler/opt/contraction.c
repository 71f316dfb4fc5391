// SPDX-License-Identifier: MIT
/*
 * Contraction: merges a product into the sum that is its only use. The counts of uses must be
 * exact.
 */
#include "opt.h"

struct float_family {
	unsigned int add, sub, mul, neg, fma;
};

static const struct float_family float_families[] = {
	{ VGPU_OP_ADD_F32, VGPU_OP_SUB_F32, VGPU_OP_MUL_F32, VGPU_OP_NEG_F32, VGPU_OP_FMA_F32 },
	{ VGPU_OP_ADD_F64, VGPU_OP_SUB_F64, VGPU_OP_MUL_F64, VGPU_OP_NEG_F64, VGPU_OP_FMA_F64 },
};

/* A product from another block may be that of fewer iterations, so it stays where it is. */
static struct ir_insn *sole_use_of(const struct ir_insn *sum, uint32_t index, unsigned int opcode)
{
	struct ir_insn *def = ir_def_as(sum->src[index], opcode);

	return def && def->block == sum->block && sum->src[index]->uses == 1 ? def : NULL;
}

static void replace(struct ir_function *function, struct ir_insn *sum, unsigned int opcode,
		    unsigned int mod, struct ir_value *const *sources, size_t nr_sources)
{
	struct ir_cursor at = ir_before(function, sum);

	ir_define(ir_emit(&at, opcode, mod, 0, sources, nr_sources), 0, sum->dst[0]);
	ir_remove(sum);
}

/* As NVIDIA's assembler does: only where neither has a rounding modifier. */
static void contract_float(struct ir_function *function, struct ir_insn *sum,
			   const struct float_family *family)
{
	struct ir_cursor at = ir_before(function, sum);

	for (uint32_t i = 0; i < 2; i++) {
		const struct ir_insn *mul = sole_use_of(sum, i, family->mul);
		struct ir_value *sources[3], **negated = &sources[i ? 0 : 2];

		if (!mul || mul->mod != (sum->mod & ~VGPU_FLOAT_SAT))
			continue;
		sources[0] = mul->src[0];
		sources[1] = mul->src[1];
		sources[2] = sum->src[!i];
		if (sum->opcode == family->sub)
			*negated = ir_emit(&at, family->neg, 0, 0, negated, 1)->dst[0];
		return replace(function, sum, family->fma, sum->mod & ~IR_CONTRACTIBLE, sources, 3);
	}
}

void contract_floats(struct ir_function *function)
{
	for_each_block(block, function)
		for_each_insn(insn, block)
			for (size_t i = 0; i < ARRAY_SIZE(float_families); i++)
				if ((insn->opcode == float_families[i].add ||
				     insn->opcode == float_families[i].sub) &&
				    insn->mod & IR_CONTRACTIBLE)
					contract_float(function, insn, &float_families[i]);
}

static void contract_integer(struct ir_function *function, struct ir_insn *sum)
{
	for (uint32_t i = 0; i < 2; i++) {
		const struct ir_insn *mul = sole_use_of(sum, i, VGPU_OP_MUL_B32);
		const struct ir_insn *shl = sole_use_of(sum, i, VGPU_OP_SHL_B32);

		/* An invariant product costs nothing where it is. */
		if (sum->src[i]->is_invariant && !sum->dst[0]->is_invariant)
			continue;
		if (mul)
			return replace(function, sum, VGPU_OP_MAD_B32, 0,
				       VALUES(mul->src[0], mul->src[1], sum->src[!i]));
		if (shl && ir_is_constant(shl->src[1]) && shl->src[1]->bits < 32)
			return replace(function, sum, VGPU_OP_MAD_B32, 0,
				       VALUES(shl->src[0],
					      ir_constant(function, 1u << shl->src[1]->bits),
					      sum->src[!i]));
	}
}

void contract_integers(struct ir_function *function)
{
	for_each_block(block, function)
		for_each_insn(insn, block)
			if (insn->opcode == VGPU_OP_ADD_B32)
				contract_integer(function, insn);
}
