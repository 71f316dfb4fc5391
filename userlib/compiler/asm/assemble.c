// SPDX-License-Identifier: MIT
/* From text to an image. It checks the syntax and leaves the rest to the verifier. */
#include <stdlib.h>

#include "../assembly.h"
#include "../ptx/lex.h"
#include "../support/image.h"
#include "syntax.h"

struct label_use {
	struct token label;
	uint32_t pc;
};

struct assembler {
	const struct vgpu_ptx_text *text;
	struct arena arena;
	struct lexer lex;
	/* The last two lead to indices: from a value, and from the address of a name. */
	struct map names, constant_indices, labels;
	struct vgpu_image_header header;
	/* The sizes of the files that the code needs, used if there is no .image. */
	struct vgpu_image_header needed;
	bool has_header;
	DECLARE_VECTOR(struct vgpu_image_function) functions;
	DECLARE_VECTOR(__u64) constants;
	DECLARE_VECTOR(struct vgpu_insn) insns;
	DECLARE_VECTOR(char) notes;
	DECLARE_VECTOR(struct label_use) label_uses;
	void *image;
};

static void read_fields(struct assembler *a, const struct field *fields, void *record)
{
	while (a->lex.token.kind != ';') {
		const struct field *field = fields;
		uint32_t value;

		while (field->name && !lex_accept_word(&a->lex, field->name))
			field++;
		if (!field->name)
			lex_expected(&a->lex, "the name of a field");
		value = lex_integer(&a->lex, (1ull << 8 * field->size) - 1);
		memcpy((char *)record + field->offset, &value, field->size);
		if (!lex_accept(&a->lex, ','))
			break;
	}
}

static uint64_t read_number(struct assembler *a)
{
	bool negative = lex_accept(&a->lex, '-');
	uint64_t bits;

	if (!negative && (a->lex.token.kind == TOKEN_F32 || a->lex.token.kind == TOKEN_F64))
		return lex_next(&a->lex).bits;
	bits = lex_integer(&a->lex, UINT64_MAX);
	return negative ? -bits : bits;
}

static uint32_t add_constant(struct assembler *a, uint64_t bits, bool even_if_known)
{
	void **slot = map_slot(&a->arena, &a->constant_indices, bits);

	if (*slot && !even_if_known)
		return *(uint32_t *)*slot;
	*slot = arena_copy(&a->arena, &a->constants.count, sizeof(uint32_t));
	PUSH(&a->arena, a->constants, bits);
	return a->constants.count - 1;
}

static bool has_number(const char *text, const char *prefix, unsigned long most,
		       unsigned long *number)
{
	size_t length = strlen(prefix);
	char *end;

	if (strncmp(text, prefix, length) != 0)
		return false;
	*number = strtoul(text + length, &end, 10);
	return end > text + length && !*end && *number <= most;
}

static uint16_t read_operand_as(struct assembler *a, char letter)
{
	const char file[] = { (char)(letter | 0x20), '\0' };
	__u16 *size = file[0] == 'r' ? &a->needed.nr_r : &a->needed.nr_p;
	unsigned long number;
	const char *word;

	if (a->lex.token.kind != TOKEN_WORD) {
		number = add_constant(a, read_number(a), false);
		if (number >= VGPU_MAX_CONSTANTS)
			lex_fail(&a->lex, VGPU_PTX_LIMIT, "there are over %u constants",
				 VGPU_MAX_CONSTANTS);
		return VGPU_OPERAND_CONSTANT | number;
	}
	word = a->lex.token.name->text;
	if (has_number(word, "c", VGPU_OPERAND_CONSTANT - 1, &number))
		number |= VGPU_OPERAND_CONSTANT;
	else if (!has_number(word, file, VGPU_OPERAND_CONSTANT - 1, &number))
		lex_error(&a->lex, "expected a number or a register of the %s file, not %s", file,
			  word);
	lex_next(&a->lex);
	size = file[0] == 'd' ? &a->needed.nr_d : size;
	if (number < VGPU_OPERAND_CONSTANT && number >= *size)
		*size = number + 1;
	return number;
}

static uint16_t read_mod(struct assembler *a, const struct vgpu_opcode_info *info,
			 const char *suffix)
{
	char *rest = arena_string(&a->arena, suffix, strlen(suffix));
	uint16_t mod = 0, given = 0;

	for (strsep(&rest, "."); rest;) {
		const struct mod_word *word = mod_words(info->mod_kind);
		const char *name = strsep(&rest, ".");
		unsigned long number = 0;

		while (word->name && strcmp(word->name, name) != 0)
			word++;
		if (given & word->mask ||
		    (!word->name && !has_number(name, "mod", UINT16_MAX, &number)))
			lex_error(&a->lex, "modifier .%s does not fit here", name);
		given |= word->mask;
		mod |= word->value | number;
	}
	return mod;
}

static uint32_t read_immediate(struct assembler *a, enum vgpu_imm_kind kind)
{
	if (kind == VGPU_IMM_TARGET) {
		PUSH(&a->arena, a->label_uses, { lex_expect(&a->lex, TOKEN_WORD), a->insns.count });
		return 0;
	}
	for (uint32_t imm = 0; imm_word(kind, imm); imm++)
		if (lex_accept_word(&a->lex, imm_word(kind, imm)))
			return imm;
	return lex_integer(&a->lex, UINT32_MAX);
}

static uint32_t read_offset(struct assembler *a)
{
	if (lex_accept(&a->lex, '-'))
		return -lex_integer(&a->lex, 1u << 31);
	return lex_accept(&a->lex, '+') ? lex_integer(&a->lex, INT32_MAX) : 0;
}

