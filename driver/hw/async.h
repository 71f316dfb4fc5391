/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the rest of the engine sees of asynchronous operations. The code is in async/. */
#ifndef VGPU_HW_ASYNC_H
#define VGPU_HW_ASYNC_H

#include "sm.h"

struct vgpu_async_queue;
struct vgpu_gang;
struct vgpu_op;

/**
 * vgpu_async_queue_size() - Tell how much control memory the queue of a block takes
 * @launch: A checked launch.
 * @warps: Of a block.
 *
 * Return: A multiple of VGPU_SM_ALIGN; 0 if the program starts no such operation.
 */
size_t vgpu_async_queue_size(const struct vgpu_launch *launch, u32 warps);

/**
 * vgpu_async_queue_init() - Make an empty queue for a block that starts
 * @queue: Of vgpu_async_queue_size() bytes, which are not 0.
 * @warps: Of a block.
 */
void vgpu_async_queue_init(struct vgpu_async_queue *queue, u32 warps);

/**
 * vgpu_async_settle() - Work on all groups of the active lanes, which are about to exit
 * @gang: One whose blocks have queues.
 *
 * Return: False after a fault, and if it must be called again in another run.
 */
bool vgpu_async_settle(struct vgpu_gang *gang);

/**
 * vgpu_async_idle() - Note that the active lanes yield, which in the end completes what is pending
 * @gang: One whose blocks have queues. It may fault.
 */
void vgpu_async_idle(struct vgpu_gang *gang);

/*
 * The instructions, for the handlers in simd/. They have no use for vectors, and so are built once.
 * vgpu_mbarrier_arrive() puts each lane's result into @states.
 */
void vgpu_async_copy(struct vgpu_gang *gang, const struct vgpu_op *op, u32 warp, const u64 *sources,
		     const u32 *targets, const u32 *sizes);
void vgpu_async_commit(struct vgpu_gang *gang, const struct vgpu_op *op);
void vgpu_async_wait(struct vgpu_gang *gang, const struct vgpu_op *op);
void vgpu_async_arrive(struct vgpu_gang *gang, const struct vgpu_op *op);
void vgpu_async_transfer(struct vgpu_gang *gang, const struct vgpu_op *op);
void vgpu_mbarrier_arrive(struct vgpu_gang *gang, const struct vgpu_op *op, u64 *states);
void vgpu_mbarrier_test(struct vgpu_gang *gang, const struct vgpu_op *op);

#endif
