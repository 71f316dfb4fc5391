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

/**
 * struct vgpu_launch - A kernel and the grid to run it on
 *
 * Once vgpu_launch_check() has passed it, its shape and sizes are within the limits of its profile,
 * and it never changes.
 */
struct vgpu_launch {
	/** @program: Holds the kernel. Whoever made the launch has a reference. */
	const struct vgpu_program *program;

	/** @profile: The limits of the GPU that its context plays. */
	const struct vgpu_profile *profile;

	/** @function: The kernel's index among the program's functions. */
	u32 function;

	/** @grid: Blocks in x, y and z. */
	u32 grid[3];

	/** @block: Threads of a block in x, y and z. */
	u32 block[3];

	/** @cluster: Blocks of a cluster in x, y and z; all 0 if it has no clusters. */
	u16 cluster[3];

	/**
	 * @dynamic_shared_size: Bytes of shared memory a block, besides those that the kernel
	 * declares.
	 */
	u32 dynamic_shared_size;

	/** @local_size: Bytes of local memory a thread. */
	u32 local_size;

	/** @call_depth: How deep calls may nest. */
	u32 call_depth;

	/**
	 * @child_pool_size: Bytes for launches that its threads make; with 0 they can make none.
	 */
	u32 child_pool_size;

	/** @tx_log_size: Words that a transaction may touch: at least 1 if the program has any. */
	u32 tx_log_size;

	/** @env: The special registers from VGPU_SREG_ENV0 on. */
	u32 env[VGPU_NR_ENV];

	/** @counters: A GPU address, as in the packet, or 0. An observed launch does not count. */
	u64 counters;

	/** @params: The kernel's param_size bytes, 8-byte aligned. */
	const void *params;

	/**
	 * @observer: The first of a list that watches every step; read it with vgpu_observers().
	 */
	struct vgpu_observer *observer;

	/** @gang_warps: Warps a gang, from 1 to 8; 0 is the widest. */
	u32 gang_warps;
};

/**
 * vgpu_launch_check() - Hold a launch's kernel, shape and sizes against its program and the limits
 * @launch: From a packet or from a kernel, and not trusted.
 * @why: Gets a sentence if it is refused. It may be NULL.
 *
 * Context: Any, a step included.
 * Return: 0 or -EINVAL.
 */
int vgpu_launch_check(const struct vgpu_launch *launch, char *why);

/**
 * vgpu_launch_kernel() - Look at the kernel of a launch
 * @launch: One whose function is in range.
 *
 * Return: Its entry in the program's image.
 */
const struct vgpu_image_function *vgpu_launch_kernel(const struct vgpu_launch *launch);

/**
 * vgpu_launch_blocks() - Count the blocks of a launch
 * @launch: A checked launch, for which this cannot overflow.
 *
 * Return: The product of the grid's sides.
 */
