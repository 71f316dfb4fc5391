/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Buffers: the device's own, imported ones, and user memory. */
#ifndef VGPU_BO_H
#define VGPU_BO_H

#include <linux/iosys-map.h>

#include <drm/drm_gem_shmem_helper.h>

#include "compat/vgpu_compat.h"

/* Nothing is ever evicted. Whether a buffer is active just now, DRM finds out for itself. */
#define VGPU_BO_STATUS (DRM_GEM_OBJECT_RESIDENT | DRM_GEM_OBJECT_ACTIVE)

struct vgpu_user;

/**
 * struct vgpu_bo - A buffer: the device's own, an imported one, or user memory
 *
 * All of it is resident and mapped in the kernel for as long as it lives. No field changes once it
 * has a handle.
 */
struct vgpu_bo {
	/** @shmem: The base class. Imported buffers and user memory use only its GEM object. */
	struct drm_gem_shmem_object shmem;

	/** @map: The kernel mapping through which the SMs reach it. */
	struct iosys_map map;

	/** @user: Who is charged for the memory, with a reference; NULL if it is the exporter's. */
	struct vgpu_user *user;

	/**
	 * @mm: With @user, the process that made it, whose resident or pinned memory includes it.
	 * Held with mmgrab(), so the process can exit.
	 */
	struct mm_struct *mm;

	/** @read_only: User memory that was pinned for reading, and can only be bound so. */
	bool read_only;
};

static inline struct vgpu_bo *to_vgpu_bo(struct drm_gem_object *obj)
{
	return container_of(obj, struct vgpu_bo, shmem.base);
}

struct drm_gem_object *vgpu_bo_alloc(struct drm_device *drm, size_t size);
struct drm_gem_object *vgpu_prime_import(struct drm_device *drm, struct dma_buf *dma_buf);
int vgpu_prime_begin_access(struct drm_gem_object *obj, bool read_only);
void vgpu_prime_end_access(struct drm_gem_object *obj, bool read_only);

int vgpu_bo_open(struct drm_gem_object *obj, struct drm_file *file);
void vgpu_bo_close(struct drm_gem_object *obj, struct drm_file *file);
enum drm_gem_object_status vgpu_bo_status(struct drm_gem_object *obj);

int vgpu_ioctl_bo_create(struct drm_device *drm, void *data, struct drm_file *file);
int vgpu_ioctl_bo_userptr(struct drm_device *drm, void *data, struct drm_file *file);
int vgpu_ioctl_bo_mmap_offset(struct drm_device *drm, void *data, struct drm_file *file);

#endif
