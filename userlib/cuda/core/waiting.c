// SPDX-License-Identifier: MIT
/* Calls that wait on a GPU where libvgpu's do not, or the reverse. transfer.c has the copies. */
#include "core.h"

vgpuError_t vcu_free(void *pointer)
{
	vgpuPointerAttributes found;
	vgpuCtxState state;
	vgpuError_t error;

	/* With no context, libvgpu would open one for nothing. */
	if (!pointer)
		return vgpuInit();
	error = vcu_check_current(&state) ?: vgpuPointerGetAttributes(&found, pointer);
	if (error)
		return error;
	return found.pool ? vgpuMemPoolFree(pointer) : vgpuFree(pointer);
}

/* A GPU moves every thread's stack to change its size, which no running kernel could bear. */
vgpuError_t vcu_change_limit(int limit, size_t value)
{
	size_t before = 0, after = 0;
	vgpuError_t error;

	if (limit != vgpuLimitStackSize)
		return vgpuDeviceSetLimit(limit, value);
	error = vgpuDeviceGetLimit(&before, limit);
	if (!error)
		error = vgpuDeviceSetLimit(limit, value);
	if (!error)
		error = vgpuDeviceGetLimit(&after, limit);
	return error || after == before ? error : vgpuCtxWait(NULL);
}
