// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Queues: a ring of jobs, its doorbell and its interrupt. */
#include "queue.h"

#define PRIORITY_STEP_SHIFT 3

/* A transfer is worth one more thread for each of these. */
#define BYTES_PER_THREAD (1u << 20)

static void free_queue(struct vgpu_hw_queue *queue)
{
	vgpu_slots_destroy(queue->slots);
	vgpu_os_free(queue);
}

int vgpu_queue_create(struct vgpu_hw_context *context, enum vgpu_hw_priority priority, void *owner,
		      struct vgpu_hw_queue **result)
{
	struct vgpu_engine *engine = context->engine;
	struct vgpu_hw_queue *queue;

	if ((u32)priority > VGPU_HW_PRIORITY_HIGH)
		return -EINVAL;
	queue = vgpu_os_zalloc(sizeof(*queue));
	if (!queue)
		return -ENOMEM;
	queue->slots = vgpu_slots_create(context);
	if (!queue->slots) {
		vgpu_os_free(queue);
		return -ENOMEM;
	}
	queue->context = context;
	queue->owner = owner;
	INIT_LIST_HEAD(&queue->parked);
	INIT_LIST_HEAD(&queue->stalled);

	mutex_lock(&engine->lock);
	if (engine->lost) {
		mutex_unlock(&engine->lock);
		free_queue(queue);
		return -ENODEV;
	}
	queue->stopped = context->killed;
	queue->closed = context->killed;
	vgpu_share_init(&queue->share, &context->share,
			(VGPU_HW_PRIORITY_HIGH - priority) * PRIORITY_STEP_SHIFT);
	list_add_tail(&queue->node, &context->queues);
	mutex_unlock(&engine->lock);

	*result = queue;
	return 0;
}

void vgpu_queue_destroy(struct vgpu_hw_queue *queue)
{
	struct vgpu_engine *engine = queue->context->engine;

	mutex_lock(&engine->lock);
	vgpu_queue_stop_locked(queue);
	while (queue->pins)
		vgpu_engine_wait_settled(engine);
	list_del(&queue->node);
	mutex_unlock(&engine->lock);

	free_queue(queue);
}

/**
 * vgpu_queue_sms_to_start() - Tell how many more SMs could join the running grid
 * @queue: One whose current packet is a launch that has begun.
 *
 * Context: Under &vgpu_engine.lock. Running SMs take blocks meanwhile, so the answer can be too
 * high.
 * Return: The SMs that have not joined, but no more than there are blocks left.
 */
u32 vgpu_queue_sms_to_start(const struct vgpu_hw_queue *queue)
{
	const struct vgpu_grid *grid = &queue->grid;
	u64 taken = READ_ONCE(grid->next_block);
	u32 unstarted = min_t(u64, grid->nr_sms, grid->nr_blocks) - queue->nr_sms_started;

	return taken < grid->nr_blocks ? min_t(u64, unstarted, grid->nr_blocks - taken) : 0;
}

/**
 * vgpu_queue_demand() - Tell how many more threads the current packet could use
 * @queue: One whose current packet has begun.
 *
 * Context: Under &vgpu_engine.lock.
 * Return: That number. With no slice running and no SM stalled, 0 means that the packet or its grid
 * has ended.
 */
