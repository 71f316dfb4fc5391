/* SPDX-License-Identifier: MIT */
/*
 * A cell is a piece of a device's memory that the allocation nodes of graphs take turns to use. It
 * is bound at the addresses of all of them, and the order of their streams keeps them apart.
 *
 * A node that finds its cell taken moves to another, which it cannot do before its own last turn has
 * ended. So that no launch waits for that, a turn that is kept beyond its launch shares a cell only
 * with turns that have ended, unless the device is full.
 */
#ifndef VGPU_RUNTIME_CELL_H
#define VGPU_RUNTIME_CELL_H

#include "../stream/stream.h"

struct cell {
	/* The nodes at whose addresses it is bound. */
	unsigned int refs;
	struct allocation *contents;
	/* Whose turn it is, or NULL. */
	struct graph_memory *user;
	/* Where the last turn ended, and whether it was kept beyond its launch. */
	struct point freed;
	bool was_kept;
};

/* Returns a reference to one that has no user and @size bytes, for a turn in @stream. */
struct cell *cell_get(struct device *device, size_t size, struct vgpu_stream *stream, bool is_kept);
/* Accepts NULL. */
void cell_put(struct cell *cell);
/* Whether such a turn could follow the last without making a stream or a later launch wait. */
bool cell_is_ready(const struct cell *cell, const struct vgpu_stream *stream, bool is_kept);
/* Begins a turn, or with NULL ends it. */
void cell_take(struct cell *cell, struct graph_memory *user);

#endif
