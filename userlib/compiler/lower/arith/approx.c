// SPDX-License-Identifier: MIT
/*
 * The approximate instructions. The ISA has the functions of one f32, and the rest is made of them
 * in the steps that NVIDIA's assembler takes, so that the bits are a GPU's.
 */
#include "arith.h"

#define F32_TWO_TO(power) ((uint32_t)(127 + (power)) << 23)
#define F64_TWO_TO(power) ((uint64_t)(1023 + (power)) << 52)

/* The upper word of an f64 is like an f32 with three more bits of exponent. */
#define UPPER_SHIFT 3
#define UPPER_NORMAL 0x00100000u
#define UPPER_INFINITY 0x7ff00000u

static struct ir_value *is_above(struct lower *l, struct ir_value *bits, uint32_t limit)
{
	return emit_compare(l, PTX_U32, VGPU_CMP_GT, bits, constant(l, limit));
}

static struct ir_value *is_below(struct lower *l, struct ir_value *bits, uint32_t limit)
{
	return emit_compare(l, PTX_U32, VGPU_CMP_LT, bits, constant(l, limit));
}

/*
 * A product with the reciprocal, which may fuse with a sum. Both sources are first scaled where the
 * divisor would be flushed, and with .full also where its reciprocal would.
 */
static void lower_div(struct lower *l, bool is_full)
{
	enum ptx_type type = take_type(l, TYPE(F32));
	struct ir_value *a = get_src(l, 1, type), *b = get_src(l, 2, type);
	struct ir_value *size = emit_word(l, INT_AND, b, ~F32_SIGN), *scale = constant(l, F32_ONE);
	unsigned int ftz = take_ftz(l);

	if (is_full)
		scale = EMIT(l, SEL_B32, constant(l, F32_TWO_TO(-2)), scale,
			     is_above(l, size, F32_TWO_TO(126)));
	if (!ftz)
		scale = EMIT(l, SEL_B32, constant(l, F32_TWO_TO(24)), scale,
			     is_below(l, size, F32_NORMAL));
	if (is_full || !ftz) {
		a = EMIT_MOD(l, MUL_F32, ftz, a, scale);
		b = EMIT_MOD(l, MUL_F32, ftz, b, scale);
	}
	set_dst(l, 0, type,
		EMIT_MOD(l, MUL_F32, ftz | IR_CONTRACTIBLE, a,
			 EMIT_MOD(l, RCP_APPROX, VGPU_FLOAT_FTZ, b)));
}

/* @opcode of the bits of an upper word that @mask has, which go from 1 up, as an upper word. */
static struct ir_value *emit_upper(struct lower *l, enum vgpu_opcode opcode, struct ir_value *upper,
				   uint32_t mask)
{
	struct ir_value *bits = emit_word(l, INT_SHL, emit_word(l, INT_AND, upper, mask),
					  UPPER_SHIFT);

	bits = emit(l, opcode, IR_NEVER_FOLDED, 0, VALUES(emit_word(l, INT_ADD, bits, F32_ONE)));
	return emit_word(l, INT_ADD, emit_word(l, INT_SHR, bits, UPPER_SHIFT),
			 (1023 - 127) * UPPER_NORMAL);
}

/* Both functions give an infinity for a zero or a subnormal, and leave the lower word zero. */
static struct ir_value *finish_upper(struct lower *l, struct ir_value *upper,
				     struct ir_value *value)
{
	struct ir_value *infinity = EMIT_TABLE(l, LOP3, (TABLE_A & TABLE_B) | TABLE_C, upper,
					       constant(l, F32_SIGN), constant(l, UPPER_INFINITY));
	struct ir_value *size = emit_word(l, INT_AND, upper, ~F32_SIGN);

	return EMIT(l, PACK, constant(l, 0),
		    EMIT(l, SEL_B32, infinity, value, is_below(l, size, UPPER_NORMAL)));
}

static struct ir_value *emit_upper_rcp(struct lower *l, struct ir_value *a)
{
	struct ir_value *upper = EMIT(l, HI, a), *size = emit_word(l, INT_AND, upper, ~F32_SIGN);
	struct ir_value *exponent = emit_word(l, INT_SUB,
					      emit_word(l, INT_AND, upper, -UPPER_NORMAL),
					      1023 * UPPER_NORMAL);
	struct ir_value *value = EMIT(l, SUB_B32,
				      emit_upper(l, VGPU_OP_RCP_APPROX, upper, UPPER_NORMAL - 1),
				      exponent);

	value = EMIT(l, SEL_B32, emit_word(l, INT_AND, upper, F32_SIGN), value,
		     is_above(l, size, F64_TWO_TO(1022) >> 32));
	value = EMIT(l, SEL_B32, constant(l, F32_NAN), value, is_above(l, size, UPPER_INFINITY));
	return finish_upper(l, upper, value);
}

static struct ir_value *emit_upper_rsqrt(struct lower *l, struct ir_value *a)
{
	struct ir_value *upper = EMIT(l, HI, a);
	struct ir_value *unbiased = emit_word(l, INT_SUB, upper, 1023 * UPPER_NORMAL);
	struct ir_value *half_exponent =
		emit_word(l, INT_AND, EMIT(l, SHR_S32, unbiased, constant(l, 1)), -UPPER_NORMAL);
	struct ir_value *value =
		EMIT(l, SUB_B32,
		     emit_upper(l, VGPU_OP_RSQRT_APPROX, unbiased, 2 * UPPER_NORMAL - 1),
		     half_exponent);

