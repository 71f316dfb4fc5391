// SPDX-License-Identifier: MIT
/* Finds a form's operands, and writes the kernel around it. */
#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "matrix.h"

#define ROWS_SIZE 2048

static const struct element elements[] = {
	{ "b32", 32 },	      { "s32", 32 },	    { "s8", 8 },	   { "u8", 8 },
	{ "s4", 4 },	      { "u4", 4 },	    { "b1", 1 },	   { "f16", 16, 5, 10 },
	{ "bf16", 16, 8, 7 }, { "f32", 32, 8, 23 }, { "tf32", 32, 8, 23 }, { "f64", 64, 11, 52 },
	{ "e4m3", 8, 4, 3 },  { "e5m2", 8, 5, 2 },  { "e3m2", 8, 3, 2 },   { "e2m3", 8, 2, 3 },
	{ "e2m1", 8, 2, 1 },
};

static const struct element packed_e2m1 = { "e2m1", 4, 2, 1 };

static void read_modifier(struct trial *trial, const char *word, unsigned int *nr_types)
{
	size_t length = strcspn(word, ". ");
	char *end;

	if (!trial->m && word[0] == 'm' && isdigit(word[1])) {
		trial->m = strtoul(word + 1, &end, 10);
		trial->n = strtoul(end + 1, &end, 10);
		trial->k = *end == 'k' ? strtoul(end + 1, NULL, 10) : 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(elements) && *nr_types < ARRAY_SIZE(trial->types); i++)
		if (strlen(elements[i].name) == length && !strncmp(word, elements[i].name, length))
			trial->types[(*nr_types)++] = &elements[i];
}

/* What is no product moves plain bits. */
static void read_name(struct trial *trial)
{
	unsigned int nr_types = 0;

	for (const char *at = trial->text; (at = strchr(at, '.'));)
		read_modifier(trial, ++at, &nr_types);
	for (size_t i = 0; nr_types < ARRAY_SIZE(trial->types) && i < ARRAY_SIZE(trial->types); i++)
		trial->types[i] = &elements[0];
	if (mentions(trial, "kind::mxf4")) {
		trial->types[OPERAND_A] = &packed_e2m1;
		trial->types[OPERAND_B] = &packed_e2m1;
	}
	trial->is_sparse = mentions(trial, "@e");
}

static bool is_wide(const struct trial *trial, enum operand operand)
{
	if (operand <= OPERAND_B)
		return trial->types[operand]->bits == 64;
	return operand == OPERAND_DESCRIPTOR_A || operand == OPERAND_DESCRIPTOR_B;
}

static unsigned int count_registers(const struct trial *trial, enum operand operand)
{
	const unsigned int sizes[] = { trial->m * trial->n, trial->m * trial->k >> trial->is_sparse,
				       trial->n * trial->k };
	const char *use = strstr(trial->text, (char[]){ '@', OPERAND_LETTERS[operand], 0 });

	if (!use || operand > OPERAND_B)
		return !!use;
	if (isdigit(use[2]))
		return use[2] - '0';
	return sizes[operand] * trial->types[operand]->bits / (is_wide(trial, operand) ? 64 : 32) /
	       trial->nr_threads;
}

size_t trial_registers_size(const struct trial *trial)
{
	return sizeof(uint64_t) * NR_BLOCKS * trial->nr_threads * trial->nr_registers;
}

size_t trial_size(const struct trial *trial)
{
	return trial_registers_size(trial) + (size_t)NR_BLOCKS * trial->shared_size;
}

/* The caller frees @trial->registers, and shared memory with them. */
void trial_start(struct trial *trial, const char *text)
{
	*trial = (struct trial){ text };
	read_name(trial);
	trial->nr_threads = mentions(trial, "wgmma") ? 4 * WARP_SIZE : WARP_SIZE;
	for (enum operand operand = 0; operand < NR_OPERANDS; operand++) {
		trial->first[operand] = trial->nr_registers;
		trial->count[operand] = count_registers(trial, operand);
		trial->nr_registers += trial->count[operand];
	}
	/* A stride for each tile, three along one, the start, and a pattern. */
	if (mentions(trial, "wgmma"))
		trial->shared_size = ((trial->n > 64 ? trial->n : 64) / 8 + 5) * DESCRIPTOR_RANGE;
	else if (mentions(trial, "["))
		trial->shared_size = ROWS_SIZE;
	trial->registers = calloc(1, trial_size(trial));
	if (!trial->registers)
		err(1, "%s", text);
	trial->shared = (void *)((char *)trial->registers + trial_registers_size(trial));
}

