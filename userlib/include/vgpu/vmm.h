/* SPDX-License-Identifier: MIT */
/* Virtual memory management: addresses and memory as separate things. */
#ifndef VGPU_API_VMM_H
#define VGPU_API_VMM_H

#include "error.h"

/* All sizes, offsets and addresses here are multiples of this. */
#define VGPU_MEM_GRANULARITY ((size_t)2 << 20)

/* @alignment and @hint may be 0. */
VGPU_API vgpuError_t vgpuMemAddressReserve(void **pointer, size_t size, size_t alignment,
					   void *hint);
VGPU_API vgpuError_t vgpuMemAddressFree(void *pointer, size_t size);

/* The memory lives until it is both released and unmapped. */
VGPU_API vgpuError_t vgpuMemCreate(vgpuMemHandle_t *handle, size_t size, int device);
/* The memory cannot be exported. */
#define vgpuMemCreatePrivate 1u
VGPU_API vgpuError_t vgpuMemCreateWithFlags(vgpuMemHandle_t *handle, size_t size, int device,
					    unsigned int flags);
VGPU_API vgpuError_t vgpuMemGetHandleFlags(vgpuMemHandle_t handle, unsigned int *flags);
VGPU_API vgpuError_t vgpuMemRelease(vgpuMemHandle_t handle);
VGPU_API vgpuError_t vgpuMemRetainAllocationHandle(vgpuMemHandle_t *handle, void *pointer);
VGPU_API vgpuError_t vgpuMemGetHandleInfo(vgpuMemHandle_t handle, size_t *size, int *device);

/* No device can reach a new mapping until it is given access, of enum vgpuMemAccessFlags. */
VGPU_API vgpuError_t vgpuMemMap(void *pointer, size_t size, size_t offset, vgpuMemHandle_t handle);
/* These ranges cover whole mappings. */
VGPU_API vgpuError_t vgpuMemUnmap(void *pointer, size_t size);
VGPU_API vgpuError_t vgpuMemSetAccess(void *pointer, size_t size, int device, unsigned int access);
VGPU_API vgpuError_t vgpuMemGetAccess(unsigned int *access, int device, void *pointer);

/* The descriptor is a dma-buf or, on the local backend, a memfd. The caller closes it. */
VGPU_API vgpuError_t vgpuMemExportToShareableHandle(int *fd, vgpuMemHandle_t handle);
VGPU_API vgpuError_t vgpuMemImportFromShareableHandle(vgpuMemHandle_t *handle, int fd);

#endif
