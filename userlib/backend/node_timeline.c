// SPDX-License-Identifier: MIT
/* Timelines of a render node. */
#include <linux/sync_file.h>
#include <stdlib.h>
#include <unistd.h>

#include "node.h"

static struct node_fence *fence_of(struct node_timeline *timeline, uint64_t value)
{
	return &timeline->fences[value % timeline->nr_fences];
}

static int status_of(const struct node_timeline *timeline, uint64_t value)
{
	if (value > timeline->nr_completed)
		return -ETIME;
	return value >= timeline->first_failed ? timeline->error : 0;
}

static void note_failure(struct node_timeline *timeline, uint64_t value, int error)
{
	if (timeline->error)
		return;
	timeline->first_failed = value;
	timeline->error = error;
}

static void fail_the_rest(struct node_timeline *timeline, int error)
{
	note_failure(timeline, timeline->nr_completed + 1, error);
	timeline->nr_completed = timeline->nr_submitted;
}

static void ask_queue(struct node_timeline *timeline)
{
	struct drm_vgpu_queue_state args = { .handle = timeline->queue };

	if (vgpu_node_ioctl(timeline->context, DRM_IOCTL_VGPU_QUEUE_STATE, &args)) {
		fail_the_rest(timeline, -EIO);
		return;
	}
	timeline->nr_completed = args.completed;
	if (args.first_failed)
		note_failure(timeline, args.first_failed,
			     args.state & DRM_VGPU_STATE_DEAD ? -EIO : -ECANCELED);
}

static int export_fence(const struct node_context *context, uint32_t syncobj)
{
	int fd;

	return drmSyncobjExportSyncFile(context->fd, syncobj, &fd) ? -errno : vgpu_be_lift(fd);
}

static void ask_fence(struct node_timeline *timeline)
{
	struct sync_file_info info = { .status = -1 };
	int fd = export_fence(timeline->context, timeline->fences[0].syncobj);

	if (fd >= 0) {
		drmIoctl(fd, SYNC_IOC_FILE_INFO, &info);
		close(fd);
	}
	if (info.status < 0)
		fail_the_rest(timeline, -ECANCELED);
	else if (info.status)
		timeline->nr_completed = 1;
}

static int refresh(struct node_timeline *timeline, uint64_t value)
{
	if (value > timeline->nr_completed && !timeline->closed) {
		if (timeline->queue)
			ask_queue(timeline);
		else
			ask_fence(timeline);
	}
	return status_of(timeline, value);
}

static void leave_context(struct node_timeline *timeline)
{
	for (uint32_t i = 0; i < timeline->nr_fences; i++)
		if (timeline->fences[i].syncobj)
			drmSyncobjDestroy(timeline->context->fd, timeline->fences[i].syncobj);
	vgpu_node_context_put(timeline->context);
	timeline->context = NULL;
}

int vgpu_node_point_hold(struct vgpu_be_point point, uint32_t *syncobj)
{
	struct node_timeline *timeline;
	int status;

	if (!point.value)
		return 0;
	timeline = to_node(point.timeline, timeline);
	mutex_lock(&timeline->lock);
	status = point.value > timeline->nr_submitted ? -EINVAL : status_of(timeline, point.value);
	if (status == -ETIME) {
		*syncobj = fence_of(timeline, point.value)->syncobj;
		fence_of(timeline, point.value)->nr_users++;
		timeline->nr_users++;
	}
	mutex_unlock(&timeline->lock);
	return status;
}

void vgpu_node_point_release(struct vgpu_be_point point)
{
	struct node_timeline *timeline = to_node(point.timeline, timeline);

	mutex_lock(&timeline->lock);
	if (!--fence_of(timeline, point.value)->nr_users)
		vgpu_os_cond_wake_all(&timeline->unused);
	if (!--timeline->nr_users && timeline->closed)
		leave_context(timeline);
	mutex_unlock(&timeline->lock);
}

