// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Making a job: all that can fail, so that running it cannot. */
#include "job.h"
#include "packets.h"

static int refuse_packet(char *why, int error, u32 index, const char *reason)
{
	return vgpu_refuse(why, error, "packet %u: %s", index, reason);
}

static int check_packets(const u8 *packets, size_t size, u32 *nr_packets, u32 *nr_launches,
			 char *why)
{
	for (size_t offset = 0; offset < size; ++*nr_packets) {
		const struct vgpu_packet *packet =
			(const void *)(packets + array_index_nospec(offset, size));
		char reason[VGPU_REJECTION_SIZE];
		int err = vgpu_packet_check(packet, size - offset, reason);

		if (err)
			return refuse_packet(why, err, *nr_packets, reason);
		*nr_launches += packet->type == VGPU_PACKET_LAUNCH;
		offset += packet->size;
	}
	return 0;
}

static int check_params(const struct vgpu_packet_launch *packet, const struct vgpu_launch *launch,
			char *why)
{
	u32 wanted = vgpu_launch_kernel(launch)->param_size;
	u32 given = packet->header.size - packet->param_offset;

	if (given != ALIGN(wanted, 8))
		return vgpu_refuse(why, -EINVAL, "the kernel takes %u bytes of parameters, not %u",
				   wanted, given);
	if (memchr_inv((const u8 *)launch->params + wanted, 0, given - wanted))
		return vgpu_refuse(why, -EINVAL, "padding after the parameters is not zero");
	return 0;
}

static int check_cooperative(const struct vgpu_launch *launch, u32 nr_sms, char *why)
{
	u32 room = vgpu_sm_residency(launch) * vgpu_profile_sms(launch->profile, nr_sms);

	if (vgpu_launch_blocks(launch) > room)
		return vgpu_refuse(why, -E2BIG,
				   "a cooperative launch has %llu blocks, and %u can be resident",
				   vgpu_launch_blocks(launch), room);
	return 0;
}

static int add_launch(const struct vgpu_hw_context *context, struct vgpu_hw_job *job,
		      const struct vgpu_packet_launch *packet, char *why)
{
	const struct vgpu_engine_config *config = &context->engine->config;
	struct vgpu_launch *launch = &job->launches[job->nr_launches];
	int err;

	*launch = (struct vgpu_launch){
		.program = config->ops->find_program(context->config.owner, packet->program),
		.profile = &job->profile,
		.function = packet->function,
		.dynamic_shared_size = packet->shared_size,
		.local_size = packet->local_size,
		.call_depth = packet->call_depth,
		.child_pool_size = packet->child_pool_size,
		.tx_log_size = packet->tx_log_size ?: VGPU_DEFAULT_TX_LOG_SIZE,
		.counters = packet->counters,
		.params = (const u8 *)packet + packet->param_offset,
		.observer = context->config.observer,
		.gang_warps = config->gang_warps,
	};
	if (!launch->program)
		return vgpu_refuse(why, -ENOENT, "there is no program %u", packet->program);
	job->nr_launches++;
	memcpy(launch->grid, packet->grid, sizeof(launch->grid));
	memcpy(launch->block, packet->block, sizeof(launch->block));
	memcpy(launch->env, packet->env, sizeof(launch->env));
	if (packet->param_offset >= sizeof(*packet))
		memcpy(launch->cluster, packet->cluster, sizeof(launch->cluster));

	err = vgpu_launch_check(launch, why) ?: check_params(packet, launch, why);
	if (!err && (packet->header.flags & VGPU_LAUNCH_COOPERATIVE))
		err = check_cooperative(launch, config->nr_sms, why);
	return err;
}

static int add_launches(const struct vgpu_hw_context *context, struct vgpu_hw_job *job, char *why)
{
	for (u32 index = 0, offset = 0; index < job->nr_packets; index++) {
		const struct vgpu_packet *packet = (const void *)(job->packets + offset);
		char reason[VGPU_REJECTION_SIZE];
		int err;

		offset += packet->size;
		if (packet->type != VGPU_PACKET_LAUNCH)
			continue;
		err = add_launch(context, job, (const void *)packet, reason);
		if (err)
			return refuse_packet(why, err, index, reason);
	}
	return 0;
}

/**
 * vgpu_job_build() - All of vgpu_job_create() but the block slots, which belong to the queue
 * @context: Whose programs, profile and timeout apply.
 * @packets: What to check and copy.
 * @size: Their bytes.
 * @owner: What the callbacks get for this job.
 * @result: Gets the job.
 * @why: Gets a sentence with any error.
 *
 * Context: Allocates and calls the owner, so not under &vgpu_engine.lock.
 * Return: 0, -EINVAL, -E2BIG, -ENOENT, -ENOMEM or -ENODEV.
 */
int vgpu_job_build(struct vgpu_hw_context *context, const void *packets, size_t size, void *owner,
		   struct vgpu_hw_job **result, char *why)
{
	u32 nr_packets = 0, nr_launches = 0;
	struct vgpu_hw_job *job;
	int err;

	if (READ_ONCE(context->engine->lost))
		return vgpu_refuse(why, -ENODEV, "the device is lost");
	if (size > VGPU_MAX_JOB_SIZE)
		return vgpu_refuse(why, -E2BIG, "a job has %zu bytes of packets, more than %u",
				   size, VGPU_MAX_JOB_SIZE);
	err = check_packets(packets, size, &nr_packets, &nr_launches, why);
	if (err)
		return err;

	job = vgpu_os_zalloc(sizeof(*job) + nr_launches * sizeof(job->launches[0]) + size);
	if (!job)
		return vgpu_refuse(why, -ENOMEM, "no memory for the job");
	job->owner = owner;
	job->timeout_ns = (u64)READ_ONCE(context->timeout_ms) * NSEC_PER_MSEC;
	vgpu_context_profile(context, &job->profile);
	job->size = size;
	job->nr_packets = nr_packets;
	if (size)
		job->packets = memcpy(&job->launches[nr_launches], packets, size);

	err = add_launches(context, job, why);
	if (err) {
		vgpu_job_destroy(job);
		return err;
	}
	*result = job;
	return 0;
}

void vgpu_job_destroy(struct vgpu_hw_job *job)
{
	for (u32 i = 0; i < job->nr_launches; i++)
		vgpu_program_put((struct vgpu_program *)job->launches[i].program);
	vgpu_os_free(job);
}

void vgpu_job_cancel(struct vgpu_hw_job *job)
{
	job->error = -ECANCELED;
}

/**
 * vgpu_job_work() - Tell what the next slice of a job has to do
 * @job: The job at the head of a ring.
 *
 * Context: Under &vgpu_engine.lock.
 * Return: The kind of its current packet, unless an injection takes the place of that.
 */
enum vgpu_work vgpu_job_work(const struct vgpu_hw_job *job)
{
	const struct vgpu_packet *packet = vgpu_job_packet(job);

	if (job->injection)
		return job->injection == VGPU_INJECT_HANG ? VGPU_WORK_HANG : VGPU_WORK_FAULT;
	if (!packet)
		return VGPU_WORK_NONE;

	switch (packet->type) {
	case VGPU_PACKET_LAUNCH:
		return VGPU_WORK_GRID;
	case VGPU_PACKET_COPY:
	case VGPU_PACKET_FILL:
		return VGPU_WORK_TRANSFER;
	default:
		return VGPU_WORK_STORE;
	}
}
