// SPDX-License-Identifier: MIT
/*
 * malloc and free on the device: next fit in a bitmap, without a lock. Each thread first proposes a
 * place of its own, so threads collide only when they search a heap that has wrapped around.
 */
#include <stdbool.h>
#include <stddef.h>

#include "state.h"
#include "vgpu/notices.h"

#define LIVE_MAGIC 0x70616568u

void *malloc(size_t size);
void free(void *pointer);

/* The unit before an allocation. */
struct header {
	uint64_t nr_units;
	uint64_t magic;
};

static inline uint64_t next_word(uint64_t unit)
{
	return (unit | 63) + 1;
}

/* The bits of @unit's word from @unit up to @end. */
static inline uint64_t bits_of(uint64_t unit, uint64_t end)
{
	uint64_t bits = ~0ull << (unit & 63);

	return end < next_word(unit) ? bits & ~(~0ull << (end & 63)) : bits;
}

/* Returns the first unit before @end that is used, or is not, or else @end. */
static inline uint64_t find(const struct device_heap *heap, uint64_t unit, uint64_t end, bool used)
{
	for (; unit < end; unit = next_word(unit)) {
		uint64_t word = *(const volatile uint64_t *)&heap->used[unit / 64];
		uint64_t found = (used ? word : ~word) & bits_of(unit, end);

		if (found)
			return (unit & ~63ull) + __builtin_ctzll(found);
	}
	return end;
}

static inline void release(struct device_heap *heap, uint64_t unit, uint64_t end)
{
	for (; unit < end; unit = next_word(unit))
		__atomic_fetch_and(&heap->used[unit / 64], ~bits_of(unit, end), __ATOMIC_RELAXED);
}

static inline bool claim(struct device_heap *heap, uint64_t start, uint64_t end)
{
	for (uint64_t unit = start; unit < end; unit = next_word(unit)) {
		uint64_t *word = &heap->used[unit / 64], bits = bits_of(unit, end);
		uint64_t taken = __atomic_fetch_or(word, bits, __ATOMIC_RELAXED) & bits;

		if (taken) {
			__atomic_fetch_and(word, ~bits | taken, __ATOMIC_RELAXED);
			release(heap, start, unit);
			return false;
		}
	}
	return true;
}

/* Returns the first of @count units that it has claimed at or after @start, or the heap's size. */
static inline uint64_t search(struct device_heap *heap, uint64_t start, uint64_t count)
{
	while (start + count <= heap->nr_units) {
		uint64_t obstacle = find(heap, start, start + count, true);

		if (obstacle < start + count)
			start = find(heap, obstacle, heap->nr_units, false);
		else if (claim(heap, start, start + count))
			return start;
	}
	return heap->nr_units;
}

/* Not inlined, since libvgpu makes a heap only for kernels that reach these two names. */
__attribute__((noinline)) void *malloc(size_t size)
{
	struct device_heap *heap = device_state()->heap;
	uint64_t count = (size + HEAP_UNIT - 1) / HEAP_UNIT + 1, start, unit;
	struct header *header;

	if (size > (heap->nr_units - 1) * HEAP_UNIT)
		return NULL;
	start = __atomic_fetch_add(&heap->cursor, count, __ATOMIC_RELAXED) % heap->nr_units;
	while ((unit = search(heap, start, count)) == heap->nr_units) {
		if (!start)
			return NULL;
		start = 0;
	}
	__nvvm_membar_gl();
	header = (struct header *)(heap->units + unit * HEAP_UNIT);
	*header = (struct header){ count, LIVE_MAGIC };
	VGPU_NOTIFY(vgpuNoticeMalloc, header + 1, size);
	return header + 1;
}

__attribute__((noinline)) void free(void *pointer)
{
	struct device_heap *heap = device_state()->heap;
	struct header *header;
	uint64_t unit, count;

	if (!pointer)
		return;
	VGPU_NOTIFY(vgpuNoticeFree, pointer, 0);
	header = (struct header *)pointer - 1;
	unit = ((uintptr_t)header - (uintptr_t)heap->units) / HEAP_UNIT;
	if (unit >= heap->nr_units || header->magic != LIVE_MAGIC)
		__builtin_trap();
	count = header->nr_units;
	header->magic = 0;
	__nvvm_membar_gl();
	release(heap, unit, unit + count);
}

/* C++'s new and delete by their mangled names, for compilers that do not expand them. */
#define OPERATOR(type, name, parameters, body) \
	type name parameters;                  \
	type name parameters                   \
	{                                      \
		body;                          \
	}

OPERATOR(void *, _Znwm, (size_t size), return malloc(size))
OPERATOR(void *, _Znam, (size_t size), return malloc(size))
OPERATOR(void, _ZdlPv, (void *pointer), free(pointer))
OPERATOR(void, _ZdaPv, (void *pointer), free(pointer))
OPERATOR(void, _ZdlPvm, (void *pointer, size_t size), free(pointer))
OPERATOR(void, _ZdaPvm, (void *pointer, size_t size), free(pointer))
