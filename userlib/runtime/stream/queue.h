/* SPDX-License-Identifier: MIT */
/*
 * Lends the device's queues to streams. A queue holds the registers and stacks of the largest
 * kernel that it has run, so a client has about as many as it has busy streams, and no more.
 */
#ifndef VGPU_RUNTIME_QUEUE_H
#define VGPU_RUNTIME_QUEUE_H

#include "stream.h"

/* Returns a negative errno: -ENOSPC while all the queues that the device allows are busy. */
int queue_acquire(struct vgpu_stream *stream);
/* The stream has no unfinished job. */
void queue_release(struct vgpu_stream *stream);
/* Frees the memory that @stream's launch could use. Returns whether busy queues hold more. */
bool queues_make_room(struct vgpu_stream *stream);
/* Frees the idle queues that a burst of work has left. */
void queues_trim(struct client *client);

#endif
