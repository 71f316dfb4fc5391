// SPDX-License-Identifier: MIT
/* The nodes of graphs. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

static vgpuError_t kernel_node(vgpuKernelParams *ours, const struct cudaKernelNodeParams *params)
{
	vgpuError_t error;

	if (!params)
		return INVALID("params is NULL");
	if (params->func && !vcu_is_kernel(params->func))
		return FAILURE(vgpuErrorInvalidDeviceFunction, "%p is not a kernel", params->func);
	error = kernel_params(ours, params->func, params->gridDim, params->blockDim,
			      params->sharedMemBytes);
	return error ?: vcu_launch_arguments(ours, params->kernelParams, params->extra);
}

static vgpuError_t any_node(vgpuGraphNodeParams *ours, const struct cudaGraphNodeParams *params)
{
	vgpuError_t error = vcu_check_any_node(params);

	if (error)
		return error;
	ours->type = params->type;
	switch (ours->type) {
	case vgpuGraphNodeTypeKernel:
		return kernel_node(&ours->kernel, &params->kernel);
	case vgpuGraphNodeTypeMemcpy:
		return copy_3d_params(&ours->copy, &params->memcpy.copyParams);
	default:
		return vcu_any_node(ours, params);
	}
}

vgpuError_t add_node(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
		     const cudaGraphEdgeData *edges, size_t count,
		     struct cudaGraphNodeParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = any_node(&ours, params);

	return error ?: vcu_add_any_node(node, graph, dependencies, edges, count, &ours, params);
}

static struct cudaKernelNodeParams their_kernel(const vgpuKernelParams *ours)
{
	return (struct cudaKernelNodeParams){
		.func = (void *)vcu_function_key(ours->function),
		.gridDim = { ours->grid.x, ours->grid.y, ours->grid.z },
		.blockDim = { ours->block.x, ours->block.y, ours->block.z },
		.sharedMemBytes = ours->sharedBytes,
		.kernelParams = ours->args,
	};
}

static struct cudaPitchedPtr their_box(vgpuRegion region, vgpuExtent extent)
{
	return (struct cudaPitchedPtr){ region.pointer, region.rowPitch, extent.width,
					vcu_slice_rows(region, extent) };
}

/* The same copy, with the positions folded into the pointers. */
static struct cudaMemcpy3DParms their_copy(const vgpuMemcpy3DParams *ours)
{
	return (struct cudaMemcpy3DParms){
		.srcPtr = their_box(ours->src, ours->extent),
		.dstPtr = their_box(ours->dst, ours->extent),
		.extent = { ours->extent.width, ours->extent.height, ours->extent.depth },
		.kind = ours->kind,
	};
}

VCU_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
					   const cudaGraphNode_t *dependencies, size_t count,
					   const struct cudaKernelNodeParams *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeKernel };
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: kernel_node(&ours.kernel, params);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
						 const struct cudaKernelNodeParams *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeKernel };
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: kernel_node(&ours.kernel, params);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
						     const struct cudaKernelNodeParams *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeKernel };
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: kernel_node(&ours.kernel, params);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
						 struct cudaKernelNodeParams *params)
{
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_get_node(node, vgpuGraphNodeTypeKernel, &ours);
	return finish_call(__func__, error ?: STORE(params, their_kernel(&ours.kernel)));
}

VCU_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node,
						    cudaLaunchAttributeID attribute,
						    cudaLaunchAttributeValue *value)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_node_get_attribute(node, attribute, value));
}

VCU_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node,
						    cudaLaunchAttributeID attribute,
						    const cudaLaunchAttributeValue *value)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_node_set_attribute(node, attribute, value));
}

VCU_API cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t dst, cudaGraphNode_t src)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_node_copy_attributes(dst, src));
}

VCU_API cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
					   const cudaGraphNode_t *dependencies, size_t count,
					   const struct cudaMemcpy3DParms *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: copy_3d_params(&ours.copy, params);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
						 const struct cudaMemcpy3DParms *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: copy_3d_params(&ours.copy, params);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
						     const struct cudaMemcpy3DParms *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: copy_3d_params(&ours.copy, params);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
						 struct cudaMemcpy3DParms *params)
{
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_get_node(node, vgpuGraphNodeTypeMemcpy, &ours);
	return finish_call(__func__, error ?: STORE(params, their_copy(&ours.copy)));
}

