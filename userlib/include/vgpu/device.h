/* SPDX-License-Identifier: MIT */
/* Devices, contexts and their limits. */
#ifndef VGPU_API_DEVICE_H
#define VGPU_API_DEVICE_H

#include "error.h"

/* Finds the devices, which every other call does too if need be. */
VGPU_API vgpuError_t vgpuInit(void);
/* The library's version, such as "0.1.0". */
VGPU_API const char *vgpuGetVersion(void);

/*
 * A profile is a generation of GPU that the devices can play. It is named by its compute capability,
 * as 10 * major + minor. This gives them all, lowest first and ended by 0, and starts nothing.
 */
VGPU_API const int *vgpuGetProfiles(void);
/*
 * The devices play the profile that VGPU_GPU names, or else the one that @choose returns when they
 * are found, or else the lowest. @choose may call only vgpuGetProfiles(). It gives
 * vgpuErrorIllegalState once the devices have been found.
 */
VGPU_API vgpuError_t vgpuSetProfileChooser(int (*choose)(void));

VGPU_API vgpuError_t vgpuGetDeviceCount(int *count);
/*
 * Leaves the process only these devices, which get the numbers from 0 in this order. They keep their
 * UUIDs and bus ids. It gives vgpuErrorIllegalState once a context or a pool has been used.
 */
VGPU_API vgpuError_t vgpuSelectDevices(const int *devices, int count);
/* Makes the device's primary context current in this thread. A thread starts on device 0. */
VGPU_API vgpuError_t vgpuSetDevice(int device);
VGPU_API vgpuError_t vgpuGetDevice(int *device);

typedef struct vgpuDeviceProp {
	char name[256];
	/* "drm" or "local", and the render node of the former. */
	char backend[16];
	char path[64];
	/* The build of the engine: "avx2" or "portable". */
	char simd[16];
	unsigned char uuid[16];
	size_t totalGlobalMem;
	size_t totalConstMem;
	size_t sharedMemPerBlock;
	size_t sharedMemPerBlockOptin;
	size_t maxParamSize;
	int major, minor;
	int multiProcessorCount;
	int warpSize;
	int maxThreadsPerBlock;
	int maxThreadsDim[3];
	int maxGridSize[3];
	int maxThreadsPerMultiProcessor;
	/* The watchdog's limit, or 0. */
	unsigned int timeoutMs;
	int reserved[33];
} vgpuDeviceProp;

VGPU_API vgpuError_t vgpuGetDeviceProperties(vgpuDeviceProp *prop, int device);

