// SPDX-License-Identifier: MIT
/* Splits preprocessed text into tokens, finds the way among them, and writes them back. */
#include <ctype.h>
#include <string.h>

#include "text.h"

#define ATTRIBUTE "__attribute__"

static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

/* Steps over space and line markers. */
static const char *skip_space(const char *at)
{
	for (;;) {
		at += strspn(at, " \t\r\n\f\v");
		if (!starts_with(at, "# "))
			return at;
		at = strchrnul(at, '\n');
	}
}

static const char *skip_quoted(const char *at)
{
	const char *end;

	for (end = at + 1; *end && *end != '\n' && *end != *at; end++)
		end += *end == '\\' && end[1];
	return end + (*end == *at);
}

static const char *skip_raw_string(const char *quote)
{
	const char *end = strstr(quote, format(")%.*s\"", (int)strcspn(quote + 1, "("), quote + 1));

	return end ? strchr(end, '"') + 1 : quote;
}

static const char *skip_word(const char *at)
{
	bool number = isdigit((unsigned char)*at);
	const char *end = at;

	if (*at == '#')
		return strchrnul(at, '\n');
	if (*at == '"' || *at == '\'')
		return skip_quoted(at);
	while (is_in_name(*end) || (number && (*end == '\'' || *end == '.')))
		end++;
	if (end == at)
		return at + 1;
	return *end == '"' && end[-1] == 'R' && end - at <= 3 ? skip_raw_string(end) : end;
}

static const char *skip_token(const char *at)
{
	const char *end = skip_word(at);
	int depth = 0;

	if (end - at != strlen(ATTRIBUTE) || !starts_with(at, ATTRIBUTE))
		return end;
	do {
		at = skip_space(end);
		depth += (*at == '(') - (*at == ')');
		end = *at ? skip_word(at) : at;
	} while (*at && depth > 0);
	return end;
}

struct text read_text(const char *path)
{
	struct text text = { read_file(path, NULL) };
	size_t count = 0;
	const char *at;

	for (at = skip_space(text.data); *at; at = skip_space(skip_token(at)))
		count++;
	text.first = allocate((count + 2) * sizeof(*text.first));
	text.first++->at = text.data;
	text.end = text.first;
	for (at = skip_space(text.data); *at; at = skip_space(at + text.end++->length))
		*text.end = (struct token){ at, skip_token(at) - at };
	text.end->at = at;
	return text;
}

bool write_text(const struct text *text, const char *path)
{
	const char *copied = text->data;
	FILE *out = NULL;

	for (const struct token *token = text->first; token < text->end; token++) {
		if (!token->before && !token->instead)
			continue;
		out = out ?: create_file(path);
		fwrite(copied, 1, token->at - copied, out);
		fputs(token->before ?: "", out);
		fputs(token->instead ?: "", out);
		copied = token->at + (token->instead ? token->length : 0);
	}
	if (!out)
		return false;
	fputs(copied, out);
	close_file(out, path);
	return true;
}

/* The last token that starts at or before @place. */
struct token *token_at(const struct text *text, const char *place)
{
	struct token *low = text->first, *high = text->end;

	while (high - low > 1) {
		struct token *middle = low + (high - low) / 2;

		*(middle->at <= place ? &low : &high) = middle;
	}
	return low;
}

bool is(const struct token *token, const char *spelling)
{
	return token->length == strlen(spelling) && !memcmp(token->at, spelling, token->length);
}

bool is_any(const struct token *token, const char *characters)
{
	return !token->length || (token->length == 1 && strchr(characters, *token->at));
}

bool is_name(const struct token *token)
{
	return token->length && is_in_name(*token->at) && !isdigit((unsigned char)*token->at) &&
	       is_in_name(token->at[token->length - 1]);
}

const char *spell(const struct token *first, const struct token *end)
{
	char *spelling = allocate(end->at - first->at + 1), *to = spelling;

	for (const struct token *token = first; token < end; token++) {
		if (token > first && token->at > token[-1].at + token[-1].length)
			*to++ = ' ';
		to = mempcpy(to, token->at, token->length);
	}
	return spelling;
}

/* Angle brackets also compare, so those inside parentheses do not count. */
struct token *partner(struct token *token)
{
	static const char brackets[] = "()[]{}<>";
	size_t kind = strchr(brackets, *token->at) - brackets;
	const char same[] = { brackets[kind], 0 }, other[] = { brackets[kind ^ 1], 0 };
	int step = kind % 2 ? -1 : 1, depth = 0;

	for (; token->length; token += step) {
		depth += is(token, same) - is(token, other);
		if (!depth)
			break;
		if (strchr("<>", *same) && is(token, step > 0 ? "(" : ")"))
			token = partner(token);
		if (!token->length)
			break;
	}
	return token;
}

struct token *start_of_name(struct token *last)
{
	struct token *token = is(last, ">") ? partner(last) : last + 1;

	if (!token->length || !is_name(token - 1))
		return last;
	token -= is(token - 2, "~") || is(token - 2, "template") ? 2 : 1;
	if (!is(token - 1, ":") || !is(token - 2, ":"))
		return token;
	if (is(token - 3, ">") ||
	    (is_name(token - 3) && !is(token - 3, "else") && !is(token - 3, "do")))
		return start_of_name(token - 3);
	return token - 2;
}

struct token *start_of_statement(struct token *token)
{
	while (token->length && !is_any(token - 1, ";{}") && *token[-1].at != '#')
		token--;
	return token;
}

struct token *find(struct token *first, const struct token *end, const char *spelling)
{
	for (; first < end; first++)
		if (is(first, spelling))
			return first;
	return NULL;
}

struct token *step_over(struct token *token)
{
	if (token->length && is_any(token, "([{"))
		token = partner(token);
	return token->length ? token + 1 : token;
}

struct token *end_of_statement(struct token *token)
{
	while (!is_any(token, ";"))
		token = step_over(token);
	return token;
}

/* By the last line marker before it, which then has the flag 3. */
bool is_in_system_header(const struct token *token)
{
	for (; token->length; token--) {
		const char *gap = token[-1].at + token[-1].length;

		for (const char *at = token->at; at > gap; at--)
			if (starts_with(at - 1, "\" "))
				return memchr(at, '3', strcspn(at, "\n"));
			else if (starts_with(at - 1, "\"\n"))
				return false;
	}
	return false;
}

void drop(struct token *first, const struct token *end)
{
	for (; first < end; first++)
		first->instead = "";
}
