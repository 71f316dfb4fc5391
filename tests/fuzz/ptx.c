// SPDX-License-Identifier: MIT
/*
 * Any text is refused with a message, or compiles to images that the verifier accepts and that come
 * back from the disassembler. A form feed separates texts to link. The assembler gets the text too.
 */
#include <string.h>

#include "assembly.h"
#include "input.h"
#include "program.h"

#define MAX_TEXTS 3
#define MAX_KERNELS 3

static void check_round_trip(const void *image, size_t size)
{
	struct vgpu_ptx_text text = {};
	struct vgpu_ptx_error error;
	char *data;
	FILE *stream = open_memstream(&data, &text.size);
	size_t new_size;
	void *again;

	REQUIRE(stream && vgpu_disassemble(image, size, stream, &error) && !fclose(stream));
	text.data = data;
	again = vgpu_assemble(&text, &new_size, &error);
	REQUIRE(again && new_size == size && !memcmp(again, image, size));
	free(again);
	free(data);
}

/* With the escape to the ISA, a text can ask for what the verifier refuses. */
static void check_kernel(const struct vgpu_ptx_module *module, uint32_t kernel,
			 const struct vgpu_ptx_placement *placement, unsigned int flags,
			 bool escapes)
{
	struct vgpu_ptx_error error;
	struct vgpu_ptx_program *program = vgpu_ptx_compile(module, kernel, placement,
							    flags | VGPU_PTX_VALIDATE, &error);
	char why[VGPU_REJECTION_SIZE];
	struct vgpu_image image;

	REQUIRE(program || (error.status && error.message[0]));
	require(error.status != VGPU_PTX_INTERNAL, error.message);
	if (program && !escapes)
		require(!vgpu_verify(program->image, program->image_size, &image, why), why);
	if (program && !flags)
		check_round_trip(program->image, program->image_size);
	vgpu_ptx_program_free(program);
}

static void check_module(const struct vgpu_ptx_module *module, bool escapes)
{
	uint64_t *addresses = calloc(module->nr_variables + 1, sizeof(*addresses));
	struct vgpu_ptx_placement placement = { .addresses = addresses, .first_function_id = 1 };

	for (uint32_t i = 0; i < module->nr_variables; i++) {
		void *bytes = malloc(module->variables[i].initial_size);

		REQUIRE(module->variables[i].initial_size <= module->variables[i].size);
		addresses[i] = (i + 1ull) << 32;
		vgpu_ptx_initial_value(module, i, &placement, bytes);
		free(bytes);
	}
	for (uint32_t i = 0; i < module->nr_kernels && i < MAX_KERNELS; i++) {
		check_kernel(module, i, &placement, 0, escapes);
		check_kernel(module, i, &placement, VGPU_PTX_NO_OPTIMISE, escapes);
	}
	free(addresses);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *at = (const char *)data, *end = at + size;
	struct vgpu_ptx_text texts[MAX_TEXTS];
	struct vgpu_ptx_module *module;
	struct vgpu_ptx_error error;
	size_t count = 0, image_size;
	void *image;

	do {
		const char *next = memchr(at, '\f', end - at) ?: end;

		texts[count] =
			(struct vgpu_ptx_text){ .data = at, .size = next - at, .role = count };
		at = next + (next < end);
	} while (++count < MAX_TEXTS && at < end);
	texts->checked = true;
	vgpu_ptx_module_free(vgpu_ptx_link(texts, count, &error));
	texts->checked = false;
	module = vgpu_ptx_link(texts, count, &error);
	REQUIRE(module || (error.status && error.message[0]));
	if (module)
		check_module(module, memmem(data, size, "vgpu", 4));
	vgpu_ptx_module_free(module);
	image = vgpu_assemble(texts, &image_size, &error);
	if (image)
		check_round_trip(image, image_size);
	free(image);
	return 0;
}
