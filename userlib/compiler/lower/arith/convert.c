// SPDX-License-Identifier: MIT
/* cvt. The ISA converts between the types of 32 and 64 bits, and between f32 and the halves. */
#include "arith.h"

#define TYPES_ANY_INTEGER (TYPES_INTEGER | TYPE(U8) | TYPE(S8))
#define TYPES_ONE_HALF (TYPE(F16) | TYPE(BF16))
#define TF32_ULP 0x2000u

struct conversion {
	enum ptx_type to;
	enum ptx_type from;
	unsigned int ftz;
	unsigned int sat;
};

/* By float type, then by integer type: u32, s32, u64, s64. */
static const enum vgpu_opcode to_float[2][4] = {
	{ VGPU_OP_CVT_F32_U32, VGPU_OP_CVT_F32_S32, VGPU_OP_CVT_F32_U64, VGPU_OP_CVT_F32_S64 },
	{ VGPU_OP_CVT_F64_U32, VGPU_OP_CVT_F64_S32, VGPU_OP_CVT_F64_U64, VGPU_OP_CVT_F64_S64 },
};

static const enum vgpu_opcode to_integer[2][4] = {
	{ VGPU_OP_CVT_U32_F32, VGPU_OP_CVT_S32_F32, VGPU_OP_CVT_U64_F32, VGPU_OP_CVT_S64_F32 },
	{ VGPU_OP_CVT_U32_F64, VGPU_OP_CVT_S32_F64, VGPU_OP_CVT_U64_F64, VGPU_OP_CVT_S64_F64 },
};

static unsigned int integer_column(enum ptx_type type)
{
	return 2 * is_wide(type) + ptx_type_is_signed(type);
}

static bool is_half(enum ptx_type type)
{
	return ptx_type_in(type, TYPES_HALF);
}

static int take_integer_rounding(struct lower *l)
{
	return take_choice(l, "rni rmi rpi rzi");
}

static struct ir_value *integer_from_integer(struct lower *l, const struct conversion *cvt,
					     struct ir_value *value)
{
	if (cvt->sat)
		value = emit_saturate(l, cvt->from, value, ptx_type_bits(cvt->to),
				      ptx_type_is_signed(cvt->to));
	if (is_wide(cvt->to))
		return emit_widen(l, cvt->from, value);
	return is_wide(cvt->from) ? EMIT(l, LO, value) : value;
}

static struct ir_value *integer_from_float(struct lower *l, const struct conversion *cvt,
					   struct ir_value *source)
{
	bool is_signed = ptx_type_is_signed(cvt->to);
	unsigned int bits = ptx_type_bits(cvt->to);
	unsigned int mod = need_choice(l, "rni rmi rpi rzi");
	struct ir_value *value;

	if (is_half(cvt->from))
		source = emit_from_half(l, cvt->from, source, 0, 0);
	value = emit(l, to_integer[is_wide(cvt->from)][integer_column(cvt->to)], mod | cvt->ftz, 0,
		     VALUES(source));
	if (bits >= 32)
		return value;
	value = emit_saturate(l, is_signed ? PTX_S32 : PTX_U32, value, bits, is_signed);
	if (is_signed || !is_wide(cvt->from))
		return value;
	return EMIT(l, SEL_B32, constant(l, 1u << (bits - 1)), value,
		    emit_is_nan(l, PTX_F64, source));
}

/* Of the f32 on either side of a value, the odd one rounds to a half as the value itself does. */
static struct ir_value *emit_odd_f32(struct lower *l, enum vgpu_opcode opcode,
				     struct ir_value *value)
{
	struct ir_value *below = emit(l, opcode, VGPU_ROUND_DOWN, 0, VALUES(value));
	struct ir_value *above = emit(l, opcode, VGPU_ROUND_UP, 0, VALUES(value));
	struct ir_value *odd = EMIT(l, AND_B32, below, constant(l, 1));

	return EMIT(l, SEL_B32, above, below,
		    emit_compare(l, PTX_U32, VGPU_CMP_EQ, odd, constant(l, 0)));
}

static struct ir_value *float_from_integer(struct lower *l, const struct conversion *cvt,
					   struct ir_value *value)
{
	enum vgpu_opcode opcode = to_float[is_wide(cvt->to)][integer_column(cvt->from)];
	unsigned int mod = need_rounding(l) | cvt->sat;

	if (!is_half(cvt->to))
		return emit(l, opcode, mod, 0, VALUES(value));
	/* What f32 does not hold exactly is far beyond f16. */
	value = is_bfloat(cvt->to) ? emit_odd_f32(l, opcode, value) :
				     emit(l, opcode, 0, 0, VALUES(value));
	return emit_to_half(l, cvt->to, value, mod);
}

