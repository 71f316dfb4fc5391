/* SPDX-License-Identifier: MIT */
/* What the devices are. */
#ifndef VGPU_RUNTIME_DEVICE_H
#define VGPU_RUNTIME_DEVICE_H

#include "../core/runtime.h"

#define MAX_CONSTANT_SIZE (64 * KIB)
#define MAX_THREAD_REGISTERS 255

struct device *device_lookup(int index);
int device_attribute(const struct device *device, int attribute);

/* The most registers that a thread can have if an SM is to hold so many warps. */
uint32_t registers_for(const struct vgpu_profile *profile, size_t warps);
/* @shared is the static and dynamic shared memory of a block. */
struct vgpu_occupancy occupancy_on(const struct vgpu_profile *profile, size_t threads,
				   size_t shared, uint32_t registers);
/* An SM's shared memory while it runs a kernel that prefers @percent of the most, or -1. */
uint32_t shared_carveout(const struct vgpu_profile *profile, int percent, size_t shared);

#endif
