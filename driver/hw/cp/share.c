// SPDX-License-Identifier: GPL-2.0 OR MIT
/* At each level of the tree, the ready child that has used least time runs next. */
#include "share.h"

static bool before(u64 a, u64 b)
{
	return (s64)(a - b) < 0;
}

/*
 * One that was idle keeps at most one slice of credit: enough for a short job to go ahead of any
 * number of busy siblings, and too little to starve them.
 */
static u64 least_used(const struct vgpu_share *share)
{
	return share->parent->floor - ((u64)VGPU_SLICE_NS << share->cost_shift);
}

/**
 * vgpu_share_init() - Add a node that is not ready to a tree
 * @share: The new node. While it is not ready nothing points to it, so it needs no removing.
 * @parent: NULL for the root.
 * @cost_shift: See &vgpu_share.cost_shift.
 */
void vgpu_share_init(struct vgpu_share *share, struct vgpu_share *parent, unsigned int cost_shift)
{
	share->parent = parent;
	share->cost_shift = cost_shift;
	share->floor = 0;
	share->used = parent ? least_used(share) : 0;
	INIT_LIST_HEAD(&share->node);
	INIT_LIST_HEAD(&share->ready);
}

static void enqueue(struct vgpu_share *share)
{
	for (; share->parent && list_empty(&share->node); share = share->parent) {
		if (before(share->used, least_used(share)))
			share->used = least_used(share);
		list_add_tail(&share->node, &share->parent->ready);
	}
}

static void dequeue(struct vgpu_share *share)
{
	for (; share->parent && list_empty(&share->ready); share = share->parent)
		list_del_init(&share->node);
}

/**
 * vgpu_share_set_ready() - Say whether a leaf has work for a thread
 * @leaf: The leaf, whose ancestors follow it.
 * @ready: Its state, which need not have changed.
 */
void vgpu_share_set_ready(struct vgpu_share *leaf, bool ready)
{
	if (ready)
		enqueue(leaf);
	else
		dequeue(leaf);
}

/**
 * vgpu_share_pick() - Choose who runs next
 * @root: The tree.
 *
 * Return: The ready leaf that is owed most, or NULL.
 */
struct vgpu_share *vgpu_share_pick(struct vgpu_share *root)
{
	struct vgpu_share *share = root;

	while (!list_empty(&share->ready)) {
		struct vgpu_share *best = list_first_entry(&share->ready, struct vgpu_share, node);
		struct vgpu_share *child;

		list_for_each_entry(child, &share->ready, node)
			if (before(child->used, best->used))
				best = child;
		if (before(share->floor, best->used))
			share->floor = best->used;
		share = best;
	}
	return share == root ? NULL : share;
}

/**
 * vgpu_share_charge() - Count time against a leaf and its ancestors
 * @leaf: Who runs.
 * @ns: For how long. A negative charge is a refund.
 */
void vgpu_share_charge(struct vgpu_share *leaf, s64 ns)
{
	for (struct vgpu_share *share = leaf; share->parent; share = share->parent)
		share->used += (u64)ns << share->cost_shift;
}
