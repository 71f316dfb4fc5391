// SPDX-License-Identifier: MIT
/* Every allocation of the process, by address. All of them begin and end here. */
#include <errno.h>
#include <stdlib.h>

#include "tool.h"

/* Those that are not revoked. */
static struct tree by_address;

static const char *const origins[] = {
	[ROLE_PLAIN] = "an ordinary allocation",
	[ROLE_INTERNAL] = "memory of libvgpu",
	[ROLE_VARIABLE] = "a variable of a module",
	[ROLE_REGISTERED] = "registered host memory",
	[ROLE_IMPORTED] = "another process's memory",
	[ROLE_POOL_IMPORTED] = "memory of another process's pool",
	[ROLE_MAPPED] = "a mapping of reserved addresses",
	[ROLE_GRAPH] = "memory of a graph",
	[ROLE_ARRAY] = "the memory of an array",
};

static int compare(const void *left, const void *right)
{
	const struct allocation *a = left, *b = right;

	return compare_ranges(a->address, a->size, b->address, b->size);
}

struct allocation *allocation_overlapping(const void *address, size_t size)
{
	struct allocation key;

	key.address = (char *)address;
	key.size = size;
	return tree_find(&by_address, &key, compare);
}

struct allocation *allocation_find(const void *address)
{
	return allocation_overlapping(address, 1);
}

struct coverage allocation_cover(const struct allocation *allocation, const char *start,
				 size_t span)
{
	const struct reservation *reservation = allocation->reservation;
	struct coverage coverage = { 0, UINT64_MAX, UINT64_MAX };

	do {
		coverage.readers &= allocation->block->bound;
		coverage.writers &= allocation->block->writable;
		coverage.size = allocation->address + allocation->size - start;
		allocation = coverage.size < span && reservation ?
				     allocation_find(start + coverage.size) :
				     NULL;
	} while (allocation && allocation->reservation == reservation);
	return coverage;
}

struct allocation *allocation_lookup(const void *address, unsigned int roles)
{
	struct allocation *allocation = allocation_find(address);

	if (runtime_init())
		return NULL;
	if (!allocation)
		vgpuSetLastError(vgpuErrorInvalidValue, "%p is not allocated, or already freed",
				 address);
	else if (allocation->address != address)
		vgpuSetLastError(vgpuErrorInvalidValue, "%p is %td bytes into an allocation",
				 address, (const char *)address - allocation->address);
	else if (!(roles & ROLE_BIT(allocation->role)))
		vgpuSetLastError(vgpuErrorInvalidValue, "%p is %s, which this call does not take",
				 address, origins[allocation->role]);
	else
		return allocation;
	return NULL;
}

struct allocation *allocation_create(struct block *block, char *address, size_t size,
				     enum allocation_role role)
{
	struct allocation *allocation = zalloc(sizeof(*allocation));
	struct heap *heap = block->heap;

	if (!allocation)
		return NULL;
	allocation->address = address;
	allocation->size = size;
	if (!tree_add(&by_address, allocation, compare)) {
		free(allocation);
		fail_errno(-ENOMEM, "keep track of an allocation");
		return NULL;
	}
	allocation->block = block_get(block);
	allocation->role = role;
	allocation->id = runtime_new_id();
	tool_allocate(allocation);
	if (heap) {
		heap->used += size;
		heap->used_high = max_size(heap->used_high, heap->used);
	}
	return allocation;
}

void allocation_give(struct allocation *allocation, struct client *owner)
{
	allocation->owner = owner;
	LIST_INSERT_HEAD(&owner->allocations, allocation, link);
}

void allocation_revoke(struct allocation *allocation)
{
	if (allocation->revoked)
		return;
	tree_remove(&by_address, allocation, compare);
	if (allocation->owner)
		LIST_REMOVE(allocation, link);
	allocation->revoked = true;
	if (allocation->block->heap)
		allocation->block->heap->used -= allocation->size;
}

void allocation_release(struct allocation *allocation)
{
	if (!allocation)
		return;
	if (allocation->on_release)
		allocation->on_release(allocation, allocation->release_data);
	allocation_revoke(allocation);
	if (!tool_release(allocation))
		allocation_dispose(allocation);
}

void allocation_dispose(struct allocation *allocation)
{
	struct block *block = allocation->block;

	if (allocation->span)
		heap_free(allocation->span);
	block_put(block);
	block_put(allocation->edges[0]);
	block_put(allocation->edges[1]);
	free(allocation);
}

void allocations_close(const struct client *client)
{
	struct allocation *allocation, *next;

	for (allocation = LIST_FIRST(&client->allocations); allocation; allocation = next) {
		next = LIST_NEXT(allocation, link);
		allocation_release(allocation);
	}
}
