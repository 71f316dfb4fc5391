// SPDX-License-Identifier: MIT
/* Context handles, each thread's stack of them, and the primary contexts. */
#include <stdlib.h>

#include "../device/device.h"
#include "context.h"

/* Scheduling hints, mapped host memory and the like. */
#define CONTEXT_FLAGS 0xffu

struct vgpu_context *context_lookup(struct vgpu_context *context)
{
	if (runtime_init())
		return NULL;
	if (context)
		return handle_check(context, HANDLE_CONTEXT) ? NULL : context;
	if (!self.context)
		self.context = runtime.devices[0].primary;
	if (handle_is(self.context, HANDLE_CONTEXT))
		return self.context;
	vgpuSetLastError(vgpuErrorContextIsDestroyed, "the current context has been destroyed");
	return NULL;
}

static vgpuError_t push(struct vgpu_context *context)
{
	if (self.context) {
		vgpuError_t err = vector_add(&self.contexts, self.context);

		if (err)
			return err;
		thread_id();
	}
	self.context = context;
	return vgpuSuccess;
}

void context_pop(void)
{
	self.context = self.contexts.count ? self.contexts.items[--self.contexts.count] : NULL;
}

static vgpuError_t set_flags(struct vgpu_context *context, unsigned int flags)
{
	if (flags & ~CONTEXT_FLAGS)
		return fail_flags(flags);
	context->flags = flags;
	return vgpuSuccess;
}

vgpuError_t vgpuSetDevice(int index)
{
	API_CALL;
	const struct device *device = device_lookup(index);

	if (!device)
		return last_error();
	self.context = device->primary;
	return vgpuSuccess;
}

vgpuError_t vgpuGetDevice(int *device)
{
	return vgpuCtxGetDevice(NULL, device);
}

vgpuError_t vgpuCtxCreate(vgpuContext_t *result, unsigned int flags, int index)
{
	API_CALL;
	struct device *device = device_lookup(index);
	struct vgpu_context *context;

	if (!device)
		return last_error();
	if (!result)
		return fail_null("context");
	context = handle_new(HANDLE_CONTEXT, sizeof(*context));
	if (!context)
		return last_error();
	context->device = device;
	if (set_flags(context, flags) || !context_client(context) || push(context)) {
		struct client *client = context->client;

		handle_remove(context);
		if (client) {
			client_detach(client);
			client_dismantle(client);
		}
		free(context);
		return last_error();
	}
	*result = context;
	return vgpuSuccess;
}

vgpuError_t vgpuCtxGetCurrent(vgpuContext_t *context)
{
	if (!context)
		return fail_null("context");
	*context = self.context;
	return vgpuSuccess;
}

vgpuError_t vgpuCtxSetCurrent(vgpuContext_t context)
{
	API_CALL;

	if (!context)
		context_pop();
	else if (context_lookup(context))
		self.context = context;
	else
		return last_error();
	return vgpuSuccess;
}

vgpuError_t vgpuCtxPushCurrent(vgpuContext_t context)
{
	API_CALL;

	return handle_check(context, HANDLE_CONTEXT) ?: push(context);
}

vgpuError_t vgpuCtxPopCurrent(vgpuContext_t *context)
{
	if (!self.context)
		return fail(vgpuErrorInvalidContext, "this thread has no current context");
	if (context)
		*context = self.context;
	context_pop();
	return vgpuSuccess;
}

vgpuError_t vgpuCtxGetDevice(vgpuContext_t handle, int *device)
{
	API_CALL;
	const struct vgpu_context *context = context_lookup(handle);

	if (!context)
		return last_error();
	if (!device)
		return fail_null("device");
	*device = context->device->index;
	return vgpuSuccess;
}

vgpuError_t vgpuCtxGetState(vgpuContext_t handle, vgpuCtxState *state)
{
	API_CALL;
	const struct vgpu_context *context = context_lookup(handle);
	bool primary;

	if (!context)
		return last_error();
	if (!state)
		return fail_null("state");
	primary = context == context->device->primary;
	*state = (vgpuCtxState){
		.device = context->device->index,
		.primary = primary,
		.retains = primary ? context->device->primary_retains : 0,
		.active = context->client != NULL,
		.fault = context->client ? context->client->error : vgpuSuccess,
	};
	return vgpuSuccess;
}

vgpuError_t vgpuCtxGetFlags(vgpuContext_t handle, unsigned int *flags)
{
	API_CALL;
	const struct vgpu_context *context = context_lookup(handle);

	if (!context)
		return last_error();
	if (!flags)
		return fail_null("flags");
	*flags = context->flags;
	return vgpuSuccess;
}

vgpuError_t vgpuCtxSetFlags(vgpuContext_t handle, unsigned int flags)
{
	API_CALL;
	struct vgpu_context *context = context_lookup(handle);

	return context ? set_flags(context, flags) : last_error();
}

vgpuError_t vgpuDevicePrimaryCtxRetain(vgpuContext_t *context, int index)
{
	API_CALL;
	struct device *device = device_lookup(index);

	if (!device)
		return last_error();
	if (!context)
		return fail_null("context");
	/* One that has faulted can be retained, if only to be reset. */
	if (!device->primary->client && !context_client(device->primary))
		return last_error();
	device->primary_retains++;
	*context = device->primary;
	return vgpuSuccess;
}

vgpuError_t vgpuDevicePrimaryCtxSetFlags(int index, unsigned int flags)
{
	API_CALL;
	const struct device *device = device_lookup(index);

	return device ? set_flags(device->primary, flags) : last_error();
}

vgpuError_t vgpuDevicePrimaryCtxGetState(int index, unsigned int *flags, int *active)
{
	API_CALL;
	const struct device *device = device_lookup(index);

	if (!device)
		return last_error();
	if (!flags || !active)
		return fail_null("flags or active");
	*flags = device->primary->flags;
	*active = device->primary->client != NULL;
	return vgpuSuccess;
}
