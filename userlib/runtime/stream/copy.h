/* SPDX-License-Identifier: MIT */
/* Copies and fills. */
#ifndef VGPU_RUNTIME_COPY_H
#define VGPU_RUNTIME_COPY_H

#include "stream.h"

static inline bool extent_is_empty(const vgpuExtent *extent)
{
	return !extent->width || !extent->height || !extent->depth;
}

vgpuError_t copy_check(const vgpuMemcpy3DParams *params);
vgpuError_t fill_check(const vgpuMemset3DParams *params);

/* These come after stream_begin(). With @wait they are the plain forms of the calls. They sleep. */
vgpuError_t copy_enqueue(struct vgpu_stream *stream, const vgpuMemcpy3DParams *params, bool wait);
vgpuError_t fill_enqueue(struct vgpu_stream *stream, const vgpuMemset3DParams *params, bool wait);

#endif
