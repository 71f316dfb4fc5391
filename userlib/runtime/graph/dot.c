// SPDX-License-Identifier: MIT
/* Writes a graph for Graphviz. */
#include <stdio.h>

#include "../../os/files.h"
#include "graph.h"
#include "../module/module.h"

static const char *node_label(const struct vgpu_graph_node *node)
{
	static const char *const names[] = {
		[vgpuGraphNodeTypeKernel] = "kernel",
		[vgpuGraphNodeTypeMemcpy] = "copy",
		[vgpuGraphNodeTypeMemset] = "fill",
		[vgpuGraphNodeTypeHost] = "host function",
		[vgpuGraphNodeTypeGraph] = "child graph",
		[vgpuGraphNodeTypeEmpty] = "empty",
		[vgpuGraphNodeTypeWaitEvent] = "wait",
		[vgpuGraphNodeTypeEventRecord] = "record",
		[vgpuGraphNodeTypeMemAlloc] = "allocate",
		[vgpuGraphNodeTypeMemFree] = "free",
		[vgpuGraphNodeTypeMemOps] = "memory operations",
		[vgpuGraphNodeTypeConditional] = "conditional",
	};

	if (node->params.type == vgpuGraphNodeTypeKernel &&
	    handle_is(node->params.kernel.function, HANDLE_FUNCTION))
		return node->params.kernel.function->kernel->name;
	if (node->params.type == vgpuGraphNodeTypeHostOp)
		return "host operation";
	return names[node->params.type];
}

static void put_dot(FILE *out, const struct vgpu_graph *graph)
{
	for (size_t i = 0; i < graph->nodes.count; i++) {
		struct vgpu_graph_node *node = set_at(&graph->nodes, i);
		size_t count;
		struct vgpu_graph **children = node_children(node, &count);

		fprintf(out, "n%llu [label=\"%s\"];\n", node->id, node_label(node));
		for (size_t j = 0; j < node->dependencies.count; j++)
			fprintf(out, "n%llu -> n%llu;\n",
				((struct vgpu_graph_node *)set_at(&node->dependencies, j))->id,
				node->id);
		for (size_t j = 0; j < count; j++) {
			fprintf(out, "subgraph cluster_%llu_%zu {\nlabel=\"graph %zu of n%llu\";\n",
				node->id, j, j, node->id);
			put_dot(out, children[j]);
			fputs("}\n", out);
		}
	}
}

vgpuError_t vgpuGraphDebugDotPrint(vgpuGraph_t graph, const char *path)
{
	API_CALL;
	FILE *out;

	if (handle_check(graph, HANDLE_GRAPH))
		return last_error();
	if (!path)
		return fail_null("path");
	out = file_open(path, "w");
	if (!out)
		return fail(vgpuErrorOperatingSystem, "cannot create %s: %m", path);
	fputs("digraph vgpu {\n", out);
	put_dot(out, graph);
	fputs("}\n", out);
	if (ferror(out) | fclose(out))
		return fail(vgpuErrorOperatingSystem, "cannot write %s: %m", path);
	return vgpuSuccess;
}
