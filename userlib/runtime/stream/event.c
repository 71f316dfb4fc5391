// SPDX-License-Identifier: MIT
/* Events: points of streams, with times, that hosts and other streams can wait for. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "../context/context.h"
#include "../core/ipc.h"
#include "../memory/memory.h"
#include "capture.h"
#include "event.h"
#include "tool.h"

#define EVENT_FLAGS (vgpuEventBlockingSync | vgpuEventDisableTiming | vgpuEventInterprocess)

static struct vgpu_event *event_create(unsigned int flags)
{
	struct client *client = client_current();
	struct vgpu_event *event = client ? handle_new(HANDLE_EVENT, sizeof(*event)) : NULL;

	if (!event)
		return NULL;
	event->client = client;
	event->flags = flags;
	LIST_INSERT_HEAD(&client->events, event, link);
	return event;
}

static void signal_user(struct vgpu_event *event)
{
	if (point_reached(event->point))
		return;
	tool_signal(event->point.stream->id, false);
	stream_skip(event->point.stream);
}

/* The device may have yet to write the timestamp. */
static void drop_timestamp(struct vgpu_event *event)
{
	if (point_reached(event->point))
		allocation_release(event->timestamp);
	else if (event->timestamp)
		stream_retire(event->point.stream, event->timestamp);
	event->timestamp = NULL;
}

static void event_destroy(struct vgpu_event *event)
{
	if (event->user)
		signal_user(event);
	drop_timestamp(event);
	stream_put(event->point.stream);
	ipc_withdraw(event->export);
	if (event->sync)
		vgpu_be_sync_destroy(event->sync);
	set_free(&event->capture_tail);
	LIST_REMOVE(event, link);
	handle_remove(event);
	free(event);
}

void events_close(struct client *client)
{
	struct vgpu_event *event, *next;

	for (event = LIST_FIRST(&client->events); event; event = next) {
		next = LIST_NEXT(event, link);
		event_destroy(event);
	}
}

static vgpuError_t stamp(struct vgpu_stream *stream, struct vgpu_event *event)
{
	struct vgpu_packet_timestamp packet = {
		.header = { .type = VGPU_PACKET_TIMESTAMP, .size = sizeof(packet) },
	};
	struct allocation *slot = event->timestamp;
	vgpuError_t err;

	/* An unfinished record in another stream could overwrite this one. */
	if (!slot || (event->point.stream != stream && !point_reached(event->point)))
		slot = internal_alloc(event->client, sizeof(uint64_t));
	if (!slot)
		return last_error();
	packet.address = (uintptr_t)slot->address;
	err = stream_submit(stream, &packet.header);
	if (slot == event->timestamp)
		return err;
	if (err) {
		allocation_release(slot);
		return err;
	}
	drop_timestamp(event);
	event->timestamp = slot;
	return vgpuSuccess;
}

/* Other processes can wait only for work that the device has. */
static vgpuError_t publish(struct vgpu_event *event)
{
	struct point point = event->point;
	vgpuError_t err = point_wait_submitted(point) ?: handle_check(event, HANDLE_EVENT);
	int ret;

	if (err)
		return err;
	tool_publish(point);
	ret = vgpu_be_sync_set(event->sync, point_on_device(point));
	return ret ? fail_errno(ret, "record the event") : vgpuSuccess;
}

static vgpuError_t check_record(const struct vgpu_stream *stream, const struct vgpu_event *event)
{
	if (event->user)
		return fail(vgpuErrorInvalidValue, "a user event is signalled, not recorded");
	if (event->client != stream->client)
		return fail(vgpuErrorInvalidResourceHandle,
			    "the event and the stream belong to different contexts");
	return vgpuSuccess;
}

vgpuError_t event_record(struct vgpu_stream *stream, struct vgpu_event *event)
{
	vgpuError_t err = check_record(stream, event);

	if (!err && !(event->flags & vgpuEventDisableTiming))
		err = stamp(stream, event);
	if (err)
		return err;
	point_store(&event->point, stream_tail(stream));
	event->capture_id = 0;
	return event->sync ? publish(event) : vgpuSuccess;
}

/* Drops the point's reference. If the other process has failed, its work has ended all the same. */
static bool await_shared(struct vgpu_be_point point, int64_t timeout)
{
	int ret;

	runtime_unlock();
	ret = vgpu_be_wait(point, timeout);
	runtime_lock();
	vgpu_be_timeline_put(point.timeline);
	return ret != -ETIME;
}

struct shared_wait {
	struct vgpu_be_point point;
	uint64_t signal;
};

