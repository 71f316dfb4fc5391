/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Fair shares of the SMs' time, in a tree: the engine, its users, their contexts, their queues. */
#ifndef VGPU_HW_CP_SHARE_H
#define VGPU_HW_CP_SHARE_H

#include "../os/os.h"

/* How long a thread runs one queue before it chooses again. */
#define VGPU_SLICE_NS (500 * NSEC_PER_USEC)

/**
 * struct vgpu_share - A node in the tree that divides the SMs' time
 *
 * The caller serialises all use of one tree.
 */
struct vgpu_share {
	/** @parent: NULL in the root. */
	struct vgpu_share *parent;

	/**
	 * @node: In the parent's @ready while a leaf at or below this one has work for a thread.
	 */
	struct list_head node;

	/** @ready: The children that have work. */
	struct list_head ready;

	/**
	 * @used: Nanoseconds used, shifted left by @cost_shift. It wraps, and compares with that of
	 * siblings only.
	 */
	u64 used;

	/**
	 * @floor: The most that a child had used when it was picked. One that was idle starts near
	 * it.
	 */
	u64 floor;

	/** @cost_shift: Each step halves the node's weight among its siblings. */
	unsigned int cost_shift;
};

void vgpu_share_init(struct vgpu_share *share, struct vgpu_share *parent, unsigned int cost_shift);
void vgpu_share_set_ready(struct vgpu_share *leaf, bool ready);

/* The ready leaf that is owed most, or NULL. */
struct vgpu_share *vgpu_share_pick(struct vgpu_share *root);

/* A negative charge is a refund. */
void vgpu_share_charge(struct vgpu_share *leaf, s64 ns);

/**
 * vgpu_share_is_ready() - Tell whether there is work at or below a node
 * @share: Any node, the root included.
 *
 * Return: True if some leaf there is ready.
 */
static inline bool vgpu_share_is_ready(const struct vgpu_share *share)
{
	return !list_empty(share->parent ? &share->node : &share->ready);
}

#endif
