/* SPDX-License-Identifier: MIT */
/* What the devices are. */
#ifndef VGPU_RUNTIME_DEVICE_H
#define VGPU_RUNTIME_DEVICE_H

#include "../core/runtime.h"

#define MAX_CONSTANT_SIZE (64 * KIB)

struct device *device_lookup(int index);
int device_attribute(const struct device *device, int attribute);

#endif
