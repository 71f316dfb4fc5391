/* SPDX-License-Identifier: MIT */
/* The drm backend: a render node of vgpu.ko. */
#ifndef VGPU_BACKEND_NODE_H
#define VGPU_BACKEND_NODE_H

#include <xf86drm.h>

#include "ops.h"
#include "vgpu_drm.h"

struct node_device {
	struct vgpu_be_device base;
	uint32_t index;
};

struct node_context {
	struct vgpu_be_context base;
	/* Timelines hold the file open for as long as they use it. */
	refcount_t refs;
	int fd;
	/* A queue without jobs, through which to ask for the context's fault. */
	uint32_t status_queue;

	struct mutex handles_lock;
	/* By GEM handle, how many buffers have it: imports of one dma-buf get the same. */
	uint32_t *handle_users;
	size_t nr_handles;
};

#define to_node(pointer, type) container_of(pointer, struct node_##type, base)

/* Turns what a libdrm call returns into 0 or a negative errno. */
static inline int vgpu_node_result(int result)
{
	return result ? -errno : 0;
}

static inline int vgpu_node_ioctl(const struct node_context *context, unsigned long request,
				  void *args)
{
	return vgpu_node_result(drmIoctl(context->fd, request, args));
}

/* Room for the driver's sentence, which stays empty if it has none. */
static inline struct drm_vgpu_message vgpu_node_message(char *why)
{
	why[0] = '\0';
	return (struct drm_vgpu_message){ .pointer = (uintptr_t)why, .size = VGPU_BE_WHY_SIZE };
}

/* node_device.c */
int vgpu_node_query(int fd, enum drm_vgpu_query_type type, void *answer, uint32_t size);
void vgpu_node_context_put(struct node_context *context);

/* node_limits.c */
const char *vgpu_node_name_limit(struct vgpu_be_context *context, struct vgpu_be_request request,
				 int error, char *words);
/* As vgpu_be_limit_behind(), for an open() of the node that failed. */
const char *vgpu_node_limit_on_open(int error);

/* node_memory.c */
extern const struct vgpu_be_memory_ops vgpu_node_memory_ops;

/* node_queue.c */
extern const struct vgpu_be_queue_ops vgpu_node_queue_ops;

/* node_sync.c */
extern const struct vgpu_be_sync_ops vgpu_node_sync_ops;

/*
 * A timeline is a window of binary syncobjs, one an unfinished job. Unlike the points of a timeline
 * syncobj they keep their errors, and wake a waiter without a detour through an irq_work.
 */
struct node_timeline {
	struct vgpu_be_timeline base;

	struct mutex lock;
	/* Woken when a fence loses its last user. */
	struct vgpu_os_cond unused;
	/* With a reference; NULL once the timeline is closed and has no users. */
	struct node_context *context;
	/* The queue that it counts for, or 0 if it stands for one fence from elsewhere. */
	uint32_t queue;
	bool closed;
	uint32_t nr_users;

	uint64_t nr_submitted;
	/* As last heard from the driver. */
	uint64_t nr_completed;
	uint64_t first_failed;
	int error;

	/* Jobs up to this one have given their syncobj to a later job. */
	uint64_t nr_recycled;
	uint32_t nr_fences;
	/* That of job n is at n % @nr_fences. */
	struct node_fence {
		uint32_t syncobj;
		uint32_t nr_users;
	} fences[];
};

/* node_timeline.c */
struct node_timeline *vgpu_node_timeline_create(struct node_context *context, uint32_t queue);
/* Settles every point for good; the queue is about to be destroyed. */
void vgpu_node_timeline_close(struct node_timeline *timeline);
/*
 * Waits for room and gives the syncobj for the next job; then counts that job if it was submitted.
 * The caller serialises these.
 */
int vgpu_node_timeline_next(struct node_timeline *timeline, uint32_t *syncobj);
void vgpu_node_timeline_submitted(struct node_timeline *timeline);

/*
 * Returns a point's status as last heard. If that is -ETIME, *@syncobj holds its fence, in the
 * timeline's own context, until the point is released.
 */
int vgpu_node_point_hold(struct vgpu_be_point point, uint32_t *syncobj);
void vgpu_node_point_release(struct vgpu_be_point point);

/* Puts the fence of one syncobj into another, which may belong to another file. */
int vgpu_node_copy_fence(const struct node_context *to, uint32_t to_syncobj,
			 const struct node_context *from, uint32_t from_syncobj);

#endif
