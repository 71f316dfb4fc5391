// SPDX-License-Identifier: MIT
/* Writes the kernel around a form: fetch the operands, run it under a mask, store the results. */
#include <string.h>

#include "conformance.h"

_Static_assert(sizeof(struct shape) == 24 && CELL_SIZE == 32, "the PTX below has these sizes");

static const char *header(const struct form *form, bool for_gpu)
{
	if (for_gpu || !is_past_gpu(form->row))
		return ".version 8.6\n.target sm_90\n.address_size 64\n";
	return ".version 8.8\n.target sm_100a\n.address_size 64\n";
}

static const char prologue[] =
	"(.param .u64 inputs, .param .u64 outputs, .param .u64 shapes, .param .u64 masks,\n"
	" .param .u64 cells, .param .u32 nr_threads)\n"
	"{\n"
	".reg .b8 %byte;\n"
	".reg .b16 %h<2>;\n"
	".reg .b32 %t<4>, %column, %row, %block, %size, %thread, %lane, %mask, %kind, %dx, %dy;\n"
	".reg .b32 %shared, %warp_shared;\n"
	".reg .b64 %w<2>, %input, %output, %shape, %stride, %global, %warp_global;\n"
	".reg .b128 %o<3>;\n"
	".reg .pred %q<2>;\n"
	"mov.u32 %column, %tid.x;\n"
	"mov.u32 %row, %tid.y;\n"
	"mov.u32 %block, %ctaid.x;\n"
	"mov.u32 %t0, %ntid.x;\n"
	"mov.u32 %t1, %ntid.y;\n"
	"mul.lo.u32 %size, %t0, %t1;\n"
	"mad.lo.u32 %t2, %row, %t0, %column;\n"
	"mad.lo.u32 %thread, %block, %size, %t2;\n"
	"and.b32 %lane, %thread, 31;\n"
	"ld.param.u32 %t0, [nr_threads];\n"
	"mul.wide.u32 %stride, %t0, 8;\n"
	"ld.param.u64 %input, [inputs];\n"
	"mad.wide.u32 %input, %thread, 8, %input;\n"
	"ld.param.u64 %output, [outputs];\n"
	"mad.wide.u32 %output, %thread, 8, %output;\n"
	"ld.param.u64 %shape, [shapes];\n"
	"mad.wide.u32 %shape, %block, 96, %shape;\n"
	"ld.param.u64 %w0, [masks];\n"
	"shr.u32 %t0, %thread, 5;\n"
	"mad.wide.u32 %w0, %t0, 4, %w0;\n"
	"ld.global.u32 %mask, [%w0];\n";

static const char shared_cells[] = ".shared .align 32 .b8 shared_cells[8192];\n"
				   "mov.u32 %shared, shared_cells;\n"
				   "mad.lo.u32 %shared, %t2, 32, %shared;\n"
				   "mad.lo.s32 %warp_shared, %lane, -32, %shared;\n";

static const char global_cells[] = "ld.param.u64 %global, [cells];\n"
				   "mad.wide.u32 %global, %thread, 32, %global;\n"
				   "mad.wide.s32 %warp_global, %lane, -32, %global;\n";

static const char apply_mask[] = "shr.u32 %t0, %mask, %lane;\n"
				 "and.b32 %t0, %t0, 1;\n"
				 "setp.eq.u32 %q0, %t0, 0;\n"
				 "@%q0 bra masked;\n";

static void declare(FILE *out, const struct slot *slot)
{
	if (slot->type->class == TYPE_PREDICATE)
		fprintf(out, ".reg .pred %%%c%u;\n", slot->name, slot->index);
	else
		fprintf(out, ".reg .b%u %%%c%u;\n", slot->type->register_bits, slot->name,
			slot->index);
}

/* Leaves a uniform or affine value in @value, or falls through to load a varying one. */
static void write_shaped(FILE *out, unsigned int input, unsigned int bits, const char *value)
{
	const char *mad = bits == 64 ? "mad.wide.s32" : "mad.lo.s32";
	unsigned int at = input * sizeof(struct shape);

	fprintf(out, "ld.global.u32 %%kind, [%%shape+%u];\n", at + 16);
	fprintf(out, "ld.global.u%u %s, [%%shape+%u];\n", bits, value, at);
	fprintf(out, "setp.eq.u32 %%q0, %%kind, %u;\n@%%q0 bra got%u;\n", SHAPE_UNIFORM, input);
	fprintf(out, "ld.global.u32 %%dx, [%%shape+%u];\n", at + 8);
	fprintf(out, "ld.global.u32 %%dy, [%%shape+%u];\n", at + 12);
	fprintf(out, "%s %s, %%column, %%dx, %s;\n", mad, value, value);
	fprintf(out, "%s %s, %%row, %%dy, %s;\n", mad, value, value);
	fprintf(out, "setp.eq.u32 %%q0, %%kind, %u;\n@%%q0 bra got%u;\n", SHAPE_AFFINE, input);
}

