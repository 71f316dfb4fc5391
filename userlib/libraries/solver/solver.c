// SPDX-License-Identifier: MIT
/* The version, and the lives of objects. */
#include <string.h>

#include "solver.h"

/* What came with CUDA 12.9, whose soname ends in 11 */
#define OLDER_VERSION 11705

static int version(void)
{
	return vlib_soversion == CUSOLVER_VER_MAJOR ? CUSOLVER_VERSION : OLDER_VERSION;
}

cusolverStatus_t cusolverGetVersion(int *value)
{
	const char *call = __func__;

	NEED_ON_HOST(value);
	*value = version();
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverGetProperty(libraryPropertyType type, int *value)
{
	const int parts[] = { version() / 1000, version() / 100 % 10, version() % 100 };
	const char *call = __func__;

	REQUIRE(type < ARRAY_SIZE(parts), "there is no property %d", type);
	NEED_ON_HOST(value);
	*value = parts[type];
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t create_object(const char *call, void *result, enum object_kind kind, size_t size)
{
	void *object;

	NEED_ON_HOST(result);
	if ((kind == DENSE_HANDLE || kind == SPARSE_HANDLE || kind == REFACTORING) &&
	    vlib_start(call))
		return CUSOLVER_STATUS_NOT_INITIALIZED;
	object = vlib_object_create(kind, size);
	NEED_MEMORY(object);
	memcpy(result, &object, sizeof(object));
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t destroy_object(const char *call, void *object, enum object_kind kind)
{
	REQUIRE_OR(NOT_INITIALIZED, !object || vlib_object_is(object, kind),
		   "that is not valid, or has been destroyed");
	vlib_object_destroy(object);
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t give_work_sizes(const char *call, size_t *bytes, size_t *more_bytes)
{
	NEED_ON_HOST(bytes);
	NEED_ON_HOST(more_bytes);
	*bytes = *more_bytes = WORK_SIZE;
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t launch(const char *call, cudaStream_t stream, vlib_run_t run,
			const void *arguments, size_t size, double work)
{
	return vlib_launch(call, stream, run, arguments, size, work) ?
		       CUSOLVER_STATUS_EXECUTION_FAILED :
		       CUSOLVER_STATUS_SUCCESS;
}
