/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One vgpu device: a render node and the engine behind it. */
#ifndef VGPU_DEVICE_H
#define VGPU_DEVICE_H

#include <linux/mutex.h>
#include <linux/notifier.h>
#include <linux/platform_device.h>
#include <linux/workqueue.h>

#include <drm/drm_device.h>

#include "hw/hw.h"
#include "vgpu_coredump.h"
#include "vgpu_drm.h"
#include "vgpu_user.h"

/**
 * struct vgpu_platform - How a device is configured: its platform data, which never changes
 *
 * The workqueues are the module's, since work on them may drop a device's last reference. Work on
 * each waits only for those before it, and the first two are on the way to signalling a fence.
 */
struct vgpu_platform {
	/** @nr_sms: How many SMs the engine has. */
	u32 nr_sms;

	/** @timeout_ms: The longest that a job may run; 0 is no limit. */
	u32 timeout_ms;

	/** @simd: The build of the instruction handlers that programs are decoded for. */
	const struct vgpu_simd *simd;

	/** @memory_size: Bytes that buffers and block slots may take in all. */
	u64 memory_size;

	/** @user_memory: How many of those bytes one user may hold. */
	u64 user_memory;

	/** @submit_wq: Where the schedulers put jobs into rings, and free them. */
	struct workqueue_struct *submit_wq;

	/** @timeout_wq: Where the schedulers recover from a fault or timeout, and pauses end. */
	struct workqueue_struct *timeout_wq;

	/** @cleanup_wq: Where queues are freed and dumps are published. */
	struct workqueue_struct *cleanup_wq;
};

/**
 * struct vgpu_device - A render node and the engine behind it
 *
 * It lives as long as @drm has references, which may be long after it was unplugged.
 */
struct vgpu_device {
	/** @drm: The base class. Each client and each exported buffer holds a reference. */
	struct drm_device drm;

	/** @platform: A copy of the platform data. */
	struct vgpu_platform platform;

	/** @index: The N of the name vgpu.N. */
	u32 index;

	/** @engine: The virtual hardware. It stays valid after the device is lost. */
	struct vgpu_engine *engine;

	/** @ledger: The limits, and what each user holds. */
	struct vgpu_ledger ledger;

	/** @coredump: The buffer for the next dump. */
	struct vgpu_coredump coredump;

	/** @sleep_notifier: Pauses the engine when the system is about to sleep. */
	struct notifier_block sleep_notifier;

	/** @impatience: Ends that pause if the way into sleep takes long. */
	struct delayed_work impatience;

	/** @lock: Guards @clients, and makes losing the device one step. The outermost lock. */
	struct mutex lock;

	/** @clients: The open files, by &vgpu_client.link, for debugfs. */
	struct list_head clients;

	/** @lost: Set once, under @lock. Read it with vgpu_device_lost(). */
	bool lost;

	/** @fail_allocation: Set through debugfs: the next request for device memory fails. */
	atomic_t fail_allocation;
};

static inline struct vgpu_device *to_vgpu_device(struct drm_device *drm)
{
	return container_of(drm, struct vgpu_device, drm);
}

/**
 * vgpu_device_lost() - Tell whether the device refuses all work
 * @vdev: The device.
 *
 * Context: Any. The device may be lost right after a false answer, and then the engine refuses.
 * Return: True after an unplug, or a loss that was injected.
 */
static inline bool vgpu_device_lost(struct vgpu_device *vdev)
{
	return READ_ONCE(vdev->lost);
}

bool vgpu_device_lose(struct vgpu_device *vdev);
void vgpu_device_wedge(struct vgpu_device *vdev);

int vgpu_device_charge_memory(struct vgpu_device *vdev, struct vgpu_user *user, u64 size);

#endif
