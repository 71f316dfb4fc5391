// SPDX-License-Identifier: MIT
/* Turns a row of the table into its forms, and finds their operands. */
#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "conformance.h"

#define MAX_GROUPS 9

static const struct type types[] = {
	{ "8", TYPE_INTEGER, 16, 16, 0 },    { "16", TYPE_INTEGER, 16, 16, 0 },
	{ "16x2", TYPE_INTEGER, 32, 16, 0 }, { "32", TYPE_INTEGER, 32, 32, 0 },
	{ "64", TYPE_INTEGER, 64, 64, 0 },   { "count", TYPE_COUNT, 32, 32, 0 },
	{ "pred", TYPE_PREDICATE, 1, 1, 0 }, { "f16", TYPE_FLOAT, 16, 16, 10 },
	{ "f16x2", TYPE_FLOAT, 32, 16, 10 }, { "bf16", TYPE_FLOAT, 16, 16, 7 },
	{ "bf16x2", TYPE_FLOAT, 32, 16, 7 }, { "f32", TYPE_FLOAT, 32, 32, 23 },
	{ "tf32", TYPE_FLOAT, 32, 32, 23 },  { "f64", TYPE_FLOAT, 64, 64, 52 },
};

static const struct type *find_type(const struct form *form, const char *name)
{
	size_t length = 0;

	if (strchr("sub", name[0]) && isdigit(name[1]))
		name++;
	while (isalnum(name[length]))
		length++;
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (strlen(types[i].name) == length && !strncmp(types[i].name, name, length))
			return &types[i];
	errx(1, "%s: no type at \"%s\"", form->text, name);
}

/* The last suffix of the opcode of the statement that @at is in. */
static const char *default_type(const char *text, const char *at)
{
	while (at > text && at[-1] != ';')
		at--;
	at += strspn(at, " ");
	return (const char *)memrchr(at, '.', strcspn(at, " ")) + 1;
}

static void add_slot(struct form *form, struct slot slot)
{
	bool output = slot.name >= 'x';
	struct slot *slots = output ? form->outputs : form->inputs;
	unsigned int *count = output ? &form->nr_outputs : &form->nr_inputs;

	for (unsigned int i = 0; i < *count; i++)
		if (slots[i].name == slot.name && slots[i].index == slot.index)
			return;
	if (*count == (output ? MAX_OUTPUTS : MAX_INPUTS))
		errx(1, "%s: too many operands", form->text);
	slots[(*count)++] = slot;
}

/* Reads "$name[:type][*count]", writes its registers, and returns what follows. */
static const char *parse_operand(struct form *form, const char *at, FILE *code)
{
	struct slot slot = { .name = at[1] };
	unsigned int count = 1;
	bool vector;

	at += 2;
	slot.type = find_type(form, *at == ':' ? ++at : default_type(form->text, at));
	while (isalnum(*at))
		at++;
	vector = *at == '*';
	if (vector) {
		count = at[1] - '0';
		at += 2;
	}
	fputs(vector ? "{" : "", code);
	for (; slot.index < count; slot.index++) {
		add_slot(form, slot);
		fprintf(code, "%s%%%c%u", slot.index ? ", " : "", slot.name, slot.index);
	}
	fputs(vector ? "}" : "", code);
	return at;
}

static void parse_operands(struct form *form)
{
	size_t size;
	FILE *code = open_memstream(&form->code, &size);
	char *means;

	for (const char *at = form->text; *at;) {
		if (*at == '$')
			at = parse_operand(form, at, code);
		else
			fputc(*at++, code);
	}
	fclose(code);
	means = strstr(form->code, MEANS);
	form->gpu_code = means ? means + strlen(MEANS) : form->code;
	if (means)
		*means = '\0';
}

static size_t count_choices(const char *group)
{
	size_t count = 1;

	for (; *group != ')'; group++)
		count += *group == '|';
	return count;
}

static size_t count_forms(const char *pattern)
{
	size_t count = 1;

	for (const char *at = pattern; (at = strchr(at, '(')); at++)
		count *= count_choices(at);
	return count;
}

/* The first group changes fastest, so that like results lie together and compress well. */
static char *choose(const char *pattern, size_t index)
{
	const char *chosen[MAX_GROUPS];
	size_t nr_groups = 0, size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	for (const char *at = pattern; *at; at++) {
		const char *choice = at + 1;

		if (*at == '(') {
			for (size_t skip = index % count_choices(at); skip; skip--)
				choice = strchr(choice, '|') + 1;
			index /= count_choices(at);
			chosen[nr_groups++] = choice;
			at = strchr(at, ')');
		} else if (*at == '#') {
			size_t group = *++at - '1';

			if (group >= nr_groups)
				errx(1, "%s: no group %c", pattern, *at);
			choice = chosen[group];
		} else {
			fputc(*at, out);
			continue;
		}
		fwrite(choice, 1, strcspn(choice, "|)"), out);
	}
	fclose(out);
	return text;
}

struct form *expand_row(const struct row *row, size_t *nr_forms)
{
	struct form *forms;

	*nr_forms = count_forms(row->pattern);
	forms = calloc(*nr_forms, sizeof(*forms));
	if (!forms)
		err(1, "forms");
	for (size_t i = 0; i < *nr_forms; i++) {
		forms[i].row = row;
		forms[i].text = choose(row->pattern, i);
		parse_operands(&forms[i]);
	}
	return forms;
}

void free_forms(struct form *forms, size_t nr_forms)
{
	for (size_t i = 0; i < nr_forms; i++) {
		free(forms[i].text);
		free(forms[i].code);
	}
	free(forms);
}
