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

/*
 * Zeroed memory of any size, aligned to VGPU_OS_ALIGN, or NULL. The kernel charges it to the
 * caller's cgroup; userspace commits it when it is first touched.
 */
void *vgpu_os_zalloc(size_t size);
void vgpu_os_free(const void *memory);

/* CLOCK_MONOTONIC. This and the next may be read inside an FPU section. */
u64 vgpu_os_now_ns(void);
/* Within an FPU section, a clock that stands still while the thread is preempted. */
u64 vgpu_os_cpu_ns(void);

/* Lets the kernel run something else if it wants to. Not inside an FPU section. */
void vgpu_os_relax(void);
void vgpu_os_sleep_us(unsigned int us);

unsigned int vgpu_os_nr_cpus(void);

/*
 * Code that was built with FPU flags runs only between these two, which do not nest and between
 * which nothing sleeps. A section starts with rounding to nearest, subnormals kept and exceptions
 * masked, and may change that: the end restores the caller's mode.
 */
struct vgpu_os_fpu {
	u64 control;
};

void vgpu_os_fpu_begin(struct vgpu_os_fpu *saved);
void vgpu_os_fpu_end(const struct vgpu_os_fpu *saved);

/* Runs @run(@arg) on a thread that takes no signals. Returns 0 or a negative errno. */
int vgpu_os_thread_start(struct vgpu_os_thread *thread, void (*run)(void *arg), void *arg,
			 const char *name);
void vgpu_os_thread_join(struct vgpu_os_thread *thread);

/* A condition variable. Wakers hold the mutex, and waiters may wake for no reason. */
void vgpu_os_cond_init(struct vgpu_os_cond *cond);
void vgpu_os_cond_destroy(struct vgpu_os_cond *cond);
void vgpu_os_cond_wait(struct vgpu_os_cond *cond, struct mutex *mutex);
void vgpu_os_cond_wake_one(struct vgpu_os_cond *cond);
void vgpu_os_cond_wake_all(struct vgpu_os_cond *cond);

#endif
