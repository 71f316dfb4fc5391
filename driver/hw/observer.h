/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The interface for tools that need more than a GPU holds. An observed launch runs in gangs of one
 * warp and one instruction at a time; other launches never come here. The code is in observer/,
 * which the kernel does not build.
 */
#ifndef VGPU_HW_OBSERVER_H
#define VGPU_HW_OBSERVER_H

#include "sm.h"

struct vgpu_gang;
struct vgpu_hw_context;
struct vgpu_op;
struct vgpu_slice;

/**
 * struct vgpu_warp_view - The warp that an event is about
 * @grid: The grid that it is part of.
 * @sm: The number of its SM.
 * @block_slot: A number that its block keeps while it is resident, and that no other block of its
 *     grid has on that SM meanwhile. The blocks of a cluster have consecutive ones.
 * @warp_slot: The same for the warp.
 * @rank: Of its block within the cluster.
 * @block: Its block's index in x, y and z.
 * @warp: Its number within the block.
 * @alive: The lanes that have not exited.
 * @tag: What an observer that drives has last given to vgpu_block_slot_tag().
 * @gang: For the functions that read a view.
 */
struct vgpu_warp_view {
	const struct vgpu_grid *grid;
	u32 sm;
	u32 block_slot;
	u32 warp_slot;
	u32 rank;
	const u32 *block;
	u32 warp;
	u32 alive;
	void *tag;
	const struct vgpu_gang *gang;
};

/**
 * struct vgpu_access_view - A warp's access, before it is checked
 * @access: Whether it reads, writes or does both atomically.
 * @size: Bytes of one lane.
 * @space: By active lane: an &enum vgpu_space, with generic addresses resolved. The block's own
 *     shared memory is always VGPU_SPACE_SHARED, and any other block's VGPU_SPACE_CLUSTER.
 * @address: By active lane: the address within that space. Only in the latter does it have a rank.
 */
struct vgpu_access_view {
	enum vgpu_access access;
	u32 size;
	u8 space[VGPU_WARP_SIZE];
	u64 address[VGPU_WARP_SIZE];
};

/**
 * struct vgpu_step_view - An instruction that is about to be executed, and has finished any
 * waiting
 * @pc: Its index in the image.
 * @insn: The instruction.
 * @lanes: Those that execute it.
 * @access: NULL unless it has an address and accesses that at once.
 * @in_transaction: Either all the lanes are in a transaction, or none.
 */
struct vgpu_step_view {
	u32 pc;
	const struct vgpu_insn *insn;
	u32 lanes;
	const struct vgpu_access_view *access;
	bool in_transaction;
};

/**
 * enum vgpu_async_wait - How a program waits for an asynchronous operation
 * @VGPU_ASYNC_BY_GROUP: Its thread waits for a group of copies by lane.
 * @VGPU_ASYNC_BY_BULK_GROUP: Its thread waits for a group of transfers.
 * @VGPU_ASYNC_BY_BARRIER: Any thread tests an mbarrier.
 */
enum vgpu_async_wait {
	VGPU_ASYNC_BY_GROUP,
	VGPU_ASYNC_BY_BULK_GROUP,
	VGPU_ASYNC_BY_BARRIER,
};

/**
 * struct vgpu_async_view - An asynchronous operation that starts
 * @pc: Its instruction.
 * @lanes: Those that start it. A transfer has one, and a multicast is a transfer for each block.
 * @wait: How it is waited for.
 * @barrier: For VGPU_ASYNC_BY_BARRIER: an address in the shared memory of the cluster.
 */
struct vgpu_async_view {
	u32 pc;
	u32 lanes;
	enum vgpu_async_wait wait;
	u32 barrier;
};

/**
 * struct vgpu_place - An address, as &struct vgpu_access_view gives them
 * @space: Never generic.
 * @address: Within that.
 */
struct vgpu_place {
	enum vgpu_space space;
	u64 address;
};

/**
 * struct vgpu_piece_view - Bytes that an asynchronous operation will move, before they are checked
 * @lane: Whose they are.
 * @from: The source, if @read_size is not 0.
 * @to: The target.
 * @size: Bytes of the target.
 * @read_size: Bytes of the source. The rest of the target gets a filling, or an operand's value.
 */
struct vgpu_piece_view {
	u32 lane;
	struct vgpu_place from;
	struct vgpu_place to;
	u32 size;
	u32 read_size;
};

