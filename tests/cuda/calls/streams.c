// SPDX-License-Identifier: MIT
/* Capture and copies between peers, through the driver API. */
#include "calls.h"

static void capture_info(void)
{
	typedef CUresult first_t(CUstream, CUstreamCaptureStatus *, cuuint64_t *);
	typedef CUresult second_t(CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *,
				  const CUgraphNode **, size_t *);
	first_t *first = form("cuStreamGetCaptureInfo", 10010);
	second_t *second = form("cuStreamGetCaptureInfo", 11030);
	CUgraphNode fill = add_fill(graph, NULL, 1);
	const CUgraphEdgeData *edges;
	CUstreamCaptureStatus status;
	const CUgraphNode *tail;
	cuuint64_t id[3];
	CUgraph target;
	size_t count;

	SHOW(form("cuStreamGetCaptureInfo", 12030) == cuStreamGetCaptureInfo);
	SHOW(first(stream, &status, NULL));
	SHOW(status);
	SHOW(cuStreamBeginCaptureToGraph(stream, NULL, NULL, NULL, 0, 0));
	SHOW(cuStreamBeginCaptureToGraph(stream, graph, &fill, NULL, 1, 0));
	SHOW(first(stream, &status, &id[0]));
	SHOW(status);
	SHOW(second(stream, &status, &id[1], &target, &tail, &count));
	SHOW(target == graph && count == 1 && tail[0] == fill);
	MUST(cuMemsetD32Async(data, 2, 1, stream));
	SHOW(cuStreamGetCaptureInfo(stream, &status, &id[2], &target, &tail, &edges, &count));
	SHOW(target == graph && count == 1 && tail[0] != fill);
	SHOW(edges && !edges[0].type);
	SHOW(id[0] == id[1] && id[1] == id[2]);
	SHOW(first(stream, NULL, NULL));
	SHOW(second(stream, NULL, NULL, NULL, NULL, NULL));
	SHOW(cuStreamGetCaptureInfo(stream, NULL, NULL, NULL, NULL, NULL, NULL));
	SHOW(cuStreamGetCaptureInfo(stream, &status, NULL, NULL, NULL, &edges, &count));
	MUST(cuStreamEndCapture(stream, &target));
	SHOW(run_graph(graph));
}

static void capture_info_in_the_runtime(void)
{
	CUgraphNode nodes[] = { add_empty(graph), add_empty(graph), add_empty(graph) };
	enum cudaStreamCaptureStatus status;
	const cudaGraphEdgeData *edges;
	const cudaGraphNode_t *tail;
	size_t count;

	MUST(cudaStreamBeginCaptureToGraph(stream, graph, nodes, NULL, 3, 0));
	SHOW(cudaStreamGetCaptureInfo(stream, &status, NULL, NULL, &tail, &edges, &count));
	SHOW(count == 3 && edges && !edges[2].type);
}

static size_t tail_length(CUstream of)
{
	CUstreamCaptureStatus status;
	const CUgraphNode *tail;
	size_t count;

	MUST(cuStreamGetCaptureInfo(of, &status, NULL, NULL, &tail, NULL, &count));
	return count;
}

