/* SPDX-License-Identifier: MIT */
/* What OpenCL forbids a launch and the device cannot know, for `vgpu check`. */
#ifndef VGPU_OPENCL_RULES_H
#define VGPU_OPENCL_RULES_H

#include "../core/opencl.h"

/* For its flags and its latest mappings. Rules for which there is no room go unchecked. */
#define RULES_PER_ARGUMENT 4
/* Before each argument in local memory, if there is room, so that an overrun meets no neighbour. */
#define LOCAL_GAP 128

struct rules {
	vgpuCheckRule *at;
	size_t count, room;
};

static inline void rules_add(struct rules *rules, enum vgpuCheckRuleKind kind, uint64_t address,
			     size_t size)
{
	if (rules->count < rules->room)
		rules->at[rules->count++] = (vgpuCheckRule){ kind, address, size };
}

/* Adds what follows from a buffer's flags, and from how it is mapped now. */
void buffer_add_rules(cl_mem buffer, struct rules *rules);

#endif
