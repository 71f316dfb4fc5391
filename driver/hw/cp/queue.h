/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Queues: a ring of jobs, and the state of the packet at its head. */
#ifndef VGPU_HW_CP_QUEUE_H
#define VGPU_HW_CP_QUEUE_H

#include "job.h"
#include "slots.h"
#include "transfer.h"

enum vgpu_phase {
	/* The next packet has not begun. */
	VGPU_PHASE_READY,
	/* One thread runs its first step, which is all that most packets need. */
	VGPU_PHASE_FIRST_STEP,
	/* As many threads as it can use may run it. */
	VGPU_PHASE_SPREAD,
	/* A thread is telling the owner that a job is done. */
	VGPU_PHASE_RETIRING,
};

struct vgpu_hw_queue {
	struct vgpu_hw_context *context;
	void *owner;
	struct list_head node;
	struct vgpu_share share;
	u32 pins;

	struct vgpu_hw_job *ring[VGPU_RING_SIZE];
	u64 head;
	u64 tail;
	/* Nothing more starts; and then, once the ring is empty, nothing more is taken. */
	bool stopped;
	bool closed;
	u64 busy_ns;

	/* The packet at the head of the ring. */
	enum vgpu_phase phase;
	u32 nr_slices;
	struct vgpu_transfer transfer;
	struct vgpu_grid grid;
	u32 nr_sms_started;
	struct list_head parked;
	/* SMs that cannot run until an observer resumes a warp. */
	struct list_head stalled;
	/* The descendant of the packet's own launch that runs now or next, if one does. */
	const struct vgpu_launch *child;

	struct vgpu_slots *slots;
};

/* The job at the head of a ring that is not empty. */
static inline struct vgpu_hw_job *vgpu_queue_job(const struct vgpu_hw_queue *queue)
{
	return queue->ring[queue->head % VGPU_RING_SIZE];
}

static inline bool vgpu_queue_may_run(const struct vgpu_hw_queue *queue)
{
	return !queue->stopped && !queue->context->dead;
}

u32 vgpu_queue_sms_to_start(const struct vgpu_hw_queue *queue);
u32 vgpu_queue_demand(const struct vgpu_hw_queue *queue);
void vgpu_queue_update(struct vgpu_hw_queue *queue);
void vgpu_queue_retire(struct vgpu_hw_queue *queue, int error);
void vgpu_queue_stop_locked(struct vgpu_hw_queue *queue);

#endif
