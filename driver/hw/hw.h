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

/* The engine's calls to its owner. Each gets the @owner pointers that objects were made with. */
struct vgpu_engine_ops {
	/* Optional, for tracing: a job has reached an SM. It must not call the engine. */
	void (*job_started)(void *job);
	/*
	 * The interrupt that ends a job: once for each that a ring took, in the ring's order, with
	 * no lock held, from an SM's thread or from inside a call that cancels it. The job has left
	 * the ring and may be destroyed. This may ring any doorbell, but not stop or destroy a queue
	 * or context. @error is 0, -EFAULT or -ETIMEDOUT for the guilty job, -ENODEV if the device is
	 * lost, or -ECANCELED.
	 */
	void (*job_done)(void *job, int error);
	/*
	 * The interrupt for a fault or timeout: once a context, from an SM's thread with no lock
	 * held. The context runs no more, and its jobs stay in their rings until the owner calls
	 * vgpu_context_kill(), here or later. @queue is the guilty one, and is not destroyed before
	 * this returns.
	 */
	void (*context_halted)(void *context, void *queue);
	/* Returns a new reference to the program with that handle, or NULL. */
	struct vgpu_program *(*find_program)(void *context, u32 handle);
	/* Optional: account for block slots, and refuse them with an error. */
	int (*charge)(void *context, size_t bytes);
	void (*uncharge)(void *context, size_t bytes);
};

struct vgpu_engine_config {
	const struct vgpu_engine_ops *ops;
	/* Threads are named after it, with their number added: 11 characters at most. */
	const char *name;
	/* From 1 to VGPU_MAX_SMS. */
	u32 nr_sms;
	/* 0 is one a CPU, but no more than there are SMs. */
	u32 nr_threads;
	/* Warps a gang, from 1 to 8; 0 is the widest. */
	u32 gang_warps;
	/* The ceiling of a job's running time; 0 is none. */
	u32 timeout_ms;
	/* How long one idle thread watches the doorbell before it sleeps. */
	u32 spin_us;
};

/* The fastest handlers that this processor can run, for vgpu_program_create(). */
static inline enum vgpu_simd vgpu_best_simd(void)
{
	return vgpu_os_has_avx2() ? VGPU_SIMD_AVX2 : VGPU_SIMD_PORTABLE;
}

int vgpu_engine_create(const struct vgpu_engine_config *config, struct vgpu_engine **engine);
void vgpu_engine_destroy(struct vgpu_engine *engine);

/*
 * Loses the device for good: kills every context with VGPU_FAULT_DEVICE_LOST and ends the threads.
 * Objects stay valid until they are destroyed, and creating one gives -ENODEV.
 */
void vgpu_engine_lose(struct vgpu_engine *engine);

enum vgpu_injection {
	VGPU_INJECT_NONE,
	VGPU_INJECT_HANG, /* it runs until the watchdog or a kill ends it */
	VGPU_INJECT_FAULT, /* it faults on address 0 */
};

/* Spoils the next job that any ring takes. */
void vgpu_engine_inject(struct vgpu_engine *engine, enum vgpu_injection injection);

struct vgpu_context_config {
	void *owner;
	/* Contexts with the same number share one user's part of the SMs. */
	u32 user;
	/* The GPU that it plays; NULL is vgpu_base_profile. It outlives the context and its jobs. */
	const struct vgpu_profile *profile;
	/* A list from vgpu_observer_attach() that watches every launch; NULL in the kernel. */
	struct vgpu_observer *observer;
};

int vgpu_context_create(struct vgpu_engine *engine, const struct vgpu_context_config *config,
			struct vgpu_hw_context **context);
/* Forgets what is still mapped. */
void vgpu_context_destroy(struct vgpu_hw_context *context);

/* Lowers the engine's timeout for the context's later jobs; 0, or a higher one, restores it. */
void vgpu_context_set_timeout(struct vgpu_hw_context *context, u32 timeout_ms);

/*
 * Stops every queue of the context, as vgpu_queue_stop() does, and all later ones. @reason, which
 * may be VGPU_FAULT_NONE, is recorded if the context was still alive.
 */
void vgpu_context_kill(struct vgpu_hw_context *context, enum vgpu_fault_reason reason);

/* Returns whether the context is dead, and if so fills @fault unless that is NULL. */
bool vgpu_context_fault(struct vgpu_hw_context *context, struct vgpu_fault *fault);

