/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A job, from the scheduler through the ring to its fence. */
#ifndef VGPU_JOB_H
#define VGPU_JOB_H

#include <drm/gpu_scheduler.h>

#include "vgpu_queue.h"

struct vgpu_loaded;

/**
 * struct vgpu_job - One submit, from the ioctl until its fence has signalled
 *
 * It needs no lock: only the submitter has it until it is pushed, and afterwards its own fields do
 * not change.
 */
struct vgpu_job {
	/** @base: What the queue's scheduler sees. */
	struct drm_sched_job base;

	/** @ref: Held by the submitter, then the scheduler, and by the ring. */
	struct kref ref;

	/** @queue: Where it runs. Holds a reference. */
	struct vgpu_queue *queue;

	/** @hw: The engine's checked copy of the packets, or NULL until they are parsed. */
	struct vgpu_hw_job *hw;

	/** @fence: What syncobjs and buffers get. Mere memory until the job is armed. */
	struct dma_fence *fence;

	/** @seqno: Its number in the queue, or 0 until it is armed. */
	u64 seqno;

	/** @size: Bytes of packets, for which it has room until it ends. */
	u32 size;

	/**
	 * @inputs: The fences whose error cancels it, each with a reference. The scheduler's own
	 * list will not do, as it keeps only the last of each context.
	 */
	struct xarray inputs;

	/** @nr_programs: How many of @programs are in use. */
	u32 nr_programs;

	/** @max_programs: The most launches that @size bytes can hold. */
	u32 max_programs;

	/** @programs: A reference for each launch, which keeps its program charged to the user. */
	struct vgpu_loaded *programs[] __counted_by(max_programs);
};

extern const struct drm_sched_backend_ops vgpu_job_sched_ops;

struct vgpu_job *vgpu_job_alloc(struct vgpu_queue *queue, u32 size, bool wait);
void vgpu_job_abort(struct vgpu_job *job);

int vgpu_job_add_input(struct vgpu_job *job, struct dma_fence *fence);

int vgpu_job_parse(struct vgpu_job *job, const void *packets, char why[VGPU_REJECTION_SIZE]);
void vgpu_job_arm(struct vgpu_job *job);
void vgpu_job_push(struct vgpu_job *job);

void vgpu_job_started(void *owner);
void vgpu_job_done(void *owner, int error);

int vgpu_ioctl_submit(struct drm_device *drm, void *data, struct drm_file *file);

#endif
