/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A gang: up to eight warps that share a register file and are dispatched together. */
#ifndef VGPU_HW_GANG_H
#define VGPU_HW_GANG_H

#include "../program/decoded.h"
#include "../program/values.h"
#include "../sm.h"

/* Paths with lower keys run first. */
#define VGPU_PATH_KEY(call_depth, run) ((u64)(VGPU_MAX_CALL_DEPTH - (call_depth)) << 32 | (run))
#define VGPU_KEY_RUN(key) ((u32)(key))
#define VGPU_KEY_DEPTH(key) (VGPU_MAX_CALL_DEPTH - (u32)((key) >> 32))
#define VGPU_KEY_NONE (~0ull)

/**
 * struct vgpu_path - Lanes that are parked at the start of the same run, while others execute
 * @mask: The lanes.
 * @key: Their call depth and run.
 * @state: What they wait for.
 * @granted: The wait at the start of the run is over, and its results are in the rendezvous.
 */
struct vgpu_path {
	union vgpu_mask mask;
	u64 key;
	enum vgpu_path_state state;
	bool granted;
};

/**
 * struct vgpu_rendezvous - What lanes that wait for each other brought, and what they take away
 * @value: By lane, as are the rest: the operand, or the vote.
 * @select: Of a shuffle: the lane or the distance.
 * @clamp: Of a shuffle: its bounds.
 * @members: The lanes of its warp that it waits for.
 * @kind: Opcode and modifier.
 * @result: Once they have met.
 * @result_predicate: Of a shuffle: whether the source was in range.
 */
struct vgpu_rendezvous {
	u64 value[VGPU_GANG_LANES];
	u32 select[VGPU_GANG_LANES];
	u32 clamp[VGPU_GANG_LANES];
	u32 members[VGPU_GANG_LANES];
	u32 kind[VGPU_GANG_LANES];
	u32 result[VGPU_GANG_LANES];
	union vgpu_mask result_predicate;
} __aligned(VGPU_SM_ALIGN);

/**
 * struct vgpu_barrier - A barrier of a block at which some warp has arrived
 * @waiting: Warps of the block that are held here.
 * @nr_arrived: Warps that have arrived, whether or not they are held.
 * @nr_true: Threads that passed a true predicate.
 * @nr_expected: The warps that complete it; 0 for all that live.
 */
struct vgpu_barrier {
	u32 waiting;
	u16 nr_arrived;
	u16 nr_true;
	u16 nr_expected;
};

/**
 * struct vgpu_cluster_barrier - A block's part of the barrier of its cluster, as sets of its warps
 * @arrived: Those that have arrived since the barrier was last complete.
 * @waiting: Those of them that are held.
 */
struct vgpu_cluster_barrier {
	u32 arrived;
	u32 waiting;
};

/**
 * struct vgpu_block - A resident block
 * @index: In the grid.
 * @live: Its warps that have not exited.
 * @busy: The barriers at which some warp has arrived. The others hold nothing that matters.
 * @at_warpgroups: Its warps that wait for the rest of their warpgroups.
 * @gang: The first that has a warp of it. Its warps are consecutive, and may go on in the gangs
 *     that follow.
 * @first_warp: Within @gang.
 * @rank: Within its cluster. A group's blocks always have the same one.
 * @cluster: The first group of its cluster.
 * @cluster_barrier: Its part of that barrier.
 * @async: Its pending asynchronous operations; NULL unless the program has any.
 * @barriers: By number.
 */
struct vgpu_block {
	u32 index[3];
	u32 live;
	u32 busy;
	u32 at_warpgroups;
	struct vgpu_gang *gang;
	u32 first_warp;
	u32 rank;
	struct vgpu_group *cluster;
	struct vgpu_cluster_barrier cluster_barrier;
	struct vgpu_async_queue *async;
	struct vgpu_barrier barriers[VGPU_MAX_BARRIERS];
};

/**
 * struct vgpu_warp - A warp of a gang
 * @block: Its block.
 * @index: Within the block.
 * @barrier: The one at which it has lanes, if it has. The next three say how they came.
 * @nr_true: How many passed a true predicate.
 * @nr_expected: As in &struct vgpu_barrier.
 * @only_arrives: They do not wait for the other warps.
 * @barrier_result: The count of true predicates at the barrier that last let it go.
 */
