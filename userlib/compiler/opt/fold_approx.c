// SPDX-License-Identifier: MIT
/*
 * NVIDIA's assembler computes an approximate function of a constant itself, and rounds it correctly,
 * which the GPU would not have. A division by a constant is the everyday case.
 */
#include <float.h>
#include <math.h>
#include <string.h>

#include "simplify.h"

static float f32_of(const struct ir_value *value)
{
	uint32_t bits = value->bits;
	float number;

	memcpy(&number, &bits, sizeof(number));
	return number;
}

/* A NaN if the instruction is not to be folded. */
static double evaluate(const struct ir_insn *insn, double x)
{
	int exponent;

	switch (insn->opcode) {
	case VGPU_OP_RCP_APPROX:
		return 1 / x;
	case VGPU_OP_RSQRT_APPROX:
		return 1 / sqrt(x);
	case VGPU_OP_SQRT_APPROX:
		return sqrt(x);
	case VGPU_OP_EX2_APPROX:
		return exp2(x);
	case VGPU_OP_LG2_APPROX:
		return log2(x);
	case VGPU_OP_SIN_APPROX:
		return fpclassify((float)x) == FP_SUBNORMAL ? NAN : sin(x);
	case VGPU_OP_COS_APPROX:
		return cos(x);
	default:
		/* The scaling of a divisor, which is exact. */
		return frexpf(f32_of(insn->src[1]), &exponent) == 0.5f ? x * f32_of(insn->src[1]) :
									 NAN;
	}
}

struct ir_value *fold_approximation(struct simplifier *s, struct ir_insn *insn)
{
	bool is_product = insn->opcode == VGPU_OP_MUL_F32;
	uint32_t bits;
	double exact;
	float x, y;

	if ((!is_product && opcode_info(insn->opcode)->unit != VGPU_UNIT_SFU) ||
	    insn->opcode == VGPU_OP_TANH_APPROX || insn->mod & ~VGPU_FLOAT_FTZ ||
	    !ir_is_constant(insn->src[0]) || !ir_is_constant(insn->src[is_product]))
		return NULL;
	x = f32_of(insn->src[0]);
	exact = evaluate(insn, x);
	y = exact;
	/* What is flushed, or rounded to a subnormal, is left to the engine. */
	if (!isfinite(y) || ((insn->mod || is_product) && fabs(exact) < FLT_MIN) ||
	    (insn->mod && (!isnormal(x) || !isnormal(f32_of(insn->src[is_product])))))
		return NULL;
	memcpy(&bits, &y, sizeof(bits));
	return number(s, bits);
}
