// SPDX-License-Identifier: MIT
/* The nodes of graphs. */
#include "api.h"
#include "cuda/cuda.h"

/* The first version of the struct ends before its kernel and context. */
static vgpuError_t old_kernel_node(vgpuKernelParams *ours, const CUDA_KERNEL_NODE_PARAMS_v1 *old)
{
	CUDA_KERNEL_NODE_PARAMS params = {};

	if (!old)
		return INVALID("params is NULL");
	memcpy(&params, old, sizeof(*old));
	return kernel_node(ours, &params);
}

static vgpuError_t batch_node(vgpuMemOpsNodeParams *ours, const void *params)
{
	if (!params)
		return INVALID("params is NULL");
	memcpy(ours, params, sizeof(*ours));
	return vcu_check_context(ours->context);
}

static vgpuError_t any_node(vgpuGraphNodeParams *ours, const CUgraphNodeParams *params)
{
	vgpuError_t error = vcu_check_any_node(params);

	if (error)
		return error;
	ours->type = params->type;
	switch (ours->type) {
	case vgpuGraphNodeTypeKernel:
		return kernel_node(&ours->kernel, (const CUDA_KERNEL_NODE_PARAMS *)&params->kernel);
	case vgpuGraphNodeTypeMemcpy:
		return copy_3d_params(&ours->copy, &params->memcpy.copyParams);
	case vgpuGraphNodeTypeMemOps:
		return batch_node(&ours->memOps, &params->memOp);
	default:
		return vcu_any_node(ours, params);
	}
}

static vgpuError_t add_node(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
			    const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = any_node(&ours, params);

	return error ?: vcu_add_any_node(node, graph, dependencies, edges, count, &ours, params);
}

/* Gives the first @size bytes of the struct. */
static vgpuError_t get_kernel_node(CUgraphNode node, void *params, size_t size)
{
	CUDA_KERNEL_NODE_PARAMS theirs;
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_get_node(node, vgpuGraphNodeTypeKernel, &ours) ?: NEED(params);

	if (error)
		return error;
	theirs = (CUDA_KERNEL_NODE_PARAMS){
		.func = ours.kernel.function,
		.gridDimX = ours.kernel.grid.x,
		.gridDimY = ours.kernel.grid.y,
		.gridDimZ = ours.kernel.grid.z,
		.blockDimX = ours.kernel.block.x,
		.blockDimY = ours.kernel.block.y,
		.blockDimZ = ours.kernel.block.z,
		.sharedMemBytes = ours.kernel.sharedBytes,
		.kernelParams = ours.kernel.args,
		.kern = (CUkernel)vcu_function_key(ours.kernel.function),
	};
	memcpy(params, &theirs, size);
	return vgpuSuccess;
}

/* @across is the kind of copy that has only this side on the device. */
static bool is_on_device(vgpuMemcpyKind kind, vgpuMemcpyKind across)
{
	return kind == across || kind == vgpuMemcpyDeviceToDevice || kind == vgpuMemcpyDefault;
}

/* The same copy, with the positions folded into the pointers. */
static CUDA_MEMCPY3D their_copy(const vgpuMemcpy3DParams *ours)
{
	CUDA_MEMCPY3D params = {
		.srcPitch = ours->src.rowPitch,
		.srcHeight = vcu_slice_rows(ours->src, ours->extent),
		.dstPitch = ours->dst.rowPitch,
		.dstHeight = vcu_slice_rows(ours->dst, ours->extent),
		.WidthInBytes = ours->extent.width,
		.Height = ours->extent.height,
		.Depth = ours->extent.depth,
	};

	if (is_on_device(ours->kind, vgpuMemcpyDeviceToHost)) {
		params.srcMemoryType = CU_MEMORYTYPE_DEVICE;
		params.srcDevice = (uintptr_t)ours->src.pointer;
	} else {
		params.srcMemoryType = CU_MEMORYTYPE_HOST;
		params.srcHost = ours->src.pointer;
	}
	if (is_on_device(ours->kind, vgpuMemcpyHostToDevice)) {
		params.dstMemoryType = CU_MEMORYTYPE_DEVICE;
		params.dstDevice = (uintptr_t)ours->dst.pointer;
	} else {
		params.dstMemoryType = CU_MEMORYTYPE_HOST;
		params.dstHost = ours->dst.pointer;
	}
	if (ours->kind == vgpuMemcpyDefault)
		params.srcMemoryType = params.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
	return params;
}