static void write_input(FILE *out, const struct form *form, unsigned int input)
{
	const struct slot *slot = &form->inputs[input];
	unsigned int bits = slot->type->register_bits == 64 ? 64 : 32;
	const char *value = bits == 64 ? "%w0" : "%t0";

	declare(out, slot);
	if (form->nr_inputs <= MAX_SHAPED_INPUTS)
		write_shaped(out, input, bits, value);
	fprintf(out, "ld.global.u%u %s, [%%input];\ngot%u:\n", bits, value, input);
	fputs("add.u64 %input, %input, %stride;\n", out);
	if (slot->type->class == TYPE_PREDICATE)
		fprintf(out, "and.b32 %%t0, %%t0, 1;\nsetp.ne.u32 %%%c%u, %%t0, 0;\n", slot->name,
			slot->index);
	else if (slot->type->register_bits == 16)
		fprintf(out, "cvt.u16.u32 %%%c%u, %%t0;\n", slot->name, slot->index);
	else
		fprintf(out, "mov.b%u %%%c%u, %s;\n", bits, slot->name, slot->index, value);
}

static void write_move(FILE *out, const struct slot *slot, uint64_t value)
{
	unsigned int bits = slot->type->register_bits;

	if (slot->type->class == TYPE_PREDICATE)
		fputs("mov.pred", out);
	else
		fprintf(out, "mov.b%u", bits);
	fprintf(out, " %%%c%u, %#llx;\n", slot->name, slot->index,
		(unsigned long long)low_bits(value, bits));
}

static void write_output(FILE *out, const struct slot *slot)
{
	if (slot->type->class == TYPE_PREDICATE)
		fprintf(out, "selp.u64 %%w0, 1, 0, %%%c%u;\n", slot->name, slot->index);
	else
		fprintf(out, "cvt.u64.u%u %%w0, %%%c%u;\n", slot->type->register_bits, slot->name,
			slot->index);
	fputs("st.global.u64 [%output], %w0;\nadd.u64 %output, %output, %stride;\n", out);
}

static void write_kernel(FILE *out, const struct form *form, size_t index, bool for_gpu)
{
	fprintf(out, ".visible .entry form%zu%s", index, prologue);
	if (strstr(form->code, "%shared") || strstr(form->code, "%warp_shared"))
		fputs(shared_cells, out);
	if (strstr(form->code, "%global") || strstr(form->code, "%warp_global"))
		fputs(global_cells, out);
	for (unsigned int i = 0; i < form->nr_inputs; i++)
		write_input(out, form, i);
	for (unsigned int i = 0; i < form->nr_outputs; i++) {
		declare(out, &form->outputs[i]);
		write_move(out, &form->outputs[i], UNTOUCHED);
	}
	fprintf(out, "%s%s;\nmasked:\n", apply_mask, for_gpu ? form->gpu_code : form->code);
	for (unsigned int i = 0; i < form->nr_outputs; i++)
		write_output(out, &form->outputs[i]);
	fputs("ret;\n}\n", out);
}

char *write_module(const struct form *forms, size_t nr_forms, bool for_gpu)
{
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	fputs(header(forms, for_gpu), out);
	for (size_t i = 0; i < nr_forms; i++)
		write_kernel(out, &forms[i], i, for_gpu);
	fclose(out);
	return text;
}

static void write_literal_case(FILE *out, const struct form *form, const struct pass *pass,
			       unsigned int thread)
{
	for (unsigned int i = 0; i < form->nr_inputs; i++)
		write_move(out, &form->inputs[i], pass->inputs[i * pass->nr_threads + thread]);
	fprintf(out, "%s;\nld.param.u64 %%output, [outputs];\nadd.u64 %%output, %%output, %zu;\n",
		form->code, thread * sizeof(uint64_t));
	for (unsigned int i = 0; i < form->nr_outputs; i++)
		write_output(out, &form->outputs[i]);
}

char *write_literal_module(const struct form *form, const struct pass *pass, unsigned int step)
{
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	fprintf(out, "%s.visible .entry form0%s", header(form, false), prologue);
	for (unsigned int i = 0; i < form->nr_inputs; i++)
		declare(out, &form->inputs[i]);
	for (unsigned int i = 0; i < form->nr_outputs; i++)
		declare(out, &form->outputs[i]);
	for (unsigned int thread = 0; thread < pass->nr_threads; thread += step)
		write_literal_case(out, form, pass, thread);
	fputs("ret;\n}\n", out);
	fclose(out);
	return text;
}