struct vgpu_warp {
	struct vgpu_block *block;
	u8 index;
	u8 barrier;
	u8 nr_true;
	u16 nr_expected;
	bool only_arrives;
	u16 barrier_result;
};

enum vgpu_gang_state {
	VGPU_GANG_DONE,
	VGPU_GANG_RUNNING,
	/* It can go on, but is only polling. */
	VGPU_GANG_YIELDED,
	/* All its paths wait. If it still has a current path, that is its only one, at a barrier. */
	VGPU_GANG_BLOCKED,
	VGPU_GANG_FAULTED,
	/* An observer holds it before an instruction. */
	VGPU_GANG_SUSPENDED,
};

/**
 * struct vgpu_suspended_step - The instruction before which a gang was suspended
 * @op: NULL once the gang has gone on.
 * @scope: An &enum vgpu_suspension.
 * @in_transaction: Whether its lanes are.
 * @was_shown: The observers' step() has seen it.
 */
struct vgpu_suspended_step {
	const struct vgpu_op *op;
	u8 scope;
	bool in_transaction;
	bool was_shown;
};

/**
 * struct vgpu_gang - Up to eight warps that share a register file and are dispatched together
 * @active: The lanes of the current path. vgpu_summarise() derives the members from @rows to
 *     @diverged, and @needed, from it.
 * @alive: The lanes that have not exited.
 * @rows: A bit for each row with an active lane.
 * @warps: A bit for each warp with one.
 * @full_warps: The warps in which all 32 lanes are active.
 * @span_start: The first lane of the first active warp.
 * @span_end: The end of the last.
 * @diverged: Some living lanes are not active.
 * @granted: Of the current path, as in &struct vgpu_path.
 * @needed: If diverged: the set of registers that the other lanes need.
 * @values: Its registers and constants; see &enum vgpu_fixed_value.
 * @predicates: Likewise.
 * @stop: The address of the operation before which dispatch stops; a fault makes it 0.
 * @key: Of the current path, or VGPU_KEY_NONE if there is none.
 * @next_key: The lowest of the other paths that are ready.
 * @spin: How much its runs have looked like waiting; see VGPU_SPIN_LIMIT.
 * @extra_cost: What the current run has cost beyond that which the decoder could foresee.
 * @futile_atomics: Atomics in a row that changed nothing.
 * @futile_address: The address that they began with.
 * @state: Whether it can run.
 * @nr_listed: Of @listed; 0 until an instruction needs them.
 * @listed: The active lanes in order.
 * @sm: Its SM.
 * @program: That of the launch.
 * @width: Warps that the register file has room for.
 * @alone: No other gang has a part of its blocks or their cluster, and nobody observes it.
 * @tid_known: The values from VGPU_VALUE_TID_X on are set.
 * @entry: The run at which it starts a block: past the invariant ones, once it has been through.
 * @shared: The shared memory of its blocks.
 * @shared_offset: Where each row's block starts in @shared.
 * @local: Word n of every lane, then word n + 1, so that a stack slot is a run of vectors.
 * @returns: By call depth and lane: the run to return to.
 * @warp: Its warps.
 * @redirected: A copy of an operation whose results go to spares. A plain one takes only the first
 *     part.
 * @nr_warps: The warps that it last started with.
 * @threads: Their lanes.
 * @at_barrier: The lanes that are parked at a barrier.
 * @at_warp_sync: Those that are parked at an instruction with a mask.
 * @rendezvous: In the data memory: a program can see stale lanes of it.
 * @tm: Its logs; NULL unless the program has transactions.
 * @cursor: In the stepped loop: the next instruction, once the current run has begun.
 * @suspended: For an observer.
 * @nr_paths: Of @paths. Each has a lane of its own, so there are never more than lanes.
 * @paths: Those that are parked, in no order.
 *
 * Only the thread that steps its SM touches it.
 */
struct vgpu_gang {
	union vgpu_mask active;
	union vgpu_mask alive;
	u32 rows;
	u8 warps;
	u8 full_warps;
	u16 span_start;
	u16 span_end;
	bool diverged;
	bool granted;
	u64 needed;
	struct vgpu_value *values;
	union vgpu_mask *predicates;
	unsigned long stop;
	u64 key;
	u64 next_key;
	u32 spin;
	u32 extra_cost;
	u32 futile_atomics;
	u64 futile_address;
	enum vgpu_gang_state state;

