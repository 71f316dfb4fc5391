// SPDX-License-Identifier: MIT
/* Seeded inputs. Each block has a style of floats that shows one side of how a GPU sums. */
#include <string.h>

#include "matrix.h"

enum style {
	/* All positive and alike: how many bits the sum keeps, and how it loses the others. */
	STYLE_GROWING,
	/* Alike, with signs, so that the largest terms cancel. */
	STYLE_CANCELLING,
	/* Far apart: what is left of a term that is aligned to a larger one. */
	STYLE_SPREAD,
	/* Mostly zeroes, of both signs. */
	STYLE_THIN,
	STYLE_SUBNORMAL,
	/* Near the largest number. */
	STYLE_LARGE,
	/* With a few infinities and NaNs. */
	STYLE_SPECIAL,
	STYLE_ANY_BITS,
	NR_MATRIX_STYLES,
};

static uint64_t make_float(const struct element *type, enum style style, uint64_t *state)
{
	const int top = (1 << type->exponent_bits) - 1, bias = top / 2;
	uint64_t dice = next_random(state), fraction = low_bits(dice, type->fraction_bits);
	uint64_t sign = style == STYLE_GROWING ? 0 : dice >> 63;
	unsigned int roll = dice >> 52 & 0x7ff;
	int exponent = bias - 1 + (int)(roll % 3);

	if (style == STYLE_SPREAD)
		exponent = bias - 6 + (int)(roll % 13);
	else if (style == STYLE_SUBNORMAL)
		exponent = roll % 3;
	else if (style == STYLE_LARGE)
		exponent = roll % 4 ? bias + bias / 2 - (int)(roll % 3) : top - 1;
	else if (style == STYLE_SPECIAL && roll % 61 == 0)
		exponent = top;
	if (exponent == top)
		fraction = roll & 1 ? low_bits(~0ull, type->fraction_bits) : 0;
	if ((style == STYLE_THIN || style == STYLE_SUBNORMAL) && roll % 16 > 3)
		return sign << (type->bits - 1);
	return sign << (type->bits - 1) | (uint64_t)exponent << type->fraction_bits | fraction;
}

static uint64_t make_register(const struct element *type, size_t block, uint64_t *state)
{
	const unsigned int size = type->bits == 64 ? 64 : 32;
	uint64_t word = 0;

	/* Sums that are near to overflowing, by what narrow factors give or by what bytes do. */
	if (!strcmp(type->name, "s32") && block % 2)
		return 0x80000000u + ((int32_t)next_random(state) >> (block % 4 == 1 ? 22 : 15));
	if (!type->exponent_bits || block % NR_MATRIX_STYLES == STYLE_ANY_BITS)
		return low_bits(next_random(state), size);
	for (unsigned int at = 0; at < size; at += type->bits)
		word |= make_float(type, block % NR_MATRIX_STYLES, state) << at;
	return word;
}

/* Pairs of different indices, of which the first six are in order. tf32 has only two. */
static uint64_t make_metadata(const struct trial *trial, uint64_t *state)
{
	static const uint8_t pairs[] = { 4, 14, 8, 12, 9, 13, 1, 2, 3, 6, 7, 11 };
	unsigned int count = mentions(trial, "mma.sp.") ? ARRAY_SIZE(pairs) : 6;
	uint64_t word = 0;

	if (mentions(trial, "tf32"))
		count = 2;
	for (unsigned int at = 0; at < 32; at += 4)
		word |= (uint64_t)pairs[next_random(state) % count] << at;
	return word;
}

/* Those of the first blocks are aligned to their patterns, as most programs have them. */
static uint64_t make_descriptor(size_t block, uint64_t *state)
{
	uint64_t mode = (block + block / 4) % 4, base = block < 8 ? 0 : next_random(state) % 8;
	uint64_t descriptor = mode << 62 | base << 49;

	for (unsigned int field = 0; field < 48; field += 16) {
		uint64_t chunks = next_random(state) % (DESCRIPTOR_RANGE / 16);

		descriptor |= (block < 4 && mode ? (field ? 64 : chunks & 64) : chunks) << field;
	}
	return descriptor;
}

static void fill_thread(const struct trial *trial, size_t block, size_t thread,
			const uint64_t descriptors[2], uint64_t *state)
{
	for (enum operand operand = 0; operand < NR_OPERANDS; operand++) {
		uint64_t *registers = registers_of(trial, operand, block, thread);

		for (unsigned int i = 0; i < trial->count[operand]; i++) {
			if (operand <= OPERAND_B)
				registers[i] = make_register(trial->types[operand], block, state);
			else if (operand == OPERAND_METADATA)
				registers[i] = make_metadata(trial, state);
			else if (operand == OPERAND_ROW)
				registers[i] = (thread * (2 * block + 1) + block) % 64 * 16;
			else if (operand <= OPERAND_DESCRIPTOR_B)
				registers[i] = descriptors[operand - OPERAND_DESCRIPTOR_A];
		}
	}
}

void fill_inputs(struct trial *trial)
{
	const size_t nr_words = trial->shared_size / sizeof(uint32_t);
	uint64_t state = 0;

	for (const char *at = trial->text; *at; at++)
		state = state * 131 + *at;
	for (size_t block = 0; block < NR_BLOCKS; block++) {
		uint64_t descriptors[2];

		descriptors[0] = make_descriptor(block ^ 2, &state);
		descriptors[1] = make_descriptor(block, &state);
		for (size_t thread = 0; thread < trial->nr_threads; thread++)
			fill_thread(trial, block, thread, descriptors, &state);
		for (size_t i = 0; i < nr_words; i++)
			trial->shared[block * nr_words + i] = make_register(trial->types[OPERAND_B],
									    block, &state);
	}
}
