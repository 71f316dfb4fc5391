// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Submit
 *
 * Submit waits for room, then copies all its arguments, and only then locks anything. Under the
 * locks it does all that can fail before it arms the job, so a call that fails leaves no trace.
 */

#include <linux/dma-fence-chain.h>

#include <drm/drm_exec.h>
#include <drm/drm_gem.h>
#include <drm/drm_syncobj.h>

#include "core/vgpu_uaccess.h"
#include "vgpu_job.h"

/**
 * struct output - A syncobj that gets the job's fence
 */
struct output {
	/** @syncobj: Holds a reference. */
	struct drm_syncobj *syncobj;

	/** @link: For a point of a timeline, allocated in advance; otherwise NULL. */
	struct dma_fence_chain *link;
};

/**
 * struct submit - What one call of the ioctl has copied and looked up
 */
struct submit {
	/** @file: The caller, whose handles the arguments name. */
	struct drm_file *file;

	/** @job: The job that is being made; NULL once the scheduler has it. */
	struct vgpu_job *job;

	/** @packets: The kernel's copy. */
	void *packets;

	/** @nr_syncs: The length of @syncs and of @outputs. */
	u32 nr_syncs;

	/** @syncs: The kernel's copy of the waits and signals. */
	struct drm_vgpu_sync *syncs;

	/** @outputs: One for each of @syncs. Those of waits stay empty. */
	struct output *outputs;

	/** @nr_buffers: How many distinct reservation objects were found. */
	u32 nr_buffers;

	/** @buffers: The kernel's copy. Once the objects are found, only its flags go with them. */
	struct drm_vgpu_submit_buffer *buffers;

	/** @objects: The buffers that get implicit fences, each with a reference. */
	struct drm_gem_object **objects;

	/** @seqno: The job's number, kept here because the job may be gone once it is pushed. */
	u64 seqno;

	/** @why: The reason for a refusal, or empty. */
	char why[VGPU_REJECTION_SIZE];
};

#define refuse(submit, err, ...) \
	(snprintf((submit)->why, sizeof((submit)->why), __VA_ARGS__), (err))

static int add_wait(struct submit *submit, const struct drm_vgpu_sync *sync)
{
	struct dma_fence *fence;
	int err;

	/* The scheduler's own helper would cut the point to 32 bits. */
	err = drm_syncobj_find_fence(submit->file, sync->handle, sync->point, 0, &fence);
	if (err == -ENOENT)
		return refuse(submit, err, "there is no syncobj %u", sync->handle);
	if (err)
		return refuse(submit, err, "syncobj %u has no fence for point %llu yet",
			      sync->handle, sync->point);

	err = vgpu_job_add_input(submit->job, fence);
	dma_fence_put(fence);
	return err;
}

static int prepare_output(struct submit *submit, const struct drm_vgpu_sync *sync,
			  struct output *output)
{
	output->syncobj = drm_syncobj_find(submit->file, sync->handle);
	if (!output->syncobj)
		return refuse(submit, -ENOENT, "there is no syncobj %u", sync->handle);
	if (!sync->point)
		return 0;

	output->link = dma_fence_chain_alloc();
	return output->link ? 0 : -ENOMEM;
}

static int get_syncs(struct submit *submit, const struct drm_vgpu_array *array)
{
	void *syncs = vgpu_copy_array_in(array, sizeof(*submit->syncs), VGPU_SUBMIT_SYNCS);
	int err = 0;

	if (IS_ERR_OR_NULL(syncs))
		return PTR_ERR_OR_ZERO(syncs);

	submit->syncs = syncs;
	submit->outputs = kcalloc(array->count, sizeof(*submit->outputs), GFP_KERNEL_ACCOUNT);
	if (!submit->outputs)
		return -ENOMEM;
	submit->nr_syncs = array->count;

	for (u32 i = 0; i < submit->nr_syncs && !err; i++) {
		const struct drm_vgpu_sync *sync = &submit->syncs[i];

		if (sync->flags & ~DRM_VGPU_SYNC_SIGNAL)
			err = refuse(submit, -EINVAL, "sync %u has unknown flags", i);
		else if (sync->flags & DRM_VGPU_SYNC_SIGNAL)
			err = prepare_output(submit, sync, &submit->outputs[i]);
		else
			err = add_wait(submit, sync);
	}
	return err;
}

