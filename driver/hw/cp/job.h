/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Jobs: checked packets, with their programs looked up. */
#ifndef VGPU_HW_JOB_H
#define VGPU_HW_JOB_H

#include "../hw.h"
#include "../sm.h"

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

/* Leaves a sentence in @why, unless that is NULL, and returns @error. */
__printf(3, 4) int vgpu_refuse(char *why, int error, const char *format, ...);

/*
 * Checks the packet at the start of @size bytes, as far as that can be done without its program.
 * This and the next return 0, or an error with a sentence in @why.
 */
int vgpu_packet_check(const struct vgpu_packet *packet, size_t size, char why[VGPU_REJECTION_SIZE]);

/* Checks a launch's kernel, shape and sizes against its program and the limits. */
int vgpu_launch_check(const struct vgpu_launch *launch, char *why);

/* The kernel of a checked launch. */
const struct vgpu_image_function *vgpu_launch_kernel(const struct vgpu_launch *launch);

static inline u64 vgpu_launch_blocks(const struct vgpu_launch *launch)
{
	return (u64)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

#endif
