/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Jobs: checked packets, with their programs looked up. */
#ifndef VGPU_HW_CP_JOB_H
#define VGPU_HW_CP_JOB_H

#include "context.h"

struct vgpu_hw_job {
	void *owner;
	/* 0 is none. */
	u64 timeout_ns;

	/* The engine's own copy. Each packet is at least as long as the struct of its type. */
	const u8 *packets;
	u32 size;
	u32 nr_packets;

	/* From here on, the engine's lock guards what changes once the job is in a ring. */
	int error;
	enum vgpu_injection injection;
	bool started;
	/* The packet that runs now or next: its index, its offset, and the launches before it. */
	u32 packet;
	u32 offset;
	u32 launch;
	/* The time in which at least one SM ran the job, counted up to @counted_until. */
	u64 run_ns;
	u64 counted_until;

	/* One for each launch packet, with a reference to its program. */
	u32 nr_launches;
	struct vgpu_launch launches[];
};

/* The packet that runs now or next, or NULL if the job has nothing left to do. */
static inline const struct vgpu_packet *vgpu_job_packet(const struct vgpu_hw_job *job)
{
	if (job->error || job->offset == job->size)
		return NULL;
	return (const void *)(job->packets + job->offset);
}

enum vgpu_work {
	VGPU_WORK_NONE,
	VGPU_WORK_GRID,
	VGPU_WORK_TRANSFER,
	VGPU_WORK_STORE,
	VGPU_WORK_HANG,
	VGPU_WORK_FAULT,
};

enum vgpu_work vgpu_job_work(const struct vgpu_hw_job *job);
int vgpu_job_build(const struct vgpu_hw_context *context, const void *packets, size_t size,
		   void *owner, struct vgpu_hw_job **result, char *why);

#endif
