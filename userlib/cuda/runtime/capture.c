// SPDX-License-Identifier: MIT
/* Stream capture. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

VCU_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: vgpuStreamBeginCapture(stream, mode));
}

VCU_API cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t stream,
						enum cudaStreamCaptureMode mode)
{
	return cudaStreamBeginCapture(vcu_per_thread(stream), mode);
}

VCU_API cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
						  const cudaGraphNode_t *dependencies,
						  const cudaGraphEdgeData *edges, size_t count,
						  enum cudaStreamCaptureMode mode)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_capture_to_graph(stream, graph, dependencies, edges, count, mode);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaStreamBeginCaptureToGraph_ptsz(cudaStream_t stream, cudaGraph_t graph,
						       const cudaGraphNode_t *dependencies,
						       const cudaGraphEdgeData *edges, size_t count,
						       enum cudaStreamCaptureMode mode)
{
	return cudaStreamBeginCaptureToGraph(vcu_per_thread(stream), graph, dependencies, edges,
					     count, mode);
}

VCU_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: vgpuStreamEndCapture(stream, graph));
}

VCU_API cudaError_t cudaStreamEndCapture_ptsz(cudaStream_t stream, cudaGraph_t *graph)
{
	return cudaStreamEndCapture(vcu_per_thread(stream), graph);
}

VCU_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_ASKS);

	if (!error)
		error = vcu_capture_info(stream, status, NULL, NULL, NULL, NULL, NULL);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaStreamIsCapturing_ptsz(cudaStream_t stream,
					       enum cudaStreamCaptureStatus *status)
{
	return cudaStreamIsCapturing(vcu_per_thread(stream), status);
}

VCU_API cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT);

	if (!error)
		error = vgpuThreadExchangeStreamCaptureMode((vgpuStreamCaptureMode *)mode);
	return finish_call(__func__, error);
}