/**
 * enum vgpu_mbarrier_event - What happens at an mbarrier
 * @VGPU_MBARRIER_ARRIVES: A lane arrives, or changes the count of bytes.
 * @VGPU_MBARRIER_SIGNALLED: The oldest operation that is to signal it has taken effect.
 * @VGPU_MBARRIER_PHASE_ENDS: Either of those has ended its phase.
 * @VGPU_MBARRIER_PASSES: Lanes find that the phase has ended.
 */
enum vgpu_mbarrier_event {
	VGPU_MBARRIER_ARRIVES,
	VGPU_MBARRIER_SIGNALLED,
	VGPU_MBARRIER_PHASE_ENDS,
	VGPU_MBARRIER_PASSES,
};

/**
 * enum vgpu_suspension - what waits while a warp is held before an instruction
 * @VGPU_SUSPEND_NONE: nothing; the warp goes on.
 * @VGPU_SUSPEND_WARP: only the warp, and whoever needs it at a barrier or through memory.
 * @VGPU_SUSPEND_CONTEXT: every queue of its context. Its own SM runs nothing more, and other
 *	SMs finish the step that they are in.
 */
enum vgpu_suspension {
	VGPU_SUSPEND_NONE,
	VGPU_SUSPEND_WARP,
	VGPU_SUSPEND_CONTEXT,
};

/*
 * Any hook may be NULL. A context has a list of observers, and each event goes to all of them in
 * the order in which they were attached. Hooks are called from the thread that runs the SM, so
 * from several at once unless the engine has one thread. They must not call the engine, but for
 * the functions that read a view.
 */
struct vgpu_observer {
	/* Set by vgpu_observer_attach(). */
	struct vgpu_observer *next;

	/* From the threads that create and destroy it. Its queues are gone by the second. */
	void (*context_start)(struct vgpu_observer *observer, struct vgpu_hw_context *context);
	void (*context_end)(struct vgpu_observer *observer, struct vgpu_hw_context *context);
	/* These two are given the block's first warp. */
	void (*block_start)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp);
	void (*block_end)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp);
	void (*step)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
		     const struct vgpu_step_view *step);
	/* During the step of a tex: a lane reads this texel, or a blend that starts with it. */
	void (*texel)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp, u32 lane,
		      u64 address, u32 size);
	/*
	 * During the step of the instruction that starts it, and then for each of its pieces. One in a
	 * group ends with the step of the async.wait that covers it, or of its thread's exit.
	 */
	void (*async_start)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
			    const struct vgpu_async_view *operation);
	void (*async_piece)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
			    const struct vgpu_async_view *operation,
			    const struct vgpu_piece_view *piece);
	/* @warp is the one that is running. Only the first and the last kind of event have @lanes. */
	void (*mbarrier)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
			 enum vgpu_mbarrier_event event, u32 barrier, u32 lanes);
	/* All living lanes of the warp have reached a barrier. */
	void (*barrier_arrive)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
			       u32 barrier);
	/* A barrier lets @warps of the block go. */
	void (*barrier_release)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
				u32 barrier, u32 warps);
	/* The warp has arrived at the barrier of its cluster. Its wait there is only a step. */
	void (*cluster_arrive)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
			       bool releases);
	/* The barrier of the warp's cluster is complete. */
	void (*cluster_release)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp);
	/* @lanes have met at an instruction that takes a mask. */
	void (*warp_sync)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
			  u32 lanes);
	/*
	 * The transactions of @lanes have committed, in the order of the lanes, or else have ended
	 * with no effect. No step is shown of one that another has made stale since its last.
	 */
	void (*transaction_end)(struct vgpu_observer *observer, const struct vgpu_warp_view *warp,
				u32 lanes, bool committed);

	/* The hooks from here on decide what runs: see vgpu_observer_attach(). */

	/*
	 * Asked before any observer's step(). A suspended warp keeps its state and uses no processor
	 * until vgpu_context_inspect() resumes it, and is then not asked about again for this
	 * instruction. The watchdog counts no time while a warp of the context is suspended.
	 */
	enum vgpu_suspension (*suspend)(struct vgpu_observer *observer,
					const struct vgpu_warp_view *warp,
					const struct vgpu_step_view *step);
	/*
	 * Asked after every observer's step() and still before the instruction, so that a debugger
	 * can stop at what a checker has just found. True suspends the whole context, as the others
	 * take the instruction to be the next that has an effect. It is not shown to them again.
	 */
	bool (*suspend_after_step)(struct vgpu_observer *observer,
				   const struct vgpu_warp_view *warp,
				   const struct vgpu_step_view *step);
	/*
	 * Chooses which of the @count warp slots in @ready, which ascend, steps next, and returns its
	 * place there; any other number ends the step. With this, an SM keeps as many blocks resident
	 * as it can.
	 */
	u32 (*pick)(struct vgpu_observer *observer, u32 sm, const u16 *ready, u32 count);
	/*
	 * Takes the place of all SMs, for a model that keeps one clock for the whole device: it runs
	 * the grid's blocks in block slots of @host, for about as long as vgpu_sm_step() would.
	 * @state is NULL at first and kept between calls. A grid that is killed gets no further call.
	 */
	enum vgpu_sm_status (*drive)(struct vgpu_observer *observer, struct vgpu_sm *host,
				     const struct vgpu_grid *grid, void **state);
};

