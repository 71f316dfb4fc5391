// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Seats, in which an observer that drives a grid runs its blocks. Each is an SM of one block, so
 * the observer can give the device any number of resident warps, and step them in any order.
 */
#include "../observer.h"
#include "slots.h"
#include "../tm/tm.h"

struct vgpu_seat {
	struct vgpu_sm *host;
	struct vgpu_sm *sm;
} __aligned(VGPU_SM_ALIGN);

struct vgpu_seat *vgpu_seat_create(struct vgpu_sm *host, u32 index)
{
	struct vgpu_sm_size size = vgpu_sm_size(host->launch);
	size_t control = ALIGN(size.control, VGPU_SM_ALIGN);
	struct vgpu_seat *seat = vgpu_os_zalloc(sizeof(*seat) + control + size.data);

	if (!seat)
		return NULL;
	seat->host = host;
	seat->sm = vgpu_sm_start(seat + 1, (u8 *)(seat + 1) + control, host->grid, index);
	return seat;
}

void vgpu_seat_destroy(struct vgpu_seat *seat)
{
	vgpu_os_free(seat);
}

bool vgpu_seat_admit(struct vgpu_seat *seat)
{
	return vgpu_group_admit(seat->sm, seat->sm->groups);
}

static struct vgpu_gang *gang_of(const struct vgpu_seat *seat, u32 warp)
{
	return &seat->sm->groups->gangs[warp];
}

/* The address space, and with it what the TLB holds, lasts for one step of the host. */
static struct vgpu_gang *enter(struct vgpu_seat *seat, u32 warp)
{
	if (seat->sm->nr_drives != seat->host->nr_drives) {
		seat->sm->nr_drives = seat->host->nr_drives;
		seat->sm->table = seat->host->table;
		vgpu_sm_flush_tlb(seat->sm);
	}
	return gang_of(seat, warp);
}

static const struct vgpu_op *next_op(const struct vgpu_gang *gang)
{
	return gang->cursor ?: gang->program->runs[VGPU_KEY_RUN(gang->key)].first;
}

/* The lanes of the current path that the loop for transactions has to step. They go first. */
static u32 transactional_lanes(const struct vgpu_gang *gang)
{
	u32 lanes = gang->active.warp[0];

	if (likely(!gang->tm))
		return 0;
	return (lanes & gang->tm->open.warp[0])			  ?:
		       next_op(gang)->opcode == VGPU_OP_TX_COMMIT ? lanes :
								    0;
}

/* Returns the lanes of the next instruction, or 0 if the gang has first to change its state or path. */
static u32 fetch(struct vgpu_gang *gang)
{
	u32 lanes;

	if (gang->key == VGPU_KEY_NONE && !vgpu_path_resume(gang))
		return 0;
	lanes = transactional_lanes(gang);
	if (!lanes && gang->program->build->fetch(gang))
		lanes = gang->active.warp[0];
	return lanes;
}

/* A waiting warp of a block in which all others wait or have exited, or NULL. */
static struct vgpu_gang *find_deadlock(const struct vgpu_seat *seat)
{
	struct vgpu_gang *stuck = NULL;

	for (u32 warp = seat->sm->layout.block_warps; warp--;) {
		struct vgpu_gang *gang = gang_of(seat, warp);

		if (gang->state == VGPU_GANG_BLOCKED)
			stuck = gang;
		else if (gang->state != VGPU_GANG_DONE)
			return NULL;
	}
	return stuck;
}

enum vgpu_seat_status vgpu_seat_fetch(struct vgpu_seat *seat, u32 warp, u32 *pc, u32 *lanes)
{
	enum vgpu_seat_status status = VGPU_SEAT_READY;
	struct vgpu_gang *gang = enter(seat, warp), *stuck;

	while (gang->state == VGPU_GANG_RUNNING || gang->state == VGPU_GANG_YIELDED) {
		if (gang->state == VGPU_GANG_YIELDED)
			status = VGPU_SEAT_POLLING;
		gang->state = VGPU_GANG_RUNNING;
		*lanes = fetch(gang);
		if (*lanes) {
			*pc = vgpu_op_pc(gang->program, next_op(gang));
			return status;
		}
	}
	stuck = find_deadlock(seat);
	if (stuck)
		vgpu_gang_deadlock(stuck);
	if (!seat->sm->fault.reason)
		return gang->state == VGPU_GANG_DONE ? VGPU_SEAT_EXITED : VGPU_SEAT_WAITING;
	seat->host->fault = seat->sm->fault;
	return VGPU_SEAT_FAULT;
}

void vgpu_seat_access(const struct vgpu_seat *seat, u32 warp, struct vgpu_access_view *view)
{
	const struct vgpu_gang *gang = gang_of(seat, warp);

	vgpu_view_access(gang, next_op(gang), view);
}

u32 vgpu_seat_conflicts(const struct vgpu_seat *seat, u32 warp, u32 lanes)
{
	struct vgpu_gang *gang = gang_of(seat, warp);

	return gang->program->build->conflicts(gang, next_op(gang), lanes);
}

void vgpu_seat_step(struct vgpu_seat *seat, u32 warp, u64 clock)
{
	struct vgpu_gang *gang = enter(seat, warp);

	seat->sm->clock = clock;
	if (transactional_lanes(gang))
		gang->program->build->run_transactional(gang, NULL, &(int){ 1 });
	else
		gang->program->build->step(gang);
}
