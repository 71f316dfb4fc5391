// SPDX-License-Identifier: MIT
/* The vgpu command. Every subcommand but `run` is a program of its own in libexec/vgpu. */
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "run.h"

static const struct command command = { "vgpu", "usage: vgpu COMMAND [ARGUMENT...]\n", true };

static const struct {
	const char *name;
	const char *summary;
} subcommands[] = {
	{ "build", "build an unedited CUDA project so that it runs on vgpu" },
	{ "vm", "run a command in a guest that has vgpu.ko loaded" },
	{ "info", "list the devices" },
	{ "cdi", "describe vgpu to Podman, Docker and Kubernetes" },
	{ "top", "show the clients of the driver and their load" },
	{ "check", "find a program's memory errors and races" },
	{ "prof", "measure a program's kernels" },
	{ "sim", "model the timing of a program's kernels" },
	{ "dis", "turn PTX or a program image into assembly text" },
	{ "as", "turn assembly text into a program image" },
	{ "dump", "decode the dump that a hang or fault left" },
};

static bool find_subcommand(const char *prefix, const char *name, char path[PATH_MAX])
{
	return !strchr(name, '/') &&
	       snprintf(path, PATH_MAX, "%s/libexec/vgpu/vgpu-%s", prefix, name) < PATH_MAX &&
	       !access(path, F_OK);
}

static void usage(FILE *out, const char *prefix)
{
	char path[PATH_MAX];

	fprintf(out, "%s\n  run      run a CUDA or OpenCL program on vgpu\n", command.usage);
	for (size_t i = 0; i < sizeof(subcommands) / sizeof(subcommands[0]); i++)
		if (find_subcommand(prefix, subcommands[i].name, path))
			fprintf(out, "  %-8s %s\n", subcommands[i].name, subcommands[i].summary);
	fputs("  version  print the version\n\n"
	      "`vgpu help COMMAND` describes a command.\n",
	      out);
}

static int dispatch(const char *prefix, int argc, char **argv)
{
	char path[PATH_MAX];

	if (!strcmp(argv[0], "version") || !strcmp(argv[0], "--version")) {
		puts("vgpu " VGPU_VERSION);
		flush_stdout();
		return 0;
	}
	if (!strcmp(argv[0], "run"))
		return run_command(prefix, argc, argv);
	if (!find_subcommand(prefix, argv[0], path))
		die("'%s' is not a command; `vgpu help` lists them", argv[0]);
	argv[0] = path;
	execv(path, argv);
	warn("%s", path);
	return EXIT_CANNOT_RUN;
}

static bool asks_for_help(const char *word)
{
	return !strcmp(word, "help") || !strcmp(word, "--help") || !strcmp(word, "-h");
}

int main(int argc, char **argv)
{
	const char *prefix;

	command_start(&command, argv);
	prefix = command_prefix(1);
	if (argc < 2) {
		usage(stderr, prefix);
		return EXIT_TROUBLE;
	}
	if (!asks_for_help(argv[1]))
		return dispatch(prefix, argc - 1, argv + 1);
	if (argc > 2 && !asks_for_help(argv[2]))
		return dispatch(prefix, 2, (char *[]){ argv[2], "--help", NULL });
	usage(stdout, prefix);
	flush_stdout();
	return 0;
}
