// SPDX-License-Identifier: MIT
/* Which streams and events are in a capture, and what a program may not do during one. */
#include <stdlib.h>

#include "capture.h"
#include "event.h"

static LIST_HEAD(, capture) captures;

struct capture *capture_create(const struct capture_ops *ops, vgpuStreamCaptureMode mode)
{
	struct capture *capture = zalloc(sizeof(*capture));

	if (!capture)
		return NULL;
	capture->ops = ops;
	capture->id = runtime_new_id();
	capture->mode = mode;
	capture->thread = thread_id();
	LIST_INSERT_HEAD(&captures, capture, link);
	return capture;
}

vgpuError_t capture_break(struct capture *capture, vgpuError_t error, const char *why)
{
	capture->invalid = true;
	return fail(error, "%s", why);
}

vgpuError_t capture_check(const struct capture *capture)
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

/* Whether it has a stream of @client without any of @flags. */
static bool has_stream(const struct capture *capture, const struct client *client,
		       unsigned int flags)
{
	for (size_t i = 0; i < capture->streams.count; i++) {
		const struct vgpu_stream *stream = set_at(&capture->streams, i);

		if (stream->client == client && !(stream->flags & flags))
			return true;
	}
	return false;
}

vgpuError_t capture_forbid_sync(const struct client *client)
{
	vgpuError_t err = vgpuSuccess;
	struct capture *capture;

	LIST_FOREACH(capture, &captures, link)
		if (has_stream(capture, client, 0))
			err = refuse(capture, "waiting for the device");
	return err;
}

vgpuError_t capture_check_legacy(const struct client *client)
{
	const struct capture *capture;

	LIST_FOREACH(capture, &captures, link)
		if (has_stream(capture, client, vgpuStreamNonBlocking))
			return fail(vgpuErrorStreamCaptureImplicit,
				    "the legacy stream would wait for one that captures");
	return vgpuSuccess;
}

vgpuError_t capture_forbid_legacy(const struct client *client)
{
	vgpuError_t err = capture_check_legacy(client);
	struct capture *capture;

	LIST_FOREACH(capture, &captures, link)
		capture->invalid |= has_stream(capture, client, vgpuStreamNonBlocking);
	return err;
}

static bool forbids_this_thread(const struct capture *capture)
{
	if (capture->mode == vgpuStreamCaptureModeRelaxed ||
	    self.capture_mode == vgpuStreamCaptureModeRelaxed)
		return false;
	return capture->thread == self.id || (capture->mode == vgpuStreamCaptureModeGlobal &&
					      self.capture_mode == vgpuStreamCaptureModeGlobal);
}

vgpuError_t capture_forbid_unsafe(const char *what)
{
	vgpuError_t err = vgpuSuccess;
	struct capture *capture;

	LIST_FOREACH(capture, &captures, link)
		if (forbids_this_thread(capture))
			err = refuse(capture, what);
	return err;
}

static struct capture *capture_of(const struct vgpu_event *event)
{
	struct capture *capture;

	LIST_FOREACH(capture, &captures, link)
		if (capture->id == event->capture_id)
			break;
	return capture;
}

vgpuError_t capture_check_event(const struct vgpu_event *event)
{
	if (!event->capture_id)
		return vgpuSuccess;
	if (capture_of(event))
		return fail(vgpuErrorCapturedEvent, "the event was last recorded in a capture");
	return fail(vgpuErrorInvalidValue,
		    "the event was last recorded in a capture that has ended");
}

vgpuError_t capture_forbid_event(const struct vgpu_event *event)
{
	struct capture *capture = capture_of(event);

	if (capture)
		capture->invalid = true;
	return capture_check_event(event);
}

vgpuError_t capture_merge_tail(struct set *tail, void *const *nodes, size_t count)
{
	vgpuError_t err = vgpuSuccess;

	for (size_t i = 0; i < count && !err; i++)
		err = set_add(tail, nodes[i]);
	return err;
}

vgpuError_t capture_add(struct vgpu_stream *stream, vgpuGraphNodeParams *params)
{
	return stream->capture->ops->add(stream, params);
}

vgpuError_t capture_record(struct vgpu_stream *stream, struct vgpu_event *event)
{
	vgpuError_t err = capture_check(stream->capture);

	if (err)
		return err;
	event->capture_id = stream->capture->id;
	set_free(&event->capture_tail);
	return capture_merge_tail(&event->capture_tail, set_items(&stream->capture_tail),
				  stream->capture_tail.count);
}

vgpuError_t capture_join(struct capture *capture, struct vgpu_stream *stream)
{
	vgpuError_t err = set_add(&capture->streams, stream);

	if (err)
		return err;
	stream->capture = capture;
	capture->origin = capture->origin ?: stream;
	return vgpuSuccess;
}

vgpuError_t capture_follow(struct vgpu_stream *stream, struct vgpu_event *event)
{
	struct capture *capture = capture_of(event);

	if (stream->capture && capture_check(stream->capture))
		return last_error();
	if (!event->capture_id && !event->point.stream)
		return vgpuSuccess;
	if (!capture) {
		if (stream->capture)
			stream->capture->invalid = true;
		return capture_check_event(event) ?:
						    fail(vgpuErrorStreamCaptureIsolation,
							 "a stream that captures cannot wait for work outside its capture");
	}
	if (stream->capture && stream->capture != capture) {
		capture->invalid = true;
		return capture_break(stream->capture, vgpuErrorStreamCaptureMerge,
				     "the stream and the event are in different captures");
	}
	if (stream == stream->client->legacy)
		return capture_break(capture, vgpuErrorStreamCaptureImplicit,
				     "the legacy stream cannot join a capture");
	if (capture_check(capture) || (!stream->capture && capture_join(capture, stream)))
		return last_error();
	return capture_merge_tail(&stream->capture_tail, set_items(&event->capture_tail),
				  event->capture_tail.count);
}

static void leave(struct vgpu_stream *stream)
{
	set_remove(&stream->capture->streams, stream);
	set_free(&stream->capture_tail);
	stream->capture = NULL;
}

void capture_finish(struct capture *capture)
{
	while (capture->streams.count)
		leave(set_at(&capture->streams, capture->streams.count - 1));
	set_free(&capture->streams);
	capture->ops->release(capture);
	LIST_REMOVE(capture, link);
	free(capture);
}

void capture_abandon(struct vgpu_stream *stream)
{
	struct capture *capture = stream->capture;

	if (capture && capture->origin != stream) {
		leave(stream);
	} else if (capture) {
		capture->invalid = true;
		capture_finish(capture);
	}
}
