// SPDX-License-Identifier: MIT
/* Starts the tools that the process runs under. */
#include "analysis.h"
#include "observer.h"
#include "tools.h"

#define ROW(variable, name, start, ...) start,

static vgpu_tool_starter *const starters[] = { VGPU_TOOLS(ROW) };

static const char *add(struct vgpu_tools *tools, vgpu_tool_starter *starter, const char *value)
{
	struct vgpu_tool *tool, **end = &tools->first;
	const char *problem = starter(value, &tool);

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

static const char *add_all(struct vgpu_tools *tools, struct vgpu_tool_requests *requests)
{
	const char *problem = NULL;

	for (int i = 0; i < VGPU_NR_TOOLS; i++) {
		char *rest = requests->values[i][0] ? requests->values[i] : NULL;

		while (rest && !problem)
			problem = add(tools, starters[i], strsep(&rest, ":"));
	}
	return problem;
}

static const char *check_backend(const struct vgpu_tools *tools)
{
	if (tools->needs_local && !strcmp(getenv("VGPU_DEVICE") ?: "", "drm"))
		return "the tool watches the engine in the process, and cannot use VGPU_DEVICE=drm";
	return NULL;
}

static void start(struct vgpu_tools *tools)
{
	char text[sizeof(tools->problem) + 32];
	struct vgpu_tool_requests requests;

	vgpu_tools_find(&requests);
	tools->needs_local = vgpu_tools_effects(&requests) & VGPU_TOOL_STEPS;
	tools->needs_one_sm = vgpu_tools_effects(&requests) & VGPU_TOOL_SERIALISES;
	if (!vgpu_tools_conflict(&requests, tools->problem, sizeof(tools->problem)))
		snprintf(tools->problem, sizeof(tools->problem), "%s",
			 check_backend(tools)		   ?:
				 add_all(tools, &requests) ?:
							     "");
	if (!tools->problem[0])
		return;
	/* A program may not show the error, and its tools would then seem to find nothing. */
	fprintf(stderr, "vgpu: %s\n", tools->problem);
	snprintf(text, sizeof(text), "was refused a device: %s", tools->problem);
	vgpu_tools_give_up(text);
}

const char *vgpu_tools_start(struct vgpu_tools *tools)
{
	if (!tools->have_started)
		start(tools);
	tools->have_started = true;
	return tools->problem[0] ? tools->problem : NULL;
}
