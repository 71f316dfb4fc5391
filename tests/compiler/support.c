// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "program.h"
#include "support.h"

#define MAX_VARIABLES 64

const struct compiled *try_texts(const struct vgpu_ptx_text *texts, size_t count)
{
	static uint64_t addresses[MAX_VARIABLES];
	static struct compiled last;
	char why[VGPU_REJECTION_SIZE];
	struct vgpu_image image;

	vgpu_ptx_program_free(last.program);
	vgpu_ptx_module_free(last.module);
	last = (struct compiled){ .placement = { addresses, FIRST_ID } };
	for (size_t i = 0; i < MAX_VARIABLES; i++)
		addresses[i] = FIRST_ADDRESS * (i + 1);
	last.module = vgpu_ptx_link(texts, count, &last.error);
	if (!last.module)
		return &last;
	CHECK(last.module->nr_variables <= MAX_VARIABLES);
	last.program = vgpu_ptx_compile(last.module, vgpu_ptx_find_kernel(last.module, "k"),
					&last.placement, VGPU_PTX_VALIDATE, &last.error);
	if (last.error.status == VGPU_PTX_INTERNAL)
		FAIL("%s", last.error.message);
	if (last.program && vgpu_verify(last.program->image, last.program->image_size, &image, why))
		FAIL("the verifier says: %s", why);
	return &last;
}

const struct compiled *try_text(const char *text)
{
	return try_texts(&(struct vgpu_ptx_text){ .data = text, .size = strlen(text) }, 1);
}

const struct vgpu_ptx_program *compile(const char *text)
{
	const struct compiled *compiled = try_text(text);

	if (!compiled->program)
		FAIL("%s", compiled->error.message);
	return compiled->program;
}

const char *code_of(const char *text)
{
	const struct vgpu_ptx_program *program = compile(text);
	char why[VGPU_REJECTION_SIZE], line[VGPU_INSN_TEXT_SIZE];
	struct vgpu_image image;
	FILE *code = open_text();

	vgpu_verify(program->image, program->image_size, &image, why);
	for (uint32_t pc = 0; pc < image.header->nr_insns; pc++) {
		vgpu_format_insn(&image.insns[pc], image.constants, image.header->nr_constants,
				 line);
		fprintf(code, "%s\n", line);
	}
	return close_text(code);
}

unsigned int count_in(const char *text, const char *word)
{
	unsigned int count = 0;

	for (text = strstr(text, word); text; text = strstr(text + 1, word))
		count++;
	return count;
}

static char *grown_text;

FILE *open_text(void)
{
	static size_t size;
	FILE *stream;

	free(grown_text);
	grown_text = NULL;
	stream = open_memstream(&grown_text, &size);
	CHECK(stream);
	return stream;
}

const char *close_text(FILE *stream)
{
	CHECK(!fclose(stream));
	return grown_text;
}
