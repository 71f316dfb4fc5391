// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Kbuild defines VGPU_HAVE_X for vgpu_compat.h if this file compiles with PROBE_X defined. */

#include <linux/module.h>

#include <drm/drm_drv.h>
#include <drm/drm_gem.h>
#include <drm/gpu_scheduler.h>

#define PROBE_TYPE(function, ...) static_assert(__same_type(function, __VA_ARGS__))

#ifdef PROBE_SCHED_INIT_ARGS
static_assert(sizeof(struct drm_sched_init_args));
#endif

#ifdef PROBE_SCHED_JOB_CLIENT_ID
PROBE_TYPE(drm_sched_job_init,
	   int(struct drm_sched_job *, struct drm_sched_entity *, u32, void *, u64));
#endif

#ifdef PROBE_SCHED_START_ERRNO
PROBE_TYPE(drm_sched_start, void(struct drm_gpu_scheduler *, int));
#endif

#ifdef PROBE_SCHED_STAT_RESET
static_assert(DRM_GPU_SCHED_STAT_RESET);
#endif

#ifdef PROBE_GEM_VMAP_UNLOCKED
PROBE_TYPE(drm_gem_vmap_unlocked, int(struct drm_gem_object *, struct iosys_map *));
#endif

#ifdef PROBE_GEM_OBJECT_ACTIVE
static_assert(DRM_GEM_OBJECT_ACTIVE);
#endif

#ifdef PROBE_FENCE_INLINE_LOCK
static_assert(DMA_FENCE_FLAG_INLINE_LOCK_BIT < BITS_PER_LONG);
#endif

#ifdef PROBE_WEDGED_EVENT
PROBE_TYPE(drm_dev_wedged_event, int(struct drm_device *, unsigned long));
#endif

#ifdef PROBE_WEDGED_EVENT_TASK
PROBE_TYPE(drm_dev_wedged_event,
	   int(struct drm_device *, unsigned long, struct drm_wedge_task_info *));
#endif

#ifdef PROBE_BARE_NAMESPACE
MODULE_IMPORT_NS(DMA_BUF);
#endif
