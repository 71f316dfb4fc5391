/* SPDX-License-Identifier: MIT */
/* What the files of the simplifier share. */
#ifndef VGPU_COMPILER_OPT_SIMPLIFY_H
#define VGPU_COMPILER_OPT_SIMPLIFY_H

#include "opt.h"

struct simplifier {
	/* Before the instruction at hand. */
	struct ir_cursor at;
	/* The last instruction seen with each hash. */
	struct map numbered;
	/* By the id of a value from before the pass. */
	bool *feeds_phi;
	uint32_t nr_old_values;
};

/*
 * A rule gets an instruction whose sources are simplified, with a constant second if they commute.
 * It returns a value to replace the result, or NULL, and may then have changed the instruction.
 */
typedef struct ir_value *simplify_rule(struct simplifier *s, struct ir_insn *insn);

/* fold.c: only the instructions on integers whose result is the same everywhere. */
simplify_rule fold_constants;
/* fold_approx.c */
simplify_rule fold_approximation;
/* rewrite_integer.c, rewrite_logic.c */
simplify_rule rewrite_integer, rewrite_logic;
void fold_offset(struct simplifier *s, struct ir_insn *insn);

/* known_bits.c. Of an r: the bits that may be set, and how many top ones surely equal the sign. */
uint32_t possible_bits(const struct ir_value *value);
uint32_t sign_copies(const struct ir_value *value);

/* simplify.c. Adds an instruction, and returns its result as simplified. */
struct ir_value *build(struct simplifier *s, unsigned int opcode, unsigned int mod, uint32_t imm,
		       struct ir_value *const *sources, size_t nr_sources);
/* ir_def_as(), with the sources resolved. */
struct ir_insn *def_as(const struct ir_value *value, unsigned int opcode);
/* Likewise, if the second source is a constant. */
struct ir_insn *def_with_constant(const struct ir_value *value, unsigned int opcode);

#define BUILD(s, NAME, ...) build(s, VGPU_OP_##NAME, 0, 0, VALUES(__VA_ARGS__))

static inline struct ir_value *number(struct simplifier *s, uint64_t bits)
{
	return ir_constant(s->at.function, bits);
}

static inline bool equals(const struct ir_value *value, uint64_t bits)
{
	return ir_is_constant(value) && value->bits == bits;
}

/* The low @count bits, for a count up to 32 or beyond. */
static inline uint32_t low_bits(uint64_t count)
{
	return count < 32 ? (1u << count) - 1 : UINT32_MAX;
}

#endif
