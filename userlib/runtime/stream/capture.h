/* SPDX-License-Identifier: MIT */
/*
 * Stream capture, as streams see it. While a stream captures, its work is not run but handed to
 * whoever began the capture, which makes a node of it. Streams and events only pass nodes on.
 */
#ifndef VGPU_RUNTIME_CAPTURE_H
#define VGPU_RUNTIME_CAPTURE_H

#include "stream.h"

struct capture_ops {
	/* Makes a node after the stream's capture_tail, and leaves it as that tail. Sleeps. */
	vgpuError_t (*add)(struct vgpu_stream *stream, vgpuGraphNodeParams *params);
	/* The capture has ended: gives up its reference to the graph. */
	void (*release)(struct capture *capture);
};

struct capture {
	LIST_ENTRY(capture) link;
	const struct capture_ops *ops;
	unsigned long long id;
	/* Only for the owner of the operations. */
	struct vgpu_graph *graph;
	/* The program made the graph, and keeps it whatever happens. */
	bool borrowed;
	bool invalid;
	vgpuStreamCaptureMode mode;
	unsigned long long thread;
	/* Where it began, which is the first of its streams. */
	struct vgpu_stream *origin;
	struct set streams;
};

/* It has no stream and no graph yet. */
struct capture *capture_create(const struct capture_ops *ops, vgpuStreamCaptureMode mode);
vgpuError_t capture_join(struct capture *capture, struct vgpu_stream *stream);
/* Lets its streams go, and frees it. */
void capture_finish(struct capture *capture);
/* Fails if it is NULL or has been invalidated. */
vgpuError_t capture_check(const struct capture *capture);
/* Adds to a stream's or an event's tail the nodes that it does not have yet. */
vgpuError_t capture_merge_tail(struct set *tail, void *const *nodes, size_t count);

/* What the calls on a stream that captures do in place of their work. */
vgpuError_t capture_add(struct vgpu_stream *stream, vgpuGraphNodeParams *params);
vgpuError_t capture_record(struct vgpu_stream *stream, struct vgpu_event *event);
/* Also for a stream that does not capture yet, and an event that was captured. */
vgpuError_t capture_follow(struct vgpu_stream *stream, struct vgpu_event *event);
/* Invalidates a capture, and returns @error. */
vgpuError_t capture_break(struct capture *capture, vgpuError_t error, const char *why);
/* The stream is being destroyed. */
void capture_abandon(struct vgpu_stream *stream);

/* These fail if a capture stands in the way, and leave it valid. */
vgpuError_t capture_check_legacy(const struct client *client);
vgpuError_t capture_check_event(const struct vgpu_event *event);
/* These also invalidate each capture that does. */
vgpuError_t capture_forbid(struct vgpu_stream *stream, const char *what);
vgpuError_t capture_forbid_sync(const struct client *client);
vgpuError_t capture_forbid_legacy(const struct client *client);
vgpuError_t capture_forbid_event(const struct vgpu_event *event);
vgpuError_t capture_forbid_unsafe(const char *what);

#endif
