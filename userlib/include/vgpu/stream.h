/* SPDX-License-Identifier: MIT */
/* Streams, events and host callbacks. */
#ifndef VGPU_API_STREAM_H
#define VGPU_API_STREAM_H

#include "error.h"

/*
 * The legacy stream, also named by NULL, waits for the context's blocking streams and they wait for
 * it. The per-thread stream is a blocking stream that each thread has in each context.
 */
#define vgpuStreamLegacy ((vgpuStream_t)1)
#define vgpuStreamPerThread ((vgpuStream_t)2)

enum {
	vgpuStreamDefault = 0,
	vgpuStreamNonBlocking = 1,
};

VGPU_API vgpuError_t vgpuStreamCreate(vgpuStream_t *stream);
VGPU_API vgpuError_t vgpuStreamCreateWithFlags(vgpuStream_t *stream, unsigned int flags);
/* A lower number is a higher priority; it is clamped to the range. */
VGPU_API vgpuError_t vgpuStreamCreateWithPriority(vgpuStream_t *stream, unsigned int flags,
						  int priority);
VGPU_API vgpuError_t vgpuDeviceGetStreamPriorityRange(int *least, int *greatest);
/* Returns at once; the stream's work still runs. */
VGPU_API vgpuError_t vgpuStreamDestroy(vgpuStream_t stream);
VGPU_API vgpuError_t vgpuStreamSynchronize(vgpuStream_t stream);
VGPU_API vgpuError_t vgpuStreamQuery(vgpuStream_t stream);
VGPU_API vgpuError_t vgpuStreamGetFlags(vgpuStream_t stream, unsigned int *flags);
VGPU_API vgpuError_t vgpuStreamGetPriority(vgpuStream_t stream, int *priority);
/* The device may go on at the old priority while the stream keeps busy. */
VGPU_API vgpuError_t vgpuStreamSetPriority(vgpuStream_t stream, int priority);

/* What a front end has been told about a stream or a kernel node. It starts as zeros, and is only kept. */
typedef struct vgpuHints {
	uint64_t words[12];
} vgpuHints;

VGPU_API vgpuError_t vgpuStreamGetHints(vgpuStream_t stream, vgpuHints *hints);
VGPU_API vgpuError_t vgpuStreamSetHints(vgpuStream_t stream, const vgpuHints *hints);
VGPU_API vgpuError_t vgpuStreamGetId(vgpuStream_t stream, unsigned long long *id);
VGPU_API vgpuError_t vgpuStreamGetCtx(vgpuStream_t stream, vgpuContext_t *context);

enum {
	vgpuEventWaitDefault = 0,
	/* In a capture, adds a node that waits for the event. */
	vgpuEventWaitExternal = 1,
};

/* The event may be another context's or device's. */
VGPU_API vgpuError_t vgpuStreamWaitEvent(vgpuStream_t stream, vgpuEvent_t event,
					 unsigned int flags);

/*
 * Both kinds of callback run on a thread of libvgpu, after the stream's earlier work and before its
 * later work. They may call libvgpu, but not wait for their own stream. If the context has died, a
 * host function is skipped, and a stream callback gets the error.
 */
typedef void (*vgpuHostFn_t)(void *data);
typedef void (*vgpuStreamCallback_t)(vgpuStream_t stream, vgpuError_t status, void *data);

VGPU_API vgpuError_t vgpuLaunchHostFunc(vgpuStream_t stream, vgpuHostFn_t function, void *data);
VGPU_API vgpuError_t vgpuStreamAddCallback(vgpuStream_t stream, vgpuStreamCallback_t callback,
					   void *data, unsigned int flags);
/* Whether the caller is in one of those, in a host node, or in a user object's destructor. */
VGPU_API int vgpuThreadIsInCallback(void);

enum {
	vgpuEventDefault = 0,
	vgpuEventBlockingSync = 1,
	vgpuEventDisableTiming = 2,
	vgpuEventInterprocess = 4,
};

VGPU_API vgpuError_t vgpuEventCreate(vgpuEvent_t *event);
VGPU_API vgpuError_t vgpuEventCreateWithFlags(vgpuEvent_t *event, unsigned int flags);
VGPU_API vgpuError_t vgpuEventGetFlags(vgpuEvent_t event, unsigned int *flags);
VGPU_API vgpuError_t vgpuEventDestroy(vgpuEvent_t event);
VGPU_API vgpuError_t vgpuEventRecord(vgpuEvent_t event, vgpuStream_t stream);

enum {
	vgpuEventRecordDefault = 0,
	/* In a capture, adds a node that records the event. */
	vgpuEventRecordExternal = 1,
};

VGPU_API vgpuError_t vgpuEventRecordWithFlags(vgpuEvent_t event, vgpuStream_t stream,
					      unsigned int flags);
VGPU_API vgpuError_t vgpuEventQuery(vgpuEvent_t event);
VGPU_API vgpuError_t vgpuEventSynchronize(vgpuEvent_t event);
VGPU_API vgpuError_t vgpuEventElapsedTime(float *ms, vgpuEvent_t start, vgpuEvent_t end);
/* When the event happened, in nanoseconds of CLOCK_MONOTONIC. */
VGPU_API vgpuError_t vgpuEventGetTimestamp(uint64_t *ns, vgpuEvent_t event);

/* A user event is not recorded: it happens when the host signals it, or destroys it. */
VGPU_API vgpuError_t vgpuEventCreateUser(vgpuEvent_t *event);
VGPU_API vgpuError_t vgpuEventSignal(vgpuEvent_t event);

/* The event was created with vgpuEventInterprocess and vgpuEventDisableTiming. */
VGPU_API vgpuError_t vgpuIpcGetEventHandle(vgpuIpcHandle *handle, vgpuEvent_t event);
VGPU_API vgpuError_t vgpuIpcOpenEventHandle(vgpuEvent_t *event, vgpuIpcHandle handle);

#endif
