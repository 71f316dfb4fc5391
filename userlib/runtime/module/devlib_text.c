// SPDX-License-Identifier: MIT
#include <string.h>

#include "devlib_text.h"

#define MAX_KEYS 8

/*
 * X(file in devlib/, role, keys...). A program may define what a library has, but not an override.
 * The name of each function that a program can use contains one of its file's keys.
 */
#define DEVLIB_FILES(X)                                                                        \
	X(print, VGPU_PTX_LIBRARY, "vprintf", "__assertfail")                                  \
	X(heap, VGPU_PTX_LIBRARY, "malloc", "free", "_Zn", "_Zd")                              \
	X(children, VGPU_PTX_OVERRIDE, "__cudaCDP2", "__vgpu_launch_child", "__vgpu_move_box") \
	X(condition, VGPU_PTX_OVERRIDE, "cudaGraphSetConditional")

#define DEVLIB_EMBED(file, ...)                                                       \
	__asm__(".pushsection .rodata\ndevlib_" #file ": .incbin \"" #file ".ptx\"\n" \
		".byte 0\n.popsection");                                              \
	extern const char devlib_##file[] __attribute__((visibility("hidden")));
DEVLIB_FILES(DEVLIB_EMBED)

#define DEVLIB_TEXT(file, role, ...) { "libvgpu/" #file ".ptx", devlib_##file, 0, role, false },
static const struct vgpu_ptx_text texts[] = { DEVLIB_FILES(DEVLIB_TEXT) };

#define DEVLIB_KEYS(file, role, ...) { __VA_ARGS__ },
static const char *const keys[][MAX_KEYS] = { DEVLIB_FILES(DEVLIB_KEYS) };

size_t devlib_nr_texts(void)
{
	return sizeof(texts) / sizeof(texts[0]);
}

struct vgpu_ptx_text devlib_text(size_t index)
{
	struct vgpu_ptx_text text = texts[index];

	text.size = strlen(text.data);
	return text;
}

static bool is_mentioned(size_t index, const struct vgpu_ptx_text *list, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (const char *const *key = keys[index]; *key; key++)
			if (memmem(list[i].data, list[i].size, *key, strlen(*key)))
				return true;
	return false;
}

size_t devlib_append(struct vgpu_ptx_text *list, size_t count)
{
	/* From the last, since a file may use those before it. */
	for (size_t index = devlib_nr_texts(); index--;)
		if (is_mentioned(index, list, count))
			list[count++] = devlib_text(index);
	return count;
}
