// SPDX-License-Identifier: MIT
/* What the PTX manual says of the forms that only GPUs after Hopper have, an element at a time. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "matrix.h"

/* The sums of these, scaled or not, are exact in an f32, and unscaled in an f16. */
static const double exact_values[] = { 0, 0.5, 1, 1.5, 2, 3, -0.5, -1, -1.5, -2, -3 };

/* An e2m1 that has a byte to itself is in the middle of the lower six bits. */
static unsigned int padding(const struct element *type)
{
	return type->bits == 8 && type->exponent_bits + type->fraction_bits == 3 ? 2 : 0;
}

static double decode(const struct element *type, uint64_t bits)
{
	int bias = (1 << (type->exponent_bits - 1)) - 1, exponent;
	double fraction;

	bits >>= padding(type);
	fraction = ldexp(low_bits(bits, type->fraction_bits), -(int)type->fraction_bits);
	exponent = low_bits(bits >> type->fraction_bits, type->exponent_bits);
	fraction = exponent ? ldexp(1 + fraction, exponent - bias) : ldexp(fraction, 1 - bias);
	return bits >> (type->fraction_bits + type->exponent_bits) & 1 ? -fraction : fraction;
}

/* @value is exact in @type. */
static uint64_t encode(const struct element *type, double value)
{
	int bias = (1 << (type->exponent_bits - 1)) - 1;
	int exponent = value && ilogb(value) > 1 - bias ? ilogb(value) : 1 - bias;
	uint64_t bits = ldexp(fabs(value), (int)type->fraction_bits - exponent);

	bits += (uint64_t)(exponent + bias - 1) << type->fraction_bits;
	bits |= (uint64_t)(value < 0) << (type->exponent_bits + type->fraction_bits);
	return bits << padding(type);
}

static uint64_t make_exact(const struct trial *trial, enum operand operand, uint64_t *state)
{
	const struct element *type = operand <= OPERAND_B ? trial->types[operand] : NULL;
	uint64_t word = 0;

	for (unsigned int at = 0; at < 32; at += type ? type->bits : 8) {
		uint64_t dice = next_random(state) >> 8;

		if (type)
			word |= encode(type, exact_values[dice % ARRAY_SIZE(exact_values)]) << at;
		else if (mentions(trial, "ue4m3"))
			word |= (0x30 + dice % 6 * 4) << at;
		else
			word |= (125 + dice % 5) << at;
	}
	return word;
}

void fill_exact_inputs(struct trial *trial)
{
	static const enum operand operands[] = { OPERAND_D, OPERAND_A, OPERAND_B, OPERAND_SCALES_A,
						 OPERAND_SCALES_B };
	uint64_t state = 1;

	fill_inputs(trial);
	for (size_t lane = 0; trial->k && lane < (size_t)NR_BLOCKS * WARP_SIZE; lane++)
		for (size_t i = 0; i < ARRAY_SIZE(operands); i++)
			for (unsigned int j = 0; j < trial->count[operands[i]]; j++)
				registers_of(trial, operands[i], 0,
					     lane)[j] = make_exact(trial, operands[i], &state);
}

/* Element @index of a row of a or a column of b, as the registers have it. */
static double factor(const struct trial *trial, size_t block, enum operand operand,
		     unsigned int line, unsigned int index)
{
	const struct element *type = trial->types[operand];
	unsigned int per_word = 32 / type->bits, word = index / per_word;
	const uint64_t *registers = registers_of(trial, operand, block, line % 8 * 4 + word % 4);
	unsigned int which = operand == OPERAND_A ? word / 4 * 2 + line / 8 : word / 4;

	return decode(type, registers[which] >> index % per_word * type->bits);
}

/* The column of a that its element @index is in. Two bits place a byte within four. */
static unsigned int column_of(const struct trial *trial, size_t block, unsigned int row,
			      unsigned int index)
{
	unsigned int per_byte = 8 / trial->types[OPERAND_A]->bits, byte = index / per_byte;
	uint64_t metadata;

	if (!trial->is_sparse)
		return index;
	metadata = *registers_of(trial, OPERAND_METADATA, block,
				 row % 8 * 4 + byte / 16 * 2 + row / 8);
	return (byte / 2 * 4 + (metadata >> byte % 16 * 2 & 3)) * per_byte + index % per_byte;
}

