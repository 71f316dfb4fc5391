// SPDX-License-Identifier: MIT
/* The life of streams, the rules of the default ones, and waiting for them. */
#include <stdlib.h>

#include "../graph/graph.h"
#include "../memory/memory.h"
#include "../module/module.h"
#include "tool.h"

/* As in CUDA, the default is the lowest priority. */
#define LEAST_PRIORITY 0
#define GREATEST_PRIORITY (VGPU_BE_PRIORITY_LOW - VGPU_BE_PRIORITY_HIGH)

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

struct vgpu_stream *stream_create(struct client *client, unsigned int flags, int priority)
{
	struct vgpu_stream *stream = handle_new(HANDLE_STREAM, sizeof(*stream));

	if (!stream)
		return NULL;
	if (!TOOL_HAS(host_wait))
		reap(client);
	stream->refs = 1;
	stream->id = runtime_new_id();
	stream->client = client_get(client);
	stream->flags = flags;
	stream->priority = priority;
	STAILQ_INIT(&stream->held);
	TAILQ_INIT(&stream->retiring);
	pthread_cond_init(&stream->wake, NULL);
	LIST_INSERT_HEAD(&client->streams, stream, link);
	return stream;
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

void streams_leave_thread(unsigned long long thread)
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
		return client->legacy;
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
	if (stream && !self.pinned_stream)
		self.pinned_stream = stream_get(stream);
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
	print_flush(client);
	pools_trim();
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

vgpuError_t vgpuStreamCreateWithPriority(vgpuStream_t *result, unsigned int flags, int priority)
{
	API_CALL;
	struct client *client = client_current();

	if (!client)
		return last_error();
	if (!result)
		return fail_null("stream");
	if (flags & ~vgpuStreamNonBlocking)
		return fail_flags(flags);
	if (priority > LEAST_PRIORITY)
		priority = LEAST_PRIORITY;
	if (priority < GREATEST_PRIORITY)
		priority = GREATEST_PRIORITY;
	*result = stream_create(client, flags, priority);
	return *result ? vgpuSuccess : last_error();
}

vgpuError_t vgpuStreamCreateWithFlags(vgpuStream_t *stream, unsigned int flags)
{
	return vgpuStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

vgpuError_t vgpuStreamCreate(vgpuStream_t *stream)
{
	return vgpuStreamCreateWithFlags(stream, vgpuStreamDefault);
}

vgpuError_t vgpuDeviceGetStreamPriorityRange(int *least, int *greatest)
{
	if (least)
		*least = LEAST_PRIORITY;
	if (greatest)
		*greatest = GREATEST_PRIORITY;
	return vgpuSuccess;
}

vgpuError_t vgpuStreamDestroy(vgpuStream_t stream)
{
	API_CALL;
	vgpuError_t err = handle_check(stream, HANDLE_STREAM);

	if (!err)
		stream_destroy(stream);
	return err;
}

/* Looks up a stream whose state the host wants, which for the legacy stream covers others too. */
static struct vgpu_stream *observe(vgpuStream_t handle)
{
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream || capture_forbid(stream, "waiting for or querying a stream"))
		return NULL;
	if (stream == stream->client->legacy && stream_begin(stream))
		return NULL;
	return stream;
}

vgpuError_t vgpuStreamSynchronize(vgpuStream_t handle)
{
	API_CALL;
	struct vgpu_stream *stream = observe(handle);

	return stream ? stream_sync(stream) : last_error();
}

vgpuError_t vgpuStreamQuery(vgpuStream_t handle)
{
	API_CALL;
	struct vgpu_stream *stream = observe(handle);

	if (!stream)
		return last_error();
	return point_reached(stream_tail(stream)) ? stream_sync(stream) : vgpuErrorNotReady;
}

static const struct vgpu_stream *describe(vgpuStream_t handle, const void *result)
{
	return result || !fail_null("the result") ? stream_lookup(handle) : NULL;
}

vgpuError_t vgpuStreamGetFlags(vgpuStream_t handle, unsigned int *flags)
{
	API_CALL;
	const struct vgpu_stream *stream = describe(handle, flags);

	if (!stream)
		return last_error();
	*flags = stream->flags;
	return vgpuSuccess;
}

vgpuError_t vgpuStreamGetPriority(vgpuStream_t handle, int *priority)
{
	API_CALL;
	const struct vgpu_stream *stream = describe(handle, priority);

	if (!stream)
		return last_error();
	*priority = stream->priority;
	return vgpuSuccess;
}

vgpuError_t vgpuStreamGetId(vgpuStream_t handle, unsigned long long *id)
{
	API_CALL;
	const struct vgpu_stream *stream = describe(handle, id);

	if (!stream)
		return last_error();
	*id = stream->id;
	return vgpuSuccess;
}

vgpuError_t vgpuStreamGetCtx(vgpuStream_t handle, vgpuContext_t *context)
{
	API_CALL;
	const struct vgpu_stream *stream = describe(handle, context);

	if (!stream)
		return last_error();
	*context = stream->client->context;
	return vgpuSuccess;
}
