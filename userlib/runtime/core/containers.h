/* SPDX-License-Identifier: MIT */
/*
 * Containers of pointers. All zero is an empty one. Adding can fail, and then sets the last error;
 * removing never does. No operation takes longer for more items, or only by their logarithm.
 */
#ifndef VGPU_RUNTIME_CONTAINERS_H
#define VGPU_RUNTIME_CONTAINERS_H

#include <stdbool.h>
#include <stdint.h>

#include "vgpu.h"

/* An array that grows at its end. */
struct vector {
	void **items;
	size_t count;
	size_t room;
};

vgpuError_t vector_reserve(struct vector *vector, size_t more);
vgpuError_t vector_add(struct vector *vector, void *item);
void vector_free(struct vector *vector);

/* From numbers to values that are not NULL, in no order. */
struct map {
	struct map_entry {
		uint64_t key;
		void *value;
	} *entries;
	/* 0, or a power of two that is at least twice @count. */
	size_t size;
	size_t count;
};

/* Cannot fail for a key that is there, whose value it replaces. */
vgpuError_t map_put(struct map *map, uint64_t key, void *value);
/* Both return the value, or NULL. */
void *map_get(const struct map *map, uint64_t key);
void *map_remove(struct map *map, uint64_t key);
void map_free(struct map *map);

/* Sets @item to each value. The map must not change meanwhile. */
#define map_for_each(item, map) for (size_t at_ = 0; ((item) = map_next(map, &at_));)
void *map_next(const struct map *map, size_t *at);

/* Different items that are not NULL, in the order in which they were added. */
struct set {
	size_t count;
	/* The rest is private. A removed item leaves a NULL, until the items are next read. */
	struct vector slots;
	/* From an item to its slot plus one. Only a large set that has been searched has one. */
	struct map *index;
};

/* Does nothing for an item that is there. */
vgpuError_t set_add(struct set *set, void *item);
/* For an item that is known not to be there, which spares the search. */
vgpuError_t set_add_new(struct set *set, void *item);
bool set_has(const struct set *set, const void *item);
/* Returns whether @item was there. */
bool set_remove(struct set *set, const void *item);
/* An array of all, which lasts until the set changes. */
void **set_items(const struct set *set);
void set_free(struct set *set);

static inline void *set_at(const struct set *set, size_t index)
{
	return set_items(set)[index];
}

/* Items in the order of a comparison, which is as for qsort(). No two may compare equal. */
struct tree {
	void *root;
};

typedef int (*tree_compare_t)(const void *a, const void *b);

/* Alone here, it leaves the last error as it is: some callers can do without the item. */
bool tree_add(struct tree *tree, void *item, tree_compare_t compare);
/* Removes whichever item is equal to @item. */
void tree_remove(struct tree *tree, const void *item, tree_compare_t compare);
/* These return NULL if there is none: the item equal to @key, and the first that is not less. */
void *tree_find(const struct tree *tree, const void *key, tree_compare_t compare);
void *tree_ceiling(const struct tree *tree, const void *key, tree_compare_t compare);

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Ranges of addresses that overlap are equal. */
static inline int compare_ranges(const void *a, size_t a_size, const void *b, size_t b_size)
{
	if ((uintptr_t)a < (uintptr_t)b)
		return (uintptr_t)b - (uintptr_t)a >= a_size ? -1 : 0;
	return (uintptr_t)a - (uintptr_t)b >= b_size;
}

#endif
