// SPDX-License-Identifier: MIT
/* Turns the work of streams into the events of an analysis tool. */
#include "../memory/memory.h"
#include "measure.h"
#include "pending.h"
#include "tool.h"

/*
 * Streams that only tools know of. One comes after all that other processes may have waited for.
 * Each client has two that come after its streams that have ended, blocking ones and others.
 */
#define PUBLISHED UINT64_MAX
#define ENDED_BLOCKING(client) ((client)->id | 1ull << 63)
#define ENDED_OTHERS(client) ((client)->id)

static uint64_t nr_published;

static void announce(struct vgpu_tool_operation operation)
{
	for_each_tool(tool, enqueue)
		tool->enqueue(tool, &operation);
}

static void announce_host_wait(struct vgpu_tool_point point)
{
	for_each_tool(tool, host_wait)
		tool->host_wait(tool, point);
}

void tool_retire(struct vgpu_stream *stream, const struct allocation *allocation)
{
	for_each_tool(tool, retire)
		tool->retire(tool, (uintptr_t)allocation->address,
			     (struct vgpu_tool_point){ stream->id, stream->queued + 1 });
}

static struct vgpu_tool_point name_point(struct point point)
{
	if (point.stream && point.stream->tool_alias.stream)
		return point.stream->tool_alias;
	return (struct vgpu_tool_point){ point.stream ? point.stream->id : 0, point.value };
}

struct vgpu_tool_point tool_next_point(struct vgpu_stream *stream)
{
	return name_point((struct point){ stream, stream->queued + 1 });
}

void tool_enqueue(struct vgpu_stream *stream, struct point after, struct vgpu_packet *packet)
{
	struct vgpu_tool_operation operation = {
		.point = tool_next_point(stream),
		.after = name_point(after),
		/* A user event's stream has no client. */
		.after_signal = after.stream && !after.stream->client,
		.is_nested = stream->tool_alias.stream,
		.packet = packet,
	};

	if (packet && packet->type == VGPU_PACKET_LAUNCH)
		operation.launch = ++runtime.tools.nr_launches;
	/* An observed launch has no counters, so until it is submitted its number is kept there. */
	if (operation.launch && TOOL_HAS(submit))
		((struct vgpu_packet_launch *)packet)->counters = operation.launch;
	announce(operation);
}

vgpuError_t tool_submit(struct vgpu_stream *stream, void *job, size_t size)
{
	struct vgpu_packet_launch *launch = job;
	vgpuError_t err;
	uint16_t id;

	if (runtime.recorder)
		return measure_prepare(stream, job, size);
	if (launch->header.type != VGPU_PACKET_LAUNCH || !launch->counters)
		return vgpuSuccess;
	err = pending_add_launch(stream, &id);
	if (err)
		return err;
	for_each_tool(tool, submit)
		tool->submit(tool, launch->counters, id);
	launch->counters = 0;
	launch->env[VGPU_TOOL_LAUNCH_ID_ENV] |= (uint32_t)id << VGPU_TOOL_LAUNCH_ID_SHIFT;
	return vgpuSuccess;
}

void tool_order(struct vgpu_tool_point later, struct vgpu_tool_point earlier)
{
	announce((struct vgpu_tool_operation){ .point = later, .after = earlier });
}

void tool_nest(struct vgpu_stream *inner, struct vgpu_stream *outer)
{
	inner->tool_alias = name_point((struct point){ outer, outer->submitted + 1 });
}

uint64_t tool_await_signal(struct vgpu_stream *stream)
{
	uint64_t id = runtime_new_id();

	announce((struct vgpu_tool_operation){ .point = tool_next_point(stream),
					       .after = { id, 1 },
					       .after_signal = true,
					       .is_nested = stream->tool_alias.stream });
	return id;
}

void tool_signal(uint64_t id, bool from_outside)
{
	tool_order((struct vgpu_tool_point){ id, 1 },
		   (struct vgpu_tool_point){ from_outside ? PUBLISHED : 0, nr_published });
}

void tool_publish(struct point point)
{
	tool_order((struct vgpu_tool_point){ PUBLISHED, ++nr_published }, name_point(point));
}

void tool_host_wait_published(void)
{
	announce_host_wait((struct vgpu_tool_point){ PUBLISHED, nr_published });
}

void tool_end_stream(struct vgpu_stream *stream)
{
	struct client *client = stream->client;
	bool is_blocking = !(stream->flags & vgpuStreamNonBlocking);

	if (TOOL_HAS(enqueue) && stream->queued)
		tool_order((struct vgpu_tool_point){ is_blocking ? ENDED_BLOCKING(client) :
								   ENDED_OTHERS(client),
						     ++client->nr_ended_streams },
			   name_point(stream_tail(stream)));
}

vgpuError_t tool_follow_ended(struct vgpu_stream *legacy)
{
	struct client *client = legacy->client;

	if (client->nr_followed_streams == client->nr_ended_streams)
		return vgpuSuccess;
	client->nr_followed_streams = client->nr_ended_streams;
	tool_order(tool_next_point(legacy),
		   (struct vgpu_tool_point){ ENDED_BLOCKING(client), client->nr_ended_streams });
	/* A wait for the stream's tail must take this in. */
	return stream_submit_job(legacy, NULL, 0);
}

void tool_host_wait_ended(const struct client *client)
{
	announce_host_wait(
		(struct vgpu_tool_point){ ENDED_BLOCKING(client), client->nr_ended_streams });
	announce_host_wait(
		(struct vgpu_tool_point){ ENDED_OTHERS(client), client->nr_ended_streams });
}

static void run_transfer(struct vgpu_stream *stream, void *transfer)
{
	if (!stream || !stream->client->error)
		for_each_tool(tool, transfer)
			tool->transfer(tool, transfer);
}

vgpuError_t tool_transfer(struct vgpu_stream *stream, const vgpuRegion *dst, const vgpuRegion *src,
			  const vgpuExtent *extent)
{
	struct vgpu_tool_transfer transfer = { .dst = *dst, .extent = *extent };

	if (!TOOL_HAS(transfer))
		return vgpuSuccess;
	if (src)
		transfer.src = *src;
	if (!stream) {
		run_transfer(NULL, &transfer);
		return vgpuSuccess;
	}
	transfer.point = name_point(stream_tail(stream));
	if (stream_call(stream, run_transfer, &transfer, sizeof(transfer)))
		return last_error();
	pending_add(stream);
	return vgpuSuccess;
}

void tool_host_wait(struct point point)
{
	if (point.stream && point.stream->client)
		announce_host_wait(name_point(point));
	pending_update();
}

/* After the program's exit handlers, which may still end its kernels or launch more. */
__attribute__((destructor)) static void tool_exit(void)
{
	if (!(TOOL_HAS(log) || TOOL_HAS(exit)) || runtime.forked)
		return;
	runtime_lock();
	pending_finish();
	for_each_tool(tool, exit)
		tool->exit(tool);
	runtime_unlock();
}

vgpuError_t vgpuCheckNextLaunch(const vgpuCheckRule *rules, size_t count, vgpuStream_t handle)
{
	API_CALL;
	const struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream)
		return last_error();
	if (count && !rules)
		return fail_null("rules");
	for (size_t i = 0; i < count; i++)
		if (rules[i].kind < vgpuCheckReadOnly || rules[i].kind > vgpuCheckSharedGap)
			return fail(vgpuErrorInvalidValue, "%d is no kind of rule", rules[i].kind);
	for_each_tool(tool, set_rules)
		tool->set_rules(tool, stream->id, rules, count);
	return vgpuSuccess;
}
