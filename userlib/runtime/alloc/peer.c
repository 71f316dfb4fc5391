// SPDX-License-Identifier: MIT
/* Lets one context's kernels reach the device memory of another. */
#include "../context/context.h"
#include "../device/device.h"
#include "../memory/memory.h"
#include "../stream/stream.h"

static vgpuError_t set_peer(struct vgpu_context *context, bool enable, unsigned int flags)
{
	struct client *client = context ? client_current() : NULL;
	struct client *peer = client ? context_client(context) : NULL;
	vgpuError_t err;

	if (!peer)
		return last_error();
	if (flags)
		return fail_flags(flags);
	if (peer == client)
		return fail(vgpuErrorInvalidDevice, "a context cannot be its own peer");
	if (enable && (client->peers & client_bit(peer)))
		return fail(vgpuErrorPeerAccessAlreadyEnabled,
			    "access to device %d is already enabled", peer->device->index);
	if (!enable && !(client->peers & client_bit(peer)))
		return fail(vgpuErrorPeerAccessNotEnabled, "access to device %d is not enabled",
			    peer->device->index);

	client->peers ^= client_bit(peer);
	err = blocks_update_client(client, peer);
	if (err) {
		client->peers &= ~client_bit(peer);
		blocks_update_client(client, peer);
	}
	return err;
}

static vgpuError_t disable_peer(struct vgpu_context *context)
{
	struct client *client = context ? client_current() : NULL;

	if (!client)
		return last_error();
	/* Queued work may rely on the access. */
	return streams_drain(client) ?: set_peer(context_lookup(context), false, 0);
}

static struct vgpu_context *primary_context(int index)
{
	const struct device *device = device_lookup(index);

	return device ? device->primary : NULL;
}

vgpuError_t vgpuDeviceEnablePeerAccess(int peer, unsigned int flags)
{
	API_CALL;

	return set_peer(primary_context(peer), true, flags);
}

vgpuError_t vgpuDeviceDisablePeerAccess(int peer)
{
	API_CALL;

	return disable_peer(primary_context(peer));
}

vgpuError_t vgpuCtxEnablePeerAccess(vgpuContext_t peer, unsigned int flags)
{
	API_CALL;

	return set_peer(context_lookup(peer), true, flags);
}

vgpuError_t vgpuCtxDisablePeerAccess(vgpuContext_t peer)
{
	API_CALL;

	return disable_peer(context_lookup(peer));
}
