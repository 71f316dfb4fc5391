/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A client's GPU address space, as the driver keeps it. */
#ifndef VGPU_VM_H
#define VGPU_VM_H

#include <linux/sizes.h>

#include "hw/hw.h"

/* A null pointer with a small offset always faults. */
#define VGPU_VA_START SZ_64K
#define VGPU_VA_END VGPU_MMU_LIMIT

struct drm_device;
struct drm_file;
struct seq_file;
struct vgpu_vm;

struct vgpu_vm *vgpu_vm_create(struct drm_device *drm, struct vgpu_hw_context *hw);
void vgpu_vm_destroy(struct vgpu_vm *vm);
void vgpu_vm_show(struct vgpu_vm *vm, struct seq_file *m);

int vgpu_ioctl_vm_bind(struct drm_device *drm, void *data, struct drm_file *file);
int vgpu_ioctl_vm_unbind(struct drm_device *drm, void *data, struct drm_file *file);

#endif
