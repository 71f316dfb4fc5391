// SPDX-License-Identifier: MIT
/* Stream-ordered allocation. A pool is a heap of a device, and outlives contexts. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../os/files.h"
#include "../context/context.h"
#include "../device/device.h"
#include "../graph/graph.h"
#include "../stream/capture.h"
#include "../stream/tool.h"
#include "alloc.h"

#define NR_POLICIES (vgpuMemPoolReuseAllowInternalDependencies + 1)
/* How many other streams an allocation asks for their frees, unless it has to grow the pool. */
#define COLLECTED_STREAMS 2

struct vgpu_mem_pool {
	struct device *device;
	struct heap *heap;
	/* Only kept: memory is reused in its own stream, or once its free is known to have run. */
	int policies[NR_POLICIES];
	/* Names the pool between processes; 0 if it cannot be exported. */
	uint64_t identity;
	bool imported;
	/* The allocations that were imported from it. */
	struct set imports;
};

static struct vgpu_mem_pool *pool_create(struct device *device)
{
	struct vgpu_mem_pool *pool = device ? handle_new(HANDLE_POOL, sizeof(*pool)) : NULL;

	if (!pool)
		return NULL;
	pool->heap = heap_create(MEMORY_DEVICE);
	if (!pool->heap) {
		handle_remove(pool);
		free(pool);
		return NULL;
	}
	pool->device = device;
	pool->heap->pool = pool;
	runtime.devices_used = true;
	pool->heap->access.of[device->index] = vgpuMemAccessFlagsProtReadWrite;
	for (int i = 0; i < NR_POLICIES; i++)
		pool->policies[i] = 1;
	return pool;
}

static struct vgpu_mem_pool *default_pool(struct device *device)
{
	if (device && !device->default_pool)
		device->default_pool = pool_create(device);
	return device ? device->default_pool : NULL;
}

static struct vgpu_mem_pool *current_pool(struct device *device)
{
	return device && device->current_pool ? device->current_pool : default_pool(device);
}

/* What the stream has freed is its to use again at once, as its work runs in order. */
static struct span *find_hole(struct heap *heap, struct vgpu_stream *stream, size_t capacity)
{
	struct span *hole = span_find(&heap->holes, stream->id, capacity);

	if (hole)
		return hole;
	streams_collect(stream->client, COLLECTED_STREAMS);
	hole = span_find(&heap->holes, ANY_HOLDER, capacity);
	if (hole)
		return hole;
	streams_collect(stream->client, SIZE_MAX);
	return span_find(&heap->holes, ANY_HOLDER, capacity);
}

/* A stream whose buffers keep growing would otherwise leave a block behind for each. */
static struct span *grow(struct vgpu_mem_pool *pool, struct vgpu_stream *stream, size_t capacity)
{
	struct client *client = stream->client;
	struct span *hole = NULL;

	if (client->device != pool->device)
		client = client_on(pool->device);
	if (!client)
		return NULL;
	if (span_find(&pool->heap->holes, stream->id, capacity / 2))
		hole = heap_grow(pool->heap, client, 2 * capacity, ROLE_PLAIN);
	return hole ?: heap_grow(pool->heap, client, capacity, ROLE_PLAIN);
}

static struct point first_free_in(struct vgpu_stream *stream, const struct heap *heap)
{
	const struct allocation *allocation;

	TAILQ_FOREACH(allocation, &stream->retiring, retiring)
		if (allocation->span && allocation->block->heap == heap)
			return (struct point){ stream, allocation->retire_at };
	return (struct point){};
}

/* Returns whether the pool and the stream's client have outlived the wait. Sleeps. */
static bool wait_for(struct point freed, struct vgpu_mem_pool *pool, struct vgpu_stream *stream)
{
	return !point_wait(freed) && !client_check(stream->client) &&
	       !handle_check(pool, HANDLE_POOL);
}

