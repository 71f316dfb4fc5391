/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the parts of the command processor share. */
#ifndef VGPU_HW_ENGINE_H
#define VGPU_HW_ENGINE_H

#include "job.h"
#include "share.h"

/**
 * DOC: Locking
 *
 * &vgpu_engine.lock guards all that changes, unless a field says otherwise. Nobody allocates, runs
 * a slice or calls the owner under it. Whoever drops it while working on a queue or context first
 * pins that, and destruction waits for the pins.
 */

struct vgpu_engine {
	struct vgpu_engine_config config;

	struct mutex lock;
	/* Woken when a slice or a callback ends, or a pin goes. */
	struct vgpu_os_cond settled;
	struct vgpu_share share;
	struct list_head users;
	struct list_head contexts;
	enum vgpu_injection injection;
	/* Also read with no lock. */
	bool lost;

	/* Idle threads sleep here. A waker turns one of @nr_asleep into one of @nr_woken. */
	struct vgpu_os_cond doorbell;
	u32 nr_asleep;
	u32 nr_woken;
	/* The flag that an idle thread watches instead of sleeping, if one does. */
	bool *spinner;

	/* Held while the device is being lost, outside @lock. Guards the two fields below. */
	struct mutex lose_lock;
	u32 nr_threads;
	struct vgpu_os_thread threads[];
};

struct vgpu_hw_user {
	struct list_head node;
	struct vgpu_share share;
	u32 id;
	u32 nr_contexts;
};

struct vgpu_mmu_table {
	/* Slices that read it. All else is constant while it is published or has readers. */
	u32 nr_readers;
	u32 capacity;
	u32 nr_mappings;
	/* In ascending order. */
	struct vgpu_mapping mappings[];
};

struct vgpu_hw_context {
	struct vgpu_engine *engine;
	struct vgpu_context_config config;
	struct vgpu_hw_user *user;
	struct list_head node;
	struct vgpu_share share;
	struct list_head queues;
	u32 pins;

	/* Serialises changes of the address space, outside the engine's lock. Guards @spare. */
	struct mutex mmu_lock;
	/* Written under both locks. */
	struct vgpu_mmu_table *table;
	struct vgpu_mmu_table *spare;

	/* Slices read it between steps, with no lock, and end when it has changed. */
	u32 interrupts;
	/* Read with no lock. */
	u32 timeout_ms;
	u32 nr_grids;
	u64 busy_ns;

	bool dead;
	bool killed;
	struct vgpu_fault fault;
	/* The queue whose first job halted the context, until that job is done. */
	struct vgpu_hw_queue *guilty;

	/* A lock of its own, which only the SMs touch. */
	struct vgpu_tm_clock tm_clock;
};

struct vgpu_slot_memory {
	struct vgpu_sm_size size;
	void *control;
	void *data;
};

/* The block slots of one SM for one queue. */
struct vgpu_slot {
	/* From when the SM joins the running grid until it is done; then NULL. */
	struct vgpu_sm *sm;
	bool in_use;
	/* In the queue's @parked while in use and on no thread. */
	struct list_head node;

	struct vgpu_slot_memory memory;
	/* Larger memory that waits for the slot to be free; or, after that, the old one. */
	struct vgpu_slot_memory spare;
	bool spare_is_newer;

	/* Under the queue's @grow_lock: the size that jobs may rely on, and a growth in progress. */
	struct vgpu_sm_size promised;
	struct vgpu_sm_size wanted;
	struct vgpu_slot_memory fresh;
};

/* A copy or fill in progress, as a count of the bytes of its box. */
struct vgpu_progress {
	u64 size;
	u64 chunk;
	/* The first byte that no thread has taken. Threads advance it atomically. */
	u64 next;
};

enum vgpu_phase {
	/* The next packet has not begun. */
	VGPU_PHASE_READY,
	/* One thread runs its first step, which is all that most packets need. */
	VGPU_PHASE_FIRST_STEP,
	/* As many threads as it can use may run it. */
	VGPU_PHASE_SPREAD,
	/* A thread is telling the owner that a job is done. */
	VGPU_PHASE_RETIRING,
};

struct vgpu_hw_queue {
	struct vgpu_hw_context *context;
	void *owner;
	struct list_head node;
	struct vgpu_share share;
	u32 pins;

