// SPDX-License-Identifier: MIT
/* The answers that depend on what CUDA does in this process: the profile, memory and processes. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core.h"

#include "devices.h"

/* CUDA's number for the device, or -1 if it has not started or does not see it. */
static int ordinal_of(nvmlDevice_t device)
{
	vgpuDeviceProp prop;
	int count;

	if (!vcu_has_started() || vgpuGetDeviceCount(&count))
		return -1;
	for (int i = 0; i < count; i++)
		if (!vgpuGetDeviceProperties(&prop, i) &&
		    !memcmp(prop.uuid, device->prop.uuid, sizeof(prop.uuid)))
			return i;
	return -1;
}

static int profile_of(nvmlDevice_t device)
{
	const char *named = getenv("VGPU_GPU");
	vgpuDeviceProp prop = device->prop;

	/* All devices play the same one. */
	if ((vcu_has_started() && !vgpuGetDeviceProperties(&prop, 0)) || (named && *named))
		return 10 * prop.major + prop.minor;
	return vcu_choose_profile();
}

VGPU_API nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major,
							 int *minor)
{
	nvmlReturn_t status = vml_check(device, major) ?: vml_check(device, minor);
	int profile;

	if (status)
		return status;
	profile = profile_of(device);
	*major = profile / 10;
	*minor = profile % 10;
	return NVML_SUCCESS;
}

/* Only a context can ask, and the thread may have none on this device. */
static vgpuError_t available_here(int ordinal, size_t *available)
{
	vgpuContext_t context = vcu_current();
	vgpuCtxState state;
	vgpuError_t error;

	if (context && !vgpuCtxGetState(context, &state) && state.device == ordinal &&
	    state.active && !state.fault)
		return vgpuMemGetInfo(available, NULL);
	error = vgpuCtxCreate(&context, 0, ordinal);
	if (error)
		return error;
	error = vgpuMemGetInfo(available, NULL);
	vgpuCtxDestroy(context);
	return error;
}

VGPU_API nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
	nvmlReturn_t status = vml_check(device, memory);
	struct probe_reply reply;
	int ordinal;

	if (status)
		return status;
	ordinal = ordinal_of(device);
	if (ordinal < 0 ? !vml_probe(&reply, device) :
			  available_here(ordinal, &reply.available) != vgpuSuccess)
		return NVML_ERROR_UNKNOWN;
	memory->total = device->prop.totalGlobalMem;
	memory->free = reply.available;
	memory->used = memory->total - memory->free;
	return NVML_SUCCESS;
}

VGPU_API nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
	nvmlReturn_t status = vml_check(device, memory);
	nvmlMemory_t plain;

	if (status)
		return status;
	if (memory->version != nvmlMemory_v2)
		return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
	status = nvmlDeviceGetMemoryInfo(device, &plain);
	if (!status)
		*memory = (nvmlMemory_v2_t){ nvmlMemory_v2, plain.total, 0, plain.free,
					     plain.used };
	return status;
}

/* A local device is this process's alone. */
static nvmlReturn_t find_processes(nvmlDevice_t device, struct probe_reply *reply)
{
	nvmlMemory_t memory = {};
	nvmlReturn_t status;

	if (*device->prop.path)
		return vml_probe(reply, device) ? NVML_SUCCESS : NVML_ERROR_UNKNOWN;
	status = ordinal_of(device) < 0 ? NVML_SUCCESS : nvmlDeviceGetMemoryInfo(device, &memory);
	reply->nr_processes = memory.used != 0;
	reply->processes[0] = (struct probe_process){ getpid(), memory.used };
	return status;
}

static nvmlReturn_t list_processes(nvmlDevice_t device, unsigned int *count, const void *list,
				   struct probe_reply *reply)
{
	nvmlReturn_t status = vml_check(device, count) ?: find_processes(device, reply);
	unsigned int room;

	if (status)
		return status;
	room = *count;
	*count = reply->nr_processes;
	if (*count > room)
		return NVML_ERROR_INSUFFICIENT_SIZE;
	return *count && !list ? NVML_ERROR_INVALID_ARGUMENT : NVML_SUCCESS;
}

VGPU_API nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device,
							      unsigned int *count,
							      nvmlProcessInfo_t *processes)
{
	struct probe_reply reply;
	nvmlReturn_t status = list_processes(device, count, processes, &reply);

	for (unsigned int i = 0; !status && i < reply.nr_processes; i++)
		processes[i] = (nvmlProcessInfo_t){ reply.processes[i].pid, reply.processes[i].used,
						    NVML_VALUE_NOT_AVAILABLE,
						    NVML_VALUE_NOT_AVAILABLE };
	return status;
}
VML_ALIAS(nvmlDeviceGetComputeRunningProcesses_v2, nvmlDeviceGetComputeRunningProcesses_v3);

/* PyTorch calls this one when it runs out of memory, and insists that it succeeds. */
VGPU_API nvmlReturn_t nvmlDeviceGetComputeRunningProcesses(nvmlDevice_t device, unsigned int *count,
							   nvmlProcessInfo_v1_t *processes)
{
	struct probe_reply reply;
	nvmlReturn_t status = list_processes(device, count, processes, &reply);

	for (unsigned int i = 0; !status && i < reply.nr_processes; i++)
		processes[i] = (nvmlProcessInfo_v1_t){ reply.processes[i].pid,
						       reply.processes[i].used };
	return status;
}
