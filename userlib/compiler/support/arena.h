/* SPDX-License-Identifier: MIT */
/*
 * Memory that is freed all at once, and errors that unwind all at once. An entry point of the
 * compiler owns the arenas and calls attempt(); nothing below it frees memory or returns an error.
 */
#ifndef VGPU_COMPILER_SUPPORT_ARENA_H
#define VGPU_COMPILER_SUPPORT_ARENA_H

#include <setjmp.h>

#include "../compiler.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct failure {
	jmp_buf unwind;
	struct vgpu_ptx_error *error;
};

struct arena {
	struct arena_chunk *chunks;
	char *next, *end;
	size_t size;
	struct failure *failure;
};

/* Calls @work, and returns false if that ended in fail(). */
bool attempt(struct failure *failure, void (*work)(void *arg), void *arg);

/* The message starts with @text and @line, unless they are NULL and 0. */
__attribute__((noreturn, format(printf, 5, 6))) void fail(struct failure *failure,
							  enum vgpu_ptx_status status,
							  const char *text, uint32_t line,
							  const char *format, ...);

/* Returns zeroed memory, aligned to 8 bytes. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *data, size_t size);
char *arena_string(struct arena *arena, const char *text, size_t length);
/* The arena can be used again afterwards. */
void arena_free(struct arena *arena);

#define NEW_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))
#define NEW(arena, type) NEW_ARRAY(arena, type, 1)

/* An array that grows. Growing moves it. */
#define DECLARE_VECTOR(type)              \
	struct {                          \
		__typeof__(type) *at;     \
		uint32_t count, capacity; \
	}

void *arena_grow(struct arena *arena, void *items, uint32_t *capacity, size_t needed, size_t size);

#define RESERVE(arena, vector, needed)                                                           \
	((needed) > (vector).capacity ?                                                          \
		 (void)((vector).at = arena_grow(arena, (vector).at, &(vector).capacity, needed, \
						 sizeof(__typeof__(*(vector).at)))) :            \
		 (void)0)

#define PUSH(arena, vector, ...)                                    \
	do {                                                        \
		__typeof__(*(vector).at) pushed = __VA_ARGS__;      \
                                                                    \
		RESERVE(arena, vector, (size_t)(vector).count + 1); \
		(vector).at[(vector).count++] = pushed;             \
	} while (0)

#define POP(vector) ((vector).at[--(vector).count])

/* A hash table from numbers to pointers. All zeroes is an empty one. */
struct map {
	struct map_entry *entries;
	uint32_t count, capacity;
};

/* The place of @key's value, which is NULL if the key is new. The next call may move it. */
void **map_slot(struct arena *arena, struct map *map, uint64_t key);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ull;
	return hash ^ hash >> 32;
}

static inline uint64_t align_up(uint64_t size, uint64_t align)
{
	return (size + align - 1) & ~(align - 1);
}

static inline void raise_to(uint32_t *value, uint32_t least)
{
	if (*value < least)
		*value = least;
}

#endif
