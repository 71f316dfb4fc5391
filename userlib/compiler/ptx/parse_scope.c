// SPDX-License-Identifier: MIT
/*
 * Names and scopes. A name holds its own stack of bindings, from which those of closed scopes drop
 * when it is next looked up. A register of name<N> is made when it is first used, so N is free.
 */
#include <stdio.h>
#include <string.h>

#include "parse.h"

#define MAX_RANGE_DIGITS 9
/* Of variables or labels, each of which is made at once. */
#define MAX_RANGE 65536
/* A few bytes of text make a whole range, so the sum of them needs a limit too. */
#define MAX_NUMBERED_MIB 64
#define NUMBERED_OVERHEAD 256

void nest(struct parser *p)
{
	if (++p->nesting > PTX_MAX_NESTING)
		lex_fail(&p->lex, VGPU_PTX_LIMIT, "nested over %u deep", PTX_MAX_NESTING);
}

void open_scope(struct parser *p)
{
	struct ptx_scope *scope = NEW(p->scratch, struct ptx_scope);

	nest(p);
	scope->outer = p->scope;
	scope->depth = p->nesting;
	scope->first_unresolved = p->unresolved.count;
	p->scope = scope;
}

static struct ptx_binding *innermost(struct ptx_binding **stack)
{
	while (*stack && (*stack)->scope->is_closed)
		*stack = (*stack)->shadowed;
	return *stack;
}

/* A label may be used before its place, so uses are resolved as their scopes end. */
void close_scope(struct parser *p)
{
	uint32_t kept = p->scope->first_unresolved;

	for (uint32_t i = kept; i < p->unresolved.count; i++) {
		struct ptx_operand *use = p->unresolved.at[i];
		struct ptx_binding *binding = innermost(&use->name->binding);

		if (binding && binding->label && binding->scope == p->scope) {
			use->kind = PTX_OPERAND_LABEL;
			use->label = binding->label;
		} else {
			p->unresolved.at[kept++] = use;
		}
	}
	p->unresolved.count = kept;
	p->scope->is_closed = true;
	p->scope = p->scope->outer;
	p->nesting--;
}

static struct ptx_binding *push_binding(struct parser *p, struct ptx_binding **stack,
					struct ptx_scope *scope)
{
	struct ptx_binding *binding = NEW(p->scratch, struct ptx_binding);

	binding->shadowed = innermost(stack);
	binding->scope = scope;
	*stack = binding;
	return binding;
}

static struct ptx_binding *find_range(struct parser *p, const struct ptx_name *name);

static bool is_in_scope(const struct parser *p, const struct ptx_binding *binding)
{
	return binding && (binding->scope == p->scope ||
			   (p->scope->is_body && binding->scope == p->scope->outer));
}

struct ptx_binding *bind_name(struct parser *p, struct ptx_name *name)
{
	struct ptx_binding *old = innermost(&name->binding);

	if ((old && old->scope == p->scope) ||
	    (p->text->checked && (is_in_scope(p, old) || is_in_scope(p, find_range(p, name)))))
		lex_error(&p->lex, "%s is declared twice", name->text);
	forbid(p,
	       strpbrk(name->text, ".:") || !strcmp(name->text, "WARP_SZ") ||
		       !strcmp(name->text, "$") || (p->scope->is_body && !strcmp(name->text, "_")),
	       "%s cannot be a name", name->text);
	return push_binding(p, &name->binding, p->scope);
}

static void make_registers(struct parser *p, struct ptx_binding *binding, struct ptx_name *name,
			   enum ptx_type type, uint32_t width)
{
	bool is_module_scope = binding->scope == p->text_scope;

	binding->width = width;
	binding->registers = NEW_ARRAY(p->arena, struct ptx_register, width);
	for (uint32_t i = 0; i < width; i++) {
		uint32_t index = is_module_scope ? 0 : p->function->nr_registers;

		if (!is_module_scope)
			p->function->nr_registers += type == PTX_B128 ? 2 : 1;
		binding->registers[i] = (struct ptx_register){ name->text, type, index,
							       is_module_scope };
	}
}

