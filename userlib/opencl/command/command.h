/* SPDX-License-Identifier: MIT */
/*
 * Queues, commands and events. A command is an event, whether or not the application sees it.
 *
 * A queue is one stream of libvgpu. A command is held until all that it waits for has been
 * submitted, and then goes to the stream, normally in the very call that enqueues it. Only a user
 * event keeps commands held for long, so libvgpu never waits for the application, and a command
 * whose user event fails can still be dropped. In an out-of-order queue commands pass held ones.
 *
 * Nothing tells the driver that a command has ended. Whoever waits or asks retires it, and a thread
 * watches a queue only while a callback or a release depends on that.
 */
#ifndef VGPU_OPENCL_COMMAND_H
#define VGPU_OPENCL_COMMAND_H

#include "../core/opencl.h"

TAILQ_HEAD(command_list, _cl_event);
STAILQ_HEAD(event_queue, _cl_event);

struct _cl_command_queue {
	struct object base;
	cl_context context;
	/* Its place in the context. */
	unsigned int device;
	struct properties properties;
	cl_command_queue_properties flags;
	vgpuStream_t stream;
	/* Device memory for the struct range of a launch. It belongs to whoever is submitting. */
	void *range;

	/* The rest is under the context's lock. */
	LIST_ENTRY(_cl_command_queue) ready_link, busy_link;
	/* Each in order, and each with a hold on its commands. */
	struct command_list held, running;
	/* The held commands that wait for nothing, and the last barrier if that is held. */
	struct event_queue ready;
	cl_event barrier;
	uint64_t nr_enqueued, nr_submitted;
	/* A thread has dropped the lock to submit a command, which is still in @held. */
	bool submitting;
	bool watched;
};

/* What every clEnqueue*() is told. */
struct request {
	cl_command_queue queue;
	cl_command_type type;
	bool blocking;
	cl_uint nr_waits;
	const cl_event *waits;
	cl_event *event;
};

/*
 * Puts a command's work in its queue's stream. With @now, nothing is lost if the call waits for the
 * stream and does the work itself.
 */
typedef vgpuError_t (*command_run_t)(cl_command_queue queue, void *payload, bool now);

struct event_callback {
	STAILQ_ENTRY(event_callback) link;
	cl_int status;
	void(CL_CALLBACK *function)(cl_event event, cl_int status, void *data);
	void *data;
};

struct _cl_event {
	struct object base;
	/* A command holds its queue. A user event has none, and holds its context. */
	cl_context context;
	cl_command_queue queue;
	cl_command_type type;
	/* Changes under the context's lock, and only downwards. It is never CL_RUNNING. */
	atomic_int status;
	/* By the status that they are for. */
	STAILQ_HEAD(, event_callback) callbacks[CL_SUBMITTED + 1];
	/* The held commands for which it is the next thing in the way. */
	struct event_queue blocked;
	/* While it is held: in another's @blocked, in its queue's @ready, or in neither. */
	STAILQ_ENTRY(_cl_event) held_link;
	/* How many of @waits are known to be out of its way. */
	cl_uint nr_passed;

	TAILQ_ENTRY(_cl_event) link;
	/* Counted in the queue: the order in which it was enqueued, then submitted. */
	uint64_t number;
	bool submitted;
	/* Those that the application sees have a fence, as has one in every few. */
	bool needs_fence, profiled;
	vgpuEvent_t start, fence;
	cl_ulong queued_at, submitted_at, started_at, ended_at;

	command_run_t run;
	void *payload;
	/* Held until the command is submitted. */
	cl_uint nr_waits;
	cl_event *waits;
	/* Held until it has ended. */
	cl_uint nr_uses;
	void **uses;
};

/* Checks the queue and the wait list. */
cl_int request_check(const struct request *request);

/* The payload is zeroed. @run may be NULL. */
cl_event command_create(const struct request *request, command_run_t run, size_t payload_size,
			cl_uint max_uses);
/* Takes NULL too. */
void command_use(cl_event command, void *object);
void command_drop_uses(cl_event command);
/* Consumes the command; takes NULL for one that could not be created. */
cl_int command_enqueue(cl_event command, const struct request *request);

/* With the lock, for a user event that has ended. */
void event_unblock(cl_event event);
/* Submits all that has become ready. The caller holds no lock, here and below. */
void context_schedule(cl_context context);
/* Has what is submitted retired as it ends, though nobody asks. */
void context_watch(cl_context context);
void queue_watch(cl_command_queue queue);
/* Retires what has ended, without waiting. */
void queue_poll(cl_command_queue queue);
/* Waits for what is submitted, or for what is held too. */
void queue_wait(cl_command_queue queue, bool held_too);
void context_wait(cl_context context);

/* Return the status. */
cl_int event_wait(cl_event event);
cl_int event_poll(cl_event event);

cl_event event_create(size_t size, cl_context context, cl_command_queue queue);
/* Calls, and removes, the callbacks that are due. */
void event_notify(cl_event event);

#endif
