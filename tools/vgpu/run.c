// SPDX-License-Identifier: MIT
/* `vgpu run`: sets up the environment in which a program finds vgpu, and becomes that program. */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "environment.h"
#include "launch.h"
#include "run.h"
#include "tools.h"

static const char usage[] =
	"usage: vgpu run [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
	"\n"
	"Runs a CUDA or OpenCL program, and whatever it starts, on vgpu.\n"
	"\n"
	"  --device=drm|local  use the kernel driver, or threads in the process, and never the\n"
	"                      other (default: the driver if it is loaded)\n"
	"  --gpu=MAJOR.MINOR   play a GPU of compute capability 7.5, 8.0, 8.6, 8.9, 9.0, 10.0 or\n"
	"                      12.0 (default: the lowest that can run the program's code)\n"
	"  --sms=N             SMs of a local device (default: one a CPU)\n"
	"  --devices=N         local devices (default: 1)\n"
	"  --shuffle=SEED      run warps in a seeded, repeatable order, on one local SM\n"
	"  --force             run a program even if it seems unable to use vgpu\n";

static const struct command command = { "vgpu run", usage, true };

static void shuffle(struct launch *launch, const char *seed)
{
	char *end;

	errno = 0;
	strtoull(seed, &end, 10);
	if (*seed < '0' || *seed > '9' || *end || errno)
		command_misuse("--shuffle needs a number of up to 64 bits, not '%s'", seed);
	launch_require_local(launch, "--shuffle");
	launch_require_one_sm(launch, "--shuffle");
	set_variable("VGPU_SHUFFLE", seed, "", false);
}

/* A script may swallow our status, and the tools above it would then seem to find nothing. */
static void tell_tools(const struct launch *launch, const char *why)
{
	char text[512];

	snprintf(text, sizeof(text), "refused to run %.64s: %s", launch->program[0], why);
	vgpu_tools_give_up(text);
}

/* Every tool starts its program through this command, so here they all meet. */
static void refuse_conflicts(struct launch *launch)
{
	struct vgpu_tool_requests requests;
	char why[256];

	vgpu_tools_find(&requests);
	if (vgpu_tools_conflict(&requests, why, sizeof(why))) {
		tell_tools(launch, why);
		die("%s", why);
	}
	if (!(vgpu_tools_effects(&requests) & VGPU_TOOL_SERIALISES) || !launch->sms)
		return;
	if (strtol(launch->sms, NULL, 10) != 1)
		tell_tools(launch, "the checker runs on one SM");
	launch_require_one_sm(launch, "the checker");
}

/* Not among the variables that `vgpu cdi` writes, where it would replace the image's PATH. */
static void use_our_nvidia_smi(const char *prefix)
{
	/* With no PATH, programs are found in default places, which must stay. */
	if (!getenv("PATH"))
		set_variable("PATH", "/bin:/usr/bin", "", false);
	set_variable("PATH", prefix, "/lib/vgpu/bin", true);
}

int run_command(const char *prefix, int argc, char **argv)
{
	static const struct option options[] = {
		{ "shuffle", required_argument, NULL, 's' },
		LAUNCH_OPTIONS,
	};
	struct launch launch = {};
	const char *seed = NULL;
	int status;

	command_start(&command, argv);
	while (launch_next_option(&launch, argc, argv, options) != -1)
		seed = optarg;
	if (seed)
		shuffle(&launch, seed);
	refuse_conflicts(&launch);
	if (!launch.force && !inspect_program(launch.program[0])) {
		tell_tools(&launch, "it cannot use vgpu");
		return EXIT_CANNOT_RUN;
	}

	launch_export(&launch);
	use_our_libraries(prefix);
	use_our_nvidia_smi(prefix);
	execvp(launch.program[0], launch.program);
	status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	warn("%s", launch.program[0]);
	return status;
}
