// SPDX-License-Identifier: MIT
/* `vgpu check`: runs a program with libvgpu's checker on, and sums up what its processes found. */
#include <stdlib.h>
#include <string.h>

#include "check/log.h"
#include "command.h"
#include "output.h"
#include "tool_log.h"
#include "watch.h"

#define EXIT_ERRORS 1

static const char usage[] =
	"usage: vgpu check [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
	"\n"
	"Runs a CUDA or OpenCL program and reports its bad accesses, data races, uses of\n"
	"uninitialized memory, misused barriers and masks, bad frees and leaks. Build with\n"
	"-lineinfo to get source lines.\n"
	"\n"
	"  --json=FILE  also write the reports to FILE\n" WATCH_USAGE
	"  --gpu=MAJOR.MINOR, --devices=N, --force\n"
	"                         as for `vgpu run`\n"
	"\n"
	"The exit status is 1 if there was an error, and otherwise the program's. It is never\n"
	"0 if some of the program's work was not checked.\n";

static const struct command command = { "vgpu check", usage, true };

struct totals {
	unsigned int errors, warnings;
};

/* A report's strings, which have a NUL at @end. */
struct strings {
	const char *at, *end;
};

static const char *next_string(struct strings *strings)
{
	const char *string = strings->at;

	if (string >= strings->end)
		return "";
	strings->at += strlen(string) + 1;
	return string;
}

static void put_access(struct json *json, const struct check_log_access *access,
		       struct strings *strings)
{
	const char *action = next_string(strings);
	const char *kernel = next_string(strings);
	const char *file = next_string(strings);

	json_begin(json, NULL, '{');
	json_string(json, "action", action);
	json_integer(json, "stream", access->stream);
	if (*kernel) {
		json_string(json, "kernel", kernel);
		json_triple(json, "block", access->block);
		json_triple(json, "thread", access->thread);
		json_integer(json, "ptx_line", access->ptx_line);
	}
	if (*file) {
		json_string(json, "file", file);
		json_integer(json, "line", access->line);
	}
	json_end(json, '}');
}

static void put_report(struct json *json, const struct check_log_report *report, const char *text)
{
	struct strings strings = { text, text + report->text_size };
	const char *memory;

	json_begin(json, NULL, '{');
	json_string(json, "severity", report->is_warning ? "warning" : "error");
	json_string(json, "kind", next_string(&strings));
	json_string(json, "message", next_string(&strings));
	memory = next_string(&strings);
	json_begin(json, "accesses", '[');
	for (int i = 0; i < report->nr_accesses; i++)
		put_access(json, &report->accesses[i], &strings);
	json_end(json, ']');
	json_string(json, "memory", memory);
	json_end(json, '}');
}

/* Returns the report's strings, to be freed, or NULL if the log has no further whole report. */
static char *read_report(struct watch *watch, struct check_log_report *report)
{
	size_t size = fread(report, 1, sizeof(*report), watch->log);
	char *text = NULL;

	if (size == sizeof(*report) && report->nr_accesses <= CHECK_LOG_MAX_ACCESSES)
		text = calloc((size_t)report->text_size + 1, 1);
	if (text && fread(text, report->text_size, 1, watch->log) == 1)
		return text;
	free(text);
	if (size)
		watch_add_gap(watch, "the log is damaged");
	return NULL;
}

/* @out is NULL if no JSON is wanted. */
static struct totals sum_up(struct watch *watch, FILE *out)
{
	struct json json = { .out = out };
	struct check_log_report report;
	struct totals totals = {};
	char *text;

	if (out) {
		json_begin(&json, NULL, '{');
		json_begin(&json, "reports", '[');
	}
	while ((text = read_report(watch, &report))) {
		if (report.is_warning)
			totals.warnings++;
		else
			totals.errors++;
		if (out)
			put_report(&json, &report, text);
		free(text);
	}
	if (out) {
		json_end(&json, ']');
		json_integer(&json, "errors", totals.errors);
		json_integer(&json, "warnings", totals.warnings);
		watch_put_json(watch, &json);
		json_end(&json, '}');
	}
	return totals;
}

/* "0 errors" is only for a run that was checked to the end. */
static void put_verdict(const struct watch *watch, struct totals totals)
{
	watch_put_gaps(watch, "checked");
	if (!watch->header->nr_processes && !watch->nr_gaps)
		fputs("vgpu check: no process used vgpu\n", stderr);
	fputs(watch->nr_gaps ? "vgpu check: incomplete: " : "vgpu check: ", stderr);
	if (watch->nr_gaps && !totals.errors)
		fputs("no error in what was checked", stderr);
	else
		fprintf(stderr, "%u error%s", totals.errors, totals.errors == 1 ? "" : "s");
	fprintf(stderr, ", %u warning%s\n", totals.warnings, totals.warnings == 1 ? "" : "s");
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", required_argument, NULL, 'j' },
		WATCH_OPTIONS,
	};
	struct launch launch = {};
	struct output json = {};
	struct totals totals = {};
	bool has_run, is_written;
	struct watch watch;
	int status;

	command_start(&command, argv);
	while (launch_next_option(&launch, argc, argv, options) != -1)
		json.path = optarg;
	launch_require_local(&launch, "the checker");
	/* It needs to see steps in the order of their effects. */
	launch_require_one_sm(&launch, "the checker");
	watch_start(&watch, &launch, "VGPU_CHECK");
	output_open(&json);
	has_run = watch_run(&watch, &launch);

	if (has_run)
		totals = sum_up(&watch, output_begin(&json));
	is_written = output_end(&json);
	if (has_run)
		put_verdict(&watch, totals);
	status = watch_end(&watch);
	if (!is_written)
		return EXIT_TROUBLE;
	return totals.errors ? EXIT_ERRORS : status;
}
