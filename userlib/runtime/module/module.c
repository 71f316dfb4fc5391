// SPDX-License-Identifier: MIT
/* Modules: a library in one context. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../os/files.h"
#include "../memory/memory.h"
#include "module.h"

static void module_destroy(struct vgpu_module *module)
{
	struct vgpu_library *library = module->library;

	for (uint32_t i = 0; module->functions && i < library->ptx->nr_kernels; i++)
		function_destroy(module->functions[i]);
	free(module->functions);
	for (size_t i = 0; i < module->allocations.count; i++)
		allocation_release(module->allocations.items[i]);
	vector_free(&module->allocations);
	free((void *)module->placement.addresses);
	if (library->modules[module->client->slot] == module)
		library->modules[module->client->slot] = NULL;
	library_put(library);
	LIST_REMOVE(module, link);
	handle_remove(module);
	free(module);
}

struct vgpu_module *module_create(struct client *client, struct vgpu_library *library)
{
	const struct vgpu_ptx_module *ptx = library->ptx;
	struct vgpu_module *module;

	if (ptx->nr_function_ids > UINT32_MAX - client->next_function_id) {
		vgpuSetLastError(vgpuErrorMemoryAllocation,
				 "the context has no code addresses left");
		return NULL;
	}
	module = handle_new(HANDLE_MODULE, sizeof(*module));
	if (!module)
		return NULL;
	module->client = client;
	module->library = library;
	library->refs++;
	LIST_INSERT_HEAD(&client->modules, module, link);
	module->placement.sm_warps = client->device->be->profile.sm_warps;
	module->placement.first_function_id = client->next_function_id;
	module->functions = zalloc(ptx->nr_kernels * sizeof(struct vgpu_function *));
	if (!module->functions || variables_place(module)) {
		module_destroy(module);
		return NULL;
	}
	client->next_function_id += ptx->nr_function_ids;
	return module;
}

vgpuError_t module_unload(struct vgpu_module *module)
{
	vgpuError_t err = streams_drain(module->client);

	if (!err && handle_is(module, HANDLE_MODULE))
		module_destroy(module);
	return err;
}

void modules_close(struct client *client)
{
	struct vgpu_module *module, *next;

	for (module = LIST_FIRST(&client->modules); module; module = next) {
		next = LIST_NEXT(module, link);
		module_destroy(module);
	}
}

vgpuError_t vgpuModuleLoadSources(vgpuModule_t *module, const vgpuSource *sources, size_t count)
{
	API_CALL;
	struct vgpu_library *library;
	struct client *client;
	vgpuError_t err;

	if (!module)
		return fail_null("module");
	*module = NULL;
	library = client_current() ? library_create(sources, count) : NULL;
	if (!library)
		return last_error();
	runtime_unlock();
	err = library_link(library);
	runtime_lock();
	client = err ? NULL : client_current();
	if (client)
		*module = module_create(client, library);
	library_put(library);
	return *module ? vgpuSuccess : last_error();
}

vgpuError_t vgpuModuleLoadData(vgpuModule_t *module, const char *ptx)
{
	return vgpuModuleLoadSources(module, &(vgpuSource){ .ptx = ptx }, 1);
}

vgpuError_t vgpuModuleLoad(vgpuModule_t *module, const char *path)
{
	char *text = NULL;
	size_t room = 0;
	vgpuError_t err;
	FILE *file;

	if (!path)
		return fail_null("path");
	file = file_open(path, "r");
	if (!file)
		return fail(vgpuErrorFileNotFound, "cannot open %s: %s", path, strerror(errno));
	if (getdelim(&text, &room, '\0', file) >= 0)
		err = vgpuModuleLoadSources(module, &(vgpuSource){ .name = path, .ptx = text }, 1);
	else if (feof(file))
		err = fail(vgpuErrorInvalidPtx, "%s is empty", path);
	else
		err = fail(vgpuErrorFileNotFound, "cannot read %s: %s", path, strerror(errno));
	free(text);
	fclose(file);
	return err;
}

vgpuError_t vgpuModuleUnload(vgpuModule_t module)
{
	API_CALL;
	vgpuError_t err = handle_check(module, HANDLE_MODULE);

	if (!err && module->library->modules[module->client->slot] == module)
		return fail(vgpuErrorNotPermitted,
			    "the module belongs to a library, and goes with that");
	return err || runtime.exiting ? err : module_unload(module);
}

static struct vgpu_function *function_at(struct vgpu_module *module, uint32_t index)
{
	struct vgpu_function *function = module->functions[index];

	if (function)
		return function;
	function = handle_new(HANDLE_FUNCTION, sizeof(*function));
	if (!function)
		return NULL;
	function->module = module;
	function->kernel = &module->library->ptx->kernels[index];
	function->carveout = -1;
	module->functions[index] = function;
	return function;
}

vgpuError_t vgpuModuleGetFunction(vgpuFunction_t *function, vgpuModule_t module, const char *name)
{
	API_CALL;
	int index;

	if (handle_check(module, HANDLE_MODULE))
		return last_error();
	if (!function || !name)
		return fail_null("function or name");
	index = vgpu_ptx_find_kernel(module->library->ptx, name);
	if (index < 0)
		return fail(vgpuErrorSymbolNotFound, "the module has no kernel %s", name);
	*function = function_at(module, index);
	return *function ? vgpuSuccess : last_error();
}

vgpuError_t vgpuModuleGetFunctionCount(unsigned int *count, vgpuModule_t module)
{
	API_CALL;

	if (handle_check(module, HANDLE_MODULE))
		return last_error();
	if (!count)
		return fail_null("count");
	*count = module->library->ptx->nr_kernels;
	return vgpuSuccess;
}

vgpuError_t vgpuModuleEnumerateFunctions(vgpuFunction_t *functions, unsigned int count,
					 vgpuModule_t module)
{
	API_CALL;

	if (handle_check(module, HANDLE_MODULE))
		return last_error();
	if (count && !functions)
		return fail_null("functions");
	for (uint32_t i = 0; i < count && i < module->library->ptx->nr_kernels; i++) {
		functions[i] = function_at(module, i);
		if (!functions[i])
			return last_error();
	}
	return vgpuSuccess;
}

vgpuError_t vgpuModuleGetGlobal(void **pointer, size_t *size, vgpuModule_t module, const char *name)
{
	API_CALL;
	int index;

	if (handle_check(module, HANDLE_MODULE))
		return last_error();
	if (!name)
		return fail_null("name");
	index = vgpu_ptx_find_variable(module->library->ptx, name);
	if (index < 0)
		return fail(vgpuErrorSymbolNotFound, "the module has no variable %s", name);
	if (pointer)
		*pointer = (void *)module->placement.addresses[index];
	if (size)
		*size = module->library->ptx->variables[index].size;
	return vgpuSuccess;
}
