// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the parts of the driver ask of their device. */

#include "compat/vgpu_compat.h"
#include "vgpu_device.h"

/**
 * vgpu_device_lose() - Kill every context and stop the SMs
 * @vdev: The device, which may be lost already.
 *
 * Every job ends with -ENODEV. Only binding the driver again brings the device back.
 *
 * Context: Process context. Takes &vgpu_device.lock and waits for the engine's threads.
 * Return: False if it was lost already.
 */
bool vgpu_device_lose(struct vgpu_device *vdev)
{
	guard(mutex)(&vdev->lock);
	if (vdev->lost)
		return false;

	WRITE_ONCE(vdev->lost, true);
	vgpu_engine_lose(vdev->engine);
	vgpu_ledger_wake_all(&vdev->ledger);
	return true;
}

/**
 * vgpu_device_wedge() - Lose a device that stays plugged in, and tell userspace how to recover it
 * @vdev: The device, which may be lost already.
 *
 * Context: As for vgpu_device_lose(). Allocates, once the jobs have ended.
 */
void vgpu_device_wedge(struct vgpu_device *vdev)
{
	if (vgpu_device_lose(vdev))
		vgpu_ask_for_rebind(&vdev->drm);
}

/**
 * vgpu_device_charge_memory() - Take device memory for a buffer or for block slots
 * @vdev: The device.
 * @user: Who pays, and later returns the bytes as %VGPU_RESOURCE_MEMORY.
 * @size: The number of bytes.
 *
 * Context: Process context. Takes &vgpu_ledger.lock and does not sleep.
 * Return: 0, -ENOSPC past the user's or the device's limit, or -ENOMEM if that was injected.
 */
int vgpu_device_charge_memory(struct vgpu_device *vdev, struct vgpu_user *user, u64 size)
{
	if (atomic_xchg(&vdev->fail_allocation, 0))
		return -ENOMEM;
	return vgpu_user_charge(user, VGPU_RESOURCE_MEMORY, size);
}
