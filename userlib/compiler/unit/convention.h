/* SPDX-License-Identifier: MIT */
/*
 * The calling convention. An argument or result is a list of words: of 64 bits if its size is a
 * multiple of 8, and else of 32. The first words of each file travel in fixed registers, and the
 * others in the argument area at the start of local memory.
 */
#ifndef VGPU_COMPILER_UNIT_CONVENTION_H
#define VGPU_COMPILER_UNIT_CONVENTION_H

#include "compilation.h"

/* How many words have been given a place so far. */
struct convention {
	uint32_t registers[IR_NR_FILES];
	uint32_t area_size;
};

static inline uint32_t word_size(uint64_t argument_size)
{
	return align_up(argument_size, 4) % 8 ? 4 : 8;
}

static inline enum ir_file word_file(uint64_t argument_size)
{
	return word_size(argument_size) == 8 ? IR_D : IR_R;
}

static inline uint32_t nr_words(uint64_t argument_size)
{
	return align_up(argument_size, 4) / word_size(argument_size);
}

/* Returns true and a fixed register, or false and an address. */
bool place_word(struct convention *convention, enum ir_file file, uint32_t *place);
/* Bytes of the argument area that a call of the function needs. */
uint32_t argument_area_size(const struct ptx_function *function);

#endif
