// SPDX-License-Identifier: MIT
/* Executable graphs: making, changing and launching them. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "../memory/memory.h"
#include "../module/module.h"
#include "../stream/capture.h"
#include "../stream/copy.h"
#include "../stream/pending.h"
#include "../stream/tool.h"
#include "graph.h"

#define INSTANTIATE_FLAGS                                                                     \
	(vgpuGraphInstantiateFlagAutoFreeOnLaunch | vgpuGraphInstantiateFlagUseNodePriority | \
	 vgpuGraphInstantiateFlagStrictUpdates)

struct vgpu_graph_exec {
	struct vgpu_graph *graph;
	/* What it was made of, which may have been destroyed. */
	const struct vgpu_graph *source;
	unsigned long long flags;
	/* The end of its last launch, which the next one follows. */
	struct point last;
};

typedef vgpuError_t (*graph_visitor_t)(struct vgpu_graph *graph, void *arg);

/* Visits a graph and then those nested in it. */
static vgpuError_t visit(struct vgpu_graph *graph, graph_visitor_t visitor, void *arg)
{
	vgpuError_t err = visitor(graph, arg);

	for (size_t i = 0; i < graph->nodes.count && !err; i++) {
		size_t count;
		struct vgpu_graph **children = node_children(set_at(&graph->nodes, i), &count);

		for (size_t j = 0; j < count && !err; j++)
			err = visit(children[j], visitor, arg);
	}
	return err;
}

static vgpuError_t sort(struct vgpu_graph *graph, void *unused)
{
	struct vector *order = &graph->order;
	vgpuError_t err = vector_reserve(order, graph->nodes.count);

	for (size_t i = 0; i < graph->nodes.count && !err; i++) {
		struct vgpu_graph_node *node = set_at(&graph->nodes, i);

		node->mark = node->dependencies.count;
		if (!node->mark)
			vector_add(order, node);
	}
	for (size_t i = 0; i < order->count; i++) {
		const struct vgpu_graph_node *node = order->items[i];

		for (size_t j = 0; j < node->dependents.count; j++) {
			struct vgpu_graph_node *next = set_at(&node->dependents, j);

			if (!--next->mark)
				vector_add(order, next);
		}
	}
	if (!err && order->count < graph->nodes.count)
		return fail(vgpuErrorInvalidValue, "the graph has a cycle");
	return err;
}

static struct vgpu_graph *instantiate(struct vgpu_graph *graph)
{
	struct vgpu_graph *clone = handle_check(graph, HANDLE_GRAPH) ? NULL : graph_clone(graph);

	if (clone && visit(clone, sort, NULL)) {
		graph_put(clone);
		return NULL;
	}
	return clone;
}

