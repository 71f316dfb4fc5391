// SPDX-License-Identifier: MIT
/* Local buffers. A memfd backs each, so that it can be mapped twice and given to other processes. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "local.h"

#define SEALS (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL)

/* The memory behind a buffer and those that share it. */
struct local_pages {
	refcount_t refs;
	/* What it is charged to; NULL if it is imported or the user's. */
	struct local_budget *budget;
	void *start;
	uint64_t size;
	/* What an export gives, or why there can be none. */
	struct local_file file;
	bool is_users;
	bool writable;
};

struct local_buffer {
	struct vgpu_be_buffer base;
	struct local_pages *pages;
};

struct local_budget *vgpu_local_budget_create(uint64_t size)
{
	struct local_budget *budget = calloc(1, sizeof(*budget));

	if (budget) {
		refcount_set(&budget->refs, 1);
		budget->size = size;
	}
	return budget;
}

void vgpu_local_budget_put(struct local_budget *budget)
{
	if (refcount_dec_and_test(&budget->refs))
		free(budget);
}

int vgpu_local_charge(struct local_budget *budget, uint64_t bytes)
{
	uint64_t used = READ_ONCE(budget->used);

	do {
		if (bytes > budget->size - used)
			return -ENOMEM;
	} while (!try_cmpxchg(&budget->used, &used, used + bytes));
	return 0;
}

void vgpu_local_uncharge(struct local_budget *budget, uint64_t bytes)
{
	__atomic_fetch_sub(&budget->used, bytes, __ATOMIC_RELAXED);
}

int vgpu_local_memfd(const char *name, uint64_t size)
{
	int fd;

	if (!file_size_is_allowed(size))
		return -EFBIG;
	fd = vgpu_be_keep(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING));
	/* For a moment it may have been standard output, and another thread may have printed. */
	if (fd >= 0 && (ftruncate(fd, 0) || ftruncate(fd, size) || fcntl(fd, F_ADD_SEALS, SEALS))) {
		vgpu_be_close(fd);
		return -ENOMEM;
	}
	return fd;
}

int64_t vgpu_local_memfd_size(int fd)
{
	int seals = fcntl(fd, F_GET_SEALS);
	struct stat status;

	if (seals < 0 || (seals & SEALS) != SEALS || fstat(fd, &status) || !status.st_size)
		return -EINVAL;
	return status.st_size;
}

static struct local_pages *pages_create(uint64_t size)
{
	struct local_pages *pages = calloc(1, sizeof(*pages));

	if (pages) {
		refcount_set(&pages->refs, 1);
		pages->size = size;
		pages->file.fd = -EINVAL;
		pages->writable = true;
	}
	return pages;
}

static void pages_put(struct local_pages *pages)
{
	if (!refcount_dec_and_test(&pages->refs))
		return;
	if (pages->start && !pages->is_users)
		munmap(pages->start, pages->size);
	vgpu_local_file_close(pages->file);
	if (pages->budget) {
		vgpu_local_uncharge(pages->budget, pages->size);
		vgpu_local_budget_put(pages->budget);
	}
	free(pages);
}

/* Takes over a reference to @pages, and drops it if @err is set or this fails. */
static int finish_buffer(struct vgpu_be_context *context, struct local_pages *pages, int err,
			 struct vgpu_be_buffer **result)
{
	struct local_buffer *buffer = err ? NULL : malloc(sizeof(*buffer));

	if (!buffer) {
		pages_put(pages);
		return err ?: -ENOMEM;
	}
	buffer->base = (struct vgpu_be_buffer){ context, pages->size, pages->start };
	buffer->pages = pages;
	*result = &buffer->base;
	return 0;
}

/* Takes over @fd. If that is an error, the pages are new ones, and cannot be exported. */
static int attach(struct local_pages *pages, int fd)
{
	int err = vgpu_be_mmap(&pages->start, pages->size, max(fd, -1), 0);

	pages->file = fd < 0 ? (struct local_file){ .fd = fd } : vgpu_local_file_keep(fd);
	return err;
}

static int buffer_create(struct vgpu_be_context *context, uint64_t size,
			 struct vgpu_be_buffer **buffer)
{
	struct local_budget *budget = to_local(context, context)->device->budget;
	struct local_pages *pages = pages_create(size);
	int err;

	if (!pages)
		return -ENOMEM;
	err = vgpu_local_charge(budget, size);
	if (!err) {
		refcount_inc(&budget->refs);
		pages->budget = budget;
		err = attach(pages, vgpu_local_memfd("vgpu-buffer", size));
	}
	return finish_buffer(context, pages, err, buffer);
}

static int buffer_wrap(struct vgpu_be_context *context, void *memory, uint64_t size, bool writable,
		       struct vgpu_be_buffer **buffer)
{
	struct local_pages *pages;

	/* It does nothing but fail where the range has a hole. */
	if (msync(memory, size, MS_ASYNC))
		return -EFAULT;
	pages = pages_create(size);
	if (!pages)
		return -ENOMEM;
	pages->start = memory;
	pages->is_users = true;
	pages->writable = writable;
	return finish_buffer(context, pages, 0, buffer);
}

static int buffer_share(struct vgpu_be_buffer *buffer, struct vgpu_be_context *context,
			struct vgpu_be_buffer **shared)
{
	struct local_pages *pages = to_local(buffer, buffer)->pages;

	refcount_inc(&pages->refs);
	return finish_buffer(context, pages, 0, shared);
}

static int buffer_export(struct vgpu_be_buffer *buffer)
{
	return vgpu_local_file_open(to_local(buffer, buffer)->pages->file);
}

static int buffer_import(struct vgpu_be_context *context, int fd, struct vgpu_be_buffer **buffer)
{
	int64_t size = vgpu_local_memfd_size(fd);
	struct local_pages *pages;
	int err;

	if (size < 0 || size % getpagesize())
		return -EINVAL;
	pages = pages_create(size);
	if (!pages)
		return -ENOMEM;
	fd = vgpu_be_keep(fcntl(fd, F_DUPFD_CLOEXEC, FIRST_OWN_FD));
	err = fd < 0 ? fd : attach(pages, fd);
	return finish_buffer(context, pages, err, buffer);
}

static void buffer_destroy(struct vgpu_be_buffer *base)
{
	struct local_buffer *buffer = to_local(base, buffer);

	pages_put(buffer->pages);
	free(buffer);
}

static int buffer_map(struct vgpu_be_buffer *buffer, uint64_t size, void *address)
{
	struct local_pages *pages = to_local(buffer, buffer)->pages;

	if (pages->is_users)
		return -EINVAL;
	if (pages->file.fd >= 0 && !pages->file.shelf)
		return vgpu_be_mmap(&address, size, pages->file.fd, 0);
	/* Moving none of a shared mapping duplicates it. */
	if (mremap(pages->start, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, address) == MAP_FAILED)
		return -errno;
	return 0;
}

static int buffer_bind(struct vgpu_be_buffer *buffer, uint64_t offset, uint64_t size,
		       uint64_t address, bool writable)
{
	struct vgpu_mapping mapping = { address, size, (u8 *)buffer->alias + offset, writable };

	if (writable && !to_local(buffer, buffer)->pages->writable)
		return -EINVAL;
	return vgpu_context_map(to_local(buffer->context, context)->hw, &mapping);
}

static int unbind(struct vgpu_be_context *context, uint64_t address, uint64_t size)
{
	return vgpu_context_unmap(to_local(context, context)->hw, address, size);
}

const struct vgpu_be_memory_ops vgpu_local_memory_ops = {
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
