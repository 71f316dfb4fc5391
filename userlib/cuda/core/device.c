// SPDX-License-Identifier: MIT
/* Devices, their peers, and the flags, limits and hints of their contexts. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "core.h"
#include "cuda/driver_types.h"

#define LEAST_HEAP_SIZE (4 << 20)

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
	vgpuError_t error = NEED(value) ?: vgpuDeviceCanAccessPeer(&can, device, peer);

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

vgpuError_t vcu_check_bank_size(unsigned int config)
{
	return config <= cudaSharedMemBankSizeEightByte ?
		       vgpuSuccess :
		       DISALLOWED("%u is not a size of shared memory's banks", config);
}

vgpuError_t vcu_check_context_flags(unsigned int flags)
{
	unsigned int ways = flags & cudaDeviceScheduleMask;

	return ways & (ways - 1) ? DISALLOWED("the flags name more than one way to wait") :
				   vgpuSuccess;
}

vgpuError_t vcu_set_primary_flags(int device, unsigned int flags)
{
	vgpuError_t error = vcu_check_context_flags(flags);

	return error ?: vgpuDevicePrimaryCtxSetFlags(device, flags & ~cudaDeviceMapHost);
}

static vgpuError_t check_limit(unsigned int limit)
{
	return limit <= cudaLimitPersistingL2CacheSize ? vgpuSuccess :
							 INVALID("there is no limit %u", limit);
}

vgpuError_t vcu_get_limit(size_t *value, unsigned int limit)
{
	return check_limit(limit) ?: vgpuDeviceGetLimit(value, (int)limit);
}

vgpuError_t vcu_set_limit(unsigned int limit, size_t value)
{
	if (limit == cudaLimitMallocHeapSize && value < LEAST_HEAP_SIZE)
		value = LEAST_HEAP_SIZE;
	return check_limit(limit) ?: vcu_change_limit((int)limit, value);
}

static vgpuError_t own_peer(bool enable)
{
	return FAILURE(enable ? cudaErrorPeerAccessUnsupported : cudaErrorPeerAccessNotEnabled,
		       "a device is not its own peer");
}

vgpuError_t vcu_peer_access(vgpuContext_t peer, bool enable, unsigned int flags)
{
	vgpuContext_t current = NULL;

	if (!peer)
		return FAILURE(vgpuErrorInvalidContext, "the peer is NULL");
	vgpuCtxGetCurrent(&current);
	if (peer == current && !flags)
		return own_peer(enable);
	return enable ? vgpuCtxEnablePeerAccess(peer, flags) : vgpuCtxDisablePeerAccess(peer);
}

vgpuError_t vcu_device_peer_access(int peer, bool enable, unsigned int flags)
{
	int current;

	if (!vgpuGetDevice(&current) && peer == current && !flags)
		return own_peer(enable);
	return enable ? vgpuDeviceEnablePeerAccess(peer, flags) : vgpuDeviceDisablePeerAccess(peer);
}
