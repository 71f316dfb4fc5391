/* SPDX-License-Identifier: MIT */
/* Text for reports. Names and source come from the program; these keep them text, and valid UTF-8. */
#ifndef VGPU_TOOLS_TEXT_H
#define VGPU_TOOLS_TEXT_H

#include <stdio.h>

#define NAME_WIDTH 24

enum markup {
	MARKUP_TERMINAL,
	MARKUP_HTML,
};

void put_text(FILE *out, enum markup markup, const char *text);

/* With U+FFFD for each byte of a malformed or control character. The caller frees it. */
char *printable_copy(const char *text);

/* A kernel's name without its result type, its parameters, or what does not fit in NAME_WIDTH. */
void put_short_name(FILE *out, const char *name, int width);

/* A space, and a number in a column of a table; "-" for NaN. */
void put_column(FILE *out, int width, int digits, double value, const char *unit);

#endif
