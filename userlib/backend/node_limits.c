// SPDX-License-Identifier: MIT
/* Which of the driver's limits is behind an errno, and how to raise it. */
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "node.h"

#define MIB(bytes) ((unsigned long long)(bytes) >> 20)

/* The driver's counts can be changed only through debugfs. */
static __printf(4, 5) const char *name_count(char *words, const struct node_device *device,
					     const char *files, const char *format, ...)
{
	char limit[128];
	va_list args;

	va_start(args, format);
	vsnprintf(limit, sizeof(limit), format, args);
	va_end(args);
	snprintf(words, VGPU_BE_WHY_SIZE,
		 " (%s: root can raise %s in /sys/kernel/debug/dri/vgpu.%u/limits)", limit, files,
		 device->index);
	return words;
}

static const char *name_locked_memory(char *words)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_MEMLOCK, &limit) || limit.rlim_cur == RLIM_INFINITY)
		return "";
	snprintf(words, VGPU_BE_WHY_SIZE,
		 " (RLIMIT_MEMLOCK lets this user pin %llu KiB in all: raise ulimit -l)",
		 (unsigned long long)limit.rlim_cur >> 10);
	return words;
}

/* The driver does not say how much one user holds, so that limit is named only if there is one. */
static const char *name_memory(char *words, struct vgpu_be_context *context,
			       const struct drm_vgpu_limits *limits, struct vgpu_be_request request)
{
	uint64_t total = context->device->memory_size;
	const struct node_device *device = to_node(context->device, device);

	if (request.size <= vgpu_be_memory_free(context) && limits->user_memory < total)
		return name_count(words, device, "user_memory or user_buffers",
				  "a user may hold %llu MiB, in %u buffers",
				  MIB(limits->user_memory), limits->user_buffers);
	if (request.size <= vgpu_be_memory_free(context) && request.resource == VGPU_BE_BUFFER)
		return name_count(words, device, "user_buffers", "a user may have %u buffers",
				  limits->user_buffers);
	snprintf(words, VGPU_BE_WHY_SIZE,
		 " (the device has %llu MiB: raise its memory_mb, in configfs or for the module)",
		 MIB(total));
	return words;
}

const char *vgpu_node_name_limit(struct vgpu_be_context *context, struct vgpu_be_request request,
				 int error, char *words)
{
	const struct node_device *device = to_node(context->device, device);
	struct drm_vgpu_limits limits;

	if (error == -ENOMEM && request.resource == VGPU_BE_PIN)
		return name_locked_memory(words);
	if (error == -ENOMEM &&
	    (request.resource == VGPU_BE_BUFFER || request.resource == VGPU_BE_SLOTS ||
	     request.resource == VGPU_BE_PROGRAM))
		return " (the machine or the cgroup is short of memory: free some, or raise memory.max)";
	if (error != -ENOSPC || vgpu_node_query(to_node(context, context)->fd,
						DRM_VGPU_QUERY_LIMITS, &limits, sizeof(limits)))
		return "";

	switch (request.resource) {
	case VGPU_BE_BUFFER:
	case VGPU_BE_SLOTS:
		return name_memory(words, context, &limits, request);
	case VGPU_BE_PIN:
	case VGPU_BE_SHARE:
		return name_count(words, device, "user_buffers", "a user may have %u buffers",
				  limits.user_buffers);
	case VGPU_BE_BINDING:
		snprintf(words, VGPU_BE_WHY_SIZE,
			 " (a context may have %u bindings, and nothing can raise that past 32768:"
			 " use fewer and larger allocations)",
			 limits.context_bindings);
		return words;
	case VGPU_BE_PROGRAM:
		return name_count(words, device, "context_programs or user_program_size",
				  "a context may have %u programs, and a user %llu MiB of them",
				  limits.context_programs, MIB(limits.user_program_size));
	case VGPU_BE_QUEUE:
		return name_count(words, device, "user_queues or context_queues",
				  "a user may have %u queues, and a context %u", limits.user_queues,
				  limits.context_queues);
	}
	return "";
}

const char *vgpu_node_limit_on_open(int error)
{
	int spare;

	if (error != -EMFILE)
		return vgpu_be_limit_behind(error);

	/* The process's own limit has the same errno. */
	spare = open("/", O_PATH | O_CLOEXEC);
	if (spare < 0)
		return vgpu_be_limit_behind(error);
	close(spare);
	return " (a user's open contexts are limited: root can raise user_contexts in"
	       " /sys/kernel/debug/dri/vgpu.N/limits)";
}
