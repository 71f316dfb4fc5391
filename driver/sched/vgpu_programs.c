// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <linux/sched/mm.h>
#include <linux/uaccess.h>

#include "core/vgpu_client.h"
#include "core/vgpu_pressure.h"
#include "core/vgpu_uaccess.h"
#include "vgpu_job.h"
#include "vgpu_programs.h"

static_assert(VGPU_REJECTION_SIZE <= DRM_VGPU_MESSAGE_SIZE);

/**
 * struct vgpu_loaded - A loaded program, and what it costs its user
 */
struct vgpu_loaded {
	/**
	 * @ref: Held by the handle and by jobs, or destroying the handle would get round the limit.
	 */
	struct kref ref;

	/** @program: The engine's program, or NULL while it is being loaded. */
	struct vgpu_program *program;

	/** @user: Who pays. Holds a reference. */
	struct vgpu_user *user;

	/** @mm: The process that loaded it, whose resident memory includes @charged. */
	struct mm_struct *mm;

	/** @charged: Bytes of %VGPU_RESOURCE_PROGRAM_SIZE. Constant once there is a handle. */
	u64 charged;
};

static void record_charge(struct vgpu_loaded *loaded, u64 size)
{
	vgpu_rss_sub(loaded->mm, loaded->charged);
	vgpu_rss_add(loaded->mm, size);
	loaded->charged = size;
}

static void refund_down_to(struct vgpu_loaded *loaded, u64 size)
{
	vgpu_user_uncharge(loaded->user, VGPU_RESOURCE_PROGRAM_SIZE, loaded->charged - size);
	record_charge(loaded, size);
}

static void loaded_release(struct kref *ref)
{
	struct vgpu_loaded *loaded = container_of(ref, struct vgpu_loaded, ref);

	if (loaded->program)
		vgpu_program_put(loaded->program);
	refund_down_to(loaded, 0);
	mmdrop(loaded->mm);
	vgpu_user_put(loaded->user);
	kfree(loaded);
}

/**
 * vgpu_loaded_put() - Drop a reference; the last frees the program and refunds its user
 * @loaded: The program.
 */
void vgpu_loaded_put(struct vgpu_loaded *loaded)
{
	kref_put(&loaded->ref, loaded_release);
}

/**
 * vgpu_programs_find() - Look up the program of a launch; &vgpu_engine_ops.find_program
 * @owner: The &struct vgpu_client.
 * @handle: From the packet, and not trusted.
 *
 * The job that is being parsed gets a reference to the program's charge.
 *
 * Context: Inside vgpu_job_parse(), under &vgpu_client.submit_lock.
 * Return: A reference for the engine, or NULL if there is no such handle.
 */
struct vgpu_program *vgpu_programs_find(void *owner, u32 handle)
{
	struct vgpu_client *client = owner;
	struct vgpu_job *job = client->parsing;
	struct vgpu_loaded *loaded;

	lockdep_assert_held(&client->submit_lock);
	if (job->nr_programs == job->max_programs)
		return NULL;

	xa_lock(&client->programs.array);
	loaded = xa_load(&client->programs.array, handle);
	if (loaded)
		kref_get(&loaded->ref);
	xa_unlock(&client->programs.array);
	if (!loaded)
		return NULL;

	job->programs[job->nr_programs++] = loaded;
	return vgpu_program_get(loaded->program);
}

/**
 * vgpu_programs_close() - Drop every handle of a program
 * @client: One whose file is being closed. Its jobs keep the programs that they use.
 */
void vgpu_programs_close(struct vgpu_client *client)
{
	struct vgpu_loaded *loaded;
	unsigned long handle;

	xa_for_each(&client->programs.array, handle, loaded) {
		vgpu_loaded_put(loaded);
		cond_resched();
	}
	xa_destroy(&client->programs.array);
}

