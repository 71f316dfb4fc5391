// SPDX-License-Identifier: MIT
/* The life of streams, the rules of the default ones, and waiting for them. */
#include <stdlib.h>

#include "../context/context.h"
#include "../memory/memory.h"
#include "capture.h"
#include "tool.h"

struct vgpu_stream *stream_get(struct vgpu_stream *stream)
{
	stream->refs++;
	return stream;
}

void stream_put(struct vgpu_stream *stream)
{
	if (!stream || --stream->refs)
		return;
	pthread_cond_destroy(&stream->wake);
	client_put(stream->client);
	free(stream);
}

/* The stream is destroyed and idle. Only points refer to it from here on. */
static void dismantle(struct vgpu_stream *stream)
{
	if (stream->queue)
		vgpu_be_queue_destroy(stream->queue);
	stream->queue = NULL;
	allocation_release(stream->grid_workspace);
	stream->grid_workspace = NULL;
	LIST_REMOVE(stream, link);
	stream_put(stream);
}

static void reap(struct client *client)
{
	struct vgpu_stream *stream, *next;

	for (stream = LIST_FIRST(&client->streams); stream; stream = next) {
		next = LIST_NEXT(stream, link);
		if (stream->destroyed && point_reached(stream_tail(stream))) {
			tool_host_wait(stream_tail(stream));
			dismantle(stream);
		}
	}
}

static struct vgpu_stream *stream_new(struct client *client, unsigned long long id,
				      unsigned int flags, int priority)
{
	struct vgpu_stream *stream = handle_new(HANDLE_STREAM, sizeof(*stream));

	if (!stream)
		return NULL;
	if (!TOOL_HAS(host_wait))
		reap(client);
	stream->refs = 1;
	stream->id = id;
	stream->client = client_get(client);
	stream->flags = flags;
	stream->priority = priority;
	STAILQ_INIT(&stream->held);
	TAILQ_INIT(&stream->retiring);
	pthread_cond_init(&stream->wake, NULL);
	LIST_INSERT_HEAD(&client->streams, stream, link);
	return stream;
}

static struct vgpu_stream *legacy_stream(struct client *client)
{
	if (!client->legacy)
		client->legacy = stream_new(client, client->legacy_id, vgpuStreamDefault,
					    LEAST_PRIORITY);
	return client->legacy;
}

/* The legacy stream comes first, since others order themselves with it. */
struct vgpu_stream *stream_create(struct client *client, unsigned int flags, int priority)
{
	return legacy_stream(client) ? stream_new(client, runtime_new_id(), flags, priority) : NULL;
}

static void mark_destroyed(struct vgpu_stream *stream)
{
	handle_remove(stream);
	capture_abandon(stream);
	stream->destroyed = true;
	stream->thread = 0;
	pthread_cond_signal(&stream->wake);
}

void stream_destroy(struct vgpu_stream *stream)
{
	/* Closing its client has then taken it apart. */
	if (stream->destroyed)
		return;
	mark_destroyed(stream);
	/* For a tool, it stays until the program has waited for it. */
	if (!TOOL_HAS(host_wait) && point_reached(stream_tail(stream)))
		dismantle(stream);
}

void streams_close(struct client *client)
{
	struct vgpu_stream *stream;

	LIST_FOREACH(stream, &client->streams, link)
		mark_destroyed(stream);
	reap(client);
	client->legacy = NULL;
}

static struct vgpu_stream *find_thread_stream(struct client *client, unsigned long long thread)
{
	struct vgpu_stream *stream;

	LIST_FOREACH(stream, &client->streams, link)
		if (stream->thread == thread)
			break;
	return stream;
}

static void end_thread_streams(unsigned long long thread)
{
	for (int i = 0; i < MAX_CLIENTS; i++) {
		struct client *client = runtime.clients[i];
		struct vgpu_stream *stream = client ? find_thread_stream(client, thread) : NULL;

		if (stream)
			stream_destroy(stream);
	}
}

