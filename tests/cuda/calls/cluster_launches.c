// SPDX-License-Identifier: MIT
/* Launches with clusters, and dependent launches: attributes, occupancy and graphs. */
#include "clusters.h"

/* Stores the shape of its clusters as xxyyzz, whether that was given, and the grid's width. */
#define KERNEL(name, directives)                                                                       \
	".entry " name "(.param .u64 out)\n" directives "\n{\n"                                        \
	".reg .u32 %r<4>; .reg .u64 %a; .reg .pred %p; ld.param.u64 %a, [out];\n"                      \
	"griddepcontrol.wait; griddepcontrol.launch_dependents;\n"                                     \
	"mov.u32 %r0, %cluster_nctaid.x; mov.u32 %r1, %cluster_nctaid.y;\n"                            \
	"mov.u32 %r2, %cluster_nctaid.z;\n"                                                            \
	"mad.lo.u32 %r0, %r0, 100, %r1; mad.lo.u32 %r0, %r0, 100, %r2;\n"                              \
	"mov.pred %p, %is_explicit_cluster; selp.u32 %r1, 1, 0, %p;\n"                                 \
	"mov.u32 %r2, %nctaid.x; mov.u32 %r3, %ntid.x; st.global.v4.u32 [%a], {%r0, %r1, %r2, %r3};\n" \
	"}\n"

/* clang-format off */
static const char ptx[] = PTX_HEADER
	KERNEL("plain", "")
	KERNEL("pair", ".explicitcluster .reqnctapercluster 2, 1, 1")
	KERNEL("sixteen", ".explicitcluster .reqnctapercluster 16")
	KERNEL("any", ".explicitcluster")
	KERNEL("small", ".maxclusterrank 4")
	KERNEL("counted", ".blocksareclusters .reqntid 32, 1, 1 .reqnctapercluster 2, 1, 1");
/* clang-format on */

#define OVERLAP(on)                                                                  \
	((CUlaunchAttribute){ CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, \
			      .value.programmaticStreamSerializationAllowed = on })
#define PREFERRED(x)                                                           \
	((CUlaunchAttribute){ CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION, \
			      .value.preferredClusterDim = { x, 1, 1 } })
#define COOPERATIVE ((CUlaunchAttribute){ CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1 })

#define LAUNCH(...) show_run(#__VA_ARGS__, launch(__VA_ARGS__))
#define FIT(...) show_fit(#__VA_ARGS__, __VA_ARGS__)
#define SET(kernel, what, value) SHOW(cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_##what, value))
#define ATTRIBUTES(kernel) show_attributes(#kernel, kernel)

static CUfunction plain, pair, sixteen, any, small, counted;
static unsigned int threads = 32, rows = 1, shared_size;
static void *args[] = { &data };

static void load(void)
{
	CUmodule module;

	plain = load_kernel(ptx, "plain");
	MUST(cuFuncGetModule(&module, plain));
	MUST(cuModuleGetFunction(&pair, module, "pair"));
	MUST(cuModuleGetFunction(&sixteen, module, "sixteen"));
	MUST(cuModuleGetFunction(&any, module, "any"));
	MUST(cuModuleGetFunction(&small, module, "small"));
	MUST(cuModuleGetFunction(&counted, module, "counted"));
}

static CUresult launch(CUfunction kernel, unsigned int blocks, CUlaunchAttribute a,
		       CUlaunchAttribute b)
{
	CUlaunchAttribute list[] = { a, b };
	CUlaunchConfig config = { blocks, rows, 1, threads, 1, 1, shared_size, stream, list, 2 };

	return cuLaunchKernelEx(&config, kernel, args, NULL);
}

static void show_run(const char *what, CUresult result)
{
	int seen[4];

	if (result) {
		printf("%s fails with %d\n", what, result);
		return;
	}
	MUST(cuCtxSynchronize());
	MUST(cuMemcpyDtoH(seen, data, sizeof(seen)));
	printf("%s: shape %06d, explicit %d, %d blocks of %d\n", what, seen[0], seen[1], seen[2],
	       seen[3]);
	MUST(cuMemsetD32(data, 0, 4));
}

