// SPDX-License-Identifier: MIT
/* Usage: growth KIND COUNT. Uses that many objects, and prints the resident bytes that each left. */
#include <cuda.h>
#include <semaphore.h>
#include <unistd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WARM_UP 64

static int *data;

__global__ void read(const int *in, int *out)
{
	if (*in)
		*out = 1;
}

/* Its counters take 320 KB for each SM. */
__global__ void lengthy(int *count)
{
	float x = count[1];

#pragma unroll
	for (int i = 0; i < 4000; i++)
		x = x * x + 0.125f;
	count[1] = x > 0;
	count[0]++;
}

static void launch(cudaStream_t stream)
{
	read<<<1, 1, 0, stream>>>(data + 2, data + 3);
}

static void use_stream(bool waits)
{
	cudaStream_t stream;

	cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
	launch(stream);
	if (waits)
		cudaStreamSynchronize(stream);
	cudaStreamDestroy(stream);
}

static void use_event()
{
	static cudaStream_t streams[2];
	static int turn;
	cudaEvent_t event;

	if (!turn)
		for (cudaStream_t &stream : streams)
			cudaStreamCreate(&stream);
	cudaEventCreate(&event);
	launch(streams[turn % 2]);
	cudaEventRecord(event, streams[turn++ % 2]);
	cudaStreamWaitEvent(streams[turn % 2], event);
	cudaEventDestroy(event);
}

static void use_allocation()
{
	int *memory;

	cudaMalloc(&memory, 64);
	cudaMemset(memory, 0, 64);
	read<<<1, 1>>>(memory, memory);
	cudaFree(memory);
}

static void use_module()
{
	CUfunction function;
	CUmodule module;

	if (cuModuleLoadData(&module, ".version 7.0\n.target sm_70\n.address_size 64\n"
				      ".visible .entry k() { ret; }") ||
	    cuModuleGetFunction(&function, module, "k") ||
	    cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr) ||
	    cuModuleUnload(module))
		exit(2);
}

/* All are pending at once. */
static int hold_launches(int count)
{
	static sem_t gate;
	int done = 0;

	sem_init(&gate, 0, 0);
	cudaLaunchHostFunc(0, [](void *) { sem_wait(&gate); }, nullptr);
	for (int i = 0; i < count; i++)
		lengthy<<<1, 1>>>(data);
	sem_post(&gate);
	cudaMemcpy(&done, data, sizeof(done), cudaMemcpyDeviceToHost);
	return cudaGetLastError() || done != count;
}

/* Buffers of 1 to @count MiB, one at a time, while the stream lags far behind the host. */
static int run_ahead(int count)
{
	int done = 0, *scratch;

	cudaLaunchHostFunc(0, [](void *) { usleep(200000); }, nullptr);
	for (size_t mib = 1; mib <= (size_t)count; mib++) {
		if (cudaMallocAsync(&scratch, mib << 20, 0))
			return 1;
		lengthy<<<1, 1>>>(data);
		cudaFreeAsync(scratch, 0);
	}
	cudaMemcpy(&done, data, sizeof(done), cudaMemcpyDeviceToHost);
	return cudaGetLastError() || done != count;
}

static long resident_bytes()
{
	FILE *file = fopen("/proc/self/status", "r");
	char line[256];
	long kib = 0;

	while (fgets(line, sizeof(line), file))
		sscanf(line, "VmRSS: %ld", &kib);
	fclose(file);
	return kib * 1024;
}

static const struct {
	const char *name;
	void (*use)();
} kinds[] = {
	{ "launches", [] { launch(0); } },
	{ "streams", [] { use_stream(true); } },
	{ "abandoned-streams", [] { use_stream(false); } },
	{ "events", use_event },
	{ "allocations", use_allocation },
	{ "modules", use_module },
};

int main(int, char **argv)
{
	int count = atoi(argv[2]);
	long before = 0;

	cudaMalloc(&data, 4 * sizeof(int));
	cudaMemset(data, 0, 4 * sizeof(int));
	cudaDeviceSynchronize();
	if (!strcmp(argv[1], "pending"))
		return hold_launches(count);
	if (!strcmp(argv[1], "ahead"))
		return run_ahead(count);
	for (auto kind : kinds) {
		for (int i = -WARM_UP; i < count && !strcmp(argv[1], kind.name); i++) {
			if (!i)
				before = resident_bytes();
			kind.use();
		}
	}
	if (cudaDeviceSynchronize() || cudaGetLastError() || !before)
		return 2;
	printf("%ld\n", (resident_bytes() - before) / count);
	return cudaFree(data);
}
