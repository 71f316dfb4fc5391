// SPDX-License-Identifier: MIT
/* `vgpu info`: the devices that a program would find. */
#include <getopt.h>
#include <stdio.h>
#include <vgpu.h>

#include "command.h"

static const char usage[] =
	"usage: vgpu info\n"
	"\n"
	"Lists the devices that a program would find. `vgpu run OPTION... -- vgpu info` shows\n"
	"what those options change.\n";

static const struct command command = { "vgpu info", usage, false };

static void describe(int device, const vgpuDeviceProp *prop)
{
	printf("Device %d: %s\n", device, prop->name);
	if (*prop->path)
		printf("  Backend:             %s, %s\n", prop->backend, prop->path);
	else
		printf("  Backend:             %s, threads in the program\n", prop->backend);
	printf("  Vector code:         %s\n", prop->simd);
	printf("  Compute capability:  %d.%d\n", prop->major, prop->minor);
	printf("  SMs:                 %d, each with up to %d threads\n", prop->multiProcessorCount,
	       prop->maxThreadsPerMultiProcessor);
	printf("  Global memory:       %zu MiB\n", prop->totalGlobalMem >> 20);
	printf("  Shared memory:       %zu KiB a block, %zu by opt-in\n",
	       prop->sharedMemPerBlock >> 10, prop->sharedMemPerBlockOptin >> 10);
	printf("  Constant memory:     %zu KiB\n", prop->totalConstMem >> 10);
	printf("  Warp size:           %d\n", prop->warpSize);
	printf("  Largest block:       %d x %d x %d, %d threads\n", prop->maxThreadsDim[0],
	       prop->maxThreadsDim[1], prop->maxThreadsDim[2], prop->maxThreadsPerBlock);
	printf("  Largest grid:        %d x %d x %d\n", prop->maxGridSize[0], prop->maxGridSize[1],
	       prop->maxGridSize[2]);
	if (prop->timeoutMs)
		printf("  Watchdog:            %u ms\n", prop->timeoutMs);
	else
		printf("  Watchdog:            none\n");
}

int main(int argc, char **argv)
{
	static const struct option options[] = { { "help", no_argument, NULL, 'h' }, {} };
	vgpuDeviceProp prop;
	vgpuError_t error;
	int count, option;

	command_start(&command, argv);
	option = getopt_long(argc, argv, "h", options, NULL);
	if (option != -1)
		command_other_option(option);
	if (optind < argc)
		command_misuse("unexpected argument '%s'", argv[optind]);

	error = vgpuGetDeviceCount(&count);
	for (int device = 0; !error && device < count; device++) {
		error = vgpuGetDeviceProperties(&prop, device);
		if (!error)
			describe(device, &prop);
	}
	if (error)
		die("%s", vgpuGetLastErrorMessage());
	flush_stdout();
	return 0;
}
