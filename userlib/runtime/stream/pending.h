/* SPDX-License-Identifier: MIT */
/*
 * Keeps track of the work that a tool has yet to see. The tool's log says whether there is any, so
 * that a process which dies with some does not pass for one that was watched to the end.
 */
#ifndef VGPU_RUNTIME_PENDING_H
#define VGPU_RUNTIME_PENDING_H

#include "stream.h"

/* For the operation that the stream has just got. */
void pending_add(struct vgpu_stream *stream);
/*
 * Gives an id to the launch that the stream submits next. Returns vgpuErrorNotReady while the
 * device has so many that none is free.
 */
vgpuError_t pending_add_launch(struct vgpu_stream *stream, uint16_t *id);
/* The host has waited, so all may have ended. */
void pending_update(void);
/* At exit: waits for the work for as long as it makes progress. Sleeps. */
void pending_finish(void);

#endif
