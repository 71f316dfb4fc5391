// SPDX-License-Identifier: MIT
/* The table that nvidia-smi prints with no option. Scripts look in it for the versions and memory. */
#include <stdio.h>
#include <stdlib.h>

#include "command.h"
#include "smi.h"

#define RULE "+-----------------------------------------------------------------------------+\n"
#define COLUMNS "| %3s  %-8s %11s | %-16s | %28s |\n"

static void print_processes(const struct gpu *gpu)
{
	nvmlProcessInfo_t *processes = NULL;
	unsigned int count = 0;
	nvmlReturn_t status;

	while ((status = nvmlDeviceGetComputeRunningProcesses(gpu->handle, &count, processes)) ==
	       NVML_ERROR_INSUFFICIENT_SIZE)
		processes = need(reallocarray(processes, count, sizeof(*processes)));
	must(status);
	for (unsigned int i = 0; processes && i < count; i++)
		printf("| %3s  %10u %56lluMiB |\n", gpu->index, processes[i].pid,
		       processes[i].usedGpuMemory >> 20);
	free(processes);
}

void print_table(const struct gpu *gpus, unsigned int count)
{
	char memory[64];
	int cuda;

	must(nvmlSystemGetCudaDriverVersion(&cuda));
	printf("%s\n" RULE, gpus->timestamp);
	printf("| vgpu, a software GPU     Driver Version: %-14s CUDA Version: %2d.%-2d |\n" RULE,
	       gpus->version, NVML_CUDA_DRIVER_VERSION_MAJOR(cuda),
	       NVML_CUDA_DRIVER_VERSION_MINOR(cuda));
	printf(COLUMNS RULE, "GPU", "Name", "Capability", "Bus-Id", "Memory-Usage");
	for (const struct gpu *gpu = gpus; gpu < gpus + count; gpu++) {
		snprintf(memory, sizeof(memory), "%sMiB / %sMiB", gpu->used, gpu->total);
		printf(COLUMNS, gpu->index, gpu->name, gpu->capability, gpu->pci.busId, memory);
	}
	printf(RULE "\n" RULE "| %-75s |\n| GPU  %10s %59s |\n" RULE, "Processes:", "PID",
	       "GPU Memory");
	for (unsigned int i = 0; i < count; i++)
		print_processes(&gpus[i]);
	printf(RULE);
}
