// SPDX-License-Identifier: MIT
/* The statements of a function. */
#include <string.h>

#include "parse.h"

struct ptx_statement *add_statement(struct parser *p, uint32_t line)
{
	PUSH(p->scratch, p->statements,
	     { .function = p->function, .line = line, .location = p->location });
	return &p->statements.at[p->statements.count - 1];
}

static const struct ptx_opcode *intern_opcode(struct parser *p, struct ptx_name *name)
{
	struct ptx_opcode *opcode = name->opcode;
	char *rest;

	if (opcode)
		return opcode;
	rest = arena_string(p->arena, name->text, name->length);
	opcode = NEW(p->arena, struct ptx_opcode);
	opcode->text = name->text;
	opcode->index = p->module->nr_opcodes++;
	opcode->mnemonic = strsep(&rest, ".");
	for (uint32_t i = 0; rest; i = ++opcode->nr_modifiers) {
		if (i == PTX_MAX_MODIFIERS)
			lex_fail(&p->lex, VGPU_PTX_LIMIT, "an instruction has over %u modifiers",
				 i);
		opcode->modifiers[i] = strsep(&rest, ".");
		opcode->types[i] = ptx_type_named(opcode->modifiers[i]);
		opcode->type_mask |= (opcode->types[i] != PTX_NO_TYPE) << i;
	}
	opcode->uses_ranks = strstr(opcode->text, "cluster") || !strcmp(opcode->mnemonic, "mapa") ||
			     !strcmp(opcode->mnemonic, "getctarank") ||
			     !strncmp(opcode->text, "st.async", strlen("st.async"));
	name->opcode = opcode;
	return opcode;
}

/* Blanks may stand before a modifier. */
static const struct ptx_opcode *parse_opcode(struct parser *p, struct ptx_name *name)
{
	while (intern_opcode(p, name) && p->lex.token.kind == TOKEN_DIRECTIVE) {
		const struct ptx_name *modifier = lex_next(&p->lex).name;
		size_t length = name->length + 1 + modifier->length;
		char *joined = arena_alloc(p->scratch, length + 1);

		stpcpy(stpcpy(stpcpy(joined, name->text), "."), modifier->text);
		name = lex_intern(&p->lex, joined, length);
	}
	return name->opcode;
}

static bool is_call(const struct ptx_opcode *opcode)
{
	return !strcmp(opcode->mnemonic, "call");
}

static bool names_reserved_shared(const struct ptx_operand *operand)
{
	static const char prefix[] = "%reserved_smem_offset_";

	return operand->kind == PTX_OPERAND_NAME &&
	       !strncmp(operand->name->text, prefix, strlen(prefix));
}

static void parse_instruction(struct parser *p, struct token word, struct ptx_operand *guard)
{
	const struct ptx_opcode *opcode = parse_opcode(p, word.name);
	struct ptx_operand list = parse_operands(p, ';', is_call(opcode));
	struct ptx_statement *statement = add_statement(p, word.line);

	if (list.nr_elements > PTX_MAX_OPERANDS)
		fail(p->arena->failure, VGPU_PTX_LIMIT, p->text->name, word.line,
		     "an instruction has over %u operands", PTX_MAX_OPERANDS);
	statement->opcode = opcode;
	statement->guard = guard;
	statement->operands = list.elements;
	statement->nr_operands = list.nr_elements;
	p->function->uses_alloca |= !strcmp(opcode->mnemonic, "alloca") ||
				    !strcmp(opcode->mnemonic, "stacksave") ||
				    !strcmp(opcode->mnemonic, "stackrestore");
	p->function->exposes_params |= !strcmp(opcode->mnemonic, "cvta") &&
				       strstr(opcode->text, ".param");
	for (uint32_t i = 0; i < list.nr_elements; i++)
		p->function->uses_reserved_shared |= names_reserved_shared(&list.elements[i]);
	p->function->uses_ranks |= opcode->uses_ranks;
}

