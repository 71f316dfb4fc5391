// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tables of mappings, and looking an address up in one. */
#include "mmu.h"

struct vgpu_mmu_table *vgpu_mmu_alloc(u32 capacity)
{
	struct vgpu_mmu_table *table;

	table = vgpu_os_zalloc(sizeof(*table) + capacity * sizeof(table->mappings[0]));
	if (table)
		table->capacity = capacity;
	return table;
}

u32 vgpu_mmu_search(const struct vgpu_mmu_table *table, u64 address)
{
	u32 low = 0, high = table->nr_mappings;

	while (low < high) {
		u32 middle = array_index_nospec((low + high) / 2, table->nr_mappings);
		const struct vgpu_mapping *mapping = &table->mappings[middle];

		if (mapping->address + mapping->size > address)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

const struct vgpu_mapping *vgpu_mmu_find(const struct vgpu_mmu_table *table, u64 address)
{
	const struct vgpu_mapping *mapping;
	u32 index = vgpu_mmu_search(table, address);

	if (index >= table->nr_mappings)
		return NULL;
	mapping = &table->mappings[array_index_nospec(index, table->nr_mappings)];
	return mapping->address <= address ? mapping : NULL;
}
