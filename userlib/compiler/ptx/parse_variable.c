// SPDX-License-Identifier: MIT
/* Declarations of registers, variables and parameters. */
#include <string.h>

#include "parse.h"

#define MAX_ALIGN (1u << 20)
#define MAX_VARIABLE_SIZE (1ull << 40)
#define MAX_VECTOR_SIZE 16
#define INSTRUCTION_TYPES (TYPE(U16X2) | TYPE(S16X2) | TYPE(BF16) | TYPE(BF16X2) | TYPE(TF32))

/* What precedes the names in a declaration. */
struct declaration {
	enum vgpu_space space;
	enum ptx_type type;
	uint32_t width, element_size;
	bool managed;
	struct vgpu_ptx_param param;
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

bool parse_attribute(struct parser *p)
{
	bool is_managed = false;

	lex_expect(&p->lex, '(');
	do {
		if (lex_accept_directive(&p->lex, "managed")) {
			require_feature(p, ".managed", "40/30");
			is_managed = true;
		} else if (lex_accept_directive(&p->lex, "unified")) {
			require_feature(p, ".unified", "80/90");
			lex_expect(&p->lex, '(');
			parse_operands(p, ')', false);
		} else {
			lex_expected(&p->lex, ".managed or .unified");
		}
	} while (lex_accept(&p->lex, ','));
	lex_expect(&p->lex, ')');
	return is_managed;
}

static void parse_qualifier(struct parser *p, struct declaration *d)
{
	struct lexer *lex = &p->lex;
	enum ptx_type type = ptx_type_named(lex->token.name->text);

	forbid(p, d->type && !d->param.is_pointer && strcmp(lex->token.name->text, "ptr") != 0,
	       ".%s must stand before the type", lex->token.name->text);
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
		d->managed |= parse_attribute(p);
	else if (lex_accept_directive(lex, "texref"))
		d->param.opaque = VGPU_PTX_TEXREF;
	else if (lex_accept_directive(lex, "samplerref"))
		d->param.opaque = VGPU_PTX_SAMPLERREF;
	else if (lex_accept_directive(lex, "surfref"))
		d->param.opaque = VGPU_PTX_SURFREF;
	else if (!d->param.is_pointer || !accept_space(p, &d->param.pointee_space))
		lex_expected(lex, d->type ? "a name" : "a type");
}

static void check_declaration(struct parser *p, const struct declaration *d, bool is_formal)
{
	bool is_kernel_param = is_formal && p->function->is_kernel;

	forbid(p, ptx_type_in(d->type, INSTRUCTION_TYPES),
	       "only instructions have the type .%s: declare a .b%u", ptx_type_name(d->type),
	       ptx_type_bits(d->type));
	if (d->type == PTX_F16X2)
		require_feature(p, ".f16x2", "42/53");
	if (d->type == PTX_B128)
		require_feature(p, ".b128", "83/70");
	forbid(p, d->width > 1 && d->type == PTX_PRED, "a predicate cannot be a vector");
	forbid(p, d->width * d->element_size > MAX_VECTOR_SIZE, "a vector is over %u bytes",
	       MAX_VECTOR_SIZE);
	forbid(p, d->managed && d->space != VGPU_SPACE_GLOBAL, "only .global can be .managed");
	forbid(p, d->param.is_pointer && !is_kernel_param, "only a kernel's parameter can be .ptr");
	forbid(p, d->param.pointee_space == VGPU_SPACE_PARAM, ".ptr cannot point into .param");
	forbid(p,
	       d->param.opaque && !is_kernel_param &&
		       (p->function || d->space != VGPU_SPACE_GLOBAL),
	       "a texture, sampler or surface must be .global or a kernel's parameter");
	forbid(p, d->param.opaque == VGPU_PTX_SAMPLERREF && !p->text->independent_samplers,
	       ".samplerref needs .target texmode_independent");
}

static struct declaration parse_declaration(struct parser *p, enum vgpu_space space, uint32_t align,
					    bool is_formal)
{
	struct declaration d = { .space = space, .width = 1, .param.align = align };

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
	check_declaration(p, &d, is_formal);
	return d;
}

bool parse_registers(struct parser *p)
{
	struct declaration d;

	if (!lex_accept_directive(&p->lex, "reg"))
		return false;
	d = parse_declaration(p, VGPU_SPACE_GENERIC, 0, false);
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
	struct shape shape = { .is_vector = d->width > 1 };

	while (lex_accept(&p->lex, '[')) {
		if (shape.depth == MAX_DIMENSIONS)
			lex_fail(&p->lex, VGPU_PTX_LIMIT, "an array has over %u dimensions",
				 MAX_DIMENSIONS);
		if (shape.depth || p->lex.token.kind != ']')
			shape.sizes[shape.depth] = parse_integer(p);
		forbid(p, shape.depth && !shape.sizes[shape.depth], "an inner dimension is 0");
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

static struct ptx_symbol *parse_variable(struct parser *p, const struct declaration *d,
					 struct ptx_name *name, enum ptx_linkage linkage)
{
	struct ptx_symbol *variable = declare_symbol(p, name,
						     p->function && d->space >= VGPU_SPACE_LOCAL);
	struct shape shape = parse_shape(p, d);

	if (variable->function || variable->alias_of ||
	    (variable->is_defined && linkage != PTX_EXTERN))
		lex_error(&p->lex, "%s is defined twice", name->text);
	forbid(p,
	       variable->is_variable &&
		       (variable->space != d->space || variable->type != d->type ||
			(variable->size && shape.sizes[0] && variable->size != shape.sizes[0]) ||
			!variable->linkage || !linkage),
	       "%s was declared otherwise", name->text);
	if (variable->is_defined)
		return variable;
	variable->is_variable = true;
	variable->is_defined = linkage != PTX_EXTERN;
	variable->linkage = linkage;
	variable->space = d->space;
	variable->opaque = d->param.opaque;
	variable->managed = d->managed;
	variable->align = d->param.align;
	variable->type = d->type;
	variable->is_array = shape.depth > shape.is_vector;
	variable->element_size = d->element_size;
	forbid(p,
	       d->space == VGPU_SPACE_PARAM && !variable->is_array &&
		       (shape.is_vector || d->type == PTX_F16X2),
	       "a .param cannot be a vector or .f16x2");
	variable->size = shape.sizes[0];
	if (d->space == VGPU_SPACE_PARAM && variable->size > PTX_MAX_PARAM_SIZE)
		lex_fail(&p->lex, VGPU_PTX_LIMIT, "parameter %s is over %u bytes", name->text,
			 PTX_MAX_PARAM_SIZE);
	if (lex_accept(&p->lex, '='))
		parse_initial_value(p, variable, &shape);
	return variable;
}

/* A name, or name<N> for N of them. */
static void parse_names(struct parser *p, const struct declaration *d, enum ptx_linkage linkage)
{
	struct ptx_name *name = lex_expect(&p->lex, TOKEN_WORD).name;
	uint32_t count = 1;
	bool is_range = parse_range(p, &count);

	for (uint32_t i = 0; i < count; i++) {
		struct ptx_symbol *variable =
			parse_variable(p, d, is_range ? numbered_name(p, name, i) : name, linkage);

		forbid(p, !variable->size && linkage != PTX_EXTERN,
		       "%s has no size, so it must be .extern", name->text);
		if (d->space == VGPU_SPACE_PARAM)
			add_statement(p, variable->line)->declares = variable;
	}
}

bool parse_variables(struct parser *p, enum ptx_linkage linkage)
{
	uint32_t align = lex_accept_directive(&p->lex, "align") ? parse_alignment(p) : 0;
	struct declaration d;
	enum vgpu_space space;

	if (!accept_space(p, &space))
		return false;
	if (p->function ? space >= VGPU_SPACE_LOCAL && linkage : space == VGPU_SPACE_PARAM)
		lex_error(&p->lex, "this variable must belong to one function");
	forbid(p, linkage == PTX_COMMON && space != VGPU_SPACE_GLOBAL,
	       "only .global can be .common");
	d = parse_declaration(p, space, align, false);
	do
		parse_names(p, &d, linkage);
	while (lex_accept(&p->lex, ','));
	lex_expect(&p->lex, ';');
	return true;
}

struct ptx_formal parse_formal(struct parser *p, enum ptx_formal_role role)
{
	bool is_register = lex_accept_directive(&p->lex, "reg");
	struct ptx_formal formal = {};
	struct declaration d;
	struct ptx_name *name;

	if (!is_register && !lex_accept_directive(&p->lex, "param"))
		lex_expected(&p->lex, ".param or .reg");
	d = parse_declaration(p, is_register ? VGPU_SPACE_GENERIC : VGPU_SPACE_PARAM, 0, true);
	name = lex_expect(&p->lex, TOKEN_WORD).name;
	formal.param = d.param;
	if (!is_register) {
		formal.operand.kind = PTX_OPERAND_SYMBOL;
		formal.operand.symbol = parse_variable(p, &d, name, PTX_STATIC);
		formal.operand.symbol->formal = role;
		formal.param.name = formal.operand.symbol->name->text;
		formal.param.size = formal.operand.symbol->size;
		return formal;
	}
	if (p->function->is_kernel)
		lex_fail(&p->lex, VGPU_PTX_UNSUPPORTED,
			 "a kernel's parameter cannot be a register");
	bind_registers(p, name, d.type, d.width);
	use_registers(p, name->binding, &formal.operand);
	return formal;
}
