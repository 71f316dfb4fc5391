// SPDX-License-Identifier: MIT
/* Each kind of node through the driver API: added, read back, changed, and changed when executable. */
#include "calls.h"

static void kernels(void)
{
	CUgraphNode node = add_kernel(graph, 1), empty = add_empty(graph);
	CUDA_KERNEL_NODE_PARAMS params = add_params(10), back;
	CUgraphNodeType type;

	SHOW(cuGraphNodeGetType(empty, &type));
	SHOW(type);
	SHOW(cuGraphNodeGetType(NULL, &type));
	SHOW(cuGraphKernelNodeSetParams(node, &params));
	SHOW(cuGraphKernelNodeSetParams(empty, &params));
	SHOW(cuGraphKernelNodeGetParams(node, &back));
	SHOW(back.func == add && back.gridDimX == 1 && back.blockDimX == 4);
	SHOW(*(int *)back.kernelParams[1]);
	SHOW(cuGraphKernelNodeGetParams(empty, &back));
	SHOW(run_graph(graph));
}

static void first_form_of_kernels(void)
{
	typedef CUDA_KERNEL_NODE_PARAMS_v1 params_t;
	typedef CUresult add_t(CUgraphNode *, CUgraph, const CUgraphNode *, size_t, params_t *);
	typedef CUresult access_t(CUgraphNode, params_t *);
	typedef CUresult update_t(CUgraphExec, CUgraphNode, params_t *);
	add_t *add_node = form("cuGraphAddKernelNode", 11000);
	access_t *get = form("cuGraphKernelNodeGetParams", 11000);
	access_t *set = form("cuGraphKernelNodeSetParams", 11000);
	update_t *update = form("cuGraphExecKernelNodeSetParams", 11000);
	int amount = 1;
	params_t params = { add, 1, 1, 1, 4, 1, 1, 0, (void *[]){ &data, &amount } }, back[2] = {};
	CUgraphExec exec;
	CUgraphNode node;

	SHOW(add_node(&node, graph, NULL, 0, NULL));
	SHOW(add_node(&node, graph, NULL, 0, &params));
	amount = 10;
	SHOW(set(node, &params));
	SHOW(set(node, NULL));
	SHOW(get(node, back));
	SHOW(back[0].func == add && !back[1].func);
	SHOW(get(node, NULL));
	exec = instantiate(graph);
	SHOW(run(exec));
	amount = 100;
	SHOW(update(exec, node, &params));
	SHOW(update(NULL, node, &params));
	SHOW(run(exec));
}

static void copies(void)
{
	static const int values[] = { 1, 2, 3 };
	CUDA_MEMCPY3D params = {
		.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = values,
		.dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstDevice = data,
		.WidthInBytes = 4, .Height = 1, .Depth = 1,
	}, back;
	CUgraphExec exec;
	CUgraphNode node;

	MUST(cuGraphAddMemcpyNode(&node, graph, NULL, 0, &params, context));
	params.srcHost = &values[1];
	SHOW(cuGraphMemcpyNodeSetParams(node, &params));
	SHOW(cuGraphMemcpyNodeSetParams(node, NULL));
	SHOW(cuGraphMemcpyNodeGetParams(node, &back));
	SHOW(back.srcMemoryType == CU_MEMORYTYPE_HOST && back.srcHost == &values[1]);
	SHOW(back.dstMemoryType == CU_MEMORYTYPE_DEVICE && back.dstDevice == data);
	SHOW(back.WidthInBytes);
	SHOW(cuGraphMemcpyNodeGetParams(add_empty(graph), &back));
	exec = instantiate(graph);
	SHOW(run(exec));
	params.srcHost = &values[2];
	SHOW(cuGraphExecMemcpyNodeSetParams(exec, node, &params, context));
	SHOW(cuGraphExecMemcpyNodeSetParams(exec, node, NULL, context));
	SHOW(run(exec));
}

static void fills(void)
{
	CUgraphNode node = add_fill(graph, NULL, 1);
	CUDA_MEMSET_NODE_PARAMS params = { data, 0, 0x102, 2, 2, 1 }, back;
	CUgraphExec exec;

	SHOW(cuGraphMemsetNodeSetParams(node, &params));
	SHOW(cuGraphMemsetNodeGetParams(node, &back));
	SHOW(back.dst == data && back.value == 0x102 && back.elementSize == 2 && back.width == 2);
	SHOW(cuGraphMemsetNodeGetParams(node, NULL));
	exec = instantiate(graph);
	SHOW(run(exec));
	params.value = 3;
	SHOW(cuGraphExecMemsetNodeSetParams(exec, node, &params, context));
	SHOW(run(exec));
	params.elementSize = 3;
	SHOW(cuGraphMemsetNodeSetParams(node, &params));
	SHOW(cuGraphExecMemsetNodeSetParams(exec, node, &params, context));
}

