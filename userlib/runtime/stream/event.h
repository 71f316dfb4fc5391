/* SPDX-License-Identifier: MIT */
/* Events. */
#ifndef VGPU_RUNTIME_EVENT_H
#define VGPU_RUNTIME_EVENT_H

#include "stream.h"

struct vgpu_event {
	struct client *client;
	LIST_ENTRY(vgpu_event) link;
	unsigned int flags;
	/* Its last record. A user event's is the only operation of a stream of its own. */
	struct point point;
	bool user;
	/* Where the device writes the time of that record. */
	struct allocation *timestamp;

	/* An interprocess event keeps its last record here, whichever process made it. */
	struct vgpu_be_sync *sync;
	struct ipc_export *export;

	/* If it was last recorded in a capture: which one, and after which nodes. */
	unsigned long long capture_id;
	struct set capture_tail;
};

/* These come after stream_begin(). Recording an interprocess event sleeps. */
vgpuError_t event_record(struct vgpu_stream *stream, struct vgpu_event *event);
vgpuError_t event_follow(struct vgpu_stream *stream, struct vgpu_event *event);

void events_close(struct client *client);

#endif
