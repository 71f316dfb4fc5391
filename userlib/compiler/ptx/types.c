// SPDX-License-Identifier: MIT
/* The fundamental types of PTX. */
#include <string.h>

#include "ptx.h"

static const struct {
	const char *name;
	unsigned int bits;
} types[PTX_NR_TYPES] = {
#define PTX_TYPE_ROW(NAME, name, bits) [PTX_##NAME] = { #name, bits },
	[PTX_NO_TYPE] = { "none", 0 }, PTX_TYPES(PTX_TYPE_ROW)
#undef PTX_TYPE_ROW
};

const char *ptx_type_name(enum ptx_type type)
{
	return types[type].name;
}

unsigned int ptx_type_bits(enum ptx_type type)
{
	return types[type].bits;
}

enum ptx_type ptx_type_named(const char *name)
{
	for (enum ptx_type type = PTX_PRED; type < PTX_NR_TYPES; type++)
		if (!strcmp(types[type].name, name))
			return type;
	return PTX_NO_TYPE;
}

int ptx_component_named(const char *selector)
{
	static const char components[] = "xyzwrgba";
	const char *found = strlen(selector) == 1 ? strchr(components, *selector) : NULL;

	return found ? (int)(found - components) % 4 : -1;
}

double ptx_literal_value(const struct ptx_operand *literal)
{
	union {
		uint64_t b64;
		uint32_t b32;
		double f64;
		float f32;
	} as = { .b64 = literal->bits };

	if (literal->kind == PTX_OPERAND_INTEGER)
		return (double)(int64_t)literal->bits;
	if (literal->kind == PTX_OPERAND_F64)
		return as.f64;
	as.b32 = literal->bits;
	return as.f32;
}

bool ptx_literal_bits(const struct ptx_operand *literal, enum ptx_type type, uint64_t *bits)
{
	bool is_integer = literal->kind == PTX_OPERAND_INTEGER;
	double f64 = ptx_literal_value(literal);
	float f32 = (float)f64;
	uint32_t b32;

	*bits = literal->bits;
	if (is_integer && !ptx_type_in(type, TYPES_FLOAT))
		return true;
	if (ptx_type_in(type, TYPE(F64) | TYPE(B64))) {
		/* NVIDIA's assembler does not convert a 0f literal: it pads the bits with zeroes. */
		if (is_integer)
			memcpy(bits, &f64, sizeof(f64));
		return true;
	}
	memcpy(&b32, &f32, sizeof(f32));
	if (literal->kind != PTX_OPERAND_F32)
		*bits = b32;
	return ptx_type_in(type, TYPE(F32) | TYPE(B32));
}
