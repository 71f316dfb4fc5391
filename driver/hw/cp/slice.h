/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The part of the work that is done with no lock held. */
#ifndef VGPU_HW_CP_SLICE_H
#define VGPU_HW_CP_SLICE_H

#include "queue.h"

/* One thread's turn on one queue. */
struct vgpu_slice {
	struct vgpu_hw_queue *queue;
	struct vgpu_hw_job *job;
	const struct vgpu_packet *packet;
	enum vgpu_work work;
	struct vgpu_slot *slot;
	struct vgpu_mmu_table *table;
	u32 interrupts;
	bool first_step;
	bool starts_job;

	/* What came of it. */
	enum vgpu_sm_status status;
	struct vgpu_fault fault;
	u64 busy_ns;
	u64 watchdog_ns;
	u64 end_ns;
};

void vgpu_slice_run(struct vgpu_slice *slice, u32 *polls);

#endif