	struct vgpu_hw_job *ring[VGPU_RING_SIZE];
	u64 head;
	u64 tail;
	/* Nothing more starts; and then, once the ring is empty, nothing more is taken. */
	bool stopped;
	bool closed;
	u64 busy_ns;

	/* The packet at the head of the ring. */
	enum vgpu_phase phase;
	u32 nr_slices;
	struct vgpu_progress transfer;
	struct vgpu_grid grid;
	u32 nr_sms_started;
	struct list_head parked;
	/* The descendant of the packet's own launch that runs now or next, if one does. */
	const struct vgpu_launch *child;

	/* Serialises growth of the slots, outside the engine's lock. */
	struct mutex grow_lock;
	/* Written under @grow_lock, read with no lock. */
	size_t slot_bytes;
	/* Under @grow_lock: some slot has spare memory. */
	bool has_spares;
	/* One for each SM, and a last one whose control memory is the pool of child launches. */
	struct vgpu_slot slots[];
};

enum vgpu_work {
	VGPU_WORK_NONE,
	VGPU_WORK_GRID,
	VGPU_WORK_TRANSFER,
	VGPU_WORK_STORE,
	VGPU_WORK_HANG,
	VGPU_WORK_FAULT,
};

/* One thread's turn on one queue. */
struct vgpu_slice {
	struct vgpu_hw_queue *queue;
	struct vgpu_hw_job *job;
	const struct vgpu_packet *packet;
	enum vgpu_work work;
	struct vgpu_slot *slot;
	struct vgpu_mmu_table *table;
	u32 interrupts;
	bool first_step;
	bool starts_job;

	/* What came of it. */
	enum vgpu_sm_status status;
	struct vgpu_fault fault;
	u64 busy_ns;
	u64 watchdog_ns;
	u64 end_ns;
};

/* The job at the head of a ring that is not empty. */
static inline struct vgpu_hw_job *vgpu_queue_job(const struct vgpu_hw_queue *queue)
{
	return queue->ring[queue->head % VGPU_RING_SIZE];
}

static inline struct vgpu_slot *vgpu_queue_pool(struct vgpu_hw_queue *queue)
{
	return &queue->slots[queue->context->engine->config.nr_sms];
}

/* engine.c; with the lock held. */
void vgpu_engine_wake(struct vgpu_engine *engine, u32 nr_threads);
void vgpu_engine_wait_settled(struct vgpu_engine *engine);
void vgpu_engine_unpin(struct vgpu_engine *engine, u32 *pins);

/* context.c; with the lock held. The first drops it meanwhile. */
void vgpu_context_kill_locked(struct vgpu_hw_context *context, enum vgpu_fault_reason reason);
void vgpu_context_halt(struct vgpu_hw_context *context, const struct vgpu_fault *fault);
void vgpu_context_interrupt(struct vgpu_hw_context *context);

/* mmu.c */
int vgpu_mmu_init(struct vgpu_hw_context *context);
void vgpu_mmu_fini(struct vgpu_hw_context *context);

/* queue.c; with the lock held, which both drop meanwhile. */
void vgpu_queue_retire(struct vgpu_hw_queue *queue, int error);
void vgpu_queue_stop_locked(struct vgpu_hw_queue *queue);

/* reserve.c; only the last with the lock held. */
int vgpu_slots_reserve(struct vgpu_hw_queue *queue, const struct vgpu_hw_job *job, char *why);
void vgpu_slots_fini(struct vgpu_hw_queue *queue);
void vgpu_slot_take(struct vgpu_slot *slot);

/*
 * cp.c; with the lock held. The first follows any change in what a queue could run. The second
 * runs one slice of a ready queue, for which it drops the lock; @polls belongs to the thread.
 */
void vgpu_cp_update(struct vgpu_hw_queue *queue);
void vgpu_cp_run(struct vgpu_hw_queue *queue, u32 *polls);

/* slice.c; with no lock. */
void vgpu_slice_run(struct vgpu_slice *slice, u32 *polls);

/* transfer.c */
void vgpu_transfer_begin(struct vgpu_progress *transfer, const struct vgpu_packet *packet);
u64 vgpu_transfer_left(const struct vgpu_progress *transfer);
enum vgpu_sm_status vgpu_transfer_step(struct vgpu_slice *slice);
enum vgpu_sm_status vgpu_store_step(struct vgpu_slice *slice);

#endif
