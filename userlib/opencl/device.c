// SPDX-License-Identifier: MIT
/* What a device says about itself. */
#include <time.h>

#include "memory/image.h"

#define IEEE_ARITHMETIC                                                                \
	(CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | \
	 CL_FP_ROUND_TO_INF | CL_FP_FMA)
#define ATOMICS                                                               \
	(CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |    \
	 CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | \
	 CL_DEVICE_ATOMIC_SCOPE_DEVICE)
/* Khronos has given vgpu no number. This is "vgpu", which cannot be a PCI vendor's. */
#define VENDOR_ID 0x76677075

#define NUMBER(name, type, value) { CL_DEVICE_##name, sizeof(type), value }
#define VECTOR_WIDTH(type, width)                              \
	NUMBER(PREFERRED_VECTOR_WIDTH_##type, cl_uint, width), \
		NUMBER(NATIVE_VECTOR_WIDTH_##type, cl_uint, width)

/* The answers that are the same for every device. One of size 0 is an empty list. */
static const struct {
	cl_device_info name;
	size_t size;
	cl_ulong value;
} numbers[] = {
	NUMBER(TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
	NUMBER(VENDOR_ID, cl_uint, VENDOR_ID),
	NUMBER(NUMERIC_VERSION, cl_version, CL_MAKE_VERSION(3, 0, 0)),
	NUMBER(OPENCL_C_NUMERIC_VERSION_KHR, cl_version, CL_MAKE_VERSION(1, 2, 0)),
	NUMBER(AVAILABLE, cl_bool, CL_TRUE),
	NUMBER(COMPILER_AVAILABLE, cl_bool, CL_TRUE),
	NUMBER(LINKER_AVAILABLE, cl_bool, CL_TRUE),
	NUMBER(REFERENCE_COUNT, cl_uint, 1),
	NUMBER(LUID_VALID_KHR, cl_bool, CL_FALSE),
	NUMBER(NODE_MASK_KHR, cl_uint, 0),
	{ CL_DEVICE_LUID_KHR, CL_LUID_SIZE_KHR, 0 },

	NUMBER(EXECUTION_CAPABILITIES, cl_device_exec_capabilities, CL_EXEC_KERNEL),
	NUMBER(QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties,
	       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
	NUMBER(PROFILING_TIMER_RESOLUTION, size_t, 1),
	NUMBER(PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
	NUMBER(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
	NUMBER(PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, SUB_GROUP_SIZE),
	NUMBER(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_TRUE),

	NUMBER(ADDRESS_BITS, cl_uint, 64),
	NUMBER(ENDIAN_LITTLE, cl_bool, CL_TRUE),
	NUMBER(MEM_BASE_ADDR_ALIGN, cl_uint, BASE_ALIGN * 8),
	NUMBER(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, BASE_ALIGN),
	NUMBER(GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
	NUMBER(GLOBAL_MEM_CACHELINE_SIZE, cl_uint, 64),
	NUMBER(LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_LOCAL),
	NUMBER(ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
	NUMBER(HOST_UNIFIED_MEMORY, cl_bool, CL_FALSE),
	NUMBER(ATOMIC_MEMORY_CAPABILITIES, cl_device_atomic_capabilities, ATOMICS),
	NUMBER(ATOMIC_FENCE_CAPABILITIES, cl_device_atomic_capabilities,
	       ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
	NUMBER(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
	NUMBER(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
	NUMBER(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),
	NUMBER(PRINTF_BUFFER_SIZE, size_t, 1 << 20),

	NUMBER(SINGLE_FP_CONFIG, cl_device_fp_config,
	       IEEE_ARITHMETIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
	NUMBER(DOUBLE_FP_CONFIG, cl_device_fp_config, IEEE_ARITHMETIC),
	NUMBER(HALF_FP_CONFIG, cl_device_fp_config, 0),
	VECTOR_WIDTH(CHAR, 1),
	VECTOR_WIDTH(SHORT, 1),
	VECTOR_WIDTH(INT, 1),
	VECTOR_WIDTH(LONG, 1),
	VECTOR_WIDTH(FLOAT, 1),
	VECTOR_WIDTH(DOUBLE, 1),
	VECTOR_WIDTH(HALF, 0),

	NUMBER(IMAGE_SUPPORT, cl_bool, CL_TRUE),
	NUMBER(MAX_READ_IMAGE_ARGS, cl_uint, 128),
	NUMBER(MAX_WRITE_IMAGE_ARGS, cl_uint, 128),
	NUMBER(MAX_SAMPLERS, cl_uint, 128),
	NUMBER(IMAGE2D_MAX_WIDTH, size_t, MAX_IMAGE_2D),
	NUMBER(IMAGE2D_MAX_HEIGHT, size_t, MAX_IMAGE_2D),
	NUMBER(IMAGE3D_MAX_WIDTH, size_t, MAX_IMAGE_3D),
	NUMBER(IMAGE3D_MAX_HEIGHT, size_t, MAX_IMAGE_3D),
	NUMBER(IMAGE3D_MAX_DEPTH, size_t, MAX_IMAGE_3D),
	NUMBER(IMAGE_MAX_BUFFER_SIZE, size_t, MAX_IMAGE_BUFFER),
	NUMBER(IMAGE_MAX_ARRAY_SIZE, size_t, MAX_IMAGE_LAYERS),

	/* Optional parts of OpenCL 3.0 that vgpu lacks. */
	NUMBER(MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 0),
	NUMBER(IMAGE_PITCH_ALIGNMENT, cl_uint, 0),
	NUMBER(IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 0),
	NUMBER(PARENT_DEVICE, cl_device_id, 0),
	NUMBER(PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
	NUMBER(PARTITION_PROPERTIES, cl_device_partition_property, 0),
	NUMBER(PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
	NUMBER(PARTITION_TYPE, cl_device_partition_property, 0),
	NUMBER(SVM_CAPABILITIES, cl_device_svm_capabilities, 0),
	NUMBER(PIPE_SUPPORT, cl_bool, CL_FALSE),
	NUMBER(MAX_PIPE_ARGS, cl_uint, 0),
	NUMBER(PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
	NUMBER(PIPE_MAX_PACKET_SIZE, cl_uint, 0),
	NUMBER(DEVICE_ENQUEUE_CAPABILITIES, cl_device_device_enqueue_capabilities, 0),
	NUMBER(QUEUE_ON_DEVICE_PROPERTIES, cl_command_queue_properties, 0),
	NUMBER(QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
	NUMBER(QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
	NUMBER(MAX_ON_DEVICE_QUEUES, cl_uint, 0),
	NUMBER(MAX_ON_DEVICE_EVENTS, cl_uint, 0),
	NUMBER(MAX_GLOBAL_VARIABLE_SIZE, size_t, 0),
	NUMBER(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, 0),
	NUMBER(NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_FALSE),
	NUMBER(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_FALSE),
	NUMBER(GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_FALSE),
	{ CL_DEVICE_ILS_WITH_VERSION, 0, 0 },
	{ CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, 0, 0 },
};

static const struct {
	cl_device_info name;
	const char *text;
} strings[] = {
	{ CL_DEVICE_VENDOR, "vgpu" },
	{ CL_DEVICE_PROFILE, "FULL_PROFILE" },
	{ CL_DEVICE_VERSION, OPENCL_VERSION },
	{ CL_DRIVER_VERSION, VGPU_VERSION },
	{ CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 vgpu" },
	/* What the specification has a driver say that has not been through the conformance suite. */
	{ CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00" },
	{ CL_DEVICE_IL_VERSION, "" },
	{ CL_DEVICE_BUILT_IN_KERNELS, "" },
};

static const cl_name_version languages[] = {
	{ CL_MAKE_VERSION(1, 0, 0), "OpenCL C" },
	{ CL_MAKE_VERSION(1, 1, 0), "OpenCL C" },
	{ CL_MAKE_VERSION(1, 2, 0), "OpenCL C" },
	{ CL_MAKE_VERSION(3, 0, 0), "OpenCL C" },
};

static int attribute(cl_device_id device, enum vgpuDeviceAttr which)
{
	int value = 0;

	vgpuDeviceGetAttribute(&value, which, device->index);
	return value;
}

static cl_int reply_fixed(const struct reply *reply, cl_device_info name)
{
	/* The device is little-endian, and so then is the host. */
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (numbers[i].name == name)
			return reply_bytes(reply, &numbers[i].value, numbers[i].size);
	for (size_t i = 0; i < ARRAY_SIZE(strings); i++)
		if (strings[i].name == name)
			return reply_string(reply, strings[i].text);
	switch (name) {
	case CL_DEVICE_PLATFORM:
		return reply_as(reply, cl_platform_id, the_platform());
	case CL_DEVICE_EXTENSIONS:
		return reply_names(reply, extensions, nr_extensions);
	case CL_DEVICE_EXTENSIONS_WITH_VERSION:
		return reply_bytes(reply, extensions, nr_extensions * sizeof(*extensions));
	case CL_DEVICE_OPENCL_C_FEATURES:
		return reply_bytes(reply, features, nr_features * sizeof(*features));
	case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
		return reply_bytes(reply, languages, sizeof(languages));
	case CL_DRIVER_UUID_KHR:
		return reply_bytes(reply, (char[CL_UUID_SIZE_KHR]){ "vgpu " VGPU_VERSION },
				   CL_UUID_SIZE_KHR);
	default:
		return CL_INVALID_VALUE;
	}
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
		       size_t *size_ret)
{
	const struct reply reply = { size, value, size_ret };
	const vgpuDeviceProp *prop;

	if (!object_is(device, OBJECT_DEVICE))
		return CL_INVALID_DEVICE;
	prop = &device->prop;
	switch (name) {
	case CL_DEVICE_NAME:
		return reply_string(&reply, prop->name);
	case CL_DEVICE_UUID_KHR:
		return reply_bytes(&reply, prop->uuid, CL_UUID_SIZE_KHR);
	case CL_DEVICE_MAX_COMPUTE_UNITS:
		return reply_as(&reply, cl_uint, prop->multiProcessorCount);
	case CL_DEVICE_MAX_CLOCK_FREQUENCY:
		return reply_as(&reply, cl_uint, attribute(device, vgpuDevAttrClockRate) / 1000);
	case CL_DEVICE_MAX_WORK_GROUP_SIZE:
		return reply_as(&reply, size_t, prop->maxThreadsPerBlock);
	case CL_DEVICE_MAX_WORK_ITEM_SIZES: {
		const int *most = prop->maxThreadsDim;
		const size_t sizes[] = { most[0], most[1], most[2] };

		return reply_bytes(&reply, sizes, sizeof(sizes));
	}
	case CL_DEVICE_MAX_NUM_SUB_GROUPS:
		return reply_as(&reply, cl_uint, prop->maxThreadsPerBlock / SUB_GROUP_SIZE);
	case CL_DEVICE_GLOBAL_MEM_SIZE:
		return reply_as(&reply, cl_ulong, prop->totalGlobalMem);
	case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
		return reply_as(&reply, cl_ulong, device_max_alloc(device));
	case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
		return reply_as(&reply, cl_ulong, attribute(device, vgpuDevAttrL2CacheSize));
	case CL_DEVICE_LOCAL_MEM_SIZE:
		return reply_as(&reply, cl_ulong, prop->sharedMemPerBlock);
	case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
		return reply_as(&reply, cl_ulong, prop->totalConstMem);
	case CL_DEVICE_MAX_PARAMETER_SIZE:
		return reply_as(&reply, size_t, prop->maxParamSize);
	case CL_DEVICE_MAX_CONSTANT_ARGS:
		return reply_as(&reply, cl_uint, 128);
	default:
		return reply_fixed(&reply, name);
	}
}

cl_int clRetainDevice(cl_device_id device)
{
	return object_is(device, OBJECT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device)
{
	return clRetainDevice(device);
}

cl_ulong host_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ull + now.tv_nsec;
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *time)
{
	if (!object_is(device, OBJECT_DEVICE))
		return CL_INVALID_DEVICE;
	if (!time)
		return CL_INVALID_VALUE;
	*time = host_time();
	return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *on_device, cl_ulong *on_host)
{
	cl_int err = clGetHostTimer(device, on_device ? on_host : NULL);

	if (!err)
		*on_device = *on_host;
	return err;
}
