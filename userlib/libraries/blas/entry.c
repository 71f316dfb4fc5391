// SPDX-License-Identifier: MIT
/* The entry points that <cublas/calls.h> lists. */
#include "blas.h"

/* It is not inlined, which would make each of some hundred entry points slow to compile. */
__attribute__((noinline)) void call_init(struct call *call, const char *name,
					 const struct routine *routine)
{
	*call = (struct call){
		.name = name, .routine = routine, .batchCount = 1, .executionType = UNKNOWN_TYPE
	};
}

static __attribute__((noinline)) cublasStatus_t perform(cublasHandle_t handle, struct call *call)
{
	cublasStatus_t status = check_handle(call->name, handle, HANDLE);

	if (status)
		return status;
	call->are_scalars_on_device = handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
	return call_check(call) ?: call_launch(call, handle->stream);
}

/* Messages and tools name a call as the program's source does. */
#define ENTRY(symbol, name, routine, list, T, R, Size)                         \
	cublasStatus_t symbol(cublasHandle_t handle list(DECLARE, T, R, Size)) \
	{                                                                      \
		struct call call;                                              \
		call_init(&call, "cublas" name, &blas_##routine);              \
		list(TAKE, T, R, Size) return perform(handle, &call);          \
	}

#define NARROW(name, ...) ENTRY(cublas##name, #name, __VA_ARGS__, int)
#define WIDE(name, ...) \
	NARROW(name, __VA_ARGS__) ENTRY(cublas##name##_64, #name "_64", __VA_ARGS__, int64_t)
#define V2_NARROW(name, ...) ENTRY(cublas##name##_v2, #name, __VA_ARGS__, int)
#define V2(name, ...) \
	V2_NARROW(name, __VA_ARGS__) ENTRY(cublas##name##_v2_64, #name "_64", __VA_ARGS__, int64_t)

__BLAS_CALLS(NARROW, WIDE, V2_NARROW, V2, V2, V2)
