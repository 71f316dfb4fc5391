/* SPDX-License-Identifier: MIT */
/* Tokens of PTX, which the assembler shares. */
#ifndef VGPU_COMPILER_PTX_LEX_H
#define VGPU_COMPILER_PTX_LEX_H

#include "ptx.h"

/* Punctuation is its own character, or two of them. */
#define TOKEN2(first, second) ((first) << 8 | (second))

enum token_kind {
	TOKEN_END,
	TOKEN_WORD, /* with the dotted parts that follow it at once: ld.global.f32, %tid.x */
	TOKEN_DIRECTIVE, /* a dot and one word */
	TOKEN_INTEGER,
	TOKEN_F32,
	TOKEN_F64,
	TOKEN_STRING,
};

struct token {
	int kind;
	uint32_t line;
	const char *start;
	/* Of a word, a directive without its dot, or a string without its quotes and escapes. */
	struct ptx_name *name;
	uint64_t bits;
	bool is_unsigned;
};

struct lexer {
	struct arena *arena;
	struct map *names;
	const char *text_name;
	const char *next, *end;
	uint32_t line;
	/* The next one that the parser has not taken. */
	struct token token;
};

void lex_start(struct lexer *lex, struct arena *arena, struct map *names,
	       const struct vgpu_ptx_text *text);
/* Takes the token. */
struct token lex_next(struct lexer *lex);
/* With '{' as the token, skips through the next '}' without reading what is between. */
void lex_skip_braces(struct lexer *lex);
struct ptx_name *lex_intern(struct lexer *lex, const char *text, size_t length);

bool lex_accept(struct lexer *lex, int kind);
bool lex_accept_directive(struct lexer *lex, const char *name);
bool lex_accept_word(struct lexer *lex, const char *name);
struct token lex_expect(struct lexer *lex, int kind);
/* Takes an integer of at most @most. */
uint64_t lex_integer(struct lexer *lex, uint64_t most);
__attribute__((noreturn)) void lex_expected(struct lexer *lex, const char *what);

#define lex_fail(lex, status, ...) \
	fail((lex)->arena->failure, status, (lex)->text_name, (lex)->token.line, __VA_ARGS__)
#define lex_error(lex, ...) lex_fail(lex, VGPU_PTX_INVALID, __VA_ARGS__)

#endif
