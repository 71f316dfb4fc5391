// SPDX-License-Identifier: MIT
/* Takes a stream's operations to the device, holding back those that cannot go yet. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "measure.h"
#include "pending.h"
#include "queue.h"
#include "tool.h"

/* How long a stream's thread stays for more held work, and how many may do so at once. */
#define LINGER_SECONDS 1
#define MAX_LINGERING 16
#define QUEUE_RETRY_US 1000
/* Callers wait when this many jobs are unfinished, so a full queue is rare. */
#define THROTTLE_DEPTH (VGPU_BE_QUEUE_DEPTH - 16)

struct operation {
	STAILQ_ENTRY(operation) link;
	struct point after;
	stream_call_t call;
	/* The packet, or the call's argument. */
	size_t size;
	uint64_t data[];
};

static void advance(struct vgpu_stream *stream, uint64_t value, int status)
{
	struct allocation *allocation;

	if (status)
		client_diagnose(stream->client);
	if (value > stream->completed)
		stream->completed = value;
	while ((allocation = TAILQ_FIRST(&stream->retiring)) &&
	       allocation->retire_at <= stream->completed) {
		TAILQ_REMOVE(&stream->retiring, allocation, retiring);
		allocation_release(allocation);
	}
}

void stream_skip(struct vgpu_stream *stream)
{
	stream->skew++;
	advance(stream, ++stream->submitted, 0);
	pthread_cond_broadcast(&stream->progress);
}

void stream_retire(struct vgpu_stream *stream, struct allocation *allocation)
{
	allocation_revoke(allocation);
	allocation->retire_at = stream->queued;
	TAILQ_INSERT_TAIL(&stream->retiring, allocation, retiring);
	advance(stream, 0, 0);
}

static bool known_reached(struct point point)
{
	return !point.stream || point.value <= point.stream->completed;
}

struct vgpu_be_point point_on_device(struct point point)
{
	if (!point.stream || known_reached(point))
		return (struct vgpu_be_point){};
	return (struct vgpu_be_point){ point.stream->queue->timeline,
				       point.value - point.stream->skew };
}

bool point_reached(struct point point)
{
	int ret;

	if (known_reached(point))
		return true;
	if (point.value > point.stream->submitted)
		return false;
	ret = vgpu_be_wait(point_on_device(point), 0);
	if (ret == -ETIME)
		return false;
	advance(point.stream, point.value, ret);
	return true;
}

void stream_collect(struct vgpu_stream *stream)
{
	while (!TAILQ_EMPTY(&stream->retiring))
		if (!point_reached(
			    (struct point){ stream, TAILQ_FIRST(&stream->retiring)->retire_at }))
			break;
}

void point_store(struct point *stored, struct point point)
{
	if (point.stream)
		stream_get(point.stream);
	stream_put(stored->stream);
	*stored = point;
}

/* The caller holds a reference to the point's stream. */
static vgpuError_t await_submission(struct point point)
{
	if (point.value > point.stream->submitted && point.stream == self.serving)
		return fail(vgpuErrorNotPermitted, "a callback cannot wait for its own stream");
	while (point.value > point.stream->submitted)
		pthread_cond_wait(&point.stream->progress, &runtime.lock);
	return vgpuSuccess;
}

vgpuError_t point_wait_submitted(struct point point)
{
	vgpuError_t err;

	if (known_reached(point))
		return vgpuSuccess;
	stream_get(point.stream);
	err = await_submission(point);
	stream_put(point.stream);
	return err;
}

vgpuError_t point_wait(struct point point)
{
	vgpuError_t err;

	if (known_reached(point))
		return vgpuSuccess;
	stream_get(point.stream);
	err = await_submission(point);
	if (!err && !known_reached(point)) {
		struct vgpu_be_point job = point_on_device(point);
		int ret;

		vgpu_be_timeline_get(job.timeline);
		runtime_unlock();
		ret = vgpu_be_wait(job, VGPU_BE_FOREVER);
		runtime_lock();
		vgpu_be_timeline_put(job.timeline);
		advance(point.stream, point.value, ret);
	}
	stream_put(point.stream);
	return err;
}

void stream_throttle(struct vgpu_stream *stream)
{
	const struct operation *next = STAILQ_FIRST(&stream->held);

	/* The profiler holds launches back long before the queue is full. */
	if (runtime.recorder && next && !next->call && !next->after.stream && !self.serving &&
	    stream->queued - stream->submitted >= THROTTLE_DEPTH)
		point_wait_submitted((struct point){ stream, stream->submitted + 1 });
	if (stream->submitted - stream->completed >= THROTTLE_DEPTH)
		point_wait((struct point){ stream, stream->submitted - THROTTLE_DEPTH / 2 });
}

