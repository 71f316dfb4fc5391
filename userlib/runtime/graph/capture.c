// SPDX-License-Identifier: MIT
/* Stream capture: turns the calls on streams into the nodes of a graph. */
#include <stdlib.h>

#include "../stream/event.h"
#include "graph.h"
#include "../module/module.h"

struct capture {
	LIST_ENTRY(capture) link;
	unsigned long long id;
	struct vgpu_graph *graph;
	/* The program made the graph, and keeps it whatever happens. */
	bool borrowed;
	bool invalid;
	vgpuStreamCaptureMode mode;
	unsigned long long thread;
	/* The first is where it began. */
	struct vector streams;
};

static LIST_HEAD(, capture) captures;

vgpuError_t capture_break(struct capture *capture, vgpuError_t error, const char *why)
{
	capture->invalid = true;
	return fail(error, "%s", why);
}

static vgpuError_t check_valid(const struct capture *capture)
{
	if (!capture)
		return fail(vgpuErrorIllegalState, "the stream is not capturing");
	if (capture->invalid)
		return fail(vgpuErrorStreamCaptureInvalidated,
			    "an earlier error has invalidated the capture");
	return vgpuSuccess;
}

static vgpuError_t refuse(struct capture *capture, const char *what)
{
	capture->invalid = true;
	return fail(vgpuErrorStreamCaptureUnsupported, "%s is not allowed during a capture", what);
}

vgpuError_t capture_forbid(struct vgpu_stream *stream, const char *what)
{
	return stream->capture ? refuse(stream->capture, what) : vgpuSuccess;
}

vgpuError_t capture_forbid_sync(const struct client *client)
{
	struct vgpu_stream *stream;

	LIST_FOREACH(stream, &client->streams, link)
		if (stream->capture)
			return refuse(stream->capture, "waiting for the device");
	return vgpuSuccess;
}

vgpuError_t capture_forbid_unsafe(const char *what)
{
	struct capture *capture;

	if (self.capture_mode == vgpuStreamCaptureModeRelaxed)
		return vgpuSuccess;
	LIST_FOREACH(capture, &captures, link) {
		bool own = capture->thread == self.id;

		if (own ? capture->mode != vgpuStreamCaptureModeRelaxed :
			  capture->mode == vgpuStreamCaptureModeGlobal &&
				    self.capture_mode == vgpuStreamCaptureModeGlobal)
			return refuse(capture, what);
	}
	return vgpuSuccess;
}

static struct capture *capture_of(const struct vgpu_event *event)
{
	struct capture *capture;

	LIST_FOREACH(capture, &captures, link)
		if (capture->id == event->capture_id)
			break;
	return capture;
}

vgpuError_t capture_forbid_event(const struct vgpu_event *event)
{
	struct capture *capture = capture_of(event);

	if (capture)
		capture->invalid = true;
	if (event->capture_id)
		return fail(vgpuErrorCapturedEvent, "the event was last recorded in a capture");
	return vgpuSuccess;
}

static vgpuError_t merge(struct vector *tail, void *const *nodes, size_t count)
{
	vgpuError_t err = vector_reserve(tail, count);

	for (size_t i = 0; i < count && !err; i++)
		if (!vector_has(tail, nodes[i]))
			vector_add(tail, nodes[i]);
	return err;
}

vgpuError_t capture_add(struct vgpu_stream *stream, vgpuGraphNodeParams *params)
{
	struct vector *tail = &stream->capture_tail;
	struct vgpu_graph_node *node = NULL;
	vgpuError_t err = vgpuSuccess;

	/* First, as another thread may end the capture while this sleeps. */
	if (params->type == vgpuGraphNodeTypeKernel)
		err = launch_check(&params->kernel);
	if (check_valid(stream->capture))
		return last_error();
	if (!err && !vector_reserve(tail, 1))
		node = graph_add(stream->capture->graph, (vgpuGraphNode_t *)tail->items,
				 tail->count, params);
	if (!node) {
		stream->capture->invalid = true;
		return last_error();
	}
	tail->count = 0;
	return vector_add(tail, node);
}

vgpuError_t capture_record(struct vgpu_stream *stream, struct vgpu_event *event)
{
	vgpuError_t err = check_valid(stream->capture);

	if (err)
		return err;
	event->capture_id = stream->capture->id;
	event->capture_tail.count = 0;
	return merge(&event->capture_tail, stream->capture_tail.items, stream->capture_tail.count);
}

static vgpuError_t join(struct capture *capture, struct vgpu_stream *stream)
{
	vgpuError_t err = vector_add(&capture->streams, stream);

	if (!err)
		stream->capture = capture;
	return err;
}

