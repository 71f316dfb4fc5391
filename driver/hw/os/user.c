// SPDX-License-Identifier: GPL-2.0 OR MIT
/* os.h in a process. */
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define VGPU_ASAN
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(VGPU_ASAN)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

#include "fpu_mode.h"

/*
 * Only calloc() leaves fresh pages untouched, and it cannot align. The byte before the aligned
 * part holds the distance to the real start. The slack is poisoned, so that ASan stays exact.
 */
void *vgpu_os_zalloc(size_t size)
{
	size_t offset;
	u8 *start;

	if (size >= PTRDIFF_MAX - VGPU_OS_ALIGN)
		return NULL;
	/* The extra byte keeps a pointer to nothing inside the block, where a leak checker looks. */
	start = calloc(1, size + VGPU_OS_ALIGN + 1);
	if (!start)
		return NULL;

	offset = VGPU_OS_ALIGN - (uintptr_t)start % VGPU_OS_ALIGN;
	start[offset - 1] = offset;
	ASAN_POISON_MEMORY_REGION(start, offset);
	ASAN_POISON_MEMORY_REGION(start + offset + size, VGPU_OS_ALIGN + 1 - offset);
	return start + offset;
}

void vgpu_os_free(const void *memory)
{
	u8 *aligned = (u8 *)memory;

	if (!aligned)
		return;
	ASAN_UNPOISON_MEMORY_REGION(aligned - 8, 8);
	free(aligned - aligned[-1]);
}

static u64 read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

u64 vgpu_os_now_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

u64 vgpu_os_cpu_ns(void)
{
	return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* A process is preempted without asking. */
void vgpu_os_relax(void)
{
}

void vgpu_os_sleep_us(unsigned int us)
{
	usleep(us);
}

unsigned int vgpu_os_nr_cpus(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return max(sysconf(_SC_NPROCESSORS_ONLN), 1L);
	return CPU_COUNT(&allowed);
}

void vgpu_os_fpu_begin(struct vgpu_os_fpu *saved)
{
	saved->control = vgpu_fpu_mode();
	vgpu_fpu_set_mode(VGPU_FPU_DEFAULT_MODE);
}

void vgpu_os_fpu_end(const struct vgpu_os_fpu *saved)
{
	vgpu_fpu_set_mode(saved->control);
}

u64 vgpu_os_fpu_break(struct vgpu_os_fpu *saved)
{
	return 0;
}

static void *thread_main(void *arg)
{
	struct vgpu_os_thread *thread = arg;

	thread->run(thread->arg);
	return NULL;
}

int vgpu_os_thread_start(struct vgpu_os_thread *thread, void (*run)(void *arg), void *arg,
			 const char *name)
{
	sigset_t blocked, old;
	int err;

	thread->run = run;
	thread->arg = arg;

	/* The program's handlers expect its own threads; a crash must still be reported. */
	sigfillset(&blocked);
	sigdelset(&blocked, SIGSEGV);
	sigdelset(&blocked, SIGBUS);
	pthread_sigmask(SIG_SETMASK, &blocked, &old);
	err = pthread_create(&thread->posix, NULL, thread_main, thread);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (!err)
		pthread_setname_np(thread->posix, name);
	return -err;
}

void vgpu_os_thread_join(struct vgpu_os_thread *thread)
{
	pthread_join(thread->posix, NULL);
}

/* Like the kernel's, it spins briefly: the engine holds a lock for less than a sleep costs. */
void vgpu_os_mutex_init(struct mutex *mutex)
{
	pthread_mutexattr_t attr;

	pthread_mutexattr_init(&attr);
#ifdef __GLIBC__
	pthread_mutexattr_settype(&attr, PTHREAD_MUTEX_ADAPTIVE_NP);
#endif
	pthread_mutex_init(&mutex->posix, &attr);
	pthread_mutexattr_destroy(&attr);
}

void vgpu_os_cond_init(struct vgpu_os_cond *cond)
{
	pthread_cond_init(&cond->posix, NULL);
}

void vgpu_os_cond_destroy(struct vgpu_os_cond *cond)
{
	pthread_cond_destroy(&cond->posix);
}

void vgpu_os_cond_wait(struct vgpu_os_cond *cond, struct mutex *mutex)
{
	pthread_cond_wait(&cond->posix, &mutex->posix);
}

void vgpu_os_cond_wake_one(struct vgpu_os_cond *cond)
{
	pthread_cond_signal(&cond->posix);
}

void vgpu_os_cond_wake_all(struct vgpu_os_cond *cond)
{
	pthread_cond_broadcast(&cond->posix);
}
