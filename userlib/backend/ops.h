/* SPDX-License-Identifier: MIT */
/* What a backend implements, and what the two share. */
#ifndef VGPU_BACKEND_OPS_H
#define VGPU_BACKEND_OPS_H

#include "../os/files.h"
#include "backend.h"
#include "os/os.h"

/* Each does what its namesake in backend.h does. */
struct vgpu_be_ops {
	void (*device_destroy)(struct vgpu_be_device *device);

	int (*context_create)(struct vgpu_be_device *device, struct vgpu_observer *observer,
			      struct vgpu_be_context **context, char *why);
	void (*context_destroy)(struct vgpu_be_context *context);
	bool (*context_fault)(struct vgpu_be_context *context, struct vgpu_fault *fault);
	uint64_t (*memory_free)(struct vgpu_be_context *context);
	/* Optional. Gives "" if no limit of the device is behind the error. */
	const char *(*name_limit)(struct vgpu_be_context *context, struct vgpu_be_request request,
				  int error, char *words);

	int (*program_create)(struct vgpu_be_context *context, const void *image, size_t size,
			      uint32_t *handle, char *why);
	void (*program_destroy)(struct vgpu_be_context *context, uint32_t handle);

	const struct vgpu_be_memory_ops *memory;
	const struct vgpu_be_queue_ops *queue;
	const struct vgpu_be_sync_ops *sync;
};

/* Sizes, offsets and addresses have been checked. */
struct vgpu_be_memory_ops {
	int (*create)(struct vgpu_be_context *context, uint64_t size,
		      struct vgpu_be_buffer **buffer);
	int (*wrap)(struct vgpu_be_context *context, void *memory, uint64_t size, bool writable,
		    struct vgpu_be_buffer **buffer);
	int (*share)(struct vgpu_be_buffer *buffer, struct vgpu_be_context *context,
		     struct vgpu_be_buffer **shared);
	int (*export)(struct vgpu_be_buffer *buffer);
	int (*import)(struct vgpu_be_context *context, int fd, struct vgpu_be_buffer **buffer);
	void (*destroy)(struct vgpu_be_buffer *buffer);
	int (*map)(struct vgpu_be_buffer *buffer, uint64_t size, void *address);
	int (*bind)(struct vgpu_be_buffer *buffer, uint64_t offset, uint64_t size, uint64_t address,
		    bool writable);
	int (*unbind)(struct vgpu_be_context *context, uint64_t address, uint64_t size);
};

struct vgpu_be_queue_ops {
	int (*create)(struct vgpu_be_context *context, enum vgpu_be_priority priority,
		      struct vgpu_be_queue **queue);
	void (*destroy)(struct vgpu_be_queue *queue);
	int (*submit)(struct vgpu_be_queue *queue, const struct vgpu_be_job *job, uint64_t *value,
		      char *why);
};

struct vgpu_be_sync_ops {
	int (*create)(struct vgpu_be_context *context, struct vgpu_be_sync **sync);
	int (*export)(struct vgpu_be_sync *sync);
	int (*import)(struct vgpu_be_context *context, int fd, struct vgpu_be_sync **sync);
	void (*destroy)(struct vgpu_be_sync *sync);
	int (*set)(struct vgpu_be_sync *sync, struct vgpu_be_point point);
	int (*get)(struct vgpu_be_sync *sync, struct vgpu_be_point *point);
};

struct vgpu_be_timeline {
	refcount_t refs;
	/* Never asked about value 0. */
	int (*wait)(struct vgpu_be_timeline *timeline, uint64_t value, int64_t timeout_ns);
	void (*destroy)(struct vgpu_be_timeline *timeline);
};

/* Both return the number of devices. The first may find none, and then says why. */
int vgpu_node_discover(struct vgpu_be_device **devices, uint32_t timeout_ms, bool forced,
		       char *why);
int vgpu_local_discover(struct vgpu_be_device **devices, uint32_t timeout_ms, uint32_t nr_sms,
			char *why);

/* Leaves a sentence in @why and returns @error. */
__printf(3, 4) int vgpu_be_fail(char *why, int error, const char *format, ...);

/* The time of CLOCK_MONOTONIC at which a wait ends, S64_MAX for never. */
int64_t vgpu_be_deadline(int64_t timeout_ns);

/*
 * Takes the result of a call that opens a descriptor, and returns a descriptor above the standard
 * streams or a negative errno. The child of a fork closes a kept one, unless vgpu_be_close() has.
 */
int vgpu_be_lift(int fd);
int vgpu_be_keep(int fd);
void vgpu_be_close(int fd);

/*
 * A shared mapping that a fork leaves behind: at *@address, or anywhere if that is NULL. Without an
 * @fd it is of new memory.
 */
int vgpu_be_mmap(void **address, uint64_t size, int fd, uint64_t offset);

#endif
