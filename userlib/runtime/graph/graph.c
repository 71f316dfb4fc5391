// SPDX-License-Identifier: MIT
/* The shape of graphs: nodes, edges and clones. */
#include <stdlib.h>

#include "../memory/memory.h"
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
	free(node->hints);
	set_free(&node->dependencies);
	set_free(&node->dependents);
	map_free(&node->edge_tags);
	handle_remove(node);
	free(node);
}

void graph_put(struct vgpu_graph *graph)
{
	struct condition *condition;

	if (!graph || --graph->refs)
		return;
	for (size_t i = 0; i < graph->nodes.count; i++)
		node_free(set_at(&graph->nodes, i));
	map_for_each(condition, &graph->conditions)
		condition_put(condition);
	holds_clear(graph);
	set_free(&graph->nodes);
	set_free(&graph->frees);
	vector_free(&graph->order);
	map_free(&graph->clones);
	map_free(&graph->conditions);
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
		struct vgpu_graph_node *from = set_at(&node->dependencies, i);

		set_remove(&from->dependents, node);
	}
	for (size_t i = 0; i < node->dependents.count; i++) {
		struct vgpu_graph_node *to = set_at(&node->dependents, i);

		set_remove(&to->dependencies, node);
		edge_set_tag(node, to, 0);
	}
	set_remove(&node->graph->nodes, node);
	map_remove(&node->graph->clones, node->origin);
	node_free(node);
}

bool graph_has_edge(const struct vgpu_graph_node *from, const struct vgpu_graph_node *to)
{
	if (from->dependents.count < to->dependencies.count)
		return set_has(&from->dependents, to);
	return set_has(&to->dependencies, from);
}

static vgpuError_t add_edge(struct vgpu_graph_node *from, struct vgpu_graph_node *to)
{
	if (from == to || graph_has_edge(from, to))
		return fail(vgpuErrorInvalidValue, "the dependency %s",
			    from == to ? "is of a node on itself" : "is already there");
	if (set_add_new(&to->dependencies, from))
		return last_error();
	if (!set_add_new(&from->dependents, to))
		return vgpuSuccess;
	set_remove(&to->dependencies, from);
	return last_error();
}

