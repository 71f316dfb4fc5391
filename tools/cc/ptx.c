// SPDX-License-Identifier: MIT
/* What vgpu-cc changes in the PTX that clang has made. */
#include <string.h>

#include "../ir/directive.h"
#include "cc.h"

/* Inline assembly may use all that the release of CUDA has, whatever clang knows of it. */
static const char *write_header(FILE *file, const char *ptx, struct target target)
{
	const char *version = strstr(ptx, "\n.version ");
	const char *name = version ? strstr(version, "\n.target ") : NULL;

	if (!name)
		die("the PTX that clang made has no .version and .target");
	fprintf(file, "%.*s\n.version %d.%d\n.target sm_%s", (int)(version - ptx), ptx,
		PTX_VERSION / 10, PTX_VERSION % 10, target_name(target));
	return name + 1 + strcspn(name + 1, ",\n");
}

/* Writes the text up to the brace that opens each marked body, and there the directive. */
static const char *write_directives(FILE *file, const char *ptx)
{
	for (const char *mark = ptx; (mark = strstr(mark, DIRECTIVE_MARK));) {
		const char *brace = mark;

		while (brace > ptx && !starts_with(brace, "\n{\n"))
			brace--;
		mark += strlen(DIRECTIVE_MARK);
		fprintf(file, "%.*s\n%.*s", (int)(brace - ptx), ptx, (int)strcspn(mark, "\n"),
			mark);
		ptx = brace;
	}
	return ptx;
}

void finish_ptx(const char *from, struct target target, const char *path)
{
	const char *ptx = read_file(from, NULL);
	FILE *file = strcmp(path, "-") ? create_file(path) : stdout;

	fputs(write_directives(file, write_header(file, ptx, target)), file);
	close_file(file, path);
}
