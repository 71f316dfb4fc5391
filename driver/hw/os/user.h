/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The userspace half of os.h: those of the kernel's names that the engine uses. */
#ifndef VGPU_HW_OS_USER_H
#define VGPU_HW_OS_USER_H

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <linux/types.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "list.h"

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s8 s8;
typedef __s16 s16;
typedef __s32 s32;
typedef __s64 s64;

#define U8_MAX ((u8)0xff)
#define U16_MAX ((u16)0xffff)
#define U32_MAX (~0u)
#define U64_MAX (~0ull)
#define S8_MAX ((s8)0x7f)
#define S16_MAX ((s16)0x7fff)
#define S32_MAX 0x7fffffff
#define S64_MAX 0x7fffffffffffffffll
#define S32_MIN (-S32_MAX - 1)
#define S64_MIN (-S64_MAX - 1)

#define NSEC_PER_USEC 1000L
#define NSEC_PER_MSEC 1000000L
#define NSEC_PER_SEC 1000000000L

#undef __always_inline
/* VGPU_SMALL_CODE is for a test that would rather be compiled quickly. */
#ifdef VGPU_SMALL_CODE
#define __always_inline inline
#else
#define __always_inline inline __attribute__((__always_inline__))
#endif
#define noinline __attribute__((__noinline__))
#define OPTIMIZER_HIDE_VAR(var) __asm__("" : "+r"(var))
#define fallthrough __attribute__((__fallthrough__))
#define __aligned(bytes) __attribute__((__aligned__(bytes)))
#define __printf(string, first) __attribute__((__format__(printf, string, first)))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define VGPU_STRING(text) #text
#define __stringify(text) VGPU_STRING(text)

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (1ul << (n))
#define BIT_ULL(n) (1ull << (n))
#define DIV_ROUND_UP(n, d) (((n) + (d) - 1) / (d))
#define ALIGN_DOWN(x, to) ((x) & ~((typeof(x))(to) - 1))
#define ALIGN(x, to) ALIGN_DOWN((x) + ((typeof(x))(to) - 1), to)
#define IS_ALIGNED(x, to) (!((x) & ((typeof(x))(to) - 1)))

/* The counter gives each use its own variables, so that uses nest without shadowing. */
#define VGPU_CHOOSE_NAMED(op, a, b, n)          \
	({                                      \
		__auto_type a_##n = (a);        \
		__auto_type b_##n = (b);        \
		a_##n op b_##n ? a_##n : b_##n; \
	})
#define VGPU_CHOOSE(op, a, b, n) VGPU_CHOOSE_NAMED(op, a, b, n)
#define min(a, b) VGPU_CHOOSE(<, a, b, __COUNTER__)
#define max(a, b) VGPU_CHOOSE(>, a, b, __COUNTER__)
#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) max((type)(a), (type)(b))
#define clamp(x, low, high) min(max(x, low), high)
#define clamp_t(type, x, low, high) min_t(type, max_t(type, x, low), high)
#define swap(a, b)                        \
	do {                              \
		typeof(a) swapped_ = (a); \
		(a) = (b);                \
		(b) = swapped_;           \
	} while (0)

#define check_add_overflow(a, b, sum) __builtin_add_overflow(a, b, sum)
#define check_mul_overflow(a, b, product) __builtin_mul_overflow(a, b, product)

#define hweight32(x) ((unsigned int)__builtin_popcount(x))
#define hweight64(x) ((unsigned int)__builtin_popcountll(x))
#define __ffs(x) ((unsigned long)__builtin_ctzl(x))
#define ilog2(x) (63 - __builtin_clzll(x))

static inline int fls(unsigned int x)
{
	return x ? ilog2(x) + 1 : 0;
}

static inline bool is_power_of_2(unsigned long n)
{
	return n && !(n & (n - 1));
}

static inline void *memchr_inv(const void *start, int byte, size_t size)
{
	for (const u8 *p = start; size; p++, size--)
		if (*p != (u8)byte)
			return (void *)p;
	return NULL;
}

#define sort(base, count, size, compare, exchange) qsort(base, count, size, compare)

/* Only a process has the code of observer/. */
#define VGPU_OS_HAS_OBSERVERS true

/* A process has no secrets from the programs that it runs itself. */
#define array_index_nospec(index, size) ((void)(size), (index))
#define vgpu_os_stop_speculation() ((void)0)
#define array_index_mask_nospec(index, size) ((index) < (size) ? ~0ul : 0ul)

#define barrier() __asm__ __volatile__("" ::: "memory")
#define READ_ONCE(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define smp_load_acquire(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define smp_store_release(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)
#define smp_mb() __sync_synchronize()
/* On arm64 these acquire and release, and unlike the kernel's are no smp_mb(). */
#define xchg(pointer, value) __atomic_exchange_n(pointer, value, __ATOMIC_SEQ_CST)
#define cmpxchg(pointer, old, value) __sync_val_compare_and_swap(pointer, old, value)
#define try_cmpxchg(pointer, old, value) \
	__atomic_compare_exchange_n(pointer, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)

/* A process can be preempted in a loop. */
#define vgpu_os_atomics_are_bounded() true
#define vgpu_os_try_cmpxchg_once try_cmpxchg

#define vgpu_os_fetch_add32(word, x) __atomic_fetch_add((u32 *)(word), x, __ATOMIC_SEQ_CST)
#define vgpu_os_fetch_add64(word, x) __atomic_fetch_add((u64 *)(word), x, __ATOMIC_SEQ_CST)

#ifdef __x86_64__
#define vgpu_os_cpu_has(NAME, name) (__builtin_cpu_init(), __builtin_cpu_supports(name))
#endif

static inline void cpu_relax(void)
{
#if defined(__x86_64__)
	__builtin_ia32_pause();
#elif defined(__aarch64__)
	__asm__ __volatile__("yield");
#endif
}

typedef struct {
	unsigned int count;
} refcount_t;

static inline void refcount_set(refcount_t *refs, unsigned int count)
{
	WRITE_ONCE(refs->count, count);
}

static inline void refcount_inc(refcount_t *refs)
{
	__atomic_fetch_add(&refs->count, 1, __ATOMIC_RELAXED);
}

static inline bool refcount_dec_and_test(refcount_t *refs)
{
	return __atomic_fetch_sub(&refs->count, 1, __ATOMIC_ACQ_REL) == 1;
}

struct mutex {
	pthread_mutex_t posix;
};

void vgpu_os_mutex_init(struct mutex *mutex);

#define mutex_init(mutex) vgpu_os_mutex_init(mutex)
#define mutex_destroy(mutex) pthread_mutex_destroy(&(mutex)->posix)
#define mutex_lock(mutex) pthread_mutex_lock(&(mutex)->posix)
#define mutex_unlock(mutex) pthread_mutex_unlock(&(mutex)->posix)
#define lockdep_assert_held(mutex) ((void)(mutex))

struct vgpu_os_thread {
	pthread_t posix;
	void (*run)(void *arg);
	void *arg;
};

struct vgpu_os_cond {
	pthread_cond_t posix;
};

#endif
