// SPDX-License-Identifier: MIT
/* Kernels: compiling them when they are needed, and their attributes. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../core/tool.h"
#include "../device/device.h"
#include "module.h"

/* What a GPU reports for an empty kernel. */
#define LEAST_REGISTERS 4

void function_destroy(struct vgpu_function *function)
{
	if (!function)
		return;
	if (function->program) {
		vgpu_be_program_destroy(function->module->client->be, function->loaded.handle);
		map_remove(&function->module->client->programs, function->loaded.handle);
		vgpu_ptx_program_free(function->program);
	}
	handle_remove(function);
	free(function);
}

/* Works on references and copies, since the module may be unloaded while it sleeps. */
static struct vgpu_ptx_program *compile(const struct vgpu_function *function)
{
	struct vgpu_library *library = function->module->library;
	struct vgpu_ptx_placement placement = function->module->placement;
	size_t size = library->ptx->nr_variables * sizeof(*placement.addresses);
	uint32_t index = function->kernel - library->ptx->kernels;
	unsigned int flags = TOOL_HAS(spaces_memory) ? VGPU_PTX_SPACE_SHARED | VGPU_PTX_NOTICES : 0;
	struct vgpu_ptx_program *program;
	uint64_t *addresses = zalloc(size);
	struct vgpu_ptx_error error;

	if (!addresses)
		return NULL;
	placement.addresses = memcpy(addresses, placement.addresses, size);
	library->refs++;
	runtime_unlock();
	program = vgpu_ptx_compile(library->ptx, index, &placement, flags, &error);
	runtime_lock();
	library_put(library);
	free(addresses);
	if (!program)
		fail_ptx(&error);
	return program;
}

/* Those that the kernel needs, but no more than its bounds would leave to a GPU's compiler. */
static uint32_t count_registers(const struct vgpu_function *function,
				const struct vgpu_ptx_program *program)
{
	const struct vgpu_profile *profile = device_profile_of(function);
	const struct vgpu_ptx_kernel *kernel = function->kernel;
	size_t warps = round_up(function_max_threads(function), VGPU_WARP_SIZE) / VGPU_WARP_SIZE;
	size_t most = min_size(kernel->max_registers ?: MAX_THREAD_REGISTERS, MAX_THREAD_REGISTERS);

	if (kernel->min_blocks <= min_size(profile->sm_blocks, profile->sm_warps / warps))
		warps *= kernel->min_blocks ?: 1;
	if (kernel->max_threads[0] || kernel->required_threads[0])
		most = min_size(most, registers_for(profile, warps));
	return min_size(program->most_live + LEAST_REGISTERS, most);
}

/* From 9.0 on, a kernel that declares more than the default has opted in by that. */
static uint32_t shared_limit(const struct vgpu_profile *profile, uint32_t declared)
{
	if (profile->capability >= 90 && declared > profile->default_shared_size)
		return profile->block_shared_size;
	return profile->default_shared_size;
}

static vgpuError_t install(struct vgpu_function *function, struct vgpu_ptx_program *program)
{
	uint32_t most_shared = shared_limit(device_profile_of(function), program->shared_size);
	struct client *client = function->module->client;
	const char *name = function->kernel->name;
	char why[VGPU_BE_WHY_SIZE] = "";
	int ret;

	if (program->shared_size > most_shared)
		return fail(vgpuErrorInvalidPtx,
			    "kernel %s has %u bytes of static shared memory, and the limit is %u",
			    name, program->shared_size, most_shared);
	ret = vgpu_be_program_create(client->be, program->image, program->image_size,
				     &function->loaded.handle, why);
	if (ret == -EINVAL)
		return fail(vgpuErrorInvalidKernelImage, "the device refused kernel %s: %s", name,
			    why);
	if (ret == -E2BIG)
		return fail(vgpuErrorMemoryAllocation,
			    "kernel %s is too large: %s, and nothing can raise that", name, why);
	if (ret)
		return fail_request(client, VGPU_BE_PROGRAM, ret, "load a kernel");
	if (map_put(&client->programs, function->loaded.handle, &function->loaded)) {
		vgpu_be_program_destroy(client->be, function->loaded.handle);
		return last_error();
	}
	function->loaded.name = name;
	function->loaded.image = program->image;
	function->loaded.image_size = program->image_size;
	function->loaded.shared_size = program->shared_size;
	function->loaded.registers = count_registers(function, program);
	memcpy(function->cluster, function->kernel->clusters.shape, sizeof(function->cluster));
	function->program = program;
	function->needs = devlib_needs(program);
	function->max_dynamic_shared = most_shared - program->shared_size;
	return vgpuSuccess;
}

vgpuError_t function_load(struct vgpu_function *function)
{
	vgpuError_t err = handle_check(function, HANDLE_FUNCTION);
	struct vgpu_ptx_program *program;

	if (err || function->program)
		return err;
	program = compile(function);
	if (!program)
		return last_error();
	err = handle_check(function, HANDLE_FUNCTION);
	/* Another thread may have been quicker. */
	if (!err && !function->program) {
		err = install(function, program);
		if (!err)
			return vgpuSuccess;
	}
	vgpu_ptx_program_free(program);
	return err;
}