static CUDA_BATCH_MEM_OP_NODE_PARAMS their_batch(const vgpuMemOpsNodeParams *ours)
{
	return (CUDA_BATCH_MEM_OP_NODE_PARAMS){ ours->context, ours->count,
						(CUstreamBatchMemOpParams *)ours->ops,
						ours->flags };
}

VCU_API CUresult cuGraphAddKernelNode_v2(CUgraphNode *node, CUgraph graph,
					 const CUgraphNode *dependencies, size_t count,
					 const CUDA_KERNEL_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeKernel };
	vgpuError_t error = vcu_enter(VCU_OBJECT) ?: kernel_node(&ours.kernel, params);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphKernelNodeSetParams_v2(CUgraphNode node,
					       const CUDA_KERNEL_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeKernel };
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	if (!error)
		error = kernel_node(&ours.kernel, params);
	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec exec, CUgraphNode node,
						   const CUDA_KERNEL_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeKernel };
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	if (!error)
		error = kernel_node(&ours.kernel, params);
	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API CUresult cuGraphKernelNodeGetParams_v2(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *params)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: get_kernel_node(node, params, sizeof(*params)));
}

#undef cuGraphAddKernelNode
VCU_API CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph,
				      const CUgraphNode *dependencies, size_t count,
				      const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeKernel };
	vgpuError_t error = vcu_enter(VCU_OBJECT) ?: old_kernel_node(&ours.kernel, params);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

#undef cuGraphKernelNodeSetParams
VCU_API CUresult cuGraphKernelNodeSetParams(CUgraphNode node,
					    const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeKernel };
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	if (!error)
		error = old_kernel_node(&ours.kernel, params);
	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

#undef cuGraphExecKernelNodeSetParams
VCU_API CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
						const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeKernel };
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	if (!error)
		error = old_kernel_node(&ours.kernel, params);
	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

#undef cuGraphKernelNodeGetParams
VCU_API CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: get_kernel_node(node, params, sizeof(*params)));
}

VCU_API CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUlaunchAttributeID attribute,
					       CUlaunchAttributeValue *value)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_node_get_attribute(node, attribute, value));
}

VCU_API CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUlaunchAttributeID attribute,
					       const CUlaunchAttributeValue *value)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT);

	return finish_call(__func__, error ?: vcu_node_set_attribute(node, attribute, value));
}

VCU_API CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode dst, CUgraphNode src)
{
	return finish_call(__func__, vcu_enter(VCU_OBJECT) ?: vcu_node_copy_attributes(dst, src));
}

VCU_API CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph,
				      const CUgraphNode *dependencies, size_t count,
				      const CUDA_MEMCPY3D *params, CUcontext context)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_OBJECT) ?: vcu_check_context(context);

	if (!error)
		error = copy_3d_params(&ours.copy, params);
	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	if (!error)
		error = copy_3d_params(&ours.copy, params);
	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
						const CUDA_MEMCPY3D *params, CUcontext context)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemcpy };
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE) ?: vcu_check_context(context);

	if (!error)
		error = copy_3d_params(&ours.copy, params);
	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *params)
{
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vcu_get_node(node, vgpuGraphNodeTypeMemcpy, &ours);
	return finish_call(__func__, error ?: STORE(params, their_copy(&ours.copy)));
}

VCU_API CUresult cuGraphAddBatchMemOpNode(CUgraphNode *node, CUgraph graph,
					  const CUgraphNode *dependencies, size_t count,
					  const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemOps };
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK);

	if (!error)
		error = batch_node(&ours.memOps, params);
	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphBatchMemOpNodeSetParams(CUgraphNode node,
						const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemOps };
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK);

	if (!error)
		error = batch_node(&ours.memOps, params);
	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API CUresult cuGraphExecBatchMemOpNodeSetParams(CUgraphExec exec, CUgraphNode node,
						    const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemOps };
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	if (!error)
		error = batch_node(&ours.memOps, params);
	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API CUresult cuGraphBatchMemOpNodeGetParams(CUgraphNode node,
						CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = vcu_get_node(node, vgpuGraphNodeTypeMemOps, &ours);
	return finish_call(__func__, error ?: STORE(params, their_batch(&ours.memOps)));
}

