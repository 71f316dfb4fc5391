// SPDX-License-Identifier: MIT
/* greedy WHAT: takes more and more of one thing, and succeeds once CUDA refuses. */
#include <cuda.h>
#include <stdlib.h>
#include <string.h>

static const char ptx[] =
	".version 7.8\n.target sm_75\n.address_size 64\n.visible .entry nothing() { ret; }\n";

static bool load_and_launch(void)
{
	CUfunction function;
	CUmodule module;

	return !cuModuleLoadData(&module, ptx) &&
	       !cuModuleGetFunction(&function, module, "nothing") &&
	       !cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
}

static bool take(const char *what)
{
	CUcontext context;
	CUdeviceptr address;

	if (!strcmp(what, "memory"))
		return !cuMemAlloc(&address, 16 << 20);
	if (!strcmp(what, "pins"))
		return !cuMemHostRegister(calloc(1, 1 << 20), 1 << 20, 0);
	if (!strcmp(what, "contexts"))
		return !cuCtxCreate(&context, NULL, 0, 0);
	return load_and_launch();
}

int main(int argc, char **argv)
{
	if (cuInit(0) || !take("contexts"))
		return 0;
	for (int i = 0; i < 40; i++)
		if (!take(argv[1]))
			return 0;
	return 1;
}
