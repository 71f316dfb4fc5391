/* SPDX-License-Identifier: MIT */
/*
 * For commands that run a program under a tool of libvgpu and then report. A report is complete
 * only if the tool has seen all the work of all the program's processes. What it has missed is a
 * gap, which the report names, and with which the command does not exit with 0.
 */
#ifndef VGPU_TOOLS_WATCH_H
#define VGPU_TOOLS_WATCH_H

#include <signal.h>
#include <stdio.h>

#include "json.h"
#include "launch.h"

#define WATCH_MAX_GAPS 12

/* In place of LAUNCH_OPTIONS. */
#define WATCH_OPTIONS { "wait", required_argument, NULL, LAUNCH_WAIT }, LAUNCH_OPTIONS
#define WATCH_USAGE                                                                            \
	"  --wait=SECONDS  how long to wait at the end for a kernel or a process that shows\n" \
	"                  no progress (default: 10)\n"

struct watch {
	/* The tool's part of the log starts at its position. */
	FILE *log;
	struct tool_log_header *header;
	sigset_t program_mask;
	/* The program's, as a shell would give it. */
	int status;
	/* A signal that asked the command to end, or 0. */
	int interruption;
	char *gaps[WATCH_MAX_GAPS];
	int nr_gaps;
};

/*
 * Makes the log, and adds its path to @variable. The paths of commands that this one runs under
 * stay there, with colons between them. From here on a failed write is an error and no signal.
 */
void watch_start(struct watch *watch, const struct launch *launch, const char *variable);

/*
 * Runs the program under `vgpu run`, and waits for it and the processes that it leaves behind. A
 * signal that asks the command to end goes to the program, so that a report on what it had done can
 * follow. Returns false if the program did not start, and there is nothing to report.
 */
bool watch_run(struct watch *watch, const struct launch *launch);

void watch_add_gap(struct watch *watch, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
/* Adds the member "incomplete", if there are gaps. */
void watch_put_json(const struct watch *watch, struct json *json);
/* Prints each gap after "not @verb: ". */
void watch_put_gaps(const struct watch *watch, const char *verb);

/* Frees all, and returns the command's status unless the tool itself has reason for another. */
int watch_end(struct watch *watch);

#endif
