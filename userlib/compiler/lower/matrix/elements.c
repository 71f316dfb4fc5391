// SPDX-License-Identifier: MIT
/* The types of a matrix's elements, and how narrow ones become types that the ISA multiplies. */
#include "matrix.h"

#define EACH_BYTE 0x01010101u
#define EACH_HALF 0x00010001u
#define F16_FRACTION_BITS 10
#define F16_BIAS 15
#define F16_SIGN 0x8000u
/* A selector of prmt that gives the first two bytes a half each, with the second source above. */
#define PRMT_SPREAD 0x4140

static const struct {
	const char *name;
	unsigned int bits;
} elements[] = {
#define ELEMENT_ROW(NAME, name, bits) { #name, bits },
	MATRIX_ELEMENTS(ELEMENT_ROW)
#undef ELEMENT_ROW
};

/* The fields of the floats that have a byte or less, and the bits of padding below them. */
static const struct small_float {
	unsigned int exponent_bits, fraction_bits, padding;
} small_floats[] = {
	[ELEMENT_E4M3] = { 4, 3 }, [ELEMENT_E5M2] = { 5, 2 },	 [ELEMENT_E3M2] = { 3, 2 },
	[ELEMENT_E2M3] = { 2, 3 }, [ELEMENT_E2M1] = { 2, 1, 2 },
};

unsigned int element_bits(enum element type)
{
	return elements[type].bits;
}

const char *element_name(enum element type)
{
	return elements[type].name;
}

enum element take_element(struct lower *l, uint32_t allowed)
{
#define ELEMENT_WORD(NAME, name, bits) #name " "
	int type = take_choice(l, MATRIX_ELEMENTS(ELEMENT_WORD));
#undef ELEMENT_WORD

	if (type < 0)
		refuse(l, "its type is missing or not supported");
	if (!element_in(type, allowed))
		refuse(l, "type .%s is not supported", element_name(type));
	return type;
}

/* The @bits at @start of each half of @halves, moved up to @to. */
static struct ir_value *emit_fields(struct lower *l, struct ir_value *halves, unsigned int start,
				    unsigned int bits, unsigned int to)
{
	uint32_t mask = (((1u << bits) - 1) << start) * EACH_HALF;

	return emit_int_const(l, INT_SHL, PTX_U32,
			      emit_int_const(l, INT_AND, PTX_U32, halves, mask), to - start);
}

/*
 * With its fields in the places of an f16's, a small float is right but for the bias, subnormal or
 * not. The one NaN of e4m3 has all bits set, and carries into the exponent's fifth bit when 1 is
 * added.
 */
struct ir_value *emit_as_f16x2(struct lower *l, enum element type, struct ir_value *word,
			       unsigned int pair)
{
	const struct small_float *from = &small_floats[type];
	unsigned int bits = from->exponent_bits + from->fraction_bits;
	unsigned int lowest = F16_FRACTION_BITS - from->fraction_bits;
	uint32_t bias = (1u << (from->exponent_bits - 1)) - 1;
	uint32_t rescale = (2 * F16_BIAS - bias) << F16_FRACTION_BITS;
	struct ir_value *halves = EMIT(l, PRMT, word, constant(l, 0),
				       constant(l, PRMT_SPREAD + pair * 0x202));
	struct ir_value *size = emit_fields(l, halves, from->padding, bits, lowest);
	struct ir_value *sign = emit_fields(l, halves, from->padding + bits, 1, 15);

	if (type == ELEMENT_E5M2)
		return emit_int_const(l, INT_SHL, PTX_U32, halves, 8);
	if (type == ELEMENT_E4M3)
		size = EMIT_TABLE(l, LOP3, TABLE_A | (TABLE_B & TABLE_C), size,
				  emit_int_const(l, INT_ADD, PTX_U32, size, EACH_HALF << lowest),
				  constant(l, EACH_HALF << (lowest + bits)));
	return EMIT(l, FMA_F16X2, EMIT(l, OR_B32, size, sign),
		    constant(l, (uint32_t)(rescale * EACH_HALF)),
		    constant(l, (uint32_t)(F16_SIGN * EACH_HALF)));
}

struct ir_value *emit_as_bytes(struct lower *l, enum element type, struct ir_value *word,
			       unsigned int index)
{
	unsigned int bits = element_bits(type), start = index * bits;
	uint32_t mask = ((1u << bits) - 1) * EACH_BYTE;

	word = emit_int_const(l, INT_AND, PTX_U32, emit_int_const(l, INT_SHR, PTX_U32, word, start),
			      mask);
	if (type != ELEMENT_S4)
		return word;
	return emit_scaled(l, emit_int_const(l, INT_AND, PTX_U32, word, EACH_BYTE << 3), 0xf0 >> 3,
			   word);
}

struct ir_value *emit_negated(struct lower *l, enum element type, struct ir_value *word)
{
	uint32_t signs = 0;

	for (unsigned int end = 32; end; end -= element_bits(type))
		signs |= 1u << (end - 1);
	return emit_int_const(l, INT_XOR, PTX_U32, word, signs);
}
