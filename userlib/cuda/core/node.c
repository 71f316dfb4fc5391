// SPDX-License-Identifier: MIT
/* The parameters of graph nodes, from CUDA's structs to libvgpu's one struct and back. */
#include "core.h"
#include "cuda/driver_types.h"

vgpuError_t vcu_fill_node(vgpuGraphNodeParams *ours, const void *theirs)
{
	const struct cudaMemsetParams *params = theirs;

	if (!params)
		return INVALID("params is NULL");
	ours->type = vgpuGraphNodeTypeMemset;
	return vcu_fill_params(&ours->fill, params->dst, params->pitch, params->value,
			       params->elementSize, params->width, params->height);
}

vgpuError_t vcu_host_node(vgpuGraphNodeParams *ours, const void *theirs)
{
	const struct cudaHostNodeParams *params = theirs;

	if (!params)
		return INVALID("params is NULL");
	ours->type = vgpuGraphNodeTypeHost;
	ours->host = (vgpuHostNodeParams){ params->fn, params->userData };
	return vgpuSuccess;
}

static vgpuError_t check_node_access(unsigned int access)
{
	if (access == cudaMemAccessFlagsProtReadWrite)
		return vgpuSuccess;
	return REFUSE(access <= cudaMemAccessFlagsProtRead ? vgpuErrorNotSupported :
							     vgpuErrorInvalidValue,
		      "access to a graph's memory must be to read and write");
}

static vgpuError_t alloc_node(vgpuGraphNodeParams *ours,
			      const struct cudaMemAllocNodeParams *params)
{
	vgpuError_t error;
	int peer;

	if (!params)
		return INVALID("params is NULL");
	if (params->poolProps.allocType == cudaMemAllocationTypeManaged)
		return UNSUPPORTED("a node cannot allocate managed memory");
	if (params->poolProps.allocType != cudaMemAllocationTypePinned)
		return DISALLOWED("the type of allocation must be pinned");
	if (params->poolProps.handleTypes)
		return UNSUPPORTED("a graph's memory cannot be exported");
	ours->type = vgpuGraphNodeTypeMemAlloc;
	ours->alloc = (vgpuMemAllocNodeParams){ .size = params->bytesize };
	error = vcu_accessor(&ours->alloc.device, &params->poolProps.location);
	if (!error && params->accessDescCount)
		error = NEED(params->accessDescs);
	for (size_t i = 0; !error && i < params->accessDescCount; i++) {
		error = vcu_location_device(&peer, &params->accessDescs[i].location);
		if (!error)
			error = check_node_access(params->accessDescs[i].flags);
		if (!error && peer != ours->alloc.device)
			ours->alloc.peers |= 1u << peer;
	}
	return error;
}

vgpuError_t vcu_check_any_node(const void *theirs)
{
	const struct cudaGraphNodeParams *params = theirs;

	if (!params)
		return INVALID("params is NULL");
	/* The largest type of parameters leaves the last two words of the union. */
	if (params->reserved0[0] || params->reserved0[1] || params->reserved0[2] ||
	    params->reserved1[27] || params->reserved1[28] || params->reserved2)
		return DISALLOWED("the reserved bytes of the parameters are not 0");
	return vgpuSuccess;
}

vgpuError_t vcu_any_node(vgpuGraphNodeParams *ours, const void *theirs)
{
	const struct cudaGraphNodeParams *params = theirs;

	ours->type = params->type;
	switch (params->type) {
	case cudaGraphNodeTypeMemset:
		return vcu_fill_node(ours, &params->memset);
	case cudaGraphNodeTypeHost:
		return vcu_host_node(ours, &params->host);
	case cudaGraphNodeTypeMemAlloc:
		return alloc_node(ours, &params->alloc);
	case cudaGraphNodeTypeGraph:
		if (params->graph.ownership != cudaGraphChildGraphOwnershipClone)
			return UNSUPPORTED("a child graph can only be cloned");
		ours->graph = params->graph.graph;
		break;
	case cudaGraphNodeTypeEmpty:
		break;
	case cudaGraphNodeTypeWaitEvent:
		ours->event = params->eventWait.event;
		break;
	case cudaGraphNodeTypeEventRecord:
		ours->event = params->eventRecord.event;
		break;
	case cudaGraphNodeTypeMemFree:
		ours->pointer = params->free.dptr;
		break;
	case cudaGraphNodeTypeConditional:
		ours->conditional.handle = params->conditional.handle;
		ours->conditional.type = params->conditional.type;
		ours->conditional.size = params->conditional.size;
		break;
	default:
		if ((unsigned int)params->type > cudaGraphNodeTypeConditional)
			return INVALID("%d is not a type of node", params->type);
		return UNSUPPORTED("nodes of type %d are not implemented", params->type);
	}
	return vgpuSuccess;
}

