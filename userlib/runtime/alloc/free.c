// SPDX-License-Identifier: MIT
/* Frees memory, once the work that may use it has ended. */
#include "../context/context.h"
#include "../core/tool.h"
#include "../graph/graph.h"
#include "../stream/capture.h"
#include "alloc.h"

vgpuError_t allocation_free(struct allocation *allocation)
{
	uint64_t users = allocation->block->bound;
	unsigned long long id = allocation->id;
	const char *address = allocation->address;
	vgpuError_t err = vgpuSuccess;

	/* The current client may be copying it without having it bound. */
	if (handle_is(self.context, HANDLE_CONTEXT) && self.context->client)
		users |= client_bit(self.context->client);
	for (int i = 0; i < MAX_CLIENTS && !err; i++)
		if (runtime.clients[i] && (users & client_bit(runtime.clients[i])))
			err = streams_drain(runtime.clients[i]);
	if (err)
		return err;

	allocation = allocation_find(address);
	if (!allocation || allocation->id != id)
		return fail(vgpuErrorInvalidValue, "another thread has freed %p", address);
	if (allocation->role == ROLE_GRAPH)
		return graph_memory_free(allocation->graph_memory, NULL);
	allocation_release(allocation);
	return vgpuSuccess;
}

struct allocation *allocation_to_free(void *pointer, bool host)
{
	unsigned int others = host ? 0 : ROLE_BIT(ROLE_POOL_IMPORTED) | ROLE_BIT(ROLE_GRAPH);
	struct allocation *allocation = allocation_lookup(pointer, ROLE_BIT(ROLE_PLAIN) | others);

	if (allocation && host == (allocation->block->kind == MEMORY_HOST))
		return allocation;
	if (allocation)
		vgpuSetLastError(vgpuErrorInvalidValue,
				 "%p is %s memory, which this call does not free", pointer,
				 host ? "device" : "pinned host");
	tool_refused(VGPU_TOOL_FREE, pointer);
	return NULL;
}

static vgpuError_t release(void *pointer, bool host)
{
	API_CALL;
	struct client *client = NULL;
	struct allocation *allocation;

	/* Memory brings its own context, so freeing it is no reason to open another. */
	if (self.context || !pointer) {
		client = client_current();
		if (!client)
			return last_error();
	} else if (runtime_init()) {
		return last_error();
	}
	if (!pointer)
		return vgpuSuccess;
	allocation = allocation_to_free(pointer, host);
	if (!allocation || capture_forbid_unsafe("freeing memory") || allocation_free(allocation))
		return last_error();
	return client ? client_check(client) : vgpuSuccess;
}

vgpuError_t vgpuFree(void *pointer)
{
	return release(pointer, false);
}

vgpuError_t vgpuFreeHost(void *pointer)
{
	return release(pointer, true);
}

vgpuError_t vgpuMemPoolFree(void *pointer)
{
	API_CALL;
	struct allocation *allocation = runtime_init() ? NULL : allocation_to_free(pointer, false);

	if (!allocation)
		return last_error();
	if (!allocation->block->heap || !allocation->block->heap->pool)
		return fail(vgpuErrorInvalidValue, "%p is not from a pool", pointer);
	allocation_release(allocation);
	return vgpuSuccess;
}
