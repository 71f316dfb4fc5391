/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The engine's lock, and the state that belongs to no context. */
#ifndef VGPU_HW_CP_ENGINE_H
#define VGPU_HW_CP_ENGINE_H

#include "../hw.h"
#include "share.h"

/**
 * DOC: The parts of the command processor
 *
 * A part includes and calls only those that come after it in this list. The only ways back up lead
 * out of the command processor: to the owner through &struct vgpu_engine_ops, and in a process to
 * the observers through observer.h.
 *
 * - threads: starts and ends the threads, each of which picks a queue and dispatches it.
 * - dispatch: prepares a slice under the lock, runs it, and acts on its result.
 * - recovery, dump: halt and kill a context; describe a halted one.
 * - slice: runs steps of one packet, with no lock held.
 * - queue: the ring, and whether it has work for a thread.
 * - job, slots, address_space: checked packets; the SMs' memory; changes of the mappings.
 * - context: what the queues of one client have in common.
 * - engine: the lock, and waiting under it.
 * - packets, transfer, share: the parser; copies and fills; fair shares. They know no engine.
 *
 * The SMs (sm.h), the pool of child launches (children.h) and the tables of mappings (mmu.h) lie
 * below all of these, and never call the command processor.
 */

/**
 * DOC: Locking
 *
 * &vgpu_engine.lock guards all that changes in the engine, its users, contexts, queues and the
 * jobs in their rings, unless a field says otherwise. Nobody allocates, runs a slice or calls the
 * owner under it. Whoever drops it while working on a queue or context first pins that, by raising
 * a count in it, and destruction waits until the count is zero.
 */

/**
 * struct vgpu_engine - One virtual GPU: threads, and the contexts that share them
 */
struct vgpu_engine {
	/** @config: As it was created. Constant. */
	struct vgpu_engine_config config;

	/** @lock: See "Locking" above. The innermost of the engine's locks. */
	struct mutex lock;

	/** @settled: Woken when a slice or a callback ends, or a pin goes. */
	struct vgpu_os_cond settled;

	/** @share: The root of the tree of shares: users, their contexts, and their queues. */
	struct vgpu_share share;

	/** @users: By &vgpu_hw_user.node. */
	struct list_head users;

	/** @contexts: By &vgpu_hw_context.node. */
	struct list_head contexts;

	/** @injection: What the next job that a ring takes is made to do. */
	enum vgpu_injection injection;

	/** @lost: Set once: the threads end and nothing more is made. Also read with no lock. */
	bool lost;

	/** @paused: No slice may begin. */
	bool paused;

	/** @nr_working: Threads that are running a slice, or acting on its result. */
	u32 nr_working;

	/**
	 * @doorbell: Idle threads sleep here. A waker turns one of @nr_asleep into one of
	 * @nr_woken.
	 */
	struct vgpu_os_cond doorbell;

	/** @nr_asleep: Idle threads that nobody has asked to run. */
	u32 nr_asleep;

	/** @nr_woken: Threads that were asked to run, and have not noticed yet. */
	u32 nr_woken;

	/** @spinner: The flag that an idle thread watches instead of sleeping, if one does. */
	bool *spinner;

	/**
	 * @lose_lock: Held while the device is being lost, outside @lock. Guards the two fields
	 * below.
	 */
	struct mutex lose_lock;

	/** @nr_threads: Those that have started and are not joined. */
	u32 nr_threads;

	/** @threads: All alike: none belongs to an SM or a queue. */
	struct vgpu_os_thread threads[];
};

struct vgpu_engine *vgpu_engine_alloc(const struct vgpu_engine_config *config, u32 nr_threads);
void vgpu_engine_free(struct vgpu_engine *engine);
void vgpu_engine_wake(struct vgpu_engine *engine, u32 nr_threads);
void vgpu_engine_idle(struct vgpu_engine *engine);
void vgpu_engine_wait_settled(struct vgpu_engine *engine);
void vgpu_engine_unpin(struct vgpu_engine *engine, u32 *pins);

#endif
