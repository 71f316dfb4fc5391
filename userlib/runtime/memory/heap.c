// SPDX-License-Identifier: MIT
/*
 * Cuts blocks into allocations, first fit. Small allocations lie side by side as they do on a real
 * GPU, so a slight overrun goes unnoticed here too.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

/* Outside pools, anything larger has a block to itself, which goes when it is freed. */
#define SMALL_SIZE (BLOCK_SIZE / 2)

static LIST_HEAD(, heap) heaps;

struct heap *heap_create(enum memory_kind kind)
{
	struct heap *heap = zalloc(sizeof(*heap));

	if (!heap)
		return NULL;
	heap->kind = kind;
	LIST_INSERT_HEAD(&heaps, heap, link);
	return heap;
}

static void drop_block(struct block *block)
{
	block->heap->reserved -= block->size;
	block->heap = NULL;
	LIST_REMOVE(block, heap_link);
	block_put(block);
}

void heap_trim(struct heap *heap, size_t keep)
{
	struct block *block, *next;

	for (block = LIST_FIRST(&heap->blocks); block && heap->reserved > keep; block = next) {
		next = LIST_NEXT(block, heap_link);
		if (!block->nr_allocations)
			drop_block(block);
	}
}

void heaps_trim(void)
{
	struct heap *heap;

	LIST_FOREACH(heap, &heaps, link)
		heap_trim(heap, 0);
}

void heaps_trim_pools(void)
{
	struct heap *heap;

	LIST_FOREACH(heap, &heaps, link)
		if (heap->pool)
			heap_trim(heap, heap->release_threshold);
}

void heap_destroy(struct heap *heap)
{
	if (!heap)
		return;
	heap->destroyed = true;
	heap->pool = NULL;
	heap_trim(heap, 0);
	if (LIST_EMPTY(&heap->blocks)) {
		LIST_REMOVE(heap, link);
		free(heap);
	}
}

/* So that freeing never has to allocate. */
static vgpuError_t reserve_extents(struct block *block)
{
	size_t room = 2 * (block->nr_allocations + 2);
	struct extent *extents;

	if (block->extents_room >= block->nr_allocations + 2)
		return vgpuSuccess;
	extents = reallocarray(block->extents, room, sizeof(*extents));
	if (!extents)
		return fail_errno(-ENOMEM, "keep track of an allocation");
	block->extents = extents;
	block->extents_room = room;
	return vgpuSuccess;
}

static void insert_extent(struct block *block, size_t index, struct extent extent)
{
	memmove(&block->extents[index + 1], &block->extents[index],
		(block->nr_extents++ - index) * sizeof(extent));
	block->extents[index] = extent;
}

static void remove_extent(struct block *block, size_t index)
{
	memmove(&block->extents[index], &block->extents[index + 1],
		(--block->nr_extents - index) * sizeof(*block->extents));
}

static struct block *add_block(struct heap *heap, struct client *client, size_t size)
{
	struct block *block;

	if (heap->max_size && heap->reserved + size > heap->max_size)
		heap_trim(heap, 0);
	if (heap->max_size && heap->reserved + size > heap->max_size) {
		vgpuSetLastError(vgpuErrorMemoryAllocation, "the pool is limited to %llu bytes",
				 (unsigned long long)heap->max_size);
		return NULL;
	}
	block = block_create(heap->kind, client->device, size, NULL);
	if (!block)
		return NULL;
	block->shared = heap->pool != NULL;
	block->access = heap->access;
	if (reserve_extents(block) || block_attach(block, storage_create(client, size))) {
		block_put(block);
		return NULL;
	}
	insert_extent(block, 0, (struct extent){ 0, size });
	block->heap = heap;
	LIST_INSERT_HEAD(&heap->blocks, block, heap_link);
	heap->reserved += size;
	heap->reserved_high = max_size(heap->reserved_high, heap->reserved);
	return block;
}

