// SPDX-License-Identifier: MIT
/* Plays a program's scenes, or the one that is named, and has the steps that they share. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../kernels.h"
#include "calls.h"

CUcontext context;
CUstream stream;
CUgraph graph;
CUlibrary library;
CUfunction add;
CUdeviceptr data;

void must(const char *call, int result)
{
	if (!result)
		return;
	printf("%s fails with %d\n", call, result);
	exit(1);
}

static void *find(const char *call, int version, unsigned int flags)
{
	void *entry = NULL;

	MUST(cuGetProcAddress(call, &entry, version, flags, NULL));
	must(call, !entry);
	return entry;
}

void *form(const char *call, int version)
{
	return find(call, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM);
}

void *per_thread_form(const char *call, int version)
{
	return find(call, version, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
}

int value_at(CUdeviceptr address)
{
	int value;

	MUST(cuCtxSynchronize());
	MUST(cuMemcpyDtoH(&value, address, sizeof(value)));
	return value;
}

CUgraphExec instantiate(CUgraph of)
{
	CUgraphExec exec;

	MUST(cuGraphInstantiate(&exec, of, 0));
	return exec;
}

int run(CUgraphExec exec)
{
	MUST(cuGraphLaunch(exec, stream));
	return value_at(data);
}

int run_graph(CUgraph of)
{
	CUgraphExec exec = instantiate(of);
	int value = run(exec);

	MUST(cuGraphExecDestroy(exec));
	return value;
}

CUgraph new_graph(void)
{
	CUgraph made;

	MUST(cuGraphCreate(&made, 0));
	return made;
}

CUgraphNode add_empty(CUgraph to)
{
	CUgraphNode node;

	MUST(cuGraphAddEmptyNode(&node, to, NULL, 0));
	return node;
}

CUgraphNode add_fill(CUgraph to, CUgraphNode after, unsigned int value)
{
	CUDA_MEMSET_NODE_PARAMS fill = { data, 0, value, 4, 1, 1 };
	CUgraphNode node;

	MUST(cuGraphAddMemsetNode(&node, to, after ? &after : NULL, !!after, &fill, context));
	return node;
}

CUDA_KERNEL_NODE_PARAMS add_params(int amount)
{
	static int kept;
	static void *args[] = { &data, &kept };

	kept = amount;
	return (CUDA_KERNEL_NODE_PARAMS){ add, 1, 1, 1, 4, 1, 1, 0, args };
}

CUgraphNode add_kernel(CUgraph to, int amount)
{
	CUDA_KERNEL_NODE_PARAMS params = add_params(amount);
	CUgraphNode node;

	MUST(cuGraphAddKernelNode(&node, to, NULL, 0, &params));
	return node;
}

void set_up(void)
{
	CUmodule module;

	MUST(cuInit(0));
	MUST(cuDevicePrimaryCtxRetain(&context, 0));
	MUST(cuCtxSetCurrent(context));
	MUST(cuStreamCreateWithPriority(&stream, 0, -1));
	MUST(cuLibraryLoadData(&library, ADD_PTX, NULL, NULL, 0, NULL, NULL, 0));
	MUST(cuLibraryGetModule(&module, library));
	MUST(cuModuleGetFunction(&add, module, "add"));
	MUST(cuMemAlloc(&data, 4 * sizeof(int)));
	MUST(cuMemsetD32(data, 0, 4));
	graph = new_graph();
}

void in_new_process(void (*function)(const char *argument), const char *argument)
{
	int status;

	if (!fork()) {
		function(argument);
		exit(0);
	}
	MUST(wait(&status) < 0 || status);
}

int main(int argc, char **argv)
{
	int failed = 0, status;

	setvbuf(stdout, NULL, _IOLBF, 0);
	for (const struct scene *scene = scenes; scene->name; scene++) {
		if (argc > 1 && strcmp(argv[1], scene->name) != 0)
			continue;
		printf("# %s\n", scene->name);
		if (!fork()) {
			if (!scene->bare)
				set_up();
			scene->play();
			return 0;
		}
		if (wait(&status) < 0 || status) {
			puts("the scene ends early");
			failed = 1;
		}
	}
	return failed;
}
