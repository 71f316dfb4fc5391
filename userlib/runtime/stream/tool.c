// SPDX-License-Identifier: MIT
/* Turns the work of streams into the events of an analysis tool. */
#include "../memory/memory.h"
#include "tool.h"

void tool_retire(struct vgpu_stream *stream, const struct allocation *allocation)
{
	for_each_tool(tool, retire)
		tool->retire(tool, (uintptr_t)allocation->address,
			     (struct vgpu_tool_point){ stream->id, stream->queued + 1 });
}

static struct vgpu_tool_point name_point(struct point point)
{
	return (struct vgpu_tool_point){ point.stream ? point.stream->id : 0, point.value };
}

void tool_enqueue(struct vgpu_stream *stream, struct point after, struct vgpu_packet *packet)
{
	struct vgpu_tool_operation operation = {
		.point = { stream->id, stream->queued + 1 },
		.after = name_point(after),
		/* A user event's stream has no client. */
		.after_unknown = after.stream && !after.stream->client,
		.packet = packet,
	};

	if (packet && packet->type == VGPU_PACKET_LAUNCH) {
		operation.launch = ++runtime.tools.nr_launches;
		((struct vgpu_packet_launch *)packet)->env[VGPU_TOOL_LAUNCH_ID_ENV] |=
			operation.launch % VGPU_TOOL_LAUNCH_IDS << VGPU_TOOL_LAUNCH_ID_SHIFT;
	}
	for_each_tool(tool, enqueue)
		tool->enqueue(tool, &operation);
}

void tool_wait_unknown(struct vgpu_stream *stream)
{
	struct vgpu_tool_operation operation = { .point = name_point(stream_tail(stream)),
						 .after_unknown = true };

	for_each_tool(tool, enqueue)
		tool->enqueue(tool, &operation);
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
	return stream_call(stream, run_transfer, &transfer, sizeof(transfer));
}

void tool_host_wait(struct point point)
{
	if (point.stream && point.stream->client)
		for_each_tool(tool, host_wait)
			tool->host_wait(tool, name_point(point));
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
