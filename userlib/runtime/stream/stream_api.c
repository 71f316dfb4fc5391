// SPDX-License-Identifier: MIT
/* The calls that make, describe and wait for streams. */
#include "../context/context.h"
#include "capture.h"

static int clamp_priority(int priority)
{
	if (priority > LEAST_PRIORITY)
		return LEAST_PRIORITY;
	return priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority;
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

	*result = stream_create(client, flags, clamp_priority(priority));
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

vgpuError_t vgpuStreamSetPriority(vgpuStream_t handle, int priority)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream)
		return last_error();
	stream->priority = clamp_priority(priority);
	return vgpuSuccess;
}

vgpuError_t vgpuStreamGetHints(vgpuStream_t handle, vgpuHints *hints)
{
	API_CALL;
	const struct vgpu_stream *stream = describe(handle, hints);

	if (!stream)
		return last_error();
	*hints = stream->hints;
	return vgpuSuccess;
}

vgpuError_t vgpuStreamSetHints(vgpuStream_t handle, const vgpuHints *hints)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream)
		return last_error();
	if (!hints)
		return fail_null("hints");
	stream->hints = *hints;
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

vgpuError_t vgpuCaptureForbidOn(vgpuStream_t handle)
{
	API_CALL;
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream)
		return last_error();
	if (stream == stream->client->legacy)
		return capture_forbid_legacy(stream->client);
	return capture_forbid(stream, "this call");
}

vgpuError_t vgpuCaptureCheckLegacy(void)
{
	API_CALL;
	const struct client *client = client_current();

	return client ? capture_check_legacy(client) : last_error();
}

vgpuError_t vgpuCaptureForbidUnsafe(void)
{
	API_CALL;

	return capture_forbid_unsafe("this call");
}

vgpuError_t vgpuCtxSynchronize(vgpuContext_t context)
{
	API_CALL;
	struct client *client = client_lookup(context);

	if (!client)
		return last_error();
	return capture_forbid_sync(client) ?: streams_drain(client) ?: client_check(client);
}

vgpuError_t vgpuCtxWait(vgpuContext_t context)
{
	API_CALL;
	struct client *client = client_lookup(context);

	return client ? streams_drain(client) ?: client_check(client) : last_error();
}

vgpuError_t vgpuDeviceSynchronize(void)
{
	return vgpuCtxSynchronize(NULL);
}
