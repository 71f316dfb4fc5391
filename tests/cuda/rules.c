// SPDX-License-Identifier: MIT
/* The rules that one GPU cannot record: several devices, and what vgpu says about an error. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cuda/cuda.h"
#include "cuda/cuda_runtime_api.h"
#include "kernels.h"

#define UUID "GPU-76677075-0000-0000-0000-00000000000"

/* Runs @play in a new process that has three devices, and gives what that printed. */
static const char *with_visible(const char *list, void (*play)(void))
{
	static char text[1024];
	FILE *output = tmpfile();
	int status;

	CHECK(output);
	fflush(stdout);
	if (!fork()) {
		setenv("VGPU_DEVICE", "local", 1);
		setenv("VGPU_DEVICES", "3", 1);
		setenv("CUDA_VISIBLE_DEVICES", list, 1);
		dup2(fileno(output), STDERR_FILENO);
		play();
		_exit(0);
	}
	CHECK(wait(&status) > 0);
	CHECK_EQ(status, 0);
	OK(fseek(output, 0, SEEK_SET));
	text[fread(text, 1, sizeof(text) - 1, output)] = '\0';
	fclose(output);
	return text;
}

/* Each device as the last byte of its UUID and its bus, if its memory is said to be its own. */
static void list_devices(void)
{
	int count = 0;

	cudaGetDeviceCount(&count);
	for (int device = 0; device < count; device++) {
		struct cudaPointerAttributes attributes;
		struct cudaDeviceProp prop;
		void *memory;

		if (!cudaGetDeviceProperties(&prop, device) && !cudaSetDevice(device) &&
		    !cudaMalloc(&memory, 4) && !cudaPointerGetAttributes(&attributes, memory) &&
		    attributes.device == device)
			fprintf(stderr, "%d:%d ", prop.uuid.bytes[15], prop.pciBusID);
	}
}

static void orders_the_visible_devices(void)
{
	CHECK_STR(with_visible("0,1,2", list_devices), "0:1 1:2 2:3 ");
	CHECK_STR(with_visible("2,0,1", list_devices), "2:3 0:1 1:2 ");
	CHECK_STR(with_visible("1", list_devices), "1:2 ");
	CHECK_STR(with_visible("2, 1,-1,0", list_devices), "2:3 1:2 ");
	CHECK_STR(with_visible(UUID "2," UUID "0", list_devices), "2:3 0:1 ");
	CHECK_CONTAINS(with_visible(UUID, list_devices), "hides every device");
	CHECK_CONTAINS(with_visible("1,0,1", list_devices), "device 1 is named twice");
}

static void lose_the_context(void)
{
	struct cudaPointerAttributes attributes = {};
	void *memory = NULL;
	unsigned int flags;
	int device, active;

	cudaSetDevice(2);
	cuCtxSetCurrent(NULL);
	cudaGetDevice(&device);
	cudaMalloc(&memory, 4);
	cudaPointerGetAttributes(&attributes, memory);
	cuDevicePrimaryCtxGetState(0, &flags, &active);
	fprintf(stderr, "%d %d %d", device, attributes.device, active);
}

static void remembers_the_threads_device(void)
{
	CHECK_STR(with_visible("0,1,2", lose_the_context), "2 2 0");
}

static void allocate_twice(void *unused)
{
	cudaMalloc(&(void *){ NULL }, 4);
	cudaMalloc(&(void *){ NULL }, 4);
}

static void break_rules(void)
{
	cudaLaunchHostFunc(NULL, allocate_twice, NULL);
	cudaDeviceSynchronize();
	cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
	cudaFree(NULL);
	cudaFree(NULL);
	cudaStreamEndCapture(cudaStreamPerThread, &(cudaGraph_t){ NULL });
	cudaDeviceReset();
	cuCtxSynchronize();
	cuCtxSynchronize();
	cuCtxSetCurrent(NULL);
	cuCtxGetDevice(&(CUdevice){ 0 });
	cuMemAlloc(&(CUdeviceptr){ 0 }, 4);
}

static void explains_a_refusal_once(void)
{
	CHECK_STR(
		with_visible("0", break_rules),
		"vgpu: cudaMalloc: a callback, a host function or a destructor may not make this call\n"
		"vgpu: cudaFree: this call is not allowed during a capture\n"
		"vgpu: cuCtxSynchronize: the primary context has been reset or released, and not retained again\n"
		"vgpu: cuMemAlloc_v2: this thread has no current context\n");
}

/* Unlike a name, a description has several words. */
static void describes_in_the_runtime(int error)
{
	const char *text = cudaGetErrorString(error);

	if (!strchr(text, ' ') || !strcmp(text, cudaGetErrorString(12345)))
		FAIL("%s has no description", cudaGetErrorName(error));
}

static void describes_in_the_driver(int error)
{
	const char *text = NULL;

	OK(cuGetErrorString(error, &text));
	if (!text || !strchr(text, ' '))
		FAIL("error %d has no description", error);
}

static void describes_every_error(void)
{
#define VGPU_IN_RUNTIME(number, runtime) describes_in_the_runtime(number);
#define VGPU_IN_DRIVER(number, driver) describes_in_the_driver(number);
#define VGPU_IN_BOTH(number, runtime, driver) \
	VGPU_IN_RUNTIME(number, runtime) VGPU_IN_DRIVER(number, driver)
#include "cuda/api/errors.def"
}

TAP_MAIN(TAP_CASE(orders_the_visible_devices), TAP_CASE(remembers_the_threads_device),
	 TAP_CASE(explains_a_refusal_once), TAP_CASE(describes_every_error))
