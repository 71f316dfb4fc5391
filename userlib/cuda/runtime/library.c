// SPDX-License-Identifier: MIT
/* Libraries that are loaded at run time. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

VCU_API cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image,
					enum cudaJitOption *jit_options, void **jit_values,
					unsigned int jit_count, enum cudaLibraryOption *options,
					void **values, unsigned int count)
{
	struct vcu_options jit = { jit_options, jit_values, jit_count };
	struct vcu_options own = { options, values, count };
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vcu_library_load(library, image, jit, own));
}

VCU_API cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
					    enum cudaJitOption *jit_options, void **jit_values,
					    unsigned int jit_count, enum cudaLibraryOption *options,
					    void **values, unsigned int count)
{
	struct vcu_options jit = { jit_options, jit_values, jit_count };
	struct vcu_options own = { options, values, count };
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vcu_library_load_file(library, path, jit, own));
}

VCU_API cudaError_t cudaLibraryUnload(cudaLibrary_t library)
{
	return finish_call(__func__,
			   vcu_enter(VCU_DEVICE | VCU_UNSAFE) ?: vcu_library_unload(library));
}

VCU_API cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library,
					 const char *name)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vcu_library_kernel((void **)kernel, library, name));
}

VCU_API cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *size, cudaLibrary_t library,
					 const char *name)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: vcu_library_global(pointer, size, library, name));
}

VCU_API cudaError_t cudaLibraryGetManaged(void **pointer, size_t *size, cudaLibrary_t library,
					  const char *name)
{
	vgpuError_t error = vcu_enter(VCU_DEVICE);

	return finish_call(__func__, error ?: vcu_library_managed(pointer, size, library, name));
}
