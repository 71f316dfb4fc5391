// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "span.h"

static int compare(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	if (a->holder != b->holder)
		return COMPARE(a->holder, b->holder);
	return COMPARE(a->size, b->size) ?: COMPARE((uintptr_t)a->address, (uintptr_t)b->address);
}

/* If the host has no memory for this, the hole stays unused until it merges with another. */
static void offer(struct tree *holes, struct span *hole)
{
	hole->is_hole = true;
	tree_add(holes, hole, compare);
}

static void withdraw(struct tree *holes, struct span *span)
{
	if (span->is_hole)
		tree_remove(holes, span, compare);
	span->is_hole = false;
}

static void forget_keeper(struct span *span)
{
	if (span->keeper)
		*span->keeper = NULL;
	span->keeper = NULL;
}

struct span *span_create(struct tree *holes, char *address, size_t size)
{
	struct span *span = zalloc(sizeof(*span));

	if (!span)
		return NULL;
	span->address = address;
	span->size = size;
	offer(holes, span);
	return span;
}

void span_destroy(struct tree *holes, struct span *span)
{
	withdraw(holes, span);
	forget_keeper(span);
	if (span->prev)
		span->prev->next = span->next;
	if (span->next)
		span->next->prev = span->prev;
	free(span);
}

struct span *span_find(const struct tree *holes, unsigned long long holder, size_t size)
{
	struct span *hole = tree_ceiling(holes, &(struct span){ .holder = holder, .size = size },
					 compare);

	return hole && hole->holder == holder ? hole : NULL;
}

/* Makes the first @size bytes of a hole a span in use. That may leave the hole empty. */
static struct span *split(struct tree *holes, struct span *hole, size_t size)
{
	struct span *front = zalloc(sizeof(*front));

	if (!front)
		return NULL;
	*front = (struct span){ hole->address, size, hole->prev, hole, .block = hole->block };
	if (hole->prev)
		hole->prev->next = front;
	hole->prev = front;
	withdraw(holes, hole);
	hole->address += size;
	hole->size -= size;
	if (hole->size)
		offer(holes, hole);
	return front;
}

struct span *span_cut(struct tree *holes, struct span *hole, char *address, size_t size)
{
	unsigned long long holder = hole->holder;
	struct span *padding = NULL, *span;

	if (address != hole->address) {
		padding = split(holes, hole, address - hole->address);
		if (!padding)
			return NULL;
	}
	span = split(holes, hole, size);
	if (!hole->size)
		span_destroy(holes, hole);
	if (padding)
		span_free(holes, padding, holder);
	return span;
}

static void absorb(struct tree *holes, struct span *span, struct span *neighbour)
{
	if (!neighbour || !neighbour->is_hole || neighbour->holder != span->holder)
		return;
	if (neighbour == span->prev)
		span->address = neighbour->address;
	span->size += neighbour->size;
	span_destroy(holes, neighbour);
}

struct span *span_free(struct tree *holes, struct span *span, unsigned long long holder)
{
	withdraw(holes, span);
	forget_keeper(span);
	span->holder = holder;
	absorb(holes, span, span->prev);
	absorb(holes, span, span->next);
	offer(holes, span);
	return span;
}
