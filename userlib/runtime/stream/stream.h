/* SPDX-License-Identifier: MIT */
/*
 * Streams. All work is an operation of one: a packet, a wait, or a call on the host.
 *
 * An operation goes straight to the stream's queue on the device if it can. The device never waits
 * for the host, so a host call, a wait for something that has not been submitted, and all that
 * follows them is held back, and a thread of the stream hands it over in order.
 */
#ifndef VGPU_RUNTIME_STREAM_H
#define VGPU_RUNTIME_STREAM_H

#include "../core/runtime.h"

/* As in CUDA, the default is the lowest priority. */
#define LEAST_PRIORITY 0
#define GREATEST_PRIORITY (VGPU_BE_PRIORITY_LOW - VGPU_BE_PRIORITY_HIGH)

/* The end of a stream's first @value operations. Without a stream it is past. */
struct point {
	struct vgpu_stream *stream;
	uint64_t value;
};

/* Runs with the lock held and may sleep. It runs in a dead context too, to free what it owns. */
typedef void (*stream_call_t)(struct vgpu_stream *stream, void *argument);

struct vgpu_stream {
	/* One is the client's list's, until the stream is both destroyed and idle. */
	unsigned int refs;
	unsigned long long id;
	struct client *client;
	LIST_ENTRY(vgpu_stream) link;
	/* Its places in the client's stream_lists, and a bit for each that it is in. */
	TAILQ_ENTRY(vgpu_stream) places[NR_STREAM_LISTS];
	unsigned int listed;
	unsigned int flags;
	int priority;
	vgpuHints hints;
	/* The program has destroyed it; and it has then been found idle, and has left its client. */
	bool destroyed, dismantled;
	/* The thread whose per-thread stream it is, or 0. */
	unsigned long long thread;

	/* Numbers of operations; completed is only what is known so far. */
	uint64_t queued, submitted, completed;
	/* Lent to it when it has work, and may be taken away while it is idle. */
	struct vgpu_be_queue *queue;
	/* The priority that the queue was made with. */
	int queue_priority;
	/* An operation's number less this is its job's, if it is submitted and not completed. */
	uint64_t skew;
	/* The jobs that the queue has had, in this stream and in earlier ones. */
	uint64_t nr_jobs;

	STAILQ_HEAD(, operation) held;
	bool has_thread;
	/* A caller is running its current operation, so later ones are held back and not begun. */
	bool is_lent;
	pthread_cond_t wake;
	/* Broadcast when an operation that was held back has been submitted or has ended. */
	pthread_cond_t progress;

	/* How far a blocking stream has waited for the legacy stream. */
	uint64_t follows_legacy;
	/* Allocations to release as work completes, oldest first. */
	TAILQ_HEAD(retiring_list, allocation) retiring;
	/* Where the blocks of a cooperative launch meet. */
	struct allocation *grid_workspace;

	/* If it is of a stream, tools are told that all work here is a part of that operation. */
	struct vgpu_tool_point tool_alias;

	struct capture *capture;
	/* The nodes that the next captured one depends on. */
	struct set capture_tail;
};

struct vgpu_stream *stream_create(struct client *client, unsigned int flags, int priority);
/* Its work still runs. */
void stream_destroy(struct vgpu_stream *stream);
/* Resolves the default streams, and fails if the context is dead. */
struct vgpu_stream *stream_lookup(vgpuStream_t handle);
struct vgpu_stream *stream_get(struct vgpu_stream *stream);
void stream_put(struct vgpu_stream *stream);

/* Puts a stream at the end of one of its client's lists, or takes it out if it is in. */
void stream_enlist(struct vgpu_stream *stream, enum stream_list_kind kind);
void stream_delist(struct vgpu_stream *stream, enum stream_list_kind kind);

static inline struct vgpu_stream *streams_first(const struct client *client,
						enum stream_list_kind kind)
{
	return TAILQ_FIRST(&client->stream_lists[kind].streams);
}

/*
 * Comes before the operations of each API call: waits until the stream has room, and orders it with
 * the legacy stream. Sleeps.
 */
vgpuError_t stream_begin(struct vgpu_stream *stream);

/* The operations. None sleeps, and each copies its argument. */
vgpuError_t stream_submit(struct vgpu_stream *stream, struct vgpu_packet *packet);
/* Several packets as one operation, which `vgpu prof` does not measure. */
vgpuError_t stream_submit_job(struct vgpu_stream *stream, const void *packets, size_t size);
vgpuError_t stream_follow(struct vgpu_stream *stream, struct point point);
vgpuError_t stream_call(struct vgpu_stream *stream, stream_call_t call, const void *argument,
			size_t size);

/* Makes the call an operation of an idle stream, and runs it in this thread. Sleeps. */
vgpuError_t stream_call_now(struct vgpu_stream *stream, stream_call_t call, void *argument);

/* Counts an operation that the device has no part in as done. All earlier ones are. */
void stream_skip(struct vgpu_stream *stream);
/* Releases an allocation once the work that is in the stream now has ended. */
void stream_retire(struct vgpu_stream *stream, struct allocation *allocation);
/* Asks the device how far it has come, to release those that are due. */
void stream_collect(struct vgpu_stream *stream);
/* Waits if the stream's queue is full. Sleeps. */
void stream_throttle(struct vgpu_stream *stream);
/* Also if it has much work held back behind @call, which must never wait for the program. Sleeps. */
void stream_throttle_calls(struct vgpu_stream *stream, stream_call_t call);
/* Waits for all its work and returns the context's error. Sleeps. */
vgpuError_t stream_sync(struct vgpu_stream *stream);

static inline struct point stream_tail(struct vgpu_stream *stream)
{
	return (struct point){ stream, stream->queued };
}

/* Work that failed has ended too; its client then has a sticky error. */
bool point_reached(struct point point);
/* These sleep. They fail only in a callback that would wait for itself. */
vgpuError_t point_wait(struct point point);
vgpuError_t point_wait_submitted(struct point point);
/* Of a point that is submitted. It holds no reference. */
struct vgpu_be_point point_on_device(struct point point);
/* Replaces a stored point, which holds a reference to its stream. */
void point_store(struct point *stored, struct point point);

/* Waits for the work that the client has now, whether or not it fails. Sleeps. */
vgpuError_t streams_drain(struct client *client);
bool streams_idle(struct client *client);
/* Looks at up to @most active streams, in turn, and frees what their finished work has held. */
void streams_collect(struct client *client, size_t most);
/* Does what is due whenever the host has waited for the client. */
void streams_synced(struct client *client);
void streams_close(struct client *client);

/* Finds out why the backend failed the client's work, and kills it for that reason. */
void client_diagnose(struct client *client);

/* Queues a copy, a fill, a host function or the use of an event, or captures it. Sleeps. */
vgpuError_t work_submit(vgpuStream_t handle, const vgpuGraphNodeParams *work);
/* Likewise after stream_begin(), on a stream that does not capture. */
vgpuError_t work_enqueue(struct vgpu_stream *stream, const vgpuGraphNodeParams *work);

#endif
