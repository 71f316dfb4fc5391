// SPDX-License-Identifier: MIT
/*
 * What the loader sees: three exported functions, and the table that every handle starts with.
 *
 * The parts of OpenCL that vgpu lacks are here too. Each call gives the error that the
 * specification has for a device without the feature, after checking its first handle. None reads
 * its other arguments, but for the place of the error code.
 */
#include "core/opencl.h"

static cl_int lacking(const void *handle, enum object_type type, cl_int invalid)
{
	return object_is(handle, type) ? CL_INVALID_OPERATION : invalid;
}

static cl_int lacking_in_context(cl_context context)
{
	return lacking(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
}

static cl_int lacking_in_queue(cl_command_queue queue)
{
	return lacking(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
}

static cl_int lacking_in_program(cl_program program)
{
	return lacking(program, OBJECT_PROGRAM, CL_INVALID_PROGRAM);
}

static cl_int lacking_in_kernel(cl_kernel kernel)
{
	return lacking(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
}

static cl_int not_such_memory(cl_mem mem)
{
	return CL_INVALID_MEM_OBJECT;
}

static cl_int not_from_gl(cl_mem mem)
{
	return CL_INVALID_GL_OBJECT;
}

static cl_int no_gl_context(const void *queue_or_properties)
{
	return CL_INVALID_CONTEXT;
}

static cl_int no_partitions(cl_device_id device)
{
	return object_is(device, OBJECT_DEVICE) ? CL_INVALID_VALUE : CL_INVALID_DEVICE;
}

static void *no_memory(cl_context context)
{
	return NULL;
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint count,
		    const cl_pipe_properties *properties, cl_int *errcode_ret)
{
	return refuse(lacking_in_context(context), errcode_ret);
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t size,
				 cl_int *errcode_ret)
{
	return refuse(lacking_in_context(context), errcode_ret);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
					     const cl_device_id *devices, const char *names,
					     cl_int *errcode_ret)
{
	if (!object_is(context, OBJECT_CONTEXT))
		return refuse(CL_INVALID_CONTEXT, errcode_ret);
	for (cl_uint i = 0; devices && i < count; i++)
		if (context_find_device(context, devices[i]) < 0)
			return refuse(CL_INVALID_DEVICE, errcode_ret);
	return refuse(CL_INVALID_VALUE, errcode_ret);
}

static cl_mem from_gl_object(cl_context context, cl_mem_flags flags, cl_GLuint object,
			     cl_int *errcode_ret)
{
	return refuse(CL_INVALID_CONTEXT, errcode_ret);
}

static cl_mem from_gl_texture(cl_context context, cl_mem_flags flags, cl_GLenum target,
			      cl_GLint level, cl_GLuint texture, cl_int *errcode_ret)
{
	return refuse(CL_INVALID_CONTEXT, errcode_ret);
}

static cl_mem from_egl_image(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image,
			     cl_mem_flags flags, const cl_egl_image_properties_khr *properties,
			     cl_int *errcode_ret)
{
	return refuse(CL_INVALID_CONTEXT, errcode_ret);
}

static cl_event from_gl_sync(cl_context context, cl_GLsync sync, cl_int *errcode_ret)
{
	return refuse(CL_INVALID_CONTEXT, errcode_ret);
}

static cl_event from_egl_sync(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
			      cl_int *errcode_ret)
{
	return refuse(CL_INVALID_CONTEXT, errcode_ret);
}

EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
	return clGetPlatformIDs(room, platforms, count);
}

EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
	static const struct {
		const char *name;
		void *function;
	} functions[] = {
		{ "clIcdGetPlatformIDsKHR", clIcdGetPlatformIDsKHR },
		{ "clGetPlatformInfo", clGetPlatformInfo },
		{ "clGetKernelSubGroupInfoKHR", clGetKernelSubGroupInfo },
	};

	for (size_t i = 0; name && i < ARRAY_SIZE(functions); i++)
		if (!strcmp(functions[i].name, name))
			return functions[i].function;
	return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
	return platform && platform_is_valid(platform) ? clGetExtensionFunctionAddress(name) : NULL;
}

#define HAS(name) .name = name
#define LACKS(name, function) .name = (void *)function

const cl_icd_dispatch dispatch_table = {
	HAS(clGetPlatformIDs),
	HAS(clGetPlatformInfo),
	HAS(clGetDeviceIDs),
	HAS(clGetDeviceInfo),
	HAS(clCreateContext),
	HAS(clCreateContextFromType),
	HAS(clRetainContext),
	HAS(clReleaseContext),
	HAS(clGetContextInfo),
	HAS(clCreateCommandQueue),
	HAS(clRetainCommandQueue),
	HAS(clReleaseCommandQueue),
	HAS(clGetCommandQueueInfo),
	HAS(clSetCommandQueueProperty),
	HAS(clCreateBuffer),
	HAS(clCreateImage2D),
	HAS(clCreateImage3D),
	HAS(clRetainMemObject),
	HAS(clReleaseMemObject),
	HAS(clGetSupportedImageFormats),
	HAS(clGetMemObjectInfo),
	HAS(clGetImageInfo),
	HAS(clCreateSampler),
	HAS(clRetainSampler),
	HAS(clReleaseSampler),
	HAS(clGetSamplerInfo),
	HAS(clCreateProgramWithSource),
	HAS(clCreateProgramWithBinary),
	HAS(clRetainProgram),
	HAS(clReleaseProgram),
	HAS(clBuildProgram),
	HAS(clUnloadCompiler),
	HAS(clGetProgramInfo),
	HAS(clGetProgramBuildInfo),
	HAS(clCreateKernel),
	HAS(clCreateKernelsInProgram),
	HAS(clRetainKernel),
	HAS(clReleaseKernel),
	HAS(clSetKernelArg),
	HAS(clGetKernelInfo),
	HAS(clGetKernelWorkGroupInfo),
	HAS(clWaitForEvents),
	HAS(clGetEventInfo),
	HAS(clRetainEvent),
	HAS(clReleaseEvent),
	HAS(clGetEventProfilingInfo),
	HAS(clFlush),
	HAS(clFinish),
	HAS(clEnqueueReadBuffer),
	HAS(clEnqueueWriteBuffer),
	HAS(clEnqueueCopyBuffer),
	HAS(clEnqueueReadImage),
	HAS(clEnqueueWriteImage),
	HAS(clEnqueueCopyImage),
	HAS(clEnqueueCopyImageToBuffer),
	HAS(clEnqueueCopyBufferToImage),
	HAS(clEnqueueMapBuffer),
	HAS(clEnqueueMapImage),
	HAS(clEnqueueUnmapMemObject),
	HAS(clEnqueueNDRangeKernel),
	HAS(clEnqueueTask),
	HAS(clEnqueueMarker),
	HAS(clEnqueueWaitForEvents),
	HAS(clEnqueueBarrier),
	HAS(clGetExtensionFunctionAddress),
	HAS(clSetEventCallback),
	HAS(clCreateSubBuffer),
	HAS(clSetMemObjectDestructorCallback),
	HAS(clCreateUserEvent),
	HAS(clSetUserEventStatus),
	HAS(clEnqueueReadBufferRect),
	HAS(clEnqueueWriteBufferRect),
	HAS(clEnqueueCopyBufferRect),
	HAS(clRetainDevice),
	HAS(clReleaseDevice),
	HAS(clCreateImage),
	HAS(clCreateProgramWithBuiltInKernels),
	HAS(clCompileProgram),
	HAS(clLinkProgram),
	HAS(clUnloadPlatformCompiler),
	HAS(clGetKernelArgInfo),
	HAS(clEnqueueFillBuffer),
	HAS(clEnqueueFillImage),
	HAS(clEnqueueMigrateMemObjects),
	HAS(clEnqueueMarkerWithWaitList),
	HAS(clEnqueueBarrierWithWaitList),
	HAS(clGetExtensionFunctionAddressForPlatform),
	HAS(clCreateCommandQueueWithProperties),
	HAS(clCreatePipe),
	HAS(clCreateSamplerWithProperties),
	HAS(clCloneKernel),
	HAS(clCreateProgramWithIL),
	HAS(clGetDeviceAndHostTimer),
	HAS(clGetHostTimer),
	HAS(clGetKernelSubGroupInfo),
	HAS(clCreateBufferWithProperties),
	HAS(clCreateImageWithProperties),
	HAS(clSetContextDestructorCallback),
	.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
	.clRetainDeviceEXT = clRetainDevice,
	.clReleaseDeviceEXT = clReleaseDevice,

	LACKS(clCreateSubDevices, no_partitions),
	LACKS(clCreateSubDevicesEXT, no_partitions),
	LACKS(clEnqueueNativeKernel, lacking_in_queue),
	LACKS(clGetPipeInfo, not_such_memory),
	LACKS(clSetDefaultDeviceCommandQueue, lacking_in_context),
	LACKS(clSetProgramReleaseCallback, lacking_in_program),
	LACKS(clSetProgramSpecializationConstant, lacking_in_program),

	LACKS(clSVMAlloc, no_memory),
	LACKS(clSVMFree, no_memory),
	LACKS(clEnqueueSVMFree, lacking_in_queue),
	LACKS(clEnqueueSVMMap, lacking_in_queue),
	LACKS(clEnqueueSVMMemcpy, lacking_in_queue),
	LACKS(clEnqueueSVMMemFill, lacking_in_queue),
	LACKS(clEnqueueSVMMigrateMem, lacking_in_queue),
	LACKS(clEnqueueSVMUnmap, lacking_in_queue),
	LACKS(clSetKernelArgSVMPointer, lacking_in_kernel),
	LACKS(clSetKernelExecInfo, lacking_in_kernel),

	LACKS(clCreateFromGLBuffer, from_gl_object),
	LACKS(clCreateFromGLRenderbuffer, from_gl_object),
	LACKS(clCreateFromGLTexture, from_gl_texture),
	LACKS(clCreateFromGLTexture2D, from_gl_texture),
	LACKS(clCreateFromGLTexture3D, from_gl_texture),
	LACKS(clCreateFromEGLImageKHR, from_egl_image),
	LACKS(clCreateEventFromGLsyncKHR, from_gl_sync),
	LACKS(clCreateEventFromEGLSyncKHR, from_egl_sync),
	LACKS(clGetGLObjectInfo, not_from_gl),
	LACKS(clGetGLTextureInfo, not_from_gl),
	LACKS(clGetGLContextInfoKHR, no_gl_context),
	LACKS(clEnqueueAcquireGLObjects, no_gl_context),
	LACKS(clEnqueueReleaseGLObjects, no_gl_context),
	LACKS(clEnqueueAcquireEGLObjectsKHR, no_gl_context),
	LACKS(clEnqueueReleaseEGLObjectsKHR, no_gl_context),
};
