/* SPDX-License-Identifier: MIT */
/* What the host code that clang and vgpu-cc generate calls. */
#ifndef VGPU_CUDA_HOST_REGISTRATION_H
#define VGPU_CUDA_HOST_REGISTRATION_H

#include <stdlib.h>

#include "../api/runtime_calls.h"

extern "C" {

unsigned int __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0,
					 cudaStream_t stream = 0);

#if defined(_OPENMP) && !defined(__CUDA_ARCH__)
/* clang calls this after a dynamic loop. It does nothing, and OpenMP libraries before 19 lack it. */
__attribute__((weak, visibility("hidden"))) void __kmpc_dispatch_deinit(void *, int)
{
}
#endif

/* cuda-ir (tools/ir/) inserts the calls of the rest, after the compiler could see them. */
#ifdef __VGPU_REWRITTEN__
#define __VGPU_KEPT __attribute__((used, nodebug))
#define __VGPU_ONE_A_PROGRAM __attribute__((weak, visibility("hidden")))

struct __vgpu_wrapper {
	int magic, version;
	const void *fatbin;
	const void **linked;
};

void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **module);
void __cudaUnregisterFatBinary(void **module);
void __cudaRegisterManagedVar(void **module, void **slot, char *address, const char *name,
			      int external, size_t size, int constant, int global);
char __cudaInitModule(void **module);

#ifdef __CUDACC_RDC__
/* The linker gathers the wrappers of a program's, or a shared library's, relocatable objects. */
extern const __vgpu_wrapper __start_vgpu_fatbins[] __VGPU_ONE_A_PROGRAM;
extern const __vgpu_wrapper __stop_vgpu_fatbins[] __VGPU_ONE_A_PROGRAM;
__VGPU_ONE_A_PROGRAM __vgpu_wrapper __vgpu_linked_wrapper;
__VGPU_ONE_A_PROGRAM size_t __vgpu_registered_objects;
__VGPU_ONE_A_PROGRAM void **__vgpu_module;

__VGPU_ONE_A_PROGRAM void __vgpu_unregister_relocatable(void)
{
	__cudaUnregisterFatBinary(__vgpu_module);
	free(__vgpu_linked_wrapper.linked);
}

/* Each object's constructor calls this. The first registers the code of all as one module. */
__VGPU_ONE_A_PROGRAM __VGPU_KEPT void __vgpu_register_relocatable(void (*register_symbols)(void **),
								  void *, void *, void *)
{
	size_t count = __stop_vgpu_fatbins - __start_vgpu_fatbins;

	if (!__vgpu_registered_objects) {
		__vgpu_linked_wrapper = __start_vgpu_fatbins[0];
		__vgpu_linked_wrapper.version = 2;
		__vgpu_linked_wrapper.linked = (const void **)calloc(count + 1, sizeof(void *));
		if (!__vgpu_linked_wrapper.linked)
			abort();
		for (size_t i = 0; i < count; i++)
			__vgpu_linked_wrapper.linked[i] = __start_vgpu_fatbins[i].fatbin;
		__vgpu_module = __cudaRegisterFatBinary(&__vgpu_linked_wrapper);
		atexit(__vgpu_unregister_relocatable);
	}
	register_symbols(__vgpu_module);
	if (++__vgpu_registered_objects == count)
		__cudaRegisterFatBinaryEnd(__vgpu_module);
}
#else
static void **__vgpu_module;
#endif

/* On the host, a managed variable is a slot that holds its address once the module is loaded. */
static __VGPU_KEPT void __vgpu_register_managed(void **module, void **slot, char *address,
						const char *name, int external, size_t size,
						int constant,
						int global) __asm__("__vgpu_register_managed");
static __VGPU_KEPT void *__vgpu_managed(void **slot) __asm__("__vgpu_managed");

static void __vgpu_register_managed(void **module, void **slot, char *address, const char *name,
				    int external, size_t size, int constant, int global)
{
	__vgpu_module = module;
	__cudaRegisterManagedVar(module, slot, address, name, external, size, constant, global);
}

static void *__vgpu_managed(void **slot)
{
	if (!*slot)
		__cudaInitModule(__vgpu_module);
	return *slot;
}
#endif
}

#endif