static struct extent *find_extent(struct block *block, size_t size, size_t alignment)
{
	for (size_t i = 0; i < block->nr_extents; i++) {
		struct extent *extent = &block->extents[i];

		if (round_up(extent->offset, alignment) + size <= extent->offset + extent->size)
			return extent;
	}
	return NULL;
}

static void cut(struct block *block, size_t offset, size_t size)
{
	size_t index = 0, end;
	struct extent *extent;

	while (block->extents[index].offset + block->extents[index].size <= offset)
		index++;
	extent = &block->extents[index];
	end = extent->offset + extent->size;
	if (offset + size < end)
		insert_extent(block, index + 1,
			      (struct extent){ offset + size, end - offset - size });
	extent->size = offset - extent->offset;
	if (!extent->size)
		remove_extent(block, index);
	block->nr_allocations++;
}

struct allocation *heap_alloc(struct heap *heap, struct client *client, size_t size,
			      size_t alignment, enum allocation_role role)
{
	uint64_t limit = client->device->be->memory_size;
	struct allocation *allocation;
	size_t capacity, offset;
	struct block *block;

	if (size > limit) {
		vgpuSetLastError(
			vgpuErrorMemoryAllocation,
			"out of memory: %zu bytes are needed, and device %d has %llu in all", size,
			client->device->index, (unsigned long long)limit);
		return NULL;
	}
	/* A block's address is a multiple of its least size. */
	alignment = min_size(max_size(alignment, ALLOCATION_ALIGN), BLOCK_SIZE);
	capacity = size + tool_gap();
	capacity = round_up(capacity,
			    heap->pool || capacity <= SMALL_SIZE ? ALLOCATION_ALIGN : BLOCK_SIZE);

	LIST_FOREACH(block, &heap->blocks, heap_link)
		if (find_extent(block, capacity, alignment))
			break;
	if (!block)
		block = add_block(heap, client, round_up(capacity, BLOCK_SIZE));
	if (!block || reserve_extents(block))
		return NULL;

	offset = round_up(find_extent(block, capacity, alignment)->offset, alignment);
	allocation = allocation_create(block, block->address + offset, size, role);
	if (!allocation)
		return NULL;
	allocation->capacity = capacity;
	cut(block, offset, capacity);
	return allocation;
}

/* One small block stays, so that a loop that allocates and frees does not make one each time. */
static bool keeps_empty(const struct heap *heap, const struct block *block)
{
	const struct block *other;

	if (heap->pool)
		return true;
	if (block->size > BLOCK_SIZE)
		return false;
	LIST_FOREACH(other, &heap->blocks, heap_link)
		if (other != block && !other->nr_allocations)
			return false;
	return true;
}

static void merge_with_next(struct block *block, size_t index)
{
	struct extent *extent = &block->extents[index];

	if (index + 1 < block->nr_extents && extent->offset + extent->size == extent[1].offset) {
		extent->size += extent[1].size;
		remove_extent(block, index + 1);
	}
}

void heap_free(struct block *block, size_t offset, size_t size)
{
	struct heap *heap = block->heap;
	size_t index = 0;

	while (index < block->nr_extents && block->extents[index].offset < offset)
		index++;
	insert_extent(block, index, (struct extent){ offset, size });
	merge_with_next(block, index);
	if (index)
		merge_with_next(block, index - 1);

	if (--block->nr_allocations)
		return;
	if (heap->destroyed)
		heap_destroy(heap);
	else if (!keeps_empty(heap, block))
		drop_block(block);
}

struct allocation *internal_alloc(struct client *client, size_t size)
{
	struct allocation *allocation = heap_alloc(client->heaps[HEAP_INTERNAL], client, size, 0,
						   ROLE_INTERNAL);

	if (!allocation)
		return NULL;
	allocation->owner = client;
	/* A block that is larger than the least size is new, and its pages stay untouched. */
	if (allocation->block->size == BLOCK_SIZE)
		memset(allocation_alias(allocation), 0, size);
	return allocation;
}
