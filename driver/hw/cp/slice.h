/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The part of the work that is done with no lock held. */
#ifndef VGPU_HW_CP_SLICE_H
#define VGPU_HW_CP_SLICE_H

#include "queue.h"

/**
 * struct vgpu_slice - One thread's turn on one queue
 *
 * It lives on that thread's stack. The fields up to @starts_job are filled in under the lock, and
 * the others are what came of it.
 */
struct vgpu_slice {
	/** @queue: Whose turn it is. */
	struct vgpu_hw_queue *queue;

	/** @job: The head of its ring. */
	struct vgpu_hw_job *job;

	/** @packet: The job's current packet, or NULL. */
	const struct vgpu_packet *packet;

	/** @work: What a step does. */
	enum vgpu_work work;

	/** @slot: The SM to run, for a launch. NULL if others took the last blocks first. */
	struct vgpu_slot *slot;

	/** @table: The address space, of which the slice counts as a reader. */
	struct vgpu_mmu_table *table;

	/** @interrupts: What &vgpu_hw_context.interrupts was at the start. */
	u32 interrupts;

	/** @first_step: The packet begins here, and the slice ends after one step. */
	bool first_step;

	/** @starts_job: The owner is to be told that the job has reached an SM. */
	bool starts_job;

	/** @status: That of the last step. */
	enum vgpu_sm_status status;

	/** @fault: The cause, after VGPU_SM_FAULT. */
	struct vgpu_fault fault;

	/** @busy_ns: How long the steps took by the clock, without the breaks between them. */
	u64 busy_ns;

	/**
	 * @watchdog_ns: What the watchdog counts: without preemption, and with sleep that stands
	 * for polling.
	 */
	u64 watchdog_ns;

	/** @end_ns: When it ended. */
	u64 end_ns;
};

void vgpu_slice_run(struct vgpu_slice *slice, u32 *polls);

#endif