static double scale(const struct trial *trial, size_t block, enum operand operand,
		    unsigned int line, unsigned int k)
{
	static const struct element e4m3 = { "e4m3", 8, 4, 3 };
	const char *choice = strstr(trial->text, operand == OPERAND_SCALES_A ? "@x, {" : "@y, {");
	unsigned int nr_blocks = mentions(trial, "4X") ? 4 : mentions(trial, "mxf4") ? 2 : 1;
	unsigned long byte, thread;
	char *end;

	if (!choice)
		return 1;
	byte = strtoul(strchr(choice, '{') + 1, &end, 10) + k * nr_blocks / trial->k;
	thread = strtoul(end + 1, NULL, 10);
	if (operand == OPERAND_SCALES_A)
		thread = 2 * thread + line / 8;
	byte = *registers_of(trial, operand, block, (size_t)line % 8 * 4 + thread) >> 8 * byte &
	       0xff;
	return mentions(trial, "ue4m3") ? decode(&e4m3, byte) : ldexp(1, (int)byte - 127);
}

static void multiply(const struct trial *trial, size_t block, unsigned int row, unsigned int column)
{
	const struct element *type = trial->types[OPERAND_D];
	unsigned int place = (row / 8 * 2 + column % 2) * type->bits, shift = place % 32;
	uint64_t *word = &registers_of(trial, OPERAND_D, block,
				       row % 8 * 4 + column / 2)[place / 32];
	double sum = decode(type, *word >> shift);

	for (unsigned int i = 0; i < trial->k >> trial->is_sparse; i++) {
		unsigned int k = column_of(trial, block, row, i);

		sum += factor(trial, block, OPERAND_A, row, i) *
		       scale(trial, block, OPERAND_SCALES_A, row, k) *
		       factor(trial, block, OPERAND_B, column, k) *
		       scale(trial, block, OPERAND_SCALES_B, column, k);
	}
	*word ^= (low_bits(*word >> shift, type->bits) ^ encode(type, sum)) << shift;
}

/* Moves byte @byte of register @index of a lane. */
static void move(const struct trial *trial, size_t block, unsigned int lane, unsigned int index,
		 unsigned int byte)
{
	unsigned int bits = mentions(trial, "b4x16") ? 4 : mentions(trial, "b6x16") ? 6 : 8;
	uint8_t *in_register = (uint8_t *)&registers_of(trial, OPERAND_D, block, lane)[index] +
			       byte;
	unsigned int row = 8 * index + lane / 4, column = lane % 4 * 4 + byte, pair;
	uint8_t *memory = (uint8_t *)trial->shared + block * trial->shared_size;

	if (mentions(trial, "m16n16")) {
		row = index / 2 * 16 + lane % 4 * 4 + byte;
		column = index % 2 * 8 + lane / 4;
	} else if (mentions(trial, "stmatrix")) {
		row = 8 * index + lane % 4 * 2 + byte % 2;
		column = byte / 2 * 8 + lane / 4;
	}
	memory += *registers_of(trial, OPERAND_ROW, block, row) + column * bits / 8;
	pair = memory[0] | memory[1] << 8;
	if (mentions(trial, "stmatrix"))
		*memory = *in_register;
	else
		*in_register = low_bits(pair >> column * bits % 8, bits);
}

void follow_manual(struct trial *trial)
{
	for (size_t block = 0; block < NR_BLOCKS; block++) {
		for (unsigned int i = 0; trial->k && i < trial->m * trial->n; i++)
			multiply(trial, block, i / trial->n, i % trial->n);
		for (unsigned int i = 0; !trial->k && i < WARP_SIZE * 4 * trial->count[OPERAND_D];
		     i++)
			move(trial, block, i % WARP_SIZE, i / WARP_SIZE / 4, i / WARP_SIZE % 4);
	}
}
