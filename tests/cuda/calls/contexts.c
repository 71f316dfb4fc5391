// SPDX-License-Identifier: MIT
/* The lives of contexts, which one is current, what outlasts a fault, and which devices show. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "calls.h"

static CUcontext current(void)
{
	CUcontext found = NULL;

	cuCtxGetCurrent(&found);
	return found;
}

static int is_active(void)
{
	unsigned int flags;
	int active = -1;

	cuDevicePrimaryCtxGetState(0, &flags, &active);
	return active;
}

static int driver_allocates(void)
{
	return cuMemAlloc(&(CUdeviceptr){ 0 }, 4);
}

static int runtime_allocates(void)
{
	return cudaMalloc(&(void *){ NULL }, 4);
}

/* How many releases succeed. */
static int references(void)
{
	int count = 0;

	while (count < 9 && !cuDevicePrimaryCtxRelease(0))
		count++;
	return count;
}

static void runtime_keeps_a_reference(void)
{
	int *memory, value = 42;

	MUST(cudaMalloc((void **)&memory, sizeof(int)));
	MUST(cudaMemcpy(memory, &value, sizeof(int), cudaMemcpyDefault));
	SHOW(cuDevicePrimaryCtxRetain(&context, 0));
	SHOW(cuDevicePrimaryCtxRelease(0));
	SHOW(is_active());
	SHOW(value_at((CUdeviceptr)memory));
	SHOW(references());
	SHOW(is_active());
	SHOW(driver_allocates());
	SHOW(runtime_allocates());
	SHOW(is_active());
	SHOW(references());
}

static void runtime_comes_second(void)
{
	SHOW(runtime_allocates());
	SHOW(cuDevicePrimaryCtxRelease(0));
	SHOW(is_active());
	SHOW(value_at(data));
	SHOW(references());
}

static void driver_alone_releases(void)
{
	unsigned int flags;
	int device;

	SHOW(cuDevicePrimaryCtxRelease(0));
	SHOW(is_active());
	SHOW(current() == context);
	SHOW(driver_allocates());
	SHOW(cuCtxSynchronize());
	SHOW(cuStreamSynchronize(NULL));
	SHOW(cuCtxGetDevice(&device));
	SHOW(cuCtxGetFlags(&flags));
	SHOW(cuMemFree(data));
	SHOW(cuCtxSetCurrent(context));
	SHOW(is_active());
	SHOW(cuDevicePrimaryCtxRetain(&context, 0));
	SHOW(driver_allocates());
}

static void driver_resets(void)
{
	SHOW(cuDevicePrimaryCtxReset(0));
	SHOW(is_active());
	SHOW(current() == context);
	SHOW(driver_allocates());
	SHOW(cuCtxSetCurrent(context));
	SHOW(driver_allocates());
	SHOW(cuDevicePrimaryCtxRetain(&context, 0));
	SHOW(driver_allocates());
	SHOW(references());
}

static void runtime_resets(void)
{
	unsigned int flags;

	MUST(cudaSetDeviceFlags(cudaDeviceScheduleYield));
	SHOW(cudaDeviceReset());
	SHOW(is_active());
	SHOW(current() == context);
	SHOW(driver_allocates());
	SHOW(cudaGetDeviceFlags(&flags));
	SHOW(flags);
	SHOW(is_active());
	SHOW(runtime_allocates());
	SHOW(driver_allocates());
	SHOW(references());
}

static void references_after_a_reset(void)
{
	MUST(runtime_allocates());
	MUST(cudaDeviceReset());
	SHOW(references());
}

static void what_starts_a_context(void)
{
	int number;

	SHOW(cudaRuntimeGetVersion(&number));
	SHOW(cudaDriverGetVersion(&number));
	SHOW(cudaGetLastError());
	SHOW(cuDeviceGetCount(&number));
	SHOW(cudaGetDeviceCount(&number));
	SHOW(cuDeviceGetCount(&number));
	SHOW(cudaGetDevice(&number));
	SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
	SHOW(cudaDeviceReset());
	SHOW(is_active());
	SHOW(cudaInitDevice(0, 0, 0));
	SHOW(is_active());
	SHOW(current() != NULL);
	SHOW(cudaDeviceReset());
	SHOW(cudaSetDevice(0));
	SHOW(is_active());
	SHOW(current() != NULL);
	SHOW(references());
}

