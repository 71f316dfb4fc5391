// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Queues
 *
 * Each queue has a scheduler of its own, because within one scheduler a dependency counts as met
 * once it is merely in a ring. The scheduler waits for dependencies and for room in the ring. It
 * has no timer: its clock would count waiting too, so the watchdog is the engine's.
 *
 * Closing a queue takes its ring away and leaves the scheduler running. The remaining jobs pass
 * through it in order, find no ring and end with an error, and the last one frees the queue. So
 * the entity is never killed while it has jobs, and a job's fence never signals before those that
 * the job waits for.
 */

#include <linux/nospec.h>

#include "compat/vgpu_compat.h"
#include "core/vgpu_uaccess.h"
#include "vgpu_job.h"
#include "vgpu_queue.h"

static const enum vgpu_hw_priority hw_priorities[] = {
	[DRM_VGPU_PRIORITY_LOW] = VGPU_HW_PRIORITY_LOW,
	[DRM_VGPU_PRIORITY_NORMAL] = VGPU_HW_PRIORITY_NORMAL,
	[DRM_VGPU_PRIORITY_HIGH] = VGPU_HW_PRIORITY_HIGH,
};

static void queue_free(struct work_struct *work)
{
	struct vgpu_queue *queue = container_of(work, struct vgpu_queue, release);
	struct vgpu_client *client = queue->client;

	/* The fence callback that let the last job go may still be reading the entity. */
	synchronize_rcu_expedited();

	/*
	 * Each of the scheduler's works may queue another as it ends, even while it is being
	 * stopped. drm_sched_fini() stops it a second time, which catches that one.
	 */
	cancel_delayed_work_sync(&queue->sched.work_tdr);
	drm_sched_wqueue_stop(&queue->sched);
	drm_sched_entity_fini(&queue->entity);
	drm_sched_fini(&queue->sched);
	mutex_destroy(&queue->ring_lock);
	kfree(queue);

	/* The module's exit waits for this work. */
	module_put(THIS_MODULE);
	if (atomic_dec_and_test(&client->nr_queues))
		wake_up_all(&client->drained);
	vgpu_client_put(client);
}

/* The last reference often goes inside the scheduler's own work, which queue_free() waits for. */
static void queue_release(struct kref *ref)
{
	struct vgpu_queue *queue = container_of(ref, struct vgpu_queue, ref);

	queue_work(queue->client->vdev->platform.cleanup_wq, &queue->release);
}

/**
 * vgpu_queue_unref() - Drop a reference; the last hands the queue to a worker that frees it
 * @queue: The queue.
 *
 * Context: Any, the scheduler's own work included.
 */
void vgpu_queue_unref(struct vgpu_queue *queue)
{
	kref_put(&queue->ref, queue_release);
}

/**
 * vgpu_queue_lookup() - Find a queue by its handle
 * @client: The client that made it.
 * @handle: From userspace, and not trusted.
 *
 * Return: A reference, or NULL.
 */
struct vgpu_queue *vgpu_queue_lookup(struct vgpu_client *client, u32 handle)
{
	struct vgpu_queue *queue;

	xa_lock(&client->queues.array);
	queue = xa_load(&client->queues.array, handle);
	if (queue)
		kref_get(&queue->ref);
	xa_unlock(&client->queues.array);
	return queue;
}

/**
 * vgpu_queue_refusal() - Tell why a queue takes no jobs
 * @queue: The queue.
 *
 * Context: Any. Only &vgpu_client.submit_lock keeps the queue from closing after the answer.
 * Return: 0 if it takes jobs, -ENODEV if the device is lost, -ENOENT if the queue is closed, or
 * -ECANCELED if the client was killed.
 */
int vgpu_queue_refusal(struct vgpu_queue *queue)
{
	if (vgpu_device_lost(queue->client->vdev))
		return -ENODEV;
	if (READ_ONCE(queue->closed))
		return -ENOENT;
	return READ_ONCE(queue->client->killed) ? -ECANCELED : 0;
}

