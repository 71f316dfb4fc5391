// SPDX-License-Identifier: MIT
/* The input of vgpu as, dis and dump. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "input.h"

#define MAX_INPUT_MIB 512

struct vgpu_ptx_text read_input(const char *path)
{
	bool is_stdin = !strcmp(path, "-");
	FILE *file = is_stdin ? stdin : fopen(path, "rb");
	size_t size = 0, capacity = 0;
	char *data = NULL;

	if (!file)
		die("%s: %s", path, strerror(errno));
	while (size == capacity) {
		if (size >= (size_t)MAX_INPUT_MIB << 20)
			die("%s: it is over %u MiB", path, MAX_INPUT_MIB);
		capacity = capacity ? 2 * capacity : 1 << 16;
		data = need(realloc(data, capacity));
		size += fread(data + size, 1, capacity - size, file);
	}
	if (ferror(file))
		die("%s: %s", path, strerror(errno));
	fclose(file);
	return (struct vgpu_ptx_text){ .name = is_stdin ? "stdin" : path,
				       .data = data,
				       .size = size };
}

void require_text(const struct vgpu_ptx_text *text)
{
	size_t length = strnlen(text->data, text->size);

	for (size_t i = length; i < text->size; i++)
		if (text->data[i])
			die("%s is not plain text: it goes on after a NUL at byte %zu", text->name,
			    length);
}