static vgpuError_t check_extent(vgpuExtent extent)
{
	return extent.width && extent.height && extent.depth ?
		       vgpuSuccess :
		       DISALLOWED("a node cannot copy or fill nothing");
}

static vgpuError_t check_mem_ops(const vgpuMemOpsNodeParams *params)
{
	vgpuError_t error = vgpuSuccess;

	for (unsigned int i = 0; !error && params->ops && i < params->count; i++) {
		const vgpuMemOp *op = &params->ops[i];

		if (op->type == vgpuMemOpWrite32 || op->type == vgpuMemOpWrite64)
			error = vcu_check_write(op->address, op->type == vgpuMemOpWrite32 ? 4 : 8,
						op->flags);
		else if (op->type != vgpuMemOpBarrier)
			return vgpuSuccess; /* libvgpu says why it cannot. */
	}
	return error || params->context ? error : DISALLOWED("the context is NULL");
}

/* What CUDA refuses and libvgpu does not. */
static vgpuError_t check_node(const vgpuGraphNodeParams *ours)
{
	switch (ours->type) {
	case vgpuGraphNodeTypeMemcpy:
		return check_extent(ours->copy.extent);
	case vgpuGraphNodeTypeMemset:
		return check_extent(ours->fill.extent);
	case vgpuGraphNodeTypeWaitEvent:
	case vgpuGraphNodeTypeEventRecord:
		return NEED(ours->event);
	case vgpuGraphNodeTypeGraph:
		return vcu_check_no_memory(ours->graph, "be a child");
	case vgpuGraphNodeTypeMemOps:
		return check_mem_ops(&ours->memOps);
	default:
		return vgpuSuccess;
	}
}

/* libvgpu knows what is wrong with the addresses of these. */
static vgpuError_t explain_addresses(const vgpuGraphNodeParams *ours, vgpuError_t error)
{
	if (ours->type == vgpuGraphNodeTypeMemFree || ours->type == vgpuGraphNodeTypeMemcpy)
		return vcu_explain_if(error, vgpuErrorInvalidValue);
	return error;
}

vgpuError_t vcu_add_node(vgpuGraphNode_t *node, vgpuGraph_t graph,
			 const vgpuGraphNode_t *dependencies, size_t count,
			 vgpuGraphNodeParams *ours)
{
	vgpuError_t error = check_node(ours);

	if (!error)
		error = vgpuGraphAddNode(node, graph, dependencies, count, ours);
	return explain_addresses(ours, error);
}

vgpuError_t vcu_add_any_node(vgpuGraphNode_t *node, vgpuGraph_t graph,
			     const vgpuGraphNode_t *dependencies, const void *edges, size_t count,
			     vgpuGraphNodeParams *ours, void *theirs)
{
	struct cudaGraphNodeParams *params = theirs;
	vgpuError_t error = vcu_check_edges(dependencies, edges, count,
					    ours->type == vgpuGraphNodeTypeKernel);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, ours);
	if (!error)
		error = vcu_tag_edges(dependencies, *node, edges, count);
	if (!error && params->type == cudaGraphNodeTypeMemAlloc)
		params->alloc.dptr = ours->alloc.pointer;
	if (!error && params->type == cudaGraphNodeTypeConditional)
		params->conditional.phGraph_out = ours->conditional.bodies;
	return error;
}

vgpuError_t vcu_add_alloc_node(vgpuGraphNode_t *node, vgpuGraph_t graph,
			       const vgpuGraphNode_t *dependencies, size_t count, void *theirs)
{
	struct cudaMemAllocNodeParams *params = theirs;
	vgpuGraphNodeParams ours = {};
	vgpuError_t error;

	error = alloc_node(&ours, params);
	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	if (!error)
		params->dptr = ours.alloc.pointer;
	return error;
}

/* To CUDA, a kernel's flags and clusters are attributes, which new parameters leave alone. */
static vgpuError_t keep_attributes(vgpuGraphNode_t node, vgpuGraphNodeParams *ours)
{
	vgpuGraphNodeParams old;
	vgpuError_t error = vgpuGraphNodeGetParams(node, &old);

	if (!error && old.type == vgpuGraphNodeTypeKernel && ours->type == old.type) {
		ours->kernel.flags = old.kernel.flags;
		ours->kernel.cluster = old.kernel.cluster;
	}
	return error;
}

