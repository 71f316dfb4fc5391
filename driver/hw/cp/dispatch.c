// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Cuts the packets of a queue into slices, counts their time, and is the watchdog. */
#include "../children.h"
#include "dispatch.h"
#include "recovery.h"
#include "slice.h"

static void begin_grid(struct vgpu_hw_queue *queue, const struct vgpu_launch *launch)
{
	struct vgpu_slot *pool = vgpu_slots_pool(queue->slots);
	struct vgpu_children *children = NULL;

	if (queue->child) {
		launch = queue->child;
		children = queue->grid.children;
	} else if (launch->child_pool_size) {
		vgpu_slot_take(pool);
		children = vgpu_children_start(pool->memory.control, launch);
	}
	queue->grid = (struct vgpu_grid){
		.launch = launch,
		.children = children,
		.tm_clock = &queue->context->tm_clock,
		.id = ++queue->context->nr_grids,
		.nr_sms = vgpu_profile_sms(launch->profile, queue->context->engine->config.nr_sms),
		.nr_blocks = vgpu_launch_blocks(launch),
	};
	queue->nr_sms_started = 0;
}

static void begin_packet(struct vgpu_slice *slice)
{
	struct vgpu_hw_queue *queue = slice->queue;
	struct vgpu_hw_job *job = slice->job;

	if (slice->work == VGPU_WORK_GRID)
		begin_grid(queue, &job->launches[job->launch]);
	else if (slice->work == VGPU_WORK_TRANSFER)
		vgpu_transfer_begin(&queue->transfer, slice->packet);

	queue->phase = VGPU_PHASE_FIRST_STEP;
	slice->first_step = true;
	slice->starts_job = !job->started && !job->error;
	job->started = true;
}

/*
 * A new SM comes before a parked one, whose blocks may be waiting for those that are not resident
 * yet. Returns NULL if other SMs took the last block since the queue was found ready.
 */
static struct vgpu_slot *take_slot(struct vgpu_hw_queue *queue)
{
	struct vgpu_slot *slot = NULL;

	if (vgpu_queue_sms_to_start(queue)) {
		slot = &queue->slots->slot[queue->nr_sms_started++];
		vgpu_slot_take(slot);
	} else if (!list_empty(&queue->parked)) {
		slot = list_first_entry(&queue->parked, struct vgpu_slot, node);
		list_del(&slot->node);
	}
	return slot;
}

static void begin_slice(struct vgpu_slice *slice)
{
	struct vgpu_hw_queue *queue = slice->queue;
	struct vgpu_hw_context *context = queue->context;

	slice->job = vgpu_queue_job(queue);
	slice->packet = vgpu_job_packet(slice->job);
	slice->work = vgpu_job_work(slice->job);
	if (queue->phase == VGPU_PHASE_READY)
		begin_packet(slice);
	if (slice->work == VGPU_WORK_GRID)
		slice->slot = take_slot(queue);

	slice->interrupts = context->interrupts;
	slice->table = context->table;
	slice->table->nr_readers++;
	queue->nr_slices++;
	/* In advance, so that the other threads choose as if it had run already. */
	vgpu_share_charge(&queue->share, VGPU_SLICE_NS);
	vgpu_queue_update(queue);
}

/* Slices that ran side by side count once for the watchdog. */
static void account(const struct vgpu_slice *slice)
{
	struct vgpu_hw_queue *queue = slice->queue;
	struct vgpu_hw_job *job = slice->job;

	queue->busy_ns += slice->busy_ns;
	queue->context->busy_ns += slice->busy_ns;
	/* One that only polled gets no refund: what it waits for should run first. */
	if (slice->status != VGPU_SM_POLLING || slice->busy_ns > VGPU_SLICE_NS)
		vgpu_share_charge(&queue->share, (s64)slice->busy_ns - VGPU_SLICE_NS);

	if (slice->end_ns > job->counted_until) {
		/* It may be waiting for a suspended warp, which is not its fault. */
		if (!queue->context->has_suspended_warps)
			job->run_ns += min(slice->watchdog_ns, slice->end_ns - job->counted_until);
		job->counted_until = slice->end_ns;
	}
}

