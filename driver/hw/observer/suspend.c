// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The command processor's side of suspended warps.
 *
 * A suspended warp is only a state of its gang, so it holds no thread, lock or address space, and
 * its context can be changed, killed or destroyed like any other. An SM with nothing else to run
 * waits on its queue's list of stalled ones. Only the SM suspends a gang, and only an inspection,
 * during which no SM of the context runs, resumes one.
 */
#include "../cp/slice.h"
#include "views.h"

static u32 nr_gangs(const struct vgpu_sm *sm)
{
	return sm ? sm->layout.nr_groups * sm->layout.group_gangs : 0;
}

/* NULL unless the gang is resident and has not exited. */
static struct vgpu_gang *gang_at(const struct vgpu_sm *sm, u32 n)
{
	const struct vgpu_group *group = &sm->groups[n / sm->layout.group_gangs];
	struct vgpu_gang *gang = group->nr_live_gangs ? &group->gangs[n % sm->layout.group_gangs] :
							NULL;

	return gang && gang->state != VGPU_GANG_DONE ? gang : NULL;
}

static enum vgpu_suspension widest_in(const struct vgpu_sm *sm)
{
	enum vgpu_suspension widest = VGPU_SUSPEND_NONE;

	for (u32 n = 0; n < nr_gangs(sm); n++) {
		const struct vgpu_gang *gang = gang_at(sm, n);

		if (gang && gang->state == VGPU_GANG_SUSPENDED)
			widest = max_t(u32, widest, gang->suspended.scope);
	}
	return widest;
}

void vgpu_suspension_update(struct vgpu_hw_context *context)
{
	struct vgpu_engine *engine = context->engine;
	enum vgpu_suspension widest = VGPU_SUSPEND_NONE;
	struct vgpu_hw_queue *queue;

	lockdep_assert_held(&engine->lock);

	list_for_each_entry(queue, &context->queues, node)
		for (u32 i = 0; vgpu_queue_may_run(queue) && i < queue->slots->nr_sms; i++)
			widest = max(widest, queue->slots->slot[i].suspension);
	context->has_suspended_warps = widest != VGPU_SUSPEND_NONE;
	context->is_paused = widest == VGPU_SUSPEND_CONTEXT || context->nr_inspections;
	if (context->is_paused)
		vgpu_context_interrupt(context);

	list_for_each_entry(queue, &context->queues, node)
		vgpu_queue_update(queue);
	if (vgpu_share_is_ready(&context->share))
		vgpu_engine_wake(engine, engine->config.nr_sms);
}

void vgpu_suspension_end_slice(const struct vgpu_slice *slice)
{
	struct vgpu_slot *slot = slice->slot;

	if (slice->status == VGPU_SM_STALLED) {
		list_del(&slot->node);
		list_add_tail(&slot->node, &slice->queue->stalled);
	} else if (slice->status == VGPU_SM_SUSPENDED) {
		slot->suspension = widest_in(slot->sm);
		vgpu_suspension_update(slice->queue->context);
	}
}

static void inspect_gang(struct vgpu_gang *gang, vgpu_inspector *inspector, void *arg)
{
	struct vgpu_suspended_step *held = &gang->suspended;
	struct vgpu_warp_view warp = vgpu_view_warp(gang);
	struct vgpu_access_view access;
	struct vgpu_step_view step;

	if (gang->state != VGPU_GANG_SUSPENDED) {
		inspector(arg, &warp, NULL, VGPU_SUSPEND_NONE);
		return;
	}
	step = vgpu_view_step(gang, held->op, held->in_transaction, &access);
	held->scope = inspector(arg, &warp, &step, held->scope);
	if (held->scope == VGPU_SUSPEND_NONE)
		gang->state = VGPU_GANG_RUNNING;
}

static void inspect_queue(struct vgpu_hw_queue *queue, vgpu_inspector *inspector, void *arg)
{
	for (u32 i = 0; i < queue->slots->nr_sms; i++) {
		struct vgpu_slot *slot = &queue->slots->slot[i];

		for (u32 n = 0; n < nr_gangs(slot->sm); n++)
			if (gang_at(slot->sm, n))
				inspect_gang(gang_at(slot->sm, n), inspector, arg);
		slot->suspension = widest_in(slot->sm);
	}
	/* One that still cannot run finds that out in its next step. */
	while (!list_empty(&queue->stalled)) {
		struct vgpu_slot *slot = list_first_entry(&queue->stalled, struct vgpu_slot, node);

		list_del(&slot->node);
		list_add_tail(&slot->node, &queue->parked);
	}
}

static bool has_slices(const struct vgpu_hw_context *context)
{
	struct vgpu_hw_queue *queue;

	list_for_each_entry(queue, &context->queues, node)
		if (queue->nr_slices)
			return true;
	return false;
}

void vgpu_context_inspect(struct vgpu_hw_context *context, vgpu_inspector *inspector, void *arg)
{
	struct vgpu_engine *engine = context->engine;
	struct vgpu_hw_queue *queue;

	mutex_lock(&engine->lock);
	context->pins++;
	context->nr_inspections++;
	vgpu_suspension_update(context);
	while (has_slices(context))
		vgpu_engine_wait_settled(engine);

	list_for_each_entry(queue, &context->queues, node)
		if (vgpu_queue_may_run(queue))
			inspect_queue(queue, inspector, arg);

	context->nr_inspections--;
	vgpu_suspension_update(context);
	vgpu_engine_unpin(engine, &context->pins);
	mutex_unlock(&engine->lock);
}