vgpuError_t capture_follow(struct vgpu_stream *stream, struct vgpu_event *event)
{
	struct capture *capture = capture_of(event);

	if (!event->capture_id && !event->point.stream)
		return check_valid(stream->capture);
	if (!capture && stream->capture)
		return capture_break(
			stream->capture, vgpuErrorStreamCaptureIsolation,
			"a stream that captures cannot wait for work outside its capture");
	if (!capture)
		return capture_forbid_event(event);
	if (stream->capture && stream->capture != capture) {
		capture->invalid = true;
		return capture_break(stream->capture, vgpuErrorStreamCaptureMerge,
				     "the stream and the event are in different captures");
	}
	if (stream == stream->client->legacy)
		return capture_break(capture, vgpuErrorStreamCaptureImplicit,
				     "the legacy stream cannot join a capture");
	if (check_valid(capture) || (!stream->capture && join(capture, stream)))
		return last_error();
	return merge(&stream->capture_tail, event->capture_tail.items, event->capture_tail.count);
}

static void leave(struct vgpu_stream *stream)
{
	vector_remove(&stream->capture->streams, stream);
	vector_free(&stream->capture_tail);
	stream->capture = NULL;
}

/* Gives up the capture's reference to its graph. */
static void finish(struct capture *capture)
{
	while (capture->streams.count)
		leave(capture->streams.items[capture->streams.count - 1]);
	vector_free(&capture->streams);
	if (!capture->borrowed && capture->invalid)
		graph_put(capture->graph);
	graph_put(capture->graph);
	LIST_REMOVE(capture, link);
	free(capture);
}

void capture_abandon(struct vgpu_stream *stream)
{
	struct capture *capture = stream->capture;

	if (capture && capture->streams.items[0] != stream) {
		leave(stream);
	} else if (capture) {
		capture->invalid = true;
		finish(capture);
	}
}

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
	capture = zalloc(sizeof(*capture));
	if (!capture)
		return last_error();

	capture->id = runtime_new_id();
	capture->mode = mode;
	capture->thread = thread_id();
	capture->borrowed = graph != NULL;
	capture->graph = graph ? graph : graph_create();
	if (capture->graph)
		capture->graph->refs++;
	LIST_INSERT_HEAD(&captures, capture, link);
	if (capture->graph && !join(capture, stream) &&
	    !merge(&stream->capture_tail, (void *const *)dependencies, count))
		return vgpuSuccess;
	capture->invalid = true;
	finish(capture);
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
	return graph_check_nodes(graph, (vgpuGraphNode_t *)stream->capture_tail.items,
				 stream->capture_tail.count);
}

/* Marks the nodes that a stream's next one would come after. */
static vgpuError_t mark_ancestors(const struct vgpu_graph *graph, const struct vgpu_stream *stream)
{
	const struct vector *next = &stream->capture_tail;
	struct vector found = {};

	if (check_tail(graph, stream) || vector_reserve(&found, graph->nodes.count))
		return last_error();
	for (size_t i = 0; i < graph->nodes.count; i++)
		((struct vgpu_graph_node *)graph->nodes.items[i])->mark = false;
	for (size_t done = 0;; done++) {
		for (size_t i = 0; i < next->count; i++) {
			struct vgpu_graph_node *node = next->items[i];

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
	if (mark_ancestors(capture->graph, capture->streams.items[0]))
		return last_error();
	for (size_t i = 1; i < capture->streams.count; i++) {
		const struct vgpu_stream *stream = capture->streams.items[i];

		if (check_tail(capture->graph, stream))
			return last_error();
		for (size_t j = 0; j < stream->capture_tail.count; j++)
			if (!((struct vgpu_graph_node *)stream->capture_tail.items[j])->mark)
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
		return stream ? check_valid(capture) : last_error();
	if (!graph && !capture->borrowed)
		return fail_null("graph");
	if (capture->streams.items[0] != stream)
		return capture_break(capture, vgpuErrorStreamCaptureUnmatched,
				     "the capture began in another stream");
	if (capture->mode != vgpuStreamCaptureModeRelaxed && capture->thread != self.id)
		return capture_break(capture, vgpuErrorStreamCaptureWrongThread,
				     "another thread began the capture");
	err = check_valid(capture) ?: check_joined(capture);
	capture->invalid = err != vgpuSuccess;
	if (graph && !err)
		*graph = capture->graph;
	finish(capture);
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
		*dependencies = (vgpuGraphNode_t *)stream->capture_tail.items;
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
	struct vector tail = {};

	if (!stream || check_valid(stream->capture) ||
	    graph_check_nodes(stream->capture->graph, dependencies, count))
		return last_error();
	if (flags > vgpuStreamSetCaptureDependencies)
		return fail_flags(flags);
	/* Into a new list, since the caller's may be the stream's own. */
	if ((!flags && merge(&tail, stream->capture_tail.items, stream->capture_tail.count)) ||
	    merge(&tail, (void *const *)dependencies, count)) {
		vector_free(&tail);
		return last_error();
	}
	vector_free(&stream->capture_tail);
	stream->capture_tail = tail;
	return vgpuSuccess;
}
