// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The engine and its threads. Any thread plays any SM, and the command processor between slices. */
#include "engine.h"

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

void vgpu_engine_wait_settled(struct vgpu_engine *engine)
{
	vgpu_os_cond_wait(&engine->settled, &engine->lock);
}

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

static void idle(struct vgpu_engine *engine)
{
	if (spin(engine))
		return;

	engine->nr_asleep++;
	while (!engine->nr_woken)
		vgpu_os_cond_wait(&engine->doorbell, &engine->lock);
	engine->nr_woken--;
}

static void sm_thread(void *arg)
{
	struct vgpu_engine *engine = arg;
	u32 polls = 0;

	mutex_lock(&engine->lock);
	while (!engine->lost) {
		struct vgpu_share *next = vgpu_share_pick(&engine->share);

		if (next)
			vgpu_cp_run(container_of(next, struct vgpu_hw_queue, share), &polls);
		else
			idle(engine);
	}
	mutex_unlock(&engine->lock);
}

int vgpu_engine_create(const struct vgpu_engine_config *config, struct vgpu_engine **result)
{
	u32 nr_threads = config->nr_threads ?: min(vgpu_os_nr_cpus(), config->nr_sms);
	struct vgpu_engine *engine;

	if (!config->nr_sms || config->nr_sms > VGPU_MAX_SMS || nr_threads > VGPU_MAX_SMS ||
	    config->gang_warps > 8)
		return -EINVAL;
	engine = vgpu_os_zalloc(sizeof(*engine) + nr_threads * sizeof(engine->threads[0]));
	if (!engine)
		return -ENOMEM;

	engine->config = *config;
	mutex_init(&engine->lock);
	mutex_init(&engine->lose_lock);
	vgpu_os_cond_init(&engine->settled);
	vgpu_os_cond_init(&engine->doorbell);
	vgpu_share_init(&engine->share, NULL, 0);
	INIT_LIST_HEAD(&engine->users);
	INIT_LIST_HEAD(&engine->contexts);

	for (; engine->nr_threads < nr_threads; engine->nr_threads++) {
		char name[16];
		int err;

		snprintf(name, sizeof(name), "%.11s/%u", config->name, (u8)engine->nr_threads);
		err = vgpu_os_thread_start(&engine->threads[engine->nr_threads], sm_thread, engine,
					   name);
		if (err) {
			vgpu_engine_destroy(engine);
			return err;
		}
	}
	*result = engine;
	return 0;
}

void vgpu_engine_lose(struct vgpu_engine *engine)
{
	struct vgpu_hw_context *context;

	mutex_lock(&engine->lose_lock);
	mutex_lock(&engine->lock);
	WRITE_ONCE(engine->lost, true);
	vgpu_engine_wake(engine, U32_MAX);
	/* All at once, so that none looks alive after a job of another has failed. */
	list_for_each_entry(context, &engine->contexts, node)
		vgpu_context_halt(context,
				  &(struct vgpu_fault){ .reason = VGPU_FAULT_DEVICE_LOST });
	list_for_each_entry(context, &engine->contexts, node)
		vgpu_context_kill_locked(context, VGPU_FAULT_DEVICE_LOST);
	mutex_unlock(&engine->lock);

	while (engine->nr_threads)
		vgpu_os_thread_join(&engine->threads[--engine->nr_threads]);
	mutex_unlock(&engine->lose_lock);
}

void vgpu_engine_destroy(struct vgpu_engine *engine)
{
	vgpu_engine_lose(engine);
	vgpu_os_cond_destroy(&engine->doorbell);
	vgpu_os_cond_destroy(&engine->settled);
	mutex_destroy(&engine->lose_lock);
	mutex_destroy(&engine->lock);
	vgpu_os_free(engine);
}

void vgpu_engine_inject(struct vgpu_engine *engine, enum vgpu_injection injection)
{
	mutex_lock(&engine->lock);
	engine->injection = injection;
	mutex_unlock(&engine->lock);
}
