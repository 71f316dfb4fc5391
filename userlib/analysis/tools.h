/* SPDX-License-Identifier: MIT */
/* The table of tools, and which of them can watch one program together. */
#ifndef VGPU_ANALYSIS_TOOLS_H
#define VGPU_ANALYSIS_TOOLS_H

#include <stdbool.h>
#include <stddef.h>

/* What a tool does to a run, which another may be unable to bear. */
enum vgpu_tool_effect {
	/* It has an observer. */
	VGPU_TOOL_STEPS = 1 << 0,
	/* Its observer picks or drives. */
	VGPU_TOOL_SCHEDULES = 1 << 1,
	/* It sets spaces_memory, which changes addresses and adds instructions. */
	VGPU_TOOL_INSTRUMENTS = 1 << 2,
	/* It takes the engine's counters. */
	VGPU_TOOL_COUNTS = 1 << 3,
};

struct vgpu_tool;

/* Makes a tool from a value of its variable. Returns NULL, or what went wrong. */
typedef const char *vgpu_tool_starter(const char *value, struct vgpu_tool **tool);

vgpu_tool_starter vgpu_check_start, vgpu_sim_start, vgpu_shuffle_start;

/*
 * X(variable, name, starter, effects, the effects that it cannot bear)
 *
 * A variable holds one value for each command that asked for the tool, with colons between them,
 * and each value starts an instance. The profiler needs no hooks, and libvgpu starts it itself.
 */
#define VGPU_TOOLS(X)                                                                            \
	X("VGPU_CHECK", "vgpu check", vgpu_check_start, VGPU_TOOL_STEPS | VGPU_TOOL_INSTRUMENTS, \
	  0)                                                                                     \
	X("VGPU_SIM", "vgpu sim", vgpu_sim_start, VGPU_TOOL_STEPS | VGPU_TOOL_SCHEDULES,         \
	  VGPU_TOOL_SCHEDULES | VGPU_TOOL_INSTRUMENTS)                                           \
	X("VGPU_SHUFFLE", "vgpu run --shuffle", vgpu_shuffle_start,                              \
	  VGPU_TOOL_STEPS | VGPU_TOOL_SCHEDULES, VGPU_TOOL_SCHEDULES)                            \
	X("VGPU_PROF_LOG", "vgpu prof", NULL, VGPU_TOOL_COUNTS, VGPU_TOOL_STEPS | VGPU_TOOL_COUNTS)

/* Whether the environment asks for two tools that cannot run together; @why then names them. */
bool vgpu_tools_conflict(char *why, size_t size);

#endif
