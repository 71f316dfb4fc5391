/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The programs that a client has loaded. */
#ifndef VGPU_PROGRAMS_H
#define VGPU_PROGRAMS_H

#include <linux/types.h>

struct drm_device;
struct drm_file;
struct vgpu_client;
struct vgpu_loaded;
struct vgpu_program;

void vgpu_loaded_put(struct vgpu_loaded *loaded);

struct vgpu_program *vgpu_programs_find(void *owner, u32 handle);
void vgpu_programs_close(struct vgpu_client *client);

int vgpu_ioctl_program_load(struct drm_device *drm, void *data, struct drm_file *file);
int vgpu_ioctl_program_destroy(struct drm_device *drm, void *data, struct drm_file *file);

#endif
