/* SPDX-License-Identifier: MIT */
/* Stream-ordered allocation from pools of device memory. */
#ifndef VGPU_API_POOL_H
#define VGPU_API_POOL_H

#include "error.h"

/* Allocates from the current pool of the stream's device. */
VGPU_API vgpuError_t vgpuMallocAsync(void **pointer, size_t size, vgpuStream_t stream);
VGPU_API vgpuError_t vgpuMallocFromPoolAsync(void **pointer, size_t size, vgpuMemPool_t pool,
					     vgpuStream_t stream);
VGPU_API vgpuError_t vgpuFreeAsync(void *pointer, vgpuStream_t stream);
/* Gives memory back to its pool at once. No unfinished work may use it. */
VGPU_API vgpuError_t vgpuMemPoolFree(void *pointer);

#define vgpuMemHandleTypePosixFileDescriptor 1u

typedef struct vgpuMemPoolProps {
	int device;
	/* How the pool may be exported, or 0. */
	unsigned int handleTypes;
	/* 0 for no limit. */
	size_t maxSize;
	uint64_t reserved[6];
} vgpuMemPoolProps;

VGPU_API vgpuError_t vgpuMemPoolCreate(vgpuMemPool_t *pool, const vgpuMemPoolProps *props);
/* Allocations that are still in use stay valid. */
VGPU_API vgpuError_t vgpuMemPoolDestroy(vgpuMemPool_t pool);
VGPU_API vgpuError_t vgpuDeviceGetDefaultMemPool(vgpuMemPool_t *pool, int device);
VGPU_API vgpuError_t vgpuDeviceGetMemPool(vgpuMemPool_t *pool, int device);
VGPU_API vgpuError_t vgpuDeviceSetMemPool(int device, vgpuMemPool_t pool);
VGPU_API vgpuError_t vgpuMemPoolTrimTo(vgpuMemPool_t pool, size_t keep);

/* The first three are ints and the others uint64_t. A high mark is reset by setting it to 0. */
enum vgpuMemPoolAttr {
	vgpuMemPoolReuseFollowEventDependencies = 1,
	vgpuMemPoolReuseAllowOpportunistic = 2,
	vgpuMemPoolReuseAllowInternalDependencies = 3,
	vgpuMemPoolAttrReleaseThreshold = 4,
	vgpuMemPoolAttrReservedMemCurrent = 5,
	vgpuMemPoolAttrReservedMemHigh = 6,
	vgpuMemPoolAttrUsedMemCurrent = 7,
	vgpuMemPoolAttrUsedMemHigh = 8,
};

VGPU_API vgpuError_t vgpuMemPoolSetAttribute(vgpuMemPool_t pool, int attribute, const void *value);
VGPU_API vgpuError_t vgpuMemPoolGetAttribute(vgpuMemPool_t pool, int attribute, void *value);
VGPU_API vgpuError_t vgpuMemPoolGetHandleTypes(vgpuMemPool_t pool, unsigned int *types);

/* @access is of enum vgpuMemAccessFlags. */
VGPU_API vgpuError_t vgpuMemPoolSetAccess(vgpuMemPool_t pool, int device, unsigned int access);
VGPU_API vgpuError_t vgpuMemPoolGetAccess(unsigned int *access, vgpuMemPool_t pool, int device);

/* The caller closes the descriptor. An imported pointer is given back with vgpuFree(). */
VGPU_API vgpuError_t vgpuMemPoolExportToShareableHandle(int *fd, vgpuMemPool_t pool);
VGPU_API vgpuError_t vgpuMemPoolImportFromShareableHandle(vgpuMemPool_t *pool, int fd);
VGPU_API vgpuError_t vgpuMemPoolExportPointer(vgpuIpcHandle *handle, void *pointer);
VGPU_API vgpuError_t vgpuMemPoolImportPointer(void **pointer, vgpuMemPool_t pool,
					      const vgpuIpcHandle *handle);

#endif