u32 vgpu_queue_demand(const struct vgpu_hw_queue *queue)
{
	u32 nr_sms = queue->context->engine->config.nr_sms;
	u32 wanted;

	switch (vgpu_job_work(vgpu_queue_job(queue))) {
	case VGPU_WORK_GRID:
		/* A profile's further SMs take turns with the device's own. */
		wanted = vgpu_queue_sms_to_start(queue) + !list_empty(&queue->parked);
		return min(wanted, nr_sms > queue->nr_slices ? nr_sms - queue->nr_slices : 0);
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

/**
 * vgpu_queue_update() - Tell the tree of shares whether a queue has work for a thread
 * @queue: The queue.
 *
 * This follows any change in what the queue could run. It wakes nobody.
 *
 * Context: Under &vgpu_engine.lock.
 */
void vgpu_queue_update(struct vgpu_hw_queue *queue)
{
	bool ready = vgpu_queue_may_run(queue) && !queue->context->is_paused &&
		     queue->head != queue->tail &&
		     (queue->phase == VGPU_PHASE_READY ||
		      (queue->phase == VGPU_PHASE_SPREAD && vgpu_queue_demand(queue)));

	lockdep_assert_held(&queue->context->engine->lock);

	vgpu_share_set_ready(&queue->share, ready);
}

/**
 * vgpu_queue_retire() - Take the job at the head out of a ring, and tell the owner
 * @queue: One with a job, and no slice running.
 * @error: How the job ended, unless it has an error of its own.
 *
 * The queue runs nothing meanwhile, which keeps the interrupts in order.
 *
 * Context: Under &vgpu_engine.lock, which it drops meanwhile.
 */
void vgpu_queue_retire(struct vgpu_hw_queue *queue, int error)
{
	struct vgpu_hw_context *context = queue->context;
	struct vgpu_engine *engine = context->engine;
	struct vgpu_hw_job *job = vgpu_queue_job(queue);

	lockdep_assert_held(&engine->lock);

	if (context->guilty == queue)
		context->guilty = NULL;
	queue->head++;
	queue->phase = VGPU_PHASE_RETIRING;
	vgpu_queue_update(queue);

	mutex_unlock(&engine->lock);
	engine->config.ops->job_done(job->owner, job->error ?: error);
	mutex_lock(&engine->lock);

	queue->phase = VGPU_PHASE_READY;
	vgpu_queue_update(queue);
	vgpu_os_cond_wake_all(&engine->settled);
}

static int cancellation(const struct vgpu_hw_queue *queue)
{
	return queue->context->engine->lost ? -ENODEV : -ECANCELED;
}

/**
 * vgpu_queue_stop_locked() - Do vgpu_queue_stop() for a caller that has the lock
 * @queue: The queue, which is pinned meanwhile.
 *
 * Context: Under &vgpu_engine.lock, which it drops meanwhile.
 */
void vgpu_queue_stop_locked(struct vgpu_hw_queue *queue)
{
	struct vgpu_engine *engine = queue->context->engine;

	queue->stopped = true;
	vgpu_queue_update(queue);
	if (queue->nr_slices)
		vgpu_context_interrupt(queue->context);

	queue->pins++;
	while (!queue->closed) {
		if (queue->nr_slices || queue->phase == VGPU_PHASE_RETIRING)
			vgpu_engine_wait_settled(engine);
		else if (queue->head != queue->tail)
			vgpu_queue_retire(queue, cancellation(queue));
		else
			queue->closed = true;
	}
	if (vgpu_context_observers(queue->context))
		vgpu_suspension_update(queue->context);
	vgpu_engine_unpin(engine, &queue->pins);
}

void vgpu_queue_stop(struct vgpu_hw_queue *queue)
{
	struct vgpu_engine *engine = queue->context->engine;

	mutex_lock(&engine->lock);
	vgpu_queue_stop_locked(queue);
	mutex_unlock(&engine->lock);
}

int vgpu_job_create(struct vgpu_hw_queue *queue, const void *packets, size_t size, void *owner,
		    struct vgpu_hw_job **result, char why[VGPU_REJECTION_SIZE])
{
	struct vgpu_hw_job *job;
	int err = vgpu_job_build(queue->context, packets, size, owner, &job, why);

	if (err)
		return err;
	if (job->nr_launches)
		err = vgpu_slots_reserve(queue->slots, job->launches, job->nr_launches, why);
	if (err) {
		vgpu_job_destroy(job);
		return err;
	}
	*result = job;
	return 0;
}

static void push(struct vgpu_hw_queue *queue, struct vgpu_hw_job *job)
{
	struct vgpu_engine *engine = queue->context->engine;
	bool was_ready = vgpu_share_is_ready(&queue->share);

	if (engine->injection && !job->error) {
		job->injection = engine->injection;
		engine->injection = VGPU_INJECT_NONE;
	}
	queue->ring[queue->tail++ % VGPU_RING_SIZE] = job;

	/* A thread that is at work on the queue will come to the job by itself. */
	vgpu_queue_update(queue);
	if (!was_ready && vgpu_share_is_ready(&queue->share))
		vgpu_engine_wake(engine, 1);
}

int vgpu_queue_ring(struct vgpu_hw_queue *queue, struct vgpu_hw_job *job)
{
	struct vgpu_engine *engine = queue->context->engine;
	int err = 0;

	mutex_lock(&engine->lock);
	if (queue->closed)
		err = cancellation(queue);
	else if (queue->tail - queue->head == VGPU_RING_SIZE)
		err = -EBUSY;
	else
		push(queue, job);
	mutex_unlock(&engine->lock);
	return err;
}

void vgpu_queue_state(struct vgpu_hw_queue *queue, struct vgpu_ring_state *state)
{
	struct vgpu_engine *engine = queue->context->engine;

	mutex_lock(&engine->lock);
	*state = (struct vgpu_ring_state){
		.head = queue->head,
		.tail = queue->tail,
		.busy_ns = queue->busy_ns,
		.slot_bytes = READ_ONCE(queue->slots->bytes),
		.stopped = queue->stopped,
	};
	mutex_unlock(&engine->lock);
}

bool vgpu_queue_entry(struct vgpu_hw_queue *queue, u64 position, struct vgpu_ring_entry *entry)
{
	struct vgpu_engine *engine = queue->context->engine;
	bool found;

	mutex_lock(&engine->lock);
	found = position >= queue->head && position < queue->tail;
	if (found) {
		const struct vgpu_hw_job *job = queue->ring[position % VGPU_RING_SIZE];
		const struct vgpu_packet *packet = vgpu_job_packet(job);

		*entry = (struct vgpu_ring_entry){
			.nr_packets = job->nr_packets,
			.packet = job->packet,
			.type = packet ? packet->type : 0,
			.run_ns = job->run_ns,
		};
	}
	mutex_unlock(&engine->lock);
	return found;
}
