// SPDX-License-Identifier: MIT
/* The top level of a PTX text: its header, functions and variables. */
#include <stdlib.h>
#include <string.h>

#include "parse.h"
#include "vgpu_packets.h"

#define MAX_FILE_NUMBER (1u << 20)

static void parse_file(struct parser *p)
{
	uint32_t number = lex_integer(&p->lex, MAX_FILE_NUMBER);
	const struct ptx_name *first = lex_expect(&p->lex, TOKEN_STRING).name;
	const char *path = first->text;

	if (p->lex.token.kind == TOKEN_STRING) {
		const struct ptx_name *second = lex_next(&p->lex).name;
		char *joined = arena_alloc(p->arena, first->length + second->length + 2);

		stpcpy(stpcpy(stpcpy(joined, first->text), "/"), second->text);
		path = second->text[0] == '/' ? second->text : joined;
	}
	/* Its time and size. */
	while (lex_accept(&p->lex, ','))
		lex_expect(&p->lex, TOKEN_INTEGER);
	RESERVE(p->arena, p->text->files, number + 1);
	raise_to(&p->text->files.count, number + 1);
	p->text->files.at[number] = path;
}

/* Returns a key for the file, line and column. */
static uint64_t parse_position(struct parser *p, struct ptx_location *location)
{
	location->file = lex_integer(&p->lex, MAX_FILE_NUMBER);
	location->line = lex_integer(&p->lex, UINT32_MAX);
	return hash_mix(hash_mix(0, (uint64_t)location->file << 32 | location->line),
			lex_integer(&p->lex, UINT32_MAX));
}

static const struct ptx_location *parse_caller(struct parser *p)
{
	struct ptx_location caller = {};

	return *map_slot(p->scratch, &p->locations, parse_position(p, &caller)) ?:
		       arena_copy(p->arena, &caller, sizeof(caller));
}

static void parse_loc(struct parser *p)
{
	struct ptx_location *location = NEW(p->arena, struct ptx_location);
	uint64_t key = parse_position(p, location);

	while (lex_accept(&p->lex, ',')) {
		if (lex_accept_word(&p->lex, "inlined_at")) {
			location->caller = parse_caller(p);
		} else if (lex_accept_word(&p->lex, "function_name")) {
			if (!lex_accept(&p->lex, TOKEN_DIRECTIVE))
				lex_expect(&p->lex, TOKEN_WORD);
			parse_offset(p);
		} else {
			lex_expected(&p->lex, "function_name or inlined_at");
		}
	}
	*map_slot(p->scratch, &p->locations, key) = location;
	p->location = location;
}

bool parse_annotation(struct parser *p)
{
	if (lex_accept_directive(&p->lex, "loc")) {
		parse_loc(p);
	} else if (lex_accept_directive(&p->lex, "file")) {
		parse_file(p);
	} else if (lex_accept_directive(&p->lex, "pragma")) {
		do
			lex_expect(&p->lex, TOKEN_STRING);
		while (lex_accept(&p->lex, ','));
		lex_expect(&p->lex, ';');
	} else {
		return false;
	}
	return true;
}

enum ptx_linkage parse_linkage(struct parser *p)
{
	static const char *const names[] = {
		[PTX_EXTERN] = "extern",
		[PTX_WEAK] = "weak",
		[PTX_COMMON] = "common",
		[PTX_VISIBLE] = "visible",
	};

	for (size_t i = PTX_EXTERN; i < ARRAY_SIZE(names); i++)
		if (lex_accept_directive(&p->lex, names[i]))
			return i;
	return PTX_STATIC;
}

static void parse_formals(struct parser *p, bool are_results)
{
	struct ptx_function *function = p->function;

	if (!lex_accept(&p->lex, '(') || lex_accept(&p->lex, ')'))
		return;
	do {
		if (are_results)
			PUSH(p->arena, function->results, parse_formal(p));
		else
			PUSH(p->arena, function->params, parse_formal(p));
	} while (lex_accept(&p->lex, ','));
	lex_expect(&p->lex, ')');
}

static void lay_out_params(struct parser *p, const struct ptx_name *kernel)
{
	struct ptx_function *function = p->function;

	for (uint32_t i = 0; i < function->params.count; i++) {
		struct vgpu_ptx_param *param = &function->params.at[i].param;

		param->offset = align_up(function->param_size, param->align);
		function->param_size = param->offset + param->size;
		if (function->param_size > VGPU_MAX_PARAM_SIZE)
			lex_fail(&p->lex, VGPU_PTX_LIMIT, "the parameters of %s are over %u bytes",
				 kernel->text, VGPU_MAX_PARAM_SIZE);
	}
}

static void parse_numbers(struct parser *p, uint32_t numbers[3])
{
	for (int i = 0; i < 3; i++)
		numbers[i] = !i || lex_accept(&p->lex, ',') ? lex_integer(&p->lex, UINT32_MAX) : 1;
}

/*
 * Hints about registers and residency mean nothing here. Clusters are skipped as well: whatever
 * can tell one from separate blocks is refused where it is used.
 */
static void parse_tuning(struct parser *p)
{
	static const char *const ignored[] = {
		"maxnreg",	   "minnctapersm",	   "maxnctapersm",   "noreturn",
		"abi_preserve",	   "abi_preserve_control", "maxclusterrank", "reqnctapercluster",
		"explicitcluster", "blocksareclusters",
	};
	uint32_t numbers[3];

	if (lex_accept_directive(&p->lex, "maxntid"))
		return parse_numbers(p, p->function->max_threads);
	if (lex_accept_directive(&p->lex, "reqntid"))
		return parse_numbers(p, p->function->required_threads);
	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++) {
		if (lex_accept_directive(&p->lex, ignored[i])) {
			if (p->lex.token.kind == TOKEN_INTEGER)
				parse_numbers(p, numbers);
			return;
		}
	}
	if (!parse_annotation(p))
		lex_expected(&p->lex, "'{' or ';'");
}