static int charge_up_to(struct vgpu_loaded *loaded, u64 size, char *why)
{
	u64 more = size - loaded->charged;

	if (vgpu_user_charge(loaded->user, VGPU_RESOURCE_PROGRAM_SIZE, more)) {
		snprintf(why, VGPU_REJECTION_SIZE, "the programs of a user may take only %llu MiB",
			 loaded->user->ledger->user_limit[VGPU_RESOURCE_PROGRAM_SIZE] / SZ_1M);
		return -ENOSPC;
	}
	record_charge(loaded, size);
	return vgpu_make_room(more);
}

/* Each step is charged in advance, so that loads in parallel cannot pass the limit together. */
static int load(struct vgpu_loaded *loaded, const struct drm_vgpu_program_load *args,
		const struct vgpu_simd *simd, char *why)
{
	void *image;
	int err;

	if (args->size > VGPU_MAX_IMAGE_SIZE) {
		snprintf(why, VGPU_REJECTION_SIZE, "an image may have only %u MiB",
			 VGPU_MAX_IMAGE_SIZE / SZ_1M);
		return -E2BIG;
	}

	err = charge_up_to(loaded, args->size, why);
	if (err)
		return err;

	image = vgpu_os_zalloc(args->size);
	if (!image)
		return -ENOMEM;

	if (copy_from_user(image, u64_to_user_ptr(args->image), args->size))
		err = -EFAULT;
	else
		err = charge_up_to(loaded, vgpu_program_peak_footprint(image, args->size), why);
	if (err) {
		vgpu_os_free(image);
		return err;
	}

	err = vgpu_program_adopt(image, args->size, simd, &loaded->program, why);
	if (!err)
		refund_down_to(loaded, vgpu_program_footprint(loaded->program));
	return err;
}

static int publish(struct vgpu_client *client, struct vgpu_loaded *loaded,
		   struct drm_vgpu_program_load *args, char *why)
{
	u32 limit = client->vdev->ledger.context_programs;
	int err = vgpu_coredump_reserve(client->vdev, args->size);

	if (err)
		return err;

	err = vgpu_handles_add(&client->programs, loaded, limit, &args->handle);
	if (err == -ENOSPC)
		snprintf(why, VGPU_REJECTION_SIZE, "a context may have only %u programs", limit);
	return err;
}

/**
 * vgpu_ioctl_program_load() - Copy, verify and decode an image, and give it a handle
 * @drm: The device.
 * @data: A &struct drm_vgpu_program_load.
 * @file: The calling client.
 *
 * Return: 0, -EINVAL, -E2BIG, -ENOSPC at a limit, -EFAULT, -ENOMEM or -ENODEV.
 */
int vgpu_ioctl_program_load(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_program_load *args = data;
	char why[VGPU_REJECTION_SIZE] = "";
	struct vgpu_loaded *loaded;
	int err;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (args->flags || args->message.pad)
		return -EINVAL;

	loaded = kzalloc(sizeof(*loaded), GFP_KERNEL_ACCOUNT);
	if (!loaded)
		return -ENOMEM;

	kref_init(&loaded->ref);
	loaded->user = vgpu_user_get(client->user);
	loaded->mm = vgpu_mm_grab();

	err = load(loaded, args, client->vdev->platform.simd, why) ?:
		      publish(client, loaded, args, why);
	if (err) {
		vgpu_loaded_put(loaded);
		vgpu_copy_message_out(&args->message, why);
	}
	return err;
}

/**
 * vgpu_ioctl_program_destroy() - Drop the handle of a program, which submitted jobs still run
 * @drm: The device.
 * @data: A &struct drm_vgpu_program_destroy.
 * @file: The calling client.
 *
 * Return: 0, -ENOENT, -EINVAL or -ENODEV.
 */
int vgpu_ioctl_program_destroy(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_program_destroy *args = data;
	struct vgpu_loaded *loaded;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (args->pad)
		return -EINVAL;

	loaded = xa_erase(&client->programs.array, args->handle);
	if (!loaded)
		return -ENOENT;

	vgpu_loaded_put(loaded);
	return 0;
}