static void write_code(FILE *out, const struct trial *trial)
{
	for (const char *at = trial->text; *at; at++) {
		const char *letter = *at == '@' ? strchr(OPERAND_LETTERS, at[1]) : NULL;
		enum operand operand = letter ? letter - OPERAND_LETTERS : 0;

		if (!letter) {
			fputc(*at, out);
			continue;
		}
		for (unsigned int i = 0; i < trial->count[operand]; i++)
			fprintf(out, "%s%%%c%u",
				i		     ? ", " :
				operand <= OPERAND_B ? "{" :
						       "",
				*letter, i);
		fputs(operand <= OPERAND_B ? "}" : "", out);
		at += isdigit(at[2]) ? 2 : 1;
	}
	fputs(strchr(trial->text, ';') ? "\n" : ";\n", out);
}

static void write_inputs(FILE *out, const struct trial *trial, enum operand operand)
{
	unsigned int bits = is_wide(trial, operand) ? 64 : 32;
	char letter = OPERAND_LETTERS[operand];

	fprintf(out, ".reg .b%u %%%c<%u>;\n", bits, letter, trial->count[operand]);
	for (unsigned int i = 0; i < trial->count[operand]; i++)
		fprintf(out, "ld.global.b%u %%%c%u, [%%registers+%zu];\n", bits, letter, i,
			(trial->first[operand] + i) * sizeof(uint64_t));
	if (operand == OPERAND_ROW)
		fputs("add.u32 %r0, %r0, %base;\n", out);
	else if (operand > OPERAND_B && bits == 64)
		fprintf(out, "add.u64 %%%c0, %%%c0, %%chunks;\n", letter, letter);
}

/* A loop in which the threads copy shared memory, a word each at a time. */
static void write_copy(FILE *out, const struct trial *trial, const char *label, const char *move)
{
	fprintf(out,
		"bar.sync 0;\nshl.b32 %%count, %%thread, 2;\n%s: .pragma \"nounroll\";\n"
		"mad.wide.u32 %%from, %%count, 1, %%image;\nadd.u32 %%to, %%count, %%base;\n%s\n"
		"add.u32 %%count, %%count, %u;\nsetp.lt.u32 %%more, %%count, %u;\n@%%more bra %s;\n"
		"fence.proxy.async;\nbar.sync 0;\n",
		label, move, 4 * trial->nr_threads, trial->shared_size, label);
}

static void write_prologue(FILE *out, const struct trial *trial, const char *target)
{
	fprintf(out,
		".version 8.8\n.target %s\n.address_size 64\n"
		".extern .shared .align 1024 .b8 memory[];\n"
		".visible .entry form(.param .u64 data)\n{\n"
		".reg .b32 %%thread, %%block, %%count, %%base, %%to, %%word;\n"
		".reg .b64 %%registers, %%image, %%from, %%wide, %%chunks;\n"
		".reg .pred %%odd, %%more;\n"
		"mov.u32 %%thread, %%tid.x;\nmov.u32 %%block, %%ctaid.x;\n"
		"and.b32 %%word, %%block, 1;\nsetp.ne.u32 %%odd, %%word, 0;\n"
		"mov.u32 %%base, memory;\nshr.u32 %%word, %%base, 4;\ncvt.u64.u32 %%chunks, %%word;\n"
		"ld.param.u64 %%registers, [data];\nadd.u64 %%image, %%registers, %zu;\n"
		"mad.wide.u32 %%image, %%block, %u, %%image;\n"
		"mad.lo.u32 %%word, %%block, %u, %%thread;\n"
		"mad.wide.u32 %%registers, %%word, %zu, %%registers;\n",
		target, trial_registers_size(trial), trial->shared_size, trial->nr_threads,
		trial->nr_registers * sizeof(uint64_t));
}

char *trial_kernel(const struct trial *trial, const char *target)
{
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	write_prologue(out, trial, target);
	if (trial->shared_size)
		write_copy(out, trial, "fill",
			   "ld.global.u32 %word, [%from];\nst.shared.u32 [%to], %word;");
	for (enum operand operand = 0; operand < NR_OPERANDS; operand++)
		if (trial->count[operand])
			write_inputs(out, trial, operand);
	write_code(out, trial);
	for (unsigned int i = 0; i < trial->count[OPERAND_D]; i++)
		fprintf(out, "st.global.b%u [%%registers+%zu], %%d%u;\n",
			is_wide(trial, OPERAND_D) ? 64 : 32, i * sizeof(uint64_t), i);
	if (mentions(trial, "], @d"))
		write_copy(out, trial, "empty",
			   "ld.shared.u32 %word, [%to];\nst.global.u32 [%from], %word;");
	fputs("ret;\n}\n", out);
	fclose(out);
	return text;
}
