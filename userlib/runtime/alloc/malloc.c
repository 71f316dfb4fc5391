// SPDX-License-Identifier: MIT
/* The calls that allocate and describe memory. */
#include "../context/context.h"
#include "../memory/memory.h"
#include "../stream/capture.h"

#define PITCH_ALIGN 512
#define HOST_ALLOC_FLAGS (vgpuHostAllocPortable | vgpuHostAllocMapped | vgpuHostAllocWriteCombined)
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
	if (!client || (size && capture_forbid_unsafe("allocating memory")))
		return last_error();
	if (!size)
		return vgpuSuccess;
	allocation = heap_alloc(client->heaps[heap], client, size, 0, ROLE_PLAIN);
	if (!allocation)
		return last_error();
	allocation_give(allocation, client);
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

static uint64_t pointer_flags(const struct allocation *allocation)
{
	const struct block *block = allocation->block;

	if (allocation->role == ROLE_REGISTERED)
		return vgpuPointerRegistered;
	if (allocation->role == ROLE_MAPPED)
		return vgpuPointerMapping;
	if (allocation->role == ROLE_PLAIN && block->kind == MEMORY_DEVICE && !block->shared)
		return vgpuPointerExportable;
	return 0;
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
		.flags = pointer_flags(allocation),
		.context = allocation->owner ? allocation->owner->context : NULL,
		.pool = block->heap ? block->heap->pool : NULL,
	};
	return vgpuSuccess;
}

vgpuError_t vgpuMemGetInfo(size_t *available, size_t *total)
{
	API_CALL;
	struct client *client = client_current();

	if (!client)
		return last_error();
	/* An allocation can have what idle streams hold. One stays, so that asking costs nothing. */
	if (client->release_queues)
		client->release_queues(client, 1);
	if (available)
		*available = vgpu_be_memory_free(client->be);
	if (total)
		*total = client->device->be->memory_size;
	return vgpuSuccess;
}
