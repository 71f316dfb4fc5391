/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * All that the virtual hardware needs of its home, the kernel or a process. The engine is written
 * in the kernel's vocabulary, and user.h supplies that vocabulary to userspace.
 */
#ifndef VGPU_HW_OS_H
#define VGPU_HW_OS_H

#ifdef __KERNEL__
#include "kernel.h"
#else
#include "user.h"
#endif

#define VGPU_OS_ALIGN 64

/**
 * vgpu_os_zalloc() - Allocate zeroed memory, aligned to VGPU_OS_ALIGN
 * @size: Its bytes; may be 0.
 *
 * The kernel charges it to the caller's cgroup; userspace commits it when it is first touched.
 *
 * Return: The memory, or NULL.
 */
void *vgpu_os_zalloc(size_t size);

/**
 * vgpu_os_free() - Free what vgpu_os_zalloc() gave
 * @memory: That, or NULL.
 */
void vgpu_os_free(const void *memory);

/**
 * vgpu_os_now_ns() - Read CLOCK_MONOTONIC, also inside an FPU section
 *
 * Return: Nanoseconds.
 */
u64 vgpu_os_now_ns(void);

/**
 * vgpu_os_cpu_ns() - Read a clock that does not count preemption within an FPU section
 *
 * It does count what vgpu_os_fpu_break() reports.
 *
 * Return: Nanoseconds.
 */
u64 vgpu_os_cpu_ns(void);

/**
 * vgpu_os_relax() - Let the kernel run something else if it wants to
 *
 * Context: Not inside an FPU section.
 */
void vgpu_os_relax(void);

/**
 * vgpu_os_sleep_us() - Sleep
 * @us: For at least this many microseconds.
 */
void vgpu_os_sleep_us(unsigned int us);

/**
 * vgpu_os_nr_cpus() - Count the processors that threads can run on
 *
 * Return: At least 1.
 */
unsigned int vgpu_os_nr_cpus(void);

/**
 * struct vgpu_os_fpu - What an FPU section restores at its end
 * @control: The caller's floating-point mode.
 */
struct vgpu_os_fpu {
	u64 control;
};

/**
 * vgpu_os_fpu_begin() - Start an FPU section
 * @saved: Gets the caller's mode.
 *
 * Code that was built with FPU flags runs only in such a section. Sections do not nest, and
 * nothing sleeps in one. Each starts with rounding to nearest, subnormals kept and exceptions
 * masked, and may change that.
 */
void vgpu_os_fpu_begin(struct vgpu_os_fpu *saved);

/**
 * vgpu_os_fpu_end() - End an FPU section, and restore the caller's mode
 * @saved: From vgpu_os_fpu_begin().
 */
void vgpu_os_fpu_end(const struct vgpu_os_fpu *saved);

/**
 * vgpu_os_fpu_break() - Let in whatever an FPU section holds off, and go on with the section
 * @saved: From vgpu_os_fpu_begin().
 *
 * In the kernel that is other tasks, and on newer ones softirqs too. The vector registers and the
 * mode may be lost.
 *
 * Return: For how many nanoseconds the section was left; 0 in a process, where it holds off nothing.
 */
u64 vgpu_os_fpu_break(struct vgpu_os_fpu *saved);

/**
 * vgpu_os_thread_start() - Start a thread that takes no signals
 * @thread: Stays in place until it is joined.
 * @run: What it runs.
 * @arg: For @run.
 * @name: What lists of processes call it.
 *
 * Return: 0 or a negative errno.
 */
int vgpu_os_thread_start(struct vgpu_os_thread *thread, void (*run)(void *arg), void *arg,
			 const char *name);

/**
 * vgpu_os_thread_join() - Wait until the function of a thread has returned
 * @thread: One that was started.
 */
void vgpu_os_thread_join(struct vgpu_os_thread *thread);

/**
 * vgpu_os_cond_init() - Prepare a condition variable
 * @cond: The variable.
 */
void vgpu_os_cond_init(struct vgpu_os_cond *cond);

/**
 * vgpu_os_cond_destroy() - Release a condition variable
 * @cond: One on which nobody waits.
 */
void vgpu_os_cond_destroy(struct vgpu_os_cond *cond);

/**
 * vgpu_os_cond_wait() - Sleep until woken, which may happen for no reason
 * @cond: The variable.
 * @mutex: Held by the caller, and dropped while it sleeps.
 */
void vgpu_os_cond_wait(struct vgpu_os_cond *cond, struct mutex *mutex);

/**
 * vgpu_os_cond_wake_one() - Wake a waiter, if there is one
 * @cond: The variable. The caller holds its waiters' mutex.
 */
void vgpu_os_cond_wake_one(struct vgpu_os_cond *cond);

/**
 * vgpu_os_cond_wake_all() - Wake every waiter
 * @cond: The variable. The caller holds its waiters' mutex.
 */
void vgpu_os_cond_wake_all(struct vgpu_os_cond *cond);

#endif
