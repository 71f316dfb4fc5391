// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The module stands in for a bus: it plugs in the devices that its parameters describe. */

#include <linux/dma-mapping.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/rcupdate.h>

#include "compat/vgpu_compat.h"
#include "core/vgpu_device.h"
#include "vgpu_drv.h"

#define MAX_DEVICES 16

static unsigned int devices = 1;
module_param(devices, uint, 0444);
MODULE_PARM_DESC(devices, "Number of devices, up to " __stringify(MAX_DEVICES) " (default 1)");

static unsigned int sms;
module_param(sms, uint, 0444);
MODULE_PARM_DESC(sms,
		 "SMs of a device, up to " __stringify(VGPU_MAX_SMS) " (default 0: one a CPU)");

static unsigned int memory_mb;
module_param(memory_mb, uint, 0444);
MODULE_PARM_DESC(memory_mb, "Memory of a device in MiB (default 0: half of the RAM)");

static unsigned int user_memory_mb;
module_param(user_memory_mb, uint, 0444);
MODULE_PARM_DESC(user_memory_mb,
		 "MiB of a device's memory that one user may hold (default 0: all)");

static unsigned int timeout_ms = 10000;
module_param(timeout_ms, uint, 0444);
MODULE_PARM_DESC(timeout_ms, "Longest time that a job may run (default 10000; 0: no limit)");

static bool avx2 = true;
module_param(avx2, bool, 0444);
MODULE_PARM_DESC(avx2, "Use AVX2 if the processor has it; results are the same (default Y)");

static struct vgpu_platform platform;
static struct platform_device *plugged[MAX_DEVICES];

static int __init read_parameters(void)
{
	if (!devices || devices > MAX_DEVICES) {
		pr_err("vgpu: devices=%u is not between 1 and %u\n", devices, MAX_DEVICES);
		return -EINVAL;
	}
	if (sms > VGPU_MAX_SMS) {
		pr_err("vgpu: sms=%u is more than %u\n", sms, VGPU_MAX_SMS);
		return -EINVAL;
	}

	platform.nr_sms = sms ?: min_t(u32, num_online_cpus(), VGPU_MAX_SMS);
	platform.timeout_ms = timeout_ms;
	platform.simd = avx2 ? vgpu_best_simd() : vgpu_find_simd("portable");
	platform.memory_size = (u64)memory_mb * SZ_1M;
	if (!memory_mb)
		platform.memory_size = round_up(totalram_pages() * PAGE_SIZE / 2, SZ_1M);
	platform.user_memory = (u64)user_memory_mb * SZ_1M ?: platform.memory_size;
	return 0;
}

static int __init create_workqueues(void)
{
	platform.submit_wq = alloc_workqueue("vgpu-submit", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	platform.timeout_wq = alloc_workqueue("vgpu-timeout", WQ_UNBOUND | WQ_MEM_RECLAIM, 0);
	platform.cleanup_wq = alloc_workqueue("vgpu-cleanup", WQ_UNBOUND, 0);

	return platform.submit_wq && platform.timeout_wq && platform.cleanup_wq ? 0 : -ENOMEM;
}

static void destroy_workqueues(void)
{
	if (platform.cleanup_wq)
		destroy_workqueue(platform.cleanup_wq);
	if (platform.timeout_wq)
		destroy_workqueue(platform.timeout_wq);
	if (platform.submit_wq)
		destroy_workqueue(platform.submit_wq);
}

static int __init plug_devices(void)
{
	for (unsigned int i = 0; i < devices; i++) {
		const struct platform_device_info info = {
			.name = DRM_VGPU_NAME,
			.id = i,
			.data = &platform,
			.size_data = sizeof(platform),
			.dma_mask = DMA_BIT_MASK(64),
		};
		struct platform_device *pdev = platform_device_register_full(&info);

		if (IS_ERR(pdev))
			return PTR_ERR(pdev);
		plugged[i] = pdev;
	}
	return 0;
}

static void unplug_devices(void)
{
	for (unsigned int i = devices; i--;)
		platform_device_unregister(plugged[i]);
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
	return 0;

err_devices:
	unplug_devices();
err_workqueues:
	destroy_workqueues();
	return err;
}
module_init(vgpu_init);

static void __exit vgpu_exit(void)
{
	platform_driver_unregister(&vgpu_platform_driver);
	unplug_devices();
	destroy_workqueues();

	/* Whoever released the last fence may have been preempted on its way out of the module. */
	synchronize_rcu_tasks();
}
module_exit(vgpu_exit);

MODULE_DESCRIPTION("Virtual GPU for compute");
MODULE_LICENSE("Dual MIT/GPL");
VGPU_IMPORT_NS(DMA_BUF);
