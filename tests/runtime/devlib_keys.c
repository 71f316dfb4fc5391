// SPDX-License-Identifier: MIT
/* A module is linked with a file of the device library exactly if it names a function of it. */
#include "../../userlib/runtime/module/devlib_text.h"
#include "tap.h"

#define MAX_TEXTS 32

static bool brings(const char *text, size_t size, const char *file)
{
	struct vgpu_ptx_text list[MAX_TEXTS] = { { .data = text, .size = size } };
	size_t count = devlib_append(list, 1);

	while (--count)
		if (!strcmp(list[count].name, file))
			return true;
	return false;
}

static void each_function_brings_its_file(void)
{
	CHECK(devlib_nr_texts() < MAX_TEXTS);
	for (size_t i = 0; i < devlib_nr_texts(); i++) {
		struct vgpu_ptx_text text = devlib_text(i);
		const char *line = strstr(text.data, "\n.visible");

		CHECK(line);
		for (; line; line = strstr(line + 1, "\n.visible")) {
			int size = (int)strcspn(line + 1, "\n");

			if (!brings(line + 1, size, text.name))
				tap_fail(__FILE__, __LINE__, "no key finds %.*s", size, line + 1);
		}
		CHECK(!brings(".entry k() { ret; }", 19, text.name));
	}
}

TAP_MAIN(TAP_CASE(each_function_brings_its_file))
