// SPDX-License-Identifier: MIT
/* The attributes of streams, kernel nodes and kernels. */
#include "calls.h"

static void of_streams(void)
{
	typeof(cuStreamGetAttribute) *get = per_thread_form("cuStreamGetAttribute", 12000);
	typeof(cuStreamSetAttribute) *set = per_thread_form("cuStreamSetAttribute", 12000);
	CUstreamAttrValue value = {};

	SHOW(cuStreamSetAttribute(stream, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value));
	SHOW(set(NULL, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value));
	SHOW(cuStreamGetAttribute(stream, CU_STREAM_ATTRIBUTE_PRIORITY, &value));
	SHOW(value.priority);
	SHOW(get(NULL, CU_STREAM_ATTRIBUTE_PRIORITY, &value));
	SHOW(value.priority);
	MUST(cuCtxSetCurrent(NULL));
	SHOW(cuStreamSetAttribute(NULL, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value));
	SHOW(cuStreamGetAttribute(NULL, CU_STREAM_ATTRIBUTE_PRIORITY, &value));
}

static int attribute(CUgraphNode node, CUkernelNodeAttrID id)
{
	CUkernelNodeAttrValue value;

	MUST(cuGraphKernelNodeGetAttribute(node, id, &value));
	return id == CU_KERNEL_NODE_ATTRIBUTE_PRIORITY ? value.priority : value.cooperative;
}

static void of_nodes(void)
{
	CUgraphNode a = add_kernel(graph, 1), b = add_kernel(new_graph(), 1),
		    empty = add_empty(graph);
	CUkernelNodeAttrValue yes = { .cooperative = 1 }, high = { .priority = -1 }, none = {};
	CUDA_KERNEL_NODE_PARAMS params = add_params(5);
	CUgraph clone;

	SHOW(attribute(a, CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE));
	SHOW(attribute(a, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY));
	SHOW(cuGraphKernelNodeSetAttribute(a, CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE, &yes));
	SHOW(cuGraphKernelNodeSetAttribute(a, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, &high));
	SHOW(cuGraphKernelNodeSetAttribute(a, CU_KERNEL_NODE_ATTRIBUTE_ACCESS_POLICY_WINDOW,
					   &none));
	MUST(cuGraphKernelNodeSetParams(a, &params));
	SHOW(attribute(a, CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE));
	SHOW(attribute(a, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY));
	SHOW(run_graph(graph));
	SHOW(cuGraphKernelNodeCopyAttributes(b, a));
	SHOW(attribute(b, CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE));
	SHOW(attribute(b, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY));
	SHOW(attribute(a, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY));
	MUST(cuGraphClone(&clone, graph));
	MUST(cuGraphNodeFindInClone(&b, a, clone));
	SHOW(attribute(b, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY));
	SHOW(cuGraphKernelNodeSetAttribute(empty, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, &high));
	SHOW(cuGraphKernelNodeGetAttribute(empty, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, &high));
	SHOW(cuGraphKernelNodeSetAttribute(a, 99, &none));
	SHOW(cuGraphKernelNodeGetAttribute(a, 99, &none));
	SHOW(cuGraphKernelNodeCopyAttributes(empty, a));
	high.priority = 100;
	SHOW(cuGraphKernelNodeSetAttribute(a, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, &high));
	SHOW(attribute(a, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY));
}

static void of_captured_nodes(void)
{
	CUgraphNode node;
	size_t count = 1;

	MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
	MUST(cuLaunchCooperativeKernel(add, 1, 1, 1, 4, 1, 1, 0, stream,
				       add_params(1).kernelParams));
	MUST(cuStreamEndCapture(stream, &graph));
	MUST(cuGraphGetNodes(graph, &node, &count));
	SHOW(attribute(node, CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE));
	SHOW(attribute(node, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY));
}

static void of_nodes_in_the_runtime(void)
{
	cudaGraphNode_t a = add_kernel(graph, 1), b = add_kernel(graph, 1),
			empty = add_empty(graph);
	cudaKernelNodeAttrValue value = { .priority = -1 };

	SHOW(cudaGraphKernelNodeSetAttribute(a, cudaKernelNodeAttributePriority, &value));
	SHOW(cudaGraphKernelNodeCopyAttributes(b, a));
	value.priority = 7;
	SHOW(cudaGraphKernelNodeGetAttribute(b, cudaKernelNodeAttributePriority, &value));
	SHOW(value.priority);
	SHOW(cudaGraphKernelNodeSetAttribute(empty, cudaKernelNodeAttributePriority, &value));
	SHOW(cudaGraphKernelNodeGetAttribute(empty, cudaKernelNodeAttributePriority, &value));
	SHOW(cudaGraphKernelNodeCopyAttributes(a, empty));
}

static void of_kernels_in_the_runtime(void)
{
	enum cudaFuncAttribute shared = cudaFuncAttributeMaxDynamicSharedMemorySize;
	cudaKernel_t kernel;
	int size;

	MUST(cuLibraryGetKernel(&kernel, library, "add"));
	SHOW(cudaKernelSetAttributeForDevice(kernel, shared, 60000, 0));
	MUST(cuKernelGetAttribute(&size, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel,
				  0));
	SHOW(size);
	SHOW(cudaKernelSetAttributeForDevice(kernel, shared, 1 << 30, 0));
	SHOW(cudaKernelSetAttributeForDevice(kernel, shared, 100, 99));
}

const struct scene scenes[] = {
	SCENE(of_streams),
	SCENE(of_nodes),
	SCENE(of_captured_nodes),
	SCENE(of_nodes_in_the_runtime),
	SCENE(of_kernels_in_the_runtime),
	{},
};
