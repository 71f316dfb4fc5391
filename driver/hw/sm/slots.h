/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The inside of an SM: its block slots, and what its gangs share. */
#ifndef VGPU_HW_SLOTS_H
#define VGPU_HW_SLOTS_H

#include "gang.h"

/*
 * Blocks become resident a group at a time. A group is one block with as many gangs as it needs,
 * or one gang with as many blocks as it can hold.
 */
struct vgpu_layout {
	u32 block_threads;
	u32 block_warps;
	/* Static and dynamic, rounded up as the hardware does. */
	u32 block_shared;
	u32 gang_width;
	u32 group_blocks;
	u32 group_gangs;
	u32 nr_groups;
	u32 nr_values;
	/* Bytes of one gang and of one group, in the two parts of the SM's memory. */
	struct vgpu_sm_size gang;
	struct vgpu_sm_size group;
};

struct vgpu_group {
	/* NULL until the group is first used in this launch. */
	struct vgpu_gang *gangs;
	struct vgpu_block *blocks;
	u32 nr_blocks;
	u32 nr_live_gangs;
	/* The gang whose turn it is. */
	u32 turn;
};

/*
 * The addresses that a window allows. Adding @bias to one of them gives a number from 0 to @last
 * without any of @low_bits, and shifting that left by @shift gives its offset.
 */
struct vgpu_range {
	u64 bias;
	u32 last;
	u32 low_bits;
	u32 shift;
};

/* What an instruction found when it last went to memory in this step. */
struct vgpu_tlb_entry {
	const struct vgpu_mapping *mapping;
	/* The rest holds while these three are the same; the last two are its address's. */
	u64 owner;
	u64 base;
	s64 stride;
	struct vgpu_range range;
	u8 *host;
} __aligned(VGPU_SM_ALIGN);

/* Sectors or bank conflicts, and how many of them another pattern could avoid. */
struct vgpu_cost {
	u32 count;
	u32 excess;
};

#define VGPU_KNOWN_COST_BITS 8

/* Addresses whose cost is known; see simd/run/count.c. */
struct vgpu_known_cost {
	u32 words[VGPU_WARP_SIZE];
	union vgpu_mask active;
	/* Never 0. */
	u32 kind;
	u32 stride;
	struct vgpu_cost cost;
} __aligned(VGPU_SM_ALIGN);

struct vgpu_sm {
	struct vgpu_grid *grid;
	const struct vgpu_launch *launch;
	struct vgpu_layout layout;
	u8 *data;
	u32 index;
	u32 param_size;
	/* The special registers that are the same for all threads. */
	u32 sregs[VGPU_SREG_ENV_LAST + 1];

	/* Only during a step: the address space, and a bit for each entry of the TLB that is filled. */
	const struct vgpu_mmu_table *table;
	u64 tlb_used;
	/* By instruction, in the client's memory. Only SM 0 has samples. */
	struct vgpu_counters *counters;
	struct vgpu_sample *samples;

	/* Only for a program with transactions, after the groups in the control memory. */
	struct vgpu_tm_batch *tm_batch;
	/* Only for a counted launch, at the end of the control memory. */
	struct vgpu_known_cost *known_costs;

	/* For an observer that drives: a host's state and steps, a block slot's clock and number. */
	void *drive_state;
	u64 nr_drives;
	u64 clock;
	u32 first_block_slot;

	/* Blocks that it has taken from the grid and not yet started. */
	u64 next_block;
	u64 end_block;
	bool grid_is_empty;

	struct vgpu_group groups[VGPU_BLOCK_SLOTS];
	u32 nr_resident;
	/* The group whose turn it is, and the cost of the turn so far. */
	u32 turn;
	int quantum;
	/* Turns in a row that ended in a yield. */
	u32 idle_turns;
	struct vgpu_fault fault;
	/* Within the gang that faulted. */
	u32 fault_lane;
	struct vgpu_tlb_entry tlb[VGPU_TLB_ENTRIES];
	/* A number a lane, for the length of one instruction. Last, as it needs no clearing. */
	u32 scratch[VGPU_GANG_LANES] __aligned(VGPU_SM_ALIGN);
} __aligned(VGPU_SM_ALIGN);

static inline void vgpu_sm_flush_tlb(struct vgpu_sm *sm)
{
	for (; sm->tlb_used; sm->tlb_used &= sm->tlb_used - 1)
		sm->tlb[__builtin_ctzll(sm->tlb_used)] = (struct vgpu_tlb_entry){};
}

/* Fills an empty group with the next blocks. Returns false if there are none. */
bool vgpu_group_admit(struct vgpu_sm *sm, struct vgpu_group *group);

/* The thread's index within its block. */
void vgpu_thread_index(const struct vgpu_gang *gang, u32 lane, u32 index[3]);

#endif
