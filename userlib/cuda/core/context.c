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

vgpuError_t vcu_check_current(vgpuCtxState *state)
{
	vgpuError_t error;

	if (!vcu_current())
		return vgpuSuccess;
	error = vgpuCtxGetState(NULL, state);
	if (error || state->active)
		return error;
	return FAILURE(vgpuErrorContextIsDestroyed,
		       "the primary context has been reset or released, and not retained again");
}

vgpuError_t vcu_bind_context(vgpuCtxState *state)
{
	vgpuError_t error = vcu_current() ? vgpuSuccess : vgpuSetDevice(thread_device);

	if (!error)
		error = vgpuCtxGetState(vcu_current(), state);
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
	int current;

	if (!vcu_current() || vgpuCtxGetDevice(NULL, &current))
		current = thread_device;
	return vcu_check_device(current) ?: STORE(device, current);
}

vgpuError_t vcu_reset_device(void)
{
	vgpuError_t error;
	int device = 0;

	error = vcu_get_device(&device) ?: vgpuDevicePrimaryCtxReset(device);
	if (error)
		return error;
	/* This fails if the program has released the runtime's reference, which is just as good. */
	if (atomic_fetch_and(&held, ~device_bit(device)) & device_bit(device))
		vgpuDevicePrimaryCtxRelease(device);
	return vgpuDevicePrimaryCtxSetFlags(device, 0);
}
