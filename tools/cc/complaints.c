// SPDX-License-Identifier: MIT
/*
 * Reads clang's messages about a text. Each is a line of this form, with any number of ranges:
 *
 *	PATH:LINE:COLUMN:{LINE:COLUMN-LINE:COLUMN}: error: MESSAGE
 */
#include <string.h>

#include "text.h"

struct reader {
	const struct text *text;
	const char *path;
	struct words lines;
};

static struct token *token_in_line(const struct reader *reader, size_t line, size_t column)
{
	if (!line || line > reader->lines.count)
		return reader->text->first;
	return token_at(reader->text, reader->lines.at[line - 1] + column - 1);
}

/* NULL unless the line holds a message that follows @kind. */
static struct complaint *read_complaint(const struct reader *reader, const char *line,
					const char *kind)
{
	struct complaint *complaint;
	size_t at[6];
	int count;

	if (!starts_with(line, reader->path))
		return NULL;
	line += strlen(reader->path);
	count = sscanf(line, ":%zu:%zu:{%zu:%zu-%zu:%zu}", at, at + 1, at + 2, at + 3, at + 4,
		       at + 5);
	line += strcspn(line, " ");
	if (count < 2 || !starts_with(line, kind))
		return NULL;
	complaint = allocate(sizeof(*complaint));
	complaint->message = line + strlen(kind);
	complaint->at = token_in_line(reader, at[0], at[1]);
	if (count == 6) {
		complaint->first = token_in_line(reader, at[2], at[3]);
		complaint->last = token_in_line(reader, at[4], at[5] - 1);
	}
	return complaint;
}

void answer_complaints(const struct text *text, const char *path, char *messages, struct pass pass)
{
	struct reader reader = { text, path };
	struct complaint *error = NULL, *last = NULL;

	ADD(&reader.lines, text->data);
	for (const char *at = strchr(text->data, '\n'); at; at = strchr(at + 1, '\n'))
		ADD(&reader.lines, at + 1);
	while (messages) {
		const char *line = strsep(&messages, "\n");
		struct complaint *next = read_complaint(&reader, line, " error: ");

		if (next) {
			if (error)
				answer_complaint(error);
			error = next;
			error->pass = pass;
			last = next;
		} else if (last) {
			last->note = read_complaint(&reader, line, " note: ");
			last = last->note ?: last;
		}
	}
	if (error)
		answer_complaint(error);
}
