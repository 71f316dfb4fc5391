// SPDX-License-Identifier: MIT
/* Sets that keep their order. */
#include <stdlib.h>

#include "runtime.h"

/* Searching this many slots costs less than an index. */
#define SMALL_SIZE 16

static void drop_index(struct set *set)
{
	if (set->index)
		map_free(set->index);
	free(set->index);
	set->index = NULL;
}

/* Without memory for its index a set is only slower, which is no error. */
static void index_slot(struct set *set, void *item, size_t slot)
{
	vgpuError_t earlier = self.error;

	if (set->index && map_put(set->index, (uintptr_t)item, (void *)(slot + 1)))
		drop_index(set);
	self.error = earlier;
}

static void make_index(struct set *set)
{
	void **items = set_items(set);

	set->index = calloc(1, sizeof(*set->index));
	for (size_t i = 0; i < set->count; i++)
		index_slot(set, items[i], i);
}

/* Returns the slot plus one, or 0. */
static size_t find(const struct set *set, const void *item)
{
	size_t end;

	if (!set->index && set->count > SMALL_SIZE)
		make_index((struct set *)set);
	if (set->index)
		return (uintptr_t)map_get(set->index, (uintptr_t)item);
	end = set->slots.count;
	while (end && set->slots.items[end - 1] != item)
		end--;
	return end;
}

bool set_has(const struct set *set, const void *item)
{
	return find(set, item);
}

vgpuError_t set_add_new(struct set *set, void *item)
{
	if (vector_add(&set->slots, item))
		return last_error();
	index_slot(set, item, set->slots.count - 1);
	set->count++;
	return vgpuSuccess;
}

vgpuError_t set_add(struct set *set, void *item)
{
	return find(set, item) ? vgpuSuccess : set_add_new(set, item);
}

bool set_remove(struct set *set, const void *item)
{
	size_t next = find(set, item);

	if (!next)
		return false;
	if (set->index)
		map_remove(set->index, (uintptr_t)item);
	set->slots.items[next - 1] = NULL;
	if (next == set->slots.count)
		set->slots.count--;
	if (--set->count < set->slots.count / 2)
		set_items(set);
	return true;
}

/* Closing the gaps changes nothing that a caller can see. */
void **set_items(const struct set *set)
{
	struct vector *slots = (struct vector *)&set->slots;
	size_t kept = 0;

	if (slots->count == set->count)
		return slots->items;
	for (size_t i = 0; i < slots->count; i++) {
		if (!slots->items[i])
			continue;
		if (kept != i)
			index_slot((struct set *)set, slots->items[i], kept);
		slots->items[kept++] = slots->items[i];
	}
	slots->count = kept;
	return slots->items;
}

void set_free(struct set *set)
{
	drop_index(set);
	vector_free(&set->slots);
	set->count = 0;
}