/* A list of labels, in which name<N> stands for N of them. */
static void parse_branch_targets(struct parser *p, struct ptx_label *label)
{
	DECLARE_VECTOR(struct ptx_operand) names = {};

	require_feature(p, ".branchtargets", "60/30");
	do {
		struct ptx_name *name = lex_expect(&p->lex, TOKEN_WORD).name;
		uint32_t count = 1;
		bool is_range = parse_range(p, &count);

		for (uint32_t i = 0; i < count; i++)
			PUSH(p->arena, names,
			     { .kind = PTX_OPERAND_NAME,
			       .name = is_range ? numbered_name(p, name, i) : name });
	} while (lex_accept(&p->lex, ','));
	lex_expect(&p->lex, ';');
	label->targets = names.at;
	label->nr_targets = names.count;
	for (uint32_t i = 0; i < names.count; i++)
		PUSH(p->scratch, p->unresolved, &names.at[i]);
	PUSH(p->scratch, p->branch_lists, label);
}

static void parse_call_targets(struct parser *p, struct ptx_label *label)
{
	struct ptx_operand list = parse_operands(p, ';', false);

	label->targets = list.elements;
	label->nr_targets = list.nr_elements;
	forbid(p, !list.nr_elements, ".calltargets names no function");
	for (uint32_t i = 0; i < list.nr_elements; i++)
		forbid(p,
		       list.elements[i].kind != PTX_OPERAND_SYMBOL ||
			       !list.elements[i].symbol->function ||
			       !same_signature(list.elements[i].symbol->function,
					       list.elements->symbol->function),
		       ".calltargets must name declared functions with the same parameters");
}

static void parse_label(struct parser *p, struct token word)
{
	struct ptx_label *label = NEW(p->arena, struct ptx_label);

	label->name = word.name->text;
	label->index = p->function->nr_labels++;
	label->position = p->statements.count;
	bind_name(p, word.name)->label = label;
	if (lex_accept_directive(&p->lex, "branchtargets")) {
		label->kind = PTX_LABEL_BRANCHES;
		parse_branch_targets(p, label);
	} else if (lex_accept_directive(&p->lex, "calltargets")) {
		label->kind = PTX_LABEL_CALLEES;
		parse_call_targets(p, label);
	} else if (lex_accept_directive(&p->lex, "callprototype")) {
		label->kind = PTX_LABEL_PROTOTYPE;
		/* To compile a call, its arguments say as much. */
		if (p->text->checked)
			label->prototype = parse_prototype(p);
		while (!label->prototype && !lex_accept(&p->lex, ';'))
			if (lex_next(&p->lex).kind == TOKEN_END)
				lex_expected(&p->lex, "';'");
	} else {
		add_statement(p, word.line)->label = label;
	}
}

static void parse_declaration(struct parser *p)
{
	enum ptx_linkage linkage = parse_linkage(p);

	if (lex_accept_directive(&p->lex, "func"))
		return parse_inner_declaration(p, linkage);
	forbid(p, linkage, "a variable in a function cannot have a linkage");
	if (!parse_variables(p, linkage))
		lex_expected(&p->lex, "an instruction, a declaration or '}'");
}

static void parse_statements(struct parser *p);

static void parse_statement(struct parser *p)
{
	if (p->lex.token.kind == TOKEN_WORD) {
		struct token word = lex_next(&p->lex);

		if (lex_accept(&p->lex, ':'))
			parse_label(p, word);
		else
			parse_instruction(p, word, NULL);
	} else if (lex_accept(&p->lex, '@')) {
		struct ptx_operand *guard = parse_guard(p);

		parse_instruction(p, lex_expect(&p->lex, TOKEN_WORD), guard);
	} else if (p->lex.token.kind == '{') {
		parse_statements(p);
	} else if (p->lex.token.kind == ';') {
		forbid(p, true, "a ';' ends no statement");
		lex_next(&p->lex);
	} else if (!parse_annotation(p) && !parse_registers(p)) {
		parse_declaration(p);
	}
}

static void parse_statements(struct parser *p)
{
	open_scope(p);
	p->scope->is_body = p->scope->outer->outer == p->text_scope;
	lex_expect(&p->lex, '{');
	while (!lex_accept(&p->lex, '}'))
		parse_statement(p);
	close_scope(p);
}

