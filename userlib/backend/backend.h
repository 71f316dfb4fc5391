/* SPDX-License-Identifier: MIT */
/*
 * What libvgpu needs of a device, whether that is a render node (drm) or threads in this process
 * (local).
 *
 * Every function is thread-safe, except that nothing may use an object while it is destroyed. An
 * object is destroyed before the one that it was made from; only timelines outlive theirs. Errors
 * are negative errnos, and where there is a @why they come with a sentence in it. No descriptor or
 * mapping passes to the child of a fork, which must not call anything here on its parent's objects.
 */
#ifndef VGPU_BACKEND_H
#define VGPU_BACKEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vgpu_profile.h"

#define VGPU_BE_WHY_SIZE 256
#define VGPU_BE_MAX_DEVICES 16
/* Jobs of one queue that may be unfinished before a submit waits. */
#define VGPU_BE_QUEUE_DEPTH 1024
#define VGPU_BE_FOREVER (-1)

struct vgpu_be_ops;
struct vgpu_observer;

/* The fields of these structures are for reading. Each backend embeds them in its own. */

struct vgpu_be_device {
	const struct vgpu_be_ops *ops;
	/* "drm" or "local". */
	const char *backend;
	/* The render node, or empty. */
	char path[64];
	/* "avx2" or "portable". */
	const char *simd;
	uint32_t nr_sms;
	/* That of the contexts that are made next. It starts as the base one, and may be changed. */
	struct vgpu_profile profile;
	/* What a job of a new context may take, with VGPU_TIMEOUT_MS applied; 0 is no limit. */
	uint32_t timeout_ms;
	uint64_t memory_size;
};

/* Those that programs see, in the device's present profile. */
static inline uint32_t vgpu_be_nr_sms(const struct vgpu_be_device *device)
{
	return vgpu_profile_sms(&device->profile, device->nr_sms);
}

struct vgpu_be_context {
	struct vgpu_be_device *device;
};

struct vgpu_be_buffer {
	struct vgpu_be_context *context;
	uint64_t size;
	/* The contents, at an address that the program never sees; for user memory, that memory. */
	void *alias;
};

/* A counter that only rises. */
struct vgpu_be_timeline;

/* The moment at which a timeline reaches a value. Value 0, with any timeline or NULL, is past. */
struct vgpu_be_point {
	struct vgpu_be_timeline *timeline;
	uint64_t value;
};

struct vgpu_be_queue {
	struct vgpu_be_context *context;
	/* Counts the queue's finished jobs. */
	struct vgpu_be_timeline *timeline;
};

/* Holds a point, and can be shared with other processes. */
struct vgpu_be_sync {
	struct vgpu_be_context *context;
};

/*
 * Finds the devices, all of one backend, and returns how many: at least one, or an error (-ENODEV,
 * or -EINVAL for a bad environment variable). It starts no thread. VGPU_DEVICE=drm|local forces a
 * backend; otherwise it is drm if a vgpu render node opens. One that exists and does not open is
 * reported on stderr.
 */
int vgpu_be_discover(struct vgpu_be_device *devices[VGPU_BE_MAX_DEVICES],
		     char why[VGPU_BE_WHY_SIZE]);
/* Local ones, whatever VGPU_DEVICE says. Unless @nr_sms is 0, it overrides VGPU_SMS. */
int vgpu_be_discover_local(struct vgpu_be_device *devices[VGPU_BE_MAX_DEVICES], uint32_t nr_sms,
			   char why[VGPU_BE_WHY_SIZE]);
void vgpu_be_device_destroy(struct vgpu_be_device *device);

/* Words to add to the message for an errno, if a limit of the process may be its cause; or "". */
const char *vgpu_be_limit_behind(int error);

/* What a call asked of the device. */
struct vgpu_be_request {
	enum vgpu_be_resource {
		VGPU_BE_BUFFER,
		VGPU_BE_PIN,
		VGPU_BE_SHARE,
		VGPU_BE_BINDING,
		VGPU_BE_PROGRAM,
		VGPU_BE_QUEUE,
		/* The registers and stacks of a launch. */
		VGPU_BE_SLOTS,
	} resource;
	/* Bytes of a buffer. */
	uint64_t size;
};

/* The same with the device's limits too, and how to raise each. The result may be in @words. */
const char *vgpu_be_limit_on(struct vgpu_be_context *context, struct vgpu_be_request request,
			     int error, char words[VGPU_BE_WHY_SIZE]);

/* For a negative errno. ENOSPC from a device is about no disk. */
const char *vgpu_be_strerror(int error);

/* Leaves @value alone if the variable is unset or empty. */
int vgpu_be_env_number(const char *name, uint32_t low, uint32_t high, uint32_t *value, char *why);

/* A context is an address space and a unit of failure. drm refuses an @observer with -ENOTSUP. */
int vgpu_be_context_create(struct vgpu_be_device *device, struct vgpu_observer *observer,
			   struct vgpu_be_context **context, char why[VGPU_BE_WHY_SIZE]);
void vgpu_be_context_destroy(struct vgpu_be_context *context);

/* Returns whether the context is dead, and if so why. Its memory can still be read. */
bool vgpu_be_context_fault(struct vgpu_be_context *context, struct vgpu_fault *fault);

/* Bytes of the device's memory that are free. */
uint64_t vgpu_be_memory_free(struct vgpu_be_context *context);

