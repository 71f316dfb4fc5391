// SPDX-License-Identifier: MIT
/* Finds tools that would spoil each other's reports. `vgpu run` asks, and libvgpu asks again. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools.h"

#define ROW(variable, name, start, effects, cannot_bear) { variable, name, effects, cannot_bear },

static const struct row {
	const char *variable;
	const char *name;
	unsigned int effects;
	unsigned int cannot_bear;
} rows[] = { VGPU_TOOLS(ROW) };

#define NR_ROWS (sizeof(rows) / sizeof(rows[0]))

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

static bool both_are_asked_for(const struct row *a, const struct row *b)
{
	const char *first = secure_getenv(a->variable), *second = secure_getenv(b->variable);

	return first && *first && second && *second && (a != b || strchr(first, ':'));
}

bool vgpu_tools_conflict(char *why, size_t size)
{
	for (const struct row *a = rows; a < rows + NR_ROWS; a++) {
		for (const struct row *b = rows; b < rows + NR_ROWS; b++) {
			if (!(a->cannot_bear & b->effects) || !both_are_asked_for(a, b))
				continue;
			snprintf(why, size, "`%s` cannot run together with %s`%s`, which %s",
				 a->name, a == b ? "another " : "", b->name,
				 describe(a->cannot_bear & b->effects));
			return true;
		}
	}
	return false;
}
