// SPDX-License-Identifier: MIT
/* Declarations of registers, variables and parameters, and initial values. */
#include <string.h>

#include "parse.h"

#define MAX_ALIGN (1u << 20)
#define MAX_DIMENSIONS 8
#define MAX_VARIABLE_SIZE (1ull << 40)
#define MAX_INITIAL_SIZE (1u << 28)

/* What precedes the names in a declaration. */
struct declaration {
	enum vgpu_space space;
	enum ptx_type type;
	uint32_t width, element_size;
	bool managed;
	struct vgpu_ptx_param param;
};

/* Bytes of the whole, then of one item at each depth of braces. 0 if left open. */
struct shape {
	uint64_t sizes[MAX_DIMENSIONS + 2];
	uint32_t depth;
};

static bool accept_space(struct parser *p, enum vgpu_space *space)
{
	static const char *const names[] = {
		[VGPU_SPACE_GLOBAL] = "global", [VGPU_SPACE_CONST] = "const",
		[VGPU_SPACE_SHARED] = "shared", [VGPU_SPACE_LOCAL] = "local",
		[VGPU_SPACE_PARAM] = "param",
	};

	for (size_t i = VGPU_SPACE_GLOBAL; i < ARRAY_SIZE(names); i++) {
		if (lex_accept_directive(&p->lex, names[i])) {
			*space = i;
			return true;
		}
	}
	return false;
}

static uint32_t parse_alignment(struct parser *p)
{
	uint32_t align = lex_integer(&p->lex, MAX_ALIGN);

	if (!align || align & (align - 1))
		lex_error(&p->lex, "alignment %u is not a power of two", align);
	return align;
}

static void parse_attribute(struct parser *p, struct declaration *d)
{
	lex_expect(&p->lex, '(');
	if (!lex_accept_directive(&p->lex, "managed"))
		lex_fail(&p->lex, VGPU_PTX_UNSUPPORTED, "the only attribute supported is .managed");
	lex_expect(&p->lex, ')');
	d->managed = true;
}

static void parse_qualifier(struct parser *p, struct declaration *d)
{
	struct lexer *lex = &p->lex;
	enum ptx_type type = ptx_type_named(lex->token.name->text);

	if (type && !d->type && lex_accept(lex, TOKEN_DIRECTIVE))
		d->type = type;
	else if (lex_accept_directive(lex, "align"))
		*(d->param.is_pointer ? &d->param.pointee_align :
					&d->param.align) = parse_alignment(p);
	else if (lex_accept_directive(lex, "v2"))
		d->width = 2;
	else if (lex_accept_directive(lex, "v4"))
		d->width = 4;
	else if (lex_accept_directive(lex, "ptr"))
		d->param.is_pointer = true;
	else if (lex_accept_directive(lex, "attribute"))
		parse_attribute(p, d);
	else if (lex_accept_directive(lex, "texref"))
		d->param.opaque = VGPU_PTX_TEXREF;
	else if (lex_accept_directive(lex, "samplerref"))
		d->param.opaque = VGPU_PTX_SAMPLERREF;
	else if (lex_accept_directive(lex, "surfref"))
		d->param.opaque = VGPU_PTX_SURFREF;
	else if (!d->param.is_pointer || !accept_space(p, &d->param.pointee_space))
		lex_expected(lex, d->type ? "a name" : "a type");
}

static struct declaration parse_declaration(struct parser *p, enum vgpu_space space)
{
	struct declaration d = { .space = space, .width = 1 };

	while (p->lex.token.kind == TOKEN_DIRECTIVE)
		parse_qualifier(p, &d);
	if (d.param.opaque)
		d.type = PTX_U64;
	if (!d.type)
		lex_expected(&p->lex, "a type");
	if (d.type == PTX_PRED && space != VGPU_SPACE_GENERIC)
		lex_error(&p->lex, "only a register can be a predicate");
	d.element_size = (ptx_type_bits(d.type) + 7) / 8;
	raise_to(&d.param.align, d.element_size * d.width);
	return d;
}

