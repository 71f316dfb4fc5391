// SPDX-License-Identifier: MIT
/*
 * The memory of graphs' allocation nodes. Each has addresses of its own, and behind them a cell
 * (see cell.h) that it shares with others that are not allocated at the same time.
 */
#include <stdlib.h>

#include "../device/device.h"
#include "../memory/memory.h"
#include "cell.h"
#include "graph.h"

struct graph_memory {
	/* Its nodes', and one while it is live. */
	unsigned int refs;
	LIST_ENTRY(graph_memory) link;
	struct allocation *allocation;
	/* From its first launch until a trim. */
	struct cell *cell;
	/* A launch has allocated it, and nothing has been queued to free it. */
	bool live;
	/* The graph that allocates it does not free it. */
	bool is_kept;
	/* Where it was last freed. */
	struct point freed;
};

static LIST_HEAD(, graph_memory) memories;

static void count_use(const struct graph_memory *memory, bool add)
{
	const struct allocation *allocation = memory->allocation;
	struct device *device = allocation->block->device;

	device->graph_used += add ? allocation->size : -allocation->size;
	device->graph_used_high = max_size(device->graph_used_high, device->graph_used);
}

static struct allocation *reserve(const vgpuMemAllocNodeParams *params)
{
	struct device *device = device_lookup(params->device);
	struct allocation *allocation;
	struct block *block;

	if (!device)
		return NULL;
	if (!params->size || params->size > device->be->memory_size) {
		vgpuSetLastError(params->size ? vgpuErrorMemoryAllocation : vgpuErrorInvalidValue,
				 "a node cannot allocate %zu bytes", params->size);
		return NULL;
	}
	block = block_create(MEMORY_DEVICE, device, round_up(params->size, BLOCK_SIZE), NULL);
	if (!block)
		return NULL;
	block->shared = true;
	for (int i = 0; i < runtime.nr_devices; i++)
		if (i == device->index || (params->peers & 1u << i))
			block->access.of[i] = vgpuMemAccessFlagsProtReadWrite;
	allocation = allocation_create(block, block->address, params->size, ROLE_GRAPH);
	block_put(block);
	return allocation;
}

struct graph_memory *graph_memory_create(vgpuMemAllocNodeParams *params)
{
	struct allocation *allocation = reserve(params);
	struct graph_memory *memory = allocation ? zalloc(sizeof(*memory)) : NULL;

	if (!memory) {
		allocation_release(allocation);
		return NULL;
	}
	memory->refs = 1;
	memory->allocation = allocation;
	allocation->graph_memory = memory;
	LIST_INSERT_HEAD(&memories, memory, link);
	params->pointer = allocation->address;
	return memory;
}

struct graph_memory *graph_memory_get(struct graph_memory *memory)
{
	memory->refs++;
	return memory;
}

void graph_memory_put(struct graph_memory *memory)
{
	if (!memory || --memory->refs)
		return;
	if (point_reached(memory->freed))
		allocation_release(memory->allocation);
	else
		stream_retire(memory->freed.stream, memory->allocation);
	cell_put(memory->cell);
	stream_put(memory->freed.stream);
	LIST_REMOVE(memory, link);
	free(memory);
}

static void leave_cell(struct graph_memory *memory)
{
	block_detach(memory->allocation->block);
	cell_put(memory->cell);
	memory->cell = NULL;
}

vgpuError_t graph_memory_back(struct graph_memory *memory, struct vgpu_stream *stream)
{
	struct block *block = memory->allocation->block;
	const struct allocation *contents;
	struct cell *cell;

	/* Its addresses cannot move to another cell while an earlier launch uses them. */
	while ((cell = memory->cell)) {
		if (cell->user == memory)
			return vgpuSuccess;
		if (!cell->user && (cell_is_ready(cell, stream, memory->is_kept) ||
				    !point_reached(memory->freed))) {
			cell_take(cell, memory);
			return vgpuSuccess;
		}
		if (point_reached(memory->freed))
			leave_cell(memory);
		else if (point_wait(memory->freed))
			return last_error();
	}

	memory->cell = cell_get(block->device, memory->allocation->size, stream, memory->is_kept);
	if (!memory->cell)
		return last_error();
	contents = memory->cell->contents;
	block->offset = contents->address - contents->block->address;
	if (block_attach(block, storage_get(contents->block->storage))) {
		leave_cell(memory);
		return last_error();
	}
	cell_take(memory->cell, memory);
	return vgpuSuccess;
}

