// SPDX-License-Identifier: MIT
/* Virtual memory management: the program reserves addresses and maps storage there itself. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "../context/context.h"
#include "../device/device.h"
#include "alloc.h"

struct reservation {
	char *address;
	size_t size;
	/* The same layout for the host, so that one copy can span several mappings. */
	char *alias;
};

static struct tree reservations;

static int compare(const void *left, const void *right)
{
	const struct reservation *a = left, *b = right;

	return compare_ranges(a->address, a->size, b->address, b->size);
}

vgpuError_t check_access_flags(unsigned int access)
{
	if (access == vgpuMemAccessFlagsProtNone || access == vgpuMemAccessFlagsProtRead ||
	    access == vgpuMemAccessFlagsProtReadWrite)
		return vgpuSuccess;
	return fail_flags(access);
}

static vgpuError_t check_granular(const void *address, size_t size)
{
	if (!size || (size | (uintptr_t)address) % VGPU_MEM_GRANULARITY)
		return fail(vgpuErrorInvalidValue, "the size and address must be multiples of %zu",
			    VGPU_MEM_GRANULARITY);
	return runtime_init();
}

static struct reservation *reservation_lookup(const char *address, size_t size)
{
	struct reservation *reservation;

	if (check_granular(address, size))
		return NULL;
	reservation = tree_find(&reservations,
				&(struct reservation){ .address = (char *)address, .size = 1 },
				compare);
	if (reservation && size <= reservation->size - (address - reservation->address))
		return reservation;
	vgpuSetLastError(vgpuErrorInvalidValue, "the %zu bytes at %p are not in one reservation",
			 size, address);
	return NULL;
}

static void reservation_free(struct reservation *reservation)
{
	if (reservation->address)
		munmap(reservation->address, reservation->size);
	if (reservation->alias)
		munmap(reservation->alias, reservation->size);
	free(reservation);
}

vgpuError_t vgpuMemAddressReserve(void **pointer, size_t size, size_t alignment, void *hint)
{
	API_CALL;
	struct reservation *reservation;

	if (!pointer)
		return fail_null("pointer");
	if (alignment && !is_power_of_two(alignment))
		return fail(vgpuErrorInvalidValue, "the alignment is not a power of two");
	reservation = check_granular(hint, size) ? NULL : zalloc(sizeof(*reservation));
	if (!reservation)
		return last_error();
	reservation->size = size;
	reservation->address = addresses_reserve(size, max_size(alignment, VGPU_MEM_GRANULARITY),
						 hint);
	reservation->alias = addresses_reserve(size, 0, NULL);
	if (!reservation->address || !reservation->alias ||
	    !tree_add(&reservations, reservation, compare)) {
		reservation_free(reservation);
		return fail_errno(-ENOMEM, "reserve addresses");
	}
	*pointer = reservation->address;
	return vgpuSuccess;
}

vgpuError_t vgpuMemAddressFree(void *pointer, size_t size)
{
	API_CALL;
	struct reservation *reservation = reservation_lookup(pointer, size);

	if (!reservation)
		return last_error();
	if (size != reservation->size)
		return fail(vgpuErrorInvalidValue, "the reservation has %zu bytes, not %zu",
			    reservation->size, size);
	if (allocation_overlapping(pointer, size))
		return fail(vgpuErrorInvalidValue, "memory is still mapped in the reservation");
	tree_remove(&reservations, reservation, compare);
	reservation_free(reservation);
	return vgpuSuccess;
}

/* Gives the program the caller's reference. */
static vgpuError_t give_handle(vgpuMemHandle_t *handle, struct vgpu_mem_handle *storage)
{
	if (!storage)
		return last_error();
	if (!handle) {
		storage_put(storage);
		return fail_null("handle");
	}
	storage->retains++;
	*handle = storage;
	return vgpuSuccess;
}

static vgpuError_t check_handle(const struct vgpu_mem_handle *storage)
{
	vgpuError_t err = handle_check(storage, HANDLE_MEMORY);

	if (!err && !storage->retains)
		return fail(vgpuErrorInvalidValue, "the memory handle has been released");
	return err;
}

vgpuError_t vgpuMemCreateWithFlags(vgpuMemHandle_t *handle, size_t size, int index,
				   unsigned int flags)
{
	API_CALL;
	struct device *device = check_granular(NULL, size) ? NULL : device_lookup(index);
	struct client *client = device ? client_on(device) : NULL;

	if (flags & ~vgpuMemCreatePrivate)
		return fail_flags(flags);
	if (!client || give_handle(handle, storage_create(client, size)))
		return last_error();
	(*handle)->flags = flags;
	return vgpuSuccess;
}

vgpuError_t vgpuMemCreate(vgpuMemHandle_t *handle, size_t size, int index)
{
	return vgpuMemCreateWithFlags(handle, size, index, 0);
}

vgpuError_t vgpuMemGetHandleFlags(vgpuMemHandle_t handle, unsigned int *flags)
{
	API_CALL;

	if (check_handle(handle))
		return last_error();
	if (!flags)
		return fail_null("flags");
	*flags = handle->flags;
	return vgpuSuccess;
}

vgpuError_t vgpuMemRelease(vgpuMemHandle_t handle)
{
	API_CALL;
	vgpuError_t err = check_handle(handle);

	if (err)
		return err;
	handle->retains--;
	storage_put(handle);
	return vgpuSuccess;
}

