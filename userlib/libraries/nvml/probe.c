// SPDX-License-Identifier: MIT
/* Runs the program that probe.h describes, which lies beside this library. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "devices.h"

static char program[PATH_MAX];

/* Now, as the library's path may be relative and the process may change its folder. */
__attribute__((constructor)) static void find_program(void)
{
	char path[PATH_MAX];
	Dl_info library;

	if (dladdr(program, &library) && realpath(library.dli_fname, path))
		snprintf(program, sizeof(program), "%s/nvml-probe", dirname(path));
}

static int spawn(pid_t *child, int output, nvmlDevice_t device)
{
	char index[16], *arguments[] = { program, device ? index : NULL, NULL };
	posix_spawn_file_actions_t actions;
	int err;

	if (device)
		snprintf(index, sizeof(index), "%u", device->index);
	posix_spawn_file_actions_init(&actions);
	err = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ?:
		      posix_spawn(child, program, &actions, NULL, arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	return err;
}

static bool read_all(int fd, char *bytes, size_t size)
{
	while (size) {
		ssize_t length = TEMP_FAILURE_RETRY(read(fd, bytes, size));

		if (length <= 0)
			return false;
		bytes += length;
		size -= length;
	}
	return true;
}

static bool cannot_run(int err)
{
	fprintf(stderr, "vgpu: NVML cannot run %s: %s\n", program, strerror(err));
	return false;
}

/* The process may reap its children itself, so a whole reply is the only sign of success. */
bool vml_probe(struct probe_reply *reply, nvmlDevice_t device)
{
	int ends[2], err;
	pid_t child = 0;
	bool is_whole;

	if (pipe2(ends, O_CLOEXEC))
		return cannot_run(errno);
	err = spawn(&child, ends[1], device);
	close(ends[1]);
	is_whole = !err && read_all(ends[0], (char *)reply, sizeof(*reply));
	close(ends[0]);
	if (err)
		return cannot_run(err);
	TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
	return is_whole;
}
