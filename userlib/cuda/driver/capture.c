// SPDX-License-Identifier: MIT
/* Stream capture. */
#include "api.h"
#include "cuda/cuda.h"

VCU_API CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuStreamBeginCapture(stream, mode));
}

VCU_API CUresult cuStreamBeginCapture_v2_ptsz(CUstream stream, CUstreamCaptureMode mode)
{
	return cuStreamBeginCapture_v2(vcu_per_thread(stream), mode);
}

#undef cuStreamBeginCapture
VCU_API CUresult cuStreamBeginCapture(CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = vgpuStreamBeginCapture(stream, vgpuStreamCaptureModeGlobal);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamBeginCapture_ptsz(CUstream stream)
{
	return cuStreamBeginCapture(vcu_per_thread(stream));
}

VCU_API CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
					     const CUgraphNode *dependencies,
					     const CUgraphEdgeData *edges, size_t count,
					     CUstreamCaptureMode mode)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_BY_HANDLE);

	if (!error)
		error = vcu_capture_to_graph(stream, graph, dependencies, edges, count, mode);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamBeginCaptureToGraph_ptsz(CUstream stream, CUgraph graph,
						  const CUgraphNode *dependencies,
						  const CUgraphEdgeData *edges, size_t count,
						  CUstreamCaptureMode mode)
{
	return cuStreamBeginCaptureToGraph(vcu_per_thread(stream), graph, dependencies, edges,
					   count, mode);
}

VCU_API CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuStreamEndCapture(stream, graph));
}

VCU_API CUresult cuStreamEndCapture_ptsz(CUstream stream, CUgraph *graph)
{
	return cuStreamEndCapture(vcu_per_thread(stream), graph);
}

VCU_API CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_ASKS);

	if (!error)
		error = vcu_capture_info(stream, status, NULL, NULL, NULL, NULL, NULL);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamIsCapturing_ptsz(CUstream stream, CUstreamCaptureStatus *status)
{
	return cuStreamIsCapturing(vcu_per_thread(stream), status);
}

VCU_API CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_IN_CALLBACK);

	if (!error)
		error = vgpuThreadExchangeStreamCaptureMode((vgpuStreamCaptureMode *)mode);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode *dependencies,
						      const CUgraphEdgeData *edges, size_t count,
						      unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = vcu_capture_after(stream, dependencies, edges, count, flags);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamUpdateCaptureDependencies_v2_ptsz(CUstream stream,
							   CUgraphNode *dependencies,
							   const CUgraphEdgeData *edges,
							   size_t count, unsigned int flags)
{
	return cuStreamUpdateCaptureDependencies_v2(vcu_per_thread(stream), dependencies, edges,
						    count, flags);
}

#undef cuStreamUpdateCaptureDependencies
VCU_API CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies,
						   size_t count, unsigned int flags)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = vcu_capture_after(stream, dependencies, NULL, count, flags);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamUpdateCaptureDependencies_ptsz(CUstream stream, CUgraphNode *dependencies,
							size_t count, unsigned int flags)
{
	return cuStreamUpdateCaptureDependencies(vcu_per_thread(stream), dependencies, count,
						 flags);
}

VCU_API CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status,
					   cuuint64_t *id, CUgraph *graph,
					   const CUgraphNode **dependencies,
					   const CUgraphEdgeData **edges, size_t *count)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_ASKS);

	if (!error)
		error = vcu_capture_info(stream, status, id, graph, dependencies, edges, count);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamGetCaptureInfo_v3_ptsz(CUstream stream, CUstreamCaptureStatus *status,
						cuuint64_t *id, CUgraph *graph,
						const CUgraphNode **dependencies,
						const CUgraphEdgeData **edges, size_t *count)
{
	return cuStreamGetCaptureInfo_v3(vcu_per_thread(stream), status, id, graph, dependencies,
					 edges, count);
}

VCU_API CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status,
					   cuuint64_t *id, CUgraph *graph,
					   const CUgraphNode **dependencies, size_t *count)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_ASKS);

	if (!error)
		error = vcu_capture_info(stream, status, id, graph, dependencies, NULL, count);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamGetCaptureInfo_v2_ptsz(CUstream stream, CUstreamCaptureStatus *status,
						cuuint64_t *id, CUgraph *graph,
						const CUgraphNode **dependencies, size_t *count)
{
	return cuStreamGetCaptureInfo_v2(vcu_per_thread(stream), status, id, graph, dependencies,
					 count);
}

#undef cuStreamGetCaptureInfo
VCU_API CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status,
					cuuint64_t *id)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK | VCU_ASKS);

	if (!error)
		error = vcu_capture_info(stream, status, id, NULL, NULL, NULL, NULL);
	return finish_call(__func__, error);
}

VCU_API CUresult cuStreamGetCaptureInfo_ptsz(CUstream stream, CUstreamCaptureStatus *status,
					     cuuint64_t *id)
{
	return cuStreamGetCaptureInfo(vcu_per_thread(stream), status, id);
}