/* One entry a reservation object: a fence that is added to it twice may take two slots. */
static void add_buffer(struct submit *submit, struct drm_gem_object *obj, u32 flags)
{
	for (u32 i = 0; i < submit->nr_buffers; i++) {
		if (submit->objects[i]->resv == obj->resv) {
			submit->buffers[i].flags |= flags;
			drm_gem_object_put(obj);
			return;
		}
	}
	submit->buffers[submit->nr_buffers].flags = flags;
	submit->objects[submit->nr_buffers++] = obj;
}

static int get_buffers(struct submit *submit, const struct drm_vgpu_array *array)
{
	void *buffers = vgpu_copy_array_in(array, sizeof(*submit->buffers), VGPU_SUBMIT_BUFFERS);

	if (IS_ERR_OR_NULL(buffers))
		return PTR_ERR_OR_ZERO(buffers);

	submit->buffers = buffers;
	submit->objects = kcalloc(array->count, sizeof(*submit->objects), GFP_KERNEL_ACCOUNT);
	if (!submit->objects)
		return -ENOMEM;

	for (u32 i = 0; i < array->count; i++) {
		const struct drm_vgpu_submit_buffer *buffer = &submit->buffers[i];
		struct drm_gem_object *obj;

		if (buffer->flags & ~DRM_VGPU_BUFFER_WRITE)
			return refuse(submit, -EINVAL, "buffer %u has unknown flags", i);

		obj = drm_gem_object_lookup(submit->file, buffer->handle);
		if (!obj)
			return refuse(submit, -ENOENT, "there is no buffer %u", buffer->handle);
		add_buffer(submit, obj, buffer->flags);
	}
	return 0;
}

static int get_arguments(struct submit *submit, const struct drm_vgpu_submit *args)
{
	void *packets = vgpu_copy_bytes_in(args->packets, args->size);

	if (IS_ERR(packets))
		return PTR_ERR(packets);

	submit->packets = packets;
	return get_syncs(submit, &args->syncs) ?: get_buffers(submit, &args->buffers);
}

static void put_arguments(struct submit *submit)
{
	for (u32 i = 0; i < submit->nr_buffers; i++)
		drm_gem_object_put(submit->objects[i]);
	kfree(submit->objects);
	kvfree(submit->buffers);

	for (u32 i = 0; i < submit->nr_syncs; i++) {
		dma_fence_chain_free(submit->outputs[i].link);
		if (submit->outputs[i].syncobj)
			drm_syncobj_put(submit->outputs[i].syncobj);
	}
	kfree(submit->outputs);
	kvfree(submit->syncs);
	kvfree(submit->packets);
}

/*
 * A writer that is still at work cancels the job if it fails. A reader does not, since it spoils
 * nothing, and nor does a writer that failed earlier, or the buffer would be of no use ever again.
 */
static int add_implicit_waits(struct vgpu_job *job, struct drm_gem_object *obj, bool write)
{
	struct dma_resv_iter iter;
	struct dma_fence *fence;

	dma_resv_for_each_fence(&iter, obj->resv, DMA_RESV_USAGE_WRITE, fence) {
		int err = dma_fence_is_signaled(fence) ? 0 : vgpu_job_add_input(job, fence);

		if (err)
			return err;
	}
	return drm_sched_job_add_implicit_dependencies(&job->base, obj, write);
}

