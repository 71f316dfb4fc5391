// SPDX-License-Identifier: MIT
/* The calls that take options for a compiler and give back its log: one load, and the linker. */
#include <ar.h>
#include <elf.h>
#include <stdlib.h>

#include "api.h"
#include "cuda/cuda.h"

struct CUlinkState_st {
	struct vcu_sources sources;
	struct vcu_results results;
	void *image;
};

static vgpuError_t load_with_options(CUmodule *module, const void *image, unsigned int count,
				     CUjit_option *options, void **values)
{
	struct vcu_results results;
	vgpuError_t error;

	error = vcu_read_options(&results, VCU_FOR_LOAD,
				 (struct vcu_options){ options, values, count });
	if (!error)
		error = vcu_give_results(&results,
					 load_image(module, image, VCU_SIZE_UNKNOWN, NULL));
	return error;
}

VCU_API CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned int count,
				    CUjit_option *options, void **values)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = load_with_options(module, image, count, options, values);
	return finish_call(__func__, error);
}

static vgpuError_t link_create(unsigned int count, CUjit_option *options, void **values,
			       CUlinkState *state)
{
	CUlinkState created = calloc(1, sizeof(*created));
	vgpuError_t error;

	if (!created)
		return OUT_OF_MEMORY();
	error = vcu_read_options(&created->results, VCU_FOR_LINK,
				 (struct vcu_options){ options, values, count });
	if (!error)
		error = STORE(state, created);
	if (error)
		free(created);
	return error;
}

/* A text is checked alone when it is added, and left out if it is invalid. */
static vgpuError_t add_code(struct vcu_sources *sources, const void *data, size_t size)
{
	size_t index = sources->count;
	vgpuError_t error = vcu_sources_add(sources, data, size);
	vgpuSource *text;

	if (error || index == sources->count || !(sources->items[index].flags & vgpuSourceChecked))
		return error;
	text = &sources->items[index];
	text->flags &= ~vgpuSourceChecked;
	error = vgpuSourceCheck(text);
	if (!error)
		return vgpuSuccess;
	free((char *)text->name);
	free((char *)text->ptx);
	sources->count--;
	return error;
}

static vgpuError_t check_state(CUlinkState state)
{
	return state ? vgpuSuccess : FAILURE(vgpuErrorInvalidResourceHandle, "the linker is NULL");
}

static vgpuError_t check_input_options(CUlinkState state, unsigned int count, CUjit_option *options,
				       void **values)
{
	struct vcu_results none;
	vgpuError_t error;

	error = check_state(state);
	if (!error)
		error = vcu_read_options(&none, VCU_FOR_INPUT,
					 (struct vcu_options){ options, values, count });
	return error;
}

static vgpuError_t add_host_file(struct vcu_sources *sources, const void *data, size_t size,
				 bool is_archive)
{
	const char *magic = is_archive ? ARMAG : ELFMAG;

	if (size < strlen(magic) || memcmp(data, magic, strlen(magic)) != 0)
		return REFUSE(vgpuErrorUnknown, "the input is not an %s",
			      is_archive ? "archive" : "object");
	return vcu_sources_add_embedded(sources, data, size, is_archive ? vgpuSourceOptional : 0);
}

static vgpuError_t add_input(struct vcu_sources *sources, CUjitInputType type, const void *data,
			     size_t size)
{
	if (!data || !size)
		return DISALLOWED("the input is empty");
	switch (type) {
	case CU_JIT_INPUT_CUBIN:
	case CU_JIT_INPUT_PTX:
	case CU_JIT_INPUT_FATBINARY:
		return add_code(sources, data, size);
	case CU_JIT_INPUT_OBJECT:
	case CU_JIT_INPUT_LIBRARY:
		return add_host_file(sources, data, size, type == CU_JIT_INPUT_LIBRARY);
	case CU_JIT_INPUT_NVVM:
		return UNSUPPORTED("the linker takes PTX, and files that hold it");
	default:
		return INVALID("%d is not a type of input", type);
	}
}

static vgpuError_t link_add(CUlinkState state, CUjitInputType type, const void *data, size_t size,
			    const char *name)
{
	state->sources.name = name && *name ? name : NULL;
	return vcu_give_results(&state->results, add_input(&state->sources, type, data, size));
}

static vgpuError_t link_add_file(CUlinkState state, CUjitInputType type, const char *path)
{
	void *data;
	size_t size;
	vgpuError_t error = vcu_read_file(path, &data, &size);

	if (!error)
		error = link_add(state, type, data, size, path);
	free(data);
	return error;
}

/* The result is the texts themselves. They are loaded once here, to report errors in this call. */
static vgpuError_t link_complete(CUlinkState state, void **image, size_t *size)
{
	vgpuError_t error;
	CUmodule module;
	size_t packed;

	error = check_state(state) ?: NEED(image);
	if (error)
		return error;
	free(state->image);
	state->image = NULL;
	error = load_sources(&module, &state->sources);
	if (!error)
		error = vgpuModuleUnload(module);
	if (!error)
		error = vcu_sources_pack(&state->sources, &state->image, &packed);
	if (!error) {
		*image = state->image;
		if (size)
			*size = packed;
	}
	return vcu_give_results(&state->results, error);
}

static vgpuError_t link_destroy(CUlinkState state)
{
	if (!state)
		return check_state(state);
	vcu_sources_free(&state->sources);
	free(state->image);
	free(state);
	return vgpuSuccess;
}

VCU_API CUresult cuLinkCreate_v2(unsigned int count, CUjit_option *options, void **values,
				 CUlinkState *state)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: link_create(count, options, values, state));
}

VCU_ALIAS(cuLinkCreate, cuLinkCreate_v2);

VCU_API CUresult cuLinkAddData_v2(CUlinkState state, CUjitInputType type, void *data, size_t size,
				  const char *name, unsigned int count, CUjit_option *options,
				  void **values)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = check_input_options(state, count, options, values);
	return finish_call(__func__, error ?: link_add(state, type, data, size, name));
}

VCU_ALIAS(cuLinkAddData, cuLinkAddData_v2);

VCU_API CUresult cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char *path,
				  unsigned int count, CUjit_option *options, void **values)
{
	vgpuError_t error = vcu_enter(VCU_EARLY);

	if (!error)
		error = check_input_options(state, count, options, values);
	return finish_call(__func__, error ?: link_add_file(state, type, path));
}

VCU_ALIAS(cuLinkAddFile, cuLinkAddFile_v2);

VCU_API CUresult cuLinkComplete(CUlinkState state, void **image, size_t *size)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: link_complete(state, image, size));
}

VCU_API CUresult cuLinkDestroy(CUlinkState state)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: link_destroy(state));
}
