/* SPDX-License-Identifier: MIT */
/* The analysis tools, if there are any. memory/tool.h and stream/tool.h tell them of their parts. */
#ifndef VGPU_RUNTIME_TOOL_H
#define VGPU_RUNTIME_TOOL_H

#include "runtime.h"

/* Each tool that has @member. */
#define for_each_tool(tool, member)                                                     \
	for (struct vgpu_tool *tool = runtime.tools.first; __builtin_expect(!!tool, 0); \
	     tool = tool->next)                                                         \
		if (tool->member)

#define TOOL_HAS(member)                     \
	({                                   \
		bool has_ = false;           \
		for_each_tool(tool_, member) \
			has_ = true;         \
		has_;                        \
	})

/* Returns the last error, which says why the call is refused. A launch has no @address. */
vgpuError_t tool_refused(enum vgpu_tool_call call, const void *address);

#endif
