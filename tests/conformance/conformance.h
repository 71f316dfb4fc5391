/* SPDX-License-Identifier: MIT */
/* What the recorder and the checker share: forms, their operands, and how they are run. */
#ifndef VGPU_TESTS_CONFORMANCE_H
#define VGPU_TESTS_CONFORMANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct form;

/* A row of a table, which stands for many forms. forms.c explains the notation. */
struct row {
	const char *pattern;
	/* The form is undefined unless all the lanes of a warp run it. */
	bool whole_warps;
	/* For a form that the recorded GPU cannot even spell out: its result, by the PTX manual. */
	uint64_t (*model)(const struct form *form, const uint64_t *inputs);
};

#define ROW(text) { .pattern = text }
#define WARP(text) { .pattern = text, .whole_warps = true }

/* Between a form that is too new for the recorded GPU, and what that GPU runs in its place. */
#define MEANS " means "

/* Each ends with an empty row. */
extern const struct row gpu_rows[], manual_rows[];

#define for_each_row(row)                                                   \
	for (const struct row *const *table =                               \
		     (const struct row *[]){ gpu_rows, manual_rows, NULL }; \
	     *table; table++)                                               \
		for (const struct row *row = *table; row->pattern; row++)

static inline bool is_past_gpu(const struct row *row)
{
	return row->model || strstr(row->pattern, MEANS);
}

enum type_class {
	TYPE_INTEGER,
	TYPE_COUNT,
	TYPE_FLOAT,
	TYPE_PREDICATE,
};

struct type {
	const char *name;
	enum type_class class;
	unsigned int register_bits;
	/* Of one element: a register may hold two. */
	unsigned int bits;
	unsigned int mantissa_bits;
};

static inline int bias(const struct type *type)
{
	return (1 << (type->bits - type->mantissa_bits - 2)) - 1;
}

/* One register of an operand. */
struct slot {
	char name;
	unsigned int index;
	const struct type *type;
};

#define MAX_INPUTS 24
#define MAX_OUTPUTS 12
/* A form with more inputs than this only gets varying, random ones. */
#define MAX_SHAPED_INPUTS 4

struct form {
	const struct row *row;
	char *text;
	/* The text with registers for operands. */
	char *code;
	/* What follows MEANS in @code, or else all of it. */
	const char *gpu_code;
	struct slot inputs[MAX_INPUTS];
	struct slot outputs[MAX_OUTPUTS];
	unsigned int nr_inputs;
	unsigned int nr_outputs;
};

/* expand.c */
struct form *expand_row(const struct row *row, size_t *nr_forms);
void free_forms(struct form *forms, size_t nr_forms);

/* kernel.c: PTX with a kernel "form<index>" for each form, to be freed. */
char *write_module(const struct form *forms, size_t nr_forms, bool for_gpu);

/* values.c */
#define NR_STYLES 8

uint64_t next_random(uint64_t *state);
uint64_t low_bits(uint64_t value, unsigned int bits);
/* The edge values, the most telling ones first. */
unsigned int nr_edges(const struct type *type);
uint64_t edge_value(const struct type *type, unsigned int index);
/* Values of one style have like magnitudes; the lower the style, the tamer. */
uint64_t random_value(const struct type *type, unsigned int style, uint64_t *state);

enum shape_kind {
	SHAPE_UNIFORM,
	SHAPE_AFFINE,
	SHAPE_VARYING,
};

/* How the threads of a block come by one input. Affine is base + x * step_x + y * step_y. */
struct shape {
	uint64_t base;
	int32_t step_x;
	int32_t step_y;
	uint64_t kind;
};

#define CELL_SIZE 32
#define UNTOUCHED 0x5a5a5a5a5a5a5a5bull

/* One launch. Its arrays are in memory that the GPU can reach. */
struct pass {
	unsigned int block_x;
	unsigned int block_y;
	unsigned int nr_blocks;
	unsigned int nr_threads;
	/* [input][thread]: filled in for every shape, but read only by varying inputs. */
	uint64_t *inputs;
	/* [output][thread]: UNTOUCHED where the mask leaves a thread out. */
	uint64_t *outputs;
	/* [block][input] */
	struct shape *shapes;
	/* [warp] */
	uint32_t *masks;
	/* CELL_SIZE bytes a thread, for forms that use global memory. */
	void *cells;
};

/*
 * The first pass has the table of cases, whose results are recorded whole. The others have shaped
 * operands and partial masks, and a digest of their results is recorded.
 */
#define NR_PASSES 5

/* kernel.c: a kernel of one thread that has every @step-th case of @pass as literals. */
char *write_literal_module(const struct form *form, const struct pass *pass, unsigned int step);

/* passes.c: @scale multiplies the number of random cases. */
size_t passes_memory_size(unsigned int scale);
void plan_passes(const struct form *form, unsigned int scale, void *memory,
		 struct pass passes[NR_PASSES]);
uint64_t digest_pass(const struct form *form, const struct pass *pass);

/* narrow.c: the models of conversions to and from narrow floats. */
uint64_t model_narrowing(const struct form *form, const uint64_t *inputs);
uint64_t model_widening(const struct form *form, const uint64_t *inputs);

/* recording.c */
struct recording {
	char gpu[128];
	uint32_t scale;
	FILE *stream;
	char *data;
	size_t size;
};

struct record {
	uint64_t digests[NR_PASSES];
	const uint8_t *planes;
	uint32_t nr_threads;
	/* All of it, as it stands in the recording. */
	const char *start, *end;
};

void recording_start(struct recording *recording, const char *gpu, unsigned int scale);
void recording_add(struct recording *recording, const struct form *form,
		   const struct pass passes[NR_PASSES]);
void recording_save(struct recording *recording, const char *path);
void recording_load(struct recording *recording, const char *path);
bool recording_find(struct recording *recording, const struct form *form, struct record *record);
uint64_t recorded_value(const struct form *form, const struct record *record, unsigned int output,
			unsigned int thread);
void recording_free(struct recording *recording);

#endif