static void release_slot(struct vgpu_hw_queue *queue, struct vgpu_slot *slot, bool done)
{
	if (done) {
		slot->sm = NULL;
		slot->in_use = false;
	} else {
		list_add_tail(&slot->node, &queue->parked);
	}
}

static void time_out(struct vgpu_slice *slice)
{
	struct vgpu_hw_queue *queue = slice->queue;

	/* Any parked SM can say where the kernel is. */
	if (!list_empty(&queue->parked))
		vgpu_sm_fault(list_first_entry(&queue->parked, struct vgpu_slot, node)->sm,
			      &slice->fault);
	slice->fault.reason = VGPU_FAULT_TIMEOUT;
	vgpu_queue_blame(queue, &slice->fault, -ETIMEDOUT);
}

static void end_packet(struct vgpu_hw_queue *queue, struct vgpu_hw_job *job)
{
	const struct vgpu_packet *packet = vgpu_job_packet(job);

	queue->phase = VGPU_PHASE_READY;
	if (!packet)
		return;
	if (packet->type == VGPU_PACKET_LAUNCH && queue->grid.children) {
		queue->child = vgpu_children_next(queue->grid.children);
		if (queue->child)
			return;
		vgpu_slots_pool(queue->slots)->in_use = false;
	}
	job->packet++;
	job->offset += packet->size;
	job->launch += packet->type == VGPU_PACKET_LAUNCH;
}

static void end_slice(struct vgpu_slice *slice)
{
	struct vgpu_hw_queue *queue = slice->queue;
	struct vgpu_hw_job *job = slice->job;

	account(slice);
	if (slice->slot)
		release_slot(queue, slice->slot, slice->status == VGPU_SM_DONE);
	if (vgpu_context_observers(queue->context))
		vgpu_suspension_end_slice(slice);
	slice->table->nr_readers--;
	vgpu_engine_unpin(queue->context->engine, &queue->nr_slices);

	if (!vgpu_queue_may_run(queue))
		return;
	if (slice->status == VGPU_SM_FAULT) {
		vgpu_queue_blame(queue, &slice->fault, -EFAULT);
		return;
	}

	queue->phase = VGPU_PHASE_SPREAD;
	if (!queue->nr_slices && !vgpu_queue_demand(queue) && list_empty(&queue->stalled))
		end_packet(queue, job);

	if (vgpu_job_work(job) == VGPU_WORK_NONE)
		vgpu_queue_retire(queue, 0);
	else if (job->timeout_ns && job->run_ns > job->timeout_ns)
		time_out(slice);
	else
		vgpu_queue_update(queue);
}

/**
 * vgpu_dispatch() - Run one slice of a queue on the calling thread, and act on its result
 * @queue: One whose share is ready.
 * @polls: For vgpu_slice_run(). It belongs to the thread, and starts at 0.
 *
 * It wakes other threads if there is work for them. Afterwards it moves on to the next packet,
 * retires the job, or halts the context for a fault or timeout.
 *
 * Context: Under &vgpu_engine.lock, which it drops meanwhile. It may call the owner.
 */
void vgpu_dispatch(struct vgpu_hw_queue *queue, u32 *polls)
{
	struct vgpu_engine *engine = queue->context->engine;
	struct vgpu_slice slice = { .queue = queue };

	begin_slice(&slice);
	if (vgpu_share_is_ready(&queue->share))
		vgpu_engine_wake(engine, vgpu_queue_demand(queue));
	else if (vgpu_share_is_ready(&engine->share))
		vgpu_engine_wake(engine, 1);

	mutex_unlock(&engine->lock);
	vgpu_slice_run(&slice, polls);
	mutex_lock(&engine->lock);

	end_slice(&slice);
}
