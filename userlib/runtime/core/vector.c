// SPDX-License-Identifier: MIT
/* Growing arrays of pointers. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

vgpuError_t vector_reserve(struct vector *vector, size_t more)
{
	size_t room = max_size(vector->count + more, 2 * vector->room);
	void **items;

	if (more <= vector->room - vector->count)
		return vgpuSuccess;
	items = reallocarray(vector->items, room, sizeof(*items));
	if (!items)
		return fail_errno(-ENOMEM, "grow a list");
	vector->items = items;
	vector->room = room;
	return vgpuSuccess;
}

vgpuError_t vector_add(struct vector *vector, void *item)
{
	vgpuError_t err = vector_reserve(vector, 1);

	if (!err)
		vector->items[vector->count++] = item;
	return err;
}

/* From the end, where most searches succeed. Returns the index plus one, or 0. */
static size_t find(const struct vector *vector, const void *item)
{
	size_t end = vector->count;

	while (end && vector->items[end - 1] != item)
		end--;
	return end;
}

bool vector_has(const struct vector *vector, const void *item)
{
	return find(vector, item);
}

bool vector_remove(struct vector *vector, const void *item)
{
	size_t next = find(vector, item);

	if (!next)
		return false;
	memmove(&vector->items[next - 1], &vector->items[next],
		(vector->count - next) * sizeof(*vector->items));
	vector->count--;
	return true;
}

void vector_free(struct vector *vector)
{
	free(vector->items);
	*vector = (struct vector){};
}