vgpuError_t vgpuGraphInstantiate(vgpuGraphExec_t *result, vgpuGraph_t graph,
				 unsigned long long flags)
{
	API_CALL;
	struct vgpu_graph_exec *exec;
	struct vgpu_graph *clone;

	if (!result)
		return fail_null("exec");
	if (flags & ~(unsigned long long)INSTANTIATE_FLAGS)
		return fail(vgpuErrorNotSupported, "the flags %#llx are not supported", flags);
	clone = instantiate(graph);
	exec = clone ? handle_new(HANDLE_EXEC, sizeof(*exec)) : NULL;
	if (!exec) {
		graph_put(clone);
		return last_error();
	}
	exec->graph = clone;
	exec->source = graph;
	exec->flags = flags;
	graph->exec = exec;
	*result = exec;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphExecDestroy(vgpuGraphExec_t exec)
{
	API_CALL;

	if (handle_check(exec, HANDLE_EXEC))
		return last_error();
	graph_put(exec->graph);
	stream_put(exec->last.stream);
	handle_remove(exec);
	free(exec);
	return vgpuSuccess;
}

vgpuError_t vgpuGraphExecGetFlags(vgpuGraphExec_t exec, unsigned long long *flags)
{
	API_CALL;

	if (handle_check(exec, HANDLE_EXEC))
		return last_error();
	if (!flags)
		return fail_null("flags");
	*flags = exec->flags;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphGetInfo(vgpuGraph_t graph, vgpuGraphInfo *info)
{
	API_CALL;

	if (handle_check(graph, HANDLE_GRAPH))
		return last_error();
	if (!info)
		return fail_null("info");
	*info = (vgpuGraphInfo){ .parent = graph->parent, .memoryNodes = graph->nr_memory_nodes };
	if (handle_is(graph->exec, HANDLE_EXEC) && graph->exec->source == graph)
		info->exec = graph->exec;
	return vgpuSuccess;
}

static vgpuError_t enqueue_graph(struct vgpu_stream *stream, const struct vgpu_graph *graph);

/* Runs a body, if the condition chooses one, and returns whether to test it again. */
static bool run_body(struct vgpu_stream *inner, const struct vgpu_graph_node *node)
{
	const vgpuConditionalNodeParams *params = &node->params.conditional;
	unsigned int value = *(volatile unsigned int *)node->condition->value->address;
	unsigned int body = params->type == vgpuGraphCondTypeSwitch ? value : !value;

	if (body >= params->size)
		return false;
	if (enqueue_graph(inner, params->bodies[body]))
		client_kill(inner->client, last_error(), self.message);
	point_wait(stream_tail(inner));
	return params->type == vgpuGraphCondTypeWhile && !inner->client->error;
}

/* The host tests the condition, and runs the body on a stream of its own while this one waits. */
static void run_conditional(struct vgpu_stream *stream, void *argument)
{
	const struct vgpu_graph_node *node = *(struct vgpu_graph_node **)argument;
	struct client *client = stream->client;
	struct vgpu_stream *inner = stream_create(client, vgpuStreamNonBlocking, stream->priority);

	if (!inner)
		client_kill(client, last_error(), self.message);
	else
		tool_nest(inner, stream);
	while (inner && !client->error && run_body(inner, node)) {
		/* An empty body never sleeps. */
		runtime_unlock();
		sched_yield();
		runtime_lock();
	}
	if (inner)
		stream_destroy(inner);
	graph_put(node->graph);
}

/* A kernel runs in its own context, whichever stream launches the graph. */
static vgpuError_t enqueue_kernel(struct vgpu_stream *stream, const vgpuGraphNodeParams *params)
{
	const struct vgpu_function *function = params->kernel.function;
	struct vgpu_stream *detour;
	vgpuError_t err;

	if (!handle_is(function, HANDLE_FUNCTION) || function->module->client == stream->client)
		return launch_enqueue(stream, &params->kernel);
	detour = stream_create(function->module->client, vgpuStreamNonBlocking, stream->priority);
	if (!detour)
		return last_error();
	err = stream_follow(detour, stream_tail(stream)) ?: launch_enqueue(detour, &params->kernel);
	err = err ?: stream_follow(stream, stream_tail(detour));
	stream_destroy(detour);
	return err;
}

static vgpuError_t enqueue_node(struct vgpu_stream *stream, struct vgpu_graph_node *node)
{
	vgpuError_t err;

	switch (node->params.type) {
	case vgpuGraphNodeTypeKernel:
		return enqueue_kernel(stream, &node->params);
	case vgpuGraphNodeTypeGraph:
		return enqueue_graph(stream, node->params.graph);
	case vgpuGraphNodeTypeMemAlloc:
		return graph_memory_allocate(node->memory, stream);
	case vgpuGraphNodeTypeMemFree:
		return graph_memory_free(node->memory, stream);
	case vgpuGraphNodeTypeMemOps:
		return mem_ops_enqueue(stream, &node->params.memOps);
	case vgpuGraphNodeTypeConditional:
		err = stream_call(stream, run_conditional, &node, sizeof(struct vgpu_graph_node *));
		if (err)
			return err;
		node->graph->refs++;
		pending_add(stream);
		return vgpuSuccess;
	default:
		return work_enqueue(stream, &node->params);
	}
}

static vgpuError_t enqueue_graph(struct vgpu_stream *stream, const struct vgpu_graph *graph)
{
	bool in_lanes = graph_tool_needs_lanes(stream, graph);
	uint64_t start = stream->queued;
	vgpuError_t err = vgpuSuccess;

	for (size_t i = 0; i < graph->order.count && !err; i++) {
		struct vgpu_graph_node *node = graph->order.items[i];

		if (in_lanes)
			graph_tool_begin(stream, node, start);
		if (!node->disabled)
			err = enqueue_node(stream, node);
		if (in_lanes)
			graph_tool_end(stream, node);
	}
	return err;
}

static vgpuError_t check_freed(struct vgpu_graph *graph, void *unused)
{
	for (size_t i = 0; i < graph->order.count; i++) {
		const struct vgpu_graph_node *node = graph->order.items[i];

		if (node->params.type == vgpuGraphNodeTypeMemAlloc &&
		    graph_memory_is_live(node->memory))
			return fail(vgpuErrorInvalidValue,
				    "%p, which the last launch allocated, has not been freed",
				    node->params.alloc.pointer);
	}
	return vgpuSuccess;
}

static vgpuError_t foresee_memory(struct vgpu_graph *graph, void *unused)
{
	for (size_t i = 0; i < graph->order.count; i++) {
		const struct vgpu_graph_node *node = graph->order.items[i];

		if (node->memory)
			graph_memory_foresee(node->memory,
					     node->params.type == vgpuGraphNodeTypeMemAlloc);
	}
	return vgpuSuccess;
}

/* Goes through the allocations and frees as a launch will, so that none fails half way. Sleeps. */
static vgpuError_t prepare_memory(struct vgpu_graph *graph, void *stream)
{
	vgpuError_t err = vgpuSuccess;

	for (size_t i = 0; i < graph->order.count && !err; i++) {
		const struct vgpu_graph_node *node = graph->order.items[i];

		if (node->params.type == vgpuGraphNodeTypeMemAlloc)
			err = graph_memory_back(node->memory, stream);
		else if (node->memory)
			graph_memory_yield(node->memory);
	}
	return err;
}

static vgpuError_t yield_memory(struct vgpu_graph *graph, void *unused)
{
	for (size_t i = 0; i < graph->order.count; i++) {
		const struct vgpu_graph_node *node = graph->order.items[i];

		if (node->memory)
			graph_memory_yield(node->memory);
	}
	return vgpuSuccess;
}

static vgpuError_t upload(const struct vgpu_graph_exec *exec, struct vgpu_stream *stream)
{
	vgpuError_t err;

	visit(exec->graph, foresee_memory, NULL);
	err = visit(exec->graph, prepare_memory, stream);
	visit(exec->graph, yield_memory, NULL);
	return err;
}

static vgpuError_t reset_conditions(struct vgpu_graph *graph, void *stream)
{
	const struct condition *condition;

	map_for_each(condition, &graph->conditions) {
		vgpuMemset3DParams fill = {
			.dst.pointer = condition->value->address,
			.extent = { sizeof(condition->initial), 1, 1 },
			.patternSize = sizeof(condition->initial),
		};

		memcpy(fill.pattern, &condition->initial, sizeof(condition->initial));
		if (condition->resets && fill_enqueue(stream, &fill, false))
			return last_error();
	}
	return vgpuSuccess;
}

static void put_launched(struct vgpu_stream *stream, void *argument)
{
	graph_put(*(struct vgpu_graph **)argument);
}

/* The work that is in the stream may use a graph's user objects, whatever becomes of the graph. */
static vgpuError_t keep_objects(struct vgpu_graph *graph, void *stream)
{
	if (!graph->holds.count)
		return vgpuSuccess;
	if (stream_call(stream, put_launched, &graph, sizeof(struct vgpu_graph *)))
		return last_error();
	graph->refs++;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphLaunch(vgpuGraphExec_t exec, vgpuStream_t handle)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);
	vgpuError_t err;

	if (!stream || (!stream->capture && stream_begin(stream)) ||
	    handle_check(exec, HANDLE_EXEC))
		return last_error();
	if (stream->capture)
		return capture_add(stream, &(vgpuGraphNodeParams){ .type = vgpuGraphNodeTypeGraph,
								   .graph = exec->graph });
	if (!(exec->flags & vgpuGraphInstantiateFlagAutoFreeOnLaunch) &&
	    visit(exec->graph, check_freed, NULL))
		return last_error();
	if (upload(exec, stream) || stream_follow(stream, exec->last))
		return last_error();
	err = visit(exec->graph, reset_conditions, stream) ?: enqueue_graph(stream, exec->graph);
	err = visit(exec->graph, keep_objects, stream) ?: err;
	point_store(&exec->last, stream_tail(stream));
	return err;
}

vgpuError_t vgpuGraphUpload(vgpuGraphExec_t exec, vgpuStream_t handle)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream || handle_check(exec, HANDLE_EXEC))
		return last_error();
	return upload(exec, stream);
}

