/* SPDX-License-Identifier: MIT */
/* Kernels and their arguments. */
#ifndef VGPU_OPENCL_KERNEL_H
#define VGPU_OPENCL_KERNEL_H

#include "../program/program.h"

struct arg {
	/* Its place among the parameters. */
	size_t offset, size;
	bool is_set;
	/* A weak reference to a memory object: the specification forbids a kernel to hold it. */
	void *mem;
	size_t local_size;
};

/* A kernel on one device of its context. */
struct instance {
	/* NULL if the program is not built for the device. */
	struct executable *executable;
	const struct signature *signature;
	vgpuFunction_t function;
	/* Known once it is compiled, which the first launch or query does; -1 until then. */
	atomic_int static_local_size;
};

struct _cl_kernel {
	struct object base;
	cl_program program;
	const struct signature *signature;
	struct arg *args;
	/* Those that depend on the launch, for local memory and images, are filled in then. */
	char *params;
	size_t params_size;
	/* The program runs under `vgpu check`. */
	bool is_checked;
	struct instance instances[];
};

/* Compiles it if need be. */
cl_int kernel_static_local_size(cl_kernel kernel, unsigned int device, size_t *size);
/* Where a local argument of @size bytes goes, if @used bytes are taken. */
size_t place_local(size_t used, size_t size);

#endif
