// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Block slots, in which an observer that drives a grid runs its blocks. Each is an SM of one
 * cluster, so the observer can give the device any number of resident warps, and step them in any order.
 */
#include "../tm.h"
#include "views.h"

struct vgpu_block_slot {
	struct vgpu_sm *host;
	struct vgpu_sm *sm;
	/* The ranks of the blocks whose end the observers have yet to hear of. */
	u32 occupied;
} __aligned(VGPU_SM_ALIGN);

struct vgpu_block_slot *vgpu_block_slot_create(struct vgpu_sm *host, u32 sm, u32 number)
{
	struct vgpu_sm_size size = vgpu_sm_size(host->launch);
	size_t control = ALIGN(size.control, VGPU_SM_ALIGN);
	struct vgpu_block_slot *slot = vgpu_os_zalloc(sizeof(*slot) + control + size.data);

	if (!slot)
		return NULL;
	slot->host = host;
	slot->sm = vgpu_sm_start(slot + 1, (u8 *)(slot + 1) + control, host->grid, sm);
	slot->sm->first_block_slot = number;
	return slot;
}

void vgpu_block_slot_destroy(struct vgpu_block_slot *slot)
{
	vgpu_os_free(slot);
}

bool vgpu_block_slot_admit(struct vgpu_block_slot *slot)
{
	if (!vgpu_group_admit(slot->sm, slot->sm->groups))
		return false;
	slot->occupied = BIT(slot->sm->layout.cluster_blocks) - 1;
	return true;
}

static struct vgpu_gang *gang_of(const struct vgpu_block_slot *slot, u32 warp)
{
	u32 block_warps = slot->sm->layout.block_warps;

	if (likely(warp < block_warps))
		return &slot->sm->groups->gangs[warp];
	return &slot->sm->groups[warp / block_warps].gangs[warp % block_warps];
}

/* The address space, and with it what the TLB holds, lasts for one step of the host. */
static struct vgpu_gang *enter(struct vgpu_block_slot *slot, u32 warp)
{
	if (slot->sm->nr_drives != slot->host->nr_drives) {
		slot->sm->nr_drives = slot->host->nr_drives;
		slot->sm->table = slot->host->table;
		vgpu_sm_flush_tlb(slot->sm);
	}
	return gang_of(slot, warp);
}

/* Returns the lanes of the next instruction, or 0 if the gang has first to change its state or path. */
static u32 fetch(struct vgpu_gang *gang)
{
	u32 lanes;

	if (gang->key == VGPU_KEY_NONE && !vgpu_path_resume(gang))
		return 0;
	lanes = vgpu_tm_next_lanes(gang);
	if (!lanes && gang->program->build->fetch(gang))
		lanes = gang->active.warp[0];
	return lanes;
}

/* A waiting warp of a cluster in which all others wait or have exited, or NULL. */
static struct vgpu_gang *find_deadlock(const struct vgpu_block_slot *slot)
{
	struct vgpu_gang *stuck = NULL;

	for (u32 warp = slot->sm->layout.block_warps * slot->sm->layout.cluster_blocks; warp--;) {
		struct vgpu_gang *gang = gang_of(slot, warp);

		if (gang->state == VGPU_GANG_BLOCKED)
			stuck = gang;
		else if (gang->state != VGPU_GANG_DONE)
			return NULL;
	}
	return stuck;
}

enum vgpu_fetch_status vgpu_block_slot_fetch(struct vgpu_block_slot *slot, u32 warp, u32 *pc,
					     u32 *lanes)
{
	enum vgpu_fetch_status status = VGPU_FETCH_READY;
	struct vgpu_gang *gang = enter(slot, warp), *stuck;
	const struct vgpu_block *block = gang->warp[0].block;

	while (gang->state == VGPU_GANG_RUNNING || gang->state == VGPU_GANG_YIELDED) {
		if (gang->state == VGPU_GANG_YIELDED)
			status = VGPU_FETCH_POLLING;
		gang->state = VGPU_GANG_RUNNING;
		*lanes = fetch(gang);
		if (*lanes) {
			*pc = vgpu_next_op(gang)->pc;
			return status;
		}
	}
	if (slot->occupied & BIT(block->rank) && !block->live) {
		slot->occupied &= ~BIT(block->rank);
		vgpu_notify(block->gang, block_end);
	}
	stuck = find_deadlock(slot);
	if (stuck)
		vgpu_gang_deadlock(stuck);
	if (!slot->sm->fault.reason)
		return gang->state == VGPU_GANG_DONE ? VGPU_FETCH_EXITED : VGPU_FETCH_WAITING;
	slot->host->fault = slot->sm->fault;
	return VGPU_FETCH_FAULT;
}

void vgpu_block_slot_access(const struct vgpu_block_slot *slot, u32 warp,
			    struct vgpu_access_view *view)
{
	const struct vgpu_gang *gang = gang_of(slot, warp);

	vgpu_view_access(gang, vgpu_next_op(gang), view);
}

u32 vgpu_block_slot_conflicts(const struct vgpu_block_slot *slot, u32 warp, u32 lanes)
{
	struct vgpu_gang *gang = gang_of(slot, warp);

	return gang->program->build->conflicts(gang, vgpu_next_op(gang), lanes);
}

void vgpu_block_slot_tag(struct vgpu_block_slot *slot, void *tag)
{
	slot->sm->drive_state = tag;
}

void vgpu_block_slot_step(struct vgpu_block_slot *slot, u32 warp, u64 clock)
{
	struct vgpu_gang *gang = enter(slot, warp);

	slot->sm->clock = clock;
	if (vgpu_tm_next_lanes(gang)) {
		gang->program->build->run_stepped(gang, &(int){ 1 });
		return;
	}
	/* The views cost time, and one that drives seldom needs them itself. */
	if (vgpu_observer_with(vgpu_observers(slot->sm->launch), step))
		vgpu_announce(gang, vgpu_next_op(gang), false);
	gang->program->build->step(gang);
}