static void parse_function(struct parser *p, enum ptx_linkage linkage, bool is_kernel)
{
	struct ptx_function *function = NEW(p->arena, struct ptx_function);
	struct ptx_symbol *symbol;
	struct token name;
	bool has_body;

	function->is_kernel = is_kernel;
	p->function = function;
	open_scope(p);
	if (!is_kernel)
		parse_formals(p, true);
	name = lex_expect(&p->lex, TOKEN_WORD);
	parse_formals(p, false);
	if (is_kernel)
		lay_out_params(p, name.name);
	while (p->lex.token.kind == TOKEN_DIRECTIVE)
		parse_tuning(p);
	has_body = !lex_accept(&p->lex, ';');
	if (has_body)
		parse_body(p);
	close_scope(p);
	collect_references(p);
	p->function = NULL;

	symbol = declare_symbol(p, name.name, false);
	if (symbol->is_variable || (symbol->is_defined && has_body))
		fail(p->arena->failure, VGPU_PTX_INVALID, p->text->name, name.line,
		     "%s is defined twice", name.name->text);
	if (symbol->is_defined)
		return;
	function->symbol = symbol;
	symbol->function = function;
	symbol->line = name.line;
	symbol->is_defined = has_body;
	if (linkage != PTX_STATIC)
		symbol->linkage = has_body && linkage == PTX_EXTERN ? PTX_VISIBLE : linkage;
	else if (symbol->linkage == PTX_EXTERN && has_body)
		symbol->linkage = PTX_VISIBLE;
}

static void parse_alias(struct parser *p)
{
	struct ptx_symbol *alias = mention_symbol(p, lex_expect(&p->lex, TOKEN_WORD).name);

	lex_expect(&p->lex, ',');
	alias->alias_of = mention_symbol(p, lex_expect(&p->lex, TOKEN_WORD).name);
	if (!alias->function || alias->is_defined)
		lex_error(&p->lex, "alias %s must be a declared function", alias->name->text);
	alias->is_defined = true;
	lex_expect(&p->lex, ';');
}

static void parse_definition(struct parser *p)
{
	enum ptx_linkage linkage = parse_linkage(p);

	if (lex_accept_directive(&p->lex, "entry"))
		parse_function(p, linkage, true);
	else if (lex_accept_directive(&p->lex, "func"))
		parse_function(p, linkage, false);
	else if (!parse_variables(p, linkage))
		lex_expected(&p->lex, "a function or a variable");
}

static void parse_target(struct parser *p)
{
	do {
		const char *word = lex_expect(&p->lex, TOKEN_WORD).name->text;

		if (!strncmp(word, "sm_", 3) || !strncmp(word, "compute_", 8))
			p->text->target = strtoul(strchr(word, '_') + 1, NULL, 10);
		else if (!strcmp(word, "debug"))
			p->text->debug = true;
		else if (strncmp(word, "texmode_", 8) != 0 && strcmp(word, "map_f64_to_f32") != 0)
			lex_fail(&p->lex, VGPU_PTX_UNSUPPORTED, "target %s is not supported", word);
	} while (lex_accept(&p->lex, ','));
}

static void parse_version(struct parser *p)
{
	struct ptx_operand number = { .kind = PTX_OPERAND_F64 };
	double version;

	if (!lex_accept_directive(&p->lex, "version"))
		lex_expected(&p->lex, ".version (with which PTX starts)");
	number.bits = lex_expect(&p->lex, TOKEN_F64).bits;
	version = ptx_literal_value(&number);
	if (!(version >= 1 && version < 100))
		lex_error(&p->lex, "there is no such version of PTX");
	p->text->version = (uint32_t)(version * 10 + 0.5);
}

static void parse_top_level(struct parser *p)
{
	if (lex_accept_directive(&p->lex, "target")) {
		parse_target(p);
	} else if (lex_accept_directive(&p->lex, "address_size")) {
		if (lex_integer(&p->lex, UINT32_MAX) != 64)
			lex_fail(&p->lex, VGPU_PTX_UNSUPPORTED,
				 "only .address_size 64 is supported");
	} else if (lex_accept_directive(&p->lex, "section")) {
		lex_expect(&p->lex, TOKEN_DIRECTIVE);
		lex_skip_braces(&p->lex);
	} else if (lex_accept_directive(&p->lex, "alias")) {
		parse_alias(p);
	} else if (!lex_accept(&p->lex, ';') && !parse_annotation(p)) {
		parse_definition(p);
	}
}

void parse_text(struct ptx_module *module, struct arena *scratch, const struct vgpu_ptx_text *text,
		uint32_t index)
{
	struct parser p = { .module = module, .arena = &module->arena, .scratch = scratch };

	lex_start(&p.lex, p.arena, &module->names, text);
	p.text = NEW(p.arena, struct ptx_text);
	p.text->name = p.lex.text_name;
	p.text->index = index;
	p.text->role = text->role;
	open_scope(&p);
	p.text_scope = p.scope;
	parse_version(&p);
	while (p.lex.token.kind != TOKEN_END)
		parse_top_level(&p);
	close_scope(&p);
}
