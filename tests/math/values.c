// SPDX-License-Identifier: MIT
/*
 * The arguments of the functions. The recording holds only results, so any change to what this file
 * generates needs a new recording.
 */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "suite.h"

struct format {
	int bits, digits, min_exponent;
};

/* Each comes with both signs. The first are crossed with each other, as are those of a format. */
static const double first_reals[] = { 0, INFINITY, NAN, 1 };
/* clang-format off */
static const double other_reals[] = {
	0.5, 2, 3, 2.5, 1.5, 0.25, 0.75, 4, 8, 10, 27, 100, 1000, M_PI, M_PI_2, M_PI_4, 1e-9, 1e-20,
	/* Where integer types, and fractions, end. */
	127.5, 255.5, 256, 32767.5, 65504, 65519.99, 65520, 65536, 0x1p23 - 0.5, 0x1p23 + 1, 0x1p24,
	0x1p31 - 0.5, 0x1p31, 0x1p32 - 0.5, 0x1p32, 0x1p52 - 0.5, 0x1p52 + 1, 0x1p53, 0x1p63, 0x1p64,
	0x1.8p100, 0x1p127, 0x1.ffffffp127, 0x1p-25, 0x1.000001p-25, 0x1p-150, 1e-40, 1e-310,
	/* Where exp, exp2, exp10, cosh, tgamma and erfc overflow or vanish. */
	0x1.62e42ep6, 0x1.62e43p6, 89.4, 103.9, 104, 128, 149, 150, 38.5, 45, 35.04, 41.5, 9.3, 14,
	709.78, 709.79, 710.4, 745.1, 745.2, 1024, 1074, 1075, 308.25, 323.5, 171.6, 177.5, 26.6, 27.2,
	/* The float and the double that are nearest to a multiple of pi/2. */
	0x1.f37c8ap95, 0x1.6ac5b262ca1ffp849, 1e22,
};
static const int64_t words[] = {
	0, -1, INT_MIN, INT_MAX, 1, 0x7fff8000, 0x80007fff, 0x7f80ff01, 0x80808080, 2, 0x1000001,
	0x1000003, -0x1000001, 0x800000, 0xffffff, 2049, 2051, -2049, 65504, 65519, 65520, -65520,
};
static const int64_t longs[] = {
	0, -1, INT64_MIN, INT64_MAX, 1, UINT_MAX, 0x20000000000001, 0x20000000000003, 0x10000010000,
	-0x20000000000001, 0x4000004000000000, 0x4000004000000001, 0x4000000000000200, 2049, 65520,
};
static const int64_t exponents[] = {
	0, 1, -1, 2, 3, -2, 32, 33, INT_MAX, INT_MIN, 20, 127, 128, -126, -149, -150, 277, 1024, -1074,
	-1075, 2097, -2098,
};
static const int64_t orders[] = { 0, 1, 2, 3, -1, 5, 10, 30, 128 };
/* clang-format on */

#define NR_FORMAT_EDGES 7
#define NR_REAL_EDGES (2 * (ARRAY_SIZE(first_reals) + NR_FORMAT_EDGES + ARRAY_SIZE(other_reals)))

static struct format format_of(char type)
{
	if (type == 'f')
		return (struct format){ 32, FLT_MANT_DIG, FLT_MIN_EXP };
	if (type == 'd')
		return (struct format){ 64, DBL_MANT_DIG, DBL_MIN_EXP };
	return (struct format){ 16, 11, -13 };
}

size_t size_of(char type)
{
	return type == 'h' ? 2 : strchr("dlm", type) ? 8 : 4;
}

bool is_real(char type)
{
	return type && strchr("fdhp", type);
}

static uint64_t bits_of(char type, double value)
{
	uint64_t bits = 0;

	if (type == 'd')
		memcpy(&bits, &value, sizeof(value));
	else if (type == 'f')
		memcpy(&bits, &(float){ value }, sizeof(float));
	else
		memcpy(&bits, &(_Float16){ value }, sizeof(_Float16));
	return bits;
}

double value_of(char type, uint64_t bits)
{
	union {
		uint64_t bits;
		double wide;
		float single;
		_Float16 half;
	} as = { bits };

	if (is_real(type))
		return type == 'd' ? as.wide : type == 'f' ? as.single : as.half;
	if (type == 'u' || type == 'm')
		return type == 'u' ? (uint32_t)bits : bits;
	return type == 'l' ? (int64_t)bits : (int32_t)bits;
}

double ulp_of(char type, double value)
{
	struct format format = format_of(type);
	int exponent = format.min_exponent;

	if (isinf(value))
		exponent = 3 - format.min_exponent;
	else if (value && !isnan(value) && ilogb(value) >= exponent)
		exponent = ilogb(value) + 1;
	return ldexp(1, exponent - format.digits);
}

