// SPDX-License-Identifier: MIT
/* Chooses a backend, makes the checks that both need, and passes calls on. */
#include <stdlib.h>
#include <unistd.h>

#include "ops.h"

int vgpu_be_fail(char *why, int error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(why, VGPU_BE_WHY_SIZE, format, args);
	va_end(args);
	return error;
}

const char *vgpu_be_limit_behind(int error)
{
	struct rlimit addresses;

	if (error == -EMFILE)
		return " (the process's open files are limited: raise ulimit -n)";
	if (error == -EFBIG)
		return " (shared memory is a file, whose size is limited: raise ulimit -f)";
	if ((error == -ENOMEM || error == -EAGAIN) && !getrlimit(RLIMIT_AS, &addresses) &&
	    addresses.rlim_cur != RLIM_INFINITY)
		return " (the process's addresses are limited: raise ulimit -v)";
	return error == -EAGAIN ? " (threads may be limited: see ulimit -u and pids.max)" : "";
}

int vgpu_be_env_number(const char *name, uint32_t low, uint32_t high, uint32_t *value, char *why)
{
	const char *text = getenv(name);
	unsigned long long number;

	if (!text || !*text)
		return 0;
	number = strtoull(text, NULL, 10);
	if (text[strspn(text, "0123456789")] || number < low || number > high)
		return vgpu_be_fail(why, -EINVAL, "%s is \"%.64s\", not a number from %u to %u",
				    name, text, low, high);
	*value = number;
	return 0;
}

int vgpu_be_discover(struct vgpu_be_device *devices[VGPU_BE_MAX_DEVICES],
		     char why[VGPU_BE_WHY_SIZE])
{
	const char *choice = getenv("VGPU_DEVICE") ?: "";
	bool drm = !strcmp(choice, "drm"), local = !strcmp(choice, "local");
	uint32_t timeout_ms = 0;
	int count;

	if (*choice && !drm && !local)
		return vgpu_be_fail(why, -EINVAL, "VGPU_DEVICE is \"%.64s\", not drm or local",
				    choice);
	if (vgpu_be_env_number("VGPU_TIMEOUT_MS", 0, U32_MAX, &timeout_ms, why))
		return -EINVAL;

	count = local ? 0 : vgpu_node_discover(devices, timeout_ms, drm, why);
	if (count || drm)
		return count ?: -ENODEV;
	return vgpu_local_discover(devices, timeout_ms, 0, why);
}

int vgpu_be_discover_local(struct vgpu_be_device *devices[VGPU_BE_MAX_DEVICES], uint32_t nr_sms,
			   char why[VGPU_BE_WHY_SIZE])
{
	uint32_t timeout_ms = 0;

	return vgpu_be_env_number("VGPU_TIMEOUT_MS", 0, U32_MAX, &timeout_ms, why) ?:
		       vgpu_local_discover(devices, timeout_ms, nr_sms, why);
}

void vgpu_be_device_destroy(struct vgpu_be_device *device)
{
	device->ops->device_destroy(device);
}

static const struct vgpu_be_ops *ops_of(const struct vgpu_be_context *context)
{
	return context->device->ops;
}

int vgpu_be_context_create(struct vgpu_be_device *device, struct vgpu_observer *observer,
			   struct vgpu_be_context **context, char why[VGPU_BE_WHY_SIZE])
{
	return device->ops->context_create(device, observer, context, why);
}

void vgpu_be_context_destroy(struct vgpu_be_context *context)
{
	ops_of(context)->context_destroy(context);
}

bool vgpu_be_context_fault(struct vgpu_be_context *context, struct vgpu_fault *fault)
{
	return ops_of(context)->context_fault(context, fault);
}

const char *vgpu_be_limit_on(struct vgpu_be_context *context, struct vgpu_be_request request,
			     int error, char words[VGPU_BE_WHY_SIZE])
{
	const char *ours = vgpu_be_limit_behind(error);

	if (*ours || !ops_of(context)->name_limit)
		return ours;
	return ops_of(context)->name_limit(context, request, error, words);
}

const char *vgpu_be_strerror(int error)
{
	return error == -ENOSPC ? "a limit of the device is reached" : strerror(-error);
}

uint64_t vgpu_be_memory_free(struct vgpu_be_context *context)
{
	return ops_of(context)->memory_free(context);
}

static bool are_pages(uint64_t start, uint64_t size)
{
	return size && IS_ALIGNED(start | size, getpagesize());
}

static bool is_part_of(const struct vgpu_be_buffer *buffer, uint64_t offset, uint64_t size)
{
	return are_pages(offset, size) && offset < buffer->size && size <= buffer->size - offset;
}

int vgpu_be_buffer_create(struct vgpu_be_context *context, uint64_t size,
			  struct vgpu_be_buffer **buffer)
{
	if (!are_pages(0, size))
		return -EINVAL;
	if (size > context->device->memory_size)
		return -ENOMEM;
	return ops_of(context)->memory->create(context, size, buffer);
}