static void runtime_uses_a_created_context(void)
{
	CUcontext owner = NULL;
	void *memory;

	MUST(cuInit(0));
	MUST(cuCtxCreate(&context, NULL, 0, 0));
	SHOW(cudaMalloc(&memory, 4));
	SHOW(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)memory));
	SHOW(owner == context);
	SHOW(is_active());
	SHOW(cudaDeviceReset());
	SHOW(current() == context);
	SHOW(driver_allocates());
	SHOW(cudaSetDevice(0));
	SHOW(current() == context);
	SHOW(cuCtxPopCurrent(&owner));
	SHOW(current() == context);
}

static void *destroy_context(void *doomed)
{
	MUST(cuCtxDestroy(doomed));
	return NULL;
}

static void another_thread_destroys_it(void)
{
	CUcontext created;
	pthread_t thread;
	int device;

	MUST(cuCtxCreate(&created, NULL, 0, 0));
	MUST(pthread_create(&thread, NULL, destroy_context, created));
	MUST(pthread_join(thread, NULL));
	SHOW(current() == created);
	SHOW(driver_allocates());
	SHOW(runtime_allocates());
	SHOW(cuMemFree(data));
	SHOW(cudaGetDevice(&device));
	SHOW(cudaSetDevice(0));
	SHOW(runtime_allocates());
}

static void no_context(void)
{
	struct cudaPointerAttributes attributes;
	CUdeviceptr pointer = 0;
	CUkernel kernel;
	void *pinned;

	MUST(cuMemAllocHost(&pinned, 4));
	MUST(cuLibraryGetKernel(&kernel, library, "add"));
	MUST(cuCtxSetCurrent(NULL));
	SHOW(cuPointerGetAttribute(&pointer, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, data));
	SHOW(pointer == data);
	SHOW(cudaPointerGetAttributes(&attributes, pinned));
	SHOW(attributes.devicePointer == pinned);
	SHOW(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, stream,
			    (void *[]){ &data, &(int){ 3 } }, NULL));
	SHOW(cuStreamSynchronize(stream));
	SHOW(cuMemFree(0));
	SHOW(cuMemFreeHost(NULL));
	SHOW(current() != NULL);
	MUST(cuCtxSetCurrent(context));
	SHOW(value_at(data));
}

static void memory_of_a_popped_context(void)
{
	MUST(cuInit(0));
	MUST(cuCtxCreate(&context, NULL, 0, 0));
	MUST(cuMemAlloc(&data, 4));
	MUST(cuCtxPopCurrent(&context));
	SHOW(cuMemFree(data));
	SHOW(cuMemFree(data));
	SHOW(current() != NULL);
	SHOW(is_active());
}

static int cause_fault(CUfunction kernel)
{
	return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL,
			      (void *[]){ &(CUdeviceptr){ 8 }, &(int){ 0 } }, NULL);
}

static void *show_last_error(void *unused)
{
	SHOW(cudaPeekAtLastError());
	return NULL;
}

static void last_error(void)
{
	pthread_t thread;

	SHOW(cudaSetDevice(99));
	SHOW(cudaFree(NULL));
	SHOW(cuMemAlloc(NULL, 4));
	MUST(pthread_create(&thread, NULL, show_last_error, NULL));
	MUST(pthread_join(thread, NULL));
	SHOW(cudaPeekAtLastError());
	SHOW(cudaDeviceReset());
	SHOW(cudaGetLastError());
	SHOW(cudaGetLastError());
}

static void last_error_after_a_fault(void)
{
	MUST(runtime_allocates());
	SHOW(cause_fault(add));
	SHOW(cudaDeviceSynchronize());
	SHOW(cudaGetLastError());
	SHOW(cudaGetLastError());
	SHOW(runtime_allocates());
	SHOW(cudaFree(NULL));
	SHOW(cudaPeekAtLastError());
	SHOW(cudaDeviceReset());
	SHOW(cudaGetLastError());
}

