// SPDX-License-Identifier: MIT
/* The top level of a PTX text: what stands between its functions and variables. */
#include <string.h>

#include "parse.h"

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
	forbid(p, p->function, ".file must stand outside functions");
	forbid(p, number < p->text->files.count && p->text->files.at[number],
	       "file %u is declared twice", number);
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

static void parse_alias(struct parser *p)
{
	struct ptx_symbol *alias = mention_symbol(p, lex_expect(&p->lex, TOKEN_WORD).name);

	lex_expect(&p->lex, ',');
	alias->alias_of = mention_symbol(p, lex_expect(&p->lex, TOKEN_WORD).name);
	if (!alias->function || alias->is_defined)
		lex_error(&p->lex, "alias %s must be a declared function", alias->name->text);
	require_feature(p, ".alias", "63/30");
	forbid(p,
	       !alias->alias_of->function ||
		       !same_signature(alias->function, alias->alias_of->function),
	       "%s and what it is an alias of differ in their parameters", alias->name->text);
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

static void parse_top_level(struct parser *p)
{
	if (lex_accept_directive(&p->lex, "section")) {
		lex_expect(&p->lex, TOKEN_DIRECTIVE);
		lex_skip_braces(&p->lex);
		p->has_sections = true;
	} else if (lex_accept_directive(&p->lex, "alias")) {
		parse_alias(p);
	} else if (p->text->checked || !(lex_accept(&p->lex, ';') || parse_machine(p))) {
		if (!parse_annotation(p) && !parse_registers(p))
			parse_definition(p);
	}
}

void parse_text(struct ptx_module *module, struct arena *scratch, const struct vgpu_ptx_text *text,
		uint32_t index)
{
	struct parser p = { .module = module, .arena = &module->arena, .scratch = scratch };
	uint32_t first_symbol = module->symbols.count;

	lex_start(&p.lex, p.arena, &module->names, text);
	p.text = NEW(p.arena, struct ptx_text);
	p.text->name = p.lex.text_name;
	p.text->index = index;
	p.text->role = text->role;
	p.text->checked = text->checked;
	p.checker = (struct checker){ scratch, p.text };
	open_scope(&p);
	p.text_scope = p.scope;
	parse_header(&p);
	while (p.lex.token.kind != TOKEN_END)
		parse_top_level(&p);
	forbid(&p, p.text->debug && !p.has_sections,
	       "the target is debug, but no .section has debug information");
	close_scope(&p);
	for (uint32_t i = first_symbol; i < module->symbols.count; i++)
		if (ptx_cuts_constant_address(scratch, module->symbols.at[i]))
			module->cuts_constant_address = true;
}
