// SPDX-License-Identifier: MIT
/*
 * Cuts blocks into allocations. Allocations lie side by side as they do on a real GPU, so a slight
 * overrun goes unnoticed here too.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

/* Outside pools, anything larger has a block to itself, which goes when it is freed. */
#define SMALL_SIZE (BLOCK_SIZE / 2)

static LIST_HEAD(, heap) heaps;
/* Pools that may hold empty blocks beyond their release threshold. */
static LIST_HEAD(, heap) untrimmed;

struct heap *heap_create(enum memory_kind kind)
{
	struct heap *heap = zalloc(sizeof(*heap));

	if (!heap)
		return NULL;
	heap->kind = kind;
	LIST_INSERT_HEAD(&heaps, heap, link);
	return heap;
}

static void mark_empty(struct block *block, struct span *whole)
{
	block->whole = whole;
	LIST_INSERT_HEAD(&block->heap->empty, block, empty_link);
}

static void mark_used(struct block *block)
{
	if (block->whole)
		LIST_REMOVE(block, empty_link);
	block->whole = NULL;
}

static void drop_block(struct block *block)
{
	span_destroy(&block->heap->holes, block->whole);
	mark_used(block);
	block->heap->reserved -= block->size;
	block->heap = NULL;
	LIST_REMOVE(block, heap_link);
	block_put(block);
}

void heap_trim(struct heap *heap, size_t keep)
{
	struct block *block, *next;

	for (block = LIST_FIRST(&heap->empty); block && heap->reserved > keep; block = next) {
		next = LIST_NEXT(block, empty_link);
		drop_block(block);
	}
}

void heaps_trim(void)
{
	struct heap *heap;

	LIST_FOREACH(heap, &heaps, link)
		heap_trim(heap, 0);
}

void heap_trim_later(struct heap *heap)
{
	if (!heap->is_untrimmed)
		LIST_INSERT_HEAD(&untrimmed, heap, untrimmed_link);
	heap->is_untrimmed = true;
}

static void trim_now(struct heap *heap, size_t keep)
{
	if (heap->is_untrimmed)
		LIST_REMOVE(heap, untrimmed_link);
	heap->is_untrimmed = false;
	heap_trim(heap, keep);
}

void heaps_trim_pools(void)
{
	while (!LIST_EMPTY(&untrimmed))
		trim_now(LIST_FIRST(&untrimmed), LIST_FIRST(&untrimmed)->release_threshold);
}

void heap_destroy(struct heap *heap)
{
	if (!heap)
		return;
	heap->destroyed = true;
	heap->pool = NULL;
	trim_now(heap, 0);
	if (LIST_EMPTY(&heap->blocks)) {
		LIST_REMOVE(heap, link);
		free(heap);
	}
}

static bool has_room(const struct heap *heap, size_t size)
{
	return !heap->max_size || heap->reserved + size <= heap->max_size;
}

struct span *heap_grow(struct heap *heap, struct client *client, size_t size,
		       enum allocation_role role)
{
	uint64_t limit = client->device->be->memory_size;
	struct span *whole = NULL;
	struct block *block;

	if (size > limit) {
		const struct vgpu_be_request request = { VGPU_BE_BUFFER, size };
		const char *behind = vgpu_be_limit_behind(-ENOMEM);
		char words[VGPU_BE_WHY_SIZE];

		vgpuSetLastError(
			vgpuErrorMemoryAllocation,
			"out of memory: %zu bytes are needed, and device %d has %llu in all%s",
			size, client->device->index, (unsigned long long)limit,
			*behind ? behind : vgpu_be_limit_on(client->be, request, -ENOSPC, words));
		return NULL;
	}
	size = round_up(size, BLOCK_SIZE);
	if (!has_room(heap, size))
		heap_trim(heap, 0);
	if (!has_room(heap, size)) {
		vgpuSetLastError(vgpuErrorMemoryAllocation, "the pool is limited to %llu bytes",
				 (unsigned long long)heap->max_size);
		return NULL;
	}
	if (role == ROLE_INTERNAL || tool_gap())
		block = block_create(heap->kind, client->device, size, NULL);
	else
		block = block_create_in_row(heap->kind, client->device, size);
	if (!block)
		return NULL;
	block->shared = heap->pool != NULL;
	block->access = heap->access;
	if (!block_attach(block, storage_create(client, size)))
		whole = span_create(&heap->holes, block->address, size);
	if (!whole) {
		block_put(block);
		return NULL;
	}
	whole->block = block;
	block->heap = heap;
	LIST_INSERT_HEAD(&heap->blocks, block, heap_link);
	mark_empty(block, whole);
	heap->reserved += size;
	heap->reserved_high = max_size(heap->reserved_high, heap->reserved);
	return whole;
}