/**
 * vgpu_queue_advance() - Record the end of a job for DRM_IOCTL_VGPU_QUEUE_STATE
 * @queue: The job's queue.
 * @seqno: The job's number, which is the next in order.
 * @error: 0, or why it failed.
 *
 * Context: On the way to signalling a fence. Takes &vgpu_queue.progress_lock.
 */
void vgpu_queue_advance(struct vgpu_queue *queue, u64 seqno, int error)
{
	guard(spinlock)(&queue->progress_lock);
	WARN_ON_ONCE(seqno != queue->completed + 1);

	queue->completed = seqno;
	if (error) {
		queue->first_failed = queue->first_failed ?: seqno;
		queue->last_failed = seqno;
	}
}

/**
 * vgpu_queue_halted() - Start recovery from a fault or timeout; &vgpu_engine_ops.context_halted
 * @client: The &struct vgpu_client whose context has halted.
 * @owner: The guilty &struct vgpu_queue, whose scheduler's timeout handler does the rest.
 *
 * Context: An SM's thread, with no lock held.
 */
void vgpu_queue_halted(void *client, void *owner)
{
	struct vgpu_queue *queue = owner;

	WRITE_ONCE(queue->guilty, true);
	drm_sched_fault(&queue->sched);
}

static int init_scheduler(struct vgpu_queue *queue, struct vgpu_device *vdev)
{
	const struct drm_sched_init_args args = {
		.ops = &vgpu_job_sched_ops,
		.submit_wq = vdev->platform.submit_wq,
		.timeout_wq = vdev->platform.timeout_wq,
		.num_rqs = 1,
		.credit_limit = VGPU_RING_SIZE,
		.timeout = MAX_SCHEDULE_TIMEOUT,
		.name = DRM_VGPU_NAME,
		.dev = vdev->drm.dev,
	};
	struct drm_gpu_scheduler *sched = &queue->sched;
	int err = vgpu_sched_init(sched, &args);

	if (err)
		return err;

	/* The one run queue has this number. Priorities are the engine's business. */
	err = drm_sched_entity_init(&queue->entity, DRM_SCHED_PRIORITY_KERNEL, &sched, 1, NULL);
	if (err)
		drm_sched_fini(sched);
	return err;
}

/* Returns a queue without a ring. */
static struct vgpu_queue *queue_alloc(struct vgpu_client *client, enum drm_vgpu_priority priority)
{
	struct vgpu_queue *queue = kzalloc(sizeof(*queue), GFP_KERNEL_ACCOUNT);
	int err;

	if (!queue)
		return ERR_PTR(-ENOMEM);

	err = init_scheduler(queue, client->vdev);
	if (err) {
		kfree(queue);
		return ERR_PTR(err);
	}

	/* Jobs that wait for the fences of others outlive the file. */
	__module_get(THIS_MODULE);
	kref_init(&queue->ref);
	queue->client = vgpu_client_get(client);
	atomic_inc(&client->nr_queues);
	INIT_WORK(&queue->release, queue_free);
	queue->fence_context = dma_fence_context_alloc(1);
	queue->priority = priority;
	mutex_init(&queue->ring_lock);
	spin_lock_init(&queue->progress_lock);
	return queue;
}

/* Drops the handle's reference. */
static void queue_close(struct vgpu_queue *queue)
{
	struct vgpu_client *client = queue->client;
	struct vgpu_hw_queue *hw = queue->hw;

	scoped_guard(mutex, &client->submit_lock)
		WRITE_ONCE(queue->closed, true);
	wake_up_all(&client->user->room);

	/* The ring is empty before it goes, so that jobs which find none still end in order. */
	vgpu_client_recover(client);
	vgpu_queue_stop(hw);
	scoped_guard(mutex, &queue->ring_lock)
		queue->hw = NULL;
	vgpu_queue_destroy(hw);

	/* If the queue halted the context just now, it has no job left to take the timeout. */
	vgpu_client_recover(client);

	vgpu_user_uncharge(client->user, VGPU_RESOURCE_QUEUES, 1);
	vgpu_queue_unref(queue);
}

