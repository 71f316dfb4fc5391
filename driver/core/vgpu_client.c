// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <linux/sched/mm.h>

#include <drm/drm_drv.h>

#include "vgpu_client.h"
#include "vgpu_pressure.h"
#include "vgpu_trace.h"

static void handles_init(struct vgpu_handles *handles)
{
	xa_init_flags(&handles->array, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
}

/**
 * vgpu_handles_add() - Give an object a handle
 * @handles: The client's table for that kind of object.
 * @object: What to publish. The handle takes over the caller's reference, and another thread may
 *     destroy it at once, so the caller must not touch it again.
 * @limit: The highest handle, and so the most objects.
 * @handle: Gets the handle, which is never 0.
 *
 * Handles go round, so that a stale one seldom names a new object.
 *
 * Context: Process context. Allocates.
 * Return: 0, -ENOSPC or -ENOMEM.
 */
int vgpu_handles_add(struct vgpu_handles *handles, void *object, u32 limit, u32 *handle)
{
	u32 id;
	int err = xa_alloc_cyclic(&handles->array, &id, object, XA_LIMIT(1, limit), &handles->next,
				  GFP_KERNEL);

	if (err < 0)
		return err == -EBUSY ? -ENOSPC : err;

	*handle = id;
	return 0;
}

/**
 * vgpu_client_get() - Keep a client, and with it its device and its context
 * @client: One of which the caller has a reference already.
 *
 * Return: @client.
 */
struct vgpu_client *vgpu_client_get(struct vgpu_client *client)
{
	kref_get(&client->ref);
	return client;
}

static void client_release(struct kref *ref)
{
	struct vgpu_client *client = container_of(ref, struct vgpu_client, ref);

	if (client->hw)
		vgpu_context_destroy(client->hw);
	if (client->user)
		vgpu_user_put(client->user);
	mmdrop(client->mm);
	mutex_destroy(&client->kill_lock);
	mutex_destroy(&client->submit_lock);
	drm_dev_put(&client->vdev->drm);
	kfree(client);
}

/**
 * vgpu_client_put() - Drop a reference; the last destroys the engine's context
 * @client: The client.
 *
 * Context: Process context. It may drop the device's last reference, which joins the engine's
 * threads.
 */
void vgpu_client_put(struct vgpu_client *client)
{
	kref_put(&client->ref, client_release);
}

/**
 * vgpu_client_alloc() - Make a client that has no user, context or address space yet
 * @vdev: The device that is being opened.
 * @file: The new file.
 *
 * Context: The process that opens the file, whose name is recorded.
 * Return: One reference, or NULL if there is no memory.
 */
struct vgpu_client *vgpu_client_alloc(struct vgpu_device *vdev, struct drm_file *file)
{
	struct vgpu_client *client = kzalloc(sizeof(*client), GFP_KERNEL_ACCOUNT);

	if (!client)
		return NULL;

	kref_init(&client->ref);
	drm_dev_get(&vdev->drm);
	client->vdev = vdev;
	client->id = file->client_id;
	client->pid = task_tgid_nr(current);
	get_task_comm(client->comm, current);
	client->mm = vgpu_mm_grab();
	handles_init(&client->programs);
	handles_init(&client->queues);
	init_waitqueue_head(&client->drained);
	mutex_init(&client->submit_lock);
	mutex_init(&client->kill_lock);
	return client;
}

static void report(struct vgpu_client *client, const struct vgpu_fault *fault)
{
	trace_vgpu_context_fault(client, fault);
	dev_notice_ratelimited(client->vdev->drm.dev, "killed the context of %s[%d]: %s\n",
			       client->comm, client->pid,
			       fault->reason == VGPU_FAULT_TIMEOUT ? "timeout" : "fault");
	vgpu_coredump_capture(client->vdev, client->hw);
}

/**
 * vgpu_client_kill() - End all jobs of a client, and refuse later ones
 * @client: The client, which may have been killed already.
 *
 * If a fault or timeout had halted the context, this first logs it and takes a dump, so a process
 * that exits right after its fault still leaves one.
 *
 * Context: On the way to signalling a fence. Takes &vgpu_client.kill_lock, and sleeps until the
 * running slices have ended.
 */
void vgpu_client_kill(struct vgpu_client *client)
{
	/* Outside the lock, since signalling a fence opens such a section inside it. */
	bool cookie = dma_fence_begin_signalling();
	struct vgpu_fault fault;

	mutex_lock(&client->kill_lock);
	if (!client->killed) {
		if (vgpu_context_fault(client->hw, &fault) &&
		    fault.reason != VGPU_FAULT_DEVICE_LOST)
			report(client, &fault);
		WRITE_ONCE(client->killed, true);
		vgpu_context_kill(client->hw, VGPU_FAULT_NONE);
		wake_up_all(&client->user->room);
	}
	mutex_unlock(&client->kill_lock);
	dma_fence_end_signalling(cookie);
}

/**
 * vgpu_client_recover() - Kill a client if the engine has halted its context
 * @client: The client. One that is alive stays so.
 *
 * Context: As for vgpu_client_kill().
 */
void vgpu_client_recover(struct vgpu_client *client)
{
	if (vgpu_context_fault(client->hw, NULL))
		vgpu_client_kill(client);
}

/**
 * vgpu_client_charge_slots() - Pay for block slots; the engine's &vgpu_engine_ops.charge
 * @owner: The &struct vgpu_client whose queue needs them.
 * @bytes: How much the engine is about to allocate.
 *
 * Context: In a submit, under &vgpu_client.submit_lock.
 * Return: That of vgpu_device_charge_memory() or vgpu_make_room().
 */
int vgpu_client_charge_slots(void *owner, size_t bytes)
{
	struct vgpu_client *client = owner;
	int err = vgpu_device_charge_memory(client->vdev, client->user, bytes);

	if (err)
		return err;

	err = vgpu_make_room(bytes);
	if (err) {
		vgpu_user_uncharge(client->user, VGPU_RESOURCE_MEMORY, bytes);
		return err;
	}
	vgpu_rss_add(client->mm, bytes);
	atomic64_add(bytes, &client->slot_size);
	return 0;
}

/**
 * vgpu_client_uncharge_slots() - Refund block slots; the engine's &vgpu_engine_ops.uncharge
 * @owner: The &struct vgpu_client that paid.
 * @bytes: How much the engine has freed.
 */
void vgpu_client_uncharge_slots(void *owner, size_t bytes)
{
	struct vgpu_client *client = owner;

	atomic64_sub(bytes, &client->slot_size);
	vgpu_rss_sub(client->mm, bytes);
	vgpu_user_uncharge(client->user, VGPU_RESOURCE_MEMORY, bytes);
}