static bool differ(vgpuGraphExecUpdateResultInfo *info, enum vgpuGraphExecUpdateResult result,
		   struct vgpu_graph_node *node, struct vgpu_graph_node *from)
{
	*info = (vgpuGraphExecUpdateResultInfo){ result, node, from };
	return true;
}

static bool shapes_differ(const struct vgpu_graph *old, const struct vgpu_graph *graph,
			  vgpuGraphExecUpdateResultInfo *info);

/* Each node is marked with its index. */
static bool nodes_differ(struct vgpu_graph_node *old, struct vgpu_graph_node *node,
			 vgpuGraphExecUpdateResultInfo *info)
{
	size_t old_count, count;
	struct vgpu_graph **old_children = node_children(old, &old_count);
	struct vgpu_graph **children = node_children(node, &count);

	if (old->params.type != node->params.type)
		return differ(info, vgpuGraphExecUpdateErrorNodeTypeChanged, node, NULL);
	if (old->dependencies.count != node->dependencies.count)
		return differ(info, vgpuGraphExecUpdateErrorTopologyChanged, node, NULL);
	for (size_t i = 0; i < node->dependencies.count; i++) {
		const struct vgpu_graph_node *old_from = set_at(&old->dependencies, i);
		struct vgpu_graph_node *from = set_at(&node->dependencies, i);

		if (old_from->mark != from->mark)
			return differ(info, vgpuGraphExecUpdateErrorTopologyChanged, node, from);
	}
	if (old_count != count)
		return differ(info, vgpuGraphExecUpdateErrorParametersChanged, node, NULL);
	for (size_t i = 0; i < count; i++)
		if (shapes_differ(old_children[i], children[i], info))
			return true;
	return false;
}

