// SPDX-License-Identifier: MIT
/* The device functions and variables that a relocatable object offers to others, and needs of them. */
#include <ctype.h>
#include <string.h>

#include "cc.h"

static bool is_built_in(const char *name)
{
	return starts_with(name, "__") || !strcmp(name, "malloc") || !strcmp(name, "free") ||
	       !strcmp(name, "vprintf");
}

/*
 * The name is the first word that is not a directive, a number or in parentheses, as in
 * `.visible .func (.param .b32 result) name(`. Shared memory has no place in a link, so gives NULL.
 */
static const char *declared_name(const char *at)
{
	while (*(at += strspn(at, " \t"))) {
		int length = strcspn(at, " \t([=;");

		if (isalpha((unsigned char)*at) || *at == '_' || *at == '$')
			return format("%.*s", length, at);
		if (starts_with(at, ".shared "))
			break;
		at += *at == '(' ? strcspn(at, ")") : (size_t)(length ?: 1);
	}
	return NULL;
}

/* A line each: +NAME for one that is offered, and -NAME for one that is needed. */
void list_device_symbols(const char *ptx_path, const char *path)
{
	char *ptx = read_file(ptx_path, NULL);
	FILE *out = create_file(path);

	while (ptx) {
		const char *line = strsep(&ptx, "\n");
		bool offered = starts_with(line, ".visible ") || starts_with(line, ".weak ");
		const char *name = offered || starts_with(line, ".extern ") ? declared_name(line) :
									      NULL;

		if (name && (offered || !is_built_in(name)))
			fprintf(out, "%c%s\n", offered ? '+' : '-', name);
	}
	close_file(out, path);
}
