/* SPDX-License-Identifier: MIT */
/* What all of the OpenCL driver uses: objects, answers to queries, devices and contexts. */
#ifndef VGPU_OPENCL_H
#define VGPU_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <CL/cl_icd.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "vgpu.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define EXPORT __attribute__((visibility("default")))

#define OPENCL_VERSION "OpenCL 3.0 vgpu " VGPU_VERSION
/* Of the largest type, long16. */
#define BASE_ALIGN 128
#define SUB_GROUP_SIZE 32

static inline size_t min_size(size_t a, size_t b)
{
	return a < b ? a : b;
}

static inline size_t round_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

/* Unlikely numbers, so that a pointer to something else is seldom taken for a handle. */
enum object_type {
	OBJECT_PLATFORM = 0x76636c00,
	OBJECT_DEVICE,
	OBJECT_CONTEXT,
	OBJECT_QUEUE,
	OBJECT_EVENT,
	OBJECT_MEMORY,
	OBJECT_SAMPLER,
	OBJECT_PROGRAM,
	OBJECT_KERNEL,
};

struct destructor;

/* The first member of all that a handle points at, so these functions take handles. */
struct object {
	/* The loader reads this. */
	const cl_icd_dispatch *dispatch;
	enum object_type type;
	/* The application's references, and those together with the driver's own. */
	atomic_uint refs, holds;
	/* These keep only this struct, whose type is 0 once it is destroyed. All holds count as one. */
	atomic_uint weak_refs;
	/* Frees the object. It may call the application, so no hold is dropped under a lock. */
	void (*destroy)(void *object);
	struct destructor *_Atomic destructors;
};

extern const cl_icd_dispatch dispatch_table;

static inline bool object_is(const void *object, enum object_type type)
{
	return object && ((const struct object *)object)->type == type;
}

/* Returns zeroed memory with one reference. */
void *object_create(size_t size, enum object_type type, void (*destroy)(void *object));
void *object_hold(void *object);
/* Takes NULL too. */
void object_drop(void *object);
/* Makes *@weak, which may be NULL, refer to @object, which may too. */
void object_remember(void **weak, void *object);
/* These return false for a handle that is not valid. */
bool object_retain(void *object, enum object_type type);
bool object_release(void *object, enum object_type type);
/* @function takes the handle and @data. The last added is called first. */
cl_int object_add_destructor(void *object, void *function, void *data);

/* Ends a call that creates something: gives the object, or with an error drops it, if any. */
void *created(void *object, cl_int err, cl_int *errcode_ret);

static inline void *refuse(cl_int err, cl_int *errcode_ret)
{
	return created(NULL, err, errcode_ret);
}

/* Where the answer to a clGet*Info() goes. */
struct reply {
	size_t size;
	void *value;
	size_t *size_ret;
};

cl_int reply_bytes(const struct reply *reply, const void *bytes, size_t size);
cl_int reply_string(const struct reply *reply, const char *text);
/* The names, with spaces between them. */
cl_int reply_names(const struct reply *reply, const cl_name_version *names, size_t count);

#define reply_as(reply, type, value) reply_bytes(reply, &(type){ value }, sizeof(type))

/* A copy of the list of properties that made an object, with the final 0; empty for NULL. */
struct properties {
	cl_properties list[7];
	size_t size;
};

/* Returns false if a name repeats, or if there are more than any object takes. */
bool properties_copy(struct properties *copy, const cl_properties *list);

struct _cl_device_id {
	struct object base;
	int index;
	vgpuDeviceProp prop;
};

struct _cl_platform_id {
	struct object base;
	cl_uint nr_devices;
	struct _cl_device_id *devices;
};

/* The first call finds the devices. */
cl_platform_id the_platform(void);
bool platform_is_valid(cl_platform_id platform);

/* The extensions of the platform and of each device, and the optional features of OpenCL C 3.0. */
extern const cl_name_version extensions[], features[];
extern const size_t nr_extensions, nr_features;

/* A quarter, as on other GPUs. Programs size several buffers by it. */
static inline size_t device_max_alloc(cl_device_id device)
{
	return device->prop.totalGlobalMem / 4;
}

/* In nanoseconds, on the clock of the device's timestamps. */
cl_ulong host_time(void);

typedef void(CL_CALLBACK *context_notify_t)(const char *text, const void *detail, size_t size,
					    void *data);

struct _cl_context {
	struct object base;
	struct properties properties;
	context_notify_t notify;
	void *notify_data;

	cl_uint nr_devices;
	cl_device_id *devices;
	/* One for each device. Buffers are in the first, and the others are its peers. */
	vgpuContext_t *clients;

	/* Guards the lists of queues, the commands of each, and the state of every event. */
	pthread_mutex_t lock;
	/* A command has been submitted, or an event has ended. */
	pthread_cond_t progress;
	/* Queues with a command that a thread could submit now, and those with running commands. */
	LIST_HEAD(, _cl_command_queue) ready, busy;

	/* A fault on one device ends the work of all. Its message waits for context_announce(). */
	atomic_bool dead;
	char *_Atomic fault;
};

/* Returns the device's place in the context, or -1. */
int context_find_device(cl_context context, cl_device_id device);

/* libvgpu's calls without a stream belong between these. The thread's own context comes back. */
void context_enter(cl_context context, unsigned int device);
void context_leave(void);

/* These three call the application, so the caller holds no lock. */
void context_announce(cl_context context);
/* Tells the context's callback the cause of @err, and returns @err. */
cl_int context_error(cl_context context, cl_int err, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
/* Likewise for the result of a call of libvgpu, which it translates. */
cl_int context_check(cl_context context, vgpuError_t result);

#endif
