// SPDX-License-Identifier: MIT
/* Arithmetic on f32 and f64. */
#include "arith.h"

#define F64_ONE 0x3ff0000000000000ull

/* A rule's argument: its opcodes for f32 and for f64. */
#define BOTH(NAME) (VGPU_OP_##NAME##_F32 | VGPU_OP_##NAME##_F64 << 16)

static enum vgpu_opcode rule_opcode(const struct lower *l, enum ptx_type type)
{
	return is_wide(type) ? rule_arg(l) >> 16 : rule_arg(l) & 0xffff;
}

unsigned int take_ftz(struct lower *l)
{
	return take_flag(l, "ftz") ? VGPU_FLOAT_FTZ : 0;
}

unsigned int take_sat(struct lower *l)
{
	return take_flag(l, "sat") ? VGPU_FLOAT_SAT : 0;
}

int take_rounding(struct lower *l)
{
	return take_choice(l, "rn rm rp rz");
}

unsigned int need_rounding(struct lower *l)
{
	return need_choice(l, "rn rm rp rz");
}

static unsigned int take_ftz_of(struct lower *l, enum ptx_type type)
{
	return is_wide(type) ? 0 : take_ftz(l);
}

static unsigned int take_ftz_sat_of(struct lower *l, enum ptx_type type)
{
	return is_wide(type) ? 0 : take_ftz(l) | take_sat(l);
}

struct ir_value *emit_relu(struct lower *l, struct ir_value *value)
{
	return EMIT(l, SEL_B32, value, EMIT(l, MAX_S32, value, constant(l, 0)),
		    emit_is_nan(l, PTX_F32, value));
}

/* For add, sub or mul, which may be fused with another if it names no rounding mode. */
static unsigned int take_optional_rounding(struct lower *l)
{
	int round = take_rounding(l);

	return round < 0 ? IR_CONTRACTIBLE : (unsigned int)round;
}

/* Each of the two f32 in a d by itself. */
static void finish_f32x2(struct lower *l, unsigned int mod, unsigned int nr_sources)
{
	struct ir_value *low[3], *high[3], *first;

	if (!take_flag(l, "f32x2"))
		refuse(l, "its type is missing or not supported");
	mod |= take_ftz(l);
	for (unsigned int i = 0; i < nr_sources; i++) {
		struct ir_value *pair = get_src(l, 1 + i, PTX_B64);

		low[i] = EMIT(l, LO, pair);
		high[i] = EMIT(l, HI, pair);
	}
	first = emit(l, rule_arg(l), mod, 0, low, nr_sources);
	set_dst(l, 0, PTX_B64,
		EMIT(l, PACK, first, emit(l, rule_arg(l), mod, 0, high, nr_sources)));
}

static void lower_add_f32x2(struct lower *l)
{
	finish_f32x2(l, take_optional_rounding(l), 2);
}

static void lower_fma_f32x2(struct lower *l)
{
	finish_f32x2(l, need_rounding(l), 3);
}

/* With a second type, all the sources but the last are halves. */
static void finish_arithmetic(struct lower *l, unsigned int mod, unsigned int nr_sources)
{
	enum ptx_type type = take_type(l, TYPES_FLOAT), half = PTX_NO_TYPE;
	struct ir_value *sources[3];

	if (type == PTX_F32 && peek_type(l)) {
		half = take_type(l, TYPE(F16) | TYPE(BF16));
		mod &= ~IR_CONTRACTIBLE;
	}
	for (unsigned int i = 0; i < nr_sources; i++)
		sources[i] = half && i < nr_sources - 1 ?
				     emit_from_half(l, half, get_raw(l, 1 + i, half), 0, 0) :
				     get_src(l, 1 + i, type);
	set_dst(l, 0, type,
		emit(l, rule_opcode(l, type), mod | take_ftz_sat_of(l, type), 0, sources,
		     nr_sources));
}

static void lower_add(struct lower *l)
{
	finish_arithmetic(l, take_optional_rounding(l), 2);
}

static void lower_fma(struct lower *l)
{
	finish_arithmetic(l, need_rounding(l), 3);
}

/* The PTX of the first GPUs names no rounding mode here. */
static void lower_mad(struct lower *l)
{
	int round = take_rounding(l);

	finish_arithmetic(l, round < 0 ? VGPU_ROUND_NEAREST : round, 3);
}

static void lower_div(struct lower *l)
{
	enum ptx_type type;

	if (lower_if_approximate(l, VGPU_OP_DIV_F32))
		return;
	type = take_type(l, TYPES_FLOAT);
	set_dst(l, 0, type,
		emit(l, rule_opcode(l, type), need_rounding(l) | take_ftz_of(l, type), 0,
		     VALUES(get_src(l, 1, type), get_src(l, 2, type))));
}

static void lower_rcp(struct lower *l)
{
	enum ptx_type type;
	unsigned int ftz;

	if (lower_if_approximate(l, VGPU_OP_RCP_APPROX))
		return;
	type = take_type(l, TYPES_FLOAT);
	/* PTX allows .ftz on f64 here, and the hardware ignores it. */
	ftz = take_ftz(l);
	set_dst(l, 0, type,
		emit(l, rule_opcode(l, type), need_rounding(l) | (is_wide(type) ? 0 : ftz), 0,
		     VALUES(constant(l, is_wide(type) ? F64_ONE : F32_ONE), get_src(l, 1, type))));
}

