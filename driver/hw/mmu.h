/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A client's GPU address space, as the SMs read it. */
#ifndef VGPU_HW_MMU_H
#define VGPU_HW_MMU_H

#include "os/os.h"

/**
 * struct vgpu_mapping - Whole pages that are contiguous both for the GPU and for the engine
 */
struct vgpu_mapping {
	/** @address: The GPU address of the first byte. */
	u64 address;

	/** @size: The number of bytes. */
	u64 size;

	/** @host: Where the engine finds the first byte. */
	u8 *host;

	/** @writable: If not, a store faults. */
	bool writable;
};

/**
 * struct vgpu_mmu_table - A snapshot of an address space
 *
 * All but @nr_readers is constant while it is published or has readers, so a slice reads it with no
 * lock. It and its mappings are valid until the slice ends.
 */
struct vgpu_mmu_table {
	/** @nr_readers: Slices that read it. Under the engine's lock. */
	u32 nr_readers;

	/** @capacity: The room in @mappings. */
	u32 capacity;

	/** @nr_mappings: How many of them are in use. */
	u32 nr_mappings;

	/**
	 * @order: Each index of @mappings once. First come those that are in use, by ascending
	 * address. A change moves these, which are a sixteenth of the size of a mapping.
	 */
	u16 *order;

	/** @mappings: None that is in use overlaps another, and the others are zero. */
	struct vgpu_mapping mappings[];
};

/**
 * vgpu_mmu_alloc() - Make an empty table
 * @capacity: How many mappings it can hold, from 1 to 65536.
 *
 * Return: A table for vgpu_os_free(), or NULL.
 */
struct vgpu_mmu_table *vgpu_mmu_alloc(u32 capacity);

/**
 * vgpu_mmu_at() - Look at a table in the order of addresses
 * @table: The table.
 * @index: Less than the number of mappings.
 *
 * Return: The mapping that has @index others below it.
 */
static inline const struct vgpu_mapping *vgpu_mmu_at(const struct vgpu_mmu_table *table, u32 index)
{
	return &table->mappings[table->order[array_index_nospec(index, table->nr_mappings)]];
}

/**
 * vgpu_mmu_insert() - Add a mapping
 * @table: One with room, that nobody reads.
 * @mapping: One that overlaps none of those in it.
 */
void vgpu_mmu_insert(struct vgpu_mmu_table *table, const struct vgpu_mapping *mapping);

/**
 * vgpu_mmu_remove() - Take a mapping out
 * @table: One that nobody reads.
 * @index: As for vgpu_mmu_at().
 */
void vgpu_mmu_remove(struct vgpu_mmu_table *table, u32 index);

/**
 * vgpu_mmu_search() - Find the place of an address in a table
 * @table: The table.
 * @address: Any GPU address.
 *
 * Return: The index of the lowest mapping that ends after @address, or the number of mappings.
 */
u32 vgpu_mmu_search(const struct vgpu_mmu_table *table, u64 address);

/**
 * vgpu_mmu_find() - Translate an address
 * @table: The running slice's table.
 * @address: Any GPU address, which is not trusted.
 *
 * Context: Any, an FPU section included.
 * Return: The mapping that holds @address, or NULL.
 */
const struct vgpu_mapping *vgpu_mmu_find(const struct vgpu_mmu_table *table, u64 address);

#endif