/**
 * vgpu_queues_close() - Close every queue of a client, which cancels the jobs that are left
 * @client: One whose file is being closed.
 *
 * Context: Process context. Waits for running slices, but not for the jobs' dependencies.
 */
void vgpu_queues_close(struct vgpu_client *client)
{
	struct vgpu_queue *queue;
	unsigned long handle;

	xa_for_each(&client->queues.array, handle, queue) {
		queue_close(queue);
		cond_resched();
	}
	xa_destroy(&client->queues.array);
}

/**
 * vgpu_ioctl_queue_create() - Make a queue, with its scheduler and its ring
 * @drm: The device.
 * @data: A &struct drm_vgpu_queue_create.
 * @file: The calling client.
 *
 * Return: 0, -EINVAL, -ENOSPC at a limit, -ENOMEM or -ENODEV.
 */
int vgpu_ioctl_queue_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_queue_create *args = data;
	struct vgpu_queue *queue;
	u32 priority;
	int err;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (args->flags || args->pad || args->priority >= ARRAY_SIZE(hw_priorities))
		return -EINVAL;
	priority = array_index_nospec(args->priority, ARRAY_SIZE(hw_priorities));

	err = vgpu_user_charge(client->user, VGPU_RESOURCE_QUEUES, 1);
	if (err)
		return err;

	queue = queue_alloc(client, priority);
	if (IS_ERR(queue)) {
		err = PTR_ERR(queue);
		goto err_uncharge;
	}

	err = vgpu_queue_create(client->hw, hw_priorities[priority], queue, &queue->hw);
	if (err)
		goto err_unref;

	err = vgpu_handles_add(&client->queues, queue, client->vdev->ledger.context_queues,
			       &args->handle);
	if (err)
		goto err_ring;
	return 0;

err_ring:
	vgpu_queue_destroy(queue->hw);
err_unref:
	vgpu_queue_unref(queue);
err_uncharge:
	vgpu_user_uncharge(client->user, VGPU_RESOURCE_QUEUES, 1);
	return err;
}

/**
 * vgpu_ioctl_queue_destroy() - Close a queue, which cancels the jobs that are left
 * @drm: The device.
 * @data: A &struct drm_vgpu_queue_destroy.
 * @file: The calling client.
 *
 * Return: 0, -ENOENT, -EINVAL or -ENODEV.
 */
int vgpu_ioctl_queue_destroy(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_queue_destroy *args = data;
	struct vgpu_queue *queue;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (args->pad)
		return -EINVAL;

	queue = xa_erase(&client->queues.array, args->handle);
	if (!queue)
		return -ENOENT;

	queue_close(queue);
	return 0;
}

/**
 * vgpu_ioctl_queue_state() - Report how far a queue is, and what killed its context
 * @drm: The device.
 * @data: A &struct drm_vgpu_queue_state.
 * @file: The calling client.
 *
 * This alone still answers on a device that was lost through debugfs, to give the reason.
 *
 * Return: 0, -ENOENT, -EINVAL or -EFAULT.
 */
int vgpu_ioctl_queue_state(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_queue_state *args = data;
	struct vgpu_fault fault = {};
	struct vgpu_queue *queue;

	if (args->pad)
		return -EINVAL;

	queue = vgpu_queue_lookup(client, args->handle);
	if (!queue)
		return -ENOENT;

	/* In this order, a job that has ended is never newer than the rest of the answer. */
	scoped_guard(spinlock, &queue->progress_lock) {
		args->completed = queue->completed;
		args->first_failed = queue->first_failed;
		args->failed = queue->last_failed;
	}
	args->submitted = READ_ONCE(queue->submitted);
	args->state = READ_ONCE(queue->guilty) ? DRM_VGPU_STATE_GUILTY : 0;
	if (vgpu_context_fault(client->hw, &fault))
		args->state |= DRM_VGPU_STATE_DEAD;
	vgpu_queue_unref(queue);

	if (!args->fault_size)
		return 0;
	return vgpu_copy_struct_out(args->fault, args->fault_size, &fault, sizeof(fault));
}
