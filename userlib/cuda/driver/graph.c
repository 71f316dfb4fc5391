// SPDX-License-Identifier: MIT
/* Whole graphs, their executable forms, and the objects that they keep alive. */
#include <stdio.h>

#include "api.h"
#include "cuda/cuda.h"

static vgpuError_t create_condition(CUgraphConditionalHandle *handle, CUgraph graph,
				    CUcontext context, unsigned int initial, unsigned int flags)
{
	vgpuError_t error;

	if (!context)
		return FAILURE(vgpuErrorInvalidContext, "the context is NULL");
	error = vgpuCtxPushCurrent(context);
	if (error)
		return error;
	error = vgpuGraphConditionalHandleCreate((vgpuGraphConditionalHandle *)handle, graph,
						 initial, flags);
	vgpuCtxPopCurrent(&context);
	return error;
}

/* libvgpu blames no one node for a graph that it cannot instantiate. */
static vgpuError_t instantiate_with_log(CUgraphExec *exec, CUgraph graph, CUgraphNode *culprit,
					char *log, size_t size)
{
	vgpuError_t error = vcu_instantiate_with_flags(exec, graph, 0);

	if (culprit)
		*culprit = NULL;
	if (log)
		snprintf(log, size, "%s", error ? vgpuGetLastErrorMessage() : "");
	return error;
}

static vgpuError_t update(CUgraphExec exec, CUgraph graph, CUgraphNode *culprit,
			  CUgraphExecUpdateResult *result)
{
	vgpuGraphExecUpdateResultInfo info;
	vgpuError_t error = vcu_update_exec(exec, graph, &info);

	if (culprit)
		*culprit = info.errorNode;
	if (result)
		*result = info.result;
	return error;
}

VCU_API CUresult cuGraphCreate(CUgraph *graph, unsigned int flags)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuGraphCreate(graph, flags));
}

VCU_API CUresult cuGraphDestroy(CUgraph graph)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuGraphDestroy(graph));
}

VCU_API CUresult cuGraphClone(CUgraph *clone, CUgraph graph)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vcu_clone_graph(clone, graph));
}

VCU_API CUresult cuGraphNodeFindInClone(CUgraphNode *node, CUgraphNode original, CUgraph clone)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vgpuGraphNodeFindInClone(node, original, clone));
}

VCU_API CUresult cuGraphDestroyNode(CUgraphNode node)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vcu_destroy_node(node));
}

VCU_API CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vcu_check_room(nodes, NULL, count);
	return finish_call(__func__, error ?: vgpuGraphGetNodes(graph, nodes, count));
}

VCU_API CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vcu_check_room(nodes, NULL, count);
	return finish_call(__func__, error ?: vgpuGraphGetRootNodes(graph, nodes, count));
}

VCU_API CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from,
					   const CUgraphNode *to, const CUgraphEdgeData *edges,
					   size_t count)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: vcu_add_edges(graph, from, to, edges, count));
}

#undef cuGraphAddDependencies
VCU_API CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from,
					const CUgraphNode *to, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: vcu_add_edges(graph, from, to, NULL, count));
}

VCU_API CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode *from,
					      const CUgraphNode *to, const CUgraphEdgeData *edges,
					      size_t count)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: vcu_remove_edges(graph, from, to, edges, count));
}

#undef cuGraphRemoveDependencies
VCU_API CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
					   const CUgraphNode *to, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: vcu_remove_edges(graph, from, to, NULL, count));
}

VCU_API CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
				    CUgraphEdgeData *edges, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_get_edges(graph, from, to, edges, count));
}

#undef cuGraphGetEdges
VCU_API CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_get_edges(graph, from, to, NULL, count));
}

VCU_API CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *nodes,
					       CUgraphEdgeData *edges, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_get_dependencies(node, nodes, edges, count));
}

#undef cuGraphNodeGetDependencies
VCU_API CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_get_dependencies(node, nodes, NULL, count));
}

VCU_API CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode *nodes,
						 CUgraphEdgeData *edges, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_get_dependents(node, nodes, edges, count));
}

#undef cuGraphNodeGetDependentNodes
VCU_API CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_get_dependents(node, nodes, NULL, count));
}

