// SPDX-License-Identifier: MIT
/* From text to tokens. Nothing here depends on the locale, or reads past the end of the text. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "lex.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NOT_A_DIGIT 99

static char peek(const struct lexer *lex, size_t ahead)
{
	if (ahead >= (size_t)(lex->end - lex->next))
		return '\0';
	return lex->next[ahead];
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool is_word_part(char c)
{
	return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$';
}

static unsigned int digit_value(char c)
{
	if (is_digit(c))
		return c - '0';
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : NOT_A_DIGIT;
}

struct ptx_name *lex_intern(struct lexer *lex, const char *text, size_t length)
{
	struct ptx_name *name;
	uint64_t hash = 0;
	void **slot;

	for (size_t i = 0; i < length; i++)
		hash = hash * 0x100000001b3 + (unsigned char)text[i];
	slot = map_slot(lex->arena, lex->names, hash);
	for (name = *slot; name; name = name->same_hash)
		if (name->length == length && !memcmp(name->text, text, length))
			return name;
	name = NEW(lex->arena, struct ptx_name);
	name->text = arena_string(lex->arena, text, length);
	name->length = length;
	name->same_hash = *slot;
	*slot = name;
	return name;
}

static void skip_to(struct lexer *lex, const char *place)
{
	for (; lex->next < place; lex->next++)
		lex->line += *lex->next == '\n';
}

static void skip_comment(struct lexer *lex)
{
	const char *end = memmem(lex->next + 2, lex->end - lex->next - 2, "*/", 2);

	lex->token.line = lex->line;
	if (!end)
		lex_error(lex, "a comment does not end");
	skip_to(lex, end + 2);
}

/* The line markers of a preprocessor and @@DWARF lines count as comments. */
static void skip_blanks(struct lexer *lex)
{
	for (;;) {
		char c = peek(lex, 0);

		if (c == ' ' || (c >= '\t' && c <= '\r')) {
			lex->line += c == '\n';
			lex->next++;
		} else if (c == '#' || ((c == '/' || c == '@') && peek(lex, 1) == c)) {
			lex->next = memchr(lex->next, '\n', lex->end - lex->next) ?: lex->end;
		} else if (c == '/' && peek(lex, 1) == '*') {
			skip_comment(lex);
		} else {
			return;
		}
	}
}

static void scan_word(struct lexer *lex, enum token_kind kind)
{
	const char *start = lex->next + (kind == TOKEN_DIRECTIVE);

	for (lex->next++;; lex->next++) {
		char c = peek(lex, 0);

		if (is_word_part(c) ||
		    (c == '.' && kind == TOKEN_WORD && is_word_part(peek(lex, 1))))
			continue;
		if (c != ':' || peek(lex, 1) != ':')
			break;
		lex->next++;
	}
	lex->token.kind = kind;
	lex->token.name = lex_intern(lex, start, lex->next - start);
}

static size_t scan_digits(struct lexer *lex, unsigned int base)
{
	const char *start = lex->next;
	uint64_t *bits = &lex->token.bits;

	for (; digit_value(peek(lex, 0)) < base; lex->next++)
		if (__builtin_mul_overflow(*bits, base, bits) ||
		    __builtin_add_overflow(*bits, digit_value(*lex->next), bits))
			lex_error(lex, "a number does not fit 64 bits");
	return lex->next - start;
}

static void scan_decimal_float(struct lexer *lex)
{
	char text[128], *end;
	size_t length = 0;
	locale_t plain;
	double value;

	for (; length < sizeof(text) - 1 && peek(lex, length); length++)
		text[length] = peek(lex, length);
	text[length] = '\0';
	plain = newlocale(LC_ALL_MASK, "C", NULL);
	if (!plain)
		lex_fail(lex, VGPU_PTX_NO_MEMORY, "the compiler is out of memory");
	value = strtod_l(text, &end, plain);
	freelocale(plain);
	memcpy(&lex->token.bits, &value, sizeof(value));
	lex->token.kind = TOKEN_F64;
	lex->next += end - text;
}

static void scan_number(struct lexer *lex)
{
	int prefix = peek(lex, 0) == '0' ? peek(lex, 1) | 0x20 : 0;
	bool valid = true;
	size_t digits = 0;

	while (is_digit(peek(lex, digits)))
		digits++;
	lex->token.kind = TOKEN_INTEGER;
	if (prefix == 'f' || prefix == 'd') {
		lex->next += 2;
		lex->token.kind = prefix == 'f' ? TOKEN_F32 : TOKEN_F64;
		valid = scan_digits(lex, 16) == (prefix == 'f' ? 8 : 16);
	} else if (prefix == 'x' || prefix == 'b') {
		lex->next += 2;
		valid = scan_digits(lex, prefix == 'x' ? 16 : 2);
	} else if (peek(lex, digits) == '.' || (peek(lex, digits) | 0x20) == 'e') {
		scan_decimal_float(lex);
	} else {
		scan_digits(lex, prefix ? 8 : 10);
	}
	lex->token.is_unsigned = lex->token.kind == TOKEN_INTEGER && peek(lex, 0) == 'U';
	lex->next += lex->token.is_unsigned;
	if (!valid || is_word_part(peek(lex, 0)))
		lex_error(lex, "a number is malformed");
}