static int timeline_wait(struct vgpu_be_timeline *base, uint64_t value, int64_t timeout_ns)
{
	struct node_timeline *timeline = to_node(base, timeline);
	struct vgpu_be_point point = { base, value };
	uint32_t syncobj;
	int status = vgpu_node_point_hold(point, &syncobj);

	if (status != -ETIME)
		return status;
	/* However the wait ends, the state that is read next says how things stand. */
	if (timeout_ns)
		drmSyncobjWait(timeline->context->fd, &syncobj, 1, vgpu_be_deadline(timeout_ns), 0,
			       NULL);
	vgpu_node_point_release(point);

	mutex_lock(&timeline->lock);
	status = refresh(timeline, value);
	mutex_unlock(&timeline->lock);
	return status;
}

/* Takes the syncobj of the oldest job, if that is known to be done, or else makes one. */
static int find_syncobj(struct node_timeline *timeline, uint32_t *syncobj)
{
	struct node_fence *oldest = fence_of(timeline, timeline->nr_recycled + 1);

	if (timeline->nr_recycled < timeline->nr_completed && !oldest->nr_users) {
		swap(*syncobj, oldest->syncobj);
		timeline->nr_recycled++;
		return 0;
	}
	return vgpu_node_result(drmSyncobjCreate(timeline->context->fd, 0, syncobj));
}

int vgpu_node_timeline_next(struct node_timeline *timeline, uint32_t *syncobj)
{
	uint64_t value = timeline->nr_submitted + 1;
	uint64_t evicted = value > timeline->nr_fences ? value - timeline->nr_fences : 0;
	struct node_fence *fence = fence_of(timeline, value);
	int err = 0;

	if (evicted)
		timeline_wait(&timeline->base, evicted, VGPU_BE_FOREVER);

	mutex_lock(&timeline->lock);
	while (fence->nr_users)
		vgpu_os_cond_wait(&timeline->unused, &timeline->lock);
	timeline->nr_recycled = max(timeline->nr_recycled, evicted);
	if (!fence->syncobj)
		err = find_syncobj(timeline, &fence->syncobj);
	*syncobj = fence->syncobj;
	mutex_unlock(&timeline->lock);
	return err;
}

void vgpu_node_timeline_submitted(struct node_timeline *timeline)
{
	mutex_lock(&timeline->lock);
	timeline->nr_submitted++;
	mutex_unlock(&timeline->lock);
}

void vgpu_node_timeline_close(struct node_timeline *timeline)
{
	mutex_lock(&timeline->lock);
	refresh(timeline, timeline->nr_submitted);
	fail_the_rest(timeline, -ECANCELED);
	timeline->closed = true;
	if (!timeline->nr_users)
		leave_context(timeline);
	mutex_unlock(&timeline->lock);
}

static void timeline_destroy(struct vgpu_be_timeline *base)
{
	struct node_timeline *timeline = to_node(base, timeline);

	if (timeline->context)
		leave_context(timeline);
	vgpu_os_cond_destroy(&timeline->unused);
	mutex_destroy(&timeline->lock);
	free(timeline);
}

struct node_timeline *vgpu_node_timeline_create(struct node_context *context, uint32_t queue)
{
	uint32_t nr_fences = queue ? VGPU_BE_QUEUE_DEPTH : 1;
	struct node_timeline *timeline;

	timeline = calloc(1, sizeof(*timeline) + nr_fences * sizeof(timeline->fences[0]));
	if (!timeline)
		return NULL;
	refcount_set(&timeline->base.refs, 1);
	timeline->base.wait = timeline_wait;
	timeline->base.destroy = timeline_destroy;
	mutex_init(&timeline->lock);
	vgpu_os_cond_init(&timeline->unused);
	refcount_inc(&context->refs);
	timeline->context = context;
	timeline->queue = queue;
	timeline->first_failed = U64_MAX;
	timeline->nr_fences = nr_fences;
	return timeline;
}

int vgpu_node_copy_fence(const struct node_context *to, uint32_t to_syncobj,
			 const struct node_context *from, uint32_t from_syncobj)
{
	int fd = export_fence(from, from_syncobj), err;

	if (fd < 0)
		return fd;
	err = vgpu_node_result(drmSyncobjImportSyncFile(to->fd, to_syncobj, fd));
	close(fd);
	return err;
}
