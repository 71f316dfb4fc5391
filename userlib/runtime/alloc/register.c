// SPDX-License-Identifier: MIT
/* Pins the program's own memory, so that devices can reach it. */
#include <unistd.h>

#include "../context/context.h"
#include "../stream/capture.h"
#include "alloc.h"

#define HOST_REGISTER_FLAGS \
	(vgpuHostRegisterPortable | vgpuHostRegisterMapped | vgpuHostRegisterReadOnly)

/* Returns a reference to the block of these pages, which a neighbour may already have pinned. */
static struct block *pin(struct client *client, char *address, size_t size, bool read_only)
{
	struct block *block = block_find_wrapped(address, size);

	if (block && block->storage->read_only && !read_only) {
		vgpuSetLastError(vgpuErrorHostMemoryAlreadyRegistered,
				 "the page at %p is already registered as read-only", address);
		return NULL;
	}
	if (block)
		return block_get(block);
	block = block_create(MEMORY_HOST, client->device, size, address);
	if (block && block_attach(block, storage_wrap(client, address, size, read_only))) {
		block_put(block);
		return NULL;
	}
	return block;
}

/* Pins a range as up to three blocks: a partial first page, whole pages, a partial last page. */
static vgpuError_t pin_range(struct client *client, char *start, char *end, bool read_only,
			     struct block *parts[3])
{
	size_t page = getpagesize(), count = 0;

	for (char *at = start - (uintptr_t)start % page; at < end; count++) {
		size_t size = at < start ? page : max_size((end - at) / page * page, page);

		parts[count] = pin(client, at, size, read_only);
		if (!parts[count])
			return last_error();
		at += size;
	}
	return vgpuSuccess;
}

vgpuError_t vgpuHostRegister(void *pointer, size_t size, unsigned int flags)
{
	API_CALL;
	struct client *client = client_current();
	struct allocation *allocation = NULL;
	struct block *parts[3] = {};
	char *start = pointer;

	if (!client)
		return last_error();
	if (flags & ~HOST_REGISTER_FLAGS)
		return fail_flags(flags);
	if (!pointer || !size || size > INTPTR_MAX || (uintptr_t)pointer > INTPTR_MAX - size)
		return fail(vgpuErrorInvalidValue, "cannot register %zu bytes at %p", size,
			    pointer);
	if (allocation_overlapping(pointer, size))
		return fail(vgpuErrorHostMemoryAlreadyRegistered,
			    "libvgpu already has memory in the %zu bytes at %p", size, pointer);

	if (!pin_range(client, start, start + size, flags & vgpuHostRegisterReadOnly, parts))
		allocation = allocation_create(parts[0], start, size, ROLE_REGISTERED);
	block_put(parts[0]);
	if (!allocation) {
		block_put(parts[1]);
		block_put(parts[2]);
		return last_error();
	}
	allocation->edges[0] = parts[1];
	allocation->edges[1] = parts[2];
	allocation_give(allocation, client);
	allocation->flags = flags;
	return vgpuSuccess;
}

vgpuError_t vgpuHostUnregister(void *pointer)
{
	API_CALL;
	struct allocation *allocation;

	if (runtime_init() || (self.context && !client_current()))
		return last_error();
	allocation = allocation_lookup(pointer, ROLE_BIT(ROLE_REGISTERED));
	if (!allocation)
		return fail(vgpuErrorHostMemoryNotRegistered, "no registered range starts at %p",
			    pointer);
	return capture_forbid_unsafe("unregistering memory") ?: allocation_free(allocation);
}
