/* SPDX-License-Identifier: MIT */
/* What the parts of nvidia-smi share. */
#ifndef VGPU_SMI_H
#define VGPU_SMI_H

#include <nvml.h>
#include <stdbool.h>

/* All that is known about a device. Memory is in MiB. */
struct gpu {
	nvmlDevice_t handle;
	char timestamp[32], count[16], index[16], capability[16];
	char total[24], used[24], available[24];
	char version[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE];
	char name[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
	char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
	nvmlPciInfo_t pci;
};

struct format {
	bool no_header, no_units;
};

/* Dies unless the call has succeeded. */
void must(nvmlReturn_t status);

void print_table(const struct gpu *gpus, unsigned int count);
/* The names are separated by commas. */
void print_fields(const char *names, struct format format, const struct gpu *gpus,
		  unsigned int count);
void list_fields(void);

#endif
