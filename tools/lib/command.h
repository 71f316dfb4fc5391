/* SPDX-License-Identifier: MIT */
/* What every vgpu command does alike: its name in messages, its usage, and its exit statuses. */
#ifndef VGPU_TOOLS_COMMAND_H
#define VGPU_TOOLS_COMMAND_H

#include <signal.h>
#include <stdbool.h>

/* A command that runs no program ends with 1 if it fails, and with this if it is called wrongly. */
#define EXIT_USAGE 2

/* One that runs a program has those of env(1), which stand apart from the program's own. */
#define EXIT_TROUBLE 125
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

struct command {
	/* Such as "vgpu run". */
	const char *name;
	const char *usage;
	bool runs_program;
};

/* Comes first. Messages of err(3) and getopt(3) then start with the name. */
void command_start(const struct command *command, char **argv);

/* For what getopt_long() returned and the caller does not know: 'h', or a wrong option. */
__attribute__((noreturn)) void command_other_option(int option);

/* These print a message and exit: for a wrong call, and for any other failure. */
__attribute__((noreturn, format(printf, 1, 2))) void command_misuse(const char *format, ...);
__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);

/* Returns @memory, or dies for the lack of it. */
void *need(void *memory);

/* Dies if anything that was printed did not reach standard output. */
void flush_stdout(void);

/* Makes a closed pipe and the limit on the size of files errors of a write. Gives the old mask. */
void block_write_signals(sigset_t *before);

/* The folder that holds bin/ and lib/, for a program that is @depth folders below it. */
const char *command_prefix(int depth);

#endif
