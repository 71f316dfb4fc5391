// SPDX-License-Identifier: MIT
/* What the devices are. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../devlib/state.h"
#include "device.h"

/* Those that are the same in every profile. Clocks, bus and caches are nominal: programs divide by them. */
#define MAX_POLICY_WINDOW (128 << 20)

static const int attributes[NR_DEVICE_ATTRIBUTES] = {
	[vgpuDevAttrMaxThreadsPerBlock] = VGPU_MAX_BLOCK_THREADS,
	[vgpuDevAttrMaxBlockDimX] = VGPU_MAX_BLOCK_X,
	[vgpuDevAttrMaxBlockDimY] = VGPU_MAX_BLOCK_Y,
	[vgpuDevAttrMaxBlockDimZ] = VGPU_MAX_BLOCK_Z,
	[vgpuDevAttrMaxGridDimX] = VGPU_MAX_GRID_X,
	[vgpuDevAttrMaxGridDimY] = VGPU_MAX_GRID_Y,
	[vgpuDevAttrMaxGridDimZ] = VGPU_MAX_GRID_Z,
	[vgpuDevAttrTotalConstantMemory] = MAX_CONSTANT_SIZE,
	[vgpuDevAttrWarpSize] = VGPU_WARP_SIZE,
	[vgpuDevAttrMaxPitch] = INT_MAX,
	[vgpuDevAttrClockRate] = 1000000,
	[vgpuDevAttrTextureAlignment] = 256,
	[vgpuDevAttrGpuOverlap] = 1,
	[vgpuDevAttrCanMapHostMemory] = 1,
	[vgpuDevAttrConcurrentKernels] = 1,
	[vgpuDevAttrMemoryClockRate] = 1000000,
	[vgpuDevAttrGlobalMemoryBusWidth] = 128,
	[vgpuDevAttrL2CacheSize] = MIB,
	[vgpuDevAttrAsyncEngineCount] = 2,
	[vgpuDevAttrUnifiedAddressing] = 1,
	[vgpuDevAttrTexturePitchAlignment] = 32,
	[vgpuDevAttrStreamPrioritiesSupported] = 1,
	[vgpuDevAttrGlobalL1CacheSupported] = 1,
	[vgpuDevAttrLocalL1CacheSupported] = 1,
	[vgpuDevAttrManagedMemory] = 1,
	[vgpuDevAttrHostNativeAtomicSupported] = 1,
	[vgpuDevAttrSingleToDoublePrecisionPerfRatio] = 2,
	[vgpuDevAttrConcurrentManagedAccess] = 1,
	[vgpuDevAttrComputePreemptionSupported] = 1,
	[vgpuDevAttrCanUseHostPointerForRegisteredMem] = 1,
	[vgpuDevAttrCooperativeLaunch] = 1,
	[vgpuDevAttrHostRegisterSupported] = 1,
	[vgpuDevAttrVirtualMemoryManagementSupported] = 1,
	[vgpuDevAttrHandleTypePosixFileDescriptorSupported] = 1,
	[vgpuDevAttrHostRegisterReadOnlySupported] = 1,
	[vgpuDevAttrMemoryPoolsSupported] = 1,
	[vgpuDevAttrMemoryPoolSupportedHandleTypes] = 1,
	[vgpuDevAttrIpcEventSupport] = 1,

	[vgpuDevAttrMaxTexture1DWidth] = VGPU_MAX_TEXTURE_1D,
	[vgpuDevAttrMaxTexture2DWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTexture2DHeight] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTexture3DWidth] = VGPU_MAX_TEXTURE_3D,
	[vgpuDevAttrMaxTexture3DHeight] = VGPU_MAX_TEXTURE_3D,
	[vgpuDevAttrMaxTexture3DDepth] = VGPU_MAX_TEXTURE_3D,
	[vgpuDevAttrMaxTexture2DLayeredWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTexture2DLayeredHeight] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTexture2DLayeredLayers] = VGPU_MAX_TEXTURE_LAYERS,
	[vgpuDevAttrSurfaceAlignment] = 256,
	[vgpuDevAttrMaxTexture1DLayeredWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTexture1DLayeredLayers] = VGPU_MAX_TEXTURE_LAYERS,
	[vgpuDevAttrMaxTexture2DGatherWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTexture2DGatherHeight] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTexture3DWidthAlt] = VGPU_MAX_TEXTURE_3D,
	[vgpuDevAttrMaxTexture3DHeightAlt] = VGPU_MAX_TEXTURE_3D,
	[vgpuDevAttrMaxTexture3DDepthAlt] = VGPU_MAX_TEXTURE_3D,
	[vgpuDevAttrMaxTextureCubemapWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTextureCubemapLayeredWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTextureCubemapLayeredLayers] = VGPU_MAX_TEXTURE_LAYERS / 6 * 6,
	[vgpuDevAttrMaxSurface1DWidth] = VGPU_MAX_TEXTURE_1D,
	[vgpuDevAttrMaxSurface2DWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxSurface2DHeight] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxSurface3DWidth] = VGPU_MAX_TEXTURE_3D,
	[vgpuDevAttrMaxSurface3DHeight] = VGPU_MAX_TEXTURE_3D,
	[vgpuDevAttrMaxSurface3DDepth] = VGPU_MAX_TEXTURE_3D,
	[vgpuDevAttrMaxSurface1DLayeredWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxSurface1DLayeredLayers] = VGPU_MAX_TEXTURE_LAYERS,
	[vgpuDevAttrMaxSurface2DLayeredWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxSurface2DLayeredHeight] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxSurface2DLayeredLayers] = VGPU_MAX_TEXTURE_LAYERS,
	[vgpuDevAttrMaxSurfaceCubemapWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxSurfaceCubemapLayeredWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxSurfaceCubemapLayeredLayers] = VGPU_MAX_TEXTURE_LAYERS / 6 * 6,
	[vgpuDevAttrMaxTexture1DLinearWidth] = VGPU_MAX_TEXTURE_LINEAR,
	[vgpuDevAttrMaxTexture2DLinearWidth] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTexture2DLinearHeight] = VGPU_MAX_TEXTURE_2D,
	[vgpuDevAttrMaxTexture2DLinearPitch] = VGPU_MAX_TEXTURE_BYTES,
};

