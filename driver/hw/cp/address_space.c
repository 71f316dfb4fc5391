// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A context has two tables of mappings. Slices read the published one with no lock. A change is
 * written into the other, which is then published, and is complete when the old one has no readers.
 */
#include "context.h"

/* Replaces the mappings from @first up to @end with @added, or with nothing. */
static void splice(struct vgpu_hw_context *context, u32 first, u32 end,
		   const struct vgpu_mapping *added)
{
	struct vgpu_mmu_table *old = context->table, *new = context->spare;
	struct vgpu_engine *engine = context->engine;
	u32 nr_after = old->nr_mappings - end;
	u32 next = first;

	lockdep_assert_held(&context->mmu_lock);

	/* Speculation ends up at index 0, where even an empty table must hold nothing stale. */
	memset(new->mappings, 0, sizeof(new->mappings[0]));
	memcpy(new->mappings, old->mappings, first * sizeof(*added));
	if (added)
		new->mappings[next++] = *added;
	memcpy(&new->mappings[next], &old->mappings[end], nr_after * sizeof(*added));
	new->nr_mappings = next + nr_after;

	mutex_lock(&engine->lock);
	context->table = new;
	context->spare = old;
	vgpu_context_interrupt(context);
	while (old->nr_readers)
		vgpu_engine_wait_settled(engine);
	mutex_unlock(&engine->lock);
}

/* The table that this one replaces had room for one mapping fewer, so unmapping never allocates. */
static int make_room(struct vgpu_hw_context *context)
{
	u32 nr_mappings = context->table->nr_mappings;
	struct vgpu_mmu_table *larger;

	if (nr_mappings == VGPU_MMU_MAX_MAPPINGS)
		return -ENOSPC;
	if (nr_mappings < context->spare->capacity)
		return 0;

	larger = vgpu_mmu_alloc(min_t(u32, 2 * nr_mappings, VGPU_MMU_MAX_MAPPINGS));
	if (!larger)
		return -ENOMEM;
	vgpu_os_free(context->spare);
	context->spare = larger;
	return 0;
}

static bool is_valid_range(u64 address, u64 size)
{
	return size && IS_ALIGNED(address | size, VGPU_MMU_PAGE_SIZE) && address < VGPU_MMU_LIMIT &&
	       size <= VGPU_MMU_LIMIT - address;
}

static bool starts_before(const struct vgpu_mmu_table *table, u32 index, u64 address)
{
	return index < table->nr_mappings && table->mappings[index].address < address;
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
	if (!err)
		splice(context, index, index, mapping);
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
	else
		splice(context, first, end, NULL);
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
		*mapping = context->table->mappings[index];
	mutex_unlock(&context->engine->lock);
	return found;
}
