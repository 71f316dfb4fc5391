// SPDX-License-Identifier: MIT
/* Local timelines: what fences are to the driver. */
#include <stdlib.h>

#include "local.h"

struct local_scheduler *vgpu_local_scheduler_create(bool may_spin)
{
	struct local_scheduler *scheduler = calloc(1, sizeof(*scheduler));

	if (!scheduler)
		return NULL;
	refcount_set(&scheduler->refs, 1);
	scheduler->may_spin = may_spin;
	mutex_init(&scheduler->lock);
	INIT_LIST_HEAD(&scheduler->due);
	vgpu_os_cond_init(&scheduler->assisted);
	return scheduler;
}

void vgpu_local_scheduler_put(struct local_scheduler *scheduler)
{
	if (!refcount_dec_and_test(&scheduler->refs))
		return;
	vgpu_os_cond_destroy(&scheduler->assisted);
	mutex_destroy(&scheduler->lock);
	free(scheduler);
}

int vgpu_local_status(struct vgpu_be_point point)
{
	struct local_timeline *timeline;

	if (!point.value)
		return 0;
	timeline = to_local(point.timeline, timeline);
	/* Pairs with the release in vgpu_local_advance(). */
	if (smp_load_acquire(&timeline->value) < point.value)
		return -ETIME;
	return READ_ONCE(timeline->first_failed) <= point.value ? READ_ONCE(timeline->error) : 0;
}

void vgpu_local_watch(struct vgpu_be_point point, struct local_watcher *watcher)
{
	watcher->value = point.value;
	list_add_tail(&watcher->node, &to_local(point.timeline, timeline)->watchers);
}

/* A watcher may advance another timeline, so the outermost call runs them all, in a loop. */
static void call_watchers(struct local_scheduler *scheduler)
{
	if (scheduler->is_calling)
		return;

	scheduler->is_calling = true;
	while (!list_empty(&scheduler->due)) {
		struct local_watcher *watcher;

		watcher = list_first_entry(&scheduler->due, struct local_watcher, node);
		list_del_init(&watcher->node);
		watcher->reached(watcher);
	}
	scheduler->is_calling = false;
}

void vgpu_local_advance(struct local_timeline *timeline, int error)
{
	struct local_watcher *watcher, *next;
	uint64_t value = timeline->value + 1;

	if (error && !timeline->error) {
		WRITE_ONCE(timeline->error, error);
		WRITE_ONCE(timeline->first_failed, value);
	}
	/* Publishes the error, and all that the job wrote, to vgpu_local_status(). */
	smp_store_release(&timeline->value, value);

	if (value >= timeline->awaited) {
		timeline->awaited = U64_MAX;
		pthread_cond_broadcast(&timeline->reached);
	}
	list_for_each_entry_safe(watcher, next, &timeline->watchers, node)
		if (watcher->value <= value)
			list_move_tail(&watcher->node, &timeline->scheduler->due);
	call_watchers(timeline->scheduler);
}

void vgpu_local_sleep(struct local_timeline *timeline, uint64_t value, int64_t deadline)
{
	struct timespec until = { deadline / NSEC_PER_SEC, deadline % NSEC_PER_SEC };
	pthread_mutex_t *lock = &timeline->scheduler->lock.posix;

	while (timeline->value < value) {
		timeline->awaited = min(timeline->awaited, value);
		if (deadline == S64_MAX)
			pthread_cond_wait(&timeline->reached, lock);
		else if (pthread_cond_timedwait(&timeline->reached, lock, &until))
			return;
	}
}

static void spin(struct vgpu_be_point point, int64_t deadline)
{
	deadline = min(deadline, vgpu_be_deadline(LOCAL_SPIN_US * NSEC_PER_USEC));
	while (vgpu_local_status(point) == -ETIME && (int64_t)vgpu_os_now_ns() < deadline)
		cpu_relax();
}

static int timeline_wait(struct vgpu_be_timeline *base, uint64_t value, int64_t timeout_ns)
{
	struct local_timeline *timeline = to_local(base, timeline);
	struct vgpu_be_point point = { base, value };
	int64_t deadline;

	if (timeout_ns && vgpu_local_status(point) == -ETIME) {
		deadline = vgpu_be_deadline(timeout_ns);
		if (deadline == S64_MAX)
			vgpu_local_assist(timeline, value);
		if (timeline->scheduler->may_spin)
			spin(point, deadline);

		if (vgpu_local_status(point) == -ETIME) {
			mutex_lock(&timeline->scheduler->lock);
			vgpu_local_sleep(timeline, value, deadline);
			mutex_unlock(&timeline->scheduler->lock);
		}
	}
	return vgpu_local_status(point);
}

static void timeline_destroy(struct vgpu_be_timeline *base)
{
	struct local_timeline *timeline = to_local(base, timeline);

	pthread_cond_destroy(&timeline->reached);
	vgpu_local_scheduler_put(timeline->scheduler);
	free(timeline);
}

struct local_timeline *vgpu_local_timeline_create(struct local_scheduler *scheduler)
{
	struct local_timeline *timeline = calloc(1, sizeof(*timeline));
	pthread_condattr_t attr;

	if (!timeline)
		return NULL;
	refcount_set(&timeline->base.refs, 1);
	timeline->base.wait = timeline_wait;
	timeline->base.destroy = timeline_destroy;
	refcount_inc(&scheduler->refs);
	timeline->scheduler = scheduler;
	timeline->first_failed = U64_MAX;
	timeline->awaited = U64_MAX;
	INIT_LIST_HEAD(&timeline->watchers);

	pthread_condattr_init(&attr);
	pthread_condattr_setclock(&attr, CLOCK_MONOTONIC);
	pthread_cond_init(&timeline->reached, &attr);
	pthread_condattr_destroy(&attr);
	return timeline;
}
