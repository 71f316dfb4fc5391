// SPDX-License-Identifier: MIT

#include <string.h>
#include <sys/mman.h>

#include "must.h"
#include "requests.h"
#include "system.h"

#define REQUESTS(X)        \
	X(DEV_QUERY)       \
	X(CONTEXT_SET)     \
	X(BO_CREATE)       \
	X(BO_USERPTR)      \
	X(BO_MMAP_OFFSET)  \
	X(VM_BIND)         \
	X(VM_UNBIND)       \
	X(PROGRAM_LOAD)    \
	X(PROGRAM_DESTROY) \
	X(QUEUE_CREATE)    \
	X(QUEUE_DESTROY)   \
	X(QUEUE_STATE)     \
	X(SUBMIT)          \
	X(PROFILE_SET)
#define NAME(ID) [DRM_VGPU_##ID] = #ID,
#define NUMBER(ID) [DRM_VGPU_##ID] = DRM_IOCTL_VGPU_##ID,

const char *const request_names[NR_REQUESTS] = { REQUESTS(NAME) };
static const unsigned long numbers[NR_REQUESTS] = { REQUESTS(NUMBER) };

struct props props_create(const struct client *client)
{
	struct drm_syncobj_create signalled = { .flags = DRM_SYNCOBJ_CREATE_SIGNALED };
	struct props props = { .client = client };

	checked(call(client->fd, DRM_IOCTL_SYNCOBJ_CREATE, &signalled));
	props.syncobjs[0] = signalled.handle;
	props.syncobjs[1] = checked(syncobj_create(client->fd));
	props.syncobjs[2] = checked(syncobj_create(client->fd));
	props.bo = checked(bo_create(client->fd, 2 * MEMORY_SIZE));
	props.user_memory = map_anonymous(MEMORY_SIZE, MAP_PRIVATE | MAP_POPULATE);
	return props;
}

void request_set_job(struct request *request, struct job job)
{
	request->job = job;
	request->submit.packets = POINTER(&request->job.launch);
	request->submit.size = job.size;
}

static struct drm_vgpu_message message_room(struct request *request)
{
	return (struct drm_vgpu_message){ POINTER(request->answer), DRM_VGPU_MESSAGE_SIZE, 0 };
}

static void init_submit(struct request *request, const struct props *props)
{
	const struct client *client = props->client;
	struct params params = { .out = WORD(0), .in = WORD(0), .value = 1 };

	request->syncs[0] = (struct drm_vgpu_sync){ props->syncobjs[0], 0, 0 };
	request->syncs[1] = (struct drm_vgpu_sync){ props->syncobjs[1], DRM_VGPU_SYNC_SIGNAL, 0 };
	request->syncs[2] = (struct drm_vgpu_sync){ props->syncobjs[2], DRM_VGPU_SYNC_SIGNAL, 1 };
	request->buffers[0] = (struct drm_vgpu_submit_buffer){ client->bo, DRM_VGPU_BUFFER_WRITE };
	request->buffers[1] = (struct drm_vgpu_submit_buffer){ props->bo, 0 };
	request->submit = (struct drm_vgpu_submit){
		.queue = client->queue,
		.syncs = ARRAY_OF(request->syncs, ARRAY_SIZE(request->syncs)),
		.buffers = ARRAY_OF(request->buffers, ARRAY_SIZE(request->buffers)),
		.message = message_room(request),
	};
	request_set_job(request, launch_job(client, KERNEL_ADD, 4, 8, params));
}

void request_init(struct request *request, enum drm_vgpu_ioctl_id id, const struct props *props)
{
	const struct client *client = props->client;

	memset(request, 0, offsetof(struct request, image));
	request->answer[0] = '\0';
	request->number = numbers[id];

	switch (id) {
	case DRM_VGPU_DEV_QUERY:
		request->dev_query.size = sizeof(struct drm_vgpu_info);
		request->dev_query.pointer = POINTER(request->answer);
		break;
	case DRM_VGPU_CONTEXT_SET:
	case DRM_VGPU_QUEUE_CREATE:
		break;
	case DRM_VGPU_BO_CREATE:
		request->bo_create.size = 2 * getpagesize();
		break;
	case DRM_VGPU_BO_USERPTR:
		request->bo_userptr.address = POINTER(props->user_memory);
		request->bo_userptr.size = MEMORY_SIZE;
		break;
	case DRM_VGPU_BO_MMAP_OFFSET:
		request->bo_mmap_offset.handle = props->bo;
		break;
	case DRM_VGPU_VM_BIND:
		request->vm_bind = (struct drm_vgpu_vm_bind){ props->bo, 0, 0, ELSEWHERE,
							      2 * MEMORY_SIZE };
		break;
	case DRM_VGPU_VM_UNBIND:
		request->vm_unbind = (struct drm_vgpu_vm_unbind){ MEMORY, MEMORY_SIZE };
		break;
	case DRM_VGPU_PROGRAM_LOAD:
		assemble_kernels(&request->image);
		request->program_load.image = POINTER(request->image.data);
		request->program_load.size = request->image.size;
		request->program_load.message = message_room(request);
		break;
	case DRM_VGPU_PROGRAM_DESTROY:
		request->program_destroy.handle = client->program;
		break;
	case DRM_VGPU_QUEUE_DESTROY:
		request->queue_destroy.handle = client->queue;
		break;
	case DRM_VGPU_QUEUE_STATE:
		request->queue_state.handle = client->queue;
		request->queue_state.fault = POINTER(request->answer);
		request->queue_state.fault_size = sizeof(struct vgpu_fault);
		break;
	case DRM_VGPU_SUBMIT:
		init_submit(request, props);
		break;
	case DRM_VGPU_PROFILE_SET:
		request->profile = (struct vgpu_profile)VGPU_BASE_PROFILE;
		request->profile_set.profile = POINTER(&request->profile);
		request->profile_set.size = sizeof(request->profile);
		break;
	}
}

int request_call(int fd, struct request *request)
{
	return call(fd, request->number, &request->args);
}
