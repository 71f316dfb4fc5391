/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Fair shares of the SMs' time, in a tree: the engine, its users, their contexts, their queues. */
#ifndef VGPU_HW_CP_SHARE_H
#define VGPU_HW_CP_SHARE_H

#include "../os/os.h"

/* How long a thread runs one queue before it chooses again. */
#define VGPU_SLICE_NS (500 * NSEC_PER_USEC)

/* The caller serialises all use of one tree. */
struct vgpu_share {
	struct vgpu_share *parent;
	/* In the parent's @ready while a leaf at or below this one has work for a thread. */
	struct list_head node;
	struct list_head ready;
	/* Time used, times 2^@cost_shift. It wraps, and compares with that of siblings only. */
	u64 used;
	/* The most that a child had used when it was picked. */
	u64 floor;
	unsigned int cost_shift;
};

void vgpu_share_init(struct vgpu_share *share, struct vgpu_share *parent, unsigned int cost_shift);
void vgpu_share_set_ready(struct vgpu_share *leaf, bool ready);

/* The ready leaf that is owed most, or NULL. */
struct vgpu_share *vgpu_share_pick(struct vgpu_share *root);

/* A negative charge is a refund. */
void vgpu_share_charge(struct vgpu_share *leaf, s64 ns);

static inline bool vgpu_share_is_ready(const struct vgpu_share *share)
{
	return !list_empty(share->parent ? &share->node : &share->ready);
}

#endif
