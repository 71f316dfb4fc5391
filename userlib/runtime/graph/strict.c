// SPDX-License-Identifier: MIT
/* What a GPU fixes about a node when its graph is instantiated. */
#include <string.h>

#include "graph.h"

static bool is_one_row(const vgpuExtent *extent)
{
	return extent->height <= 1 && extent->depth <= 1;
}

#define SAME(a, b, member) (!memcmp(&(a)->member, &(b)->member, sizeof((a)->member)))

static const char *copy_change(const vgpuMemcpy3DParams *old, const vgpuMemcpy3DParams *copy)
{
	if (old->kind != copy->kind)
		return "the kind of a copy";
	if (is_one_row(&old->extent) && is_one_row(&copy->extent))
		return NULL;
	if (SAME(old, copy, dst) && SAME(old, copy, src) && SAME(old, copy, extent))
		return NULL;
	return "a copy of several rows";
}

static const char *fill_change(const vgpuMemset3DParams *old, const vgpuMemset3DParams *fill)
{
	if (is_one_row(&old->extent) && is_one_row(&fill->extent))
		return NULL;
	if (SAME(old, fill, extent) && SAME(old, fill, dst.rowPitch) &&
	    SAME(old, fill, patternSize))
		return NULL;
	return "the shape of a fill of several rows";
}

static const char *mem_ops_change(const vgpuMemOpsNodeParams *old, const vgpuMemOpsNodeParams *ops)
{
	if (old->count != ops->count)
		return "the number of memory operations";
	for (unsigned int i = 0; ops->ops && i < ops->count; i++)
		if (old->ops[i].type != ops->ops[i].type)
			return "the type of a memory operation";
	return NULL;
}

const char *node_forbidden_change(const vgpuGraphNodeParams *old, const vgpuGraphNodeParams *params)
{
	switch (old->type) {
	case vgpuGraphNodeTypeKernel:
		return SAME(old, params, kernel.flags) ? NULL : "whether a launch is cooperative";
	case vgpuGraphNodeTypeMemcpy:
		return copy_change(&old->copy, &params->copy);
	case vgpuGraphNodeTypeMemset:
		return fill_change(&old->fill, &params->fill);
	case vgpuGraphNodeTypeMemOps:
		return mem_ops_change(&old->memOps, &params->memOps);
	default:
		return NULL;
	}
}
