/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A client: one open file of the render node, which is one context of the engine. */
#ifndef VGPU_CLIENT_H
#define VGPU_CLIENT_H

#include <linux/kref.h>
#include <linux/xarray.h>

#include <drm/drm_file.h>

#include "vgpu_device.h"

struct vgpu_job;
struct vgpu_vm;

/**
 * struct vgpu_handles - Objects by the number that userspace knows them by
 */
struct vgpu_handles {
	/** @array: The objects. Its own lock keeps an entry alive until a reference is taken. */
	struct xarray array;

	/** @next: Where the search for a free handle starts. Under the lock of @array. */
	u32 next;
};

/**
 * struct vgpu_client - One open file, which is one context of the engine
 *
 * It outlives the file while jobs of its queues are left. @link, @vm, @programs and @queues are
 * valid only while the file is open, and so while the client is on the device's list.
 */
struct vgpu_client {
	/** @ref: Held by the file and by each queue. */
	struct kref ref;

	/** @vdev: The device, of which the client holds a reference. */
	struct vgpu_device *vdev;

	/** @user: Who is charged for all that the client makes. Holds a reference. */
	struct vgpu_user *user;

	/** @hw: The engine's context, which lives as long as the client. */
	struct vgpu_hw_context *hw;

	/** @id: The drm-client-id of fdinfo, which tracepoints show too. */
	u64 id;

	/** @pid: The process that opened the file, for the log and debugfs. */
	pid_t pid;

	/** @comm: The name that this process had then. */
	char comm[TASK_COMM_LEN];

	/** @mm: That process, whose resident memory includes the block slots. Held with mmgrab(). */
	struct mm_struct *mm;

	/** @link: In &vgpu_device.clients, under &vgpu_device.lock. */
	struct list_head link;

	/** @vm: The GPU address space. */
	struct vgpu_vm *vm;

	/** @programs: Each a &struct vgpu_loaded, of which the handle holds a reference. */
	struct vgpu_handles programs;

	/** @queues: Each a &struct vgpu_queue, of which the handle holds a reference. */
	struct vgpu_handles queues;

	/** @slot_size: Bytes of block slots in all its queues, for fdinfo. */
	atomic64_t slot_size;

	/** @nr_queues: Queues that are not freed yet, with or without a handle. */
	atomic_t nr_queues;

	/** @drained: Woken when @nr_queues reaches 0. */
	wait_queue_head_t drained;

	/**
	 * @submit_lock: Orders the jobs of each queue, and keeps a queue open while a job is made
	 * for it. Taken before reservation locks, and never held while waiting for room or touching
	 * user memory.
	 */
	struct mutex submit_lock;

	/** @parsing: The job whose packets the engine is parsing. Under @submit_lock. */
	struct vgpu_job *parsing;

	/** @kill_lock: Makes dumping and killing the context one step. Fences wait for it. */
	struct mutex kill_lock;

	/** @killed: Set once, under @kill_lock, and read with no lock: submits are refused. */
	bool killed;
};

struct vgpu_client *vgpu_client_alloc(struct vgpu_device *vdev, struct drm_file *file);
struct vgpu_client *vgpu_client_get(struct vgpu_client *client);
void vgpu_client_put(struct vgpu_client *client);

void vgpu_client_kill(struct vgpu_client *client);
void vgpu_client_recover(struct vgpu_client *client);

int vgpu_handles_add(struct vgpu_handles *handles, void *object, u32 limit, u32 *handle);

int vgpu_client_charge_slots(void *owner, size_t bytes);
void vgpu_client_uncharge_slots(void *owner, size_t bytes);

#endif
