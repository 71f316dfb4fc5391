// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/slab.h>

#include "vgpu_user.h"

/**
 * vgpu_ledger_init() - Start a ledger with the default limits and no users
 * @ledger: The new device's ledger.
 * @memory_size: The bytes of device memory.
 * @user_memory: How many of them one user may hold; more than @memory_size means all.
 */
void vgpu_ledger_init(struct vgpu_ledger *ledger, u64 memory_size, u64 user_memory)
{
	*ledger = (struct vgpu_ledger){
		.memory_size = memory_size,
		.user_limit = {
			[VGPU_RESOURCE_CONTEXTS] = VGPU_USER_CONTEXTS,
			[VGPU_RESOURCE_QUEUES] = VGPU_USER_QUEUES,
			[VGPU_RESOURCE_BUFFERS] = VGPU_USER_BUFFERS,
			[VGPU_RESOURCE_JOBS] = VGPU_USER_JOBS,
			[VGPU_RESOURCE_JOB_SIZE] = VGPU_USER_JOB_SIZE,
			[VGPU_RESOURCE_PROGRAM_SIZE] = VGPU_USER_PROGRAM_SIZE,
			[VGPU_RESOURCE_MEMORY] = min(user_memory, memory_size),
		},
		.context_queues = VGPU_CONTEXT_QUEUES,
		.context_programs = VGPU_CONTEXT_PROGRAMS,
		.context_bindings = VGPU_CONTEXT_BINDINGS,
	};
	spin_lock_init(&ledger->lock);
	INIT_LIST_HEAD(&ledger->users);
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_ledger_init);

/**
 * vgpu_ledger_memory_used() - Read how much device memory is taken
 * @ledger: The device's ledger.
 *
 * Return: The bytes of all users together.
 */
u64 vgpu_ledger_memory_used(struct vgpu_ledger *ledger)
{
	guard(spinlock)(&ledger->lock);
	return ledger->memory_used;
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_ledger_memory_used);

/**
 * vgpu_ledger_wake_all() - Have every submitter that waits for room look again
 * @ledger: That of a device which was just lost.
 */
void vgpu_ledger_wake_all(struct vgpu_ledger *ledger)
{
	struct vgpu_user *user;

	guard(spinlock)(&ledger->lock);
	list_for_each_entry(user, &ledger->users, link)
		wake_up_all(&user->room);
}

/**
 * vgpu_user_obtain() - Find the record of a uid, or make it
 * @ledger: The device's ledger.
 * @uid: Who opens a file.
 *
 * Context: Process context. Allocates.
 * Return: A reference, or NULL if there is no memory.
 */
struct vgpu_user *vgpu_user_obtain(struct vgpu_ledger *ledger, kuid_t uid)
{
	struct vgpu_user *fresh = kzalloc(sizeof(*fresh), GFP_KERNEL_ACCOUNT);
	struct vgpu_user *user;

	if (!fresh)
		return NULL;

	guard(spinlock)(&ledger->lock);
	list_for_each_entry(user, &ledger->users, link) {
		if (uid_eq(user->uid, uid) && kref_get_unless_zero(&user->ref)) {
			kfree(fresh);
			return user;
		}
	}

	kref_init(&fresh->ref);
	fresh->ledger = ledger;
	fresh->uid = uid;
	init_waitqueue_head(&fresh->room);
	list_add(&fresh->link, &ledger->users);
	return fresh;
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_user_obtain);

/**
 * vgpu_user_get() - Keep a user's record for an object that is charged to it
 * @user: One of which the caller has a reference already.
 *
 * Return: @user.
 */
struct vgpu_user *vgpu_user_get(struct vgpu_user *user)
{
	kref_get(&user->ref);
	return user;
}

static void user_release(struct kref *ref)
{
	struct vgpu_user *user = container_of(ref, struct vgpu_user, ref);

	scoped_guard(spinlock, &user->ledger->lock)
		list_del(&user->link);

	WARN_ON(memchr_inv(user->used, 0, sizeof(user->used)));
	kfree(user);
}

/**
 * vgpu_user_put() - Drop a reference, after returning what was charged with it
 * @user: The user.
 *
 * Context: Process context. Takes &vgpu_ledger.lock and does not sleep.
 */
