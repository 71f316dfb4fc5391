/* SPDX-License-Identifier: MIT */
/* Measures work for `vgpu prof`. These are called only if runtime.recorder is set. */
#ifndef VGPU_RUNTIME_MEASURE_H
#define VGPU_RUNTIME_MEASURE_H

#include "../memory/memory.h"
#include "stream.h"

/* Queues a packet so that it is measured. */
vgpuError_t measure_submit(struct vgpu_stream *stream, const struct vgpu_packet *packet);
/* As tool_submit(). */
vgpuError_t measure_prepare(struct vgpu_stream *stream, void *job, size_t size);
uint64_t measure_clock(void);
/* A copy that the host has just made. Pageable memory has no block. */
void measure_host_copy(const struct vgpu_stream *stream, const struct block *src,
		       const struct block *dst, const vgpuExtent *extent, uint64_t start_ns);
/* A host operation that has just ended, and had ranges of @bytes in all. */
void measure_host_op(const struct vgpu_stream *stream, const char *name, uint64_t bytes,
		     uint64_t start_ns);

#endif
