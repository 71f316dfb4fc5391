/* SPDX-License-Identifier: MIT */
/* What libvgpu does for `vgpu prof`. All but the first are called only if runtime.recorder is set. */
#ifndef VGPU_RUNTIME_PROFILE_H
#define VGPU_RUNTIME_PROFILE_H

#include "../memory/memory.h"
#include "stream.h"

void profile_start(void);
/* Records the work that has ended, and waits for none. */
void profile_exit(void);

/* Queues a packet so that it is measured. */
vgpuError_t profile_submit(struct vgpu_stream *stream, const struct vgpu_packet *packet);
/* Records and frees what a released allocation measured. */
void profile_release(struct allocation *allocation);

uint64_t profile_clock(void);
/* A copy that the host has just made. Pageable memory has no block. */
void profile_host_copy(const struct vgpu_stream *stream, const struct block *src,
		       const struct block *dst, const vgpuExtent *extent, uint64_t start_ns);

#endif