static struct ir_value *half_from_f32(struct lower *l, const struct conversion *cvt,
				      unsigned int round, bool relu, bool finite,
				      struct ir_value *value)
{
	if (finite)
		value = emit_finite_half(l, cvt->to, value);
	return emit_to_half(l, cvt->to, relu ? emit_relu(l, value) : value, round | cvt->sat);
}

/* The hardware ignores .ftz here. A pair takes its upper half first. */
static struct ir_value *halves_from_f32(struct lower *l, const struct conversion *cvt,
					struct ir_value *value)
{
	unsigned int round = need_rounding(l);
	bool relu = take_flag(l, "relu"), finite = take_flag(l, "satfinite");

	value = half_from_f32(l, cvt, round, relu, finite, value);
	if (nr_halves(cvt->to) == 1)
		return value;
	return emit_pair(l, half_from_f32(l, cvt, round, relu, finite, get_src(l, 2, PTX_F32)),
			 value);
}

/* Conversions to and from f64 keep the sign of a NaN, and the top of its payload. */
static struct ir_value *half_from_f64(struct lower *l, const struct conversion *cvt,
				      struct ir_value *source)
{
	struct ir_value *single = emit_odd_f32(l, VGPU_OP_CVT_F32_F64, source);
	struct ir_value *value = emit_to_half(l, cvt->to, single, need_rounding(l) | cvt->sat);
	struct ir_value *nan = emit_field(l, single, 16, 16, false);

	if (cvt->sat)
		return value;
	if (!is_bfloat(cvt->to))
		nan = EMIT(l, BFI, emit_field(l, single, 13, 10, false), nan, constant(l, 0),
			   constant(l, 10));
	return EMIT(l, SEL_B32, nan, value, emit_is_nan(l, PTX_F64, source));
}

static struct ir_value *f64_from_half(struct lower *l, const struct conversion *cvt,
				      struct ir_value *source)
{
	struct ir_value *value = emit_from_half(l, cvt->from, source, 0, 0);

	if (!is_bfloat(cvt->from)) {
		struct ir_value *nan = EMIT(l, SHL_B32, emit_field(l, source, 0, 16, true),
					    constant(l, 13));

		nan = EMIT(l, OR_B32, nan, constant(l, F32_INFINITY));
		value = EMIT(l, SEL_B32, nan, value, emit_is_nan(l, PTX_F32, value));
	}
	return EMIT_MOD(l, CVT_F64_F32, cvt->sat, value);
}

static struct ir_value *half_from_half(struct lower *l, const struct conversion *cvt,
				       struct ir_value *value)
{
	int round = cvt->to == cvt->from ? take_integer_rounding(l) : take_rounding(l);
	unsigned int mod = cvt->sat;

	value = emit_from_half(l, cvt->from, value, 0, 0);
	if (round >= 0 && cvt->to == cvt->from)
		value = EMIT_MOD(l, ROUND_F32, round, value);
	else if (round >= 0)
		mod |= round;
	return emit_to_half(l, cvt->to, value, mod);
}

static struct ir_value *same_float(struct lower *l, const struct conversion *cvt,
				   struct ir_value *value)
{
	int round = take_integer_rounding(l);
	unsigned int mod = cvt->ftz | cvt->sat;
	bool wide = is_wide(cvt->to);

	if (round >= 0)
		return emit(l, wide ? VGPU_OP_ROUND_F64 : VGPU_OP_ROUND_F32, mod | round, 0,
			    VALUES(value));
	if (!mod)
		return value;
	return emit(l, wide ? VGPU_OP_SUB_F64 : VGPU_OP_SUB_F32, mod, 0,
		    VALUES(value, constant(l, 0)));
}

static struct ir_value *float_from_float(struct lower *l, const struct conversion *cvt,
					 struct ir_value *value)
{
	if (is_half(cvt->to) && is_half(cvt->from))
		return half_from_half(l, cvt, value);
	if (is_half(cvt->to))
		return is_wide(cvt->from) ? half_from_f64(l, cvt, value) :
					    halves_from_f32(l, cvt, value);
	/* Widening is exact, but PTX lets a bf16 name a rounding mode for it. */
	if (is_bfloat(cvt->from))
		take_rounding(l);
	if (is_half(cvt->from) && is_wide(cvt->to))
		return f64_from_half(l, cvt, value);
	if (is_half(cvt->from))
		return emit_from_half(l, cvt->from, value, 0,
				      cvt->sat | (is_bfloat(cvt->from) ? cvt->ftz : 0));
	if (cvt->to == cvt->from)
		return same_float(l, cvt, value);
	if (!is_wide(cvt->to))
		return EMIT_MOD(l, CVT_F32_F64, need_rounding(l) | cvt->ftz | cvt->sat, value);
	/* The hardware flushes with an f32 operation, which also loses a NaN's payload. */
	if (cvt->ftz)
		value = EMIT_MOD(l, SUB_F32, cvt->ftz, value, constant(l, 0));
	return EMIT_MOD(l, CVT_F64_F32, cvt->sat, value);
}