static void shapes(void)
{
	load();
	LAUNCH(plain, 4, NONE, NONE);
	LAUNCH(plain, 4, CLUSTER(1, 1, 1), NONE);
	LAUNCH(plain, 7, CLUSTER(7, 1, 1), NONE);
	LAUNCH(plain, 3, CLUSTER(2, 1, 1), NONE);
	LAUNCH(plain, 9, CLUSTER(9, 1, 1), NONE);
	LAUNCH(plain, 0, CLUSTER(2, 1, 1), NONE);
	LAUNCH(plain, 4, CLUSTER(0, 0, 0), NONE);
	LAUNCH(plain, 4, CLUSTER(2, 0, 0), NONE);
	LAUNCH(plain, 4, CLUSTER(2, 2, 1), NONE);
	LAUNCH(plain, 4, CLUSTER(1u << 31, 2, 1), NONE);
	LAUNCH(plain, 4, CLUSTER(2, 1, 1), CLUSTER(4, 1, 1));
	LAUNCH(plain, 4, CLUSTER(2, 1, 1), CLUSTER(0, 0, 0));
	LAUNCH(plain, 4, CLUSTER(2, 1, 1), COOPERATIVE);
	LAUNCH(plain, 1 << 20, CLUSTER(2, 1, 1), COOPERATIVE);
	LAUNCH(plain, 8, CLUSTER(2, 1, 1), PREFERRED(4));
	LAUNCH(plain, 8, CLUSTER(2, 1, 1), PREFERRED(3));
	LAUNCH(plain, 8, NONE, PREFERRED(4));
	LAUNCH(pair, 4, NONE, NONE);
	LAUNCH(pair, 3, NONE, NONE);
	LAUNCH(pair, 4, CLUSTER(2, 1, 1), NONE);
	LAUNCH(pair, 4, CLUSTER(4, 1, 1), NONE);
	LAUNCH(sixteen, 16, NONE, NONE);
	LAUNCH(any, 4, NONE, NONE);
	LAUNCH(any, 4, CLUSTER(4, 1, 1), NONE);
	LAUNCH(small, 8, CLUSTER(4, 1, 1), NONE);
	LAUNCH(small, 8, CLUSTER(8, 1, 1), NONE);
	LAUNCH(counted, 3, NONE, NONE);
	threads = 1;
	LAUNCH(counted, 3, NONE, NONE);
	threads = 64;
	LAUNCH(counted, 3, NONE, NONE);
	rows = 4;
	LAUNCH(plain, 2, CLUSTER(2, 4, 1), NONE);
}

static void show_attributes(const char *name, CUfunction kernel)
{
	printf("%s has", name);
	for (int id = CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET;
	     id <= CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE; id++) {
		int value;

		MUST(cuFuncGetAttribute(&value, id, kernel));
		printf(" %d", value);
	}
	putchar('\n');
}

