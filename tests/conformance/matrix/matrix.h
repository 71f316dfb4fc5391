/* SPDX-License-Identifier: MIT */
/*
 * The conformance of the matrix instructions whose operands the main table cannot express: those in
 * shared memory, of a whole warpgroup, or with metadata.
 */
#ifndef VGPU_TESTS_CONFORMANCE_MATRIX_H
#define VGPU_TESTS_CONFORMANCE_MATRIX_H

#include "../conformance.h"

#define WARP_SIZE 32
#define NR_BLOCKS 16
/* Up to here a descriptor's start and its strides. */
#define DESCRIPTOR_RANGE 1280

/* Patterns as in the main table, each list ended by NULL. */
extern const char *const recorded_forms[], *const manual_forms[];
/* Pairs with the same operands and the same results. */
extern const char *const equal_forms[][2];

struct element {
	const char *name;
	unsigned int bits;
	/* Of a float. */
	unsigned int exponent_bits, fraction_bits;
};

/* The operands that a form may name with '@' and a letter of OPERAND_LETTERS. */
enum operand {
	OPERAND_D,
	OPERAND_A,
	OPERAND_B,
	OPERAND_METADATA,
	OPERAND_DESCRIPTOR_A,
	OPERAND_DESCRIPTOR_B,
	OPERAND_ROW,
	OPERAND_SCALES_A,
	OPERAND_SCALES_B,
	NR_OPERANDS,
};

#define OPERAND_LETTERS "dabeABrxy"

/* A form, and the memory of one launch of it. */
struct trial {
	const char *text;
	unsigned int m, n, k;
	bool is_sparse;
	/* Of d, a and b. */
	const struct element *types[3];
	/* A thread has count[] registers of each operand, from first[] on. */
	unsigned int first[NR_OPERANDS], count[NR_OPERANDS], nr_registers;
	unsigned int nr_threads, shared_size;
	/* [block][thread][register]. The results replace d. */
	uint64_t *registers;
	/* [block][word]. It is written back if the form has a store. */
	uint32_t *shared;
};

static inline uint64_t *registers_of(const struct trial *trial, enum operand operand, size_t block,
				     size_t thread)
{
	return &trial->registers[(block * trial->nr_threads + thread) * trial->nr_registers +
				 trial->first[operand]];
}

static inline bool mentions(const struct trial *trial, const char *word)
{
	return __builtin_strstr(trial->text, word);
}

/* trial.c */
void trial_start(struct trial *trial, const char *text);
size_t trial_size(const struct trial *trial);
size_t trial_registers_size(const struct trial *trial);
/* PTX for @target, to be freed. */
char *trial_kernel(const struct trial *trial, const char *target);

/* inputs.c */
void fill_inputs(struct trial *trial);

/* manual.c. The inputs are such that no sum is rounded. */
void fill_exact_inputs(struct trial *trial);
/* Does to a trial's memory what the PTX manual says. */
void follow_manual(struct trial *trial);

#endif
