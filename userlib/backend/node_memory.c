// SPDX-License-Identifier: MIT
/* Buffers of a render node: GEM objects, shared through PRIME. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "node.h"

struct node_buffer {
	struct vgpu_be_buffer base;
	struct node_context *context;
	uint32_t handle;
	/* An import is mapped through its dma-buf. */
	bool imported;
	bool is_users;
	bool writable;
};

static struct node_buffer *buffer_alloc(struct vgpu_be_context *context, uint64_t size)
{
	struct node_buffer *buffer = calloc(1, sizeof(*buffer));

	if (!buffer)
		return NULL;
	buffer->base.context = context;
	buffer->base.size = size;
	buffer->context = to_node(context, context);
	return buffer;
}

static void close_handle(const struct node_context *context, uint32_t handle)
{
	vgpu_node_ioctl(context, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){ .handle = handle });
}

/* Under the context's lock. A handle that cannot be counted is a new one, and is closed. */
static int take_handle(struct node_buffer *buffer, uint32_t handle)
{
	struct node_context *context = buffer->context;
	size_t old = context->nr_handles, count = 2 * (size_t)handle;

	if (handle >= old) {
		uint32_t *larger = reallocarray(context->handle_users, count, sizeof(*larger));

		if (!larger) {
			close_handle(context, handle);
			return -ENOMEM;
		}
		memset(larger + old, 0, (count - old) * sizeof(*larger));
		context->handle_users = larger;
		context->nr_handles = count;
	}
	context->handle_users[handle]++;
	buffer->handle = handle;
	return 0;
}

static int take_new_handle(struct node_buffer *buffer, uint32_t handle)
{
	int err;

	mutex_lock(&buffer->context->handles_lock);
	err = take_handle(buffer, handle);
	mutex_unlock(&buffer->context->handles_lock);
	return err;
}

static void buffer_destroy(struct vgpu_be_buffer *base)
{
	struct node_buffer *buffer = to_node(base, buffer);
	struct node_context *context = buffer->context;

	if (base->alias && !buffer->is_users)
		munmap(base->alias, base->size);

	mutex_lock(&context->handles_lock);
	if (buffer->handle && !--context->handle_users[buffer->handle])
		close_handle(context, buffer->handle);
	mutex_unlock(&context->handles_lock);
	free(buffer);
}

static int buffer_export(struct vgpu_be_buffer *base)
{
	struct node_buffer *buffer = to_node(base, buffer);
	int fd;

	if (buffer->is_users)
		return -EINVAL;
	if (drmPrimeHandleToFD(buffer->context->fd, buffer->handle, DRM_CLOEXEC | DRM_RDWR, &fd))
		return -errno;
	return vgpu_be_lift(fd);
}

/* Its handle keeps the dma-buf, so no descriptor has to. */
static int map_import(struct node_buffer *buffer, uint64_t size, void **address)
{
	int fd = buffer_export(&buffer->base), err;

	if (fd < 0)
		return fd;
	err = vgpu_be_mmap(address, size, fd, 0);
	close(fd);
	return err;
}

static int map_at(struct node_buffer *buffer, uint64_t size, void **address)
{
	struct drm_vgpu_bo_mmap_offset args = { .handle = buffer->handle };
	int err;

	if (buffer->is_users)
		return -EINVAL;
	if (buffer->imported)
		return map_import(buffer, size, address);
	err = vgpu_node_ioctl(buffer->context, DRM_IOCTL_VGPU_BO_MMAP_OFFSET, &args);
	return err ?: vgpu_be_mmap(address, size, buffer->context->fd, args.offset);
}

/* Gives the buffer its alias, or destroys it if @err is set or that fails. */
static int finish_buffer(struct node_buffer *buffer, int err, struct vgpu_be_buffer **result)
{
	if (!err && !buffer->base.alias)
		err = map_at(buffer, buffer->base.size, &buffer->base.alias);
	if (err) {
		buffer_destroy(&buffer->base);
		return err;
	}
	*result = &buffer->base;
	return 0;
}

