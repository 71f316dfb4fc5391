// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <vgpu.h>

#include "device.h"

static vgpuError_t launch(const struct run *run, vgpuModule_t module, void *data)
{
	vgpuDim3 grid = { run->blocks, 1, 1 };
	vgpuDim3 block = { run->threads[0], run->threads[1], run->threads[2] };
	vgpuError_t error = vgpuMemcpy(data, run->data, run->size, vgpuMemcpyHostToDevice);
	void *args[] = { &data };
	vgpuFunction_t kernel;

	for (size_t i = 0; !error && run->kernels[i]; i++)
		error = vgpuModuleGetFunction(&kernel, module, run->kernels[i]) ?:
				vgpuLaunchKernel(kernel, grid, block, args, DYNAMIC_SHARED_SIZE,
						 NULL);
	return error ?: vgpuMemcpy(run->data, data, run->size, vgpuMemcpyDeviceToHost);
}

const char *device_run(const struct run *run)
{
	static char message[1024];
	vgpuSource sources[MAX_TEXTS] = {};
	vgpuModule_t module;
	size_t count = 0;
	void *data;

	setenv("VGPU_VALIDATE", "1", 0);
	for (; run->texts[count]; count++)
		sources[count].ptx = run->texts[count];
	if (!vgpuModuleLoadSources(&module, sources, count) && !vgpuMalloc(&data, run->size) &&
	    !launch(run, module, data) && !vgpuFree(data) && !vgpuModuleUnload(module))
		return NULL;
	snprintf(message, sizeof(message), "%s", vgpuGetLastErrorMessage());
	vgpuDeviceReset();
	return message;
}

const char *device_real_name(void)
{
	return NULL;
}
