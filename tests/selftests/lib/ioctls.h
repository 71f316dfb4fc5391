/* SPDX-License-Identifier: MIT */
/* The raw ioctls. Each gives a handle, a descriptor or 0, or else a negative errno. */
#ifndef SELFTESTS_IOCTLS_H
#define SELFTESTS_IOCTLS_H

#include <stddef.h>
#include <stdint.h>

#include "vgpu_drm.h"

#define POINTER(pointer) ((__u64)(uintptr_t)(pointer))
#define ARRAY_OF(elements, n) ((struct drm_vgpu_array){ POINTER(elements), n, sizeof(*(elements)) })

/* Calls again after a signal. */
int call(int fd, unsigned long request, void *args);

/* Opens the render node of device @index, or writes its path. */
int device_open(unsigned int index);
int device_path(unsigned int index, char *path, size_t size);
int device_open_primary(unsigned int index);

/* A dma-buf of the first @size bytes of a new memfd, which is put in @memfd. */
int udmabuf_create(size_t size, int *memfd);

/* These three cannot fail on a device that is there. */
struct drm_vgpu_info query_info(int fd);
struct drm_vgpu_limits query_limits(int fd);
__u64 memory_used(int fd);

int set_timeout(int fd, __u64 ms);

int bo_create(int fd, __u64 size);
int bo_userptr(int fd, const void *memory, __u64 size, __u32 flags);
int bo_close(int fd, __u32 handle);
int bo_export(int fd, __u32 handle);
int bo_import(int fd, int dma_buf);
/* Must succeed. */
void *bo_map(int fd, __u32 handle, size_t size);

int vm_bind(int fd, __u32 handle, __u64 offset, __u64 address, __u64 size, __u32 flags);
int vm_unbind(int fd, __u64 address, __u64 size);

int program_load(int fd, const void *image, size_t size);
int program_destroy(int fd, __u32 handle);

int queue_create(int fd, enum drm_vgpu_priority priority);
int queue_destroy(int fd, __u32 handle);
/* Must succeed. @fault may be NULL. */
struct drm_vgpu_queue_state queue_state(int fd, __u32 handle, struct vgpu_fault *fault);

int submit(int fd, struct drm_vgpu_submit args);

int syncobj_create(int fd);
int syncobj_destroy(int fd, __u32 handle);
int syncobj_wait(int fd, __u32 handle, __u64 point);
int syncobj_to_fence(int fd, __u32 handle);
int syncobj_from_fence(int fd, __u32 handle, int fence);

/* A fence is a sync_file. Its status is 0 while it is pending, then 1 or its error. */
int fence_status(int fence);
/* Waits for it, closes it, and gives 0 or its error. */
int fence_finish(int fence);

#endif
