// SPDX-License-Identifier: MIT
/* Finds out that submitted commands have ended, and lets go of what they hold. */
#include <signal.h>

#include "command.h"

/* Ends the running commands up to number @last, which libvgpu has answered with @result. */
static void retire(cl_command_queue queue, uint64_t last, vgpuError_t result)
{
	struct command_list ended = TAILQ_HEAD_INITIALIZER(ended);
	cl_context context = queue->context;
	cl_int status = context_check(context, result);
	cl_event command;

	/* The application hears of a fault before it can see an event's error. */
	if (context->dead) {
		context_announce(context);
		status = CL_OUT_OF_RESOURCES;
	}

	pthread_mutex_lock(&context->lock);
	while ((command = TAILQ_FIRST(&queue->running)) && command->number <= last) {
		TAILQ_REMOVE(&queue->running, command, link);
		if (TAILQ_EMPTY(&queue->running))
			LIST_REMOVE(queue, busy_link);
		TAILQ_INSERT_TAIL(&ended, command, link);
		if (command->profiled && !status) {
			vgpuEventGetTimestamp(&command->started_at, command->start);
			vgpuEventGetTimestamp(&command->ended_at, command->fence);
		}
		command->status = status;
	}
	pthread_mutex_unlock(&context->lock);

	while ((command = TAILQ_FIRST(&ended))) {
		TAILQ_REMOVE(&ended, command, link);
		if (command->needs_fence)
			event_notify(command);
		command_drop_uses(command);
		object_drop(command);
	}
}

cl_int event_poll(cl_event event)
{
	if (event->queue && event->status == CL_SUBMITTED) {
		vgpuError_t result = vgpuEventQuery(event->fence);

		if (result != vgpuErrorNotReady)
			retire(event->queue, event->number, result);
	}
	return event->status;
}

cl_int event_wait(cl_event event)
{
	cl_command_queue queue = event->queue;
	cl_context context = event->context;

	pthread_mutex_lock(&context->lock);
	while (event->status > (queue ? CL_SUBMITTED : CL_COMPLETE))
		pthread_cond_wait(&context->progress, &context->lock);
	pthread_mutex_unlock(&context->lock);

	if (queue && event->status == CL_SUBMITTED)
		retire(queue, event->number,
		       event->fence ? vgpuEventSynchronize(event->fence) :
				      vgpuStreamSynchronize(queue->stream));
	return event->status;
}

void queue_wait(cl_command_queue queue, bool held_too)
{
	cl_context context = queue->context;
	uint64_t last;

	pthread_mutex_lock(&context->lock);
	last = queue->nr_enqueued;
	while (held_too && !TAILQ_EMPTY(&queue->held) && TAILQ_FIRST(&queue->held)->number <= last)
		pthread_cond_wait(&context->progress, &context->lock);
	last = TAILQ_EMPTY(&queue->running) ? 0 : queue->nr_submitted;
	pthread_mutex_unlock(&context->lock);
	if (last)
		retire(queue, last, vgpuStreamSynchronize(queue->stream));
}

/* Gives a hold on the first running command with a fence, or else on the last, if any. */
static cl_event hold_milestone(cl_command_queue queue)
{
	cl_event command;

	TAILQ_FOREACH(command, &queue->running, link)
		if (command->fence || !TAILQ_NEXT(command, link))
			return object_hold(command);
	return NULL;
}

void queue_poll(cl_command_queue queue)
{
	bool ended;

	do {
		cl_event command;

		pthread_mutex_lock(&queue->context->lock);
		command = hold_milestone(queue);
		pthread_mutex_unlock(&queue->context->lock);
		ended = command && command->fence && event_poll(command) <= CL_COMPLETE;
		object_drop(command);
	} while (ended);
}

/* Has a hold on the queue, and ends when that runs dry. */
static void *watch(void *argument)
{
	cl_command_queue queue = argument;
	cl_event command;

	do {
		pthread_mutex_lock(&queue->context->lock);
		command = hold_milestone(queue);
		queue->watched = command;
		pthread_mutex_unlock(&queue->context->lock);
		if (command)
			event_wait(command);
		object_drop(command);
	} while (command);
	object_drop(queue);
	return NULL;
}

/* The application's signals are not for this thread. */
static bool start_watcher(cl_command_queue queue)
{
	sigset_t all, old;
	pthread_t thread;
	int ret;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	ret = pthread_create(&thread, NULL, watch, queue);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (!ret)
		pthread_detach(thread);
	return !ret;
}

void queue_watch(cl_command_queue queue)
{
	bool start;

	pthread_mutex_lock(&queue->context->lock);
	start = !queue->watched && !TAILQ_EMPTY(&queue->running);
	queue->watched |= start;
	pthread_mutex_unlock(&queue->context->lock);
	if (start && !start_watcher(object_hold(queue)))
		watch(queue);
}

/* Visits each queue that has running commands, which keep it alive, in the order of addresses. */
static void for_each_busy_queue(cl_context context, void (*visit)(cl_command_queue queue))
{
	for (uintptr_t done = 0;;) {
		cl_command_queue queue, next = NULL;

		pthread_mutex_lock(&context->lock);
		LIST_FOREACH(queue, &context->busy, busy_link)
			if ((uintptr_t)queue > done && (!next || queue < next))
				next = queue;
		if (next)
			object_hold(next);
		pthread_mutex_unlock(&context->lock);
		if (!next)
			return;
		done = (uintptr_t)next;
		visit(next);
		object_drop(next);
	}
}

static void wait_for_submitted(cl_command_queue queue)
{
	queue_wait(queue, false);
}

void context_wait(cl_context context)
{
	for_each_busy_queue(context, wait_for_submitted);
}

void context_watch(cl_context context)
{
	for_each_busy_queue(context, queue_watch);
}
