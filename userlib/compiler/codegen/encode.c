// SPDX-License-Identifier: MIT
/* Numbers the registers, turns edges into branches, and writes the image with its notes. */
#include <stdarg.h>
#include <string.h>

#include "../support/image.h"
#include "codegen.h"

struct encoder {
	struct compilation *c;
	uint32_t local_size;
	uint32_t pool_starts[IR_NR_FILES][IR_NR_POOLS + 1];
	DECLARE_VECTOR(struct vgpu_image_function) functions;
	DECLARE_VECTOR(struct vgpu_insn) insns;
	DECLARE_VECTOR(char) notes;
	/* The strings that the notes have named so far, and what the last line note said. */
	struct map strings;
	const struct ptx_statement *noted;
	const struct ir_function *function;
};

static __attribute__((format(printf, 2, 3))) void note(struct encoder *e, const char *format, ...)
{
	char line[80];
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	RESERVE(&e->c->arena, e->notes, (size_t)e->notes.count + length);
	memcpy(e->notes.at + e->notes.count, line, length);
	e->notes.count += length;
}

/* The number of a string in the notes, from 1; 0 for NULL. */
static uint32_t note_string(struct encoder *e, const char *text)
{
	void **slot;

	if (!text)
		return 0;
	slot = map_slot(&e->c->arena, &e->strings, (uintptr_t)text);
	if (!*slot) {
		*slot = arena_copy(&e->c->arena, &e->strings.count, sizeof(uint32_t));
		note(e, "string ");
		for (; *text; text++)
			PUSH(&e->c->arena, e->notes, (char)(*text == '\n' ? '?' : *text));
		note(e, "\n");
	}
	return *(uint32_t *)*slot;
}

static const char *path_of(const struct ptx_text *text, const struct ptx_location *location)
{
	return location && location->file < text->files.count ? text->files.at[location->file] :
								NULL;
}

/* For an inlined atomicAdd(), people want their own line. nvcc finds its headers through bin/.. */
static const struct ptx_location *users_location(const struct ptx_statement *origin)
{
	const struct ptx_location *location = origin->location;

	for (int depth = 0; location && location->caller && depth < PTX_MAX_NESTING; depth++) {
		const char *path = path_of(origin->function->symbol->text, location);

		if (!path || !strstr(path, "/bin/../") || !strstr(path, "/include/"))
			break;
		location = location->caller;
	}
	return location;
}

static void note_origin(struct encoder *e, const struct ptx_statement *origin)
{
	const struct ptx_location *location;
	uint32_t function, file = 0;

	if (!origin || origin == e->noted)
		return;
	e->noted = origin;
	location = users_location(origin);
	function = note_string(e, origin->function->symbol->name->text);
	if (location && location->line)
		file = note_string(e, path_of(origin->function->symbol->text, location));
	note(e, "line %u %u %u %u %u\n", e->insns.count, function, origin->line, file,
	     file ? location->line : 0);
}

static void measure_place(struct compilation *c, enum ir_file file, struct ir_place place)
{
	if (file != IR_CONSTANT)
		raise_to(&c->pool_sizes[file][place.pool], place.index + 1);
}

static void measure_pools(struct compilation *c, const struct ir_function *function)
{
	for_each_block(block, function) {
		for_each_insn(insn, block) {
			struct ir_place fixed = { IR_POOL_FIXED, insn->imm };

			for (uint32_t i = 0; i < insn->nr_dsts; i++)
				measure_place(c, insn->dst[i]->file, insn->dst[i]->place);
			if (insn->opcode == IR_SET_FIXED)
				measure_place(c, insn->mod, fixed);
			if (insn->opcode == IR_GET_FIXED)
				measure_place(c, insn->dst[0]->file, fixed);
		}
	}
}

static uint16_t constant_operand(struct encoder *e, uint64_t bits)
{
	return VGPU_OPERAND_CONSTANT | constant_index(e->c, bits);
}

static uint16_t operand_for(struct encoder *e, const struct ir_value *value)
{
	if (ir_is_constant(value))
		return constant_operand(e, value->bits);
	return e->pool_starts[value->file][value->place.pool] + value->place.index;
}

static uint16_t fixed_operand(const struct encoder *e, enum ir_file file, uint32_t index)
{
	return e->pool_starts[file][IR_POOL_FIXED] + index;
}

