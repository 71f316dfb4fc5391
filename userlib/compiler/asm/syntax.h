/* SPDX-License-Identifier: MIT */
/* The words of the assembly language, for both directions. */
#ifndef VGPU_COMPILER_ASM_SYNTAX_H
#define VGPU_COMPILER_ASM_SYNTAX_H

#include <stddef.h>

#include "../opcodes.h"

/* A word that stands for @value in the bits @mask of a mod. */
struct mod_word {
	const char *name;
	uint16_t mask, value;
};

/* Ends with an empty entry. */
const struct mod_word *mod_words(enum vgpu_mod_kind kind);

/* The word for an immediate, or NULL. Those that have one count from 0 without a gap. */
const char *imm_word(enum vgpu_imm_kind kind, uint32_t imm);

/* A member of the header or of a function, as "name number" in a directive. */
struct field {
	const char *name;
	uint8_t offset, size;
};

/* Each ends with an empty entry. */
extern const struct field header_fields[], function_fields[];

#endif
