/* SPDX-License-Identifier: MIT */
/*
 * What all of libvgpu shares: its lock, errors and handles, and the state of the process, its
 * devices, contexts and threads. "How it is built" in Documentation/libvgpu.md gives the order of
 * the parts above this one.
 *
 * One lock guards all state. Each API function takes it, and every other function expects it. It is
 * dropped for whatever takes long (waits, copies, compiling, callbacks), and the functions that may
 * do so say "sleeps". The client and the stream that a call looks up stay allocated until it ends.
 *
 * A function that fails has already set the thread's last error. If it returns a pointer, it gives
 * NULL, and its caller returns last_error().
 */
#ifndef VGPU_RUNTIME_H
#define VGPU_RUNTIME_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>

#include "analysis.h"
#include "backend.h"
#include "containers.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define MESSAGE_SIZE 1024
#define MAX_CLIENTS 64
#define NR_LIMITS (vgpuLimitPersistingL2CacheSize + 1)

static inline size_t min_size(size_t a, size_t b)
{
	return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
	return a > b ? a : b;
}

static inline size_t round_up(size_t value, size_t multiple)
{
	return (value + multiple - 1) / multiple * multiple;
}

static inline bool is_power_of_two(size_t value)
{
	return value && !(value & (value - 1));
}

struct allocation;
struct heap;

struct device {
	int index;
	/* Its index before any was hidden, which is the same in every process. */
	int position;
	struct vgpu_be_device *be;
	struct vgpu_context *primary;
	unsigned int primary_retains;
	struct vgpu_mem_pool *default_pool;
	struct vgpu_mem_pool *current_pool;
	/* The memory of graphs' allocation nodes, its idle cells, and the bytes that are live. */
	struct heap *graph_heap;
	struct tree idle_cells;
	uint64_t graph_used, graph_used_high;
};

/* The handle. A primary context gets a client when it is first used, and loses it in a reset. */
struct vgpu_context {
	struct device *device;
	unsigned int flags;
	struct client *client;
};

enum client_heap {
	HEAP_DEVICE,
	HEAP_HOST,
	HEAP_MANAGED,
	/* libvgpu's own, so that a program's overrun does not land in it. */
	HEAP_INTERNAL,
	NR_HEAPS,
};

enum stream_list_kind {
	/* Those that have had work since they were last found idle. */
	STREAMS_ACTIVE,
	/* Blocking ones with work that the legacy stream does not wait for yet. */
	STREAMS_AHEAD,
	STREAMS_WITH_QUEUE,
	NR_STREAM_LISTS,
};

struct stream_list {
	TAILQ_HEAD(, vgpu_stream) streams;
	size_t count;
};

/* One life of a context. Memory that outlasts it keeps a reference, and so the backend's context. */
struct client {
	unsigned int refs;
	unsigned long long id;
	/* Its place in runtime.clients, and its bit in masks of clients. */
	unsigned int slot;
	struct device *device;
	/* NULL once it is closed. */
	struct vgpu_context *context;
	struct vgpu_be_context *be;

	/* Sticky. */
	vgpuError_t error;
	char message[MESSAGE_SIZE];
	vgpuFaultHandler_t fault_handler;
	void *fault_data;

	size_t limits[NR_LIMITS];
	/* The clients whose device memory it may use. */
	uint64_t peers;
	struct heap *heaps[NR_HEAPS];
	/* What it owns, and the storage of others that it has a share of. */
	LIST_HEAD(, allocation) allocations;
	LIST_HEAD(block_list, block) blocks;
	struct set shares;

	/* Made with the first stream. Its id is set aside, so as not to depend on when that is. */
	struct vgpu_stream *legacy;
	unsigned long long legacy_id;
	LIST_HEAD(, vgpu_stream) streams;
	/* These keep idle streams from costing time. Each is in the order of its last visit. */
	struct stream_list stream_lists[NR_STREAM_LISTS];
	/* The per-thread streams, by the id of their thread. */
	struct map thread_streams;
	/* Held by the one stream's thread that asks for a queue while the device has none. */
	pthread_mutex_t queue_turn;
	/* Whether the user has been told that other contexts have all the queues. */
	bool starved;
	/* Frees the queues of idle streams, and their memory. It is set with the first queue. */
	void (*release_queues)(struct client *client, size_t keep);
	/* For tools: how many streams have ended, and how many the legacy stream has waited for. */
	uint64_t nr_ended_streams, nr_followed_streams;
	LIST_HEAD(, vgpu_event) events;
	LIST_HEAD(, vgpu_module) modules;
	/* Of struct loaded_program, by handle. */
	struct map programs;
	LIST_HEAD(, vgpu_array) arrays;
	/* By their object. */
	struct map textures;
	uint32_t next_function_id;

