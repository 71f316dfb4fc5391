// SPDX-License-Identifier: MIT
/* The one way into a stream for copies, fills, events and callbacks, from calls and from graphs. */
#include "capture.h"
#include "copy.h"
#include "event.h"
#include "host_op.h"
#include "tool.h"

struct callback {
	vgpuStreamCallback_t function;
	vgpuStream_t handle;
	void *data;
};

static void run_host_function(struct vgpu_stream *stream, void *argument)
{
	const vgpuHostNodeParams *host = argument;

	if (stream->client->error)
		return;
	tool_host_wait((struct point){ stream, stream->submitted });
	client_flush_output(stream->client);
	runtime_unlock();
	host->function(host->data);
	runtime_lock();
}

static void run_callback(struct vgpu_stream *stream, void *argument)
{
	const struct callback *callback = argument;
	vgpuError_t status = client_check(stream->client);

	tool_host_wait((struct point){ stream, stream->submitted });
	client_flush_output(stream->client);
	runtime_unlock();
	callback->function(callback->handle, status, callback->data);
	runtime_lock();
}

vgpuError_t work_enqueue(struct vgpu_stream *stream, const vgpuGraphNodeParams *work)
{
	switch (work->type) {
	case vgpuGraphNodeTypeMemcpy:
		return copy_enqueue(stream, &work->copy, false);
	case vgpuGraphNodeTypeMemset:
		return fill_enqueue(stream, &work->fill, false);
	case vgpuGraphNodeTypeHost:
		return stream_call(stream, run_host_function, &work->host, sizeof(work->host));
	case vgpuGraphNodeTypeHostOp:
		return host_op_enqueue(stream, &work->hostOp);
	case vgpuGraphNodeTypeWaitEvent:
		return handle_check(work->event, HANDLE_EVENT) ?: event_follow(stream, work->event);
	case vgpuGraphNodeTypeEventRecord:
		return handle_check(work->event, HANDLE_EVENT) ?: event_record(stream, work->event);
	default:
		return vgpuSuccess;
	}
}

vgpuError_t work_submit(vgpuStream_t handle, const vgpuGraphNodeParams *work)
{
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream)
		return last_error();
	if (stream->capture) {
		vgpuGraphNodeParams params = *work;

		return capture_add(stream, &params);
	}
	return stream_begin(stream) ?: work_enqueue(stream, work);
}

vgpuError_t vgpuLaunchHostFunc(vgpuStream_t stream, vgpuHostFn_t function, void *data)
{
	API_CALL;
	vgpuGraphNodeParams work = { .type = vgpuGraphNodeTypeHost, .host = { function, data } };

	return function ? work_submit(stream, &work) : fail_null("function");
}

vgpuError_t vgpuStreamAddCallback(vgpuStream_t handle, vgpuStreamCallback_t function, void *data,
				  unsigned int flags)
{
	API_CALL;
	struct callback callback = { function, handle, data };
	struct vgpu_stream *stream = stream_lookup(handle);

	if (!stream)
		return last_error();
	if (!function)
		return fail_null("callback");
	if (flags)
		return fail_flags(flags);
	if (capture_forbid(stream, "a stream callback") || stream_begin(stream))
		return last_error();
	return stream_call(stream, run_callback, &callback, sizeof(callback));
}

int vgpuThreadIsInCallback(void)
{
	return self.calls_back;
}
