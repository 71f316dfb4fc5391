/* SPDX-License-Identifier: MIT */
/*
 * Memory, in three layers. Storage is a buffer of the backend. A block is a range of addresses,
 * reserved in the process and bound to storage in each client that may use it. An allocation is the
 * part of a block that somebody asked for; a heap cuts blocks into them.
 */
#ifndef VGPU_RUNTIME_MEMORY_H
#define VGPU_RUNTIME_MEMORY_H

#include "span.h"

#define ALLOCATION_ALIGN 256
#define BLOCK_SIZE VGPU_MEM_GRANULARITY

enum memory_kind {
	MEMORY_DEVICE,
	MEMORY_HOST,
	MEMORY_MANAGED,
};

/* Storage; the program holds it directly in virtual memory management. */
struct vgpu_mem_handle {
	unsigned int refs;
	/* How many of those are the program's. */
	unsigned int retains;
	struct client *client;
	struct vgpu_be_buffer *buffer;
	/* The same memory in other clients, by slot. */
	struct vgpu_be_buffer *shares[MAX_CLIENTS];
	/* It is the program's own memory, pinned. */
	bool wrapped;
	bool read_only;
	/* Those of vgpuMemCreateWithFlags(). */
	unsigned int flags;
	struct ipc_export *export;
};

struct vgpu_mem_handle *storage_create(struct client *client, size_t size);
struct vgpu_mem_handle *storage_wrap(struct client *client, void *memory, size_t size,
				     bool read_only);
struct vgpu_mem_handle *storage_import(struct client *client, int fd);
struct vgpu_mem_handle *storage_get(struct vgpu_mem_handle *storage);
void storage_put(struct vgpu_mem_handle *storage);
/* Returns the storage's buffer in @client. */
struct vgpu_be_buffer *storage_buffer(struct vgpu_mem_handle *storage, struct client *client);
void storages_close(struct client *client);

/* Which devices may use device memory that is not one client's, as enum vgpuMemAccessFlags. */
struct access_list {
	unsigned char of[VGPU_BE_MAX_DEVICES];
};

struct block {
	unsigned int refs;
	/* While it has storage: among its client's own blocks, or among those for several. */
	LIST_ENTRY(block) link;
	enum memory_kind kind;
	struct device *device;
	char *address;
	size_t size;
	/* Somebody else has reserved the addresses. */
	bool borrowed;
	/* Its place among the blocks that lie end to end, or NULL. */
	struct span *in_row;

	/* NULL while a graph's allocation has no memory. */
	struct vgpu_mem_handle *storage;
	/* Where it starts in that. The storage may end before the block does. */
	size_t offset;
	/* Where the host reaches the contents. */
	char *alias;

	/* Device memory is for the client of its storage and for that client's peers, or for these. */
	bool shared;
	struct access_list access;
	/* Masks of clients. */
	uint64_t bound, writable;

	struct heap *heap;
	LIST_ENTRY(block) heap_link;
	/* While the heap has nothing in it: its one hole, and its place in the list of such. */
	struct span *whole;
	LIST_ENTRY(block) empty_link;
};

/* Reserves addresses that the host cannot touch. @hint may be NULL. */
char *addresses_reserve(size_t size, size_t alignment, void *hint);
/* Makes mapped addresses merely reserved again. */
vgpuError_t addresses_clear(char *address, size_t size);
/* Reserves addresses right after those of the last such call. Returns NULL without an error. */
struct span *addresses_reserve_in_row(size_t size);
/* After they have been unmapped. */
void addresses_leave_row(struct span *span);

/* Without an @address, reserves one. The block has no storage yet. */
struct block *block_create(enum memory_kind kind, struct device *device, size_t size,
			   char *address);
/* Next to the program's other memory, if that is possible. */
struct block *block_create_in_row(enum memory_kind kind, struct device *device, size_t size);
struct block *block_get(struct block *block);
void block_put(struct block *block);
/* Takes over a reference to @storage, also if it fails, and fails if that is NULL. */
vgpuError_t block_attach(struct block *block, struct vgpu_mem_handle *storage);
void block_detach(struct block *block);
/* Returns a block of the program's own memory that is exactly this range, or NULL. */
struct block *block_find_wrapped(const char *address, size_t size);

/* These bring bindings into line with who may use what. */
vgpuError_t block_update(struct block *block);
/* In @client: the blocks of @owner alone, or for NULL those that are for several. */
vgpuError_t blocks_update_client(struct client *client, const struct client *owner);
void blocks_close(struct client *client);

/* What made an allocation, and so which call gives it back. */
enum allocation_role {
	ROLE_PLAIN,
	ROLE_INTERNAL,
	ROLE_VARIABLE,
	ROLE_REGISTERED,
	ROLE_IMPORTED,
	ROLE_POOL_IMPORTED,
	ROLE_MAPPED,
	ROLE_GRAPH,
	ROLE_ARRAY,
};