static bool shapes_differ(const struct vgpu_graph *old, const struct vgpu_graph *graph,
			  vgpuGraphExecUpdateResultInfo *info)
{
	if (old->nodes.count != graph->nodes.count)
		return differ(info, vgpuGraphExecUpdateErrorTopologyChanged, NULL, NULL);
	for (size_t i = 0; i < graph->nodes.count; i++) {
		((struct vgpu_graph_node *)set_at(&old->nodes, i))->mark = i;
		((struct vgpu_graph_node *)set_at(&graph->nodes, i))->mark = i;
	}
	for (size_t i = 0; i < graph->nodes.count; i++)
		if (nodes_differ(set_at(&old->nodes, i), set_at(&graph->nodes, i), info))
			return true;
	return false;
}

static bool is_strict(const struct vgpu_graph_exec *exec)
{
	return exec->flags & vgpuGraphInstantiateFlagStrictUpdates;
}

/* Of two graphs of one shape. */
static vgpuError_t check_changes(const struct vgpu_graph *old, const struct vgpu_graph *graph,
				 vgpuGraphExecUpdateResultInfo *info)
{
	for (size_t i = 0; i < graph->nodes.count; i++) {
		struct vgpu_graph_node *node = set_at(&graph->nodes, i),
				       *was = set_at(&old->nodes, i);
		const char *change = node_forbidden_change(&was->params, &node->params);
		size_t count;
		struct vgpu_graph **children = node_children(node, &count);
		struct vgpu_graph **old_children = node_children(was, &count);

		if (change) {
			differ(info,
			       node->params.type == vgpuGraphNodeTypeKernel ?
				       vgpuGraphExecUpdateErrorAttributesChanged :
				       vgpuGraphExecUpdateErrorParametersChanged,
			       node, NULL);
			return fail(vgpuErrorGraphExecUpdateFailure, "an update cannot change %s",
				    change);
		}
		for (size_t j = 0; j < count; j++)
			if (check_changes(old_children[j], children[j], info))
				return last_error();
	}
	return vgpuSuccess;
}

