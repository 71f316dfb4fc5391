// SPDX-License-Identifier: MIT
/* Node parameters, there and back, and where vgpu's graphs differ from a GPU's. */
#include "cuda/cuda.h"
#include "registered.h"

static void run(cudaGraphExec_t exec)
{
	OK(cudaGraphLaunch(exec, cudaStreamPerThread));
	OK(cudaStreamSynchronize(cudaStreamPerThread));
}

static void double_first(void *data)
{
	*(int *)data *= 2;
}

static void runs_each_kind_of_node(void)
{
	int *data = counted(), amount = 3, hundred = 100, back[4];
	struct cudaMemsetParams fill = { data, 0, 7, 4, 4, 1 };
	struct cudaKernelNodeParams kernel = { &add, one, four, 0, (void *[]){ &data, &amount },
					       NULL };
	struct cudaHostNodeParams host = { double_first, data };
	cudaGraphNode_t nodes[5];
	cudaGraphExec_t exec;
	cudaGraph_t graph;

	OK(cudaGraphCreate(&graph, 0));
	OK(cudaGraphAddMemsetNode(&nodes[0], graph, NULL, 0, &fill));
	OK(cudaGraphAddMemcpyNodeToSymbol(&nodes[1], graph, NULL, 0, &bias, &hundred, 4, 0,
					  cudaMemcpyHostToDevice));
	OK(cudaGraphAddKernelNode(&nodes[2], graph, nodes, 2, &kernel));
	OK(cudaGraphAddHostNode(&nodes[3], graph, &nodes[2], 1, &host));
	OK(cudaGraphAddMemcpyNode1D(&nodes[4], graph, &nodes[3], 1, back, data, 16,
				    cudaMemcpyDefault));
	OK(cudaGraphInstantiate(&exec, graph, 0));
	run(exec);
	CHECK_EQ(back[0], 220);
	CHECK_EQ(back[3], 110);

	amount = 4;
	hundred = 0;
	OK(cudaGraphExecKernelNodeSetParams(exec, nodes[2], &kernel));
	run(exec);
	CHECK_EQ(back[3], 11);
	OK(cudaGraphExecDestroy(exec));
	OK(cudaGraphDestroy(graph));
	OK(cudaFree(data));
}

static void gives_back_what_was_captured(void)
{
	struct cudaKernelNodeParams kernel;
	struct cudaMemsetParams fill;
	enum cudaGraphNodeType type;
	cudaGraphEdgeData edge = { 1, 1, 1, {} };
	cudaGraphNode_t from, to;
	int *data = counted();
	cudaGraph_t graph;
	size_t count = 1;

	OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
	OK(cudaMemsetAsync(data, 9, 16, cudaStreamPerThread));
	OK(launch_add(data, 42, cudaStreamPerThread));
	OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
	CHECK_EQ(data[1], 1);

	CHECK_EQ(cudaGraphAddDependencies(graph, &from, &to, &edge, 1), cudaErrorInvalidValue);
	OK(cudaGraphGetEdges(graph, &from, &to, &edge, &count));
	CHECK(count == 1 && !edge.type);
	OK(cudaGraphNodeGetType(from, &type));
	CHECK_EQ(type, cudaGraphNodeTypeMemset);
	OK(cudaGraphMemsetNodeGetParams(from, &fill));
	CHECK(fill.dst == data && fill.value == 9 && fill.elementSize == 1 && fill.width == 16);
	OK(cudaGraphKernelNodeGetParams(to, &kernel));
	CHECK(kernel.func == &add && kernel.blockDim.x == 4);
	CHECK_EQ(*(int *)kernel.kernelParams[1], 42);
	CHECK_EQ(cudaGraphKernelNodeGetParams(from, &kernel), cudaErrorInvalidValue);
	OK(cudaGraphDestroy(graph));
	OK(cudaFree(data));
}

/* The arguments that a node gave out last until its parameters change, and an attribute is none. */
static void an_attribute_leaves_the_arguments_in_place(void)
{
	int *data = counted(), amount = 42;
	struct cudaKernelNodeParams before = { &add, one, four, 0, (void *[]){ &data, &amount },
					       NULL };
	cudaLaunchAttributeValue value = { .cooperative = 1 };
	struct cudaKernelNodeParams after;
	cudaGraphNode_t node;
	cudaGraph_t graph;

	OK(cudaGraphCreate(&graph, 0));
	OK(cudaGraphAddKernelNode(&node, graph, NULL, 0, &before));
	OK(cudaGraphKernelNodeGetParams(node, &before));
	OK(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeCooperative, &value));
	OK(cudaGraphKernelNodeGetParams(node, &after));
	CHECK(after.kernelParams == before.kernelParams);
	CHECK_EQ(*(int *)before.kernelParams[1], 42);

	/* Programs also point an element of that list elsewhere, and hand the list back. */
	amount = 7;
	before.kernelParams[1] = &amount;
	OK(cudaGraphKernelNodeSetParams(node, &before));
	amount = 0;
	OK(cudaGraphKernelNodeGetParams(node, &after));
	CHECK(*(int **)after.kernelParams[0] == data);
	CHECK_EQ(*(int *)after.kernelParams[1], 7);
	OK(cudaGraphDestroy(graph));
	OK(cudaFree(data));
}

