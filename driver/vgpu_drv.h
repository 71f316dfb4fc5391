/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The top of the driver, which plugs its parts into DRM and the platform bus. */
#ifndef VGPU_DRV_H
#define VGPU_DRV_H

#include <linux/platform_device.h>

#include <drm/drm_file.h>

/**
 * DOC: The parts of the driver
 *
 * A folder includes and calls only those that come after it in this list. Calls come back up only
 * through tables of operations, and vgpu_drv.c fills in those of DRM and of the engine.
 *
 * - This folder: the module, probing, files, queries, system sleep, sysfs, configfs and debugfs.
 * - sched/: programs, queues, and the way of a job from the ioctl to its fence.
 * - gem/: buffers and address spaces. It and sched/ know nothing of each other.
 * - core/: the device, its clients and users, and what all ioctls share.
 * - compat/: one form of each kernel API that differs between kernels.
 * - hw/: the virtual hardware, which knows nothing of DRM.
 */

struct vgpu_device;

extern struct platform_driver vgpu_platform_driver;
extern const struct dev_pm_ops vgpu_sleep_ops;
extern const struct attribute_group *vgpu_sysfs_groups[];

int vgpu_sleep_init(struct vgpu_device *vdev);

int vgpu_file_open(struct drm_device *drm, struct drm_file *file);
void vgpu_file_close(struct drm_device *drm, struct drm_file *file);
void vgpu_file_show_fdinfo(struct drm_printer *printer, struct drm_file *file);

int vgpu_ioctl_context_set(struct drm_device *drm, void *data, struct drm_file *file);
int vgpu_ioctl_profile_set(struct drm_device *drm, void *data, struct drm_file *file);
int vgpu_ioctl_dev_query(struct drm_device *drm, void *data, struct drm_file *file);

void vgpu_debugfs_init(struct drm_minor *minor);

#endif
