// SPDX-License-Identifier: MIT
/* The numbers that edges keep for the program. */
#include "graph.h"

unsigned int edge_tag(const struct vgpu_graph_node *from, const struct vgpu_graph_node *to)
{
	return (uintptr_t)map_get(&to->edge_tags, from->id);
}

vgpuError_t edge_set_tag(const struct vgpu_graph_node *from, struct vgpu_graph_node *to,
			 unsigned int tag)
{
	map_remove(&to->edge_tags, from->id);
	return tag ? map_put(&to->edge_tags, from->id, (void *)(uintptr_t)tag) : vgpuSuccess;
}

static vgpuError_t check_edge(const struct vgpu_graph_node *from, const struct vgpu_graph_node *to)
{
	if (handle_check(from, HANDLE_NODE) || handle_check(to, HANDLE_NODE))
		return last_error();
	return graph_has_edge(from, to) ?
		       vgpuSuccess :
		       fail(vgpuErrorInvalidValue, "the dependency is not in the graph");
}

vgpuError_t vgpuGraphEdgeGetTag(vgpuGraphNode_t from, vgpuGraphNode_t to, unsigned int *tag)
{
	API_CALL;
	vgpuError_t err = tag ? check_edge(from, to) : fail_null("tag");

	if (!err)
		*tag = edge_tag(from, to);
	return err;
}

vgpuError_t vgpuGraphEdgeSetTag(vgpuGraphNode_t from, vgpuGraphNode_t to, unsigned int tag)
{
	API_CALL;

	return check_edge(from, to) ?: edge_set_tag(from, to, tag);
}
