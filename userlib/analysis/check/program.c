// SPDX-License-Identifier: MIT
/* What the checker keeps of each program that has run. */
#include "check.h"
#include "opcodes.h"

struct path {
	u32 from, to;
	bool exists;
};

/* By content, so that a module which is loaded again and again is kept once. */
static int compare_programs(const void *left, const void *right)
{
	const struct vgpu_image *a = ((const struct program *)left)->image;
	const struct vgpu_image *b = ((const struct program *)right)->image;

	if (a->size != b->size)
		return a->size < b->size ? -1 : 1;
	return a == b ? 0 : memcmp(a->header, b->header, a->size);
}

/* Those of libvgpu's device library, with C++'s new and delete. */
static bool is_allocator(const char *name)
{
	return name && (!strcmp(name, "malloc") || !strcmp(name, "free") ||
			!strncmp(name, "_Zn", 3) || !strncmp(name, "_Zd", 3));
}

static void find_allocator(struct program *program)
{
	u32 count = program->image->header->nr_insns;
	bool has_notices = false;

	program->in_allocator = check_alloc(count * sizeof(bool));
	for (u32 pc = 0; pc < count; pc++) {
		program->in_allocator[pc] =
			is_allocator(vgpu_notes_place(program->notes, pc).function);
		has_notices |= program->in_allocator[pc] &&
			       program->image->insns[pc].opcode == VGPU_OP_NOTIFY;
	}
	/* A program's own allocator is checked like the rest of it. */
	if (!has_notices) {
		free(program->in_allocator);
		program->in_allocator = NULL;
	}
}

struct program *program_of(struct checker *checker, const struct vgpu_program *engine)
{
	struct program key = { .image = vgpu_program_image(engine) }, *program;
	bool added;

	program = check_intern(&checker->programs, &key, sizeof(key), compare_programs, &added);
	if (added) {
		/* A report may name it long after its module has gone. */
		vgpu_program_get((struct vgpu_program *)engine);
		program->notes =
			check_need(vgpu_notes_read(program->image->header, program->image->size));
		program->load_verdicts = check_alloc(program->image->header->nr_insns);
		find_allocator(program);
	}
	return program;
}

u32 program_nr_registers(const struct program *program)
{
	const struct vgpu_image_header *header = program->image->header;

	return header->nr_r + header->nr_d + header->nr_p;
}

int program_register(const struct program *program, const struct vgpu_insn *insn, u32 operand)
{
	const struct vgpu_image_header *header = program->image->header;
	u32 index = insn->operand[operand];

	if (index & VGPU_OPERAND_CONSTANT)
		return -1;
	switch (operand_letter(opcode_info(insn->opcode), insn->mod, operand) | 0x20) {
	case 'p':
		return header->nr_r + header->nr_d + index;
	case 'd':
		return header->nr_r + index;
	default:
		return index;
	}
}

u32 insn_nr_destinations(const struct vgpu_insn *insn)
{
	const char *signature = opcode_info(insn->opcode)->signature;
	u32 count = 0;

	while (letter_is_destination(signature[count]))
		count++;
	return count;
}

bool program_is_in_kernel(const struct program *program, u32 function, u32 pc)
{
	const struct vgpu_image *image = program->image;

	return pc >= image->functions[function].entry &&
	       (function + 1 == image->header->nr_functions ||
		pc < image->functions[function + 1].entry);
}

static bool search(const struct vgpu_image *image, u32 from, u32 to)
{
	bool *seen = check_alloc(image->header->nr_insns), found;
	u32 *pending = check_alloc((image->header->nr_insns + 1) * sizeof(u32)), count = 0;

	for (pending[count++] = from; count;) {
		u32 pc = pending[--count];
		const struct vgpu_insn *insn = &image->insns[pc];
		const struct vgpu_opcode_info *info = opcode_info(insn->opcode);
		u32 nr_next = info->imm_kind == VGPU_IMM_CASES ? insn->imm :
								 !(info->flags & VGPU_OPF_STOP);

		for (u32 i = info->imm_kind == VGPU_IMM_TARGET ? 0 : 1; i <= nr_next; i++) {
			u32 next = i ? pc + i : insn->imm;

			if (!seen[next])
				pending[count++] = next;
			seen[next] = true;
		}
	}
	found = seen[to];
	free(seen);
	free(pending);
	return found;
}

static int compare_paths(const void *a, const void *b)
{
	return memcmp(a, b, offsetof(struct path, exists));
}

bool program_reaches(struct program *program, u32 from, u32 to)
{
	struct path key = { from, to, false }, *path;
	bool added;

	path = check_intern(&program->paths, &key, sizeof(key), compare_paths, &added);
	if (added)
		path->exists = search(program->image, from, to);
	return path->exists;
}
