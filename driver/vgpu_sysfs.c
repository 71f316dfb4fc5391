// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a device is, for those who have not opened it. The names are those of the parameters. */

#include <linux/sysfs.h>

#include "core/vgpu_device.h"
#include "vgpu_drv.h"

#define VGPU_ATTR(name, value)                                                                    \
	static ssize_t name##_show(struct device *dev, struct device_attribute *attr, char *text) \
	{                                                                                         \
		struct vgpu_device *vdev = dev_get_drvdata(dev);                                  \
                                                                                                  \
		return sysfs_emit(text, "%llu\n", (u64)(value));                                  \
	}                                                                                         \
	static DEVICE_ATTR_RO(name)

VGPU_ATTR(sms, vdev->platform.nr_sms);
VGPU_ATTR(memory_mb, vdev->ledger.memory_size / SZ_1M);
VGPU_ATTR(user_memory_mb, vdev->ledger.user_limit[VGPU_RESOURCE_MEMORY] / SZ_1M);
VGPU_ATTR(timeout_ms, vdev->platform.timeout_ms);
VGPU_ATTR(memory_used, vgpu_ledger_memory_used(&vdev->ledger));

static struct attribute *attributes[] = {
	&dev_attr_sms.attr,	   &dev_attr_memory_mb.attr,   &dev_attr_user_memory_mb.attr,
	&dev_attr_timeout_ms.attr, &dev_attr_memory_used.attr, NULL,
};

static const struct attribute_group group = {
	.attrs = attributes,
};

const struct attribute_group *vgpu_sysfs_groups[] = { &group, NULL };
