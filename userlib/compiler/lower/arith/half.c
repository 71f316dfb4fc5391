// SPDX-License-Identifier: MIT
/*
 * Arithmetic on f16 and bf16, alone and in pairs. Sums and products are all a fused multiply-add
 * of pairs; the rest goes through f32, which holds either type exactly.
 */
#include "arith.h"

/* The NaN with which a tensor copy fills what is out of bounds. */
#define HALF_OUT_OF_BOUNDS 0x7ff7u

struct ir_value *emit_from_half(struct lower *l, enum ptx_type type, struct ir_value *value,
				unsigned int index, unsigned int mod)
{
	if (!is_bfloat(type))
		return EMIT_MOD(l, CVT_F32_F16, mod,
				index ? emit_field(l, value, 16, 16, false) : value);
	value = index ? EMIT(l, AND_B32, value, constant(l, 0xffff0000)) :
			EMIT(l, SHL_B32, value, constant(l, 16));
	return mod ? EMIT_MOD(l, MUL_F32, mod, value, constant(l, F32_ONE)) : value;
}

struct ir_value *emit_to_half(struct lower *l, enum ptx_type type, struct ir_value *value,
			      unsigned int mod)
{
	return emit(l, is_bfloat(type) ? VGPU_OP_CVT_BF16_F32 : VGPU_OP_CVT_F16_F32, mod, 0,
		    VALUES(value));
}

struct ir_value *emit_finite_half(struct lower *l, enum ptx_type type, struct ir_value *value)
{
	uint32_t largest = is_bfloat(type) ? 0x7f7f0000 : 0x477fe000;
	struct ir_value *within = EMIT(l, MIN_F32, value, constant(l, largest));

	within = EMIT(l, MAX_F32, within, constant(l, F32_SIGN | largest));
	return EMIT(l, SEL_B32, value, within, emit_is_nan(l, PTX_F32, value));
}

static struct ir_value *emit_half_fma(struct lower *l, enum ptx_type type, unsigned int mod,
				      struct ir_value *a, struct ir_value *b, struct ir_value *c)
{
	return emit(l, is_bfloat(type) ? VGPU_OP_FMA_BF16X2 : VGPU_OP_FMA_F16X2, mod, 0,
		    VALUES(a, b, c));
}

struct ir_value *emit_half_add(struct lower *l, enum ptx_type type, struct ir_value *a,
			       struct ir_value *b)
{
	return emit_half_fma(l, type, 0, a, constant(l, PAIR(half_one(type))), b);
}

static unsigned int take_modifiers(struct lower *l, enum ptx_type type)
{
	take_flag(l, "rn");
	return is_bfloat(type) ? 0 : take_ftz(l) | take_sat(l);
}

/* The rule's argument is the sign of the second term. */
static void lower_add(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_HALF);
	struct ir_value *a = get_raw(l, 1, type), *b = get_raw(l, 2, type);
	struct ir_value *factor = constant(l, PAIR(half_one(type) | rule_arg(l)));

	set_dst(l, 0, type, emit_half_fma(l, type, take_modifiers(l, type), b, factor, a));
}

static void lower_mul(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_HALF);
	struct ir_value *a = get_raw(l, 1, type), *b = get_raw(l, 2, type);

	set_dst(l, 0, type,
		emit_half_fma(l, type, take_modifiers(l, type), a, b,
			      constant(l, PAIR(HALF_SIGN))));
}

static struct ir_value *emit_halves(struct lower *l, enum ptx_type type, struct ir_value *values[2])
{
	struct ir_value *value = emit_to_half(l, type, values[0], 0);

	if (nr_halves(type) == 1)
		return value;
	return emit_pair(l, value, emit_to_half(l, type, values[1], 0));
}

struct ir_value *emit_half_relu(struct lower *l, enum ptx_type type, struct ir_value *value)
{
	struct ir_value *values[2] = {};

	for (unsigned int i = 0; i < nr_halves(type); i++)
		values[i] = emit_relu(l, emit_from_half(l, type, value, i, 0));
	return emit_halves(l, type, values);
}