void bind_registers(struct parser *p, struct ptx_name *name, enum ptx_type type, uint32_t width)
{
	make_registers(p, bind_name(p, name), name, type, width);
}

void bind_register_range(struct parser *p, struct ptx_name *prefix, enum ptx_type type,
			 uint32_t width, uint32_t count)
{
	struct ptx_binding *range = innermost(&prefix->range);

	if (range && range->scope == p->scope)
		lex_error(&p->lex, "%s<> is declared twice", prefix->text);
	range = push_binding(p, &prefix->range, p->scope);
	range->type = type;
	range->width = width;
	range->count = count;
}

static struct ptx_binding *find_range(struct parser *p, const struct ptx_name *name)
{
	uint32_t length = name->length, number = 0, scale = 1;
	struct ptx_binding *range;

	for (; length > 1 && name->length - length < MAX_RANGE_DIGITS; length--, scale *= 10) {
		char digit = name->text[length - 1];

		if (digit < '0' || digit > '9')
			break;
		number += (digit - '0') * scale;
	}
	if (length == name->length)
		return NULL;
	range = innermost(&lex_intern(&p->lex, name->text, length)->range);
	while (range && number >= range->count)
		range = range->shadowed;
	return range;
}

bool parse_range(struct parser *p, uint32_t *count)
{
	if (!lex_accept(&p->lex, '<'))
		return false;
	*count = lex_integer(&p->lex, MAX_RANGE);
	lex_expect(&p->lex, '>');
	return true;
}

struct ptx_name *numbered_name(struct parser *p, const struct ptx_name *prefix, uint32_t index)
{
	size_t size = prefix->length + MAX_RANGE_DIGITS + 1;
	char *text = arena_alloc(p->scratch, size);

	p->numbered_size += size + NUMBERED_OVERHEAD;
	if (p->numbered_size > MAX_NUMBERED_MIB << 20)
		lex_fail(&p->lex, VGPU_PTX_LIMIT, "the names made by name<N> take over %u MiB",
			 MAX_NUMBERED_MIB);
	return lex_intern(&p->lex, text, snprintf(text, size, "%s%u", prefix->text, index));
}

struct ptx_binding *look_up(struct parser *p, struct ptx_name *name)
{
	struct ptx_binding *binding = innermost(&name->binding), *range;

	if (binding && binding->scope == p->scope)
		return binding;
	range = find_range(p, name);
	if (!range || (binding && binding->scope->depth >= range->scope->depth))
		return binding;
	binding = push_binding(p, &name->binding, range->scope);
	make_registers(p, binding, name, range->type, range->width);
	return binding;
}

static struct ptx_symbol *new_symbol(struct parser *p, struct ptx_name *name, bool is_local)
{
	struct ptx_symbol *symbol = NEW(p->arena, struct ptx_symbol);

	symbol->name = name;
	symbol->text = p->text;
	symbol->line = p->lex.token.line;
	symbol->is_local = is_local;
	if (is_local) {
		symbol->index = p->function->locals.count;
		symbol->definition = symbol;
		PUSH(p->arena, p->function->locals, symbol);
	} else {
		symbol->index = p->module->symbols.count;
		PUSH(p->arena, p->module->symbols, symbol);
	}
	return symbol;
}

struct ptx_symbol *declare_symbol(struct parser *p, struct ptx_name *name, bool is_local)
{
	struct ptx_binding *binding = innermost(&name->binding);

	if (binding && binding->symbol && p->scope == p->text_scope)
		return binding->symbol;
	binding = bind_name(p, name);
	binding->symbol = new_symbol(p, name, is_local);
	return binding->symbol;
}

struct ptx_symbol *mention_symbol(struct parser *p, struct ptx_name *name)
{
	struct ptx_binding *binding = innermost(&name->binding);

	if (!binding) {
		binding = push_binding(p, &name->binding, p->text_scope);
		binding->symbol = new_symbol(p, name, false);
	}
	if (!binding->symbol || binding->symbol->is_local)
		lex_error(&p->lex, "%s has no fixed address", name->text);
	return binding->symbol;
}