static void attributes(void)
{
	load();
	ATTRIBUTES(plain);
	ATTRIBUTES(pair);
	ATTRIBUTES(any);
	ATTRIBUTES(counted);
	SET(sixteen, NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 2);
	SET(sixteen, NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
	ATTRIBUTES(sixteen);
	LAUNCH(sixteen, 32, NONE, NONE);
	SET(any, NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
	LAUNCH(any, 9, CLUSTER(9, 1, 1), NONE);
	LAUNCH(any, 17, CLUSTER(17, 1, 1), NONE);
	SET(plain, CLUSTER_SIZE_MUST_BE_SET, 1);
	SET(plain, CLUSTER_SCHEDULING_POLICY_PREFERENCE, 2);
	SET(plain, CLUSTER_SCHEDULING_POLICY_PREFERENCE, 3);
	SET(plain, REQUIRED_CLUSTER_WIDTH, -1);
	SET(plain, REQUIRED_CLUSTER_WIDTH, 2);
	LAUNCH(plain, 4, NONE, NONE);
	SET(plain, REQUIRED_CLUSTER_HEIGHT, 1);
	SET(plain, REQUIRED_CLUSTER_DEPTH, 1);
	ATTRIBUTES(plain);
	LAUNCH(plain, 4, NONE, NONE);
	LAUNCH(plain, 4, CLUSTER(4, 1, 1), NONE);
	SET(pair, REQUIRED_CLUSTER_WIDTH, 2);
	SET(pair, REQUIRED_CLUSTER_WIDTH, 4);
}

/* How many clusters are resident depends on the number of SMs. */
static void show_fit(const char *what, CUfunction kernel, unsigned int blocks, CUlaunchAttribute a)
{
	CUlaunchConfig config = { blocks, 1, 1, threads, 1, 1, shared_size, stream, &a, 1 };
	int clusters = -1, size = -1;
	CUresult first = cuOccupancyMaxActiveClusters(&clusters, kernel, &config);
	CUresult second = cuOccupancyMaxPotentialClusterSize(&size, kernel, &config);

	printf("%s: %d, %d resident; %d, up to %d blocks\n", what, first,
	       clusters > 0 ? 1 : clusters, second, size);
}

static void occupancy(void)
{
	load();
	FIT(plain, 8, NONE);
	FIT(plain, 8, CLUSTER(8, 1, 1));
	FIT(plain, 7, CLUSTER(2, 1, 1));
	FIT(plain, 0, CLUSTER(2, 1, 1));
	FIT(plain, 16, CLUSTER(16, 1, 1));
	FIT(pair, 8, NONE);
	FIT(any, 8, NONE);
	FIT(small, 8, NONE);
	FIT(counted, 3, NONE);
	SET(plain, NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
	FIT(plain, 16, CLUSTER(16, 1, 1));
	shared_size = 200000;
	FIT(plain, 8, CLUSTER(8, 1, 1));
	SET(plain, MAX_DYNAMIC_SHARED_SIZE_BYTES, 200000);
	FIT(plain, 8, CLUSTER(8, 1, 1));
}

static unsigned int width_of(CUgraphNode node)
{
	CUlaunchAttributeValue value;

	MUST(cuGraphKernelNodeGetAttribute(node, CU_KERNEL_NODE_ATTRIBUTE_CLUSTER_DIMENSION,
					   &value));
	return value.clusterDim.x;
}

static CUresult set_width(CUgraphNode node, unsigned int width)
{
	CUlaunchAttribute shape = CLUSTER(width, 1, 1);

	return cuGraphKernelNodeSetAttribute(node, shape.id, &shape.value);
}

static void nodes(void)
{
	CUDA_KERNEL_NODE_PARAMS params = { NULL, 4, 1, 1, 32, 1, 1, 0, args };
	CUgraphExecUpdateResultInfo info;
	CUgraphExec exec;
	CUgraphNode node;

	load();
	params.func = plain;
	MUST(cuGraphAddKernelNode(&node, graph, NULL, 0, &params));
	SHOW(width_of(node));
	SHOW(set_width(node, 3));
	SHOW(set_width(node, 2));
	params.gridDimX = 6;
	SHOW(cuGraphKernelNodeSetParams(node, &params));
	SHOW(width_of(node));
	exec = instantiate(graph);
	show_run("instantiated", cuGraphLaunch(exec, stream));
	params.gridDimX = 5;
	SHOW(cuGraphExecKernelNodeSetParams(exec, node, &params));
	params.gridDimX = 8;
	SHOW(cuGraphExecKernelNodeSetParams(exec, node, &params));
	show_run("changed", cuGraphLaunch(exec, stream));
	SHOW(cuGraphExecUpdate(exec, graph, &info));
	show_run("updated", cuGraphLaunch(exec, stream));

	graph = new_graph();
	params.func = pair;
	MUST(cuGraphAddKernelNode(&node, graph, NULL, 0, &params));
	SHOW(width_of(node));
	SHOW(set_width(node, 4));
	show_run("declared", cuGraphLaunch(instantiate(graph), stream));

	graph = new_graph();
	params.func = any;
	SHOW(cuGraphAddKernelNode(&node, graph, NULL, 0, &params));
}

static void show_edges(CUgraph of)
{
	CUgraphNode from[8], to[8];
	CUgraphEdgeData edges[8];
	size_t count = 8;

	MUST(cuGraphGetEdges(of, from, to, edges, &count));
	for (size_t i = 0; i < count; i++)
		printf("edge of type %d from port %d\n", edges[i].type, edges[i].from_port);
	SHOW(cuGraphGetEdges(of, from, to, NULL, &count));
	SHOW(cuGraphNodeGetDependencies(to[0], from, NULL, &count));
}

static void captures(void)
{
	CUgraph clone;

	load();
	MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
	MUST(launch(plain, 4, OVERLAP(1), NONE));
	MUST(launch(plain, 4, OVERLAP(1), NONE));
	MUST(launch(plain, 4, OVERLAP(0), NONE));
	MUST(cuMemsetD32Async(data, 0, 4, stream));
	MUST(launch(plain, 6, OVERLAP(1), CLUSTER(3, 1, 1)));
	MUST(cuStreamEndCapture(stream, &graph));
	MUST(cuGraphClone(&clone, graph));
	show_edges(clone);
	show_run("captured", cuGraphLaunch(instantiate(graph), stream));

	MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
	SHOW(launch(plain, 3, CLUSTER(2, 1, 1), NONE));
	SHOW(cuStreamEndCapture(stream, &graph));
}

static void edges(void)
{
	for (int kernels = 1; kernels < 4; kernels++) {
		for (int n = 1; n < 8; n++) {
			CUgraphEdgeData edge = { .from_port = n / 2, .type = n % 2 };
			CUgraph made = new_graph();
			CUgraphNode from = kernels & 1 ? add_kernel(made, 1) : add_empty(made);
			CUgraphNode to = kernels & 2 ? add_kernel(made, 1) : add_empty(made);

			printf("%s to %s, type %d, port %d: %d\n", kernels & 1 ? "kernel" : "empty",
			       kernels & 2 ? "kernel" : "empty", edge.type, edge.from_port,
			       cuGraphAddDependencies(made, &from, &to, &edge, 1));
		}
	}
}

static CUlaunchAttribute with_event(CUlaunchAttributeID id, CUevent event, int flags)
{
	return (CUlaunchAttribute){ id, .value.programmaticEvent = { event, flags } };
}

static void events_of_kind(CUlaunchAttributeID id)
{
	CUevent event, timed;
	CUstream other;

	MUST(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
	MUST(cuEventCreate(&timed, 0));
	MUST(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
	LAUNCH(plain, 4, with_event(id, event, 0), OVERLAP(1));
	SHOW(cuEventQuery(event));
	SHOW(cuStreamWaitEvent(other, event, 0));
	LAUNCH(plain, 4, with_event(id, timed, 0), NONE);
	LAUNCH(plain, 4, with_event(id, event, cudaEventRecordExternal), NONE);
}

static void events(void)
{
	load();
	events_of_kind(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT);
	events_of_kind(CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT);
}

const struct scene scenes[] = {
	SCENE(shapes),	 SCENE(attributes), SCENE(occupancy), SCENE(nodes),
	SCENE(captures), SCENE(edges),	    SCENE(events),    {},
};
