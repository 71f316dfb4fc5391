// SPDX-License-Identifier: MIT
/* Tells an analysis tool of allocations, and keeps freed ones out of use for it. */
#include "tool.h"

#define GAP_SIZE (4 * KIB)
#define QUARANTINE_SIZE (256 * MIB)

/* Freed allocations whose addresses are not to be used again yet, oldest first. */
static TAILQ_HEAD(, allocation) quarantine = TAILQ_HEAD_INITIALIZER(quarantine);
static size_t quarantined;

static void announce(struct vgpu_tool_memory memory)
{
	for_each_tool(tool, allocate)
		tool->allocate(tool, &memory);
}

static enum vgpu_tool_memory_kind kind_of(const struct allocation *allocation)
{
	if (allocation->role == ROLE_INTERNAL)
		return VGPU_TOOL_INTERNAL;
	if (allocation->block->kind != MEMORY_DEVICE)
		return allocation->block->kind == MEMORY_HOST ? VGPU_TOOL_PINNED :
								VGPU_TOOL_MANAGED;
	if (allocation->role == ROLE_PLAIN || allocation->role == ROLE_GRAPH ||
	    allocation->role == ROLE_ARRAY)
		return VGPU_TOOL_DEVICE;
	return VGPU_TOOL_ALIASED;
}

void tool_allocate(const struct allocation *allocation)
{
	if (allocation->role != ROLE_VARIABLE)
		announce((struct vgpu_tool_memory){ (uintptr_t)allocation->address,
						    allocation->size, kind_of(allocation), NULL });
}

void tool_export(const struct allocation *allocation)
{
	announce((struct vgpu_tool_memory){ (uintptr_t)allocation->address, allocation->size,
					    VGPU_TOOL_ALIASED, NULL });
}

void tool_heap(const struct allocation *allocation)
{
	announce((struct vgpu_tool_memory){ (uintptr_t)allocation->address, allocation->size,
					    VGPU_TOOL_HEAP, NULL });
}

void tool_variable(uint64_t address, uint64_t size, const char *name)
{
	announce((struct vgpu_tool_memory){ address, size, VGPU_TOOL_VARIABLE, name });
}

static void shrink_quarantine(size_t size)
{
	while (quarantined > size) {
		struct allocation *oldest = TAILQ_FIRST(&quarantine);

		TAILQ_REMOVE(&quarantine, oldest, retiring);
		quarantined -= oldest->capacity;
		allocation_dispose(oldest);
	}
}

bool tool_release(struct allocation *allocation)
{
	for_each_tool(tool, release)
		tool->release(tool, (uintptr_t)allocation->address, allocation->size);
	if (!TOOL_HAS(spaces_memory) || allocation->role != ROLE_PLAIN)
		return false;
	shrink_quarantine(QUARANTINE_SIZE);
	TAILQ_INSERT_TAIL(&quarantine, allocation, retiring);
	quarantined += allocation->capacity;
	return true;
}

void tool_release_all(void)
{
	shrink_quarantine(0);
}

size_t tool_gap(void)
{
	return TOOL_HAS(spaces_memory) ? GAP_SIZE : 0;
}
