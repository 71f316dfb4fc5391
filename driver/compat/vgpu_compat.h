/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One form of each kernel API that has changed since Linux 6.12. See probes.c. */
#ifndef VGPU_COMPAT_H
#define VGPU_COMPAT_H

#include <linux/module.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/gpu_scheduler.h>

#include "compat/.vgpu_probed.h"

#ifdef VGPU_HAVE_BARE_NAMESPACE
#define VGPU_IMPORT_NS(name) MODULE_IMPORT_NS(name)
#else
#define VGPU_IMPORT_NS(name) MODULE_IMPORT_NS(#name)
#endif

#ifndef VGPU_HAVE_SCHED_STAT_RESET
#define DRM_GPU_SCHED_STAT_RESET DRM_GPU_SCHED_STAT_NOMINAL
#endif

#ifndef VGPU_HAVE_GEM_VMAP_UNLOCKED
#define drm_gem_vmap_unlocked drm_gem_vmap
#define drm_gem_vunmap_unlocked drm_gem_vunmap
#endif

/* Without it, fdinfo always has the key. */
#ifndef VGPU_HAVE_GEM_OBJECT_ACTIVE
#define DRM_GEM_OBJECT_ACTIVE 0
#endif

#ifdef VGPU_HAVE_SCHED_INIT_ARGS
#define vgpu_sched_init drm_sched_init
#else
struct drm_sched_init_args {
	const struct drm_sched_backend_ops *ops;
	struct workqueue_struct *submit_wq;
	struct workqueue_struct *timeout_wq;
	u32 num_rqs;
	u32 credit_limit;
	long timeout;
	const char *name;
	struct device *dev;
};

static inline int vgpu_sched_init(struct drm_gpu_scheduler *sched,
				  const struct drm_sched_init_args *args)
{
	return drm_sched_init(sched, args->ops, args->submit_wq, args->num_rqs, args->credit_limit,
			      0, args->timeout, args->timeout_wq, NULL, args->name, args->dev);
}
#endif

static inline int vgpu_sched_job_init(struct drm_sched_job *job, struct drm_sched_entity *entity,
				      u64 client_id)
{
#ifdef VGPU_HAVE_SCHED_JOB_CLIENT_ID
	return drm_sched_job_init(job, entity, 1, NULL, client_id);
#else
	return drm_sched_job_init(job, entity, 1, NULL);
#endif
}

static inline void vgpu_sched_start(struct drm_gpu_scheduler *sched)
{
#ifdef VGPU_HAVE_SCHED_START_ERRNO
	drm_sched_start(sched, 0);
#else
	drm_sched_start(sched);
#endif
}

static inline void vgpu_ask_for_rebind(struct drm_device *drm)
{
#if defined(VGPU_HAVE_WEDGED_EVENT_TASK)
	drm_dev_wedged_event(drm, DRM_WEDGE_RECOVERY_REBIND, NULL);
#elif defined(VGPU_HAVE_WEDGED_EVENT)
	drm_dev_wedged_event(drm, DRM_WEDGE_RECOVERY_REBIND);
#endif
}

#endif