/* A GPU would use memory whose free is queued. Returns whether it has waited for some. Sleeps. */
static bool await_free(struct vgpu_mem_pool *pool, struct vgpu_stream *stream, size_t capacity)
{
	uint64_t limit = pool->heap->max_size ?: pool->device->be->memory_size;
	struct point freed = first_free_in(stream, pool->heap);
	struct vgpu_stream *other = streams_first(stream->client, STREAMS_ACTIVE);

	if (capacity > limit || pool->heap->used > limit - capacity)
		return false;
	for (; other && !freed.stream; other = TAILQ_NEXT(other, places[STREAMS_ACTIVE]))
		freed = first_free_in(other, pool->heap);
	return freed.stream && !self.serving && wait_for(freed, pool, stream);
}

/*
 * Under the checker a queued free is not reused, so a stream that runs ahead could fill the device
 * and leave its own kernels no room. Near that, this gives a free to wait for; otherwise none.
 */
static struct point overdue_free(struct vgpu_mem_pool *pool, struct vgpu_stream *stream,
				 size_t capacity)
{
	uint64_t most = pool->device->be->memory_size / 4 * 3;

	if (!TOOL_HAS(release) || self.serving || pool->heap->reserved + capacity <= most)
		return (struct point){};
	return first_free_in(stream, pool->heap);
}

/* Sleeps. */
static struct allocation *pool_alloc(struct vgpu_mem_pool *pool, struct vgpu_stream *stream,
				     size_t size)
{
	size_t capacity = heap_capacity(pool->heap, size);
	vgpuError_t earlier = self.error;
	struct span *hole;

	while (!(hole = find_hole(pool->heap, stream, capacity))) {
		struct point overdue = overdue_free(pool, stream, capacity);

		if (overdue.stream) {
			if (!wait_for(overdue, pool, stream))
				return NULL;
			continue;
		}
		hole = grow(pool, stream, capacity);
		if (hole)
			break;
		if (!await_free(pool, stream, capacity))
			return NULL;
	}
	self.error = earlier;
	return heap_cut(hole, size, ALLOCATION_ALIGN, ROLE_PLAIN);
}

static vgpuError_t capture_alloc(void **pointer, size_t size, const struct vgpu_mem_pool *pool,
				 struct vgpu_stream *stream)
{
	vgpuGraphNodeParams params = { .type = vgpuGraphNodeTypeMemAlloc,
				       .alloc = { .size = size, .device = pool->device->index } };
	vgpuError_t err;

	for (int i = 0; i < runtime.nr_devices; i++)
		if (pool->heap->access.of[i])
			params.alloc.peers |= 1u << i;
	err = capture_add(stream, &params);
	*pointer = params.alloc.pointer;
	return err;
}

static vgpuError_t alloc_async(void **pointer, size_t size, struct vgpu_mem_pool *pool,
			       struct vgpu_stream *stream)
{
	const struct allocation *allocation;

	if (!pool)
		return last_error();
	if (!pointer)
		return fail_null("pointer");
	*pointer = NULL;
	if (pool->imported)
		return fail(vgpuErrorInvalidValue, "only its exporter can allocate from a pool");
	if (!size)
		return vgpuSuccess;
	if (stream->capture)
		return capture_alloc(pointer, size, pool, stream);
	allocation = pool_alloc(pool, stream, size);
	if (!allocation)
		return last_error();
	*pointer = allocation->address;
	return vgpuSuccess;
}

vgpuError_t vgpuMallocAsync(void **pointer, size_t size, vgpuStream_t handle)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream)
		return last_error();
	return alloc_async(pointer, size, current_pool(stream->client->device), stream);
}

vgpuError_t vgpuMallocFromPoolAsync(void **pointer, size_t size, vgpuMemPool_t pool,
				    vgpuStream_t handle)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream || handle_check(pool, HANDLE_POOL))
		return last_error();
	return alloc_async(pointer, size, pool, stream);
}

