/* SPDX-License-Identifier: MIT */
/*
 * `vgpu check`. Every byte that is used has a shadow, which says whether it is defined and who last
 * wrote and read it. Two accesses race unless synchronization orders them, whichever ran first.
 *
 * All state is in a struct checker, whose lock guards it. A step is seen just before it runs, so the order of steps is that of
 * their effects only on a device with one SM, which is what the command sets up.
 */
#ifndef VGPU_CHECK_H
#define VGPU_CHECK_H

#include <stdlib.h>

#include "analysis.h"
#include "vclock.h"
#include "notes.h"
#include "observer.h"
#include "tool_log.h"
#include "vgpu/notices.h"

#define MAX_ACCESS 16

#define for_each_lane(lane, lanes)                                     \
	for (u32 left_##lane = (lanes), lane;                          \
	     left_##lane && (lane = __builtin_ctz(left_##lane), true); \
	     left_##lane &= left_##lane - 1)

/* Allocations that do not overlap. */
struct region_set {
	void *by_address;
	struct region *last_found;
};

struct checker {
	struct vgpu_tool tool;
	struct vgpu_observer observer;
	struct mutex lock;
	bool has_faulted;
	/* For vclock_raise(). */
	uint64_t serials;

	/* What the host has allocated, and what kernels have within the heaps among those. */
	struct region_set allocations, chunks;
	/* A tree of struct program. */
	void *programs;
	struct agent *agents;
	size_t nr_agents;
	/* That of the last host operation. */
	u32 host_op_agent;
	/* The block that was last looked for comes first. */
	struct block *resident;

	struct {
		void *by_id;
		/* What any thread of the host has waited for, and how many transfers they have made. */
		struct vclock *host;
		u64 host_transfers;
		/* By number less one, and those that the device has by id. */
		struct operation **launches, *submitted[VGPU_TOOL_LAUNCH_IDS];
	} streams;

	struct {
		/* What the commits so far have released, and the grid of the last. */
		struct vclock *lock;
		const struct grid *last_grid;
	} transactions;

	struct {
		/* Those so far: by instruction, which is quick to look up, and by source line. */
		void *instructions, *lines;
		/* A bit for each kind of problem that a kernel has had. */
		u32 seen;
	} reports;
};

/* An operation of a stream, or of the host as stream 0. */
struct operation {
	struct vgpu_tool_point point;
	/* By stream, in numbers of operations. */
	struct vclock *after;
	/* Whether that is known. It is not while something before it waits for a signal. */
	bool is_placed;
	vgpuCheckRule *rules;
	size_t nr_rules;
	/* Of a dependent launch: the one before it, which need not have ended when it starts. */
	const struct operation *overlapped;
	/* Of a launch: its own grid, and then each child in turn. */
	struct grid *grid;
};

struct program {
	const struct vgpu_image *image;
	struct vgpu_notes *notes;
	/* For each instruction, whether it is of malloc or free; NULL if none is. */
	bool *in_allocator;
	/* For each instruction, what speculation.c has found out about it. */
	u8 *load_verdicts;
	/* The answers of program_reaches(). */
	void *paths;
};

/* A launch or a child launch; without a program, a copy, a fill or a host operation. */
struct grid {
	const struct operation *operation;
	/* The name of the last of those. */
	const char *host_op;
	struct program *program;
	u32 function;
	u32 block[3];
	u64 blocks_left;
};

/* A block, or the whole of a copy or fill. They are numbered from 1 and kept for good. */
struct agent {
	const struct grid *grid;
	u32 index[3];
	/* Of a channel of asynchronous operations: the agent of the block that starts them. */
	u32 starter;
	/* The first agent of its cluster. */
	u32 cluster;
	/* When it let a dependent launch start, or 0. */
	u32 trigger_time;
};

enum strength {
	WEAK,
	/* Volatile, relaxed or stronger. */
	STRONG,
	ATOMIC,
	COMPARE_AND_SWAP,
};

/* Who made an access, and when by the clock of its block. */
struct record {
	u32 agent : 30;
	/* It is strong only for the threads of its own block. */
	u32 narrow : 1;
	/* Likewise, of its own cluster. */
	u32 within_cluster : 1;
	u32 time;
	u32 pc : 20;
	u32 thread : 10;
	u32 strength : 2;
};

struct race {
	struct record later, earlier;
	bool later_writes, earlier_writes;
	/* A barrier lies between them, but not one for their memory. */
	bool wrong_domain;
	enum vgpu_space space;
	u64 address;
};

/* A lane's read that does not count until its value is used. */
struct guess {
	/* It is in a list of its shadow until a write races with it or makes it obsolete. */
	struct guess *next, **link;
	struct shadow *shadow;
	size_t offset;
	u32 size;
	struct record record;
	/* Without an agent, there is none. */
	struct race race;
};

struct shadow {
	size_t size;
	struct page **pages;
	bool starts_defined;
};

struct region {
	u64 address;
	u64 size;
	enum vgpu_tool_memory_kind kind;
	char *name;
	/* The program's calls. */
	void *allocated_at, *freed_at;
	/* Instead, for a chunk of a heap. */
	struct record allocated_by, freed_by;
	bool freed;
	/* Where a stream will free it. */
	struct operation *retirement;
	/* It was not placed when it was enqueued, so the users before that have yet to be judged. */
	bool is_retirement_open;
	/* An access of each operation that has used it, but for some that a later one comes after. */
	struct record *users;
	size_t nr_users, room_for_users;
	const struct grid *last_user;
	bool used_by_kernel;
	struct shadow shadow;
};

/* A barrier of OpenCL may order only one of these. */
enum domain {
	IN_GLOBAL,
	IN_SHARED,
	NR_DOMAINS,
};

struct thread {
	struct vclock *vclock;
	/* What it last acquired. It is kept apart, so that spinning on one word costs nothing. */
	struct vclock *acquired;
	const void *acquired_from;
	/* What its strong writes pass on: its clock at its last fence of at least each scope. */
	struct vclock *released, *released_to_cluster, *released_widely;
	bool has_published;
	/* Its last store that others could see, plus one. */
	u32 last_store;
	/* At its last instruction with a mask: the lanes that met, and those that had exited. */
	u32 met, gone;
	/* The accesses of its open transaction. */
	struct pending_access *pending;
	u32 nr_pending;
	bool has_allocated;
};

struct warp {
	/* All that its lanes did before this is ordered before all that they do next. */
	u32 sync_time[NR_DOMAINS];
	u32 arrival_time;
	/* The domains that its next barrier leaves alone. */
	u32 unordered;
	/* Its last step outside the allocator. */
	u32 pc;
	struct vclock *vclock;
	/* Lanes that may have vector clocks of their own. */
	u32 own_vclocks;
	u32 exited;
	/* The groups of wgmma that it has committed, and whether its loads are now those of one. */
	u32 nr_product_groups;
	bool reads_factors;
	/* The last conditional branch of each lane, plus one. */
	u32 last_branch[VGPU_WARP_SIZE];
	struct thread threads[VGPU_WARP_SIZE];
	/* The local memory of each lane in turn. */
	struct shadow local;
	/* By register; NULL until one is undefined. */
	struct taint *taints;
	/* NULL until it has made a guess. */
	struct speculation *speculation;
};

/* In a launch without clusters, each block has one. */
struct cluster {
	/* By rank; NULL for one that has exited. */
	struct block *blocks[VGPU_MAX_CLUSTER_BLOCKS];
	u32 nr_blocks, nr_living;
	u32 first_agent;
	/* What warps have brought to its barrier: so far, and when that was last complete. */
	struct vclock *arriving, *arrived;
	/* What words of global memory pass on to this cluster alone. */
	void *narrow_words;
};

struct block {
	struct checker *checker;
	/* Where it is resident. */
	const struct vgpu_grid *engine_grid;
	u32 sm, slot;
	struct block *next;

	struct grid *grid;
	u32 agent;
	/* The last agent that was found to be of an earlier operation. */
	u32 predecessor;
	u32 time;
	/* As for a warp. */
	u32 sync_time[NR_DOMAINS];
	u32 unordered;
	struct vclock *vclock;
	/* Since the last barrier. A wide fence releases for the whole block after the next. */
	bool fenced, fenced_widely;
	struct vclock *released;
	/* What words of global memory pass on to this block alone. */
	void *narrow_words;

	struct cluster *cluster;
	u32 rank;
	/* A warp of it has come through the barrier of the cluster. */
	bool has_met_cluster;
	/* Accesses to its shared memory that nothing orders before its end so far. */
	struct visit *visits;
	u32 nr_visits, room_for_visits;
	/* A thread of it has waited for the launch that its own overlaps. */
	bool has_awaited_launch;

	/* NULL until it has used an asynchronous operation or an mbarrier. */
	struct async_block *async;
	/* The agent of its wgmma, or 0 until it has had one. */
	u32 product_channel;

	u32 nr_warps, live_warps;
	u32 arrived[VGPU_MAX_BARRIERS];
	/* The first thread through the current barrier. */
	struct record passed;
	/* The furthest store or branch of a thread that has exited: now, and when that barrier was complete. */
	struct record last_exit, absent;
	/* For each byte of a thread's local memory, whether it lies between variables; or NULL. */
	bool *local_gaps;
	struct shadow shared;
	struct warp warps[];
};

/* An instruction that some lanes of a warp are about to run. */
struct step {
	struct checker *checker;
	struct block *block;
	struct warp *warp;
	const struct vgpu_warp_view *view;
	u32 pc;
	const struct vgpu_insn *insn;
	u32 lanes;
	bool in_transaction;
	bool in_allocator;
};

struct access {
	struct record record;
	bool writes;
	/* NULL for a copy or fill. */
	const struct step *step;
	enum vgpu_space space;
	u64 address;
	/* The bytes that a store writes, or NULL. */
	const u8 *value;
	/* Of a read that may be speculative. */
	struct guess *guess;
	struct checker *checker;
};

/* check.c. A checker that is out of memory cannot go on, so these end the process. */
void *check_need(void *memory);
void *check_alloc(size_t size);
void *check_resize(void *memory, size_t size);
/* Makes room for one more in an array of @count that has only ever grown by this. */
void *check_grow(void *items, size_t count, size_t size);
/* Returns the item of a tsearch() tree that equals @key, after adding a copy if there is none. */
void *check_intern(void **tree, const void *key, size_t size,
		   int (*compare)(const void *, const void *), bool *added);

/* streams.c: the order of operations. */
void streams_enqueue(struct checker *checker, const struct vgpu_tool_operation *operation);
void streams_set_rules(struct checker *checker, u64 stream, const vgpuCheckRule *rules,
		       size_t count);
void streams_overlap(struct checker *checker, u64 stream);
void streams_submit(struct checker *checker, u64 launch, u16 id);
void streams_host_wait(struct checker *checker, struct vgpu_tool_point point);
struct operation *streams_launch(struct checker *checker, u16 id);
struct operation *streams_transfer(struct checker *checker, struct vgpu_tool_point point);
/* The place just before an operation that is not yet enqueued. */
struct operation *streams_before(struct checker *checker, struct vgpu_tool_point next);
/* Returns whether it is placed by now. */
bool operation_place(struct checker *checker, struct operation *operation);
/* Of two operations of one stream, @earlier is taken to be so. */
bool operation_precedes(const struct operation *earlier, const struct operation *later);

/* kernels.c: the observer. */
extern const struct vgpu_observer check_observer;
u32 agent_add(struct checker *checker, const struct grid *grid, const u32 index[3]);
const struct agent *agent_of(struct checker *checker, struct record record);
struct record step_record(const struct step *step, u32 lane);
u64 step_operand(const struct step *step, u32 n, u32 lane);

/* program.c */
struct program *program_of(struct checker *checker, const struct vgpu_program *engine);
/* Whether control can go from one instruction to another without a return. */
bool program_reaches(struct program *program, u32 from, u32 to);
/* Registers of all kinds are numbered together. An operand that is a constant gives -1. */
u32 program_nr_registers(const struct program *program);
int program_register(const struct program *program, const struct vgpu_insn *insn, u32 operand);
u32 insn_nr_destinations(const struct vgpu_insn *insn);
bool program_is_in_kernel(const struct program *program, u32 function, u32 pc);

/* sync.c: the order of threads. */
bool record_happens_before(struct record earlier, const struct access *later);

/* Most accesses follow none, their own thread's, or one of the same earlier launch or copy. */
static inline bool record_precedes(const struct record *earlier, const struct access *later)
{
	u32 agent = earlier->agent;

	return !agent ||
	       (agent == later->record.agent && earlier->thread == later->record.thread) ||
	       (later->step && agent == later->step->block->predecessor) ||
	       record_happens_before(*earlier, later);
}

void sync_barrier_arrive(struct block *block, u32 warp, u32 barrier);
void sync_barrier_release(struct block *block, u32 barrier, u32 warps);
void sync_cluster_arrive(struct block *block, u32 warp, bool releases);
void sync_cluster_release(struct cluster *cluster);
void sync_cluster_wait(const struct step *step);
/* The block lets dependent launches start. */
void sync_trigger(struct block *block);
void sync_lanes(struct block *block, u32 warp, u32 lanes);
void sync_fence(const struct step *step, u32 lane, enum vgpu_scope scope);
/* Whether a barrier would have ordered them, had it been for their domain. */
bool sync_wrong_domain(struct record earlier, const struct access *later);
/* For a strong access, with what earlier ones have left in its word. */
void sync_through(const struct access *access, struct vclock **word);
/* Takes and drops a lock whose word is @lock. */
void sync_acquire(const struct step *step, u32 lane, struct vclock **lock);
void sync_release(const struct step *step, u32 lane, struct vclock **lock);
/* These add to @into: all that a lane has done so far, or only what it has fenced. */
void sync_pass_on(const struct step *step, u32 lane, struct vclock **into);
void sync_pass_on_fenced(const struct step *step, u32 lane, struct vclock **into);
/* Adds what the agent and thread of @until did before its time. */
void sync_cover_thread(struct checker *checker, struct vclock **into, struct record until);
void sync_forget(struct block *block);
void sync_forget_cluster(struct cluster *cluster);

/* cluster.c */
/* @previous is the block of the rank before, or NULL. */
void cluster_join(struct block *block, struct block *previous);
void cluster_leave(struct block *block);
/* NULL if the cluster has no such block, or it has exited. */
struct block *cluster_peer(const struct block *block, u32 rank);
/* Returns the block that an access in VGPU_SPACE_CLUSTER goes to, or reports that there is none. */
struct block *cluster_visit(const struct access *access);
/* For a strong read of the block's own shared memory, for threads that exit, and for its end. */
void cluster_note_poll(const struct access *access);
void cluster_note_exit(const struct step *step);
void cluster_note_end(const struct block *block);

/* async.c. The step of an event has the event's lanes. */
void async_step(const struct step *step);
void async_start(const struct step *step, const struct vgpu_async_view *view);
void async_piece(const struct step *step, const struct vgpu_async_view *view,
		 const struct vgpu_piece_view *piece);
void async_barrier_event(const struct step *step, enum vgpu_mbarrier_event event, u32 address);
/* Returns the agent in @channel, which it makes if that is 0. */
u32 async_channel(struct block *block, u32 *channel);
void async_forget(struct block *block);

/* matrix.c */
void matrix_notice(const struct step *step, u32 lane, enum vgpuNotice notice, u64 argument);
void matrix_read(const struct step *step, const struct vgpu_access_view *view);

/* converge.c: who takes part in barriers and in instructions with a mask. */
void converge_branch(const struct step *step);
void converge_exit(const struct step *step);
void converge_barrier(const struct step *step);
void converge_mask(const struct step *step);
u32 converge_members(const struct step *step, u32 lane);

/* With the bits for a granule's undefined bytes: what may be padding has been stored in it. */
#define MAY_BE_PADDING BIT(16)

/* shadow.c. Ranges are within the shadow; those with masks of bytes are within 16 aligned ones. */
void shadow_free(struct shadow *shadow);
u32 shadow_undefined(const struct shadow *shadow, size_t granule);
void shadow_define(struct shadow *shadow, size_t offset, size_t size, u32 undefined);
/* Without @from, all becomes defined. */
void shadow_copy(struct shadow *to, size_t offset, const struct shadow *from, size_t from_offset,
		 size_t size);
/* Returns where the first granule in the range starts that is wholly undefined, or else its end. */
size_t shadow_find_hole(const struct shadow *shadow, size_t offset, size_t size);
/* Reports the races of an access, and remembers it. */
void shadow_access(struct shadow *shadow, size_t offset, size_t size, const struct access *access);
/* Reports the race that a guess has had, and remembers it as a read. */
void shadow_confirm(struct guess *guess, const struct step *step);
struct vclock **shadow_word(struct shadow *shadow, size_t offset, const struct grid *grid);

/* regions.c: global memory. */
void regions_allocate(struct checker *checker, const struct vgpu_tool_memory *memory);
void regions_release(struct checker *checker, u64 address, u64 size);
void regions_retire(struct checker *checker, u64 address, struct operation *retirement);
void regions_add_chunk(struct checker *checker, u64 address, u64 size, struct record allocated_by);
void region_free(struct region *region);
/* Returns false if nothing orders the access before the region's retirement. */
bool region_use(struct checker *checker, struct region *region, const struct grid *grid,
		const struct record *record);
/* These also find one that is freed. In a heap they find a chunk, or else the heap. */
struct region *region_at(struct checker *checker, u64 address);
struct region *region_near(struct checker *checker, u64 address);
void regions_report_leaks(struct checker *checker);

/* access.c */
/* Such as "write". */
const char *access_action(struct record record, bool writes);
void access_step(const struct step *step, const struct vgpu_access_view *view);
/* Checks an access that a transaction has put off. @undefined is NULL unless it has yet to define. */
void access_commit(const struct access *access, u32 size, const u32 *undefined);
/* Checks an access of any size and alignment. Returns its shadow, or NULL if it has none. */
struct shadow *access_range(const struct access *access, u32 size, size_t *offset);
void access_texel(const struct step *step, u32 lane, u64 address, u32 size);
void access_transfer(struct checker *checker, const struct vgpu_tool_transfer *transfer);

/* host_op.c */
void host_op_access(struct checker *checker, const struct vgpu_tool_host_access *what);

/* transactions.c */
void transaction_defer(const struct access *access, u32 size);
/* As notices_heap(), but at the commit. */
void transaction_defer_heap(const struct step *step, struct record caller, bool allocates,
			    u64 address, u64 size);
/* Puts off all checks of an access, if it is to memory that its own transaction has allocated. */
bool transaction_takes(const struct access *access, u32 size, enum vgpu_access kind);
void transaction_end(const struct step *step, bool committed);

/* speculation.c: loads whose values may go unused. */
/* Comes first in each step of a warp that has made a guess. */
void speculation_step(const struct step *step);
/* For a weak load. Returns a guess for each lane, or NULL if it counts at once. */
struct guess *speculation_load(const struct step *step);
void guess_unlink(struct guess *guess);
void speculation_free(struct speculation *speculation);

/* notices.c */
void notices_step(const struct step *step);
/* A kernel's malloc has given @size bytes, or without @allocates its free is called. */
void notices_heap(struct checker *checker, struct record caller, bool allocates, u64 address,
		  u64 size);

/* taint.c: undefined values in registers. */
void taint_step(const struct step *step);
/* These four are of one lane of an access; @undefined has a bit for each of 16 bytes. */
void taint_load(const struct access *access, u32 size, u32 undefined);
void taint_texel(const struct access *access, u32 size, u32 undefined);
u32 taint_store(const struct access *access, u32 size);
void taint_atomic(const struct access *access, u32 size, u32 undefined);
/* After a load: what is missing from the middle of an array is no padding. */
void taint_find_holes(const struct step *step, const struct vgpu_access_view *view);
void taint_check_address(const struct step *step);

/* report.c */
enum problem {
	OUT_OF_BOUNDS,
	MISALIGNED,
	USE_AFTER_FREE,
	HOST_POINTER,
	FORBIDDEN_ACCESS,
	BAD_LAUNCH,
	BAD_FREE,
	DOUBLE_FREE,
	DATA_RACE,
	MISSING_WAIT,
	UNINITIALIZED,
	DIVERGENT_BARRIER,
	BAD_MASK,
	ABSENT_BLOCK,
	DEADLOCK,
	FAULT,
	/* The rest are warnings. */
	LEAK,
	UNINITIALIZED_COPY,
};

struct side {
	/* Such as "write"; NULL for no side. */
	const char *action;
	struct record record;
};

struct report {
	enum problem problem;
	struct side sides[2];
	/* Without sides, the program's call by which repeats are told. */
	const void *site;
	bool has_address;
	enum vgpu_space space;
	u64 address;
};

void report(struct checker *checker, const struct report *report, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
/* In a kernel. */
bool report_has_seen(struct checker *checker, enum problem problem);
/* The innermost call that is not one of vgpu's own libraries. */
void *report_caller(void);

#endif
