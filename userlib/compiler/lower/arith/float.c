// SPDX-License-Identifier: MIT
/* Arithmetic on f32 and f64. */
#include "arith.h"

#define F64_ONE 0x3ff0000000000000ull
#define F32_TWO_TO_126 0x7e800000u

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

static void lower_add(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_FLOAT);
	int round = take_rounding(l);
	unsigned int mod = (round < 0 ? IR_CONTRACTIBLE : (unsigned int)round);

	set_dst(l, 0, type,
		emit(l, rule_opcode(l, type), mod | take_ftz_sat_of(l, type), 0,
		     VALUES(get_src(l, 1, type), get_src(l, 2, type))));
}

static void finish_fma(struct lower *l, unsigned int round)
{
	enum ptx_type type = take_type(l, TYPES_FLOAT);

	set_dst(l, 0, type,
		emit(l, rule_opcode(l, type), round | take_ftz_sat_of(l, type), 0,
		     VALUES(get_src(l, 1, type), get_src(l, 2, type), get_src(l, 3, type))));
}

static void lower_fma(struct lower *l)
{
	finish_fma(l, need_rounding(l));
}

/* The PTX of the first GPUs names no rounding mode here. */
static void lower_mad(struct lower *l)
{
	int round = take_rounding(l);

	finish_fma(l, round < 0 ? VGPU_ROUND_NEAREST : round);
}

/* It multiplies by a reciprocal, which is 0 for a divisor above 2^126. */
static struct ir_value *emit_div_approx(struct lower *l, unsigned int ftz, struct ir_value *a,
					struct ir_value *b)
{
	struct ir_value *size, *infinity;

	if (ftz)
		return EMIT_MOD(l, MUL_F32, ftz, a, EMIT_MOD(l, RCP_APPROX, ftz, b));
	size = EMIT(l, AND_B32, b, constant(l, ~F32_SIGN));
	infinity = EMIT(l, MUL_F32, b, constant(l, F32_INFINITY));
	b = EMIT(l, SEL_B32, infinity, b,
		 emit_compare(l, PTX_U32, VGPU_CMP_GT, size, constant(l, F32_TWO_TO_126)));
	return EMIT(l, DIV_F32, a, b);
}

static void lower_div(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_FLOAT);
	unsigned int mod = take_ftz_of(l, type);
	struct ir_value *a = get_src(l, 1, type), *b = get_src(l, 2, type);

	if (!is_wide(type) && take_flag(l, "approx")) {
		set_dst(l, 0, type, emit_div_approx(l, mod, a, b));
		return;
	}
	if (is_wide(type) || !take_flag(l, "full"))
		mod |= need_rounding(l);
	set_dst(l, 0, type, emit(l, rule_opcode(l, type), mod, 0, VALUES(a, b)));
}

/* rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 read and write only the upper word. */
static struct ir_value *emit_upper_reciprocal(struct lower *l, struct ir_value *a, bool of_root)
{
	struct ir_value *value = EMIT(l, AND_B64, a, constant(l, ~0ull << 32)), *upper;

	if (of_root)
		value = EMIT_MOD(l, SQRT_F64, VGPU_FLOAT_FTZ, value);
	value = EMIT_MOD(l, DIV_F64, VGPU_FLOAT_FTZ, constant(l, F64_ONE), value);
	upper = EMIT(l, SEL_B32, constant(l, F32_NAN), EMIT(l, HI, value),
		     emit_is_nan(l, PTX_F64, value));
	return EMIT(l, PACK, constant(l, 0), upper);
}

static void lower_rcp(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_FLOAT);
	struct ir_value *a = get_src(l, 1, type), *value;

	if (!take_flag(l, "approx")) {
		unsigned int mod = need_rounding(l), ftz = take_ftz(l);

		/* PTX allows .ftz on f64 here, and the hardware ignores it. */
		value = emit(l, rule_opcode(l, type), mod | (is_wide(type) ? 0 : ftz), 0,
			     VALUES(constant(l, is_wide(type) ? F64_ONE : F32_ONE), a));
	} else if (is_wide(type)) {
		need_choice(l, "ftz");
		value = emit_upper_reciprocal(l, a, false);
	} else {
		value = EMIT_MOD(l, RCP_APPROX, take_ftz(l), a);
	}
	set_dst(l, 0, type, value);
}

static void lower_rsqrt_f64(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPE(F64));
	struct ir_value *a = get_src(l, 1, type);

	need_choice(l, "approx");
	if (take_ftz(l))
		set_dst(l, 0, type, emit_upper_reciprocal(l, a, true));
	else
		set_dst(l, 0, type, EMIT(l, DIV_F64, constant(l, F64_ONE), EMIT(l, SQRT_F64, a)));
}

static void finish_unary(struct lower *l, enum ptx_type type, unsigned int mod)
{
	set_dst(l, 0, type,
		emit(l, rule_opcode(l, type), mod | take_ftz_of(l, type), 0,
		     VALUES(get_src(l, 1, type))));
}

static void lower_sqrt(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPES_FLOAT);

	finish_unary(l, type, !is_wide(type) && take_flag(l, "approx") ? 0 : need_rounding(l));
}

static void lower_sign(struct lower *l)
{
	finish_unary(l, take_type(l, TYPES_FLOAT), 0);
}

static void lower_approx(struct lower *l)
{
	need_choice(l, "approx");
	finish_unary(l, take_type(l, TYPE(F32)), 0);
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

	if (!is_wide(type))
		how = take_extremum(l, how.opcode);
	set_dst(l, 0, type, emit_extremum(l, &how, get_src(l, 1, type), get_src(l, 2, type)));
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
	{ "mad", lower_mad, TYPES_FLOAT, BOTH(FMA), NULL },
	{ "div", lower_div, TYPES_FLOAT, BOTH(DIV), NULL },
	{ "rcp", lower_rcp, 0, BOTH(DIV), NULL },
	{ "sqrt", lower_sqrt, 0, BOTH(SQRT), NULL },
	{ "abs", lower_sign, TYPES_FLOAT, BOTH(ABS), NULL },
	{ "neg", lower_sign, TYPES_FLOAT, BOTH(NEG), NULL },
	{ "min", lower_extremum, TYPES_FLOAT, BOTH(MIN), "two sources only" },
	{ "max", lower_extremum, TYPES_FLOAT, BOTH(MAX), "two sources only" },
	{ "copysign", lower_copysign, 0, 0, NULL },
	{ "rsqrt", lower_rsqrt_f64, TYPE(F64), 0, NULL },
	{ "rsqrt", lower_approx, TYPE(F32), VGPU_OP_RSQRT_APPROX, NULL },
	{ "sin", lower_approx, 0, VGPU_OP_SIN_APPROX, NULL },
	{ "cos", lower_approx, 0, VGPU_OP_COS_APPROX, NULL },
	{ "lg2", lower_approx, 0, VGPU_OP_LG2_APPROX, NULL },
	{ "ex2", lower_approx, TYPE(F32), VGPU_OP_EX2_APPROX, NULL },
	{ "tanh", lower_approx, TYPE(F32), VGPU_OP_TANH_APPROX, NULL },
	{},
};