/* After a backslash: up to three octal digits, n, or a character that stands for itself. */
static char scan_escape(struct lexer *lex)
{
	unsigned int value = 0, digits = 0;
	char c = *lex->next;

	for (; digits < 3 && digit_value(*lex->next) < 8; digits++)
		value = value * 8 + digit_value(*lex->next++);
	if (digits)
		return (char)value;
	lex->next++;
	return (char)(c == 'n' ? '\n' : c);
}

static void scan_string(struct lexer *lex)
{
	size_t size = 1, length = 0;
	char *text;

	for (; peek(lex, size) != '"'; size += peek(lex, size) == '\\' ? 2 : 1)
		if (!peek(lex, size) || peek(lex, size) == '\n')
			lex_error(lex, "a string does not end");
	text = arena_alloc(lex->arena, size);
	for (lex->next++; *lex->next != '"'; length++) {
		text[length] = *lex->next++;
		if (text[length] == '\\')
			text[length] = scan_escape(lex);
	}
	lex->next++;
	lex->token.kind = TOKEN_STRING;
	lex->token.name = lex_intern(lex, text, length);
}

static void scan_punctuation(struct lexer *lex)
{
	char first = peek(lex, 0), second = peek(lex, 1);

	if (first <= ' ' || first > '~')
		lex_error(lex, "byte 0x%02x is not text", first & 0xff);
	lex->token.kind = (unsigned char)first;
	lex->next++;
	if ((second == first && strchr("<>&|", first)) ||
	    (second == '=' && strchr("<>=!", first))) {
		lex->token.kind = TOKEN2(first, second);
		lex->next++;
	}
}

struct token lex_next(struct lexer *lex)
{
	struct token taken = lex->token;
	char c;

	skip_blanks(lex);
	lex->token = (struct token){ .line = lex->line, .start = lex->next };
	c = peek(lex, 0);
	if (is_digit(c) || (c == '.' && is_digit(peek(lex, 1))))
		scan_number(lex);
	else if (is_word_part(c) || (c == '%' && is_word_part(peek(lex, 1))))
		scan_word(lex, TOKEN_WORD);
	else if (c == '.' && is_word_part(peek(lex, 1)))
		scan_word(lex, TOKEN_DIRECTIVE);
	else if (c == '"')
		scan_string(lex);
	else if (c)
		scan_punctuation(lex);
	return taken;
}

void lex_start(struct lexer *lex, struct arena *arena, struct map *names,
	       const struct vgpu_ptx_text *text)
{
	const size_t most = (size_t)PTX_MAX_TEXT_MIB << 20, mark = strlen(BYTE_ORDER_MARK);
	const char *data = text->data ?: "", *name = text->name ?: "ptx";
	size_t size = strnlen(data, text->size > most ? most + 1 : text->size);

	*lex = (struct lexer){ arena, names, NULL, data, data + size, .line = 1 };
	lex->text_name = arena_string(arena, name, strlen(name));
	if (size > most)
		lex_fail(lex, VGPU_PTX_LIMIT, "the text is over %u MiB", PTX_MAX_TEXT_MIB);
	if (size >= mark && !memcmp(data, BYTE_ORDER_MARK, mark))
		lex->next += mark;
	lex_next(lex);
}

void lex_skip_braces(struct lexer *lex)
{
	if (lex->token.kind != '{')
		lex_expected(lex, "'{'");
	for (skip_blanks(lex); peek(lex, 0) != '}'; skip_blanks(lex)) {
		if (!peek(lex, 0))
			lex_error(lex, "'{' has no '}'");
		lex->next++;
	}
	lex->next++;
	lex_next(lex);
}

bool lex_accept(struct lexer *lex, int kind)
{
	if (lex->token.kind != kind)
		return false;
	lex_next(lex);
	return true;
}

static bool accept_named(struct lexer *lex, int kind, const char *name)
{
	return lex->token.kind == kind && !strcmp(lex->token.name->text, name) &&
	       lex_accept(lex, kind);
}

bool lex_accept_directive(struct lexer *lex, const char *name)
{
	return accept_named(lex, TOKEN_DIRECTIVE, name);
}

bool lex_accept_word(struct lexer *lex, const char *name)
{
	return accept_named(lex, TOKEN_WORD, name);
}

void lex_expected(struct lexer *lex, const char *what)
{
	int length = (int)(lex->next - lex->token.start);

	if (lex->token.kind == TOKEN_END)
		lex_error(lex, "expected %s, but the text ends", what);
	lex_error(lex, "expected %s before '%.*s'", what, length < 80 ? length : 80,
		  lex->token.start);
}

struct token lex_expect(struct lexer *lex, int kind)
{
	static const char *const kinds[] = {
		[TOKEN_END] = "the end",	   [TOKEN_WORD] = "a name",
		[TOKEN_DIRECTIVE] = "a directive", [TOKEN_INTEGER] = "an integer",
		[TOKEN_F32] = "a float",	   [TOKEN_F64] = "a decimal number",
		[TOKEN_STRING] = "a string",
	};
	const char quoted[] = { '\'', (char)kind, '\'', '\0' };

	if (lex->token.kind != kind)
		lex_expected(lex, kind <= TOKEN_STRING ? kinds[kind] : quoted);
	return lex_next(lex);
}

uint64_t lex_integer(struct lexer *lex, uint64_t most)
{
	if (lex->token.kind == TOKEN_INTEGER && lex->token.bits > most)
		lex_fail(lex, VGPU_PTX_LIMIT, "%llu is too large: the most is %llu",
			 (unsigned long long)lex->token.bits, (unsigned long long)most);
	return lex_expect(lex, TOKEN_INTEGER).bits;
}