void vgpu_user_put(struct vgpu_user *user)
{
	kref_put(&user->ref, user_release);
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_user_put);

static bool fits(u64 used, u64 amount, u64 limit)
{
	return used <= limit && amount <= limit - used;
}

/**
 * vgpu_user_charge_within() - Take some of a resource, up to a limit of the caller's
 * @user: Who pays.
 * @resource: What is taken.
 * @amount: How much.
 * @limit: The most that @user may hold afterwards.
 *
 * Context: Process context. Takes &vgpu_ledger.lock and does not sleep.
 * Return: 0, or -ENOSPC with nothing taken.
 */
int vgpu_user_charge_within(struct vgpu_user *user, enum vgpu_resource resource, u64 amount,
			    u64 limit)
{
	struct vgpu_ledger *ledger = user->ledger;

	guard(spinlock)(&ledger->lock);
	if (!fits(user->used[resource], amount, limit))
		return -ENOSPC;

	if (resource == VGPU_RESOURCE_MEMORY) {
		if (!fits(ledger->memory_used, amount, ledger->memory_size))
			return -ENOSPC;
		ledger->memory_used += amount;
	}
	user->used[resource] += amount;
	return 0;
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_user_charge_within);

/**
 * vgpu_user_charge() - Take some of a resource, up to the ledger's limit
 * @user: Who pays.
 * @resource: What is taken.
 * @amount: How much.
 *
 * Context: Process context. Takes &vgpu_ledger.lock and does not sleep.
 * Return: 0, or -ENOSPC with nothing taken.
 */
int vgpu_user_charge(struct vgpu_user *user, enum vgpu_resource resource, u64 amount)
{
	return vgpu_user_charge_within(user, resource, amount, user->ledger->user_limit[resource]);
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_user_charge);

/**
 * vgpu_user_uncharge() - Give back what a charge took
 * @user: Who paid.
 * @resource: What was taken.
 * @amount: How much of it goes back.
 *
 * Context: Process context. Takes &vgpu_ledger.lock and does not sleep.
 */
void vgpu_user_uncharge(struct vgpu_user *user, enum vgpu_resource resource, u64 amount)
{
	guard(spinlock)(&user->ledger->lock);
	if (resource == VGPU_RESOURCE_MEMORY)
		user->ledger->memory_used -= amount;
	user->used[resource] -= amount;
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_user_uncharge);

/**
 * vgpu_user_take_room() - Count one more job against a user and a queue, or against neither
 * @user: Who submits.
 * @queue_jobs: The queue's count of jobs, which &vgpu_ledger.lock guards.
 * @size: The job's bytes of packets.
 *
 * Context: Does not sleep, so it can be the condition of a wait on &vgpu_user.room.
 * Return: Whether there was room.
 */
bool vgpu_user_take_room(struct vgpu_user *user, u32 *queue_jobs, u64 size)
{
	const u64 *limit = user->ledger->user_limit;
	u64 *used = user->used;

	guard(spinlock)(&user->ledger->lock);
	if (*queue_jobs == VGPU_QUEUE_JOBS ||
	    !fits(used[VGPU_RESOURCE_JOBS], 1, limit[VGPU_RESOURCE_JOBS]) ||
	    !fits(used[VGPU_RESOURCE_JOB_SIZE], size, limit[VGPU_RESOURCE_JOB_SIZE]))
		return false;

	++*queue_jobs;
	used[VGPU_RESOURCE_JOBS]++;
	used[VGPU_RESOURCE_JOB_SIZE] += size;
	return true;
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_user_take_room);

/**
 * vgpu_user_give_room() - Undo vgpu_user_take_room(), and wake those who wait for room
 * @user: Who submitted.
 * @queue_jobs: The queue's count of jobs.
 * @size: The job's bytes of packets.
 *
 * Context: On the way to signalling a fence. Does not sleep.
 */
void vgpu_user_give_room(struct vgpu_user *user, u32 *queue_jobs, u64 size)
{
	scoped_guard(spinlock, &user->ledger->lock) {
		--*queue_jobs;
		user->used[VGPU_RESOURCE_JOBS]--;
		user->used[VGPU_RESOURCE_JOB_SIZE] -= size;
	}
	wake_up_all(&user->room);
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_user_give_room);
