// SPDX-License-Identifier: GPL-2.0 OR MIT
/* os.h in the kernel. Built without FPU flags, as kernel_fpu_begin() requires. */
#include <linux/cpumask.h>
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#ifdef CONFIG_UML
#include <asm/fpu/api.h>
#else
#include <linux/fpu.h>
#endif

#include "fpu_mode.h"

void *vgpu_os_zalloc(size_t size)
{
	if (size > INT_MAX - VGPU_OS_ALIGN)
		return NULL;
	/* kmalloc() aligns to the largest power of two that divides the size. */
	return kvzalloc(ALIGN(size ?: 1, VGPU_OS_ALIGN),
			GFP_KERNEL_ACCOUNT | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
}

void vgpu_os_free(const void *memory)
{
	kvfree(memory);
}

u64 vgpu_os_now_ns(void)
{
	return ktime_get_ns();
}

/* It is read inside FPU sections, which are not preempted. */
u64 vgpu_os_cpu_ns(void)
{
	return ktime_get_ns();
}

/* A busy SM never sleeps, and would keep tracers and BPF waiting for Tasks RCU as long as it ran. */
void vgpu_os_relax(void)
{
	cond_resched_tasks_rcu_qs();
}

void vgpu_os_sleep_us(unsigned int us)
{
	usleep_range_state(us, 2 * us, TASK_IDLE);
}

unsigned int vgpu_os_nr_cpus(void)
{
	return num_online_cpus();
}

/*
 * Not every kernel_fpu_begin() stops preemption and resets the mode, and UML's does nothing. With
 * preemption off on all, PREEMPT_RT included, the clock gives the time that the section itself took.
 */
void vgpu_os_fpu_begin(struct vgpu_os_fpu *saved)
{
	kernel_fpu_begin();
	preempt_disable();
	saved->control = vgpu_fpu_mode();
	vgpu_fpu_set_mode(VGPU_FPU_DEFAULT_MODE);
}

void vgpu_os_fpu_end(const struct vgpu_os_fpu *saved)
{
	vgpu_fpu_set_mode(saved->control);
	preempt_enable();
	kernel_fpu_end();
}

u64 vgpu_os_fpu_break(struct vgpu_os_fpu *saved)
{
	u64 left = ktime_get_ns();

	vgpu_os_fpu_end(saved);
	cond_resched();
	vgpu_os_fpu_begin(saved);
	return ktime_get_ns() - left;
}

static int thread_main(void *arg)
{
	struct vgpu_os_thread *thread = arg;

	thread->run(thread->arg);
	return 0;
}

int vgpu_os_thread_start(struct vgpu_os_thread *thread, void (*run)(void *arg), void *arg,
			 const char *name)
{
	thread->run = run;
	thread->arg = arg;
	thread->task = kthread_create(thread_main, thread, "%s", name);
	if (IS_ERR(thread->task))
		return PTR_ERR(thread->task);

	/* It may return before it is joined. */
	get_task_struct(thread->task);
	wake_up_process(thread->task);
	return 0;
}

void vgpu_os_thread_join(struct vgpu_os_thread *thread)
{
	kthread_stop_put(thread->task);
}

void vgpu_os_cond_init(struct vgpu_os_cond *cond)
{
	init_waitqueue_head(&cond->waiters);
}

void vgpu_os_cond_destroy(struct vgpu_os_cond *cond)
{
	WARN_ON(waitqueue_active(&cond->waiters)); /* no waiter can come any more */
}

void vgpu_os_cond_wait(struct vgpu_os_cond *cond, struct mutex *mutex)
{
	DEFINE_WAIT(wait);

	prepare_to_wait_exclusive(&cond->waiters, &wait, TASK_IDLE);
	mutex_unlock(mutex);
	schedule();
	finish_wait(&cond->waiters, &wait);
	mutex_lock(mutex);
}

void vgpu_os_cond_wake_one(struct vgpu_os_cond *cond)
{
	wake_up(&cond->waiters);
}

void vgpu_os_cond_wake_all(struct vgpu_os_cond *cond)
{
	wake_up_all(&cond->waiters);
}
