// SPDX-License-Identifier: MIT
/*
 * Conversions to and from narrow floats, as the PTX manual describes them. A result is found by
 * searching the values of its type, which has nothing in common with the compiler's way.
 */
#include <err.h>
#include <math.h>

#include "conformance.h"

struct narrow {
	const char *name;
	int exponent_bits, mantissa_bits;
	/* What an element takes of a register. */
	unsigned int width;
	/* The bits of the largest finite value. */
	uint32_t largest;
};

static const struct narrow narrows[] = {
	{ ".e4m3x", 4, 3, 8, 0x7e },	{ ".e5m2x", 5, 2, 8, 0x7b },
	{ ".e2m3x", 2, 3, 8, 0x1f },	{ ".e3m2x", 3, 2, 8, 0x1f },
	{ ".e2m1x", 2, 1, 4, 0x7 },	{ ".ue8m0x", 8, 0, 8, 0xfe },
	{ ".bf16x", 8, 7, 16, 0x7f7f }, { ".f16x", 5, 10, 16, 0x7bff },
};

static bool has(const struct form *form, const char *text)
{
	return strstr(form->text, text);
}

/* Of the form's two types, the narrower. */
static const struct narrow *narrow_of(const struct form *form)
{
	for (size_t i = 0; i < ARRAY_SIZE(narrows); i++)
		if (has(form, narrows[i].name))
			return &narrows[i];
	errx(1, "%s: has no narrow type", form->text);
}

static uint32_t sign_of(const struct narrow *type)
{
	return 1u << (type->exponent_bits + type->mantissa_bits);
}

/* @bits has no sign. Past the largest value, the series goes on. */
static double value_of(const struct narrow *type, uint32_t bits)
{
	int field = bits >> type->mantissa_bits, offset = (1 << (type->exponent_bits - 1)) - 1;
	double fraction = ldexp(bits - (field << type->mantissa_bits), -type->mantissa_bits);

	if (field || !type->mantissa_bits)
		return ldexp(1 + fraction, field - offset);
	return ldexp(fraction, 1 - offset);
}

/* The largest bits up to @last whose value is at most @size, or 0. */
static uint32_t bits_below(const struct narrow *type, double size, uint32_t last)
{
	uint32_t bits = 0;

	for (uint32_t step = sign_of(type); step; step /= 2)
		if (bits + step <= last && value_of(type, bits + step) <= size)
			bits += step;
	return bits;
}

/* @random is between 0 and 1. */
static uint32_t round_size(const struct form *form, const struct narrow *type, double size,
			   double random)
{
	uint32_t last = type->largest + !has(form, ".satfinite");
	uint32_t bits = bits_below(type, size, last);
	double below = value_of(type, bits);
	double excess = (size - below) / (value_of(type, bits + 1) - below);

	if (bits == last || has(form, ".rz"))
		return bits;
	if (has(form, ".rp"))
		return bits + (excess > 0);
	if (has(form, ".rs"))
		return bits + (excess >= 1 - random);
	return bits + (excess > 0.5 || (excess == 0.5 && bits % 2));
}

static uint32_t narrow_one(const struct form *form, const struct narrow *type, uint32_t source,
			   double random)
{
	float value;

	memcpy(&value, &source, sizeof(value));
	if (isnan(value))
		return sign_of(type) - 1;
	if (signbit(value) && has(form, ".relu"))
		return 0;
	return round_size(form, type, fabsf(value), random) |
	       (signbit(value) && type->mantissa_bits ? sign_of(type) : 0);
}

/*
 * The manual gives two elements of four 16 bits to share, and does not say how they do. Programs
 * that imitate a B200 reverse the bits for the first.
 */
static double random_for(const struct narrow *type, uint32_t bits, unsigned int index)
{
	uint32_t shared = bits >> (index < 2 ? 16 : 0) & 0xffff;
	double reversed = 0;

	if (type->width == 16) {
		int count = 23 - type->mantissa_bits;

		return ldexp(low_bits(bits >> (index ? 0 : 16), count), -count);
	}
	if (type->width == 4) {
		bits >>= index < 2 ? 8 : 0;
		shared = (bits >> 8 & 0xff00) | (bits & 0xff);
	}
	for (int i = 0; i < 16; i++)
		reversed += ldexp(shared >> i & 1, -1 - i);
	return index % 2 ? ldexp(shared, -16) : reversed;
}

/* The random bits, if there are any, are the first input. */
uint64_t model_narrowing(const struct form *form, const uint64_t *inputs)
{
	const struct narrow *type = narrow_of(form);
	const uint64_t *sources = inputs + has(form, ".rs");
	uint64_t result = 0;

	for (unsigned int i = 0; i < (has(form, "x4.") ? 4 : 2); i++) {
		uint32_t source = has(form, ".f32") ? sources[i] : *sources << 16 * i & 0xffff0000;

		result = result << type->width |
			 narrow_one(form, type, source, random_for(type, *inputs, i));
	}
	return result;
}

static uint32_t widen_one(const struct form *form, const struct narrow *type, uint32_t element)
{
	const struct narrow *wide = &narrows[ARRAY_SIZE(narrows) - (has(form, ".bf16x") ? 2 : 1)];
	uint32_t size = element & (sign_of(type) - 1);
	bool negative = element & sign_of(type);

	if (size > type->largest)
		return sign_of(wide) - 1;
	if (negative && has(form, ".relu"))
		return 0;
	return bits_below(wide, value_of(type, size), wide->largest) |
	       (negative ? sign_of(wide) : 0);
}

uint64_t model_widening(const struct form *form, const uint64_t *inputs)
{
	const struct narrow *type = narrow_of(form);

	return widen_one(form, type, low_bits(*inputs >> type->width, type->width)) << 16 |
	       widen_one(form, type, low_bits(*inputs, type->width));
}
