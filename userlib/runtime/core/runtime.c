// SPDX-License-Identifier: MIT
/* The life of the library in a process: its lock, start, threads, fork and exit. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "ipc.h"
#include "tool.h"

struct runtime runtime = {
	.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
};

__thread struct thread self;

static pthread_key_t thread_key;

void runtime_lock(void)
{
	pthread_mutex_lock(&runtime.lock);
}

void runtime_unlock(void)
{
	pthread_mutex_unlock(&runtime.lock);
}

int runtime_enter(void)
{
	runtime_lock();
	return 0;
}

void runtime_leave(const int *entered)
{
	if (self.pinned_stream)
		self.put_stream(self.pinned_stream);
	client_put(self.pinned_client);
	self.pinned_stream = NULL;
	self.pinned_client = NULL;
	runtime_unlock();
}

unsigned long long runtime_new_id(void)
{
	return ++runtime.last_id;
}

static void thread_exit(void *unused)
{
	API_CALL;

	if (self.end_streams && !runtime.forked)
		self.end_streams(self.id);
	vector_free(&self.contexts);
	self.id = 0;
}

unsigned long long thread_id(void)
{
	if (!self.id) {
		self.id = runtime_new_id();
		pthread_setspecific(thread_key, &self);
	}
	return self.id;
}

vgpuError_t thread_start(void *(*run)(void *arg), void *arg)
{
	sigset_t blocked, saved;
	pthread_t thread;
	int ret;

	sigfillset(&blocked);
	/* A callback that crashes should reach the program's handler. */
	sigdelset(&blocked, SIGSEGV);
	sigdelset(&blocked, SIGBUS);
	pthread_sigmask(SIG_SETMASK, &blocked, &saved);
	ret = pthread_create(&thread, NULL, run, arg);
	pthread_sigmask(SIG_SETMASK, &saved, NULL);
	if (ret)
		return fail_errno(-ret, "start a thread");
	pthread_detach(thread);
	return vgpuSuccess;
}

/*
 * The lock is not taken before the fork, since the backend's own handlers would then take theirs in
 * the wrong order. A child that finds it held cannot trust the state, and gives up on it.
 */
static void after_fork(void)
{
	bool held = pthread_mutex_trylock(&runtime.lock);

	if (!held)
		runtime_unlock();
	else
		pthread_mutex_init(&runtime.lock, NULL);
	runtime.forked |= held || runtime.initialized;
	ipc_after_fork();
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, after_fork);
}

/* Runs before the handlers that unload a program's modules, which then need not wait for work. */
static void note_exit(void)
{
	API_CALL;

	runtime.exiting = true;
}

static vgpuError_t add_device(struct vgpu_be_device *be, const struct vgpu_profile *profile)
{
	struct device *device = &runtime.devices[runtime.nr_devices];

	device->primary = handle_new(HANDLE_CONTEXT, sizeof(*device->primary));
	if (!device->primary)
		return last_error();
	device->primary->device = device;
	device->index = runtime.nr_devices++;
	device->position = device->index;
	device->be = be;
	be->profile = *profile;
	return vgpuSuccess;
}

static void forget_devices(struct vgpu_be_device **found, int count)
{
	while (runtime.nr_devices) {
		struct device *device = &runtime.devices[--runtime.nr_devices];

		handle_remove(device->primary);
		free(device->primary);
	}
	for (int i = 0; i < count; i++)
		vgpu_be_device_destroy(found[i]);
}

vgpuError_t runtime_init(void)
{
	struct vgpu_be_device *found[VGPU_BE_MAX_DEVICES];
	char why[VGPU_BE_WHY_SIZE] = "";
	const struct vgpu_profile *profile;
	vgpuError_t err = vgpuSuccess;
	const char *problem;
	int count;

	if (runtime.forked)
		return fail(vgpuErrorInitializationError,
			    "the process was forked after its parent had begun to use vgpu");
	if (runtime.initialized)
		return vgpuSuccess;

	profile = profile_choose();
	if (!profile)
		return last_error();
	problem = vgpu_tools_start(&runtime.tools);
	if (problem)
		return fail(vgpuErrorInitializationError, "%s", problem);
	if (vgpu_be_env_number("VGPU_TM_LOG", 1, VGPU_MAX_TX_LOG_SIZE, &runtime.tx_log_size, why))
		return fail(vgpuErrorInitializationError, "%s", why);
	count = runtime.tools.needs_local ?
			vgpu_be_discover_local(found, runtime.tools.needs_one_sm, why) :
			vgpu_be_discover(found, why);
	if (count == -ENODEV)
		return fail(vgpuErrorNoDevice, "%s", why);
	if (count < 0)
		return fail(vgpuErrorInitializationError, "%s", why);
	for (int i = 0; i < count && !err; i++)
		err = add_device(found[i], profile);
	if (!err && (atexit(note_exit) || pthread_key_create(&thread_key, thread_exit)))
		err = fail(vgpuErrorInitializationError, "cannot register exit handlers");
	if (err)
		forget_devices(found, count);
	for_each_tool(tool, recorder)
		runtime.recorder = tool->recorder;
	runtime.initialized = !err;
	return err;
}

vgpuError_t vgpuInit(void)
{
	API_CALL;

	return runtime_init();
}

const char *vgpuGetVersion(void)
{
	return VGPU_VERSION;
}