bool parse_registers(struct parser *p)
{
	struct declaration d;

	if (!lex_accept_directive(&p->lex, "reg"))
		return false;
	d = parse_declaration(p, VGPU_SPACE_GENERIC);
	do {
		struct ptx_name *name = lex_expect(&p->lex, TOKEN_WORD).name;

		if (lex_accept(&p->lex, '<')) {
			bind_register_range(p, name, d.type, d.width,
					    lex_integer(&p->lex, UINT32_MAX));
			lex_expect(&p->lex, '>');
		} else {
			bind_registers(p, name, d.type, d.width);
		}
	} while (lex_accept(&p->lex, ','));
	lex_expect(&p->lex, ';');
	return true;
}

static struct shape parse_shape(struct parser *p, const struct declaration *d)
{
	struct shape shape = {};

	while (lex_accept(&p->lex, '[')) {
		if (shape.depth == MAX_DIMENSIONS)
			lex_fail(&p->lex, VGPU_PTX_LIMIT, "an array has over %u dimensions",
				 MAX_DIMENSIONS);
		if (shape.depth || p->lex.token.kind != ']')
			shape.sizes[shape.depth] = parse_integer(p);
		shape.depth++;
		lex_expect(&p->lex, ']');
	}
	if (d->width > 1)
		shape.sizes[shape.depth++] = d->width;
	shape.sizes[shape.depth] = d->element_size;
	for (uint32_t i = shape.depth; i--;)
		if (__builtin_mul_overflow(shape.sizes[i], shape.sizes[i + 1], &shape.sizes[i]) ||
		    shape.sizes[i] > MAX_VARIABLE_SIZE)
			lex_fail(&p->lex, VGPU_PTX_LIMIT, "an array is over 1 TiB");
	return shape;
}

/* A symbol or generic(symbol), and an offset. Both kinds of address are the same here. */
static struct ptx_relocation parse_address(struct parser *p)
{
	struct ptx_name *name = lex_expect(&p->lex, TOKEN_WORD).name;
	struct ptx_relocation relocation = {};

	if (!strcmp(name->text, "generic") && lex_accept(&p->lex, '(')) {
		name = lex_expect(&p->lex, TOKEN_WORD).name;
		relocation.addend = parse_offset(p);
		lex_expect(&p->lex, ')');
	}
	relocation.symbol = mention_symbol(p, name);
	relocation.addend += parse_offset(p);
	return relocation;
}

