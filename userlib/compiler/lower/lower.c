// SPDX-License-Identifier: MIT
/* Walks the statements of a function, and hands each instruction to its rule. */
#include <stdarg.h>
#include <string.h>

#include "pending.h"
#include "state.h"

static __attribute__((noreturn, format(printf, 3, 0))) void stop(struct lower *l,
								 enum vgpu_ptx_status status,
								 const char *format, va_list args)
{
	const struct ptx_statement *statement = l->now.statement;
	char reason[300];

	vsnprintf(reason, sizeof(reason), format, args);
	if (!statement || !statement->opcode)
		function_fail(l->c, status, l->unit->function, "%s", reason);
	fail(&l->c->failure, status, statement->function->symbol->text->name, statement->line,
	     "%.100s: %s", statement->opcode->text, reason);
}

void refuse(struct lower *l, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	stop(l, VGPU_PTX_UNSUPPORTED, format, args);
}

void reject(struct lower *l, enum vgpu_ptx_status status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	stop(l, status, format, args);
}

int rule_arg(const struct lower *l)
{
	return l->now.rule->arg;
}

/* The place of @word among the words of @names, or -1. */
static int find_word(const char *names, const char *word)
{
	for (int index = 0;; index++) {
		const char *letter = word;

		for (; *letter && *letter == *names; names++)
			letter++;
		if (!*letter && (*names == ' ' || !*names))
			return index;
		while (*names && *names != ' ')
			names++;
		if (!*names++)
			return -1;
	}
}

static uint32_t untaken_modifiers(const struct lower *l)
{
	return ~l->now.taken_modifiers & ((1u << l->now.statement->opcode->nr_modifiers) - 1);
}

int take_choice(struct lower *l, const char *names)
{
	for (uint32_t left = untaken_modifiers(l); left; left &= left - 1) {
		int choice = find_word(names,
				       l->now.statement->opcode->modifiers[__builtin_ctz(left)]);

		if (choice >= 0) {
			l->now.taken_modifiers |= left & -left;
			return choice;
		}
	}
	return -1;
}

int peek_choice(const struct lower *l, const char *names)
{
	struct lower trial = { .now = l->now };

	return take_choice(&trial, names);
}

bool take_flag(struct lower *l, const char *name)
{
	return take_choice(l, name) >= 0;
}

const char *modifier(const struct lower *l, unsigned int index)
{
	const struct ptx_opcode *opcode = l->now.statement->opcode;

	return index < opcode->nr_modifiers ? opcode->modifiers[index] : NULL;
}

int need_choice(struct lower *l, const char *names)
{
	int choice = take_choice(l, names);

	if (choice < 0)
		refuse(l, "only these forms are supported: %s", names);
	return choice;
}

enum ptx_type peek_type(const struct lower *l)
{
	const struct ptx_opcode *opcode = l->now.statement->opcode;
	uint32_t left = untaken_modifiers(l) & opcode->type_mask;

	return left ? opcode->types[__builtin_ctz(left)] : PTX_NO_TYPE;
}

enum ptx_type take_type(struct lower *l, uint32_t allowed)
{
	uint32_t left = untaken_modifiers(l) & l->now.statement->opcode->type_mask;
	enum ptx_type type = peek_type(l);

	if (!type)
		refuse(l, "its type is missing or not supported");
	if (!ptx_type_in(type, allowed))
		refuse(l, "type .%s is not supported", ptx_type_name(type));
	l->now.taken_modifiers |= left & -left;
	return type;
}

struct ir_value *constant(struct lower *l, uint64_t bits)
{
	return ir_constant(l->at.function, bits);
}

struct ir_value *emit(struct lower *l, enum vgpu_opcode opcode, unsigned int mod, uint32_t imm,
		      struct ir_value *const *sources, size_t nr_sources)
{
	struct ir_insn *insn;

	/* With debug information, NVIDIA's assembler fuses nothing. */
	if (opcode_info(opcode)->mod_kind == VGPU_MOD_FLOAT && l->in->function->symbol->text->debug)
		mod &= ~IR_CONTRACTIBLE;
	insn = ir_emit(&l->at, opcode, mod, imm, sources, nr_sources);
	for (uint32_t i = 0; i < insn->nr_srcs; i++)
		if (!ir_is_constant(insn->src[i]) && insn->src[i]->file != ir_source_file(insn, i))
			reject(l, VGPU_PTX_INVALID, "an operand has the wrong size for %s",
			       opcode_info(opcode)->name);
	return insn->nr_dsts ? insn->dst[0] : NULL;
}

struct ir_value *result(const struct ir_value *first, unsigned int index)
{
	return first->def->dst[index];
}

struct ir_variable *new_variable(struct lower *l, enum ir_file file)
{
	struct ir_variable *variable = NEW(&l->c->scratch, struct ir_variable);

	variable->file = file;
	return variable;
}

struct ir_value *read_variable(struct lower *l, struct ir_variable *variable)
{
	return ir_read(&l->at, variable, &l->read_list);
}

