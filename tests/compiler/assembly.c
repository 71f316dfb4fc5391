// SPDX-License-Identifier: MIT
/* The assembler and the disassembler undo each other. */
#include <stdlib.h>

#include "generate.h"
#include "support/image.h"
#include "opcodes.h"
#include "support.h"

#define MAX_OPCODE 0x400

static void *assemble(const char *text, size_t *size, struct vgpu_ptx_error *error)
{
	return vgpu_assemble(&(struct vgpu_ptx_text){ .name = "s", .data = text, .size = SIZE_MAX },
			     size, error);
}

/* Returns the text. */
static const char *check_round_trip(const void *image, size_t size)
{
	struct vgpu_ptx_error error;
	FILE *stream = open_text();
	const char *text;
	size_t new_size;
	void *again;

	CHECK(vgpu_disassemble(image, size, stream, &error));
	text = close_text(stream);
	again = assemble(text, &new_size, &error);
	CHECK_STR(error.message, "");
	CHECK_EQ(new_size, size);
	CHECK(!memcmp(again, image, size));
	free(again);
	return text;
}

static void compiled_kernels_come_back(void)
{
	for (uint32_t seed = 1; seed <= 10; seed++) {
		unsigned int threads[3];
		char *ptx = generate_kernel(seed, threads);
		const struct vgpu_ptx_program *program;
		const char *text;
		char *name = strstr(ptx, "entry test") + strlen("entry ");

		memset(name, ' ', strlen("test"));
		*name = 'k';
		program = compile(ptx);
		free(ptx);
		text = check_round_trip(program->image, program->image_size);
		CHECK(!strstr(text, ".raw") && !strstr(text, ".mod"));
	}
}

static uint32_t small_or_any(void)
{
	return random() % (random() % 4 ? 8 : RAND_MAX);
}

static void fill_at_random(void *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((uint8_t *)data)[i] = random() % 2 ? 0 : random();
}

static void any_instruction_comes_back(void)
{
	static struct vgpu_insn insns[MAX_OPCODE];
	static uint64_t data[MAX_OPCODE * 4];
	struct vgpu_image_function functions[2];
	__u64 constants[4];
	char notes[100];
	struct image image = {
		.functions = functions, .constants = constants, .insns = insns, .notes = notes
	};

	for (int round = 0; round < 40; round++) {
		fill_at_random(&image.header, sizeof(image.header));
		image.header.magic = VGPU_IMAGE_MAGIC;
		image.header.nr_functions = 2;
		image.header.nr_constants = 4;
		image.header.nr_insns = MAX_OPCODE;
		image.header.notes_size = sizeof(notes);
		fill_at_random(functions, sizeof(functions));
		fill_at_random(constants, sizeof(constants));
		fill_at_random(notes, sizeof(notes));
		constants[3] = constants[round % 4];
		for (unsigned int opcode = 0; opcode < MAX_OPCODE; opcode++) {
			const struct vgpu_opcode_info *info = opcode_info(opcode);

			insns[opcode] = (struct vgpu_insn){ .opcode = opcode,
							    .mod = small_or_any() };
			insns[opcode].imm = (info && info->imm_kind) || !round ? small_or_any() : 0;
			for (size_t i = 0; i < (info && round ? strlen(info->signature) : 3); i++)
				insns[opcode].operand[i] = small_or_any() | (random() % 2) << 15;
		}
		image_join(&image, data);
		check_round_trip(data, image_size(&image.header));
	}
}

static void a_short_program_needs_no_header(void)
{
	struct vgpu_ptx_error error;
	size_t size;
	struct vgpu_image_header *header =
		assemble(".function flags 1; top: add.f32.rz r4, r1, 0f3f800000;"
			 "st.b32.shared [r0-4], -1; bra.if.not p2, top; exit;",
			 &size, &error);

	CHECK(header);
	CHECK(header->nr_r == 5 && !header->nr_d && header->nr_p == 3 && header->nr_constants == 2);
	CHECK_CONTAINS(check_round_trip(header, size), "bra.if.not p2, L0;");
	free(header);
}

static void errors_name_cause_and_line(void)
{
	static const char *const cases[][2] = {
		{ "\nfrob r0;", "s:2: there is no instruction frob" },
		{ "add.b32 r0, d1, 2;", "a register of the r file, not d1" },
		{ "add.f32.rz.rm r0, r0, r0;", "modifier .rm does not fit" },
		{ "add.b32 r0, r1;", "expected ','" },
		{ "exit;\nbra away;", "s:2: there is no label away" },
		{ "a: a:", "label a is defined twice" },
		{ "// exit;", "expected an instruction, but the text ends" },
		{ ".image r 70000;", "70000 is too large" },
	};
	struct vgpu_image_header header = { .magic = VGPU_IMAGE_MAGIC, .nr_insns = UINT32_MAX };
	struct vgpu_ptx_error error;
	size_t size;

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		CHECK(!assemble(cases[i][0], &size, &error));
		CHECK_CONTAINS(error.message, cases[i][1]);
	}
	CHECK(!vgpu_disassemble(&header, sizeof(header), stdout, &error));
	CHECK_CONTAINS(error.message, "its size is not what its header says");
}

TAP_MAIN(TAP_CASE(compiled_kernels_come_back), TAP_CASE(any_instruction_comes_back),
	 TAP_CASE(a_short_program_needs_no_header), TAP_CASE(errors_name_cause_and_line))