vgpuError_t vcu_set_node(vgpuGraphNode_t node, vgpuGraphNodeParams *ours)
{
	vgpuError_t error = check_node(ours);

	if (!error)
		error = keep_attributes(node, ours);
	return error ?: explain_addresses(ours, vgpuGraphNodeSetParams(node, ours));
}

vgpuError_t vcu_update_node(vgpuGraphExec_t exec, vgpuGraphNode_t node, vgpuGraphNodeParams *ours)
{
	vgpuError_t error = check_node(ours) ?: keep_attributes(node, ours);

	if (!error && ours->type == vgpuGraphNodeTypeMemcpy &&
	    (unsigned int)ours->copy.kind > vgpuMemcpyDefault)
		return FAILURE(vgpuErrorInvalidMemcpyDirection, "%d is not a kind of copy",
			       ours->copy.kind);
	if (!error)
		error = vcu_explain_if(vgpuGraphExecNodeSetParams(exec, node, ours),
				       vgpuErrorInvalidValue);
	return error;
}

vgpuError_t vcu_get_node(vgpuGraphNode_t node, vgpuGraphNodeType type, vgpuGraphNodeParams *ours)
{
	vgpuError_t error = vgpuGraphNodeGetParams(node, ours);

	if (!error && ours->type == vgpuGraphNodeTypeHostOp && type == vgpuGraphNodeTypeKernel)
		return FAILURE(vgpuErrorInvalidDeviceFunction, "the node is a call of a library");
	if (!error && ours->type != type)
		return INVALID("the node is of another type");
	return error;
}

vgpuError_t vcu_get_node_type(vgpuGraphNode_t node, unsigned int *type)
{
	vgpuGraphNodeParams ours;

	/* On a GPU, a call of a library is a kernel. */
	return vgpuGraphNodeGetParams(node, &ours) ?:
		       STORE(type, ours.type == vgpuGraphNodeTypeHostOp ? vgpuGraphNodeTypeKernel :
									  ours.type);
}

vgpuError_t vcu_get_node_event(vgpuGraphNode_t node, vgpuGraphNodeType type, vgpuEvent_t *event)
{
	vgpuGraphNodeParams ours;

	return vcu_get_node(node, type, &ours) ?: STORE(event, ours.event);
}

vgpuError_t vcu_get_node_graph(vgpuGraphNode_t node, vgpuGraph_t *graph)
{
	vgpuGraphNodeParams ours;

	return vcu_get_node(node, vgpuGraphNodeTypeGraph, &ours) ?: STORE(graph, ours.graph);
}

static struct cudaMemsetParams their_fill(const vgpuMemset3DParams *ours)
{
	struct cudaMemsetParams params = {
		.dst = ours->dst.pointer,
		.pitch = ours->dst.rowPitch,
		.elementSize = ours->patternSize,
		.width = ours->extent.width / ours->patternSize,
		.height = ours->extent.height,
	};

	memcpy(&params.value, ours->pattern, sizeof(params.value));
	return params;
}

static struct cudaMemAllocNodeParams their_alloc(const vgpuMemAllocNodeParams *ours)
{
	return (struct cudaMemAllocNodeParams){
		.poolProps.allocType = cudaMemAllocationTypePinned,
		.poolProps.location = { cudaMemLocationTypeDevice, ours->device },
		.bytesize = ours->size,
		.dptr = ours->pointer,
	};
}

vgpuError_t vcu_get_fill_node(vgpuGraphNode_t node, void *params)
{
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_get_node(node, vgpuGraphNodeTypeMemset, &ours) ?: NEED(params);

	if (error)
		return error;
	*(struct cudaMemsetParams *)params = their_fill(&ours.fill);
	return vgpuSuccess;
}

vgpuError_t vcu_get_host_node(vgpuGraphNode_t node, void *params)
{
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_get_node(node, vgpuGraphNodeTypeHost, &ours) ?: NEED(params);

	if (error)
		return error;
	*(struct cudaHostNodeParams *)params = (struct cudaHostNodeParams){ ours.host.function,
									    ours.host.data };
	return vgpuSuccess;
}

vgpuError_t vcu_get_alloc_node(vgpuGraphNode_t node, void *params)
{
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_get_node(node, vgpuGraphNodeTypeMemAlloc, &ours) ?: NEED(params);

	if (error)
		return error;
	*(struct cudaMemAllocNodeParams *)params = their_alloc(&ours.alloc);
	return vgpuSuccess;
}

vgpuError_t vcu_get_free_node(vgpuGraphNode_t node, void *params)
{
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_get_node(node, vgpuGraphNodeTypeMemFree, &ours) ?: NEED(params);

	if (error)
		return error;
	*(void **)params = ours.pointer;
	return vgpuSuccess;
}
