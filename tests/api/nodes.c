// SPDX-License-Identifier: MIT
/* Entries for the nodes of graphs. */
#include "fixtures.h"

#define KERNEL CU_GRAPH_NODE_TYPE_KERNEL
#define COPY CU_GRAPH_NODE_TYPE_MEMCPY
#define FILL CU_GRAPH_NODE_TYPE_MEMSET
#define HOST CU_GRAPH_NODE_TYPE_HOST
#define CHILD CU_GRAPH_NODE_TYPE_GRAPH
#define WAIT CU_GRAPH_NODE_TYPE_WAIT_EVENT
#define RECORD CU_GRAPH_NODE_TYPE_EVENT_RECORD
#define ALLOC CU_GRAPH_NODE_TYPE_MEM_ALLOC
#define FREE CU_GRAPH_NODE_TYPE_MEM_FREE
#define BATCH CU_GRAPH_NODE_TYPE_BATCH_MEM_OP

static void do_nothing(void *data)
{
}

/* A graph of one fill. */
static word small_graph(unsigned int value)
{
	CUDA_MEMSET_NODE_PARAMS fill = { device(), 0, value, 4, 1, 1 };
	CUgraph made = NULL;

	MUST(cuGraphCreate(&made, 0));
	MUST(cuGraphAddMemsetNode(&(CUgraphNode){ NULL }, made, NULL, 0, &fill, shared.context));
	return OWN("small_graph", cuGraphDestroy, made);
}

static CUgraphNodeParams fixture_params(CUgraphNodeType type)
{
	CUgraphNodeParams params = { type };

	if (type == KERNEL)
		params.kernel = (CUDA_KERNEL_NODE_PARAMS_v3){
			shared.function, 1, 1, 1, 2, 1, 1, 0, POINTER(normally(kernel_arguments))
		};
	else if (type == COPY)
		params.memcpy = (CUDA_MEMCPY_NODE_PARAMS){
			.copyCtx = shared.context,
			.copyParams = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
					.srcDevice = source(),
					.dstMemoryType = CU_MEMORYTYPE_DEVICE,
					.dstDevice = device(),
					.WidthInBytes = 8,
					1,
					1 }
		};
	else if (type == FILL)
		params.memset = (CUDA_MEMSET_NODE_PARAMS_v2){ device(), PITCH,	       1, 4, 4,
							      2,	shared.context };
	else if (type == HOST)
		params.host.fn = POINTER(named("do_nothing", (word)do_nothing));
	else if (type == CHILD)
		params.graph.graph = POINTER(small_graph(1));
	else if (type == WAIT || type == RECORD)
		params.eventWait.event = POINTER(recorded_event());
	else if (type == ALLOC)
		params.alloc = (CUDA_MEM_ALLOC_NODE_PARAMS_v2){ { 1, 0, { 1, 0 } },
								.bytesize = SIZE };
	else if (type == FREE)
		params.free.dptr = owned("node_memory");
	else if (type == BATCH)
		params.memOp = (CUDA_BATCH_MEM_OP_NODE_PARAMS_v2){
			shared.context, 1,
			POINTER(NEW(CUstreamBatchMemOpParams,
				    .writeValue = { CU_STREAM_MEM_OP_WRITE_VALUE_32, device() }))
		};
	return params;
}

word node(CUgraphNodeType type)
{
	static const char *const names[] = {
		[KERNEL] = "kernel_node", [COPY] = "copy_node",	  [FILL] = "fill_node",
		[HOST] = "host_node",	  [CHILD] = "child_node", [WAIT] = "wait_node",
		[RECORD] = "record_node", [ALLOC] = "alloc_node", [FREE] = "free_node",
		[BATCH] = "batch_node"
	};
	CUgraphNode made = POINTER(owned(names[type])), before;
	CUgraphNodeParams params;

	if (made)
		return (word)made;
	before = type == FREE ? POINTER(node(ALLOC)) : NULL;
	params = fixture_params(type);
	MUST(cuGraphAddNode(&made, POINTER(graph()), before ? &before : NULL, NULL, !!before,
			    &params));
	if (type == ALLOC)
		named("node_memory", params.alloc.dptr);
	return named(names[type], (word)made);
}