static void finish_unary(struct lower *l, enum ptx_type type, unsigned int mod)
{
	set_dst(l, 0, type,
		emit(l, rule_opcode(l, type), mod | take_ftz_of(l, type), 0,
		     VALUES(get_src(l, 1, type))));
}

static void lower_sqrt(struct lower *l)
{
	enum ptx_type type;

	if (lower_if_approximate(l, VGPU_OP_SQRT_APPROX))
		return;
	type = take_type(l, TYPES_FLOAT);
	finish_unary(l, type, need_rounding(l));
}

static void lower_sign(struct lower *l)
{
	finish_unary(l, take_type(l, TYPES_FLOAT), 0);
}

struct extremum take_extremum(struct lower *l, enum vgpu_opcode opcode)
{
	struct extremum how = { .opcode = opcode, .mod = take_ftz(l) };

	how.keeps_nan = take_flag(l, "NaN");
	how.xorsign_abs = take_flag(l, "xorsign");
	if (how.xorsign_abs)
		need_choice(l, "abs");
	return how;
}

struct ir_value *emit_extremum(struct lower *l, const struct extremum *how, struct ir_value *a,
			       struct ir_value *b)
{
	struct ir_value *value, *sign;

	if (how->xorsign_abs) {
		sign = EMIT_TABLE(l, LOP3, (TABLE_A ^ TABLE_B) & TABLE_C, a, b,
				  constant(l, F32_SIGN));
		value = emit(l, how->opcode, how->mod, 0,
			     VALUES(EMIT(l, ABS_F32, a), EMIT(l, ABS_F32, b)));
		value = EMIT(l, SEL_B32, value, EMIT(l, OR_B32, value, sign),
			     emit_is_nan(l, PTX_F32, value));
	} else {
		value = emit(l, how->opcode, how->mod, 0, VALUES(a, b));
	}
	if (!how->keeps_nan)
		return value;
	return EMIT(l, SEL_B32, constant(l, F32_NAN), value,
		    emit_compare(l, PTX_F32, VGPU_CMP_NAN, a, b));
}

static void lower_extremum(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_FLOAT);
	struct extremum how = { .opcode = rule_opcode(l, type) };
	struct ir_value *value = NULL;
	bool of_three, of_sizes;

	if (!is_wide(type))
		how = take_extremum(l, how.opcode);
	of_three = !is_wide(type) && !how.xorsign_abs && nr_operands(l) > 3;
	of_sizes = of_three && take_flag(l, "abs");
	for (unsigned int i = 1; i <= 2u + of_three; i++) {
		struct ir_value *source = get_src(l, i, type);

		if (of_sizes)
			source = EMIT(l, ABS_F32, source);
		value = value ? emit_extremum(l, &how, value, source) : source;
	}
	set_dst(l, 0, type, value);
}

static void lower_copysign(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_FLOAT);
	uint64_t sign = 1ull << (ptx_type_bits(type) - 1);
	struct ir_value *from_a = emit_int_const(l, INT_AND, type, get_src(l, 1, type), sign);
	struct ir_value *from_b = emit_int_const(l, INT_AND, type, get_src(l, 2, type), sign - 1);

	set_dst(l, 0, type, emit_int(l, INT_OR, type, from_a, from_b));
}

const struct lower_rule lower_float_rules[] = {
	{ "add", lower_add, TYPES_FLOAT, BOTH(ADD), NULL },
	{ "sub", lower_add, TYPES_FLOAT, BOTH(SUB), NULL },
	{ "mul", lower_add, TYPES_FLOAT, BOTH(MUL), NULL },
	{ "fma", lower_fma, TYPES_FLOAT, BOTH(FMA), NULL },
	{ "add", lower_add_f32x2, TYPE(NO_TYPE), VGPU_OP_ADD_F32, NULL },
	{ "sub", lower_add_f32x2, TYPE(NO_TYPE), VGPU_OP_SUB_F32, NULL },
	{ "mul", lower_add_f32x2, TYPE(NO_TYPE), VGPU_OP_MUL_F32, NULL },
	{ "fma", lower_fma_f32x2, TYPE(NO_TYPE), VGPU_OP_FMA_F32, NULL },
	{ "mad", lower_mad, TYPES_FLOAT, BOTH(FMA), NULL },
	{ "div", lower_div, TYPES_FLOAT, BOTH(DIV), NULL },
	{ "rcp", lower_rcp, 0, BOTH(DIV), NULL },
	{ "sqrt", lower_sqrt, 0, BOTH(SQRT), NULL },
	{ "abs", lower_sign, TYPES_FLOAT, BOTH(ABS), NULL },
	{ "neg", lower_sign, TYPES_FLOAT, BOTH(NEG), NULL },
	{ "min", lower_extremum, TYPES_FLOAT, BOTH(MIN), NULL },
	{ "max", lower_extremum, TYPES_FLOAT, BOTH(MAX), NULL },
	{ "copysign", lower_copysign, 0, 0, NULL },
	{},
};
