/* SPDX-License-Identifier: MIT */
/* The analysis tool, if there is one. memory/tool.h and stream/tool.h tell it of their parts. */
#ifndef VGPU_RUNTIME_TOOL_H
#define VGPU_RUNTIME_TOOL_H

#include "analysis.h"
#include "runtime.h"

#define TOOL_HAS(member) __builtin_expect(runtime.tool &&runtime.tool->member, 0)

/* Returns the last error, which says why the call is refused. A launch has no @address. */
vgpuError_t tool_refused(enum vgpu_tool_call call, const void *address);

#endif
