// SPDX-License-Identifier: MIT
/* Ranges of addresses, and in which clients each is bound. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "memory.h"

/* Those that are not just for one client and its peers. */
static struct block_list common;
/* Those of the program's own memory. */
static struct tree wrapped;

static int compare(const void *left, const void *right)
{
	const struct block *a = left, *b = right;

	return COMPARE((uintptr_t)a->address, (uintptr_t)b->address) ?: COMPARE(a->size, b->size);
}

static size_t backed_size(const struct block *block)
{
	return min_size(block->size, block->storage->buffer->size - block->offset);
}

static unsigned int access_of(const struct block *block, const struct client *client)
{
	const struct client *owner;

	if (!block->storage || !client->context)
		return vgpuMemAccessFlagsProtNone;
	if (block->storage->read_only)
		return vgpuMemAccessFlagsProtRead;
	if (block->shared)
		return block->access.of[client->device->index];
	owner = block->storage->client;
	if (block->kind != MEMORY_DEVICE || owner == client ||
	    (owner->context && (client->peers & client_bit(owner))))
		return vgpuMemAccessFlagsProtReadWrite;
	return vgpuMemAccessFlagsProtNone;
}

static void unbind(struct block *block, struct client *client)
{
	if (block->bound & client_bit(client))
		vgpu_be_unbind(client->be, (uintptr_t)block->address, backed_size(block));
	block->bound &= ~client_bit(client);
	block->writable &= ~client_bit(client);
}

static vgpuError_t update(struct block *block, struct client *client)
{
	unsigned int access = access_of(block, client);
	bool writable = access == vgpuMemAccessFlagsProtReadWrite;
	uint64_t bit = client_bit(client);
	struct vgpu_be_buffer *buffer;
	int ret;

	if (access && (block->bound & bit) && writable == !!(block->writable & bit))
		return vgpuSuccess;
	unbind(block, client);
	if (!access || client->error)
		return vgpuSuccess;

	buffer = storage_buffer(block->storage, client);
	if (!buffer)
		return last_error();
	ret = vgpu_be_bind(buffer, block->offset, backed_size(block), (uintptr_t)block->address,
			   writable);
	if (ret)
		return fail_request(client, VGPU_BE_BINDING, ret,
				    "give memory an address on the device");
	block->bound |= bit;
	if (writable)
		block->writable |= bit;
	return vgpuSuccess;
}

vgpuError_t block_update(struct block *block)
{
	vgpuError_t err = vgpuSuccess;

	for (int i = 0; i < MAX_CLIENTS && !err; i++)
		if (runtime.clients[i])
			err = update(block, runtime.clients[i]);
	return err;
}

vgpuError_t blocks_update_client(struct client *client, const struct client *owner)
{
	vgpuError_t err = vgpuSuccess;
	const struct block_list *list = owner ? &owner->blocks : &common;
	struct block *block;

	LIST_FOREACH(block, list, link)
		err = update(block, client) ?: err;
	return err;
}

void blocks_close(struct client *client)
{
	struct block *block;

	/* What outlives it may still be bound in its peers. */
	while ((block = LIST_FIRST(&client->blocks))) {
		LIST_REMOVE(block, link);
		LIST_INSERT_HEAD(&common, block, link);
	}
	blocks_update_client(client, NULL);
	for (int i = 0; i < MAX_CLIENTS; i++)
		if (client->peers & 1ull << i)
			blocks_update_client(client, runtime.clients[i]);
	storages_close(client);
}

struct block *block_create(enum memory_kind kind, struct device *device, size_t size, char *address)
{
	struct block *block = zalloc(sizeof(*block));

	if (!block)
		return NULL;
	block->address = address ? address : addresses_reserve(size, BLOCK_SIZE, NULL);
	if (!block->address) {
		free(block);
		return NULL;
	}
	block->refs = 1;
	block->kind = kind;
	block->device = device;
	block->size = size;
	block->borrowed = address != NULL;
	return block;
}

struct block *block_create_in_row(enum memory_kind kind, struct device *device, size_t size)
{
	struct span *span = addresses_reserve_in_row(size);
	struct block *block = block_create(kind, device, size, span ? span->address : NULL);

	if (block) {
		block->borrowed = false;
		block->in_row = span;
	} else if (span) {
		munmap(span->address, size);
		addresses_leave_row(span);
	}
	return block;
}

vgpuError_t block_attach(struct block *block, struct vgpu_mem_handle *storage)
{
	struct block_list *list = &common;
	vgpuError_t err;
	int ret = 0;

	if (!storage)
		return last_error();
	block->storage = storage;
	if (block->kind == MEMORY_DEVICE && !block->shared && storage->client->context)
		list = &storage->client->blocks;
	LIST_INSERT_HEAD(list, block, link);
	block->alias = (char *)storage->buffer->alias + block->offset;
	if (storage->wrapped) {
		ret = tree_add(&wrapped, block, compare) ? 0 : -ENOMEM;
	} else if (block->kind != MEMORY_DEVICE) {
		ret = vgpu_be_buffer_map(storage->buffer, block->size, block->address);
		/* One mapping halves the page faults. */
		block->alias = block->address;
	}
	err = ret ? fail_errno(ret, "map memory") : block_update(block);
	if (err)
		block_detach(block);
	return err;
}

void block_detach(struct block *block)
{
	struct vgpu_mem_handle *storage = block->storage;

	if (!storage)
		return;
	for (int i = 0; i < MAX_CLIENTS; i++)
		if (runtime.clients[i])
			unbind(block, runtime.clients[i]);
	if (storage->wrapped)
		tree_remove(&wrapped, block, compare);
	LIST_REMOVE(block, link);
	block->storage = NULL;
	block->alias = NULL;
	storage_put(storage);
}

struct block *block_get(struct block *block)
{
	block->refs++;
	return block;
}

void block_put(struct block *block)
{
	if (!block || --block->refs)
		return;
	block_detach(block);
	if (!block->borrowed)
		munmap(block->address, block->size);
	if (block->in_row)
		addresses_leave_row(block->in_row);
	free(block);
}

struct block *block_find_wrapped(const char *address, size_t size)
{
	return tree_find(&wrapped, &(struct block){ .address = (char *)address, .size = size },
			 compare);
}
