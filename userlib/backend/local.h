/* SPDX-License-Identifier: MIT */
/* The local backend: the engine on threads of this process. */
#ifndef VGPU_BACKEND_LOCAL_H
#define VGPU_BACKEND_LOCAL_H

#include "hw.h"
#include "ops.h"

/* How long a thread watches for work, or for the end of it, before it sleeps. */
#define LOCAL_SPIN_US 50

/* What all local devices share, because a job on one may wait for a job on another. */
struct local_scheduler {
	refcount_t refs;
	bool may_spin;
	/* Guards timelines and queues. The engine's lock nests inside; nothing waits under it. */
	struct mutex lock;
	/* Watchers whose point has been reached. Empty whenever the lock is free. */
	struct list_head due;
	bool is_calling;
	/* Woken when a host thread has stopped assisting a queue. */
	struct vgpu_os_cond assisted;
};

/* Memory in use on a device. Buffers that were shared with other devices may outlive it. */
struct local_budget {
	refcount_t refs;
	uint64_t size;
	/* Atomic. */
	uint64_t used;
};

struct local_device {
	struct vgpu_be_device base;
	struct local_scheduler *scheduler;
	struct local_budget *budget;
	struct vgpu_engine_config config;
	const struct vgpu_simd *simd;

	struct mutex lock;
	/* Started by the first context, under @lock. */
	struct vgpu_engine *engine;
};

struct local_context {
	struct vgpu_be_context base;
	struct local_device *device;
	struct vgpu_hw_context *hw;
	bool is_observed;

	/* Under the scheduler's lock. */
	struct list_head queues;
	bool is_dead;

	struct mutex programs_lock;
	/* Indexed by handle - 1; no entry before @first_free is NULL. */
	struct vgpu_program **programs;
	uint32_t nr_programs;
	uint32_t first_free;
};

struct local_queue;

struct local_timeline {
	struct vgpu_be_timeline base;
	struct local_scheduler *scheduler;
	/* The one that it counts for, while there is one. */
	struct local_queue *queue;

	/* These three are also read with no lock: @value last stored, and first loaded. */
	uint64_t value;
	uint64_t first_failed;
	int error;

	struct list_head watchers;
	pthread_cond_t reached;
	/* The lowest value that a thread sleeps for, or U64_MAX. */
	uint64_t awaited;
};

/* A call, under the scheduler's lock, when a timeline reaches @value. */
struct local_watcher {
	struct list_head node;
	uint64_t value;
	void (*reached)(struct local_watcher *watcher);
};

#define to_local(pointer, type) container_of(pointer, struct local_##type, base)

/* local_timeline.c */
struct local_scheduler *vgpu_local_scheduler_create(bool may_spin);
void vgpu_local_scheduler_put(struct local_scheduler *scheduler);
struct local_timeline *vgpu_local_timeline_create(struct local_scheduler *scheduler);
/* What vgpu_be_wait() would say at once. */
int vgpu_local_status(struct vgpu_be_point point);
/* These three with the scheduler's lock held. The first takes a point that is not reached. */
void vgpu_local_watch(struct vgpu_be_point point, struct local_watcher *watcher);
void vgpu_local_advance(struct local_timeline *timeline, int error);
void vgpu_local_sleep(struct local_timeline *timeline, uint64_t value, int64_t deadline);

/* local_queue.c */
extern const struct vgpu_be_queue_ops vgpu_local_queue_ops;
void vgpu_local_job_done(void *job, int error);
void vgpu_local_context_halted(void *context, void *queue);
void vgpu_local_assist(struct local_timeline *timeline, uint64_t value);

/* local_memory.c */
extern const struct vgpu_be_memory_ops vgpu_local_memory_ops;
struct local_budget *vgpu_local_budget_create(uint64_t size);
void vgpu_local_budget_put(struct local_budget *budget);
int vgpu_local_charge(struct local_budget *budget, uint64_t bytes);
void vgpu_local_uncharge(struct local_budget *budget, uint64_t bytes);
/* A kept memfd whose size cannot change; and the size of such a one, or -EINVAL. */
int vgpu_local_memfd(const char *name, uint64_t size);
int64_t vgpu_local_memfd_size(int fd);

/* local_shelf.c */

/* Buffers take none of the program's descriptors from this one on: select() ends at 1024. */
#define LOCAL_MAX_OWN_FD 256

/* A memfd that stays open: in @shelf, or else in the program's table. If not, @fd says why. */
struct local_file {
	struct local_shelf *shelf;
	int fd;
};

/* Takes over a kept descriptor. */
struct local_file vgpu_local_file_keep(int fd);
/* Returns a new descriptor for the caller, or a negative errno. */
int vgpu_local_file_open(struct local_file file);
void vgpu_local_file_close(struct local_file file);

/* local_sync.c */
extern const struct vgpu_be_sync_ops vgpu_local_sync_ops;

#endif