static void count_call(void *calls)
{
	++*(int *)calls;
}

static void host_functions(void)
{
	int calls[3] = {};
	CUDA_HOST_NODE_PARAMS params = { count_call, &calls[0] }, back;
	CUgraphExec exec;
	CUgraphNode node;

	MUST(cuGraphAddHostNode(&node, graph, NULL, 0, &params));
	params.userData = &calls[1];
	SHOW(cuGraphHostNodeSetParams(node, &params));
	SHOW(cuGraphHostNodeGetParams(node, &back));
	SHOW(back.fn == count_call && back.userData == &calls[1]);
	SHOW(cuGraphHostNodeGetParams(add_empty(graph), &back));
	exec = instantiate(graph);
	run(exec);
	params.userData = &calls[2];
	SHOW(cuGraphExecHostNodeSetParams(exec, node, &params));
	run(exec);
	SHOW(calls[0] == 0 && calls[1] == 1 && calls[2] == 1);
	params.fn = NULL;
	SHOW(cuGraphHostNodeSetParams(node, &params));
	SHOW(cuGraphExecHostNodeSetParams(exec, node, &params));
}

static void children(void)
{
	CUgraph child = new_graph(), other = new_graph(), owned;
	CUgraphExec exec;
	CUgraphNode node;

	add_fill(child, NULL, 1);
	add_fill(other, NULL, 2);
	MUST(cuGraphAddChildGraphNode(&node, graph, NULL, 0, child));
	SHOW(cuGraphChildGraphNodeGetGraph(node, &owned));
	SHOW(owned != child);
	SHOW(cuGraphChildGraphNodeGetGraph(add_empty(graph), &owned));
	exec = instantiate(graph);
	SHOW(run(exec));
	SHOW(cuGraphExecChildGraphNodeSetParams(exec, node, other));
	SHOW(cuGraphExecChildGraphNodeSetParams(exec, node, NULL));
	SHOW(run(exec));
}

static void events(void)
{
	CUgraphNode record, wait;
	CUevent event[3], back;
	CUgraphExec exec;
	float ms;

	for (int i = 0; i < 3; i++)
		MUST(cuEventCreate(&event[i], 0));
	SHOW(cuGraphAddEventWaitNode(&wait, graph, NULL, 0, event[1]));
	SHOW(cuGraphAddEventWaitNode(&wait, NULL, NULL, 0, event[1]));
	SHOW(cuGraphAddEventRecordNode(&record, graph, &wait, 1, event[0]));
	SHOW(cuGraphAddEventRecordNode(&record, graph, NULL, 1, event[0]));
	SHOW(cuGraphEventWaitNodeSetEvent(wait, event[0]));
	SHOW(cuGraphEventWaitNodeSetEvent(record, event[0]));
	SHOW(cuGraphEventRecordNodeSetEvent(record, event[1]));
	SHOW(cuGraphEventRecordNodeSetEvent(wait, event[1]));
	SHOW(cuGraphEventWaitNodeGetEvent(wait, &back));
	SHOW(back == event[0]);
	SHOW(cuGraphEventWaitNodeGetEvent(record, &back));
	SHOW(cuGraphEventRecordNodeGetEvent(record, &back));
	SHOW(back == event[1]);
	SHOW(cuGraphEventRecordNodeGetEvent(wait, &back));
	exec = instantiate(graph);
	run(exec);
	SHOW(cuEventElapsedTime(&ms, event[1], event[2]));
	SHOW(cuGraphExecEventRecordNodeSetEvent(exec, record, event[2]));
	SHOW(cuGraphExecEventRecordNodeSetEvent(exec, wait, event[2]));
	SHOW(cuGraphExecEventWaitNodeSetEvent(exec, wait, event[1]));
	SHOW(cuGraphExecEventWaitNodeSetEvent(exec, record, event[1]));
	run(exec);
	SHOW(cuEventElapsedTime(&ms, event[1], event[2]));
}

