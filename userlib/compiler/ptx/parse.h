/* SPDX-License-Identifier: MIT */
/* What the files of the parser share. */
#ifndef VGPU_COMPILER_PTX_PARSE_H
#define VGPU_COMPILER_PTX_PARSE_H

#include "check.h"
#include "lex.h"

struct ptx_scope {
	struct ptx_scope *outer;
	uint32_t depth;
	bool is_closed;
	/* Where the parser's unresolved operands of this scope start. */
	uint32_t first_unresolved;
	/* It is a function's body, whose names must differ from those of the parameters. */
	bool is_body;
};

/* The meaning of a name in a scope: registers, a symbol or a label. */
struct ptx_binding {
	struct ptx_binding *shadowed;
	struct ptx_scope *scope;
	struct ptx_register *registers;
	struct ptx_symbol *symbol;
	struct ptx_label *label;
	/* Of registers: their type, the length of the vector, and N of name<N>. */
	enum ptx_type type;
	uint32_t width, count;
};

struct parser {
	struct lexer lex;
	struct ptx_module *module;
	/* The module's, and one for what is not needed after linking. */
	struct arena *arena, *scratch;
	struct ptx_text *text;
	struct ptx_scope *scope, *text_scope;
	uint32_t nesting;
	struct checker checker;
	bool has_sections;
	/* About the bytes that the names of all name<N> have taken. */
	uint64_t numbered_size;

	struct ptx_function *function;
	DECLARE_VECTOR(struct ptx_statement) statements;
	/* A stack of the operands of the lists that are open. */
	DECLARE_VECTOR(struct ptx_operand) operands;
	/* Names that may turn out to be labels. */
	DECLARE_VECTOR(struct ptx_operand *) unresolved;
	/* The function's .branchtargets. */
	DECLARE_VECTOR(const struct ptx_label *) branch_lists;
	const struct ptx_location *location;
	/* The last .loc of each file, line and column. */
	struct map locations;
};

/* Refuses what breaks a rule of PTX although vgpu could run it, if the text is checked. */
#define forbid(p, condition, ...)                          \
	do {                                               \
		if ((p)->text->checked && (condition))     \
			lex_error(&(p)->lex, __VA_ARGS__); \
	} while (0)

/* parse_header.c */
void parse_header(struct parser *p);
/* Takes .target or .address_size. */
bool parse_machine(struct parser *p);
/* Forbids @feature unless the text's header meets @need, which is as in forms.h. */
void require_feature(struct parser *p, const char *feature, const char *need);

/* parse_function.c */
/* After .entry or .func. */
void parse_function(struct parser *p, enum ptx_linkage linkage, bool is_kernel);
/* After .callprototype. */
const struct ptx_function *parse_prototype(struct parser *p);
/* After .func in a body. */
void parse_inner_declaration(struct parser *p, enum ptx_linkage linkage);

/* parse_scope.c */
void nest(struct parser *p);
void open_scope(struct parser *p);
void close_scope(struct parser *p);
struct ptx_binding *bind_name(struct parser *p, struct ptx_name *name);
void bind_registers(struct parser *p, struct ptx_name *name, enum ptx_type type, uint32_t width);
void bind_register_range(struct parser *p, struct ptx_name *prefix, enum ptx_type type,
			 uint32_t width, uint32_t count);
/* Takes the <N> after a name, if it is there. */
bool parse_range(struct parser *p, uint32_t *count);
/* The name of number @index of prefix<N>. */
struct ptx_name *numbered_name(struct parser *p, const struct ptx_name *prefix, uint32_t index);
struct ptx_binding *look_up(struct parser *p, struct ptx_name *name);
/* The symbol of this scope by that name; new unless the text has already mentioned it. */
struct ptx_symbol *declare_symbol(struct parser *p, struct ptx_name *name, bool is_local);
/* The symbol that a name means. If there is none, the text may still define it later. */
struct ptx_symbol *mention_symbol(struct parser *p, struct ptx_name *name);

/* parse_operand.c */
/* Any word but WARP_SZ, which is a number. */
bool is_name(const struct token *token);
struct ptx_operand parse_constant(struct parser *p);
uint64_t parse_integer(struct parser *p);
/* An optional + or - and a constant. */
uint64_t parse_offset(struct parser *p);
/* Operands with commas between them, up to and with @closer. */
struct ptx_operand parse_operands(struct parser *p, int closer, bool is_call);
struct ptx_operand *parse_guard(struct parser *p);
/* Makes @use name the register or vector, or the element that its selector picks. */
void use_registers(struct parser *p, const struct ptx_binding *binding, struct ptx_operand *use);

/* parse_variable.c */
/* Each returns false, and takes nothing, if the token does not start one. */
bool parse_registers(struct parser *p);
bool parse_variables(struct parser *p, enum ptx_linkage linkage);
struct ptx_formal parse_formal(struct parser *p, enum ptx_formal_role role);
/* After .attribute. Returns whether it is .managed. */
bool parse_attribute(struct parser *p);

/* parse_initial.c */
#define MAX_DIMENSIONS 8

/* Bytes of the whole, then of one item at each depth of braces. 0 if left open. */
struct shape {
	uint64_t sizes[MAX_DIMENSIONS + 2];
	uint32_t depth;
	/* The innermost braces are those of a vector. */
	bool is_vector;
};

/* After the '='. */
void parse_initial_value(struct parser *p, struct ptx_symbol *variable, const struct shape *shape);

/* parse.c */
enum ptx_linkage parse_linkage(struct parser *p);
/* Takes .pragma, .file or .loc, which may stand anywhere. */
bool parse_annotation(struct parser *p);

/* parse_body.c */
void parse_body(struct parser *p);
struct ptx_statement *add_statement(struct parser *p, uint32_t line);
/* Fills in the function's references, once its scopes are closed. */
void collect_references(struct parser *p);

#endif