vgpuError_t vgpuFreeAsync(void *pointer, vgpuStream_t handle)
{
	API_CALL;
	vgpuGraphNodeParams params = { .type = vgpuGraphNodeTypeMemFree, .pointer = pointer };
	struct vgpu_stream *stream = stream_lookup(handle);
	struct allocation *allocation;

	if (!stream)
		return last_error();
	if (!pointer)
		return vgpuSuccess;
	if (stream->capture)
		return capture_add(stream, &params);
	if (stream_begin(stream))
		return last_error();
	allocation = allocation_to_free(pointer, false);
	if (!allocation)
		return last_error();
	if (allocation->role == ROLE_GRAPH)
		return graph_memory_free(allocation->graph_memory, stream);
	tool_retire(stream, allocation);
	if (allocation->span && allocation->block->heap->pool && !TOOL_HAS(release))
		heap_lend(allocation, stream->id);
	stream_retire(stream, allocation);
	stream_collect(stream);
	return vgpuSuccess;
}

vgpuError_t vgpuMemPoolCreate(vgpuMemPool_t *result, const vgpuMemPoolProps *props)
{
	API_CALL;
	struct vgpu_mem_pool *pool;
	uint64_t identity = 0;

	if (!result || !props)
		return fail_null("pool or props");
	if (props->handleTypes & ~vgpuMemHandleTypePosixFileDescriptor)
		return fail(vgpuErrorNotSupported, "a pool is shared only as a file descriptor");
	if (check_reserved(props->reserved, sizeof(props->reserved)) ||
	    (props->handleTypes && ipc_random(&identity, sizeof(identity))))
		return last_error();
	pool = pool_create(device_lookup(props->device));
	if (!pool)
		return last_error();
	pool->identity = props->handleTypes ? identity | 1 : 0;
	pool->heap->max_size = round_up(props->maxSize, BLOCK_SIZE);
	*result = pool;
	return vgpuSuccess;
}

vgpuError_t vgpuMemPoolDestroy(vgpuMemPool_t pool)
{
	API_CALL;
	vgpuError_t err = handle_check(pool, HANDLE_POOL);

	if (err)
		return err;
	if (pool == pool->device->default_pool)
		return fail(vgpuErrorInvalidValue, "a default pool cannot be destroyed");
	if (pool == pool->device->current_pool)
		pool->device->current_pool = NULL;
	heap_destroy(pool->heap);
	for (size_t i = 0; i < pool->imports.count; i++)
		((struct allocation *)set_at(&pool->imports, i))->on_release = NULL;
	set_free(&pool->imports);
	handle_remove(pool);
	free(pool);
	return vgpuSuccess;
}

static vgpuError_t give_pool(vgpuMemPool_t *result, struct vgpu_mem_pool *pool)
{
	if (!pool)
		return last_error();
	if (!result)
		return fail_null("pool");
	*result = pool;
	return vgpuSuccess;
}

vgpuError_t vgpuDeviceGetDefaultMemPool(vgpuMemPool_t *pool, int device)
{
	API_CALL;

	return give_pool(pool, default_pool(device_lookup(device)));
}

vgpuError_t vgpuDeviceGetMemPool(vgpuMemPool_t *pool, int device)
{
	API_CALL;

	return give_pool(pool, current_pool(device_lookup(device)));
}

vgpuError_t vgpuDeviceSetMemPool(int index, vgpuMemPool_t pool)
{
	API_CALL;
	struct device *device = device_lookup(index);

	if (!device || handle_check(pool, HANDLE_POOL))
		return last_error();
	if (pool->device != device || pool->imported)
		return fail(vgpuErrorInvalidValue, "the pool does not allocate on device %d",
			    index);
	device->current_pool = pool;
	return vgpuSuccess;
}

