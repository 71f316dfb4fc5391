/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The kernel's half of os.h. Files with FPU flags include it, so it must not name linux/fpu.h. */
#ifndef VGPU_HW_OS_KERNEL_H
#define VGPU_HW_OS_KERNEL_H

#include <linux/align.h>
#include <linux/array_size.h>
#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/build_bug.h>
#include <linux/compiler.h>
#include <linux/container_of.h>
#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/list.h>
#include <linux/lockdep.h>
#include <linux/log2.h>
#include <linux/math.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/mutex.h>
#include <linux/nospec.h>
#include <linux/overflow.h>
#include <linux/refcount.h>
#include <linux/sort.h>
#include <linux/sprintf.h>
#include <linux/stdarg.h>
#include <linux/string.h>
#include <linux/stringify.h>
#include <linux/time64.h>
#include <linux/types.h>
#include <linux/wait.h>
#include <linux/wordpart.h>

#ifdef __x86_64__
#include <asm/cpufeature.h>

/* Whether an FPU section may use a feature, given by the kernel's name for it and by GCC's. */
#define vgpu_os_cpu_has(NAME, name) boot_cpu_has(X86_FEATURE_##NAME)
#endif

/* arm64's barrier_nospec() is empty. */
static inline void vgpu_os_stop_speculation(void)
{
#ifdef CONFIG_ARM64
	dsb(nsh);
	isb();
#else
	barrier_nospec();
#endif
}

/*
 * Whether an atomic takes a bounded time. On Armv8.0 it is a loop, in which a thread that keeps
 * writing the word could hold an SM; there vgpu_os_try_cmpxchg_once() goes through it only once.
 */
static __always_inline bool vgpu_os_atomics_are_bounded(void)
{
#ifdef CONFIG_ARM64
	return alternative_has_cap_likely(ARM64_HAS_LSE_ATOMICS);
#else
	return true;
#endif
}

#define vgpu_os_try_cmpxchg_once(word, old, new)                                     \
	(vgpu_os_atomics_are_bounded() ?                                             \
		 try_cmpxchg(word, old, new) :                                       \
		 __atomic_compare_exchange_n(word, old, new, true, __ATOMIC_SEQ_CST, \
					     __ATOMIC_RELAXED))

/* Unlike the compiler's, the kernel's atomics use arm64's single instructions where it has them. */
static __always_inline u32 vgpu_os_fetch_add32(u32 *word, u32 x)
{
	return atomic_fetch_add(x, (atomic_t *)word);
}

static __always_inline u64 vgpu_os_fetch_add64(u64 *word, u64 x)
{
	return atomic64_fetch_add(x, (atomic64_t *)word);
}

struct vgpu_os_thread {
	struct task_struct *task;
	void (*run)(void *arg);
	void *arg;
};

struct vgpu_os_cond {
	wait_queue_head_t waiters;
};

/* The kernel holds only what a GPU holds, so the compiler drops every call into observer/. */
#define VGPU_OS_HAS_OBSERVERS false

#endif
