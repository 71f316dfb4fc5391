// SPDX-License-Identifier: MIT
/*
 * Host operations. One is held back like a callback, so no fence waits for it. It names each range
 * while it runs, which is when a kernel would use it: a pointer may have been written by the work
 * before, and a graph's memory may have moved since the node was made.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../memory/memory.h"
#include "capture.h"
#include "host_op.h"
#include "measure.h"
#include "pending.h"
#include "tool.h"

/* A batch goes round its few operands, so looking this far back finds most blocks already held. */
#define RECENT_BLOCKS 8

/* What a stream holds back. */
struct held_op {
	vgpuHostOpParams params;
	struct vgpu_tool_point point;
	uint64_t argument[];
};

struct vgpu_host_op {
	const struct held_op *held;
	struct vgpu_stream *stream;
	/* Whose view of memory it has, as a bit. */
	uint64_t client;
	/* References that keep its ranges mapped, whatever other threads free. */
	struct vector blocks, storages;
	uint64_t bytes;
};

static uint64_t client_bit_of(const struct vgpu_stream *stream, const struct vgpu_context *context)
{
	if (!context)
		return client_bit(stream->client);
	return handle_is(context, HANDLE_CONTEXT) && context->client ? client_bit(context->client) :
								       0;
}

static void run(struct vgpu_stream *stream, const struct held_op *held, const void *argument)
{
	struct vgpu_host_op op = { .held = held,
				   .stream = stream,
				   .client = client_bit_of(stream, held->params.context) };
	uint64_t start = runtime.recorder ? measure_clock() : 0;

	if (stream->client->error)
		return;
	runtime_unlock();
	held->params.function(&op, argument);
	runtime_lock();
	if (runtime.recorder)
		measure_host_op(stream, held->params.name, op.bytes, start);
	for (size_t i = 0; i < op.blocks.count; i++) {
		storage_put(op.storages.items[i]);
		block_put(op.blocks.items[i]);
	}
	vector_free(&op.blocks);
	vector_free(&op.storages);
}

static void run_held(struct vgpu_stream *stream, void *data)
{
	const struct held_op *held = data;

	run(stream, held, held->argument);
}

static void run_now(struct vgpu_stream *stream, void *data)
{
	const struct held_op *held = data;

	run(stream, held, held->params.argument);
}

vgpuError_t host_op_check(const vgpuHostOpParams *params)
{
	if (!params->name || !params->function || (params->size && !params->argument))
		return fail_null("the operation's name, function or argument");
	if (params->size > PTRDIFF_MAX / 2)
		return fail(vgpuErrorInvalidValue, "an argument cannot have %zu bytes",
			    params->size);
	if (params->flags & ~(vgpuHostOpBrief | vgpuHostOpWait))
		return fail_flags(params->flags);
	if (params->context && handle_check(params->context, HANDLE_CONTEXT))
		return last_error();
	return check_reserved(params->reserved, sizeof(params->reserved));
}

vgpuError_t host_op_enqueue(struct vgpu_stream *stream, const vgpuHostOpParams *params)
{
	struct held_op *held = zalloc(sizeof(*held) + params->size);
	vgpuError_t err;

	if (!held)
		return last_error();
	held->params = *params;
	held->point = tool_next_point(stream);
	if (params->size)
		memcpy(held->argument, params->argument, params->size);
	err = stream_call(stream, run_held, held, sizeof(*held) + params->size);
	free(held);
	if (!err)
		pending_add(stream);
	return err;
}

static vgpuError_t launch(struct vgpu_stream *stream, const vgpuHostOpParams *params)
{
	struct held_op now = { .params = *params };

	if (!params->flags || (uintptr_t)params->argument % sizeof(uint64_t) ||
	    !point_reached(stream_tail(stream)))
		return host_op_enqueue(stream, params);
	now.point = tool_next_point(stream);
	return stream_call_now(stream, run_now, &now);
}

vgpuError_t vgpuLaunchHostOp(const vgpuHostOpParams *params, vgpuStream_t handle)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream)
		return last_error();
	if (!params)
		return fail_null("params");
	if (host_op_check(params))
		return last_error();
	if (params->flags & vgpuHostOpWait)
		return capture_forbid(stream, "a call that gives its result to the host") ?:
			       stream_begin(stream)					  ?:
			       point_wait(stream_tail(stream))				  ?:
			       launch(stream, params)					  ?:
			       stream_sync(stream);
	if (stream->capture) {
		vgpuGraphNodeParams node = { .type = vgpuGraphNodeTypeHostOp, .hostOp = *params };

		node.hostOp.context = params->context ?: stream->client->context;
		return capture_add(stream, &node);
	}
	stream_throttle_calls(stream, run_held);
	return stream_begin(stream) ?: launch(stream, params);
}

static vgpuError_t fault(struct vgpu_host_op *op, vgpuError_t error, enum vgpu_fault_reason reason,
			 const char *text)
{
	struct client *client = op->stream->client;
	char message[MESSAGE_SIZE];

	snprintf(message, sizeof(message), "%s in %.100s: %.800s",
		 reason ? vgpu_fault_name(reason) : "failure", op->held->params.name, text);
	if (!client->error)
		for_each_tool(tool, fault)
			tool->fault(tool, &(struct vgpu_fault){ .reason = reason }, message);
	client_kill(client, error, message);
	return client_check(client);
}