static uint64_t next_random(uint64_t *state)
{
	uint64_t high = *state = *state * 6364136223846793005 + 1;

	*state = *state * 6364136223846793005 + 1;
	return (high & ~0xffffffffull) | *state >> 32;
}

static uint64_t real_edge(char type, size_t index)
{
	struct format format = format_of(type);
	uint64_t sign = (uint64_t)(index % 2) << (format.bits - 1), one = bits_of(type, 1);
	uint64_t normal = 1ull << (format.digits - 1), largest = bits_of(type, INFINITY) - 1;
	const uint64_t own[NR_FORMAT_EDGES] = {
		1, largest, normal, normal - 1, one - 1, one + 1, bits_of(type, 0.5) - 1,
	};

	index /= 2;
	if (index < ARRAY_SIZE(first_reals))
		return sign | bits_of(type, first_reals[index]);
	index -= ARRAY_SIZE(first_reals);
	/* Take turns, so that those which are crossed have some of each. */
	if (index < 2 * NR_FORMAT_EDGES)
		return sign | (index % 2 ? bits_of(type, other_reals[index / 2]) : own[index / 2]);
	return sign |
	       bits_of(type, other_reals[(index - NR_FORMAT_EDGES) % ARRAY_SIZE(other_reals)]);
}

static const int64_t *integer_edges(char type, size_t *count)
{
#define EDGES(array) (*count = ARRAY_SIZE(array), array)
	if (type == 'n')
		return EDGES(exponents);
	if (type == 'o')
		return EDGES(orders);
	return size_of(type) == 8 ? EDGES(longs) : EDGES(words);
}

static size_t nr_edges(char type)
{
	size_t count = NR_REAL_EDGES;

	if (!is_real(type))
		integer_edges(type, &count);
	return count;
}

static uint64_t edge(char type, size_t index)
{
	const int64_t *edges;
	size_t count;

	if (type == 'p')
		return real_edge('h', index) | real_edge('h', index ^ 6) << 16;
	if (is_real(type))
		return real_edge(type, index);
	edges = integer_edges(type, &count);
	return edges[index % count];
}

static uint64_t random_real(char type, uint64_t *state)
{
	uint64_t choice = next_random(state), bits = next_random(state);
	double fraction = (int64_t)bits * 0x1p-63;
	int size = choice / 8 % 16;

	switch (choice % 8) {
	case 0:
		return bits >> (64 - format_of(type).bits);
	case 1:
		return real_edge(type, bits % NR_REAL_EDGES);
	case 2:
		return bits_of(type, 1 + ldexp(fraction, -size));
	case 3:
		return bits_of(type, M_PI_2 * (bits % (4 << size)));
	case 4:
		return bits_of(type, fraction);
	case 5:
		return bits_of(type, fraction * 10);
	default:
		return bits_of(type, ldexp(fraction, size - 6));
	}
}

static uint64_t random_value(char type, uint64_t *state)
{
	uint64_t bits = next_random(state), choice = next_random(state);

	if (type == 'p')
		bits = random_real('h', state) << 16;
	if (is_real(type))
		return type == 'p' ? bits | random_real('h', state) : random_real(type, state);
	if (type == 'o' || choice % 8 == 0)
		return edge(type, bits);
	if (type == 'n')
		return (int64_t)(bits % 81) - 40;
	return (int64_t)bits >> (choice % 8 < 4 ? choice / 8 % 64 : 0);
}

/* Every combination of the first edges of each argument comes first, and then random values. */
struct sample *make_samples(const char *arguments, size_t *count)
{
	static const size_t crossed_reals[] = { 1, SIZE_MAX, 20, 7, 4 };
	static const size_t crossed_integers[] = { 1, SIZE_MAX, 9, 4, 3 };
	size_t arity = strlen(arguments), sides[MAX_ARGUMENTS], combinations = 1;
	bool of_reals = strpbrk(arguments, "fdhp");
	struct sample *samples;
	uint64_t state = 1;

	for (size_t a = 0; a < arity; a++) {
		sides[a] = (of_reals ? crossed_reals : crossed_integers)[arity];
		if (sides[a] > nr_edges(arguments[a]))
			sides[a] = nr_edges(arguments[a]);
		combinations *= sides[a];
	}
	*count = (combinations / BLOCK_SIZE + (of_reals ? 3 : 2) + NR_MORE_BLOCKS) * BLOCK_SIZE;
	samples = calloc(*count, sizeof(*samples));
	if (!samples)
		abort();
	for (size_t i = 0; i < *count; i++) {
		for (size_t a = 0, rest = i; a < arity; rest /= sides[a++]) {
			/* With so few, take one sign of each. */
			size_t index = rest % sides[a] * (arity == 4 ? 2 : 1) +
				       (arity == 4 && a % 2);

			samples[i].arguments[a] = i < combinations ?
							  edge(arguments[a], index) :
							  random_value(arguments[a], &state);
		}
	}
	return samples;
}
