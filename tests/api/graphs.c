// SPDX-License-Identifier: MIT
/* Entries for whole graphs, their edges, their executable forms and user objects. */
#include "fixtures.h"

word exec(void)
{
	CUgraphExec made = NULL;

	if (owned("exec"))
		return owned("exec");
	MUST(cuGraphInstantiate(&made, POINTER(graph()), 0));
	return OWN("exec", cuGraphExecDestroy, made);
}

static void run(CUgraphExec made)
{
	int error = cuGraphLaunch(made, shared.stream) ?: cuStreamSynchronize(shared.stream);

	if (error)
		say(" launch=%d", error);
}

void run_exec(void)
{
	run(POINTER(exec()));
}

void run_graph(void)
{
	CUgraphExec made;
	int error = cuGraphInstantiate(&made, POINTER(graph()), 0);

	if (error)
		say(" instantiate=%d", error);
	else
		run(POINTER(OWN("exec", cuGraphExecDestroy, made)));
}

static word graph_arg(void)
{
	return or_null("graph", graph());
}

static word working_graph(void)
{
	node(CU_GRAPH_NODE_TYPE_KERNEL);
	return graph_arg();
}

static word exec_arg(void)
{
	node(CU_GRAPH_NODE_TYPE_KERNEL);
	return or_null("exec", exec());
}

static word cloned(void)
{
	CUgraph made = NULL;

	MUST(cuGraphClone(&made, POINTER(graph())));
	return OWN("clone", cuGraphDestroy, made);
}

static word foreign_node(void)
{
	CUgraphNode made = NULL;

	MUST(cuGraphAddEmptyNode(&made, POINTER(cloned()), NULL, 0));
	return (word)made;
}

static word child_graph(void)
{
	CUgraph found = NULL;

	MUST(cuGraphChildGraphNodeGetGraph(POINTER(node(CU_GRAPH_NODE_TYPE_GRAPH)), &found));
	return (word)found;
}

static word allocating_graph(void)
{
	node(CU_GRAPH_NODE_TYPE_MEM_FREE);
	return graph();
}

static word in_graph(const char *name)
{
	graph();
	return owned(name);
}

static word node_arg(const char *label, const char *normal)
{
	return ARG(label, in_graph(normal), NULL, in_graph("first"), in_graph("lone"),
		   foreign_node());
}

static void show_shape(void)
{
	size_t nodes = 0, edges = 0;

	cuGraphGetNodes(POINTER(graph()), NULL, &nodes);
	cuGraphGetEdges(POINTER(graph()), NULL, NULL, NULL, &edges);
	say(" nodes=%zu edges=%zu", nodes, edges);
	run_graph();
}

static void show_nodes(const void *value)
{
	const word *nodes = value;

	for (int i = 0; i < 4 && nodes[i] != 0xa5a5a5a5a5a5a5a5; i++)
		say("%s,", name_of(nodes[i]));
}

static word out_nodes(const char *label)
{
	return output(label, 4 * sizeof(word), show_nodes);
}

static word room(void)
{
	return in_out("count", ARG("room", 4, 0, 1));
}

static word edge_data(void)
{
	return ARG("edges", NULL, NEW(CUgraphEdgeData, 0), NEW(CUgraphEdgeData, .type = 9),
		   NEW(CUgraphEdgeData, .from_port = 1), NEW(CUgraphEdgeData, .reserved[0] = 1));
}

#define EDGE(from, to)                                                    \
	graph_arg(), or_null("froms", NEW(word, node_arg("from", from))), \
		or_null("tos", NEW(word, node_arg("to", to)))

ENTRY("cudaGraphCreate cuGraphCreate", NULL, out_handle("graph"), flags("flags", 0, 1));
ENTRY("cudaGraphDestroy cuGraphDestroy", NULL,
      ARG("graph", given_up(graph()), NULL, child_graph()));
ENTRY("cudaGraphClone cuGraphClone", NULL, out_handle("clone"),
      ARG("graph", graph(), NULL, allocating_graph()));
ENTRY("cudaGraphNodeFindInClone cuGraphNodeFindInClone", NULL, out_handle("found"),
      node_arg("node", "second"), ARG("clone", cloned(), NULL, graph()));
ENTRY("cudaGraphDestroyNode cuGraphDestroyNode", show_shape,
      ARG("node", in_graph("first"), NULL, node(CU_GRAPH_NODE_TYPE_MEM_FREE)));
