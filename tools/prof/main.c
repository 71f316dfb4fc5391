// SPDX-License-Identifier: MIT
/* vgpu prof: runs a program with its kernels counted, and reports. */
#include "output.h"
#include "report.h"

static const char usage[] =
	"usage: vgpu prof [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
	"\n"
	"Runs a CUDA or OpenCL program, and prints what its kernels did and what to change.\n"
	"Compile it with -lineinfo to get source lines.\n"
	"\n"
	"  --json=FILE   every launch, transfer and source line\n"
	"  --trace=FILE  a timeline of the streams, for https://ui.perfetto.dev\n"
	"  --html=FILE   one page with the annotated source and pictures of accesses\n" WATCH_USAGE
	"  --device=drm|local, --gpu=MAJOR.MINOR, --sms=N, --devices=N, --force   as for `vgpu run`\n";

static const struct command command = { "vgpu prof", usage, true };

enum {
	OUTPUT_JSON,
	OUTPUT_TRACE,
	OUTPUT_HTML,
	NR_OUTPUTS
};

static const struct option options[] = {
	{ "json", required_argument, NULL, OUTPUT_JSON },
	{ "trace", required_argument, NULL, OUTPUT_TRACE },
	{ "html", required_argument, NULL, OUTPUT_HTML },
	WATCH_OPTIONS,
};

static void (*const writers[NR_OUTPUTS])(FILE *out, const struct profile *profile) = {
	[OUTPUT_JSON] = write_json,
	[OUTPUT_TRACE] = write_trace,
	[OUTPUT_HTML] = write_html,
};

int main(int argc, char **argv)
{
	struct output outputs[NR_OUTPUTS] = {};
	struct launch launch = {};
	bool has_run, is_written = true;
	struct profile profile = {};
	struct watch watch;
	int option, status;

	command_start(&command, argv);
	while ((option = launch_next_option(&launch, argc, argv, options)) != -1)
		outputs[option].path = optarg;
	watch_start(&watch, &launch, PROF_LOG_VARIABLE);
	for (int i = 0; i < NR_OUTPUTS; i++)
		output_open(&outputs[i]);
	has_run = watch_run(&watch, &launch);

	if (has_run)
		profile_read(&profile, &watch);
	for (int i = 0; i < NR_OUTPUTS; i++) {
		if (has_run && output_begin(&outputs[i]))
			writers[i](outputs[i].file, &profile);
		is_written &= output_end(&outputs[i]);
	}
	if (profile.nr_events || (!watch.status && !watch.nr_gaps))
		write_table(stderr, &profile);
	if (has_run)
		watch_put_gaps(&watch, "measured");
	profile_free(&profile);
	status = watch_end(&watch);
	return is_written ? status : EXIT_TROUBLE;
}
