// SPDX-License-Identifier: MIT
/*
 * cvt to and from floats of 8 bits or fewer, and cvt with stochastic rounding. The bits of a float
 * without its sign are called its code here. Codes count the values up from zero.
 */
#include "arith.h"

#define F32_MANTISSA 23
#define F32_BIAS 127
#define F16_MANTISSA 10
#define F16_BIAS 15
/* Stochastic rounding adds random bits to this many of those that it drops. */
#define RANDOM_BITS 16

struct format {
	unsigned int exponent_bits;
	unsigned int mantissa_bits;
	/* What an element takes of a register. */
	unsigned int width;
	/* The largest finite value, as an f32. */
	uint32_t largest;
	bool has_nan;
};

#define PAIRS "e4m3x2 e5m2x2 e2m3x2 e3m2x2 e2m1x2"
#define QUADS "e4m3x4 e5m2x4 e2m3x4 e3m2x4 e2m1x4"

/* In the order of those names. */
static const struct format formats[] = {
	{ 4, 3, 8, 0x43e00000, true },	{ 5, 2, 8, 0x47600000, true },
	{ 2, 3, 8, 0x40f00000, false }, { 3, 2, 8, 0x41e00000, false },
	{ 2, 1, 4, 0x40c00000, false },
};

static unsigned int bias_of(const struct format *format)
{
	return (1u << (format->exponent_bits - 1)) - 1;
}

static unsigned int code_bits(const struct format *format)
{
	return format->exponent_bits + format->mantissa_bits;
}

/* @size in units of the last place of a float whose exponent field, as an f32's, is @power. */
static struct ir_value *count_nearest(struct lower *l, const struct format *format,
				      struct ir_value *size, struct ir_value *power)
{
	/* The last place of this number is that unit, so a sum with it rounds as wanted. */
	struct ir_value *rounder = emit_word(l, INT_ADD, power,
					     (F32_MANTISSA - format->mantissa_bits)
						     << F32_MANTISSA);

	return EMIT(l, SUB_B32, EMIT(l, ADD_F32, size, rounder), rounder);
}

static struct ir_value *count_randomly(struct lower *l, const struct format *format,
				       struct ir_value *size, struct ir_value *power,
				       struct ir_value *random)
{
	uint32_t inverse = (2 * F32_BIAS + format->mantissa_bits + RANDOM_BITS) << F32_MANTISSA;
	struct ir_value *scaled = EMIT(l, MUL_F32, size,
				       EMIT(l, SUB_B32, constant(l, inverse), power));
	struct ir_value *fixed = EMIT_MOD(l, CVT_U32_F32, VGPU_ROUND_ZERO, scaled);

	return emit_word(l, INT_SHR, EMIT(l, ADD_B32, fixed, random), RANDOM_BITS);
}

/* Of an f32. It rounds to nearest if @random is NULL. A NaN gets the code of the largest value. */
static struct ir_value *emit_code(struct lower *l, const struct format *format,
				  struct ir_value *value, struct ir_value *random)
{
	uint32_t least_normal = (F32_BIAS + 1 - bias_of(format)) << F32_MANTISSA;
	struct ir_value *size = emit_word(l, INT_MIN_OF, emit_word(l, INT_AND, value, ~F32_SIGN),
					  format->largest);
	struct ir_value *power = emit_word(l, INT_MAX_OF, emit_word(l, INT_AND, size, F32_INFINITY),
					   least_normal);
	struct ir_value *binades = emit_word(l, INT_SHR, emit_word(l, INT_SUB, power, least_normal),
					     F32_MANTISSA - format->mantissa_bits);

	return EMIT(l, ADD_B32, binades,
		    random ? count_randomly(l, format, size, power, random) :
			     count_nearest(l, format, size, power));
}

static struct ir_value *emit_element(struct lower *l, const struct format *format, bool relu,
				     struct ir_value *value, struct ir_value *random)
{
	uint32_t sign = 1u << code_bits(format);
	struct ir_value *element;

	if (relu)
		value = emit_relu(l, value);
	element = EMIT_TABLE(l, LOP3, TABLE_A | (TABLE_B & TABLE_C),
			     emit_code(l, format, value, random),
			     emit_word(l, INT_SHR, value, 31 - code_bits(format)),
			     constant(l, sign));
	/* This is the NaN of a format that has one, and else its largest value. */
	return EMIT(l, SEL_B32, constant(l, sign - 1), element, emit_is_nan(l, PTX_F32, value));
}