ENTRY("cudaGraphGetNodes cuGraphGetNodes cudaGraphGetRootNodes cuGraphGetRootNodes", NULL,
      graph_arg(), out_nodes("nodes"), room());
ENTRY("cudaGraphGetEdges ~cudaGraphGetEdges_v2@12 cuGraphGetEdges_v2", NULL, graph_arg(),
      out_nodes("from"), out_nodes("to"), out_size("edges"), room());
ENTRY("cudaGraphGetEdges@12 cuGraphGetEdges", NULL, graph_arg(), out_nodes("from"), out_nodes("to"),
      room());
ENTRY("cudaGraphNodeGetDependencies ~cudaGraphNodeGetDependencies_v2@12 "
      "cuGraphNodeGetDependencies_v2 cudaGraphNodeGetDependentNodes "
      "~cudaGraphNodeGetDependentNodes_v2@12 cuGraphNodeGetDependentNodes_v2",
      NULL, node_arg("node", "second"), out_nodes("nodes"), out_size("edges"), room());
ENTRY("cudaGraphNodeGetDependencies@12 cuGraphNodeGetDependencies "
      "cudaGraphNodeGetDependentNodes@12 cuGraphNodeGetDependentNodes",
      NULL, node_arg("node", "second"), out_nodes("nodes"), room());
ENTRY("cudaGraphAddDependencies ~cudaGraphAddDependencies_v2@12 cuGraphAddDependencies_v2",
      show_shape, EDGE("second", "lone"), edge_data(), ARG("count", 1, 0));
ENTRY("cudaGraphAddDependencies@12 cuGraphAddDependencies", show_shape, EDGE("lone", "second"),
      ARG("count", 1, 0));
ENTRY("cudaGraphRemoveDependencies ~cudaGraphRemoveDependencies_v2@12 cuGraphRemoveDependencies_v2",
      show_shape, EDGE("first", "second"), edge_data(), ARG("count", 1, 0));
ENTRY("cudaGraphRemoveDependencies@12 cuGraphRemoveDependencies", show_shape,
      EDGE("first", "second"), ARG("count", 1, 0));
ENTRY("cudaGraphDebugDotPrint cuGraphDebugDotPrint", NULL, graph_arg(),
      ARG("path", "graph.dot", NULL, "missing/graph.dot"), flags("flags", 0, 1));
ENTRY("cudaGraphConditionalHandleCreate", NULL, out_any("handle"), graph_arg(), 1,
      flags("flags", 1, 2));
ENTRY("cuGraphConditionalHandleCreate", NULL, out_any("handle"), graph_arg(),
      context_arg("context"), 1, flags("flags", 1, 2));

static word cyclic_graph(void)
{
	CUgraphNode from = POINTER(in_graph("second")), to = POINTER(in_graph("first"));

	MUST(cuGraphAddDependencies(POINTER(graph()), &from, &to, NULL, 1));
	return graph();
}

static void run_result(void)
{
	CUgraphExec made = POINTER(OWN("exec", cuGraphExecDestroy, result_of("exec")));
	cuuint64_t set = 0;

	cuGraphExecGetFlags(made, &set);
	say(" flags=%d", (int)set);
	run(made);
}

ENTRY("cudaGraphInstantiate cudaGraphInstantiateWithFlags cuGraphInstantiateWithFlags", run_result,
      out_handle("exec"), ARG("graph", working_graph(), child_graph()), flags("flags", 0, 5));
ENTRY("cudaGraphInstantiate/second", NULL, out_handle("exec"),
      (allocating_graph(), exec(), graph()), 0);
ENTRY("cudaGraphInstantiate/cycle", NULL, out_handle("exec"), cyclic_graph(), 0);
ENTRY("cudaGraphDestroyNode/allocating", show_shape, (allocating_graph(), in_graph("lone")));
ENTRY("cudaGraphRemoveDependencies/allocating", show_shape, allocating_graph(),
      NEW(word, in_graph("first")), NEW(word, in_graph("second")), 0, 1);
ENTRY("cuGraphInstantiate_v2 ~cuGraphInstantiate", run_result, out_handle("exec"), working_graph(),
      out_handle("culprit"), or_null("log", LIST(char, [63] = 0)), 64);
