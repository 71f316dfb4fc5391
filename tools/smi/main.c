// SPDX-License-Identifier: MIT
/* nvidia-smi: its options, and what it asks NVML. */
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "command.h"
#include "smi.h"

/* NVIDIA's status for a device that is not there. */
#define EXIT_NO_DEVICE 6

static const char usage[] =
	"usage: nvidia-smi [OPTION...]\n"
	"\n"
	"Shows vgpu's devices to scripts that were written for NVIDIA's command.\n"
	"\n"
	"  -L, --list-gpus        a line for each device\n"
	"  -i, --id=ID,...        only these devices, by number, UUID or bus id\n"
	"  --query-gpu=FIELD,...  these fields of each device\n"
	"  --format=csv[,noheader][,nounits]\n"
	"  --help-query-gpu       list the fields\n";

static const struct command command = { "nvidia-smi (vgpu)", usage, false };

struct request {
	bool list;
	char *ids;
	const char *fields;
	struct format format;
};

void must(nvmlReturn_t status)
{
	if (status)
		die("NVML has failed: %s", nvmlErrorString(status));
}

static void parse_format(struct format *format, char *words)
{
	for (const char *word; (word = strtok_r(words, ", ", &words));) {
		if (!strcmp(word, "noheader"))
			format->no_header = true;
		else if (!strcmp(word, "nounits"))
			format->no_units = true;
		else if (strcmp(word, "csv") != 0)
			command_misuse("--format takes csv, noheader and nounits, not '%s'", word);
	}
}

static void parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "list-gpus", no_argument, NULL, 'L' },
		{ "id", required_argument, NULL, 'i' },
		{ "query-gpu", required_argument, NULL, 'q' },
		{ "format", required_argument, NULL, 'f' },
		{ "help-query-gpu", no_argument, NULL, 'H' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};

	for (int option; (option = getopt_long(argc, argv, "Li:h", options, NULL)) != -1;) {
		switch (option) {
		case 'L':
			request->list = true;
			break;
		case 'i':
			request->ids = optarg;
			break;
		case 'q':
			request->fields = optarg;
			break;
		case 'f':
			parse_format(&request->format, optarg);
			break;
		case 'H':
			list_fields();
			flush_stdout();
			exit(0);
		default:
			command_other_option(option);
		}
	}
	if (optind < argc)
		command_misuse("unexpected argument '%s'", argv[optind]);
	if (request->list && request->fields)
		command_misuse("-L does not go with --query-gpu");
}

static unsigned int find_index(const char *id, unsigned int count)
{
	char *end;
	unsigned long number = strtoul(id, &end, 10);
	nvmlDevice_t handle;
	unsigned int index;

	if (!*end && number < count)
		return number;
	if (nvmlDeviceGetHandleByUUID(id, &handle) && nvmlDeviceGetHandleByPciBusId(id, &handle))
		errx(EXIT_NO_DEVICE, "no device is called '%s'", id);
	must(nvmlDeviceGetIndex(handle, &index));
	return index;
}

static void stamp(struct gpu *gpu)
{
	struct timespec now;
	size_t length;

	clock_gettime(CLOCK_REALTIME, &now);
	length = strftime(gpu->timestamp, sizeof(gpu->timestamp), "%Y/%m/%d %T",
			  localtime(&now.tv_sec));
	snprintf(gpu->timestamp + length, sizeof(gpu->timestamp) - length, ".%03ld",
		 now.tv_nsec / 1000000);
}

static void describe(struct gpu *gpu, unsigned int index, unsigned int count)
{
	nvmlMemory_t memory;
	int major, minor;

	must(nvmlDeviceGetHandleByIndex(index, &gpu->handle));
	must(nvmlSystemGetDriverVersion(gpu->version, sizeof(gpu->version)));
	must(nvmlDeviceGetName(gpu->handle, gpu->name, sizeof(gpu->name)));
	must(nvmlDeviceGetUUID(gpu->handle, gpu->uuid, sizeof(gpu->uuid)));
	must(nvmlDeviceGetPciInfo(gpu->handle, &gpu->pci));
	must(nvmlDeviceGetCudaComputeCapability(gpu->handle, &major, &minor));
	must(nvmlDeviceGetMemoryInfo(gpu->handle, &memory));
	stamp(gpu);
	snprintf(gpu->index, sizeof(gpu->index), "%u", index);
	snprintf(gpu->count, sizeof(gpu->count), "%u", count);
	snprintf(gpu->capability, sizeof(gpu->capability), "%d.%d", major, minor);
	snprintf(gpu->total, sizeof(gpu->total), "%llu", memory.total >> 20);
	snprintf(gpu->used, sizeof(gpu->used), "%llu", memory.used >> 20);
	snprintf(gpu->available, sizeof(gpu->available), "%llu", memory.free >> 20);
}

/* Describes each device that @ids names once, or all if it is NULL. Gives their number. */
static unsigned int choose(struct gpu *gpus, unsigned int count, char *ids)
{
	bool *is_chosen = need(calloc(count, sizeof(*is_chosen)));
	unsigned int nr_chosen = 0;

	for (; !ids && nr_chosen < count; nr_chosen++)
		describe(&gpus[nr_chosen], nr_chosen, count);
	for (const char *id; ids && (id = strtok_r(ids, ", ", &ids));) {
		unsigned int index = find_index(id, count);

		if (!is_chosen[index])
			describe(&gpus[nr_chosen++], index, count);
		is_chosen[index] = true;
	}
	free(is_chosen);
	if (!nr_chosen)
		command_misuse("-i needs a device");
	return nr_chosen;
}

int main(int argc, char **argv)
{
	struct request request = {};
	unsigned int count;
	struct gpu *gpus;

	command_start(&command, argv);
	parse_options(&request, argc, argv);
	must(nvmlInit());
	must(nvmlDeviceGetCount(&count));
	gpus = need(calloc(count, sizeof(*gpus)));
	count = choose(gpus, count, request.ids);
	if (request.fields)
		print_fields(request.fields, request.format, gpus, count);
	else if (!request.list)
		print_table(gpus, count);
	for (unsigned int i = 0; request.list && i < count; i++)
		printf("GPU %s: %s (UUID: %s)\n", gpus[i].index, gpus[i].name, gpus[i].uuid);
	free(gpus);
	flush_stdout();
	return 0;
}