static word empty_node(void)
{
	graph();
	return owned("lone");
}

static word node_arg(CUgraphNodeType type)
{
	return ARG("node", node(type), NULL, empty_node());
}

static word exec_with(CUgraphNodeType type)
{
	node(type);
	return or_null("exec", exec());
}

static word dependencies(void)
{
	word normal = owned("alloc_node") ?: owned("first");

	return or_null("dependencies", LIST(word, or_null("dependency", normal), normal));
}

/* The arguments with which each call to add, set or update a node begins. */
#define ADD out_handle("node"), or_null("graph", graph()), dependencies(), ARG("count", 1, 0, 2)
#define SET(type) node_arg(type)
#define UPDATE(type) exec_with(type), node_arg(type)

static word kernel_params(void)
{
	if (is_driver_call())
		return or_null("params", NEW(CUDA_KERNEL_NODE_PARAMS, POINTER(function_arg()), GRID,
					     BLOCK, SHARED_BYTES, POINTER(kernel_arguments())));
	return or_null("params", NEW(struct cudaKernelNodeParams, POINTER(function_arg()), { GRID },
				     { BLOCK }, SHARED_BYTES, POINTER(kernel_arguments())));
}

static void show_kernel(const void *value)
{
	const CUDA_KERNEL_NODE_PARAMS_v1 *params = value;

	say("%s,%u,%u,%u,%d", name_of((word)params->func), params->gridDimX, params->blockDimX,
	    params->sharedMemBytes, *(int *)params->kernelParams[1]);
}

ENTRY("cudaGraphAddKernelNode cuGraphAddKernelNode_v2 ~cuGraphAddKernelNode", run_graph, ADD,
      kernel_params());
ENTRY("cudaGraphKernelNodeSetParams cuGraphKernelNodeSetParams_v2 ~cuGraphKernelNodeSetParams",
      run_graph, SET(KERNEL), kernel_params());
ENTRY("cudaGraphExecKernelNodeSetParams cuGraphExecKernelNodeSetParams_v2 "
      "~cuGraphExecKernelNodeSetParams",
      run_exec, UPDATE(KERNEL), kernel_params());
ENTRY("cudaGraphKernelNodeGetParams cuGraphKernelNodeGetParams_v2 ~cuGraphKernelNodeGetParams",
      NULL, SET(KERNEL), output("params", sizeof(CUDA_KERNEL_NODE_PARAMS), show_kernel));

static cudaLaunchAttribute *attribute;

static word attribute_id(void)
{
	attribute = POINTER(launch_attribute());
	return attribute->id;
}

static void show_node_attribute(void)
{
	cudaLaunchAttributeValue value = {};

	say(" get=%d,",
	    cudaGraphKernelNodeGetAttribute(POINTER(node(KERNEL)), attribute->id, &value));
	show_attribute(&value);
}

static word urgent_node(void)
{
	CUgraphNodeParams params = fixture_params(KERNEL);
	CUgraphNode made = NULL;

	attribute = POINTER(normally(launch_attribute));
	MUST(cuGraphAddNode(&made, POINTER(graph()), NULL, NULL, 0, &params));
	MUST(cudaGraphKernelNodeSetAttribute(made, attribute->id, &attribute->val));
	return (word)made;
}

ENTRY("cudaGraphKernelNodeSetAttribute cuGraphKernelNodeSetAttribute", show_node_attribute,
      SET(KERNEL), attribute_id(), or_null("value", (word)&attribute->val));
ENTRY("cudaGraphKernelNodeGetAttribute cuGraphKernelNodeGetAttribute", NULL, SET(KERNEL),
      range("attribute", 8, -1, 18),
      output("value", sizeof(cudaLaunchAttributeValue), show_attribute));
