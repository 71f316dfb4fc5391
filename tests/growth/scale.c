// SPDX-License-Identifier: MIT
#include <glob.h>
#include <malloc.h>
#include <stdlib.h>

#include "scale.h"

#define FACTOR 10
/* A search of a tree takes longer by its logarithm, and waiting is not the same in each run. */
#define MOST_STEPS 16
/* The C library's caches, and those of threads that have yet to end. A leak is 32 bytes or more. */
#define HEAP_SLACK 16384
#define MOST_ROUNDS 20

enum order {
	OLDEST_FIRST,
	NEWEST_FIRST,
	SCATTERED,
	NR_ORDERS
};

void **objects;
int nr_objects;

static int index_in(enum order order, int turn)
{
	/* A prime, and so no factor of the count. */
	const long stride = 7919;

	if (order == SCATTERED)
		return (int)(turn * stride % nr_objects);
	return order == OLDEST_FIRST ? turn : nr_objects - 1 - turn;
}

static void call(void (*function)(void))
{
	if (function)
		function();
}

static uint64_t run_round(const struct kind *kind, int count, enum order order)
{
	uint64_t start, steps;

	nr_objects = count;
	call(kind->begin);
	start = steps_taken();
	for (int i = 0; i < count; i++)
		kind->make(i);
	call(kind->made);
	for (int i = 0; kind->use && i < count; i++)
		kind->use(index_in(order, i));
	for (int i = 0; kind->end && i < count; i++)
		kind->end(index_in(order, i));
	steps = steps_taken() - start;
	call(kind->finish);
	return steps;
}

static size_t heap_in_use(void)
{
	struct mallinfo2 info = mallinfo2();

	return info.uordblks + info.hblkhd;
}

static size_t nr_descriptors(void)
{
	glob_t found = {};
	size_t count;

	glob("/proc/self/fd/*", GLOB_NOSORT, NULL, &found);
	count = found.gl_pathc;
	globfree(&found);
	return count;
}

/*
 * What a large round leaves in the heap, which had @before bytes in use. Threads that have yet to
 * end can exceed the slack now and then, but only a leak adds up over many rounds.
 */
static size_t bytes_leaked(const struct kind *kind, size_t before)
{
	size_t each;

	for (int round = 0; round < MOST_ROUNDS; round++) {
		if (heap_in_use() <= before + HEAP_SLACK)
			return 0;
		run_round(kind, FACTOR * kind->usual, round % NR_ORDERS);
	}
	each = heap_in_use() > before ? (heap_in_use() - before) / MOST_ROUNDS : 0;
	return each > HEAP_SLACK ? each : 0;
}

void check_kind(const char *name, const struct kind *kind)
{
	uint64_t few = 0, many = 0;
	size_t heap = 0, files = 0, leaked;

	free(objects);
	objects = calloc((size_t)FACTOR * kind->usual, sizeof(*objects));
	CHECK(objects);
	/* What is made only once is not part of the growth. */
	run_round(kind, kind->usual, OLDEST_FIRST);
	for (enum order order = 0; order < NR_ORDERS; order++) {
		few += run_round(kind, kind->usual, order);
		many += run_round(kind, FACTOR * kind->usual, order);
		/* Tables stay at their largest size, which the first large round has given them. */
		if (order == OLDEST_FIRST) {
			heap = heap_in_use();
			files = nr_descriptors();
		}
	}
	printf("# %s: %d take %llu steps each, and ten times as many take %.1f times the steps\n",
	       name, kind->usual, (unsigned long long)few / NR_ORDERS / kind->usual,
	       (double)many / (double)few);
	CHECK(few && many < MOST_STEPS * few);
	leaked = bytes_leaked(kind, heap);
	if (leaked)
		tap_fail(__FILE__, __LINE__, "a round leaves %zu bytes behind", leaked);
	CHECK(nr_descriptors() <= files);
}
