// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a client can ask about the device. */

#include "core/vgpu_client.h"
#include "core/vgpu_device.h"
#include "core/vgpu_uaccess.h"
#include "gem/vgpu_vm.h"
#include "vgpu_drv.h"

static int answer(struct drm_vgpu_dev_query *args, const void *data, size_t size)
{
	u32 room = args->size;

	args->size = size;
	return args->pointer ? vgpu_copy_struct_out(args->pointer, room, data, size) : 0;
}

static int query_info(struct vgpu_device *vdev, struct drm_vgpu_dev_query *args)
{
	const struct drm_vgpu_info info = {
		.index = vdev->index,
		.flags = vdev->platform.simd != vgpu_find_simd("portable") ? DRM_VGPU_INFO_AVX2 : 0,
		.isa_version = VGPU_ISA_VERSION,
		.nr_sms = vdev->platform.nr_sms,
		.page_size = PAGE_SIZE,
		.timeout_ms = vdev->platform.timeout_ms,
		.va_start = VGPU_VA_START,
		.va_end = VGPU_VA_END,
	};

	return answer(args, &info, sizeof(info));
}

static int query_limits(struct vgpu_device *vdev, struct drm_vgpu_dev_query *args)
{
	const u64 *user = vdev->ledger.user_limit;
	const struct drm_vgpu_limits limits = {
		.user_contexts = user[VGPU_RESOURCE_CONTEXTS],
		.user_queues = user[VGPU_RESOURCE_QUEUES],
		.user_buffers = user[VGPU_RESOURCE_BUFFERS],
		.user_jobs = user[VGPU_RESOURCE_JOBS],
		.context_queues = vdev->ledger.context_queues,
		.context_programs = vdev->ledger.context_programs,
		.context_bindings = vdev->ledger.context_bindings,
		.queue_jobs = VGPU_QUEUE_JOBS,
		.submit_size = VGPU_MAX_JOB_SIZE,
		.submit_syncs = VGPU_SUBMIT_SYNCS,
		.submit_buffers = VGPU_SUBMIT_BUFFERS,
		.user_program_size = user[VGPU_RESOURCE_PROGRAM_SIZE],
		.user_job_size = user[VGPU_RESOURCE_JOB_SIZE],
		.user_memory = user[VGPU_RESOURCE_MEMORY],
	};

	return answer(args, &limits, sizeof(limits));
}

static int query_memory(struct vgpu_device *vdev, struct drm_vgpu_dev_query *args)
{
	const struct drm_vgpu_memory memory = {
		.total = vdev->ledger.memory_size,
		.used = vgpu_ledger_memory_used(&vdev->ledger),
	};

	return answer(args, &memory, sizeof(memory));
}

static int query_profile(struct vgpu_client *client, struct drm_vgpu_dev_query *args)
{
	struct vgpu_profile profile;

	vgpu_context_profile(client->hw, &profile);
	return answer(args, &profile, sizeof(profile));
}

/**
 * vgpu_ioctl_dev_query() - Describe the device, its limits or its memory
 * @drm: The device.
 * @data: A &struct drm_vgpu_dev_query.
 * @file: The calling client.
 *
 * Return: 0, -EINVAL for an unknown query or too large a size, -EFAULT or -ENODEV.
 */
int vgpu_ioctl_dev_query(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_device *vdev = to_vgpu_device(drm);
	struct drm_vgpu_dev_query *args = data;

	if (vgpu_device_lost(vdev))
		return -ENODEV;

	switch (args->type) {
	case DRM_VGPU_QUERY_INFO:
		return query_info(vdev, args);
	case DRM_VGPU_QUERY_LIMITS:
		return query_limits(vdev, args);
	case DRM_VGPU_QUERY_MEMORY:
		return query_memory(vdev, args);
	case DRM_VGPU_QUERY_PROFILE:
		return query_profile(file->driver_priv, args);
	default:
		return -EINVAL;
	}
}
