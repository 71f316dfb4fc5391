// SPDX-License-Identifier: MIT
/* Buffers of the backend, shared with whichever clients need them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "../core/ipc.h"
#include "tool.h"

static struct vgpu_mem_handle *adopt(struct client *client, struct vgpu_be_buffer *buffer)
{
	struct vgpu_mem_handle *storage = handle_new(HANDLE_MEMORY, sizeof(*storage));

	if (!storage) {
		vgpu_be_buffer_destroy(buffer);
		return NULL;
	}
	storage->refs = 1;
	storage->client = client_get(client);
	storage->buffer = buffer;
	return storage;
}

struct vgpu_mem_handle *storage_create(struct client *client, size_t size)
{
	const struct vgpu_be_request request = { VGPU_BE_BUFFER, size };
	char words[VGPU_BE_WHY_SIZE];
	struct vgpu_be_buffer *buffer;
	int ret = vgpu_be_buffer_create(client->be, size, &buffer);

	if (ret == -ENOMEM || ret == -ENOSPC) {
		tool_release_all();
		heaps_trim();
		for (int i = 0; i < MAX_CLIENTS; i++)
			if (runtime.clients[i] && runtime.clients[i]->release_queues)
				runtime.clients[i]->release_queues(runtime.clients[i], 0);
		ret = vgpu_be_buffer_create(client->be, size, &buffer);
	}
	if (!ret)
		return adopt(client, buffer);
	if (ret == -ENOMEM || ret == -ENOSPC)
		vgpuSetLastError(
			vgpuErrorMemoryAllocation,
			"out of memory: %zu bytes are needed, and device %d has %llu free%s", size,
			client->device->index, (unsigned long long)vgpu_be_memory_free(client->be),
			vgpu_be_limit_on(client->be, request, ret, words));
	else
		fail_errno(ret, "create a buffer");
	return NULL;
}

static void fail_pin(struct client *client, int ret, size_t size)
{
	char what[48];

	snprintf(what, sizeof(what), "pin %zu bytes", size);
	fail_request(client, VGPU_BE_PIN, ret, what);
}

struct vgpu_mem_handle *storage_wrap(struct client *client, void *memory, size_t size,
				     bool read_only)
{
	struct vgpu_mem_handle *storage;
	struct vgpu_be_buffer *buffer;
	int ret = vgpu_be_buffer_wrap(client->be, memory, size, !read_only, &buffer);

	if (ret) {
		fail_pin(client, ret, size);
		return NULL;
	}
	storage = adopt(client, buffer);
	if (storage) {
		storage->wrapped = true;
		storage->read_only = read_only;
	}
	return storage;
}

struct vgpu_mem_handle *storage_import(struct client *client, int fd)
{
	struct vgpu_be_buffer *buffer;
	int ret = vgpu_be_buffer_import(client->be, fd, &buffer);

	if (!ret)
		return adopt(client, buffer);
	fail_request(client, VGPU_BE_SHARE, ret, "import the memory");
	return NULL;
}

struct vgpu_mem_handle *storage_get(struct vgpu_mem_handle *storage)
{
	storage->refs++;
	return storage;
}

static void drop_share(struct vgpu_mem_handle *storage, unsigned int slot)
{
	if (!storage->shares[slot])
		return;
	vgpu_be_buffer_destroy(storage->shares[slot]);
	set_remove(&runtime.clients[slot]->shares, storage);
	storage->shares[slot] = NULL;
}

void storage_put(struct vgpu_mem_handle *storage)
{
	if (!storage || --storage->refs)
		return;
	ipc_withdraw(storage->export);
	for (unsigned int slot = 0; slot < MAX_CLIENTS; slot++)
		drop_share(storage, slot);
	vgpu_be_buffer_destroy(storage->buffer);
	client_put(storage->client);
	handle_remove(storage);
	free(storage);
}

struct vgpu_be_buffer *storage_buffer(struct vgpu_mem_handle *storage, struct client *client)
{
	struct vgpu_be_buffer *buffer = storage->buffer, *share = storage->shares[client->slot];
	int ret;

	if (client == storage->client)
		return buffer;
	if (share)
		return share;
	if (storage->wrapped)
		ret = vgpu_be_buffer_wrap(client->be, buffer->alias, buffer->size,
					  !storage->read_only, &share);
	else
		ret = vgpu_be_buffer_share(buffer, client->be, &share);
	if (ret && storage->wrapped)
		fail_pin(client, ret, buffer->size);
	else if (ret)
		fail_request(client, VGPU_BE_SHARE, ret, "share memory with another context");
	else if (set_add(&client->shares, storage))
		vgpu_be_buffer_destroy(share);
	else
		storage->shares[client->slot] = share;
	return storage->shares[client->slot];
}

void storages_close(struct client *client)
{
	while (client->shares.count)
		drop_share(set_at(&client->shares, client->shares.count - 1), client->slot);
	set_free(&client->shares);
}
