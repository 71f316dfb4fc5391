// SPDX-License-Identifier: MIT
/* Contexts, and how errors reach their callbacks. */
#include <stdarg.h>
#include <stdio.h>

#include "opencl.h"

#define MESSAGE_SIZE 1024

int context_find_device(cl_context context, cl_device_id device)
{
	for (cl_uint i = 0; i < context->nr_devices; i++)
		if (context->devices[i] == device)
			return i;
	return -1;
}

void context_enter(cl_context context, unsigned int device)
{
	vgpuCtxPushCurrent(context->clients[device]);
}

void context_leave(void)
{
	vgpuContext_t left;

	vgpuCtxPopCurrent(&left);
}

/* This runs inside libvgpu, where the application's callback cannot. */
static void note_fault(vgpuError_t error, const char *message, void *data)
{
	cl_context context = data;

	if (!atomic_exchange(&context->dead, true))
		context->fault = strdup(message);
}

void context_announce(cl_context context)
{
	char *message = context->fault ? atomic_exchange(&context->fault, NULL) : NULL;

	if (!message)
		return;
	if (context->notify)
		context->notify(message, NULL, 0, context->notify_data);
	else
		fprintf(stderr, "vgpu: %s\n", message);
	free(message);
}

cl_int context_error(cl_context context, cl_int err, const char *format, ...)
{
	char message[MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	if (context->notify)
		context->notify(message, NULL, 0, context->notify_data);
	/* These codes alone say next to nothing, and name no limit to raise. */
	else if (err == CL_OUT_OF_RESOURCES || strstr(message, " raise "))
		fprintf(stderr, "vgpu: %s\n", message);
	return err;
}

cl_int context_check(cl_context context, vgpuError_t result)
{
	cl_int err = CL_OUT_OF_RESOURCES;

	if (!result)
		return CL_SUCCESS;
	if (context->dead) {
		context_announce(context);
		return err;
	}
	if (result == vgpuErrorMemoryAllocation)
		err = CL_MEM_OBJECT_ALLOCATION_FAILURE;
	return context_error(context, err, "%s", vgpuGetLastErrorMessage());
}

static void context_destroy(void *object)
{
	cl_context context = object;

	for (cl_uint i = context->nr_devices; i--;)
		if (context->clients[i])
			vgpuCtxDestroy(context->clients[i]);
	pthread_cond_destroy(&context->progress);
	pthread_mutex_destroy(&context->lock);
	free(context->fault);
	free(context->clients);
	free(context->devices);
}

static cl_int read_properties(struct properties *copy, const cl_context_properties *list)
{
	if (!properties_copy(copy, (const cl_properties *)list))
		return CL_INVALID_PROPERTY;
	for (; list && list[0]; list += 2) {
		if (list[0] == CL_CONTEXT_PLATFORM) {
			if (list[1] != (cl_context_properties)the_platform())
				return CL_INVALID_PLATFORM;
		} else if (list[0] != CL_CONTEXT_INTEROP_USER_SYNC ||
			   (list[1] != CL_TRUE && list[1] != CL_FALSE)) {
			return CL_INVALID_PROPERTY;
		}
	}
	return CL_SUCCESS;
}

static vgpuError_t open_device(cl_context context, cl_device_id device)
{
	vgpuContext_t *client = &context->clients[context->nr_devices];
	vgpuError_t result;

	context->devices[context->nr_devices++] = device;
	/* Which makes it current. */
	result = vgpuCtxCreate(client, 0, device->index);
	if (result)
		return result;
	result = vgpuCtxSetFaultHandler(*client, note_fault, context);
	if (!result && client != context->clients)
		result = vgpuCtxEnablePeerAccess(context->clients[0], 0);
	context_leave();
	return result;
}

static cl_int open_devices(cl_context context, cl_uint count, const cl_device_id *devices)
{
	context->devices = calloc(count, sizeof(*context->devices));
	context->clients = calloc(count, sizeof(*context->clients));
	if (!context->devices || !context->clients)
		return CL_OUT_OF_HOST_MEMORY;
	for (cl_uint i = 0; i < count; i++) {
		if (!object_is(devices[i], OBJECT_DEVICE))
			return CL_INVALID_DEVICE;
		if (context_find_device(context, devices[i]) < 0 &&
		    open_device(context, devices[i]))
			return context_error(context, CL_OUT_OF_RESOURCES, "%s",
					     vgpuGetLastErrorMessage());
	}
	return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
			   const cl_device_id *devices, context_notify_t notify, void *data,
			   cl_int *errcode_ret)
{
	cl_context context;
	cl_int err;

	if (!count || !devices || (data && !notify))
		return refuse(CL_INVALID_VALUE, errcode_ret);
	context = object_create(sizeof(*context), OBJECT_CONTEXT, context_destroy);
	if (!context)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	pthread_mutex_init(&context->lock, NULL);
	pthread_cond_init(&context->progress, NULL);
	context->notify = notify;
	context->notify_data = data;
	err = read_properties(&context->properties, properties) ?:
		      open_devices(context, count, devices);
	return created(context, err, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
				   context_notify_t notify, void *data, cl_int *errcode_ret)
{
	cl_device_id *devices;
	cl_context context;
	cl_uint count;
	cl_int err = clGetDeviceIDs(NULL, type, 0, NULL, &count);

	if (err)
		return refuse(err, errcode_ret);
	devices = calloc(count, sizeof(*devices));
	if (!devices)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	clGetDeviceIDs(NULL, type, count, devices, NULL);
	context = clCreateContext(properties, count, devices, notify, data, errcode_ret);
	free(devices);
	return context;
}

cl_int clRetainContext(cl_context context)
{
	return object_retain(context, OBJECT_CONTEXT) ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int clReleaseContext(cl_context context)
{
	return object_release(context, OBJECT_CONTEXT) ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int clSetContextDestructorCallback(cl_context context,
				      void(CL_CALLBACK *function)(cl_context context, void *data),
				      void *data)
{
	if (!object_is(context, OBJECT_CONTEXT))
		return CL_INVALID_CONTEXT;
	return object_add_destructor(context, function, data);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value,
			size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };

	if (!object_is(context, OBJECT_CONTEXT))
		return CL_INVALID_CONTEXT;
	switch (name) {
	case CL_CONTEXT_REFERENCE_COUNT:
		return reply_as(&reply, cl_uint, context->base.refs);
	case CL_CONTEXT_NUM_DEVICES:
		return reply_as(&reply, cl_uint, context->nr_devices);
	case CL_CONTEXT_DEVICES:
		return reply_bytes(&reply, context->devices,
				   context->nr_devices * sizeof(cl_device_id));
	case CL_CONTEXT_PROPERTIES:
		return reply_bytes(&reply, context->properties.list, context->properties.size);
	default:
		return CL_INVALID_VALUE;
	}
}