size_t heap_capacity(const struct heap *heap, size_t size)
{
	/* No device has that much, and so none has to be rounded. */
	if (size > SIZE_MAX / 2)
		return size;
	size += tool_gap();
	return round_up(size, heap->pool || size <= SMALL_SIZE ? ALLOCATION_ALIGN : BLOCK_SIZE);
}

struct allocation *heap_cut(struct span *hole, size_t size, size_t alignment,
			    enum allocation_role role)
{
	char *address = (char *)round_up((uintptr_t)hole->address, alignment);
	struct block *block = hole->block;
	struct allocation *allocation = allocation_create(block, address, size, role);

	if (!allocation)
		return NULL;
	allocation->capacity = heap_capacity(block->heap, size);
	allocation->span = span_cut(&block->heap->holes, hole, address, allocation->capacity);
	if (!allocation->span) {
		allocation_release(allocation);
		return NULL;
	}
	mark_used(block);
	return allocation;
}

struct allocation *heap_alloc(struct heap *heap, struct client *client, size_t size,
			      size_t alignment, enum allocation_role role)
{
	size_t capacity = heap_capacity(heap, size);
	struct span *hole = NULL;

	/* A block's address is a multiple of its least size. */
	alignment = min_size(max_size(alignment, ALLOCATION_ALIGN), BLOCK_SIZE);
	if (capacity <= heap->reserved)
		hole = span_find(&heap->holes, ANY_HOLDER, capacity + alignment - ALLOCATION_ALIGN);
	hole = hole ?: heap_grow(heap, client, capacity, role);
	return hole ? heap_cut(hole, size, alignment, role) : NULL;
}

void heap_lend(struct allocation *allocation, unsigned long long holder)
{
	struct tree *holes = &allocation->block->heap->holes;
	struct span *hole = span_free(holes, allocation->span, holder), *next = hole->next;

	/* A large one takes the room that it has to grow in along, but no more than that. */
	if (hole->size >= SMALL_SIZE && next && next->is_hole && next->holder == ANY_HOLDER &&
	    next->size <= hole->size + BLOCK_SIZE)
		hole = span_free(holes, next, holder);
	allocation->span = hole;
	hole->keeper = &allocation->span;
}

void heap_free(struct span *span)
{
	struct block *block = span->block;
	struct heap *heap = block->heap;
	/* One small block stays, so that a loop that allocates and frees makes none each time. */
	bool keep = heap->pool || (block->size == BLOCK_SIZE && LIST_EMPTY(&heap->empty));

	span = span_free(&heap->holes, span, ANY_HOLDER);
	if (span->size < block->size)
		return;
	mark_empty(block, span);
	if (heap->destroyed)
		heap_destroy(heap);
	else if (heap->pool)
		heap_trim_later(heap);
	else if (!keep)
		drop_block(block);
}

struct allocation *internal_alloc(struct client *client, size_t size)
{
	struct allocation *allocation = heap_alloc(client->heaps[HEAP_INTERNAL], client, size, 0,
						   ROLE_INTERNAL);

	if (!allocation)
		return NULL;
	allocation_give(allocation, client);
	/* A block that is larger than the least size is new, and its pages stay untouched. */
	if (allocation->block->size == BLOCK_SIZE)
		memset(allocation_alias(allocation), 0, size);
	return allocation;
}
