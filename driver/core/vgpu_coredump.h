/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The devcoredump of a context that faulted or hung. */
#ifndef VGPU_COREDUMP_H
#define VGPU_COREDUMP_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

struct vgpu_device;
struct vgpu_hw_context;

/**
 * struct vgpu_coredump - A device's room for one dump, allocated in advance
 */
struct vgpu_coredump {
	/**
	 * @lock: Guards the four fields below. Fences wait for it, so nothing allocates under it.
	 */
	struct mutex lock;

	/** @buffer: From vmalloc(); NULL in a kernel without devcoredump. */
	void *buffer;

	/** @capacity: The size of @buffer. It only grows, and is also read with no lock. */
	size_t capacity;

	/**
	 * @size: Bytes that wait in @buffer for @publish. While there are any, they do not change.
	 */
	size_t size;

	/** @unplugged: The device is going, and no more dumps are taken. */
	bool unplugged;

	/** @publish: Hands a copy of the dump to devcoredump, where it may allocate. */
	struct work_struct publish;
};

int vgpu_coredump_init(struct vgpu_device *vdev);
void vgpu_coredump_unplug(struct vgpu_device *vdev);

int vgpu_coredump_reserve(struct vgpu_device *vdev, size_t image_size);

void vgpu_coredump_capture(struct vgpu_device *vdev, struct vgpu_hw_context *context);

#endif
