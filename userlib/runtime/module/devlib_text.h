/* SPDX-License-Identifier: MIT */
/* The PTX of the device library, which modules are linked with. It needs nothing of libvgpu. */
#ifndef VGPU_RUNTIME_DEVLIB_TEXT_H
#define VGPU_RUNTIME_DEVLIB_TEXT_H

#include "compiler.h"

size_t devlib_nr_texts(void);
struct vgpu_ptx_text devlib_text(size_t index);
/*
 * Adds to @count texts those that they may need, and returns the new count. The others would cost a
 * small module many times its own time and memory. @list has room for all.
 */
size_t devlib_append(struct vgpu_ptx_text *list, size_t count);

#endif