static void remove_edge(struct vgpu_graph_node *from, struct vgpu_graph_node *to)
{
	set_remove(&to->dependencies, from);
	set_remove(&from->dependents, to);
	edge_set_tag(from, to, 0);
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

static vgpuError_t count_memory_node(struct vgpu_graph_node *node)
{
	struct vgpu_graph *graph = node->graph;

	if (node->params.type == vgpuGraphNodeTypeMemFree) {
		if (set_has(&graph->frees, node->memory))
			return fail(vgpuErrorInvalidValue, "the graph already frees %p",
				    node->params.pointer);
		if (set_add(&graph->frees, node->memory))
			return last_error();
	}
	graph->nr_memory_nodes += node->memory != NULL;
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
	if (err || set_add_new(&graph->nodes, node) || count_memory_node(node)) {
		node_remove(node);
		return NULL;
	}
	if (node->memory || node->condition)
		*params = node->params;
	return node;
}

static vgpuError_t clone_nodes(struct vgpu_graph *clone, const struct vgpu_graph *graph)
{
	for (size_t i = 0; i < graph->nodes.count; i++) {
		struct vgpu_graph_node *original = set_at(&graph->nodes, i),
				       *node = node_new(clone);

		if (!node)
			return last_error();
		original->mark = i;
		if (node_init_clone(node, original) || set_add_new(&clone->nodes, node)) {
			node_free(node);
			return last_error();
		}
	}
	return vgpuSuccess;
}

static vgpuError_t clone_edges(struct vgpu_graph *clone, const struct vgpu_graph *graph)
{
	for (size_t i = 0; i < graph->nodes.count; i++) {
		const struct vgpu_graph_node *to = set_at(&graph->nodes, i);

		for (size_t j = 0; j < to->dependencies.count; j++) {
			const struct vgpu_graph_node *from = set_at(&to->dependencies, j);
			struct vgpu_graph_node *start = set_at(&clone->nodes, from->mark);
			struct vgpu_graph_node *end = set_at(&clone->nodes, i);

			if (add_edge(start, end) || edge_set_tag(start, end, edge_tag(from, to)))
				return last_error();
		}
	}
	return vgpuSuccess;
}

static vgpuError_t clone_conditions(struct vgpu_graph *clone, const struct vgpu_graph *graph)
{
	struct condition *condition;

	map_for_each(condition, &graph->conditions) {
		if (map_put(&clone->conditions, (uintptr_t)condition->value->address, condition))
			return last_error();
		condition->refs++;
	}
	return vgpuSuccess;
}

struct vgpu_graph *graph_clone(struct vgpu_graph *graph)
{
	struct vgpu_graph *clone = graph_create();

	if (!clone || clone_nodes(clone, graph) || clone_edges(clone, graph) ||
	    holds_clone(clone, graph) || clone_conditions(clone, graph)) {
		graph_put(clone);
		return NULL;
	}
	clone->nr_memory_nodes = graph->nr_memory_nodes;
	return clone;
}

/* Leaves *@found alone unless @graph itself has the clone. */
static vgpuError_t look_in(struct vgpu_graph *graph, const struct vgpu_graph_node *original,
			   struct vgpu_graph_node **found)
{
	bool indexed = graph->clones.size;

	for (size_t i = 0; !indexed && i < graph->nodes.count; i++) {
		struct vgpu_graph_node *node = set_at(&graph->nodes, i);

		if (node->origin && map_put(&graph->clones, node->origin, node)) {
			map_free(&graph->clones);
			return last_error();
		}
	}
	*found = map_get(&graph->clones, original->id) ?: *found;
	return vgpuSuccess;
}

struct vgpu_graph_node *graph_find_clone(struct vgpu_graph *graph,
					 const struct vgpu_graph_node *original)
{
	struct vgpu_graph_node *found = NULL, *owner;
	struct vgpu_graph **children = NULL;
	size_t count = 0;

	if (look_in(graph, original, &found))
		return NULL;
	if (!found && original->graph->parent) {
		owner = graph_find_clone(graph, original->graph->parent);
		if (!owner)
			return NULL;
		children = node_children(owner, &count);
	}
	for (size_t i = 0; i < count && !found; i++)
		if (look_in(children[i], original, &found))
			return NULL;
	if (!found)
		vgpuSetLastError(vgpuErrorInvalidValue,
				 "the node is not of the graph that was cloned or instantiated");
	return found;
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
	*node = graph_find_clone(clone, original);
	return *node ? vgpuSuccess : last_error();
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

	if (handle_check(node, HANDLE_NODE))
		return last_error();
	node->graph->nr_memory_nodes -= node->memory != NULL;
	if (node->params.type == vgpuGraphNodeTypeMemFree)
		set_remove(&node->graph->frees, node->memory);
	node_remove(node);
	return vgpuSuccess;
}

vgpuError_t vgpuGraphNodeGetGraph(vgpuGraphNode_t node, vgpuGraph_t *graph)
{
	API_CALL;

	if (handle_check(node, HANDLE_NODE))
		return last_error();
	if (!graph)
		return fail_null("graph");
	*graph = node->graph;
	return vgpuSuccess;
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
		if (!graph_has_edge(from[i], to[i]))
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

static vgpuError_t list_nodes(const struct set *source, bool roots, vgpuGraphNode_t *nodes,
			      size_t *count)
{
	struct listing listing;

	if (!count)
		return fail_null("count");
	if (!nodes && !roots) {
		*count = source->count;
		return vgpuSuccess;
	}
	listing = listing_begin(nodes, count);
	for (size_t i = 0; i < source->count; i++) {
		struct vgpu_graph_node *node = set_at(source, i);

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
		struct vgpu_graph_node *node = set_at(&graph->nodes, i);

		for (size_t j = 0; j < node->dependencies.count; j++) {
			listing_add(&sources, set_at(&node->dependencies, j));
			listing_add(&targets, node);
		}
	}
	*count = sources.count;
	return vgpuSuccess;
}
