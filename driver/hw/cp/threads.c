// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The life of the threads. Any one plays any SM, and the command processor between slices. */
#include "dispatch.h"
#include "recovery.h"

static void work_on(struct vgpu_hw_queue *queue, u32 *polls)
{
	/* The queue may be gone once its slice is over. */
	struct vgpu_engine *engine = queue->context->engine;

	engine->nr_working++;
	vgpu_dispatch(queue, polls);
	if (!--engine->nr_working && engine->paused)
		vgpu_os_cond_wake_all(&engine->settled);
}

static void sm_thread(void *arg)
{
	struct vgpu_engine *engine = arg;
	u32 polls = 0;

	mutex_lock(&engine->lock);
	while (!engine->lost) {
		struct vgpu_share *next = engine->paused ? NULL : vgpu_share_pick(&engine->share);

		if (next)
			work_on(container_of(next, struct vgpu_hw_queue, share), &polls);
		else
			vgpu_engine_idle(engine);
	}
	mutex_unlock(&engine->lock);
}

void vgpu_queue_assist(struct vgpu_hw_queue *queue, u64 nr_jobs)
{
	struct vgpu_engine *engine = queue->context->engine;
	bool ran = false;
	u32 polls = 0;

	mutex_lock(&engine->lock);
	while (!engine->paused && queue->head < nr_jobs && queue->phase == VGPU_PHASE_READY &&
	       vgpu_share_is_ready(&queue->share)) {
		work_on(queue, &polls);
		ran = true;
	}
	if (ran && vgpu_share_is_ready(&queue->share))
		vgpu_engine_wake(engine, 1);
	mutex_unlock(&engine->lock);
}

int vgpu_engine_create(const struct vgpu_engine_config *config, struct vgpu_engine **result)
{
	u32 nr_threads = config->nr_threads ?: min(vgpu_os_nr_cpus(), config->nr_sms);
	struct vgpu_engine *engine;

	if (!config->nr_sms || config->nr_sms > VGPU_MAX_SMS || nr_threads > VGPU_MAX_SMS ||
	    config->gang_warps > 8)
		return -EINVAL;
	engine = vgpu_engine_alloc(config, nr_threads);
	if (!engine)
		return -ENOMEM;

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

void vgpu_engine_pause(struct vgpu_engine *engine)
{
	mutex_lock(&engine->lock);
	engine->paused = true;
	while (engine->paused && engine->nr_working)
		vgpu_engine_wait_settled(engine);
	mutex_unlock(&engine->lock);
}

void vgpu_engine_resume(struct vgpu_engine *engine)
{
	mutex_lock(&engine->lock);
	engine->paused = false;
	vgpu_engine_wake(engine, U32_MAX);
	mutex_unlock(&engine->lock);
}

void vgpu_engine_lose(struct vgpu_engine *engine)
{
	mutex_lock(&engine->lose_lock);
	mutex_lock(&engine->lock);
	WRITE_ONCE(engine->lost, true);
	vgpu_engine_wake(engine, U32_MAX);
	vgpu_engine_kill_contexts(engine, VGPU_FAULT_DEVICE_LOST);
	mutex_unlock(&engine->lock);

	while (engine->nr_threads)
		vgpu_os_thread_join(&engine->threads[--engine->nr_threads]);
	mutex_unlock(&engine->lose_lock);
}

void vgpu_engine_destroy(struct vgpu_engine *engine)
{
	vgpu_engine_lose(engine);
	vgpu_engine_free(engine);
}
