// SPDX-License-Identifier: MIT
/* The platform, and how it finds its devices. */
#include <stdio.h>

#include "opencl.h"

#define DEVICE_TYPES                                                        \
	(CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | \
	 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM)
#define EXTENSION(name) { CL_MAKE_VERSION(1, 0, 0), "cl_khr_" #name }
#define FEATURE(name) { CL_MAKE_VERSION(3, 0, 0), "__opencl_c_" #name }

const cl_name_version extensions[] = {
	EXTENSION(3d_image_writes),
	EXTENSION(byte_addressable_store),
	EXTENSION(device_uuid),
	EXTENSION(extended_versioning),
	EXTENSION(fp64),
	EXTENSION(global_int32_base_atomics),
	EXTENSION(global_int32_extended_atomics),
	EXTENSION(icd),
	EXTENSION(int64_base_atomics),
	EXTENSION(int64_extended_atomics),
	EXTENSION(local_int32_base_atomics),
	EXTENSION(local_int32_extended_atomics),
	EXTENSION(subgroup_shuffle),
	EXTENSION(subgroup_shuffle_relative),
	EXTENSION(subgroups),
};
const size_t nr_extensions = ARRAY_SIZE(extensions);

const cl_name_version features[] = {
	FEATURE(3d_image_writes),
	FEATURE(atomic_order_acq_rel),
	FEATURE(atomic_order_seq_cst),
	FEATURE(atomic_scope_device),
	FEATURE(fp64),
	FEATURE(images),
	FEATURE(int64),
	FEATURE(subgroups),
};
const size_t nr_features = ARRAY_SIZE(features);

static struct _cl_platform_id platform = { .base = { &dispatch_table, OBJECT_PLATFORM } };

static void find_devices(void)
{
	int count;

	if (vgpuGetDeviceCount(&count)) {
		/* There is no context yet that could tell the application why. */
		fprintf(stderr, "vgpu: no OpenCL device: %s\n", vgpuGetLastErrorMessage());
		return;
	}
	platform.devices = calloc(count, sizeof(*platform.devices));
	for (int i = 0; platform.devices && i < count; i++) {
		cl_device_id device = &platform.devices[platform.nr_devices];

		device->base.dispatch = &dispatch_table;
		device->base.type = OBJECT_DEVICE;
		device->index = i;
		if (!vgpuGetDeviceProperties(&device->prop, i))
			platform.nr_devices++;
	}
}

cl_platform_id the_platform(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_devices);
	return &platform;
}

bool platform_is_valid(cl_platform_id id)
{
	return !id || id == &platform;
}

static bool can_list(cl_uint room, const void *list, const cl_uint *count)
{
	return list ? room : !!count;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
	if (!can_list(room, platforms, count))
		return CL_INVALID_VALUE;
	if (platforms)
		platforms[0] = &platform;
	if (count)
		*count = 1;
	return CL_SUCCESS;
}

EXPORT cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, size_t size, void *value,
				size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };

	if (!platform_is_valid(id))
		return CL_INVALID_PLATFORM;
	switch (name) {
	case CL_PLATFORM_PROFILE:
		return reply_string(&reply, "FULL_PROFILE");
	case CL_PLATFORM_VERSION:
		return reply_string(&reply, OPENCL_VERSION);
	case CL_PLATFORM_NUMERIC_VERSION:
		return reply_as(&reply, cl_version, CL_MAKE_VERSION(3, 0, 0));
	case CL_PLATFORM_NAME:
	case CL_PLATFORM_VENDOR:
		return reply_string(&reply, "vgpu");
	case CL_PLATFORM_ICD_SUFFIX_KHR:
		return reply_string(&reply, "VGPU");
	case CL_PLATFORM_EXTENSIONS:
		return reply_names(&reply, extensions, nr_extensions);
	case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
		return reply_bytes(&reply, extensions, sizeof(extensions));
	case CL_PLATFORM_HOST_TIMER_RESOLUTION:
		return reply_as(&reply, cl_ulong, 1);
	default:
		return CL_INVALID_VALUE;
	}
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *devices,
		      cl_uint *count)
{
	cl_uint found = 0;

	if (!platform_is_valid(id))
		return CL_INVALID_PLATFORM;
	if (!type || (type != CL_DEVICE_TYPE_ALL && (type & ~DEVICE_TYPES)))
		return CL_INVALID_DEVICE_TYPE;
	if (!can_list(room, devices, count))
		return CL_INVALID_VALUE;

	if (type & CL_DEVICE_TYPE_GPU)
		found = the_platform()->nr_devices;
	else if (type & CL_DEVICE_TYPE_DEFAULT)
		found = min_size(the_platform()->nr_devices, 1);
	for (cl_uint i = 0; devices && i < min_size(room, found); i++)
		devices[i] = &platform.devices[i];
	if (count)
		*count = found;
	return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

/* The compiler is a process that has ended. */
cl_int clUnloadPlatformCompiler(cl_platform_id id)
{
	return id == &platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

cl_int clUnloadCompiler(void)
{
	return CL_SUCCESS;
}
