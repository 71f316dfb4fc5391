// SPDX-License-Identifier: MIT
/* cuBLASXt. The host computes anyway, so its matrices need not travel. */
#include <cublasXt.h>

#include "blas.h"

#define DEFAULT_BLOCK 1024

struct cublasXtContext {
	bool has_devices;
	int block;
	cublasXtPinnedMemMode_t pinning;
};

#define CHECK_HANDLE(handle) check_handle(__func__, handle, XT_HANDLE)

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle)
{
	cublasStatus_t status = create_handle(__func__, (void **)handle, XT_HANDLE,
					      sizeof(**handle));

	if (!status)
		(*handle)->block = DEFAULT_BLOCK;
	return status;
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle)
{
	cublasStatus_t status = CHECK_HANDLE(handle);

	if (!status)
		vlib_object_destroy(handle);
	return status;
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[])
{
	cublasStatus_t status = CHECK_HANDLE(handle);
	int nr_devices = 0;

	if (status)
		return status;
	if (count <= 0 || !devices || handle->has_devices)
		return INVALID(__func__, "devices are selected once, and at least one");
	vgpuGetDeviceCount(&nr_devices);
	for (int i = 0; i < count; i++)
		if (devices[i] < 0 || devices[i] >= nr_devices)
			return vlib_refuse(__func__, CUBLAS_STATUS_INTERNAL_ERROR,
					   "there is no device %d", devices[i]);
	handle->has_devices = true;
	return CUBLAS_STATUS_SUCCESS;
}

SETTING(cublasXt, BlockDim, , XT_HANDLE, cublasXtHandle_t, int, block, value > 0)
SETTING(cublasXt, PinningMemMode, , XT_HANDLE, cublasXtHandle_t, cublasXtPinnedMemMode_t, pinning,
	value <= CUBLASXT_PINNING_ENABLED)

static cublasStatus_t perform(cublasXtHandle_t handle, struct call *call)
{
	cublasStatus_t status = check_handle(call->name, handle, XT_HANDLE);

	if (status)
		return status;
	for (struct operand *at = call->operands; at <= &call->C; at++)
		at->is_on_host = !vlib_is_on_device(at->address);
	/* It is the caller's in any case, and so makes it wait. */
	call->alpha.is_on_host = true;
	return call_check(call) ?: call_launch(call, NULL);
}

#define XT(name, routine, list, T, R)                                                      \
	cublasStatus_t cublasXt##name(cublasXtHandle_t handle list(DECLARE, T, R, size_t)) \
	{                                                                                  \
		struct call call;                                                          \
		call_init(&call, __func__, &blas_##routine);                               \
		list(TAKE, T, R, size_t) return perform(handle, &call);                    \
	}

__BLAS_XT_CALLS(XT)
