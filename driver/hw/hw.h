/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The virtual hardware, as its owner sees it: the DRM driver, or libvgpu's local backend. */
#ifndef VGPU_HW_HW_H
#define VGPU_HW_HW_H

#include "mmu.h"
#include "profile.h"
#include "program.h"
#include "vgpu_packets.h"

/**
 * DOC: The engine
 *
 * An engine has contexts. A context has an address space and queues, and dies as a whole. A queue
 * has a ring of jobs, which run in order. An object is destroyed before the one that it was made
 * from, except that a job which is not in a ring may outlive its queue.
 *
 * Every function may sleep, and may be called from any thread. Only those that create something
 * and vgpu_context_map() allocate, and never under a lock that a running job needs, so all
 * others may be called on the way to signalling a fence. None waits for a job: at most for the
 * running slices, which take about half a millisecond and a few at worst. Errors are negative
 * errnos.
 */

#define VGPU_MAX_SMS 256
#define VGPU_RING_SIZE 64
#define VGPU_MMU_PAGE_SIZE 4096
/* GPU addresses end where the windows of generic addressing start. */
#define VGPU_MMU_LIMIT VGPU_WINDOW_SHARED
#define VGPU_MMU_MAX_MAPPINGS 32768

struct vgpu_engine;
struct vgpu_hw_context;
struct vgpu_hw_queue;
struct vgpu_hw_job;
struct vgpu_observer;

/**
 * struct vgpu_engine_ops - The engine's calls to its owner
 *
 * Each gets the owner pointers that the job, queue or context was made with.
 */
struct vgpu_engine_ops {
	/**
	 * @job_started: Optional, for tracing: a job has reached an SM. It must not call the
	 * engine.
	 */
	void (*job_started)(void *job);

	/**
	 * @job_done: The interrupt that ends a job: once for each that a ring took, in the ring's
	 * order, with no lock held, from an SM's thread or from inside a call that cancels it. The
	 * job has left the ring and may be destroyed. This may ring any doorbell, but not stop or
	 * destroy a queue or context.
	 *
	 * The error is 0, -EFAULT or -ETIMEDOUT for the guilty job, -ENODEV if the device is lost,
	 * or -ECANCELED.
	 */
	void (*job_done)(void *job, int error);

	/**
	 * @context_halted: The interrupt for a fault or timeout: once a context, from an SM's
	 * thread with no lock held. The context runs no more, and its jobs stay in their rings
	 * until the owner calls vgpu_context_kill(), here or later. The queue is the guilty one,
	 * and is not destroyed before this returns.
	 */
	void (*context_halted)(void *context, void *queue);

	/**
	 * @find_program: Returns a new reference to the program with that handle, or NULL. Called
	 * inside vgpu_job_create(), once for each launch.
	 */
	struct vgpu_program *(*find_program)(void *context, u32 handle);

	/**
	 * @charge: Optional: account for block slots before they are allocated, or refuse them with
	 * an error. Called inside vgpu_job_create().
	 */
	int (*charge)(void *context, size_t bytes);

	/** @uncharge: Optional: block slots were freed, as larger ones came or their queue went. */
	void (*uncharge)(void *context, size_t bytes);
};

/**
 * struct vgpu_engine_config - What an engine is made with
 */
struct vgpu_engine_config {
	/** @ops: The owner's callbacks, which outlive the engine. */
	const struct vgpu_engine_ops *ops;

	/** @name: Threads are named after it, with their number added: 11 characters at most. */
	const char *name;

	/** @nr_sms: From 1 to VGPU_MAX_SMS. */
	u32 nr_sms;

	/** @nr_threads: Who runs the SMs; 0 is one a CPU, but no more than there are SMs. */
	u32 nr_threads;

	/** @gang_warps: Warps a gang, from 1 to 8; 0 is the widest. */
	u32 gang_warps;

	/** @timeout_ms: The ceiling of a job's running time; 0 is none. */
	u32 timeout_ms;

	/** @spin_us: How long one idle thread watches the doorbell before it sleeps. */
	u32 spin_us;
};

/**
 * vgpu_engine_create() - Make an engine and start its threads
 * @config: Its shape, which is copied.
 * @engine: Gets the engine.
 *
 * Return: 0, -EINVAL if @config is out of range, -ENOMEM, or the error of starting a thread.
 */
