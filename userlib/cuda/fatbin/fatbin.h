/* SPDX-License-Identifier: MIT */
/* Reads the containers in which nvcc stores device code. Nothing in them is trusted. */
#ifndef VGPU_CUDA_FATBIN_H
#define VGPU_CUDA_FATBIN_H

#include <stddef.h>

#define FATBIN_MAGIC "\x50\xed\x55\xba"
#define FATBIN_MAX_PTX_SIZE ((size_t)1 << 30)

struct fatbin_census {
	size_t ptx;
	size_t machine_code;
};

/* The bytes that the fatbin at @fatbin claims to have, for callers that were given no size. */
size_t fatbin_size(const void *fatbin);

/* Finds the next whole fatbin in @data from @offset on, and moves @offset past it. */
const void *fatbin_next(const void *data, size_t size, size_t *offset, size_t *found_size);

/* Adds the entries up to the first damaged one to @census. */
void fatbin_count(const void *fatbin, size_t size, struct fatbin_census *census);

/*
 * Gives the text that best suits a device of @capability (75 for 7.5), to be freed, or NULL if the
 * fatbin holds no PTX. Returns NULL, or what is wrong with the fatbin.
 */
const char *fatbin_extract_ptx(const void *fatbin, size_t size, unsigned int capability,
			       char **ptx);

#endif