static void put(struct encoder *e, struct vgpu_insn insn)
{
	if (e->insns.count == VGPU_MAX_INSNS)
		function_fail(e->c, VGPU_PTX_LIMIT, e->c->units.at[0]->function,
			      "the kernel has over %u instructions", VGPU_MAX_INSNS);
	PUSH(&e->c->arena, e->insns, insn);
}

static void put_move(struct encoder *e, enum ir_file file, uint16_t to, uint16_t from)
{
	if (file == IR_P)
		put(e, (struct vgpu_insn){ VGPU_OP_PLOP, 0, TABLE_A, { to, from, from, from } });
	else
		put(e, (struct vgpu_insn){ file == IR_D ? VGPU_OP_MOV_B64 : VGPU_OP_MOV_B32,
					   .operand = { to, from } });
}

static void put_plain(struct encoder *e, const struct ir_insn *insn)
{
	struct vgpu_insn out = { insn->opcode, insn->mod, insn->imm };

	if (opcode_info(insn->opcode)->mod_kind == VGPU_MOD_FLOAT)
		out.mod &= ~(IR_CONTRACTIBLE | IR_NEVER_FOLDED);
	if (ir_is_call(insn))
		out.imm = e->c->units.at[insn->imm]->image_index;
	if (insn->opcode == VGPU_OP_BRX)
		out.imm = insn->block->out.count;
	for (uint32_t i = 0; i < insn->nr_dsts; i++)
		out.operand[i] = operand_for(e, insn->dst[i]);
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		out.operand[insn->nr_dsts + i] = operand_for(e, insn->src[i]);
	put(e, out);
}

/* Until the function is complete, a branch holds the position of its target. */
static void put_jump(struct encoder *e, const struct ir_edge *edge)
{
	if (edge->to->position == edge->from->position + 1)
		return;
	if (edge->to->first->opcode == VGPU_OP_EXIT)
		put(e, (struct vgpu_insn){ VGPU_OP_EXIT });
	else
		put(e, (struct vgpu_insn){ VGPU_OP_BRA, .imm = edge->to->position });
}

static void put_branch(struct encoder *e, const struct ir_insn *insn)
{
	const struct ir_block *block = insn->block;
	struct ir_edge *const *edges = block->out.at;
	/* Where neither falls through, the conditional branch is the one that closes a loop. */
	bool invert = edges[0]->to->position == block->position + 1 ||
		      (edges[1]->to->position <= block->position &&
		       edges[0]->to->position > block->position);

	put(e, (struct vgpu_insn){ VGPU_OP_BRA_IF,
				   insn->mod ^ invert,
				   edges[invert]->to->position,
				   { operand_for(e, insn->src[0]) } });
	put_jump(e, edges[!invert]);
}

static void put_insn(struct encoder *e, const struct ir_insn *insn)
{
	uint16_t stack = fixed_operand(e, IR_R, FIXED_STACK_POINTER);
	uint16_t to = insn->nr_dsts ? operand_for(e, insn->dst[0]) : 0;
	enum ir_file file = insn->nr_dsts ? insn->dst[0]->file : insn->mod;

	switch (insn->opcode) {
	case IR_COPY:
		return put_move(e, file, to, operand_for(e, insn->src[0]));
	case IR_GET_FIXED:
		return put_move(e, file, to, fixed_operand(e, file, insn->imm));
	case IR_SET_FIXED:
		return put_move(e, file, fixed_operand(e, file, insn->imm),
				operand_for(e, insn->src[0]));
	case IR_STATIC_SIZE:
		return put_move(e, file, to, constant_operand(e, e->local_size));
	case IR_PUSH_FRAME:
	case IR_POP_FRAME:
		return put(e,
			   (struct vgpu_insn){
				   insn->opcode == IR_PUSH_FRAME ? VGPU_OP_SUB_B32 :
								   VGPU_OP_ADD_B32,
				   .operand = { stack, stack,
						constant_operand(e, e->function->frame_size) } });
	case VGPU_OP_BRA:
		return put_jump(e, insn->block->out.at[0]);
	case VGPU_OP_BRA_IF:
		return put_branch(e, insn);
	default:
		put_plain(e, insn);
	}
	for (uint32_t i = 0; insn->opcode == VGPU_OP_BRX && i < insn->block->out.count; i++)
		put(e,
		    (struct vgpu_insn){ VGPU_OP_BRA, .imm = insn->block->out.at[i]->to->position });
}