static void capture_dependencies(void)
{
	typedef CUresult update_t(CUstream, CUgraphNode *, size_t, unsigned int);
	update_t *old_update = form("cuStreamUpdateCaptureDependencies", 11030);
	CUgraphNode a = add_empty(graph), b = add_empty(graph);

	SHOW(cuStreamUpdateCaptureDependencies(stream, &a, NULL, 1, 0));
	MUST(cuStreamBeginCaptureToGraph(stream, graph, &a, NULL, 1, 0));
	SHOW(cuStreamUpdateCaptureDependencies(stream, &b, NULL, 1,
					       CU_STREAM_ADD_CAPTURE_DEPENDENCIES));
	SHOW(tail_length(stream));
	SHOW(old_update(stream, &b, 1, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
	SHOW(tail_length(stream));
	SHOW(old_update(stream, &b, 1, 2));
}

/* The NULL stream of each of these is the thread's, which can capture as the legacy one cannot. */
static void per_thread_capture(void)
{
	typedef CUresult begin_t(CUstream);
	typedef CUresult first_t(CUstream, CUstreamCaptureStatus *, cuuint64_t *);
	typedef CUresult second_t(CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *,
				  const CUgraphNode **, size_t *);
	typedef CUresult update_t(CUstream, CUgraphNode *, size_t, unsigned int);
	begin_t *legacy_begin = form("cuStreamBeginCapture", 10000);
	begin_t *begin = per_thread_form("cuStreamBeginCapture", 10000);
	first_t *first = per_thread_form("cuStreamGetCaptureInfo", 10010);
	second_t *second = per_thread_form("cuStreamGetCaptureInfo", 11030);
	update_t *old_update = per_thread_form("cuStreamUpdateCaptureDependencies", 11030);
	typeof(cuStreamGetCaptureInfo) *third = per_thread_form("cuStreamGetCaptureInfo", 12030);
	typeof(cuStreamUpdateCaptureDependencies) *update =
		per_thread_form("cuStreamUpdateCaptureDependencies", 12030);
	typeof(cuStreamBeginCaptureToGraph) *begin_in =
		per_thread_form("cuStreamBeginCaptureToGraph", 12030);
	CUgraphNode a = add_empty(graph), b = add_empty(graph);
	CUstreamCaptureStatus status[3];
	CUgraph captured;

	SHOW(legacy_begin(NULL));
	SHOW(legacy_begin(stream));
	SHOW(cuStreamEndCapture(stream, &captured));
	SHOW(begin(NULL));
	SHOW(begin(NULL));
	SHOW(cuStreamEndCapture(CU_STREAM_PER_THREAD, &captured));
	SHOW(begin_in(NULL, graph, NULL, NULL, 0, 0));
	SHOW(first(NULL, &status[0], NULL));
	SHOW(second(NULL, &status[1], NULL, NULL, NULL, NULL));
	SHOW(third(NULL, &status[2], NULL, NULL, NULL, NULL, NULL));
	SHOW(status[0] == 1 && status[1] == 1 && status[2] == 1);
	SHOW(old_update(NULL, &a, 1, 0));
	SHOW(update(NULL, &b, NULL, 1, 0));
	SHOW(tail_length(CU_STREAM_PER_THREAD));
}

static void peer_copies(void)
{
	static const int values[] = { 1, 2, 3, 4 };
	typeof(cuMemcpy3DPeer) *copy = per_thread_form("cuMemcpy3DPeer", 12000);
	typeof(cuMemcpy3DPeerAsync) *copy_async = per_thread_form("cuMemcpy3DPeerAsync", 12000);
	CUDA_MEMCPY3D_PEER params = {
		.srcMemoryType = CU_MEMORYTYPE_DEVICE,
		.srcContext = context,
		.srcPitch = 4,
		.srcHeight = 2,
		.dstMemoryType = CU_MEMORYTYPE_DEVICE,
		.dstDevice = data,
		.dstContext = context,
		.dstPitch = 4,
		.dstHeight = 1,
		.WidthInBytes = 4,
		.Height = 1,
		.Depth = 2,
	};

	MUST(cuMemAlloc(&params.srcDevice, sizeof(values)));
	MUST(cuMemcpyHtoD(params.srcDevice, values, sizeof(values)));
	SHOW(cuMemcpy3DPeer(&params));
	SHOW(value_at(data + 4));
	params.srcY = 1;
	SHOW(cuMemcpy3DPeerAsync(&params, stream));
	SHOW(value_at(data + 4));
	params.Depth = params.srcZ = 1;
	SHOW(copy(&params));
	SHOW(value_at(data));
	params.srcY = 0;
	SHOW(copy_async(&params, NULL));
	SHOW(value_at(data));
	params.srcMemoryType = 99;
	SHOW(cuMemcpy3DPeer(&params));
	SHOW(cuMemcpy3DPeerAsync(&params, stream));
}

const struct scene scenes[] = {
	SCENE(capture_info),	     SCENE(capture_info_in_the_runtime),
	SCENE(capture_dependencies), SCENE(per_thread_capture),
	SCENE(peer_copies),	     {},
};
