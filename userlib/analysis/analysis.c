// SPDX-License-Identifier: MIT
/* Starts the tools that the environment asks for. */
#include "analysis.h"
#include "observer.h"
#include "tools.h"

#define ROW(variable, name, start, ...) { variable, start },

static const struct row {
	const char *variable;
	vgpu_tool_starter *start;
} rows[] = { VGPU_TOOLS(ROW) };

static const char *add(struct vgpu_tools *tools, const struct row *row, const char *value)
{
	struct vgpu_tool *tool, **end = &tools->first;
	const char *problem = row->start(value, &tool);

	if (!problem && tool->observer)
		problem = vgpu_observer_attach(&tools->observers, tool->observer);
	if (problem)
		return problem;
	while (*end)
		end = &(*end)->next;
	tool->next = NULL;
	*end = tool;
	return NULL;
}

static const char *add_each(struct vgpu_tools *tools, const struct row *row)
{
	const char *variable = secure_getenv(row->variable), *problem = NULL;
	char *values, *rest;

	if (!row->start || !variable || !*variable)
		return NULL;
	values = strdup(variable);
	if (!values)
		return "the host is out of memory";
	for (rest = values; rest && !problem;)
		problem = add(tools, row, strsep(&rest, ":"));
	free(values);
	return problem;
}

static void start(struct vgpu_tools *tools)
{
	const char *problem = NULL;

	if (vgpu_tools_conflict(tools->problem, sizeof(tools->problem))) {
		/* A program may not show the error, and its tools would then seem to find nothing. */
		fprintf(stderr, "vgpu: %s\n", tools->problem);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(rows) && !problem; i++)
		problem = add_each(tools, &rows[i]);
	snprintf(tools->problem, sizeof(tools->problem), "%s", problem ?: "");
}

const char *vgpu_tools_start(struct vgpu_tools *tools)
{
	if (!tools->have_started)
		start(tools);
	tools->have_started = true;
	return tools->problem[0] ? tools->problem : NULL;
}
