// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Fences
 *
 * A job's hardware fence is also the one that syncobjs and buffers get. The scheduler's finished
 * fence never leaves the driver, because it points to its scheduler, and a sync_file can outlive
 * the queue, the file and the device. Ours refers to nothing but the module's code.
 *
 * Until it has signalled, its job's queue holds the module. Newer kernels then detach the fence from
 * its operations, provided that it has no lock or release function of the driver's. On older ones
 * the fence pins the module for as long as it lives.
 */

#include <kunit/visibility.h>
#include <linux/dma-fence-unwrap.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "compat/vgpu_compat.h"
#include "vgpu_drm.h"
#include "vgpu_fence.h"

/**
 * struct vgpu_fence - The fence of a job
 */
struct vgpu_fence {
	/** @base: The base class, whose context is the queue's and whose number is the job's. */
	struct dma_fence base;

#ifndef VGPU_HAVE_FENCE_INLINE_LOCK
	/** @lock: The lock of @base: the fence's own, so that it needs no queue. */
	spinlock_t lock;
#endif
};

static const char *fence_name(struct dma_fence *fence)
{
	return DRM_VGPU_NAME;
}

#ifndef VGPU_HAVE_FENCE_INLINE_LOCK
/* The module's exit waits until nobody is left in here. */
static void fence_release(struct dma_fence *fence)
{
	dma_fence_free(fence);
	module_put(THIS_MODULE);
}
#endif

static const struct dma_fence_ops fence_ops = {
	.get_driver_name = fence_name,
	.get_timeline_name = fence_name,
#ifndef VGPU_HAVE_FENCE_INLINE_LOCK
	.release = fence_release,
#endif
};

/**
 * vgpu_fence_alloc() - Get the memory of a fence while a submit can still fail
 *
 * Return: Memory that is for kfree() until vgpu_fence_init(), or NULL.
 */
struct dma_fence *vgpu_fence_alloc(void)
{
	struct vgpu_fence *fence = kzalloc(sizeof(*fence), GFP_KERNEL_ACCOUNT);

	return fence ? &fence->base : NULL;
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_fence_alloc);

/**
 * vgpu_fence_init() - Make a fence of such memory, with one reference
 * @base: From vgpu_fence_alloc().
 * @context: The queue's fence context.
 * @seqno: The job's number in the queue.
 */
void vgpu_fence_init(struct dma_fence *base, u64 context, u64 seqno)
{
#ifdef VGPU_HAVE_FENCE_INLINE_LOCK
	dma_fence_init(base, &fence_ops, NULL, context, seqno);
#else
	struct vgpu_fence *fence = container_of(base, struct vgpu_fence, base);

	__module_get(THIS_MODULE);
	spin_lock_init(&fence->lock);
	dma_fence_init(base, &fence_ops, &fence->lock, context, seqno);
#endif
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_fence_init);

/**
 * vgpu_fence_signal() - Signal a fence with the result of its job
 * @fence: One that has not signalled.
 * @error: 0 or a negative errno.
 *
 * Context: Runs the fence's callbacks, and does not sleep.
 */
void vgpu_fence_signal(struct dma_fence *fence, int error)
{
	if (error)
		dma_fence_set_error(fence, error);
	dma_fence_signal(fence);
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_fence_signal);

/**
 * vgpu_fence_failed() - Tell whether a fence, or one of those that it stands for, has an error
 * @fence: A signalled fence of any driver.
 *
 * A point of a timeline has no error of its own, and an array only if somebody waited for it, so
 * this looks at their parts.
 *
 * Return: True if any part has failed.
 */
bool vgpu_fence_failed(struct dma_fence *fence)
{
	struct dma_fence_unwrap iter;
	struct dma_fence *part;
	bool failed = false;

	/* The iterator holds a reference until it has reached the end. */
	dma_fence_unwrap_for_each(part, &iter, fence)
		failed |= dma_fence_get_status(part) < 0;
	return failed;
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_fence_failed);
