// SPDX-License-Identifier: MIT
/* Points that other processes can wait for: binary syncobjs. */
#include <stdlib.h>

#include "node.h"

struct node_sync {
	struct vgpu_be_sync base;
	struct node_context *context;
	uint32_t syncobj;
};

/* Takes over @syncobj. */
static int finish_sync(struct node_context *context, uint32_t syncobj, struct vgpu_be_sync **result)
{
	struct node_sync *sync = malloc(sizeof(*sync));

	if (!sync) {
		drmSyncobjDestroy(context->fd, syncobj);
		return -ENOMEM;
	}
	*sync = (struct node_sync){ { &context->base }, context, syncobj };
	*result = &sync->base;
	return 0;
}

static int sync_create(struct vgpu_be_context *base, struct vgpu_be_sync **sync)
{
	struct node_context *context = to_node(base, context);
	uint32_t syncobj;

	if (drmSyncobjCreate(context->fd, DRM_SYNCOBJ_CREATE_SIGNALED, &syncobj))
		return -errno;
	return finish_sync(context, syncobj, sync);
}

static int sync_export(struct vgpu_be_sync *base)
{
	struct node_sync *sync = to_node(base, sync);
	int fd;

	return drmSyncobjHandleToFD(sync->context->fd, sync->syncobj, &fd) ? -errno :
									     vgpu_be_lift(fd);
}

static int sync_import(struct vgpu_be_context *base, int fd, struct vgpu_be_sync **sync)
{
	struct node_context *context = to_node(base, context);
	uint32_t syncobj;

	if (drmSyncobjFDToHandle(context->fd, fd, &syncobj))
		return -errno;
	return finish_sync(context, syncobj, sync);
}

static void sync_destroy(struct vgpu_be_sync *base)
{
	struct node_sync *sync = to_node(base, sync);

	drmSyncobjDestroy(sync->context->fd, sync->syncobj);
	free(sync);
}

static int sync_set(struct vgpu_be_sync *base, struct vgpu_be_point point)
{
	struct node_sync *sync = to_node(base, sync);
	uint32_t syncobj;
	int err = vgpu_node_point_hold(point, &syncobj);

	if (!err)
		return vgpu_node_result(drmSyncobjSignal(sync->context->fd, &sync->syncobj, 1));
	if (err != -ETIME)
		return -ECANCELED;
	err = vgpu_node_copy_fence(sync->context, sync->syncobj,
				   to_node(point.timeline, timeline)->context, syncobj);
	vgpu_node_point_release(point);
	return err;
}

static int sync_get(struct vgpu_be_sync *base, struct vgpu_be_point *point)
{
	struct node_sync *sync = to_node(base, sync);
	struct node_timeline *timeline = vgpu_node_timeline_create(sync->context, 0);
	uint32_t syncobj;
	int err;

	if (!timeline)
		return -ENOMEM;
	err = vgpu_node_timeline_next(timeline, &syncobj);
	if (!err)
		err = vgpu_node_copy_fence(sync->context, syncobj, sync->context, sync->syncobj);
	if (err) {
		vgpu_be_timeline_put(&timeline->base);
		return err;
	}
	vgpu_node_timeline_submitted(timeline);
	*point = (struct vgpu_be_point){ &timeline->base, 1 };
	return 0;
}

const struct vgpu_be_sync_ops vgpu_node_sync_ops = {
	.create = sync_create,
	.export = sync_export,
	.import = sync_import,
	.destroy = sync_destroy,
	.set = sync_set,
	.get = sync_get,
};
