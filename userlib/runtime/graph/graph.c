// SPDX-License-Identifier: MIT
/* The shape of graphs: nodes, edges and clones. */
#include <stdlib.h>

#include "graph.h"

struct vgpu_graph *graph_create(void)
{
	struct vgpu_graph *graph = handle_new(HANDLE_GRAPH, sizeof(*graph));

	if (graph)
		graph->refs = 1;
	return graph;
}

static void node_free(struct vgpu_graph_node *node)
{
	node_clear(node);
	vector_free(&node->dependencies);
	vector_free(&node->dependents);
	handle_remove(node);
	free(node);
}

void graph_put(struct vgpu_graph *graph)
{
	if (!graph || --graph->refs)
		return;
	for (size_t i = 0; i < graph->nodes.count; i++)
		node_free(graph->nodes.items[i]);
	for (size_t i = 0; i < graph->conditions.count; i++)
		condition_put(graph->conditions.items[i]);
	holds_clear(graph);
	vector_free(&graph->nodes);
	vector_free(&graph->order);
	vector_free(&graph->conditions);
	handle_remove(graph);
	free(graph);
}

static struct vgpu_graph_node *node_new(struct vgpu_graph *graph)
{
	struct vgpu_graph_node *node = handle_new(HANDLE_NODE, sizeof(*node));

	if (node) {
		node->graph = graph;
		node->id = runtime_new_id();
	}
	return node;
}

static void node_remove(struct vgpu_graph_node *node)
{
	for (size_t i = 0; i < node->dependencies.count; i++) {
		struct vgpu_graph_node *from = node->dependencies.items[i];

		vector_remove(&from->dependents, node);
	}
	for (size_t i = 0; i < node->dependents.count; i++) {
		struct vgpu_graph_node *to = node->dependents.items[i];

		vector_remove(&to->dependencies, node);
	}
	vector_remove(&node->graph->nodes, node);
	node_free(node);
}

static vgpuError_t add_edge(struct vgpu_graph_node *from, struct vgpu_graph_node *to)
{
	if (from == to || vector_has(&to->dependencies, from))
		return fail(vgpuErrorInvalidValue, "the dependency %s",
			    from == to ? "is of a node on itself" : "is already there");
	return vector_reserve(&from->dependents, 1)	   ?:
		       vector_add(&to->dependencies, from) ?:
							     vector_add(&from->dependents, to);
}

static void remove_edge(struct vgpu_graph_node *from, struct vgpu_graph_node *to)
{
	vector_remove(&to->dependencies, from);
	vector_remove(&from->dependents, to);
}

vgpuError_t graph_check_nodes(const struct vgpu_graph *graph, const vgpuGraphNode_t *nodes,
			      size_t count)
{
	if (count && !nodes)
		return fail_null("the list of nodes");
	for (size_t i = 0; i < count; i++) {
		if (handle_check(nodes[i], HANDLE_NODE))
			return last_error();
		if (nodes[i]->graph != graph)
			return fail(vgpuErrorInvalidValue, "a node is of another graph");
	}
	return vgpuSuccess;
}

struct vgpu_graph_node *graph_add(struct vgpu_graph *graph, const vgpuGraphNode_t *dependencies,
				  size_t count, vgpuGraphNodeParams *params)
{
	struct vgpu_graph_node *node = node_new(graph);
	vgpuError_t err;

	if (!node)
		return NULL;
	err = node_init(node, params) ?: graph_check_nodes(graph, dependencies, count);
	for (size_t i = 0; i < count && !err; i++)
		err = add_edge(dependencies[i], node);
	if (err || vector_add(&graph->nodes, node)) {
		node_remove(node);
		return NULL;
	}
	if (node->memory || node->condition)
		*params = node->params;
	return node;
}

static vgpuError_t clone_nodes(struct vgpu_graph *clone, const struct vgpu_graph *graph)
{
	vgpuError_t err = vector_reserve(&clone->nodes, graph->nodes.count);

	for (size_t i = 0; i < graph->nodes.count && !err; i++) {
		struct vgpu_graph_node *original = graph->nodes.items[i], *node = node_new(clone);

		if (!node)
			return last_error();
		original->mark = i;
		err = vector_add(&clone->nodes, node) ?: node_init_clone(node, original);
	}
	return err;
}

