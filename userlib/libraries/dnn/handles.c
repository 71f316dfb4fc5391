// SPDX-License-Identifier: MIT
/* cuDNN's handles, versions and errors. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "dnn.h"

static __thread char last_error[256];

cudnnStatus_t refuse(const char *call, cudnnStatus_t status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(last_error, sizeof(last_error), format, args);
	va_end(args);
	return vlib_refuse(call, status, "%s", last_error);
}

void cudnnGetLastErrorString(char *message, size_t size)
{
	if (message)
		snprintf(message, size, "%s", last_error);
	last_error[0] = '\0';
}

const char *cudnnGetErrorString(cudnnStatus_t status)
{
#define NAME(name, number) \
	case number:       \
		return "CUDNN_STATUS_" #name;

	switch ((int)status) {
		VGPU_CUDNN_STATUSES(NAME)
	default:
		return "CUDNN_UNKNOWN_STATUS";
	}
}

size_t cudnnGetVersion(void)
{
	return CUDNN_VERSION;
}

/* One soname serves CUDA 12 and 13, and programs take this as the least that they need. */
size_t cudnnGetCudartVersion(void)
{
	return 12000;
}

cudnnStatus_t cudnnGetProperty(libraryPropertyType property, int *value)
{
	static const int parts[] = { CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL };

	REQUIRE(__func__, value && (unsigned int)property < ARRAY_SIZE(parts), BAD_PARAM,
		"there is no such property, or value is NULL");
	REQUIRE_ON_HOST(__func__, value);
	*value = parts[property];
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t create_object(const char *call, void *result, enum object_kind kind, size_t size)
{
	void *object;

	REQUIRE(call, result, BAD_PARAM, "the result's place is NULL");
	REQUIRE_ON_HOST(call, result);
	object = vlib_object_create(kind, size);
	REQUIRE(call, object, ALLOC_FAILED, "the host is out of memory");
	memcpy(result, &object, sizeof(object));
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t destroy_object(const char *call, void *object, enum object_kind kind)
{
	if (object) {
		REQUIRE_OBJECT(call, object, kind);
		vlib_object_destroy(object);
	}
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnCreate(cudnnHandle_t *handle)
{
	if (vlib_start(__func__))
		return CUDNN_STATUS_NOT_INITIALIZED;
	return create_object(__func__, handle, HANDLE, sizeof(**handle));
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle)
{
	return destroy_object(__func__, handle, HANDLE);
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream)
{
	REQUIRE_OBJECT(__func__, handle, HANDLE);
	handle->stream = stream;
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t *stream)
{
	REQUIRE_OBJECT(__func__, handle, HANDLE);
	REQUIRE(__func__, stream, BAD_PARAM, "stream is NULL");
	REQUIRE_ON_HOST(__func__, stream);
	*stream = handle->stream;
	return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t launch(const char *call, cudnnHandle_t handle, vlib_run_t run, const void *arguments,
		     size_t size, double work)
{
	REQUIRE_OBJECT(call, handle, HANDLE);
	if (!vlib_launch(call, handle->stream, run, arguments, size, work))
		return CUDNN_STATUS_SUCCESS;
	snprintf(last_error, sizeof(last_error), "%s", vgpuGetLastErrorMessage());
	return CUDNN_STATUS_EXECUTION_FAILED;
}
