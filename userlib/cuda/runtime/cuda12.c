// SPDX-License-Identifier: MIT
/* What only CUDA 12's library has: the older forms of the calls that CUDA 13 changed. */
#include "api.h"

const int runtime_version = 12090;

/* The sizes of cudaDeviceProp in CUDA 11, whose call is still there, and in CUDA 12. */
#define PROP_SIZE_11 728
#define PROP_SIZE_12 1032

VCU_API cudaError_t cudaGetDeviceProperties(void *prop, int device)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: get_properties_12(prop, PROP_SIZE_11, device));
}

VCU_API cudaError_t cudaGetDeviceProperties_v2(void *prop, int device)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: get_properties_12(prop, PROP_SIZE_12, device));
}

VCU_API cudaError_t cudaEventElapsedTime_v2(float *ms, cudaEvent_t start, cudaEvent_t end)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNBOUND | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuEventElapsedTime(ms, start, end));
}

VCU_API cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
				  int device)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	if (!error)
		error = vcu_memory_advise_device(pointer, size, advice, device);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
					 cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNCAPTURED);

	if (!error)
		error = vcu_memory_prefetch(pointer, size, vcu_location_type(device), device, 0,
					    stream);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemPrefetchAsync_ptsz(const void *pointer, size_t size, int device,
					      cudaStream_t stream)
{
	return cudaMemPrefetchAsync(pointer, size, device, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
				     const cudaGraphNode_t *dependencies, size_t count,
				     struct cudaGraphNodeParams *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = add_node(node, graph, dependencies, NULL, count, params);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
					     const cudaGraphNode_t *to, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_add_edges(graph, from, to, NULL, count));
}

VCU_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
						const cudaGraphNode_t *to, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_remove_edges(graph, from, to, NULL, count));
}

VCU_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
				      size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_edges(graph, from, to, NULL, count));
}

VCU_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
						 size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_dependencies(node, nodes, NULL, count));
}

VCU_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
						   size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_dependents(node, nodes, NULL, count));
}

VCU_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
							cudaGraphNode_t *dependencies, size_t count,
							unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_capture_after(stream, dependencies, NULL, count, flags);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaStreamUpdateCaptureDependencies_ptsz(cudaStream_t stream,
							     cudaGraphNode_t *dependencies,
							     size_t count, unsigned int flags)
{
	return cudaStreamUpdateCaptureDependencies(vcu_per_thread(stream), dependencies, count,
						   flags);
}

VCU_API cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream,
						enum cudaStreamCaptureStatus *status,
						unsigned long long *id, cudaGraph_t *graph,
						const cudaGraphNode_t **dependencies, size_t *count)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_ASKS);

	if (!error)
		error = vcu_capture_info(stream, status, id, graph, dependencies, NULL, count);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaStreamGetCaptureInfo_v2_ptsz(cudaStream_t stream,
						     enum cudaStreamCaptureStatus *status,
						     unsigned long long *id, cudaGraph_t *graph,
						     const cudaGraphNode_t **dependencies,
						     size_t *count)
{
	return cudaStreamGetCaptureInfo_v2(vcu_per_thread(stream), status, id, graph, dependencies,
					   count);
}

VCU_API cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
					     enum cudaStreamCaptureStatus *status,
					     unsigned long long *id)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_ASKS);

	if (!error)
		error = vcu_capture_info(stream, status, id, NULL, NULL, NULL, NULL);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaStreamGetCaptureInfo_ptsz(cudaStream_t stream,
						  enum cudaStreamCaptureStatus *status,
						  unsigned long long *id)
{
	return cudaStreamGetCaptureInfo(vcu_per_thread(stream), status, id);
}
