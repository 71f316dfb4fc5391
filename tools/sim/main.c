// SPDX-License-Identifier: MIT
/* `vgpu sim`: runs a program under libvgpu's timing model, and reports. */
#include <errno.h>
#include <stdlib.h>

#include "command.h"
#include "output.h"
#include "report.h"

static const char usage[] =
	"usage: vgpu sim [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
	"       vgpu sim [OPTION...] --list\n"
	"\n"
	"Runs a CUDA or OpenCL program on a timing model of a GPU, and prints the cycles of its\n"
	"kernels, why they stalled and how they used L1. Every run gives the same figures.\n"
	"\n"
	"  --scheduler=NAME  how an SM chooses a warp: lrr, gto (default), ccws or daws\n"
	"  --preset=NAME     the device: gtx480 (Fermi, default) or titan (Kepler)\n"
	"  --set=NAME=VALUE  change a parameter; repeat it, or join several with commas\n"
	"  --sms=N           the same as --set=sms=N\n"
	"  --list            print the presets, schedulers and parameters, and run nothing\n"
	"  --json=FILE       also write every launch to FILE\n" WATCH_USAGE
	"  --gpu=MAJOR.MINOR, --devices=N, --force\n"
	"                         as for `vgpu run`\n";

static const struct command command = { "vgpu sim", usage, true };

static const struct option options[] = {
	{ "scheduler", required_argument, NULL, 's' }, { "preset", required_argument, NULL, 'p' },
	{ "set", required_argument, NULL, 'v' },       { "list", no_argument, NULL, 'l' },
	{ "json", required_argument, NULL, 'j' },      WATCH_OPTIONS,
};

struct request {
	struct launch launch;
	struct output json;
	struct config config;
	bool lists;
};

/* After --list no program need follow. */
static int next_option(struct request *request, int argc, char **argv)
{
	if (request->lists)
		return getopt_long(argc, argv, "+h", options, NULL);
	return launch_next_option(&request->launch, argc, argv, options);
}

/* Settings go on top of the preset, wherever that is named. */
static void parse(struct request *request, int argc, char **argv)
{
	const char **settings = need(calloc(argc, sizeof(*settings)));
	const char *preset = "gtx480", *scheduler = "gto";
	int option, nr_settings = 0;

	while ((option = next_option(request, argc, argv)) != -1) {
		if (option == 's')
			scheduler = optarg;
		else if (option == 'p')
			preset = optarg;
		else if (option == 'v')
			settings[nr_settings++] = optarg;
		else if (option == 'l')
			request->lists = true;
		else if (option == 'j')
			request->json.path = optarg;
		else if (option == LAUNCH_SMS)
			request->launch.sms = optarg;
		else if (option == 'h' || option == '?')
			command_other_option(option);
	}
	if (request->lists && (optind < argc || request->json.path))
		command_misuse("--list runs no program, and writes no JSON");

	config_init(&request->config, preset, scheduler);
	for (int i = 0; i < nr_settings; i++)
		config_set(&request->config, settings[i]);
	if (request->launch.sms)
		config_set_one(&request->config, "sms", request->launch.sms);
	config_check(&request->config);
	free(settings);
}

static int simulate(struct request *request)
{
	struct launch launch = request->launch;
	struct report report = {};
	bool has_run, is_written;
	struct watch watch;
	char sms[16];
	int status;

	launch_require_local(&launch, "the model");
	/* Programs size their grids by the SMs that they are told of. */
	snprintf(sms, sizeof(sms), "%u", request->config.sim.sms);
	launch.sms = sms;
	watch_start(&watch, &launch, SIM_LOG_VARIABLE);
	if (fwrite(&request->config.sim, sizeof(request->config.sim), 1, watch.log) != 1 ||
	    fflush(watch.log))
		die("there is no room for a log, so the program is not run: %s", strerror(errno));
	output_open(&request->json);
	has_run = watch_run(&watch, &launch);

	if (has_run)
		report_read(&report, &request->config, &watch);
	if (has_run && output_begin(&request->json))
		write_json(request->json.file, &report);
	is_written = output_end(&request->json);
	if (report.nr_grids || (!watch.status && !watch.nr_gaps))
		write_table(stderr, &report);
	if (has_run)
		watch_put_gaps(&watch, "modelled");
	report_free(&report);
	status = watch_end(&watch);
	return is_written ? status : EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
	struct request request = {};

	command_start(&command, argv);
	parse(&request, argc, argv);
	if (!request.lists)
		return simulate(&request);
	config_list(stdout, &request.config);
	flush_stdout();
	return 0;
}
