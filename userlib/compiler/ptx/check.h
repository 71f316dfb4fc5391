/* SPDX-License-Identifier: MIT */
/* Checks that the instructions of a text are valid PTX, whatever vgpu can run of them. */
#ifndef VGPU_COMPILER_PTX_CHECK_H
#define VGPU_COMPILER_PTX_CHECK_H

#include "ptx.h"

#define MAX_TYPES 5
#define REASON_SIZE 256

/* A part of a string. */
struct span_of_text {
	const char *at, *end;
};

enum value_class {
	CLASS_PREDICATE,
	CLASS_BITS,
	CLASS_INTEGER,
	CLASS_FLOAT,
	CLASS_HALVES, /* .f16x2 */
	CLASS_PACKED, /* a type that only instructions have, held in bits of just its size */
};

struct value_type {
	const char *name;
	enum value_class class;
	unsigned int bits;
};

enum wanted_kind {
	WANT_VALUE,
	WANT_LITERAL,
	WANT_SINK,
	WANT_ADDRESS,
	WANT_BRACKETS,
	WANT_LABEL,
	WANT_TARGETS,
	WANT_OPAQUE,
};

/* An operand of a form, with the instruction's types and sizes filled in. forms.h has the marks. */
struct wanted {
	enum wanted_kind kind;
	bool is_optional, is_written, may_sink, needs_register, may_be_wider;
	bool may_be_special, may_be_address, may_be_negative;
	/* The number of dots. */
	unsigned int selects;
	struct value_type type;
	struct span_of_text values;
	/* Of a vector; else 0. */
	unsigned int count;
	bool needs_braces;
	enum vgpu_space space;
	enum vgpu_ptx_opaque opaque;
	const struct wanted *next, *otherwise, *second, *parts;
};

/* A form whose modifiers are those of an instruction. */
struct candidate {
	const struct wanted *operands;
	/* A need that the text does not meet, or NULL. */
	const char *unmet;
	const struct candidate *next;
};

struct checker {
	struct arena *arena;
	const struct ptx_text *text;
	/* The candidates of each opcode that the text has used. */
	struct map candidates;
	const struct ptx_statement *statement;
};

/* check.c */
void check_function(struct checker *c, const struct ptx_function *function);
__attribute__((noreturn, format(printf, 2, 3))) void check_fail(struct checker *c,
								const char *format, ...);

/* check_form.c: at least one, or it fails. */
const struct candidate *find_candidates(struct checker *c);
struct value_type value_type_of(enum ptx_type type);

/* check_operand.c */
struct mismatch {
	/* How far the operands were right. The form that gets furthest explains the error. */
	unsigned int progress;
	char reason[REASON_SIZE];
};

/* @why may be NULL. */
bool operands_fit(const struct checker *c, const struct wanted *wanted, struct mismatch *why);
bool register_fits(enum ptx_type declared, struct value_type wanted, bool may_be_wider);

/* check_call.c */
void check_call(struct checker *c);
bool same_signature(const struct ptx_function *a, const struct ptx_function *b);

/* target.c. A need is as in forms.h, without its '@'. */
bool ptx_version_exists(uint32_t version);
/* The need of a target such as "90a", or NULL if there is none such. */
const char *ptx_target_need(const char *target);
bool ptx_meets(const struct ptx_text *text, const char *need);
/* Says what the text lacks, in words that follow the name of a feature. */
const char *ptx_explain_need(const struct ptx_text *text, const char *need,
			     char reason[REASON_SIZE]);

struct ptx_special {
	const char *name, *need;
	enum ptx_type type;
	bool is_vector;
};

const struct ptx_special *ptx_special_named(const char *name);

#endif
