// SPDX-License-Identifier: MIT
/* Each part of a graph, at ten times its usual number. */
#include "../runtime/harness.h"
#include "scale.h"

static vgpuGraph_t graph, copy;
static vgpuGraphExec_t exec;
static vgpuGraphNode_t hub;

static vgpuGraphNode_t add(vgpuGraph_t to, vgpuGraphNode_t after, vgpuGraphNodeParams *params)
{
	vgpuGraphNode_t node;

	OK(vgpuGraphAddNode(&node, to, &after, after ? 1 : 0, params));
	return node;
}

static vgpuGraphNode_t add_empty(vgpuGraph_t to, vgpuGraphNode_t after)
{
	return add(to, after, &(vgpuGraphNodeParams){ .type = vgpuGraphNodeTypeEmpty });
}

static void begin(void)
{
	OK(vgpuGraphCreate(&graph, 0));
	hub = add_empty(graph, NULL);
}

static void finish(void)
{
	OK(vgpuDeviceSynchronize());
	OK(vgpuGraphDestroy(graph));
	if (exec)
		OK(vgpuGraphExecDestroy(exec));
	if (copy)
		OK(vgpuGraphDestroy(copy));
	exec = NULL;
	copy = NULL;
}

static void launch_graph(void)
{
	OK(vgpuGraphInstantiate(&exec, graph, 0));
	OK(vgpuGraphLaunch(exec, NULL));
}

static void make_graph(int index)
{
	OK(vgpuGraphCreate((vgpuGraph_t *)&objects[index], 0));
	add_empty(objects[index], NULL);
}

static void end_graph(int index)
{
	OK(vgpuGraphDestroy(objects[index]));
}

static void make_exec(int index)
{
	OK(vgpuGraphInstantiate((vgpuGraphExec_t *)&objects[index], graph, 0));
}

static void use_exec(int index)
{
	OK(vgpuGraphExecUpdate(objects[index], graph, NULL));
	OK(vgpuGraphLaunch(objects[index], NULL));
}

static void end_exec(int index)
{
	OK(vgpuGraphExecDestroy(objects[index]));
}

KIND(graphs, 200, make_graph, NULL, end_graph)
KIND(executable_graphs, 200, make_exec, use_exec, end_exec, begin, NULL, finish)

static void make_fork(int index)
{
	objects[index] = add_empty(graph, hub);
}

static void make_join(int index)
{
	objects[index] = add_empty(graph, NULL);
	OK(vgpuGraphAddDependencies(graph, (vgpuGraphNode_t *)&objects[index], &hub, 1));
}

static void cut_join(int index)
{
	size_t count;

	OK(vgpuGraphRemoveDependencies(graph, (vgpuGraphNode_t *)&objects[index], &hub, 1));
	OK(vgpuGraphNodeGetDependencies(hub, NULL, &count));
}

static void end_node(int index)
{
	OK(vgpuGraphDestroyNode(objects[index]));
}

KIND(edges_from_a_node, 300, make_fork, NULL, end_node, begin, launch_graph, finish)
KIND(edges_to_a_node, 300, make_join, cut_join, end_node, begin, launch_graph, finish)

static vgpuGraphNodeParams kernel_params(void)
{
	return (vgpuGraphNodeParams){ vgpuGraphNodeTypeKernel, .kernel = { kernel("nothing"),
									   { 1, 1, 1 },
									   .block = { 1, 1, 1 } } };
}

static void make_kernel_node(int index)
{
	vgpuGraphNodeParams params = kernel_params();

	objects[index] = add(graph, index ? objects[index - 1] : hub, &params);
}

static void copy_graph(void)
{
	OK(vgpuGraphClone(&copy, graph));
	OK(vgpuGraphInstantiate(&exec, graph, 0));
}

static void change_node(int index)
{
	vgpuGraphNodeParams params = kernel_params();
	vgpuGraphNode_t clone;

	OK(vgpuGraphNodeFindInClone(&clone, objects[index], copy));
	OK(vgpuGraphExecNodeSetParams(exec, objects[index], &params));
}