static vgpuError_t clone_edges(struct vgpu_graph *clone, const struct vgpu_graph *graph)
{
	for (size_t i = 0; i < graph->nodes.count; i++) {
		const struct vgpu_graph_node *to = graph->nodes.items[i];

		for (size_t j = 0; j < to->dependencies.count; j++) {
			const struct vgpu_graph_node *from = to->dependencies.items[j];

			if (add_edge(clone->nodes.items[from->mark], clone->nodes.items[i]))
				return last_error();
		}
	}
	return vgpuSuccess;
}

struct vgpu_graph *graph_clone(struct vgpu_graph *graph)
{
	struct vgpu_graph *clone = graph_create();

	if (!clone || clone_nodes(clone, graph) || clone_edges(clone, graph) ||
	    holds_clone(clone, graph) ||
	    vector_reserve(&clone->conditions, graph->conditions.count)) {
		graph_put(clone);
		return NULL;
	}
	for (size_t i = 0; i < graph->conditions.count; i++) {
		struct condition *condition = graph->conditions.items[i];

		condition->refs++;
		vector_add(&clone->conditions, condition);
	}
	return clone;
}

struct vgpu_graph_node *graph_find_clone(const struct vgpu_graph *graph, unsigned long long origin)
{
	for (size_t i = 0; i < graph->nodes.count; i++) {
		struct vgpu_graph_node *node = graph->nodes.items[i], *found = NULL;
		size_t count;
		struct vgpu_graph **children = node_children(node, &count);

		if (node->origin == origin)
			return node;
		for (size_t j = 0; j < count && !found; j++)
			found = graph_find_clone(children[j], origin);
		if (found)
			return found;
	}
	return NULL;
}

vgpuError_t vgpuGraphCreate(vgpuGraph_t *graph, unsigned int flags)
{
	API_CALL;

	if (!graph)
		return fail_null("graph");
	if (flags)
		return fail_flags(flags);
	*graph = graph_create();
	return *graph ? vgpuSuccess : last_error();
}

vgpuError_t vgpuGraphDestroy(vgpuGraph_t graph)
{
	API_CALL;

	if (handle_check(graph, HANDLE_GRAPH))
		return last_error();
	if (graph->parent)
		return fail(vgpuErrorInvalidValue, "the graph belongs to a node");
	if (graph->refs > 1)
		return fail(vgpuErrorIllegalState, "a stream is capturing into the graph");
	graph_put(graph);
	return vgpuSuccess;
}

vgpuError_t vgpuGraphClone(vgpuGraph_t *clone, vgpuGraph_t graph)
{
	API_CALL;

	if (!clone)
		return fail_null("clone");
	*clone = handle_check(graph, HANDLE_GRAPH) ? NULL : graph_clone(graph);
	return *clone ? vgpuSuccess : last_error();
}

vgpuError_t vgpuGraphNodeFindInClone(vgpuGraphNode_t *node, vgpuGraphNode_t original,
				     vgpuGraph_t clone)
{
	API_CALL;

	if (handle_check(original, HANDLE_NODE) || handle_check(clone, HANDLE_GRAPH))
		return last_error();
	if (!node)
		return fail_null("node");
	*node = graph_find_clone(clone, original->id);
	return *node ? vgpuSuccess : fail(vgpuErrorInvalidValue, "the node has no clone there");
}

