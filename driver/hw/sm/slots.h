/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The inside of an SM: its block slots, and what its gangs share. */
#ifndef VGPU_HW_SLOTS_H
#define VGPU_HW_SLOTS_H

#include "gang.h"

/* An SM rounds its resident blocks up to whole clusters, so it may pass the limits of a profile. */
#define VGPU_MAX_GROUPS (VGPU_BLOCK_SLOTS + VGPU_MAX_CLUSTER_BLOCKS - 1)
#define VGPU_MAX_RESIDENT_WARPS (VGPU_MAX_CLUSTER_BLOCKS * VGPU_MAX_BLOCK_WARPS)
#define VGPU_NR_SREGS (VGPU_SREG_EXPLICIT_CLUSTER + 1)

/**
 * struct vgpu_layout - How a launch divides an SM's memory
 * @block_threads: Threads of a block.
 * @block_warps: Warps of a block.
 * @block_shared: Its bytes of shared memory, static and dynamic, rounded up as the hardware does.
 * @gang_width: Warps of a gang.
 * @group_blocks: Blocks of a &struct vgpu_group.
 * @group_gangs: Gangs of one.
 * @nr_groups: Groups of the SM.
 * @cluster_blocks: Blocks of a cluster. If that is more than 1, each is a group.
 * @has_ranked_addresses: It is, and shared addresses say which of them they are in.
 * @nr_values: Registers and constants of a gang.
 * @gang: Bytes of one gang, in the two parts of the SM's memory.
 * @group: Bytes of one group.
 */
struct vgpu_layout {
	u32 block_threads;
	u32 block_warps;
	u32 block_shared;
	u32 gang_width;
	u32 group_blocks;
	u32 group_gangs;
	u32 nr_groups;
	u32 cluster_blocks;
	bool has_ranked_addresses;
	u32 nr_values;
	struct vgpu_sm_size gang;
	struct vgpu_sm_size group;
};

/**
 * struct vgpu_group - Blocks that become resident together
 * @gangs: NULL until the group is first used in this launch.
 * @blocks: Its blocks.
 * @nr_blocks: How many it last started.
 * @nr_live_gangs: Those that have not ended; 0 if the group is empty.
 * @turn: The gang whose turn it is.
 * @nr_live_groups: In the first group of a cluster: its groups that are not empty.
 * @rank_turn: Likewise: the one whose turn it is.
 *
 * A group is one block with as many gangs as it needs, or one gang with as many blocks as it can
 * hold. The SM gives turns and new blocks to the groups of a cluster together, and knows them by
 * the first. Without clusters, each group is such a first one.
 */
struct vgpu_group {
	struct vgpu_gang *gangs;
	struct vgpu_block *blocks;
	u32 nr_blocks;
	u32 nr_live_gangs;
	u32 turn;
	u32 nr_live_groups;
	u32 rank_turn;
};

/**
 * struct vgpu_range - The addresses that a window allows
 * @bias: Is added to an address, which gives a number.
 * @last: The highest number that is allowed.
 * @low_bits: Bits that the number must not have.
 * @shift: Shifting the number left by this gives its offset.
 */
struct vgpu_range {
	u64 bias;
	u32 last;
	u32 low_bits;
	u32 shift;
};

/**
 * struct vgpu_tlb_entry - What an instruction found when it last went to memory in this step
 * @mapping: The one that it last used, or NULL.
 * @owner: The instruction and its way of addressing. @range and @host hold while this and the next
 *     two are the same.
 * @base: What its addresses counted from.
 * @stride: Of its addresses.
 * @range: The addresses that it may use.
 * @host: Where offset 0 is.
 */
struct vgpu_tlb_entry {
	const struct vgpu_mapping *mapping;
	u64 owner;
	u64 base;
	s64 stride;
	struct vgpu_range range;
	u8 *host;
} __aligned(VGPU_SM_ALIGN);

/**
 * struct vgpu_cost - What an access would cost on a GPU
 * @count: Sectors, or bank conflicts.
 * @excess: How many of them other addresses could avoid.
 */
struct vgpu_cost {
	u32 count;
	u32 excess;
};

