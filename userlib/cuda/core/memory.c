// SPDX-License-Identifier: MIT
/* Where CUDA is stricter than libvgpu about which memory or handle a call takes. */
#include "core.h"
#include "cuda/driver_types.h"

static vgpuPointerAttributes describe(const void *pointer)
{
	vgpuPointerAttributes found = {};

	vgpuPointerGetAttributes(&found, pointer);
	return found;
}

static vgpuError_t check_unmanaged(const void *pointer, vgpuError_t error)
{
	if (describe(pointer).type == vgpuMemoryTypeManaged)
		return REFUSE(error, "%p is managed memory, which this call does not take",
			      pointer);
	return vgpuSuccess;
}

vgpuError_t vcu_malloc_pitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
	size_t size;

	if (__builtin_mul_overflow(width, height, &size))
		return INVALID("%zu rows of %zu bytes are too many", height, width);
	return vgpuMallocPitch(pointer, pitch, height ? width : 0, height);
}

vgpuError_t vcu_free_async(void *pointer, vgpuStream_t stream)
{
	return check_unmanaged(pointer, vgpuErrorNotSupported) ?: vgpuFreeAsync(pointer, stream);
}

vgpuError_t vcu_check_write(const void *address, size_t size, unsigned int flags)
{
	if ((uintptr_t)address % size)
		return DISALLOWED("%p is not aligned to %zu bytes", address, size);
	return vcu_only_flags(flags, 0) ?: check_unmanaged(address, vgpuErrorInvalidValue);
}

static vgpuError_t check_programs_own(const vgpuPointerAttributes *found)
{
	if (found->type && !(found->flags & vgpuPointerRegistered))
		return INVALID("the memory at %p is CUDA's own", found->base);
	return vgpuSuccess;
}

vgpuError_t vcu_host_register(void *pointer, size_t size, unsigned int flags)
{
	vgpuPointerAttributes found = describe(pointer);

	return check_programs_own(&found) ?: vgpuHostRegister(pointer, size, flags);
}

vgpuError_t vcu_host_unregister(void *pointer)
{
	vgpuPointerAttributes found = describe(pointer);

	if (found.type && pointer != found.base)
		return INVALID("%p is not the start of its range", pointer);
	return NEED(pointer) ?: check_programs_own(&found) ?: vgpuHostUnregister(pointer);
}

vgpuError_t vcu_host_device_pointer(void **device, void *host, unsigned int flags)
{
	vgpuError_t error = check_unmanaged(host, vgpuErrorInvalidValue);

	return error ?: vgpuHostGetDevicePointer(device, host, flags);
}

/* A GPU leaves out one flag of each kind of memory. */
vgpuError_t vcu_host_flags(unsigned int *flags, void *host)
{
	vgpuError_t error = vgpuHostGetFlags(flags, host);
	bool registered = describe(host).flags & vgpuPointerRegistered;

	if (!error)
		*flags &= ~(registered ? cudaHostRegisterReadOnly : cudaHostAllocPortable);
	return error;
}

vgpuError_t vcu_export_memory(void *handle, void *pointer)
{
	return vgpuIpcGetMemHandle(handle, describe(pointer).base ?: pointer);
}

/* Each of CUDA's IPC handles is 64 opaque bytes. */
static vgpuError_t read_handle(vgpuIpcHandle *handle, const void *bytes)
{
	memcpy(handle, bytes, sizeof(*handle));
	if (vgpuIpcHandleIsOwn(handle))
		return REFUSE(vgpuErrorInvalidContext, "a process cannot open a handle of its own");
	return vgpuSuccess;
}

vgpuError_t vcu_open_memory(void **pointer, const void *bytes, unsigned int flags)
{
	vgpuIpcHandle handle;

	if (flags != cudaIpcMemLazyEnablePeerAccess)
		return DISALLOWED("the flags must ask for lazy peer access");
	return read_handle(&handle, bytes) ?: vgpuIpcOpenMemHandle(pointer, handle, flags);
}

vgpuError_t vcu_export_event(void *handle, vgpuEvent_t event)
{
	return NEED(event) ?: vgpuIpcGetEventHandle(handle, event);
}

vgpuError_t vcu_open_event(vgpuEvent_t *event, const void *bytes)
{
	vgpuIpcHandle handle;

	return read_handle(&handle, bytes) ?: vgpuIpcOpenEventHandle(event, handle);
}
