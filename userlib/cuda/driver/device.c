// SPDX-License-Identifier: MIT
/* Devices. */
#include <stdio.h>

#include "api.h"
#include "cuda/cuda.h"

static vgpuError_t copy_name(char *to, int size, const char *name)
{
	if (!to || size < 1)
		return INVALID("there is no room for the name");
	snprintf(to, size, "%s", name);
	return vgpuSuccess;
}

static vgpuError_t old_properties(CUdevprop *old, int device)
{
	/* In the order of the struct, which is all ints. */
	static const int attributes[] = {
		vgpuDevAttrMaxThreadsPerBlock,
		vgpuDevAttrMaxBlockDimX,
		vgpuDevAttrMaxBlockDimY,
		vgpuDevAttrMaxBlockDimZ,
		vgpuDevAttrMaxGridDimX,
		vgpuDevAttrMaxGridDimY,
		vgpuDevAttrMaxGridDimZ,
		vgpuDevAttrMaxSharedMemoryPerBlock,
		vgpuDevAttrTotalConstantMemory,
		vgpuDevAttrWarpSize,
		vgpuDevAttrMaxPitch,
		vgpuDevAttrMaxRegistersPerBlock,
		vgpuDevAttrClockRate,
		vgpuDevAttrTextureAlignment,
	};
	vgpuError_t error = NEED(old);

	for (size_t i = 0; !error && i < ARRAY_SIZE(attributes); i++)
		error = vgpuDeviceGetAttribute((int *)old + i, attributes[i], device);
	return error;
}

VCU_API CUresult cuInit(unsigned int flags)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: vcu_init(flags));
}

VCU_API CUresult cuDriverGetVersion(int *version)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: STORE(version, VCU_CUDA_VERSION));
}

VCU_API CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vcu_check_device(ordinal);

	return finish_call(__func__, error ?: STORE(device, ordinal));
}

VCU_API CUresult cuDeviceGetCount(int *count)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vgpuGetDeviceCount(count));
}

VCU_API CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
	vgpuDeviceProp prop;
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vgpuGetDeviceProperties(&prop, device);

	return finish_call(__func__, error ?: copy_name(name, size, prop.name));
}

VCU_API CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device)
{
	vgpuDeviceProp prop;
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vgpuGetDeviceProperties(&prop, device);

	return finish_call(__func__, error ?: STORE(uuid, *(CUuuid *)prop.uuid));
}

VCU_ALIAS(cuDeviceGetUuid, cuDeviceGetUuid_v2);

VCU_API CUresult cuDeviceTotalMem_v2(size_t *size, CUdevice device)
{
	vgpuDeviceProp prop;
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vgpuGetDeviceProperties(&prop, device);

	return finish_call(__func__, error ?: STORE(size, prop.totalGlobalMem));
}

VCU_API CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
	vgpuDeviceProp prop;
	vgpuError_t error = vcu_enter(VCU_INIT) ?: vgpuGetDeviceProperties(&prop, device);

	if (!error)
		error = STORE(major, prop.major);
	return finish_call(__func__, error ?: STORE(minor, prop.minor));
}

VCU_API CUresult cuDeviceGetProperties(CUdevprop *prop, CUdevice device)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: old_properties(prop, device));
}

VCU_API CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vgpuDeviceGetAttribute(value, attribute, device));
}

VCU_API CUresult cuDeviceGetPCIBusId(char *text, int size, CUdevice device)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vcu_pci_bus_id(text, size, device));
}

VCU_API CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *text)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: vcu_device_by_pci_bus_id(device, text));
}

VCU_API CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vgpuDeviceCanAccessPeer(can, device, peer));
}

VCU_API CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute,
					 CUdevice device, CUdevice peer)
{
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_peer_attribute(value, attribute, device, peer));
}