static struct vgpu_stream *default_stream(vgpuStream_t handle)
{
	struct client *client = client_current();
	struct vgpu_stream *stream;

	if (!client)
		return NULL;
	if (handle != vgpuStreamPerThread)
		return legacy_stream(client);
	self.end_streams = end_thread_streams;
	stream = find_thread_stream(client, thread_id()) ?:
			 stream_create(client, vgpuStreamDefault, LEAST_PRIORITY);
	if (stream)
		stream->thread = thread_id();
	return stream;
}

static bool is_default(vgpuStream_t handle)
{
	return !handle || handle == vgpuStreamLegacy || handle == vgpuStreamPerThread;
}

struct vgpu_stream *stream_lookup(vgpuStream_t handle)
{
	struct vgpu_stream *stream = handle;

	if (is_default(handle))
		stream = default_stream(handle);
	else if (handle_check(stream, HANDLE_STREAM) || client_check(stream->client))
		return NULL;
	if (stream && !self.pinned_stream) {
		self.pinned_stream = stream_get(stream);
		self.put_stream = stream_put;
	}
	return stream;
}

/* @seen is how much of @other that @stream already waits for. */
static vgpuError_t follow_news(struct vgpu_stream *stream, struct vgpu_stream *other,
			       uint64_t *seen)
{
	vgpuError_t err = vgpuSuccess;

	if (other->queued > *seen)
		err = stream_follow(stream, stream_tail(other));
	if (!err)
		*seen = other->queued;
	return err;
}

vgpuError_t stream_begin(struct vgpu_stream *stream)
{
	struct client *client = stream->client;
	struct vgpu_stream *other;
	vgpuError_t err;

	stream_throttle(stream);
	err = client_check(client);
	if (err)
		return err;
	if (stream->destroyed)
		return handle_check(stream, HANDLE_STREAM);
	if (stream->flags & vgpuStreamNonBlocking)
		return vgpuSuccess;
	if (stream != client->legacy)
		return follow_news(stream, client->legacy, &stream->follows_legacy);

	LIST_FOREACH(other, &client->streams, link) {
		if (other == stream || (other->flags & vgpuStreamNonBlocking))
			continue;
		if (other->capture)
			return capture_break(other->capture, vgpuErrorStreamCaptureImplicit,
					     "the legacy stream would wait for one that captures");
		err = follow_news(stream, other, &other->precedes_legacy);
		if (err)
			return err;
	}
	return vgpuSuccess;
}

void streams_synced(struct client *client)
{
	client_flush_output(client);
	heaps_trim_pools();
}

vgpuError_t stream_sync(struct vgpu_stream *stream)
{
	struct point tail = stream_tail(stream);
	vgpuError_t err = point_wait(tail);

	tool_host_wait(tail);
	streams_synced(stream->client);
	return err ?: client_check(stream->client);
}

bool streams_idle(struct client *client)
{
	struct vgpu_stream *stream;

	LIST_FOREACH(stream, &client->streams, link)
		if (!point_reached(stream_tail(stream)))
			return false;
	return true;
}

vgpuError_t streams_drain(struct client *client)
{
	vgpuError_t err = vgpuSuccess;
	struct vgpu_stream *stream;
	struct point *points;
	size_t count = 0;

	/* The list can change during a wait. */
	LIST_FOREACH(stream, &client->streams, link)
		count++;
	points = zalloc(count * sizeof(*points));
	if (!points)
		return last_error();
	count = 0;
	LIST_FOREACH(stream, &client->streams, link)
		point_store(&points[count++], stream_tail(stream));

	client_get(client);
	if (self.serving && self.serving->client == client)
		err = fail(vgpuErrorNotPermitted, "a callback cannot wait for its own context");
	for (size_t i = 0; i < count; i++) {
		err = err ?: point_wait(points[i]);
		tool_host_wait(points[i]);
		stream_put(points[i].stream);
	}
	free(points);
	reap(client);
	streams_synced(client);
	client_put(client);
	return err;
}
