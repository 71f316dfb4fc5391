/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Queues: a ring of jobs, and the state of the packet at its head. */
#ifndef VGPU_HW_CP_QUEUE_H
#define VGPU_HW_CP_QUEUE_H

#include "job.h"
#include "slots.h"
#include "transfer.h"

/**
 * enum vgpu_phase - How far the packet at the head of a ring has come
 * @VGPU_PHASE_READY: It has not begun.
 * @VGPU_PHASE_FIRST_STEP: One thread runs its first step, which is all that most packets need.
 * @VGPU_PHASE_SPREAD: As many threads as it can use may run it.
 * @VGPU_PHASE_RETIRING: A thread is telling the owner that a job is done, and the next must wait.
 */
enum vgpu_phase {
	VGPU_PHASE_READY,
	VGPU_PHASE_FIRST_STEP,
	VGPU_PHASE_SPREAD,
	VGPU_PHASE_RETIRING,
};

/**
 * struct vgpu_hw_queue - A ring of jobs, of which one packet runs at a time
 */
struct vgpu_hw_queue {
	/** @context: Constant, as are @owner and @slots. */
	struct vgpu_hw_context *context;

	/** @owner: What &vgpu_engine_ops.context_halted gets if this queue is guilty. */
	void *owner;

	/** @node: In &vgpu_hw_context.queues. */
	struct list_head node;

	/**
	 * @share: A leaf below the context's, which is ready while one more thread would find work.
	 */
	struct vgpu_share share;

	/**
	 * @pins: Threads that work on it, other than in a slice, while they have dropped the lock.
	 */
	u32 pins;

	/** @ring: The jobs from @head up to @tail, at their position modulo the size. */
	struct vgpu_hw_job *ring[VGPU_RING_SIZE];

	/** @head: Jobs that the ring has finished. */
	u64 head;

	/** @tail: Jobs that it has taken. */
	u64 tail;

	/** @stopped: Nothing more starts, and the ring is being emptied. */
	bool stopped;

	/** @closed: The ring has been emptied, and takes nothing more. */
	bool closed;

	/** @busy_ns: Time spent on it, summed over the threads. */
	u64 busy_ns;

	/** @phase: That of the current packet, which the fields from here to @child describe. */
	enum vgpu_phase phase;

	/** @nr_slices: Threads that run it. While there are any, its job stays in the ring. */
	u32 nr_slices;

	/** @transfer: If it is a copy or fill. Slices use it with no lock. */
	struct vgpu_transfer transfer;

	/** @grid: If it is a launch. Slices use it with no lock. */
	struct vgpu_grid grid;

	/** @nr_sms_started: SMs that have joined @grid: always the lowest numbers. */
	u32 nr_sms_started;

	/** @parked: The slots of SMs that hold blocks and wait for a thread, oldest first. */
	struct list_head parked;

	/** @stalled: The slots of SMs that cannot run until an observer resumes a warp. */
	struct list_head stalled;

	/** @child: The descendant of the packet's own launch that runs now or next, if one does. */
	const struct vgpu_launch *child;

	/** @slots: The memory of the SMs. */
	struct vgpu_slots *slots;
};

/**
 * vgpu_queue_job() - Look at the head of a ring
 * @queue: One whose ring is not empty.
 *
 * Context: Under &vgpu_engine.lock, or in a slice of @queue.
 * Return: The job that runs now or next.
 */
static inline struct vgpu_hw_job *vgpu_queue_job(const struct vgpu_hw_queue *queue)
{
	return queue->ring[queue->head % VGPU_RING_SIZE];
}

/**
 * vgpu_queue_may_run() - Tell whether a queue is allowed more slices
 * @queue: The queue.
 *
 * Context: Under &vgpu_engine.lock.
 * Return: False once it is stopped or its context is halted.
 */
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
