/* SPDX-License-Identifier: MIT */
/* Device, pinned, registered and managed memory, in one address space with the host. */
#ifndef VGPU_API_MEMORY_H
#define VGPU_API_MEMORY_H

#include "error.h"

/* Device memory: aligned to 256 bytes, and the host crashes if it touches it. */
VGPU_API vgpuError_t vgpuMalloc(void **pointer, size_t size);
VGPU_API vgpuError_t vgpuMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
/* Frees device, managed or pool memory, after waiting for the context's work. */
VGPU_API vgpuError_t vgpuFree(void *pointer);

enum {
	vgpuMemAttachGlobal = 1,
	vgpuMemAttachHost = 2,
	vgpuMemAttachSingle = 4,
};

/* Managed and pinned memory is at one address for the host and for every context. */
VGPU_API vgpuError_t vgpuMallocManaged(void **pointer, size_t size, unsigned int flags);

enum {
	vgpuHostAllocDefault = 0,
	vgpuHostAllocPortable = 1,
	vgpuHostAllocMapped = 2,
	vgpuHostAllocWriteCombined = 4,
};

VGPU_API vgpuError_t vgpuMallocHost(void **pointer, size_t size);
VGPU_API vgpuError_t vgpuHostAlloc(void **pointer, size_t size, unsigned int flags);
VGPU_API vgpuError_t vgpuFreeHost(void *pointer);

enum {
	vgpuHostRegisterDefault = 0,
	vgpuHostRegisterPortable = 1,
	vgpuHostRegisterMapped = 2,
	vgpuHostRegisterReadOnly = 8,
};

/* Pins the program's own memory. Through the driver it counts against RLIMIT_MEMLOCK. */
VGPU_API vgpuError_t vgpuHostRegister(void *pointer, size_t size, unsigned int flags);
VGPU_API vgpuError_t vgpuHostUnregister(void *pointer);
VGPU_API vgpuError_t vgpuHostGetDevicePointer(void **device, void *host, unsigned int flags);
VGPU_API vgpuError_t vgpuHostGetFlags(unsigned int *flags, void *host);

enum vgpuMemoryType {
	vgpuMemoryTypeUnregistered = 0,
	vgpuMemoryTypeHost = 1,
	vgpuMemoryTypeDevice = 2,
	vgpuMemoryTypeManaged = 3,
};

/* It is from vgpuHostRegister(); from vgpuMemMap(); of those that vgpuIpcGetMemHandle() takes. */
#define vgpuPointerRegistered 1u
#define vgpuPointerMapping 2u
#define vgpuPointerExportable 4u

/* For memory that libvgpu does not know, the device is -2 and all but hostPointer is zero. */
typedef struct vgpuPointerAttributes {
	enum vgpuMemoryType type;
	int device;
	void *devicePointer;
	void *hostPointer;
	/* The whole allocation, and a number that no other has had. */
	void *base;
	size_t size;
	unsigned long long id;
	vgpuContext_t context;
	vgpuMemPool_t pool;
	uint64_t flags;
	uint64_t reserved[7];
} vgpuPointerAttributes;

VGPU_API vgpuError_t vgpuPointerGetAttributes(vgpuPointerAttributes *attributes,
					      const void *pointer);
VGPU_API vgpuError_t vgpuMemGetInfo(size_t *available, size_t *total);

/* Lets the importer's device use memory of another one, which it always can. */
#define vgpuIpcMemLazyEnablePeerAccess 1u

/* @pointer is the start of an allocation of vgpuMalloc(). */
VGPU_API vgpuError_t vgpuIpcGetMemHandle(vgpuIpcHandle *handle, void *pointer);
VGPU_API vgpuError_t vgpuIpcOpenMemHandle(void **pointer, vgpuIpcHandle handle, unsigned int flags);
VGPU_API vgpuError_t vgpuIpcCloseMemHandle(void *pointer);
/* Whether this process made the handle, which is of memory or of an event. */
VGPU_API int vgpuIpcHandleIsOwn(const vgpuIpcHandle *handle);

#endif
