// SPDX-License-Identifier: MIT
/* Two checkers in one process know only what each was told. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "analysis.h"
#include "check/log.h"
#include "tap.h"
#include "tool_log.h"
#include "tools.h"

#define ADDRESS 0x7f0000000000

static struct instance {
	struct vgpu_tool *tool;
	FILE *log;
} first, second;

static void start(struct instance *instance)
{
	const struct tool_log_header header = { .magic = TOOL_LOG_MAGIC };
	char path[64];

	instance->log = tmpfile();
	CHECK(instance->log);
	CHECK(write(fileno(instance->log), &header, sizeof(header)) == sizeof(header));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fileno(instance->log));
	CHECK(!vgpu_check_start(path, &instance->tool));
}

/* The kind of its next report, or "" if it has made no more. */
static const char *next_kind(const struct instance *instance)
{
	struct check_log_report header;
	static char text[4096];
	int fd = fileno(instance->log);

	if (read(fd, &header, sizeof(header)) != sizeof(header) ||
	    header.text_size > sizeof(text) || read(fd, text, header.text_size) != header.text_size)
		return "";
	return text;
}

static void allocate(struct vgpu_tool *tool)
{
	tool->allocate(tool, &(struct vgpu_tool_memory){ .address = ADDRESS, .size = 64 });
}

static void checkers_share_nothing(void)
{
	const struct vgpu_fault trap = { .reason = VGPU_FAULT_TRAP };

	start(&first);
	start(&second);
	allocate(first.tool);
	first.tool->release(first.tool, ADDRESS, 64);
	first.tool->refused(first.tool, VGPU_TOOL_FREE, ADDRESS, "refused");
	second.tool->refused(second.tool, VGPU_TOOL_FREE, ADDRESS, "refused");
	CHECK_STR(next_kind(&first), "double-free");
	CHECK_STR(next_kind(&second), "bad-free");

	/* One that has seen a fault reports no leaks. */
	allocate(first.tool);
	allocate(second.tool);
	first.tool->fault(first.tool, &trap, "a trap");
	first.tool->exit(first.tool);
	second.tool->exit(second.tool);
	CHECK_STR(next_kind(&first), "fault");
	CHECK_STR(next_kind(&first), "");
	CHECK_STR(next_kind(&second), "leak");
	CHECK_STR(next_kind(&second), "");
}

TAP_MAIN(TAP_CASE(checkers_share_nothing))