/* The first element goes to the top. */
static void set_elements(struct lower *l, unsigned int width, struct ir_value *const *elements,
			 unsigned int count)
{
	struct ir_value *packed = elements[0];

	for (unsigned int i = 1; i < count; i++)
		packed = EMIT(l, OR_B32, emit_word(l, INT_SHL, packed, width), elements[i]);
	set_dst(l, 0,
		width * count == 8  ? PTX_B8 :
		width * count == 16 ? PTX_B16 :
				      PTX_B32,
		packed);
}

/* Takes two f32 or one pair of halves, the upper one first. */
static void get_pair(struct lower *l, uint32_t pair_types, struct ir_value *values[2])
{
	enum ptx_type type = take_type(l, TYPE(F32) | pair_types);

	for (unsigned int i = 0; i < 2; i++)
		values[i] = type == PTX_F32 ? get_src(l, 1 + i, type) :
					      emit_from_half(l, type, get_raw(l, 1, type), !i, 0);
}

static void narrow_pair(struct lower *l, const struct format *format)
{
	bool relu = take_flag(l, "relu");
	struct ir_value *values[2];

	need_choice(l, "satfinite");
	get_pair(l, TYPE(F16X2) | TYPE(BF16X2), values);
	for (unsigned int i = 0; i < 2; i++)
		values[i] = emit_element(l, format, relu, values[i], NULL);
	set_elements(l, format->width, values, 2);
}

/* Each two elements share 16 random bits, which the first of them takes in reverse. */
static void narrow_quad(struct lower *l, const struct format *format)
{
	const struct ptx_operand *sources = vector_operand(l, 1, 4);
	struct ir_value *bits = get_src(l, 2, PTX_B32), *elements[4];
	bool relu = take_flag(l, "relu");

	need_choice(l, "rs");
	need_choice(l, "satfinite");
	take_type(l, TYPE(F32));
	if (format->width == 4)
		bits = EMIT(l, PRMT, bits, bits, constant(l, 0x3120));
	for (unsigned int i = 0; i < 4; i++) {
		struct ir_value *random = emit_field(l, i % 2 ? bits : EMIT(l, BREV, bits),
						     i % 2 == i / 2 ? 0 : 16, RANDOM_BITS, false);

		elements[i] = emit_element(l, format, relu, read_operand(l, &sources[i], PTX_F32),
					   random);
	}
	set_elements(l, format->width, elements, 4);
}

/* With its mantissa aligned, a code is an f16 that is too small by a power of two. */
static void widen_pair(struct lower *l, const struct format *format)
{
	uint32_t sign = 1u << code_bits(format);
	struct ir_value *source = get_raw(l, 1, format->width == 4 ? PTX_B8 : PTX_B16);
	struct ir_value *both = emit_pair(l, source, emit_word(l, INT_SHR, source, format->width));
	struct ir_value *codes = emit_word(l, INT_AND, both, PAIR(sign - 1));
	struct ir_value *halves = emit_word(l, INT_SHL, codes,
					    F16_MANTISSA - format->mantissa_bits);
	uint32_t scale = (2 * F16_BIAS - bias_of(format)) << F16_MANTISSA;

	take_type(l, TYPE(F16X2));
	if (format->has_nan) {
		struct ir_value *is_nan =
			emit_word(l, INT_AND, emit_word(l, INT_ADD, codes, PAIR(1)), PAIR(sign));

		halves = EMIT(l, OR_B32, halves, emit_word(l, INT_MUL, is_nan, 0xff));
	}
	halves = EMIT_TABLE(l, LOP3, TABLE_A | (TABLE_B & TABLE_C), halves,
			    emit_word(l, INT_SHL, both, 15 - code_bits(format)),
			    constant(l, PAIR(HALF_SIGN)));
	halves = EMIT(l, FMA_F16X2, halves, constant(l, PAIR(scale)), constant(l, PAIR(HALF_SIGN)));
	set_dst(l, 0, PTX_B32,
		take_flag(l, "relu") ? emit_half_relu(l, PTX_F16X2, halves) : halves);
}

