// SPDX-License-Identifier: MIT
/* From an image to text. Whatever has no plain spelling gets one in numbers. */
#include <stdarg.h>
#include <stdlib.h>

#include "../assembly.h"
#include "../notes.h"
#include "../support/arena.h"
#include "../support/image.h"
#include "syntax.h"

#define CONSTANTS_A_LINE 6
#define NOTE_BYTES_A_LINE 72

struct line {
	char *text;
	size_t length;
};

struct disassembler {
	FILE *out;
	struct image image;
	struct vgpu_notes *notes;
	struct arena arena;
	/* The constants that can go by their value: none if a value is in the pool twice. */
	uint32_t nr_plain_constants;
	bool *is_target;
	/* Each function can stand before its first instruction. */
	bool in_order;
};

static __attribute__((format(printf, 2, 3))) void add(struct line *line, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(line->text + line->length, VGPU_INSN_TEXT_SIZE - line->length, format, args);
	va_end(args);
	line->length += strlen(line->text + line->length);
}

static void add_raw(struct line *line, const struct vgpu_insn *insn)
{
	add(line, ".raw %#x, %#x, %#x", insn->opcode, insn->mod, insn->imm);
	for (size_t i = 0; i < VGPU_MAX_OPERANDS; i++)
		add(line, ", %#x", insn->operand[i]);
}

static bool has_plain_spelling(const struct vgpu_insn *insn, const struct vgpu_opcode_info *info)
{
	if (!info || (info->imm_kind == VGPU_IMM_NONE && insn->imm))
		return false;
	for (size_t i = strlen(info->signature); i < VGPU_MAX_OPERANDS; i++)
		if (insn->operand[i])
			return false;
	return true;
}

static void add_mnemonic(struct line *line, const struct vgpu_opcode_info *info, unsigned int mod)
{
	unsigned int left = mod;

	for (const char *letter = info->name; *letter; letter++)
		add(line, "%c", *letter == '_' ? '.' : *letter);
	for (const struct mod_word *word = mod_words(info->mod_kind); word->name; word++) {
		if ((mod & word->mask) == word->value) {
			add(line, ".%s", word->name);
			left &= ~word->mask;
		}
	}
	if (left)
		add(line, ".mod%u", left);
}

static void add_operand(struct line *line, char letter, uint16_t operand, const __u64 *constants,
			uint32_t nr_constants)
{
	uint32_t index = operand & ~VGPU_OPERAND_CONSTANT;

	if (!(operand & VGPU_OPERAND_CONSTANT))
		add(line, "%c%u", letter | 0x20, index);
	else if (index < nr_constants)
		add(line, constants[index] < 1024 ? "%llu" : "%#llx", constants[index]);
	else
		add(line, "c%u", index);
}

static void add_immediate(struct line *line, enum vgpu_imm_kind kind, uint32_t imm)
{
	if (imm_word(kind, imm))
		add(line, "%s", imm_word(kind, imm));
	else if (kind == VGPU_IMM_TARGET)
		add(line, "L%u", imm);
	else
		add(line, kind == VGPU_IMM_TABLE ? "%#x" : "%u", imm);
}

void vgpu_format_insn(const struct vgpu_insn *insn, const __u64 *constants, uint32_t nr_constants,
		      char text[VGPU_INSN_TEXT_SIZE])
{
	const struct vgpu_opcode_info *info = opcode_info(insn->opcode);
	struct line line = { text };
	const char *separator = " ";

	if (!has_plain_spelling(insn, info))
		return add_raw(&line, insn);
	add_mnemonic(&line, info, insn->mod);
	for (unsigned int i = 0; info->signature[i]; i++, separator = ", ") {
		bool is_address = info->signature[i] == 'a';

		add(&line, "%s%s", separator, is_address ? "[" : "");
		add_operand(&line, operand_letter(info, insn->mod, i), insn->operand[i], constants,
			    nr_constants);
		if (is_address && insn->imm && info->imm_kind == VGPU_IMM_OFFSET)
			add(&line, "%+d", (int32_t)insn->imm);
		if (is_address)
			add(&line, "]");
	}
	if (info->imm_kind != VGPU_IMM_NONE && info->imm_kind != VGPU_IMM_OFFSET) {
		add(&line, "%s", separator);
		add_immediate(&line, info->imm_kind, insn->imm);
	}
}

static void print_fields(FILE *out, const char *directive, const struct field *fields,
			 const void *record, bool all)
{
	const char *separator = " ";

	fputs(directive, out);
	for (const struct field *field = fields; field->name; field++) {
		uint32_t value = 0;

		memcpy(&value, (const char *)record + field->offset, field->size);
		if (value || (all && field == fields)) {
			fprintf(out, "%s%s %u", separator, field->name, value);
			separator = ", ";
		}
	}
	fputc(';', out);
}

/* Names come from outside, and must not act on a terminal. */
static void print_name(FILE *out, const char *name)
{
	for (; *name; name++)
		fputc((unsigned char)*name < ' ' || *name == 0x7f ? '?' : *name, out);
}

