// SPDX-License-Identifier: MIT
/* The set of live handles: a hash table with linear probing, at most half full. */
#include <stdlib.h>

#include "runtime.h"

struct entry {
	const void *object;
	enum handle_kind kind;
};

static struct {
	struct entry *entries;
	/* A power of two. */
	size_t size;
	size_t count;
} table;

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

static size_t next_index(size_t index)
{
	return (index + 1) & (table.size - 1);
}

/* Returns the object's entry, or the empty one where it would go. */
static struct entry *probe(const void *object)
{
	size_t index = ((uintptr_t)object * 0x9e3779b97f4a7c15ull >> 32) & (table.size - 1);

	while (table.entries[index].object && table.entries[index].object != object)
		index = next_index(index);
	return &table.entries[index];
}

static bool make_room(void)
{
	struct entry *old = table.entries, *entries;
	size_t old_size = table.size, size = max_size(64, 2 * old_size);

	if (2 * (table.count + 1) <= old_size)
		return true;
	entries = zalloc(size * sizeof(*entries));
	if (!entries)
		return false;
	table.entries = entries;
	table.size = size;
	for (size_t i = 0; i < old_size; i++)
		if (old[i].object)
			*probe(old[i].object) = old[i];
	free(old);
	return true;
}

void *handle_new(enum handle_kind kind, size_t size)
{
	void *object;

	if (runtime.forked && runtime_init())
		return NULL;
	object = make_room() ? zalloc(size) : NULL;
	if (!object)
		return NULL;
	*probe(object) = (struct entry){ object, kind };
	table.count++;
	return object;
}

void handle_remove(const void *object)
{
	struct entry *entry = probe(object);

	if (!entry->object)
		return;
	entry->object = NULL;
	table.count--;
	/* The rest of the run may have probed past the hole. */
	for (size_t i = next_index(entry - table.entries); table.entries[i].object;
	     i = next_index(i)) {
		struct entry moved = table.entries[i];

		table.entries[i].object = NULL;
		*probe(moved.object) = moved;
	}
}

bool handle_is(const void *object, enum handle_kind kind)
{
	const struct entry *entry;

	if (runtime.forked || !table.size)
		return false;
	entry = probe(object);
	return entry->object && entry->kind == kind;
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