/* Every other number of CUDA's cudaDeviceAttr is answered too, with 0 for what vgpu lacks. */
enum vgpuDeviceAttr {
	vgpuDevAttrMaxThreadsPerBlock = 1,
	vgpuDevAttrMaxBlockDimX = 2,
	vgpuDevAttrMaxBlockDimY = 3,
	vgpuDevAttrMaxBlockDimZ = 4,
	vgpuDevAttrMaxGridDimX = 5,
	vgpuDevAttrMaxGridDimY = 6,
	vgpuDevAttrMaxGridDimZ = 7,
	vgpuDevAttrMaxSharedMemoryPerBlock = 8,
	vgpuDevAttrTotalConstantMemory = 9,
	vgpuDevAttrWarpSize = 10,
	vgpuDevAttrMaxPitch = 11,
	vgpuDevAttrMaxRegistersPerBlock = 12,
	vgpuDevAttrClockRate = 13,
	vgpuDevAttrTextureAlignment = 14,
	vgpuDevAttrGpuOverlap = 15,
	vgpuDevAttrMultiProcessorCount = 16,
	vgpuDevAttrKernelExecTimeout = 17,
	vgpuDevAttrCanMapHostMemory = 19,
	vgpuDevAttrMaxTexture1DWidth = 21,
	vgpuDevAttrMaxTexture2DWidth = 22,
	vgpuDevAttrMaxTexture2DHeight = 23,
	vgpuDevAttrMaxTexture3DWidth = 24,
	vgpuDevAttrMaxTexture3DHeight = 25,
	vgpuDevAttrMaxTexture3DDepth = 26,
	vgpuDevAttrMaxTexture2DLayeredWidth = 27,
	vgpuDevAttrMaxTexture2DLayeredHeight = 28,
	vgpuDevAttrMaxTexture2DLayeredLayers = 29,
	vgpuDevAttrSurfaceAlignment = 30,
	vgpuDevAttrConcurrentKernels = 31,
	vgpuDevAttrPciBusId = 33,
	vgpuDevAttrMemoryClockRate = 36,
	vgpuDevAttrGlobalMemoryBusWidth = 37,
	vgpuDevAttrL2CacheSize = 38,
	vgpuDevAttrMaxThreadsPerMultiProcessor = 39,
	vgpuDevAttrAsyncEngineCount = 40,
	vgpuDevAttrUnifiedAddressing = 41,
	vgpuDevAttrMaxTexture1DLayeredWidth = 42,
	vgpuDevAttrMaxTexture1DLayeredLayers = 43,
	vgpuDevAttrMaxTexture2DGatherWidth = 45,
	vgpuDevAttrMaxTexture2DGatherHeight = 46,
	vgpuDevAttrMaxTexture3DWidthAlt = 47,
	vgpuDevAttrMaxTexture3DHeightAlt = 48,
	vgpuDevAttrMaxTexture3DDepthAlt = 49,
	vgpuDevAttrTexturePitchAlignment = 51,
	vgpuDevAttrMaxTextureCubemapWidth = 52,
	vgpuDevAttrMaxTextureCubemapLayeredWidth = 53,
	vgpuDevAttrMaxTextureCubemapLayeredLayers = 54,
	vgpuDevAttrMaxSurface1DWidth = 55,
	vgpuDevAttrMaxSurface2DWidth = 56,
	vgpuDevAttrMaxSurface2DHeight = 57,
	vgpuDevAttrMaxSurface3DWidth = 58,
	vgpuDevAttrMaxSurface3DHeight = 59,
	vgpuDevAttrMaxSurface3DDepth = 60,
	vgpuDevAttrMaxSurface1DLayeredWidth = 61,
	vgpuDevAttrMaxSurface1DLayeredLayers = 62,
	vgpuDevAttrMaxSurface2DLayeredWidth = 63,
	vgpuDevAttrMaxSurface2DLayeredHeight = 64,
	vgpuDevAttrMaxSurface2DLayeredLayers = 65,
	vgpuDevAttrMaxSurfaceCubemapWidth = 66,
	vgpuDevAttrMaxSurfaceCubemapLayeredWidth = 67,
	vgpuDevAttrMaxSurfaceCubemapLayeredLayers = 68,
	vgpuDevAttrMaxTexture1DLinearWidth = 69,
	vgpuDevAttrMaxTexture2DLinearWidth = 70,
	vgpuDevAttrMaxTexture2DLinearHeight = 71,
	vgpuDevAttrMaxTexture2DLinearPitch = 72,
	vgpuDevAttrComputeCapabilityMajor = 75,
	vgpuDevAttrComputeCapabilityMinor = 76,
	vgpuDevAttrStreamPrioritiesSupported = 78,
	vgpuDevAttrGlobalL1CacheSupported = 79,
	vgpuDevAttrLocalL1CacheSupported = 80,
	vgpuDevAttrMaxSharedMemoryPerMultiprocessor = 81,
	vgpuDevAttrMaxRegistersPerMultiprocessor = 82,
	vgpuDevAttrManagedMemory = 83,
	vgpuDevAttrHostNativeAtomicSupported = 86,
	vgpuDevAttrSingleToDoublePrecisionPerfRatio = 87,
	vgpuDevAttrConcurrentManagedAccess = 89,
	vgpuDevAttrComputePreemptionSupported = 90,
	vgpuDevAttrCanUseHostPointerForRegisteredMem = 91,
	vgpuDevAttrCooperativeLaunch = 95,
	vgpuDevAttrMaxSharedMemoryPerBlockOptin = 97,
	vgpuDevAttrHostRegisterSupported = 99,
	vgpuDevAttrVirtualMemoryManagementSupported = 102,
	vgpuDevAttrHandleTypePosixFileDescriptorSupported = 103,
	vgpuDevAttrMaxBlocksPerMultiprocessor = 106,
	vgpuDevAttrMaxPersistingL2CacheSize = 108,
	vgpuDevAttrMaxAccessPolicyWindowSize = 109,
	vgpuDevAttrReservedSharedMemoryPerBlock = 111,
	vgpuDevAttrHostRegisterReadOnlySupported = 113,
	vgpuDevAttrMemoryPoolsSupported = 115,
	vgpuDevAttrMemoryPoolSupportedHandleTypes = 119,
	vgpuDevAttrClusterLaunch = 120,
	vgpuDevAttrIpcEventSupport = 125,
	vgpuDevAttrMemSyncDomainCount = 126,
	vgpuDevAttrTensorMapAccessSupported = 127,
};

VGPU_API vgpuError_t vgpuDeviceGetAttribute(int *value, int attribute, int device);

/* Waits for all work of the current context, and prints what its kernels printed. */
VGPU_API vgpuError_t vgpuDeviceSynchronize(void);
/* Waits for the work of the current device's primary context, then frees all that it holds. */
VGPU_API vgpuError_t vgpuDeviceReset(void);

