/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Block slots: the memory in which SMs keep a queue's resident blocks. */
#ifndef VGPU_HW_CP_SLOTS_H
#define VGPU_HW_CP_SLOTS_H

#include "context.h"

/**
 * struct vgpu_slot_memory - The two allocations of one SM
 */
struct vgpu_slot_memory {
	/** @size: Their bytes, as charged to the owner; zero if there are none. */
	struct vgpu_sm_size size;

	/** @control: What only the engine reads. */
	void *control;

	/** @data: What programs can read. */
	void *data;
};

/**
 * struct vgpu_slot - The block slots of one SM for one queue
 *
 * &vgpu_engine.lock guards the fields up to @spare_is_newer, except that the thread which runs the
 * SM sets @sm. &vgpu_slots.grow_lock guards the last three.
 */
struct vgpu_slot {
	/** @sm: From when the SM joins the running grid until it is done; then NULL. */
	struct vgpu_sm *sm;

	/** @in_use: The running grid has @memory, which therefore cannot be replaced. */
	bool in_use;

	/**
	 * @node: In &vgpu_hw_queue.parked or &vgpu_hw_queue.stalled while in use and on no thread.
	 */
	struct list_head node;

	/** @suspension: The widest among its warps, as of its last slice. */
	enum vgpu_suspension suspension;

	/** @memory: What the SM runs in. */
	struct vgpu_slot_memory memory;

	/**
	 * @spare: Larger memory that waits for the slot to be free; or, after that, the old one,
	 * until a later submit frees it.
	 */
	struct vgpu_slot_memory spare;

	/** @spare_is_newer: Which of those two @spare is. */
	bool spare_is_newer;

	/** @promised: The size that jobs may rely on. */
	struct vgpu_sm_size promised;

	/** @wanted: The size that the job being made needs; otherwise equal to @promised. */
	struct vgpu_sm_size wanted;

	/** @fresh: Memory on its way into or out of the slot, while a job is made. */
	struct vgpu_slot_memory fresh;
};

/**
 * struct vgpu_slots - The block slots of one queue, on all SMs
 */
struct vgpu_slots {
	/** @context: Whose owner is charged for them. Constant. */
	struct vgpu_hw_context *context;

	/**
	 * @grow_lock: Serialises growth, outside the engine's lock. A running job never takes it,
	 * so memory may be allocated under it.
	 */
	struct mutex grow_lock;

	/** @bytes: All that is charged. Written under @grow_lock, read with no lock. */
	size_t bytes;

	/** @has_spares: Some slot has spare memory. Under @grow_lock. */
	bool has_spares;

	/** @nr_sms: The most that any profile gives the engine. */
	u32 nr_sms;

	/** @slot: One for each SM, and a last one for the pool of child launches. */
	struct vgpu_slot slot[];
};

/**
 * vgpu_slots_pool() - Find the memory for child launches
 * @slots: Those of the queue.
 *
 * Return: A slot that no SM runs in, and whose control memory is the pool.
 */
static inline struct vgpu_slot *vgpu_slots_pool(struct vgpu_slots *slots)
{
	return &slots->slot[slots->nr_sms];
}

struct vgpu_slots *vgpu_slots_create(struct vgpu_hw_context *context);
void vgpu_slots_destroy(struct vgpu_slots *slots);
int vgpu_slots_reserve(struct vgpu_slots *slots, const struct vgpu_launch *launches,
		       u32 nr_launches, char *why);
void vgpu_slot_take(struct vgpu_slot *slot);

#endif
