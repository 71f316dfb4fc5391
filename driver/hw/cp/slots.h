/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Block slots: the memory in which SMs keep a queue's resident blocks. */
#ifndef VGPU_HW_CP_SLOTS_H
#define VGPU_HW_CP_SLOTS_H

#include "context.h"

struct vgpu_slot_memory {
	struct vgpu_sm_size size;
	void *control;
	void *data;
};

/* The block slots of one SM for one queue. */
struct vgpu_slot {
	/* From when the SM joins the running grid until it is done; then NULL. */
	struct vgpu_sm *sm;
	bool in_use;
	/* In the queue's @parked or @stalled while in use and on no thread. */
	struct list_head node;
	/* The widest among its warps, as of its last slice. */
	enum vgpu_suspension suspension;

	struct vgpu_slot_memory memory;
	/* Larger memory that waits for the slot to be free; or, after that, the old one. */
	struct vgpu_slot_memory spare;
	bool spare_is_newer;

	/* Under the queue's @grow_lock: the size that jobs may rely on, and a growth in progress. */
	struct vgpu_sm_size promised;
	struct vgpu_sm_size wanted;
	struct vgpu_slot_memory fresh;
};

struct vgpu_slots {
	struct vgpu_hw_context *context;
	struct mutex grow_lock;
	size_t bytes;
	bool has_spares;
	u32 nr_sms;
	struct vgpu_slot slot[];
};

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
