// SPDX-License-Identifier: MIT
/* The driver API's calls on whole graphs. */
#include "calls.h"

static void edges(void)
{
	CUgraphNode a = add_empty(graph), b = add_empty(graph), from, to;
	CUgraphEdgeData edge = {};
	size_t count = 1;

	SHOW(cuGraphAddDependencies(graph, &a, &b, &edge, 1));
	SHOW(cuGraphAddDependencies(graph, &a, &b, NULL, 1));
	SHOW(cuGraphAddDependencies(graph, NULL, &b, NULL, 1));
	edge.type = 1;
	SHOW(cuGraphGetEdges(graph, &from, &to, &edge, &count));
	SHOW(count == 1 && from == a && to == b && !edge.type);
	SHOW(cuGraphGetEdges(graph, &from, &to, NULL, NULL));
	SHOW(cuGraphGetRootNodes(graph, &to, &count));
	SHOW(count == 1 && to == a);
	SHOW(cuGraphGetRootNodes(NULL, &to, &count));
	SHOW(cuGraphNodeGetDependencies(b, &from, &edge, &count));
	SHOW(count == 1 && from == a);
	SHOW(cuGraphNodeGetDependencies(NULL, &from, NULL, &count));
	SHOW(cuGraphNodeGetDependentNodes(a, &to, &edge, &count));
	SHOW(count == 1 && to == b);
	SHOW(cuGraphNodeGetDependentNodes(a, &to, NULL, NULL));
	SHOW(cuGraphRemoveDependencies(graph, &b, &a, NULL, 1));
	SHOW(cuGraphRemoveDependencies(graph, &a, &b, NULL, 1));
	SHOW(cuGraphGetEdges(graph, NULL, NULL, NULL, &count));
	SHOW(count);
}

static void edges_without_data(void)
{
	typedef CUresult edit(CUgraph, const CUgraphNode *, const CUgraphNode *, size_t);
	typedef CUresult get(CUgraph, CUgraphNode *, CUgraphNode *, size_t *);
	typedef CUresult list(CUgraphNode, CUgraphNode *, size_t *);
	edit *add_edges = form("cuGraphAddDependencies", 12000);
	edit *remove_edges = form("cuGraphRemoveDependencies", 12000);
	get *get_edges = form("cuGraphGetEdges", 12000);
	list *dependencies = form("cuGraphNodeGetDependencies", 12000);
	list *dependents = form("cuGraphNodeGetDependentNodes", 12000);
	CUgraphNode a = add_empty(graph), b = add_empty(graph), from, to;
	size_t count = 1;

	SHOW(add_edges(graph, &a, &b, 1));
	SHOW(add_edges(graph, &a, &a, 1));
	SHOW(get_edges(graph, &from, &to, &count));
	SHOW(count == 1 && from == a && to == b);
	SHOW(get_edges(NULL, &from, &to, &count));
	SHOW(dependencies(b, &to, &count));
	SHOW(to == a);
	SHOW(dependencies(b, &to, NULL));
	SHOW(dependents(a, &from, &count));
	SHOW(from == b);
	SHOW(dependents(NULL, &from, &count));
	SHOW(remove_edges(graph, &a, &b, 1));
	SHOW(remove_edges(graph, &a, &b, 1));
}

static void clones(void)
{
	CUgraphNode first = add_fill(graph, NULL, 1), second = add_fill(graph, first, 2), found;
	CUgraph clone;

	MUST(cuGraphClone(&clone, graph));
	SHOW(cuGraphNodeFindInClone(&found, second, graph));
	SHOW(cuGraphNodeFindInClone(&found, second, clone));
	SHOW(cuGraphDestroyNode(found));
	SHOW(cuGraphDestroyNode(NULL));
	SHOW(run_graph(clone));
	SHOW(run_graph(graph));
}

static void instantiation(void)
{
	typedef CUresult with_log(CUgraphExec *, CUgraph, CUgraphNode *, char *, size_t);
	with_log *first = form("cuGraphInstantiate", 10000);
	with_log *second = form("cuGraphInstantiate", 11000);
	typeof(cuGraphInstantiateWithParams) *per_thread =
		per_thread_form("cuGraphInstantiateWithParams", 12000);
	CUDA_GRAPH_INSTANTIATE_PARAMS params = {
		.flags = CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD |
			 CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH
	};
	CUgraphNode culprit;
	cuuint64_t flags;
	CUgraphExec exec;
	char log[100];

	add_kernel(graph, 1);
	SHOW(first(&exec, graph, NULL, NULL, 0));
	SHOW(run(exec));
	SHOW(first(NULL, graph, NULL, NULL, 0));
	SHOW(second(&exec, graph, &culprit, log, sizeof(log)));
	SHOW(run(exec));
	SHOW(second(&exec, NULL, &culprit, log, sizeof(log)));
	SHOW(per_thread(&exec, graph, &params));
	SHOW(run(exec));
	SHOW(per_thread(&exec, graph, NULL));
	params.hUploadStream = stream;
	SHOW(cuGraphInstantiateWithParams(&exec, graph, &params));
	SHOW(params.result_out);
	SHOW(run(exec));
	SHOW(cuGraphExecGetFlags(exec, &flags));
	SHOW(flags);
	SHOW(cuGraphExecGetFlags(NULL, &flags));
	SHOW(cuGraphInstantiateWithParams(&exec, NULL, &params));
}

