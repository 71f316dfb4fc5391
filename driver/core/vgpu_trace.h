/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM vgpu

#if !defined(VGPU_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define VGPU_TRACE_H

#include <linux/dma-fence.h>
#include <linux/tracepoint.h>

#include "vgpu_client.h"

/* clang-format off */

/* The queue is named by its fence context, which the dma_fence events share. */
DECLARE_EVENT_CLASS(vgpu_job,
	TP_PROTO(const struct vgpu_client *client, const struct dma_fence *fence, int error),
	TP_ARGS(client, fence, error),
	TP_STRUCT__entry(
		__field(u64, client)
		__field(u64, queue)
		__field(u64, seqno)
		__field(u32, device)
		__field(int, error)
	),
	TP_fast_assign(
		__entry->client = client->id;
		__entry->queue = fence->context;
		__entry->seqno = fence->seqno;
		__entry->device = client->vdev->index;
		__entry->error = error;
	),
	TP_printk("device=%u client=%llu queue=%llu seqno=%llu error=%d", __entry->device,
		  __entry->client, __entry->queue, __entry->seqno, __entry->error)
);

DEFINE_EVENT(vgpu_job, vgpu_job_submit,
	TP_PROTO(const struct vgpu_client *client, const struct dma_fence *fence, int error),
	TP_ARGS(client, fence, error)
);

DEFINE_EVENT(vgpu_job, vgpu_job_ring,
	TP_PROTO(const struct vgpu_client *client, const struct dma_fence *fence, int error),
	TP_ARGS(client, fence, error)
);

DEFINE_EVENT(vgpu_job, vgpu_job_start,
	TP_PROTO(const struct vgpu_client *client, const struct dma_fence *fence, int error),
	TP_ARGS(client, fence, error)
);

DEFINE_EVENT(vgpu_job, vgpu_job_done,
	TP_PROTO(const struct vgpu_client *client, const struct dma_fence *fence, int error),
	TP_ARGS(client, fence, error)
);

DECLARE_EVENT_CLASS(vgpu_binding,
	TP_PROTO(const struct vgpu_client *client, u64 address, u64 size),
	TP_ARGS(client, address, size),
	TP_STRUCT__entry(
		__field(u64, client)
		__field(u64, address)
		__field(u64, size)
	),
	TP_fast_assign(
		__entry->client = client->id;
		__entry->address = address;
		__entry->size = size;
	),
	TP_printk("client=%llu address=0x%llx size=%llu", __entry->client, __entry->address,
		  __entry->size)
);

DEFINE_EVENT(vgpu_binding, vgpu_bind,
	TP_PROTO(const struct vgpu_client *client, u64 address, u64 size),
	TP_ARGS(client, address, size)
);

DEFINE_EVENT(vgpu_binding, vgpu_unbind,
	TP_PROTO(const struct vgpu_client *client, u64 address, u64 size),
	TP_ARGS(client, address, size)
);

TRACE_EVENT(vgpu_context_fault,
	TP_PROTO(const struct vgpu_client *client, const struct vgpu_fault *fault),
	TP_ARGS(client, fault),
	TP_STRUCT__entry(
		__field(u64, client)
		__field(u64, address)
		__field(u32, reason)
		__field(u32, program)
		__field(u32, pc)
	),
	TP_fast_assign(
		__entry->client = client->id;
		__entry->address = fault->address;
		__entry->reason = fault->reason;
		__entry->program = fault->program;
		__entry->pc = fault->pc;
	),
	TP_printk("client=%llu reason=%u program=%u pc=%u address=0x%llx", __entry->client,
		  __entry->reason, __entry->program, __entry->pc, __entry->address)
);

/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH core
#define TRACE_INCLUDE_FILE vgpu_trace
#include <trace/define_trace.h>