vgpuError_t vgpuGraphAddNode(vgpuGraphNode_t *node, vgpuGraph_t graph,
			     const vgpuGraphNode_t *dependencies, size_t count,
			     vgpuGraphNodeParams *params)
{
	API_CALL;
	struct vgpu_graph_node *added;

	if (!node || !params)
		return fail_null("node or params");
	if (handle_check(graph, HANDLE_GRAPH))
		return last_error();
	added = graph_add(graph, dependencies, count, params);
	if (!added)
		return last_error();
	*node = added;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphDestroyNode(vgpuGraphNode_t node)
{
	API_CALL;
	vgpuError_t err = handle_check(node, HANDLE_NODE);

	if (!err)
		node_remove(node);
	return err;
}

static vgpuError_t check_edges(const struct vgpu_graph *graph, const vgpuGraphNode_t *from,
			       const vgpuGraphNode_t *to, size_t count)
{
	if (handle_check(graph, HANDLE_GRAPH) || graph_check_nodes(graph, from, count))
		return last_error();
	return graph_check_nodes(graph, to, count);
}

vgpuError_t vgpuGraphAddDependencies(vgpuGraph_t graph, const vgpuGraphNode_t *from,
				     const vgpuGraphNode_t *to, size_t count)
{
	API_CALL;
	vgpuError_t err = check_edges(graph, from, to, count);

	for (size_t i = 0; i < count && !err; i++) {
		err = add_edge(from[i], to[i]);
		for (size_t undo = 0; err && undo < i; undo++)
			remove_edge(from[undo], to[undo]);
	}
	return err;
}

vgpuError_t vgpuGraphRemoveDependencies(vgpuGraph_t graph, const vgpuGraphNode_t *from,
					const vgpuGraphNode_t *to, size_t count)
{
	API_CALL;
	vgpuError_t err = check_edges(graph, from, to, count);

	for (size_t i = 0; i < count && !err; i++)
		if (!vector_has(&to[i]->dependencies, from[i]))
			return fail(vgpuErrorInvalidValue, "dependency %zu is not in the graph", i);
	for (size_t i = 0; i < count && !err; i++)
		remove_edge(from[i], to[i]);
	return err;
}

/* Gives the caller what fits of a list that is produced one node at a time. */
struct listing {
	vgpuGraphNode_t *nodes;
	size_t room;
	size_t count;
};

static struct listing listing_begin(vgpuGraphNode_t *nodes, const size_t *count)
{
	struct listing listing = { nodes, nodes ? *count : SIZE_MAX, 0 };

	for (size_t i = 0; nodes && i < listing.room; i++)
		nodes[i] = NULL;
	return listing;
}

static void listing_add(struct listing *listing, struct vgpu_graph_node *node)
{
	if (listing->count == listing->room)
		return;
	if (listing->nodes)
		listing->nodes[listing->count] = node;
	listing->count++;
}

static vgpuError_t list_nodes(const struct vector *source, bool roots, vgpuGraphNode_t *nodes,
			      size_t *count)
{
	struct listing listing;

	if (!count)
		return fail_null("count");
	listing = listing_begin(nodes, count);
	for (size_t i = 0; i < source->count; i++) {
		struct vgpu_graph_node *node = source->items[i];

		if (!roots || !node->dependencies.count)
			listing_add(&listing, node);
	}
	*count = listing.count;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphGetNodes(vgpuGraph_t graph, vgpuGraphNode_t *nodes, size_t *count)
{
	API_CALL;

	return handle_check(graph, HANDLE_GRAPH) ?: list_nodes(&graph->nodes, false, nodes, count);
}

vgpuError_t vgpuGraphGetRootNodes(vgpuGraph_t graph, vgpuGraphNode_t *nodes, size_t *count)
{
	API_CALL;

	return handle_check(graph, HANDLE_GRAPH) ?: list_nodes(&graph->nodes, true, nodes, count);
}

vgpuError_t vgpuGraphNodeGetDependencies(vgpuGraphNode_t node, vgpuGraphNode_t *nodes,
					 size_t *count)
{
	API_CALL;

	return handle_check(node, HANDLE_NODE) ?:
						 list_nodes(&node->dependencies, false, nodes, count);
}

vgpuError_t vgpuGraphNodeGetDependentNodes(vgpuGraphNode_t node, vgpuGraphNode_t *nodes,
					   size_t *count)
{
	API_CALL;

	return handle_check(node, HANDLE_NODE) ?:
						 list_nodes(&node->dependents, false, nodes, count);
}

vgpuError_t vgpuGraphGetEdges(vgpuGraph_t graph, vgpuGraphNode_t *from, vgpuGraphNode_t *to,
			      size_t *count)
{
	API_CALL;
	struct listing sources, targets;

	if (handle_check(graph, HANDLE_GRAPH))
		return last_error();
	if (!count || !from != !to)
		return fail_null("count, or one of the lists,");
	sources = listing_begin(from, count);
	targets = listing_begin(to, count);
	for (size_t i = 0; i < graph->nodes.count; i++) {
		struct vgpu_graph_node *node = graph->nodes.items[i];

		for (size_t j = 0; j < node->dependencies.count; j++) {
			listing_add(&sources, node->dependencies.items[j]);
			listing_add(&targets, node);
		}
	}
	*count = sources.count;
	return vgpuSuccess;
}
