// SPDX-License-Identifier: MIT
/*
 * Which context the runtime API uses: the thread's current one, or else the primary context of the
 * thread's device. The runtime keeps a reference to each primary context that it has used, so a
 * library that retains and releases one does not destroy the program's memory.
 */
#include <stdatomic.h>

#include "core.h"

/* A bit for each device whose primary context the runtime has retained. */
static _Atomic uint64_t held;
/* The last that cudaSetDevice() chose. It counts while no context is current. */
static __thread int thread_device;

static uint64_t device_bit(int device)
{
	return 1ull << device;
}

vgpuError_t vcu_hold_primary(int device)
{
	vgpuContext_t primary;
	vgpuCtxState state;
	vgpuError_t error;

	error = vgpuDevicePrimaryCtxRetain(&primary, device) ?: vgpuCtxGetState(primary, &state);
	if (error)
		return error;
	/* One reference is enough, unless the program has released it along with its own. */
	if ((atomic_fetch_or(&held, device_bit(device)) & device_bit(device)) && state.retains > 1)
		return vgpuDevicePrimaryCtxRelease(device);
	return vgpuSuccess;
}

vgpuError_t vcu_bind_context(vgpuCtxState *state)
{
	vgpuContext_t current = NULL;
	vgpuError_t error;

	vgpuCtxGetCurrent(&current);
	error = (current ? vgpuSuccess : vgpuSetDevice(thread_device)) ?:
									 vgpuCtxGetState(NULL, state);
	if (error || !state->primary || (state->active && (held & device_bit(state->device))))
		return error;
	return vcu_hold_primary(state->device);
}

vgpuError_t vcu_set_device(int device)
{
	vgpuError_t error = vcu_hold_primary(device) ?: vgpuSetDevice(device);

	if (!error)
		thread_device = device;
	return error;
}

vgpuError_t vcu_get_device(int *device)
{
	vgpuContext_t current = NULL;

	vgpuCtxGetCurrent(&current);
	return current ? vgpuCtxGetDevice(current, device) : STORE(device, thread_device);
}

vgpuError_t vcu_reset_device(void)
{
	int device;

	return vcu_get_device(&device) ?: vgpuDevicePrimaryCtxReset(device);
}
