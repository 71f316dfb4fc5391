// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>

#include "../memory/tool.h"
#include "queue.h"

/* Up to this many streams get a queue each. Later ones first look for an idle one to take over. */
#define FEW_QUEUES 8
#define NR_PROBES 2
/* How many idle ones stay after the host has waited for all. */
#define KEPT_QUEUES 32

static size_t nr_queues(const struct client *client)
{
	return client->stream_lists[STREAMS_WITH_QUEUE].count;
}

static bool is_idle(struct vgpu_stream *stream)
{
	return point_reached((struct point){ stream, stream->submitted });
}

/* Looks at up to @most streams with a queue, from the one that was used or looked at longest ago. */
static struct vgpu_stream *find_idle(struct client *client, size_t most)
{
	for (most = min_size(most, nr_queues(client)); most; most--) {
		struct vgpu_stream *stream = streams_first(client, STREAMS_WITH_QUEUE);

		stream_enlist(stream, STREAMS_WITH_QUEUE);
		if (is_idle(stream))
			return stream;
	}
	return NULL;
}

static struct vgpu_be_queue *take_queue(struct vgpu_stream *stream)
{
	struct vgpu_be_queue *queue = stream->queue;

	stream->queue = NULL;
	stream_delist(stream, STREAMS_WITH_QUEUE);
	return queue;
}

void queue_release(struct vgpu_stream *stream)
{
	if (stream->queue)
		vgpu_be_queue_destroy(take_queue(stream));
}

static void release_idle(struct client *client, size_t keep, const struct vgpu_stream *spared)
{
	for (size_t left = nr_queues(client); left && nr_queues(client) > keep; left--) {
		struct vgpu_stream *stream = find_idle(client, 1);

		if (stream && stream != spared)
			queue_release(stream);
	}
}

static void release_queues(struct client *client, size_t keep)
{
	release_idle(client, keep, NULL);
}

void queues_trim(struct client *client)
{
	release_queues(client, KEPT_QUEUES);
}

bool queues_make_room(struct vgpu_stream *stream)
{
	tool_release_all();
	heaps_trim();
	for (int i = 0; i < MAX_CLIENTS; i++)
		if (runtime.clients[i])
			release_idle(runtime.clients[i], 0, stream);
	return nr_queues(stream->client) > 1;
}

static int get_queue(struct vgpu_stream *stream, struct vgpu_stream *idle)
{
	enum vgpu_be_priority priority = VGPU_BE_PRIORITY_LOW - stream->priority;

	stream->queue_priority = stream->priority;
	if (idle && idle->queue_priority == stream->priority) {
		stream->nr_jobs = idle->nr_jobs;
		stream->queue = take_queue(idle);
		return 0;
	}
	if (idle)
		queue_release(idle);
	stream->nr_jobs = 0;
	return vgpu_be_queue_create(stream->client->be, priority, &stream->queue);
}

/* With no queue of its own to wait for, a context waits for others, and may seem to hang. */
static void say_starved(struct client *client)
{
	const struct vgpu_be_request request = { .resource = VGPU_BE_QUEUE };
	char words[VGPU_BE_WHY_SIZE];

	if (client->starved)
		return;
	client->starved = true;
	fprintf(stderr, "vgpu: work waits for another context to give up a queue%s\n",
		vgpu_be_limit_on(client->be, request, -ENOSPC, words));
}

int queue_acquire(struct vgpu_stream *stream)
{
	struct client *client = stream->client;
	struct vgpu_stream *idle;
	int ret;

	if (!stream->queue) {
		idle = nr_queues(client) < FEW_QUEUES ? NULL : find_idle(client, NR_PROBES);
		ret = get_queue(stream, idle);
		while (ret == -ENOSPC && (idle = find_idle(client, SIZE_MAX)))
			ret = get_queue(stream, idle);
		if (ret == -ENOSPC && !nr_queues(client))
			say_starved(client);
		if (ret)
			return ret;
		stream->skew = stream->submitted - stream->nr_jobs;
		client->release_queues = release_queues;
	}
	stream_enlist(stream, STREAMS_WITH_QUEUE);
	return 0;
}
