/* SPDX-License-Identifier: MIT */
/* Host operations, for calls and for graphs. */
#ifndef VGPU_RUNTIME_HOST_OP_H
#define VGPU_RUNTIME_HOST_OP_H

#include "stream.h"

vgpuError_t host_op_check(const vgpuHostOpParams *params);
/* After stream_begin(), on a stream that does not capture. Does not sleep. */
vgpuError_t host_op_enqueue(struct vgpu_stream *stream, const vgpuHostOpParams *params);

#endif
