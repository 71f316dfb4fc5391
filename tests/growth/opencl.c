// SPDX-License-Identifier: MIT
/* Each kind of object of OpenCL, at ten times its usual number. The driver is linked in. */
#include "../opencl/harness.h"
#include "scale.h"

static cl_context context;
static cl_device_id device;
static cl_command_queue queue;
static cl_mem buffer;
static cl_event gate;

static void begin_with(cl_command_queue_properties flags)
{
	cl_platform_id platform;

	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
	context = context ?: MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
	queue = MAKE(clCreateCommandQueue, context, device, flags);
	buffer = MAKE(clCreateBuffer, context, 0, (size_t)nr_objects * 128, NULL);
	gate = MAKE(clCreateUserEvent, context);
}

static void begin(void)
{
	begin_with(0);
}

static void begin_out_of_order(void)
{
	begin_with(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void finish(void)
{
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	OK(clFinish(queue));
	OK(clReleaseEvent(gate));
	OK(clReleaseMemObject(buffer));
	OK(clReleaseCommandQueue(queue));
}

#define CL_KIND(name, usual, make, use, end) KIND(name, usual, make, use, end, begin, NULL, finish)

static void make_context(int index)
{
	objects[index] = MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
}

static void end_context(int index)
{
	OK(clReleaseContext(objects[index]));
}

static void make_queue(int index)
{
	objects[index] = MAKE(clCreateCommandQueue, context, device, 0);
}

static void use_queue(int index)
{
	OK(clEnqueueFillBuffer(objects[index], buffer, &index, 4, 0, 4, 0, NULL, NULL));
	OK(clFinish(objects[index]));
}

static void end_queue(int index)
{
	OK(clReleaseCommandQueue(objects[index]));
}

CL_KIND(contexts, 3, make_context, NULL, end_context)
CL_KIND(queues, 100, make_queue, use_queue, end_queue)

static void make_buffer(int index)
{
	objects[index] = MAKE(clCreateBuffer, context, 0, 1000, NULL);
}

static void make_sub_buffer(int index)
{
	cl_buffer_region region = { (size_t)index * 128, 128 };

	objects[index] = MAKE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

static void make_image(int index)
{
	cl_image_format format = { CL_R, CL_FLOAT };
	cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, 8, .image_height = 8 };

	objects[index] = MAKE(clCreateImage, context, 0, &format, &desc, NULL);
}

static void use_buffer(int index)
{
	OK(clEnqueueWriteBuffer(queue, objects[index], CL_TRUE, 0, 4, &index, 0, NULL, NULL));
}

static void end_memory(int index)
{
	OK(clReleaseMemObject(objects[index]));
}

static void map_part(int index)
{
	objects[index] = MAKE(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ,
			      (size_t)index * 128, 128, 0, NULL, NULL);
}

static void unmap_part(int index)
{
	OK(clEnqueueUnmapMemObject(queue, buffer, objects[index], 0, NULL, NULL));
}

static void make_sampler(int index)
{
	objects[index] = MAKE(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE,
			      CL_FILTER_NEAREST);
}

static void end_sampler(int index)
{
	OK(clReleaseSampler(objects[index]));
}

CL_KIND(buffers, 200, make_buffer, use_buffer, end_memory)
CL_KIND(sub_buffers, 200, make_sub_buffer, use_buffer, end_memory)
CL_KIND(images, 200, make_image, NULL, end_memory)
CL_KIND(mappings, 200, map_part, NULL, unmap_part)
CL_KIND(samplers, 200, make_sampler, NULL, end_sampler)

static void make_marker(int index)
{
	OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, (cl_event *)&objects[index]));
}

static void await_event(int index)
{
	OK(clWaitForEvents(1, (cl_event *)&objects[index]));
}

static void end_event(int index)
{
	OK(clReleaseEvent(objects[index]));
}

static void hold_command(int index)
{
	objects[index] = MAKE(clCreateUserEvent, context);
	OK(clEnqueueMarkerWithWaitList(queue, 1, (cl_event *)&objects[index], NULL));
}

static void let_command_go(int index)
{
	OK(clSetUserEventStatus(objects[index], CL_COMPLETE));
}

static void CL_CALLBACK ignore(cl_event event, cl_int status, void *data)
{
}

static void add_callback(int index)
{
	OK(clSetEventCallback(gate, CL_COMPLETE, ignore, NULL));
}

CL_KIND(events, 200, make_marker, await_event, end_event)
CL_KIND(held_commands, 200, hold_command, let_command_go, end_event)
KIND(commands_out_of_order, 200, hold_command, let_command_go, end_event, begin_out_of_order, NULL,
     finish)
CL_KIND(callbacks, 200, add_callback, NULL, NULL)

static const char *source = "kernel void store(global int *out) { *out = 1; }";

static void make_program(int index)
{
	objects[index] = MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
}

static void end_program(int index)
{
	OK(clReleaseProgram(objects[index]));
}

CL_KIND(programs, 200, make_program, NULL, end_program)

TAP_MAIN(TAP_CASE(contexts), TAP_CASE(queues), TAP_CASE(buffers), TAP_CASE(sub_buffers),
	 TAP_CASE(images), TAP_CASE(mappings), TAP_CASE(samplers), TAP_CASE(events),
	 TAP_CASE(held_commands), TAP_CASE(commands_out_of_order), TAP_CASE(callbacks),
	 TAP_CASE(programs))
