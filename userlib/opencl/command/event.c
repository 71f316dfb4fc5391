// SPDX-License-Identifier: MIT
/* Events as the application sees them: status, callbacks, times, and user events. */
#include "command.h"

static void event_destroy(void *object)
{
	cl_event event = object;
	struct event_callback *callback;

	for (size_t i = 0; i < ARRAY_SIZE(event->callbacks); i++) {
		while ((callback = STAILQ_FIRST(&event->callbacks[i]))) {
			STAILQ_REMOVE_HEAD(&event->callbacks[i], link);
			free(callback);
		}
	}
	/* Only a command that was never enqueued still has these. */
	while (event->nr_waits)
		object_drop(event->waits[--event->nr_waits]);
	command_drop_uses(event);
	if (event->start)
		vgpuEventDestroy(event->start);
	if (event->fence)
		vgpuEventDestroy(event->fence);
	object_drop(event->queue ?: (void *)event->context);
}

cl_event event_create(size_t size, cl_context context, cl_command_queue queue)
{
	cl_event event = object_create(size, OBJECT_EVENT, event_destroy);

	if (!event)
		return NULL;
	event->context = context;
	event->queue = queue;
	for (size_t i = 0; i < ARRAY_SIZE(event->callbacks); i++)
		STAILQ_INIT(&event->callbacks[i]);
	STAILQ_INIT(&event->blocked);
	object_hold(queue ?: (void *)context);
	return event;
}

/* Of those that are due, the one for the earliest state. */
static struct event_callback *take_due_callback(cl_event event)
{
	struct event_callback *due = NULL;

	pthread_mutex_lock(&event->context->lock);
	for (cl_int status = CL_SUBMITTED; !due && status >= CL_COMPLETE; status--) {
		due = event->status <= status ? STAILQ_FIRST(&event->callbacks[status]) : NULL;
		if (due)
			STAILQ_REMOVE_HEAD(&event->callbacks[status], link);
	}
	pthread_mutex_unlock(&event->context->lock);
	return due;
}

void event_notify(cl_event event)
{
	struct event_callback *callback;

	while ((callback = take_due_callback(event))) {
		cl_int status = event->status;

		callback->function(event, status < 0 ? status : callback->status, callback->data);
		free(callback);
	}
}

cl_int clSetEventCallback(cl_event event, cl_int status,
			  void(CL_CALLBACK *function)(cl_event event, cl_int status, void *data),
			  void *data)
{
	struct event_callback *callback;

	if (!object_is(event, OBJECT_EVENT))
		return CL_INVALID_EVENT;
	if (!function || status < CL_COMPLETE || status > CL_SUBMITTED)
		return CL_INVALID_VALUE;
	callback = malloc(sizeof(*callback));
	if (!callback)
		return CL_OUT_OF_HOST_MEMORY;
	*callback = (struct event_callback){ .status = status, .function = function, .data = data };

	/* The callback may release the event. */
	object_hold(event);
	pthread_mutex_lock(&event->context->lock);
	STAILQ_INSERT_TAIL(&event->callbacks[status], callback, link);
	pthread_mutex_unlock(&event->context->lock);
	event_notify(event);
	if (event->queue && event->status == CL_SUBMITTED)
		queue_watch(event->queue);
	object_drop(event);
	return CL_SUCCESS;
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
	cl_event event;

	if (!object_is(context, OBJECT_CONTEXT))
		return refuse(CL_INVALID_CONTEXT, errcode_ret);
	event = event_create(sizeof(*event), context, NULL);
	if (!event)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	event->type = CL_COMMAND_USER;
	event->status = CL_SUBMITTED;
	return created(event, CL_SUCCESS, errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
	cl_context context;
	bool first;

	if (!object_is(event, OBJECT_EVENT) || event->queue)
		return CL_INVALID_EVENT;
	if (status > CL_COMPLETE)
		return CL_INVALID_VALUE;
	context = event->context;

	/* A thread that waits for the event may release it at once. */
	object_hold(event);
	pthread_mutex_lock(&context->lock);
	first = event->status == CL_SUBMITTED;
	if (first) {
		event->status = status;
		event_unblock(event);
	}
	pthread_cond_broadcast(&context->progress);
	pthread_mutex_unlock(&context->lock);
	event_notify(event);
	context_schedule(context);
	object_drop(event);
	return first ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
	cl_int err = CL_SUCCESS;

	if (!count || !events)
		return CL_INVALID_VALUE;
	for (cl_uint i = 0; i < count; i++) {
		if (!object_is(events[i], OBJECT_EVENT))
			return CL_INVALID_EVENT;
		if (events[i]->context != events[0]->context)
			return CL_INVALID_CONTEXT;
	}
	for (cl_uint i = 0; i < count; i++)
		object_hold(events[i]);
	for (cl_uint i = 0; i < count; i++) {
		if (event_wait(events[i]) < 0)
			err = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
		object_drop(events[i]);
	}
	return err;
}

cl_int clRetainEvent(cl_event event)
{
	return object_retain(event, OBJECT_EVENT) ? CL_SUCCESS : CL_INVALID_EVENT;
}

cl_int clReleaseEvent(cl_event event)
{
	return object_release(event, OBJECT_EVENT) ? CL_SUCCESS : CL_INVALID_EVENT;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
		      size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };

	if (!object_is(event, OBJECT_EVENT))
		return CL_INVALID_EVENT;
	switch (name) {
	case CL_EVENT_COMMAND_QUEUE:
		return reply_as(&reply, cl_command_queue, event->queue);
	case CL_EVENT_CONTEXT:
		return reply_as(&reply, cl_context, event->context);
	case CL_EVENT_COMMAND_TYPE:
		return reply_as(&reply, cl_command_type, event->type);
	case CL_EVENT_COMMAND_EXECUTION_STATUS:
		return reply_as(&reply, cl_int, event_poll(event));
	case CL_EVENT_REFERENCE_COUNT:
		return reply_as(&reply, cl_uint, event->base.refs);
	default:
		return CL_INVALID_VALUE;
	}
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
			       size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };

	if (!object_is(event, OBJECT_EVENT))
		return CL_INVALID_EVENT;
	if (!event->profiled || event_poll(event) != CL_COMPLETE)
		return CL_PROFILING_INFO_NOT_AVAILABLE;
	switch (name) {
	case CL_PROFILING_COMMAND_QUEUED:
		return reply_as(&reply, cl_ulong, event->queued_at);
	case CL_PROFILING_COMMAND_SUBMIT:
		return reply_as(&reply, cl_ulong, event->submitted_at);
	case CL_PROFILING_COMMAND_START:
		return reply_as(&reply, cl_ulong, event->started_at);
	case CL_PROFILING_COMMAND_END:
	case CL_PROFILING_COMMAND_COMPLETE:
		return reply_as(&reply, cl_ulong, event->ended_at);
	default:
		return CL_INVALID_VALUE;
	}
}
