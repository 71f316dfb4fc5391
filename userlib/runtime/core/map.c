// SPDX-License-Identifier: MIT
/* Hash tables with linear probing. */
#include <stdlib.h>

#include "runtime.h"

#define LEAST_SIZE 8

static size_t next_index(const struct map *map, size_t index)
{
	return (index + 1) & (map->size - 1);
}

/* Returns the key's entry, or the empty one where it would go. */
static struct map_entry *probe(const struct map *map, uint64_t key)
{
	uint64_t hash = key * 0x9e3779b97f4a7c15ull;
	size_t index;

	/* Keys a fixed step apart, as malloc() makes them, would otherwise form long runs. */
	hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15ull;
	index = (hash >> 32) & (map->size - 1);
	while (map->entries[index].value && map->entries[index].key != key)
		index = next_index(map, index);
	return &map->entries[index];
}

static vgpuError_t grow(struct map *map)
{
	struct map larger = { .size = max_size(LEAST_SIZE, 2 * map->size), .count = map->count };

	larger.entries = zalloc(larger.size * sizeof(*larger.entries));
	if (!larger.entries)
		return last_error();
	for (size_t i = 0; i < map->size; i++)
		if (map->entries[i].value)
			*probe(&larger, map->entries[i].key) = map->entries[i];
	free(map->entries);
	*map = larger;
	return vgpuSuccess;
}

vgpuError_t map_put(struct map *map, uint64_t key, void *value)
{
	struct map_entry *entry;

	if (2 * (map->count + 1) > map->size && !map_get(map, key) && grow(map))
		return last_error();
	entry = probe(map, key);
	map->count += !entry->value;
	*entry = (struct map_entry){ key, value };
	return vgpuSuccess;
}

void *map_get(const struct map *map, uint64_t key)
{
	return map->size ? probe(map, key)->value : NULL;
}

void *map_remove(struct map *map, uint64_t key)
{
	struct map_entry *entry = map->size ? probe(map, key) : NULL;
	void *value = entry ? entry->value : NULL;

	if (!value)
		return NULL;
	entry->value = NULL;
	map->count--;
	/* The rest of the run may have probed past the hole. */
	for (size_t i = next_index(map, entry - map->entries); map->entries[i].value;
	     i = next_index(map, i)) {
		struct map_entry moved = map->entries[i];

		map->entries[i].value = NULL;
		*probe(map, moved.key) = moved;
	}
	return value;
}

void *map_next(const struct map *map, size_t *at)
{
	void *value = NULL;

	while (!value && *at < map->size)
		value = map->entries[(*at)++].value;
	return value;
}

void map_free(struct map *map)
{
	free(map->entries);
	*map = (struct map){};
}
