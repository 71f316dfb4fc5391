/* SPDX-License-Identifier: MIT */
/* Reads a conversion of printf, for the device to find the arguments and the host to print them. */
#ifndef VGPU_DEVICE_FORMAT_H
#define VGPU_DEVICE_FORMAT_H

#include <stdbool.h>

#define FORMAT_ABSENT (-1)
#define FORMAT_STAR (-2)
/* A width or precision is cut down to this. */
#define FORMAT_MAX_FIELD (1 << 20)

enum format_class {
	/* Not a conversion: it is printed as it stands. */
	FORMAT_TEXT,
	FORMAT_SIGNED,
	FORMAT_UNSIGNED,
	FORMAT_DOUBLE,
	FORMAT_CHAR,
	FORMAT_STRING,
	FORMAT_POINTER,
	/* %n, which takes its argument and does nothing. */
	FORMAT_COUNT,
};

struct conversion {
	int nr_flags;
	int width;
	int precision;
	/* Bytes of the argument's type, or of an element. A scalar under 4 is passed as an int. */
	int size;
	/* Elements of one of OpenCL's vectors, as in %v4hlf; 1 for a scalar. */
	int lanes;
	enum format_class class;
};

static inline const char *format_field(const char *at, int *value)
{
	if (*at == '*') {
		*value = FORMAT_STAR;
		return at + 1;
	}
	for (; *at >= '0' && *at <= '9'; at++) {
		*value = (*value < 0 ? 0 : *value * 10) + *at - '0';
		if (*value > FORMAT_MAX_FIELD)
			*value = FORMAT_MAX_FIELD;
	}
	return at;
}

static inline enum format_class format_classify(char c)
{
	/* Only these have a capital form. */
	int lower = c | 0x20;

	if (c == 'd' || c == 'i')
		return FORMAT_SIGNED;
	if (c == 'u' || c == 'o' || lower == 'x')
		return FORMAT_UNSIGNED;
	if (lower == 'f' || lower == 'e' || lower == 'g' || lower == 'a')
		return FORMAT_DOUBLE;
	if (c == 'c')
		return FORMAT_CHAR;
	if (c == 's')
		return FORMAT_STRING;
	if (c == 'p')
		return FORMAT_POINTER;
	return c == 'n' ? FORMAT_COUNT : FORMAT_TEXT;
}

static inline bool format_is_integer(const struct conversion *conversion)
{
	return conversion->class == FORMAT_SIGNED || conversion->class == FORMAT_UNSIGNED;
}

static inline bool format_is_vector(const struct conversion *conversion)
{
	int lanes = conversion->lanes;

	if (lanes != 2 && lanes != 3 && lanes != 4 && lanes != 8 && lanes != 16)
		return false;
	return format_is_integer(conversion) ||
	       (conversion->class == FORMAT_DOUBLE && conversion->size >= 4);
}

/* @at follows a percent sign. Returns the conversion's last character, or the format's NUL. */
static inline const char *format_parse(const char *at, struct conversion *result)
{
	*result = (struct conversion){ 0, FORMAT_ABSENT, FORMAT_ABSENT, 4, 1, FORMAT_TEXT };
	for (; *at == '-' || *at == '+' || *at == ' ' || *at == '#' || *at == '0'; at++)
		result->nr_flags++;
	at = format_field(at, &result->width);
	if (*at == '.') {
		result->precision = 0;
		at = format_field(at + 1, &result->precision);
	}
	if (*at == 'v') {
		result->lanes = 0;
		at = format_field(at + 1, &result->lanes);
	}
	for (; *at == 'h'; at++)
		result->size = result->size == 4 ? 2 : 1;
	for (; *at == 'l' || *at == 'L' || *at == 'z' || *at == 'j' || *at == 't'; at++)
		result->size = result->size == 2 ? 4 : 8;

	result->class = format_classify(*at);
	if (result->lanes != 1) {
		if (!format_is_vector(result))
			result->class = FORMAT_TEXT;
	} else if (result->class == FORMAT_CHAR) {
		result->size = 4;
	} else if (!format_is_integer(result)) {
		result->size = 8;
	}
	return at;
}

#endif