static struct allocation *mapping_at(const void *address)
{
	struct allocation *mapping = allocation_find(address);

	if (runtime_init())
		return NULL;
	if (mapping && mapping->role == ROLE_MAPPED)
		return mapping;
	vgpuSetLastError(vgpuErrorInvalidValue, "nothing is mapped at %p", address);
	return NULL;
}

vgpuError_t vgpuMemRetainAllocationHandle(vgpuMemHandle_t *handle, void *pointer)
{
	API_CALL;
	const struct allocation *mapping = mapping_at(pointer);

	return mapping ? give_handle(handle, storage_get(mapping->block->storage)) : last_error();
}

vgpuError_t vgpuMemGetHandleInfo(vgpuMemHandle_t handle, size_t *size, int *device)
{
	API_CALL;
	vgpuError_t err = check_handle(handle);

	if (err)
		return err;
	if (size)
		*size = handle->buffer->size;
	if (device)
		*device = handle->client->device->index;
	return vgpuSuccess;
}

static char *alias_of(const struct reservation *reservation, const char *address)
{
	return reservation->alias + (address - reservation->address);
}

static vgpuError_t map(struct reservation *reservation, struct block *block,
		       struct vgpu_mem_handle *storage)
{
	struct allocation *mapping;
	int ret;

	block->shared = true;
	if (block_attach(block, storage_get(storage)))
		return last_error();
	mapping = allocation_create(block, block->address, block->size, ROLE_MAPPED);
	if (!mapping)
		return last_error();
	mapping->reservation = reservation;
	block->alias = alias_of(reservation, block->address);
	ret = vgpu_be_buffer_map(storage->buffer, block->size, block->alias);
	if (ret)
		allocation_release(mapping);
	return ret ? fail_errno(ret, "map memory") : vgpuSuccess;
}

vgpuError_t vgpuMemMap(void *pointer, size_t size, size_t offset, vgpuMemHandle_t handle)
{
	API_CALL;
	struct reservation *reservation = reservation_lookup(pointer, size);
	struct block *block;
	vgpuError_t err;

	if (!reservation || check_handle(handle))
		return last_error();
	if (offset)
		return fail(vgpuErrorNotSupported, "a mapping starts at offset 0 of its memory");
	if (size > handle->buffer->size)
		return fail(vgpuErrorInvalidValue, "the memory has only %llu bytes",
			    (unsigned long long)handle->buffer->size);
	if (allocation_overlapping(pointer, size))
		return fail(vgpuErrorInvalidValue, "part of the range is already mapped");
	block = block_create(MEMORY_DEVICE, handle->client->device, size, pointer);
	if (!block)
		return last_error();
	err = map(reservation, block, handle);
	block_put(block);
	return err;
}

static vgpuError_t check_whole_mappings(const char *address, size_t size)
{
	if (!reservation_lookup(address, size))
		return last_error();
	for (size_t done = 0; done < size;) {
		const struct allocation *mapping = mapping_at(address + done);

		if (!mapping)
			return last_error();
		if (mapping->address != address + done || mapping->size > size - done)
			return fail(vgpuErrorInvalidValue, "the range has only part of a mapping");
		done += mapping->size;
	}
	return vgpuSuccess;
}

vgpuError_t vgpuMemUnmap(void *pointer, size_t size)
{
	API_CALL;
	vgpuError_t err = check_whole_mappings(pointer, size);

	for (size_t done = 0, part; !err && done < size; done += part) {
		struct allocation *mapping = mapping_at((char *)pointer + done);
		char *alias;

		if (!mapping)
			return last_error();
		part = mapping->size;
		alias = mapping->block->alias;
		err = allocation_free(mapping) ?: addresses_clear(alias, part);
	}
	return err;
}

vgpuError_t vgpuMemSetAccess(void *pointer, size_t size, int device, unsigned int access)
{
	API_CALL;
	vgpuError_t err = check_whole_mappings(pointer, size) ?: check_access_flags(access);

	if (err || !device_lookup(device))
		return last_error();
	for (size_t done = 0; !err && done < size;) {
		struct block *block = allocation_find((char *)pointer + done)->block;

		block->access.of[device] = access;
		err = block_update(block);
		done += block->size;
	}
	return err;
}

vgpuError_t vgpuMemGetAccess(unsigned int *access, int device, void *pointer)
{
	API_CALL;
	const struct allocation *mapping = mapping_at(pointer);

	if (!mapping || !device_lookup(device))
		return last_error();
	if (!access)
		return fail_null("access");
	*access = mapping->block->access.of[device];
	return vgpuSuccess;
}

vgpuError_t vgpuMemExportToShareableHandle(int *fd, vgpuMemHandle_t handle)
{
	API_CALL;
	vgpuError_t err = check_handle(handle);

	if (err)
		return err;
	if (!fd)
		return fail_null("fd");
	if (handle->flags & vgpuMemCreatePrivate)
		return fail(vgpuErrorInvalidValue, "the memory was not created to be exported");
	*fd = vgpu_be_buffer_export(handle->buffer);
	return *fd < 0 ? fail_errno(*fd, "export the memory") : vgpuSuccess;
}

vgpuError_t vgpuMemImportFromShareableHandle(vgpuMemHandle_t *handle, int fd)
{
	API_CALL;
	struct client *client = client_current();

	return client ? give_handle(handle, storage_import(client, fd)) : last_error();
}