int vgpu_engine_create(const struct vgpu_engine_config *config, struct vgpu_engine **engine);

/**
 * vgpu_engine_destroy() - End an engine's threads and free it
 * @engine: One that has no context left.
 */
void vgpu_engine_destroy(struct vgpu_engine *engine);

/**
 * vgpu_engine_lose() - Lose the device for good
 * @engine: The engine, which may be lost already.
 *
 * Kills every context with VGPU_FAULT_DEVICE_LOST and ends the threads. Objects stay valid until
 * they are destroyed, and creating one gives -ENODEV.
 *
 * Context: Not inside a callback, since it waits for the threads.
 */
void vgpu_engine_lose(struct vgpu_engine *engine);

/**
 * vgpu_engine_pause() - Stop running jobs, and keep them as they are
 * @engine: The engine, which may be paused or lost already.
 *
 * On return no SM runs or touches memory. Rings still take jobs, and killing still ends them. The
 * watchdog counts only time on an SM, and so none of the pause.
 *
 * Context: Not inside a callback, since it waits for the running slices.
 */
void vgpu_engine_pause(struct vgpu_engine *engine);

/**
 * vgpu_engine_resume() - Go on with the jobs after vgpu_engine_pause()
 * @engine: The engine, which need not be paused.
 */
void vgpu_engine_resume(struct vgpu_engine *engine);

/**
 * enum vgpu_injection - How a job is made to fail, to test recovery
 * @VGPU_INJECT_NONE: It is not; this withdraws an injection that no job has met.
 * @VGPU_INJECT_HANG: It runs until the watchdog or a kill ends it.
 * @VGPU_INJECT_FAULT: It faults on address 0.
 */
enum vgpu_injection {
	VGPU_INJECT_NONE,
	VGPU_INJECT_HANG,
	VGPU_INJECT_FAULT,
};

/**
 * vgpu_engine_inject() - Spoil the next job that any ring takes
 * @engine: The engine.
 * @injection: What the job does in place of its packets.
 */
void vgpu_engine_inject(struct vgpu_engine *engine, enum vgpu_injection injection);

/**
 * struct vgpu_context_config - What a context is made with
 */
struct vgpu_context_config {
	/** @owner: What the callbacks get for this context. */
	void *owner;

	/** @user: Contexts with the same number share one user's part of the SMs. */
	u32 user;

	/** @profile: The GPU that it plays at first, which is copied; NULL is vgpu_base_profile. */
	const struct vgpu_profile *profile;

	/**
	 * @observer: A list from vgpu_observer_attach() that watches every launch; NULL in the
	 * kernel.
	 */
	struct vgpu_observer *observer;
};

/**
 * vgpu_context_create() - Make a context, with an empty address space and no queues
 * @engine: The engine.
 * @config: Whose it is and what it plays, which is copied.
 * @context: Gets the context.
 *
 * Return: 0, -EINVAL if the profile is past the engine's ceilings, -ENOMEM or -ENODEV.
 */
int vgpu_context_create(struct vgpu_engine *engine, const struct vgpu_context_config *config,
			struct vgpu_hw_context **context);

/**
 * vgpu_context_destroy() - Free a context, and forget what is still mapped
 * @context: One that has no queue left.
 */
void vgpu_context_destroy(struct vgpu_hw_context *context);

/**
 * vgpu_context_set_timeout() - Lower the engine's timeout for a context's later jobs
 * @context: The context.
 * @timeout_ms: The new timeout. 0, or one above the engine's, restores that.
 */
void vgpu_context_set_timeout(struct vgpu_hw_context *context, u32 timeout_ms);

/**
 * vgpu_context_set_profile() - Choose the GPU that a context's later jobs run on
 * @context: The context.
 * @profile: Not trusted, and copied.
 *
 * Return: 0, or -EINVAL if it is past the engine's ceilings.
 */
int vgpu_context_set_profile(struct vgpu_hw_context *context, const struct vgpu_profile *profile);

/**
 * vgpu_context_profile() - Ask which GPU a context's next job will run on
 * @context: The context.
 * @profile: Gets a copy.
 */
void vgpu_context_profile(struct vgpu_hw_context *context, struct vgpu_profile *profile);