vgpuError_t vgpuMemPoolTrimTo(vgpuMemPool_t pool, size_t keep)
{
	API_CALL;
	vgpuError_t err = handle_check(pool, HANDLE_POOL);

	if (!err)
		heap_trim(pool->heap, keep);
	return err;
}

static vgpuError_t check_attribute(const struct vgpu_mem_pool *pool, int attribute,
				   const void *value)
{
	if (attribute < 1 || attribute > vgpuMemPoolAttrUsedMemHigh)
		return fail(vgpuErrorInvalidValue, "there is no pool attribute %d", attribute);
	return value ? handle_check(pool, HANDLE_POOL) : fail_null("value");
}

vgpuError_t vgpuMemPoolGetAttribute(vgpuMemPool_t pool, int attribute, void *value)
{
	API_CALL;
	vgpuError_t err = check_attribute(pool, attribute, value);

	if (err)
		return err;
	if (attribute < NR_POLICIES) {
		*(int *)value = pool->policies[attribute];
	} else {
		const struct heap *heap = pool->heap;
		uint64_t sizes[] = { heap->release_threshold, heap->reserved, heap->reserved_high,
				     heap->used, heap->used_high };

		*(uint64_t *)value = sizes[attribute - vgpuMemPoolAttrReleaseThreshold];
	}
	return vgpuSuccess;
}

vgpuError_t vgpuMemPoolGetHandleTypes(vgpuMemPool_t pool, unsigned int *types)
{
	API_CALL;

	if (handle_check(pool, HANDLE_POOL))
		return last_error();
	if (!types)
		return fail_null("types");
	*types = pool->identity ? vgpuMemHandleTypePosixFileDescriptor : 0;
	return vgpuSuccess;
}

vgpuError_t vgpuMemPoolSetAttribute(vgpuMemPool_t pool, int attribute, const void *value)
{
	API_CALL;
	vgpuError_t err = check_attribute(pool, attribute, value);

	if (err)
		return err;
	if (attribute < NR_POLICIES)
		pool->policies[attribute] = *(const int *)value;
	else if (attribute == vgpuMemPoolAttrReleaseThreshold)
		pool->heap->release_threshold = *(const uint64_t *)value;
	else if (attribute == vgpuMemPoolAttrReservedMemHigh && !*(const uint64_t *)value)
		pool->heap->reserved_high = pool->heap->reserved;
	else if (attribute == vgpuMemPoolAttrUsedMemHigh && !*(const uint64_t *)value)
		pool->heap->used_high = pool->heap->used;
	else
		return fail(vgpuErrorInvalidValue, "a size cannot be set, but a high mark to 0");
	heap_trim_later(pool->heap);
	return vgpuSuccess;
}

static vgpuError_t apply_access(const struct vgpu_mem_pool *pool, struct block *block)
{
	block->access = pool->heap->access;
	return block_update(block);
}

vgpuError_t vgpuMemPoolSetAccess(vgpuMemPool_t pool, int index, unsigned int access)
{
	API_CALL;
	const struct device *device = device_lookup(index);
	vgpuError_t err = vgpuSuccess;
	struct block *block;

	if (!device || handle_check(pool, HANDLE_POOL) || check_access_flags(access))
		return last_error();
	if (device == pool->device && access != vgpuMemAccessFlagsProtReadWrite)
		return fail(vgpuErrorInvalidDevice, "a pool's own device keeps its access");
	pool->heap->access.of[index] = access;
	LIST_FOREACH(block, &pool->heap->blocks, heap_link)
		err = apply_access(pool, block) ?: err;
	for (size_t i = 0; i < pool->imports.count; i++) {
		const struct allocation *import = set_at(&pool->imports, i);

		err = apply_access(pool, import->block) ?: err;
	}
	return err;
}

vgpuError_t vgpuMemPoolGetAccess(unsigned int *access, vgpuMemPool_t pool, int device)
{
	API_CALL;

	if (!device_lookup(device) || handle_check(pool, HANDLE_POOL))
		return last_error();
	if (!access)
		return fail_null("access");
	*access = pool->heap->access.of[device];
	return vgpuSuccess;
}