void parse_body(struct parser *p)
{
	p->statements.count = 0;
	p->location = NULL;
	parse_statements(p);
	while (p->branch_lists.count) {
		const struct ptx_label *list = POP(p->branch_lists);

		for (uint32_t i = 0; i < list->nr_targets; i++)
			forbid(p,
			       list->targets[i].kind != PTX_OPERAND_LABEL ||
				       list->targets[i].label->kind != PTX_LABEL_PLACE,
			       "target %u of %s is not the label of a place", i + 1, list->name);
	}
	p->function->nr_statements = p->statements.count;
	p->function->statements = arena_copy(p->arena, p->statements.at,
					     p->statements.count * sizeof(*p->statements.at));
}

bool ptx_split_call(const struct ptx_statement *statement, struct ptx_call *call)
{
	const struct ptx_operand *operands = statement->operands;
	uint32_t next = 0, count = statement->nr_operands;

	*call = (struct ptx_call){};
	if (count && operands[0].kind == PTX_OPERAND_LIST)
		call->results = operands[next++];
	if (next == count)
		return false;
	call->callee = &operands[next++];
	if (next < count && operands[next].kind == PTX_OPERAND_LIST)
		call->arguments = operands[next++];
	/* An indirect call ends with a prototype or with its possible targets. */
	if (call->callee->kind == PTX_OPERAND_REGISTER)
		return next + 1 == count;
	return call->callee->kind == PTX_OPERAND_SYMBOL && next == count;
}

uint32_t ptx_argument_size(const struct ptx_operand *argument)
{
	if (argument->kind == PTX_OPERAND_VECTOR && argument->nr_elements &&
	    argument->nr_elements <= 4 && argument->elements->kind == PTX_OPERAND_REGISTER)
		return argument->nr_elements * 8;
	if (argument->kind == PTX_OPERAND_REGISTER)
		return align_up(ptx_type_bits(argument->reg->type), 32) / 8;
	if (argument->kind == PTX_OPERAND_SYMBOL && argument->symbol->space == VGPU_SPACE_PARAM)
		return align_up(argument->symbol->size, 4);
	return 0;
}

uint64_t ptx_call_signature(const struct ptx_call *call)
{
	uint64_t hash = 1;

	for (uint32_t i = 0; i < call->arguments.nr_elements; i++)
		hash = hash_mix(hash, ptx_argument_size(&call->arguments.elements[i]));
	return hash;
}

uint64_t ptx_function_signature(const struct ptx_function *function)
{
	uint64_t hash = 1;

	for (uint32_t i = 0; i < function->params.count; i++)
		hash = hash_mix(hash, ptx_argument_size(&function->params.at[i].operand));
	return hash;
}

/* @in_place says that the operand is accessed or passed where it is. */
static void collect_operand(struct parser *p, const struct ptx_operand *use, bool in_place,
			    bool is_callee)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): operands are never NULL. */
	for (uint32_t i = 0; i < use->nr_elements; i++)
		collect_operand(p, &use->elements[i],
				use->kind == PTX_OPERAND_ADDRESS || use->kind == PTX_OPERAND_LIST,
				false);
	if (use->kind != PTX_OPERAND_SYMBOL)
		return;
	if (use->symbol->is_local)
		use->symbol->address_taken |= !in_place;
	else
		PUSH(p->arena, p->function->references, { use->symbol, is_callee });
}

void collect_references(struct parser *p)
{
	/* Whatever is neither a label nor like a register may be defined further down. */
	while (p->unresolved.count) {
		struct ptx_operand *use = POP(p->unresolved);

		if (use->name->text[0] != '%') {
			use->kind = PTX_OPERAND_SYMBOL;
			use->symbol = mention_symbol(p, use->name);
		}
	}
	for (uint32_t i = 0; i < p->function->nr_statements; i++) {
		const struct ptx_statement *statement = &p->function->statements[i];
		struct ptx_call call = {};

		if (statement->opcode && is_call(statement->opcode) &&
		    ptx_split_call(statement, &call) && call.callee->kind == PTX_OPERAND_REGISTER)
			PUSH(p->arena, p->function->indirect_calls, ptx_call_signature(&call));
		for (uint32_t j = 0; j < statement->nr_operands; j++)
			collect_operand(p, &statement->operands[j], false,
					&statement->operands[j] == call.callee);
	}
}
