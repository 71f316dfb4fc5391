// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* Bytes of the character at @text, or 0 if it is malformed or a control. */
static size_t printable_length(const unsigned char *text)
{
	static const uint32_t least[] = { 0, 0, 0xa0, 0x800, 0x10000 };
	size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
	uint32_t code = text[0] & (0x7f >> length);

	if (text[0] < 0x80)
		return (text[0] >= ' ' && text[0] != 0x7f) || text[0] == '\t';
	if (text[0] < 0xc0 || text[0] > 0xf4)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	return code >= least[length] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length : 0;
}

void put_text(FILE *out, enum markup markup, const char *text)
{
	while (*text) {
		size_t length = printable_length((const unsigned char *)text);

		if (!length)
			fputs(REPLACEMENT, out);
		else if (markup == MARKUP_HTML && strchr("<>&\"'", *text))
			fprintf(out, "&#%d;", *text);
		else
			fwrite(text, 1, length, out);
		text += length ?: 1;
	}
}

char *printable_copy(const char *text)
{
	char *copy = malloc(strlen(text) * strlen(REPLACEMENT) + 1), *end = copy;

	if (!copy)
		return NULL;
	while (*text) {
		size_t length = printable_length((const unsigned char *)text);

		end = length ? mempcpy(end, text, length) : stpcpy(end, REPLACEMENT);
		text += length ?: 1;
	}
	*end = '\0';
	return copy;
}

/* The arguments of a template can have parentheses of their own. */
static size_t before_parameters(const char *name)
{
	size_t length = 0;

	for (int depth = 0; name[length] && (depth || name[length] != '('); length++)
		depth += (name[length] == '<') - (name[length] == '>');
	return length;
}

void put_short_name(FILE *out, const char *name, int width)
{
	static const char anonymous[] = "(anonymous namespace)::";
	char text[NAME_WIDTH + 1];
	size_t length;

	if (!strncmp(name, "void ", 5))
		name += 5;
	if (!strncmp(name, anonymous, sizeof(anonymous) - 1))
		name += sizeof(anonymous) - 1;
	length = before_parameters(name);
	snprintf(text, sizeof(text), "%-*.*s", width, (int)length, name);
	if (length > NAME_WIDTH)
		memset(text + NAME_WIDTH - 3, '.', 3);
	put_text(out, MARKUP_TERMINAL, text);
}

void put_column(FILE *out, int width, int digits, double value, const char *unit)
{
	if (isnan(value))
		fprintf(out, " %*s", width, "-");
	else
		fprintf(out, " %*.*f%s", width - (int)strlen(unit), digits, value, unit);
}
