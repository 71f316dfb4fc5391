// SPDX-License-Identifier: MIT

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <linux/sync_file.h>
#include <linux/udmabuf.h>

#include "ioctls.h"
#include "must.h"

int call(int fd, unsigned long request, void *args)
{
	while (ioctl(fd, request, args)) {
		if (errno != EINTR)
			return -errno;
	}
	return 0;
}

static int node_path(unsigned int index, const char *kind, char *path, size_t size)
{
	char pattern[64];
	glob_t found;

	snprintf(pattern, sizeof(pattern), "/sys/devices/platform/vgpu.%u/drm/%s*", index, kind);
	if (glob(pattern, 0, NULL, &found))
		return -ENODEV;

	snprintf(path, size, "/dev/dri%s", strrchr(found.gl_pathv[0], '/'));
	globfree(&found);
	return 0;
}

static int node_open(unsigned int index, const char *kind)
{
	char path[64];
	int fd = node_path(index, kind, path, sizeof(path));

	if (fd < 0)
		return fd;
	fd = open(path, O_RDWR | O_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

int device_path(unsigned int index, char *path, size_t size)
{
	return node_path(index, "renderD", path, size);
}

int device_open(unsigned int index)
{
	return node_open(index, "renderD");
}

int device_open_primary(unsigned int index)
{
	return node_open(index, "card");
}

int udmabuf_create(size_t size, int *memfd)
{
	struct udmabuf_create create = { .size = size };
	int device = open("/dev/udmabuf", O_RDWR), dma_buf;

	if (device < 0)
		return -errno;
	*memfd = checked(memfd_create("shared", MFD_ALLOW_SEALING));
	checked(ftruncate(*memfd, (off_t)size));
	checked(fcntl(*memfd, F_ADD_SEALS, F_SEAL_SHRINK));
	create.memfd = *memfd;
	dma_buf = checked(ioctl(device, UDMABUF_CREATE, &create));
	close(device);
	return dma_buf;
}

static void query(int fd, enum drm_vgpu_query_type type, void *answer, __u32 size)
{
	struct drm_vgpu_dev_query args = { type, size, POINTER(answer) };

	checked(call(fd, DRM_IOCTL_VGPU_DEV_QUERY, &args));
}

struct drm_vgpu_info query_info(int fd)
{
	struct drm_vgpu_info info = {};

	query(fd, DRM_VGPU_QUERY_INFO, &info, sizeof(info));
	return info;
}

struct drm_vgpu_limits query_limits(int fd)
{
	struct drm_vgpu_limits limits = {};

	query(fd, DRM_VGPU_QUERY_LIMITS, &limits, sizeof(limits));
	return limits;
}

__u64 memory_used(int fd)
{
	struct drm_vgpu_memory memory = {};

	query(fd, DRM_VGPU_QUERY_MEMORY, &memory, sizeof(memory));
	return memory.used;
}

int set_timeout(int fd, __u64 ms)
{
	struct drm_vgpu_context_set args = { .param = DRM_VGPU_CONTEXT_TIMEOUT_MS, .value = ms };

	return call(fd, DRM_IOCTL_VGPU_CONTEXT_SET, &args) ?: (int)args.value;
}

int bo_create(int fd, __u64 size)
{
	struct drm_vgpu_bo_create args = { .size = size };

	return call(fd, DRM_IOCTL_VGPU_BO_CREATE, &args) ?: (int)args.handle;
}

int bo_userptr(int fd, const void *memory, __u64 size, __u32 flags)
{
	struct drm_vgpu_bo_userptr args = { POINTER(memory), size, flags, 0 };

	return call(fd, DRM_IOCTL_VGPU_BO_USERPTR, &args) ?: (int)args.handle;
}

int bo_close(int fd, __u32 handle)
{
	return call(fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){ .handle = handle });
}

int bo_export(int fd, __u32 handle)
{
	struct drm_prime_handle args = { .handle = handle, .flags = DRM_RDWR | DRM_CLOEXEC };

	return call(fd, DRM_IOCTL_PRIME_HANDLE_TO_FD, &args) ?: args.fd;
}

int bo_import(int fd, int dma_buf)
{
	struct drm_prime_handle args = { .fd = dma_buf };

	return call(fd, DRM_IOCTL_PRIME_FD_TO_HANDLE, &args) ?: (int)args.handle;
}

void *bo_map(int fd, __u32 handle, size_t size)
{
	struct drm_vgpu_bo_mmap_offset args = { .handle = handle };
	void *memory;

	checked(call(fd, DRM_IOCTL_VGPU_BO_MMAP_OFFSET, &args));
	memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, args.offset);
	must(memory != MAP_FAILED);
	return memory;
}