ENTRY("cudaGraphInstantiateWithParams cuGraphInstantiateWithParams", run_result, out_handle("exec"),
      working_graph(), or_null("params", NEW(cudaGraphInstantiateParams, flags("flags", 0, 5))));
ENTRY("cudaGraphExecDestroy cuGraphExecDestroy", NULL, given_up(exec_arg()));
ENTRY("cudaGraphExecGetFlags cuGraphExecGetFlags", NULL, exec_arg(), out_size("flags"));
ENTRY("cudaGraphUpload cuGraphUpload cudaGraphLaunch cuGraphLaunch", NULL, exec_arg(),
      stream_arg());

static word switched_node(void)
{
	return ARG("node", node(CU_GRAPH_NODE_TYPE_KERNEL), NULL, in_graph("first"),
		   foreign_node());
}

ENTRY("cudaGraphNodeSetEnabled cuGraphNodeSetEnabled", run_exec, exec_arg(), switched_node(),
      range("enabled", 0, 1, 2));
ENTRY("cudaGraphNodeGetEnabled cuGraphNodeGetEnabled", NULL, exec_arg(), switched_node(),
      out_int("enabled"));

static void capture_kernel(CUstream on)
{
	CUlaunchAttribute attributes[] = {
		{ CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = ARG("cooperative", 0, 1) },
		{ CU_LAUNCH_ATTRIBUTE_PRIORITY, .value.priority = ARG("priority", 0, -1) },
	};
	CUlaunchConfig config = {
		1, 1, 1, ARG("threads", 4, 8), 1, 1, ARG("shared", 0, 64), on, attributes, 2
	};
	void *function = POINTER(ARG("function", shared.function, shared.kernel));
	void *arguments[] = { &(word){ device() }, &(int){ ARG("amount", 1, 2) } };

	MUST(cuLaunchKernelEx(&config, function, arguments, NULL));
}

static void capture_transfers(CUstream on)
{
	word fill = ARG("fill", device() + 64, device() + 128, pinned(), managed());
	word fill_2d = ARG("2-D fill", device() + 1024, device() + 1040);
	word src = ARG("copy src", source(), source() + 64, pinned(), managed());
	word src_2d = ARG("2-D copy src", source(), source() + 64, pinned());
	size_t fill_size = ARG("fill size", 16, 32), copy_size = ARG("copy size", 16, 32);
	size_t fill_width = ARG("2-D fill width", 8, 16), copy_width = ARG("2-D copy width", 8, 16);
	size_t fill_rows = ARG("2-D fill rows", 2, 1, 3), copy_rows = ARG("2-D copy rows", 2, 1, 3);
	size_t fill_pitch = ARG("2-D fill pitch", 64, 128), pitch = ARG("2-D copy pitch", 64, 128);
	word dst_2d = device() + ARG("2-D copy dst", 3072, 3328);
	int kind = (int)ARG("copy kind", cudaMemcpyDefault, cudaMemcpyDeviceToDevice);
	int value = (int)ARG("fill value", 1, 2);

	if (ARG("fill element", 1, 4) == 1)
		MUST(cuMemsetD8Async(fill, value, fill_size, on));
	else
		MUST(cuMemsetD32Async(fill, value, fill_size, on));
	MUST(cuMemsetD2D8Async(fill_2d, fill_pitch, value, fill_width, fill_rows, on));
	MUST(cudaMemcpyAsync(POINTER(device() + 2048), POINTER(src), copy_size, kind, on));
	MUST(cudaMemcpy2DAsync(POINTER(dst_2d), pitch, POINTER(src_2d), 64, copy_width, copy_rows,
			       cudaMemcpyDefault, on));
}

/* The update is from this graph with normal values to this graph with one of them changed. */
static word captured_work(void)
{
	CUstream on = POINTER(own_stream());
	word last = ARG("last node", 'f', 'k', 0);
	CUgraph made = NULL;

	MUST(cuStreamBeginCapture(on, CU_STREAM_CAPTURE_MODE_RELAXED));
	capture_kernel(on);
	capture_transfers(on);
	if (ARG("edge", true, false) == false)
		MUST(cuStreamUpdateCaptureDependencies(on, NULL, NULL, 0, 1));
	if (last == 'f')
		MUST(cuMemsetD8Async(device() + 512, 3, 4, on));
	else if (last == 'k')
		capture_kernel(on);
	MUST(cuStreamEndCapture(on, &made));
	return OWN("graph", cuGraphDestroy, made);
}