VCU_API CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned int flags)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: vgpuGraphDebugDotPrint(graph, path));
}

VCU_API CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle, CUgraph graph,
						CUcontext context, unsigned int initial,
						unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE | VCU_IN_CALLBACK);

	if (!error)
		error = create_condition(handle, graph, context, initial, flags);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphInstantiate_v2(CUgraphExec *exec, CUgraph graph, CUgraphNode *culprit,
				       char *log, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE);

	if (!error)
		error = instantiate_with_log(exec, graph, culprit, log, size);
	return finish_call(__func__, error);
}

VCU_ALIAS(cuGraphInstantiate, cuGraphInstantiate_v2);

VCU_API CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph,
					     unsigned long long flags)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_instantiate_with_flags(exec, graph, flags));
}

VCU_API CUresult cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
					      CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_instantiate(exec, graph, params, NULL));
}

VCU_API CUresult cuGraphInstantiateWithParams_ptsz(CUgraphExec *exec, CUgraph graph,
						   CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_UNSAFE);

	if (!error)
		error = vcu_instantiate(exec, graph, params, vgpuStreamPerThread);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphExecDestroy(CUgraphExec exec)
{
	return finish_call(__func__,
			   vcu_enter(VCU_INIT | VCU_UNSAFE) ?: vgpuGraphExecDestroy(exec));
}

VCU_API CUresult cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t *flags)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vcu_exec_flags(exec, (unsigned long long *)flags);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphExecUpdate_v2(CUgraphExec exec, CUgraph graph,
				      CUgraphExecUpdateResultInfo *info)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vcu_update_exec(exec, graph, (vgpuGraphExecUpdateResultInfo *)info);
	return finish_call(__func__, error);
}

#undef cuGraphExecUpdate
VCU_API CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphNode *culprit,
				   CUgraphExecUpdateResult *result)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: update(exec, graph, culprit, result));
}

VCU_API CUresult cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int enabled)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	return finish_call(__func__, error ?: vgpuGraphNodeSetEnabled(exec, node, enabled));
}

VCU_API CUresult cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int *enabled)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	return finish_call(__func__, error ?: vgpuGraphNodeGetEnabled(exec, node, enabled));
}

VCU_API CUresult cuGraphUpload(CUgraphExec exec, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vgpuGraphUpload(exec, stream));
}

VCU_API CUresult cuGraphUpload_ptsz(CUgraphExec exec, CUstream stream)
{
	return cuGraphUpload(exec, vcu_per_thread(stream));
}

VCU_API CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_UNCAPTURED);

	if (!error)
		error = vgpuGraphLaunch(exec, stream) ?: vcu_after_launch(stream);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphLaunch_ptsz(CUgraphExec exec, CUstream stream)
{
	return cuGraphLaunch(exec, vcu_per_thread(stream));
}

VCU_API CUresult cuDeviceGraphMemTrim(CUdevice device)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuDeviceGraphMemTrim(device));
}

VCU_API CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
					      void *value)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vgpuDeviceGetGraphMemAttribute(device, attribute, value);
	return finish_call(__func__, error);
}

VCU_API CUresult cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
					      void *value)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	if (!error)
		error = vgpuDeviceSetGraphMemAttribute(device, attribute, value);
	return finish_call(__func__, error);
}

VCU_API CUresult cuUserObjectCreate(CUuserObject *object, void *data, CUhostFn destroy,
				    unsigned int count, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = vgpuUserObjectCreate(object, data, destroy, count, flags);
	return finish_call(__func__, error);
}

VCU_API CUresult cuUserObjectRetain(CUuserObject object, unsigned int count)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: vgpuUserObjectRetain(object, count));
}

VCU_API CUresult cuUserObjectRelease(CUuserObject object, unsigned int count)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: vgpuUserObjectRelease(object, count));
}

VCU_API CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned int count,
					 unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = vgpuGraphRetainUserObject(graph, object, count, flags);
	return finish_call(__func__, error);
}

VCU_API CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned int count)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	return finish_call(__func__, error ?: vgpuGraphReleaseUserObject(graph, object, count));
}
