// SPDX-License-Identifier: MIT
/* Whole graphs: edges, instantiation and capture. Every edge is an ordinary one, with zero data. */
#include <stdatomic.h>
#include <stdlib.h>

#include "core.h"
#include "cuda/driver_types.h"

vgpuError_t vcu_check_edges(const void *edges, size_t count)
{
	const cudaGraphEdgeData *edge = edges;

	for (size_t i = 0; edge && i < count; i++)
		if (edge[i].from_port || edge[i].to_port || edge[i].type)
			return UNSUPPORTED("programmatic dependencies need compute capability 9.0");
	return vgpuSuccess;
}

vgpuError_t vcu_add_edges(vgpuGraph_t graph, const vgpuGraphNode_t *from, const vgpuGraphNode_t *to,
			  const void *edges, size_t count)
{
	return vcu_check_edges(edges, count) ?: vgpuGraphAddDependencies(graph, from, to, count);
}

vgpuError_t vcu_remove_edges(vgpuGraph_t graph, const vgpuGraphNode_t *from,
			     const vgpuGraphNode_t *to, const void *edges, size_t count)
{
	return vcu_check_edges(edges, count) ?: vgpuGraphRemoveDependencies(graph, from, to, count);
}

vgpuError_t vcu_get_edges(vgpuGraph_t graph, vgpuGraphNode_t *from, vgpuGraphNode_t *to,
			  void *edges, size_t *count)
{
	vgpuError_t error = vgpuGraphGetEdges(graph, from, to, count);

	if (!error && from && edges)
		memset(edges, 0, *count * sizeof(cudaGraphEdgeData));
	return error;
}

vgpuError_t vcu_get_dependencies(vgpuGraphNode_t node, vgpuGraphNode_t *nodes, void *edges,
				 size_t *count)
{
	vgpuError_t error = vgpuGraphNodeGetDependencies(node, nodes, count);

	if (!error && nodes && edges)
		memset(edges, 0, *count * sizeof(cudaGraphEdgeData));
	return error;
}

vgpuError_t vcu_get_dependents(vgpuGraphNode_t node, vgpuGraphNode_t *nodes, void *edges,
			       size_t *count)
{
	vgpuError_t error = vgpuGraphNodeGetDependentNodes(node, nodes, count);

	if (!error && nodes && edges)
		memset(edges, 0, *count * sizeof(cudaGraphEdgeData));
	return error;
}

vgpuError_t vcu_instantiate(vgpuGraphExec_t *exec, vgpuGraph_t graph, void *theirs,
			    vgpuStream_t default_stream)
{
	cudaGraphInstantiateParams *params = theirs;
	vgpuError_t error;

	if (!params)
		return INVALID("params is NULL");
	error = vgpuGraphInstantiate(exec, graph, params->flags & ~cudaGraphInstantiateFlagUpload);
	if (!error && (params->flags & cudaGraphInstantiateFlagUpload)) {
		error = vgpuGraphUpload(*exec, params->uploadStream ?: default_stream);
		if (error)
			vgpuGraphExecDestroy(*exec);
	}
	params->errNode_out = NULL;
	params->result_out = error ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
	return error;
}

vgpuError_t vcu_capture_to_graph(vgpuStream_t stream, vgpuGraph_t graph,
				 const vgpuGraphNode_t *dependencies, const void *edges,
				 size_t count, int mode)
{
	vgpuError_t error;

	error = vcu_check_edges(edges, count);
	return error ?: vgpuStreamBeginCaptureToGraph(stream, graph, dependencies, count, mode);
}

vgpuError_t vcu_capture_after(vgpuStream_t stream, const vgpuGraphNode_t *dependencies,
			      const void *edges, size_t count, unsigned int flags)
{
	vgpuError_t error;

	error = vcu_check_edges(edges, count);
	return error ?: vgpuStreamUpdateCaptureDependencies(stream, dependencies, count, flags);
}

/* The data of @count edges. The program may keep pointing at it, so it is never moved or freed. */
static const cudaGraphEdgeData *ordinary_edges(size_t count)
{
	static cudaGraphEdgeData *_Atomic zeros[64];
	int order = 64 - __builtin_clzll(count | 1);
	cudaGraphEdgeData *made, *none = NULL;

	if (!zeros[order]) {
		made = calloc((size_t)1 << order, sizeof(*made));
		if (!atomic_compare_exchange_strong(&zeros[order], &none, made))
			free(made);
	}
	return zeros[order];
}

vgpuError_t vcu_capture_info(vgpuStream_t stream, void *status, void *id, vgpuGraph_t *graph,
			     const vgpuGraphNode_t **dependencies, void *theirs, size_t *count)
{
	const cudaGraphEdgeData **edges = theirs;
	size_t own_count = 0;
	vgpuError_t error;

	if (!count)
		count = &own_count;
	error = vgpuStreamGetCaptureInfo(stream, status, id, graph, dependencies, count);
	if (error || !edges)
		return error;
	*edges = NULL;
	if (*(vgpuStreamCaptureStatus *)status != vgpuStreamCaptureStatusActive)
		return vgpuSuccess;
	*edges = ordinary_edges(*count);
	return *edges ? vgpuSuccess : OUT_OF_MEMORY();
}