struct allocation {
	char *address;
	size_t size;
	/* Bytes of its block that it takes up. */
	size_t capacity;
	struct block *block;
	/* In a heap, those bytes; after heap_lend(), the hole that it has to free, if any. */
	struct span *span;
	/* Registered memory shares its first and last page with its neighbours. */
	struct block *edges[2];
	enum allocation_role role;
	unsigned long long id;
	/* Those of vgpuHostAlloc() or vgpuHostRegister(). */
	unsigned int flags;
	/* The client that takes it along when it closes, or NULL. */
	struct client *owner;
	/* Of ROLE_MAPPED, and of ROLE_GRAPH. */
	struct reservation *reservation;
	struct graph_memory *graph_memory;
	/* If set, is called when it is released, while its contents can still be read. */
	void (*on_release)(const struct allocation *allocation, void *data);
	void *release_data;

	/* From here on it is only waiting for a stream, and no address leads to it. */
	bool revoked;
	LIST_ENTRY(allocation) link;
	TAILQ_ENTRY(allocation) retiring;
	uint64_t retire_at;
};

/* Takes a reference to @block. */
struct allocation *allocation_create(struct block *block, char *address, size_t size,
				     enum allocation_role role);
/* Gives a new allocation its owner. */
void allocation_give(struct allocation *allocation, struct client *owner);
void allocation_revoke(struct allocation *allocation);
/* Frees it now. Accepts NULL. */
void allocation_release(struct allocation *allocation);
/* The part of that which a tool may put off. */
void allocation_dispose(struct allocation *allocation);
void allocations_close(const struct client *client);

/* These return NULL without an error. */
struct allocation *allocation_find(const void *address);
struct allocation *allocation_overlapping(const void *address, size_t size);
/* The allocation of a role that starts at @address, or an error that says what else is there. */
struct allocation *allocation_lookup(const void *address, unsigned int roles);
#define ROLE_BIT(role) (1u << (role))

/* How many bytes are allocated from an address on, and which clients have all of them bound. */
struct coverage {
	size_t size;
	uint64_t readers, writers;
};

/* Looks no further than @span bytes from @start, which is in @allocation. Mappings run together. */
struct coverage allocation_cover(const struct allocation *allocation, const char *start,
				 size_t span);

static inline void *allocation_alias(const struct allocation *allocation)
{
	return allocation->block->alias + (allocation->address - allocation->block->address);
}

struct heap {
	LIST_ENTRY(heap) link;
	enum memory_kind kind;
	LIST_HEAD(, block) blocks, empty;
	struct tree holes;
	/* It is freed with its last block. */
	bool destroyed;
	/* A pool's heap keeps empty blocks until it is trimmed, and has an access list. */
	struct vgpu_mem_pool *pool;
	struct access_list access;
	/* How many bytes a pool keeps reserved when the host has waited. */
	uint64_t release_threshold;
	bool is_untrimmed;
	LIST_ENTRY(heap) untrimmed_link;
	/* 0 for no limit. */
	uint64_t max_size;
	uint64_t reserved, reserved_high, used, used_high;
};

struct heap *heap_create(enum memory_kind kind);
void heap_destroy(struct heap *heap);
/* A new block's storage is @client's. The contents are whatever was there. */
struct allocation *heap_alloc(struct heap *heap, struct client *client, size_t size,
			      size_t alignment, enum allocation_role role);
/* Its steps: the bytes that it takes up, a new block as a hole, and an allocation from a hole. */
size_t heap_capacity(const struct heap *heap, size_t size);
struct span *heap_grow(struct heap *heap, struct client *client, size_t size,
		       enum allocation_role role);
struct allocation *heap_cut(struct span *hole, size_t size, size_t alignment,
			    enum allocation_role role);
/*
 * Makes an allocation's memory a hole for @holder alone, until the allocation is released. It must
 * be revoked next, and released after those that were lent to the same holder before it.
 */
void heap_lend(struct allocation *allocation, unsigned long long holder);
/* For allocation_release(). */
void heap_free(struct span *span);
/* Frees empty blocks while more than @keep bytes are reserved. */
void heap_trim(struct heap *heap, size_t keep);
void heaps_trim(void);
/* Has heaps_trim_pools() look at a pool. */
void heap_trim_later(struct heap *heap);
/* Frees what each pool holds beyond its release threshold. */
void heaps_trim_pools(void);

/* Zeroed device memory for libvgpu's own use, which goes with the client at the latest. */
struct allocation *internal_alloc(struct client *client, size_t size);

#endif
