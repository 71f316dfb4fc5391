// SPDX-License-Identifier: MIT
/* Turns what libvgpu does into the events of an analysis tool. */
#include "../memory/memory.h"
#include "tool.h"

#define GAP_SIZE (4 * KIB)
#define QUARANTINE_SIZE (256 * MIB)

/* Freed allocations whose addresses are not to be used again yet, oldest first. */
static TAILQ_HEAD(, allocation) quarantine = TAILQ_HEAD_INITIALIZER(quarantine);
static size_t quarantined;

static void announce(struct vgpu_tool_memory memory)
{
	if (TOOL_HAS(allocate))
		runtime.tool->allocate(runtime.tool, &memory);
}

static enum vgpu_tool_memory_kind kind_of(const struct allocation *allocation)
{
	if (allocation->role == ROLE_INTERNAL)
		return VGPU_TOOL_INTERNAL;
	if (allocation->block->kind != MEMORY_DEVICE)
		return allocation->block->kind == MEMORY_HOST ? VGPU_TOOL_PINNED :
								VGPU_TOOL_MANAGED;
	if (allocation->role == ROLE_PLAIN || allocation->role == ROLE_GRAPH ||
	    allocation->role == ROLE_ARRAY)
		return VGPU_TOOL_DEVICE;
	return VGPU_TOOL_ALIASED;
}

void tool_allocate(const struct allocation *allocation)
{
	if (allocation->role != ROLE_VARIABLE)
		announce((struct vgpu_tool_memory){ (uintptr_t)allocation->address,
						    allocation->size, kind_of(allocation), NULL });
}

void tool_export(const struct allocation *allocation)
{
	announce((struct vgpu_tool_memory){ (uintptr_t)allocation->address, allocation->size,
					    VGPU_TOOL_ALIASED, NULL });
}

void tool_heap(const struct allocation *allocation)
{
	announce((struct vgpu_tool_memory){ (uintptr_t)allocation->address, allocation->size,
					    VGPU_TOOL_HEAP, NULL });
}

void tool_variable(uint64_t address, uint64_t size, const char *name)
{
	announce((struct vgpu_tool_memory){ address, size, VGPU_TOOL_VARIABLE, name });
}

static void shrink_quarantine(size_t size)
{
	while (quarantined > size) {
		struct allocation *oldest = TAILQ_FIRST(&quarantine);

		TAILQ_REMOVE(&quarantine, oldest, retiring);
		quarantined -= oldest->capacity;
		allocation_dispose(oldest);
	}
}

bool tool_release(struct allocation *allocation)
{
	if (TOOL_HAS(release))
		runtime.tool->release(runtime.tool, (uintptr_t)allocation->address,
				      allocation->size);
	if (!TOOL_HAS(spaces_memory) || allocation->role != ROLE_PLAIN)
		return false;
	shrink_quarantine(QUARANTINE_SIZE);
	TAILQ_INSERT_TAIL(&quarantine, allocation, retiring);
	quarantined += allocation->capacity;
	return true;
}

void tool_release_all(void)
{
	shrink_quarantine(0);
}

void tool_retire(struct vgpu_stream *stream, const struct allocation *allocation)
{
	if (TOOL_HAS(retire))
		runtime.tool->retire(runtime.tool, (uintptr_t)allocation->address,
				     (struct vgpu_tool_point){ stream->id, stream->queued + 1 });
}

vgpuError_t tool_refused(enum vgpu_tool_call call, const void *address)
{
	if (TOOL_HAS(refused) && last_error() == vgpuErrorInvalidValue)
		runtime.tool->refused(runtime.tool, call, (uintptr_t)address, self.message);
	return last_error();
}

size_t tool_gap(void)
{
	return TOOL_HAS(spaces_memory) ? GAP_SIZE : 0;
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
	uint32_t ticket;

	if (!TOOL_HAS(enqueue))
		return;
	ticket = runtime.tool->enqueue(runtime.tool, &operation);
	if (packet && packet->type == VGPU_PACKET_LAUNCH)
		((struct vgpu_packet_launch *)packet)->env[VGPU_TOOL_TICKET_ENV] |=
			ticket << VGPU_TOOL_TICKET_SHIFT;
}

void tool_wait_unknown(struct vgpu_stream *stream)
{
	struct vgpu_tool_operation operation = { .point = name_point(stream_tail(stream)),
						 .after_unknown = true };

	if (TOOL_HAS(enqueue))
		runtime.tool->enqueue(runtime.tool, &operation);
}

static void run_transfer(struct vgpu_stream *stream, void *transfer)
{
	if (!stream || !stream->client->error)
		runtime.tool->transfer(runtime.tool, transfer);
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
	if (TOOL_HAS(host_wait) && point.stream && point.stream->client)
		runtime.tool->host_wait(runtime.tool, name_point(point));
}

int vgpuCheckIsOn(void)
{
	API_CALL;

	return !runtime_init() && TOOL_HAS(set_rules);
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
	if (TOOL_HAS(set_rules))
		runtime.tool->set_rules(runtime.tool, stream->id, rules, count);
	return vgpuSuccess;
}

__attribute__((destructor)) static void tool_exit(void)
{
	if (!TOOL_HAS(exit) || runtime.forked)
		return;
	runtime_lock();
	runtime.tool->exit(runtime.tool);
	runtime_unlock();
}
