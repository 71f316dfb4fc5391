/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Contexts, and the users that they belong to. */
#ifndef VGPU_HW_CP_CONTEXT_H
#define VGPU_HW_CP_CONTEXT_H

#include "../observer.h"
#include "engine.h"

struct vgpu_hw_user {
	struct list_head node;
	struct vgpu_share share;
	u32 id;
	u32 nr_contexts;
};

struct vgpu_hw_context {
	struct vgpu_engine *engine;
	struct vgpu_context_config config;
	struct vgpu_hw_user *user;
	struct list_head node;
	struct vgpu_share share;
	struct list_head queues;
	u32 pins;

	/* Serialises changes of the address space, outside the engine's lock. Guards @spare. */
	struct mutex mmu_lock;
	/* Written under both locks. */
	struct vgpu_mmu_table *table;
	struct vgpu_mmu_table *spare;

	/* Slices read it between steps, with no lock, and end when it has changed. */
	u32 interrupts;
	/* Read with no lock. */
	u32 timeout_ms;
	u32 nr_grids;
	u64 busy_ns;

	/* Kept by observer/suspend.c. The first stops the watchdog, and the second all queues. */
	bool has_suspended_warps;
	bool is_paused;
	u32 nr_inspections;

	bool dead;
	bool killed;
	struct vgpu_fault fault;
	/* The queue whose first job halted the context, until that job is done. */
	struct vgpu_hw_queue *guilty;

	/* A lock of its own, which only the SMs touch. */
	struct vgpu_tm_clock tm_clock;
};

#define vgpu_context_observers(context) vgpu_observers(&(context)->config)

void vgpu_context_interrupt(struct vgpu_hw_context *context);

#endif