static void publish_fence(struct submit *submit, struct dma_fence *fence)
{
	for (u32 i = 0; i < submit->nr_buffers; i++) {
		bool write = submit->buffers[i].flags & DRM_VGPU_BUFFER_WRITE;

		dma_resv_add_fence(submit->objects[i]->resv, fence,
				   write ? DMA_RESV_USAGE_WRITE : DMA_RESV_USAGE_READ);
	}

	for (u32 i = 0; i < submit->nr_syncs; i++) {
		struct output *output = &submit->outputs[i];

		if (output->link)
			drm_syncobj_add_point(output->syncobj, no_free_ptr(output->link), fence,
					      submit->syncs[i].point);
		else if (output->syncobj)
			drm_syncobj_replace_fence(output->syncobj, fence);
	}
}

static void commit(struct submit *submit)
{
	struct vgpu_job *job = no_free_ptr(submit->job);

	vgpu_job_arm(job);
	submit->seqno = job->seqno;
	publish_fence(submit, job->fence);
	vgpu_job_push(job);
}

static int commit_with_buffers(struct submit *submit)
{
	struct drm_exec exec;
	int err = 0;

	drm_exec_init(&exec, DRM_EXEC_INTERRUPTIBLE_WAIT, submit->nr_buffers);
	drm_exec_until_all_locked(&exec) {
		err = drm_exec_prepare_array(&exec, submit->objects, submit->nr_buffers, 1);
		drm_exec_retry_on_contention(&exec);
		if (err)
			break;
	}

	for (u32 i = 0; i < submit->nr_buffers && !err; i++)
		err = add_implicit_waits(submit->job, submit->objects[i],
					 submit->buffers[i].flags & DRM_VGPU_BUFFER_WRITE);
	if (!err)
		commit(submit);

	drm_exec_fini(&exec);
	return err;
}

static int parse_and_commit(struct submit *submit, struct vgpu_client *client)
{
	int err = mutex_lock_interruptible(&client->submit_lock);

	if (err)
		return -ERESTARTSYS;

	err = vgpu_job_parse(submit->job, submit->packets, submit->why);
	if (!err && submit->nr_buffers)
		err = commit_with_buffers(submit);
	else if (!err)
		commit(submit);

	mutex_unlock(&client->submit_lock);
	return err;
}

static int submit_job(struct submit *submit, const struct drm_vgpu_submit *args)
{
	struct vgpu_client *client = submit->file->driver_priv;
	struct vgpu_queue *queue;
	int err;

	if (args->size > VGPU_MAX_JOB_SIZE)
		return refuse(submit, -E2BIG, "a job may have only %u bytes of packets",
			      VGPU_MAX_JOB_SIZE);

	queue = vgpu_queue_lookup(client, args->queue);
	if (!queue)
		return refuse(submit, -ENOENT, "there is no queue %u", args->queue);

	submit->job = vgpu_job_alloc(queue, args->size, !(args->flags & DRM_VGPU_SUBMIT_NO_WAIT));
	vgpu_queue_unref(queue);
	if (IS_ERR(submit->job))
		return PTR_ERR(submit->job);

	err = get_arguments(submit, args) ?: parse_and_commit(submit, client);
	if (err)
		vgpu_job_abort(submit->job);
	put_arguments(submit);
	return err;
}

/**
 * vgpu_ioctl_submit() - Check a job and queue it behind its dependencies
 * @drm: The device.
 * @data: A &struct drm_vgpu_submit.
 * @file: The calling client.
 *
 * Return: 0; or with nothing changed -EINVAL, -ENOENT, -E2BIG, -EFAULT, -ENOMEM, -ENOSPC, -EBUSY if
 * there is no room and the caller will not wait, -ERESTARTSYS, -ECANCELED if the context is dead,
 * or -ENODEV.
 */
int vgpu_ioctl_submit(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct submit submit = { .file = file };
	struct drm_vgpu_submit *args = data;
	int err;

	if (vgpu_device_lost(to_vgpu_device(drm)))
		return -ENODEV;
	if (args->flags & ~DRM_VGPU_SUBMIT_NO_WAIT || args->message.pad)
		return -EINVAL;

	err = submit_job(&submit, args);
	if (err)
		vgpu_copy_message_out(&args->message, submit.why);
	else
		args->seqno = submit.seqno;
	return err;
}