vgpuError_t vgpuHostOpFault(vgpuHostOp_t op, vgpuError_t error, const char *message)
{
	API_CALL;

	if (!op || !message)
		return fail_null("op or message");
	if (!error)
		return fail(vgpuErrorInvalidValue, "a fault needs an error");
	return fault(op, error, VGPU_FAULT_NONE, message);
}

static const struct allocation *find_retiring_in(const struct vgpu_stream *stream,
						 const char *start, size_t span)
{
	const struct allocation *allocation;

	TAILQ_FOREACH(allocation, &stream->retiring, retiring) {
		size_t offset = (uintptr_t)start - (uintptr_t)allocation->address;

		if (offset < allocation->size && span <= allocation->size - offset)
			return allocation;
	}
	return NULL;
}

/*
 * A free that is queued behind the operation has already taken the allocation out of sight, and its
 * addresses may be another's by now. Earlier frees have ended, so it is among the first in its list.
 */
static const struct allocation *find_retiring(const struct vgpu_stream *own, const char *start,
					      size_t span)
{
	const struct allocation *found = find_retiring_in(own, start, span);
	const struct vgpu_stream *stream;

	for (int i = 0; i < MAX_CLIENTS && !found; i++)
		if (runtime.clients[i])
			TAILQ_FOREACH(stream,
				      &runtime.clients[i]->stream_lists[STREAMS_ACTIVE].streams,
				      places[STREAMS_ACTIVE])
				found = found ?: find_retiring_in(stream, start, span);
	return found;
}

/* Returns the block that the range starts in, or NULL and @why there is none. */
static struct block *find_block(const struct vgpu_host_op *op, const vgpuHostOpRange *range,
				size_t span, const char **why)
{
	const struct allocation *allocation = allocation_find(range->address);
	struct coverage coverage = {};

	*why = allocation ? "runs past the end of its allocation" :
			    "is not allocated memory of the device";
	if (allocation)
		coverage = allocation_cover(allocation, range->address, span);
	if (coverage.size < span) {
		allocation = find_retiring(op->stream, range->address, span);
		if (!allocation)
			return NULL;
		coverage = allocation_cover(allocation, range->address, span);
	}
	*why = "is memory that this context has no such access to";
	if (!(op->client & (range->access & vgpuHostOpWrite ? coverage.writers : coverage.readers)))
		return NULL;
	return allocation->block;
}

static vgpuError_t hold(struct vgpu_host_op *op, struct block *block)
{
	size_t count = op->blocks.count;

	for (size_t i = count - min_size(count, RECENT_BLOCKS); i < count; i++)
		if (op->blocks.items[i] == block && op->storages.items[i] == block->storage)
			return vgpuSuccess;
	if (vector_reserve(&op->blocks, 1) || vector_reserve(&op->storages, 1))
		return fault(op, last_error(), VGPU_FAULT_NONE, "the host is out of memory");
	vector_add(&op->blocks, block_get(block));
	vector_add(&op->storages, storage_get(block->storage));
	return vgpuSuccess;
}

static void announce(const struct vgpu_host_op *op, const vgpuHostOpRange *range,
		     enum vgpu_fault_reason reason, const char *why)
{
	struct vgpu_tool_host_access access = { op->held->point, op->held->params.name, range,
						reason, why };

	for_each_tool(tool, host_access)
		tool->host_access(tool, &access);
}

static vgpuError_t refuse(struct vgpu_host_op *op, const vgpuHostOpRange *range, size_t span,
			  enum vgpu_fault_reason reason, const char *why)
{
	char text[MESSAGE_SIZE];

	snprintf(text, sizeof(text), "%.100s, %zu bytes at %#zx, %s", range->name ?: "an operand",
		 span, (size_t)range->address, why);
	announce(op, range, reason, text);
	return fault(op,
		     reason == VGPU_FAULT_MISALIGNED ? vgpuErrorMisalignedAddress :
						       vgpuErrorIllegalAddress,
		     reason, text);
}

/* The bytes from its first to its last, or more than any allocation has. */
static size_t span_of(const vgpuHostOpRange *range)
{
	size_t span;

	if (__builtin_mul_overflow(range->height - 1, range->pitch, &span) ||
	    __builtin_add_overflow(span, range->width, &span))
		return SIZE_MAX;
	return span;
}

vgpuError_t vgpuHostOpMap(void **host, vgpuHostOp_t op, const vgpuHostOpRange *range)
{
	API_CALL;
	struct block *block;
	const char *why;
	size_t span;

	if (!host || !op || !range)
		return fail_null("host, op or range");
	*host = NULL;
	if (!range->width || !range->height)
		return vgpuSuccess;
	span = span_of(range);
	block = find_block(op, range, span, &why);
	if (!block)
		return refuse(op, range, span, VGPU_FAULT_ADDRESS, why);
	if (range->alignment && (uintptr_t)range->address & (range->alignment - 1))
		return refuse(op, range, span, VGPU_FAULT_MISALIGNED,
			      "is not aligned to its elements");
	if (hold(op, block))
		return last_error();
	announce(op, range, VGPU_FAULT_NONE, NULL);
	op->bytes += range->width * range->height;
	*host = block->alias + ((const char *)range->address - block->address);
	return vgpuSuccess;
}
