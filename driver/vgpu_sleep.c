// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: System sleep
 *
 * A job may run for seconds, so suspend does not wait for it. The engine pauses with its jobs where
 * they are, which is in ordinary memory, and goes on with them after resume. The watchdog counts
 * only time on an SM, and so none of the gap.
 *
 * The pause starts as soon as sleep is announced, which leaves the processors to the freezer and the
 * other drivers. But one of those may be waiting for the fence of a job. So if the way into sleep
 * takes long, the engine runs again until the late phase, when all devices have ended their work.
 */

#include <linux/suspend.h>

#include "core/vgpu_device.h"
#include "vgpu_drv.h"

/* Half of what the freezer gives a task. */
#define PATIENCE (10 * HZ)

static void run_again(struct work_struct *work)
{
	vgpu_engine_resume(container_of(work, struct vgpu_device, impatience.work)->engine);
}

static int on_sleep_event(struct notifier_block *notifier, unsigned long event, void *unused)
{
	struct vgpu_device *vdev = container_of(notifier, struct vgpu_device, sleep_notifier);

	switch (event) {
	case PM_SUSPEND_PREPARE:
	case PM_HIBERNATION_PREPARE:
		vgpu_engine_pause(vdev->engine);
		queue_delayed_work(vdev->platform.timeout_wq, &vdev->impatience, PATIENCE);
		return NOTIFY_OK;
	case PM_POST_SUSPEND:
	case PM_POST_HIBERNATION:
		cancel_delayed_work_sync(&vdev->impatience);
		vgpu_engine_resume(vdev->engine);
		return NOTIFY_OK;
	default:
		return NOTIFY_DONE;
	}
}

static int suspend_late(struct device *dev)
{
	struct vgpu_device *vdev = dev_get_drvdata(dev);

	cancel_delayed_work_sync(&vdev->impatience);
	vgpu_engine_pause(vdev->engine);
	return 0;
}

static int resume_early(struct device *dev)
{
	struct vgpu_device *vdev = dev_get_drvdata(dev);

	vgpu_engine_resume(vdev->engine);
	return 0;
}

const struct dev_pm_ops vgpu_sleep_ops = { LATE_SYSTEM_SLEEP_PM_OPS(suspend_late, resume_early) };

static void stop_listening(void *data)
{
	struct vgpu_device *vdev = data;

	unregister_pm_notifier(&vdev->sleep_notifier);
	cancel_delayed_work_sync(&vdev->impatience);
}

/**
 * vgpu_sleep_init() - Have a device pause for system sleep, until it is unbound
 * @vdev: One that is being probed, and has its engine.
 *
 * Return: 0 or a negative errno.
 */
int vgpu_sleep_init(struct vgpu_device *vdev)
{
	INIT_DELAYED_WORK(&vdev->impatience, run_again);
	vdev->sleep_notifier.notifier_call = on_sleep_event;
	return register_pm_notifier(&vdev->sleep_notifier) ?:
		       devm_add_action_or_reset(vdev->drm.dev, stop_listening, vdev);
}
