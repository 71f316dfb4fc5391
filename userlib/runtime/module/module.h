/* SPDX-License-Identifier: MIT */
/* Libraries, modules, kernels, and the device library that kernels call. */
#ifndef VGPU_RUNTIME_MODULE_H
#define VGPU_RUNTIME_MODULE_H

#include "compiler.h"
#include "../context/context.h"
#include "../stream/stream.h"

/* Every module has one; that of vgpuModuleLoadSources() is its alone. */
struct vgpu_library {
	/* The program's, and one for each module. */
	unsigned int refs;
	/* Copies of the sources, until they have been linked. */
	vgpuSource *sources;
	size_t nr_sources;
	struct vgpu_ptx_module *ptx;
	/* By index of variable, once a module has made them; NULL for those that are not managed. */
	struct allocation **managed;
	bool managed_have_values;
	/* The modules of vgpuLibraryGetModule(), by the slot of their client. */
	struct vgpu_module *modules[MAX_CLIENTS];
};

struct vgpu_function {
	struct vgpu_module *module;
	const struct vgpu_ptx_kernel *kernel;
	/* These are set when it is compiled. */
	struct vgpu_ptx_program *program;
	struct loaded_program loaded;
	uint32_t max_dynamic_shared;
	/* What the device library needs for it, as DEVLIB_* bits. */
	unsigned int needs;
	int carveout;
	/* The shape that its clusters must have, from its text or its attributes; or all 0. */
	uint32_t cluster[3];
	bool allows_large_clusters;
	int cluster_policy;
};

struct vgpu_module {
	struct client *client;
	LIST_ENTRY(vgpu_module) link;
	struct vgpu_library *library;
	/* By index of kernel; each is made when it is first asked for. */
	struct vgpu_function **functions;
	struct vgpu_ptx_placement placement;
	struct vector allocations;
	size_t constant_size;
};

static inline const struct vgpu_profile *device_profile_of(const struct vgpu_function *function)
{
	return &function->module->client->device->be->profile;
}

static inline uint64_t count_of(vgpuDim3 dim)
{
	return (uint64_t)dim.x * dim.y * dim.z;
}

/* Takes the sources, but links nothing yet. The library has one reference. */
struct vgpu_library *library_create(const vgpuSource *sources, size_t count);
/* Needs no lock while no other thread knows the library. */
vgpuError_t library_link(struct vgpu_library *library);
void library_put(struct vgpu_library *library);
vgpuError_t fail_ptx(const struct vgpu_ptx_error *error);

struct vgpu_module *module_create(struct client *client, struct vgpu_library *library);
/* Waits for the work that may use it, and destroys it if it still exists. Sleeps. */
vgpuError_t module_unload(struct vgpu_module *module);
void modules_close(struct client *client);
/* Gives a module's variables their memory and their values. */
vgpuError_t variables_place(struct vgpu_module *module);

/* Checks the handle, and compiles the kernel if need be. Sleeps. */
vgpuError_t function_load(struct vgpu_function *function);
void function_destroy(struct vgpu_function *function);
/* The largest block that can be launched, and the largest that its registers would allow. */
unsigned int function_max_threads(const struct vgpu_function *function);
unsigned int function_advised_threads(const struct vgpu_function *function);

/* cluster.c */
/* Fills in what the kernel says about the shape of the launch. */
vgpuKernelParams cluster_complete(const vgpuKernelParams *params);
vgpuError_t cluster_check(const vgpuKernelParams *whole);
/* For a kernel that needs a shape. A node is not held to this, as it may get one later. */
vgpuError_t cluster_check_given(const vgpuKernelParams *params);
/* What the device allows the kernel; 0 if it has no clusters. */
unsigned int cluster_most_blocks(const struct vgpu_function *function);
vgpuError_t cluster_set_attribute(struct vgpu_function *function, int attribute, int value);

/* Both sleep. */
vgpuError_t launch_check(const vgpuKernelParams *params);
vgpuError_t launch_enqueue(struct vgpu_stream *stream, const vgpuKernelParams *params);
/* Lays out the arguments of a checked launch in the kernel's param_size bytes. */
void launch_pack(const vgpuKernelParams *params, void *buffer);
/* How many blocks an SM keeps resident. */
unsigned int occupancy(const struct vgpu_function *function, size_t threads, size_t dynamic_shared);
/* How many clusters of @size blocks the device keeps resident, if an SM has room for @blocks. */
unsigned int resident_clusters(const struct vgpu_function *function, unsigned int blocks,
			       unsigned int size);

/* What a kernel needs of the device library. */
unsigned int devlib_needs(const struct vgpu_ptx_program *program);
/* Makes what a kernel needs, and tells the launch where that is. */
vgpuError_t devlib_prepare(struct client *client, unsigned int needs,
			   struct vgpu_packet_launch *packet);

/* Writes out what kernels have printed. */
void print_flush(struct client *client);

#endif