ENTRY("cudaGraphKernelNodeCopyAttributes cuGraphKernelNodeCopyAttributes", show_node_attribute,
      SET(KERNEL), ARG("src", urgent_node(), NULL, empty_node()));

/* An executable graph takes only copies of one row. */
static word copy_row(void)
{
	size_t width = ARG("width", 16, 0), height = ARG("height", 1, 0, 2),
	       depth = ARG("depth", 1, 2);
	word src = ARG("src", source(), NULL, pinned(), managed()), dst = device() + 64;

	if (is_driver_call())
		return or_null("params",
			       NEW(CUDA_MEMCPY3D, .srcMemoryType = range("src type", 2, 1, 4),
				   .srcHost = POINTER(pinned()), .srcDevice = src,
				   .srcPitch = PITCH, .srcHeight = 2,
				   .dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstDevice = dst,
				   .dstPitch = PITCH, .dstHeight = 2, width, height, depth));
	return or_null("params",
		       NEW(struct cudaMemcpy3DParms, .srcPtr = { POINTER(src), PITCH, PITCH, 2 },
			   .dstPtr = { POINTER(dst), PITCH, PITCH, 2 }, { width, height, depth },
			   kind_arg(cudaMemcpyDeviceToDevice)));
}

static void show_copy(const void *value)
{
	const struct cudaMemcpy3DParms *runtime = value;
	const CUDA_MEMCPY3D *driver = value;

	if (is_driver_call())
		say("%d,%s,%s,%zu,%zu,%zu", driver->srcMemoryType, name_of(driver->srcDevice),
		    name_of(driver->dstDevice), driver->WidthInBytes, driver->Height,
		    driver->Depth);
	else
		say("%d,%s,%s,%zu,%zu,%zu", runtime->kind, name_of((word)runtime->srcPtr.ptr),
		    name_of((word)runtime->dstPtr.ptr), runtime->extent.width,
		    runtime->extent.height, runtime->extent.depth);
}

#define DST device_pointer("dst", device())
#define SRC device_pointer("src", source())
#define KIND kind_arg(cudaMemcpyDeviceToDevice)
#define OFFSET ARG("offset", 8, SIZE - 4)

ENTRY("cudaGraphAddMemcpyNode", run_graph, ADD, copy_3d());
ENTRY("cuGraphAddMemcpyNode", run_graph, ADD, copy_3d(), context_arg("context"));
ENTRY("cudaGraphMemcpyNodeSetParams cuGraphMemcpyNodeSetParams", run_graph, SET(COPY), copy_3d());
ENTRY("cudaGraphExecMemcpyNodeSetParams", run_exec, UPDATE(COPY), copy_row());
ENTRY("cuGraphExecMemcpyNodeSetParams", run_exec, UPDATE(COPY), copy_row(), context_arg("context"));
ENTRY("cudaGraphMemcpyNodeGetParams cuGraphMemcpyNodeGetParams", NULL, SET(COPY),
      output("params", sizeof(CUDA_MEMCPY3D), show_copy));

/* The three calls for one way to describe a copy. */
#define COPY_NODE(form, ...)                                                           \
	ENTRY("cudaGraphAddMemcpyNode" form, run_graph, ADD, __VA_ARGS__);             \
	ENTRY("cudaGraphMemcpyNodeSetParams" form, run_graph, SET(COPY), __VA_ARGS__); \
	ENTRY("cudaGraphExecMemcpyNodeSetParams" form, run_exec, UPDATE(COPY), __VA_ARGS__)

COPY_NODE("1D", DST, SRC, size_arg(), KIND);
COPY_NODE("ToSymbol", symbol_arg(), SRC, size_arg(), OFFSET, KIND);
COPY_NODE("FromSymbol", DST, symbol_arg(), size_arg(), OFFSET, KIND);

