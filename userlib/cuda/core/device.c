// SPDX-License-Identifier: MIT
/* Devices, their peers and their cache preference. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "core.h"
#include "cuda/driver_types.h"

static atomic_uint cache_config;

vgpuError_t vcu_check_device(int device)
{
	int warp_size;

	return vgpuDeviceGetAttribute(&warp_size, vgpuDevAttrWarpSize, device);
}

vgpuError_t vcu_check_context(vgpuContext_t context)
{
	int device;

	return context ? vgpuCtxGetDevice(context, &device) : vgpuSuccess;
}

vgpuError_t vcu_pci_bus_id(char *text, int size, int device)
{
	int bus;
	vgpuError_t error = NEED(text) ?: vgpuDeviceGetAttribute(&bus, vgpuDevAttrPciBusId, device);

	if (!error && (size < 1 || snprintf(text, size, "0000:%02X:00.0", bus) >= size))
		return INVALID("%d bytes are too few for a bus id", size);
	return error;
}

/* The domain before the bus, and the function after the slot, may be left out. */
vgpuError_t vcu_device_by_pci_bus_id(int *device, const char *text)
{
	int count, bus;
	vgpuError_t error = NEED(text) ?: vgpuGetDeviceCount(&count);
	const char *colon;
	long wanted;

	if (error)
		return error;
	colon = strchr(text, ':');
	if (!colon)
		return INVALID("'%s' is not a bus id", text);
	wanted = strtol(strchr(colon + 1, ':') ? colon + 1 : text, NULL, 16);
	for (int i = 0; i < count; i++)
		if (!vgpuDeviceGetAttribute(&bus, vgpuDevAttrPciBusId, i) && bus == wanted)
			return STORE(device, i);
	return FAILURE(vgpuErrorInvalidDevice, "no device has the bus id %s", text);
}

vgpuError_t vcu_peer_attribute(int *value, int attribute, int device, int peer)
{
	int can;
	vgpuError_t error = vgpuDeviceCanAccessPeer(&can, device, peer);

	if (error)
		return error;
	if (device == peer)
		return FAILURE(vgpuErrorInvalidDevice, "a device is not its own peer");
	switch (attribute) {
	case cudaDevP2PAttrAccessSupported:
	case cudaDevP2PAttrNativeAtomicSupported:
		return STORE(value, can);
	case cudaDevP2PAttrPerformanceRank:
	case cudaDevP2PAttrCudaArrayAccessSupported:
	case cudaDevP2PAttrOnlyPartialNativeAtomicSupported:
		return STORE(value, 0);
	default:
		return INVALID("%d is not a peer attribute", attribute);
	}
}

vgpuError_t vcu_check_cache_config(unsigned int config)
{
	return config <= cudaFuncCachePreferEqual ? vgpuSuccess :
						    INVALID("%u is not a cache preference", config);
}

vgpuError_t vcu_set_cache_config(unsigned int config)
{
	vgpuError_t error = vcu_check_cache_config(config);

	if (!error)
		cache_config = config;
	return error;
}

unsigned int vcu_cache_config(void)
{
	return cache_config;
}
