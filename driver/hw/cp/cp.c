// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The command processor: cuts the packets of a queue into slices, and watches their time. */
#include "../children.h"
#include "engine.h"

/* A transfer is worth one more thread for each of these. */
#define BYTES_PER_THREAD (1u << 20)

static enum vgpu_work work_of(const struct vgpu_hw_job *job)
{
	const struct vgpu_packet *packet = vgpu_job_packet(job);

	if (job->injection)
		return job->injection == VGPU_INJECT_HANG ? VGPU_WORK_HANG : VGPU_WORK_FAULT;
	if (!packet)
		return VGPU_WORK_NONE;

	switch (packet->type) {
	case VGPU_PACKET_LAUNCH:
		return VGPU_WORK_GRID;
	case VGPU_PACKET_COPY:
	case VGPU_PACKET_FILL:
		return VGPU_WORK_TRANSFER;
	default:
		return VGPU_WORK_STORE;
	}
}

static u32 sms_to_start(const struct vgpu_hw_queue *queue)
{
	const struct vgpu_grid *grid = &queue->grid;
	u64 taken = READ_ONCE(grid->next_block);
	u32 unstarted = min_t(u64, grid->nr_sms, grid->nr_blocks) - queue->nr_sms_started;

	return taken < grid->nr_blocks ? min_t(u64, unstarted, grid->nr_blocks - taken) : 0;
}

/* How many more threads a packet that has begun could use. With no slice running, 0 is its end. */
static u32 demand(const struct vgpu_hw_queue *queue)
{
	u32 nr_sms = queue->context->engine->config.nr_sms;
	u32 wanted;

	switch (work_of(vgpu_queue_job(queue))) {
	case VGPU_WORK_GRID:
		return sms_to_start(queue) + !list_empty(&queue->parked);
	case VGPU_WORK_TRANSFER:
		wanted =
			min_t(u64, nr_sms,
			      DIV_ROUND_UP(vgpu_transfer_left(&queue->transfer), BYTES_PER_THREAD));
		return wanted > queue->nr_slices ? wanted - queue->nr_slices : 0;
	case VGPU_WORK_HANG:
		return !queue->nr_slices;
	default:
		return 0;
	}
}

static bool may_run(const struct vgpu_hw_queue *queue)
{
	return !queue->stopped && !queue->context->dead;
}

void vgpu_cp_update(struct vgpu_hw_queue *queue)
{
	bool ready = may_run(queue) && queue->head != queue->tail &&
		     (queue->phase == VGPU_PHASE_READY ||
		      (queue->phase == VGPU_PHASE_SPREAD && demand(queue)));

	lockdep_assert_held(&queue->context->engine->lock);

	vgpu_share_set_ready(&queue->share, ready);
}

static void begin_grid(struct vgpu_hw_queue *queue, const struct vgpu_launch *launch)
{
	struct vgpu_slot *pool = vgpu_queue_pool(queue);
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
		.nr_sms = queue->context->engine->config.nr_sms,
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

	if (sms_to_start(queue)) {
		slot = &queue->slots[queue->nr_sms_started++];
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
	slice->work = work_of(slice->job);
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
	vgpu_cp_update(queue);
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

static void blame(struct vgpu_slice *slice, int error)
{
	struct vgpu_hw_queue *queue = slice->queue;
	struct vgpu_hw_context *context = queue->context;
	struct vgpu_engine *engine = context->engine;
	const struct vgpu_packet *packet = vgpu_job_packet(slice->job);
	struct vgpu_fault *fault = &slice->fault;

	fault->packet = packet ? packet->type : 0;
	if (fault->packet == VGPU_PACKET_LAUNCH) {
		const struct vgpu_packet_launch *launch = (const void *)packet;

		fault->program = launch->program;
		fault->function = queue->child ? queue->child->function : launch->function;
	}
	vgpu_context_halt(context, fault);
	context->guilty = queue;
	slice->job->error = error;

	queue->pins++;
	mutex_unlock(&engine->lock);
	engine->config.ops->context_halted(context->config.owner, queue->owner);
	mutex_lock(&engine->lock);
	vgpu_engine_unpin(engine, &queue->pins);
}

static void time_out(struct vgpu_slice *slice)
{
	struct vgpu_hw_queue *queue = slice->queue;

	/* Any parked SM can say where the kernel is. */
	if (!list_empty(&queue->parked))
		vgpu_sm_fault(list_first_entry(&queue->parked, struct vgpu_slot, node)->sm,
			      &slice->fault);
	slice->fault.reason = VGPU_FAULT_TIMEOUT;
	blame(slice, -ETIMEDOUT);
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
		vgpu_queue_pool(queue)->in_use = false;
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
	slice->table->nr_readers--;
	vgpu_engine_unpin(queue->context->engine, &queue->nr_slices);

	if (!may_run(queue))
		return;
	if (slice->status == VGPU_SM_FAULT) {
		blame(slice, -EFAULT);
		return;
	}

	queue->phase = VGPU_PHASE_SPREAD;
	if (!queue->nr_slices && !demand(queue))
		end_packet(queue, job);

	if (work_of(job) == VGPU_WORK_NONE)
		vgpu_queue_retire(queue, 0);
	else if (job->timeout_ns && job->run_ns > job->timeout_ns)
		time_out(slice);
	else
		vgpu_cp_update(queue);
}

void vgpu_cp_run(struct vgpu_hw_queue *queue, u32 *polls)
{
	struct vgpu_engine *engine = queue->context->engine;
	struct vgpu_slice slice = { .queue = queue };

	begin_slice(&slice);
	if (vgpu_share_is_ready(&queue->share))
		vgpu_engine_wake(engine, demand(queue));
	else if (vgpu_share_is_ready(&engine->share))
		vgpu_engine_wake(engine, 1);

	mutex_unlock(&engine->lock);
	vgpu_slice_run(&slice, polls);
	mutex_lock(&engine->lock);

	end_slice(&slice);
}
