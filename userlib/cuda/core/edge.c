// SPDX-License-Identifier: MIT
/*
 * The edges of graphs, and their data. A programmatic edge allows a kernel to start before the one
 * that it depends on has ended. Here it never does, so the data is only kept, as the edge's tag.
 */
#include <stdlib.h>

#include "core.h"
#include "cuda/driver_types.h"

static unsigned int tag_of(const cudaGraphEdgeData *edge)
{
	return edge->from_port | edge->type << 8;
}

static bool is_kernel(vgpuGraphNode_t node)
{
	vgpuGraphNodeParams params;

	return !vgpuGraphNodeGetParams(node, &params) && params.type == vgpuGraphNodeTypeKernel;
}

static vgpuError_t check_edge(const cudaGraphEdgeData *edge, vgpuGraphNode_t from, bool to_kernel)
{
	if (edge->type > cudaGraphDependencyTypeProgrammatic || edge->to_port ||
	    edge->from_port > cudaGraphKernelNodePortLaunchCompletion ||
	    memcmp(edge->reserved, (char[sizeof(edge->reserved)]){}, sizeof(edge->reserved)))
		return DISALLOWED(
			"an edge has an unknown type or port, or reserved bytes that are not 0");
	if (edge->from_port && !is_kernel(from))
		return DISALLOWED("only a kernel has ports");
	if (edge->type && (!edge->from_port || !to_kernel))
		return DISALLOWED("a programmatic edge goes from a port of a kernel to a kernel");
	if (edge->from_port == cudaGraphKernelNodePortProgrammatic && !edge->type)
		return DISALLOWED("the programmatic port needs an edge of that type");
	return vgpuSuccess;
}

vgpuError_t vcu_check_edges(const vgpuGraphNode_t *from, const void *edges, size_t count,
			    bool to_kernel)
{
	const cudaGraphEdgeData *edge = edges;
	vgpuError_t error = vgpuSuccess;

	for (size_t i = 0; !error && from && edge && i < count; i++)
		error = check_edge(&edge[i], from[i], to_kernel);
	return error;
}

vgpuError_t vcu_tag_edges(const vgpuGraphNode_t *from, vgpuGraphNode_t to, const void *edges,
			  size_t count)
{
	const cudaGraphEdgeData *edge = edges;
	vgpuError_t error = vgpuSuccess;

	for (size_t i = 0; !error && edge && i < count; i++)
		error = vgpuGraphEdgeSetTag(from[i], to, tag_of(&edge[i]));
	return error;
}

vgpuError_t vcu_make_programmatic(vgpuGraphNode_t node)
{
	const cudaGraphEdgeData edge = { .from_port = cudaGraphKernelNodePortProgrammatic,
					 .type = cudaGraphDependencyTypeProgrammatic };
	vgpuGraphNode_t *from;
	size_t count = 0;
	vgpuError_t error = vgpuGraphNodeGetDependencies(node, NULL, &count);

	if (error || !count)
		return error;
	from = calloc(count, sizeof(vgpuGraphNode_t));
	error = from ? vgpuGraphNodeGetDependencies(node, from, &count) : OUT_OF_MEMORY();
	for (size_t i = 0; !error && i < count; i++)
		if (is_kernel(from[i]))
			error = vgpuGraphEdgeSetTag(from[i], node, tag_of(&edge));
	free(from);
	return error;
}

vgpuError_t vcu_check_room(const vgpuGraphNode_t *nodes, const void *edges, const size_t *count)
{
	if (edges && !nodes)
		return DISALLOWED("the data of edges is given only with their nodes");
	return nodes && count && !*count ? DISALLOWED("the array has room for no node") :
					   vgpuSuccess;
}

vgpuError_t vcu_add_edges(vgpuGraph_t graph, const vgpuGraphNode_t *from, const vgpuGraphNode_t *to,
			  const void *edges, size_t count)
{
	/* libvgpu says what is wrong with a missing list. */
	const cudaGraphEdgeData *edge = from && to ? edges : NULL;
	vgpuError_t error = vgpuSuccess;

	for (size_t i = 0; !error && edge && i < count; i++)
		error = check_edge(&edge[i], from[i], is_kernel(to[i]));
	if (!error)
		error = vgpuGraphAddDependencies(graph, from, to, count);
	for (size_t i = 0; !error && edge && i < count; i++)
		error = vgpuGraphEdgeSetTag(from[i], to[i], tag_of(&edge[i]));
	return error;
}

vgpuError_t vcu_remove_edges(vgpuGraph_t graph, const vgpuGraphNode_t *from,
			     const vgpuGraphNode_t *to, const void *edges, size_t count)
{
	vgpuError_t error = vcu_check_no_memory(graph, "lose an edge");

	return error ?: vgpuGraphRemoveDependencies(graph, from, to, count);
}

/* Gives entry @i of @edges, unless that is NULL. */
static vgpuError_t describe(vgpuGraphNode_t from, vgpuGraphNode_t to, void *edges, size_t i)
{
	unsigned int tag = 0;
	vgpuError_t error = vgpuGraphEdgeGetTag(from, to, &tag);

	if (edges)
		((cudaGraphEdgeData *)edges)[i] = (cudaGraphEdgeData){ .from_port = tag,
								       .type = tag >> 8 };
	else if (tag)
		return REFUSE((vgpuError_t)cudaErrorLossyQuery,
			      "an edge has data, for which the call has no room");
	return error;
}

vgpuError_t vcu_get_edges(vgpuGraph_t graph, vgpuGraphNode_t *from, vgpuGraphNode_t *to,
			  void *edges, size_t *count)
{
	vgpuError_t error = vcu_check_room(from, edges, count);

	if (!error)
		error = vgpuGraphGetEdges(graph, from, to, count);
	for (size_t i = 0; !error && from && i < *count; i++)
		error = describe(from[i], to[i], edges, i);
	return error;
}

vgpuError_t vcu_get_dependencies(vgpuGraphNode_t node, vgpuGraphNode_t *nodes, void *edges,
				 size_t *count)
{
	vgpuError_t error = vcu_check_room(nodes, edges, count);

	if (!error)
		error = vgpuGraphNodeGetDependencies(node, nodes, count);
	for (size_t i = 0; !error && nodes && i < *count; i++)
		error = describe(nodes[i], node, edges, i);
	return error;
}

vgpuError_t vcu_get_dependents(vgpuGraphNode_t node, vgpuGraphNode_t *nodes, void *edges,
			       size_t *count)
{
	vgpuError_t error = vcu_check_room(nodes, edges, count);

	if (!error)
		error = vgpuGraphNodeGetDependentNodes(node, nodes, count);
	for (size_t i = 0; !error && nodes && i < *count; i++)
		error = describe(node, nodes[i], edges, i);
	return error;
}