static void run_shared_wait(struct vgpu_stream *stream, void *argument)
{
	const struct shared_wait *wait = argument;

	await_shared(wait->point, VGPU_BE_FOREVER);
	tool_signal(wait->signal, true);
}

static vgpuError_t shared_point(const struct vgpu_event *event, struct vgpu_be_point *point)
{
	int ret = vgpu_be_sync_get(event->sync, point);

	return ret ? fail_errno(ret, "read the interprocess event") : vgpuSuccess;
}

vgpuError_t event_follow(struct vgpu_stream *stream, struct vgpu_event *event)
{
	struct shared_wait wait;
	vgpuError_t err;

	if (!event->sync)
		return stream_follow(stream, event->point);
	err = shared_point(event, &wait.point);
	if (err)
		return err;
	wait.signal = tool_await_signal(stream);
	err = stream_call(stream, run_shared_wait, &wait, sizeof(wait));
	if (err) {
		tool_signal(wait.signal, false);
		vgpu_be_timeline_put(wait.point.timeline);
	}
	return err;
}

/* Returns vgpuErrorNotReady if the event has not happened and @wait is false. Sleeps. */
static vgpuError_t event_check(struct vgpu_event *event, bool wait)
{
	vgpuError_t err = handle_check(event, HANDLE_EVENT) ?: capture_forbid_event(event);
	struct vgpu_be_point shared;
	struct client *client;
	struct point own = {};
	bool is_shared;

	if (err)
		return err;
	/* The event may be destroyed or recorded again meanwhile. */
	client = client_get(event->client);
	point_store(&own, event->point);
	is_shared = event->sync;
	if (is_shared) {
		err = shared_point(event, &shared);
		if (!err && !await_shared(shared, wait ? VGPU_BE_FOREVER : 0))
			err = vgpuErrorNotReady;
		/* Only this tells of a fault. */
		point_reached(own);
	} else if (wait) {
		err = point_wait(own);
	} else if (!point_reached(own)) {
		err = vgpuErrorNotReady;
	}
	if (!err) {
		if (is_shared)
			tool_host_wait_published();
		tool_host_wait(own);
		streams_synced(client);
	}
	stream_put(own.stream);
	err = client_check(client) ?: err;
	client_put(client);
	return err;
}

vgpuError_t vgpuEventCreateWithFlags(vgpuEvent_t *result, unsigned int flags)
{
	API_CALL;
	struct vgpu_event *event;
	int ret = 0;

	if (!result)
		return fail_null("event");
	if (flags & ~EVENT_FLAGS)
		return fail_flags(flags);
	if ((flags & vgpuEventInterprocess) && !(flags & vgpuEventDisableTiming))
		return fail(vgpuErrorInvalidValue, "an interprocess event must disable timing");
	event = event_create(flags);
	if (!event)
		return last_error();
	if (flags & vgpuEventInterprocess)
		ret = vgpu_be_sync_create(event->client->be, &event->sync);
	if (ret) {
		event_destroy(event);
		return fail_errno(ret, "create an interprocess event");
	}
	*result = event;
	return vgpuSuccess;
}

vgpuError_t vgpuEventCreate(vgpuEvent_t *event)
{
	return vgpuEventCreateWithFlags(event, vgpuEventDefault);
}

vgpuError_t vgpuEventGetFlags(vgpuEvent_t event, unsigned int *flags)
{
	API_CALL;
	vgpuError_t err = flags ? handle_check(event, HANDLE_EVENT) : fail_null("flags");

	if (!err)
		*flags = event->flags;
	return err;
}

vgpuError_t vgpuEventCreateUser(vgpuEvent_t *result)
{
	API_CALL;
	struct vgpu_stream *stream;
	struct vgpu_event *event;

	if (!result)
		return fail_null("event");
	event = event_create(vgpuEventDisableTiming);
	if (!event)
		return last_error();
	/* It is in no client's list, so that synchronizing does not wait for the event. */
	stream = zalloc(sizeof(*stream));
	if (!stream) {
		event_destroy(event);
		return last_error();
	}
	stream->id = runtime_new_id();
	stream->queued = 1;
	TAILQ_INIT(&stream->retiring);
	pthread_cond_init(&stream->wake, NULL);
	pthread_cond_init(&stream->progress, NULL);
	point_store(&event->point, stream_tail(stream));
	event->user = true;
	*result = event;
	return vgpuSuccess;
}

vgpuError_t vgpuEventSignal(vgpuEvent_t event)
{
	API_CALL;
	vgpuError_t err = handle_check(event, HANDLE_EVENT);

	if (err)
		return err;
	if (!event->user)
		return fail(vgpuErrorInvalidValue, "only a user event can be signalled");
	signal_user(event);
	return vgpuSuccess;
}

