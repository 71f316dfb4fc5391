// SPDX-License-Identifier: MIT
/* Contexts. */
#include "api.h"
#include "cuda/cuda.h"

static vgpuError_t create_context(CUcontext *context, bool special, unsigned int flags, int device)
{
	if (special)
		return UNSUPPORTED(
			"a context cannot be limited to some SMs, or shared with graphics");
	return vcu_check_context_flags(flags) ?: vgpuCtxCreate(context, flags, device);
}

static vgpuError_t set_primary_flags(int device, unsigned int flags)
{
	if (flags & CU_CTX_MAP_HOST)
		return DISALLOWED(
			"a primary context always maps host memory, and takes no flag for it");
	return vcu_set_primary_flags(device, flags);
}

static vgpuError_t set_flags(unsigned int flags)
{
	vgpuCtxState state;
	vgpuError_t error = vcu_check_context_flags(flags) ?: vgpuCtxGetState(NULL, &state);

	if (error)
		return error;
	return state.primary ? vcu_set_primary_flags(state.device, flags) :
			       vgpuCtxSetFlags(NULL, flags);
}

static vgpuError_t get_flags(unsigned int *flags)
{
	vgpuCtxState state;
	vgpuError_t error = vgpuCtxGetFlags(NULL, flags) ?: vgpuCtxGetState(NULL, &state);

	if (!error && state.primary)
		*flags |= CU_CTX_MAP_HOST;
	return error;
}

VCU_API CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vgpuDevicePrimaryCtxRetain(context, device));
}

VCU_API CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuDevicePrimaryCtxRelease(device));
}

VCU_ALIAS(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2);

VCU_API CUresult cuDevicePrimaryCtxReset_v2(CUdevice device)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuDevicePrimaryCtxReset(device));
}

VCU_ALIAS(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset_v2);

VCU_API CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: set_primary_flags(device, flags));
}

VCU_ALIAS(cuDevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags_v2);

VCU_API CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags, int *active)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vgpuDevicePrimaryCtxGetState(device, flags, active));
}

VCU_API CUresult cuCtxCreate_v2(CUcontext *context, unsigned int flags, CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_SWITCHES);

	return finish_call(__func__, error ?: create_context(context, false, flags, device));
}

VCU_ALIAS(cuCtxCreate, cuCtxCreate_v2);

VCU_API CUresult cuCtxCreate_v3(CUcontext *context, void *affinities, int count, unsigned int flags,
				CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_SWITCHES);

	return finish_call(__func__, error ?: create_context(context, count, flags, device));
}

VCU_API CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *params, unsigned int flags,
				CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_SWITCHES);

	if (!error)
		error = create_context(context,
				       params &&
					       (params->numExecAffinityParams || params->cigParams),
				       flags, device);
	return finish_call(__func__, error);
}

VCU_API CUresult cuCtxDestroy_v2(CUcontext context)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	if (!error)
		error = NEED(context);
	return finish_call(__func__, error ?: vgpuCtxDestroy(context));
}

VCU_ALIAS(cuCtxDestroy, cuCtxDestroy_v2);

VCU_API CUresult cuCtxPushCurrent_v2(CUcontext context)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_SWITCHES);

	if (!error)
		error = NEED(context);
	return finish_call(__func__, error ?: vgpuCtxPushCurrent(context));
}

VCU_ALIAS(cuCtxPushCurrent, cuCtxPushCurrent_v2);

VCU_API CUresult cuCtxPopCurrent_v2(CUcontext *context)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuCtxPopCurrent(context));
}

VCU_ALIAS(cuCtxPopCurrent, cuCtxPopCurrent_v2);

VCU_API CUresult cuCtxSetCurrent(CUcontext context)
{
	return finish_call(__func__,
			   vcu_enter(VCU_INIT | VCU_SWITCHES) ?: vgpuCtxSetCurrent(context));
}

VCU_API CUresult cuCtxGetCurrent(CUcontext *context)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuCtxGetCurrent(context));
}

/* In these four, a NULL context is the current one. */
VCU_API CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
	vgpuError_t error = vcu_enter(context ? VCU_INIT : VCU_CONTEXT | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vgpuCtxGetDevice(context, device));
}

VCU_API CUresult cuCtxSynchronize_v2(CUcontext context)
{
	vgpuError_t error = vcu_enter(context ? VCU_INIT : VCU_CONTEXT);

	return finish_call(__func__, error ?: vgpuCtxSynchronize(context));
}

VCU_API CUresult cuCtxGetId(CUcontext context, unsigned long long *id)
{
	vgpuError_t error = vcu_enter(context ? VCU_INIT : VCU_CONTEXT | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vgpuCtxGetId(context, id));
}

/* The version in which sizes and addresses got 64 bits, as NVIDIA's driver answers. */
VCU_API CUresult cuCtxGetApiVersion(CUcontext context, unsigned int *version)
{
	vgpuError_t error = vcu_enter(context ? VCU_INIT : VCU_CONTEXT | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: STORE(version, 3020));
}

VCU_API CUresult cuCtxGetDevice(CUdevice *device)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_AFTER_FAULT);

	return finish_call(__func__, error ?: vgpuCtxGetDevice(NULL, device));
}

VCU_API CUresult cuCtxSynchronize(void)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: vgpuCtxSynchronize(NULL));
}

VCU_API CUresult cuCtxGetFlags(unsigned int *flags)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT | VCU_AFTER_FAULT) ?: get_flags(flags));
}

VCU_API CUresult cuCtxSetFlags(unsigned int flags)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT | VCU_AFTER_FAULT) ?: set_flags(flags));
}

VCU_API CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
	return finish_call(__func__,
			   vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: vcu_set_limit(limit, value));
}

VCU_API CUresult cuCtxGetLimit(size_t *value, CUlimit limit)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: vcu_get_limit(value, limit));
}

VCU_API CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: vgpuDeviceGetStreamPriorityRange(least, greatest));
}

VCU_API CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: vcu_peer_access(peer, true, flags));
}

VCU_API CUresult cuCtxDisablePeerAccess(CUcontext peer)
{
	return finish_call(__func__,
			   vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: vcu_peer_access(peer, false, 0));
}

/* Hints. */
VCU_API CUresult cuCtxSetCacheConfig(CUfunc_cache config)
{
	return finish_call(__func__,
			   vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: vcu_set_cache_config(config));
}

VCU_API CUresult cuCtxGetCacheConfig(CUfunc_cache *config)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: STORE(config, vcu_cache_config()));
}

VCU_API CUresult cuCtxSetSharedMemConfig(CUsharedconfig config)
{
	return finish_call(__func__,
			   vcu_enter(VCU_CONTEXT | VCU_UNSAFE) ?: vcu_check_bank_size(config));
}

VCU_API CUresult cuCtxGetSharedMemConfig(CUsharedconfig *config)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = STORE(config, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
	return finish_call(__func__, error);
}

VCU_API CUresult cuCtxResetPersistingL2Cache(void)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT));
}

VCU_API CUresult cuProfilerStart(void)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT | VCU_UNSAFE));
}

VCU_API CUresult cuProfilerStop(void)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT | VCU_UNSAFE));
}
