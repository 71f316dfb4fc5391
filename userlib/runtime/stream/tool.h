/* SPDX-License-Identifier: MIT */
/* Tells the analysis tool, if there is one, what the program does. */
#ifndef VGPU_RUNTIME_TOOL_H
#define VGPU_RUNTIME_TOOL_H

#include "analysis.h"
#include "stream.h"

#define TOOL_HAS(member) __builtin_expect(runtime.tool &&runtime.tool->member, 0)

void tool_allocate(const struct allocation *allocation);
/* Another process can now write it. */
void tool_export(const struct allocation *allocation);
/* It is what kernels allocate from. */
void tool_heap(const struct allocation *allocation);
void tool_variable(uint64_t address, uint64_t size, const char *name);
/* Returns whether it has taken the allocation, to release it much later. */
bool tool_release(struct allocation *allocation);
/* Releases all that it has taken. */
void tool_release_all(void);
/* The stream frees it after the work that it has now. */
void tool_retire(struct vgpu_stream *stream, const struct allocation *allocation);
/* Returns the last error, which says why the call is refused. A launch has no @address. */
vgpuError_t tool_refused(enum vgpu_tool_call call, const void *address);
/* Bytes to leave unused after an allocation. */
size_t tool_gap(void);

/* For the stream's next operation. Gives a launch its ticket. */
void tool_enqueue(struct vgpu_stream *stream, struct point after, struct vgpu_packet *packet);
/* What the stream does from here on may be ordered after anything. */
void tool_wait_unknown(struct vgpu_stream *stream);
/* For a copy or fill that was just queued, or without a @stream just done. A fill has no @src. */
vgpuError_t tool_transfer(struct vgpu_stream *stream, const vgpuRegion *dst, const vgpuRegion *src,
			  const vgpuExtent *extent);
void tool_host_wait(struct point point);

#endif
