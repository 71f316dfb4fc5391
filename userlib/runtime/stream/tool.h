/* SPDX-License-Identifier: MIT */
/* Tells the analysis tool, if there is one, what the program puts into streams. */
#ifndef VGPU_RUNTIME_STREAM_TOOL_H
#define VGPU_RUNTIME_STREAM_TOOL_H

#include "../core/tool.h"
#include "stream.h"

/* The stream frees it after the work that it has now. */
void tool_retire(struct vgpu_stream *stream, const struct allocation *allocation);
/* For the stream's next operation. Gives a launch its number. */
void tool_enqueue(struct vgpu_stream *stream, struct point after, struct vgpu_packet *packet);
/* What the stream does from here on may be ordered after anything. */
void tool_wait_unknown(struct vgpu_stream *stream);
/* For a copy or fill that was just queued, or without a @stream just done. A fill has no @src. */
vgpuError_t tool_transfer(struct vgpu_stream *stream, const vgpuRegion *dst, const vgpuRegion *src,
			  const vgpuExtent *extent);
void tool_host_wait(struct point point);

#endif
