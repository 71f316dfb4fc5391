/* SPDX-License-Identifier: MIT */
/* Tells the analysis tool, if there is one, what the program puts into streams. */
#ifndef VGPU_RUNTIME_STREAM_TOOL_H
#define VGPU_RUNTIME_STREAM_TOOL_H

#include "../core/tool.h"
#include "stream.h"

/* The stream frees it after the work that it has now. */
void tool_retire(struct vgpu_stream *stream, const struct allocation *allocation);
/* Where tools take the stream's next operation to end. */
struct vgpu_tool_point tool_next_point(struct vgpu_stream *stream);
/* For the stream's next operation. Gives a launch its number. */
void tool_enqueue(struct vgpu_stream *stream, struct point after, struct vgpu_packet *packet);
/*
 * A job goes to the device, perhaps not for the first try. Returns vgpuErrorNotReady if it must
 * wait for earlier ones to end.
 */
vgpuError_t tool_submit(struct vgpu_stream *stream, void *job, size_t size);
void tool_order(struct vgpu_tool_point later, struct vgpu_tool_point earlier);
/* All that @inner does is a part of the call that @outer is running. */
void tool_nest(struct vgpu_stream *inner, struct vgpu_stream *outer);

/* The stream's next operation waits for a signal, whose id is returned. */
uint64_t tool_await_signal(struct vgpu_stream *stream);
/* A signal passes on what the host knows, and if it is @from_outside, all that was published. */
void tool_signal(uint64_t id, bool from_outside);
/* Other processes can learn that @point is reached. */
void tool_publish(struct point point);
void tool_host_wait_published(void);

/* A stream is taken apart. Its work is done, but the program may not know. */
void tool_end_stream(struct vgpu_stream *stream);
/* The legacy stream waits for the blocking ones among those, and the host for all. */
vgpuError_t tool_follow_ended(struct vgpu_stream *legacy);
void tool_host_wait_ended(const struct client *client);

/* For a copy or fill that was just queued, or without a @stream just done. A fill has no @src. */
vgpuError_t tool_transfer(struct vgpu_stream *stream, const vgpuRegion *dst, const vgpuRegion *src,
			  const vgpuExtent *extent);
void tool_host_wait(struct point point);

#endif
