// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Unplugging
 *
 * Unbinding the driver stops the engine's threads and ends every job, but frees nothing that a file
 * can reach. The engine's objects stay valid and refuse work until the last file, buffer and queue
 * have let go of the drm_device, so ioctls need no drm_dev_enter().
 */

#include <drm/drm_drv.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "core/vgpu_client.h"
#include "core/vgpu_device.h"
#include "gem/vgpu_bo.h"
#include "gem/vgpu_vm.h"
#include "sched/vgpu_job.h"
#include "sched/vgpu_programs.h"
#include "sched/vgpu_queue.h"
#include "vgpu_drv.h"

/* Long enough for a client to answer a fence with its next job. */
#define IDLE_SPIN_US 30

#define IOCTLS(X)                           \
	X(DEV_QUERY, dev_query)             \
	X(CONTEXT_SET, context_set)         \
	X(BO_CREATE, bo_create)             \
	X(BO_USERPTR, bo_userptr)           \
	X(BO_MMAP_OFFSET, bo_mmap_offset)   \
	X(VM_BIND, vm_bind)                 \
	X(VM_UNBIND, vm_unbind)             \
	X(PROGRAM_LOAD, program_load)       \
	X(PROGRAM_DESTROY, program_destroy) \
	X(QUEUE_CREATE, queue_create)       \
	X(QUEUE_DESTROY, queue_destroy)     \
	X(QUEUE_STATE, queue_state)         \
	X(SUBMIT, submit)                   \
	X(PROFILE_SET, profile_set)

/* DRM lets the primary node make any call that a render node may, but its files have no client. */
#define RENDER_ONLY(NAME, name)                                                                   \
	static int render_##name(struct drm_device *drm, void *data, struct drm_file *file)       \
	{                                                                                         \
		return drm_is_render_client(file) ? vgpu_ioctl_##name(drm, data, file) : -EACCES; \
	}
IOCTLS(RENDER_ONLY)

#define DESCRIBE(NAME, name) DRM_IOCTL_DEF_DRV(VGPU_##NAME, render_##name, DRM_RENDER_ALLOW),
static const struct drm_ioctl_desc ioctls[] = { IOCTLS(DESCRIBE) };

static const struct file_operations fops = {
	.owner = THIS_MODULE,
	DRM_GEM_FOPS,
	.show_fdinfo = drm_show_fdinfo,
};

static const struct drm_driver driver = {
	.driver_features = DRIVER_GEM | DRIVER_RENDER | DRIVER_SYNCOBJ | DRIVER_SYNCOBJ_TIMELINE,
	.open = vgpu_file_open,
	.postclose = vgpu_file_close,
	.show_fdinfo = vgpu_file_show_fdinfo,
	.debugfs_init = vgpu_debugfs_init,
	.gem_create_object = vgpu_bo_alloc,
	.gem_prime_import = vgpu_prime_import,
	.ioctls = ioctls,
	.num_ioctls = ARRAY_SIZE(ioctls),
	.fops = &fops,
	.name = DRM_VGPU_NAME,
	.desc = "Virtual GPU for compute",
	.major = 1,
	.minor = 2,
};

static const struct vgpu_engine_ops engine_ops = {
	.job_started = vgpu_job_started,
	.job_done = vgpu_job_done,
	.context_halted = vgpu_queue_halted,
	.find_program = vgpu_programs_find,
	.charge = vgpu_client_charge_slots,
	.uncharge = vgpu_client_uncharge_slots,
};

static void release_engine(struct drm_device *drm, void *engine)
{
	vgpu_engine_destroy(engine);
}

static int start_engine(struct vgpu_device *vdev)
{
	const struct vgpu_engine_config config = {
		.ops = &engine_ops,
		.name = vdev->drm.unique,
		.nr_sms = vdev->platform.nr_sms,
		.timeout_ms = vdev->platform.timeout_ms,
		.spin_us = num_online_cpus() > 1 ? IDLE_SPIN_US : 0,
	};
	int err = vgpu_engine_create(&config, &vdev->engine);

	return err ?: drmm_add_action_or_reset(&vdev->drm, release_engine, vdev->engine);
}

static int vgpu_probe(struct platform_device *pdev)
{
	const struct vgpu_platform *platform = dev_get_platdata(&pdev->dev);
	struct vgpu_device *vdev;
	int err;

	/* Root can offer any platform device to any driver. */
	if (strcmp(pdev->name, DRM_VGPU_NAME) != 0)
		return -ENODEV;

	vdev = devm_drm_dev_alloc(&pdev->dev, &driver, struct vgpu_device, drm);
	if (IS_ERR(vdev))
		return PTR_ERR(vdev);

	platform_set_drvdata(pdev, vdev);
	vdev->platform = *platform;
	vdev->index = pdev->id;
	INIT_LIST_HEAD(&vdev->clients);
	vgpu_ledger_init(&vdev->ledger, platform->memory_size, platform->user_memory);

	err = drmm_mutex_init(&vdev->drm, &vdev->lock);
	if (err)
		return err;

	err = vgpu_coredump_init(vdev);
	if (err)
		return err;

	err = start_engine(vdev);
	if (err)
		return err;

	err = vgpu_sleep_init(vdev);
	if (err)
		return err;

	if (!platform->timeout_ms) {
		drm_notice(&vdev->drm,
			   "with no timeout a fence may never signal - tainting kernel\n");
		add_taint(TAINT_USER, LOCKDEP_STILL_OK);
	}

	err = drm_dev_register(&vdev->drm, 0);
	if (err)
		return err;

	drm_info(&vdev->drm, "%u SMs (%s), %llu MiB, timeout %u ms\n", platform->nr_sms,
		 platform->simd->name, platform->memory_size / SZ_1M, platform->timeout_ms);
	return 0;
}

static void vgpu_remove(struct platform_device *pdev)
{
	struct vgpu_device *vdev = platform_get_drvdata(pdev);

	drm_dev_unplug(&vdev->drm);
	vgpu_device_lose(vdev);
	vgpu_coredump_unplug(vdev);
}

struct platform_driver vgpu_platform_driver = {
	.probe = vgpu_probe,
	.remove = vgpu_remove,
	.driver = {
		.name = DRM_VGPU_NAME,
		.dev_groups = vgpu_sysfs_groups,
		.pm = pm_sleep_ptr(&vgpu_sleep_ops),
		.probe_type = PROBE_FORCE_SYNCHRONOUS,
	},
};
