// SPDX-License-Identifier: MIT
/* Whole graphs: instantiation and capture. The dependencies of a capture are ordinary edges. */
#include <stdatomic.h>
#include <stdlib.h>

#include "core.h"
#include "cuda/driver_types.h"

vgpuError_t vcu_check_no_memory(vgpuGraph_t graph, const char *action)
{
	vgpuGraphInfo info;
	vgpuError_t error = vgpuGraphGetInfo(graph, &info);

	if (!error && info.memoryNodes)
		return UNSUPPORTED("a graph that allocates or frees memory cannot %s", action);
	return error;
}

vgpuError_t vcu_clone_graph(vgpuGraph_t *clone, vgpuGraph_t graph)
{
	return vcu_check_no_memory(graph, "be cloned") ?: vgpuGraphClone(clone, graph);
}

vgpuError_t vcu_destroy_node(vgpuGraphNode_t node)
{
	vgpuGraph_t graph;
	vgpuError_t error = vgpuGraphNodeGetGraph(node, &graph);

	return error ?: vcu_check_no_memory(graph, "lose a node") ?: vgpuGraphDestroyNode(node);
}

vgpuError_t vcu_instantiate_with_flags(vgpuGraphExec_t *exec, vgpuGraph_t graph,
				       unsigned long long flags)
{
	vgpuGraphInfo info;
	vgpuError_t error = vcu_only_flags(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch |
							  cudaGraphInstantiateFlagDeviceLaunch |
							  cudaGraphInstantiateFlagUseNodePriority);

	if (!error)
		error = NEED(exec) ?: vgpuGraphGetInfo(graph, &info);
	if (error)
		return error;
	if (flags & cudaGraphInstantiateFlagDeviceLaunch)
		return UNSUPPORTED("a kernel cannot launch a graph");
	if (info.parent)
		return UNSUPPORTED("a graph that belongs to a node cannot be instantiated");
	if (info.memoryNodes && info.exec)
		return UNSUPPORTED(
			"a graph that allocates or frees memory can have only one executable form at a time");
	return vgpuGraphInstantiate(exec, graph, flags | vgpuGraphInstantiateFlagStrictUpdates);
}

/* A GPU does not report the flag for priorities either. */
vgpuError_t vcu_exec_flags(vgpuGraphExec_t exec, unsigned long long *flags)
{
	vgpuError_t error = vgpuGraphExecGetFlags(exec, flags);

	if (!error)
		*flags &= vgpuGraphInstantiateFlagAutoFreeOnLaunch;
	return error;
}

vgpuError_t vcu_update_exec(vgpuGraphExec_t exec, vgpuGraph_t graph,
			    vgpuGraphExecUpdateResultInfo *info)
{
	vgpuGraphExecUpdateResultInfo own;
	vgpuError_t error = vgpuGraphExecUpdate(exec, graph, &own);

	/* Programs try updates of another shape as a matter of course, so those are not explained. */
	if (own.result >= vgpuGraphExecUpdateErrorParametersChanged)
		vcu_explain();
	if (info)
		*info = own;
	return error;
}

vgpuError_t vcu_instantiate(vgpuGraphExec_t *exec, vgpuGraph_t graph, void *theirs,
			    vgpuStream_t default_stream)
{
	cudaGraphInstantiateParams *params = theirs;
	vgpuError_t error;

	if (!params)
		return INVALID("params is NULL");
	error = vcu_instantiate_with_flags(exec, graph,
					   params->flags & ~cudaGraphInstantiateFlagUpload);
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

	error = vcu_check_edges(dependencies, edges, count, true);
	return error ?: vgpuStreamBeginCaptureToGraph(stream, graph, dependencies, count, mode);
}

vgpuError_t vcu_capture_after(vgpuStream_t stream, const vgpuGraphNode_t *dependencies,
			      const void *edges, size_t count, unsigned int flags)
{
	vgpuError_t error;

	error = vcu_check_edges(dependencies, edges, count, true);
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

	if (edges && !dependencies)
		return DISALLOWED("the data of edges is given only with their nodes");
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