	value = EMIT(l, SEL_B32, value, constant(l, 0), is_below(l, upper, UPPER_INFINITY));
	value = EMIT(l, SEL_B32, constant(l, F32_NAN), value, is_above(l, upper, UPPER_INFINITY));
	return finish_upper(l, upper, value);
}

static struct ir_value *f64_constant(struct lower *l, double value)
{
	return constant(l, (union {
				   double value;
				   uint64_t bits;
			   }){ value }
				   .bits);
}

/* One step of a series refines the upper word. Where that fails, it was 0, infinite or a NaN. */
static struct ir_value *emit_rsqrt_f64(struct lower *l, struct ir_value *a)
{
	struct ir_value *is_tiny = is_below(l, EMIT(l, HI, a), UPPER_NORMAL);
	struct ir_value *x = EMIT(l, SEL_B64, EMIT(l, MUL_F64, a, constant(l, F64_TWO_TO(54))), a,
				  is_tiny);
	struct ir_value *guess = emit_upper_rsqrt(l, x);
	struct ir_value *error = EMIT(l, FMA_F64, x,
				      EMIT(l, NEG_F64, EMIT(l, MUL_F64, guess, guess)),
				      f64_constant(l, 1));
	struct ir_value *series = EMIT(l, FMA_F64, error, f64_constant(l, 0.375),
				       f64_constant(l, 0.5));
	struct ir_value *value = EMIT(l, FMA_F64, series, EMIT(l, MUL_F64, guess, error), guess);

	value = EMIT(l, SEL_B64, EMIT(l, MUL_F64, value, constant(l, F64_TWO_TO(27))), value,
		     is_tiny);
	value = EMIT(l, SEL_B64, guess, value, emit_is_nan(l, PTX_F64, value));
	/* For a negative number or a NaN, this product is the NaN that a GPU gives. */
	return EMIT(l, SEL_B64,
		    EMIT(l, MUL_F64, EMIT(l, MUL_F64, a, constant(l, 0)),
			 constant(l, (uint64_t)UPPER_INFINITY << 32)),
		    value, emit_compare(l, PTX_F64, VGPU_CMP_LT | VGPU_CMP_NAN, a, constant(l, 0)));
}

static struct ir_value *emit_f64(struct lower *l, enum vgpu_opcode opcode, unsigned int ftz,
				 struct ir_value *a)
{
	if (opcode == VGPU_OP_RSQRT_APPROX)
		return ftz ? emit_upper_rsqrt(l, a) : emit_rsqrt_f64(l, a);
	if (!ftz)
		refuse(l, "only these forms are supported: ftz");
	return emit_upper_rcp(l, a);
}

/* The result in f32 is cut to the size of a half, except that it overflows. */
static struct ir_value *emit_half(struct lower *l, enum vgpu_opcode opcode, unsigned int ftz,
				  enum ptx_type type, struct ir_value *a, unsigned int index)
{
	struct ir_value *wide = emit(l, opcode, ftz | IR_NEVER_FOLDED, 0,
				     VALUES(emit_from_half(l, type, a, index, 0)));
	struct ir_value *value = emit_to_half(l, type, wide, VGPU_ROUND_ZERO);

	if (is_bfloat(type) || opcode != VGPU_OP_EX2_APPROX)
		return value;
	return EMIT(l, SEL_B32, constant(l, F16_INFINITY), value,
		    emit_compare(l, PTX_F32, VGPU_CMP_GT | VGPU_CMP_EQ, wide,
				 constant(l, F32_TWO_TO(16))));
}

static void finish_function(struct lower *l, enum vgpu_opcode opcode)
{
	bool has_f64 = opcode == VGPU_OP_RCP_APPROX || opcode == VGPU_OP_RSQRT_APPROX;
	bool has_halves = opcode == VGPU_OP_EX2_APPROX || opcode == VGPU_OP_TANH_APPROX;
	enum ptx_type type = take_type(l, TYPE(F32) | (has_f64 ? TYPE(F64) : 0) |
						  (has_halves ? TYPES_HALF : 0));
	struct ir_value *a = get_raw(l, 1, type), *value;
	unsigned int ftz = take_ftz(l);

	if (type == PTX_F32)
		value = emit(l, opcode, ftz, 0, VALUES(a));
	else if (type == PTX_F64)
		value = emit_f64(l, opcode, ftz, a);
	else
		value = emit_half(l, opcode, ftz, type, a, 0);
	if (type == PTX_F16X2 || type == PTX_BF16X2)
		value = emit_pair(l, value, emit_half(l, opcode, ftz, type, a, 1));
	set_dst(l, 0, type, value);
}

bool lower_if_approximate(struct lower *l, enum vgpu_opcode opcode)
{
	int form = take_choice(l, opcode == VGPU_OP_DIV_F32 ? "approx full" : "approx");

	if (form >= 0 && opcode == VGPU_OP_DIV_F32)
		lower_div(l, form);
	else if (form >= 0)
		finish_function(l, opcode);
	return form >= 0;
}

static void lower_approx(struct lower *l)
{
	need_choice(l, "approx");
	finish_function(l, rule_arg(l));
}

const struct lower_rule lower_approx_rules[] = {
	{ "rsqrt", lower_approx, 0, VGPU_OP_RSQRT_APPROX, NULL },
	{ "sin", lower_approx, 0, VGPU_OP_SIN_APPROX, NULL },
	{ "cos", lower_approx, 0, VGPU_OP_COS_APPROX, NULL },
	{ "lg2", lower_approx, 0, VGPU_OP_LG2_APPROX, NULL },
	{ "ex2", lower_approx, 0, VGPU_OP_EX2_APPROX, NULL },
	{ "tanh", lower_approx, 0, VGPU_OP_TANH_APPROX, NULL },
	{},
};
