// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tables of mappings, and looking an address up in one. */
#include "mmu.h"

struct vgpu_mmu_table *vgpu_mmu_alloc(u32 capacity)
{
	struct vgpu_mmu_table *table;

	table = vgpu_os_zalloc(sizeof(*table) +
			       capacity * (sizeof(table->mappings[0]) + sizeof(table->order[0])));
	if (!table)
		return NULL;
	table->capacity = capacity;
	table->order = (u16 *)&table->mappings[capacity];
	for (u32 i = 0; i < capacity; i++)
		table->order[i] = i;
	return table;
}

void vgpu_mmu_insert(struct vgpu_mmu_table *table, const struct vgpu_mapping *mapping)
{
	u32 index = vgpu_mmu_search(table, mapping->address);
	u16 *order = table->order, unused = order[table->nr_mappings];

	memmove(&order[index + 1], &order[index], (table->nr_mappings++ - index) * sizeof(*order));
	order[index] = unused;
	table->mappings[unused] = *mapping;
}

void vgpu_mmu_remove(struct vgpu_mmu_table *table, u32 index)
{
	u16 *order = table->order, unused = order[index];

	memmove(&order[index], &order[index + 1], (--table->nr_mappings - index) * sizeof(*order));
	order[table->nr_mappings] = unused;
	/* Speculation ends up at index 0, where even an empty table must hold nothing stale. */
	memset(&table->mappings[unused], 0, sizeof(table->mappings[0]));
}

u32 vgpu_mmu_search(const struct vgpu_mmu_table *table, u64 address)
{
	u32 low = 0, high = table->nr_mappings;

	while (low < high) {
		u32 middle = (low + high) / 2;
		const struct vgpu_mapping *mapping = vgpu_mmu_at(table, middle);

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
	mapping = vgpu_mmu_at(table, index);
	return mapping->address <= address ? mapping : NULL;
}