/* Nanoseconds that threads have spent on the context, summed over the threads. */
u64 vgpu_context_busy_ns(struct vgpu_hw_context *context);

/*
 * Describes a context that is halted and not yet killed, in the format of vgpu_dump.h. Returns the
 * dump's size and, if that is no more than @size, has written it. It does not allocate.
 */
size_t vgpu_context_dump(struct vgpu_hw_context *context, void *buffer, size_t size);

/*
 * Publishes a mapping to all later instructions, those of running kernels too. Fails with -EINVAL
 * if it is empty, unaligned or past VGPU_MMU_LIMIT, -EEXIST if it overlaps another, -ENOSPC or
 * -ENOMEM.
 */
int vgpu_context_map(struct vgpu_hw_context *context, const struct vgpu_mapping *mapping);

/*
 * Removes the mappings in a range; on return the engine no longer touches them. Fails, with no
 * change, only if there is none (-ENOENT) or the range cuts one (-EINVAL).
 */
int vgpu_context_unmap(struct vgpu_hw_context *context, u64 address, u64 size);

/* Copies the lowest mapping that ends after @address, or returns false. */
bool vgpu_context_next_mapping(struct vgpu_hw_context *context, u64 address,
			       struct vgpu_mapping *mapping);

/* A weight among the queues of one context: each step is a factor of 8, and none starves. */
enum vgpu_hw_priority {
	VGPU_HW_PRIORITY_LOW,
	VGPU_HW_PRIORITY_NORMAL,
	VGPU_HW_PRIORITY_HIGH,
};

int vgpu_queue_create(struct vgpu_hw_context *context, enum vgpu_hw_priority priority, void *owner,
		      struct vgpu_hw_queue **queue);
/* Stops it first. */
void vgpu_queue_destroy(struct vgpu_hw_queue *queue);

/* Ends every job in the ring, running or not, through job_done(). The ring takes no more. */
void vgpu_queue_stop(struct vgpu_hw_queue *queue);

/*
 * Puts a job, made for this queue, into the ring and rings the doorbell; job_done() may come before
 * this returns. Or else the job is not taken: -EBUSY if the ring holds VGPU_RING_SIZE jobs, and
 * -ECANCELED or -ENODEV if the queue is stopped, in which case all earlier jobs are done.
 */
int vgpu_queue_ring(struct vgpu_hw_queue *queue, struct vgpu_hw_job *job);

/*
 * Lends the calling thread to the queue, which spares short jobs a thread switch. It runs packets
 * that no thread has taken, until one needs more than a step or the ring has finished @nr_jobs.
 */
void vgpu_queue_assist(struct vgpu_hw_queue *queue, u64 nr_jobs);

struct vgpu_ring_entry {
	u32 nr_packets;
	/* The packet that runs now or next, and its &enum vgpu_packet_type (0 if there is none). */
	u32 packet;
	u32 type;
	/* What the watchdog has counted. */
	u64 run_ns;
};

struct vgpu_ring_state {
	/* Jobs that the ring has finished, and jobs that it has taken. */
	u64 head;
	u64 tail;
	u64 busy_ns;
	size_t slot_bytes;
	bool stopped;
};

/* These two are for debugfs. The second returns false unless head <= @position < tail. */
void vgpu_queue_state(struct vgpu_hw_queue *queue, struct vgpu_ring_state *state);
bool vgpu_queue_entry(struct vgpu_hw_queue *queue, u64 position, struct vgpu_ring_entry *entry);

/*
 * Makes a job of @size bytes of packets, which may be none, and grows the queue's block slots to
 * fit it. @packets is 8-byte aligned, out of the client's reach, and not needed afterwards. An
 * error comes with a sentence in @why: -EINVAL, -E2BIG (past VGPU_MAX_JOB_SIZE, or a cooperative
 * launch that cannot be resident), -ENOENT (no such program), -ENOMEM, -ENODEV or that of charge().
 */
int vgpu_job_create(struct vgpu_hw_queue *queue, const void *packets, size_t size, void *owner,
		    struct vgpu_hw_job **job, char why[VGPU_REJECTION_SIZE]);
void vgpu_job_destroy(struct vgpu_hw_job *job);

/* Before it is rung: the job will run nothing, and end in its turn with -ECANCELED. */
void vgpu_job_cancel(struct vgpu_hw_job *job);

#endif
