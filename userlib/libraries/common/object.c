// SPDX-License-Identifier: MIT
/* Handles and descriptors are registered, so that a stale or wild one is an error and not a crash. */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "library.h"

struct object {
	int kind;
	max_align_t contents[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *objects;

static int compare(const void *a, const void *b)
{
	return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static struct object *object_of(const void *contents)
{
	return (struct object *)((uintptr_t)contents - sizeof(struct object));
}

static void take_lock(void)
{
	pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
	pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(take_lock, drop_lock, drop_lock);
}

void *vlib_object_create(int kind, size_t size)
{
	struct object *object = calloc(1, sizeof(*object) + size);
	bool is_added;

	if (!object)
		return NULL;
	object->kind = kind;
	take_lock();
	is_added = tsearch(object, &objects, compare);
	drop_lock();
	if (is_added)
		return object->contents;
	free(object);
	return NULL;
}

bool vlib_object_is(const void *contents, int kind)
{
	const struct object *object = object_of(contents);
	bool is;

	take_lock();
	is = contents && tfind(object, &objects, compare) && object->kind == kind;
	drop_lock();
	return is;
}

void vlib_object_destroy(void *contents)
{
	struct object *object = object_of(contents);
	bool was_live;

	take_lock();
	was_live = contents && tdelete(object, &objects, compare);
	drop_lock();
	if (was_live)
		free(object);
}
