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

static bool waits_for_all(cl_event command)
{
	return !command->nr_waits &&
	       (command->type == CL_COMMAND_MARKER || command->type == CL_COMMAND_BARRIER);
}

static void make_ready(cl_event command)
{
	cl_command_queue queue = command->queue;

	if (STAILQ_EMPTY(&queue->ready) && !queue->submitting)
		LIST_INSERT_HEAD(&queue->context->ready, queue, ready_link);
	STAILQ_INSERT_TAIL(&queue->ready, command, held_link);
}

/* Has a command wait for the next event that is in its way, if there is one. */
static void pass_waits(cl_event command)
{
	for (; command->nr_passed < command->nr_waits; command->nr_passed++) {
		cl_event event = command->waits[command->nr_passed];

		if (event->status > (event->queue ? CL_SUBMITTED : CL_COMPLETE)) {
			STAILQ_INSERT_TAIL(&event->blocked, command, held_link);
			return;
		}
	}
	make_ready(command);
}

void event_unblock(cl_event event)
{
	cl_event command;

	while ((command = STAILQ_FIRST(&event->blocked))) {
		STAILQ_REMOVE_HEAD(&event->blocked, held_link);
		pass_waits(command);
	}
}

/* One that waits for all before it is left alone until it is the first. */
static void join_held(cl_event command)
{
	cl_command_queue queue = command->queue;
	cl_event last = TAILQ_LAST(&queue->held, command_list);
	cl_event before = queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? queue->barrier :
										  last;

	TAILQ_INSERT_TAIL(&queue->held, command, link);
	if (command->type == CL_COMMAND_BARRIER)
		queue->barrier = command;
	if (last && waits_for_all(command))
		return;
	if (before)
		STAILQ_INSERT_TAIL(&before->blocked, command, held_link);
	else
		pass_waits(command);
}

/* Its queue submits nothing else until it has left the held ones. */
static cl_event take_ready(cl_context context)
{
	cl_command_queue queue = LIST_FIRST(&context->ready);
	cl_event command;

	if (!queue)
		return NULL;
	LIST_REMOVE(queue, ready_link);
	queue->submitting = true;
	command = STAILQ_FIRST(&queue->ready);
	STAILQ_REMOVE_HEAD(&queue->ready, held_link);
	return command;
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
	cl_event heir = command == TAILQ_FIRST(&queue->held) ? TAILQ_NEXT(command, link) : NULL;

	TAILQ_REMOVE(&queue->held, command, link);
	if (queue->barrier == command)
		queue->barrier = NULL;
	if (!err) {
		command->submitted = true;
		command->number = ++queue->nr_submitted;
		if (TAILQ_EMPTY(&queue->running))
			LIST_INSERT_HEAD(&queue->context->busy, queue, busy_link);
		TAILQ_INSERT_TAIL(&queue->running, command, link);
	}
	command->status = err ?: CL_SUBMITTED;
	event_unblock(command);
	if (heir && waits_for_all(heir))
		make_ready(heir);
	queue->submitting = false;
	if (!STAILQ_EMPTY(&queue->ready))
		LIST_INSERT_HEAD(&queue->context->ready, queue, ready_link);
	pthread_cond_broadcast(&queue->context->progress);
}

/* Drops the lock meanwhile. @own is the command that this thread is enqueueing, if any. */
static void submit_ready(cl_context context, cl_event own, bool blocking)
{
	cl_event command;

	while ((command = take_ready(context))) {
		bool idle = TAILQ_EMPTY(&command->queue->running) && !command->nr_waits, watch;
		cl_uint nr_waits = command->nr_waits;
		cl_int err;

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
	join_held(command);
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