void stream_throttle_calls(struct vgpu_stream *stream, stream_call_t call)
{
	const struct operation *next = STAILQ_FIRST(&stream->held);

	if (next && next->call == call && !self.serving &&
	    stream->queued - stream->submitted >= THROTTLE_DEPTH)
		point_wait_submitted((struct point){ stream, stream->submitted + 1 });
}

/* Another context's work is waited for on the host, so that its failure does not cancel ours. */
static bool device_can_wait(const struct vgpu_stream *stream, struct point after)
{
	return known_reached(after) ||
	       (after.stream->client == stream->client && after.value <= after.stream->submitted);
}

static vgpuError_t fail_submit(struct client *client, int ret, const char *why)
{
	const struct vgpu_be_request request = { .resource = VGPU_BE_SLOTS };
	char words[VGPU_BE_WHY_SIZE];
	vgpuError_t err;

	if (ret == -EIO || ret == -ENODEV) {
		client_diagnose(client);
		return client_check(client);
	}
	if (ret == -E2BIG)
		err = vgpuErrorCooperativeLaunchTooLarge;
	else if (ret == -ENOMEM)
		err = vgpuErrorLaunchOutOfResources;
	else
		err = fail_errno(ret, "submit work");
	return fail(err, "the device refused the work: %s%s", why[0] ? why : strerror(-ret),
		    vgpu_be_limit_on(client->be, request, ret, words));
}

/* Returns vgpuErrorNotReady if there is no queue, no room in it, or no memory for it yet. */
static vgpuError_t submit(struct vgpu_stream *stream, struct point after, const void *packet,
			  size_t size)
{
	struct vgpu_be_job job = { .packets = size ? packet : NULL, .size = size };
	struct vgpu_be_point dependency;
	char why[VGPU_BE_WHY_SIZE];
	uint64_t value = 0;
	int ret;

	if (stream->client->error)
		return client_check(stream->client);
	ret = queue_acquire(stream);
	if (ret == -ENOSPC || stream->submitted - stream->completed >= VGPU_BE_QUEUE_DEPTH)
		return vgpuErrorNotReady;
	if (!ret && size && runtime.tools.first) {
		vgpuError_t err = tool_submit(stream, (void *)packet, size);

		if (err)
			return err;
	}

	dependency = point_on_device(after);
	job.after = &dependency;
	job.nr_after = dependency.timeline ? 1 : 0;
	why[0] = '\0';
	ret = ret ?: vgpu_be_submit(stream->queue, &job, &value, why);
	/* The driver says ENOSPC when registers and stacks pass a limit on device memory. */
	if ((ret == -ENOMEM || ret == -ENOSPC) && stream->queue) {
		bool others_busy = queues_make_room(stream);

		ret = vgpu_be_submit(stream->queue, &job, &value, why);
		if (ret == -ENOMEM && others_busy)
			return vgpuErrorNotReady;
	}
	if (ret)
		return fail_submit(stream->client, ret, why);
	stream->nr_jobs = value;
	stream->submitted++;
	return vgpuSuccess;
}

static vgpuError_t submit_held(struct vgpu_stream *stream, const struct operation *operation)
{
	vgpuError_t err;

	if (operation->after.stream && operation->after.stream->client == stream->client)
		point_wait_submitted(operation->after);
	else
		point_wait(operation->after);

	stream_throttle(stream);
	err = submit(stream, operation->after, operation->data, operation->size);
	while (err == vgpuErrorNotReady) {
		/* Thousands of streams may be waiting for a queue, so they ask one at a time. */
		runtime_unlock();
		pthread_mutex_lock(&stream->client->queue_turn);
		runtime_lock();
		err = submit(stream, operation->after, operation->data, operation->size);
		if (err != vgpuErrorNotReady) {
			pthread_mutex_unlock(&stream->client->queue_turn);
			break;
		}
		runtime_unlock();
		usleep(QUEUE_RETRY_US);
		pthread_mutex_unlock(&stream->client->queue_turn);
		runtime_lock();
		stream_throttle(stream);
	}
	return err;
}

static void run_held(struct vgpu_stream *stream, struct operation *operation)
{
	while (stream->is_lent)
		pthread_cond_wait(&stream->progress, &runtime.lock);
	if (!operation->call) {
		vgpuError_t err = submit_held(stream, operation);

		if (!err) {
			pthread_cond_broadcast(&stream->progress);
			return;
		}
		/* The call that queued it has long returned, and later work must not run without it. */
		client_kill(stream->client, err, self.message);
	}
	point_wait((struct point){ stream, stream->submitted });
	if (operation->call)
		operation->call(stream, operation->data);
	stream_skip(stream);
}

static struct operation *next_held(struct vgpu_stream *stream)
{
	static unsigned int nr_lingering;
	struct timespec deadline;
	int ret = 0;

