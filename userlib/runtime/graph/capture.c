// SPDX-License-Identifier: MIT
/* Stream capture: turns the calls on streams into the nodes of a graph. */
#include "../module/module.h"
#include "../stream/capture.h"
#include "graph.h"

static vgpuError_t add_node(struct vgpu_stream *stream, vgpuGraphNodeParams *params)
{
	struct set *tail = &stream->capture_tail;
	struct vgpu_graph_node *node = NULL;
	vgpuError_t err = vgpuSuccess;

	/* First, as another thread may end the capture while this sleeps. */
	if (params->type == vgpuGraphNodeTypeKernel)
		err = launch_check(&params->kernel);
	if (capture_check(stream->capture))
		return last_error();
	if (!err)
		node = graph_add(stream->capture->graph, (vgpuGraphNode_t *)set_items(tail),
				 tail->count, params);
	if (node)
		set_free(tail);
	if (!node || set_add(tail, node)) {
		/* As on a GPU, a bad launch spoils the capture, and other bad arguments do not. */
		if (params->type == vgpuGraphNodeTypeKernel ||
		    last_error() != vgpuErrorInvalidValue)
			stream->capture->invalid = true;
		return last_error();
	}
	node->priority = stream->priority;
	return params->type == vgpuGraphNodeTypeKernel ? node_set_hints(node, &stream->hints) :
							 vgpuSuccess;
}

/* Nobody will get an invalid graph that the capture made, so its owner's reference goes too. */
static void release_graph(struct capture *capture)
{
	if (!capture->borrowed && capture->invalid)
		graph_put(capture->graph);
	graph_put(capture->graph);
}

static const struct capture_ops graph_capture_ops = {
	.add = add_node,
	.release = release_graph,
};

static vgpuError_t check_mode(vgpuStreamCaptureMode mode)
{
	if ((unsigned int)mode > vgpuStreamCaptureModeRelaxed)
		return fail(vgpuErrorInvalidValue, "there is no capture mode %d", mode);
	return vgpuSuccess;
}

/* Makes a graph if there is none. */
static vgpuError_t begin(vgpuStream_t handle, struct vgpu_graph *graph,
			 const vgpuGraphNode_t *dependencies, size_t count,
			 vgpuStreamCaptureMode mode)
{
	struct vgpu_stream *stream = stream_lookup(handle);
	struct capture *capture;

	if (!stream || check_mode(mode))
		return last_error();
	if (stream == stream->client->legacy)
		return fail(vgpuErrorStreamCaptureUnsupported, "the legacy stream cannot capture");
	if (stream->capture)
		return fail(vgpuErrorIllegalState, "the stream is already capturing");
	capture = capture_create(&graph_capture_ops, mode);
	if (!capture)
		return last_error();

	capture->borrowed = graph != NULL;
	capture->graph = graph ? graph : graph_create();
	if (capture->graph)
		capture->graph->refs++;
	if (capture->graph && !capture_join(capture, stream) &&
	    !capture_merge_tail(&stream->capture_tail, (void *const *)dependencies, count))
		return vgpuSuccess;
	capture->invalid = true;
	capture_finish(capture);
	return last_error();
}

vgpuError_t vgpuStreamBeginCapture(vgpuStream_t stream, vgpuStreamCaptureMode mode)
{
	API_CALL;

	return begin(stream, NULL, NULL, 0, mode);
}

vgpuError_t vgpuStreamBeginCaptureToGraph(vgpuStream_t stream, vgpuGraph_t graph,
					  const vgpuGraphNode_t *dependencies, size_t count,
					  vgpuStreamCaptureMode mode)
{
	API_CALL;

	if (handle_check(graph, HANDLE_GRAPH) || graph_check_nodes(graph, dependencies, count))
		return last_error();
	return begin(stream, graph, dependencies, count, mode);
}

static vgpuError_t check_tail(const struct vgpu_graph *graph, const struct vgpu_stream *stream)
{
	return graph_check_nodes(graph, (vgpuGraphNode_t *)set_items(&stream->capture_tail),
				 stream->capture_tail.count);
}

