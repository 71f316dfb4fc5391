// SPDX-License-Identifier: MIT
/* Nodes that store values in memory. A fill of one element is a store in the stream's order. */
#include <string.h>

#include "../stream/copy.h"
#include "graph.h"

#define MAX_OPS 255

static bool is_write(const vgpuMemOp *op)
{
	return op->type == vgpuMemOpWrite32 || op->type == vgpuMemOpWrite64;
}

static vgpuMemset3DParams fill_of(const vgpuMemOp *op)
{
	size_t size = op->type == vgpuMemOpWrite32 ? sizeof(uint32_t) : sizeof(uint64_t);
	vgpuMemset3DParams fill = { .dst.pointer = op->address,
				    .extent = { size, 1, 1 },
				    .patternSize = size };

	memcpy(fill.pattern, &op->value, size);
	return fill;
}

static vgpuError_t check_op(const vgpuMemOp *op)
{
	vgpuMemset3DParams fill = fill_of(op);

	switch (op->type) {
	case vgpuMemOpWrite32:
	case vgpuMemOpWrite64:
		if (op->flags & ~vgpuMemOpNoBarrier)
			return fail_flags(op->flags);
		if ((uintptr_t)op->address % fill.patternSize)
			return fail(vgpuErrorInvalidValue, "%p is not aligned", op->address);
		return fill_check(&fill);
	case vgpuMemOpBarrier:
		return vgpuSuccess;
	/* Nodes run one after the other, so a wait would hold up the branch that is to end it. */
	case vgpuMemOpWait32:
	case vgpuMemOpWait64:
		return fail(vgpuErrorNotSupported, "a node cannot wait for a value in memory");
	case vgpuMemOpFlushRemoteWrites:
		return fail(vgpuErrorNotSupported, "the device has no remote writes to flush");
	default:
		return fail(vgpuErrorInvalidValue, "there is no memory operation %d", op->type);
	}
}

vgpuError_t mem_ops_init(vgpuMemOpsNodeParams *own, const vgpuMemOpsNodeParams *params)
{
	vgpuMemOp *ops;

	if (!params->ops)
		return fail_null("the list of operations");
	if (!params->count || params->count > MAX_OPS)
		return fail(vgpuErrorInvalidValue, "a node has 1 to %d operations", MAX_OPS);
	if (params->flags)
		return fail_flags(params->flags);
	for (unsigned int i = 0; i < params->count; i++)
		if (check_op(&params->ops[i]))
			return last_error();
	ops = zalloc(params->count * sizeof(*ops));
	if (!ops)
		return last_error();
	*own = *params;
	own->ops = memcpy(ops, params->ops, params->count * sizeof(*ops));
	return vgpuSuccess;
}

/* A stream's operations end in order, so a barrier has nothing to do. */
vgpuError_t mem_ops_enqueue(struct vgpu_stream *stream, const vgpuMemOpsNodeParams *params)
{
	for (unsigned int i = 0; i < params->count; i++) {
		vgpuMemset3DParams fill = fill_of(&params->ops[i]);

		if (is_write(&params->ops[i]) && fill_enqueue(stream, &fill, false))
			return last_error();
	}
	return vgpuSuccess;
}
