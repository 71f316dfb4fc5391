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
	/* Each of its values is the path of a log: see tool_log.h. */
	VGPU_TOOL_REPORTS = 1 << 4,
	/* It must see steps in the order of their effects, so the device gets one SM. */
	VGPU_TOOL_SERIALISES = 1 << 5,
};

struct vgpu_tool;

/* Makes a tool from a value of its variable. Returns NULL, or what went wrong. */
typedef const char *vgpu_tool_starter(const char *value, struct vgpu_tool **tool);

vgpu_tool_starter vgpu_check_start, vgpu_sim_start, vgpu_shuffle_start, vgpu_prof_start;

/*
 * X(variable, name, starter, effects, the effects that it cannot bear)
 *
 * A variable holds one value for each command that asked for the tool, with colons between them,
 * and each value starts an instance.
 */
#define VGPU_TOOLS(X)                                                                            \
	X("VGPU_CHECK", "vgpu check", vgpu_check_start,                                          \
	  VGPU_TOOL_STEPS | VGPU_TOOL_INSTRUMENTS | VGPU_TOOL_REPORTS | VGPU_TOOL_SERIALISES, 0) \
	X("VGPU_SIM", "vgpu sim", vgpu_sim_start,                                                \
	  VGPU_TOOL_STEPS | VGPU_TOOL_SCHEDULES | VGPU_TOOL_REPORTS,                             \
	  VGPU_TOOL_SCHEDULES | VGPU_TOOL_INSTRUMENTS)                                           \
	X("VGPU_SHUFFLE", "vgpu run --shuffle", vgpu_shuffle_start,                              \
	  VGPU_TOOL_STEPS | VGPU_TOOL_SCHEDULES, VGPU_TOOL_SCHEDULES)                            \
	X("VGPU_PROF_LOG", "vgpu prof", vgpu_prof_start, VGPU_TOOL_COUNTS | VGPU_TOOL_REPORTS,   \
	  VGPU_TOOL_STEPS | VGPU_TOOL_COUNTS)

#define VGPU_TOOL_ONE(...) 1,
#define VGPU_NR_TOOLS ((int)sizeof((char[]){ VGPU_TOOLS(VGPU_TOOL_ONE) }))
#define VGPU_TOOL_VALUES_SIZE 1024

/* The values for each row of the table. */
struct vgpu_tool_requests {
	char values[VGPU_NR_TOOLS][VGPU_TOOL_VALUES_SIZE];
};

/* Those of the environment, and the logs of the commands among the process's ancestors. */
void vgpu_tools_find(struct vgpu_tool_requests *requests);
unsigned int vgpu_tools_effects(const struct vgpu_tool_requests *requests);
/* Whether two of them cannot run together; @why then names them. */
bool vgpu_tools_conflict(const struct vgpu_tool_requests *requests, char *why, size_t size);

/* Tells each command above this process what it misses. The process is the subject of @text. */
void vgpu_tools_give_up(const char *text);
__attribute__((noreturn)) void vgpu_tools_out_of_memory(void);

#endif
