// SPDX-License-Identifier: MIT
/* Takes commands from an enqueue to their stream. */
#include <stdalign.h>

#include "command.h"

/* So many commands apart, a queue that nobody waits for looks whether it can retire some. */
#define FENCE_INTERVAL 128

cl_int request_check(const struct request *request)
{
	if (!object_is(request->queue, OBJECT_QUEUE))
		return CL_INVALID_COMMAND_QUEUE;
	if (!request->nr_waits != !request->waits)
		return CL_INVALID_EVENT_WAIT_LIST;
	for (cl_uint i = 0; i < request->nr_waits; i++) {
		if (!object_is(request->waits[i], OBJECT_EVENT))
			return CL_INVALID_EVENT_WAIT_LIST;
		if (request->waits[i]->context != request->queue->context)
			return CL_INVALID_CONTEXT;
	}
	return CL_SUCCESS;
}

cl_event command_create(const struct request *request, command_run_t run, size_t payload_size,
			cl_uint max_uses)
{
	size_t lists = ((size_t)request->nr_waits + max_uses) * sizeof(void *);
	size_t head = round_up(sizeof(struct _cl_event) + lists, alignof(max_align_t));
	cl_command_queue queue = request->queue;
	cl_event command = event_create(head + payload_size, queue->context, queue);

	if (!command)
		return NULL;
	command->type = request->type;
	command->status = CL_QUEUED;
	command->needs_fence = request->event;
	command->profiled = request->event && (queue->flags & CL_QUEUE_PROFILING_ENABLE);
	if (command->profiled)
		command->queued_at = host_time();
	command->run = run;
	command->payload = (char *)command + head;
	command->waits = (cl_event *)(command + 1);
	command->uses = (void **)(command->waits + request->nr_waits);
	for (cl_uint i = 0; i < request->nr_waits; i++)
		command->waits[command->nr_waits++] = object_hold(request->waits[i]);
	return command;
}

void command_use(cl_event command, void *object)
{
	if (object)
		command->uses[command->nr_uses++] = object_hold(object);
}

void command_drop_uses(cl_event command)
{
	while (command->nr_uses)
		object_drop(command->uses[--command->nr_uses]);
}

static bool waits_are_submitted(cl_event command)
{
	for (cl_uint i = 0; i < command->nr_waits; i++) {
		cl_event event = command->waits[i];

		if (event->status > (event->queue ? CL_SUBMITTED : CL_COMPLETE))
			return false;
	}
	return true;
}

static bool waits_for_all(cl_event command)
{
	return !command->nr_waits &&
	       (command->type == CL_COMMAND_MARKER || command->type == CL_COMMAND_BARRIER);
}

static cl_event next_in_queue(cl_command_queue queue)
{
	cl_event command;

	TAILQ_FOREACH(command, &queue->held, link) {
		if (waits_for_all(command) ? command == TAILQ_FIRST(&queue->held) :
					     waits_are_submitted(command))
			return command;
		if (command->type == CL_COMMAND_BARRIER ||
		    !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
			break;
	}
	return NULL;
}

static cl_event next_in_context(cl_context context)
{
	cl_command_queue queue;

	LIST_FOREACH(queue, &context->queues, link) {
		cl_event command = queue->submitting ? NULL : next_in_queue(queue);

		if (command)
			return command;
	}
	return NULL;
}

static vgpuError_t record(cl_event command, vgpuEvent_t *event)
{
	vgpuError_t result;

	context_enter(command->context, command->queue->device);
	result = vgpuEventCreateWithFlags(event, command->profiled ? 0 : vgpuEventDisableTiming);
	context_leave();
	return result ?: vgpuEventRecord(*event, command->queue->stream);
}

static cl_int follow_waits(cl_event command)
{
	cl_int err = CL_SUCCESS;

	for (cl_uint i = 0; !err && i < command->nr_waits; i++) {
		cl_event event = command->waits[i];
		cl_int status = event->status;

		if (status < 0)
			err = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
		else if (status != CL_COMPLETE && event->queue != command->queue)
			err = context_check(command->context,
					    vgpuStreamWaitEvent(command->queue->stream,
								event->fence, 0));
	}
	return err;
}

static cl_int submit(cl_event command, bool now)
{
	vgpuError_t result = vgpuSuccess;
	cl_int err = command->context->dead ? CL_OUT_OF_RESOURCES : follow_waits(command);

	if (err)
		return err;
	if (command->profiled) {
		command->submitted_at = host_time();
		result = record(command, &command->start);
	}
	if (!result && command->run)
		result = command->run(command->queue, command->payload, now);
	if (!result && command->needs_fence)
		result = record(command, &command->fence);
	return context_check(command->context, result);
}

static void leave_held(cl_event command, cl_int err)
{
	cl_command_queue queue = command->queue;

	queue->submitting = false;
	TAILQ_REMOVE(&queue->held, command, link);
	if (!err) {
		command->submitted = true;
		command->number = ++queue->nr_submitted;
		TAILQ_INSERT_TAIL(&queue->running, command, link);
	}
	command->status = err ?: CL_SUBMITTED;
	pthread_cond_broadcast(&queue->context->progress);
}

/* Drops the lock meanwhile. @own is the command that this thread is enqueueing, if any. */
static void submit_ready(cl_context context, cl_event own, bool blocking)
{
	cl_event command;

	while ((command = next_in_context(context))) {
		bool idle = TAILQ_EMPTY(&command->queue->running) && !command->nr_waits, watch;
		cl_uint nr_waits = command->nr_waits;
		cl_int err;

		command->queue->submitting = true;
		pthread_mutex_unlock(&context->lock);
		err = submit(command, command == own && (blocking || idle));
		pthread_mutex_lock(&context->lock);
		leave_held(command, err);
		/* While it was held, it may have been given callbacks, or its objects released. */
		watch = command != own;
		command->nr_waits = 0;
		if (!err && !watch && !nr_waits)
			continue;

		/* A failed command is in no list, and this takes over the list's hold. */
		if (!err)
			object_hold(command);
		pthread_mutex_unlock(&context->lock);
		while (nr_waits)
			object_drop(command->waits[--nr_waits]);
		if (err)
			command_drop_uses(command);
		event_notify(command);
		if (watch)
			queue_watch(command->queue);
		object_drop(command);
		pthread_mutex_lock(&context->lock);
	}
}

void context_schedule(cl_context context)
{
	pthread_mutex_lock(&context->lock);
	submit_ready(context, NULL, false);
	pthread_mutex_unlock(&context->lock);
}

cl_int command_enqueue(cl_event command, const struct request *request)
{
	cl_command_queue queue = request->queue;
	cl_context context = queue->context;
	cl_int status, refusal = CL_SUCCESS;
	bool checkpoint;

	if (!command)
		return CL_OUT_OF_HOST_MEMORY;
	pthread_mutex_lock(&context->lock);
	command->number = ++queue->nr_enqueued;
	checkpoint = command->number % FENCE_INTERVAL == 0;
	command->needs_fence |= checkpoint;
	object_hold(command);
	TAILQ_INSERT_TAIL(&queue->held, command, link);
	submit_ready(context, command, request->blocking);
	if (!command->submitted && command->status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
		refusal = command->status;
	pthread_mutex_unlock(&context->lock);

	if (checkpoint)
		queue_poll(queue);
	status = request->blocking ? event_wait(command) : refusal;
	if (status > 0)
		status = CL_SUCCESS;
	if (!status && request->event)
		*request->event = command;
	else
		object_drop(command);
	return status;
}
