// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The engine's state, and how threads wait for work and for each other. */
#include "engine.h"

/**
 * vgpu_engine_alloc() - Make an engine whose threads have not started
 * @config: A checked configuration, which is copied.
 * @nr_threads: How many threads to leave room for.
 *
 * Return: The engine, or NULL.
 */
struct vgpu_engine *vgpu_engine_alloc(const struct vgpu_engine_config *config, u32 nr_threads)
{
	struct vgpu_engine *engine;

	engine = vgpu_os_zalloc(sizeof(*engine) + nr_threads * sizeof(engine->threads[0]));
	if (!engine)
		return NULL;

	engine->config = *config;
	mutex_init(&engine->lock);
	mutex_init(&engine->lose_lock);
	vgpu_os_cond_init(&engine->settled);
	vgpu_os_cond_init(&engine->doorbell);
	vgpu_share_init(&engine->share, NULL, 0);
	INIT_LIST_HEAD(&engine->users);
	INIT_LIST_HEAD(&engine->contexts);
	return engine;
}

/**
 * vgpu_engine_free() - Undo vgpu_engine_alloc()
 * @engine: One with no threads and no contexts left.
 */
void vgpu_engine_free(struct vgpu_engine *engine)
{
	vgpu_os_cond_destroy(&engine->doorbell);
	vgpu_os_cond_destroy(&engine->settled);
	mutex_destroy(&engine->lose_lock);
	mutex_destroy(&engine->lock);
	vgpu_os_free(engine);
}

/**
 * vgpu_engine_wake() - Have idle threads look for work
 * @engine: The engine.
 * @nr_threads: How many at most. The one that spins goes first, since it costs no wake-up.
 *
 * Context: Under &vgpu_engine.lock.
 */
void vgpu_engine_wake(struct vgpu_engine *engine, u32 nr_threads)
{
	lockdep_assert_held(&engine->lock);

	if (nr_threads && engine->spinner) {
		WRITE_ONCE(*engine->spinner, true);
		engine->spinner = NULL;
		nr_threads--;
	}
	for (; nr_threads && engine->nr_asleep; nr_threads--) {
		engine->nr_asleep--;
		engine->nr_woken++;
		vgpu_os_cond_wake_one(&engine->doorbell);
	}
}

/**
 * vgpu_engine_wait_settled() - Sleep until a slice or a callback ends, or a pin goes
 * @engine: The engine.
 *
 * That may be anybody's, so the caller tests its condition in a loop.
 *
 * Context: Under &vgpu_engine.lock, which it drops meanwhile.
 */
void vgpu_engine_wait_settled(struct vgpu_engine *engine)
{
	vgpu_os_cond_wait(&engine->settled, &engine->lock);
}

/**
 * vgpu_engine_unpin() - Lower a count that somebody may be waiting to see at zero
 * @engine: The engine.
 * @pins: The pins of a queue or context, or the slices of a queue.
 *
 * Context: Under &vgpu_engine.lock.
 */
void vgpu_engine_unpin(struct vgpu_engine *engine, u32 *pins)
{
	lockdep_assert_held(&engine->lock);

	--*pins;
	vgpu_os_cond_wake_all(&engine->settled);
}

/* Returns whether the doorbell rang. */
static bool spin(struct vgpu_engine *engine)
{
	bool rung = false;
	u64 deadline;

	if (!engine->config.spin_us || engine->spinner)
		return false;

	engine->spinner = &rung;
	mutex_unlock(&engine->lock);
	deadline = vgpu_os_now_ns() + engine->config.spin_us * NSEC_PER_USEC;
	while (!READ_ONCE(rung) && vgpu_os_now_ns() < deadline)
		cpu_relax();
	mutex_lock(&engine->lock);
	if (!rung)
		engine->spinner = NULL;
	return rung;
}

/**
 * vgpu_engine_idle() - Wait for vgpu_engine_wake()
 * @engine: The engine, in which the calling thread has found nothing to run.
 *
 * Context: Under &vgpu_engine.lock, which it drops meanwhile.
 */
void vgpu_engine_idle(struct vgpu_engine *engine)
{
	if (spin(engine))
		return;

	engine->nr_asleep++;
	while (!engine->nr_woken)
		vgpu_os_cond_wait(&engine->doorbell, &engine->lock);
	engine->nr_woken--;
}

void vgpu_engine_inject(struct vgpu_engine *engine, enum vgpu_injection injection)
{
	mutex_lock(&engine->lock);
	engine->injection = injection;
	mutex_unlock(&engine->lock);
}
