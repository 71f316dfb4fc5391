// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A queue's block slots. They grow when a job is made, so that nothing allocates once it runs.
 * Memory cannot be replaced under a running grid; the larger one then waits beside it.
 */
#include "../children.h"
#include "slots.h"

static void free_memory(struct vgpu_slots *slots, struct vgpu_slot_memory *memory)
{
	const struct vgpu_engine_ops *ops = slots->context->engine->config.ops;
	size_t bytes = memory->size.control + memory->size.data;

	if (!bytes)
		return;
	vgpu_os_free(memory->control);
	vgpu_os_free(memory->data);
	*memory = (struct vgpu_slot_memory){};

	WRITE_ONCE(slots->bytes, slots->bytes - bytes);
	if (ops->uncharge)
		ops->uncharge(slots->context->config.owner, bytes);
}

/* On failure too, the caller frees @memory. */
static int alloc_memory(struct vgpu_slots *slots, struct vgpu_slot_memory *memory,
			struct vgpu_sm_size size)
{
	const struct vgpu_engine_ops *ops = slots->context->engine->config.ops;
	size_t bytes = size.control + size.data;
	int err = ops->charge ? ops->charge(slots->context->config.owner, bytes) : 0;

	if (err)
		return err;
	WRITE_ONCE(slots->bytes, slots->bytes + bytes);

	memory->size = size;
	memory->control = vgpu_os_zalloc(size.control);
	memory->data = vgpu_os_zalloc(size.data);
	return memory->control && memory->data ? 0 : -ENOMEM;
}

/**
 * vgpu_slot_take() - Claim a slot for the running grid, with the newest memory that it has
 * @slot: One that is not in use.
 *
 * Context: Under &vgpu_engine.lock.
 */
void vgpu_slot_take(struct vgpu_slot *slot)
{
	if (slot->spare_is_newer)
		swap(slot->memory, slot->spare);
	slot->spare_is_newer = false;
	slot->in_use = true;
}

/* Puts fresh memory in place, and leaves in @fresh what is no longer needed. */
static void install(struct vgpu_slot *slot)
{
	if (!slot->fresh.control) {
		if (!slot->spare_is_newer)
			swap(slot->fresh, slot->spare);
		return;
	}

	slot->promised = slot->fresh.size;
	slot->spare_is_newer = slot->in_use;
	if (slot->in_use)
		swap(slot->fresh, slot->spare);
	else
		swap(slot->fresh, slot->memory);
}

static void install_all(struct vgpu_slots *slots)
{
	struct vgpu_engine *engine = slots->context->engine;

	slots->has_spares = false;
	mutex_lock(&engine->lock);
	for (u32 i = 0; i <= slots->nr_sms; i++) {
		install(&slots->slot[i]);
		if (slots->slot[i].spare.control)
			slots->has_spares = true;
	}
	mutex_unlock(&engine->lock);
}

static void want(struct vgpu_slot *slot, struct vgpu_sm_size size)
{
	slot->wanted.control = max(slot->wanted.control, size.control);
	slot->wanted.data = max(slot->wanted.data, size.data);
}

static void want_launch(struct vgpu_slots *slots, const struct vgpu_launch *launch)
{
	u32 nr_sms = vgpu_profile_sms(launch->profile, slots->context->engine->config.nr_sms);
	u32 pool_size = launch->child_pool_size;
	u32 nr_needed = pool_size ? nr_sms : min_t(u64, nr_sms, vgpu_launch_blocks(launch));
	struct vgpu_sm_size size = pool_size ? vgpu_sm_size_of_any(launch) : vgpu_sm_size(launch);

	for (u32 i = 0; i < nr_needed; i++)
		want(&slots->slot[i], size);
	if (pool_size)
		want(vgpu_slots_pool(slots),
		     (struct vgpu_sm_size){ .control = vgpu_children_size(pool_size) });
}

/**
 * vgpu_slots_reserve() - Grow a queue's slots until they fit all the launches of a job
 * @slots: Those of the queue.
 * @launches: Checked launches.
 * @nr_launches: Their number.
 * @why: Gets a sentence with any error.
 *
 * A slot grows once for the whole job, or rising sizes could keep a submit busy for minutes.
 *
 * Context: Allocates. Takes &vgpu_slots.grow_lock, and inside it &vgpu_engine.lock.
 * Return: 0; or with no change -ENOMEM or the error of &vgpu_engine_ops.charge.
 */
int vgpu_slots_reserve(struct vgpu_slots *slots, const struct vgpu_launch *launches,
		       u32 nr_launches, char *why)
{
	struct vgpu_slot *slot, *end = vgpu_slots_pool(slots) + 1;
	bool grown = false;
	int err = 0;

	mutex_lock(&slots->grow_lock);
	for (u32 i = 0; i < nr_launches; i++)
		want_launch(slots, &launches[i]);
	for (slot = slots->slot; slot < end && !err; slot++) {
		if (!memcmp(&slot->wanted, &slot->promised, sizeof(slot->wanted)))
			continue;
		grown = true;
		err = alloc_memory(slots, &slot->fresh, slot->wanted);
		if (err)
			vgpu_refuse(why, err, "no memory for %s of %zu KiB",
				    slot + 1 < end ? "registers and stacks" : "a pool of children",
				    (slot->wanted.control + slot->wanted.data) >> 10);
	}

	if (!err && (grown || slots->has_spares)) {
		install_all(slots);
		grown = true;
	}
	for (slot = slots->slot; grown && slot < end; slot++) {
		free_memory(slots, &slot->fresh);
		slot->wanted = slot->promised;
	}
	mutex_unlock(&slots->grow_lock);
	return err;
}

/**
 * vgpu_slots_create() - Make the slots of a new queue, as yet with no memory
 * @context: The queue's context.
 *
 * Return: The slots, or NULL.
 */
struct vgpu_slots *vgpu_slots_create(struct vgpu_hw_context *context)
{
	u32 nr_sms = max_t(u32, context->engine->config.nr_sms, VGPU_MAX_CLUSTER_BLOCKS);
	struct vgpu_slots *slots;

	slots = vgpu_os_zalloc(sizeof(*slots) + (nr_sms + 1) * sizeof(slots->slot[0]));
	if (!slots)
		return NULL;
	slots->context = context;
	slots->nr_sms = nr_sms;
	mutex_init(&slots->grow_lock);
	return slots;
}

/**
 * vgpu_slots_destroy() - Free slots and their memory, and refund the owner
 * @slots: Those of a queue on which no thread works.
 *
 * Context: Calls the owner, so not under &vgpu_engine.lock.
 */
void vgpu_slots_destroy(struct vgpu_slots *slots)
{
	for (u32 i = 0; i <= slots->nr_sms; i++) {
		free_memory(slots, &slots->slot[i].memory);
		free_memory(slots, &slots->slot[i].spare);
	}
	mutex_destroy(&slots->grow_lock);
	vgpu_os_free(slots);
}
