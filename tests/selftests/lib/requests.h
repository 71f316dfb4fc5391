/* SPDX-License-Identifier: MIT */
/* One valid request for each ioctl, for tests and fuzzers to spoil. */
#ifndef SELFTESTS_REQUESTS_H
#define SELFTESTS_REQUESTS_H

#include "client.h"

#define NR_REQUESTS (DRM_VGPU_PROFILE_SET + 1)

/* The arguments, and all that they point to. */
struct request {
	unsigned long number;
	union {
		char args;
		struct drm_vgpu_dev_query dev_query;
		struct drm_vgpu_context_set context_set;
		struct drm_vgpu_bo_create bo_create;
		struct drm_vgpu_bo_userptr bo_userptr;
		struct drm_vgpu_bo_mmap_offset bo_mmap_offset;
		struct drm_vgpu_vm_bind vm_bind;
		struct drm_vgpu_vm_unbind vm_unbind;
		struct drm_vgpu_program_load program_load;
		struct drm_vgpu_program_destroy program_destroy;
		struct drm_vgpu_queue_create queue_create;
		struct drm_vgpu_queue_destroy queue_destroy;
		struct drm_vgpu_queue_state queue_state;
		struct drm_vgpu_submit submit;
		struct drm_vgpu_profile_set profile_set;
	};
	struct vgpu_profile profile;
	/* A wait, a binary signal and a timeline signal. */
	struct drm_vgpu_sync syncs[3];
	struct drm_vgpu_submit_buffer buffers[2];
	struct job job;
	struct image image;
	char answer[4096];
};

/* What requests refer to besides the client's own objects. */
struct props {
	const struct client *client;
	/* One that has signalled, and two to signal. */
	__u32 syncobjs[3];
	/* Of 2 * MEMORY_SIZE. */
	__u32 bo;
	void *user_memory;
};

extern const char *const request_names[NR_REQUESTS];

struct props props_create(const struct client *client);

/* The request binds at ELSEWHERE, or removes one of the client's own objects. */
void request_init(struct request *request, enum drm_vgpu_ioctl_id id, const struct props *props);
/* Replaces the launch that a submit starts with. */
void request_set_job(struct request *request, struct job job);
int request_call(int fd, struct request *request);

#endif
