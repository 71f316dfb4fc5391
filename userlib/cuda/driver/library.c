// SPDX-License-Identifier: MIT
/* Libraries. */
#include "api.h"
#include "cuda/cuda.h"

VCU_API CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *jit_options,
				   void **jit_values, unsigned int jit_count,
				   CUlibraryOption *options, void **values, unsigned int count)
{
	struct vcu_options jit = { jit_options, jit_values, jit_count };
	struct vcu_options own = { options, values, count };
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_library_load(library, image, jit, own));
}

VCU_API CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path,
				       CUjit_option *jit_options, void **jit_values,
				       unsigned int jit_count, CUlibraryOption *options,
				       void **values, unsigned int count)
{
	struct vcu_options jit = { jit_options, jit_values, jit_count };
	struct vcu_options own = { options, values, count };
	vgpuError_t error = vcu_enter(VCU_INIT);

	return finish_call(__func__, error ?: vcu_library_load_file(library, path, jit, own));
}

VCU_API CUresult cuLibraryUnload(CUlibrary library)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE | VCU_UNSAFE);

	return finish_call(__func__, error ?: vcu_library_unload(library));
}

VCU_API CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	return finish_call(__func__, error ?: vcu_library_kernel((void **)kernel, library, name));
}

VCU_API CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_BY_HANDLE);

	return finish_call(__func__, error ?: vcu_library_module(module, library));
}

VCU_API CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *size, CUlibrary library,
				    const char *name)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT | VCU_BY_HANDLE);

	if (!error)
		error = vcu_library_global((void **)address, size, library, name);
	return finish_call(__func__, error);
}

VCU_API CUresult cuLibraryGetManaged(CUdeviceptr *address, size_t *size, CUlibrary library,
				     const char *name)
{
	vgpuError_t error = vcu_enter(VCU_INIT | VCU_BY_HANDLE);

	if (!error)
		error = vcu_library_managed((void **)address, size, library, name);
	return finish_call(__func__, error);
}
