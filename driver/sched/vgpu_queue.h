/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A queue: a scheduler, its one entity, and a ring of the engine. */
#ifndef VGPU_QUEUE_H
#define VGPU_QUEUE_H

#include <drm/gpu_scheduler.h>

#include "core/vgpu_client.h"

/**
 * struct vgpu_queue - Jobs that run in order: a scheduler, its one entity, and a ring
 */
struct vgpu_queue {
	/** @ref: Held by the handle and by each job. */
	struct kref ref;

	/** @client: Whose queue it is. Holds a reference. */
	struct vgpu_client *client;

	/** @sched: Waits for each job's dependencies, and for room in the ring. */
	struct drm_gpu_scheduler sched;

	/** @entity: The jobs that have not reached the ring. */
	struct drm_sched_entity entity;

	/** @release: Frees the queue after its last reference, on &vgpu_platform.cleanup_wq. */
	struct work_struct release;

	/** @fence_context: The timeline of its jobs' fences, and its name in tracepoints. */
	u64 fence_context;

	/** @priority: As it was asked for, for debugfs. The engine applies it. */
	enum drm_vgpu_priority priority;

	/** @closed: Set once, under &vgpu_client.submit_lock. From then on no job is made. */
	bool closed;

	/** @submitted: The number of the last job. Written under &vgpu_client.submit_lock. */
	u64 submitted;

	/** @nr_jobs: Jobs that have room and have not ended. Under &vgpu_ledger.lock. */
	u32 nr_jobs;

	/** @guilty: Set once, by the engine: a job of this queue has halted the context. */
	bool guilty;

	/** @ring_lock: Keeps @hw from going. Fences wait for it. */
	struct mutex ring_lock;

	/**
	 * @hw: The engine's queue, or NULL from some time after @closed is set. Valid under
	 * @ring_lock, and under &vgpu_client.submit_lock if the queue is not closed.
	 */
	struct vgpu_hw_queue *hw;

	/** @progress_lock: Guards the three numbers below. */
	spinlock_t progress_lock;

	/** @completed: The last job that has ended, with or without an error. */
	u64 completed;

	/** @first_failed: The first job that ended with an error, or 0. */
	u64 first_failed;

	/** @last_failed: The latest job that ended with an error, or 0. */
	u64 last_failed;
};

struct vgpu_queue *vgpu_queue_lookup(struct vgpu_client *client, u32 handle);
void vgpu_queue_unref(struct vgpu_queue *queue);

int vgpu_queue_refusal(struct vgpu_queue *queue);

void vgpu_queue_advance(struct vgpu_queue *queue, u64 seqno, int error);

void vgpu_queue_halted(void *client, void *owner);
void vgpu_queues_close(struct vgpu_client *client);

int vgpu_ioctl_queue_create(struct drm_device *drm, void *data, struct drm_file *file);
int vgpu_ioctl_queue_destroy(struct drm_device *drm, void *data, struct drm_file *file);
int vgpu_ioctl_queue_state(struct drm_device *drm, void *data, struct drm_file *file);

#endif
