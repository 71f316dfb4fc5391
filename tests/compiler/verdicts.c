// SPDX-License-Identifier: MIT
/*
 * Reads the verdicts of NVIDIA's assembler from standard input, and prints those that the checker
 * of PTX does not share. verdicts/ptxas.py describes them.
 * With --forms it prints the table of forms, and with files it says which of them are invalid.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler.h"
#include "ptx/forms/forms.h"

#define FRAME "tests/compiler/verdicts/frame.ptx"
#define HEADER ".version %s .target %s .address_size 64\n"

static void print_forms(void)
{
	static const char *const *const tables[] = PTX_FORM_TABLES;

	for (size_t i = 0; i < sizeof(tables) / sizeof(tables[0]); i++)
		for (const char *const *form = tables[i]; *form; form++)
			puts(*form);
}

static bool has_operand(const char *instruction, const char *name)
{
	return strstr(strchrnul(instruction, ' '), name);
}

static char *text_of(const char *line, const char *frame)
{
	char version[8], target[16], *text;
	const char *rest;
	int length;

	if (*line == '.')
		return strdup(line);
	if (sscanf(line, "%7s %15s %n", version, target, &length) != 2)
		errx(2, "this is no verdict: %s", line);
	rest = line + length;
	if (*rest == '.')
		length = asprintf(&text, HEADER "%s", version, target, rest);
	else
		length = asprintf(&text, HEADER "%s%s%s%s;}", version, target, frame,
				  has_operand(rest, "b128") ? ".reg .b128 b128; " : "",
				  has_operand(rest, "f16x2") ? ".reg .f16x2 f16x2; " : "", rest);
	if (length < 0)
		err(2, "asprintf");
	return text;
}

static bool agrees(const char *line, const char *frame)
{
	char *text = text_of(line + 2, frame);
	struct vgpu_ptx_text checked = { .data = text, .size = strlen(text), .checked = true };
	struct vgpu_ptx_error error;
	struct vgpu_ptx_module *module = vgpu_ptx_link(&checked, 1, &error);
	bool is_valid = module;

	vgpu_ptx_module_free(module);
	free(text);
	if (is_valid == (*line == '+'))
		return true;
	printf("%s\t%s\n", line, is_valid ? "accepted" : error.message);
	return false;
}

static char *read_text(const char *path)
{
	FILE *file = fopen(path, "r");
	char *text = NULL;
	size_t size = 0;

	if (!file || getdelim(&text, &size, '\0', file) < 0 || fclose(file))
		err(2, "%s", path);
	return text;
}

static bool all_agree(void)
{
	size_t size = 0, nr_verdicts = 0, nr_different = 0;
	char *frame = read_text(FRAME), *line = NULL;

	while (getline(&line, &size, stdin) > 0) {
		line[strcspn(line, "\n")] = '\0';
		if (*line == '+' || *line == '-') {
			nr_verdicts++;
			nr_different += !agrees(line, frame);
		}
	}
	free(line);
	free(frame);
	if (!nr_verdicts)
		errx(2, "there are no verdicts");
	return !nr_different;
}

/* As a library it may use what it does not define. */
static bool is_valid_file(const char *path)
{
	char *data = read_text(path);
	struct vgpu_ptx_text text = { path, data, strlen(data), VGPU_PTX_LIBRARY, true };
	struct vgpu_ptx_error error;

	vgpu_ptx_module_free(vgpu_ptx_link(&text, 1, &error));
	free(data);
	if (error.status)
		puts(error.message);
	return !error.status;
}

int main(int argc, char **argv)
{
	bool passed = argc > 1 || all_agree();

	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "--forms"))
			print_forms();
		else
			passed &= is_valid_file(argv[i]);
	}
	return !passed;
}
