// SPDX-License-Identifier: MIT
/* A tool hears of the exit even if it keeps no log, as the one in extending.md does not. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../userlib/runtime/core/runtime.h"
#include "tap.h"

#define HEARD 42

static void finish(struct vgpu_tool *tool)
{
	_exit(HEARD);
}

static void a_tool_without_a_log_is_told(void)
{
	static struct vgpu_tool tool = { .exit = finish };
	pid_t child;
	int status;

	fflush(NULL);
	child = fork();
	if (!child) {
		runtime.tools.first = &tool;
		exit(0);
	}
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK(WIFEXITED(status));
	CHECK_EQ(WEXITSTATUS(status), HEARD);
}

TAP_MAIN(TAP_CASE(a_tool_without_a_log_is_told))
