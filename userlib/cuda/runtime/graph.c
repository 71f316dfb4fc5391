// SPDX-License-Identifier: MIT
/* Whole graphs, their executable forms, and the objects that they keep alive. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

VCU_API cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vgpuGraphCreate(graph, flags));
}

VCU_API cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT) ?: vgpuGraphDestroy(graph));
}

VCU_API cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_clone_graph(clone, graph));
}

VCU_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
					     cudaGraph_t clone)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vgpuGraphNodeFindInClone(node, original, clone));
}

VCU_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT) ?: vcu_destroy_node(node));
}

VCU_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_check_room(nodes, NULL, count);
	return finish_call(__func__, error ?: vgpuGraphGetNodes(graph, nodes, count));
}

VCU_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_check_room(nodes, NULL, count);
	return finish_call(__func__, error ?: vgpuGraphGetRootNodes(graph, nodes, count));
}

VCU_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vgpuGraphDebugDotPrint(graph, path));
}

VCU_API cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle,
						     cudaGraph_t graph, unsigned int initial,
						     unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNBOUND | VCU_CONTEXT);

	if (!error)
		error = vgpuGraphConditionalHandleCreate(handle, graph, initial, flags);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
					 unsigned long long flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_instantiate_with_flags(exec, graph, flags));
}

VCU_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
						  unsigned long long flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_instantiate_with_flags(exec, graph, flags));
}

VCU_API cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
						   cudaGraphInstantiateParams *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_instantiate(exec, graph, params, NULL));
}

VCU_API cudaError_t cudaGraphInstantiateWithParams_ptsz(cudaGraphExec_t *exec, cudaGraph_t graph,
							cudaGraphInstantiateParams *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	if (!error)
		error = vcu_instantiate(exec, graph, params, vgpuStreamPerThread);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT | VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuGraphExecDestroy(exec));
}

VCU_API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT) ?: vcu_exec_flags(exec, flags));
}

VCU_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
					cudaGraphExecUpdateResultInfo *info)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_update_exec(exec, graph, (vgpuGraphExecUpdateResultInfo *)info);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
					    unsigned int enabled)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vgpuGraphNodeSetEnabled(exec, node, enabled));
}

VCU_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
					    unsigned int *enabled)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vgpuGraphNodeGetEnabled(exec, node, enabled));
}

VCU_API cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: vgpuGraphUpload(exec, stream));
}

VCU_API cudaError_t cudaGraphUpload_ptsz(cudaGraphExec_t exec, cudaStream_t stream)
{
	return cudaGraphUpload(exec, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNCAPTURED);

	if (!error)
		error = vgpuGraphLaunch(exec, stream) ?: vcu_after_launch(stream);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphLaunch_ptsz(cudaGraphExec_t exec, cudaStream_t stream)
{
	return cudaGraphLaunch(exec, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaDeviceGraphMemTrim(int device)
{
	return finish_call(__func__, vcu_enter(VCU_DEVICE) ?: vgpuDeviceGraphMemTrim(device));
}

VCU_API cudaError_t cudaDeviceGetGraphMemAttribute(int device,
						   enum cudaGraphMemAttributeType attribute,
						   void *value)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	if (!error)
		error = vgpuDeviceGetGraphMemAttribute(device, attribute, value);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaDeviceSetGraphMemAttribute(int device,
						   enum cudaGraphMemAttributeType attribute,
						   void *value)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	if (!error)
		error = vgpuDeviceSetGraphMemAttribute(device, attribute, value);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy,
					 unsigned int count, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	if (!error)
		error = vgpuUserObjectCreate(object, data, destroy, count, flags);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned int count)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuUserObjectRetain(object, count));
}

VCU_API cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned int count)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuUserObjectRelease(object, count));
}

VCU_API cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
					      unsigned int count, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	if (!error)
		error = vgpuGraphRetainUserObject(graph, object, count, flags);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
					       unsigned int count)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuGraphReleaseUserObject(graph, object, count));
}