	u32 nr_listed;
	u8 listed[VGPU_GANG_LANES + VGPU_ROW_LANES];

	struct vgpu_sm *sm;
	const struct vgpu_program *program;
	u32 width;
	bool alone;
	bool tid_known;
	u32 entry;
	u8 *shared;
	u32 shared_offset[VGPU_GANG_ROWS] __aligned(32);
	u8 *local;
	u32 (*returns)[VGPU_GANG_LANES];
	struct vgpu_warp warp[VGPU_GANG_WARPS];

	struct vgpu_fused_op redirected;

	u32 nr_warps;
	union vgpu_mask threads;

	union vgpu_mask at_barrier;
	union vgpu_mask at_warp_sync;
	struct vgpu_rendezvous *rendezvous;
	struct vgpu_tm *tm;
	const struct vgpu_op *cursor;
	struct vgpu_suspended_step suspended;
	u32 nr_paths;
	struct vgpu_path paths[VGPU_GANG_LANES];
};

static __always_inline struct vgpu_value *vgpu_operand(const struct vgpu_gang *gang,
						       const struct vgpu_op *op, int n)
{
	return (struct vgpu_value *)((u8 *)gang->values + op->operand[n]);
}

static __always_inline union vgpu_mask *vgpu_predicate(const struct vgpu_gang *gang,
						       const struct vgpu_op *op, int n)
{
	return (union vgpu_mask *)((u8 *)gang->predicates + op->operand[n]);
}

/* The next two need a current path. */
static inline const struct vgpu_run *vgpu_current_run(const struct vgpu_gang *gang)
{
	return &gang->program->runs[VGPU_KEY_RUN(gang->key)];
}

static inline const struct vgpu_op *vgpu_next_op(const struct vgpu_gang *gang)
{
	return gang->cursor ?: vgpu_current_run(gang)->first;
}

static inline struct vgpu_value *vgpu_fixed_value(const struct vgpu_gang *gang, u32 which)
{
	const struct vgpu_image_header *header = gang->program->image.header;

	return &gang->values[header->nr_r + header->nr_d + which];
}

static inline union vgpu_mask *vgpu_fixed_predicate(const struct vgpu_gang *gang, u32 which)
{
	return &gang->predicates[gang->program->image.header->nr_p + which];
}

/* One lane of a value of any shape, zero-extended. */
static inline u64 vgpu_value_lane(const struct vgpu_value *value, u32 lane)
{
	bool varying = value->form.shape == VGPU_VARYING;
	u32 index = varying ? VGPU_GANG_ROWS + lane : lane / VGPU_ROW_LANES;
	u64 offset = varying ? 0 : (u64)value->stride * (lane % VGPU_ROW_LANES);

	if (value->size == sizeof(u32))
		return (u32)(((const u32 *)value->rows)[index] + offset);
	return ((const u64 *)value->rows)[index] + offset;
}

/* The address that a memory instruction forms from one lane of its operand. */
static inline u64 vgpu_lane_address(const struct vgpu_value *base, const struct vgpu_op *op,
				    u32 lane)
{
	u64 address = vgpu_value_lane(base, lane) + (s32)op->imm;

	return base->size == sizeof(u32) ? (u32)address : address;
}

/*
 * Turns a generic address into one of the space that it points to, and returns that space. The
 * shared memory of any block counts as VGPU_SPACE_SHARED, and its address keeps the rank.
 */
static __always_inline enum vgpu_space vgpu_resolve_space(enum vgpu_space space, u64 *address)
{
	u64 window = *address & ~(u64)U32_MAX;

	if (space != VGPU_SPACE_GENERIC)
		return space == VGPU_SPACE_CLUSTER ? VGPU_SPACE_SHARED : space;
	if (window == VGPU_WINDOW_SHARED)
		space = VGPU_SPACE_SHARED;
	else if (window == VGPU_WINDOW_LOCAL)
		space = VGPU_SPACE_LOCAL;
	else if (window == VGPU_WINDOW_PARAM)
		space = VGPU_SPACE_PARAM;
	else
		return VGPU_SPACE_GLOBAL;
	*address -= window;
	return space;
}

