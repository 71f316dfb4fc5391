// SPDX-License-Identifier: MIT
/* The instruction table, as the compiler and the assembler see it. */
#include "../opcodes.h"
#include "arena.h"

static const struct vgpu_opcode_info opcodes[] = { VGPU_OPCODE_INFO_ROWS };

const struct vgpu_opcode_info *opcode_info(unsigned int opcode)
{
	return opcode < ARRAY_SIZE(opcodes) && opcodes[opcode].name ? &opcodes[opcode] : NULL;
}

unsigned int opcode_named(const char *text, const char **rest)
{
	unsigned int best = 0;
	size_t best_length = 0;

	for (unsigned int opcode = 0; opcode < ARRAY_SIZE(opcodes); opcode++) {
		const char *name = opcodes[opcode].name;
		size_t i = 0;

		if (!name)
			continue;
		while (name[i] && text[i] == (name[i] == '_' ? '.' : name[i]))
			i++;
		if (!name[i] && (!text[i] || (rest && text[i] == '.')) && i > best_length) {
			best = opcode;
			best_length = i;
		}
	}
	if (rest)
		*rest = text + best_length;
	return best;
}

char operand_letter(const struct vgpu_opcode_info *info, unsigned int mod, unsigned int index)
{
	if (info->signature[index] != 'a')
		return info->signature[index];
	return VGPU_MEM_SPACE(mod) <= VGPU_SPACE_CONST ? 'd' : 'r';
}
