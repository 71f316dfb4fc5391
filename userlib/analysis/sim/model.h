/* SPDX-License-Identifier: MIT */
/*
 * The timing model. Each grid gets a device of its own, with empty caches, and one thread runs it
 * in the order of its cycles. So nothing depends on the host's clock or on other streams.
 *
 * An instruction takes effect in the engine when it issues; the model only says when its results
 * may be used. That time is worked out at once, so nothing needs to be done in a cycle of waiting.
 */
#ifndef VGPU_SIM_MODEL_H
#define VGPU_SIM_MODEL_H

#include "cache.h"
#include "observer.h"
#include "scheduler.h"

#define SIM_NEVER (U64_MAX >> 1)
#define SIM_NO_LOOP U32_MAX
/* Each lane's 16 bytes of local memory are in four lines. */
#define SIM_MAX_REQUESTS (4 * VGPU_WARP_SIZE)

/* Of asynchronous operations, that a warp can leave pending. */
#define SIM_MAX_GROUPS 16

#define for_each_member(n, set)                                                          \
	for (u64 n##_left = (set), n; n##_left && (n = __builtin_ctzll(n##_left), true); \
	     n##_left &= n##_left - 1)

/* Something that moves @rate units a cycle, first come first served. */
struct sim_port {
	u64 rate;
	/* The time at which it is free, times @rate. */
	u64 booked;
};

enum sim_unit {
	SIM_ALU,
	SIM_SFU,
	SIM_FP64,
	/* Loads, stores and shuffles. It is the last, and has no port. */
	SIM_LSU,
	SIM_NR_UNITS,
};

struct sim_insn {
	const struct vgpu_insn *code;
	u32 latency;
	u8 unit;
	bool has_address;
	/* A load that may go through L1. */
	bool is_cached_load;
	bool is_async_copy;
	/* The warp's next instruction waits for it. */
	bool is_control;
	/* Warps that wait at a barrier may go on because of it. */
	bool may_release;
	bool is_unmodelled;
	/* Entries of the scoreboard, destinations first. */
	u8 nr_destinations;
	u8 nr_registers;
	u16 registers[VGPU_MAX_OPERANDS];
	/* The first instruction of the innermost loop around it. That one also knows the last. */
	u32 loop;
	u32 loop_end;
};

/* The part of a warp's access that is in one line. */
struct sim_request {
	/* Its virtual address, over the size of a line. */
	u64 line;
	u8 sectors;
	/* Of an atomic: the most lanes that have one address. */
	u8 repeats;
	bool is_local;
};

/* A warp's access, as the coalescer has split it. */
struct sim_access {
	enum vgpu_access kind;
	/* Of shared and constant memory, which need no lines. */
	u32 bank_turns;
	u32 constant_turns;
	/* Some lane goes to the shared memory of another block. */
	bool is_remote;
	u32 nr_requests;
	struct sim_request requests[SIM_MAX_REQUESTS];
};

/* When groups of asynchronous operations are complete, each with all before it. */
struct sim_groups {
	u64 open;
	u64 count;
	u64 committed[SIM_MAX_GROUPS];
};

enum sim_warp_state {
	SIM_WARP_EXITED,
	SIM_WARP_FETCHED,
	SIM_WARP_AT_BARRIER,
};

struct sim_warp {
	u32 slot;
	/* Within its cluster, as the engine numbers it. */
	u32 index;
	/* Warps that started earlier have lower numbers, from 1; 0 once it has exited. */
	u64 age;
	enum sim_warp_state state;
	/* Its next instruction, once that is fetched. */
	u32 pc;
	u32 lanes;
	u32 nr_lanes;
	const struct sim_insn *insn;

	/* The first cycle that its last instruction leaves to the next, and what it is waiting for. */
	u64 resumes;
	enum sim_slot resume_reason;
	/* When all its accesses so far are complete. */
	u64 drained;
	/* Of copies by lane, and of transfers. */
	struct sim_groups groups[2];
	/* By register: twice the time at which it is ready, plus 1 if it comes from memory. */
	u64 *scoreboard;
	/* A ring of its lines that L1 has evicted. */
	u32 *victims;
	u32 next_victim;
	struct sim_block *block;
};

struct sim_block {
	/* When the operations that signal an mbarrier are complete, by a hash of its address. */
	u64 signalled[64];
	/* That of its cluster, which the block of rank 0 owns. */
	struct vgpu_block_slot *engine;
	u32 rank;
	/* The blocks of a cluster make a ring. */
	struct sim_block *next;
	struct sim_sm *sm;
	u64 slots;
};

#define for_each_in_cluster(block, first)              \
	for (struct sim_block *block = (first); block; \
	     block = block->next == (first) ? NULL : block->next)

/* Where a line belongs in L2. */
struct sim_l2_address {
	struct sim_partition *partition;
	u32 set;
	u32 line;
};

/* The load/store unit works on one instruction at a time, and on one of its lines a cycle. */
struct sim_lsu {
	/* When the next line is due, and when it takes another instruction; one is SIM_NEVER. */
	u64 due;
	u64 free;
	struct sim_warp *warp;
	u64 warp_age;
	const struct sim_insn *insn;
	struct sim_lookup lookup;
	/* That line has been looked for in L1, and has to go to L2. */
	bool has_missed;
	u32 set;
	struct sim_l2_address l2_address;
	u64 done;
	struct sim_cache l1;
	/* By way: the warp that brought the line in, as its age times SIM_MAX_WARPS plus its slot. */
	u64 *owners;
	struct sim_port link;
	/* When each is free; a heap, with the earliest first. */
	u64 *miss_registers;
	/* When both the link and a miss register are free. */
	u64 next_send;
	struct sim_access access;
};

/* One of an SM's schedulers. */
struct sim_issuer {
	u64 slots;
	u32 last;
	/* What it has been doing since the first cycle that is not counted yet. */
	enum sim_slot doing;
	u64 since;
};

struct sim_sm {
	struct sim_gpu *gpu;
	u32 index;
	/* When a scheduler may next be able to issue. */
	u64 due;
	u64 nr_issued;
	void *policy_state;

	/* Sets of warps. One that is resident is ready, or else in one of @waiting. */
	u64 resident;
	u64 ready;
	u64 waiting[SIM_NR_SLOTS];
	/* By their next instruction. */
	u64 needs[SIM_NR_UNITS];
	u64 loads;
	/* When a fetched instruction has its operands, and the earliest of those that are to come. */
	u64 ready_at[SIM_MAX_WARPS];
	u64 next_ready;
	/* The slots of resident warps, the oldest first. */
	u32 nr_resident;
	u8 by_age[SIM_MAX_WARPS];
	/* Until then the policy is set aside, as it was starving a warp. */
	u64 fair_until;

	/* The scheduler that is asked first. */
	u32 first_issuer;
	struct sim_issuer issuers[SIM_MAX_SCHEDULERS];
	struct sim_port units[SIM_LSU];
	struct sim_warp warps[SIM_MAX_WARPS];
	struct sim_block blocks[SIM_MAX_WARPS];
	struct sim_lsu lsu;
};

struct sim_partition {
	struct sim_cache l2;
	struct sim_port port;
	struct sim_port channel;
};

struct sim_page {
	/* From 1; 0 if the entry is empty. */
	u64 number;
	u32 frame;
};

struct sim_memory {
	struct sim_partition *partitions;
	/* A hash table, whose size is a power of 2. */
	struct sim_page *pages;
	u32 room;
	u32 nr_pages;
	/* When all requests so far are complete. */
	u64 drained;
};

struct sim_gpu {
	const struct sim_config *config;
	const struct sim_scheduler *policy;
	u64 now;
	struct sim_counters counters;
	bool has_faulted;

	struct sim_insn *insns;
	const struct vgpu_image *image;
	u32 nr_registers;
	u32 block_warps;
	u32 local_size;
	u32 line_shift;
	struct sim_occupancy occupancy;
	u64 nr_started_warps;
	u64 nr_resident_clusters;

	struct sim_memory memory;
	/* Those that got a block, and when each next has something to do. */
	u32 nr_sms;
	struct sim_sm **sms;
	u64 *due;
};

/* Of a mask of up to 8 sectors. The baseline of x86 has no instruction that counts bits. */
static inline u32 sim_bytes(u32 sectors)
{
	const u64 counts = 0x4332322132212110;

	return ((counts >> sectors % 16 * 4 & 15) + (counts >> sectors / 16 * 4 & 15)) *
	       SIM_SECTOR_SIZE;
}

static inline u64 sim_port_free(const struct sim_port *port)
{
	return port->booked / port->rate;
}

static inline bool sim_port_is_free(const struct sim_port *port, u64 now)
{
	return port->booked < (now + 1) * port->rate;
}

static inline void sim_port_book(struct sim_port *port, u64 now, u64 units)
{
	port->booked = max(port->booked, now * port->rate) + units;
}

/* The same, and returns the cycle in which their turn begins. */
static inline u64 sim_port_queue(struct sim_port *port, u64 now, u64 units)
{
	u64 start = sim_port_is_free(port, now) ? now : sim_port_free(port);

	sim_port_book(port, now, units);
	return start;
}

/* Has the SM's schedulers look again at @time, unless they do so before. */
static inline void sim_wake(struct sim_sm *sm, u64 time)
{
	sm->due = min(sm->due, time);
}

static inline u32 sim_greedy_then_oldest(struct sim_sm *sm, u64 ready, u32 last)
{
	const u8 *slot = sm->by_age;

	if (ready & BIT_ULL(last))
		return last;
	while (!(ready & BIT_ULL(*slot)))
		slot++;
	return *slot;
}

/* gpu.c. What sim_alloc() gives is zeroed; the process ends if there is none. */
void *sim_alloc(size_t count, size_t size);
struct sim_gpu *sim_gpu_create(const struct sim_config *config, struct vgpu_sm *host,
			       const struct vgpu_grid *grid);
void sim_gpu_destroy(struct sim_gpu *gpu);
enum vgpu_sm_status sim_gpu_run(struct sim_gpu *gpu);
/* As if it ended here. */
struct sim_counters sim_gpu_counters(const struct sim_gpu *gpu);

/* kernel.c */
struct sim_insn *sim_decode(const struct sim_config *config, const struct vgpu_image *image);

/* occupancy.c */
struct sim_occupancy sim_occupancy(const struct sim_config *config, const void *image, size_t size,
				   u32 warps, u32 shared_size);

/* warps.c */
void sim_cluster_start(struct sim_block *first);
/* For a warp that has issued. */
void sim_warp_advance(struct sim_sm *sm, struct sim_warp *warp);
void sim_warp_write(struct sim_sm *sm, struct sim_warp *warp, const struct sim_insn *insn, u64 time,
		    bool from_memory);
void sim_warps_wake(struct sim_sm *sm);

/* issue.c */
void sim_issue(struct sim_sm *sm);

/* coalesce.c */
void sim_coalesce(struct sim_sm *sm, const struct sim_warp *warp, struct sim_access *access);

/* lsu.c */
void sim_lsu_start(struct sim_sm *sm, struct sim_warp *warp);
void sim_lsu_continue(struct sim_sm *sm);

/* async.c. The first is for async.commit and async.wait, and the others are hooks. */
void sim_groups_issue(struct sim_warp *warp, const struct vgpu_image *image);
void sim_async_start(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
		     const struct vgpu_async_view *operation);
void sim_async_piece(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
		     const struct vgpu_async_view *operation, const struct vgpu_piece_view *piece);
void sim_mbarrier(struct vgpu_observer *observer, const struct vgpu_warp_view *view,
		  enum vgpu_mbarrier_event event, u32 barrier, u32 lanes);

/* memory.c */
void sim_memory_init(struct sim_gpu *gpu);
void sim_memory_free(struct sim_gpu *gpu);
/* The physical line, from 1, of a virtual one. */
u32 sim_translate(struct sim_gpu *gpu, u64 line);
struct sim_l2_address sim_map_to_l2(const struct sim_gpu *gpu, u32 line);
/* Returns when the SM has the answer; for a write, when L2 has taken it. */
u64 sim_memory_access(struct sim_gpu *gpu, enum vgpu_access kind,
		      const struct sim_l2_address *l2_address, u32 sectors, u32 repeats);

#endif