/* What an atomic operation on integers of @bits leaves in memory; also a step of redux. */
static __always_inline u64 vgpu_combine(enum vgpu_atomic_op op, u32 bits, u64 old, u64 x)
{
	bool less = bits == 32 ? (s32)x < (s32)old : (s64)x < (s64)old;

	switch (op) {
	case VGPU_ATOMIC_ADD:
		return bits == 32 ? (u32)(old + x) : old + x;
	case VGPU_ATOMIC_MIN_S:
		return less ? x : old;
	case VGPU_ATOMIC_MIN_U:
		return x < old ? x : old;
	case VGPU_ATOMIC_MAX_S:
		return less ? old : x;
	case VGPU_ATOMIC_MAX_U:
		return x < old ? old : x;
	case VGPU_ATOMIC_AND:
		return old & x;
	case VGPU_ATOMIC_OR:
		return old | x;
	case VGPU_ATOMIC_XOR:
		return old ^ x;
	case VGPU_ATOMIC_INC:
		return old >= x ? 0 : old + 1;
	case VGPU_ATOMIC_DEC:
		return !old || old > x ? x : old - 1;
	default:
		return x;
	}
}

static __always_inline bool vgpu_mask_any(const union vgpu_mask *mask)
{
	return mask->word[0] | mask->word[1] | mask->word[2] | mask->word[3];
}

static __always_inline bool vgpu_mask_equal(const union vgpu_mask *a, const union vgpu_mask *b)
{
	return !((a->word[0] ^ b->word[0]) | (a->word[1] ^ b->word[1]) | (a->word[2] ^ b->word[2]) |
		 (a->word[3] ^ b->word[3]));
}

static __always_inline void vgpu_mask_add(union vgpu_mask *mask, const union vgpu_mask *more)
{
	for (size_t i = 0; i < ARRAY_SIZE(mask->word); i++)
		mask->word[i] |= more->word[i];
}

static __always_inline void vgpu_mask_remove(union vgpu_mask *mask, const union vgpu_mask *less)
{
	for (size_t i = 0; i < ARRAY_SIZE(mask->word); i++)
		mask->word[i] &= ~less->word[i];
}

/* The lowest lane of a mask that is not empty. */
static __always_inline u32 vgpu_mask_first(const union vgpu_mask *mask)
{
	u32 i = 0;

	while (i < ARRAY_SIZE(mask->word) - 1 && !mask->word[i])
		i++;
	return i * 64 + __builtin_ctzll(mask->word[i]);
}

/* path.c */
void vgpu_path_park(struct vgpu_gang *gang, const union vgpu_mask *mask, u64 key,
		    enum vgpu_path_state state);
void vgpu_path_grant(struct vgpu_gang *gang, const union vgpu_mask *lanes);
bool vgpu_path_resume(struct vgpu_gang *gang);
void vgpu_path_exit(struct vgpu_gang *gang, const union vgpu_mask *lanes);

/* Whether it is a valid barrier for whole blocks, with nothing to count. */
static __always_inline bool vgpu_is_plain_barrier(const struct vgpu_gang *gang,
						  const struct vgpu_op *op)
{
	const struct vgpu_value *id = vgpu_operand(gang, op, 0), *count = vgpu_operand(gang, op, 1);

	return op->opcode == VGPU_OP_BAR && (id->form.shape | count->form.shape) == VGPU_UNIFORM &&
	       *(const u32 *)id->rows < VGPU_MAX_BARRIERS && !*(const u32 *)count->rows;
}

/* barrier.c */
void vgpu_barrier_wait(struct vgpu_gang *gang, const struct vgpu_op *op);
void vgpu_barrier_free_warps(const struct vgpu_block *block, u32 warps, u32 result);
void vgpu_barrier_lanes_exited(struct vgpu_gang *gang, const union vgpu_mask *lanes);

/* warp_sync.c */
void vgpu_warp_sync_wait(struct vgpu_gang *gang, const struct vgpu_op *op);
void vgpu_warp_sync_lanes_exited(struct vgpu_gang *gang);
bool vgpu_warp_sync_complete(const struct vgpu_gang *gang, const struct vgpu_op *op);
void vgpu_warp_sync_compute(struct vgpu_gang *gang, const struct vgpu_op *op);

/* fault.c */
void vgpu_gang_fault(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane,
		     enum vgpu_fault_reason reason, u64 address);
void vgpu_gang_access_fault(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane,
			    enum vgpu_space space, enum vgpu_access access, u32 size, u64 address);
void vgpu_gang_deadlock(struct vgpu_gang *gang);

#endif
