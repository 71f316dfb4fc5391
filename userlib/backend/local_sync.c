// SPDX-License-Identifier: MIT
/*
 * Points that other processes can wait for. Each setting of a sync has a number, and its setter
 * holds a lock on that byte of a shared file until the point is reached. The kernel drops the lock
 * if the setter dies, so nobody waits for ever.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "local.h"

#define NR_OUTCOMES 256

/* The file's contents, all accessed atomically. */
struct sync_page {
	uint64_t nr_settings;
	/* The setting that counts, or 0 for a point that is past. */
	uint64_t latest;
	/* At n % NR_OUTCOMES, the highest setting n whose point was reached without an error. */
	uint64_t succeeded[NR_OUTCOMES];
};

struct local_sync {
	struct vgpu_be_sync base;
	refcount_t refs;
	/* Its own open file, because that is what a lock belongs to. */
	int fd;
	struct sync_page *page;
};

struct setting {
	struct local_watcher watcher;
	struct local_sync *sync;
	struct vgpu_be_point point;
	uint64_t number;
};

/* Waits for one setting on a thread, and then advances a timeline of this process. */
struct relay {
	struct local_sync *sync;
	struct local_timeline *timeline;
	uint64_t number;
	struct vgpu_os_thread thread;
};

static int reopen(int fd)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return open(path, O_RDWR | O_CLOEXEC);
}

static int lock_byte(const struct local_sync *sync, int command, short type, uint64_t number)
{
	struct flock lock = { .l_type = type, .l_start = number, .l_len = 1 };

	return TEMP_FAILURE_RETRY(fcntl(sync->fd, command, &lock)) ? -errno : 0;
}

static void sync_put(struct local_sync *sync)
{
	if (!refcount_dec_and_test(&sync->refs))
		return;
	if (sync->page)
		munmap(sync->page, sizeof(*sync->page));
	vgpu_be_close(sync->fd);
	free(sync);
}

/* Takes over @fd, which may be an error. */
static int sync_open(struct vgpu_be_context *context, int fd, struct vgpu_be_sync **result)
{
	struct local_sync *sync;
	void *page = NULL;
	int err;

	if (fd < 0)
		return fd;
	sync = malloc(sizeof(*sync));
	err = sync ? vgpu_be_mmap(&page, sizeof(*sync->page), fd, 0) : -ENOMEM;
	if (err) {
		vgpu_be_close(fd);
		free(sync);
		return err;
	}
	*sync = (struct local_sync){ .base.context = context, .fd = fd, .page = page };
	refcount_set(&sync->refs, 1);
	*result = &sync->base;
	return 0;
}

static int sync_create(struct vgpu_be_context *context, struct vgpu_be_sync **sync)
{
	return sync_open(context, vgpu_local_memfd("vgpu-sync", sizeof(struct sync_page)), sync);
}

static int sync_export(struct vgpu_be_sync *sync)
{
	return vgpu_be_lift(reopen(to_local(sync, sync)->fd));
}

static int sync_import(struct vgpu_be_context *context, int fd, struct vgpu_be_sync **sync)
{
	if (vgpu_local_memfd_size(fd) != sizeof(struct sync_page))
		return -EINVAL;
	return sync_open(context, vgpu_be_keep(reopen(fd)), sync);
}

static void sync_destroy(struct vgpu_be_sync *sync)
{
	sync_put(to_local(sync, sync));
}

static bool has_succeeded(const struct local_sync *sync, uint64_t number)
{
	/* Pairs with the exchange in end_setting(). */
	return smp_load_acquire(&sync->page->succeeded[number % NR_OUTCOMES]) >= number;
}

static void end_setting(struct local_watcher *watcher)
{
	struct setting *setting = container_of(watcher, struct setting, watcher);
	uint64_t *outcome = &setting->sync->page->succeeded[setting->number % NR_OUTCOMES];
	uint64_t old = READ_ONCE(*outcome);

	if (!vgpu_local_status(setting->point))
		while (old < setting->number && !try_cmpxchg(outcome, &old, setting->number))
			cpu_relax();
	lock_byte(setting->sync, F_OFD_SETLK, F_UNLCK, setting->number);
	vgpu_be_timeline_put(setting->point.timeline);
	sync_put(setting->sync);
	free(setting);
}

