// SPDX-License-Identifier: MIT
/* The initial values of variables. */
#include <string.h>

#include "parse.h"

#define MAX_INITIAL_SIZE (1u << 28)

/* A symbol or generic(symbol), and an offset. Both kinds of address are the same here. */
static struct ptx_relocation parse_address(struct parser *p)
{
	struct ptx_name *name = lex_expect(&p->lex, TOKEN_WORD).name;
	struct ptx_relocation relocation = {};
	bool is_generic = !strcmp(name->text, "generic") && lex_accept(&p->lex, '(');

	if (is_generic) {
		name = lex_expect(&p->lex, TOKEN_WORD).name;
		relocation.addend = parse_offset(p);
		lex_expect(&p->lex, ')');
	}
	relocation.symbol = mention_symbol(p, name);
	relocation.addend += parse_offset(p);
	forbid(p, !ptx_is_declared(relocation.symbol), "%s is not declared", name->text);
	forbid(p, relocation.symbol->function && (is_generic || relocation.addend),
	       "the address of function %s cannot be generic or have an offset", name->text);
	return relocation;
}

/* A constant or an address, or one byte of either, as in 0xff00(symbol). */
static void parse_element(struct parser *p, struct ptx_symbol *variable, uint64_t offset)
{
	enum ptx_type type = variable->type;
	uint32_t size = ptx_type_bits(type) < 64 ? ptx_type_bits(type) / 8 : 8, shift = 0;
	struct ptx_relocation relocation;
	bool is_byte = false;
	uint64_t bits = 0;

	if (offset + size > MAX_INITIAL_SIZE)
		lex_fail(&p->lex, VGPU_PTX_LIMIT, "an initial value is over %u MiB",
			 MAX_INITIAL_SIZE >> 20);
	RESERVE(p->arena, variable->initial, offset + size);
	raise_to(&variable->initial.count, offset + size);
	if (!is_name(&p->lex.token)) {
		struct ptx_operand literal = parse_constant(p);

		if (!ptx_literal_bits(&literal, type, &bits))
			lex_error(&p->lex, "a float cannot initialise a .%s", ptx_type_name(type));
		forbid(p, literal.kind == PTX_OPERAND_INTEGER && ptx_type_in(type, TYPES_FLOAT),
		       "an integer cannot initialise a .%s", ptx_type_name(type));
		is_byte = bits && lex_accept(&p->lex, '(');
	}
	if (is_byte) {
		shift = __builtin_ctzll(bits);
		forbid(p, shift % 8 || bits >> shift != 0xff, "a mask must pick one byte");
		size = 1;
		bits = is_name(&p->lex.token) ? 0 : parse_integer(p) >> shift;
	}
	if (is_name(&p->lex.token)) {
		forbid(p, !is_byte && !ptx_type_in(type, TYPE(U32) | TYPE(U64)),
		       "an address cannot initialise a .%s", ptx_type_name(type));
		relocation = parse_address(p);
		forbid(p, relocation.symbol == variable, "%s is not declared yet",
		       variable->name->text);
		relocation.offset = offset;
		relocation.size = size;
		relocation.shift = shift;
		PUSH(p->arena, variable->relocations, relocation);
	}
	if (is_byte)
		lex_expect(&p->lex, ')');
	for (uint32_t i = 0; i < size; i++)
		variable->initial.at[offset + i] = bits >> 8 * i;
}

/*
 * Returns the bytes that the items stand for. As on a GPU, each value comes right after the one
 * before, even if that ended a short row. Inner braces may be left out.
 */
static uint64_t parse_items(struct parser *p, struct ptx_symbol *variable,
			    const struct shape *shape, uint32_t depth)
{
	uint64_t size = 0;

	if (depth == shape->depth || !lex_accept(&p->lex, '{')) {
		forbid(p, depth < shape->depth, "the initial value of %s lacks braces",
		       variable->name->text);
		parse_element(p, variable,
			      align_up(variable->initial.count, variable->element_size));
		return variable->element_size;
	}
	while (p->lex.token.kind != '}') {
		bool has_braces = p->lex.token.kind == '{';

		parse_items(p, variable, shape, depth + 1);
		size += has_braces ? shape->sizes[depth + 1] : variable->element_size;
		if (shape->sizes[depth] && size > shape->sizes[depth])
			lex_error(&p->lex, "%s has too many initial values", variable->name->text);
		if (!lex_accept(&p->lex, ','))
			break;
		forbid(p, p->lex.token.kind == '}', "a ',' has no value after it");
	}
	forbid(p, shape->is_vector && depth + 1 == shape->depth && size < shape->sizes[depth],
	       "a vector of %s has too few initial values", variable->name->text);
	lex_expect(&p->lex, '}');
	return size;
}

void parse_initial_value(struct parser *p, struct ptx_symbol *variable, const struct shape *shape)
{
	uint64_t size;

	if (variable->space > VGPU_SPACE_CONST || !variable->is_defined)
		lex_error(&p->lex, "%s cannot have an initial value", variable->name->text);
	forbid(p, ptx_type_in(variable->type, TYPES_HALF), "a .%s cannot have an initial value",
	       ptx_type_name(variable->type));
	if (variable->opaque) {
		variable->has_properties = true;
		return lex_skip_braces(&p->lex);
	}
	size = parse_items(p, variable, shape, 0);
	if (!variable->size)
		variable->size = size;
	if (variable->initial.count > variable->size)
		lex_error(&p->lex, "%s has too many initial values", variable->name->text);
}
