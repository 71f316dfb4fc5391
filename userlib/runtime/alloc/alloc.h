/* SPDX-License-Identifier: MIT */
/* What the calls through which a program gets and frees memory share. */
#ifndef VGPU_RUNTIME_ALLOC_H
#define VGPU_RUNTIME_ALLOC_H

#include "../core/ipc.h"
#include "../memory/memory.h"

/* Looks up device memory, or pinned memory of the @host, to free. A tool hears of errors. */
struct allocation *allocation_to_free(void *pointer, bool host);

/* Waits for the clients that can reach an allocation, and then releases it. Sleeps. */
vgpuError_t allocation_free(struct allocation *allocation);

/* Makes a handle for another process, or opens one as a new allocation. */
vgpuError_t allocation_export(vgpuIpcHandle *handle, const struct allocation *allocation,
			      struct ipc_object object);
/* Sleeps. */
struct allocation *allocation_import(const vgpuIpcHandle *handle, struct ipc_object *object,
				     const struct access_list *access);

vgpuError_t check_access_flags(unsigned int access);

#endif