static int sync_set(struct vgpu_be_sync *base, struct vgpu_be_point point)
{
	struct local_scheduler *scheduler = to_local(base->context, context)->device->scheduler;
	struct local_sync *sync = to_local(base, sync);
	int err = vgpu_local_status(point);
	struct setting *setting;
	uint64_t number;

	if (!err)
		xchg(&sync->page->latest, 0);
	if (err != -ETIME)
		return err ? -ECANCELED : 0;

	number = __atomic_add_fetch(&sync->page->nr_settings, 1, __ATOMIC_RELAXED);
	setting = malloc(sizeof(*setting));
	err = setting ? lock_byte(sync, F_OFD_SETLK, F_WRLCK, number) : -ENOMEM;
	if (err) {
		free(setting);
		return err;
	}
	*setting = (struct setting){ { .reached = end_setting }, sync, point, number };
	refcount_inc(&sync->refs);
	vgpu_be_timeline_get(point.timeline);
	xchg(&sync->page->latest, number);

	mutex_lock(&scheduler->lock);
	if (vgpu_local_status(point) == -ETIME)
		vgpu_local_watch(point, &setting->watcher);
	else
		end_setting(&setting->watcher);
	mutex_unlock(&scheduler->lock);
	return 0;
}

static void relay_destroy(struct relay *relay)
{
	if (relay->sync)
		sync_put(relay->sync);
	if (relay->timeline)
		vgpu_be_timeline_put(&relay->timeline->base);
	free(relay);
}

static void run_relay(void *arg)
{
	struct relay *relay = arg;
	struct local_scheduler *scheduler = relay->timeline->scheduler;

	lock_byte(relay->sync, F_OFD_SETLKW, F_RDLCK, relay->number);
	mutex_lock(&scheduler->lock);
	vgpu_local_advance(relay->timeline,
			   has_succeeded(relay->sync, relay->number) ? 0 : -ECANCELED);
	mutex_unlock(&scheduler->lock);
	relay_destroy(relay);
}

static int start_relay(struct relay *relay, struct vgpu_be_point *point)
{
	struct local_scheduler *scheduler = relay->timeline->scheduler;
	int err;

	/* The thread frees the relay, but not before it has had the lock. */
	mutex_lock(&scheduler->lock);
	err = vgpu_os_thread_start(&relay->thread, run_relay, relay, "vgpu-relay");
	if (!err) {
		pthread_detach(relay->thread.posix);
		*point = (struct vgpu_be_point){ vgpu_be_timeline_get(&relay->timeline->base), 1 };
	}
	mutex_unlock(&scheduler->lock);
	return err;
}

static int sync_get(struct vgpu_be_sync *base, struct vgpu_be_point *point)
{
	struct local_context *context = to_local(base->context, context);
	struct local_sync *sync = to_local(base, sync);
	/* Pairs with the exchanges in sync_set(). */
	uint64_t number = smp_load_acquire(&sync->page->latest);
	struct vgpu_be_sync *own;
	struct relay *relay;
	int err;

	if (has_succeeded(sync, number))
		return 0;
	relay = calloc(1, sizeof(*relay));
	if (!relay)
		return -ENOMEM;
	relay->number = number;
	relay->timeline = vgpu_local_timeline_create(context->device->scheduler);

	err = relay->timeline ? sync_import(base->context, sync->fd, &own) : -ENOMEM;
	if (!err) {
		relay->sync = to_local(own, sync);
		err = start_relay(relay, point);
	}
	if (err)
		relay_destroy(relay);
	return err;
}

const struct vgpu_be_sync_ops vgpu_local_sync_ops = {
	.create = sync_create,
	.export = sync_export,
	.import = sync_import,
	.destroy = sync_destroy,
	.set = sync_set,
	.get = sync_get,
};
