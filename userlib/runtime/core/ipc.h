/* SPDX-License-Identifier: MIT */
/*
 * Passes descriptors to other processes of the same user, given only the bytes of a handle. A
 * dma-buf or a syncobj cannot be opened through /proc, so the exporter answers on a socket.
 */
#ifndef VGPU_RUNTIME_IPC_H
#define VGPU_RUNTIME_IPC_H

#include "runtime.h"

enum ipc_kind {
	IPC_MEMORY = 1,
	IPC_POOL_MEMORY,
	IPC_EVENT,
};

/* What a handle says about its object. The importer does not trust it. */
struct ipc_object {
	uint64_t kind;
	uint64_t offset;
	uint64_t size;
	uint64_t pool;
};

/* Returns a new descriptor of @object, or a negative errno. An export itself holds none. */
typedef int (*ipc_open_t)(void *object);

struct ipc_export *ipc_offer(ipc_open_t open, void *object);
void ipc_withdraw(struct ipc_export *export);
void ipc_make_handle(vgpuIpcHandle *handle, const struct ipc_export *export,
		     struct ipc_object object);

/* Returns a descriptor or -1. @object gives the kind, and gets the rest. Sleeps. */
int ipc_fetch(const vgpuIpcHandle *handle, struct ipc_object *object);

/* A number that cannot be guessed. */
vgpuError_t ipc_random(void *bytes, size_t size);
void ipc_after_fork(void);

#endif