unsigned int function_max_threads(const struct vgpu_function *function)
{
	const struct vgpu_ptx_kernel *kernel = function->kernel;
	const uint32_t *bound = kernel->required_threads[0] ? kernel->required_threads :
							      kernel->max_threads;
	size_t threads = bound[0] ? 1 : VGPU_MAX_BLOCK_THREADS;

	for (int i = 0; i < 3; i++)
		threads = min_size(threads * max_size(bound[i], 1), VGPU_MAX_BLOCK_THREADS);
	return threads;
}

unsigned int function_advised_threads(const struct vgpu_function *function)
{
	size_t warps = vgpu_register_warps(device_profile_of(function), function->loaded.registers);

	return min_size(function_max_threads(function), warps * VGPU_WARP_SIZE);
}

vgpuError_t vgpuFuncLoad(vgpuFunction_t function)
{
	API_CALL;

	return function_load(function);
}

vgpuError_t vgpuFuncGetAttribute(int *value, int attribute, vgpuFunction_t function)
{
	API_CALL;
	const struct vgpu_ptx_program *program;

	if (function_load(function))
		return last_error();
	if (!value)
		return fail_null("value");
	program = function->program;

	const long long values[] = {
		[vgpuFuncAttributeMaxThreadsPerBlock] = function_advised_threads(function),
		[vgpuFuncAttributeSharedSizeBytes] = program->shared_size,
		[vgpuFuncAttributeConstSizeBytes] = (int)function->module->constant_size,
		[vgpuFuncAttributeLocalSizeBytes] = program->local_size,
		[vgpuFuncAttributeNumRegs] = function->loaded.registers,
		[vgpuFuncAttributePtxVersion] = function->kernel->target,
		[vgpuFuncAttributeBinaryVersion] = device_profile_of(function)->capability,
		[vgpuFuncAttributeMaxDynamicSharedMemorySize] = function->max_dynamic_shared,
		[vgpuFuncAttributePreferredSharedMemoryCarveout] = function->carveout,
		[vgpuFuncAttributeClusterDimMustBeSet] = function->kernel->clusters.are_required,
		[vgpuFuncAttributeRequiredClusterWidth] = function->cluster[0],
		[vgpuFuncAttributeRequiredClusterHeight] = function->cluster[1],
		[vgpuFuncAttributeRequiredClusterDepth] = function->cluster[2],
		[vgpuFuncAttributeNonPortableClusterSizeAllowed] = function->allows_large_clusters,
		[vgpuFuncAttributeClusterSchedulingPolicyPreference] = function->cluster_policy,
	};

	if (attribute < 0 || attribute >= (int)ARRAY_SIZE(values))
		return fail(vgpuErrorInvalidValue, "there is no function attribute %d", attribute);
	*value = (int)values[attribute];
	return vgpuSuccess;
}

vgpuError_t vgpuFuncSetAttribute(vgpuFunction_t function, int attribute, int value)
{
	API_CALL;
	int most;

	if (function_load(function))
		return last_error();
	switch (attribute) {
	case vgpuFuncAttributeMaxDynamicSharedMemorySize:
		most = (int)(device_profile_of(function)->block_shared_size -
			     function->program->shared_size);
		if (value < 0 || value > most)
			return fail(vgpuErrorInvalidValue,
				    "kernel %s can have %d bytes of dynamic shared memory, not %d",
				    function->kernel->name, most, value);
		function->max_dynamic_shared = value;
		return vgpuSuccess;
	case vgpuFuncAttributePreferredSharedMemoryCarveout:
		if (value < -1 || value > 100)
			return fail(vgpuErrorInvalidValue, "a carveout is a percentage or -1");
		function->carveout = value;
		return vgpuSuccess;
	case vgpuFuncAttributeRequiredClusterWidth ... vgpuFuncAttributeClusterSchedulingPolicyPreference:
		return cluster_set_attribute(function, attribute, value);
	default:
		return fail(vgpuErrorInvalidValue, "function attribute %d cannot be set",
			    attribute);
	}
}

static vgpuError_t check_query(const struct vgpu_function *function, const void *result)
{
	return result ? handle_check(function, HANDLE_FUNCTION) : fail_null("the result");
}

vgpuError_t vgpuFuncGetName(const char **name, vgpuFunction_t function)
{
	API_CALL;
	vgpuError_t err = check_query(function, name);

	if (!err)
		*name = function->kernel->name;
	return err;
}

vgpuError_t vgpuFuncGetModule(vgpuModule_t *module, vgpuFunction_t function)
{
	API_CALL;
	vgpuError_t err = check_query(function, module);

	if (!err)
		*module = function->module;
	return err;
}

vgpuError_t vgpuFuncGetParamCount(vgpuFunction_t function, size_t *count)
{
	API_CALL;
	vgpuError_t err = check_query(function, count);

	if (!err)
		*count = function->kernel->nr_params;
	return err;
}

vgpuError_t vgpuFuncGetParamInfo(vgpuFunction_t function, size_t index, size_t *offset,
				 size_t *size)
{
	API_CALL;
	const struct vgpu_ptx_kernel *kernel;

	if (handle_check(function, HANDLE_FUNCTION))
		return last_error();
	kernel = function->kernel;
	if (index >= kernel->nr_params)
		return fail(vgpuErrorInvalidValue, "kernel %s has only %u parameters", kernel->name,
			    kernel->nr_params);
	if (offset)
		*offset = kernel->params[index].offset;
	if (size)
		*size = kernel->params[index].size;
	return vgpuSuccess;
}
