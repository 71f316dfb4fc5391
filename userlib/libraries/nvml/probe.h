/* SPDX-License-Identifier: MIT */
/*
 * To start libvgpu would fix a process's profile and spoil its forks, and once CUDA has started it,
 * it shows only CUDA_VISIBLE_DEVICES. So NVML runs `nvml-probe [DEVICE]`, which writes one reply.
 */
#ifndef VGPU_NVML_PROBE_H
#define VGPU_NVML_PROBE_H

#include <vgpu.h>

#define PROBE_MAX_DEVICES 32
#define PROBE_MAX_PROCESSES 1024

struct probe_device {
	vgpuDeviceProp prop;
	int bus;
};

struct probe_process {
	unsigned int pid;
	unsigned long long used;
};

struct probe_reply {
	unsigned int nr_devices;
	struct probe_device devices[PROBE_MAX_DEVICES];
	/* The rest is about the device that was named. */
	size_t available;
	unsigned int nr_processes;
	struct probe_process processes[PROBE_MAX_PROCESSES];
};

#endif
