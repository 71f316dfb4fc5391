// SPDX-License-Identifier: MIT
/* The calls that a CUDA compiler puts into host code. They run before main() and open no device. */
#include <stdio.h>

#include "api.h"

/* The arguments of one <<<>>> may launch kernels themselves, so configurations nest. */
#define MAX_NESTING 16

struct configuration {
	dim3 grid, block;
	size_t shared_size;
	cudaStream_t stream;
};

/* A ring, so that one left behind by an exception does no harm. */
static __thread struct configuration configurations[MAX_NESTING];
static __thread unsigned int depth;

static void add_symbol(void **handle, enum vcu_symbol_kind kind, const void *key, const char *name)
{
	vgpuError_t error = vcu_library_add_symbol((struct vcu_library *)handle, kind, key, name);

	if (error)
		finish_call(name, error);
}

VCU_API void **__cudaRegisterFatBinary(void *wrapper)
{
	return (void **)vcu_library_register(wrapper);
}

VCU_API void __cudaRegisterFatBinaryEnd(void **handle)
{
}

VCU_API void __cudaUnregisterFatBinary(void **handle)
{
	vcu_library_unregister((struct vcu_library *)handle);
}

/* These five are passed more than is declared here; the PTX says the same. */
VCU_API void __cudaRegisterFunction(void **handle, const char *stub, char *unused, const char *name)
{
	add_symbol(handle, VCU_KERNEL, stub, name);
}

VCU_API void __cudaRegisterVar(void **handle, char *shadow, char *unused, const char *name)
{
	add_symbol(handle, VCU_VARIABLE, shadow, name);
}

/* From vgpu-cc, where a reference is a variable that holds an object. */
VCU_API void __cudaRegisterTexture(void **handle, void *reference, char *unused, const char *name)
{
	add_symbol(handle, VCU_VARIABLE, reference, name);
}

VCU_API void __cudaRegisterSurface(void **handle, void *reference, char *unused, const char *name)
{
	add_symbol(handle, VCU_VARIABLE, reference, name);
}

VCU_API void __cudaRegisterManagedVar(void **handle, void **pointer, char *unused, const char *name)
{
	*pointer = NULL;
	add_symbol(handle, VCU_MANAGED, pointer, name);
}

/* Comes just before the host uses a managed variable, and the caller ignores a failure. */
VCU_API char __cudaInitModule(void **handle)
{
	vgpuModule_t module;
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_IN_CALLBACK | VCU_AFTER_FAULT);

	if (!error)
		error = vcu_library_module(&module, (struct vcu_library *)handle);
	if (!finish_call(__func__, error))
		return 1;
	fprintf(stderr, "vgpu: the program's managed variables have no memory: %s\n",
		vgpuGetLastErrorMessage());
	return 0;
}

VCU_API unsigned int __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_size,
						 cudaStream_t stream)
{
	configurations[depth++ % MAX_NESTING] = (struct configuration){ grid, block, shared_size,
									stream };
	return 0;
}

VCU_API cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_size,
					       cudaStream_t *stream)
{
	const struct configuration *top;

	if (!depth)
		return finish_call(__func__, FAILURE(cudaErrorMissingConfiguration,
						     "a kernel was called without <<<>>>"));
	top = &configurations[--depth % MAX_NESTING];
	*grid = top->grid;
	*block = top->block;
	*shared_size = top->shared_size;
	*stream = top->stream;
	return cudaSuccess;
}
