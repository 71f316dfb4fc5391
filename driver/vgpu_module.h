/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Plugging devices in and out. */
#ifndef VGPU_MODULE_H
#define VGPU_MODULE_H

#include <linux/platform_device.h>

/**
 * struct vgpu_settings - What root asks of a device, by the module's parameters or in configfs
 */
struct vgpu_settings {
	/** @sms: Up to %VGPU_MAX_SMS; 0 is one a CPU. */
	u32 sms;

	/** @memory_mb: The device's memory; 0 is half of the RAM. */
	u32 memory_mb;

	/** @user_memory_mb: How much of that one user may hold; 0 is all. */
	u32 user_memory_mb;

	/** @timeout_ms: The longest that a job may run; 0 is no limit, and taints the kernel. */
	u32 timeout_ms;
};

extern struct vgpu_settings vgpu_parameters;

struct platform_device *vgpu_plug(const struct vgpu_settings *settings);
void vgpu_unplug(struct platform_device *pdev);

int vgpu_configfs_register(void);
void vgpu_configfs_unregister(void);

#endif
