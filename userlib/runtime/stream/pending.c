// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "../core/tool.h"
#include "measure.h"
#include "pending.h"
#include "tool_log.h"

#define POLL_US 1000
#define MIN_ROOM 16
#define NO_ID (-1)

struct entry {
	/* It holds a reference to its stream. */
	struct point end;
	int id;
	/* It was pending when the process began to exit. */
	bool is_awaited;
};

static struct {
	/* Some may have ended. They are swept out when the room is used up. */
	struct entry *entries;
	size_t count, room;
	bool is_busy;
	/* Ids from @nr_ids on have never been used. */
	uint16_t free_ids[VGPU_TOOL_LAUNCH_IDS];
	uint32_t nr_free_ids, nr_ids;
} pending;

static void set_busy(bool is_busy)
{
	if (pending.is_busy == is_busy)
		return;
	pending.is_busy = is_busy;
	for_each_tool(tool, log) {
		tool->log->header->nr_busy += is_busy ? 1 : -1;
		tool_log_note_progress(tool->log);
	}
}

/* Removes an entry if its work has ended, or was refused by the device and so never counted. */
static bool drop(size_t index)
{
	struct entry entry = pending.entries[index];

	if (entry.end.value <= entry.end.stream->queued && !point_reached(entry.end))
		return false;
	pending.entries[index] = pending.entries[--pending.count];
	if (entry.id != NO_ID)
		pending.free_ids[pending.nr_free_ids++] = entry.id;
	stream_put(entry.end.stream);
	return true;
}

static void sweep(void)
{
	for (size_t i = 0; i < pending.count;)
		if (!drop(i))
			i++;
}

static bool make_room(void)
{
	struct entry *entries;
	size_t room;

	if (pending.count < pending.room)
		return true;
	sweep();
	room = 2 * pending.count + MIN_ROOM;
	entries = reallocarray(pending.entries, room, sizeof(*entries));
	if (entries) {
		pending.entries = entries;
		pending.room = room;
	}
	return pending.count < pending.room;
}

static void add(struct vgpu_stream *stream, uint64_t value, int id)
{
	pending.entries[pending.count++] =
		(struct entry){ { stream_get(stream), value }, id, false };
	set_busy(true);
}

void pending_add(struct vgpu_stream *stream)
{
	struct entry *last = pending.count ? &pending.entries[pending.count - 1] : NULL;

	if (!TOOL_HAS(log))
		return;
	if (last && last->end.stream == stream && last->id == NO_ID && !last->is_awaited)
		last->end.value = stream->queued;
	else if (make_room())
		add(stream, stream->queued, NO_ID);
	else
		for_each_tool(tool, log)
			tool_log_gap(tool->log->header, "had no memory to keep track of its work");
}

static bool has_free_id(void)
{
	return pending.nr_free_ids || pending.nr_ids < VGPU_TOOL_LAUNCH_IDS;
}

vgpuError_t pending_add_launch(struct vgpu_stream *stream, uint16_t *id)
{
	if (!has_free_id())
		sweep();
	if (!has_free_id())
		return vgpuErrorNotReady;
	if (!make_room())
		return fail_errno(-ENOMEM, "keep track of a launch");
	*id = pending.nr_free_ids ? pending.free_ids[--pending.nr_free_ids] : pending.nr_ids++;
	add(stream, stream->submitted + 1, *id);
	return vgpuSuccess;
}

void pending_update(void)
{
	while (pending.count && drop(pending.count - 1))
		continue;
	set_busy(pending.count);
}

/* Returns whether any of that work is left, and a number that changes as it gets done. */
static bool is_awaiting(uint64_t *progress)
{
	bool awaiting = false;

	sweep();
	*progress = 0;
	for (size_t i = 0; i < pending.count; i++) {
		const struct entry *entry = &pending.entries[i];

		awaiting |= entry->is_awaited;
		if (entry->is_awaited)
			*progress += entry->end.value - entry->end.stream->completed;
	}
	return awaiting;
}

/* A kernel may wait for a host that is gone, so there must be an end to this. */
static bool await(uint64_t patience_ns)
{
	uint64_t since = measure_clock(), before = 0, progress;

	while (is_awaiting(&progress)) {
		for_each_tool(tool, log)
			progress += (uint64_t)tool->log->progress << 32;
		if (progress != before)
			since = measure_clock();
		if (measure_clock() - since >= patience_ns)
			return false;
		before = progress;
		runtime_unlock();
		usleep(POLL_US);
		runtime_lock();
	}
	return true;
}

void pending_finish(void)
{
	size_t seconds = 0;

	for_each_tool(tool, log)
		seconds = max_size(seconds, tool->log->header->wait_seconds);
	for (size_t i = 0; i < pending.count; i++)
		pending.entries[i].is_awaited = true;
	if (await(seconds * 1000000000)) {
		set_busy(pending.count);
		return;
	}
	for_each_tool(tool, log)
		tool_log_gap(tool->log->header,
			     "exited with work on the device that did not end within --wait=%zu",
			     seconds);
	set_busy(false);
}