/* Clears each half of @value for which @factor is out of bounds. */
static struct ir_value *emit_in_bounds(struct lower *l, enum ptx_type type, struct ir_value *value,
				       struct ir_value *factor)
{
	for (unsigned int i = 0; i < nr_halves(type); i++) {
		struct ir_value *size = emit_field(l, factor, 16 * i, 15, false);

		value = EMIT(l, SEL_B32, emit_word(l, INT_AND, value, i ? 0xffff : 0xffff0000),
			     value,
			     emit_compare(l, PTX_U32, VGPU_CMP_EQ, size,
					  constant(l, HALF_OUT_OF_BOUNDS)));
	}
	return value;
}

static void lower_fma(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_HALF);
	struct ir_value *a = get_raw(l, 1, type), *b = get_raw(l, 2, type);
	struct ir_value *sum = emit_half_fma(l, type, take_modifiers(l, type), a, b,
					     get_raw(l, 3, type));

	if (take_flag(l, "oob"))
		sum = emit_in_bounds(l, type, emit_in_bounds(l, type, sum, a), b);
	set_dst(l, 0, type, take_flag(l, "relu") ? emit_half_relu(l, type, sum) : sum);
}

static void lower_unary(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_HALF);
	unsigned int ftz = take_ftz(l);
	struct ir_value *a = get_raw(l, 1, type), *values[2] = {};

	for (unsigned int i = 0; i < nr_halves(type); i++)
		values[i] = emit(l, rule_arg(l), ftz, 0,
				 VALUES(emit_from_half(l, type, a, i, ftz)));
	set_dst(l, 0, type, emit_halves(l, type, values));
}

/* Widening f16 loses the sign of a NaN, which .xorsign needs. */
static struct ir_value *emit_signed_half(struct lower *l, enum ptx_type type,
					 const struct extremum *how, struct ir_value *value,
					 unsigned int index)
{
	struct ir_value *wide = emit_from_half(l, type, value, index, how->mod);

	if (!how->xorsign_abs)
		return wide;
	return EMIT_TABLE(l, LOP3, TABLE_A | (TABLE_B & TABLE_C), wide,
			  emit_int_const(l, INT_SHL, PTX_U32, value, index ? 0 : 16),
			  constant(l, F32_SIGN));
}

static struct ir_value *emit_extrema(struct lower *l, enum ptx_type type,
				     const struct extremum *how, struct ir_value *a,
				     struct ir_value *b)
{
	struct ir_value *values[2] = {};

	for (unsigned int i = 0; i < nr_halves(type); i++)
		values[i] = emit_extremum(l, how, emit_signed_half(l, type, how, a, i),
					  emit_signed_half(l, type, how, b, i));
	return emit_halves(l, type, values);
}

struct ir_value *emit_half_extremum(struct lower *l, enum ptx_type type, enum vgpu_opcode opcode,
				    struct ir_value *a, struct ir_value *b)
{
	return emit_extrema(l, type, &(struct extremum){ opcode }, a, b);
}

static void lower_extremum(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_HALF);
	struct extremum how = take_extremum(l, rule_arg(l));
	struct ir_value *a = get_raw(l, 1, type), *b = get_raw(l, 2, type);

	set_dst(l, 0, type, emit_extrema(l, type, &how, a, b));
}

const struct lower_rule lower_half_rules[] = {
	{ "add", lower_add, TYPES_HALF, 0, NULL },
	{ "sub", lower_add, TYPES_HALF, HALF_SIGN, NULL },
	{ "mul", lower_mul, TYPES_HALF, 0, NULL },
	{ "fma", lower_fma, TYPES_HALF, 0, NULL },
	{ "abs", lower_unary, TYPES_HALF, VGPU_OP_ABS_F32, NULL },
	{ "neg", lower_unary, TYPES_HALF, VGPU_OP_NEG_F32, NULL },
	{ "min", lower_extremum, TYPES_HALF, VGPU_OP_MIN_F32, NULL },
	{ "max", lower_extremum, TYPES_HALF, VGPU_OP_MAX_F32, NULL },
	{},
};
