// SPDX-License-Identifier: MIT
/* The attributes of kernel nodes. Those that are only hints are accepted and not kept. */
#include "core.h"
#include "cuda/driver_types.h"

/* The highest number that CUDA 13 gives to an attribute. */
#define LAST_ATTRIBUTE 16

static vgpuError_t get_kernel(vgpuGraphNodeParams *ours, vgpuGraphNode_t node, int attribute,
			      const void *value)
{
	if (attribute < 0 || attribute > LAST_ATTRIBUTE)
		return INVALID("%d is not an attribute", attribute);
	return NEED(value) ?: vcu_get_node(node, vgpuGraphNodeTypeKernel, ours);
}

static vgpuError_t set_priority(vgpuGraphNode_t node, int priority)
{
	int least, greatest;
	vgpuError_t error = vgpuDeviceGetStreamPriorityRange(&least, &greatest);

	if (error)
		return error;
	if (priority > least)
		priority = least;
	return vgpuGraphNodeSetPriority(node, priority < greatest ? greatest : priority);
}

vgpuError_t vcu_node_get_attribute(vgpuGraphNode_t node, int attribute, void *theirs)
{
	cudaLaunchAttributeValue *value = theirs;
	vgpuGraphNodeParams ours;
	vgpuError_t error = get_kernel(&ours, node, attribute, value);

	if (error)
		return error;
	switch (attribute) {
	case cudaLaunchAttributeCooperative:
		value->cooperative = !!(ours.kernel.flags & vgpuLaunchCooperative);
		return vgpuSuccess;
	case cudaLaunchAttributePriority:
		return vgpuGraphNodeGetPriority(node, &value->priority);
	default:
		return UNSUPPORTED("attribute %d of a kernel node is not kept", attribute);
	}
}

vgpuError_t vcu_node_set_attribute(vgpuGraphNode_t node, int attribute, const void *theirs)
{
	const cudaLaunchAttributeValue *value = theirs;
	vgpuGraphNodeParams ours;
	vgpuError_t error = get_kernel(&ours, node, attribute, value);

	if (error)
		return error;
	if (attribute == cudaLaunchAttributePriority)
		return set_priority(node, value->priority);
	error = vcu_launch_attribute(&ours.kernel, attribute, value);
	if (error || attribute != cudaLaunchAttributeCooperative)
		return error;
	return vgpuGraphNodeSetParams(node, &ours);
}

vgpuError_t vcu_node_copy_attributes(vgpuGraphNode_t dst, vgpuGraphNode_t src)
{
	static const int kept[] = { cudaLaunchAttributeCooperative, cudaLaunchAttributePriority };
	cudaLaunchAttributeValue value = {};
	vgpuError_t error = vgpuSuccess;

	for (size_t i = 0; !error && i < ARRAY_SIZE(kept); i++) {
		error = vcu_node_get_attribute(src, kept[i], &value);
		if (!error)
			error = vcu_node_set_attribute(dst, kept[i], &value);
	}
	return error;
}
