// SPDX-License-Identifier: MIT
/* nvml-probe: looks at the devices for NVML, in a process of its own. probe.h says why. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients.h"
#include "command.h"
#include "probe.h"

static const struct command command = { "vgpu: NVML", "usage: nvml-probe [DEVICE]\n", false };
static struct probe_reply reply;

static void must(vgpuError_t error)
{
	if (error)
		die("%s", vgpuGetLastErrorMessage());
}

/* A process has a client for each of its contexts. */
static void count_client(const struct client *client)
{
	unsigned int i = 0;

	while (i < reply.nr_processes && reply.processes[i].pid != (unsigned int)client->pid)
		i++;
	if (i == PROBE_MAX_PROCESSES)
		die("more than %d processes use the device", PROBE_MAX_PROCESSES);
	if (i == reply.nr_processes)
		reply.processes[reply.nr_processes++].pid = client->pid;
	reply.processes[i].used += client->buffer_size;
}

static void find_processes(const char *node)
{
	struct sample sample;
	int err = sample_take(&sample);

	if (err)
		die("cannot read /proc: %s", strerror(err));
	for (size_t i = 0; i < sample.count; i++)
		if (sample.clients[i].pid != getpid() && !strcmp(sample.clients[i].node, node))
			count_client(&sample.clients[i]);
	sample_free(&sample);
}

static void find_usage(int device)
{
	must(vgpuSetDevice(device));
	must(vgpuMemGetInfo(&reply.available, NULL));
	if (*reply.devices[device].prop.path)
		find_processes(reply.devices[device].prop.path);
}

int main(int argc, char **argv)
{
	int count;

	command_start(&command, argv);
	must(vgpuGetDeviceCount(&count));
	if (count > PROBE_MAX_DEVICES)
		die("there are more than %d devices", PROBE_MAX_DEVICES);
	reply.nr_devices = count;
	for (int i = 0; i < count; i++) {
		must(vgpuGetDeviceProperties(&reply.devices[i].prop, i));
		must(vgpuDeviceGetAttribute(&reply.devices[i].bus, vgpuDevAttrPciBusId, i));
	}
	if (argc > 1)
		find_usage((int)strtol(argv[1], NULL, 10));
	fwrite(&reply, sizeof(reply), 1, stdout);
	flush_stdout();
	return 0;
}
