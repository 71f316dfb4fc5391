/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Jobs: checked packets, with their programs looked up. */
#ifndef VGPU_HW_CP_JOB_H
#define VGPU_HW_CP_JOB_H

#include "context.h"

/**
 * struct vgpu_hw_job - Checked packets, and how far they have run
 *
 * The fields from @error to @counted_until change: under &vgpu_engine.lock once the job is in a
 * ring. The others are constant.
 */
struct vgpu_hw_job {
	/** @owner: What the callbacks get for this job. */
	void *owner;

	/** @timeout_ns: The most that @run_ns may reach; 0 is no limit. */
	u64 timeout_ns;

	/** @profile: That of its context when it was made. Its launches point here. */
	struct vgpu_profile profile;

	/** @packets: The engine's own copy. Each is at least as long as the struct of its type. */
	const u8 *packets;

	/** @size: The bytes of @packets. */
	u32 size;

	/** @nr_packets: Their number. */
	u32 nr_packets;

	/**
	 * @error: Set if it was cancelled, or is guilty. It then runs nothing, and ends with this.
	 */
	int error;

	/** @injection: What it does in place of its packets, if anything. */
	enum vgpu_injection injection;

	/** @started: It has had a slice. */
	bool started;

	/** @packet: The index of the packet that runs now or next. */
	u32 packet;

	/** @offset: Where that packet is in @packets. */
	u32 offset;

	/** @launch: How many launches come before that packet, and so its index in @launches. */
	u32 launch;

	/**
	 * @run_ns: The time in which at least one thread ran the job, which the watchdog judges.
	 */
	u64 run_ns;

	/**
	 * @counted_until: Where @run_ns ends on the clock, so that slices side by side count once.
	 */
	u64 counted_until;

	/** @nr_launches: The length of @launches. */
	u32 nr_launches;

	/** @launches: One for each launch packet, with a reference to its program. */
	struct vgpu_launch launches[];
};

/**
 * vgpu_job_packet() - Look at the packet that runs now or next
 * @job: The job.
 *
 * Return: The packet, or NULL if the job has nothing left to do.
 */
static inline const struct vgpu_packet *vgpu_job_packet(const struct vgpu_hw_job *job)
{
	if (job->error || job->offset == job->size)
		return NULL;
	return (const void *)(job->packets + job->offset);
}

/**
 * enum vgpu_work - What a slice of a job has to do
 * @VGPU_WORK_NONE: Nothing: the job is at its end, or cancelled.
 * @VGPU_WORK_GRID: Run an SM of a launch.
 * @VGPU_WORK_TRANSFER: Move part of a copy or fill.
 * @VGPU_WORK_STORE: Store a timestamp or a fence's value.
 * @VGPU_WORK_HANG: Use up time, for an injected hang.
 * @VGPU_WORK_FAULT: Report an injected fault.
 */
enum vgpu_work {
	VGPU_WORK_NONE,
	VGPU_WORK_GRID,
	VGPU_WORK_TRANSFER,
	VGPU_WORK_STORE,
	VGPU_WORK_HANG,
	VGPU_WORK_FAULT,
};

enum vgpu_work vgpu_job_work(const struct vgpu_hw_job *job);
int vgpu_job_build(struct vgpu_hw_context *context, const void *packets, size_t size, void *owner,
		   struct vgpu_hw_job **result, char *why);

#endif
