// SPDX-License-Identifier: MIT
/* Command queues, and the commands that only order others. */
#include "command.h"

#define QUEUE_FLAGS (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)
#define DEVICE_QUEUE_FLAGS (CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)

static void queue_destroy(void *object)
{
	cl_command_queue queue = object;
	cl_context context = queue->context;

	if (queue->range)
		vgpuFreeAsync(queue->range, queue->stream);
	if (queue->stream)
		vgpuStreamDestroy(queue->stream);
	object_drop(context);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
				      cl_command_queue_properties flags, cl_int *errcode_ret)
{
	cl_command_queue queue;
	vgpuError_t result;

	if (!object_is(context, OBJECT_CONTEXT))
		return refuse(CL_INVALID_CONTEXT, errcode_ret);
	if (context_find_device(context, device) < 0)
		return refuse(CL_INVALID_DEVICE, errcode_ret);
	if (flags & ~(QUEUE_FLAGS | DEVICE_QUEUE_FLAGS))
		return refuse(CL_INVALID_VALUE, errcode_ret);
	if (flags & DEVICE_QUEUE_FLAGS)
		return refuse(CL_INVALID_QUEUE_PROPERTIES, errcode_ret);

	queue = object_create(sizeof(*queue), OBJECT_QUEUE, queue_destroy);
	if (!queue)
		return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
	queue->context = object_hold(context);
	queue->device = context_find_device(context, device);
	queue->flags = flags;
	TAILQ_INIT(&queue->held);
	TAILQ_INIT(&queue->running);
	STAILQ_INIT(&queue->ready);

	context_enter(context, queue->device);
	result = vgpuStreamCreateWithFlags(&queue->stream, vgpuStreamNonBlocking);
	context_leave();
	return created(queue, context_check(context, result), errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
						    const cl_queue_properties *list,
						    cl_int *errcode_ret)
{
	cl_command_queue_properties flags = 0;
	struct properties properties;
	cl_command_queue queue;
	bool sized = false;

	if (!properties_copy(&properties, list))
		return refuse(CL_INVALID_VALUE, errcode_ret);
	for (; list && list[0]; list += 2) {
		if (list[0] == CL_QUEUE_PROPERTIES)
			flags = list[1];
		else if (list[0] == CL_QUEUE_SIZE)
			sized = true;
		else
			return refuse(CL_INVALID_VALUE, errcode_ret);
	}
	if (sized && !(flags & CL_QUEUE_ON_DEVICE))
		return refuse(CL_INVALID_VALUE, errcode_ret);
	queue = clCreateCommandQueue(context, device, flags, errcode_ret);
	if (queue)
		queue->properties = properties;
	return queue;
}

cl_int clRetainCommandQueue(cl_command_queue queue)
{
	return object_retain(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
	if (!object_is(queue, OBJECT_QUEUE) || !queue->base.refs)
		return CL_INVALID_COMMAND_QUEUE;
	/* Its commands hold it, and now nobody may be left to retire them. */
	if (!--queue->base.refs)
		queue_watch(queue);
	object_drop(queue);
	return CL_SUCCESS;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size,
			     void *value, size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };

	if (!object_is(queue, OBJECT_QUEUE))
		return CL_INVALID_COMMAND_QUEUE;
	switch (name) {
	case CL_QUEUE_CONTEXT:
		return reply_as(&reply, cl_context, queue->context);
	case CL_QUEUE_DEVICE:
		return reply_as(&reply, cl_device_id, queue->context->devices[queue->device]);
	case CL_QUEUE_REFERENCE_COUNT:
		return reply_as(&reply, cl_uint, queue->base.refs);
	case CL_QUEUE_PROPERTIES:
		return reply_as(&reply, cl_command_queue_properties, queue->flags);
	case CL_QUEUE_PROPERTIES_ARRAY:
		return reply_bytes(&reply, queue->properties.list, queue->properties.size);
	case CL_QUEUE_DEVICE_DEFAULT:
		return reply_as(&reply, cl_command_queue, NULL);
	case CL_QUEUE_SIZE:
		return CL_INVALID_COMMAND_QUEUE;
	default:
		return CL_INVALID_VALUE;
	}
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties flags,
				 cl_bool enable, cl_command_queue_properties *old)
{
	if (!object_is(queue, OBJECT_QUEUE))
		return CL_INVALID_COMMAND_QUEUE;
	if (flags & ~QUEUE_FLAGS)
		return CL_INVALID_VALUE;
	queue_wait(queue, true);
	pthread_mutex_lock(&queue->context->lock);
	if (old)
		*old = queue->flags;
	queue->flags = enable ? queue->flags | flags : queue->flags & ~flags;
	pthread_mutex_unlock(&queue->context->lock);
	return CL_SUCCESS;
}

/* A command goes to the device as soon as it can. */
cl_int clFlush(cl_command_queue queue)
{
	return object_is(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clFinish(cl_command_queue queue)
{
	if (!object_is(queue, OBJECT_QUEUE))
		return CL_INVALID_COMMAND_QUEUE;
	queue_wait(queue, true);
	return queue->context->dead ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int enqueue_nothing(const struct request *request)
{
	return request_check(request) ?:
					command_enqueue(command_create(request, NULL, 0, 0), request);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint nr_waits, const cl_event *waits,
				   cl_event *event)
{
	return enqueue_nothing(
		&(struct request){ queue, CL_COMMAND_MARKER, false, nr_waits, waits, event });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint nr_waits, const cl_event *waits,
				    cl_event *event)
{
	return enqueue_nothing(
		&(struct request){ queue, CL_COMMAND_BARRIER, false, nr_waits, waits, event });
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
	if (object_is(queue, OBJECT_QUEUE) && !event)
		return CL_INVALID_VALUE;
	return clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
	return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
	cl_int err;

	if (object_is(queue, OBJECT_QUEUE) && (!count || !events))
		return CL_INVALID_VALUE;
	err = clEnqueueBarrierWithWaitList(queue, count, events, NULL);
	return err == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : err;
}
