// SPDX-License-Identifier: MIT
/* What an analysis tool hears of the process as a whole. */
#include "tool.h"

vgpuError_t tool_refused(enum vgpu_tool_call call, const void *address)
{
	if (last_error() == vgpuErrorInvalidValue)
		for_each_tool(tool, refused)
			tool->refused(tool, call, (uintptr_t)address, self.message);
	return last_error();
}

int vgpuCheckIsOn(void)
{
	API_CALL;

	return !runtime_init() && TOOL_HAS(set_rules);
}
