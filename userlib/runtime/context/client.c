// SPDX-License-Identifier: MIT
/* Opens a client when its context is first used, and takes it apart again. */
#include <stdio.h>
#include <stdlib.h>

#include "../memory/tool.h"
#include "context.h"

void client_detach(struct client *client)
{
	client->error = vgpuErrorContextIsDestroyed;
	snprintf(client->message, sizeof(client->message), "the context was reset or destroyed");
	client->context->client = NULL;
	client->context = NULL;
}

void client_dismantle(struct client *client)
{
	allocations_close(client);
	tool_release_all();
	for (int i = 0; i < NR_HEAPS; i++)
		heap_destroy(client->heaps[i]);
	blocks_close(client);

	runtime.clients[client->slot] = NULL;
	for (int i = 0; i < MAX_CLIENTS; i++)
		if (runtime.clients[i])
			runtime.clients[i]->peers &= ~client_bit(client);
	client_put(client);
}

static vgpuError_t client_init(struct client *client)
{
	static const enum memory_kind kinds[NR_HEAPS] = {
		[HEAP_DEVICE] = MEMORY_DEVICE,
		[HEAP_HOST] = MEMORY_HOST,
		[HEAP_MANAGED] = MEMORY_MANAGED,
		[HEAP_INTERNAL] = MEMORY_DEVICE,
	};

	limits_init(client);
	for (int i = 0; i < NR_HEAPS; i++) {
		client->heaps[i] = heap_create(kinds[i]);
		if (!client->heaps[i])
			return last_error();
	}
	return blocks_update_client(client, NULL);
}

static vgpuError_t client_open(struct vgpu_context *context)
{
	char why[VGPU_BE_WHY_SIZE] = "";
	struct client *client;
	unsigned int slot = 0;
	vgpuError_t err;
	int ret;

	while (slot < MAX_CLIENTS && runtime.clients[slot])
		slot++;
	if (slot == MAX_CLIENTS)
		return fail(vgpuErrorMemoryAllocation, "a process can have only %d contexts",
			    MAX_CLIENTS);
	client = zalloc(sizeof(*client));
	if (!client)
		return last_error();
	ret = vgpu_be_context_create(context->device->be, runtime.tools.observers, &client->be,
				     why);
	if (ret) {
		free(client);
		err = fail_errno(ret, "open the device");
		return why[0] ? fail(err, "%s", why) : err;
	}

	client->refs = 1;
	client->id = runtime_new_id();
	client->legacy_id = runtime_new_id();
	client->slot = slot;
	client->device = context->device;
	client->context = context;
	client->next_function_id = 1;
	for (int i = 0; i < NR_STREAM_LISTS; i++)
		TAILQ_INIT(&client->stream_lists[i].streams);
	pthread_mutex_init(&client->queue_turn, NULL);
	context->client = client;
	runtime.clients[slot] = client;
	runtime.devices_used = true;
	err = client_init(client);
	if (err) {
		client_detach(client);
		client_dismantle(client);
	}
	return err;
}

struct client *context_client(struct vgpu_context *context)
{
	if (!context || (!context->client && client_open(context)))
		return NULL;
	return !context->client || client_check(context->client) ? NULL : context->client;
}

struct client *client_lookup(struct vgpu_context *context)
{
	struct client *client = context_client(context_lookup(context));

	if (client && !self.pinned_client)
		self.pinned_client = client_get(client);
	return client;
}

struct client *client_current(void)
{
	return client_lookup(NULL);
}

struct client *client_on(struct device *device)
{
	if (handle_is(self.context, HANDLE_CONTEXT) && self.context->device == device)
		return context_client(self.context);
	return context_client(device->primary);
}

struct loaded_program *client_find_program(const struct client *client, uint32_t handle)
{
	return map_get(&client->programs, handle);
}

vgpuError_t vgpuCtxGetId(vgpuContext_t context, unsigned long long *id)
{
	API_CALL;
	struct vgpu_context *found = context_lookup(context);

	if (!found || (!found->client && !context_client(found)))
		return last_error();
	if (!id)
		return fail_null("id");
	*id = found->client->id;
	return vgpuSuccess;
}

vgpuError_t vgpuCtxSetFaultHandler(vgpuContext_t context, vgpuFaultHandler_t handler, void *data)
{
	API_CALL;
	struct client *client = client_lookup(context);

	if (!client)
		return last_error();
	client->fault_handler = handler;
	client->fault_data = data;
	return vgpuSuccess;
}
