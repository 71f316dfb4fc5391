/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The launches that kernels have made and that have not started. */
#ifndef VGPU_HW_CHILDREN_H
#define VGPU_HW_CHILDREN_H

#include "sm.h"

struct vgpu_children;

/**
 * vgpu_children_size() - Tell how much memory a pool needs
 * @pool_size: The &vgpu_launch.child_pool_size of the launch.
 *
 * Return: That many bytes and the pool's own state.
 */
size_t vgpu_children_size(u32 pool_size);

/**
 * vgpu_children_start() - Make an empty pool
 * @memory: vgpu_children_size() bytes, aligned to VGPU_SM_ALIGN, that no program can read.
 * @root: The launch whose descendants it holds, and which outlives it.
 *
 * Return: The pool, which needs no freeing but that of @memory.
 */
struct vgpu_children *vgpu_children_start(void *memory, const struct vgpu_launch *root);

/**
 * typedef vgpu_params_reader - Read on in the parameters of a child launch
 * @arg: What vgpu_children_add() was given.
 * @words: Gets the next words.
 * @count: How many.
 *
 * Return: False after a fault.
 */
typedef bool vgpu_params_reader(void *arg, u32 *words, u32 count);

/**
 * vgpu_children_add() - Check a launch that a thread has made, and queue it
 * @children: The pool of the thread's grid.
 * @descriptor: The engine's own copy.
 * @read: Gives the parameters.
 * @arg: For @read.
 *
 * Context: In a step. SMs may call it side by side, and it takes no lock.
 * Return: What the launch instruction gives the thread. After a fault in @read that means nothing,
 * and the pool is not used again.
 */
enum vgpu_child_status vgpu_children_add(struct vgpu_children *children,
					 const struct vgpu_child_launch *descriptor,
					 vgpu_params_reader *read, void *arg);

/**
 * vgpu_children_next() - Take the launch to run next out of a pool
 * @children: The pool.
 *
 * Context: Between two grids, when no SM can add to the pool.
 * Return: A launch that is valid until the next call, or NULL if the whole family has run.
 */
const struct vgpu_launch *vgpu_children_next(struct vgpu_children *children);

#endif