void graph_memory_foresee(struct graph_memory *memory, bool allocates)
{
	/* What is live before a launch, and freed by it, is from another graph. */
	memory->is_kept = allocates || memory->live;
}

void graph_memory_yield(struct graph_memory *memory)
{
	if (!memory->live && memory->cell && memory->cell->user == memory)
		cell_take(memory->cell, NULL);
}

bool graph_memory_is_live(const struct graph_memory *memory)
{
	return memory->live;
}

vgpuError_t graph_memory_allocate(struct graph_memory *memory, struct vgpu_stream *stream)
{
	vgpuError_t err = graph_memory_back(memory, stream) ?: stream_follow(stream, memory->freed);

	if (!err && !point_reached(memory->cell->freed))
		err = stream_follow(stream, memory->cell->freed);
	if (err || memory->live) {
		graph_memory_yield(memory);
		return err;
	}
	memory->live = true;
	count_use(graph_memory_get(memory), true);
	return vgpuSuccess;
}

vgpuError_t graph_memory_free(struct graph_memory *memory, struct vgpu_stream *stream)
{
	if (!memory->live)
		return fail(vgpuErrorInvalidValue, "no launch has left %p allocated",
			    memory->allocation->address);
	memory->live = false;
	point_store(&memory->freed, stream ? stream_tail(stream) : (struct point){});
	point_store(&memory->cell->freed, memory->freed);
	memory->cell->was_kept = memory->is_kept;
	graph_memory_yield(memory);
	count_use(memory, false);
	graph_memory_put(memory);
	return vgpuSuccess;
}

vgpuError_t vgpuDeviceGraphMemTrim(int index)
{
	API_CALL;
	const struct device *device = device_lookup(index);
	struct graph_memory *memory;

	if (!device)
		return last_error();
	LIST_FOREACH(memory, &memories, link)
		if (memory->allocation->block->device == device && memory->cell && !memory->live &&
		    point_reached(memory->freed))
			leave_cell(memory);
	return vgpuSuccess;
}

static struct device *check_attribute(int index, int attribute, const void *value)
{
	struct device *device = device_lookup(index);

	if (!device || (!value && fail_null("value")))
		return NULL;
	if (attribute >= 0 && attribute <= vgpuGraphMemAttrReservedMemHigh)
		return device;
	vgpuSetLastError(vgpuErrorInvalidValue, "graph memory has no attribute %d", attribute);
	return NULL;
}

vgpuError_t vgpuDeviceGetGraphMemAttribute(int index, int attribute, void *value)
{
	API_CALL;
	const struct device *device = check_attribute(index, attribute, value);
	struct heap *heap = device ? device->graph_heap : NULL;

	if (!device)
		return last_error();
	if (heap)
		heap_trim(heap, 0);

	const uint64_t sizes[] = {
		[vgpuGraphMemAttrUsedMemCurrent] = round_up(device->graph_used, BLOCK_SIZE),
		[vgpuGraphMemAttrUsedMemHigh] = round_up(device->graph_used_high, BLOCK_SIZE),
		[vgpuGraphMemAttrReservedMemCurrent] = heap ? heap->reserved : 0,
		[vgpuGraphMemAttrReservedMemHigh] = heap ? heap->reserved_high : 0,
	};

	*(uint64_t *)value = sizes[attribute];
	return vgpuSuccess;
}

vgpuError_t vgpuDeviceSetGraphMemAttribute(int index, int attribute, const void *value)
{
	API_CALL;
	struct device *device = check_attribute(index, attribute, value);

	if (!device)
		return last_error();
	if (*(const uint64_t *)value || (attribute != vgpuGraphMemAttrUsedMemHigh &&
					 attribute != vgpuGraphMemAttrReservedMemHigh))
		return fail(vgpuErrorInvalidValue, "only a high mark can be set, and only to 0");
	if (attribute == vgpuGraphMemAttrUsedMemHigh)
		device->graph_used_high = device->graph_used;
	else if (device->graph_heap)
		device->graph_heap->reserved_high = device->graph_heap->reserved;
	return vgpuSuccess;
}