/* A ue8m0 is the exponent field of an f32. Its 0 is 2^-127, and its 255 a NaN. */
static void narrow_scales(struct lower *l, bool rounds_up)
{
	uint32_t largest = take_flag(l, "satfinite") ? 254 : 255;
	struct ir_value *values[2];

	get_pair(l, TYPE(BF16X2), values);
	for (unsigned int i = 0; i < 2; i++) {
		struct ir_value *size = emit_word(l, INT_AND, values[i], ~F32_SIGN), *code = size;

		if (rounds_up)
			code = EMIT(l, SEL_B32, emit_word(l, INT_ADD, size, F32_NORMAL - 1), size,
				    emit_compare(l, PTX_U32, VGPU_CMP_GT, size,
						 constant(l, F32_NORMAL / 2)));
		code = emit_word(l, INT_MIN_OF, emit_word(l, INT_SHR, code, F32_MANTISSA), largest);
		values[i] = EMIT(l, SEL_B32, constant(l, 255), code,
				 emit_is_nan(l, PTX_F32, values[i]));
	}
	set_elements(l, 8, values, 2);
}

static void widen_scales(struct lower *l)
{
	struct ir_value *source = get_raw(l, 1, PTX_B16), *halves[2];

	take_type(l, TYPE(BF16X2));
	for (unsigned int i = 0; i < 2; i++) {
		struct ir_value *code = emit_field(l, source, i ? 0 : 8, 8, false);

		halves[i] = EMIT(l, SEL_B32, constant(l, HALF_NAN),
				 emit_word(l, INT_MAX_OF, emit_word(l, INT_SHL, code, 7), 0x40),
				 emit_compare(l, PTX_U32, VGPU_CMP_EQ, code, constant(l, 255)));
	}
	set_elements(l, 16, halves, 2);
}

/* A bf16 has the exponents of an f32, so that its dropped bits are always the same ones. */
static struct ir_value *emit_random_bf16(struct lower *l, bool finite, bool relu,
					 struct ir_value *value, struct ir_value *random)
{
	struct ir_value *within = relu ? emit_relu(l, value) : value;

	if (finite)
		within = emit_finite_half(l, PTX_BF16, within);
	return EMIT(l, SEL_B32, constant(l, HALF_NAN),
		    emit_word(l, INT_SHR, EMIT(l, ADD_B32, within, random), 16),
		    emit_is_nan(l, PTX_F32, value));
}

static void narrow_randomly_to_halves(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPE(F16X2) | TYPE(BF16X2));
	bool finite = take_flag(l, "satfinite"), relu = take_flag(l, "relu");
	/* The code of 2^16 is that of infinity. */
	const struct format f16 = { 5, F16_MANTISSA, 16, finite ? 0x477fe000 : 0x47800000, true };
	struct ir_value *bits = get_src(l, 3, PTX_B32), *values[2];

	get_pair(l, 0, values);
	for (unsigned int i = 0; i < 2; i++) {
		struct ir_value *random = emit_field(l, bits, i ? 0 : 16, is_bfloat(type) ? 16 : 13,
						     false);

		values[i] = is_bfloat(type) ? emit_random_bf16(l, finite, relu, values[i], random) :
					      emit_element(l, &f16, relu, values[i],
							   emit_word(l, INT_SHL, random, 3));
	}
	set_elements(l, 16, values, 2);
}

bool lower_narrow_cvt(struct lower *l)
{
	/* The first type is that of the result. */
	bool widens = peek_choice(l, "f16x2 bf16x2 " PAIRS) < 2;
	int pair = take_choice(l, PAIRS), quad = pair < 0 ? take_choice(l, QUADS) : -1, round;

	if (pair >= 0) {
		need_choice(l, "rn");
		(widens ? widen_pair : narrow_pair)(l, &formats[pair]);
	} else if (quad >= 0) {
		narrow_quad(l, &formats[quad]);
	} else if (take_flag(l, "ue8m0x2")) {
		round = need_choice(l, "rz rp rn");
		if (round == 2)
			widen_scales(l);
		else
			narrow_scales(l, round);
	} else if (take_flag(l, "rs")) {
		narrow_randomly_to_halves(l);
	} else {
		return false;
	}
	return true;
}
