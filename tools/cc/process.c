// SPDX-License-Identifier: MIT
/* Finding and running the programs that do the work. No shell sees a command. */
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cc.h"
#include "path.h"

static const char *find_program(const char *name)
{
	char *path = allocate(PATH_MAX);

	return path_find(name, path) ? path : NULL;
}

/* NULL if it is unset or empty. */
static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

const char *find_clang(void)
{
	const char *chosen = variable("VGPU_CLANG");
	const char *path = find_program(chosen ? chosen : "clang-19");

	if (!path && chosen)
		die("VGPU_CLANG names %s, which is not a program", chosen);
	if (!path)
		die("clang-19 is not on PATH: install the package clang-19, or set VGPU_CLANG");
	return path;
}

/* The headers call nothing of libclc, so it is linked only when it is asked for. Else NULL. */
const char *find_libclc(void)
{
	const char *path = variable("VGPU_LIBCLC");

	if (path && access(path, R_OK))
		die("VGPU_LIBCLC names %s: %m", path);
	return path;
}

/* What compiles plain C and C++, and links: g++ as with nvcc, or clang where there is none. */
const char *find_host_compiler(const struct options *opt)
{
	const char *name = opt->host_compiler, *path;
	struct stat status;

	if (!name) {
		path = find_program("g++");
		return path ? path : find_clang();
	}
	if (!stat(name, &status) && S_ISDIR(status.st_mode))
		name = format("%s/g++", name);
	path = find_program(name);
	if (!path)
		die("-ccbin names %s, which is not a program", name);
	return path;
}

/* In nvcc's form, which CMake reads to learn how to link. */
static void show(const struct words *command)
{
	fputs("#$", stderr);
	for (size_t i = 0; i < command->count; i++) {
		const char *word = command->at[i];

		fprintf(stderr, strpbrk(word, " \t") ? " \"%s\"" : " %s", word);
	}
	fputc('\n', stderr);
}

/* Returns the exit status. Standard error goes to the descriptor @errors. */
static int execute(const struct options *opt, const struct words *command, int errors)
{
	const char *name = command->at[0];
	posix_spawn_file_actions_t actions;
	int error, status;
	pid_t child;

	if (opt->verbose || opt->dry_run)
		show(command);
	if (opt->dry_run)
		return 0;
	error = posix_spawn_file_actions_init(&actions);
	if (!error && errors != STDERR_FILENO)
		error = posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
	if (!error)
		error = posix_spawnp(&child, name, &actions, NULL, (char **)command->at, environ);
	if (error)
		die("cannot run %s: %s", name, strerror(error));
	posix_spawn_file_actions_destroy(&actions);
	while (waitpid(child, &status, 0) < 0)
		if (errno != EINTR)
			die("cannot wait for %s: %m", name);
	if (WIFSIGNALED(status))
		die("%s was stopped by a signal: %s", name, strsignal(WTERMSIG(status)));
	return WEXITSTATUS(status);
}

/* A command that fails has said why, and its status becomes ours. */
void run(const struct options *opt, const struct words *command)
{
	int status = execute(opt, command, STDERR_FILENO);

	if (status)
		exit(status);
}

/* Returns whether the command succeeded. What it said is not shown, but put in @messages. */
bool attempt(const struct options *opt, const struct words *command, char **messages)
{
	int errors = memfd_create("messages", 0), status;

	if (errors < 0)
		die("cannot make a file for the messages of %s: %m", command->at[0]);
	status = execute(opt, command, errors);
	*messages = read_file(format("/proc/self/fd/%d", errors), NULL);
	close(errors);
	return !status;
}