static void memory_operations(void)
{
	CUstreamBatchMemOpParams ops[] = {
		{ .writeValue = { CU_STREAM_MEM_OP_WRITE_VALUE_64, data, .value64 = 0x700000001 } },
		{ .memoryBarrier = { CU_STREAM_MEM_OP_BARRIER } },
		{ .writeValue = { CU_STREAM_MEM_OP_WRITE_VALUE_32, data, .value = 2 } },
	};
	CUDA_BATCH_MEM_OP_NODE_PARAMS params = { context, 3, ops }, back;
	CUgraphExec exec;
	CUgraphNode node;

	SHOW(cuGraphAddBatchMemOpNode(&node, graph, NULL, 0, NULL));
	SHOW(cuGraphAddBatchMemOpNode(&node, graph, NULL, 0, &params));
	SHOW(run_graph(graph));
	SHOW(value_at(data + 4));
	ops[2].writeValue.value = 3;
	SHOW(cuGraphBatchMemOpNodeSetParams(node, &params));
	SHOW(cuGraphBatchMemOpNodeGetParams(node, &back));
	SHOW(back.ctx == context && back.count == 3 && back.paramArray != ops);
	SHOW(back.paramArray[2].writeValue.value);
	SHOW(cuGraphBatchMemOpNodeGetParams(add_empty(graph), &back));
	exec = instantiate(graph);
	SHOW(run(exec));
	ops[2].writeValue.value = 4;
	SHOW(cuGraphExecBatchMemOpNodeSetParams(exec, node, &params));
	SHOW(run(exec));
	ops[2].writeValue.address++;
	SHOW(cuGraphBatchMemOpNodeSetParams(node, &params));
	ops[2].operation = 99;
	SHOW(cuGraphExecBatchMemOpNodeSetParams(exec, node, &params));
}

static void any_type(void)
{
	typedef CUresult add_t(CUgraphNode *, CUgraph, const CUgraphNode *, size_t,
			       CUgraphNodeParams *);
	add_t *old_add = form("cuGraphAddNode", 12020);
	CUgraphNodeParams fill = { .type = CU_GRAPH_NODE_TYPE_MEMSET };
	CUgraphNodeParams kernel = { .type = CU_GRAPH_NODE_TYPE_KERNEL };
	CUgraphNodeParams copy = { .type = CU_GRAPH_NODE_TYPE_MEMCPY };
	int amount = 1;
	CUgraphNode node[3];
	CUgraphExec exec;

	fill.memset = (CUDA_MEMSET_NODE_PARAMS_v2){ data, 0, 100, 4, 4, 1, context };
	kernel.kernel = (CUDA_KERNEL_NODE_PARAMS_v3){ add, 1, 1,
						      1,   4, 1,
						      1,   0, (void *[]){ &data, &amount } };
	copy.memcpy.copyCtx = context;
	copy.memcpy.copyParams = (CUDA_MEMCPY3D){
		.srcMemoryType = CU_MEMORYTYPE_DEVICE,
		.srcDevice = data + 8,
		.dstMemoryType = CU_MEMORYTYPE_DEVICE,
		.dstDevice = data + 2,
		.WidthInBytes = 1,
		.Height = 1,
		.Depth = 1,
	};
	SHOW(old_add(&node[0], graph, NULL, 0, NULL));
	SHOW(old_add(&node[0], graph, NULL, 0, &fill));
	SHOW(cuGraphAddNode(&node[1], graph, NULL, NULL, 1, &kernel));
	SHOW(cuGraphAddNode(&node[1], graph, &node[0], NULL, 1, &kernel));
	SHOW(cuGraphAddNode(&node[2], graph, &node[1], NULL, 1, &copy));
	amount = 2;
	SHOW(cuGraphNodeSetParams(node[1], &kernel));
	SHOW(cuGraphNodeSetParams(node[1], &fill));
	exec = instantiate(graph);
	SHOW(run(exec));
	fill.memset.value = 200;
	SHOW(cuGraphExecNodeSetParams(exec, node[0], &fill));
	SHOW(cuGraphExecNodeSetParams(exec, node[0], &kernel));
	SHOW(run(exec));
}

const struct scene scenes[] = {
	SCENE(kernels),	       SCENE(first_form_of_kernels),
	SCENE(copies),	       SCENE(fills),
	SCENE(host_functions), SCENE(children),
	SCENE(events),	       SCENE(memory_operations),
	SCENE(any_type),       {},
};