/* Gives the executable graph of one copy, "copy_node", of that kind from pinned() to device(). */
static word captured_copy(enum cudaMemcpyKind kind, size_t rows)
{
	CUstream on = POINTER(own_stream());
	CUgraphNode made = NULL;
	CUgraph captured = NULL;

	MUST(cuStreamBeginCapture(on, CU_STREAM_CAPTURE_MODE_RELAXED));
	if (rows == 1)
		MUST(cudaMemcpyAsync(POINTER(device()), POINTER(pinned()), 8, kind, on));
	else
		MUST(cudaMemcpy2DAsync(POINTER(device()), 64, POINTER(pinned()), 64, 8, rows, kind,
				       on));
	MUST(cuStreamEndCapture(on, &captured));
	MUST(cuGraphGetNodes(captured, &made, &(size_t){ 1 }));
	named("copy_node", (word)made);
	OWN("graph", cuGraphDestroy, captured);
	return exec();
}

#define UPDATE_CAPTURED(topic, kind, rows)                                                      \
	ENTRY("cudaGraphExecMemcpyNodeSetParams1D/" topic, run_exec, captured_copy(kind, rows), \
	      node(COPY), device(), ARG("src", pinned(), source(), pageable(), managed()), 16,  \
	      kind_arg(kind))

UPDATE_CAPTURED("upload", cudaMemcpyHostToDevice, 1);
UPDATE_CAPTURED("default", cudaMemcpyDefault, 1);
UPDATE_CAPTURED("rows", cudaMemcpyHostToDevice, 2);

static word fill_params(void)
{
	return or_null("params",
		       NEW(CUDA_MEMSET_NODE_PARAMS, DST, ARG("pitch", PITCH, 0, 8, 66, 512),
			   ARG("value", 7, 0x1234), ARG("element", 4, 0, 1, 2, 3, 8),
			   ARG("width", 4, 0, 2, 8), ARG("height", 2, 0, 1, 3, 17)));
}

static word row_fill(void)
{
	CUDA_MEMSET_NODE_PARAMS row = { device(), 0, 1, 1, 16, 1 };

	MUST(cuGraphMemsetNodeSetParams(POINTER(node(FILL)), &row));
	return exec();
}

static void show_fill(const void *value)
{
	const CUDA_MEMSET_NODE_PARAMS *params = value;

	say("%s,%zu,%u,%u,%zu,%zu", name_of(params->dst), params->pitch, params->value,
	    params->elementSize, params->width, params->height);
}

ENTRY("cudaGraphAddMemsetNode", run_graph, ADD, fill_params());
ENTRY("cuGraphAddMemsetNode", run_graph, ADD, fill_params(), context_arg("context"));
ENTRY("cudaGraphMemsetNodeSetParams cuGraphMemsetNodeSetParams", run_graph, SET(FILL),
      fill_params());
ENTRY("cudaGraphExecMemsetNodeSetParams", run_exec, UPDATE(FILL), fill_params());
ENTRY("cudaGraphExecMemsetNodeSetParams/row", run_exec, row_fill(), node(FILL),
      NEW(CUDA_MEMSET_NODE_PARAMS, device(), ARG("pitch", 0, PITCH), ARG("value", 7, 0x1234),
	  ARG("element", 1, 4), ARG("width", 16, 0, 8, 1024), ARG("height", 1, 2)));
ENTRY("cuGraphExecMemsetNodeSetParams", run_exec, UPDATE(FILL), fill_params(),
      context_arg("context"));
ENTRY("cudaGraphMemsetNodeGetParams cuGraphMemsetNodeGetParams", NULL, SET(FILL),
      output("params", sizeof(CUDA_MEMSET_NODE_PARAMS), show_fill));

static word host_params(void)
{
	return or_null("params", LIST(word, host_function(), 0));
}

static void run_host_graph(void)
{
	run_graph();
	count_host_calls();
}