	/* What the device library works on; each is made when a kernel first needs it. */
	struct allocation *device_state;
	struct allocation *print_buffer;
	struct allocation *malloc_heap;
	/* How much of the print buffer has been written out. */
	size_t printed;
	/* Writes out the rest. It is set when the buffer is made. */
	void (*flush_output)(struct client *client);
};

struct runtime {
	pthread_mutex_t lock;
	bool initialized;
	/* This is the child of a process that had initialized; nothing can be used or freed. */
	bool forked;
	bool exiting;
	/* A client or a pool has been made, so the devices must keep their numbers. */
	bool devices_used;
	/* Set under `vgpu prof`. */
	struct prof_recorder *recorder;
	/* From VGPU_TM_LOG; 0 is the device's default. */
	uint32_t tx_log_size;
	unsigned long long last_id;
	int nr_devices;
	struct device devices[VGPU_BE_MAX_DEVICES];
	struct client *clients[MAX_CLIENTS];
	/* What `vgpu check` and its like have asked for, or NULL. */
	struct vgpu_tools tools;
};

extern struct runtime runtime;

struct thread {
	vgpuError_t error;
	char message[MESSAGE_SIZE];
	/* The current context, and the stack below it. */
	struct vgpu_context *context;
	struct vector contexts;
	/* Owns the per-thread streams; 0 until something must be cleaned up at its exit. */
	unsigned long long id;
	vgpuStreamCaptureMode capture_mode;
	/* The stream whose held work this thread runs. */
	struct vgpu_stream *serving;
	/* The thread is libvgpu's, so any code of the program's that it runs is a callback. */
	bool calls_back;
	/* References that last until the API call ends. */
	struct client *pinned_client;
	struct vgpu_stream *pinned_stream;
	/* Set with pinned_stream, to drop it, and with the first per-thread stream, to end them. */
	void (*put_stream)(struct vgpu_stream *stream);
	void (*end_streams)(unsigned long long thread);
};

extern __thread struct thread self;

void runtime_lock(void);
void runtime_unlock(void);
int runtime_enter(void);
void runtime_leave(const int *entered);

/* Holds the lock from here to the end of an API function. */
#define API_CALL int entered __attribute__((cleanup(runtime_leave), unused)) = runtime_enter()

vgpuError_t runtime_init(void);
/* The profile for devices that are found now, or NULL with the last error set. */
const struct vgpu_profile *profile_choose(void);
unsigned long long runtime_new_id(void);
/* Returns the calling thread's id, and sees to it that its exit is noticed. */
unsigned long long thread_id(void);
/* Starts a detached thread that takes no signals. */
vgpuError_t thread_start(void *(*run)(void *arg), void *arg);

/* As an expression whose value the static analyser can see. */
#define fail(error, ...) (vgpuSetLastError(error, __VA_ARGS__), (error))

static inline vgpuError_t last_error(void)
{
	return self.error ? self.error : vgpuErrorUnknown;
}

static inline vgpuError_t fail_null(const char *what)
{
	return fail(vgpuErrorInvalidValue, "%s is NULL", what);
}

static inline vgpuError_t fail_flags(unsigned long long flags)
{
	return fail(vgpuErrorInvalidValue, "the flags %#llx are not valid here", flags);
}

/* Turns a negative errno into an error, with the message "cannot @what: reason". */
vgpuError_t fail_errno(int error, const char *what);
/* The same for what the backend refused, naming the device's limit if one is the cause. */
vgpuError_t fail_request(struct client *client, enum vgpu_be_resource resource, int error,
			 const char *what);
/* Zeroed memory of the host. */
void *zalloc(size_t size);
vgpuError_t check_reserved(const void *reserved, size_t size);

/* Live objects are registered, so that a stale or wild handle is an error and not a crash. */
enum handle_kind {
	HANDLE_CONTEXT,
	HANDLE_STREAM,
	HANDLE_EVENT,
	HANDLE_LIBRARY,
	HANDLE_MODULE,
	HANDLE_FUNCTION,
	HANDLE_POOL,
	HANDLE_MEMORY,
	HANDLE_GRAPH,
	HANDLE_NODE,
	HANDLE_EXEC,
	HANDLE_ARRAY,
	HANDLE_USER_OBJECT,
};

/* Returns a zeroed and registered object. */
void *handle_new(enum handle_kind kind, size_t size);
/* Unregisters an object, if it still is registered. It is then freed with free(). */
void handle_remove(const void *object);
bool handle_is(const void *object, enum handle_kind kind);
vgpuError_t handle_check(const void *object, enum handle_kind kind);

struct client *client_get(struct client *client);
void client_put(struct client *client);
/* Returns the sticky error, if there is one. */
vgpuError_t client_check(struct client *client);

static inline uint64_t client_bit(const struct client *client)
{
	return 1ull << client->slot;
}

/* Makes @error sticky unless another already is, and reports it. */
void client_kill(struct client *client, vgpuError_t error, const char *message);
/* Writes out what its kernels have printed. */
void client_flush_output(struct client *client);

#endif