int vgpu_be_buffer_wrap(struct vgpu_be_context *context, void *memory, uint64_t size, bool writable,
			struct vgpu_be_buffer **buffer)
{
	if (!are_pages((uintptr_t)memory, size))
		return -EINVAL;
	return ops_of(context)->memory->wrap(context, memory, size, writable, buffer);
}

int vgpu_be_buffer_share(struct vgpu_be_buffer *buffer, struct vgpu_be_context *context,
			 struct vgpu_be_buffer **shared)
{
	return ops_of(context)->memory->share(buffer, context, shared);
}

int vgpu_be_buffer_export(struct vgpu_be_buffer *buffer)
{
	return ops_of(buffer->context)->memory->export(buffer);
}

int vgpu_be_buffer_import(struct vgpu_be_context *context, int fd, struct vgpu_be_buffer **buffer)
{
	return ops_of(context)->memory->import(context, fd, buffer);
}

void vgpu_be_buffer_destroy(struct vgpu_be_buffer *buffer)
{
	ops_of(buffer->context)->memory->destroy(buffer);
}

int vgpu_be_buffer_map(struct vgpu_be_buffer *buffer, uint64_t size, void *address)
{
	if (!address || !is_part_of(buffer, 0, size))
		return -EINVAL;
	return ops_of(buffer->context)->memory->map(buffer, size, address);
}

int vgpu_be_bind(struct vgpu_be_buffer *buffer, uint64_t offset, uint64_t size, uint64_t address,
		 bool writable)
{
	if (!is_part_of(buffer, offset, size) || !are_pages(address, size))
		return -EINVAL;
	return ops_of(buffer->context)->memory->bind(buffer, offset, size, address, writable);
}

int vgpu_be_unbind(struct vgpu_be_context *context, uint64_t address, uint64_t size)
{
	return ops_of(context)->memory->unbind(context, address, size);
}

int vgpu_be_program_create(struct vgpu_be_context *context, const void *image, size_t size,
			   uint32_t *handle, char why[VGPU_BE_WHY_SIZE])
{
	return ops_of(context)->program_create(context, image, size, handle, why);
}

void vgpu_be_program_destroy(struct vgpu_be_context *context, uint32_t handle)
{
	ops_of(context)->program_destroy(context, handle);
}

int vgpu_be_queue_create(struct vgpu_be_context *context, enum vgpu_be_priority priority,
			 struct vgpu_be_queue **queue)
{
	return ops_of(context)->queue->create(context, priority, queue);
}

void vgpu_be_queue_destroy(struct vgpu_be_queue *queue)
{
	ops_of(queue->context)->queue->destroy(queue);
}

int vgpu_be_submit(struct vgpu_be_queue *queue, const struct vgpu_be_job *job, uint64_t *value,
		   char why[VGPU_BE_WHY_SIZE])
{
	int err;

	why[0] = '\0';
	err = ops_of(queue->context)->queue->submit(queue, job, value, why);
	if (!err || why[0])
		return err;
	if (err == -EIO)
		return vgpu_be_fail(why, err, "the context is dead");
	if (err == -ECANCELED)
		return vgpu_be_fail(why, err, "work that this depends on has failed");
	return vgpu_be_fail(why, err, "cannot submit a job: %s", strerror(-err));
}

struct vgpu_be_timeline *vgpu_be_timeline_get(struct vgpu_be_timeline *timeline)
{
	if (timeline)
		refcount_inc(&timeline->refs);
	return timeline;
}

void vgpu_be_timeline_put(struct vgpu_be_timeline *timeline)
{
	if (timeline && refcount_dec_and_test(&timeline->refs))
		timeline->destroy(timeline);
}

int64_t vgpu_be_deadline(int64_t timeout_ns)
{
	int64_t deadline;

	if (timeout_ns < 0 || check_add_overflow(vgpu_os_now_ns(), timeout_ns, &deadline))
		return S64_MAX;
	return deadline;
}

int vgpu_be_wait(struct vgpu_be_point point, int64_t timeout_ns)
{
	return point.value ? point.timeline->wait(point.timeline, point.value, timeout_ns) : 0;
}

int vgpu_be_sync_create(struct vgpu_be_context *context, struct vgpu_be_sync **sync)
{
	return ops_of(context)->sync->create(context, sync);
}

int vgpu_be_sync_export(struct vgpu_be_sync *sync)
{
	return ops_of(sync->context)->sync->export(sync);
}

int vgpu_be_sync_import(struct vgpu_be_context *context, int fd, struct vgpu_be_sync **sync)
{
	return ops_of(context)->sync->import(context, fd, sync);
}

void vgpu_be_sync_destroy(struct vgpu_be_sync *sync)
{
	ops_of(sync->context)->sync->destroy(sync);
}

int vgpu_be_sync_set(struct vgpu_be_sync *sync, struct vgpu_be_point point)
{
	return ops_of(sync->context)->sync->set(sync, point);
}

int vgpu_be_sync_get(struct vgpu_be_sync *sync, struct vgpu_be_point *point)
{
	*point = (struct vgpu_be_point){};
	return ops_of(sync->context)->sync->get(sync, point);
}