static void allocates_in_a_graph(void)
{
	struct cudaGraphNodeParams params = {
		.type = cudaGraphNodeTypeMemAlloc,
		.alloc.poolProps.allocType = cudaMemAllocationTypePinned,
		.alloc.poolProps.location = { cudaMemLocationTypeDevice, 0 },
		.alloc.bytesize = 16,
	};
	struct cudaMemsetParams fill = { NULL, 0, 0x1234, 2, 8, 1 };
	cudaGraphNode_t nodes[4];
	cudaGraphExec_t exec;
	cudaGraph_t graph;
	int back = 0;

	OK(cudaGraphCreate(&graph, 0));
	OK(cudaGraphAddNode(&nodes[0], graph, NULL, NULL, 0, &params));
	fill.dst = params.alloc.dptr;
	OK(cudaGraphAddMemsetNode(&nodes[1], graph, &nodes[0], 1, &fill));
	OK(cudaGraphAddMemcpyNode1D(&nodes[2], graph, &nodes[1], 1, &back, fill.dst, 4,
				    cudaMemcpyDeviceToHost));
	OK(cudaGraphAddMemFreeNode(&nodes[3], graph, &nodes[2], 1, fill.dst));
	OK(cudaGraphInstantiate(&exec, graph, 0));
	run(exec);
	CHECK_EQ(back, 0x12341234);
	OK(cudaGraphExecDestroy(exec));
	OK(cudaGraphDestroy(graph));
}

/* NVIDIA's libraries do not check this. The graph would be left pointing at nothing. */
static void keeps_references_apart(void)
{
	static int number;
	cudaUserObject_t object;
	cudaGraph_t graph;

	OK(cudaGraphCreate(&graph, 0));
	OK(cudaUserObjectCreate(&object, &number, double_first, 1, cudaUserObjectNoDestructorSync));
	OK(cudaGraphRetainUserObject(graph, object, 2, 0));
	CHECK_EQ(cudaUserObjectRelease(object, 2), cudaErrorInvalidValue);
	CHECK_EQ(cudaGraphRetainUserObject(graph, object, 2, cudaGraphUserObjectMove),
		 cudaErrorInvalidValue);
	CHECK_EQ(cudaGraphReleaseUserObject(graph, object, 3), cudaErrorInvalidValue);
	OK(cudaGraphDestroy(graph));
	OK(cudaUserObjectRelease(object, 1));
	CHECK_EQ(cudaUserObjectRetain(object, 1), cudaErrorInvalidValue);
}

static void refuses_what_it_cannot_do(void)
{
	int *data = counted(), amount = 0;
	struct cudaKernelNodeParams kernel = { &add, one, four, 0, (void *[]){ &data, &amount },
					       NULL };
	CUstreamBatchMemOpParams wait = { .waitValue.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32,
					  .waitValue.address = (uintptr_t)data };
	CUDA_BATCH_MEM_OP_NODE_PARAMS batch = { .count = 1, .paramArray = &wait };
	CUgraphNodeParams semaphore = { .type = CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT };
	cudaLaunchAttributeValue value = { .clusterDim = { 2, 1, 1 } };
	cudaGraphNode_t node;
	cudaGraph_t graph;

	OK(cudaGraphCreate(&graph, 0));
	CHECK_EQ(cuGraphAddBatchMemOpNode(&node, graph, NULL, 0, &batch), CUDA_ERROR_NOT_SUPPORTED);
	CHECK_EQ(cuGraphAddNode(&node, graph, NULL, NULL, 0, &semaphore), CUDA_ERROR_NOT_SUPPORTED);
	OK(cudaGraphAddKernelNode(&node, graph, NULL, 0, &kernel));
	CHECK_EQ(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeClusterDimension, &value),
		 cudaErrorNotSupported);
	OK(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeAccessPolicyWindow, &value));
	OK(cudaGraphDestroy(graph));
	OK(cudaFree(data));
}

TAP_MAIN(TAP_CASE(runs_each_kind_of_node), TAP_CASE(gives_back_what_was_captured),
	 TAP_CASE(an_attribute_leaves_the_arguments_in_place), TAP_CASE(allocates_in_a_graph),
	 TAP_CASE(keeps_references_apart), TAP_CASE(refuses_what_it_cannot_do))
