// SPDX-License-Identifier: MIT
/* Finds the tools that a process runs under, and those that would spoil each other's reports. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "../os/files.h"
#include "tool_log.h"
#include "tools.h"

#define ROW(variable, name, start, effects, cannot_bear) { variable, name, effects, cannot_bear },

static const struct row {
	const char *variable;
	const char *name;
	unsigned int effects;
	unsigned int cannot_bear;
} rows[] = { VGPU_TOOLS(ROW) };

#define MAX_CLOSED_DESCRIPTORS 4
#define MAX_ANCESTORS 256

static void add_value(char values[VGPU_TOOL_VALUES_SIZE], const char *value)
{
	size_t length = strlen(values), size = strlen(value);

	for (const char *at = values; (at = strstr(at, value)); at++)
		if ((at == values || at[-1] == ':') && (!at[size] || at[size] == ':'))
			return;
	snprintf(values + length, VGPU_TOOL_VALUES_SIZE - length, "%s%s", length ? ":" : "", value);
}

/* A log got the lowest free number, so no long run of free ones comes before it. */
static void find_log(struct vgpu_tool_requests *requests, long pid)
{
	for (int fd = 0, closed = 0; closed <= MAX_CLOSED_DESCRIPTORS; fd++) {
		char path[64], target[64] = "", name[64];

		snprintf(path, sizeof(path), "/proc/%ld/fd/%d", pid, fd);
		closed += readlink(path, target, sizeof(target) - 1) < 0;
		for (int i = 0; i < VGPU_NR_TOOLS; i++) {
			snprintf(name, sizeof(name), "/memfd:%s (deleted)", rows[i].variable);
			if (!strcmp(target, name))
				add_value(requests->values[i], path);
		}
	}
}

/* Returns the process's parent, or 0. */
static long visit_ancestor(struct vgpu_tool_requests *requests, long pid)
{
	char text[128];
	const char *end;
	ssize_t size;
	int fd;

	snprintf(text, sizeof(text), "/proc/%ld/stat", pid);
	fd = fd_lift(open(text, O_RDONLY | O_CLOEXEC));
	if (fd < 0)
		return 0;
	size = read(fd, text, sizeof(text) - 1);
	close(fd);
	text[size < 0 ? 0 : size] = '\0';
	/* It starts with "PID (NAME) STATE PARENT". */
	end = strrchr(text, ')');
	if (strstr(text, " (vgpu-"))
		find_log(requests, pid);
	return end && strlen(end) > 4 ? strtol(end + 4, NULL, 10) : 0;
}

void vgpu_tools_find(struct vgpu_tool_requests *requests)
{
	/* A program with more rights than its caller reports nothing to it. */
	long pid = getauxval(AT_SECURE) ? 0 : getppid();

	for (int i = 0; i < VGPU_NR_TOOLS; i++)
		snprintf(requests->values[i], VGPU_TOOL_VALUES_SIZE, "%s",
			 secure_getenv(rows[i].variable) ?: "");
	for (int i = 0; pid > 0 && i < MAX_ANCESTORS; i++)
		pid = visit_ancestor(requests, pid);
}

unsigned int vgpu_tools_effects(const struct vgpu_tool_requests *requests)
{
	unsigned int effects = 0;

	for (int i = 0; i < VGPU_NR_TOOLS; i++)
		effects |= requests->values[i][0] ? rows[i].effects : 0;
	return effects;
}

void vgpu_tools_give_up(const char *text)
{
	struct vgpu_tool_requests requests;

	vgpu_tools_find(&requests);
	for (int i = 0; i < VGPU_NR_TOOLS; i++)
		for (char *rest = requests.values[i];
		     rest && (rows[i].effects & VGPU_TOOL_REPORTS);)
			tool_log_gap_at(strsep(&rest, ":"), text);
}

void vgpu_tools_out_of_memory(void)
{
	fputs("vgpu: the tool that watches this program is out of memory\n", stderr);
	vgpu_tools_give_up("left the tool without memory");
	abort();
}

static const char *describe(unsigned int effects)
{
	if (effects & VGPU_TOOL_STEPS)
		return "keeps the engine from counting";
	if (effects & VGPU_TOOL_SCHEDULES)
		return "also chooses the order of warps";
	if (effects & VGPU_TOOL_INSTRUMENTS)
		return "changes the addresses and instructions of kernels";
	return "also takes the counters";
}

static bool both_are_asked_for(const struct vgpu_tool_requests *requests, const struct row *a,
			       const struct row *b)
{
	const char *first = requests->values[a - rows], *second = requests->values[b - rows];

	return *first && *second && (a != b || strchr(first, ':'));
}

bool vgpu_tools_conflict(const struct vgpu_tool_requests *requests, char *why, size_t size)
{
	for (const struct row *a = rows; a < rows + VGPU_NR_TOOLS; a++) {
		for (const struct row *b = rows; b < rows + VGPU_NR_TOOLS; b++) {
			if (!(a->cannot_bear & b->effects) || !both_are_asked_for(requests, a, b))
				continue;
			snprintf(why, size, "`%s` cannot run together with %s`%s`, which %s",
				 a->name, a == b ? "another " : "", b->name,
				 describe(a->cannot_bear & b->effects));
			return true;
		}
	}
	return false;
}
