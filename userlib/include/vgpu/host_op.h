/* SPDX-License-Identifier: MIT */
/*
 * Host operations: functions of the host that take a kernel's place in a stream, and work on the
 * device's memory where it lies. Libraries such as cuBLAS are made of them.
 */
#ifndef VGPU_API_HOST_OP_H
#define VGPU_API_HOST_OP_H

#include "error.h"

/* An operation that is running. It is good until its function returns. */
typedef struct vgpu_host_op *vgpuHostOp_t;

/* It must not queue work or wait for any. In a dead context it is skipped. */
typedef void (*vgpuHostOpFn_t)(vgpuHostOp_t op, const void *argument);

enum {
	/* It takes less time than waking a thread, so the caller runs it if the stream is idle. */
	vgpuHostOpBrief = 1,
	/* The call returns when it has run, with the context's error. It cannot be captured. */
	vgpuHostOpWait = 2,
};

typedef struct vgpuHostOpParams {
	/* For messages and tools. It is not copied, and must last as long as the process. */
	const char *name;
	vgpuHostOpFn_t function;
	/* The function gets a copy of these bytes, which is aligned to 8. */
	const void *argument;
	size_t size;
	unsigned int flags;
	/* The context whose memory it may use; NULL for that of the stream. */
	vgpuContext_t context;
	uint64_t reserved[4];
} vgpuHostOpParams;

VGPU_API vgpuError_t vgpuLaunchHostOp(const vgpuHostOpParams *params, vgpuStream_t stream);

enum {
	vgpuHostOpRead = 1,
	vgpuHostOpWrite = 2,
	/* Only some of the bytes are used, so `vgpu check` finds no race or unset value in them. */
	vgpuHostOpPartly = 4,
};

/* @height rows of @width bytes, each @pitch bytes after the one before. */
typedef struct vgpuHostOpRange {
	/* For messages. */
	const char *name;
	const void *address;
	size_t width, height, pitch;
	unsigned int access;
	/* Of @address: a power of two, or 0 for none. */
	unsigned int alignment;
} vgpuHostOpRange;

/*
 * Gives the address at which the operation reaches a range, until it returns. A range that is not
 * within one allocation which the context may use in that way is a fault, as in a kernel: it kills
 * the context, and the operation must return. An empty range gives NULL and no fault.
 */
VGPU_API vgpuError_t vgpuHostOpMap(void **host, vgpuHostOp_t op, const vgpuHostOpRange *range);

/* Kills the context with @error, for a fault that the operation has found itself. */
VGPU_API vgpuError_t vgpuHostOpFault(vgpuHostOp_t op, vgpuError_t error, const char *message);

#endif