/* A constant or an address, or one byte of either, as in 0xff00(symbol). */
static void parse_element(struct parser *p, struct ptx_symbol *variable, enum ptx_type type,
			  uint64_t offset)
{
	uint32_t size = variable->element_size < 8 ? variable->element_size : 8, shift = 0;
	struct ptx_relocation relocation;
	bool is_byte = false;
	uint64_t bits = 0;

	if (offset + size > MAX_INITIAL_SIZE)
		lex_fail(&p->lex, VGPU_PTX_LIMIT, "an initial value is over %u MiB",
			 MAX_INITIAL_SIZE >> 20);
	RESERVE(p->arena, variable->initial, offset + size);
	raise_to(&variable->initial.count, offset + size);
	if (p->lex.token.kind != TOKEN_WORD) {
		struct ptx_operand literal = parse_constant(p);

		if (!ptx_literal_bits(&literal, type, &bits))
			lex_error(&p->lex, "a float cannot initialise a .%s", ptx_type_name(type));
		is_byte = bits && lex_accept(&p->lex, '(');
	}
	if (is_byte) {
		shift = __builtin_ctzll(bits);
		size = 1;
		bits = p->lex.token.kind == TOKEN_WORD ? 0 : parse_integer(p) >> shift;
	}
	if (p->lex.token.kind == TOKEN_WORD) {
		relocation = parse_address(p);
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

/* Returns the bytes that the items cover. Inner braces may be left out. */
static uint64_t parse_items(struct parser *p, struct ptx_symbol *variable, enum ptx_type type,
			    const struct shape *shape, uint32_t depth, uint64_t offset)
{
	uint64_t size = 0;

	if (depth == shape->depth || !lex_accept(&p->lex, '{')) {
		parse_element(p, variable, type, offset);
		return variable->element_size;
	}
	while (p->lex.token.kind != '}') {
		bool has_braces = p->lex.token.kind == '{';

		parse_items(p, variable, type, shape, depth + 1, offset + size);
		size += has_braces ? shape->sizes[depth + 1] : variable->element_size;
		if (shape->sizes[depth] && size > shape->sizes[depth])
			lex_error(&p->lex, "%s has too many initial values", variable->name->text);
		if (!lex_accept(&p->lex, ','))
			break;
	}
	lex_expect(&p->lex, '}');
	return size;
}

static void parse_initial_value(struct parser *p, struct ptx_symbol *variable, enum ptx_type type,
				const struct shape *shape)
{
	uint64_t size;

	if (variable->space > VGPU_SPACE_CONST || !variable->is_defined)
		lex_error(&p->lex, "%s cannot have an initial value", variable->name->text);
	if (variable->opaque)
		lex_fail(&p->lex, VGPU_PTX_UNSUPPORTED,
			 "%s: a texture or sampler with an initial value is not supported",
			 variable->name->text);
	size = parse_items(p, variable, type, shape, 0, 0);
	if (!variable->size)
		variable->size = size;
	if (variable->initial.count > variable->size)
		lex_error(&p->lex, "%s has too many initial values", variable->name->text);
}

static struct ptx_symbol *parse_variable(struct parser *p, const struct declaration *d,
					 enum ptx_linkage linkage)
{
	struct ptx_name *name = lex_expect(&p->lex, TOKEN_WORD).name;
	struct ptx_symbol *variable = declare_symbol(p, name,
						     p->function && d->space >= VGPU_SPACE_LOCAL);
	struct shape shape = parse_shape(p, d);

	if (variable->function || variable->alias_of ||
	    (variable->is_defined && linkage != PTX_EXTERN))
		lex_error(&p->lex, "%s is defined twice", name->text);
	if (variable->is_defined)
		return variable;
	variable->is_variable = true;
	variable->is_defined = linkage != PTX_EXTERN;
	variable->linkage = linkage;
	variable->space = d->space;
	variable->opaque = d->param.opaque;
	variable->managed = d->managed;
	variable->align = d->param.align;
	variable->element_size = d->element_size;
	variable->size = shape.sizes[0];
	if (d->space == VGPU_SPACE_PARAM && variable->size > PTX_MAX_PARAM_SIZE)
		lex_fail(&p->lex, VGPU_PTX_LIMIT, "parameter %s is over %u bytes", name->text,
			 PTX_MAX_PARAM_SIZE);
	if (lex_accept(&p->lex, '='))
		parse_initial_value(p, variable, d->type, &shape);
	return variable;
}

bool parse_variables(struct parser *p, enum ptx_linkage linkage)
{
	struct declaration d;
	enum vgpu_space space;

	if (!accept_space(p, &space))
		return false;
	if (p->function ? space >= VGPU_SPACE_LOCAL && linkage : space == VGPU_SPACE_PARAM)
		lex_error(&p->lex, "this variable must belong to one function");
	d = parse_declaration(p, space);
	do {
		struct ptx_symbol *variable = parse_variable(p, &d, linkage);

		if (space == VGPU_SPACE_PARAM)
			add_statement(p, variable->line)->declares = variable;
	} while (lex_accept(&p->lex, ','));
	lex_expect(&p->lex, ';');
	return true;
}

struct ptx_formal parse_formal(struct parser *p)
{
	bool is_register = lex_accept_directive(&p->lex, "reg");
	struct ptx_formal formal = {};
	struct declaration d;
	struct ptx_name *name;

	if (!is_register && !lex_accept_directive(&p->lex, "param"))
		lex_expected(&p->lex, ".param or .reg");
	d = parse_declaration(p, is_register ? VGPU_SPACE_GENERIC : VGPU_SPACE_PARAM);
	formal.param = d.param;
	if (!is_register) {
		formal.operand.kind = PTX_OPERAND_SYMBOL;
		formal.operand.symbol = parse_variable(p, &d, PTX_STATIC);
		formal.param.name = formal.operand.symbol->name->text;
		formal.param.size = formal.operand.symbol->size;
		return formal;
	}
	if (p->function->is_kernel)
		lex_fail(&p->lex, VGPU_PTX_UNSUPPORTED,
			 "a kernel's parameter cannot be a register");
	name = lex_expect(&p->lex, TOKEN_WORD).name;
	bind_registers(p, name, d.type, d.width);
	use_registers(p, name->binding, &formal.operand);
	return formal;
}
