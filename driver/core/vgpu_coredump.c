// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Dumps
 *
 * A dump is taken before the guilty job's fence signals, when nothing may allocate. So a device
 * keeps one buffer that fits the largest program loaded so far, and a worker later hands a copy to
 * devcoredump. That keeps one dump a device, and drops newer ones until the first has been read.
 */

#include <linux/devcoredump.h>
#include <linux/vmalloc.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "vgpu_device.h"

/* What a dump holds besides the program. */
#define STATE_SIZE SZ_1M

/*
 * devcoredump makes this check too, but forgets an expiring dump before it has removed its link,
 * and then complains with a backtrace that the link exists.
 */
static bool has_dump(struct device *dev)
{
	struct kernfs_node *link = sysfs_get_dirent(dev->kobj.sd, "devcoredump");

	sysfs_put(link);
	return link;
}

static void publish(struct work_struct *work)
{
	struct vgpu_device *vdev = container_of(work, struct vgpu_device, coredump.publish);
	struct vgpu_coredump *dump = &vdev->coredump;
	size_t size;
	void *copy;

	scoped_guard(mutex, &dump->lock)
		size = dump->size;

	copy = has_dump(vdev->drm.dev) ? NULL : vmalloc(size);
	scoped_guard(mutex, &dump->lock) {
		if (copy)
			memcpy(copy, dump->buffer, size);
		dump->size = 0;
	}

	if (copy)
		dev_coredumpv(vdev->drm.dev, copy, size, GFP_KERNEL);
}

/**
 * vgpu_coredump_capture() - Take a dump, and have a worker publish it
 * @vdev: The device.
 * @context: One that is halted and not yet killed.
 *
 * The dump is dropped if an earlier one still waits, or if it does not fit.
 *
 * Context: On the way to signalling a fence: it sleeps, but does not allocate.
 */
void vgpu_coredump_capture(struct vgpu_device *vdev, struct vgpu_hw_context *context)
{
	struct vgpu_coredump *dump = &vdev->coredump;
	size_t size;

	guard(mutex)(&dump->lock);
	if (!dump->buffer || dump->size || dump->unplugged)
		return;

	size = vgpu_context_dump(context, dump->buffer, dump->capacity);
	if (!size || size > dump->capacity) {
		drm_dbg(&vdev->drm, "no room for a dump of %zu bytes\n", size);
		return;
	}

	dump->size = size;
	queue_work(vdev->platform.cleanup_wq, &dump->publish);
}

/**
 * vgpu_coredump_reserve() - Make room for the dump of a program that is being loaded
 * @vdev: The device, which keeps the room until it is freed.
 * @image_size: The bytes of the program's image.
 *
 * Context: Process context. Allocates.
 * Return: 0 or -ENOMEM.
 */
int vgpu_coredump_reserve(struct vgpu_device *vdev, size_t image_size)
{
	struct vgpu_coredump *dump = &vdev->coredump;
	size_t capacity = STATE_SIZE + round_up(image_size, SZ_1M);
	void *buffer;

	if (!IS_ENABLED(CONFIG_DEV_COREDUMP) || capacity <= READ_ONCE(dump->capacity))
		return 0;

	buffer = __vmalloc(capacity, GFP_KERNEL | __GFP_NOWARN);
	if (!buffer)
		return -ENOMEM;

	scoped_guard(mutex, &dump->lock) {
		if (capacity > dump->capacity) {
			if (dump->size)
				memcpy(buffer, dump->buffer, dump->size);
			swap(buffer, dump->buffer);
			WRITE_ONCE(dump->capacity, capacity);
		}
	}
	vfree(buffer);
	return 0;
}

static void release_buffer(struct drm_device *drm, void *unused)
{
	vfree(to_vgpu_device(drm)->coredump.buffer);
}

/**
 * vgpu_coredump_init() - Ready a device for dumps of jobs that run no program
 * @vdev: The device that is being probed. What this makes goes with its drm_device.
 *
 * Return: 0 or -ENOMEM.
 */
int vgpu_coredump_init(struct vgpu_device *vdev)
{
	int err;

	INIT_WORK(&vdev->coredump.publish, publish);
	err = drmm_mutex_init(&vdev->drm, &vdev->coredump.lock);
	if (err)
		return err;

	err = drmm_add_action(&vdev->drm, release_buffer, NULL);
	return err ?: vgpu_coredump_reserve(vdev, 0);
}

/**
 * vgpu_coredump_unplug() - Take no more dumps, and withdraw the one in sysfs
 * @vdev: The device that is being removed.
 *
 * Context: Process context. Waits for the worker.
 */
void vgpu_coredump_unplug(struct vgpu_device *vdev)
{
	scoped_guard(mutex, &vdev->coredump.lock)
		vdev->coredump.unplugged = true;

	cancel_work_sync(&vdev->coredump.publish);
	dev_coredump_put(vdev->drm.dev);
}
