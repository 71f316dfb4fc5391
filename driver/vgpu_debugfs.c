// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Views of the rings and address spaces, and failure on demand. None of it is a stable ABI. */

#include <linux/debugfs.h>
#include <linux/seq_file.h>

#include <drm/drm_debugfs.h>

#include "gem/vgpu_vm.h"
#include "sched/vgpu_queue.h"
#include "vgpu_drv.h"

static const char *const priority_names[] = {
	[DRM_VGPU_PRIORITY_LOW] = "low",
	[DRM_VGPU_PRIORITY_NORMAL] = "normal",
	[DRM_VGPU_PRIORITY_HIGH] = "high",
};

static const char *const packet_names[] = {
	[0] = "none",
	[VGPU_PACKET_LAUNCH] = "launch",
	[VGPU_PACKET_COPY] = "copy",
	[VGPU_PACKET_FILL] = "fill",
	[VGPU_PACKET_TIMESTAMP] = "timestamp",
	[VGPU_PACKET_FENCE] = "fence",
};

static void show_ring(struct seq_file *m, struct vgpu_queue *queue, unsigned long handle)
{
	struct vgpu_ring_entry entry;
	struct vgpu_ring_state ring;

	vgpu_queue_state(queue->hw, &ring);
	seq_printf(m, "  queue %lu: fence context %llu, %s priority, %s%s\n", handle,
		   queue->fence_context, priority_names[queue->priority],
		   ring.stopped ? "stopped" : "open", READ_ONCE(queue->guilty) ? ", guilty" : "");
	seq_printf(m, "    submitted %llu, head %llu, tail %llu, busy %llu ns, slots %zu bytes\n",
		   queue->submitted, ring.head, ring.tail, ring.busy_ns, ring.slot_bytes);

	for (u64 position = ring.head; position < ring.tail; position++) {
		if (!vgpu_queue_entry(queue->hw, position, &entry))
			continue;
		seq_printf(m, "    job %llu: at packet %u of %u (%s), ran %llu ns\n", position + 1,
			   entry.packet, entry.nr_packets,
			   entry.type < ARRAY_SIZE(packet_names) ? packet_names[entry.type] : "?",
			   entry.run_ns);
	}
}

static void show_rings(struct seq_file *m, struct vgpu_client *client)
{
	struct vgpu_queue *queue;
	unsigned long handle;

	/* A queue that has a handle cannot get through closing while this is held. */
	guard(mutex)(&client->submit_lock);
	xa_for_each(&client->queues.array, handle, queue)
		show_ring(m, queue, handle);
}

static void show_address_space(struct seq_file *m, struct vgpu_client *client)
{
	vgpu_vm_show(client->vm, m);
}

static int show_clients(struct seq_file *m, void (*show)(struct seq_file *, struct vgpu_client *))
{
	struct drm_debugfs_entry *entry = m->private;
	struct vgpu_device *vdev = to_vgpu_device(entry->dev);
	struct vgpu_client *client;

	guard(mutex)(&vdev->lock);
	list_for_each_entry(client, &vdev->clients, link) {
		seq_printf(m, "client %llu: %s[%d], uid %u, %s\n", client->id, client->comm,
			   client->pid, __kuid_val(client->user->uid),
			   vgpu_context_fault(client->hw, NULL) ? "dead" : "alive");
		show(m, client);
	}
	return 0;
}

static int rings_show(struct seq_file *m, void *unused)
{
	return show_clients(m, show_rings);
}

static int address_spaces_show(struct seq_file *m, void *unused)
{
	return show_clients(m, show_address_space);
}

static int inject(struct vgpu_device *vdev, const char *word)
{
	if (sysfs_streq(word, "hang")) {
		vgpu_engine_inject(vdev->engine, VGPU_INJECT_HANG);
	} else if (sysfs_streq(word, "fault")) {
		vgpu_engine_inject(vdev->engine, VGPU_INJECT_FAULT);
	} else if (sysfs_streq(word, "alloc")) {
		atomic_set(&vdev->fail_allocation, 1);
	} else if (sysfs_streq(word, "lose")) {
		vgpu_device_wedge(vdev);
	} else if (sysfs_streq(word, "none")) {
		vgpu_engine_inject(vdev->engine, VGPU_INJECT_NONE);
		atomic_set(&vdev->fail_allocation, 0);
	} else {
		return -EINVAL;
	}
	return 0;
}

static ssize_t inject_write(struct file *file, const char __user *text, size_t size, loff_t *offset)
{
	char word[8] = "";

	if (size >= sizeof(word))
		return -EINVAL;
	if (copy_from_user(word, text, size))
		return -EFAULT;
	return inject(file->private_data, word) ?: size;
}

static const struct file_operations inject_fops = {
	.owner = THIS_MODULE,
	.open = simple_open,
	.write = inject_write,
};

static const struct drm_debugfs_info views[] = {
	{ "rings", rings_show },
	{ "address_spaces", address_spaces_show },
};

static void add_limits(struct vgpu_ledger *ledger, struct dentry *parent)
{
	const struct {
		const char *name;
		u64 *value;
	} limits[] = {
		{ "user_contexts", &ledger->user_limit[VGPU_RESOURCE_CONTEXTS] },
		{ "user_queues", &ledger->user_limit[VGPU_RESOURCE_QUEUES] },
		{ "user_buffers", &ledger->user_limit[VGPU_RESOURCE_BUFFERS] },
		{ "user_jobs", &ledger->user_limit[VGPU_RESOURCE_JOBS] },
		{ "user_job_size", &ledger->user_limit[VGPU_RESOURCE_JOB_SIZE] },
		{ "user_program_size", &ledger->user_limit[VGPU_RESOURCE_PROGRAM_SIZE] },
		{ "user_memory", &ledger->user_limit[VGPU_RESOURCE_MEMORY] },
		{ "context_queues", &ledger->context_queues },
		{ "context_programs", &ledger->context_programs },
		{ "context_bindings", &ledger->context_bindings },
	};
	struct dentry *folder = debugfs_create_dir("limits", parent);

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++)
		debugfs_create_u64(limits[i].name, 0600, folder, limits[i].value);
}

/**
 * vgpu_debugfs_init() - Add the views, the limits and "inject"; &drm_driver.debugfs_init
 * @minor: A node of the device that is being registered. DRM removes the files with it.
 */
void vgpu_debugfs_init(struct drm_minor *minor)
{
	struct drm_device *drm = minor->dev;

	drm_debugfs_add_files(drm, views, ARRAY_SIZE(views));
	debugfs_create_file("inject", 0200, drm->debugfs_root, to_vgpu_device(drm), &inject_fops);
	add_limits(&to_vgpu_device(drm)->ledger, drm->debugfs_root);
}
