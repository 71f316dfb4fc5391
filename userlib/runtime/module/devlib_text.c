// SPDX-License-Identifier: MIT
#include <string.h>

#include "devlib_text.h"

/* X(file in devlib/, role). A program may define what a library has, but not an override. */
#define DEVLIB_FILES(X)                \
	X(print, VGPU_PTX_LIBRARY)     \
	X(heap, VGPU_PTX_LIBRARY)      \
	X(children, VGPU_PTX_OVERRIDE) \
	X(condition, VGPU_PTX_OVERRIDE)

#define DEVLIB_EMBED(file, role)                                                      \
	__asm__(".pushsection .rodata\ndevlib_" #file ": .incbin \"" #file ".ptx\"\n" \
		".byte 0\n.popsection");                                              \
	extern const char devlib_##file[] __attribute__((visibility("hidden")));
DEVLIB_FILES(DEVLIB_EMBED)

#define DEVLIB_TEXT(file, role) { "libvgpu/" #file ".ptx", devlib_##file, 0, role },
static const struct vgpu_ptx_text texts[] = { DEVLIB_FILES(DEVLIB_TEXT) };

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
