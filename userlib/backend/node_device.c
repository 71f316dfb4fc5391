// SPDX-License-Identifier: MIT
/* Finding render nodes; contexts, which are open files; and programs. */
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "node.h"

/* The first version of the driver that has all that this backend uses. */
#define DRIVER_MINOR 2

int vgpu_node_query(int fd, enum drm_vgpu_query_type type, void *answer, uint32_t size)
{
	struct drm_vgpu_dev_query args = { .type = type,
					   .size = size,
					   .pointer = (uintptr_t)answer };

	memset(answer, 0, size);
	return vgpu_node_result(drmIoctl(fd, DRM_IOCTL_VGPU_DEV_QUERY, &args));
}

static int program_create(struct vgpu_be_context *context, const void *image, size_t size,
			  uint32_t *handle, char *why)
{
	struct drm_vgpu_program_load args = {
		.image = (uintptr_t)image,
		.size = size,
		.message = vgpu_node_message(why),
	};
	int err = vgpu_node_ioctl(to_node(context, context), DRM_IOCTL_VGPU_PROGRAM_LOAD, &args);

	if (err && !why[0])
		return vgpu_be_fail(why, err, "cannot load the program: %s", strerror(-err));
	*handle = args.handle;
	return err;
}

static void program_destroy(struct vgpu_be_context *context, uint32_t handle)
{
	struct drm_vgpu_program_destroy args = { .handle = handle };

	vgpu_node_ioctl(to_node(context, context), DRM_IOCTL_VGPU_PROGRAM_DESTROY, &args);
}

void vgpu_node_context_put(struct node_context *context)
{
	if (!refcount_dec_and_test(&context->refs))
		return;
	vgpu_be_close(context->fd);
	mutex_destroy(&context->handles_lock);
	free(context->handle_users);
	free(context);
}

static int open_context(struct node_context *context)
{
	const struct vgpu_be_device *device = context->base.device;
	struct drm_vgpu_queue_create queue = { .priority = DRM_VGPU_PRIORITY_NORMAL };
	struct drm_vgpu_context_set timeout = {
		.param = DRM_VGPU_CONTEXT_TIMEOUT_MS,
		.value = device->timeout_ms,
	};
	struct drm_vgpu_profile_set profile = {
		.profile = (uintptr_t)&device->profile,
		.size = sizeof(device->profile),
	};
	int err;

	context->fd = vgpu_be_keep(open(device->path, O_RDWR | O_CLOEXEC));
	if (context->fd < 0)
		return context->fd;
	err = vgpu_node_ioctl(context, DRM_IOCTL_VGPU_CONTEXT_SET, &timeout);
	if (!err)
		err = vgpu_node_ioctl(context, DRM_IOCTL_VGPU_PROFILE_SET, &profile);
	if (!err)
		err = vgpu_node_ioctl(context, DRM_IOCTL_VGPU_QUEUE_CREATE, &queue);
	context->status_queue = queue.handle;
	return err;
}

static int context_create(struct vgpu_be_device *device, struct vgpu_observer *observer,
			  struct vgpu_be_context **result, char *why)
{
	struct node_context *context;
	int err;

	if (observer)
		return vgpu_be_fail(why, -ENOTSUP, "only the local backend can be observed");
	context = calloc(1, sizeof(*context));
	if (!context)
		return vgpu_be_fail(why, -ENOMEM, "no memory for a context");
	context->base.device = device;
	refcount_set(&context->refs, 1);
	mutex_init(&context->handles_lock);

	err = open_context(context);
	if (err) {
		const struct vgpu_be_request request = { .resource = VGPU_BE_QUEUE };
		char words[VGPU_BE_WHY_SIZE];

		vgpu_be_fail(why, err, "cannot make a context on %s: %s%s", device->path,
			     vgpu_be_strerror(err),
			     context->fd < 0 ?
				     vgpu_node_limit_on_open(err) :
				     vgpu_be_limit_on(&context->base, request, err, words));
		vgpu_node_context_put(context);
		return err;
	}
	*result = &context->base;
	return 0;
}

static void context_destroy(struct vgpu_be_context *context)
{
	vgpu_node_context_put(to_node(context, context));
}

static bool context_fault(struct vgpu_be_context *base, struct vgpu_fault *fault)
{
	struct node_context *context = to_node(base, context);
	struct drm_vgpu_queue_state args = {
		.handle = context->status_queue,
		.fault = (uintptr_t)fault,
		.fault_size = fault ? sizeof(*fault) : 0,
	};

	if (!vgpu_node_ioctl(context, DRM_IOCTL_VGPU_QUEUE_STATE, &args))
		return args.state & DRM_VGPU_STATE_DEAD;
	if (fault)
		*fault = (struct vgpu_fault){ .reason = VGPU_FAULT_DEVICE_LOST };
	return true;
}

static uint64_t memory_free(struct vgpu_be_context *context)
{
	struct drm_vgpu_memory memory;

	if (vgpu_node_query(to_node(context, context)->fd, DRM_VGPU_QUERY_MEMORY, &memory,
			    sizeof(memory)))
		return 0;
	return memory.total - memory.used;
}

