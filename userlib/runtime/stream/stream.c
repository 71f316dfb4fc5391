// SPDX-License-Identifier: MIT
/* The life of streams, the rules of the default ones, and waiting for them. */
#include <stdlib.h>

#include "../context/context.h"
#include "../memory/memory.h"
#include "capture.h"
#include "queue.h"
#include "tool.h"

/* Each new stream looks at this many others, so that those which have ended do not pile up. */
#define COLLECTED_PER_STREAM 2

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
	pthread_cond_destroy(&stream->progress);
	client_put(stream->client);
	free(stream);
}

void stream_delist(struct vgpu_stream *stream, enum stream_list_kind kind)
{
	struct stream_list *list = &stream->client->stream_lists[kind];

	if (!(stream->listed & 1u << kind))
		return;
	TAILQ_REMOVE(&list->streams, stream, places[kind]);
	list->count--;
	stream->listed &= ~(1u << kind);
}

void stream_enlist(struct vgpu_stream *stream, enum stream_list_kind kind)
{
	struct stream_list *list = &stream->client->stream_lists[kind];

	stream_delist(stream, kind);
	TAILQ_INSERT_TAIL(&list->streams, stream, places[kind]);
	list->count++;
	stream->listed |= 1u << kind;
}

/* The stream is destroyed and idle. Only points refer to it from here on. */
static void dismantle(struct vgpu_stream *stream)
{
	tool_end_stream(stream);
	queue_release(stream);
	allocation_release(stream->grid_workspace);
	stream->grid_workspace = NULL;
	for (int kind = 0; kind < NR_STREAM_LISTS; kind++)
		stream_delist(stream, kind);
	LIST_REMOVE(stream, link);
	stream->dismantled = true;
	stream_put(stream);
}

/* The stream is idle. Unless it is destroyed, a tool has heard that the program waited for it. */
static void deactivate(struct vgpu_stream *stream)
{
	stream_delist(stream, STREAMS_ACTIVE);
	if (stream->destroyed)
		dismantle(stream);
}

void streams_collect(struct client *client, size_t most)
{
	for (most = min_size(most, client->stream_lists[STREAMS_ACTIVE].count); most; most--) {
		struct vgpu_stream *stream = streams_first(client, STREAMS_ACTIVE);

		stream_enlist(stream, STREAMS_ACTIVE);
		stream_collect(stream);
		/* For a tool, a live one stays until the program has waited for it. */
		if ((stream->destroyed || !TOOL_HAS(host_wait)) &&
		    point_reached(stream_tail(stream)))
			deactivate(stream);
	}
}

static struct vgpu_stream *stream_new(struct client *client, unsigned long long id,
				      unsigned int flags, int priority)
{
	struct vgpu_stream *stream = handle_new(HANDLE_STREAM, sizeof(*stream));

	if (!stream)
		return NULL;
	streams_collect(client, COLLECTED_PER_STREAM);
	stream->refs = 1;
	stream->id = id;
	stream->client = client_get(client);
	stream->flags = flags;
	stream->priority = priority;
	STAILQ_INIT(&stream->held);
	TAILQ_INIT(&stream->retiring);
	pthread_cond_init(&stream->wake, NULL);
	pthread_cond_init(&stream->progress, NULL);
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
	map_remove(&stream->client->thread_streams, stream->thread);
	stream->thread = 0;
	pthread_cond_signal(&stream->wake);
}

void stream_destroy(struct vgpu_stream *stream)
{
	/* Closing its client has then taken it apart. */
	if (stream->destroyed)
		return;
	mark_destroyed(stream);
	if (point_reached(stream_tail(stream)))
		dismantle(stream);
	else
		stream_enlist(stream, STREAMS_ACTIVE);
}

void streams_close(struct client *client)
{
	struct vgpu_stream *stream, *next;

	for (stream = LIST_FIRST(&client->streams); stream; stream = next) {
		next = LIST_NEXT(stream, link);
		mark_destroyed(stream);
		tool_host_wait(stream_tail(stream));
		dismantle(stream);
	}
	client->legacy = NULL;
}

static void end_thread_streams(unsigned long long thread)
{
	for (int i = 0; i < MAX_CLIENTS; i++) {
		struct client *client = runtime.clients[i];
		struct vgpu_stream *stream = client ? map_get(&client->thread_streams, thread) :
						      NULL;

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
	stream = map_get(&client->thread_streams, thread_id()) ?:
			 stream_create(client, vgpuStreamDefault, LEAST_PRIORITY);
	if (!stream || stream->thread)
		return stream;
	if (map_put(&client->thread_streams, thread_id(), stream)) {
		stream_destroy(stream);
		return NULL;
	}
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

static vgpuError_t follow_legacy(struct vgpu_stream *stream)
{
	struct point tail = stream_tail(stream->client->legacy);

	if (tail.value > stream->follows_legacy && stream_follow(stream, tail))
		return last_error();
	stream->follows_legacy = tail.value;
	return vgpuSuccess;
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
		return follow_legacy(stream);

	err = capture_forbid_legacy(client);
	while (!err && (other = streams_first(client, STREAMS_AHEAD))) {
		err = stream_follow(stream, stream_tail(other));
		if (!err)
			stream_delist(other, STREAMS_AHEAD);
	}
	return err ?: tool_follow_ended(stream);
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

	TAILQ_FOREACH(stream, &client->stream_lists[STREAMS_ACTIVE].streams, places[STREAMS_ACTIVE])
		if (!point_reached(stream_tail(stream)))
			return false;
	return true;
}

vgpuError_t streams_drain(struct client *client)
{
	const struct stream_list *active = &client->stream_lists[STREAMS_ACTIVE];
	/* The list can change during a wait. */
	struct point *points = zalloc(active->count * sizeof(*points));
	vgpuError_t err = vgpuSuccess;
	struct vgpu_stream *stream;
	size_t count = 0;

	if (!points)
		return last_error();
	TAILQ_FOREACH(stream, &active->streams, places[STREAMS_ACTIVE])
		point_store(&points[count++], stream_tail(stream));

	tool_host_wait_ended(client);
	client_get(client);
	if (self.serving && self.serving->client == client)
		err = fail(vgpuErrorNotPermitted, "a callback cannot wait for its own context");
	for (size_t i = 0; i < count; i++) {
		err = err ?: point_wait(points[i]);
		tool_host_wait(points[i]);
		stream = points[i].stream;
		if ((stream->listed & 1u << STREAMS_ACTIVE) && stream->queued == points[i].value &&
		    point_reached(points[i]))
			deactivate(stream);
		/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): this is the point's reference. */
		stream_put(stream);
	}
	free(points);
	queues_trim(client);
	streams_synced(client);
	client_put(client);
	return err;
}