enum vgpuLimit {
	vgpuLimitStackSize = 0,
	vgpuLimitPrintfFifoSize = 1,
	vgpuLimitMallocHeapSize = 2,
	vgpuLimitDevRuntimeSyncDepth = 3,
	vgpuLimitDevRuntimePendingLaunchCount = 4,
	vgpuLimitMaxL2FetchGranularity = 5,
	vgpuLimitPersistingL2CacheSize = 6,
};

/* The printf buffer and the heap keep their size once a kernel that uses them has been launched. */
VGPU_API vgpuError_t vgpuDeviceSetLimit(int limit, size_t value);
VGPU_API vgpuError_t vgpuDeviceGetLimit(size_t *value, int limit);

/* Peer access lets the current context's kernels reach another context's device memory. */
VGPU_API vgpuError_t vgpuDeviceCanAccessPeer(int *can, int device, int peer);
VGPU_API vgpuError_t vgpuDeviceEnablePeerAccess(int peer, unsigned int flags);
VGPU_API vgpuError_t vgpuDeviceDisablePeerAccess(int peer);
VGPU_API vgpuError_t vgpuCtxEnablePeerAccess(vgpuContext_t peer, unsigned int flags);
VGPU_API vgpuError_t vgpuCtxDisablePeerAccess(vgpuContext_t peer);

/*
 * A context is one client of a device: an address space with its memory, modules and streams. Each
 * thread has a stack of them. With an empty stack, calls use the primary context of device 0, which
 * becomes current. Context flags are CUDA's scheduling hints; they are kept and have no effect.
 */
VGPU_API vgpuError_t vgpuCtxCreate(vgpuContext_t *context, unsigned int flags, int device);
VGPU_API vgpuError_t vgpuCtxDestroy(vgpuContext_t context);
/* Gives NULL for an empty stack. */
VGPU_API vgpuError_t vgpuCtxGetCurrent(vgpuContext_t *context);
/* Replaces the top of the stack; NULL pops it. */
VGPU_API vgpuError_t vgpuCtxSetCurrent(vgpuContext_t context);
VGPU_API vgpuError_t vgpuCtxPushCurrent(vgpuContext_t context);
VGPU_API vgpuError_t vgpuCtxPopCurrent(vgpuContext_t *context);

/* In these, a NULL context is the current one. */
VGPU_API vgpuError_t vgpuCtxSynchronize(vgpuContext_t context);
/* The same, but a capture does not forbid it. It waits for the work that is not captured. */
VGPU_API vgpuError_t vgpuCtxWait(vgpuContext_t context);
VGPU_API vgpuError_t vgpuCtxGetDevice(vgpuContext_t context, int *device);
VGPU_API vgpuError_t vgpuCtxGetFlags(vgpuContext_t context, unsigned int *flags);
VGPU_API vgpuError_t vgpuCtxSetFlags(vgpuContext_t context, unsigned int flags);
/* A number that no other context has had, nor this one before a reset. */
VGPU_API vgpuError_t vgpuCtxGetId(vgpuContext_t context, unsigned long long *id);

typedef struct vgpuCtxState {
	int device;
	/* Whether it is its device's primary context, and how often that is retained. */
	int primary;
	unsigned int retains;
	/* A primary context is not active before its first use, nor after a reset. */
	int active;
	/* What killed it, if a call has found that out already. */
	vgpuError_t fault;
	int reserved[11];
} vgpuCtxState;

/* Does not wait, and does not count as a use of the context. */
VGPU_API vgpuError_t vgpuCtxGetState(vgpuContext_t context, vgpuCtxState *state);

/*
 * Is told once why the context died, on the thread that finds out, and must not call libvgpu. It
 * replaces the default, which prints the message to standard error.
 */
typedef void (*vgpuFaultHandler_t)(vgpuError_t error, const char *message, void *data);
VGPU_API vgpuError_t vgpuCtxSetFaultHandler(vgpuContext_t context, vgpuFaultHandler_t handler,
					    void *data);

/* The handle of a primary context outlives a reset. The last release resets it. */
VGPU_API vgpuError_t vgpuDevicePrimaryCtxRetain(vgpuContext_t *context, int device);
VGPU_API vgpuError_t vgpuDevicePrimaryCtxRelease(int device);
VGPU_API vgpuError_t vgpuDevicePrimaryCtxReset(int device);
VGPU_API vgpuError_t vgpuDevicePrimaryCtxSetFlags(int device, unsigned int flags);
VGPU_API vgpuError_t vgpuDevicePrimaryCtxGetState(int device, unsigned int *flags, int *active);

#endif
