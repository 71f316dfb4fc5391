// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Devices from configfs
 *
 * A folder in /sys/kernel/config/vgpu describes a device, and starts out with the module's
 * parameters. Writing 1 to its file "enabled" plugs the device in. Writing 0, or removing the
 * folder, unplugs it, whatever its clients are doing. A folder holds the module.
 */

#include <linux/configfs.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "hw/hw.h"
#include "vgpu_drm.h"
#include "vgpu_module.h"

/**
 * struct vgpu_folder - A folder in configfs, and the device that it has plugged in
 */
struct vgpu_folder {
	/** @item: The base class. */
	struct config_item item;

	/** @lock: Guards the fields below. Held while the device is probed or removed. */
	struct mutex lock;

	/** @settings: They do not change while there is a device. */
	struct vgpu_settings settings;

	/** @pdev: The device, or NULL. */
	struct platform_device *pdev;
};

static struct vgpu_folder *to_folder(struct config_item *item)
{
	return container_of(item, struct vgpu_folder, item);
}

static ssize_t show_setting(struct vgpu_folder *folder, const u32 *setting, char *text)
{
	guard(mutex)(&folder->lock);
	return sprintf(text, "%u\n", *setting);
}

static int store_setting(struct vgpu_folder *folder, u32 *setting, u32 most, const char *text)
{
	u32 value;
	int err = kstrtou32(text, 10, &value);

	if (err)
		return err;
	if (value > most)
		return -ERANGE;

	guard(mutex)(&folder->lock);
	if (folder->pdev)
		return -EBUSY;

	*setting = value;
	return 0;
}

#define SETTING(name, most)                                                                  \
	static ssize_t folder_##name##_show(struct config_item *item, char *text)            \
	{                                                                                    \
		return show_setting(to_folder(item), &to_folder(item)->settings.name, text); \
	}                                                                                    \
	static ssize_t folder_##name##_store(struct config_item *item, const char *text,     \
					     size_t size)                                    \
	{                                                                                    \
		struct vgpu_folder *folder = to_folder(item);                                \
                                                                                             \
		return store_setting(folder, &folder->settings.name, most, text) ?: size;    \
	}                                                                                    \
	CONFIGFS_ATTR(folder_, name)

SETTING(sms, VGPU_MAX_SMS);
SETTING(memory_mb, U32_MAX);
SETTING(user_memory_mb, U32_MAX);
SETTING(timeout_ms, U32_MAX);

static int enable(struct vgpu_folder *folder)
{
	struct platform_device *pdev = vgpu_plug(&folder->settings);
	bool bound;

	if (IS_ERR(pdev))
		return PTR_ERR(pdev);

	/* The bus keeps a device whose probe has failed, and only logs the reason. */
	device_lock(&pdev->dev);
	bound = pdev->dev.driver;
	device_unlock(&pdev->dev);
	if (!bound) {
		vgpu_unplug(pdev);
		return -ENODEV;
	}
	folder->pdev = pdev;
	return 0;
}

static void disable(struct vgpu_folder *folder)
{
	if (folder->pdev)
		vgpu_unplug(folder->pdev);
	folder->pdev = NULL;
}

static ssize_t folder_enabled_show(struct config_item *item, char *text)
{
	struct vgpu_folder *folder = to_folder(item);

	guard(mutex)(&folder->lock);
	return sprintf(text, "%d\n", !!folder->pdev);
}

static ssize_t folder_enabled_store(struct config_item *item, const char *text, size_t size)
{
	struct vgpu_folder *folder = to_folder(item);
	bool enabled;
	int err = kstrtobool(text, &enabled);

	if (err)
		return err;

	guard(mutex)(&folder->lock);
	if (!enabled)
		disable(folder);
	else if (!folder->pdev)
		err = enable(folder);
	return err ?: size;
}
CONFIGFS_ATTR(folder_, enabled);

static ssize_t folder_device_show(struct config_item *item, char *text)
{
	struct vgpu_folder *folder = to_folder(item);

	guard(mutex)(&folder->lock);
	return sprintf(text, "%s\n", folder->pdev ? dev_name(&folder->pdev->dev) : "");
}
CONFIGFS_ATTR_RO(folder_, device);

static struct configfs_attribute *folder_attributes[] = {
	&folder_attr_sms,
	&folder_attr_memory_mb,
	&folder_attr_user_memory_mb,
	&folder_attr_timeout_ms,
	&folder_attr_enabled,
	&folder_attr_device,
	NULL,
};

static void folder_release(struct config_item *item)
{
	struct vgpu_folder *folder = to_folder(item);

	disable(folder);
	mutex_destroy(&folder->lock);
	kfree(folder);
}

static struct configfs_item_operations folder_ops = {
	.release = folder_release,
};

static const struct config_item_type folder_type = {
	.ct_owner = THIS_MODULE,
	.ct_item_ops = &folder_ops,
	.ct_attrs = folder_attributes,
};

static struct config_item *make_folder(struct config_group *root, const char *name)
{
	struct vgpu_folder *folder = kzalloc(sizeof(*folder), GFP_KERNEL);

	if (!folder)
		return ERR_PTR(-ENOMEM);

	mutex_init(&folder->lock);
	folder->settings = vgpu_parameters;
	config_item_init_type_name(&folder->item, name, &folder_type);
	return &folder->item;
}

static struct configfs_group_operations root_ops = {
	.make_item = make_folder,
};

static const struct config_item_type root_type = {
	.ct_owner = THIS_MODULE,
	.ct_group_ops = &root_ops,
};

static struct configfs_subsystem subsystem = {
	.su_group.cg_item = { .ci_namebuf = DRM_VGPU_NAME, .ci_type = &root_type },
	.su_mutex = __MUTEX_INITIALIZER(subsystem.su_mutex),
};

/**
 * vgpu_configfs_register() - Add the module's folder to configfs, if the kernel has that
 *
 * Return: 0 or a negative errno.
 */
int vgpu_configfs_register(void)
{
	if (!IS_REACHABLE(CONFIG_CONFIGFS_FS))
		return 0;

	config_group_init(&subsystem.su_group);
	return configfs_register_subsystem(&subsystem);
}

/**
 * vgpu_configfs_unregister() - Remove the module's folder, which is empty when it unloads
 */
void vgpu_configfs_unregister(void)
{
	if (IS_REACHABLE(CONFIG_CONFIGFS_FS))
		configfs_unregister_subsystem(&subsystem);
}
