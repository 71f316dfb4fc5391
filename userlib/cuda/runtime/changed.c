// SPDX-License-Identifier: MIT
/*
 * The calls whose parameters CUDA 13 changed. CUDA 12 has the new forms too, under names with a
 * version, so this file is built into both libraries.
 */
#ifdef CUDA_12
#define cudaMemAdvise cudaMemAdvise_v2
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_v2
#define cudaMemPrefetchAsync_ptsz cudaMemPrefetchAsync_v2_ptsz
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#define cudaGraphRemoveDependencies cudaGraphRemoveDependencies_v2
#define cudaGraphGetEdges cudaGraphGetEdges_v2
#define cudaGraphNodeGetDependencies cudaGraphNodeGetDependencies_v2
#define cudaGraphNodeGetDependentNodes cudaGraphNodeGetDependentNodes_v2
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_v2
#define cudaStreamUpdateCaptureDependencies_ptsz cudaStreamUpdateCaptureDependencies_v2_ptsz
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#define cudaStreamGetCaptureInfo_ptsz cudaStreamGetCaptureInfo_v3_ptsz
#endif

#include "api.h"
#include "cuda/cuda_runtime_api.h"

VCU_API cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
				  struct cudaMemLocation location)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	if (!error)
		error = vcu_memory_advise(pointer, size, advice, location.type, location.id);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size,
					 struct cudaMemLocation location, unsigned int flags,
					 cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNCAPTURED);

	if (!error)
		error = vcu_memory_prefetch(pointer, size, location.type, location.id, flags,
					    stream);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemPrefetchAsync_ptsz(const void *pointer, size_t size,
					      struct cudaMemLocation location, unsigned int flags,
					      cudaStream_t stream)
{
	return cudaMemPrefetchAsync(pointer, size, location, flags, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
				     const cudaGraphNode_t *dependencies,
				     const cudaGraphEdgeData *edges, size_t count,
				     struct cudaGraphNodeParams *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = add_node(node, graph, dependencies, edges, count, params);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
					     const cudaGraphNode_t *to,
					     const cudaGraphEdgeData *edges, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_add_edges(graph, from, to, edges, count));
}

VCU_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
						const cudaGraphNode_t *to,
						const cudaGraphEdgeData *edges, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_remove_edges(graph, from, to, edges, count));
}

VCU_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
				      cudaGraphEdgeData *edges, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_edges(graph, from, to, edges, count));
}

VCU_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
						 cudaGraphEdgeData *edges, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_dependencies(node, nodes, edges, count));
}

VCU_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
						   cudaGraphEdgeData *edges, size_t *count)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vcu_get_dependents(node, nodes, edges, count));
}

VCU_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
							cudaGraphNode_t *dependencies,
							const cudaGraphEdgeData *edges,
							size_t count, unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_capture_after(stream, dependencies, edges, count, flags);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaStreamUpdateCaptureDependencies_ptsz(cudaStream_t stream,
							     cudaGraphNode_t *dependencies,
							     const cudaGraphEdgeData *edges,
							     size_t count, unsigned int flags)
{
	return cudaStreamUpdateCaptureDependencies(vcu_per_thread(stream), dependencies, edges,
						   count, flags);
}

VCU_API cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
					     enum cudaStreamCaptureStatus *status,
					     unsigned long long *id, cudaGraph_t *graph,
					     const cudaGraphNode_t **dependencies,
					     const cudaGraphEdgeData **edges, size_t *count)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_ASKS);

	if (!error)
		error = vcu_capture_info(stream, status, id, graph, dependencies, edges, count);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaStreamGetCaptureInfo_ptsz(cudaStream_t stream,
						  enum cudaStreamCaptureStatus *status,
						  unsigned long long *id, cudaGraph_t *graph,
						  const cudaGraphNode_t **dependencies,
						  const cudaGraphEdgeData **edges, size_t *count)
{
	return cudaStreamGetCaptureInfo(vcu_per_thread(stream), status, id, graph, dependencies,
					edges, count);
}