struct device *device_lookup(int index)
{
	if (runtime_init())
		return NULL;
	if (index >= 0 && index < runtime.nr_devices)
		return &runtime.devices[index];
	vgpuSetLastError(vgpuErrorInvalidDevice, "there is no device %d; the last one is %d", index,
			 runtime.nr_devices - 1);
	return NULL;
}

vgpuError_t vgpuGetDeviceCount(int *count)
{
	API_CALL;
	vgpuError_t err;

	if (!count)
		return fail_null("count");
	err = runtime_init();
	*count = err ? 0 : runtime.nr_devices;
	return err;
}

/* The device that is to have the number @index is there or later. */
static void move_device(int position, int index)
{
	struct device *to = &runtime.devices[index], *from = to;
	struct vgpu_be_device *be = to->be;

	while (from->position != position)
		from++;
	to->be = from->be;
	from->be = be;
	from->position = to->position;
	to->position = position;
}

vgpuError_t vgpuSelectDevices(const int *devices, int count)
{
	API_CALL;
	int positions[VGPU_BE_MAX_DEVICES];
	unsigned int chosen = 0;
	bool changes = false;

	if (!devices || count < 1)
		return fail(vgpuErrorInvalidValue, "the list of devices is empty");
	for (int i = 0; i < count; i++) {
		const struct device *device = device_lookup(devices[i]);

		if (!device)
			return last_error();
		if (chosen & 1u << device->index)
			return fail(vgpuErrorInvalidDevice, "device %d is named twice", devices[i]);
		chosen |= 1u << device->index;
		positions[i] = device->position;
		changes |= device->index != i;
	}
	if (runtime.devices_used && (changes || count != runtime.nr_devices))
		return fail(vgpuErrorIllegalState, "the process has already used a device");

	for (int i = 0; i < count; i++)
		move_device(positions[i], i);
	while (runtime.nr_devices > count) {
		struct device *hidden = &runtime.devices[--runtime.nr_devices];

		handle_remove(hidden->primary);
		free(hidden->primary);
		vgpu_be_device_destroy(hidden->be);
	}
	return vgpuSuccess;
}

/* From 8.0 on a program can say what should stay in L2. That has no effect on results, or here. */
static bool takes_cache_hints(const struct vgpu_profile *profile)
{
	return profile->capability >= 80;
}

