/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Contexts, and the users that they belong to. */
#ifndef VGPU_HW_CP_CONTEXT_H
#define VGPU_HW_CP_CONTEXT_H

#include "../observer.h"
#include "engine.h"

/**
 * struct vgpu_hw_user - The contexts that divide one share of the SMs between them
 */
struct vgpu_hw_user {
	/** @node: In &vgpu_engine.users. */
	struct list_head node;

	/** @share: Below the engine's. */
	struct vgpu_share share;

	/** @id: The &vgpu_context_config.user of those contexts. */
	u32 id;

	/** @nr_contexts: The user is freed with the last of them. */
	u32 nr_contexts;
};

/**
 * struct vgpu_hw_context - An address space and its queues, which die together
 */
struct vgpu_hw_context {
	/** @engine: Constant, as are @config and @user. */
	struct vgpu_engine *engine;

	/** @config: As it was created, but with no profile. */
	struct vgpu_context_config config;

	/** @user: Whose share it draws on. */
	struct vgpu_hw_user *user;

	/** @node: In &vgpu_engine.contexts. */
	struct list_head node;

	/** @share: Below the user's. */
	struct vgpu_share share;

	/** @queues: By &vgpu_hw_queue.node. */
	struct list_head queues;

	/** @pins: Threads that work on it while they have dropped the lock. */
	u32 pins;

	/**
	 * @mmu_lock: Serialises changes of the address space, outside the engine's lock. A running
	 * job never takes it, so memory may be allocated under it.
	 */
	struct mutex mmu_lock;

	/** @table: The mappings that a new slice reads. Written under both locks. */
	struct vgpu_mmu_table *table;

	/** @spare: Where the next change is prepared. Under @mmu_lock. */
	struct vgpu_mmu_table *spare;

	/** @interrupts: Slices read it between steps, with no lock, and end when it has changed. */
	u32 interrupts;

	/**
	 * @timeout_ms: For the jobs that are made next; 0 is none. Read and written with no lock.
	 */
	u32 timeout_ms;

	/** @profile_lock: Nothing else is locked under it, and a running job never takes it. */
	struct mutex profile_lock;

	/** @profile: For the jobs that are made next, which copy it. Under @profile_lock. */
	struct vgpu_profile profile;

	/** @nr_grids: Grids begun, which numbers them. */
	u32 nr_grids;

	/** @busy_ns: Time spent on it, summed over the threads. */
	u64 busy_ns;

	/**
	 * @has_suspended_warps: An observer holds a warp, so the watchdog does not count. This and
	 * the next two are kept by observer/suspend.c.
	 */
	bool has_suspended_warps;

	/**
	 * @is_paused: No queue gets a slice: a warp holds the whole context, or it is being
	 * inspected.
	 */
	bool is_paused;

	/** @nr_inspections: Calls of vgpu_context_inspect() in progress. */
	u32 nr_inspections;

	/** @dead: Halted: none of its queues gets another slice. */
	bool dead;

	/** @killed: Besides, its queues are stopped, and so is any new one. */
	bool killed;

	/** @fault: The first cause of death. Constant once @dead is set. */
	struct vgpu_fault fault;

	/** @guilty: The queue whose first job halted the context, until that job is done. */
	struct vgpu_hw_queue *guilty;

	/** @tm_clock: A lock of its own, which only the SMs touch. */
	struct vgpu_tm_clock tm_clock;
};

#define vgpu_context_observers(context) vgpu_observers(&(context)->config)

void vgpu_context_interrupt(struct vgpu_hw_context *context);

#endif
