// SPDX-License-Identifier: MIT
/* Allocations in other processes. As on a real GPU, the importer gets the whole block. */
#include <unistd.h>

#include "../context/context.h"
#include "../memory/tool.h"
#include "alloc.h"

static int open_buffer(void *buffer)
{
	return vgpu_be_buffer_export(buffer);
}

vgpuError_t allocation_export(vgpuIpcHandle *handle, const struct allocation *allocation,
			      struct ipc_object object)
{
	struct vgpu_mem_handle *storage = allocation->block->storage;

	if (!handle)
		return fail_null("handle");
	if (!storage->export)
		storage->export = ipc_offer(open_buffer, storage->buffer);
	if (!storage->export)
		return last_error();
	tool_export(allocation);
	object.offset = allocation->address - allocation->block->address;
	object.size = allocation->size;
	ipc_make_handle(handle, storage->export, object);
	return vgpuSuccess;
}

static struct vgpu_mem_handle *fetch_storage(const vgpuIpcHandle *handle, struct ipc_object *object)
{
	int fd = ipc_fetch(handle, object);
	struct vgpu_mem_handle *storage;
	struct client *client;
	uint64_t size;

	if (fd < 0)
		return NULL;
	client = client_current();
	storage = client ? storage_import(client, fd) : NULL;
	close(fd);
	if (!storage)
		return NULL;
	size = storage->buffer->size;
	if (object->size && object->offset < size && object->size <= size - object->offset)
		return storage;
	storage_put(storage);
	vgpuSetLastError(vgpuErrorInvalidValue, "the handle is damaged");
	return NULL;
}

struct allocation *allocation_import(const vgpuIpcHandle *handle, struct ipc_object *object,
				     const struct access_list *access)
{
	struct vgpu_mem_handle *storage = fetch_storage(handle, object);
	struct allocation *allocation = NULL;
	struct block *block;

	if (!storage)
		return NULL;
	block = block_create(MEMORY_DEVICE, storage->client->device, storage->buffer->size, NULL);
	if (!block) {
		storage_put(storage);
		return NULL;
	}
	block->shared = access != NULL;
	if (access)
		block->access = *access;
	if (!block_attach(block, storage))
		allocation = allocation_create(block, block->address + object->offset, object->size,
					       access ? ROLE_POOL_IMPORTED : ROLE_IMPORTED);
	if (allocation)
		allocation_give(allocation, storage->client);
	block_put(block);
	return allocation;
}

vgpuError_t vgpuIpcGetMemHandle(vgpuIpcHandle *handle, void *pointer)
{
	API_CALL;
	const struct allocation *allocation = allocation_lookup(pointer, ROLE_BIT(ROLE_PLAIN));

	if (!allocation)
		return last_error();
	if (allocation->block->kind != MEMORY_DEVICE || allocation->block->shared)
		return fail(vgpuErrorInvalidValue, "%p is not from vgpuMalloc()", pointer);
	return allocation_export(handle, allocation, (struct ipc_object){ .kind = IPC_MEMORY });
}

vgpuError_t vgpuIpcOpenMemHandle(void **pointer, vgpuIpcHandle handle, unsigned int flags)
{
	API_CALL;
	struct ipc_object object = { .kind = IPC_MEMORY };
	const struct allocation *allocation;

	if (!pointer)
		return fail_null("pointer");
	if (flags & ~vgpuIpcMemLazyEnablePeerAccess)
		return fail_flags(flags);
	allocation = allocation_import(&handle, &object, NULL);
	if (!allocation)
		return last_error();
	*pointer = allocation->address;
	return vgpuSuccess;
}

vgpuError_t vgpuIpcCloseMemHandle(void *pointer)
{
	API_CALL;
	struct allocation *allocation = allocation_lookup(pointer, ROLE_BIT(ROLE_IMPORTED));

	return allocation ? allocation_free(allocation) : last_error();
}
