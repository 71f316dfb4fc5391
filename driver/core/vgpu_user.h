/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Limits, which apply to a user: opening more files gains nothing. */
#ifndef VGPU_USER_H
#define VGPU_USER_H

#include <linux/kref.h>
#include <linux/list.h>
#include <linux/sizes.h>
#include <linux/spinlock.h>
#include <linux/uidgid.h>
#include <linux/wait.h>

/* See struct drm_vgpu_limits. Those that the ledger holds can be changed through debugfs. */
#define VGPU_USER_CONTEXTS 256
#define VGPU_USER_QUEUES 2048
#define VGPU_USER_BUFFERS 65536
#define VGPU_USER_JOBS 16384
#define VGPU_USER_JOB_SIZE SZ_64M
#define VGPU_USER_PROGRAM_SIZE SZ_1G
#define VGPU_CONTEXT_QUEUES 512
#define VGPU_CONTEXT_PROGRAMS 16384
#define VGPU_CONTEXT_BINDINGS 32768
#define VGPU_QUEUE_JOBS 1024
#define VGPU_SUBMIT_SYNCS 256
#define VGPU_SUBMIT_BUFFERS 256

/**
 * enum vgpu_resource - What is counted for each user
 * @VGPU_RESOURCE_CONTEXTS: Open files.
 * @VGPU_RESOURCE_QUEUES: Queues that are not closed.
 * @VGPU_RESOURCE_BUFFERS: Handles of buffers, of any kind.
 * @VGPU_RESOURCE_JOBS: Jobs that have not ended.
 * @VGPU_RESOURCE_JOB_SIZE: Bytes of packets in those jobs.
 * @VGPU_RESOURCE_PROGRAM_SIZE: Bytes that loaded programs hold.
 * @VGPU_RESOURCE_MEMORY: Bytes of buffers and block slots. The device has a limit for these too.
 * @VGPU_RESOURCE_PINNED: Bytes of pinned user memory, whose limit the caller gives.
 * @VGPU_NR_RESOURCES: The number of the above.
 */
enum vgpu_resource {
	VGPU_RESOURCE_CONTEXTS,
	VGPU_RESOURCE_QUEUES,
	VGPU_RESOURCE_BUFFERS,
	VGPU_RESOURCE_JOBS,
	VGPU_RESOURCE_JOB_SIZE,
	VGPU_RESOURCE_PROGRAM_SIZE,
	VGPU_RESOURCE_MEMORY,
	VGPU_RESOURCE_PINNED,
	VGPU_NR_RESOURCES,
};

/**
 * struct vgpu_ledger - What a device has to give, and who holds it
 *
 * The limits are read with no lock. Root can change all but @memory_size through debugfs.
 */
struct vgpu_ledger {
	/** @memory_size: The most %VGPU_RESOURCE_MEMORY of all users together. */
	u64 memory_size;

	/** @user_limit: The most that one user may hold, by &enum vgpu_resource. */
	u64 user_limit[VGPU_NR_RESOURCES];

	/** @context_queues: The most queues of one file. */
	u64 context_queues;

	/** @context_programs: The most programs of one file. */
	u64 context_programs;

	/** @context_bindings: The most bindings in one address space. */
	u64 context_bindings;

	/**
	 * @lock: Guards all below, and each user's link and counts. Innermost but for wait queues.
	 */
	spinlock_t lock;

	/** @users: By &vgpu_user.link. */
	struct list_head users;

	/** @memory_used: The sum of the users' %VGPU_RESOURCE_MEMORY. */
	u64 memory_used;
};

/**
 * struct vgpu_user - What one uid holds of one device, through all its files
 */
struct vgpu_user {
	/**
	 * @ref: Held by each client, and by each buffer and program that is charged to the user.
	 */
	struct kref ref;

	/** @ledger: That of the device. */
	struct vgpu_ledger *ledger;

	/** @link: In &vgpu_ledger.users, under &vgpu_ledger.lock. */
	struct list_head link;

	/** @uid: The effective uid that opened the files. */
	kuid_t uid;

	/**
	 * @used: By &enum vgpu_resource, under &vgpu_ledger.lock. All zero when the last reference
	 * goes.
	 */
	u64 used[VGPU_NR_RESOURCES];

	/** @room: Submitters that wait for a job to end, or for their queue or the device to. */
	wait_queue_head_t room;
};

void vgpu_ledger_init(struct vgpu_ledger *ledger, u64 memory_size, u64 user_memory);
u64 vgpu_ledger_memory_used(struct vgpu_ledger *ledger);
void vgpu_ledger_wake_all(struct vgpu_ledger *ledger);

struct vgpu_user *vgpu_user_obtain(struct vgpu_ledger *ledger, kuid_t uid);
struct vgpu_user *vgpu_user_get(struct vgpu_user *user);
void vgpu_user_put(struct vgpu_user *user);

int vgpu_user_charge(struct vgpu_user *user, enum vgpu_resource resource, u64 amount);
int vgpu_user_charge_within(struct vgpu_user *user, enum vgpu_resource resource, u64 amount,
			    u64 limit);
void vgpu_user_uncharge(struct vgpu_user *user, enum vgpu_resource resource, u64 amount);

bool vgpu_user_take_room(struct vgpu_user *user, u32 *queue_jobs, u64 size);
void vgpu_user_give_room(struct vgpu_user *user, u32 *queue_jobs, u64 size);

#endif