/**
 * vgpu_context_kill() - Stop every queue of a context, as vgpu_queue_stop() does, and all later
 * ones
 * @context: The context, which may be halted or killed already.
 * @reason: Recorded if the context was still alive. It may be VGPU_FAULT_NONE.
 *
 * Context: Calls &vgpu_engine_ops.job_done for the jobs that it ends.
 */
void vgpu_context_kill(struct vgpu_hw_context *context, enum vgpu_fault_reason reason);

/**
 * vgpu_context_fault() - Ask whether a context is dead, and of what
 * @context: The context.
 * @fault: Gets the first cause of death, if there is one. It may be NULL.
 *
 * Return: True if the context is halted or killed.
 */
bool vgpu_context_fault(struct vgpu_hw_context *context, struct vgpu_fault *fault);

/**
 * vgpu_context_busy_ns() - Read how much of the SMs' time a context has used
 * @context: The context.
 *
 * Return: Nanoseconds, summed over the threads.
 */
u64 vgpu_context_busy_ns(struct vgpu_hw_context *context);

/**
 * vgpu_context_dump() - Describe a context in the format of vgpu_dump.h
 * @context: One that is halted and not yet killed.
 * @buffer: Gets the dump.
 * @size: The room in @buffer, which may be 0 to measure.
 *
 * Return: The dump's size. It is complete in @buffer if that is no more than @size.
 */
size_t vgpu_context_dump(struct vgpu_hw_context *context, void *buffer, size_t size);

/**
 * vgpu_context_map() - Publish a mapping to all later instructions, those of running kernels too
 * @context: Whose address space gets it.
 * @mapping: What to map, which is copied. Its memory must stay until it is unmapped.
 *
 * Return: 0, -EINVAL if it is empty, unaligned or past VGPU_MMU_LIMIT, -EEXIST if it overlaps
 * another, -ENOSPC past VGPU_MMU_MAX_MAPPINGS, or -ENOMEM.
 */
int vgpu_context_map(struct vgpu_hw_context *context, const struct vgpu_mapping *mapping);

/**
 * vgpu_context_unmap() - Remove the mappings in a range
 * @context: Whose address space has them.
 * @address: Where the range starts.
 * @size: Its bytes.
 *
 * On return the engine no longer touches their memory.
 *
 * Return: 0; or with no change -ENOENT if there is none, or -EINVAL if the range cuts one or could
 * not be mapped.
 */
int vgpu_context_unmap(struct vgpu_hw_context *context, u64 address, u64 size);

/**
 * vgpu_context_next_mapping() - Walk an address space
 * @context: Whose address space it is.
 * @address: Where to look from.
 * @mapping: Gets a copy of the lowest mapping that ends after @address.
 *
 * Return: False if there is none.
 */
bool vgpu_context_next_mapping(struct vgpu_hw_context *context, u64 address,
			       struct vgpu_mapping *mapping);

/**
 * enum vgpu_hw_priority - A queue's weight among those of its context, of which none starves
 * @VGPU_HW_PRIORITY_LOW: A weight of 1.
 * @VGPU_HW_PRIORITY_NORMAL: A weight of 8.
 * @VGPU_HW_PRIORITY_HIGH: A weight of 64.
 */
enum vgpu_hw_priority {
	VGPU_HW_PRIORITY_LOW,
	VGPU_HW_PRIORITY_NORMAL,
	VGPU_HW_PRIORITY_HIGH,
};

/**
 * vgpu_queue_create() - Make a queue, with an empty ring and no block slots yet
 * @context: Its context. If that was killed, the queue starts out stopped.
 * @priority: Its part of the context's time.
 * @owner: What &vgpu_engine_ops.context_halted gets if this queue is guilty.
 * @queue: Gets the queue.
 *
 * Return: 0, -EINVAL for an unknown priority, -ENOMEM or -ENODEV.
 */
int vgpu_queue_create(struct vgpu_hw_context *context, enum vgpu_hw_priority priority, void *owner,
		      struct vgpu_hw_queue **queue);

/**
 * vgpu_queue_destroy() - Stop a queue, and free it with its block slots
 * @queue: The queue.
 *
 * Context: As for vgpu_queue_stop().
 */
void vgpu_queue_destroy(struct vgpu_hw_queue *queue);

