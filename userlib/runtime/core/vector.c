// SPDX-License-Identifier: MIT
/* Growing arrays of pointers. */
#include <errno.h>
#include <stdlib.h>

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

void vector_free(struct vector *vector)
{
	free(vector->items);
	*vector = (struct vector){};
}