void write_variable(struct lower *l, struct ir_variable *variable, struct ir_value *value)
{
	if (!ir_is_constant(value) && value->file != variable->file)
		reject(l, VGPU_PTX_INVALID, "a destination has the wrong size");
	ir_write(&l->at, variable, value);
}

void commit_writes(struct lower *l)
{
	for (uint32_t i = 0; i < l->writes.count; i++)
		write_variable(l, l->writes.at[i].variable, l->writes.at[i].value);
	l->writes.count = 0;
}

struct ir_value *get_carry(struct lower *l)
{
	return read_variable(l, &l->carry);
}

void set_carry(struct lower *l, struct ir_value *value)
{
	write_variable(l, &l->carry, value);
}

const struct lower_rule *find_rule(const struct ptx_opcode *opcode)
{
	static const struct lower_rule *const tables[] = {
#define LOWER_TABLE(name) lower_##name##_rules,
#include "tables.h"
#undef LOWER_TABLE
	};
	enum ptx_type type = opcode->type_mask ? opcode->types[__builtin_ctz(opcode->type_mask)] :
						 0;

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct lower_rule *rule = tables[i]; rule->mnemonic; rule++)
			if (!strcmp(rule->mnemonic, opcode->mnemonic) &&
			    (!rule->types || ptx_type_in(type, rule->types)))
				return rule;
	return NULL;
}

static void apply_rule(struct lower *l)
{
	const struct ptx_statement *statement = l->now.statement;
	uint32_t left;

	if (l->in->pending)
		pending_start_instruction(l);
	l->now.rule->lower(l);
	left = untaken_modifiers(l);
	if (left)
		refuse(l, "modifier .%s is not supported here",
		       statement->opcode->modifiers[__builtin_ctz(left)]);
	if (l->now.taken_operands != (1ull << statement->nr_operands) - 1)
		reject(l, VGPU_PTX_INVALID, "it has too many operands");
	commit_writes(l);
}

/* A guard becomes a branch around the instruction, which convert_branches() may undo. */
static void lower_instruction(struct lower *l, const struct ptx_statement *statement)
{
	const struct lower_rule **rule = &l->c->rules[statement->opcode->index];
	struct ir_block *skip;

	if (!*rule)
		*rule = find_rule(statement->opcode);
	if (!*rule)
		refuse(l, "this instruction is not supported");
	l->now.rule = *rule;
	if (!statement->guard || !strcmp(statement->opcode->mnemonic, "bra"))
		return apply_rule(l);
	skip = new_block(l);
	branch_if(l, read_operand(l, statement->guard, PTX_PRED), true, skip);
	apply_rule(l);
	start_block(l, skip);
}

struct instance *new_instance(struct lower *l, const struct ptx_function *function)
{
	struct arena *scratch = &l->c->scratch;
	struct instance *in = NEW(scratch, struct instance);

	in->function = function;
	in->registers = NEW_ARRAY(scratch, struct ir_variable, function->nr_registers);
	in->labels = NEW_ARRAY(scratch, struct ir_block *, function->nr_labels);
	in->locals = NEW_ARRAY(scratch, struct storage, function->locals.count);
	in->end = new_block(l);
	plan_products(l, in);
	for (uint32_t i = 0; i < function->locals.count; i++) {
		/* The parameters of a kernel are its first locals. */
		if (function->is_kernel && i < function->params.count)
			in->locals[i] = (struct storage){ NULL, VGPU_SPACE_PARAM,
							  function->params.at[i].param.offset };
		else
			make_storage(l, function->locals.at[i], &in->locals[i]);
	}
	return in;
}

void lower_body(struct lower *l)
{
	const struct ptx_function *function = l->in->function;
	const uint32_t *order = l->in->order;

	for (uint32_t i = 0; i < function->nr_statements; i++) {
		const struct ptx_statement *statement = &function->statements[order ? order[i] : i];

		l->now = (struct progress){ statement };
		l->at.origin = statement;
		if (statement->opcode)
			lower_instruction(l, statement);
		else if (statement->label)
			start_block(l, label_block(l, statement->label));
		else
			clear_slots(l, statement->declares);
	}
	start_block(l, l->in->end);
}

void lower_unit(struct compilation *c, struct unit *unit)
{
	struct ir_function *function = NEW(&c->arena, struct ir_function);
	struct lower l = { c, unit, { function } };

	function->arena = &c->arena;
	function->scratch = &c->scratch;
	function->name = unit->function->symbol->name->text;
	function->is_kernel = unit->function->is_kernel;
	function->has_ranked_addresses = c->has_ranked_addresses;
	function->param_size = unit->function->param_size;
	function->on_stack = unit->is_recursive;
	function->frame_base = unit->callees_footprint.local_size;
	l.at.block = new_block(&l);
	l.at.origin = unit->function->statements;
	PUSH(&c->arena, function->blocks, l.at.block);
	if (function->is_kernel && c->reserved_shared_size && c->notices)
		define_reserved_shared(&l);
	lower_function(&l);
	build_ssa(function, l.read_list);
	unit->code = function;
}
