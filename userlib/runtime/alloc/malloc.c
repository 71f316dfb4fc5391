// SPDX-License-Identifier: MIT
/* The calls that allocate, register, describe and free memory. */
#include <unistd.h>

#include "../graph/graph.h"
#include "../memory/memory.h"
#include "../stream/tool.h"

#define PITCH_ALIGN 512
#define HOST_ALLOC_FLAGS (vgpuHostAllocPortable | vgpuHostAllocMapped | vgpuHostAllocWriteCombined)
#define HOST_REGISTER_FLAGS \
	(vgpuHostRegisterPortable | vgpuHostRegisterMapped | vgpuHostRegisterReadOnly)
#define NO_DEVICE (-2)

static vgpuError_t allocate(void **pointer, size_t size, enum client_heap heap, unsigned int flags)
{
	API_CALL;
	struct allocation *allocation;
	struct client *client;

	if (!pointer)
		return fail_null("pointer");
	*pointer = NULL;
	client = client_current();
	if (!client || capture_forbid_unsafe("allocating memory"))
		return last_error();
	if (!size)
		return vgpuSuccess;
	allocation = heap_alloc(client->heaps[heap], client, size, 0, ROLE_PLAIN);
	if (!allocation)
		return last_error();
	allocation->owner = client;
	allocation->flags = flags;
	*pointer = allocation->address;
	return vgpuSuccess;
}

vgpuError_t vgpuMalloc(void **pointer, size_t size)
{
	return allocate(pointer, size, HEAP_DEVICE, 0);
}

vgpuError_t vgpuMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
	size_t size;

	if (!pitch)
		return fail_null("pitch");
	*pitch = round_up(width, PITCH_ALIGN);
	if (*pitch < width || __builtin_mul_overflow(*pitch, height, &size))
		size = SIZE_MAX;
	return vgpuMalloc(pointer, size);
}

vgpuError_t vgpuMallocManaged(void **pointer, size_t size, unsigned int flags)
{
	if (flags != vgpuMemAttachGlobal && flags != vgpuMemAttachHost)
		return fail_flags(flags);
	return allocate(pointer, size, HEAP_MANAGED, 0);
}

vgpuError_t vgpuHostAlloc(void **pointer, size_t size, unsigned int flags)
{
	if (flags & ~HOST_ALLOC_FLAGS)
		return fail_flags(flags);
	return allocate(pointer, size, HEAP_HOST, flags);
}

vgpuError_t vgpuMallocHost(void **pointer, size_t size)
{
	return vgpuHostAlloc(pointer, size, vgpuHostAllocDefault);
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
	struct client *client = client_current();
	struct allocation *allocation;

	if (!client)
		return last_error();
	if (!pointer)
		return vgpuSuccess;
	allocation = allocation_to_free(pointer, host);
	if (!allocation)
		return last_error();
	return allocation_free(allocation) ?: client_check(client);
}

vgpuError_t vgpuFree(void *pointer)
{
	return release(pointer, false);
}

vgpuError_t vgpuFreeHost(void *pointer)
{
	return release(pointer, true);
}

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
	allocation->owner = client;
	allocation->flags = flags;
	return vgpuSuccess;
}

vgpuError_t vgpuHostUnregister(void *pointer)
{
	API_CALL;
	struct allocation *allocation;

	if (!client_current())
		return last_error();
	allocation = allocation_lookup(pointer, ROLE_BIT(ROLE_REGISTERED));
	if (!allocation)
		return fail(vgpuErrorHostMemoryNotRegistered, "no registered range starts at %p",
			    pointer);
	return allocation_free(allocation);
}

static const struct allocation *find_host(const void *host, const void *result)
{
	const struct allocation *allocation = allocation_find(host);

	if (!client_current() || (!result && fail_null("the result")))
		return NULL;
	if (allocation && allocation->block->kind != MEMORY_DEVICE)
		return allocation;
	vgpuSetLastError(vgpuErrorInvalidValue, "%p is neither pinned nor registered", host);
	return NULL;
}

vgpuError_t vgpuHostGetDevicePointer(void **device, void *host, unsigned int flags)
{
	API_CALL;

	if (flags)
		return fail_flags(flags);
	if (!find_host(host, device))
		return last_error();
	*device = host;
	return vgpuSuccess;
}

vgpuError_t vgpuHostGetFlags(unsigned int *flags, void *host)
{
	API_CALL;
	const struct allocation *allocation = find_host(host, flags);

	if (!allocation)
		return last_error();
	/* All pinned memory is mapped. */
	*flags = allocation->flags | vgpuHostAllocMapped;
	return vgpuSuccess;
}

vgpuError_t vgpuPointerGetAttributes(vgpuPointerAttributes *attributes, const void *pointer)
{
	static const enum vgpuMemoryType types[] = {
		[MEMORY_DEVICE] = vgpuMemoryTypeDevice,
		[MEMORY_HOST] = vgpuMemoryTypeHost,
		[MEMORY_MANAGED] = vgpuMemoryTypeManaged,
	};
	API_CALL;
	const struct allocation *allocation = allocation_find(pointer);
	const struct block *block;

	if (runtime_init())
		return last_error();
	if (!attributes)
		return fail_null("attributes");
	if (!allocation) {
		*attributes = (vgpuPointerAttributes){ .device = NO_DEVICE,
						       .hostPointer = (void *)pointer };
		return vgpuSuccess;
	}
	block = allocation->block;
	*attributes = (vgpuPointerAttributes){
		.type = types[block->kind],
		.device = block->device->index,
		.devicePointer = (void *)pointer,
		.hostPointer = block->kind == MEMORY_DEVICE ? NULL : (void *)pointer,
		.base = allocation->address,
		.size = allocation->size,
		.id = allocation->id,
		.context = allocation->owner ? allocation->owner->context : NULL,
		.pool = block->heap ? block->heap->pool : NULL,
	};
	return vgpuSuccess;
}

vgpuError_t vgpuMemGetInfo(size_t *available, size_t *total)
{
	API_CALL;
	const struct client *client = client_current();

	if (!client)
		return last_error();
	if (available)
		*available = vgpu_be_memory_free(client->be);
	if (total)
		*total = client->device->be->memory_size;
	return vgpuSuccess;
}
