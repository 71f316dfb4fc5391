// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: A job's life
 *
 * Every job that is armed reaches run_job(), and ends exactly once and in its queue's order: in
 * the engine's job_done(), or in run_job() if the ring is stopped or gone, and so empty. All that
 * it needs was allocated at submit. The signalling annotations have lockdep prove that nothing on
 * the way waits for memory or for a reservation lock.
 */

#include "compat/vgpu_compat.h"
#include "core/vgpu_trace.h"
#include "vgpu_fence.h"
#include "vgpu_job.h"
#include "vgpu_programs.h"

static struct vgpu_job *to_vgpu_job(struct drm_sched_job *base)
{
	return container_of(base, struct vgpu_job, base);
}

static bool try_room(struct vgpu_queue *queue, u32 size, int *refusal)
{
	*refusal = vgpu_queue_refusal(queue);
	return *refusal || vgpu_user_take_room(queue->client->user, &queue->nr_jobs, size);
}

static int take_room(struct vgpu_queue *queue, u32 size, bool wait)
{
	int refusal, err;

	if (!wait)
		return try_room(queue, size, &refusal) ? refusal : -EBUSY;

	err = wait_event_interruptible(queue->client->user->room, try_room(queue, size, &refusal));
	return err ?: refusal;
}

static void give_room(struct vgpu_queue *queue, u32 size)
{
	vgpu_user_give_room(queue->client->user, &queue->nr_jobs, size);
}

/**
 * vgpu_job_alloc() - Take room for a job, and allocate what it needs until it ends
 * @queue: The queue, of which the job takes a reference.
 * @size: The job's bytes of packets.
 * @wait: Whether to wait until the queue and the user have room.
 *
 * The job then goes through vgpu_job_parse(), vgpu_job_arm() and vgpu_job_push(), or until it is
 * armed to vgpu_job_abort().
 *
 * Context: Process context with no lock held.
 * Return: The job, or ERR_PTR(): -EBUSY without @wait, -ERESTARTSYS, -ENOMEM, or that of
 * vgpu_queue_refusal().
 */
struct vgpu_job *vgpu_job_alloc(struct vgpu_queue *queue, u32 size, bool wait)
{
	/* No launch packet is shorter than this. */
	u32 max_programs = size / offsetofend(struct vgpu_packet_launch, env);
	struct vgpu_job *job;
	int err = take_room(queue, size, wait);

	if (err)
		return ERR_PTR(err);

	err = -ENOMEM;
	job = kvzalloc(struct_size(job, programs, max_programs), GFP_KERNEL_ACCOUNT);
	if (!job)
		goto err_room;

	job->fence = vgpu_fence_alloc();
	if (!job->fence)
		goto err_job;

	err = vgpu_sched_job_init(&job->base, &queue->entity, queue->client->id);
	if (err)
		goto err_fence;

	kref_init(&job->ref);
	kref_get(&queue->ref);
	job->queue = queue;
	job->size = size;
	job->max_programs = max_programs;
	xa_init_flags(&job->inputs, XA_FLAGS_ALLOC | XA_FLAGS_ACCOUNT);
	return job;

err_fence:
	kfree(job->fence);
err_job:
	kvfree(job);
err_room:
	give_room(queue, size);
	return ERR_PTR(err);
}

static void job_release(struct kref *ref)
{
	struct vgpu_job *job = container_of(ref, struct vgpu_job, ref);
	struct dma_fence *input;
	unsigned long index;

	if (job->hw)
		vgpu_job_destroy(job->hw);
	for (u32 i = 0; i < job->nr_programs; i++)
		vgpu_loaded_put(job->programs[i]);

	xa_for_each(&job->inputs, index, input)
		dma_fence_put(input);
	xa_destroy(&job->inputs);

	if (job->seqno)
		dma_fence_put(job->fence);
	else
		kfree(job->fence);

	vgpu_queue_unref(job->queue);
	kvfree(job);
}

static void job_put(struct vgpu_job *job)
{
	kref_put(&job->ref, job_release);
}

/**
 * vgpu_job_abort() - Free a job of a submit that failed, and return its room
 * @job: One that is not armed.
 */
void vgpu_job_abort(struct vgpu_job *job)
{
	drm_sched_job_cleanup(&job->base);
	give_room(job->queue, job->size);
	job_put(job);
}

/**
 * vgpu_job_add_input() - Make a job wait for a fence, and be cancelled if that fails
 * @job: One that is not armed.
 * @fence: The fence. The caller keeps its own reference.
 *
 * Context: Process context. Allocates.
 * Return: 0 or -ENOMEM.
 */
int vgpu_job_add_input(struct vgpu_job *job, struct dma_fence *fence)
{
	u32 index;
	int err = xa_alloc(&job->inputs, &index, fence, xa_limit_32b, GFP_KERNEL);

	if (err)
		return err;

	dma_fence_get(fence);
	return drm_sched_job_add_dependency(&job->base, dma_fence_get(fence));
}

/**
 * vgpu_job_parse() - Have the engine check a job's packets and reserve its block slots
 * @job: A new job.
 * @packets: The kernel's copy of &vgpu_job.size bytes, which is not needed afterwards.
 * @why: Gets the reason if the engine refuses.
 *
 * Context: Under &vgpu_client.submit_lock, which stays held until the job is pushed. Allocates.
 * Return: 0, or the error of vgpu_queue_refusal() or vgpu_job_create().
 */