/**
 * vgpu_queue_stop() - End every job in a ring, running or not, and take no more
 * @queue: The queue, which may be stopped already.
 *
 * Context: Calls &vgpu_engine_ops.job_done for the jobs that it ends, and must not be called from
 * it.
 */
void vgpu_queue_stop(struct vgpu_hw_queue *queue);

/**
 * vgpu_queue_ring() - Put a job into the ring, and ring the doorbell
 * @queue: The queue.
 * @job: One that was made for @queue. Its &vgpu_engine_ops.job_done may come before this returns.
 *
 * Return: 0. Or else the job is not taken: -EBUSY if the ring holds VGPU_RING_SIZE jobs, and
 * -ECANCELED or -ENODEV if the queue is stopped, in which case all earlier jobs are done.
 */
int vgpu_queue_ring(struct vgpu_hw_queue *queue, struct vgpu_hw_job *job);

/**
 * vgpu_queue_assist() - Lend the calling thread to a queue, which spares short jobs a thread switch
 * @queue: The queue that the caller is about to wait for.
 * @nr_jobs: Return once the ring has finished this many since it was made.
 *
 * It runs packets that no thread has taken, and returns early when one needs more than a step.
 *
 * Context: The callbacks of an SM's thread may run in the caller.
 */
void vgpu_queue_assist(struct vgpu_hw_queue *queue, u64 nr_jobs);

/**
 * struct vgpu_ring_entry - How far a job in a ring has come
 */
struct vgpu_ring_entry {
	/** @nr_packets: How many packets it has. */
	u32 nr_packets;

	/** @packet: The index of the one that runs now or next. */
	u32 packet;

	/** @type: The &enum vgpu_packet_type of that one, or 0 if there is none. */
	u32 type;

	/** @run_ns: What the watchdog has counted. */
	u64 run_ns;
};

/**
 * struct vgpu_ring_state - A snapshot of a queue
 */
struct vgpu_ring_state {
	/** @head: Jobs that the ring has finished. */
	u64 head;

	/** @tail: Jobs that it has taken. */
	u64 tail;

	/** @busy_ns: Time spent on it, summed over the threads. */
	u64 busy_ns;

	/** @slot_bytes: The memory of its block slots. */
	size_t slot_bytes;

	/** @stopped: It runs nothing more. */
	bool stopped;
};

/**
 * vgpu_queue_state() - Look at a queue, for debugfs
 * @queue: The queue.
 * @state: Gets the snapshot.
 */
void vgpu_queue_state(struct vgpu_hw_queue *queue, struct vgpu_ring_state *state);

/**
 * vgpu_queue_entry() - Look at a job in a ring, for debugfs
 * @queue: The queue.
 * @position: How many jobs the ring took before this one.
 * @entry: Gets the snapshot.
 *
 * Return: False if that job is done, or has not come yet.
 */
bool vgpu_queue_entry(struct vgpu_hw_queue *queue, u64 position, struct vgpu_ring_entry *entry);

/**
 * vgpu_job_create() - Check packets, make a job of them, and grow the queue's block slots to fit it
 * @queue: Where the job will run.
 * @packets: 8-byte aligned, out of the client's reach, and not needed afterwards.
 * @size: Their bytes, which may be 0.
 * @owner: What the callbacks get for this job.
 * @job: Gets the job.
 * @why: Gets a sentence with any error.
 *
 * Return: 0, -EINVAL, -E2BIG (past VGPU_MAX_JOB_SIZE, or a cooperative launch that cannot be
 * resident), -ENOENT (no such program), -ENOMEM, -ENODEV, or that of &vgpu_engine_ops.charge.
 */
int vgpu_job_create(struct vgpu_hw_queue *queue, const void *packets, size_t size, void *owner,
		    struct vgpu_hw_job **job, char why[VGPU_REJECTION_SIZE]);

/**
 * vgpu_job_destroy() - Free a job, and drop its references to programs
 * @job: One that is in no ring.
 */
void vgpu_job_destroy(struct vgpu_hw_job *job);

/**
 * vgpu_job_cancel() - Have a job run nothing, and end in its turn with -ECANCELED
 * @job: One that has not been rung yet.
 */
void vgpu_job_cancel(struct vgpu_hw_job *job);

#endif