static void run_host_exec(void)
{
	run_exec();
	count_host_calls();
}

ENTRY("cudaGraphAddHostNode cuGraphAddHostNode", run_host_graph, ADD, host_params());
ENTRY("cudaGraphHostNodeSetParams cuGraphHostNodeSetParams", run_host_graph, SET(HOST),
      host_params());
ENTRY("cudaGraphExecHostNodeSetParams cuGraphExecHostNodeSetParams", run_host_exec, UPDATE(HOST),
      host_params());
ENTRY("cudaGraphHostNodeGetParams cuGraphHostNodeGetParams", NULL, SET(HOST), out_handle("params"));

#define EVENT_NODE(kind, type)                                                                  \
	ENTRY("cudaGraphAddEvent" kind "Node cuGraphAddEvent" kind "Node", run_graph, ADD,      \
	      or_null("event", event()));                                                       \
	ENTRY("cudaGraphEvent" kind "NodeSetEvent cuGraphEvent" kind "NodeSetEvent", run_graph, \
	      SET(type), or_null("event", event()));                                            \
	ENTRY("cudaGraphExecEvent" kind "NodeSetEvent cuGraphExecEvent" kind "NodeSetEvent",    \
	      run_exec, UPDATE(type), or_null("event", event()));                               \
	ENTRY("cudaGraphEvent" kind "NodeGetEvent cuGraphEvent" kind "NodeGetEvent", NULL,      \
	      SET(type), out_handle("event"))

EVENT_NODE("Record", RECORD);
EVENT_NODE("Wait", WAIT);

static word allocating_child(void)
{
	CUgraphNodeParams params = fixture_params(ALLOC);
	word made = small_graph(2);

	MUST(cuGraphAddNode(&(CUgraphNode){ NULL }, POINTER(made), NULL, NULL, 0, &params));
	return made;
}

ENTRY("cudaGraphAddEmptyNode cuGraphAddEmptyNode", run_graph, ADD);
ENTRY("cudaGraphAddChildGraphNode cuGraphAddChildGraphNode", run_graph, ADD,
      ARG("child", small_graph(2), NULL, graph(), allocating_child()));
ENTRY("cudaGraphExecChildGraphNodeSetParams cuGraphExecChildGraphNodeSetParams", run_exec,
      UPDATE(CHILD), ARG("child", small_graph(2), NULL, graph()));
ENTRY("cudaGraphChildGraphNodeGetGraph cuGraphChildGraphNodeGetGraph", NULL, SET(CHILD),
      out_handle("graph"));

static word alloc_params(void)
{
	word access = NEW(struct cudaMemAccessDesc, { 1, ordinal_arg("access id") },
			  range("access", 3, 0, 1));

	return or_null("params", NEW(struct cudaMemAllocNodeParams,
				     { range("allocation", 1, 0, 2), ARG("handle type", 0, 1),
				       location_arg() },
				     POINTER(or_null("descs", access)), 1, ARG("size", SIZE, 0)));
}

static void show_alloc(const void *value)
{
	const CUDA_MEM_ALLOC_NODE_PARAMS *params = value;

	say("%d,%d,%zu,%zu,%s", params->poolProps.allocType, params->poolProps.location.type,
	    params->accessDescCount, params->bytesize, name_of(params->dptr));
}

static word memory_after(CUgraphNodeType type)
{
	node(type);
	return owned("node_memory");
}

ENTRY("cudaGraphAddMemAllocNode cuGraphAddMemAllocNode", NULL, ADD, alloc_params());
ENTRY("cudaGraphMemAllocNodeGetParams cuGraphMemAllocNodeGetParams", NULL, SET(ALLOC),
      output("params", sizeof(CUDA_MEM_ALLOC_NODE_PARAMS), show_alloc));
