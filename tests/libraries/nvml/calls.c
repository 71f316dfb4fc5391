// SPDX-License-Identifier: MIT
/* NVML agrees with CUDA, and does not start it. CUDA is to see only the last device. */
#include <cuda_runtime.h>
#include <nvml.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(condition) expect(condition, #condition)
#define SIZE (32 << 20)

/* One that is not implemented. */
nvmlReturn_t nvmlUnitGetCount(unsigned int *count);

static nvmlDevice_t device;

static void expect(int holds, const char *text)
{
	if (!holds) {
		fprintf(stderr, "not so: %s\n", text);
		exit(1);
	}
}

/* The statuses for wrong calls are those of NVIDIA's driver 580. */
static void starts_and_refuses(void)
{
	unsigned int count, value;
	char text[4];

	EXPECT(nvmlDeviceGetCount(&count) == NVML_ERROR_UNINITIALIZED);
	EXPECT(nvmlShutdown() == NVML_ERROR_UNINITIALIZED);
	EXPECT(!nvmlInit() && !nvmlInit() && !nvmlShutdown() && !nvmlDeviceGetCount(&count));
	EXPECT(nvmlDeviceGetCount(NULL) == NVML_ERROR_INVALID_ARGUMENT);
	EXPECT(nvmlDeviceGetHandleByIndex(count, &device) == NVML_ERROR_INVALID_ARGUMENT);
	EXPECT(nvmlDeviceGetHandleByUUID("GPU-0", &device) == NVML_ERROR_NOT_FOUND);
	EXPECT(!nvmlDeviceGetHandleByIndex(count - 1, &device));
	EXPECT(nvmlDeviceGetName(device, text, 2) == NVML_ERROR_INSUFFICIENT_SIZE);
	EXPECT(nvmlDeviceGetName(NULL, text, 4) == NVML_ERROR_INVALID_ARGUMENT);
	EXPECT(nvmlDeviceGetPowerUsage(device, &value) == NVML_ERROR_NOT_SUPPORTED);
	EXPECT(nvmlUnitGetCount(&value) == NVML_ERROR_NOT_SUPPORTED);
}

static void a_child_can_use_cuda(void)
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(cudaFree(NULL) != cudaSuccess);
	EXPECT(waitpid(child, &status, 0) == child && !status);
}

static void is_cudas_device(void)
{
	char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
	struct cudaDeviceProp prop;
	nvmlDevice_t found;
	int major, minor;

	EXPECT(!nvmlDeviceGetCudaComputeCapability(device, &major, &minor));
	EXPECT(!cudaGetDeviceProperties(&prop, 0) && prop.major == major && prop.minor == minor);
	EXPECT(!nvmlDeviceGetName(device, text, sizeof(text)) && !strcmp(text, prop.name));
	EXPECT(!cudaDeviceGetPCIBusId(text, sizeof(text), 0));
	EXPECT(!nvmlDeviceGetHandleByPciBusId(text, &found) && found == device);
}

static void *get_memory(void *memory)
{
	EXPECT(!nvmlDeviceGetMemoryInfo(device, memory));
	return NULL;
}

/* Other tests may share the module's device, so only a least amount in use is certain. */
static void sees_an_allocation(void)
{
	static nvmlProcessInfo_t processes[1024];
	unsigned int count = 0, i = 0;
	nvmlMemory_t here, in_thread;
	size_t available, total;
	pthread_t thread;
	void *block;

	EXPECT(!cudaMalloc(&block, SIZE) && !cudaMemGetInfo(&available, &total));
	get_memory(&here);
	EXPECT(here.total == total && here.used >= SIZE && here.used + here.free == total);
	EXPECT(!pthread_create(&thread, NULL, get_memory, &in_thread));
	EXPECT(!pthread_join(thread, NULL) && in_thread.used >= SIZE);

	EXPECT(nvmlDeviceGetComputeRunningProcesses(device, &count, NULL) ==
	       NVML_ERROR_INSUFFICIENT_SIZE);
	count = sizeof(processes) / sizeof(*processes);
	EXPECT(!nvmlDeviceGetComputeRunningProcesses(device, &count, processes));
	while (i < count && processes[i].pid != (unsigned int)getpid())
		i++;
	EXPECT(i < count && processes[i].usedGpuMemory >= SIZE);
	EXPECT(!cudaFree(block) && !cudaGetLastError());
}

int main(void)
{
	nvmlMemory_t memory;

	starts_and_refuses();
	get_memory(&memory);
	a_child_can_use_cuda();
	is_cudas_device();
	sees_an_allocation();
	EXPECT(!nvmlShutdown());
	return 0;
}
