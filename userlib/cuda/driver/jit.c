// SPDX-License-Identifier: MIT
/* The calls that take options for a compiler and give back its log: one load, and the linker. */
#include <stdio.h>
#include <stdlib.h>

#include "api.h"
#include "cuda/cuda.h"

/* A buffer of the caller's, and the slot of its size, which gets the length of the text. */
struct log {
	char *text;
	size_t room;
	void **length;
};

/* The options that ask for something back. The rest tune a compiler that vgpu does not have. */
struct jit_results {
	struct log info, error;
	void **wall_time;
};

struct CUlinkState_st {
	struct vcu_sources sources;
	struct jit_results results;
	void *image;
};

static vgpuError_t read_options(struct jit_results *results, unsigned int count,
				CUjit_option *options, void **values)
{
	if (count && (!options || !values))
		return INVALID("the options are NULL");
	for (unsigned int i = 0; i < count; i++) {
		bool is_info = options[i] <= CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
		struct log *log = is_info ? &results->info : &results->error;

		switch (options[i]) {
		case CU_JIT_INFO_LOG_BUFFER:
		case CU_JIT_ERROR_LOG_BUFFER:
			log->text = values[i];
			break;
		case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
		case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
			log->room = (unsigned int)(uintptr_t)values[i];
			log->length = &values[i];
			break;
		case CU_JIT_WALL_TIME:
			results->wall_time = &values[i];
			break;
		case CU_JIT_GLOBAL_SYMBOL_COUNT:
			return UNSUPPORTED("device symbols cannot be bound to host addresses");
		default:
			break;
		}
	}
	return vgpuSuccess;
}

static void write_log(const struct log *log, const char *text)
{
	if (!log->text || !log->room)
		return;
	snprintf(log->text, log->room, "%s", text);
	*log->length = POINTER(strlen(log->text));
}

static vgpuError_t give_results(const struct jit_results *results, vgpuError_t error)
{
	write_log(&results->info, "");
	write_log(&results->error, error ? vgpuGetLastErrorMessage() : "");
	/* Kernels are compiled when first launched, so no time is spent on that here. */
	if (results->wall_time)
		*results->wall_time = NULL;
	return error;
}

static vgpuError_t load_with_options(CUmodule *module, const void *image, unsigned int count,
				     CUjit_option *options, void **values)
{
	struct jit_results results = {};
	vgpuError_t error;

	error = read_options(&results, count, options, values);
	return error ?: give_results(&results, load_image(module, image, VCU_SIZE_UNKNOWN, NULL));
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
	error = read_options(&created->results, count, options, values) ?: STORE(state, created);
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

static vgpuError_t add_input(struct vcu_sources *sources, CUjitInputType type, const void *data,
			     size_t size)
{
	switch (type) {
	case CU_JIT_INPUT_CUBIN:
	case CU_JIT_INPUT_PTX:
	case CU_JIT_INPUT_FATBINARY:
		return add_code(sources, data, size ?: VCU_SIZE_UNKNOWN);
	case CU_JIT_INPUT_OBJECT:
		return vcu_sources_add_embedded(sources, data, size, 0);
	case CU_JIT_INPUT_LIBRARY:
		return vcu_sources_add_embedded(sources, data, size, vgpuSourceOptional);
	default:
		return UNSUPPORTED("the linker takes PTX, and files that hold it");
	}
}

static vgpuError_t link_add(CUlinkState state, CUjitInputType type, const void *data, size_t size,
			    const char *name)
{
	if (!state)
		return INVALID("state is NULL");
	state->sources.name = name && *name ? name : NULL;
	return give_results(&state->results, add_input(&state->sources, type, data, size));
}

static vgpuError_t link_add_file(CUlinkState state, CUjitInputType type, const char *path)
{
	void *data;
	size_t size;
	vgpuError_t error = vcu_read_file(path, &data, &size);

	if (!error)
		error = size ? link_add(state, type, data, size, path) :
			       INVALID("%s is empty", path);
	free(data);
	return error;
}

/* The result is the texts themselves. They are loaded once here, to report errors in this call. */
static vgpuError_t link_complete(CUlinkState state, void **image, size_t *size)
{
	vgpuError_t error;
	CUmodule module;
	size_t packed;

	if (!state || !image)
		return INVALID("state or image is NULL");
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
	return give_results(&state->results, error);
}

static vgpuError_t link_destroy(CUlinkState state)
{
	if (!state)
		return INVALID("state is NULL");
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

	return finish_call(__func__, error ?: link_add(state, type, data, size, name));
}

VCU_ALIAS(cuLinkAddData, cuLinkAddData_v2);

VCU_API CUresult cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char *path,
				  unsigned int count, CUjit_option *options, void **values)
{
	return finish_call(__func__, vcu_enter(VCU_EARLY) ?: link_add_file(state, type, path));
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