/* .rna is integer arithmetic in the hardware, and treats a NaN like an infinity. */
static void lower_cvt_tf32(struct lower *l)
{
	enum {
		AWAY,
		NEAREST,
		ZERO
	} round = need_choice(l, "rna rn rz");
	struct ir_value *source, *value, *infinity = constant(l, F32_INFINITY), *finite;

	take_type(l, TYPE(TF32));
	source = get_src(l, 1, take_type(l, TYPE(F32)));
	if (round != AWAY && take_flag(l, "relu"))
		source = emit_relu(l, source);
	value = constant(l, round == ZERO ? 0 : TF32_ULP / 2 - (round == NEAREST));
	if (round == NEAREST)
		value = EMIT(l, ADD_B32, value, emit_field(l, source, 13, 1, false));
	finite = emit_compare(l, PTX_F32, VGPU_CMP_LT, EMIT(l, ABS_F32, source), infinity);
	value = EMIT(l, SEL_B32, EMIT(l, ADD_B32, source, value), source, finite);
	value = EMIT(l, AND_B32, value, constant(l, -TF32_ULP));
	if (take_flag(l, "satfinite")) {
		finite = emit_compare(l, PTX_F32, VGPU_CMP_LT, EMIT(l, ABS_F32, value), infinity);
		value = EMIT(l, SEL_B32, value, EMIT(l, SUB_B32, value, constant(l, TF32_ULP)),
			     finite);
	}
	if (round != AWAY)
		value = EMIT(l, SEL_B32, constant(l, F32_NAN & -TF32_ULP), value,
			     emit_is_nan(l, PTX_F32, source));
	set_dst(l, 0, PTX_B32, value);
}

/* Shifts two saturated integers into the third source, or into nothing if they fill the result. */
static void lower_cvt_pack(struct lower *l)
{
	int tiny = take_choice(l, "u2 s2 u4 s4");
	unsigned int bits = 2 << tiny / 2;
	bool is_signed = tiny & 1;
	struct ir_value *value;

	need_choice(l, "sat");
	if (tiny < 0) {
		enum ptx_type type = take_type(l, TYPE(U8) | TYPE(S8) | TYPE(U16) | TYPE(S16));

		bits = ptx_type_bits(type);
		is_signed = ptx_type_is_signed(type);
	}
	take_type(l, TYPE(S32));
	value = bits == 16 ? constant(l, 0) : get_src(l, 3, take_type(l, TYPE(B32)));
	for (unsigned int i = 1; i <= 2; i++) {
		struct ir_value *field = emit_saturate(l, PTX_S32, get_src(l, i, PTX_S32), bits,
						       is_signed);

		value = EMIT(l, BFI, field, EMIT(l, SHL_B32, value, constant(l, bits)),
			     constant(l, 0), constant(l, bits));
	}
	set_dst(l, 0, PTX_B32, value);
}

static void lower_cvt(struct lower *l)
{
	uint32_t scalars = TYPES_ANY_INTEGER | TYPES_FLOAT | TYPES_ONE_HALF;
	struct conversion cvt = {};
	struct ir_value *value;
	bool from_integer;

	if (take_flag(l, "pack")) {
		lower_cvt_pack(l);
		return;
	}
	if (lower_narrow_cvt(l))
		return;
	cvt.to = take_type(l, scalars | TYPES_HALF);
	cvt.from = take_type(l, ptx_type_in(cvt.to, scalars) ? scalars : TYPE(F32));
	cvt.ftz = cvt.to == PTX_F32 || cvt.from == PTX_F32 ? take_ftz(l) : 0;
	cvt.sat = take_sat(l);
	from_integer = ptx_type_in(cvt.from, TYPES_ANY_INTEGER);
	value = from_integer ? get_src(l, 1, cvt.from) : get_raw(l, 1, cvt.from);
	if (ptx_type_in(cvt.to, TYPES_ANY_INTEGER))
		value = (from_integer ? integer_from_integer : integer_from_float)(l, &cvt, value);
	else
		value = (from_integer ? float_from_integer : float_from_float)(l, &cvt, value);
	set_dst(l, 0, cvt.to, value);
}

const struct lower_rule lower_convert_rules[] = {
	{ "cvt", lower_cvt_tf32, TYPE(TF32), 0, NULL },
	{ "cvt", lower_cvt, 0, 0, "no .s2f6x2" },
	{},
};