static void updates(void)
{
	typedef CUresult update(CUgraphExec, CUgraph, CUgraphNode *, CUgraphExecUpdateResult *);
	update *old_update = form("cuGraphExecUpdate", 11000);
	CUgraph alike = new_graph(), other = new_graph();
	CUgraphNode node = add_fill(graph, NULL, 1), kernel = add_kernel(other, 1), culprit;
	CUgraphExec exec = instantiate(graph);
	CUgraphExecUpdateResultInfo info;
	CUgraphExecUpdateResult result;
	unsigned int enabled;

	add_fill(alike, NULL, 2);
	SHOW(cuGraphExecUpdate(exec, alike, &info));
	SHOW(info.result);
	SHOW(run(exec));
	SHOW(cuGraphExecUpdate(exec, other, &info));
	SHOW(info.result);
	SHOW(info.errorNode == kernel);
	SHOW(old_update(exec, other, &culprit, &result));
	SHOW(result);
	SHOW(culprit == kernel);
	SHOW(old_update(exec, graph, &culprit, &result));
	SHOW(result);

	SHOW(cuGraphNodeSetEnabled(exec, node, 0));
	SHOW(cuGraphNodeGetEnabled(exec, node, &enabled));
	SHOW(enabled);
	SHOW(run(exec));
	SHOW(cuGraphNodeSetEnabled(exec, node, 1));
	SHOW(run(exec));
	SHOW(cuGraphNodeSetEnabled(exec, kernel, 0));
	SHOW(cuGraphNodeGetEnabled(exec, node, NULL));
}

static void conditions(void)
{
	CUgraphNodeParams params = { .type = CU_GRAPH_NODE_TYPE_CONDITIONAL };
	CUgraphConditionalHandle handle;
	CUgraphNode node;

	SHOW(cuGraphConditionalHandleCreate(&handle, graph, context, 1, 2));
	SHOW(cuGraphConditionalHandleCreate(&handle, NULL, context, 1, 0));
	SHOW(cuGraphConditionalHandleCreate(&handle, graph, NULL, 1, 0));
	SHOW(cuGraphConditionalHandleCreate(&handle, graph, context, 1,
					    CU_GRAPH_COND_ASSIGN_DEFAULT));
	params.conditional = (CUDA_CONDITIONAL_NODE_PARAMS){ handle, CU_GRAPH_COND_TYPE_IF, 2, NULL,
							     context };
	SHOW(cuGraphAddNode(&node, graph, NULL, NULL, 0, &params));
	add_fill(params.conditional.phGraph_out[0], NULL, 10);
	add_fill(params.conditional.phGraph_out[1], NULL, 20);
	SHOW(run_graph(graph));
}

static bool has_memory(CUgraphMem_attribute attribute)
{
	cuuint64_t size;

	MUST(cuDeviceGetGraphMemAttribute(0, attribute, &size));
	return size;
}

static void memory(void)
{
	CUDA_MEM_ALLOC_NODE_PARAMS params = {
		.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
		.poolProps.location.type = CU_MEM_LOCATION_TYPE_DEVICE,
	}, back;
	CUgraphNode allocate, release;
	CUdeviceptr freed;
	cuuint64_t size = 0;

	SHOW(cuGraphAddMemAllocNode(&allocate, graph, NULL, 0, NULL));
	params.bytesize = 4096;
	SHOW(cuGraphAddMemAllocNode(&allocate, graph, NULL, 0, &params));
	SHOW(cuGraphMemAllocNodeGetParams(allocate, &back));
	SHOW(back.dptr == params.dptr && back.bytesize == 4096);
	SHOW(cuGraphAddMemFreeNode(&release, graph, &allocate, 1, data));
	SHOW(cuGraphAddMemFreeNode(&release, graph, &allocate, 1, params.dptr));
	SHOW(cuGraphMemFreeNodeGetParams(release, &freed));
	SHOW(freed == params.dptr);
	SHOW(cuGraphMemAllocNodeGetParams(release, &back));
	SHOW(cuGraphMemFreeNodeGetParams(allocate, &freed));

	run(instantiate(graph));
	SHOW(has_memory(CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT));
	SHOW(cuDeviceGraphMemTrim(0));
	SHOW(has_memory(CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT));
	SHOW(has_memory(CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH));
	SHOW(cuDeviceSetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH, &size));
	SHOW(has_memory(CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH));
	SHOW(cuDeviceSetGraphMemAttribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT, &size));
	SHOW(cuDeviceGetGraphMemAttribute(0, 99, &size));
	SHOW(cuDeviceGraphMemTrim(99));
}

const struct scene scenes[] = {
	SCENE(edges),	SCENE(edges_without_data), SCENE(clones), SCENE(instantiation),
	SCENE(updates), SCENE(conditions),	   SCENE(memory), {},
};
