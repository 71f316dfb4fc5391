/* SPDX-License-Identifier: MIT */
/* What the entry points of cuSOLVER share. A helper's @call is the name of the entry point. */
#ifndef VGPU_SOLVER_H
#define VGPU_SOLVER_H

#include <cusolver_common.h>

#include "library.h"

enum object_kind {
	DENSE_HANDLE = 1,
	DENSE_PARAMS,
	JACOBI_INFO,
	SPARSE_HANDLE,
	SPARSE_INFO,
	REFACTORING,
};

/* Each of these returns from the function, which has a @call, unless all is well. */
#define REQUIRE_OR(status, condition, ...)                                                  \
	do {                                                                                \
		if (!(condition))                                                           \
			return vlib_refuse(call, 0, __VA_ARGS__), CUSOLVER_STATUS_##status; \
	} while (0)
#define REQUIRE(condition, ...) REQUIRE_OR(INVALID_VALUE, condition, __VA_ARGS__)
#define SUPPORT(condition, ...) REQUIRE_OR(NOT_SUPPORTED, condition, __VA_ARGS__)
#define NEED(pointer) REQUIRE(pointer, "%s is NULL", #pointer)
#define NEED_ON_HOST(pointer)                                 \
	do {                                                  \
		NEED(pointer);                                \
		if (!VLIB_CAN_WRITE(call, pointer))           \
			return CUSOLVER_STATUS_INVALID_VALUE; \
	} while (0)
#define NEED_MEMORY(pointer) REQUIRE_OR(ALLOC_FAILED, pointer, "the host is out of memory")
#define NEED_OBJECT(object, kind) \
	REQUIRE_OR(NOT_INITIALIZED, vlib_object_is(object, kind), "%s is not valid", #object)
#define TRY(expression)                                        \
	do {                                                   \
		const cusolverStatus_t failure = (expression); \
		if (failure)                                   \
			return failure;                        \
	} while (0)

/* The letter in a call's name gives the type. */
#define TYPE_S CUDA_R_32F
#define TYPE_D CUDA_R_64F
#define TYPE_C CUDA_C_32F
#define TYPE_Z CUDA_C_64F

/* The size that is asked of every workspace. None is used, but programs may take 0 for an error. */
#define WORK_SIZE 64

/* The object is zeroed. That of a handle's kind starts CUDA. */
cusolverStatus_t create_object(const char *call, void *result, enum object_kind kind, size_t size);
cusolverStatus_t destroy_object(const char *call, void *object, enum object_kind kind);
cusolverStatus_t give_work_sizes(const char *call, size_t *bytes, size_t *more_bytes);
cusolverStatus_t launch(const char *call, cudaStream_t stream, vlib_run_t run,
			const void *arguments, size_t size, double work);

/* The calls of a handle that has a @stream. */
#define HANDLE_CALLS(part, kind)                                                    \
	cusolverStatus_t cusolver##part##Create(cusolver##part##Handle_t *handle)   \
	{                                                                           \
		return create_object(__func__, handle, kind, sizeof(**handle));     \
	}                                                                           \
	cusolverStatus_t cusolver##part##Destroy(cusolver##part##Handle_t handle)   \
	{                                                                           \
		return destroy_object(__func__, handle, kind);                      \
	}                                                                           \
	cusolverStatus_t cusolver##part##SetStream(cusolver##part##Handle_t handle, \
						   cudaStream_t stream)             \
	{                                                                           \
		const char *call = __func__;                                        \
                                                                                    \
		NEED_OBJECT(handle, kind);                                          \
		handle->stream = stream;                                            \
		return CUSOLVER_STATUS_SUCCESS;                                     \
	}                                                                           \
	cusolverStatus_t cusolver##part##GetStream(cusolver##part##Handle_t handle, \
						   cudaStream_t *stream)            \
	{                                                                           \
		const char *call = __func__;                                        \
                                                                                    \
		NEED_OBJECT(handle, kind);                                          \
		NEED_ON_HOST(stream);                                               \
		*stream = handle->stream;                                           \
		return CUSOLVER_STATUS_SUCCESS;                                     \
	}

#endif
