// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The module stands in for a bus: it plugs in the devices that root describes. */

#include <linux/dma-mapping.h>
#include <linux/idr.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/rcupdate.h>

#include "compat/vgpu_compat.h"
#include "core/vgpu_device.h"
#include "vgpu_drv.h"
#include "vgpu_module.h"

#define MAX_DEVICES 16

struct vgpu_settings vgpu_parameters = { .timeout_ms = 10000 };

static unsigned int devices = 1;
module_param(devices, uint, 0444);
MODULE_PARM_DESC(devices, "Number of devices, up to " __stringify(MAX_DEVICES) " (default 1)");

module_param_named(sms, vgpu_parameters.sms, uint, 0444);
MODULE_PARM_DESC(sms,
		 "SMs of a device, up to " __stringify(VGPU_MAX_SMS) " (default 0: one a CPU)");

module_param_named(memory_mb, vgpu_parameters.memory_mb, uint, 0444);
MODULE_PARM_DESC(memory_mb, "Memory of a device in MiB (default 0: half of the RAM)");

module_param_named(user_memory_mb, vgpu_parameters.user_memory_mb, uint, 0444);
MODULE_PARM_DESC(user_memory_mb,
		 "MiB of a device's memory that one user may hold (default 0: all)");

module_param_named(timeout_ms, vgpu_parameters.timeout_ms, uint, 0444);
MODULE_PARM_DESC(timeout_ms,
		 "Longest time that a job may run (default 10000; 0: no limit, which taints)");

static bool avx2 = true;
module_param(avx2, bool, 0444);
MODULE_PARM_DESC(avx2, "Use AVX2 if the processor has it; results are the same (default Y)");

/* What the platform data of all devices share. */
static struct vgpu_platform common;
static struct platform_device *plugged[MAX_DEVICES];
static DEFINE_IDA(indices);

static struct vgpu_platform describe(const struct vgpu_settings *settings)
{
	struct vgpu_platform platform = common;

	platform.nr_sms = settings->sms ?: min_t(u32, num_online_cpus(), VGPU_MAX_SMS);
	platform.timeout_ms = settings->timeout_ms;
	platform.memory_size = (u64)settings->memory_mb * SZ_1M;
	if (!platform.memory_size)
		platform.memory_size = round_up(totalram_pages() * PAGE_SIZE / 2, SZ_1M);
	platform.user_memory = (u64)settings->user_memory_mb * SZ_1M;
	if (!platform.user_memory)
		platform.user_memory = platform.memory_size;
	return platform;
}

/**
 * vgpu_plug() - Put a device on the platform bus, under the lowest number that is free
 * @settings: Checked settings, which are copied.
 *
 * Context: Process context. Probes the device, if the driver is registered.
 * Return: The device, or ERR_PTR(): -ENOSPC if there are too many, or -ENOMEM.
 */
struct platform_device *vgpu_plug(const struct vgpu_settings *settings)
{
	const struct vgpu_platform platform = describe(settings);
	const struct platform_device_info info = {
		.name = DRM_VGPU_NAME,
		.id = ida_alloc_max(&indices, MAX_DEVICES - 1, GFP_KERNEL),
		.data = &platform,
		.size_data = sizeof(platform),
		.dma_mask = DMA_BIT_MASK(64),
	};
	struct platform_device *pdev;

	if (info.id < 0)
		return ERR_PTR(info.id);

	pdev = platform_device_register_full(&info);
	if (IS_ERR(pdev))
		ida_free(&indices, info.id);
	return pdev;
}

/**
 * vgpu_unplug() - Take a device off the bus, which ends all its jobs
 * @pdev: From vgpu_plug().
 *
 * Context: Process context. Waits for the engine's threads, but not for the device's files.
 */
void vgpu_unplug(struct platform_device *pdev)
{
	int index = pdev->id;

	platform_device_unregister(pdev);
	ida_free(&indices, index);
}

static int __init read_parameters(void)
{
	if (!devices || devices > MAX_DEVICES) {
		pr_err("vgpu: devices=%u is not between 1 and %u\n", devices, MAX_DEVICES);
		return -EINVAL;
	}
	if (vgpu_parameters.sms > VGPU_MAX_SMS) {
		pr_err("vgpu: sms=%u is more than %u\n", vgpu_parameters.sms, VGPU_MAX_SMS);
		return -EINVAL;
	}

	common.simd = avx2 ? vgpu_best_simd() : vgpu_find_simd("portable");
	return 0;
}

static int __init create_workqueues(void)
{
	common.submit_wq = alloc_workqueue("vgpu-submit", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	common.timeout_wq = alloc_workqueue("vgpu-timeout", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	common.cleanup_wq = alloc_workqueue("vgpu-cleanup", WQ_UNBOUND, 0);

	return common.submit_wq && common.timeout_wq && common.cleanup_wq ? 0 : -ENOMEM;
}

static void destroy_workqueues(void)
{
	if (common.cleanup_wq)
		destroy_workqueue(common.cleanup_wq);
	if (common.timeout_wq)
		destroy_workqueue(common.timeout_wq);
	if (common.submit_wq)
		destroy_workqueue(common.submit_wq);
}

static int __init plug_devices(void)
{
	for (unsigned int i = 0; i < devices; i++) {
		struct platform_device *pdev = vgpu_plug(&vgpu_parameters);

		if (IS_ERR(pdev))
			return PTR_ERR(pdev);
		plugged[i] = pdev;
	}
	return 0;
}

static void unplug_devices(void)
{
	for (unsigned int i = devices; i--;) {
		if (plugged[i])
			vgpu_unplug(plugged[i]);
	}
}

static int __init vgpu_init(void)
{
	int err = read_parameters();

	if (err)
		return err;

	err = create_workqueues();
	if (err)
		goto err_workqueues;

	err = plug_devices();
	if (err)
		goto err_devices;

	err = platform_driver_register(&vgpu_platform_driver);
	if (err)
		goto err_devices;

	err = vgpu_configfs_register();
	if (err)
		goto err_driver;
	return 0;

err_driver:
	platform_driver_unregister(&vgpu_platform_driver);
err_devices:
	unplug_devices();
err_workqueues:
	destroy_workqueues();
	return err;
}
module_init(vgpu_init);

static void __exit vgpu_exit(void)
{
	vgpu_configfs_unregister();
	platform_driver_unregister(&vgpu_platform_driver);
	unplug_devices();
	destroy_workqueues();

	/*
	 * Whoever released the last fence may have been preempted on its way out of the module, and
	 * readers under RCU may still be in the operations of one that has signalled.
	 */
	synchronize_rcu_tasks();
}
module_exit(vgpu_exit);

MODULE_DESCRIPTION("Virtual GPU for compute");
MODULE_LICENSE("Dual MIT/GPL");
VGPU_IMPORT_NS(DMA_BUF);
