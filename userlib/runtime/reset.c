// SPDX-License-Identifier: MIT
/* Ends the life of a context. Every part holds something of it, so this is above them all. */
#include <stdlib.h>

#include "device/device.h"
#include "module/module.h"
#include "stream/event.h"
#include "texture/texture.h"

/* The client has no work left. */
static void tear_down(struct client *client)
{
	client_detach(client);
	events_close(client);
	streams_close(client);
	modules_close(client);
	textures_close(client);
	arrays_close(client);
	client_dismantle(client);
}

/* Waits for the client's work and frees all that it holds. Sleeps. */
static vgpuError_t client_close(struct client *client)
{
	vgpuError_t err = vgpuSuccess;

	client_get(client);
	/* Other threads and callbacks may add work while this one sleeps. */
	do {
		err = streams_drain(client);
	} while (!err && !streams_idle(client));
	if (!err && client->context)
		tear_down(client);
	client_put(client);
	return err;
}

static vgpuError_t reset(struct vgpu_context *context)
{
	return context->client ? client_close(context->client) : vgpuSuccess;
}

vgpuError_t vgpuDeviceReset(void)
{
	API_CALL;
	struct vgpu_context *context = context_lookup(NULL);

	return context ? reset(context->device->primary) : last_error();
}

vgpuError_t vgpuCtxDestroy(vgpuContext_t context)
{
	API_CALL;
	vgpuError_t err = handle_check(context, HANDLE_CONTEXT);

	if (err)
		return err;
	if (context == context->device->primary)
		return fail(vgpuErrorInvalidContext,
			    "a primary context is released, not destroyed");
	err = reset(context);
	/* Another thread may have destroyed it meanwhile. */
	if (err || handle_check(context, HANDLE_CONTEXT))
		return last_error();
	if (self.context == context)
		context_pop();
	handle_remove(context);
	free(context);
	return vgpuSuccess;
}

vgpuError_t vgpuDevicePrimaryCtxRelease(int index)
{
	API_CALL;
	struct device *device = device_lookup(index);

	if (!device)
		return last_error();
	if (!device->primary_retains)
		return fail(vgpuErrorInvalidContext, "device %d's primary context is not retained",
			    index);
	if (--device->primary_retains || runtime.exiting)
		return vgpuSuccess;
	return reset(device->primary);
}

vgpuError_t vgpuDevicePrimaryCtxReset(int index)
{
	API_CALL;
	const struct device *device = device_lookup(index);

	return device ? reset(device->primary) : last_error();
}
