// SPDX-License-Identifier: MIT
/* Devices, limits, versions and peers. */
#include <dlfcn.h>

#include "api.h"
#include "cuda/cuda_profiler_api.h"
#include "cuda/cuda_runtime_api.h"

static vgpuError_t set_device_flags(unsigned int flags)
{
	int device;

	return vcu_get_device(&device) ?: vcu_set_primary_flags(device, flags);
}

static vgpuError_t get_device_flags(unsigned int *flags)
{
	vgpuCtxState state = { .active = true };
	unsigned int set = 0;
	int device, active;
	vgpuError_t error;

	if (vcu_current())
		error = vgpuCtxGetState(NULL, &state) ?: vgpuCtxGetFlags(NULL, &set);
	else
		error = vcu_get_device(&device) ?:
						  vgpuDevicePrimaryCtxGetState(device, &set, &active);
	return error ?: STORE(flags, set | (state.active ? cudaDeviceMapHost : 0));
}

static vgpuError_t init_device(int device, unsigned int device_flags, unsigned int flags)
{
	vgpuError_t error = vgpuSuccess;

	if (flags & cudaInitDeviceFlagsAreValid)
		error = vcu_set_primary_flags(device, device_flags);
	return error ?: vcu_hold_primary(device);
}

VCU_API cudaError_t cudaDriverGetVersion(int *version)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: STORE(version, VCU_CUDA_VERSION));
}

VCU_API cudaError_t cudaRuntimeGetVersion(int *version)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: STORE(version, runtime_version));
}

VCU_API cudaError_t cudaGetDeviceCount(int *count)
{
	/* A program that ignores the error finds no device. */
	vgpuError_t error = STORE(count, 0) ?: vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	return finish_call(__func__, error ?: vgpuGetDeviceCount(count));
}

VCU_API cudaError_t cudaGetDevice(int *device)
{
	return finish_call(__func__, vcu_enter(VCU_DEVICE) ?: vcu_get_device(device));
}

VCU_API cudaError_t cudaSetDevice(int device)
{
	return finish_call(__func__,
			   vcu_enter(VCU_DEVICE | VCU_SWITCHES) ?: vcu_set_device(device));
}

VCU_API cudaError_t cudaInitDevice(int device, unsigned int device_flags, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: init_device(device, device_flags, flags));
}

/* All devices are alike. */
VCU_API cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *prop)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK) ?: NEED(prop);

	if (!error)
		error = vcu_check_device(0);
	return finish_call(__func__, error ?: STORE(device, 0));
}

VCU_API cudaError_t cudaSetDeviceFlags(unsigned int flags)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_AFTER_FAULT) ?: set_device_flags(flags));
}

VCU_API cudaError_t cudaGetDeviceFlags(unsigned int *flags)
{
	return finish_call(__func__, vcu_enter(VCU_DEVICE) ?: get_device_flags(flags));
}

VCU_API cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vgpuDeviceGetAttribute(value, attribute, device));
}

VCU_API cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device)
{
	return finish_call(__func__, vcu_enter(VCU_DEVICE) ?: vcu_pci_bus_id(text, size, device));
}

VCU_API cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vcu_device_by_pci_bus_id(device, text));
}

VCU_API cudaError_t cudaDeviceSynchronize(void)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vgpuDeviceSynchronize());
}

VCU_API cudaError_t cudaDeviceReset(void)
{
	return finish_call(__func__, vcu_enter(VCU_DEVICE) ?: vcu_reset_device());
}

VCU_API cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vcu_set_limit(limit, value));
}

VCU_API cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vcu_get_limit(value, limit));
}

VCU_API cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vgpuDeviceCanAccessPeer(can, device, peer));
}

VCU_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_device_peer_access(peer, true, flags));
}

VCU_API cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_device_peer_access(peer, false, 0));
}

VCU_API cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute,
					      int device, int peer)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vcu_peer_attribute(value, attribute, device, peer));
}

/* Hints. Shared memory has banks of four bytes whatever is asked, as on any GPU since Maxwell. */
VCU_API cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vcu_set_cache_config(config));
}

VCU_API cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: STORE(config, vcu_cache_config()));
}

VCU_API cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vcu_check_bank_size(config));
}

VCU_API cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: STORE(config, cudaSharedMemBankSizeFourByte));
}

VCU_API cudaError_t cudaCtxResetPersistingL2Cache(void)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNBOUND | VCU_CONTEXT) ?: vgpuInit());
}

VCU_API cudaError_t cudaProfilerStart(void)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vgpuInit());
}

VCU_API cudaError_t cudaProfilerStop(void)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNBOUND | VCU_IN_CALLBACK | VCU_UNSAFE);

	return finish_call(__func__, error ?: vgpuInit());
}

/* The names that CUDA 13 dropped. */
VCU_API cudaError_t cudaThreadSynchronize(void)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vgpuDeviceSynchronize());
}

VCU_API cudaError_t cudaThreadExit(void)
{
	return finish_call(__func__, vcu_enter(VCU_DEVICE) ?: vcu_reset_device());
}

VCU_API cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vcu_set_limit(limit, value));
}

VCU_API cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: vcu_get_limit(value, limit));
}

VCU_API cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config)
{
	return finish_call(__func__,
			   vcu_enter(VCU_RUNTIME | VCU_UNSAFE) ?: vcu_set_cache_config(config));
}

VCU_API cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: STORE(config, vcu_cache_config()));
}

/* By its private name, which finds the libcuda beside this library and never NVIDIA's. */
static vgpuError_t driver_entry_point(const char *name, void **entry, int version,
				      unsigned long long flags, void *result,
				      vgpuStream_t default_stream)
{
	void *driver = dlopen("libvgpu-cuda.so", RTLD_NOW | RTLD_NODELETE);
	vgpuError_t (*lookup)(const char *name, void **entry, int version, uint64_t flags,
			      void *result);

	if (!driver)
		return FAILURE(vgpuErrorOperatingSystem, "%s", dlerror());
	lookup = dlsym(driver, "cuGetProcAddress_v2");
	dlclose(driver);
	if (flags == cudaEnableDefault && default_stream == vgpuStreamPerThread)
		flags = cudaEnablePerThreadDefaultStream;
	return lookup(name, entry, version, flags, result);
}

VCU_API cudaError_t cudaGetDriverEntryPoint(const char *name, void **entry,
					    unsigned long long flags,
					    enum cudaDriverEntryPointQueryResult *result)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	if (!error)
		error = driver_entry_point(name, entry, runtime_version, flags, result, NULL);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGetDriverEntryPoint_ptsz(const char *name, void **entry,
						 unsigned long long flags,
						 enum cudaDriverEntryPointQueryResult *result)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	if (!error)
		error = driver_entry_point(name, entry, runtime_version, flags, result,
					   vgpuStreamPerThread);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **entry,
						     unsigned int version, unsigned long long flags,
						     enum cudaDriverEntryPointQueryResult *result)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	if (!error)
		error = driver_entry_point(name, entry, (int)version, flags, result, NULL);
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaGetDriverEntryPointByVersion_ptsz(
	const char *name, void **entry, unsigned int version, unsigned long long flags,
	enum cudaDriverEntryPointQueryResult *result)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE | VCU_IN_CALLBACK);

	if (!error)
		error = driver_entry_point(name, entry, (int)version, flags, result,
					   vgpuStreamPerThread);
	return finish_call(__func__, error);
}