/* The descriptor is a file that holds only the pool's identity; each pointer brings its memory. */
vgpuError_t vgpuMemPoolExportToShareableHandle(int *result, vgpuMemPool_t pool)
{
	API_CALL;
	vgpuError_t err = handle_check(pool, HANDLE_POOL);
	int fd;

	if (err)
		return err;
	if (!result)
		return fail_null("fd");
	if (!pool->identity || pool->imported)
		return fail(vgpuErrorInvalidValue, "the pool was not created to be exported");
	if (!file_size_is_allowed(sizeof(pool->identity)))
		return fail_errno(-EFBIG, "export the pool");
	fd = fd_lift(memfd_create("vgpu-pool", MFD_CLOEXEC));
	if (fd < 0)
		return fail_errno(-errno, "export the pool");
	if (write(fd, &pool->identity, sizeof(pool->identity)) != sizeof(pool->identity)) {
		close(fd);
		return fail_errno(-ENOMEM, "export the pool");
	}
	*result = fd;
	return vgpuSuccess;
}

vgpuError_t vgpuMemPoolImportFromShareableHandle(vgpuMemPool_t *result, int fd)
{
	API_CALL;
	const struct client *client = client_current();
	struct vgpu_mem_pool *pool;
	uint64_t contents[2];

	if (!client)
		return last_error();
	if (!result)
		return fail_null("pool");
	if (pread(fd, contents, sizeof(contents), 0) != sizeof(pool->identity))
		return fail(vgpuErrorInvalidValue, "descriptor %d is not that of a pool", fd);
	pool = pool_create(client->device);
	if (!pool)
		return last_error();
	pool->identity = contents[0];
	pool->imported = true;
	*result = pool;
	return vgpuSuccess;
}

vgpuError_t vgpuMemPoolExportPointer(vgpuIpcHandle *handle, void *pointer)
{
	API_CALL;
	const struct allocation *allocation = allocation_lookup(pointer, ROLE_BIT(ROLE_PLAIN));
	const struct vgpu_mem_pool *pool;

	if (!allocation)
		return last_error();
	pool = allocation->block->heap->pool;
	if (!pool || !pool->identity)
		return fail(vgpuErrorInvalidValue, "%p is not of a pool that can be exported",
			    pointer);
	return allocation_export(handle, allocation,
				 (struct ipc_object){ IPC_POOL_MEMORY, .pool = pool->identity });
}

static void forget_import(const struct allocation *allocation, void *pool)
{
	set_remove(&((struct vgpu_mem_pool *)pool)->imports, allocation);
}

static vgpuError_t note_import(struct vgpu_mem_pool *pool, const struct ipc_object *object,
			       struct allocation *allocation)
{
	vgpuError_t err = handle_check(pool, HANDLE_POOL);

	if (err)
		return err;
	if (!pool->imported || object->pool != pool->identity)
		return fail(vgpuErrorInvalidValue, "the pointer is not of this imported pool");
	allocation->on_release = forget_import;
	allocation->release_data = pool;
	return set_add(&pool->imports, allocation);
}

vgpuError_t vgpuMemPoolImportPointer(void **pointer, vgpuMemPool_t pool,
				     const vgpuIpcHandle *handle)
{
	API_CALL;
	struct ipc_object object = { .kind = IPC_POOL_MEMORY };
	struct allocation *allocation;
	struct access_list access;

	if (handle_check(pool, HANDLE_POOL))
		return last_error();
	if (!pointer || !handle)
		return fail_null("pointer or handle");
	access = pool->heap->access;
	allocation = allocation_import(handle, &object, &access);
	if (!allocation || note_import(pool, &object, allocation)) {
		allocation_release(allocation);
		return last_error();
	}
	*pointer = allocation->address;
	return vgpuSuccess;
}
