/* SPDX-License-Identifier: MIT */
/* What NVML's calls share. */
#ifndef VGPU_NVML_DEVICES_H
#define VGPU_NVML_DEVICES_H

#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <nvml.h>
#include <stdbool.h>

#include "probe.h"

/* Exports a call under an older name too. */
#define VML_ALIAS(old, call) VGPU_API extern __typeof__(call) old __attribute__((alias(#call)))

struct nvmlDevice_st {
	unsigned int index;
	vgpuDeviceProp prop;
	nvmlPciInfo_t pci;
	char uuid[NVML_DEVICE_UUID_BUFFER_SIZE];
};

/* Whether NVML is initialised, the handle is one of its own, and the result has a place. */
nvmlReturn_t vml_check(nvmlDevice_t device, const void *result);

/* The first form, which <nvml.h> hides behind the newest. */
nvmlReturn_t nvmlDeviceGetComputeRunningProcesses(nvmlDevice_t device, unsigned int *count,
						  nvmlProcessInfo_v1_t *processes);

/* The device may be NULL. If this fails, it has said why. */
bool vml_probe(struct probe_reply *reply, nvmlDevice_t device);

#endif