VCU_API CUresult cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph,
				      const CUgraphNode *dependencies, size_t count,
				      const CUDA_MEMSET_NODE_PARAMS *params, CUcontext context)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_OBJECT) ?: vcu_check_context(context);

	if (!error)
		error = vcu_fill_node(&ours, params);
	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE) ?: vcu_fill_node(&ours, params);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
						const CUDA_MEMSET_NODE_PARAMS *params,
						CUcontext context)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE) ?: vcu_check_context(context);

	if (!error)
		error = vcu_fill_node(&ours, params);
	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *params)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vcu_get_fill_node(node, params));
}

VCU_API CUresult cuGraphAddHostNode(CUgraphNode *node, CUgraph graph,
				    const CUgraphNode *dependencies, size_t count,
				    const CUDA_HOST_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_EARLY) ?: vcu_host_node(&ours, params);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_EARLY) ?: vcu_host_node(&ours, params);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API CUresult cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node,
					      const CUDA_HOST_NODE_PARAMS *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE) ?: vcu_host_node(&ours, params);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *params)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: vcu_get_host_node(node, params));
}

VCU_API CUresult cuGraphAddEventRecordNode(CUgraphNode *node, CUgraph graph,
					   const CUgraphNode *dependencies, size_t count,
					   CUevent event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeEventRecord, .event = event };
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeEventRecord, .event = event };
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec exec, CUgraphNode node,
						    CUevent event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeEventRecord, .event = event };
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = vcu_get_node_event(node, vgpuGraphNodeTypeEventRecord, event);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphAddEventWaitNode(CUgraphNode *node, CUgraph graph,
					 const CUgraphNode *dependencies, size_t count,
					 CUevent event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeWaitEvent, .event = event };
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeWaitEvent, .event = event };
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeWaitEvent, .event = event };
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = vcu_get_node_event(node, vgpuGraphNodeTypeWaitEvent, event);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph,
					  const CUgraphNode *dependencies, size_t count,
					  CUgraph child)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeGraph, .graph = child };
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec exec, CUgraphNode node,
						    CUgraph child)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeGraph, .graph = child };
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *graph)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vcu_get_node_graph(node, graph));
}

VCU_API CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph,
				     const CUgraphNode *dependencies, size_t count)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeEmpty };
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph,
					const CUgraphNode *dependencies, size_t count,
					CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vcu_add_alloc_node(node, graph, dependencies, count, params);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: vcu_get_alloc_node(node, params));
}

VCU_API CUresult cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph,
				       const CUgraphNode *dependencies, size_t count,
				       CUdeviceptr address)
{
	vgpuGraphNodeParams ours = { .type = vgpuGraphNodeTypeMemFree,
				     .pointer = POINTER(address) };
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vcu_add_node(node, graph, dependencies, count, &ours);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *address)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: vcu_get_free_node(node, address));
}

VCU_API CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE) ?: any_node(&ours, params);

	return finish_call(__func__, error ?: vcu_set_node(node, &ours));
}

VCU_API CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node,
					  CUgraphNodeParams *params)
{
	vgpuGraphNodeParams ours = {};
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE) ?: any_node(&ours, params);

	return finish_call(__func__, error ?: vcu_update_node(exec, node, &ours));
}

VCU_API CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vcu_get_node_type(node, type));
}

VCU_API CUresult cuGraphAddNode_v2(CUgraphNode *node, CUgraph graph,
				   const CUgraphNode *dependencies, const CUgraphEdgeData *edges,
				   size_t count, CUgraphNodeParams *params)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT);

	if (!error)
		error = add_node(node, graph, dependencies, edges, count, params);
	return finish_call(__func__, error);
}

#undef cuGraphAddNode
VCU_API CUresult cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
				size_t count, CUgraphNodeParams *params)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT);

	if (!error)
		error = add_node(node, graph, dependencies, NULL, count, params);
	return finish_call(__func__, error);
}