static void put_function(struct encoder *e, const struct unit *unit)
{
	const struct ptx_function *source = unit->function;
	struct vgpu_image_function function = { .entry = e->insns.count };
	uint32_t *starts = NEW_ARRAY(&e->c->scratch, uint32_t, unit->code->blocks.count);

	if (source->symbol->address_taken)
		function.id = ptx_symbol_address(source->symbol, e->c->placement);
	if (source->is_kernel) {
		function.flags = VGPU_FUNCTION_KERNEL;
		if (e->c->has_ranked_addresses)
			function.flags |= VGPU_FUNCTION_RANKED_ADDRESSES;
		function.param_size = source->param_size;
		function.shared_size = e->c->shared_size;
	}
	PUSH(&e->c->arena, e->functions, function);
	note(e, "function %u\n", note_string(e, source->symbol->name->text));
	e->function = unit->code;
	for_each_block(block, unit->code) {
		starts[block->position] = e->insns.count;
		for_each_insn(insn, block) {
			note_origin(e, insn->origin);
			put_insn(e, insn);
		}
	}
	for (uint32_t pc = function.entry; pc < e->insns.count; pc++)
		if (opcode_info(e->insns.at[pc].opcode)->imm_kind == VGPU_IMM_TARGET)
			e->insns.at[pc].imm = starts[e->insns.at[pc].imm];
}

static void number_everything(struct encoder *e)
{
	struct compilation *c = e->c;
	uint32_t nr_functions = 0;

	for (uint32_t i = 0; i < c->units.count; i++) {
		if (c->units.at[i]->is_emitted) {
			c->units.at[i]->image_index = nr_functions++;
			measure_pools(c, c->units.at[i]->code);
		}
	}
	if (nr_functions > VGPU_MAX_FUNCTIONS)
		function_fail(c, VGPU_PTX_LIMIT, c->units.at[0]->function,
			      "the kernel reaches over %u functions", VGPU_MAX_FUNCTIONS);
	for (enum ir_file file = 0; file < IR_NR_FILES; file++)
		for (enum ir_pool pool = 0; pool < IR_NR_POOLS; pool++)
			e->pool_starts[file][pool + 1] = e->pool_starts[file][pool] +
							 c->pool_sizes[file][pool];
}

static struct vgpu_image_header *join_parts(struct encoder *e, size_t *size)
{
	struct compilation *c = e->c;
	struct image image = { {}, e->functions.at, c->constants.at, e->insns.at, e->notes.at };
	void *data;

	image.header = (struct vgpu_image_header){
		.magic = VGPU_IMAGE_MAGIC,
		.version = VGPU_ISA_VERSION,
		.nr_functions = e->functions.count,
		.nr_constants = c->constants.count,
		.nr_insns = e->insns.count,
		.nr_r = e->pool_starts[IR_R][IR_NR_POOLS],
		.nr_d = e->pool_starts[IR_D][IR_NR_POOLS],
		.nr_p = e->pool_starts[IR_P][IR_NR_POOLS],
	};
	/* The notes are cut short rather than the kernel refused. */
	image.header.notes_size = VGPU_MAX_IMAGE_SIZE - image_size(&image.header);
	if (image.header.notes_size > e->notes.count)
		image.header.notes_size = e->notes.count;
	*size = image_size(&image.header);
	data = arena_alloc(&c->arena, *size);
	image_join(&image, data);
	return data;
}

struct vgpu_image_header *encode_image(struct compilation *c, uint32_t local_size, size_t *size)
{
	struct encoder e = { c, local_size };

	number_everything(&e);
	for (uint32_t i = 0; i < c->shared.count; i++) {
		const struct placed_variable *variable = c->shared.at[i];
		const struct ptx_symbol *symbol = variable->symbol;

		note(&e, "shared %u %u %u\n", note_string(&e, symbol->name->text), variable->offset,
		     symbol->is_defined ? (uint32_t)symbol->size : 0);
	}
	for (uint32_t i = 0; i < c->units.count; i++)
		if (c->units.at[i]->is_emitted)
			put_function(&e, c->units.at[i]);
	return join_parts(&e, size);
}
