// SPDX-License-Identifier: MIT
/* The set of live handles. */
#include <stdlib.h>

#include "runtime.h"

/* From an object to its entry in kinds[]. */
static struct map handles;

static const struct {
	const char *name;
	vgpuError_t error;
} kinds[] = {
	[HANDLE_CONTEXT] = { "context", vgpuErrorInvalidContext },
	[HANDLE_STREAM] = { "stream", vgpuErrorInvalidResourceHandle },
	[HANDLE_EVENT] = { "event", vgpuErrorInvalidResourceHandle },
	[HANDLE_LIBRARY] = { "library", vgpuErrorInvalidResourceHandle },
	[HANDLE_MODULE] = { "module", vgpuErrorInvalidResourceHandle },
	[HANDLE_FUNCTION] = { "function", vgpuErrorInvalidResourceHandle },
	[HANDLE_POOL] = { "memory pool", vgpuErrorInvalidValue },
	[HANDLE_MEMORY] = { "memory handle", vgpuErrorInvalidValue },
	[HANDLE_GRAPH] = { "graph", vgpuErrorInvalidValue },
	[HANDLE_NODE] = { "graph node", vgpuErrorInvalidValue },
	[HANDLE_EXEC] = { "executable graph", vgpuErrorInvalidValue },
	[HANDLE_ARRAY] = { "array", vgpuErrorInvalidResourceHandle },
	[HANDLE_USER_OBJECT] = { "user object", vgpuErrorInvalidValue },
};

void *handle_new(enum handle_kind kind, size_t size)
{
	void *object;

	if (runtime.forked && runtime_init())
		return NULL;
	object = zalloc(size);
	if (object && !map_put(&handles, (uintptr_t)object, (void *)&kinds[kind]))
		return object;
	free(object);
	return NULL;
}

void handle_remove(const void *object)
{
	map_remove(&handles, (uintptr_t)object);
}

bool handle_is(const void *object, enum handle_kind kind)
{
	return !runtime.forked && map_get(&handles, (uintptr_t)object) == &kinds[kind];
}

vgpuError_t handle_check(const void *object, enum handle_kind kind)
{
	if (handle_is(object, kind))
		return vgpuSuccess;
	if (runtime.forked)
		return runtime_init();
	return fail(kinds[kind].error, "the %s %p does not exist, or no longer does",
		    kinds[kind].name, object);
}
