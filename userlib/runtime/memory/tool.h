/* SPDX-License-Identifier: MIT */
/* Tells the analysis tool, if there is one, what memory the program has. */
#ifndef VGPU_RUNTIME_MEMORY_TOOL_H
#define VGPU_RUNTIME_MEMORY_TOOL_H

#include "../core/tool.h"
#include "memory.h"

void tool_allocate(const struct allocation *allocation);
/* Another process can now write it. */
void tool_export(const struct allocation *allocation);
/* It is what kernels allocate from. */
void tool_heap(const struct allocation *allocation);
void tool_variable(uint64_t address, uint64_t size, const char *name);
/* Returns whether it has taken the allocation, to release it much later. */
bool tool_release(struct allocation *allocation);
/* Releases all that it has taken. */
void tool_release_all(void);
/* Bytes to leave unused after an allocation. */
size_t tool_gap(void);

#endif
