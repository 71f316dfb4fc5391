/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The seam for tools that need more than a GPU holds. An observed launch runs in gangs of one warp
 * and one instruction at a time; other launches never come here.
 */
#ifndef VGPU_HW_OBSERVER_H
#define VGPU_HW_OBSERVER_H

#include "sm.h"

struct vgpu_gang;
struct vgpu_op;

/* The warp that an event is about. */
struct vgpu_warp_view {
	const struct vgpu_grid *grid;
	u32 sm;
	/* Numbers below VGPU_BLOCK_SLOTS and VGPU_WARP_SLOTS that it keeps while it is resident. */
	u32 block_slot;
	u32 warp_slot;
	const u32 *block;
	/* Within the block. */
	u32 warp;
	/* The lanes that have not exited. */
	u32 alive;
	const struct vgpu_gang *gang;
};

/* A warp's access, before it is checked. Generic addresses are resolved. */
struct vgpu_access_view {
	enum vgpu_access access;
	u32 size;
	u8 space[VGPU_WARP_SIZE];
	u64 address[VGPU_WARP_SIZE];
};

/* An instruction that @lanes are about to execute. One that waits has finished waiting. */
struct vgpu_step_view {
	u32 pc;
	const struct vgpu_insn *insn;
	u32 lanes;
	/* NULL unless the instruction has an address. */
	const struct vgpu_access_view *access;
	/* Either all the lanes are in a transaction, or none. */
	bool in_transaction;
};

/*
 * Any of these may be NULL. They are called from the thread that runs the SM, so from several at
 * once unless the engine has one thread.
 */
struct vgpu_observer {
	/* These two are given the block's first warp. */
	void (*block_start)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp);
	void (*block_end)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp);
	void (*step)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
		     const struct vgpu_step_view *step);
	/* During the step of a tex: a lane reads this texel, or a blend that starts with it. */
	void (*texel)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp, u32 lane,
		      u64 address, u32 size);
	/* All living lanes of the warp have reached a barrier. */
	void (*barrier_arrive)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
			       u32 barrier);
	/* A barrier lets @warps of the block go. */
	void (*barrier_release)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
				u32 barrier, u32 warps);
	/* @lanes have met at an instruction that takes a mask. */
	void (*warp_sync)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
			  u32 lanes);
	/*
	 * The transactions of @lanes have committed, in the order of the lanes, or else have ended
	 * with no effect. No step is shown of one that another has made stale since its last.
	 */
	void (*transaction_end)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
				u32 lanes, bool committed);
	/*
	 * Chooses which of the warp slots in @ready steps next; any other number ends the step.
	 * With this, an SM keeps as many blocks resident as it can.
	 */
	u32 (*pick)(struct vgpu_observer *observer, u32 sm, u32 ready);
	/*
	 * Takes the place of all SMs, for a model that keeps one clock for the whole device: it runs
	 * the grid's blocks in seats of @host, for about as long as vgpu_sm_step() would. @state is
	 * NULL at first and kept between calls. A grid that is killed just gets no further call.
	 */
	enum vgpu_sm_status (*drive)(struct vgpu_observer *observer, struct vgpu_sm *host,
				     const struct vgpu_grid *grid, void **state);
};

/* A lane of operand @n of the instruction at @pc; 0 or 1 for a predicate. */
u64 vgpu_warp_operand(const struct vgpu_warp_view *warp, u32 pc, u32 n, u32 lane);

/* Room for one block at a time, for use inside drive(). Warps are numbered within the block. */
struct vgpu_seat;

enum vgpu_seat_status {
	VGPU_SEAT_READY,
	/* Ready, but it has been polling, and others must get their turn. */
	VGPU_SEAT_POLLING,
	/* Until another warp of the block reaches a barrier or exits. */
	VGPU_SEAT_WAITING,
	VGPU_SEAT_EXITED,
	/* The host has the fault, and drive() must return VGPU_SM_FAULT. */
	VGPU_SEAT_FAULT,
};

/* Its threads see themselves on SM @index. Returns NULL when out of memory. */
struct vgpu_seat *vgpu_seat_create(struct vgpu_sm *host, u32 index);
void vgpu_seat_destroy(struct vgpu_seat *seat);
/* Starts the grid's next block in an empty seat. Returns false if there is none. */
bool vgpu_seat_admit(struct vgpu_seat *seat);
/* Finds a warp's next instruction and the lanes that take part. The rest need a ready warp. */
enum vgpu_seat_status vgpu_seat_fetch(struct vgpu_seat *seat, u32 warp, u32 *pc, u32 *lanes);
/* These two are for an instruction with an address; conflicts are those that a counter would add. */
void vgpu_seat_access(const struct vgpu_seat *seat, u32 warp, struct vgpu_access_view *view);
u32 vgpu_seat_conflicts(const struct vgpu_seat *seat, u32 warp, u32 lanes);
/* Executes the instruction. One that reads the clock gets @clock, which is not 0. */
void vgpu_seat_step(struct vgpu_seat *seat, u32 warp, u64 clock);

/* The rest is for the SM. */
void vgpu_view_access(const struct vgpu_gang *gang, const struct vgpu_op *op,
		      struct vgpu_access_view *view);
struct vgpu_warp_view vgpu_view_warp(const struct vgpu_gang *gang);
void vgpu_announce(const struct vgpu_gang *gang, const struct vgpu_op *op, bool in_transaction);
void vgpu_observed_run(struct vgpu_gang *gang, int *budget);

#define vgpu_notify(gang, event, ...)                                         \
	do {                                                                  \
		const struct vgpu_gang *about = (gang);                       \
		struct vgpu_observer *observer = about->sm->launch->observer; \
                                                                              \
		if (unlikely(observer) && observer->event) {                  \
			struct vgpu_warp_view view = vgpu_view_warp(about);   \
                                                                              \
			observer->event(observer, &view, ##__VA_ARGS__);      \
		}                                                             \
	} while (0)

#endif
