// SPDX-License-Identifier: MIT
/* The memory of a module's variables. Each has an allocation, but constants share one. */
#include <stdlib.h>
#include <string.h>

#include "../memory/tool.h"
#include "module.h"

/* Managed variables outlive contexts. */
static struct heap *managed_heap;

static struct allocation *zeroed(struct heap *heap, struct client *client, size_t size,
				 size_t align)
{
	struct allocation *allocation = heap_alloc(heap, client, max_size(size, 1), align,
						   ROLE_VARIABLE);

	/* A block that is larger than the least size is new. */
	if (allocation && allocation->block->size == BLOCK_SIZE)
		memset(allocation_alias(allocation), 0, size);
	return allocation;
}

static char *place_private(struct vgpu_module *module, size_t size, size_t align)
{
	struct client *client = module->client;
	struct allocation *allocation;

	if (vector_reserve(&module->allocations, 1))
		return NULL;
	allocation = zeroed(client->heaps[HEAP_DEVICE], client, size, align);
	if (!allocation)
		return NULL;
	allocation_give(allocation, client);
	vector_add(&module->allocations, allocation);
	return allocation->address;
}

static char *place_managed(struct vgpu_module *module, uint32_t index)
{
	struct vgpu_library *library = module->library;
	const struct vgpu_ptx_variable *variable = &library->ptx->variables[index];

	if (!managed_heap)
		managed_heap = heap_create(MEMORY_MANAGED);
	if (!library->managed)
		library->managed = zalloc(library->ptx->nr_variables * sizeof(struct allocation *));
	if (!managed_heap || !library->managed)
		return NULL;
	if (!library->managed[index])
		library->managed[index] = zeroed(managed_heap, module->client, variable->size,
						 variable->align);
	return library->managed[index] ? library->managed[index]->address : NULL;
}

/* Leaves each constant's offset in @addresses, and returns the address that those are from. */
static char *place_constants(struct vgpu_module *module, uint64_t *addresses)
{
	const struct vgpu_ptx_module *ptx = module->library->ptx;
	size_t size = 0, align = 1;

	for (uint32_t i = 0; i < ptx->nr_variables; i++) {
		const struct vgpu_ptx_variable *variable = &ptx->variables[i];

		if (variable->space != VGPU_SPACE_CONST)
			continue;
		addresses[i] = round_up(size + min_size(tool_gap(), ALLOCATION_ALIGN),
					max_size(variable->align, 1));
		if (__builtin_add_overflow(addresses[i], variable->size, &size) ||
		    size > INT32_MAX) {
			vgpuSetLastError(vgpuErrorInvalidPtx, "the constants are too large");
			return NULL;
		}
		align = max_size(align, variable->align);
	}
	module->constant_size = size;
	return place_private(module, size, align);
}

static vgpuError_t place_all(struct vgpu_module *module, uint64_t *addresses)
{
	const struct vgpu_ptx_module *ptx = module->library->ptx;
	char *constants = NULL;

	for (uint32_t i = 0; i < ptx->nr_variables; i++) {
		const struct vgpu_ptx_variable *variable = &ptx->variables[i];
		char *base;

		if (variable->space == VGPU_SPACE_CONST) {
			constants = constants ?: place_constants(module, addresses);
			base = constants;
		} else if (variable->managed) {
			base = place_managed(module, i);
		} else {
			base = place_private(module, variable->size, variable->align);
		}
		if (!base)
			return last_error();
		addresses[i] += (uintptr_t)base;
	}
	return vgpuSuccess;
}

vgpuError_t variables_place(struct vgpu_module *module)
{
	struct vgpu_library *library = module->library;
	const struct vgpu_ptx_module *ptx = library->ptx;
	uint64_t *addresses = zalloc(ptx->nr_variables * sizeof(*addresses));

	module->placement.addresses = addresses;
	if (!addresses || place_all(module, addresses))
		return last_error();

	for (uint32_t i = 0; i < ptx->nr_variables; i++) {
		const struct vgpu_ptx_variable *variable = &ptx->variables[i];
		const struct allocation *allocation;
		char *address = (char *)addresses[i];

		tool_variable(addresses[i], variable->size, variable->name);
		if (!variable->initial_size || (variable->managed && library->managed_have_values))
			continue;
		allocation = allocation_find(address);
		vgpu_ptx_initial_value(ptx, i, &module->placement,
				       (char *)allocation_alias(allocation) +
					       (address - allocation->address));
	}
	library->managed_have_values = true;
	return vgpuSuccess;
}
