/* SPDX-License-Identifier: MIT */
/* Reads the containers in which nvcc stores device code. Nothing in them is trusted. */
#ifndef VGPU_CUDA_FATBIN_H
#define VGPU_CUDA_FATBIN_H

#include <stdbool.h>
#include <stddef.h>

#define FATBIN_MAGIC "\x50\xed\x55\xba"
#define FATBIN_MAX_PTX_SIZE ((size_t)1 << 30)

struct fatbin_census {
	size_t ptx;
	size_t machine_code;
};

/* What a text of PTX was compiled for. */
struct fatbin_target {
	/* 75 for compute_75. */
	unsigned int capability;
	/* 'a' if it is for that GPU alone, 'f' if for the later ones of its family too, or 0. */
	char suffix;
};

bool fatbin_target_runs_on(struct fatbin_target target, unsigned int capability);

/* The bytes that the fatbin at @fatbin claims to have, for callers that were given no size. */
size_t fatbin_size(const void *fatbin);

/* Finds the next whole fatbin in @data from @offset on, and moves @offset past it. */
const void *fatbin_next(const void *data, size_t size, size_t *offset, size_t *found_size);

/* Adds the entries up to the first damaged one to @census. */
void fatbin_count(const void *fatbin, size_t size, struct fatbin_census *census);

/*
 * Finds the PTX that a GPU of @capability would take or, if it can run none, the oldest. Returns
 * false if the fatbin holds no PTX or is damaged.
 */
bool fatbin_find_ptx(const void *fatbin, size_t size, unsigned int capability,
		     struct fatbin_target *target);

/*
 * Gives that text, to be freed, or NULL if the fatbin holds no PTX. Returns NULL, or what is wrong
 * with the fatbin.
 */
const char *fatbin_extract_ptx(const void *fatbin, size_t size, unsigned int capability,
			       char **ptx);

#endif
