// SPDX-License-Identifier: MIT
/*
 * Tells an analysis tool how the nodes of a graph are ordered. They run one after the other in one
 * stream, which would hide the races between branches. So each kernel, copy and fill is said to run
 * in a lane: a stream of its own that has the node's id, and waits only for its dependencies.
 */
#include "../module/module.h"
#include "../stream/tool.h"
#include "graph.h"

bool graph_tool_needs_lanes(const struct vgpu_stream *stream, const struct vgpu_graph *graph)
{
	if (!TOOL_HAS(enqueue) || stream->tool_alias.stream)
		return false;
	for (size_t i = 1; i < graph->order.count; i++) {
		const struct vgpu_graph_node *node = graph->order.items[i];

		if (!set_has(&node->dependencies, graph->order.items[i - 1]))
			return true;
	}
	return false;
}

static bool has_lane(const struct vgpu_stream *stream, const struct vgpu_graph_node *node)
{
	const struct vgpu_function *function = node->params.kernel.function;

	if (node->disabled)
		return true;
	switch (node->params.type) {
	case vgpuGraphNodeTypeKernel:
		return handle_is(function, HANDLE_FUNCTION) &&
		       function->module->client == stream->client;
	case vgpuGraphNodeTypeMemcpy:
	case vgpuGraphNodeTypeMemset:
	case vgpuGraphNodeTypeEmpty:
		return true;
	default:
		return false;
	}
}

void graph_tool_begin(struct vgpu_stream *stream, struct vgpu_graph_node *node, uint64_t start)
{
	if (!has_lane(stream, node))
		return;
	node->tool_end = (struct vgpu_tool_point){ node->id, runtime_new_id() };
	tool_order(node->tool_end, (struct vgpu_tool_point){ stream->id, start });
	for (size_t i = 0; i < node->dependencies.count; i++) {
		const struct vgpu_graph_node *dependency = set_at(&node->dependencies, i);

		tool_order(node->tool_end, dependency->tool_end);
	}
	node->mark = stream->queued;
	stream->tool_alias = node->tool_end;
}

/* The stream itself comes after each lane, and so does any other kind of node. */
void graph_tool_end(struct vgpu_stream *stream, struct vgpu_graph_node *node)
{
	struct vgpu_tool_point tail = { stream->id, stream->queued };

	if (!stream->tool_alias.stream)
		node->tool_end = tail;
	else if (stream->queued > node->mark)
		tool_order(tail, node->tool_end);
	stream->tool_alias = (struct vgpu_tool_point){};
}
