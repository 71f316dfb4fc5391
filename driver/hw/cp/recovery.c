// SPDX-License-Identifier: GPL-2.0 OR MIT
/* How a context dies: it is halted, so that nothing more runs, and then killed. */
#include "recovery.h"

/* The first cause of death is the one that is kept. */
static void halt_context(struct vgpu_hw_context *context, const struct vgpu_fault *fault)
{
	struct vgpu_hw_queue *queue;

	if (context->dead)
		return;
	context->dead = true;
	context->fault = *fault;
	vgpu_context_interrupt(context);
	list_for_each_entry(queue, &context->queues, node)
		vgpu_queue_update(queue);
}

static void kill_locked(struct vgpu_hw_context *context, enum vgpu_fault_reason reason)
{
	struct vgpu_hw_queue *queue;

	halt_context(context, &(struct vgpu_fault){ .reason = reason });
	context->killed = true;

	context->pins++;
	list_for_each_entry(queue, &context->queues, node)
		vgpu_queue_stop_locked(queue);
	vgpu_engine_unpin(context->engine, &context->pins);
}

void vgpu_context_kill(struct vgpu_hw_context *context, enum vgpu_fault_reason reason)
{
	struct vgpu_engine *engine = context->engine;

	mutex_lock(&engine->lock);
	kill_locked(context, reason);
	mutex_unlock(&engine->lock);
}

/**
 * vgpu_queue_blame() - Halt a context because of the job at the head of a queue, and tell the owner
 * @queue: The guilty queue, whose context is alive.
 * @fault: The cause, to which this adds the packet, program and kernel.
 * @error: What the job will end with: -EFAULT or -ETIMEDOUT.
 *
 * Context: Under &vgpu_engine.lock, which it drops meanwhile.
 */
void vgpu_queue_blame(struct vgpu_hw_queue *queue, struct vgpu_fault *fault, int error)
{
	struct vgpu_hw_context *context = queue->context;
	struct vgpu_engine *engine = context->engine;
	struct vgpu_hw_job *job = vgpu_queue_job(queue);
	const struct vgpu_packet *packet = vgpu_job_packet(job);

	fault->packet = packet ? packet->type : 0;
	if (fault->packet == VGPU_PACKET_LAUNCH) {
		const struct vgpu_packet_launch *launch = (const void *)packet;

		fault->program = launch->program;
		fault->function = queue->child ? queue->child->function : launch->function;
	}
	halt_context(context, fault);
	context->guilty = queue;
	job->error = error;

	queue->pins++;
	mutex_unlock(&engine->lock);
	engine->config.ops->context_halted(context->config.owner, queue->owner);
	mutex_lock(&engine->lock);
	vgpu_engine_unpin(engine, &queue->pins);
}

/**
 * vgpu_engine_kill_contexts() - Halt all contexts at once, and then kill each
 * @engine: An engine that is lost, so that no context is added meanwhile.
 * @reason: Recorded in those that were alive.
 *
 * Context: Under &vgpu_engine.lock, which it drops meanwhile.
 */
void vgpu_engine_kill_contexts(struct vgpu_engine *engine, enum vgpu_fault_reason reason)
{
	struct vgpu_hw_context *context;

	/* All at once, so that none looks alive after a job of another has failed. */
	list_for_each_entry(context, &engine->contexts, node)
		halt_context(context, &(struct vgpu_fault){ .reason = reason });
	list_for_each_entry(context, &engine->contexts, node)
		kill_locked(context, reason);
}
