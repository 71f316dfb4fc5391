// SPDX-License-Identifier: MIT
/* Modules. */
#include <stdlib.h>

#include "api.h"
#include "cuda/cuda.h"

vgpuError_t load_sources(CUmodule *module, const struct vcu_sources *sources)
{
	vgpuError_t error;

	error = vcu_sources_check(sources);
	return error ?: vgpuModuleLoadSources(module, sources->items, sources->count);
}

vgpuError_t load_image(CUmodule *module, const void *image, size_t size, const char *name)
{
	struct vcu_sources sources = { .name = name };
	vgpuError_t error = vcu_sources_add(&sources, image, size);

	if (!error)
		error = load_sources(module, &sources);
	vcu_sources_free(&sources);
	return error;
}

static vgpuError_t load_file(CUmodule *module, const char *path)
{
	void *data;
	size_t size;
	vgpuError_t error = vcu_read_file(path, &data, &size);

	if (!error)
		error = load_image(module, data, size, path);
	free(data);
	return error;
}

VCU_API CUresult cuModuleLoad(CUmodule *module, const char *path)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: load_file(module, path));
}

VCU_API CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: load_image(module, image, VCU_SIZE_UNKNOWN, NULL));
}

VCU_API CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: load_image(module, image, VCU_SIZE_UNKNOWN, NULL));
}

VCU_API CUresult cuModuleUnload(CUmodule module)
{
	return finish_call(__func__,
			   vcu_enter(VCU_OBJECT | VCU_UNSAFE) ?: vgpuModuleUnload(module));
}

VCU_API CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
	return finish_call(__func__, vcu_enter(VCU_INIT) ?: STORE(mode, CU_MODULE_LAZY_LOADING));
}

VCU_API CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT);

	return finish_call(__func__, error ?: vcu_module_function(function, module, name));
}

VCU_API CUresult cuModuleGetFunctionCount(unsigned int *count, CUmodule module)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	return finish_call(__func__, error ?: vgpuModuleGetFunctionCount(count, module));
}

VCU_API CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned int count,
					    CUmodule module)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT | VCU_BY_HANDLE);

	if (!error)
		error = vgpuModuleEnumerateFunctions(functions, count, module);
	return finish_call(__func__, error);
}

VCU_API CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size, CUmodule module,
				      const char *name)
{
	vgpuError_t error = vcu_enter(VCU_OBJECT);

	if (!error)
		error = vcu_module_global((void **)address, size, module, name);
	return finish_call(__func__, error);
}
