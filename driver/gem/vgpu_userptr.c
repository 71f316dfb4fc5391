// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: User memory
 *
 * The pages are pinned for the buffer's life, because an MMU notifier would have to wait for a
 * kernel that may itself be waiting for the host. They stay in the cgroup that they were in.
 * Against RLIMIT_MEMLOCK they count in &user_struct.locked_vm, as those of io_uring and iommufd do,
 * so that neither forking nor another device or driver multiplies the limit.
 */

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/user.h>
#include <linux/vmalloc.h>

#include "core/vgpu_client.h"
#include "core/vgpu_pressure.h"
#include "vgpu_bo.h"

#define PIN_BATCH 512UL

/**
 * struct vgpu_userptr - A buffer whose pages are pinned memory of a process
 */
struct vgpu_userptr {
	/** @bo: The base class. */
	struct vgpu_bo bo;

	/** @locker: Whose locked memory includes it, with a reference; NULL with CAP_IPC_LOCK. */
	struct user_struct *locker;

	/** @pages: One for each page of the buffer. */
	struct page **pages;

	/** @nr_pinned: How many of @pages are valid: all, unless pinning failed. */
	unsigned long nr_pinned;
};

static int charge_locker(struct vgpu_userptr *userptr)
{
	unsigned long count = userptr->bo.shmem.base.size >> PAGE_SHIFT;
	unsigned long limit = rlimit(RLIMIT_MEMLOCK) >> PAGE_SHIFT;
	struct user_struct *user = current_user();
	long locked = atomic_long_read(&user->locked_vm);

	if (ns_capable_noaudit(&init_user_ns, CAP_IPC_LOCK))
		return 0;

	do {
		if (locked + count > limit)
			return -ENOMEM;
	} while (!atomic_long_try_cmpxchg(&user->locked_vm, &locked, locked + count));

	userptr->locker = get_uid(user);
	return 0;
}

static void userptr_free(struct drm_gem_object *obj)
{
	struct vgpu_userptr *userptr = container_of(to_vgpu_bo(obj), struct vgpu_userptr, bo);
	struct vgpu_bo *bo = &userptr->bo;

	vunmap(bo->map.vaddr);
	for (unsigned long i = 0; i < userptr->nr_pinned; i += PIN_BATCH) {
		unpin_user_pages_dirty_lock(userptr->pages + i,
					    min(userptr->nr_pinned - i, PIN_BATCH), !bo->read_only);
		cond_resched();
	}
	kvfree(userptr->pages);

	atomic64_sub(userptr->nr_pinned, &bo->mm->pinned_vm);
	mmdrop(bo->mm);
	if (userptr->locker) {
		atomic_long_sub(obj->size >> PAGE_SHIFT, &userptr->locker->locked_vm);
		free_uid(userptr->locker);
	}
	vgpu_user_uncharge(bo->user, VGPU_RESOURCE_PINNED, obj->size);
	vgpu_user_put(bo->user);
	drm_gem_object_release(obj);
	kfree(userptr);
}

/* An importer could not be told that the pages are read-only, or whose they are. */
static struct dma_buf *userptr_export(struct drm_gem_object *obj, int flags)
{
	return ERR_PTR(-EINVAL);
}

static const struct drm_gem_object_funcs userptr_funcs = {
	.free = userptr_free,
	.open = vgpu_bo_open,
	.close = vgpu_bo_close,
	.status = vgpu_bo_status,
	.export = userptr_export,
};

static int pin_and_map(struct vgpu_userptr *userptr, unsigned long address)
{
	struct vgpu_bo *bo = &userptr->bo;
	unsigned long count = bo->shmem.base.size >> PAGE_SHIFT;
	unsigned int flags = FOLL_LONGTERM | (bo->read_only ? 0 : FOLL_WRITE);
	void *mapped;

	userptr->pages = kvmalloc_array(count, sizeof(*userptr->pages),
					GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!userptr->pages)
		return -ENOMEM;

	while (userptr->nr_pinned < count) {
		unsigned long done = userptr->nr_pinned;
		int pinned = pin_user_pages_fast(address + done * PAGE_SIZE,
						 min(count - done, PIN_BATCH), flags,
						 userptr->pages + done);

		if (pinned <= 0)
			return pinned ?: -EFAULT;

		userptr->nr_pinned += pinned;
		atomic64_add(pinned, &bo->mm->pinned_vm);
		cond_resched();
	}

	mapped = vmap(userptr->pages, count, VM_MAP, bo->read_only ? PAGE_KERNEL_RO : PAGE_KERNEL);
	if (!mapped)
		return -ENOMEM;

	iosys_map_set_vaddr(&bo->map, mapped);
	return 0;
}

/**
 * vgpu_ioctl_bo_userptr() - Pin memory of the caller, and make a buffer of it
 * @drm: The device.
 * @data: A &struct drm_vgpu_bo_userptr.
 * @file: The calling client.
 *
 * Return: 0, -EINVAL, -EFAULT, -ENOMEM (also past RLIMIT_MEMLOCK), -ENOSPC for too many handles, or
 * -ENODEV.
 */
int vgpu_ioctl_bo_userptr(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_bo_userptr *args = data;
	struct vgpu_userptr *userptr;
	struct drm_gem_object *obj;
	int err;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (args->flags & ~DRM_VGPU_USERPTR_READ_ONLY || !args->size ||
	    !PAGE_ALIGNED(args->address | args->size) || args->address + args->size < args->address)
		return -EINVAL;

	/* With no limit, more than there is RAM could be pinned, as the zero page over and over. */
	if (vgpu_user_charge_within(client->user, VGPU_RESOURCE_PINNED, args->size,
				    (u64)totalram_pages() * PAGE_SIZE))
		return -ENOMEM;

	userptr = kzalloc(sizeof(*userptr), GFP_KERNEL_ACCOUNT);
	if (!userptr) {
		vgpu_user_uncharge(client->user, VGPU_RESOURCE_PINNED, args->size);
		return -ENOMEM;
	}

	obj = &userptr->bo.shmem.base;
	obj->funcs = &userptr_funcs;
	drm_gem_private_object_init(drm, obj, args->size);
	userptr->bo.user = vgpu_user_get(client->user);
	userptr->bo.read_only = args->flags & DRM_VGPU_USERPTR_READ_ONLY;
	userptr->bo.mm = vgpu_mm_grab();

	err = charge_locker(userptr) ?: pin_and_map(userptr, args->address);
	if (!err)
		err = drm_gem_handle_create(file, obj, &args->handle);
	drm_gem_object_put(obj);
	return err;
}