static inline u64 vgpu_launch_blocks(const struct vgpu_launch *launch)
{
	return (u64)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

/**
 * vgpu_cluster_blocks() - Count the blocks of a launch's clusters
 * @launch: A checked launch.
 *
 * Return: The product of a cluster's sides, or 1 if it has no clusters.
 */
static inline u32 vgpu_cluster_blocks(const struct vgpu_launch *launch)
{
	const u16 *sides = launch->cluster;

	return sides[0] ? (u32)sides[0] * sides[1] * sides[2] : 1;
}

/* The first of the launch's observers, or NULL. In the kernel that is a constant. */
#define vgpu_observers(launch) (VGPU_OS_HAS_OBSERVERS ? (launch)->observer : NULL)

/**
 * struct vgpu_tm_clock - Orders the transactions of one address space
 */
struct vgpu_tm_clock {
	/**
	 * @time: Odd while an SM commits, which that SM finishes within its step. It has advanced
	 * once something was written.
	 */
	u64 time;
} __aligned(VGPU_OS_ALIGN);

/**
 * struct vgpu_grid - A launch that is running, which its SMs share
 *
 * Only @next_block changes while it runs.
 */
struct vgpu_grid {
	/** @launch: What runs. */
	const struct vgpu_launch *launch;

	/** @children: Where its threads put their launches, or NULL. */
	struct vgpu_children *children;

	/** @tm_clock: That of its context. */
	struct vgpu_tm_clock *tm_clock;

	/** @id: Its number in the context, for VGPU_SREG_GRIDID. */
	u32 id;

	/** @nr_sms: How many SMs the device has, whether or not all of them join. */
	u32 nr_sms;

	/** @nr_blocks: That of vgpu_launch_blocks(). */
	u64 nr_blocks;

	/**
	 * @next_block: The first block that no SM has taken, counting cluster by cluster. SMs
	 * advance it atomically, also past @nr_blocks.
	 */
	u64 next_block;
};

/**
 * struct vgpu_sm_size - The bytes of one SM's block slots for one queue
 *
 * The two parts never trade places, so no kernel pointer is ever left where a program can read it.
 */
struct vgpu_sm_size {
	/** @control: Paths, return addresses and barriers. */
	size_t control;

	/**
	 * @data: Registers, shared and local memory: zeroed when allocated, and one client's for
	 * good.
	 */
	size_t data;
};

#define VGPU_SM_ALIGN 64

/* Lives at the start of the control memory. */
struct vgpu_sm;

/**
 * enum vgpu_sm_status - How a step ended
 * @VGPU_SM_BUSY: There is more to run.
 * @VGPU_SM_POLLING: Busy, but every resident thread only polled: others should have the processor.
 * @VGPU_SM_DONE: The SM holds no block, and the grid has none left.
 * @VGPU_SM_FAULT: A thread has faulted, and vgpu_sm_fault() says how.
 * @VGPU_SM_SUSPENDED: Busy, and an observer has just suspended a warp.
 * @VGPU_SM_STALLED: Every warp that it holds is suspended, or waits at a barrier for one that is.
 */
enum vgpu_sm_status {
	VGPU_SM_BUSY,
	VGPU_SM_POLLING,
	VGPU_SM_DONE,
	VGPU_SM_FAULT,
	VGPU_SM_SUSPENDED,
	VGPU_SM_STALLED,
};

/**
 * vgpu_sm_residency() - Tell the occupancy of a launch
 * @launch: A checked launch.
 *
 * Return: How many of its blocks one SM keeps resident, which are whole clusters.
 */
u32 vgpu_sm_residency(const struct vgpu_launch *launch);

/**
 * vgpu_sm_size() - Tell how much memory an SM needs for a launch
 * @launch: A checked launch.
 *
 * Return: The sizes for vgpu_sm_start().
 */
struct vgpu_sm_size vgpu_sm_size(const struct vgpu_launch *launch);

/**
 * vgpu_sm_size_of_any() - Tell how much memory an SM needs for any child of a launch
 * @launch: A checked launch.
 *
 * Return: Enough for the launch itself, and for any kernel of its program with any shape and shared
 * size but no clusters.
 */
struct vgpu_sm_size vgpu_sm_size_of_any(const struct vgpu_launch *launch);

/**
 * vgpu_sm_start() - Ready memory to be an SM of a grid, outside any FPU section
 * @control: At least the control part of vgpu_sm_size(), aligned to VGPU_SM_ALIGN.
 * @data: Likewise, the data part.
 * @grid: Where the SM takes its blocks from.
 * @index: The SM's number, below &vgpu_grid.nr_sms.
 *
 * Return: The SM, which needs no freeing but that of its memory.
 */
struct vgpu_sm *vgpu_sm_start(void *control, void *data, struct vgpu_grid *grid, u32 index);

/**
 * vgpu_sm_step() - Run an SM for a bounded number of instructions: some tens of microseconds
 * @sm: The SM, which takes blocks from its grid as it has room for them.
 * @table: The address space. The SM keeps no pointer into a mapping afterwards.
 *
 * Context: Any thread, one at a time, inside an FPU section and while it counts as a reader of
 * @table.
 * Return: Whether, and how urgently, the SM wants another step.
 */
enum vgpu_sm_status vgpu_sm_step(struct vgpu_sm *sm, const struct vgpu_mmu_table *table);

/**
 * vgpu_sm_fault() - Say where an SM has faulted, or else where it is
 * @sm: One that is between steps.
 * @fault: After VGPU_SM_FAULT, gets all but the packet and program fields. Otherwise it gets the
 *     place of some resident thread, if there is one, with VGPU_FAULT_NONE.
 */
void vgpu_sm_fault(const struct vgpu_sm *sm, struct vgpu_fault *fault);

/**
 * enum vgpu_path_state - What the lanes of a path wait for
 * @VGPU_PATH_READY: Nothing but their turn.
 * @VGPU_PATH_YIELDED: They have stepped back, so that other paths of the warp can run.
 * @VGPU_PATH_AT_WARP_SYNC: Other lanes of their warp.
 * @VGPU_PATH_AT_BARRIER: Other threads of their block or cluster.
 */
enum vgpu_path_state {
	VGPU_PATH_READY,
	VGPU_PATH_YIELDED,
	VGPU_PATH_AT_WARP_SYNC,
	VGPU_PATH_AT_BARRIER,
};

/**
 * struct vgpu_path_info - Lanes of one warp that are at the same place
 */
struct vgpu_path_info {
	/** @block: The index of their block in the grid. */
	u32 block[3];

	/** @warp: The index of their warp in the block. */
	u32 warp;

	/** @mask: A bit for each of the lanes. */
	u32 mask;

	/** @pc: The index of their instruction in the image. */
	u32 pc;

	/** @call_depth: How many calls they are in. */
	u32 call_depth;

	/** @state: What they wait for. */
	enum vgpu_path_state state;
};

/**
 * vgpu_sm_visit_paths() - List where every resident thread is, for a dump
 * @sm: One that is between steps.
 * @visit: Called for each path of each resident warp.
 * @arg: For @visit.
 */
void vgpu_sm_visit_paths(const struct vgpu_sm *sm,
			 void (*visit)(void *arg, const struct vgpu_path_info *path), void *arg);

#endif