ENTRY("cudaGraphAddMemFreeNode cuGraphAddMemFreeNode", NULL, out_handle("node"),
      or_null("graph", graph()), NEW(word, node(ALLOC)), ARG("count", 1, 0),
      ARG("pointer", memory_after(ALLOC), NULL, memory_after(ALLOC) + 16, memory_after(FREE),
	  allocation(), pooled()));
ENTRY("cudaGraphMemFreeNodeGetParams cuGraphMemFreeNodeGetParams", NULL, SET(FREE),
      out_handle("pointer"));

static word batch_params(void)
{
	word write =
		NEW(CUstreamBatchMemOpParams,
		    .writeValue = { ARG("operation", CU_STREAM_MEM_OP_WRITE_VALUE_32, 0, 5, 99),
				    DST,
				    { 9 },
				    flags("write flags", 0, 2) });

	return or_null("params", NEW(CUDA_BATCH_MEM_OP_NODE_PARAMS, POINTER(context_arg("context")),
				     ARG("operations", 1, 0), POINTER(or_null("array", write)),
				     flags("flags", 0, 1)));
}

ENTRY("cuGraphAddBatchMemOpNode", run_graph, ADD, batch_params());
ENTRY("cuGraphBatchMemOpNodeSetParams", run_graph, SET(BATCH), batch_params());
ENTRY("cuGraphExecBatchMemOpNodeSetParams", run_exec, UPDATE(BATCH), batch_params());
ENTRY("cuGraphBatchMemOpNodeGetParams", NULL, SET(BATCH), out_handle("params"));

/* For a fill, which the two APIs describe alike but for the driver API's context. */
static word any_params(void)
{
	CUgraphNodeParams params = fixture_params(FILL);

	params.memset.value = 7;
	params.memset.ctx = is_driver_call() ? POINTER(context_arg("context")) : NULL;
	params.reserved0[0] = (int)ARG("reserved0", 0, 1);
	params.reserved1[28] = (int)ARG("reserved1", 0, 1);
	params.reserved2 = (int)ARG("reserved2", 0, 1);
	params.type = ARG("type", FILL, CU_GRAPH_NODE_TYPE_EMPTY, -1, 99);
	if (params.type != FILL)
		params = (CUgraphNodeParams){ params.type };
	return or_null("params", keep(&params, sizeof(params)));
}

static word condition_params(void)
{
	CUgraphConditionalHandle handle = 0;

	MUST(cuGraphConditionalHandleCreate(&handle, POINTER(graph()), shared.context, 0, 1));
	return NEW(CUgraphNodeParams, CU_GRAPH_NODE_TYPE_CONDITIONAL,
		   .conditional = { ARG("handle", handle, 0), range("type", 0, 1, 3),
				    ARG("bodies", 1, 0, 2, 3), NULL,
				    is_driver_call() ? shared.context : NULL });
}

#define ADD_ANY \
	out_handle("node"), or_null("graph", graph()), dependencies(), 0, ARG("count", 1, 0, 2)

ENTRY("cudaGraphAddNode ~cudaGraphAddNode_v2@12 cuGraphAddNode_v2", run_graph, ADD_ANY,
      any_params());
ENTRY("cudaGraphAddNode/condition cuGraphAddNode_v2/condition", run_graph, out_handle("node"),
      graph(), 0, 0, 0, condition_params());
ENTRY("cudaGraphAddNode@12 cuGraphAddNode", run_graph, ADD, any_params());
ENTRY("cudaGraphNodeSetParams cuGraphNodeSetParams", run_graph, SET(FILL), any_params());
ENTRY("cudaGraphExecNodeSetParams cuGraphExecNodeSetParams", run_exec, UPDATE(FILL), any_params());
ENTRY("cudaGraphNodeGetType cuGraphNodeGetType", NULL,
      ARG("node", node(KERNEL), NULL, node(COPY), node(FILL), node(HOST), node(CHILD), node(WAIT),
	  node(RECORD), node(ALLOC), node(FREE), node(BATCH)),
      out_int("type"));