static void hide(const char *list)
{
	int error, count = -1;

	setenv("CUDA_VISIBLE_DEVICES", list, 1);
	error = cudaGetDeviceCount(&count);
	if (strstr(list, "GPU-"))
		printf("%d devices, error %d\n", error ? 0 : count, error);
	else
		printf("'%s': %d devices, error %d\n", list, error ? 0 : count, error);
}

/* The scenes below are for a machine with one device. */
static void visible_by_number(void)
{
	static const char *const lists[] = {
		"0",   "",    "-1",  "9",	   "0,9",   "9,0",	  "0,0",   "0,-1", "0,9,0",
		"0,",  ",0",  " 0",  "0 ",	   "0 0",   "0abc",	  "+0",	   "-0",   "00",
		"0x0", "0;9", "all", "NoDevFiles", "\"0\"", "4294967296", "MIG-1", NULL
	};

	for (const char *const *list = lists; *list; list++)
		in_new_process(hide, *list);
}

static void with_uuid(const char *form, const char *uuid)
{
	char list[256] = "";

	/* U is the whole UUID, P its first group, and X the whole in capitals. */
	for (const char *at = form; *at; at++) {
		size_t used = strlen(list), room = sizeof(list) - used;

		if (strchr("UPX", *at))
			snprintf(list + used, room, "GPU-%.*s", *at == 'P' ? 8 : 36, uuid);
		else
			snprintf(list + used, room, "%c", *at);
		for (; *at == 'X' && list[used]; used++)
			list[used] = list[used] >= 'a' ? list[used] - 'a' + 'A' : list[used];
	}
	printf("'%s': ", form);
	fflush(stdout);
	in_new_process(hide, list);
}

static char *shared_uuid;

static void find_uuid(const char *unused)
{
	char *end = shared_uuid;
	CUuuid uuid;

	MUST(cuInit(0));
	MUST(cuDeviceGetUuid(&uuid, 0));
	for (int i = 0; i < 16; i++)
		end += sprintf(end, i == 4 || i == 6 || i == 8 || i == 10 ? "-%02x" : "%02x",
			       (unsigned char)uuid.bytes[i]);
}

static void visible_by_uuid(void)
{
	static const char *const forms[] = { "U",   "P",  "X",	"U,U", "U,0", "0,U", "9,U",
					     "U,9", " U", "U ", "Uz",  "Pz",  "P-",  NULL };

	shared_uuid = mmap(NULL, 64, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	in_new_process(find_uuid, "");
	for (const char *const *form = forms; *form; form++)
		with_uuid(*form, shared_uuid);
	with_uuid("U", "");
	with_uuid("U", "00000000");
}

static void nothing_visible(void)
{
	int number = -1;

	setenv("CUDA_VISIBLE_DEVICES", "", 1);
	SHOW(cudaGetLastError());
	SHOW(cudaGetDeviceCount(&number));
	SHOW(cudaGetLastError());
	SHOW(cudaGetLastError());
	SHOW(cudaPeekAtLastError());
	SHOW(cudaGetDevice(&number));
	SHOW(cudaSetDevice(0));
	SHOW(runtime_allocates());
	SHOW(cudaDeviceReset());
	SHOW(cudaDriverGetVersion(&number));
	SHOW(cudaRuntimeGetVersion(&number));
	SHOW(cuInit(0));
	SHOW(cuDeviceGetCount(&number));
	setenv("CUDA_VISIBLE_DEVICES", "0", 1);
	SHOW(cuInit(0));
	SHOW(runtime_allocates());
}

const struct scene scenes[] = {
	BARE_SCENE(runtime_keeps_a_reference),
	SCENE(runtime_comes_second),
	SCENE(driver_alone_releases),
	SCENE(driver_resets),
	SCENE(runtime_resets),
	SCENE(references_after_a_reset),
	BARE_SCENE(what_starts_a_context),
	BARE_SCENE(runtime_uses_a_created_context),
	SCENE(another_thread_destroys_it),
	SCENE(no_context),
	BARE_SCENE(memory_of_a_popped_context),
	SCENE(last_error),
	SCENE(last_error_after_a_fault),
	BARE_SCENE(visible_by_number),
	BARE_SCENE(visible_by_uuid),
	BARE_SCENE(nothing_visible),
	{},
};
