// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Opening and closing the node, and what concerns a file as a whole. */

#include <linux/cred.h>

#include <drm/drm_gem.h>
#include <drm/drm_print.h>

#include "core/vgpu_client.h"
#include "core/vgpu_uaccess.h"
#include "gem/vgpu_bo.h"
#include "gem/vgpu_vm.h"
#include "sched/vgpu_programs.h"
#include "sched/vgpu_queue.h"
#include "vgpu_drv.h"

/* Cancelled jobs are gone at once, unless they wait for another client's or driver's fence. */
#define CLOSE_WAIT (HZ / 5)

static int create_context(struct vgpu_client *client)
{
	const struct vgpu_context_config config = {
		.owner = client,
		.user = __kuid_val(client->user->uid),
	};
	struct vgpu_hw_context *hw;
	int err = vgpu_context_create(client->vdev->engine, &config, &hw);

	if (err)
		return err;

	client->hw = hw;
	client->vm = vgpu_vm_create(&client->vdev->drm, hw);
	return client->vm ? 0 : -ENOMEM;
}

static int open_client(struct vgpu_device *vdev, struct drm_file *file)
{
	struct vgpu_client *client = vgpu_client_alloc(vdev, file);
	int err = -ENOMEM;

	if (!client)
		return -ENOMEM;

	client->user = vgpu_user_obtain(&vdev->ledger, current_euid());
	if (!client->user)
		goto err_put;

	err = -EMFILE;
	if (vgpu_user_charge(client->user, VGPU_RESOURCE_CONTEXTS, 1))
		goto err_put;

	err = create_context(client);
	if (err)
		goto err_uncharge;

	file->driver_priv = client;
	scoped_guard(mutex, &vdev->lock)
		list_add_tail(&client->link, &vdev->clients);
	return 0;

err_uncharge:
	vgpu_user_uncharge(client->user, VGPU_RESOURCE_CONTEXTS, 1);
err_put:
	vgpu_client_put(client);
	return err;
}

/**
 * vgpu_file_open() - Give a new file its client, context and address space; &drm_driver.open
 * @drm: The device.
 * @file: The new file.
 *
 * It is the render node that grants the use of the SMs. A file of the primary node gets nothing of
 * the driver's, and so counts against no limit.
 *
 * Return: 0, -EMFILE if the user has too many, -ENOMEM or -ENODEV.
 */
int vgpu_file_open(struct drm_device *drm, struct drm_file *file)
{
	struct vgpu_device *vdev = to_vgpu_device(drm);

	if (vgpu_device_lost(vdev))
		return -ENODEV;
	return drm_is_render_client(file) ? open_client(vdev, file) : 0;
}

/**
 * vgpu_file_close() - Cancel a file's jobs and drop all its handles; &drm_driver.postclose
 * @drm: The device.
 * @file: The file.
 *
 * Context: Process context. It waits for no job to finish, and only briefly for cancelled ones to
 * go.
 */
void vgpu_file_close(struct drm_device *drm, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;

	if (!drm_is_render_client(file))
		return;

	scoped_guard(mutex, &client->vdev->lock)
		list_del(&client->link);

	vgpu_client_kill(client);
	vgpu_queues_close(client);
	vgpu_programs_close(client);
	vgpu_vm_destroy(client->vm);
	vgpu_user_uncharge(client->user, VGPU_RESOURCE_CONTEXTS, 1);

	/* Nothing depends on this, but a script expects rmmod to work once its program has ended. */
	wait_event_timeout(client->drained, !atomic_read(&client->nr_queues), CLOSE_WAIT);
	vgpu_client_put(client);
}

static void show_memory(struct drm_printer *printer, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	u64 slot_size = atomic64_read(&client->slot_size);
	const struct drm_memory_stats slots = { .private = slot_size, .resident = slot_size };
	const struct drm_memory_stats none = {};

	/* The helper learns from the buffers which keys to print. */
	if (idr_is_empty(&file->object_idr))
		drm_print_memory_stats(printer, &none, VGPU_BO_STATUS, "memory");
	else
		drm_show_memory_stats(printer, file);
	drm_print_memory_stats(printer, &slots, DRM_GEM_OBJECT_RESIDENT, "slots");
}

/**
 * vgpu_file_show_fdinfo() - Print a file's use of SMs and memory; &drm_driver.show_fdinfo
 * @printer: Leads to /proc/PID/fdinfo.
 * @file: The file.
 */
void vgpu_file_show_fdinfo(struct drm_printer *printer, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct vgpu_device *vdev = to_vgpu_device(file->minor->dev);

	if (!drm_is_render_client(file))
		return;

	drm_printf(printer, "drm-engine-compute:\t%llu ns\n", vgpu_context_busy_ns(client->hw));
	drm_printf(printer, "drm-engine-capacity-compute:\t%u\n", vdev->platform.nr_sms);
	show_memory(printer, file);

	drm_printf(printer, "vgpu-device:\t%u\n", vdev->index);
	drm_printf(printer, "vgpu-queues:\t%d\n", atomic_read(&client->nr_queues));
	drm_printf(printer, "vgpu-state:\t%s\n",
		   vgpu_context_fault(client->hw, NULL) ? "dead" : "alive");
}

/**
 * vgpu_ioctl_context_set() - Lower the timeout of a context's later jobs
 * @drm: The device.
 * @data: A &struct drm_vgpu_context_set.
 * @file: The calling client.
 *
 * Return: 0, with the timeout that applies in the arguments; -EINVAL or -ENODEV.
 */
int vgpu_ioctl_context_set(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_context_set *args = data;
	u32 ceiling = client->vdev->platform.timeout_ms;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (args->pad || args->param != DRM_VGPU_CONTEXT_TIMEOUT_MS)
		return -EINVAL;

	if (!args->value || args->value > (ceiling ?: U32_MAX))
		args->value = ceiling;
	vgpu_context_set_timeout(client->hw, args->value);
	return 0;
}

/**
 * vgpu_ioctl_profile_set() - Choose the profile of a context's later jobs
 * @drm: The device.
 * @data: A &struct drm_vgpu_profile_set.
 * @file: The calling client.
 *
 * Return: 0, -EINVAL, -E2BIG for a longer struct that is not zero at its end, -EFAULT or -ENODEV.
 */
int vgpu_ioctl_profile_set(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	const struct drm_vgpu_profile_set *args = data;
	struct vgpu_profile profile;
	int err;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (args->pad || args->size < offsetofend(struct vgpu_profile, shared_granule))
		return -EINVAL;

	err = vgpu_copy_struct_in(&profile, sizeof(profile), args->profile, args->size);
	return err ?: vgpu_context_set_profile(client->hw, &profile);
}