int device_attribute(const struct device *device, int attribute)
{
	const struct vgpu_profile *profile = &device->be->profile;

	switch (attribute) {
	case vgpuDevAttrComputeCapabilityMajor:
		return (int)profile->capability / 10;
	case vgpuDevAttrComputeCapabilityMinor:
		return (int)profile->capability % 10;
	case vgpuDevAttrMaxBlocksPerMultiprocessor:
		return (int)profile->sm_blocks;
	case vgpuDevAttrMaxThreadsPerMultiProcessor:
		return (int)profile->sm_warps * VGPU_WARP_SIZE;
	case vgpuDevAttrMaxRegistersPerBlock:
	case vgpuDevAttrMaxRegistersPerMultiprocessor:
		return (int)profile->sm_registers;
	case vgpuDevAttrMaxSharedMemoryPerMultiprocessor:
		return (int)profile->sm_shared_size;
	case vgpuDevAttrMaxSharedMemoryPerBlockOptin:
		return (int)profile->block_shared_size;
	case vgpuDevAttrMaxSharedMemoryPerBlock:
		return (int)profile->default_shared_size;
	case vgpuDevAttrReservedSharedMemoryPerBlock:
		return (int)profile->reserved_shared_size;
	case vgpuDevAttrClusterLaunch:
	case vgpuDevAttrTensorMapAccessSupported:
		return profile->cluster_blocks != 0;
	case vgpuDevAttrMemSyncDomainCount:
		return profile->cluster_blocks ? 4 : 1;
	case vgpuDevAttrMaxPersistingL2CacheSize:
		return takes_cache_hints(profile) ? attributes[vgpuDevAttrL2CacheSize] / 4 * 3 : 0;
	case vgpuDevAttrMaxAccessPolicyWindowSize:
		return takes_cache_hints(profile) ? MAX_POLICY_WINDOW : 0;
	case vgpuDevAttrMultiProcessorCount:
		return (int)vgpu_be_nr_sms(device->be);
	case vgpuDevAttrKernelExecTimeout:
		return device->be->timeout_ms != 0;
	case vgpuDevAttrPciBusId:
		return device->position + 1;
	default:
		return attributes[attribute];
	}
}

vgpuError_t vgpuDeviceGetAttribute(int *value, int attribute, int index)
{
	API_CALL;
	const struct device *device = device_lookup(index);

	if (!device)
		return last_error();
	if (!value)
		return fail_null("value");
	if (attribute < 1 || attribute >= NR_DEVICE_ATTRIBUTES)
		return fail(vgpuErrorInvalidValue, "there is no device attribute %d", attribute);

	*value = device_attribute(device, attribute);
	return vgpuSuccess;
}

vgpuError_t vgpuGetDeviceProperties(vgpuDeviceProp *prop, int index)
{
	API_CALL;
	const struct device *device = device_lookup(index);

	if (!device)
		return last_error();
	if (!prop)
		return fail_null("prop");

	*prop = (vgpuDeviceProp){
		.name = "vgpu",
		.uuid = { 'v', 'g', 'p', 'u', [15] = device->position },
		.totalGlobalMem = device->be->memory_size,
		.totalConstMem = MAX_CONSTANT_SIZE,
		.sharedMemPerBlock = device->be->profile.default_shared_size,
		.sharedMemPerBlockOptin = device->be->profile.block_shared_size,
		.maxParamSize = VGPU_MAX_PARAM_SIZE,
		.major = device_attribute(device, vgpuDevAttrComputeCapabilityMajor),
		.minor = device_attribute(device, vgpuDevAttrComputeCapabilityMinor),
		.multiProcessorCount = (int)vgpu_be_nr_sms(device->be),
		.warpSize = VGPU_WARP_SIZE,
		.maxThreadsPerBlock = VGPU_MAX_BLOCK_THREADS,
		.maxThreadsDim = { VGPU_MAX_BLOCK_X, VGPU_MAX_BLOCK_Y, VGPU_MAX_BLOCK_Z },
		.maxGridSize = { VGPU_MAX_GRID_X, VGPU_MAX_GRID_Y, VGPU_MAX_GRID_Z },
		.maxThreadsPerMultiProcessor =
			device_attribute(device, vgpuDevAttrMaxThreadsPerMultiProcessor),
		.timeoutMs = device->be->timeout_ms,
	};
	snprintf(prop->backend, sizeof(prop->backend), "%s", device->be->backend);
	snprintf(prop->path, sizeof(prop->path), "%s", device->be->path);
	snprintf(prop->simd, sizeof(prop->simd), "%s", device->be->simd);
	return vgpuSuccess;
}

vgpuError_t vgpuDeviceCanAccessPeer(int *can, int device, int peer)
{
	API_CALL;

	if (!device_lookup(device) || !device_lookup(peer))
		return last_error();
	if (!can)
		return fail_null("can");
	*can = device != peer;
	return vgpuSuccess;
}
