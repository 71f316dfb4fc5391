// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A context has two tables of mappings. Slices read the published one with no lock. A change is
 * made in the other, which is then published. When the first has no readers left, the change is
 * complete, and is made there too.
 */
#include "context.h"

static_assert(VGPU_MMU_MAX_MAPPINGS <= 1 << 16, "the order of a table is of 16-bit indexes");

static void swap_tables(struct vgpu_hw_context *context)
{
	struct vgpu_engine *engine = context->engine;

	lockdep_assert_held(&context->mmu_lock);

	mutex_lock(&engine->lock);
	swap(context->table, context->spare);
	vgpu_context_interrupt(context);
	while (context->spare->nr_readers)
		vgpu_engine_wait_settled(engine);
	mutex_unlock(&engine->lock);
}

static int grow_spare(struct vgpu_hw_context *context)
{
	struct vgpu_mmu_table *old = context->spare, *larger;

	if (old->nr_mappings < old->capacity)
		return 0;
	larger = vgpu_mmu_alloc(min_t(u32, 2 * old->capacity, VGPU_MMU_MAX_MAPPINGS));
	if (!larger)
		return -ENOMEM;
	for (u32 i = 0; i < old->nr_mappings; i++)
		vgpu_mmu_insert(larger, vgpu_mmu_at(old, i));
	vgpu_os_free(old);
	context->spare = larger;
	return 0;
}

/* In both tables, so that the second half of a change cannot fail. */
static int make_room(struct vgpu_hw_context *context)
{
	const struct vgpu_mmu_table *table = context->table;
	int err;

	if (table->nr_mappings == VGPU_MMU_MAX_MAPPINGS)
		return -ENOSPC;
	err = grow_spare(context);
	if (err || table->nr_mappings < table->capacity)
		return err;
	swap_tables(context);
	return grow_spare(context);
}

static void remove_range(struct vgpu_mmu_table *table, u32 first, u32 end)
{
	while (end > first)
		vgpu_mmu_remove(table, --end);
}

static bool is_valid_range(u64 address, u64 size)
{
	return size && IS_ALIGNED(address | size, VGPU_MMU_PAGE_SIZE) && address < VGPU_MMU_LIMIT &&
	       size <= VGPU_MMU_LIMIT - address;
}

static bool starts_before(const struct vgpu_mmu_table *table, u32 index, u64 address)
{
	return index < table->nr_mappings && vgpu_mmu_at(table, index)->address < address;
}

int vgpu_context_map(struct vgpu_hw_context *context, const struct vgpu_mapping *mapping)
{
	u32 index;
	int err;

	if (!is_valid_range(mapping->address, mapping->size))
		return -EINVAL;

	mutex_lock(&context->mmu_lock);
	index = vgpu_mmu_search(context->table, mapping->address);
	if (starts_before(context->table, index, mapping->address + mapping->size))
		err = -EEXIST;
	else
		err = make_room(context);
	if (!err) {
		vgpu_mmu_insert(context->spare, mapping);
		swap_tables(context);
		vgpu_mmu_insert(context->spare, mapping);
	}
	mutex_unlock(&context->mmu_lock);
	return err;
}

int vgpu_context_unmap(struct vgpu_hw_context *context, u64 address, u64 size)
{
	u32 first, end;
	int err = 0;

	if (!is_valid_range(address, size))
		return -EINVAL;

	mutex_lock(&context->mmu_lock);
	first = vgpu_mmu_search(context->table, address);
	end = vgpu_mmu_search(context->table, address + size);
	if (starts_before(context->table, first, address) ||
	    starts_before(context->table, end, address + size))
		err = -EINVAL;
	else if (first == end)
		err = -ENOENT;
	if (!err) {
		remove_range(context->spare, first, end);
		swap_tables(context);
		remove_range(context->spare, first, end);
	}
	mutex_unlock(&context->mmu_lock);
	return err;
}

bool vgpu_context_next_mapping(struct vgpu_hw_context *context, u64 address,
			       struct vgpu_mapping *mapping)
{
	bool found;
	u32 index;

	mutex_lock(&context->engine->lock);
	index = vgpu_mmu_search(context->table, address);
	found = index < context->table->nr_mappings;
	if (found)
		*mapping = *vgpu_mmu_at(context->table, index);
	mutex_unlock(&context->engine->lock);
	return found;
}