/**
 * vgpu_observer_attach() - add an observer to a list that no context uses yet
 * @list: the first observer, or NULL; it later goes into &vgpu_context_config.observer.
 * @observer: one that is in no list.
 *
 * Any number may watch, but only one may choose the order of warps (pick or drive), and only one
 * may suspend them. One that drives keeps its own clock, so nobody may suspend beside it.
 *
 * Return: NULL, or else a sentence that names the hooks in conflict; the list is then unchanged.
 */
const char *vgpu_observer_attach(struct vgpu_observer **list, struct vgpu_observer *observer);

/*
 * Is shown a resident warp, and returns its suspension from now on: @now leaves it as it is, and
 * VGPU_SUSPEND_NONE resumes it. If it is not suspended, @step is NULL and the result is ignored.
 */
typedef enum vgpu_suspension vgpu_inspector(void *arg, const struct vgpu_warp_view *warp,
					    const struct vgpu_step_view *step,
					    enum vgpu_suspension now);

/**
 * vgpu_context_inspect() - look at a context's warps, and resume some
 * @context: an observed context.
 * @inspector: called for each warp that has not exited, with the engine's lock held. It may call
 *	only the functions that read a view, and must not keep the view.
 * @arg: for @inspector.
 *
 * It pauses the context and waits for the running steps, so all state is at rest, and a warp
 * whose suspend() has been called is found suspended. So call it from any thread but an SM's, and
 * with no lock that a hook takes. The warps of a dead context, of a stopped queue and of a driven
 * grid are not shown.
 */
void vgpu_context_inspect(struct vgpu_hw_context *context, vgpu_inspector *inspector, void *arg);

/**
 * vgpu_warp_operand() - Read a lane of an operand
 * @warp: Whose registers to read.
 * @pc: An instruction of its program.
 * @n: Which of its operands, from 0.
 * @lane: The lane.
 *
 * Return: The value; 0 or 1 for a predicate.
 */
u64 vgpu_warp_operand(const struct vgpu_warp_view *warp, u32 pc, u32 n, u32 lane);

/**
 * vgpu_warp_read() - Copy from a block's shared memory, or from a lane's local memory
 * @warp: Whose memory to read.
 * @space: Which of the two.
 * @lane: For local memory.
 * @address: Within that space.
 * @bytes: Gets the copy.
 * @size: Its bytes.
 *
 * Return: False for any other space, and for a range that is not within it.
 */
bool vgpu_warp_read(const struct vgpu_warp_view *warp, enum vgpu_space space, u32 lane, u32 address,
		    void *bytes, u32 size);

/* Room for one cluster at a time, for use inside drive(). Warps are numbered within the cluster. */
struct vgpu_block_slot;

enum vgpu_fetch_status {
	VGPU_FETCH_READY,
	/* Ready, but it has been polling, and others must get their turn. */
	VGPU_FETCH_POLLING,
	/* Until another warp of the cluster reaches a barrier or exits. */
	VGPU_FETCH_WAITING,
	VGPU_FETCH_EXITED,
	/* The host has the fault, and drive() must return VGPU_SM_FAULT. */
	VGPU_FETCH_FAULT,
};

/**
 * vgpu_block_slot_create() - Make an empty block slot
 * @host: As given to drive().
 * @sm: The SM on which its threads see themselves.
 * @number: The number there of its first block; the others follow.
 *
 * Return: The slot, or NULL when out of memory.
 */
struct vgpu_block_slot *vgpu_block_slot_create(struct vgpu_sm *host, u32 sm, u32 number);

/**
 * vgpu_block_slot_destroy() - Free a block slot, with any blocks that are in it
 * @slot: The slot.
 */