static void read_insn(struct assembler *a, const struct token *word)
{
	struct vgpu_insn insn = {};
	const struct vgpu_opcode_info *info;
	const char *suffix;
	unsigned int i;

	insn.opcode = opcode_named(word->name->text, &suffix);
	info = opcode_info(insn.opcode);
	if (!info)
		fail(a->arena.failure, VGPU_PTX_INVALID, a->lex.text_name, word->line,
		     "there is no instruction %s", word->name->text);
	insn.mod = read_mod(a, info, suffix);
	for (i = 0; info->signature[i]; i++) {
		if (i)
			lex_expect(&a->lex, ',');
		if (info->signature[i] == 'a')
			lex_expect(&a->lex, '[');
		insn.operand[i] = read_operand_as(a, operand_letter(info, insn.mod, i));
		if (info->signature[i] == 'a') {
			insn.imm = read_offset(a);
			lex_expect(&a->lex, ']');
		}
	}
	if (info->imm_kind != VGPU_IMM_NONE && info->imm_kind != VGPU_IMM_OFFSET) {
		if (i)
			lex_expect(&a->lex, ',');
		insn.imm = read_immediate(a, info->imm_kind);
	}
	PUSH(&a->arena, a->insns, insn);
}

static void read_raw_insn(struct assembler *a)
{
	struct vgpu_insn insn = { .opcode = lex_integer(&a->lex, UINT16_MAX) };

	lex_expect(&a->lex, ',');
	insn.mod = lex_integer(&a->lex, UINT16_MAX);
	lex_expect(&a->lex, ',');
	insn.imm = lex_integer(&a->lex, UINT32_MAX);
	for (size_t i = 0; i < VGPU_MAX_OPERANDS && lex_accept(&a->lex, ','); i++)
		insn.operand[i] = lex_integer(&a->lex, UINT16_MAX);
	PUSH(&a->arena, a->insns, insn);
}

static void read_directive(struct assembler *a)
{
	if (lex_accept_directive(&a->lex, "image")) {
		a->has_header = true;
		read_fields(a, header_fields, &a->header);
	} else if (lex_accept_directive(&a->lex, "function")) {
		PUSH(&a->arena, a->functions, { .entry = a->insns.count });
		read_fields(a, function_fields, &a->functions.at[a->functions.count - 1]);
	} else if (lex_accept_directive(&a->lex, "constants")) {
		do
			add_constant(a, read_number(a), true);
		while (lex_accept(&a->lex, ','));
	} else if (lex_accept_directive(&a->lex, "notes")) {
		const struct ptx_name *string = lex_expect(&a->lex, TOKEN_STRING).name;

		for (uint32_t i = 0; i < string->length; i++)
			PUSH(&a->arena, a->notes, string->text[i]);
	} else if (lex_accept_directive(&a->lex, "raw")) {
		read_raw_insn(a);
	} else {
		lex_expected(&a->lex, "an instruction, a label or a directive");
	}
}

static void read_statement(struct assembler *a)
{
	struct token word = a->lex.token;
	void **label;

	if (!lex_accept(&a->lex, TOKEN_WORD)) {
		read_directive(a);
	} else if (a->lex.token.kind != ':') {
		read_insn(a, &word);
	} else {
		label = map_slot(&a->arena, &a->labels, (uintptr_t)word.name);
		if (*label)
			lex_error(&a->lex, "label %s is defined twice", word.name->text);
		*label = arena_copy(&a->arena, &a->insns.count, sizeof(uint32_t));
		lex_next(&a->lex);
		return;
	}
	lex_expect(&a->lex, ';');
}

static void resolve_labels(struct assembler *a)
{
	for (uint32_t i = 0; i < a->label_uses.count; i++) {
		const struct label_use *use = &a->label_uses.at[i];
		const uint32_t *pc = *map_slot(&a->arena, &a->labels, (uintptr_t)use->label.name);

		if (!pc)
			fail(a->arena.failure, VGPU_PTX_INVALID, a->lex.text_name, use->label.line,
			     "there is no label %s", use->label.name->text);
		a->insns.at[use->pc].imm = *pc;
	}
}

static void assemble_text(void *arg)
{
	struct assembler *a = arg;
	struct vgpu_image_header *header = &a->header;

	a->header.version = VGPU_ISA_VERSION;
	a->needed.version = VGPU_ISA_VERSION;
	lex_start(&a->lex, &a->arena, &a->names, a->text);
	while (a->lex.token.kind != TOKEN_END)
		read_statement(a);
	if (!a->has_header && !a->insns.count)
		lex_expected(&a->lex, "an instruction");
	resolve_labels(a);
	if (!a->has_header)
		*header = a->needed;
	header->magic = VGPU_IMAGE_MAGIC;
	header->nr_functions = a->functions.count;
	header->nr_constants = a->constants.count;
	header->nr_insns = a->insns.count;
	header->notes_size = a->notes.count;
	a->image = malloc(image_size(header));
	if (!a->image)
		fail(a->arena.failure, VGPU_PTX_NO_MEMORY, NULL, 0, "out of memory");
	image_join(&(struct image){ *header, a->functions.at, a->constants.at, a->insns.at,
				    a->notes.at },
		   a->image);
}

void *vgpu_assemble(const struct vgpu_ptx_text *text, size_t *size, struct vgpu_ptx_error *error)
{
	struct failure failure = { .error = error };
	struct assembler a = { text, .arena.failure = &failure };

	*size = attempt(&failure, assemble_text, &a) ? image_size(&a.header) : 0;
	arena_free(&a.arena);
	return a.image;
}