/* The program goes on naming nodes by those of the graph that it first instantiated. */
static void inherit(const struct vgpu_graph *graph, const struct vgpu_graph *old)
{
	for (size_t i = 0; i < graph->nodes.count; i++) {
		struct vgpu_graph_node *node = set_at(&graph->nodes, i),
				       *was = set_at(&old->nodes, i);
		size_t count;
		struct vgpu_graph **children = node_children(node, &count);
		struct vgpu_graph **old_children = node_children(was, &count);

		node->origin = was->origin;
		node->disabled = was->disabled;
		for (size_t j = 0; j < count; j++)
			inherit(children[j], old_children[j]);
	}
}

/* Puts an instance of @graph in @slot. Launches that are queued keep what they need of the old. */
static vgpuError_t replace(const struct vgpu_graph_exec *exec, struct vgpu_graph **slot,
			   struct vgpu_graph *graph, vgpuGraphExecUpdateResultInfo *info)
{
	struct vgpu_graph *old = *slot, *clone;

	if (handle_check(graph, HANDLE_GRAPH))
		return last_error();
	if (shapes_differ(old, graph, info))
		return fail(vgpuErrorGraphExecUpdateFailure, "the graph has another shape");
	if (is_strict(exec) && check_changes(old, graph, info))
		return last_error();
	clone = instantiate(graph);
	if (!clone)
		return last_error();
	inherit(clone, old);
	clone->parent = old->parent;
	old->parent = NULL;
	graph_put(old);
	*slot = clone;
	info->result = vgpuGraphExecUpdateSuccess;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphExecUpdate(vgpuGraphExec_t exec, vgpuGraph_t graph,
				vgpuGraphExecUpdateResultInfo *info)
{
	API_CALL;
	vgpuGraphExecUpdateResultInfo own = { .result = vgpuGraphExecUpdateError };
	vgpuError_t err = handle_check(exec, HANDLE_EXEC) ?:
							    replace(exec, &exec->graph, graph, &own);

	if (info)
		*info = own;
	return err;
}

static struct vgpu_graph_node *exec_node(const struct vgpu_graph_exec *exec,
					 const struct vgpu_graph_node *original)
{
	if (handle_check(exec, HANDLE_EXEC) || handle_check(original, HANDLE_NODE))
		return NULL;
	return graph_find_clone(exec->graph, original);
}

vgpuError_t vgpuGraphExecNodeSetParams(vgpuGraphExec_t exec, vgpuGraphNode_t original,
				       const vgpuGraphNodeParams *params)
{
	API_CALL;
	struct vgpu_graph_node *node = exec_node(exec, original);
	vgpuGraphExecUpdateResultInfo info;
	const char *change = NULL;

	if (!node)
		return last_error();
	if (params && params->type == vgpuGraphNodeTypeGraph && node->params.type == params->type)
		return replace(exec, &node->params.graph, params->graph, &info);
	if (params && params->type == node->params.type && is_strict(exec))
		change = node_forbidden_change(&node->params, params);
	if (change)
		return fail(vgpuErrorInvalidValue, "an update cannot change %s", change);
	return node_set(node, params);
}

static struct vgpu_graph_node *switchable_node(const struct vgpu_graph_exec *exec,
					       const struct vgpu_graph_node *original)
{
	struct vgpu_graph_node *node = exec_node(exec, original);

	if (!node || node->params.type <= vgpuGraphNodeTypeMemset ||
	    node->params.type == vgpuGraphNodeTypeHostOp)
		return node;
	vgpuSetLastError(vgpuErrorInvalidValue, "only kernels, copies and fills can be disabled");
	return NULL;
}

vgpuError_t vgpuGraphNodeSetEnabled(vgpuGraphExec_t exec, vgpuGraphNode_t original,
				    unsigned int enabled)
{
	API_CALL;
	struct vgpu_graph_node *node = switchable_node(exec, original);

	if (!node)
		return last_error();
	node->disabled = !enabled;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphNodeGetEnabled(vgpuGraphExec_t exec, vgpuGraphNode_t original,
				    unsigned int *enabled)
{
	API_CALL;
	const struct vgpu_graph_node *node = switchable_node(exec, original);

	if (!node)
		return last_error();
	if (!enabled)
		return fail_null("enabled");
	*enabled = !node->disabled;
	return vgpuSuccess;
}
