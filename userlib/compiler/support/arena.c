// SPDX-License-Identifier: MIT
/* Arenas, the containers that live in them, and errors. */
#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

#define MIN_CHUNK (16u << 10)
#define MAX_CHUNK (1u << 20)
#define MAX_ARENA_MIB 2048

struct arena_chunk {
	struct arena_chunk *next;
	uint64_t data[];
};

struct map_entry {
	uint64_t key;
	void *value;
};

static bool catch_failure(struct failure *failure, void (*work)(void *arg), void *arg)
{
	*failure->error = (struct vgpu_ptx_error){};
	if (setjmp(failure->unwind))
		return false;
	work(arg);
	return true;
}

/* Literals are read and converted to nearest, whatever rounding and traps the program has chosen. */
bool attempt(struct failure *failure, void (*work)(void *arg), void *arg)
{
	fenv_t program;
	bool succeeded;

	fegetenv(&program);
	fesetenv(FE_DFL_ENV);
	succeeded = catch_failure(failure, work, arg);
	fesetenv(&program);
	return succeeded;
}

void fail(struct failure *failure, enum vgpu_ptx_status status, const char *text, uint32_t line,
	  const char *format, ...)
{
	struct vgpu_ptx_error *error = failure->error;
	int length = 0;
	va_list args;

	error->status = status;
	if (text && line)
		length = snprintf(error->message, sizeof(error->message), "%.160s:%u: ", text,
				  line);
	else if (text)
		length = snprintf(error->message, sizeof(error->message), "%.160s: ", text);
	va_start(args, format);
	vsnprintf(error->message + length, sizeof(error->message) - length, format, args);
	va_end(args);
	longjmp(failure->unwind, 1);
}

static void *add_chunk(struct arena *arena, size_t size)
{
	struct arena_chunk *chunk;

	if (size > ((size_t)MAX_ARENA_MIB << 20) - arena->size)
		fail(arena->failure, VGPU_PTX_LIMIT, NULL, 0,
		     "the code is too large: compiling it takes over %u MiB", MAX_ARENA_MIB);
	chunk = calloc(1, sizeof(*chunk) + size);
	if (!chunk)
		fail(arena->failure, VGPU_PTX_NO_MEMORY, NULL, 0, "the compiler is out of memory");
	chunk->next = arena->chunks;
	arena->chunks = chunk;
	arena->size += size;
	return chunk->data;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	size_t chunk_size;

#ifdef __SANITIZE_ADDRESS__
	/* Overruns show only between blocks of malloc(). */
	return add_chunk(arena, size);
#endif
	if (size > MIN_CHUNK)
		return add_chunk(arena, size);
	size = align_up(size, 8);
	if (!arena->next || size > (size_t)(arena->end - arena->next)) {
		chunk_size = arena->size < MAX_CHUNK ? arena->size + MIN_CHUNK : MAX_CHUNK;
		arena->next = add_chunk(arena, chunk_size);
		arena->end = arena->next + chunk_size;
	}
	arena->next += size;
	return arena->next - size;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
	return size ? memcpy(arena_alloc(arena, size), data, size) : NULL;
}

char *arena_string(struct arena *arena, const char *text, size_t length)
{
	return memcpy(arena_alloc(arena, length + 1), text, length);
}

void arena_free(struct arena *arena)
{
	struct arena_chunk *chunk = arena->chunks;

	*arena = (struct arena){ .failure = arena->failure };
	while (chunk) {
		struct arena_chunk *next = chunk->next;

		free(chunk);
		chunk = next;
	}
}

void *arena_grow(struct arena *arena, void *items, uint32_t *capacity, size_t needed, size_t size)
{
	size_t count = needed > 2 * (size_t)*capacity ? needed : 2 * (size_t)*capacity;
	/* The limit of an arena keeps the count within 32 bits. */
	void *grown = arena_alloc(arena, count * size);

	if (items)
		memcpy(grown, items, *capacity * size);
	*capacity = count;
	return grown;
}

static struct map_entry *map_probe(const struct map *map, uint64_t key)
{
	uint32_t i = hash_mix(hash_mix(0, key), 0) & (map->capacity - 1);

	while (map->entries[i].value && map->entries[i].key != key)
		i = (i + 1) & (map->capacity - 1);
	return &map->entries[i];
}

void **map_slot(struct arena *arena, struct map *map, uint64_t key)
{
	struct map_entry *entry;

	if (map->count >= map->capacity / 2) {
		struct map old = *map;

		map->capacity = old.capacity ? 2 * old.capacity : 64;
		map->entries = NEW_ARRAY(arena, struct map_entry, map->capacity);
		for (uint32_t i = 0; i < old.capacity; i++)
			if (old.entries[i].value)
				*map_probe(map, old.entries[i].key) = old.entries[i];
	}
	entry = map_probe(map, key);
	map->count += !entry->value;
	entry->key = key;
	return &entry->value;
}
