/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the command processor sees of an SM: block slots that it runs in small steps. */
#ifndef VGPU_HW_SM_H
#define VGPU_HW_SM_H

#include "mmu.h"
#include "profile.h"
#include "program.h"
#include "vgpu_packets.h"

struct vgpu_children;
struct vgpu_observer;

/* A launch whose shape and sizes are within the limits of its profile. It never changes. */
struct vgpu_launch {
	const struct vgpu_program *program;
	const struct vgpu_profile *profile;
	u32 function;
	u32 grid[3];
	u32 block[3];
	u32 dynamic_shared_size;
	u32 local_size;
	u32 call_depth;
	u32 child_pool_size;
	/* At least 1 if the program has transactions. */
	u32 tx_log_size;
	u32 env[VGPU_NR_ENV];
	/* A GPU address, as in the packet. An observed launch does not count. */
	u64 counters;
	/* The kernel's param_size bytes, 8-byte aligned. */
	const void *params;
	/* The first of a list that watches every step; read it with vgpu_observers(). */
	struct vgpu_observer *observer;
	/* Warps a gang, from 1 to 8; 0 is the widest. */
	u32 gang_warps;
};

int vgpu_launch_check(const struct vgpu_launch *launch, char *why);

const struct vgpu_image_function *vgpu_launch_kernel(const struct vgpu_launch *launch);

static inline u64 vgpu_launch_blocks(const struct vgpu_launch *launch)
{
	return (u64)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

/* The first of the launch's observers, or NULL. In the kernel that is a constant. */
#define vgpu_observers(launch) (VGPU_OS_HAS_OBSERVERS ? (launch)->observer : NULL)

/*
 * Orders the transactions of one address space. It is odd while an SM commits, which that SM
 * finishes within its step, and has advanced once something was written.
 */
struct vgpu_tm_clock {
	u64 time;
} __aligned(VGPU_OS_ALIGN);

/* A launch that is running. */
struct vgpu_grid {
	const struct vgpu_launch *launch;
	/* Where its threads put their launches, or NULL. */
	struct vgpu_children *children;
	struct vgpu_tm_clock *tm_clock;
	u32 id;
	u32 nr_sms;
	u64 nr_blocks;
	/* The first block that no SM has taken. SMs advance it atomically, also past nr_blocks. */
	u64 next_block;
};

/*
 * The memory of one SM's block slots for one queue. The two parts never trade places, so no
 * kernel pointer is ever left where a program can read it.
 */
struct vgpu_sm_size {
	/* Paths, return addresses and barriers. */
	size_t control;
	/* Registers, shared and local memory: zeroed when allocated, and one client's for good. */
	size_t data;
};

#define VGPU_SM_ALIGN 64

/* Lives at the start of the control memory. */
struct vgpu_sm;

enum vgpu_sm_status {
	VGPU_SM_BUSY,
	/* Busy, but every resident thread only polled: others should have the processor. */
	VGPU_SM_POLLING,
	/* It holds no block, and the grid has none left. */
	VGPU_SM_DONE,
	VGPU_SM_FAULT,
	/* Busy, and an observer has just suspended a warp. */
	VGPU_SM_SUSPENDED,
	/* Every warp that it holds is suspended, or waits at a barrier for one that is. */
	VGPU_SM_STALLED,
};

/* How many blocks of a launch one SM keeps resident. */
u32 vgpu_sm_residency(const struct vgpu_launch *launch);

struct vgpu_sm_size vgpu_sm_size(const struct vgpu_launch *launch);

/* Enough for the same launch with any kernel of its program, and any shape and shared size. */
struct vgpu_sm_size vgpu_sm_size_of_any(const struct vgpu_launch *launch);

/* Readies memory of at least vgpu_sm_size(), aligned to VGPU_SM_ALIGN, to be SM @index of @grid. */
struct vgpu_sm *vgpu_sm_start(void *control, void *data, struct vgpu_grid *grid, u32 index);

/*
 * Takes blocks from the grid and runs them for a bounded number of instructions: some tens of
 * microseconds. Any thread may call it, one at a time, inside an FPU section and the guard under
 * which it read @table. The SM keeps no pointer into a mapping afterwards.
 */
enum vgpu_sm_status vgpu_sm_step(struct vgpu_sm *sm, const struct vgpu_mmu_table *table);

/*
 * Describes the fault after VGPU_SM_FAULT, but for the packet and program fields. Otherwise gives
 * the place of some resident thread, if there is one, with VGPU_FAULT_NONE.
 */
void vgpu_sm_fault(const struct vgpu_sm *sm, struct vgpu_fault *fault);

enum vgpu_path_state {
	VGPU_PATH_READY,
	VGPU_PATH_YIELDED,
	VGPU_PATH_AT_WARP_SYNC,
	VGPU_PATH_AT_BARRIER,
};

/* Lanes of one warp that are at the same place. */
struct vgpu_path_info {
	u32 block[3];
	u32 warp;
	u32 mask;
	u32 pc;
	u32 call_depth;
	enum vgpu_path_state state;
};

/* Calls @visit for each path of each resident warp of an SM that is between steps. */
void vgpu_sm_visit_paths(const struct vgpu_sm *sm,
			 void (*visit)(void *arg, const struct vgpu_path_info *path), void *arg);

#endif
