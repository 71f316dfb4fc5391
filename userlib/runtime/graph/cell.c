// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <unistd.h>

#include "../context/context.h"
#include "../memory/memory.h"
#include "cell.h"

/* A cell is not spent on an allocation that is more than this many times smaller. */
#define MAX_WASTE 4
/* How many cells of the right size are tried, which other streams may still be using. */
#define NR_PROBES 8

/* What a turn asks of the one before it. Each will do with one that has ended. */
enum demand {
	SAME_STREAM,
	SAME_STREAM_NOT_KEPT,
	ENDED,
};

static int compare(const void *left, const void *right)
{
	const struct allocation *a = ((const struct cell *)left)->contents;
	const struct allocation *b = ((const struct cell *)right)->contents;

	return COMPARE(a->capacity, b->capacity) ?: COMPARE(a->id, b->id);
}

static struct tree *idle_cells(const struct cell *cell)
{
	return &cell->contents->block->device->idle_cells;
}

static bool meets(const struct cell *cell, const struct vgpu_stream *stream, enum demand demand)
{
	if (cell->freed.stream == stream &&
	    (demand == SAME_STREAM || (demand == SAME_STREAM_NOT_KEPT && !cell->was_kept)))
		return true;
	return point_reached(cell->freed);
}

static enum demand demand_of(bool is_kept)
{
	return is_kept ? ENDED : SAME_STREAM_NOT_KEPT;
}

bool cell_is_ready(const struct cell *cell, const struct vgpu_stream *stream, bool is_kept)
{
	return meets(cell, stream, demand_of(is_kept));
}

static struct cell *find_idle(const struct device *device, size_t least, size_t most,
			      const struct vgpu_stream *stream, enum demand demand)
{
	struct allocation key = { .capacity = least };

	for (int i = 0; i < NR_PROBES; i++) {
		struct cell *cell = tree_ceiling(&device->idle_cells,
						 &(struct cell){ .contents = &key }, compare);

		if (!cell || cell->contents->capacity > most)
			break;
		if (meets(cell, stream, demand))
			return cell;
		key.capacity = cell->contents->capacity;
		key.id = cell->contents->id + 1;
	}
	return NULL;
}

static struct allocation *allocate(struct device *device, size_t size)
{
	struct client *client = client_on(device);

	if (!device->graph_heap)
		device->graph_heap = heap_create(MEMORY_DEVICE);
	if (!client || !device->graph_heap)
		return NULL;
	return heap_alloc(device->graph_heap, client, size, getpagesize(), ROLE_INTERNAL);
}

static struct cell *cell_create(struct device *device, size_t size, size_t roomy_size)
{
	struct cell *cell = zalloc(sizeof(*cell));

	if (!cell)
		return NULL;
	cell->contents = allocate(device, roomy_size) ?: allocate(device, size);
	if (!cell->contents) {
		free(cell);
		return NULL;
	}
	return cell;
}

struct cell *cell_get(struct device *device, size_t size, struct vgpu_stream *stream, bool is_kept)
{
	enum demand demand = demand_of(is_kept);
	vgpuError_t earlier = self.error;
	struct cell *cell;

	size = round_up(size, getpagesize());
	cell = find_idle(device, size, MAX_WASTE * size, stream, demand);
	/* Allocations that keep growing would otherwise leave a cell behind for each. */
	if (!cell)
		cell = cell_create(device, size,
				   find_idle(device, size / 2, size, stream, demand) ? 2 * size :
										       size);
	if (!cell)
		cell = find_idle(device, size, SIZE_MAX, stream, SAME_STREAM);
	if (!cell)
		return NULL;
	self.error = earlier;
	cell->refs++;
	return cell;
}

void cell_put(struct cell *cell)
{
	struct heap *heap;

	if (!cell || --cell->refs)
		return;
	heap = cell->contents->block->heap;
	tree_remove(idle_cells(cell), cell, compare);
	if (point_reached(cell->freed))
		allocation_release(cell->contents);
	else
		stream_retire(cell->freed.stream, cell->contents);
	heap_trim(heap, 0);
	stream_put(cell->freed.stream);
	free(cell);
}

/* If the host has no memory to list an idle cell, only the nodes that have it use it. */
void cell_take(struct cell *cell, struct graph_memory *user)
{
	cell->user = user;
	if (user)
		tree_remove(idle_cells(cell), cell, compare);
	else
		tree_add(idle_cells(cell), cell, compare);
}
