/* SPDX-License-Identifier: MIT */
/* Makes programs that mostly pass the verifier, and mostly find memory at their addresses. */
#ifndef VGPU_FUZZ_ENGINE_PROGRAM_H
#define VGPU_FUZZ_ENGINE_PROGRAM_H

#include "input.h"

/* The first two are adjacent and writable; the third is read-only. */
#define FUZZ_MEMORY 0x7f00ffffc000ull
#define FUZZ_MAPPING_SIZE 0x4000
#define FUZZ_NR_MAPPINGS 3

/* A tensor map for each rank, and then for each rank of im2col. */
#define FUZZ_NR_MAPS 8
#define FUZZ_MAPS (FUZZ_MEMORY + 0x1000)

/* Function 0 is a kernel. Function n has the code address n + 1. Returns an image to free(). */
void *make_program(struct input *input, size_t *size);

#endif
