/* SPDX-License-Identifier: MIT */
/* The instruction table, as the compiler and the assembler see it. */
#ifndef VGPU_COMPILER_OPCODES_H
#define VGPU_COMPILER_OPCODES_H

#include <stdbool.h>
#include <stdint.h>

#include "vgpu_opcode_info.h"

/* NULL if the ISA has no such opcode. */
const struct vgpu_opcode_info *opcode_info(unsigned int opcode);

/* The opcode whose mnemonic @text is, or with @rest its longest dotted prefix; else 0. */
unsigned int opcode_named(const char *text, const char **rest);

/* The letter of an operand in the signature, with an address as 'r' or 'd'. */
char operand_letter(const struct vgpu_opcode_info *info, unsigned int mod, unsigned int index);

static inline bool letter_is_destination(char letter)
{
	return letter >= 'A' && letter <= 'Z';
}

#endif