static int buffer_create(struct vgpu_be_context *context, uint64_t size,
			 struct vgpu_be_buffer **result)
{
	struct node_buffer *buffer = buffer_alloc(context, size);
	struct drm_vgpu_bo_create args = { .size = size };
	int err;

	if (!buffer)
		return -ENOMEM;
	err = vgpu_node_ioctl(buffer->context, DRM_IOCTL_VGPU_BO_CREATE, &args);
	return finish_buffer(buffer, err ?: take_new_handle(buffer, args.handle), result);
}

static int buffer_wrap(struct vgpu_be_context *context, void *memory, uint64_t size, bool writable,
		       struct vgpu_be_buffer **result)
{
	struct node_buffer *buffer = buffer_alloc(context, size);
	struct drm_vgpu_bo_userptr args = {
		.address = (uintptr_t)memory,
		.size = size,
		.flags = writable ? 0 : DRM_VGPU_USERPTR_READ_ONLY,
	};
	int err;

	if (!buffer)
		return -ENOMEM;
	buffer->base.alias = memory;
	buffer->is_users = true;
	buffer->writable = writable;
	err = vgpu_node_ioctl(buffer->context, DRM_IOCTL_VGPU_BO_USERPTR, &args);
	return finish_buffer(buffer, err ?: take_new_handle(buffer, args.handle), result);
}

static int import_handle(struct node_buffer *buffer, int fd)
{
	struct node_context *context = buffer->context;
	uint32_t handle;
	off_t size;
	int err;

	mutex_lock(&context->handles_lock);
	if (drmPrimeFDToHandle(context->fd, fd, &handle))
		err = errno == ENOSPC ? -ENOSPC : -EINVAL;
	else
		err = take_handle(buffer, handle);
	mutex_unlock(&context->handles_lock);
	if (err)
		return err;

	size = lseek(fd, 0, SEEK_END);
	if (size < 0)
		return -errno;
	buffer->base.size = size;
	buffer->imported = true;
	return 0;
}

static int buffer_import(struct vgpu_be_context *context, int fd, struct vgpu_be_buffer **result)
{
	struct node_buffer *buffer = buffer_alloc(context, 0);

	return buffer ? finish_buffer(buffer, import_handle(buffer, fd), result) : -ENOMEM;
}

static int buffer_share(struct vgpu_be_buffer *base, struct vgpu_be_context *context,
			struct vgpu_be_buffer **shared)
{
	struct node_buffer *buffer = to_node(base, buffer);
	int fd, err;

	if (buffer->is_users)
		return buffer_wrap(context, base->alias, base->size, buffer->writable, shared);
	fd = buffer_export(base);
	if (fd < 0)
		return fd;
	err = buffer_import(context, fd, shared);
	close(fd);
	return err;
}

static int buffer_map(struct vgpu_be_buffer *buffer, uint64_t size, void *address)
{
	return map_at(to_node(buffer, buffer), size, &address);
}

static int buffer_bind(struct vgpu_be_buffer *base, uint64_t offset, uint64_t size,
		       uint64_t address, bool writable)
{
	struct node_buffer *buffer = to_node(base, buffer);
	struct drm_vgpu_vm_bind args = {
		.handle = buffer->handle,
		.flags = writable ? 0 : DRM_VGPU_BIND_READ_ONLY,
		.offset = offset,
		.address = address,
		.size = size,
	};

	return vgpu_node_ioctl(buffer->context, DRM_IOCTL_VGPU_VM_BIND, &args);
}

static int unbind(struct vgpu_be_context *context, uint64_t address, uint64_t size)
{
	struct drm_vgpu_vm_unbind args = { .address = address, .size = size };

	return vgpu_node_ioctl(to_node(context, context), DRM_IOCTL_VGPU_VM_UNBIND, &args);
}

const struct vgpu_be_memory_ops vgpu_node_memory_ops = {
	.create = buffer_create,
	.wrap = buffer_wrap,
	.share = buffer_share,
	.export = buffer_export,
	.import = buffer_import,
	.destroy = buffer_destroy,
	.map = buffer_map,
	.bind = buffer_bind,
	.unbind = unbind,
};
