// SPDX-License-Identifier: MIT
/* The memory of graphs' allocation nodes. Each keeps its storage between launches, until a trim. */
#include <stdlib.h>

#include "../context/context.h"
#include "../device/device.h"
#include "../memory/memory.h"
#include "graph.h"

struct graph_memory {
	/* Its nodes', and one while it is live. */
	unsigned int refs;
	LIST_ENTRY(graph_memory) link;
	struct allocation *allocation;
	/* A launch has allocated it, and nothing has been queued to free it. */
	bool live;
	/* Where it was last freed. */
	struct point freed;
};

static LIST_HEAD(, graph_memory) memories;

/* The high mark follows its counter. */
static void account(const struct graph_memory *memory, enum vgpuGraphMemAttribute counter, bool add)
{
	const struct block *block = memory->allocation->block;
	uint64_t *counters = block->device->graph_memory;

	counters[counter] += add ? block->size : -block->size;
	counters[counter + 1] = max_size(counters[counter + 1], counters[counter]);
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
	if (memory->allocation->block->storage)
		account(memory, vgpuGraphMemAttrReservedMemCurrent, false);
	if (point_reached(memory->freed))
		allocation_release(memory->allocation);
	else
		stream_retire(memory->freed.stream, memory->allocation);
	stream_put(memory->freed.stream);
	LIST_REMOVE(memory, link);
	free(memory);
}

vgpuError_t graph_memory_back(struct graph_memory *memory)
{
	struct block *block = memory->allocation->block;
	struct client *client;

	if (block->storage)
		return vgpuSuccess;
	client = client_on(block->device);
	if (!client || block_attach(block, storage_create(client, block->size)))
		return last_error();
	account(memory, vgpuGraphMemAttrReservedMemCurrent, true);
	return vgpuSuccess;
}

bool graph_memory_is_live(const struct graph_memory *memory)
{
	return memory->live;
}

vgpuError_t graph_memory_allocate(struct graph_memory *memory, struct vgpu_stream *stream)
{
	vgpuError_t err = graph_memory_back(memory) ?: stream_follow(stream, memory->freed);

	if (err || memory->live)
		return err;
	memory->live = true;
	account(graph_memory_get(memory), vgpuGraphMemAttrUsedMemCurrent, true);
	return vgpuSuccess;
}

vgpuError_t graph_memory_free(struct graph_memory *memory, struct vgpu_stream *stream)
{
	if (!memory->live)
		return fail(vgpuErrorInvalidValue, "no launch has left %p allocated",
			    memory->allocation->address);
	memory->live = false;
	point_store(&memory->freed, stream ? stream_tail(stream) : (struct point){});
	account(memory, vgpuGraphMemAttrUsedMemCurrent, false);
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
	LIST_FOREACH(memory, &memories, link) {
		struct block *block = memory->allocation->block;

		if (block->device == device && block->storage && !memory->live &&
		    point_reached(memory->freed)) {
			account(memory, vgpuGraphMemAttrReservedMemCurrent, false);
			block_detach(block);
		}
	}
	return vgpuSuccess;
}

static uint64_t *find_counter(int index, int attribute, const void *value)
{
	struct device *device = device_lookup(index);

	if (!device || (!value && fail_null("value")))
		return NULL;
	if (attribute >= 0 && attribute < (int)ARRAY_SIZE(device->graph_memory))
		return &device->graph_memory[attribute];
	vgpuSetLastError(vgpuErrorInvalidValue, "graph memory has no attribute %d", attribute);
	return NULL;
}

vgpuError_t vgpuDeviceGetGraphMemAttribute(int device, int attribute, void *value)
{
	API_CALL;
	const uint64_t *counter = find_counter(device, attribute, value);

	if (!counter)
		return last_error();
	*(uint64_t *)value = *counter;
	return vgpuSuccess;
}

vgpuError_t vgpuDeviceSetGraphMemAttribute(int device, int attribute, const void *value)
{
	API_CALL;
	uint64_t *counter = find_counter(device, attribute, value);

	if (!counter)
		return last_error();
	if (*(const uint64_t *)value || (attribute != vgpuGraphMemAttrUsedMemHigh &&
					 attribute != vgpuGraphMemAttrReservedMemHigh))
		return fail(vgpuErrorInvalidValue, "only a high mark can be set, and only to 0");
	*counter = counter[-1];
	return vgpuSuccess;
}