static void device_destroy(struct vgpu_be_device *device)
{
	free(to_node(device, device));
}

static const struct vgpu_be_ops node_ops = {
	.device_destroy = device_destroy,
	.context_create = context_create,
	.context_destroy = context_destroy,
	.context_fault = context_fault,
	.memory_free = memory_free,
	.name_limit = vgpu_node_name_limit,
	.program_create = program_create,
	.program_destroy = program_destroy,
	.memory = &vgpu_node_memory_ops,
	.queue = &vgpu_node_queue_ops,
	.sync = &vgpu_node_sync_ops,
};

enum owner {
	OWNER_UNKNOWN,
	OWNER_VGPU,
	OWNER_OTHER,
};

/* Asks sysfs, because opening the node of a real GPU may wake it up. */
static enum owner owner_of(const char *path)
{
	char link[64], target[PATH_MAX];
	struct stat status;
	ssize_t length;

	if (stat(path, &status) || !S_ISCHR(status.st_mode))
		return OWNER_OTHER;
	snprintf(link, sizeof(link), "/sys/dev/char/%u:%u/device/driver", major(status.st_rdev),
		 minor(status.st_rdev));
	length = readlink(link, target, sizeof(target) - 1);
	if (length < 0)
		return OWNER_UNKNOWN;
	target[length] = '\0';
	return strcmp(basename(target), DRM_VGPU_NAME) ? OWNER_OTHER : OWNER_VGPU;
}

static int check_driver(int fd)
{
	drmVersionPtr version = drmGetVersion(fd);
	int err = -ENODEV;

	if (version && !strcmp(version->name, DRM_VGPU_NAME))
		err = version->version_minor < DRIVER_MINOR ? -EPROTO : 0;
	drmFreeVersion(version);
	return err;
}

static int describe(int fd, struct node_device *device, uint32_t timeout_ms)
{
	struct drm_vgpu_memory memory;
	struct drm_vgpu_info info;
	int err;

	err = check_driver(fd);
	if (!err)
		err = vgpu_node_query(fd, DRM_VGPU_QUERY_INFO, &info, sizeof(info));
	if (!err)
		err = vgpu_node_query(fd, DRM_VGPU_QUERY_MEMORY, &memory, sizeof(memory));
	if (err)
		return err;

	if (!timeout_ms || (info.timeout_ms && info.timeout_ms < timeout_ms))
		timeout_ms = info.timeout_ms;
	device->index = info.index;
	device->base = (struct vgpu_be_device){
		.ops = &node_ops,
		.backend = "drm",
		.simd = info.flags & DRM_VGPU_INFO_AVX2 ? "avx2" : "portable",
		.nr_sms = info.nr_sms,
		.profile = VGPU_BASE_PROFILE,
		.timeout_ms = timeout_ms,
		.memory_size = memory.total,
	};
	return 0;
}

static int probe(const char *path, uint32_t timeout_ms, struct vgpu_be_device **result)
{
	int fd = vgpu_be_keep(open(path, O_RDWR | O_CLOEXEC));
	struct node_device *device;
	int err;

	if (fd < 0)
		return fd;
	device = malloc(sizeof(*device));
	err = device ? describe(fd, device, timeout_ms) : -ENOMEM;
	vgpu_be_close(fd);
	if (err) {
		free(device);
		return err;
	}
	snprintf(device->base.path, sizeof(device->base.path), "%s", path);
	*result = &device->base;
	return 0;
}

static const char *advice_on(int err)
{
	if (err == -EACCES)
		return " (is this user in the node's group?)";
	return err == -EPROTO ? " (the loaded vgpu.ko is older than libvgpu: reload it)" :
				vgpu_node_limit_on_open(err);
}

static int by_index(const void *a, const void *b)
{
	struct vgpu_be_device *const *first = a, *const *second = b;

	return (int)to_node(*first, device)->index - (int)to_node(*second, device)->index;
}

int vgpu_node_discover(struct vgpu_be_device **devices, uint32_t timeout_ms, bool forced, char *why)
{
	bool refused = false;
	glob_t nodes = {};
	int count = 0;

	vgpu_be_fail(why, 0, "there is no vgpu render node in %s: is vgpu.ko loaded?",
		     DRM_DIR_NAME);
	glob(DRM_DIR_NAME "/" DRM_RENDER_MINOR_NAME "*", 0, NULL, &nodes);
	for (size_t i = 0; i < nodes.gl_pathc && count < VGPU_BE_MAX_DEVICES; i++) {
		const char *path = nodes.gl_pathv[i];
		enum owner owner = owner_of(path);
		int err = owner == OWNER_OTHER ? -ENODEV : probe(path, timeout_ms, &devices[count]);

		if (!err) {
			count++;
		} else if (owner == OWNER_VGPU && !refused) {
			vgpu_be_fail(why, err, "cannot open %s: %s%s", path, strerror(-err),
				     advice_on(err));
			refused = true;
		}
	}
	globfree(&nodes);

	if (refused && (count || !forced))
		fprintf(stderr, "vgpu: %s%s\n", why, count ? "" : "; running in-process instead");
	qsort(devices, count, sizeof(devices[0]), by_index);
	return count;
}