int vm_bind(int fd, __u32 handle, __u64 offset, __u64 address, __u64 size, __u32 flags)
{
	struct drm_vgpu_vm_bind args = { handle, flags, offset, address, size };

	return call(fd, DRM_IOCTL_VGPU_VM_BIND, &args);
}

int vm_unbind(int fd, __u64 address, __u64 size)
{
	return call(fd, DRM_IOCTL_VGPU_VM_UNBIND, &(struct drm_vgpu_vm_unbind){ address, size });
}

int program_load(int fd, const void *image, size_t size)
{
	struct drm_vgpu_program_load args = { .image = POINTER(image), .size = size };

	return call(fd, DRM_IOCTL_VGPU_PROGRAM_LOAD, &args) ?: (int)args.handle;
}

int program_destroy(int fd, __u32 handle)
{
	struct drm_vgpu_program_destroy args = { .handle = handle };

	return call(fd, DRM_IOCTL_VGPU_PROGRAM_DESTROY, &args);
}

int queue_create(int fd, enum drm_vgpu_priority priority)
{
	struct drm_vgpu_queue_create args = { .priority = priority };

	return call(fd, DRM_IOCTL_VGPU_QUEUE_CREATE, &args) ?: (int)args.handle;
}

int queue_destroy(int fd, __u32 handle)
{
	struct drm_vgpu_queue_destroy args = { .handle = handle };

	return call(fd, DRM_IOCTL_VGPU_QUEUE_DESTROY, &args);
}

struct drm_vgpu_queue_state queue_state(int fd, __u32 handle, struct vgpu_fault *fault)
{
	struct drm_vgpu_queue_state args = {
		.handle = handle,
		.fault = POINTER(fault),
		.fault_size = fault ? sizeof(*fault) : 0,
	};

	checked(call(fd, DRM_IOCTL_VGPU_QUEUE_STATE, &args));
	return args;
}

int submit(int fd, struct drm_vgpu_submit args)
{
	return call(fd, DRM_IOCTL_VGPU_SUBMIT, &args);
}

int syncobj_create(int fd)
{
	struct drm_syncobj_create args = {};

	return call(fd, DRM_IOCTL_SYNCOBJ_CREATE, &args) ?: (int)args.handle;
}

int syncobj_destroy(int fd, __u32 handle)
{
	struct drm_syncobj_destroy args = { .handle = handle };

	return call(fd, DRM_IOCTL_SYNCOBJ_DESTROY, &args);
}

int syncobj_wait(int fd, __u32 handle, __u64 point)
{
	struct drm_syncobj_timeline_wait args = {
		.handles = POINTER(&handle),
		.points = POINTER(&point),
		.timeout_nsec = INT64_MAX,
		.count_handles = 1,
	};

	return call(fd, DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, &args);
}

int syncobj_to_fence(int fd, __u32 handle)
{
	struct drm_syncobj_handle args = {
		.handle = handle,
		.flags = DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE,
	};

	return call(fd, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, &args) ?: args.fd;
}

int syncobj_from_fence(int fd, __u32 handle, int fence)
{
	struct drm_syncobj_handle args = {
		.handle = handle,
		.flags = DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE,
		.fd = fence,
	};

	return call(fd, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &args);
}

int fence_status(int fence)
{
	struct sync_file_info info = {};

	checked(call(fence, SYNC_IOC_FILE_INFO, &info));
	return info.status;
}

int fence_finish(int fence)
{
	struct pollfd ready = { .fd = fence, .events = POLLIN };
	int status;

	while (poll(&ready, 1, -1) < 0)
		must(errno == EINTR);

	status = fence_status(fence);
	must(status != 0);
	close(fence);
	return status == 1 ? 0 : status;
}
