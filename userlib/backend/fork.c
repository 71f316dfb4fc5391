// SPDX-License-Identifier: MIT
/*
 * Keeps descriptors and mappings from the child of a fork. One that lingered there would keep a
 * context, its memory and its running kernels alive after their owner has gone.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ops.h"

/* Fork handlers take no argument, so this has to be global. */
static struct {
	pthread_once_t once;
	pthread_mutex_t lock;
	/* Indexed by descriptor. */
	bool *is_ours;
	int size;
} kept = { .once = PTHREAD_ONCE_INIT, .lock = PTHREAD_MUTEX_INITIALIZER };

static void lock(void)
{
	pthread_mutex_lock(&kept.lock);
}

static void unlock(void)
{
	pthread_mutex_unlock(&kept.lock);
}

static void close_in_child(void)
{
	for (int fd = 0; fd < kept.size; fd++) {
		if (kept.is_ours[fd])
			close(fd);
		kept.is_ours[fd] = false;
	}
	unlock();
}

static void install_handlers(void)
{
	pthread_atfork(lock, unlock, close_in_child);
}

static bool remember(int fd)
{
	if (fd >= kept.size) {
		int size = 2 * fd + 16;
		bool *larger = realloc(kept.is_ours, size);

		if (!larger)
			return false;
		memset(larger + kept.size, 0, size - kept.size);
		kept.is_ours = larger;
		kept.size = size;
	}
	kept.is_ours[fd] = true;
	return true;
}

int vgpu_be_lift(int fd)
{
	fd = fd_lift(fd);
	return fd < 0 ? -errno : fd;
}

int vgpu_be_keep(int fd)
{
	fd = vgpu_be_lift(fd);
	if (fd < 0)
		return fd;

	pthread_once(&kept.once, install_handlers);
	lock();
	if (!remember(fd)) {
		close(fd);
		fd = -ENOMEM;
	}
	unlock();
	return fd;
}

void vgpu_be_close(int fd)
{
	if (fd < 0)
		return;

	lock();
	kept.is_ours[fd] = false;
	unlock();
	close(fd);
}

int vgpu_be_mmap(void **address, uint64_t size, int fd, uint64_t offset)
{
	void *mapping = mmap(*address, size, PROT_READ | PROT_WRITE,
			     MAP_SHARED | (fd < 0 ? MAP_ANONYMOUS | MAP_NORESERVE : 0) |
				     (*address ? MAP_FIXED : 0),
			     fd, offset);

	if (mapping == MAP_FAILED)
		return -errno;
	madvise(mapping, size, MADV_DONTFORK);
	*address = mapping;
	return 0;
}
