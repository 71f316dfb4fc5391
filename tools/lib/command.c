// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

static const struct command *self;

/*
 * A file that got the number of a closed standard stream would get its text too. What takes its
 * place here cannot be read or written either, and a program that we start finds it closed.
 */
static void reserve_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH | O_CLOEXEC) < 0)
			return;
}

void command_start(const struct command *command, char **argv)
{
	reserve_standard_streams();
	self = command;
	argv[0] = (char *)command->name;
	program_invocation_short_name = argv[0];
}

/* What a failing command holds is not worth a report from a leak checker. */
static __attribute__((noreturn)) void leave(int status)
{
	fflush(NULL);
	_Exit(self->runs_program ? EXIT_TROUBLE : status);
}

static __attribute__((noreturn)) void point_to_usage(void)
{
	fprintf(stderr, "%.*s\n`%s --help` says more.\n", (int)strcspn(self->usage, "\n"),
		self->usage, self->name);
	leave(EXIT_USAGE);
}

void command_other_option(int option)
{
	if (option != 'h')
		point_to_usage();
	fputs(self->usage, stdout);
	flush_stdout();
	exit(0);
}

void command_misuse(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vwarnx(format, args);
	va_end(args);
	point_to_usage();
}

void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vwarnx(format, args);
	va_end(args);
	leave(EXIT_FAILURE);
}

void *need(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

void flush_stdout(void)
{
	if (fflush(stdout) || ferror(stdout))
		die("standard output: %s", strerror(errno));
}

void block_write_signals(sigset_t *before)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &signals, before);
}

/* Everything is found from the program's own path, so the tree can be moved. */
const char *command_prefix(int depth)
{
	static char path[PATH_MAX];
	char *folder;

	if (!realpath("/proc/self/exe", path))
		die("cannot find where vgpu is installed: /proc/self/exe: %s", strerror(errno));
	for (folder = dirname(path); depth; depth--)
		folder = dirname(folder);
	return folder;
}
