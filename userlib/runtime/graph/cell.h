/* SPDX-License-Identifier: MIT */
/*
 * A cell is a piece of a device's memory that the allocation nodes of graphs take turns to use. It
 * is bound at the addresses of all of them, and the order of their streams keeps them apart.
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
	/* Where the last turn ended. */
	struct point freed;
};

/* Returns a reference to one that has no user, is ready for @stream, and has @size bytes. */
struct cell *cell_get(struct device *device, size_t size, struct vgpu_stream *stream);
/* Accepts NULL. */
void cell_put(struct cell *cell);
/* Whether @stream could use it without waiting for another stream. */
bool cell_is_ready(const struct cell *cell, const struct vgpu_stream *stream);
/* Begins a turn, or with NULL ends it. */
void cell_take(struct cell *cell, struct graph_memory *user);

#endif