/* Sizes, offsets and addresses of buffers are multiples of the host's page size. */

/* Zeroed memory, or -ENOMEM; drm gives -ENOSPC at one of its limits. */
int vgpu_be_buffer_create(struct vgpu_be_context *context, uint64_t size,
			  struct vgpu_be_buffer **buffer);
/*
 * The program's own memory, which must stay mapped. drm pins it, and fails with -ENOMEM past the
 * limit of locked memory or -EFAULT for memory that cannot be pinned.
 */
int vgpu_be_buffer_wrap(struct vgpu_be_context *context, void *memory, uint64_t size, bool writable,
			struct vgpu_be_buffer **buffer);
/* The same memory for another context, also of another device. Either may be destroyed first. */
int vgpu_be_buffer_share(struct vgpu_be_buffer *buffer, struct vgpu_be_context *context,
			 struct vgpu_be_buffer **shared);
/* Returns a close-on-exec descriptor that the caller owns. User memory gives -EINVAL. */
int vgpu_be_buffer_export(struct vgpu_be_buffer *buffer);
/* The descriptor stays the caller's. */
int vgpu_be_buffer_import(struct vgpu_be_context *context, int fd, struct vgpu_be_buffer **buffer);
/* Unbind it first. */
void vgpu_be_buffer_destroy(struct vgpu_be_buffer *buffer);

/*
 * Maps a buffer (not of user memory) for reading and writing, from its first byte as GEM does, in
 * place of what the caller has reserved at @address. The caller undoes it by mapping something else
 * there.
 */
int vgpu_be_buffer_map(struct vgpu_be_buffer *buffer, uint64_t size, void *address);

/* Gives part of a buffer an unused GPU address in its context. Neither call waits for a job. */
int vgpu_be_bind(struct vgpu_be_buffer *buffer, uint64_t offset, uint64_t size, uint64_t address,
		 bool writable);
/* The range is that of one binding. */
int vgpu_be_unbind(struct vgpu_be_context *context, uint64_t address, uint64_t size);

/* @handle, never 0, is for launch packets. A program that the verifier rejects gives -EINVAL. */
int vgpu_be_program_create(struct vgpu_be_context *context, const void *image, size_t size,
			   uint32_t *handle, char why[VGPU_BE_WHY_SIZE]);
/* Submitted jobs keep their programs. Those that are left go with the context. */
void vgpu_be_program_destroy(struct vgpu_be_context *context, uint32_t handle);

enum vgpu_be_priority {
	VGPU_BE_PRIORITY_LOW,
	VGPU_BE_PRIORITY_NORMAL,
	VGPU_BE_PRIORITY_HIGH,
};

/* -ENOSPC past the device's limit of queues. */
int vgpu_be_queue_create(struct vgpu_be_context *context, enum vgpu_be_priority priority,
			 struct vgpu_be_queue **queue);
/* Cancels its unfinished jobs, running ones too, and so reaches all its points. */
void vgpu_be_queue_destroy(struct vgpu_be_queue *queue);

struct vgpu_be_job {
	/* Up to VGPU_MAX_JOB_SIZE bytes, or none; 8-byte aligned, and copied by the submit. */
	const void *packets;
	size_t size;
	/* Points of jobs that are already submitted, on any queue of any device. */
	const struct vgpu_be_point *after;
	size_t nr_after;
};

/*
 * Queues a job, and gives the value that the queue's timeline has when it has ended: 1, 2, 3 and so
 * on. Waits while the queue is full. Fails with -EIO if the context is dead, -EINVAL or -ENOENT for
 * a bad packet, -E2BIG for a cooperative launch that cannot be resident, and -ENOMEM. A job after
 * a point that fails is cancelled; if that is known already, the submit fails with -ECANCELED.
 */
int vgpu_be_submit(struct vgpu_be_queue *queue, const struct vgpu_be_job *job, uint64_t *value,
		   char why[VGPU_BE_WHY_SIZE]);

/* A point that is kept beyond its queue's life needs a reference. Both accept NULL. */
struct vgpu_be_timeline *vgpu_be_timeline_get(struct vgpu_be_timeline *timeline);
void vgpu_be_timeline_put(struct vgpu_be_timeline *timeline);

/*
 * Waits for a point, for @timeout_ns (0 only asks) or VGPU_BE_FOREVER. Returns 0, -ETIME, or an
 * error if this or an earlier job of the timeline did not run to its end: -EIO if its context died
 * (see vgpu_be_context_fault()), else -ECANCELED, as when a job that it came after failed.
 */
int vgpu_be_wait(struct vgpu_be_point point, int64_t timeout_ns);

/* A new one holds a point that is past. Descriptors are owned as those of buffers are. */
int vgpu_be_sync_create(struct vgpu_be_context *context, struct vgpu_be_sync **sync);
int vgpu_be_sync_export(struct vgpu_be_sync *sync);
int vgpu_be_sync_import(struct vgpu_be_context *context, int fd, struct vgpu_be_sync **sync);
void vgpu_be_sync_destroy(struct vgpu_be_sync *sync);
/* -ECANCELED if the point is known to have failed. */
int vgpu_be_sync_set(struct vgpu_be_sync *sync, struct vgpu_be_point point);
/* Gives what any process set last, with a reference to its timeline. */
int vgpu_be_sync_get(struct vgpu_be_sync *sync, struct vgpu_be_point *point);

#endif