static void print_function(struct disassembler *d, uint32_t index)
{
	fputc('\n', d->out);
	print_fields(d->out, ".function", function_fields + d->in_order, &d->image.functions[index],
		     !d->in_order);
	fprintf(d->out, " // %u: ", index);
	print_name(d->out, vgpu_notes_function(d->notes, index) ?: "no name");
	fputc('\n', d->out);
}

static bool is_branch(const struct vgpu_insn *insn)
{
	return opcode_info(insn->opcode) && opcode_info(insn->opcode)->imm_kind == VGPU_IMM_TARGET;
}

static void print_insn(struct disassembler *d, uint32_t pc, struct vgpu_source_place *last)
{
	struct vgpu_source_place place = vgpu_notes_place(d->notes, pc);
	const struct vgpu_insn *insn = &d->image.insns[pc];
	char text[VGPU_INSN_TEXT_SIZE];

	if (d->is_target[pc])
		fprintf(d->out, "L%u:\n", pc);
	if (place.file && (place.file != last->file || place.line != last->line)) {
		fputs("\t// ", d->out);
		print_name(d->out, place.file);
		fprintf(d->out, ":%u\n", place.line);
	}
	*last = place;
	if (is_branch(insn) && insn->imm >= d->image.header.nr_insns)
		add_raw(&(struct line){ text }, insn);
	else
		vgpu_format_insn(insn, d->image.constants, d->nr_plain_constants, text);
	fprintf(d->out, "\t%s;%*s // %u\n", text, strlen(text) < 48 ? 48 - (int)strlen(text) : 0,
		"", pc);
}

static void print_constants(struct disassembler *d)
{
	uint32_t count = d->image.header.nr_constants;

	for (uint32_t i = 0; i < count; i++)
		fprintf(d->out, "%s%#llx%s", i % CONSTANTS_A_LINE ? ", " : ".constants ",
			d->image.constants[i],
			(i + 1) % CONSTANTS_A_LINE && i + 1 < count ? "" : ";\n");
}

static void print_notes(struct disassembler *d)
{
	uint32_t size = d->image.header.notes_size;

	for (uint32_t i = 0; i < size; i++) {
		unsigned char byte = d->image.notes[i];

		if (i % NOTE_BYTES_A_LINE == 0)
			fputs(i ? ".notes \"" : "\n.notes \"", d->out);
		if (byte == '\n')
			fputs("\\n", d->out);
		else
			fprintf(d->out,
				byte < ' ' || byte > '~' || byte == '"' || byte == '\\' ? "\\%03o" :
											  "%c",
				byte);
		if ((i + 1) % NOTE_BYTES_A_LINE == 0 || i + 1 == size)
			fputs("\";\n", d->out);
	}
}

static void survey(struct disassembler *d)
{
	const struct image *image = &d->image;
	struct map seen = {};

	d->nr_plain_constants = image->header.nr_constants;
	for (uint32_t i = 0; i < image->header.nr_constants; i++)
		*map_slot(&d->arena, &seen, image->constants[i]) = d;
	if (seen.count != image->header.nr_constants)
		d->nr_plain_constants = 0;
	d->is_target = NEW_ARRAY(&d->arena, bool, image->header.nr_insns);
	for (uint32_t pc = 0; pc < image->header.nr_insns; pc++)
		if (is_branch(&image->insns[pc]) && image->insns[pc].imm < image->header.nr_insns)
			d->is_target[image->insns[pc].imm] = true;
	d->in_order = true;
	for (uint32_t i = 0; i < image->header.nr_functions; i++)
		d->in_order &= image->functions[i].entry < image->header.nr_insns &&
			       (!i || image->functions[i - 1].entry <= image->functions[i].entry);
}

static void print_image(void *arg)
{
	struct disassembler *d = arg;
	const struct vgpu_image_header *header = &d->image.header;
	struct vgpu_source_place last = {};
	uint32_t function = 0;

	if (!d->notes)
		fail(d->arena.failure, VGPU_PTX_NO_MEMORY, NULL, 0, "out of memory");
	survey(d);
	print_fields(d->out, ".image", header_fields, header, true);
	fputc('\n', d->out);
	print_constants(d);
	for (uint32_t pc = 0; pc <= header->nr_insns; pc++) {
		while (function < header->nr_functions &&
		       (!d->in_order || d->image.functions[function].entry == pc))
			print_function(d, function++);
		if (pc < header->nr_insns)
			print_insn(d, pc, &last);
	}
	print_notes(d);
}

bool vgpu_disassemble(const void *image, size_t size, FILE *out, struct vgpu_ptx_error *error)
{
	struct failure failure = { .error = error };
	struct disassembler d = { out, .arena.failure = &failure };
	const char *problem = image_split(image, size, &d.image);
	bool done;

	if (problem) {
		error->status = VGPU_PTX_INVALID;
		snprintf(error->message, sizeof(error->message), "%s", problem);
		return false;
	}
	d.notes = vgpu_notes_read(image, size);
	done = attempt(&failure, print_image, &d);
	vgpu_notes_free(d.notes);
	arena_free(&d.arena);
	return done;
}