static void make_child(int index)
{
	vgpuGraphNodeParams params = { .type = vgpuGraphNodeTypeGraph };
	vgpuGraphNode_t node;

	OK(vgpuGraphCreate(&params.graph, 0));
	node = add(graph, hub, &params);
	OK(vgpuGraphDestroy(params.graph));
	OK(vgpuGraphNodeGetParams(node, &params));

	vgpuGraphNodeParams inner = kernel_params();

	objects[index] = add(params.graph, NULL, &inner);
}

static void make_conditional(int index)
{
	vgpuGraphNodeParams params = { vgpuGraphNodeTypeConditional, .conditional.size = 1 };

	OK(vgpuGraphConditionalHandleCreate(&params.conditional.handle, graph, 0, 0));
	objects[index] = add(graph, hub, &params);
}

KIND(changed_nodes, 300, make_kernel_node, change_node, end_node, begin, copy_graph, finish)
KIND(child_graphs, 100, make_child, change_node, NULL, begin, copy_graph, finish)
KIND(conditional_nodes, 200, make_conditional, NULL, end_node, begin, NULL, finish)

static void make_scratch(int index)
{
	vgpuGraphNodeParams params = { vgpuGraphNodeTypeMemAlloc, .alloc.size = 1000 };

	hub = add(graph, hub, &params);
	hub = add(graph, hub,
		  &(vgpuGraphNodeParams){ vgpuGraphNodeTypeMemFree,
					  .pointer = params.alloc.pointer });
}

KIND(allocation_nodes, 20, make_scratch, NULL, NULL, begin, launch_graph, finish)

static int nr_destroyed;

static void count_destroyed(void *unused)
{
	__atomic_fetch_add(&nr_destroyed, 1, __ATOMIC_RELEASE);
}

static void make_user_object(int index)
{
	OK(vgpuUserObjectCreate((vgpuUserObject_t *)&objects[index], NULL, count_destroyed, 1,
				vgpuUserObjectNoDestructorSync));
	OK(vgpuGraphRetainUserObject(graph, objects[index], 1, 0));
}

static void release_user_object(int index)
{
	OK(vgpuGraphReleaseUserObject(graph, objects[index], 1));
}

static void end_user_object(int index)
{
	OK(vgpuUserObjectRelease(objects[index], 1));
}

/* Another thread frees them, and until then they would look like a leak. */
static void await_destructors(void)
{
	while (__atomic_load_n(&nr_destroyed, __ATOMIC_ACQUIRE) < nr_objects)
		usleep(1000);
	nr_destroyed = 0;
	finish();
}

KIND(user_objects, 300, make_user_object, release_user_object, end_user_object, begin, NULL,
     await_destructors)

static vgpuStream_t origin;
static vgpuEvent_t forked, joined;

static void begin_capture(void)
{
	origin = new_stream(0);
	forked = new_event(0);
	joined = new_event(0);
	OK(vgpuStreamBeginCapture(origin, vgpuStreamCaptureModeGlobal));
	OK(vgpuEventRecord(forked, origin));
}

static void fork_stream(int index)
{
	objects[index] = new_stream(0);
	OK(vgpuStreamWaitEvent(objects[index], forked, 0));
	OK(launch("nothing", 1, 1, objects[index], NULL));
}

static void join_stream(int index)
{
	OK(vgpuEventRecord(joined, objects[index]));
	OK(vgpuStreamWaitEvent(origin, joined, 0));
}

static void end_stream(int index)
{
	OK(vgpuStreamDestroy(objects[index]));
}

static void end_capture(void)
{
	OK(vgpuStreamEndCapture(origin, &graph));
	OK(vgpuStreamDestroy(origin));
	OK(vgpuEventDestroy(forked));
	OK(vgpuEventDestroy(joined));
	finish();
}

KIND(captured_streams, 200, fork_stream, join_stream, end_stream, begin_capture, NULL, end_capture)

TAP_MAIN(TAP_CASE(graphs), TAP_CASE(executable_graphs), TAP_CASE(edges_from_a_node),
	 TAP_CASE(edges_to_a_node), TAP_CASE(changed_nodes), TAP_CASE(child_graphs),
	 TAP_CASE(conditional_nodes), TAP_CASE(allocation_nodes), TAP_CASE(user_objects),
	 TAP_CASE(captured_streams))
