/* SPDX-License-Identifier: MIT */
/* The math suite: what its checker and its recorder share. */
#ifndef VGPU_TESTS_MATH_SUITE_H
#define VGPU_TESTS_MATH_SUITE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define MAX_ARGUMENTS 4
#define BLOCK_SIZE 64
/* A longer run, against a recording of its own, has more random samples. */
#ifndef NR_MORE_BLOCKS
#define NR_MORE_BLOCKS 0
#endif

/* The flags that the kernels were compiled with. */
enum mode {
	MODE_DEFAULT,
	MODE_FTZ,
	MODE_FAST,
	NR_MODES
};

/* An entry of functions.def. */
struct function {
	const char *name;
	const char *result, *arguments;
	bool in_all_modes;
	double (*error)(double x, double y, double want, double ulp, bool fast);
};

/* Each value is in the low bits of its word. */
struct sample {
	uint64_t arguments[MAX_ARGUMENTS];
};

/* functions.c */
extern const struct function functions[];
extern const size_t nr_functions;
extern const char *const mode_names[NR_MODES];

/* values.c */
size_t size_of(char type);
bool is_real(char type);
/* Of a pair of halves, the low one. */
double value_of(char type, uint64_t bits);
double ulp_of(char type, double value);
/* The same on every machine. Their number is a multiple of BLOCK_SIZE. Free them. */
struct sample *make_samples(const char *arguments, size_t *count);

/* device.c: both return the name of CUDA's error, or NULL. */
const char *load_kernels(const char *path);
const char *evaluate(const struct function *function, const struct sample *samples, size_t count,
		     uint64_t *results);

#endif