int vgpu_job_parse(struct vgpu_job *job, const void *packets, char why[VGPU_REJECTION_SIZE])
{
	struct vgpu_client *client = job->queue->client;
	struct vgpu_hw_job *hw;
	int err;

	lockdep_assert_held(&client->submit_lock);
	err = vgpu_queue_refusal(job->queue);
	if (err)
		return err;

	client->parsing = job;
	err = vgpu_job_create(job->queue->hw, packets, job->size, job, &hw, why);
	client->parsing = NULL;
	if (!err)
		job->hw = hw;
	return err;
}

/**
 * vgpu_job_arm() - Give a job its number and its fence
 * @job: A parsed job. From here on nothing can fail, and it must be pushed.
 *
 * Context: Under &vgpu_client.submit_lock.
 */
void vgpu_job_arm(struct vgpu_job *job)
{
	struct vgpu_queue *queue = job->queue;

	lockdep_assert_held(&queue->client->submit_lock);
	job->seqno = queue->submitted + 1;
	WRITE_ONCE(queue->submitted, job->seqno);
	vgpu_fence_init(job->fence, queue->fence_context, job->seqno);
	drm_sched_job_arm(&job->base);
}

/**
 * vgpu_job_push() - Hand a job to its queue's scheduler
 * @job: An armed job. The scheduler takes the caller's reference, and may free it at once.
 *
 * Context: Under &vgpu_client.submit_lock, so that jobs are pushed in the order of their numbers.
 */
void vgpu_job_push(struct vgpu_job *job)
{
	lockdep_assert_held(&job->queue->client->submit_lock);
	trace_vgpu_job_submit(job->queue->client, job->fence, 0);
	drm_sched_entity_push_job(&job->base);
}

/**
 * vgpu_job_started() - Trace that a job has reached an SM; &vgpu_engine_ops.job_started
 * @owner: The &struct vgpu_job.
 */
void vgpu_job_started(void *owner)
{
	struct vgpu_job *job = owner;

	trace_vgpu_job_start(job->queue->client, job->fence, 0);
}

/**
 * vgpu_job_done() - End a job and signal its fence; &vgpu_engine_ops.job_done
 * @owner: The &struct vgpu_job, of which this drops the ring's reference.
 * @error: 0, or why it failed.
 *
 * Whoever sees the fence finds the queue's state up to date, and room for another job.
 *
 * Context: On the way to signalling a fence: an SM's thread, the scheduler, or whoever stops the
 * queue.
 */
void vgpu_job_done(void *owner, int error)
{
	struct vgpu_job *job = owner;
	bool cookie = dma_fence_begin_signalling();

	/* To those who wait for the fence, EFAULT would mean a pointer of their own. */
	if (error == -EFAULT)
		error = -EIO;
	/* The contexts of a lost device die one by one, and a dependant may be cancelled first. */
	if (error == -ECANCELED && vgpu_device_lost(job->queue->client->vdev))
		error = -ENODEV;

	trace_vgpu_job_done(job->queue->client, job->fence, error);
	vgpu_queue_advance(job->queue, job->seqno, error);
	give_room(job->queue, job->size);
	vgpu_fence_signal(job->fence, error);
	job_put(job);
	dma_fence_end_signalling(cookie);
}

static bool input_failed(struct vgpu_job *job)
{
	struct dma_fence *input;
	unsigned long index;

	xa_for_each(&job->inputs, index, input) {
		if (vgpu_fence_failed(input))
			return true;
	}
	return false;
}

static struct dma_fence *run_job(struct drm_sched_job *base)
{
	struct vgpu_job *job = to_vgpu_job(base);
	struct vgpu_queue *queue = job->queue;
	bool cookie = dma_fence_begin_signalling();
	int err = -ECANCELED;

	if (input_failed(job))
		vgpu_job_cancel(job->hw);

	trace_vgpu_job_ring(job->queue->client, job->fence, 0);
	kref_get(&job->ref);
	scoped_guard(mutex, &queue->ring_lock) {
		if (queue->hw)
			err = vgpu_queue_ring(queue->hw, job->hw);
	}
	if (err)
		vgpu_job_done(job, err);

	dma_fence_end_signalling(cookie);
	return dma_fence_get(job->fence);
}

/* Only vgpu_queue_halted() leads here, and @base may be an earlier job than the guilty one. */
static enum drm_gpu_sched_stat timedout_job(struct drm_sched_job *base)
{
	struct vgpu_queue *queue = to_vgpu_job(base)->queue;

	drm_sched_stop(&queue->sched, base);
	vgpu_client_recover(queue->client);
	vgpu_sched_start(&queue->sched);
	return DRM_GPU_SCHED_STAT_RESET;
}

static void free_job(struct drm_sched_job *base)
{
	struct vgpu_job *job = to_vgpu_job(base);
	struct vgpu_queue *queue = job->queue;

	/* The scheduler has just cancelled its timeout work, and with it a fault of a later job. */
	if (READ_ONCE(queue->guilty) && !READ_ONCE(queue->client->killed))
		drm_sched_fault(&queue->sched);

	drm_sched_job_cleanup(base);
	job_put(job);
}

const struct drm_sched_backend_ops vgpu_job_sched_ops = {
	.run_job = run_job,
	.timedout_job = timedout_job,
	.free_job = free_job,
};