/* Marks the nodes that a stream's next one would come after. */
static vgpuError_t mark_ancestors(const struct vgpu_graph *graph, const struct vgpu_stream *stream)
{
	const struct set *next = &stream->capture_tail;
	struct vector found = {};

	if (check_tail(graph, stream) || vector_reserve(&found, graph->nodes.count))
		return last_error();
	for (size_t i = 0; i < graph->nodes.count; i++)
		((struct vgpu_graph_node *)set_at(&graph->nodes, i))->mark = false;
	for (size_t done = 0;; done++) {
		for (size_t i = 0; i < next->count; i++) {
			struct vgpu_graph_node *node = set_at(next, i);

			if (!node->mark)
				vector_add(&found, node);
			node->mark = true;
		}
		if (done == found.count)
			break;
		next = &((struct vgpu_graph_node *)found.items[done])->dependencies;
	}
	vector_free(&found);
	return vgpuSuccess;
}

static vgpuError_t check_joined(const struct capture *capture)
{
	if (mark_ancestors(capture->graph, capture->origin))
		return last_error();
	for (size_t i = 1; i < capture->streams.count; i++) {
		const struct vgpu_stream *stream = set_at(&capture->streams, i);

		if (check_tail(capture->graph, stream))
			return last_error();
		for (size_t j = 0; j < stream->capture_tail.count; j++)
			if (!((struct vgpu_graph_node *)set_at(&stream->capture_tail, j))->mark)
				return fail(
					vgpuErrorStreamCaptureUnjoined,
					"a stream that joined has work that was not waited for");
	}
	return vgpuSuccess;
}

vgpuError_t vgpuStreamEndCapture(vgpuStream_t handle, vgpuGraph_t *graph)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);
	struct capture *capture = stream ? stream->capture : NULL;
	vgpuError_t err;

	if (graph)
		*graph = NULL;
	if (!capture)
		return stream ? capture_check(capture) : last_error();
	if (!graph && !capture->borrowed)
		return fail_null("graph");
	if (capture->origin != stream)
		return capture_break(capture, vgpuErrorStreamCaptureUnmatched,
				     "the capture began in another stream");
	if (capture->mode != vgpuStreamCaptureModeRelaxed && capture->thread != self.id)
		err = fail(vgpuErrorStreamCaptureWrongThread, "another thread began the capture");
	else
		err = capture_check(capture) ?: check_joined(capture);
	capture->invalid = err != vgpuSuccess;
	if (graph && !err)
		*graph = capture->graph;
	capture_finish(capture);
	return err;
}

vgpuError_t vgpuThreadExchangeStreamCaptureMode(vgpuStreamCaptureMode *mode)
{
	vgpuStreamCaptureMode old = self.capture_mode;

	if (!mode)
		return fail_null("mode");
	if (check_mode(*mode))
		return last_error();
	self.capture_mode = *mode;
	*mode = old;
	return vgpuSuccess;
}

vgpuError_t vgpuStreamGetCaptureInfo(vgpuStream_t handle, vgpuStreamCaptureStatus *status,
				     unsigned long long *id, vgpuGraph_t *graph,
				     const vgpuGraphNode_t **dependencies, size_t *count)
{
	API_CALL;
	const struct vgpu_stream *stream = stream_lookup(handle);
	const struct capture *capture = stream ? stream->capture : NULL;

	if (!stream)
		return last_error();
	if (!status)
		return fail_null("status");
	*status = vgpuStreamCaptureStatusNone;
	if (capture)
		*status = capture->invalid ? vgpuStreamCaptureStatusInvalidated :
					     vgpuStreamCaptureStatusActive;
	if (id)
		*id = capture ? capture->id : 0;
	if (graph)
		*graph = capture ? capture->graph : NULL;
	if (dependencies)
		*dependencies = (vgpuGraphNode_t *)set_items(&stream->capture_tail);
	if (count)
		*count = stream->capture_tail.count;
	return vgpuSuccess;
}

vgpuError_t vgpuStreamUpdateCaptureDependencies(vgpuStream_t handle,
						const vgpuGraphNode_t *dependencies, size_t count,
						unsigned int flags)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);
	struct set tail = {};

	if (!stream || capture_check(stream->capture) ||
	    graph_check_nodes(stream->capture->graph, dependencies, count))
		return last_error();
	if (flags > vgpuStreamSetCaptureDependencies)
		return fail_flags(flags);
	/* Into a new list, since the caller's may be the stream's own. */
	if ((!flags && capture_merge_tail(&tail, set_items(&stream->capture_tail),
					  stream->capture_tail.count)) ||
	    capture_merge_tail(&tail, (void *const *)dependencies, count)) {
		set_free(&tail);
		return last_error();
	}
	set_free(&stream->capture_tail);
	stream->capture_tail = tail;
	return vgpuSuccess;
}