static word outdated_exec(void)
{
	normally(captured_work);
	return or_null("exec", exec());
}

static int call_update(void *call, const word *a)
{
	CUgraphExecUpdateResultInfo info = {};
	int error = ((int (*)(word, word, void *))call)(a[0], a[1], a[2] ? &info : NULL);

	if (a[0] && a[1])
		say("result=%d node=%d error=", info.result, !!info.errorNode);
	return error;
}

ENTRY("cudaGraphExecUpdate cuGraphExecUpdate_v2", run_exec, outdated_exec(),
      or_null("graph", captured_work()), (call_through(call_update), or_null("info", true)));
ENTRY("cuGraphExecUpdate", run_exec, outdated_exec(), or_null("graph", normally(captured_work)),
      out_handle("culprit"), out_int("result"));

static word captured_nothing(void)
{
	CUstream on = POINTER(own_stream());
	size_t copied = ARG("copied", 0, 4), filled = ARG("filled", 0, 4);
	CUgraph made = NULL;

	MUST(cuStreamBeginCapture(on, CU_STREAM_CAPTURE_MODE_RELAXED));
	MUST(cudaMemcpyAsync(POINTER(device()), POINTER(source()), copied, cudaMemcpyDefault, on));
	MUST(cudaMemsetAsync(POINTER(device()), 0, filled, on));
	MUST(cuStreamEndCapture(on, &made));
	return OWN("graph", cuGraphDestroy, made);
}

ENTRY("cudaGraphGetNodes/nothing", NULL, captured_nothing(), 0, out_size("count"));

static word captured_launch(void)
{
	CUstream on = POINTER(own_stream());
	CUgraphNode found = NULL;
	CUgraph made = NULL;
	cudaLaunchAttributeValue value = { .priority = 1 };

	MUST(cudaStreamSetAttribute(on, cudaLaunchAttributeMemSyncDomain, &value));
	MUST(cuStreamBeginCapture(on, CU_STREAM_CAPTURE_MODE_RELAXED));
	capture_kernel(on);
	MUST(cuStreamEndCapture(on, &made));
	MUST(cuGraphGetNodes(made, &found, &(size_t){ 1 }));
	OWN("graph", cuGraphDestroy, made);
	return (word)found;
}

ENTRY("cudaGraphKernelNodeGetAttribute/captured", NULL, captured_launch(),
      ARG("attribute", 8, 2, 10),
      output("value", sizeof(cudaLaunchAttributeValue), show_attribute));

ENTRY("cudaDeviceGraphMemTrim cuDeviceGraphMemTrim", NULL, ordinal_arg("device"));
ENTRY("cudaDeviceGetGraphMemAttribute cuDeviceGetGraphMemAttribute", NULL, ordinal_arg("device"),
      range("attribute", 0, -1, 5), out_any("value"));
ENTRY("cudaDeviceSetGraphMemAttribute cuDeviceSetGraphMemAttribute", NULL, ordinal_arg("device"),
      range("attribute", 1, -1, 5), or_null("value", NEW(uint64_t, ARG("number", 0, 1))));

static void destroy_nothing(void *data)
{
}

static word user_object(void)
{
	CUuserObject made = NULL;

	MUST(cuUserObjectCreate(&made, NULL, destroy_nothing, 4, 1));
	MUST(cuGraphRetainUserObject(POINTER(graph()), made, 2, 0));
	return or_null("object", (word)made);
}

#define REFERENCES ARG("count", 1, 0, 0x80000000)

ENTRY("cudaUserObjectCreate cuUserObjectCreate", NULL, out_handle("object"), 0,
      or_null("destroy", (word)destroy_nothing), REFERENCES, flags("flags", 1, 2));
ENTRY("cudaUserObjectRetain cuUserObjectRetain cudaUserObjectRelease cuUserObjectRelease", NULL,
      user_object(), REFERENCES);
ENTRY("cudaGraphRetainUserObject cuGraphRetainUserObject", NULL, graph_arg(), user_object(),
      REFERENCES, flags("flags", 0, 2));
ENTRY("cudaGraphReleaseUserObject cuGraphReleaseUserObject", NULL, graph_arg(), user_object(),
      REFERENCES);