VCU_API cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
					     const cudaGraphNode_t *dependencies, size_t count,
					     void *dst, const void *src, size_t size,
					     enum cudaMemcpyKind kind)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy,
				     .copy = vcu_copy_1d(dst, src, size, kind) };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
						   size_t size, enum cudaMemcpyKind kind)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy,
				     .copy = vcu_copy_1d(dst, src, size, kind) };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
						       void *dst, const void *src, size_t size,
						       enum cudaMemcpyKind kind)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy,
				     .copy = vcu_copy_1d(dst, src, size, kind) };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
						   const cudaGraphNode_t *dependencies,
						   size_t count, const void *symbol,
						   const void *src, size_t size, size_t offset,
						   enum cudaMemcpyKind kind)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = to_symbol_params(&ours.copy, symbol, src, size, offset, kind);
	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
							 const void *src, size_t size,
							 size_t offset, enum cudaMemcpyKind kind)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = to_symbol_params(&ours.copy, symbol, src, size, offset, kind);
	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec,
							     cudaGraphNode_t node,
							     const void *symbol, const void *src,
							     size_t size, size_t offset,
							     enum cudaMemcpyKind kind)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = to_symbol_params(&ours.copy, symbol, src, size, offset, kind);
	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
						     const cudaGraphNode_t *dependencies,
						     size_t count, void *dst, const void *symbol,
						     size_t size, size_t offset,
						     enum cudaMemcpyKind kind)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = from_symbol_params(&ours.copy, dst, symbol, size, offset, kind);
	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
							   const void *symbol, size_t size,
							   size_t offset, enum cudaMemcpyKind kind)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = from_symbol_params(&ours.copy, dst, symbol, size, offset, kind);
	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
							       cudaGraphNode_t node, void *dst,
							       const void *symbol, size_t size,
							       size_t offset,
							       enum cudaMemcpyKind kind)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = from_symbol_params(&ours.copy, dst, symbol, size, offset, kind);
	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
					   const cudaGraphNode_t *dependencies, size_t count,
					   const struct cudaMemsetParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: vcu_fill_node(&ours, params);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
						 const struct cudaMemsetParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: vcu_fill_node(&ours, params);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
						     const struct cudaMemsetParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: vcu_fill_node(&ours, params);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
						 struct cudaMemsetParams *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_fill_node(node, params));
}

VCU_API cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
					 const cudaGraphNode_t *dependencies, size_t count,
					 const struct cudaHostNodeParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_host_node(&ours, params);
	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
					       const struct cudaHostNodeParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_host_node(&ours, params);
	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
						   const struct cudaHostNodeParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_host_node(&ours, params);
	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
					       struct cudaHostNodeParams *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_host_node(node, params));
}

VCU_API cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
						const cudaGraphNode_t *dependencies, size_t count,
						cudaEvent_t event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeEventRecord, .event = event };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeEventRecord, .event = event };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
							 cudaEvent_t event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeEventRecord, .event = event };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_get_node_event(node, vgpuGraphNodeTypeEventRecord, event);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
					      const cudaGraphNode_t *dependencies, size_t count,
					      cudaEvent_t event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeWaitEvent, .event = event };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeWaitEvent, .event = event };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
						       cudaEvent_t event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeWaitEvent, .event = event };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_get_node_event(node, vgpuGraphNodeTypeWaitEvent, event);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
					       const cudaGraphNode_t *dependencies, size_t count,
					       cudaGraph_t child)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeGraph, .graph = child };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
							 cudaGraph_t child)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeGraph, .graph = child };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *graph)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_node_graph(node, graph));
}

VCU_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
					  const cudaGraphNode_t *dependencies, size_t count)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeEmpty };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
					     const cudaGraphNode_t *dependencies, size_t count,
					     struct cudaMemAllocNodeParams *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_add_alloc_node(node, graph, dependencies, count, params);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
						   struct cudaMemAllocNodeParams *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_alloc_node(node, params));
}

VCU_API cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
					    const cudaGraphNode_t *dependencies, size_t count,
					    void *pointer)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemFree, .pointer = pointer };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_free_node(node, pointer));
}

VCU_API cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: any_node(&ours, params);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
					       struct cudaGraphNodeParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_RUNTIME) ?: any_node(&ours, params);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_node_type(node, type));
}