vgpuError_t vgpuEventDestroy(vgpuEvent_t event)
{
	API_CALL;
	vgpuError_t err = handle_check(event, HANDLE_EVENT);

	if (!err)
		event_destroy(event);
	return err;
}

vgpuError_t vgpuEventRecordWithFlags(vgpuEvent_t event, vgpuStream_t handle, unsigned int flags)
{
	API_CALL;
	vgpuGraphNodeParams work = { .type = vgpuGraphNodeTypeEventRecord, .event = event };
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream || handle_check(event, HANDLE_EVENT) || check_record(stream, event))
		return last_error();
	if (flags & ~vgpuEventRecordExternal)
		return fail_flags(flags);
	if (stream->capture && !flags)
		return capture_record(stream, event);
	return work_submit(stream, &work);
}

vgpuError_t vgpuEventRecord(vgpuEvent_t event, vgpuStream_t stream)
{
	return vgpuEventRecordWithFlags(event, stream, vgpuEventRecordDefault);
}

vgpuError_t vgpuStreamWaitEvent(vgpuStream_t handle, vgpuEvent_t event, unsigned int flags)
{
	API_CALL;
	vgpuGraphNodeParams work = { .type = vgpuGraphNodeTypeWaitEvent, .event = event };
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream || handle_check(event, HANDLE_EVENT))
		return last_error();
	if (flags & ~vgpuEventWaitExternal)
		return fail_flags(flags);
	if ((stream->capture || event->capture_id) && !flags)
		return capture_follow(stream, event);
	return work_submit(stream, &work);
}

vgpuError_t vgpuEventQuery(vgpuEvent_t event)
{
	API_CALL;

	return event_check(event, false);
}

vgpuError_t vgpuEventSynchronize(vgpuEvent_t event)
{
	API_CALL;

	return event_check(event, true);
}

static vgpuError_t read_time(struct vgpu_event *event, uint64_t *ns)
{
	vgpuError_t err = handle_check(event, HANDLE_EVENT) ?: capture_check_event(event);

	if (err)
		return err;
	if (!event->timestamp)
		return fail(vgpuErrorInvalidResourceHandle, "the event %s",
			    event->flags & vgpuEventDisableTiming ? "has timing disabled" :
								    "has not been recorded");
	err = event_check(event, false);
	if (!err)
		*ns = *(uint64_t *)allocation_alias(event->timestamp);
	return err;
}

vgpuError_t vgpuEventGetTimestamp(uint64_t *ns, vgpuEvent_t event)
{
	API_CALL;

	return ns ? read_time(event, ns) : fail_null("ns");
}

vgpuError_t vgpuEventElapsedTime(float *ms, vgpuEvent_t start, vgpuEvent_t end)
{
	API_CALL;
	uint64_t from, to;
	vgpuError_t err;

	if (!ms)
		return fail_null("ms");
	err = read_time(start, &from) ?: read_time(end, &to);
	if (!err)
		*ms = (float)((double)(int64_t)(to - from) / 1e6);
	return err;
}

static int open_sync(void *sync)
{
	return vgpu_be_sync_export(sync);
}

vgpuError_t vgpuIpcGetEventHandle(vgpuIpcHandle *handle, vgpuEvent_t event)
{
	API_CALL;
	vgpuError_t err = handle_check(event, HANDLE_EVENT);

	if (err)
		return err;
	if (!handle)
		return fail_null("handle");
	if (!event->sync)
		return fail(vgpuErrorInvalidResourceHandle, "the event is not an interprocess one");
	if (!event->export)
		event->export = ipc_offer(open_sync, event->sync);
	if (!event->export)
		return last_error();
	ipc_make_handle(handle, event->export, (struct ipc_object){ .kind = IPC_EVENT });
	return vgpuSuccess;
}

vgpuError_t vgpuIpcOpenEventHandle(vgpuEvent_t *result, vgpuIpcHandle handle)
{
	API_CALL;
	struct ipc_object object = { .kind = IPC_EVENT };
	struct vgpu_event *event;
	int fd, ret;

	if (!result)
		return fail_null("event");
	fd = ipc_fetch(&handle, &object);
	if (fd < 0)
		return last_error();
	event = event_create(vgpuEventDisableTiming | vgpuEventInterprocess);
	ret = event ? vgpu_be_sync_import(event->client->be, fd, &event->sync) : 0;
	close(fd);
	if (!event)
		return last_error();
	if (ret) {
		event_destroy(event);
		return fail_errno(ret, "import the event");
	}
	*result = event;
	return vgpuSuccess;
}