	if (nr_lingering == MAX_LINGERING)
		return STAILQ_FIRST(&stream->held);
	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += LINGER_SECONDS;
	nr_lingering++;
	while (STAILQ_EMPTY(&stream->held) && !stream->destroyed && !ret)
		ret = pthread_cond_timedwait(&stream->wake, &runtime.lock, &deadline);
	nr_lingering--;
	return STAILQ_FIRST(&stream->held);
}

static void *serve(void *arg)
{
	struct vgpu_stream *stream = arg;
	struct operation *operation;

	pthread_setname_np(pthread_self(), "vgpu-stream");
	runtime_lock();
	self.serving = stream;
	self.calls_back = true;
	self.context = stream->client->context;
	while ((operation = next_held(stream))) {
		/* It stays in the list meanwhile, so that nothing overtakes it. */
		run_held(stream, operation);
		STAILQ_REMOVE_HEAD(&stream->held, link);
		stream_put(operation->after.stream);
		free(operation);
	}
	stream->has_thread = false;
	stream_put(stream);
	runtime_unlock();
	return NULL;
}

static vgpuError_t hold(struct vgpu_stream *stream, struct point after, stream_call_t call,
			const void *data, size_t size)
{
	struct operation *operation;

	if (!stream->has_thread) {
		vgpuError_t err = thread_start(serve, stream);

		if (err)
			return err;
		stream->has_thread = true;
		stream_get(stream);
	}
	operation = zalloc(sizeof(*operation) + size);
	if (!operation)
		return last_error();
	point_store(&operation->after, after);
	operation->call = call;
	operation->size = size;
	if (size)
		memcpy(operation->data, data, size);
	STAILQ_INSERT_TAIL(&stream->held, operation, link);
	pthread_cond_signal(&stream->wake);
	return vgpuSuccess;
}

static vgpuError_t check_open(struct vgpu_stream *stream)
{
	vgpuError_t err = client_check(stream->client);

	/* Another thread has destroyed it while this one slept. */
	return !err && stream->dismantled ? handle_check(stream, HANDLE_STREAM) : err;
}

static void count_operation(struct vgpu_stream *stream)
{
	stream->queued++;
	stream_enlist(stream, STREAMS_ACTIVE);
	if (!(stream->flags & vgpuStreamNonBlocking) && stream != stream->client->legacy)
		stream_enlist(stream, STREAMS_AHEAD);
}

static vgpuError_t enqueue(struct vgpu_stream *stream, struct point after, stream_call_t call,
			   const void *data, size_t size)
{
	vgpuError_t err = check_open(stream);

	if (err)
		return err;
	err = vgpuErrorNotReady;
	if (!call && !stream->is_lent && STAILQ_EMPTY(&stream->held) &&
	    device_can_wait(stream, after))
		err = submit(stream, after, data, size);
	if (err == vgpuErrorNotReady)
		err = hold(stream, after, call, data, size);
	if (!err)
		count_operation(stream);
	return err;
}

vgpuError_t stream_submit_job(struct vgpu_stream *stream, const void *packets, size_t size)
{
	return enqueue(stream, (struct point){}, NULL, packets, size);
}

vgpuError_t stream_submit(struct vgpu_stream *stream, struct vgpu_packet *packet)
{
	vgpuError_t err;

	if (!runtime.tools.first)
		return stream_submit_job(stream, packet, packet->size);
	tool_enqueue(stream, (struct point){}, packet);
	err = runtime.recorder ? measure_submit(stream, packet) :
				 stream_submit_job(stream, packet, packet->size);
	if (!err && packet->type != VGPU_PACKET_TIMESTAMP)
		pending_add(stream);
	return err;
}

vgpuError_t stream_follow(struct vgpu_stream *stream, struct point point)
{
	if (!point.stream || point.stream == stream)
		return vgpuSuccess;
	/* A tool needs the order that the program asked for, not the one that timing gave. */
	if (TOOL_HAS(enqueue))
		tool_enqueue(stream, point, NULL);
	else if (point_reached(point))
		return vgpuSuccess;
	return enqueue(stream, point, NULL, NULL, 0);
}

vgpuError_t stream_call(struct vgpu_stream *stream, stream_call_t call, const void *argument,
			size_t size)
{
	tool_enqueue(stream, (struct point){}, NULL);
	return enqueue(stream, (struct point){}, call, argument, size);
}

vgpuError_t stream_call_now(struct vgpu_stream *stream, stream_call_t call, void *argument)
{
	vgpuError_t err = check_open(stream);

	if (err)
		return err;
	tool_enqueue(stream, (struct point){}, NULL);
	count_operation(stream);
	stream->is_lent = true;
	call(stream, argument);
	stream->is_lent = false;
	stream_skip(stream);
	return vgpuSuccess;
}