void vgpu_block_slot_destroy(struct vgpu_block_slot *slot);

/**
 * vgpu_block_slot_admit() - Start the grid's next cluster
 * @slot: An empty one.
 *
 * Return: False if the grid has no more.
 */
bool vgpu_block_slot_admit(struct vgpu_block_slot *slot);

/**
 * vgpu_block_slot_fetch() - Find a warp's next instruction
 * @slot: The slot.
 * @warp: The number of a warp within the cluster.
 * @pc: Gets the instruction, if the warp is ready.
 * @lanes: Gets the lanes that take part.
 *
 * Return: Whether the warp is ready, or why not.
 */
enum vgpu_fetch_status vgpu_block_slot_fetch(struct vgpu_block_slot *slot, u32 warp, u32 *pc,
					     u32 *lanes);

/**
 * vgpu_block_slot_access() - Look at the access of a next instruction that has an address
 * @slot: The slot.
 * @warp: One that vgpu_block_slot_fetch() has found ready.
 * @view: Gets the access.
 */
void vgpu_block_slot_access(const struct vgpu_block_slot *slot, u32 warp,
			    struct vgpu_access_view *view);

/**
 * vgpu_block_slot_conflicts() - Count the bank conflicts of such an access
 * @slot: The slot.
 * @warp: One that vgpu_block_slot_fetch() has found ready.
 * @lanes: Some of its lanes, whose addresses are in shared memory.
 *
 * Return: What a counter would add.
 */
u32 vgpu_block_slot_conflicts(const struct vgpu_block_slot *slot, u32 warp, u32 lanes);

/**
 * vgpu_block_slot_tag() - Give the hooks a way back to the driver's own state
 * @slot: The slot.
 * @tag: For the views of its warps from now on.
 */
void vgpu_block_slot_tag(struct vgpu_block_slot *slot, void *tag);

/**
 * vgpu_block_slot_step() - Execute a warp's next instruction
 * @slot: The slot.
 * @warp: One that vgpu_block_slot_fetch() has found ready.
 * @clock: What the instruction gets if it reads the clock; not 0.
 */
void vgpu_block_slot_step(struct vgpu_block_slot *slot, u32 warp, u64 clock);

/* The rest is for the engine, which calls a function here only where vgpu_observers() is not NULL. */
#define for_each_observer(observer, list) \
	for (struct vgpu_observer *observer = (list); unlikely(observer); observer = observer->next)

/* The first observer that has @hook, or NULL. */
#define vgpu_observer_with(list, hook)                \
	({                                            \
		struct vgpu_observer *with_ = (list); \
		while (with_ && !with_->hook)         \
			with_ = with_->next;          \
		with_;                                \
	})

#define vgpu_notify(gang, event, ...)                                               \
	do {                                                                        \
		const struct vgpu_gang *about = (gang);                             \
                                                                                    \
		for_each_observer(observer, vgpu_observers(about->sm->launch)) {    \
			if (observer->event) {                                      \
				struct vgpu_warp_view view = vgpu_view_warp(about); \
                                                                                    \
				observer->event(observer, &view, ##__VA_ARGS__);    \
			}                                                           \
		}                                                                   \
	} while (0)

/**
 * vgpu_view_warp() - Describe a warp for a hook
 * @gang: An observed gang, which has one warp.
 *
 * Return: The view.
 */
struct vgpu_warp_view vgpu_view_warp(const struct vgpu_gang *gang);

/**
 * vgpu_announce() - Show the observers an instruction that is about to be executed
 * @gang: Who executes it.
 * @op: The instruction.
 * @in_transaction: Whether the active lanes are in transactions.
 *
 * Return: False if the gang is suspended instead. The caller then executes nothing, and announces
 * the instruction again after the gang resumes.
 */
bool vgpu_announce(struct vgpu_gang *gang, const struct vgpu_op *op, bool in_transaction);

/**
 * vgpu_suspension_end_slice() - Take note of the warps that a slice has suspended
 * @slice: One of an observed context, which has just run.
 *
 * Context: Under &vgpu_engine.lock.
 */
void vgpu_suspension_end_slice(const struct vgpu_slice *slice);

/**
 * vgpu_suspension_update() - Pause or release a context, as its warps and inspections demand
 * @context: An observed one, in which either has changed or a queue has stopped.
 *
 * Context: Under &vgpu_engine.lock.
 */
void vgpu_suspension_update(struct vgpu_hw_context *context);

#endif