#define VGPU_KNOWN_COST_BITS 8

/**
 * struct vgpu_known_cost - Addresses whose cost is known; see simd/run/count.c
 * @words: Of the lanes or the rows, relative to the first.
 * @active: The lanes that took part.
 * @kind: The size, space and direction, and the warps; never 0.
 * @stride: Within a row.
 * @cost: The result.
 */
struct vgpu_known_cost {
	u32 words[VGPU_WARP_SIZE];
	union vgpu_mask active;
	u32 kind;
	u32 stride;
	struct vgpu_cost cost;
} __aligned(VGPU_SM_ALIGN);

/**
 * struct vgpu_sm - An SM while it runs one grid
 * @grid: The grid.
 * @launch: The grid's.
 * @layout: Of its memory. The groups' control memory follows this structure.
 * @data: Its data memory.
 * @index: Among the device's SMs.
 * @param_size: Bytes of the kernel's parameters.
 * @sregs: The special registers that are the same for all threads.
 * @table: The address space; only during a step, as are the next three.
 * @tlb_used: A bit for each entry of @tlb that is filled.
 * @counters: By instruction, in the client's memory; NULL unless the launch counts.
 * @samples: Likewise, but only SM 0 has them.
 * @tm_batch: Only for a program with transactions, after the groups in the control memory.
 * @known_costs: Only for a counted launch, at the end of the control memory.
 * @drive_state: Of an observer that drives from this SM; in a block slot, its tag.
 * @nr_drives: The steps that such an observer has had.
 * @clock: If this is a block slot of such an observer: what the clock reads.
 * @first_block_slot: And its number.
 * @next_block: The first of the blocks that it has taken from the grid and not yet started.
 * @end_block: The end of those.
 * @grid_is_empty: There are no more to take.
 * @nr_resident: Groups that are not empty.
 * @turn: The first group of the cluster whose turn it is.
 * @quantum: The cost of the turn so far.
 * @idle_turns: Turns in a row that ended in a yield.
 * @fault: The one that has stopped it, if any has.
 * @fault_lane: Within the gang that faulted.
 * @tlb: By &vgpu_op.site.
 * @scratch: A number a lane, for the length of one instruction. From here on nothing is cleared.
 * @groups: Those of @layout are used.
 *
 * One thread at a time steps it, so nothing here needs a lock.
 */
struct vgpu_sm {
	struct vgpu_grid *grid;
	const struct vgpu_launch *launch;
	struct vgpu_layout layout;
	u8 *data;
	u32 index;
	u32 param_size;
	u32 sregs[VGPU_NR_SREGS];

	const struct vgpu_mmu_table *table;
	u64 tlb_used;
	struct vgpu_counters *counters;
	struct vgpu_sample *samples;

	struct vgpu_tm_batch *tm_batch;
	struct vgpu_known_cost *known_costs;

	void *drive_state;
	u64 nr_drives;
	u64 clock;
	u32 first_block_slot;

	u64 next_block;
	u64 end_block;
	bool grid_is_empty;

	u32 nr_resident;
	u32 turn;
	int quantum;
	u32 idle_turns;
	struct vgpu_fault fault;
	u32 fault_lane;
	struct vgpu_tlb_entry tlb[VGPU_TLB_ENTRIES];
	u32 scratch[VGPU_GANG_LANES] __aligned(VGPU_SM_ALIGN);
	struct vgpu_group groups[VGPU_MAX_GROUPS];
} __aligned(VGPU_SM_ALIGN);

static inline void vgpu_sm_flush_tlb(struct vgpu_sm *sm)
{
	for (; sm->tlb_used; sm->tlb_used &= sm->tlb_used - 1)
		sm->tlb[__builtin_ctzll(sm->tlb_used)] = (struct vgpu_tlb_entry){};
}

bool vgpu_group_admit(struct vgpu_sm *sm, struct vgpu_group *first);
u64 vgpu_cancel_cluster(struct vgpu_sm *sm);
void vgpu_thread_index(const struct vgpu_gang *gang, u32 lane, u32 index[3]);

#endif
